//! The manual, a page for each topic. The [front page](crate) has the tutorial and the index.

// A page may name an item of a feature that is off.
#![cfg_attr(
    not(all(
        feature = "aseprite",
        feature = "gizmos",
        feature = "mesh",
        feature = "picking",
        feature = "sprite"
    )),
    allow(rustdoc::broken_intra_doc_links)
)]

#[cfg(doc)]
use crate::*;

/// Makes a module of each page in a folder.
///
/// A page defines its links as files, so that they work in a repository browser. The first definition of a link counts,
/// so those in `links.md` take their place in rustdoc.
macro_rules! pages {
    ($folder:literal: $($page:ident),*) => {$(
        #[doc = include_str!("manual/links.md")]
        #[doc = include_str!(concat!($folder, stringify!($page), ".md"))]
        pub mod $page {}
    )*};
}

pages!("../docs/":
    architecture, avian, combat, crowds, events, fitting, layers, levels, maps, meshes, migrating, movement,
    navigation, panel, performance, queries, rollback, rules, slopes, trenchbroom, up, web
);

/// Code to copy into a game.
pub mod recipes {
    #[cfg(doc)]
    use crate::*;

    pages!("../docs/recipes/": controller, shooting, streaming);
}
