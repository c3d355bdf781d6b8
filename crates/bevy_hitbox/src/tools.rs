//! What shows, explains and records the step. Nothing here changes its results.

pub(crate) mod diagnostics;
pub(crate) mod explain;
#[cfg(feature = "gizmos")]
pub mod gizmos;
#[cfg(feature = "picking")]
pub(crate) mod picking;
pub(crate) mod recorder;
pub(crate) mod replay;
pub(crate) mod trace;
