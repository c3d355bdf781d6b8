//! The manual, a page for each topic. The crate's front page is the tutorial.

#[doc = include_str!("../docs/rules.md")]
pub mod rules {}

#[doc = include_str!("../docs/events.md")]
pub mod events {}

#[doc = include_str!("../docs/movement.md")]
pub mod movement {}

#[doc = include_str!("../docs/slopes.md")]
pub mod slopes {}

#[doc = include_str!("../docs/up.md")]
pub mod up {}

#[doc = include_str!("../docs/crowds.md")]
pub mod crowds {}

#[doc = include_str!("../docs/combat.md")]
pub mod combat {}

#[doc = include_str!("../docs/queries.md")]
pub mod queries {}

#[doc = include_str!("../docs/fitting.md")]
pub mod fitting {}

#[doc = include_str!("../docs/levels.md")]
pub mod levels {}

#[doc = include_str!("../docs/maps.md")]
pub mod maps {}

#[doc = include_str!("../docs/meshes.md")]
pub mod meshes {}

#[doc = include_str!("../docs/trenchbroom.md")]
pub mod trenchbroom {}

#[doc = include_str!("../docs/navigation.md")]
pub mod navigation {}

#[doc = include_str!("../docs/panel.md")]
pub mod panel {}

#[doc = include_str!("../docs/rollback.md")]
pub mod rollback {}

#[doc = include_str!("../docs/web.md")]
pub mod web {}

#[doc = include_str!("../docs/performance.md")]
pub mod performance {}

#[doc = include_str!("../docs/migrating.md")]
pub mod migrating {}

#[doc = include_str!("../docs/architecture.md")]
pub mod architecture {}

/// Code to copy into a game.
pub mod recipes {
    #[doc = include_str!("../docs/recipes/controller.md")]
    pub mod controller {}

    #[doc = include_str!("../docs/recipes/shooting.md")]
    pub mod shooting {}

    #[doc = include_str!("../docs/recipes/streaming.md")]
    pub mod streaming {}
}
