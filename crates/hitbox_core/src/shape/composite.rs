//! A shape of many convex *leaves*, with a tree in its own space: a polyline, a polygon or a triangle mesh.
//!
//! Its instances share it, so placing one costs nothing for each leaf. A search is taken into that space,
//! and only the leaves that it finds are brought out.

use glam::{DMat3, DVec2, DVec3, Mat3, Mat3A, Vec2, Vec3, Vec3A, Vec3Swizzles};

use super::{
    Outline, Polytope,
    hull::{Hull, MOST_CORNERS},
    placed::Placed,
};
use crate::{Bounds, bounds::ordered, path::Exact};
use std::{
    fmt, iter,
    ops::{ControlFlow, Range},
    sync::{Arc, OnceLock},
};

use arrayvec::ArrayVec;
use hitbox_tree::{Cast, Child, FrozenTree, Next, NodeView};

/// A leaf's place among the edges or triangles that its shape was made from.
pub type Leaf = u32;

/// A convex polygon with fewer corners than this is quicker as its triangles than as a hull.
const LEAST_FOR_HULL: usize = 7;

/// What a composite is made of.
#[derive(Debug, PartialEq)]
pub enum Leaves {
    /// In 2D, from each vertex to the next.
    Edges,
    /// In 2D, filled triangles.
    Facets(Vec<[u32; 3]>),
    /// In 3D, triangles with no thickness.
    Faces(Vec<[u32; 3]>),
}

/// The leaves and their tree.
pub struct Composite {
    /// The corners that the leaves share.
    pub vertices: Vec<Vec3>,
    leaves: Leaves,
    /// Its ids are for [`leaves_of`]. It leaves out those with no length or no area.
    tree: FrozenTree,
    /// The box around the leaves, in its own space.
    pub bounds: Bounds,
    /// That of a convex polygon, once it has been asked for.
    hull: OnceLock<Option<Arc<Hull>>>,
}

impl Composite {
    /// The vertices must be finite, and the triangles' indices in range. There is none if no leaf has a size.
    pub fn new(vertices: Vec<Vec3>, leaves: Leaves) -> Option<Self> {
        let tree = match &leaves {
            Leaves::Edges => {
                let count = vertices.len().saturating_sub(1) as Leaf;
                build(count, &vertices, |leaf| [leaf, leaf + 1], |[a, b]| a != b)
            }
            Leaves::Facets(triangles) | Leaves::Faces(triangles) => {
                build(triangles.len() as Leaf, &vertices, |leaf| triangles[leaf as usize], has_area)
            }
        };
        let bounds = tree.root()?.bounds();
        Some(Self { vertices, leaves, tree, bounds, hull: OnceLock::new() })
    }

    /// If it is a convex polygon of many corners, the hull that is the same.
    fn hull(&self) -> Option<&Arc<Hull>> {
        let build = || {
            let ring = &self.vertices;
            let corner = |index: usize| ring[index % ring.len()].as_dvec3().truncate();
            let mut turns = (0..ring.len())
                .map(|it| (corner(it + 1) - corner(it)).perp_dot(corner(it + 2) - corner(it + 1)));
            let is_convex = matches!(self.leaves, Leaves::Facets(_))
                && (LEAST_FOR_HULL..=MOST_CORNERS).contains(&ring.len())
                && (turns.clone().all(|it| it >= 0.0) || turns.all(|it| it <= 0.0));
            is_convex.then(|| Hull::new(ring.clone()))?.map(Arc::new)
        };
        self.hull.get_or_init(build).as_ref()
    }

    /// The indices of the corners of each triangle. A polyline has none.
    pub fn triangles(&self) -> &[[u32; 3]] {
        match &self.leaves {
            Leaves::Edges => &[],
            Leaves::Facets(triangles) | Leaves::Faces(triangles) => triangles,
        }
    }
}

impl fmt::Debug for Composite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} vertices", self.vertices.len())
    }
}

impl PartialEq for Composite {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.vertices == other.vertices && self.leaves == other.leaves
    }
}

/// A leaf shares its place in the tree with the next if they are joined, as the halves of a square are. That halves
/// the memory that a search waits for.
fn build<const N: usize>(
    count: Leaf,
    vertices: &[Vec3],
    indices: impl Fn(Leaf) -> [u32; N],
    has_size: impl Fn([Vec3; N]) -> bool,
) -> FrozenTree {
    let corners = |leaf| indices(leaf).map(|index| vertices[index as usize]);
    let are_joined =
        |a, b| indices(a).iter().filter(|index| indices(b).contains(index)).count() == N - 1;
    let mut leaves = (0..count).filter(|&leaf| has_size(corners(leaf))).peekable();
    FrozenTree::new(iter::from_fn(|| {
        let leaf = leaves.next()?;
        let last =
            leaves.next_if(|&next| next == leaf + 1 && are_joined(leaf, next)).unwrap_or(leaf);
        Some((leaf + last, around(corners(leaf)).union(&around(corners(last)))))
    }))
}

/// The one or two leaves that an id in the tree stands for. It is the sum of the first and the last.
#[inline(always)]
pub fn leaves_of(id: u32) -> Range<Leaf> {
    id / 2..id.div_ceil(2) + 1
}

fn has_area(corners: [Vec3; 3]) -> bool {
    let [a, b, c] = corners.map(DVec3::from);
    (b - a).cross(c - a) != DVec3::ZERO
}

#[inline(always)]
fn around<V: Into<Vec3A>, const N: usize>(corners: [V; N]) -> Bounds {
    let corners = corners.map(Into::into);
    let [min, max] =
        [Vec3A::min, Vec3A::max].map(|pick| corners.into_iter().fold(corners[0], pick));
    Bounds { min: min.into(), max: max.into() }
}

/// A composite, turned and scaled about its entity's position. Each method takes its box as `whole`.
#[derive(Debug)]
pub struct Instance {
    composite: Arc<Composite>,
    axes: Mat3A,
    offset: Vec3A,
    /// It is not finite if a scale is zero. Each search then finds every leaf.
    inverse: DMat3,
}

impl PartialEq for Instance {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.composite, &other.composite)
            && (self.axes, self.offset) == (other.axes, other.offset)
    }
}

impl Instance {
    /// Takes each vertex through `axes`, and then adds `offset`.
    pub fn new(composite: Arc<Composite>, axes: Mat3, offset: Vec3) -> Self {
        let exact = axes.as_dmat3();
        let inverse = if exact.determinant() == 0.0 { DMat3::NAN } else { exact.inverse() };
        Self { composite, axes: axes.into(), offset: offset.into(), inverse }
    }

    /// Whether its leaves are the triangles of a mesh.
    pub fn has_faces(&self) -> bool {
        matches!(self.composite.leaves, Leaves::Faces(_))
    }

    /// Whether its leaves are the triangles of a polygon.
    pub fn has_facets(&self) -> bool {
        matches!(self.composite.leaves, Leaves::Facets(_))
    }

    /// Whether its axes turn its triangles inside out.
    pub fn is_mirrored(&self) -> bool {
        self.axes.determinant() < 0.0
    }

    /// The points of a polyline in the world, or the corners of a polygon, anticlockwise.
    pub fn outline(&self, position: Vec3) -> Vec<Vec2> {
        let indices = 0..self.composite.vertices.len() as u32;
        let mut corners = Vec::from_iter(indices.map(|index| self.corner(index).xy()));
        let fan = corners.array_windows().map(|&[b, c]| (b - corners[0]).perp_dot(c - corners[0]));
        if self.has_facets() && fan.sum::<f32>() < 0.0 {
            corners.reverse();
        }
        corners.into_iter().map(|corner| position.xy() + corner).collect()
    }

    /// If it is a convex polygon of many corners, its box and its outline as one piece.
    pub fn as_convex(&self, whole: &Placed) -> Option<(Placed, Outline)> {
        let (polytope, extent) =
            Polytope::new(self.composite.hull()?.clone(), self.axes.into(), self.offset.into());
        Some((whole.with_extent(extent), Outline::Hull(Arc::new(polytope))))
    }

    /// A box around all leaves, from the entity's position. It is loose if the composite is turned.
    pub fn extent(&self) -> Bounds {
        self.bring_out(&self.composite.bounds)
    }

    /// The sums are those of [`corner`](Self::corner), so they round the same way.
    fn bring_out(&self, local: &Bounds) -> Bounds {
        let ends = |axis: usize| [local.min, local.max].map(|end| self.axes.col(axis) * end[axis]);
        let ([x, y, z], offset) = ([0, 1, 2].map(ends), self.offset);
        // `min` and `max` would hide a NaN, and a sum does not.
        let nan = (x[0] + y[0] + z[0] + x[1] + y[1] + z[1]) * 0.0;
        let [min, max] = [Vec3A::min, Vec3A::max]
            .map(|pick| pick(x[0], x[1]) + pick(y[0], y[1]) + pick(z[0], z[1]) + offset + nan);
        Bounds { min: min.into(), max: max.into() }
    }

    #[inline(always)]
    fn corner(&self, index: u32) -> Vec3A {
        let (Mat3A { x_axis, y_axis, z_axis }, vertex) =
            (self.axes, self.composite.vertices[index as usize]);
        x_axis * vertex.x + y_axis * vertex.y + z_axis * vertex.z + self.offset
    }

    /// If it is a polyline, the ends of one of its edges in the world.
    #[inline(always)]
    pub fn edge(&self, leaf: Leaf, position: Vec3) -> Option<[DVec2; 2]> {
        let end = |index| position.xy().as_dvec2() + self.corner(index).xy().as_dvec2();
        matches!(self.composite.leaves, Leaves::Edges).then(|| [end(leaf), end(leaf + 1)])
    }

    /// For a polygon: the way from a point to the nearest point of its outline.
    pub fn way_to_outline(&self, point: Vec3, whole: &Placed) -> Vec2 {
        let (count, from) = (self.composite.vertices.len() as u32, (point - whole.position).xy());
        let way_to_edge = |index: u32| {
            let [a, b] = [index, (index + 1) % count].map(|it| self.corner(it).xy() - from);
            let share = -a.dot(b - a) / a.distance_squared(b).max(f32::MIN_POSITIVE);
            a.lerp(b, share.clamp(0.0, 1.0))
        };
        let nearest = (0..count).map(way_to_edge).min_by_key(|way| ordered(way.length_squared()));
        nearest.expect("it has corners")
    }

    /// A leaf's box.
    #[inline(always)]
    pub fn leaf_box(&self, leaf: Leaf, whole: &Placed) -> Placed {
        whole.with_extent(match &self.composite.leaves {
            Leaves::Edges => around([self.corner(leaf), self.corner(leaf + 1)]),
            Leaves::Facets(triangles) | Leaves::Faces(triangles) => {
                let [a, b, c] = triangles[leaf as usize];
                around([self.corner(a), self.corner(b), self.corner(c)])
            }
        })
    }

    /// A leaf's box and outline.
    #[inline(always)]
    pub fn leaf(&self, leaf: Leaf, whole: &Placed) -> (Placed, Outline) {
        let (extent, outline) = match &self.composite.leaves {
            Leaves::Edges => {
                let ends = [self.corner(leaf), self.corner(leaf + 1)];
                (around(ends), Outline::Segment(ends.map(Vec3A::xy)))
            }
            Leaves::Facets(triangles) => {
                let corners = triangles[leaf as usize].map(|index| self.corner(index));
                (around(corners), Outline::Facet(corners.map(Vec3A::xy)))
            }
            Leaves::Faces(triangles) => {
                let corners = triangles[leaf as usize].map(|index| self.corner(index));
                (around(corners), Outline::Face(corners.map(Vec3::from)))
            }
        };
        (whole.with_extent(extent), outline)
    }

    /// A box in its own space around one in the world, with room for all rounding on the way.
    #[inline]
    fn take_in(&self, mut region: Exact, whole: &Placed) -> Option<Bounds> {
        let own = whole.exact();
        if whole.is_rectangle() {
            (region.min.z, region.max.z) = (0.0, 0.0);
        } else if region.max.z >= f64::from(f32::MAX) {
            (region.min.z, region.max.z) = (own.min.z, own.max.z);
        }
        let from = region.center() - whole.position.as_dvec3() - self.offset.as_dvec3();
        let half = (region.max - region.min) / 2.0 + 2.0 * whole.rounding().as_dvec3();
        let (center, half) = (self.inverse * from, self.inverse.abs() * half);
        let Bounds { min, max } = self.composite.bounds;
        let size = center.abs() + half + min.abs().max(max.abs()).as_dvec3();
        let half = half + size * f64::from(4.0 * f32::EPSILON);
        Some(Exact { min: center - half, max: center + half }.rounded()).filter(Bounds::is_finite)
    }

    /// Calls `found` with each leaf whose box touches a region, and with a few more.
    #[inline]
    pub fn query(
        &self,
        region: Bounds,
        whole: &Placed,
        found: impl FnMut(Leaf) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (tree, local) = self.query_of_tree(region, whole);
        tree.query(local).flat_map(leaves_of).try_for_each(found)
    }

    /// What that asks of which tree.
    #[inline]
    pub fn query_of_tree(&self, region: Bounds, whole: &Placed) -> (&FrozenTree, Bounds) {
        let local = match self.axes == Mat3A::IDENTITY {
            true => Some(self.shift_in(region, whole)),
            false => self.take_in(region.into(), whole),
        };
        (&self.composite.tree, local.unwrap_or(self.composite.bounds))
    }

    /// Does what [`take_in`](Self::take_in) does for an instance that is neither turned nor scaled, as most terrain is.
    #[inline(always)]
    fn shift_in(&self, region: Bounds, whole: &Placed) -> Bounds {
        let origin = Vec3A::from(whole.position) + self.offset;
        let room = 4.0 * Vec3A::from(whole.rounding()) + self.offset.abs() * (4.0 * f32::EPSILON);
        let [min, max] =
            [Vec3A::from(region.min) - origin - room, Vec3A::from(region.max) - origin + room];
        let local = Bounds { min: min.max(Vec3A::MIN).into(), max: max.min(Vec3A::MAX).into() };
        if whole.is_rectangle() { local.to_rectangle() } else { local }
    }

    /// A few bits of a leaf, for a loop that reads ahead.
    #[inline(always)]
    pub fn prefetch(&self, leaf: Leaf) -> u32 {
        let corners = match &self.composite.leaves {
            Leaves::Edges => [leaf, leaf + 1, leaf],
            Leaves::Facets(triangles) | Leaves::Faces(triangles) => triangles[leaf as usize],
        };
        corners
            .iter()
            .fold(0, |all, &index| all ^ self.composite.vertices[index as usize].x.to_bits())
    }

    /// The same for a box that moves, up to a time. The nearer come first, roughly.
    #[inline]
    pub fn cast(
        &self,
        (from, travel): (Exact, DVec3),
        until: f32,
        whole: &Placed,
        mut found: impl FnMut(Leaf) -> Next,
    ) {
        let travel = (self.inverse
            * if whole.is_rectangle() { travel.with_z(0.0) } else { travel })
        .as_vec3();
        let cast = match self.take_in(from, whole).filter(|_| travel.is_finite()) {
            Some(from) => Cast::bounds(from, travel),
            None => Cast::bounds(self.composite.bounds, Vec3::ZERO),
        };
        self.composite.tree.cast(&cast.within(until), |id, _| {
            leaves_of(id).fold(
                Next::Continue,
                |next, leaf| if next == Next::Stop { next } else { found(leaf) },
            )
        });
    }

    /// A search by any `distance` to a box in the world, nearest first. `found` returns the distance that is
    /// still of interest.
    pub fn search(
        &self,
        whole: &Placed,
        mut limit: f32,
        distance: &impl Fn(Bounds) -> f32,
        found: &mut impl FnMut(Leaf) -> f32,
    ) {
        let distance = |local: Bounds| distance(whole.with_extent(self.bring_out(&local)).bounds());
        if let Some(root) = self.composite.tree.root() {
            search_below(root, &mut limit, &distance, found);
        }
    }
}

fn search_below(
    node: NodeView,
    limit: &mut f32,
    distance: &impl Fn(Bounds) -> f32,
    found: &mut impl FnMut(Leaf) -> f32,
) {
    let mut children = ArrayVec::<_, 8>::from_iter(node.children().map(|child| match child {
        Child::Node(below) => (distance(below.bounds()), child),
        Child::Object(object) => (distance(object.bounds), child),
    }));
    children.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (away, child) in children {
        match child {
            _ if away > *limit => return,
            Child::Node(below) => search_below(below, limit, distance, found),
            Child::Object(object) => {
                leaves_of(object.id).for_each(|leaf| *limit = limit.min(found(leaf)))
            }
        }
    }
}
