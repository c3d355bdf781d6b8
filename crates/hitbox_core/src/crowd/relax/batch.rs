//! Four links side by side, one in each lane of a SIMD register.
//!
//! A link holds how far apart two hitboxes were at the start of their moves. All else is then small, and `f32` holds it well.

use std::array;

use glam::{Mat4, Vec3A, Vec4};

use super::contact::{Footing, any_way, way_for_walkers};
use crate::{
    buffers::set_bits,
    pair::{Penetration, Upright},
};

pub(super) const LANES: usize = 4;

/// A hitbox where its move began.
#[derive(Clone, Copy, Default)]
pub(super) struct Linkable {
    /// Its centre, and in `w` its inverse mass.
    center: Vec4,
    /// Its core, and in `w` its radius.
    core: Vec4,
    tolerance: f32,
}

impl Linkable {
    #[inline(always)]
    pub(super) fn new(shape: &Upright, inverse_mass: f32) -> Self {
        Self {
            center: shape.center.extend(inverse_mass),
            core: shape.core.extend(shape.radius),
            tolerance: shape.slack().max_element() / 2.0,
        }
    }
}

/// How far a hitbox is from the start of its move, and that move. Neither has a `w`.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub(super) moved: Vec4,
    pub(super) own: Vec4,
}

/// The hitboxes that the ends of links count along.
type Bodies<'a> = (&'a [Linkable], &'a [Option<Footing>]);

/// The x, y and z of four vectors.
type Vectors = [Vec4; 3];

pub(super) struct Batch {
    /// The places of the first hitboxes, which are the higher, and of the second.
    ends: [[u32; LANES]; 2],
    /// From the second to the first, and the two cores added up.
    apart: Vectors,
    core: Vectors,
    radii: Vec4,
    /// The two are in each other by more than rounding if the square of their cores' distance is below this.
    least_square: Vec4,
    /// Each one's share of a push.
    shares: [Vec4; 2],
    /// A bit for each lane in which either has a footing.
    walkers: u32,
}

/// Turns rows into columns.
#[inline(always)]
fn transposed([a, b, c, d]: [Vec4; LANES]) -> [Vec4; LANES] {
    let Mat4 { x_axis, y_axis, z_axis, w_axis } = Mat4::from_cols(a, b, c, d).transpose();
    [x_axis, y_axis, z_axis, w_axis]
}

#[inline(always)]
fn side_by_side(vector: impl Fn(usize) -> Vec4) -> Vectors {
    let [x, y, z, _] = transposed([vector(0), vector(1), vector(2), vector(3)]);
    [x, y, z]
}

#[inline(always)]
fn each_axis(coordinate: impl Fn(usize) -> Vec4) -> Vectors {
    [coordinate(0), coordinate(1), coordinate(2)]
}

#[inline(always)]
fn dot(a: &Vectors, b: &Vectors) -> Vec4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

impl Batch {
    /// There are no `footings` if no hitbox has one. A link of a hitbox with itself never pushes.
    #[inline(always)]
    pub(super) fn new(
        links: [[u32; 2]; LANES],
        bodies: &[Linkable],
        footings: Option<&[Option<Footing>]>,
    ) -> Self {
        let ends = [0, 1].map(|end| links.map(|link| link[end]));
        let [a, b] = ends.map(|places| places.map(|place| &bodies[place as usize]));
        let [[ax, ay, az, first], [bx, by, bz, second]] =
            [a, b].map(|it| transposed(it.map(|it| it.center)));
        let [x, y, z, radii] = transposed(array::from_fn(|lane| a[lane].core + b[lane].core));
        let [own, others] = [a, b].map(|it| Vec4::from_array(it.map(|it| it.tolerance)));
        let least = (radii - own.max(others)).max(Vec4::ZERO);
        let is_spare = Vec4::from_array(links.map(|[a, b]| f32::from(a == b))).cmpgt(Vec4::ZERO);
        let tiny = Vec4::splat(f32::MIN_POSITIVE);
        let scale = (first + second).max(tiny).recip();
        let walkers = footings.map_or(0, |footings| {
            let walks = |link: &[u32; 2]| link.iter().any(|&it| footings[it as usize].is_some());
            links.iter().rev().fold(0, |all, link| all << 1 | u32::from(walks(link)))
        });
        Self {
            ends,
            apart: [ax - bx, ay - by, az - bz],
            core: [x, y, z],
            radii,
            least_square: Vec4::select(is_spare, Vec4::ZERO, (least * least).max(tiny)),
            shares: [first * scale, second * scale],
            walkers,
        }
    }

    /// Separates each two, and returns whether any had to be.
    #[inline(always)]
    pub(super) fn separate<const GIVE_UP: bool>(
        &self,
        motions: &mut [Motion],
        bodies: Bodies,
    ) -> bool {
        let ends = self.ends.map(|places| places.map(|place| place as usize));
        let [a, b] = ends.map(|places| places.map(|place| &motions[place]));
        let moved = side_by_side(|lane| a[lane].moved - b[lane].moved);
        let Some((normal, depth)) = self.overlap(&moved, bodies) else { return false };
        let mut pushes = self.shares.map(|share| share * depth);
        if GIVE_UP {
            // As far as it has come towards the other, and no further than it asked to. The heavier gives up nothing, or it
            // could never wade through.
            let advance = |end: usize, it: [&Motion; LANES], towards: f32| {
                let moved = dot(&side_by_side(|lane| it[lane].moved), &normal) * towards;
                let own = dot(&side_by_side(|lane| it[lane].own), &normal) * towards;
                let gives_up = self.shares[end].cmpge(self.shares[1 - end]);
                Vec4::select(gives_up, moved.min(own).max(Vec4::ZERO), Vec4::ZERO)
            };
            let advances = [advance(0, a, -1.0), advance(1, b, 1.0)];
            let sum = advances[0] + advances[1];
            let given_up = sum.min(depth);
            let (scale, rest) =
                (given_up / sum.max(Vec4::splat(f32::MIN_POSITIVE)), depth - given_up);
            pushes = [0, 1].map(|end| advances[end] * scale + rest * self.shares[end]);
        }
        for (places, push) in ends.into_iter().zip([pushes[0], -pushes[1]]) {
            let [x, y, z] = each_axis(|axis| normal[axis] * push);
            for (place, by) in places.into_iter().zip(transposed([x, y, z, Vec4::ZERO])) {
                motions[place].moved += by;
            }
        }
        true
    }

    /// How deep each two are in each other.
    pub(super) fn depths(&self, motions: &[Motion], bodies: Bodies) -> Vec4 {
        let [a, b] = self.ends.map(|places| places.map(|place| motions[place as usize].moved));
        self.overlap(&side_by_side(|lane| a[lane] - b[lane]), bodies).map_or(Vec4::ZERO, |it| it.1)
    }

    /// The ways by which the first hitboxes must leave the second once they have `moved` so much more, if any is in the other by
    /// more than rounding. The other lanes are zero.
    #[inline(always)]
    fn overlap(&self, moved: &Vectors, bodies: Bodies) -> Option<(Vectors, Vec4)> {
        let apart = each_axis(|axis| self.apart[axis] + moved[axis]);
        let away =
            each_axis(|axis| apart[axis] - apart[axis].max(-self.core[axis]).min(self.core[axis]));
        let square = dot(&away, &away);
        let overlaps = square.cmplt(self.least_square);
        if !overlaps.any() {
            return None;
        }
        let tiny = Vec4::splat(f32::MIN_POSITIVE);
        let distance = square.max(tiny).sqrt();
        let normal = each_axis(|axis| away[axis] / distance);
        let way = (normal, Vec4::select(overlaps, self.radii - distance, Vec4::ZERO));
        let in_core = (overlaps & square.cmplt(tiny)).bitmask();
        let walkers = overlaps.bitmask() & self.walkers;
        if in_core | walkers == 0 {
            return Some(way);
        }
        self.one_by_one(way, &apart, [in_core, walkers], bodies)
    }

    /// Mends the rarer lanes: those whose cores meet, and those with a walker.
    #[inline(never)]
    fn one_by_one(
        &self,
        (mut normals, mut depths): (Vectors, Vec4),
        apart: &Vectors,
        [in_core, walkers]: [u32; 2],
        (bodies, footings): Bodies,
    ) -> Option<(Vectors, Vec4)> {
        for lane in set_bits((in_core | walkers).into()) {
            let of_lane = |vectors: &Vectors| Vec3A::from_array(vectors.map(|it| it[lane]));
            let ends = self.ends.map(|places| places[lane]);
            let (mut normal, mut depth) = (of_lane(&normals), depths[lane]);
            if in_core >> lane & 1 != 0 {
                (normal, depth) = way_out_of_core(of_lane(apart), of_lane(&self.core), ends);
                depth += self.radii[lane];
                let is_rounding = ends.iter().any(|&it| depth <= bodies[it as usize].tolerance);
                depth = if is_rounding { 0.0 } else { depth };
            }
            if walkers >> lane & 1 != 0 {
                let way = Penetration { normal: normal.as_dvec3(), depth: depth.into() };
                let way = way_for_walkers(way, ends.map(|place| footings[place as usize]));
                (normal, depth) = (way.normal.as_vec3a(), way.depth as f32);
            }
            (0..3).for_each(|axis| normals[axis][lane] = normal[axis]);
            depths[lane] = depth;
        }
        (depths != Vec4::ZERO).then_some((normals, depths))
    }
}

/// The direction and the distance by which a point leaves a box round the origin. Ties go to y, then x, then z.
#[inline(always)]
fn way_out_of_core(point: Vec3A, core: Vec3A, ends: [u32; 2]) -> (Vec3A, f32) {
    let depths = core - point.abs();
    let depth = depths.min_element();
    let axis = match depths.cmple(Vec3A::splat(depth)).bitmask() {
        0b010 | 0b011 | 0b110 | 0b111 => Vec3A::Y,
        0b001 | 0b101 => Vec3A::X,
        _ => Vec3A::Z,
    };
    let along = point.dot(axis);
    if along != 0.0 || depth != 0.0 {
        return (if along < 0.0 { -axis } else { axis }, depth);
    }
    let way = any_way(ends).as_vec3a();
    // Upright capsules on one line can part only across it.
    let normal = match (core.y > 0.0, core.z == 0.0) {
        (true, true) => Vec3A::new(way.x, 0.0, way.y),
        (true, false) => axis,
        (false, _) => way,
    };
    (normal, depth)
}
