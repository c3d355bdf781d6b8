//! All the components of an entity with a hitbox or a grid, and what they make of it.

use bevy::{ecs::query::QueryData, prelude::*};
use hitbox_core::mover::Settings;

use crate::{
    collisions::Alive,
    frame::parent_chain::ParentChain,
    mistakes::Warnings,
    prelude::*,
    store::{Role, Walker},
};

pub(super) type ComponentsQuery = QueryState<Components, Alive>;

#[derive(QueryData)]
pub(super) struct Components {
    pub(super) entity: Entity,
    pub(super) hitbox: Option<&'static Hitbox>,
    pub(super) grid: Option<&'static TileGrid>,
    pub(super) transform: &'static Transform,
    pub(super) child_of: Option<&'static ChildOf>,
    pub(super) solid: Option<&'static Solid>,
    pub(super) layers: Option<&'static CollisionLayers>,
    one_way: Option<&'static OneWay>,
    one_way_trigger: Option<&'static OneWayTrigger>,
    pub(super) conveyor: Option<&'static Conveyor>,
    pub(super) ignores: Option<&'static Ignores>,
    hits_left: Option<&'static HitsLeft>,
    pub(super) touching: Option<&'static Touching>,
    up: Option<&'static Up>,
    step_up: Option<&'static StepUp>,
    corner_nudge: Option<&'static CornerNudge>,
    corner_forgiveness: Option<&'static CornerForgiveness>,
    weight: Option<&'static PushWeight>,
    max_slope: Option<&'static MaxSlope>,
    floor_snap: Option<&'static FloorSnap>,
    has_ground: Has<Ground>,
    pub(super) hits: Option<&'static MoveHits>,
    pub(super) owns: Has<HitboxOwner>,
    swept: Has<Swept>,
    swings: Has<SweptRotation>,
    bounces: Has<Bounce>,
    pub(super) teleports: Has<Teleport>,
    drops_through: Has<DropThrough>,
    pub(super) joins_grids: Has<JoinGrids>,
    pub(super) carries: Has<MovingPlatform>,
    pushes_sideways: Has<PushSideways>,
}

impl ComponentsItem<'_, '_> {
    pub(super) fn owner(&self, parents: Option<&ParentChain>) -> Entity {
        let inherited =
            parents.and_then(|it| it.owner).filter(|_| self.solid.is_none() && !self.owns);
        inherited.unwrap_or(self.entity)
    }

    pub(super) fn conveyor(&self) -> Option<Vec3> {
        self.conveyor.map(|it| it.0).filter(|&by| by.is_finite() && by != Vec3::ZERO)
    }

    pub(super) fn hits_left(&self) -> Option<u32> {
        self.hits_left.filter(|_| self.solid.is_none()).map(|it| it.0)
    }

    fn is_2d(&self) -> bool {
        self.hitbox.map(Hitbox::is_2d).or(self.grid.map(TileGrid::is_2d)).unwrap_or_default()
    }

    /// Its up, unless that is +y.
    #[inline]
    pub(super) fn up(&self) -> Option<hitbox_core::up::Up> {
        self.given_up().filter(|up| *up != default())
    }

    /// Its up, if it has a valid `Up`.
    #[inline]
    pub(super) fn given_up(&self) -> Option<hitbox_core::up::Up> {
        self.up?.exact(self.is_2d())
    }

    fn bounces(&self) -> bool {
        self.bounces && self.swept && self.solid.is_none_or(|&solid| solid == Solid::Dynamic)
    }

    pub(super) fn role(&self, parents: Option<&ParentChain>) -> Role {
        let solid = self.solid.copied();
        let is_immovable = solid.is_some_and(|solid| solid != Solid::Dynamic);
        let swept = self.swept && solid != Some(Solid::Static);
        let mut layers = self.layers.copied().unwrap_or_default();
        if self.hits_left() == Some(0) {
            layers.filters = 0;
        }
        Role {
            owner: self.owner(parents),
            layers,
            solid,
            one_way: self.one_way.filter(|_| is_immovable).map(|one_way| one_way.0),
            trigger_side: self.one_way_trigger.filter(|_| solid.is_none()).map(|it| it.0),
            conveys: is_immovable && self.conveyor().is_some(),
            swept,
            swings: swept && self.swings,
            bounces: self.bounces(),
            is_limited: self.hits_left().is_some(),
            drops_through: self.drops_through,
            carries: self.carries && matches!(solid, Some(Solid::Kinematic | Solid::Dynamic)),
            pushes_sideways: self.pushes_sideways && solid == Some(Solid::Dynamic),
            has_footing: solid == Some(Solid::Dynamic)
                && (self.has_ground || self.step_up.is_some()),
            is_tilted: solid == Some(Solid::Dynamic) && self.up().is_some(),
            lists_hits: self.hits.is_some() && (solid == Some(Solid::Dynamic) || self.bounces()),
            has_parent: parents.is_some(),
            ..Role::of(self.entity)
        }
    }

    pub(super) fn walker(&self) -> Walker {
        let settings = Settings {
            up: self.up().unwrap_or_default(),
            min_floor_dot: self.max_slope.map(|it| it.min_floor_dot()),
            floor_snap: self.floor_snap.map(|it| it.0),
            step_up: self.step_up.map(|it| it.0),
            corner_nudge: self.corner_nudge.map(|it| it.0),
            corner_forgiveness: self.corner_forgiveness.map(|it| it.0),
        };
        Walker {
            touching: self.touching.map(|&it| it.into()),
            settings,
            reach_of_help: settings.reach_of_help().into(),
            weight: self.weight.and_then(|it| it.valid()),
            has_ground: self.has_ground,
            bounces: self.bounces(),
        }
    }

    /// Warns of each component that has a bad value, or that a hitbox of this kind cannot use.
    pub(super) fn check(&self, warnings: &mut Warnings, world: &World) {
        let (solid, mut warn) =
            (self.solid.copied(), |cause| warnings.once(world, self.entity, cause));
        let is_immovable = solid.is_some_and(|solid| solid != Solid::Dynamic);
        if self.weight.is_some_and(|weight| weight.valid().is_none()) {
            warn(
                "has a `PushWeight` that is zero, negative or NaN. It counts as 1 until it is above zero.",
            );
        }
        if self.max_slope.is_some_and(|it| !it.is_valid()) {
            warn("has a `MaxSlope` that is negative or NaN. It counts as 0 degrees.");
        }
        if self.up.is_some_and(|up| up.exact(self.is_2d()).is_none()) {
            warn(
                "has an `Up` that is not finite, or that lies along z though its hitbox is 2D. It counts as +y.",
            );
        }
        if self.hits.is_some() && solid != Some(Solid::Dynamic) && !self.bounces() {
            warn(
                "has `MoveHits`, which stays empty without `Solid::Dynamic` or `Bounce`. Read its events instead.",
            );
        }
        let walks = self.max_slope.is_some() || self.step_up.is_some() || self.floor_snap.is_some();
        if walks && solid != Some(Solid::Dynamic) {
            warn(
                "has `MaxSlope`, `StepUp` or `FloorSnap`, which do nothing without `Solid::Dynamic`.",
            );
        }
        let is_unturned =
            |part: Hitbox| !part.turns() && !part.is_ball() && part.offset() == Vec3::ZERO;
        if self.swings
            && self.child_of.is_none()
            && self.hitbox.is_some_and(|it| it.parts().all(is_unturned))
        {
            warn("has `SweptRotation`, but its hitbox stays upright. Make that `rotating`.");
        }
        if self.hitbox.is_some_and(|it| it.parts().any(|part| part.is_flat_hull())) {
            warn(
                "has a convex hull whose points all have a z of zero. That is a 3D sheet, which spans no other z. In 2D, use `Hitbox::polygon`.",
            );
        }
        if self.conveyor.is_some() && !is_immovable && self.grid.is_none() {
            warn(
                "has `Conveyor`, which does nothing without `Solid::Static` or `Solid::Kinematic`.",
            );
        }
        if self.one_way_trigger.is_some() && solid.is_some() {
            warn(
                "has `OneWayTrigger`, which does nothing on a solid. Use `OneWay`, or take `Solid` away.",
            );
        }
        if self.one_way.is_some() && !is_immovable {
            warn("has `OneWay`, which does nothing without `Solid::Static` or `Solid::Kinematic`.");
        }
        if self.carries && solid.is_none_or(|solid| solid == Solid::Static) {
            warn(
                "has `MovingPlatform`, which does nothing without `Solid::Kinematic` or `Solid::Dynamic`.",
            );
        }
        if self.bounces && is_immovable {
            warn(
                "has `Bounce`, which does nothing on a static or a kinematic solid. Put it on what is to bounce.",
            );
        }
        if self.hits_left.is_some() && solid.is_some() {
            warn(
                "has `HitsLeft`, which does nothing on a solid. Take `Solid` away, or count its events.",
            );
        }
    }
}
