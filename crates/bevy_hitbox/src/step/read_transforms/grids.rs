//! Keeps a body for each block of each grid. An edit merges one chunk again, and only the blocks
//! that differ leave and enter the static tree.

use bevy::{ecs::entity::EntityHashMap, math::DVec3, prelude::*};

use super::{ancestry::Above, frame::Frame};
use crate::{
    Bounds, Tile, TileGrid,
    bodies::Bodies,
    body::{Body, Piece, Role, Slot},
    geometry::placed::Placed,
    grid::merge::Block,
    mistakes::Warnings,
    prelude::*,
};

/// A grid counts as turned if an axis leans by more than this share of its length.
const LEAN: f32 = 1e-4;

pub(super) type GridQuery<'w, 's> = Query<
    'w,
    's,
    (
        Entity,
        Ref<'static, TileGrid>,
        &'static Transform,
        Option<&'static ChildOf>,
        Has<HitboxOwner>,
        Has<Solid>,
    ),
>;

/// Where a grid lies in the world.
#[derive(Clone, Copy, PartialEq)]
struct Layout {
    origin: DVec3,
    step: DVec3,
    size: UVec3,
    is_2d: bool,
    owner: Entity,
}

impl Layout {
    /// Neighbours compute the face between them from the same numbers, so there is no gap.
    fn bounds(&self, first: UVec3, end: UVec3) -> Bounds {
        let [a, b] =
            [first, end].map(|corner| (self.origin + corner.as_dvec3() * self.step).as_vec3());
        Bounds::from_corners(a, b)
    }

    fn body(&self, entity: Entity, mut block: Block, tile: Tile) -> Body {
        let first = block.first.as_uvec3();
        let shape =
            Placed::new(Vec3::ZERO, self.bounds(first, first + block.count.as_uvec3()), self.is_2d);
        block.count *= self.step.signum().as_i8vec3();
        let role = Role {
            owner: self.owner,
            parent: None,
            layers: tile.layers(),
            solid: tile.solid(),
            one_way: tile.one_way_side(),
            swept: false,
            drops_through: false,
            carries: false,
            pushes_sideways: false,
        };
        Body::new(entity, role, Piece::Cells(block), shape)
    }
}

/// A grid as it was last read, and the bodies of each of its chunks.
struct Laid {
    grid: TileGrid,
    layout: Layout,
    chunks: Vec<Vec<Slot>>,
}

#[derive(Default)]
pub(crate) struct Grids {
    laid: EntityHashMap<Laid>,
    blocks: Vec<Body>,
    old: Vec<Slot>,
}

impl Grids {
    pub(super) fn read(
        &mut self,
        grids: &GridQuery,
        bodies: &mut Bodies,
        warnings: &mut Warnings,
        world: &World,
    ) {
        let mut layout_of = |entity| layout(entity, grids, warnings, world);
        self.laid.retain(|&entity, laid| {
            let stays = layout_of(entity) == Some(laid.layout);
            if !stays {
                laid.chunks.iter().flatten().for_each(|&slot| bodies.remove(slot));
            }
            stays
        });
        for (entity, grid, ..) in grids {
            let is_new = !self.laid.contains_key(&entity);
            if is_new && let Some(layout) = layout_of(entity) {
                let chunks = vec![Vec::new(); grid.chunk_count()];
                self.laid.insert(entity, Laid { grid: grid.as_ref().clone(), layout, chunks });
            }
            let Some(laid) = self.laid.get_mut(&entity).filter(|_| is_new || grid.is_changed())
            else {
                continue;
            };
            for (chunk, slots) in laid.chunks.iter_mut().enumerate() {
                if is_new || !grid.shares_chunk(&laid.grid, chunk) {
                    grid.merge(chunk, |block, tile| {
                        self.blocks.push(laid.layout.body(entity, block, tile))
                    });
                    self.old.append(slots);
                    replace(&mut self.old, &mut self.blocks, slots, bodies);
                }
            }
            laid.grid = grid.as_ref().clone();
        }
        bodies.admit_arrivals();
    }
}

/// Swaps a chunk's `old` bodies for the `new` ones, and keeps those that are the same. Both are in
/// the order of their first cells.
fn replace(old: &mut Vec<Slot>, new: &mut Vec<Body>, slots: &mut Vec<Slot>, bodies: &mut Bodies) {
    let order = |body: &Body| {
        if let Piece::Cells(block) = body.piece { block.first.zyx().to_array() } else { default() }
    };
    let mut old = old.drain(..).peekable();
    slots.reserve(new.len());
    for body in new.drain(..) {
        let mut kept = None;
        while let Some(slot) = old.next_if(|&slot| order(&bodies[slot]) <= order(&body)) {
            if (bodies[slot].piece, bodies[slot].role) == (body.piece, body.role) {
                kept = Some(slot);
            } else {
                bodies.remove(slot);
            }
        }
        slots.push(kept.unwrap_or_else(|| bodies.add(body)));
    }
    old.for_each(|slot| bodies.remove(slot));
}

/// There is none for an entity that is no grid, or is not finite.
fn layout(
    entity: Entity,
    grids: &GridQuery,
    warnings: &mut Warnings,
    world: &World,
) -> Option<Layout> {
    let (_, grid, transform, child_of, owns, is_solid) = grids.get(entity).ok()?;
    if world.get::<CollisionLayers>(entity).is_some() && world.get::<Hitbox>(entity).is_none() {
        warnings.once(world, entity, "has a `TileGrid`, on which `CollisionLayers` does nothing. Give the layers to its tiles, with `Tile::with_layers`.");
    }
    let above = child_of.map(|child_of| Above::read(child_of.parent(), world));
    let frame = Frame::new(transform, above.as_ref(), grid.is_2d());
    let (scale, [x, y, z]) = (frame.scale(), Vec3::AXES.map(|axis| frame.turn(axis)));
    let layout = Layout {
        origin: (frame.position() + frame.turn(grid.offset())).as_dvec3(),
        step: grid.cell_size().as_dvec3() * scale.as_dvec3(),
        size: grid.size(),
        is_2d: grid.is_2d(),
        owner: above.and_then(|above| above.owner).filter(|_| !owns && !is_solid).unwrap_or(entity),
    };
    if !layout.bounds(UVec3::ZERO, layout.size).is_finite() {
        warnings.once(world, entity, "has a `TileGrid` that is left out until it is finite: its offset, its `Transform` or that of an ancestor is NaN, infinite or too large.");
        return None;
    }
    if !Mat3::from_cols(x, y, z)
        .abs_diff_eq(Mat3::from_diagonal(scale), LEAN * scale.abs().max_element())
    {
        warnings.once(world, entity, "has a `TileGrid` and is rotated. A grid stays upright, so give it no rotation, or use rotating hitboxes.");
    }
    Some(layout)
}
