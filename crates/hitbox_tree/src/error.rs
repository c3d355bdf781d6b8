/// Why an edit was refused. A refused edit changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TreeError {
    /// No object has this id.
    #[error("object {0} is not in the tree")]
    UnknownId(u32),
    /// Another object has this id already.
    #[error("object {0} is already in the tree")]
    RepeatedId(u32),
    /// The bounds given for this id have an infinite or NaN coordinate.
    #[error("the bounds of object {0} are not finite")]
    NotFinite(u32),
    /// The bounds given for this id have a `min` above their `max`.
    #[error("the bounds of object {0} have a minimum above their maximum")]
    Inverted(u32),
}
