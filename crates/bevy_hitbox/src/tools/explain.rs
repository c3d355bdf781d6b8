//! Why two entities do or do not collide.

use std::fmt;

use bevy::{ecs::entity_disabling::DefaultQueryFilters, prelude::*};
use hitbox_core::bounds::{depths, ordered};

use crate::{
    Bounds, CollisionState, GridCell, Hitbox, HitboxTrees, HitsLeft, LayerNames, Solid, TileGrid,
    frame::{add_figures, is_finite, parent_chain::ParentChain},
    rules,
    rules::{Ignored, Relation, Reported},
    state::contacts::Key,
    store::{Body, Store},
};

/// What [`explain`] found. It displays as a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Explanation {
    /// This entity does not exist.
    Despawned(Entity),
    /// This entity has neither a [`Hitbox`] nor a [`TileGrid`], or no [`Transform`].
    NoHitbox(Entity),
    /// This entity's compound has no parts, as while its image loads, or its grid has no tiles.
    Empty(Entity),
    /// This entity has a disabling component.
    Disabled(Entity),
    /// This entity's box is not finite.
    NotFinite(Entity),
    /// No step has seen this entity yet.
    NotStepped(Entity),
    /// The last step left out this entity's pair with the other, for being in a pile of more than
    /// [`HitboxTrees::pair_limit`] pairs.
    PiledUp(Entity),
    /// Both belong to this owner.
    SameOwner(Entity),
    /// Each is a static or a kinematic solid, both are grids, or one is a grid and the other is static.
    BothImmovable,
    /// One's filters leave out all the layers that the other is on.
    #[non_exhaustive]
    LayersDisagree {
        /// The one whose filters do.
        entity: Entity,
        /// Its filters.
        filters: u32,
        /// The other's memberships.
        memberships: u32,
        /// What the game calls them.
        names: LayerNames,
    },
    /// There is a gap: this much on each axis, or zero on an axis with none.
    Apart(Vec3),
    /// Their upright bounds overlap, and their exact shapes do not.
    ShapesMiss,
    /// They share a face, an edge or a corner, which is not enough for this pair.
    OnlyTouching,
    /// In contact, and not blocking: this one-way was not met from its blocking side.
    WrongSide(Entity),
    /// In contact, and not blocking: this body has `DropThrough`, and the other is a one-way.
    DropsThrough(Entity),
    /// In contact, and not blocking: this body's `blocked_by` leaves the other out.
    NotBlockedBy(Entity),
    /// In contact, and not blocking: this entity has no `Solid`.
    NotSolid(Entity),
    /// In contact, and blocking.
    Blocking,
    /// This entity has a polygon, a polyline, a hull or a mesh that is left out. A warning has said why.
    BadShape(Entity),
    /// They overlap and are in no contact: this one-way trigger was entered by another side.
    EnteredElsewhere(Entity),
    /// This entity's [`Ignores`](crate::Ignores) has the other, or its owner.
    Ignores(Entity),
    /// This entity's [`HitsLeft`] is zero.
    NoHitsLeft(Entity),
    /// This entity has no tile in the cell that was asked about, or no grid.
    EmptyCell(Entity),
}

/// Says why two entities are in contact or are not, by the checks that a step makes, on the boxes
/// that the last step left. Of compounds and grids, it speaks of the parts that come nearest to it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::{Explanation, explain, prelude::*};
/// # let mut app = App::new();
/// # app.add_plugins(CollisionPlugin::default());
/// let mut spawn = |x| {
///     let transform = Transform::from_xyz(x, 0.0, 0.0);
///     app.world_mut().spawn((Hitbox::rectangle(10.0, 10.0), transform)).id()
/// };
/// let (a, b) = (spawn(0.0), spawn(13.0));
/// app.update();
/// assert_eq!(explain(app.world(), a, b).to_string(), "They are apart by 3 on x.");
/// ```
pub fn explain(world: &World, a: Entity, b: Entity) -> Explanation {
    explain_within(world, a, b, None)
}

/// As [`explain`], for a hitbox and one cell of a grid, whatever other tiles it is in contact with.
pub fn explain_cell(
    world: &World,
    hitbox: Entity,
    grid: Entity,
    cell: impl GridCell,
) -> Explanation {
    let cell = cell.widened();
    let tile = world.get::<TileGrid>(grid).and_then(|grid| grid.get(UVec3::try_from(cell).ok()?));
    match explain_within(world, hitbox, grid, Some(cell.as_uvec3())) {
        why @ Explanation::Despawned(_) => why,
        _ if tile.is_none() => Explanation::EmptyCell(grid),
        why => why,
    }
}

/// A `cell` is one of `b`.
fn explain_within(world: &World, a: Entity, b: Entity, cell: Option<UVec3>) -> Explanation {
    let Some(HitboxTrees { store, .. }) = world.get_resource() else {
        return Explanation::NotStepped(a);
    };
    let hulls = match [a, b].map(|entity| find(world, store, entity)) {
        [Ok(a), Ok(b)] => [a, b],
        [Err(why), _] | [_, Err(why)] => return why,
    };
    if hulls == [None; 2] {
        return if a == b { Explanation::SameOwner(a) } else { Explanation::BothImmovable };
    }
    let [own, others] = [a, b].map(|entity| Vec::from_iter(store.all_of(entity)));
    if own.is_empty() || others.is_empty() {
        return Explanation::NotStepped(if own.is_empty() { a } else { b });
    }
    let pairs = own.iter().flat_map(|&a| others.iter().map(move |&b| (a, b)));
    let cell = cell.and_then(|cell| others.iter().find_map(|body| body.cell_bounds(cell)));
    let answers = pairs.flat_map(|(a, b)| nearest_leaves(a, b, cell)).map(|[a, b]| {
        // Cells merge into blocks, and a block can reach much further than the cell.
        let within = cell.map_or(b.bounds(), |cell| Bounds {
            min: cell.min.max(b.bounds().min),
            max: cell.max.min(b.bounds().max),
        });
        (explain_pair(a, b, within, world), gap(a.bounds(), within).length())
    });
    let nearest = answers
        .min_by_key(|&(why, gap)| (why != Explanation::Blocking, !why.in_contact(), ordered(gap)));
    nearest.map_or(
        if cell.is_some() { Explanation::NotStepped(b) } else { Explanation::Empty(a) },
        |(why, _)| why,
    )
}

fn gap(a: Bounds, b: Bounds) -> Vec3 {
    Vec3::ZERO - depths(&a, &b).min(Vec3::ZERO)
}

fn margins() -> impl Iterator<Item = Vec3> {
    let wider = |margin: &f32| margin.is_finite().then_some(margin * 2.0);
    std::iter::successors(Some(f32::MIN_POSITIVE), wider).map(Vec3::splat)
}

/// The two bodies, or those of their leaves that come about nearest to each other. Those of `b` are in the `cell`.
fn nearest_leaves<'a>(a: Body<'a>, b: Body<'a>, cell: Option<Bounds>) -> Vec<[Body<'a>; 2]> {
    let (rounding, mut found) = (a.placed().rounding() + b.placed().rounding(), Vec::new());
    let mut in_cell = Vec::new();
    if let Some(cell) = cell.filter(|_| b.role().is_in_grid) {
        _ = b.for_each_leaf(cell, |leaf| {
            in_cell.extend(Some(leaf).filter(|it| it.bounds().overlaps(&cell)))
        });
    }
    for margin in margins().filter(|margin| margin.x >= rounding.max_element()) {
        if cell.is_none() {
            a.for_each_leaf_pair(b, margin, |pair| found.push(pair));
        }
        for &leaf in &in_cell {
            _ = a.for_each_leaf(leaf.bounds().grown(margin), |own| found.push([own, leaf]));
        }
        if !found.is_empty() {
            break;
        }
    }
    found
}

/// The bounds of an entity's hitbox, or none if it is only a grid.
fn find(world: &World, store: &Store, entity: Entity) -> Result<Option<Bounds>, Explanation> {
    let found = world.get_entity(entity).map_err(|_| Explanation::Despawned(entity))?;
    let has_shape = found.contains::<Hitbox>() || found.contains::<TileGrid>();
    let transform = found.get().filter(|_| has_shape).ok_or(Explanation::NoHitbox(entity))?;
    let filters = world.get_resource::<DefaultQueryFilters>();
    if filters.is_some_and(|filters| filters.disabling_ids().any(|id| found.contains_id(id))) {
        return Err(Explanation::Disabled(entity));
    }
    if found.get() == Some(&HitsLeft(0)) && !found.contains::<Solid>() {
        return Err(Explanation::NoHitsLeft(entity));
    }
    let (own, hull) = (found.get::<Hitbox>(), found.get().map(TileGrid::hull));
    let hitbox = own.or(hull.as_ref()).expect("it has a shape");
    let above = found.get::<ChildOf>().map(|child_of| ParentChain::read(child_of.parent(), world));
    let mut figures = Vec::new();
    add_figures(hitbox, transform, above.as_ref(), &mut figures);
    if hitbox.fault().is_some() || hitbox.has_mesh() && found.get() == Some(&Solid::Dynamic) {
        return Err(Explanation::BadShape(entity));
    } else if figures.is_empty() {
        return Err(Explanation::Empty(entity));
    } else if !figures.iter().all(|it| is_finite(&it.figure)) {
        return Err(Explanation::NotFinite(entity));
    } else if own.is_none() {
        return Ok(None);
    }
    let first = store.of(entity).ok_or(Explanation::NotStepped(entity))?;
    Ok(Some(first.envelope().bounds()))
}

/// Only what is `within` some bounds counts of `b`.
fn explain_pair(a: Body, b: Body, within: Bounds, world: &World) -> Explanation {
    let state = world.get_resource::<CollisionState>();
    let relation = match state.and_then(|state| state.contacts.blocks(a, b)) {
        Some(blocks) => rules::relation_as_recorded(a, b, blocks),
        None => rules::relation(a, b),
    };
    let reported = match relation {
        Relation::Ignore(Ignored::SameOwner(owner)) => return Explanation::SameOwner(owner),
        Relation::Ignore(Ignored::BothImmovable) => return Explanation::BothImmovable,
        Relation::Ignore(Ignored::Layers { entity, filters, memberships }) => {
            let names = world.get_resource().copied().unwrap_or_default();
            return Explanation::LayersDisagree { entity, filters, memberships, names };
        }
        Relation::Ignore(Ignored::Listed(entity)) => return Explanation::Ignores(entity),
        Relation::Report(why) => Some(why),
        Relation::Block => None,
    };
    let is_off_cell =
        within != b.bounds() && !a.bounds().grown(a.placed().slack()).touches(&within);
    if is_off_cell || !rules::in_contact(a, b, reported.is_none()) {
        return match gap(a.bounds(), within) {
            _ if (reported.is_some() || a.has_outline() || b.has_outline())
                && a.bounds().overlaps(&within) =>
            {
                Explanation::ShapesMiss
            }
            Vec3::ZERO => Explanation::OnlyTouching,
            gap => Explanation::Apart(gap),
        };
    }
    if a.store.piles.drops_pair(a, b) {
        return Explanation::PiledUp(if a.role().is_level() { b } else { a }.entity());
    }
    if state.is_some_and(|state| state.contacts.turned_away.contains(&Key::in_full(a, b))) {
        return Explanation::EnteredElsewhere(
            if a.role().trigger_side.is_some() { a } else { b }.entity(),
        );
    }
    match reported {
        None => Explanation::Blocking,
        Some(Reported::NotSolid(entity)) => Explanation::NotSolid(entity),
        Some(Reported::NotBlockedBy(entity)) => Explanation::NotBlockedBy(entity),
        Some(Reported::DropsThrough(entity)) => Explanation::DropsThrough(entity),
        Some(Reported::WrongSide(entity)) => Explanation::WrongSide(entity),
    }
}

impl Explanation {
    /// Whether the two are in contact, and so have had a start.
    pub fn in_contact(&self) -> bool {
        use Explanation::*;
        matches!(self, WrongSide(_) | DropsThrough(_) | NotBlockedBy(_) | NotSolid(_) | Blocking)
    }

    /// The explanation as a sentence, with entities called what `name` calls them.
    pub fn describe(&self, name: impl Fn(Entity) -> String) -> String {
        const PASS: &str = "They are in contact but do not block";
        match *self {
            Self::Despawned(entity) => format!("{} has been despawned.", name(entity)),
            Self::NoHitbox(entity) => {
                format!("{} has no hitbox: it needs a Hitbox and a Transform.", name(entity))
            }
            Self::Empty(entity) => format!("{} has no parts or tiles.", name(entity)),
            Self::BadShape(entity) => format!("{} is left out: its polygon, polyline, hull or mesh cannot be used. The log says why.", name(entity)),
            Self::ShapesMiss => "Their upright bounds overlap, but their shapes do not meet.".into(),
            Self::Disabled(entity) => format!("{} is disabled.", name(entity)),
            Self::NotFinite(entity) => format!(
                "The box of {} is not finite. Check its Hitbox and the Transforms on and above it.",
                name(entity)
            ),
            Self::NotStepped(entity) => format!("No step has seen {} yet.", name(entity)),
            Self::PiledUp(entity) => {
                format!("{} is left out of a pile-up, past the pair limit.", name(entity))
            }
            Self::SameOwner(owner) => format!("They have the same owner, {}.", name(owner)),
            Self::BothImmovable => {
                "Both are immovable: static and kinematic solids never pair, nor do grids and static solids.".into()
            }
            Self::LayersDisagree { entity, filters, memberships, names } => format!(
                "Their layers disagree: {} meets {}, and the other is on {}.",
                name(entity),
                names.describe(filters),
                names.describe(memberships)
            ),
            Self::Apart(gap) => {
                let gaps =
                    gap.to_array().into_iter().zip(['x', 'y', 'z']).filter(|&(gap, _)| gap > 0.0);
                format!(
                    "They are apart by {}.",
                    Vec::from_iter(gaps.map(|(gap, axis)| format!("{gap} on {axis}")))
                        .join(" and ")
                )
            }
            Self::OnlyTouching => {
                "They only touch. A contact needs overlap, or two solids flush over some area."
                    .into()
            }
            Self::WrongSide(entity) => {
                format!("{PASS}: {} is a one-way, met from the wrong side.", name(entity))
            }
            Self::DropsThrough(entity) => {
                format!("{PASS}: {} drops through one-ways.", name(entity))
            }
            Self::NotBlockedBy(entity) => {
                format!("{PASS}: the blocked_by of {} leaves the other out.", name(entity))
            }
            Self::NotSolid(entity) => format!("{PASS}: {} is not solid.", name(entity)),
            Self::EnteredElsewhere(entity) => {
                format!("They overlap, but {} is a one-way trigger that was entered by another side.", name(entity))
            }
            Self::Ignores(entity) => format!("{} has the other, or its owner, in its Ignores.", name(entity)),
            Self::NoHitsLeft(entity) => format!("{} has no hits left.", name(entity)),
            Self::EmptyCell(entity) => format!("{} has no tile in that cell.", name(entity)),
            Self::Blocking => "They are in contact and block each other.".into(),
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(|entity| entity.to_string()))
    }
}
