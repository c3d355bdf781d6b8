//! Keeps a body for each block of each grid. An edit merges one chunk again, and only the blocks
//! that differ leave and enter the static tree.

use bevy::{
    ecs::entity::EntityHashMap,
    math::{DVec3, dvec2},
    prelude::*,
};

use crate::{
    Bounds, Tile, TileGrid,
    geometry::{around, placed::Placed, shape::Outline},
    grid::{Slope, merge::Block},
    mistakes::Warnings,
    prelude::*,
    store::{
        Piece, Role, Slot, Store,
        frame::{Figure, Frame},
        parent_chain::ParentChain,
    },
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

    /// The solid part of some cells. One with a level line is a box.
    fn ramp(&self, first: UVec3, end: UVec3, slope: Slope) -> (Bounds, Option<Outline>) {
        let corner = |x: u32, height: f32| {
            let cell = dvec2(x.into(), f64::from(first.y) + f64::from(height));
            (self.origin.xy() + cell * self.step.xy()).as_vec2()
        };
        let base = f32::from(slope.is_ceiling);
        let corners = [
            corner(first.x, base),
            corner(end.x, base),
            corner(end.x, slope.right),
            corner(first.x, slope.left),
        ];
        let (Bounds { min, max }, cells) = (around(&corners), self.bounds(first, end));
        let bounds = Bounds { min: min.with_z(cells.min.z), max: max.with_z(cells.max.z) };
        (bounds, (slope.left != slope.right).then_some(Outline::Ramp(corners)))
    }

    fn lay(&self, entity: Entity, mut block: Block, tile: Tile) -> NewBlock {
        let first = block.first.as_uvec3();
        let end = first + block.count.as_uvec3();
        let (bounds, outline) = match tile.line() {
            Some(slope) => self.ramp(first, end, slope),
            None => (self.bounds(first, end), None),
        };
        block.count *= self.step.signum().as_i8vec3();
        let (solid, one_way) = (tile.solid(), tile.one_way_side());
        let kind = 1 + u32::from(solid.is_some()) + u32::from(one_way.is_some());
        let group = u32::from(tile.tag()) << 2 | kind;
        let role = Role {
            owner: self.owner,
            layers: tile.layers(),
            group,
            solid,
            one_way,
            ..Role::of(entity)
        };
        NewBlock { role, block, figure: (Placed::new(Vec3::ZERO, bounds, self.is_2d), outline) }
    }
}

/// A block that is to have a body.
struct NewBlock {
    role: Role,
    block: Block,
    figure: Figure,
}

/// A grid as it was last read, and the bodies of each of its chunks.
struct Laid {
    grid: TileGrid,
    layout: Layout,
    chunks: Vec<Vec<Slot>>,
}

#[derive(Default)]
pub(super) struct Grids {
    laid: EntityHashMap<Laid>,
    blocks: Vec<NewBlock>,
    old: Vec<Slot>,
}

impl Grids {
    pub(super) fn contains(&self, entity: Entity) -> bool {
        self.laid.contains_key(&entity)
    }

    /// The ancestors of each grid. One in a loop of parents is not finite, and so is not among them.
    pub(super) fn ancestors(&self, world: &World) -> EntityHashMap<Vec<Entity>> {
        let parent = |entity: &Entity| world.get(*entity).map(ChildOf::parent);
        let above = |grid| Vec::from_iter(std::iter::successors(parent(&grid), parent));
        self.laid.keys().map(|&grid| (grid, above(grid))).collect()
    }

    pub(super) fn read(
        &mut self,
        grids: &GridQuery,
        store: &mut Store,
        warnings: &mut Warnings,
        world: &World,
    ) {
        let mut layout_of = |entity| layout(entity, grids, warnings, world);
        self.laid.retain(|&entity, laid| {
            let stays = layout_of(entity) == Some(laid.layout);
            if !stays {
                laid.chunks.iter().flatten().for_each(|&slot| store.remove(slot));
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
                        self.blocks.push(laid.layout.lay(entity, block, tile))
                    });
                    self.old.append(slots);
                    replace(&mut self.old, &mut self.blocks, slots, store);
                }
            }
            laid.grid = grid.as_ref().clone();
        }
    }
}

/// Swaps a chunk's `old` bodies for the `new` ones, and keeps those that are the same. Both are in
/// the order of their first cells.
fn replace(old: &mut Vec<Slot>, new: &mut Vec<NewBlock>, slots: &mut Vec<Slot>, store: &mut Store) {
    let order = |piece: Piece| {
        if let Piece::Cells(block) = piece { block.first.zyx().to_array() } else { default() }
    };
    let mut old = old.drain(..).peekable();
    slots.reserve(new.len());
    for NewBlock { role, block, figure } in new.drain(..) {
        let (piece, mut kept) = (Piece::Cells(block), None);
        while let Some(slot) = old.next_if(|&slot| order(store.body(slot).piece()) <= order(piece))
        {
            let body = store.body(slot);
            if (body.piece(), *body.role(), body.placed(), body.outline().as_deref())
                == (piece, role, figure.0, figure.1.as_ref())
            {
                kept = Some(slot);
            } else {
                store.remove(slot);
            }
        }
        slots.push(kept.unwrap_or_else(|| store.add(role, piece, figure)));
    }
    old.for_each(|slot| store.remove(slot));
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
    let parents = child_of.map(|child_of| ParentChain::read(child_of.parent(), world));
    let frame = Frame::new(transform, parents.as_ref(), grid.is_2d());
    let (scale, [x, y, z]) = (frame.scale(), Vec3::AXES.map(|axis| frame.turn(axis)));
    let layout = Layout {
        origin: (frame.position() + frame.turn(grid.offset())).as_dvec3(),
        step: grid.cell_size().as_dvec3() * scale.as_dvec3(),
        size: grid.size(),
        is_2d: grid.is_2d(),
        owner: parents
            .and_then(|parents| parents.owner)
            .filter(|_| !owns && !is_solid)
            .unwrap_or(entity),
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
