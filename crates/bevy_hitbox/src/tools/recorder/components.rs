//! A copy of all that the game has put on an entity for the plugin, but its transform.

use bevy::{ecs::query::QueryData, prelude::*};

use super::source::Source;
use crate::{components::hitbox::Form, frame::parent_chain::Link, prelude::*};

/// What a vertex or a triangle of a shape takes at most, with its share of the tree.
const BYTES_FOR_EACH_CORNER: usize = 64;

#[derive(Clone)]
pub(crate) struct Components {
    pub(crate) entity: Entity,
    pub(crate) name: Option<Name>,
    pub(crate) parent: Option<Entity>,
    pub(crate) ignores: Option<Ignores>,
    pub(crate) grid: Option<Box<TileGrid>>,
    pub(crate) settings: Settings,
    pub(crate) has_ground: bool,
    lists_hits: bool,
}

#[derive(QueryData)]
pub(crate) struct Found {
    entity: Entity,
    pub(crate) transform: &'static Transform,
    name: Option<&'static Name>,
    child_of: Option<&'static ChildOf>,
    ignores: Option<&'static Ignores>,
    grid: Option<&'static TileGrid>,
    settings: FoundSettings,
    has_ground: Has<Ground>,
    lists_hits: Has<MoveHits>,
}

/// A component that can be put on another entity, and be written as Rust.
pub(crate) trait Setting: Source {
    fn insert(&self, entity: &mut EntityWorldMut);
    fn remove(&self, entity: &mut EntityWorldMut);
    fn type_name(&self) -> String;
}

impl<T: Component + Clone + Source> Setting for T {
    fn insert(&self, entity: &mut EntityWorldMut) {
        entity.insert(self.clone());
    }

    fn remove(&self, entity: &mut EntityWorldMut) {
        entity.remove::<T>();
    }

    fn type_name(&self) -> String {
        ShortName::of::<T>().to_string()
    }
}

pub(crate) enum Change<'a> {
    Insert(&'a dyn Setting),
    Remove(&'a dyn Setting),
}

fn change<'a, T: Setting>(old: Option<&'a T>, new: Option<&'a T>) -> Option<Change<'a>> {
    new.map(|it| Change::Insert(it)).or(old.map(|it| Change::Remove(it)))
}

macro_rules! settings {
    (values { $($values:tt)+ } markers { $($markers:tt)+ } others $others:tt) => {
        settings!(hitbox: Hitbox, layers: CollisionLayers, $($values)+ $($markers)+);
    };
    ($($field:ident: $type:ty,)+) => {
        /// The components that are plain values.
        #[derive(Clone, Default)]
        pub(crate) struct Settings {
            $(pub(crate) $field: Option<$type>,)+
        }

        #[derive(QueryData)]
        pub(crate) struct FoundSettings {
            $($field: Option<&'static $type>,)+
        }

        impl Settings {
            fn new(found: &FoundSettingsItem) -> Self {
                Self { $($field: found.$field.cloned(),)+ }
            }

            fn are(&self, found: &FoundSettingsItem) -> bool {
                $(self.$field.as_ref() == found.$field)&&+
            }

            fn changes_to<'a>(&'a self, new: &'a Self, changes: &mut Vec<Change<'a>>) {
                $(if self.$field != new.$field {
                    changes.extend(change(self.$field.as_ref(), new.$field.as_ref()));
                })+
            }
        }
    };
}

crate::components::table::with_components!(settings);

impl Components {
    pub(crate) fn empty(entity: Entity) -> Self {
        let settings = default();
        Self {
            entity,
            name: None,
            parent: None,
            ignores: None,
            grid: None,
            settings,
            has_ground: false,
            lists_hits: false,
        }
    }

    pub(crate) fn new(found: &FoundItem) -> Self {
        Self {
            entity: found.entity,
            name: found.name.cloned(),
            parent: found.child_of.map(ChildOf::parent),
            ignores: found.ignores.cloned(),
            grid: found.grid.cloned().map(Box::new),
            settings: Settings::new(&found.settings),
            has_ground: found.has_ground,
            lists_hits: found.lists_hits,
        }
    }

    /// Those of an ancestor that is no hitbox and no grid, or is disabled.
    pub(crate) fn of_ancestor(entity: Entity, name: Option<&Name>, link: &Link) -> Self {
        let (owner, joins_grids) =
            (link.owns.then_some(HitboxOwner), link.joins_grids.then_some(JoinGrids));
        let settings = Settings { owner, joins_grids, ..default() };
        Self { name: name.cloned(), parent: link.parent, settings, ..Self::empty(entity) }
    }

    #[inline]
    pub(crate) fn are(&self, found: &FoundItem) -> bool {
        self.entity == found.entity
            && self.name.as_ref() == found.name
            && self.parent == found.child_of.map(ChildOf::parent)
            && self.ignores.as_ref() == found.ignores
            && (self.has_ground, self.lists_hits) == (found.has_ground, found.lists_hits)
            && are_same(self.grid.as_deref(), found.grid)
            && self.settings.are(&found.settings)
    }

    pub(crate) fn are_of_ancestor(&self, link: &Link) -> bool {
        self.is_2d().is_none()
            && self.parent == link.parent
            && self.settings.owner.is_some() == link.owns
            && self.settings.joins_grids.is_some() == link.joins_grids
    }

    /// It is neither without a hitbox or a grid.
    pub(crate) fn is_2d(&self) -> Option<bool> {
        self.settings
            .hitbox
            .as_ref()
            .map(Hitbox::is_2d)
            .or(self.grid.as_deref().map(TileGrid::is_2d))
    }

    pub(crate) fn is_dynamic(&self) -> bool {
        self.settings.solid == Some(Solid::Dynamic)
    }

    /// What turns these into others, but for the components that name entities.
    pub(crate) fn changes_to<'a>(&'a self, new: &'a Self) -> Vec<Change<'a>> {
        static GROUND: Ground = Ground::NONE;
        static HITS: MoveHits = MoveHits { hits: Vec::new() };
        let mut changes = Vec::new();
        if self.name != new.name {
            changes.extend(change(self.name.as_ref(), new.name.as_ref()));
        }
        if !are_same(self.grid.as_deref(), new.grid.as_deref()) {
            changes.extend(change(self.grid.as_deref(), new.grid.as_deref()));
        }
        self.settings.changes_to(&new.settings, &mut changes);
        if self.has_ground != new.has_ground {
            changes.extend(change(Some(&GROUND), new.has_ground.then_some(&GROUND)));
        }
        if self.lists_hits != new.lists_hits {
            changes.extend(change(Some(&HITS), new.lists_hits.then_some(&HITS)));
        }
        changes
    }

    /// The memory that they keep alive, once others have replaced them.
    pub(super) fn bytes_beside(&self, new: Option<&Self>) -> usize {
        let new_hitbox = new.and_then(|new| new.settings.hitbox.as_ref());
        let hitbox = self.settings.hitbox.as_ref().filter(|&old| Some(old) != new_hitbox);
        let corners = |part: Hitbox| match (part.composite(), &part.form) {
            (Some(composite), _) => composite.vertices.len() + composite.triangles().len(),
            (_, Form::ConvexHull(hull)) => hull.points().len(),
            _ => 1,
        };
        let cells =
            self.grid.as_ref().map(|old| old.bytes_beside(new.and_then(|new| new.grid.as_deref())));
        size_of::<Self>()
            + self.name.as_ref().map_or(0, |name| name.len())
            + self.ignores.as_ref().map_or(0, |ignores| size_of_val(ignores.entities()))
            + hitbox.map_or(0, |it| BYTES_FOR_EACH_CORNER * it.parts().map(corners).sum::<usize>())
            + cells.unwrap_or(0)
    }
}

fn are_same(a: Option<&TileGrid>, b: Option<&TileGrid>) -> bool {
    a.zip(b).map_or(a.is_none() && b.is_none(), |(a, b)| a.is_same_as(b))
}
