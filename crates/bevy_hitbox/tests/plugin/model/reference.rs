//! What is in contact, worked out from the components alone by trying every pair.

use std::iter::successors;

use crate::scene::*;

/// Where the numbers are not exact, a pair this near to changing may go either way.
const DOUBT: f32 = 1e-3;

pub(super) struct Facts {
    pub(super) entity: Entity,
    owner: Entity,
    pub(super) parts: Vec<Bounds>,
    solid: Option<Solid>,
    layers: CollisionLayers,
    is_one_way: bool,
    /// A solid below a dynamic one follows its push-out, which others see a step later.
    pub(super) is_nested: bool,
}

impl Facts {
    pub(super) fn of(world: &World, entity: Entity) -> Self {
        let chain = || successors(Some(entity), |&e| world.get::<ChildOf>(e).map(ChildOf::parent));
        let to_world =
            |point| chain().fold(point, |point, e| *world.get::<Transform>(e).unwrap() * point);
        let part = |part: Hitbox| {
            let [a, b] = [-0.5, 0.5].map(|way| to_world(part.offset() + part.size() * way).xy());
            Bounds::from_corners(a, b)
        };
        let owns =
            |&e: &Entity| world.get::<Solid>(e).is_some() || world.get::<HitboxOwner>(e).is_some();
        Self {
            entity,
            owner: chain().find(owns).unwrap_or(entity),
            parts: world.get::<Hitbox>(entity).unwrap().parts().map(part).collect(),
            solid: world.get(entity).copied(),
            layers: world.get(entity).copied().unwrap_or_default(),
            is_one_way: world.get::<OneWay>(entity).is_some(),
            is_nested: chain().skip(1).any(|e| world.get(e) == Some(&Solid::Dynamic)),
        }
    }

    fn is_immovable(&self) -> bool {
        self.solid.is_some_and(|solid| solid != Solid::Dynamic)
    }

    fn is_stopped_by(&self, other: &Self) -> bool {
        self.is_immovable()
            || self.solid.is_some() && self.layers.blocked_by & other.layers.memberships != 0
    }
}

#[derive(Default)]
pub(super) struct Verdict {
    pub(super) must_meet: bool,
    pub(super) may_meet: bool,
    /// Whether one is a dynamic solid inside an immovable one.
    pub(super) is_inside: bool,
}

pub(super) fn judge(a: &Facts, b: &Facts) -> Verdict {
    let mut verdict = Verdict::default();
    if a.owner == b.owner || !a.layers.meets(b.layers) || a.is_immovable() && b.is_immovable() {
        return verdict;
    }
    let may_block = a.is_stopped_by(b) && b.is_stopped_by(a);
    // Whether a one-way blocks depends on the past, which its own tests cover.
    let blocks = may_block && !a.is_one_way && !b.is_one_way;
    for (own, other) in a.parts.iter().flat_map(|own| b.parts.iter().map(move |other| (own, other)))
    {
        let depths = (other.max - own.min).min(own.max - other.min).xy();
        let corners = [own.min, own.max, other.min, other.max];
        let is_exact = corners.iter().all(|corner| (corner.xy() * 64.0).fract() == Vec2::ZERO);
        let doubt = if is_exact { 0.0 } else { DOUBT };
        let overlaps = |margin: f32| depths.min_element() > margin;
        let is_flush =
            |margin: f32| depths.min_element() >= margin && depths.max_element() > margin;
        verdict.must_meet |= overlaps(doubt) || blocks && is_flush(doubt);
        verdict.may_meet |= overlaps(-doubt) || may_block && is_flush(-doubt);
        verdict.is_inside |= overlaps(doubt) && blocks && (a.is_immovable() || b.is_immovable());
    }
    verdict
}

/// Whether a body is in a solid and has no room to leave it: moved out by one side, it would be in
/// another. A nested solid may have been that other, and have followed its ancestor away since.
pub(super) fn is_squeezed(body: &Facts, solid: &Facts, all: &[Facts]) -> bool {
    let immovables = || all.iter().filter(|it| it.is_immovable());
    let is_blocked = |by: Vec2| {
        let by = by.extend(0.0);
        let ways = Vec::from_iter(
            body.parts
                .iter()
                .map(|own| own.union(&Bounds { min: own.min + by, max: own.max + by })),
        );
        let is_met = |part: &&Bounds| ways.iter().any(|way| way.touches(part));
        immovables().flat_map(|it| &it.parts).filter(is_met).count() > 1
    };
    let mut pairs = body.parts.iter().flat_map(|own| solid.parts.iter().map(move |it| (own, it)));
    immovables().any(|it| it.is_nested)
        || pairs.any(|(own, other)| {
            let (forwards, backwards) = ((other.max - own.min).xy(), (other.min - own.max).xy());
            let ways = [forwards, backwards].map(|way| [way * Vec2::X, way * Vec2::Y]);
            own.overlaps(other) && ways.into_iter().flatten().any(is_blocked)
        })
}
