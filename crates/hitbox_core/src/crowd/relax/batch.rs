//! Four links side by side, one in each lane of a SIMD register.
//!
//! A link holds how far apart two hitboxes were at the start of their moves. All else is then small, and `f32` holds it well.

use glam::{BVec4A, Mat4, Vec3A, Vec4};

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

/// The shapes and footings that the ends of a link index.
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

/// As `array::from_fn`, which the compiler does not always inline.
#[inline(always)]
fn each_lane<T>(value: impl Fn(usize) -> T) -> [T; LANES] {
    [value(0), value(1), value(2), value(3)]
}

/// Turns rows into columns.
#[inline(always)]
fn transposed([a, b, c, d]: [Vec4; LANES]) -> [Vec4; LANES] {
    let Mat4 { x_axis, y_axis, z_axis, w_axis } = Mat4::from_cols(a, b, c, d).transpose();
    [x_axis, y_axis, z_axis, w_axis]
}

#[inline(always)]
fn picked<T>(all: &[T], places: [u32; LANES]) -> [&T; LANES] {
    each_lane(|lane| &all[places[lane] as usize])
}

#[inline(always)]
fn side_by_side(vector: impl Fn(usize) -> Vec4) -> Vectors {
    let [x, y, z, _] = transposed(each_lane(vector));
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
        let ends = [each_lane(|lane| links[lane][0]), each_lane(|lane| links[lane][1])];
        let (a, b) = (picked(bodies, ends[0]), picked(bodies, ends[1]));
        let [ax, ay, az, first] = transposed(each_lane(|lane| a[lane].center));
        let [bx, by, bz, second] = transposed(each_lane(|lane| b[lane].center));
        let [x, y, z, radii] = transposed(each_lane(|lane| a[lane].core + b[lane].core));
        let own = Vec4::from(each_lane(|lane| a[lane].tolerance));
        let others = Vec4::from(each_lane(|lane| b[lane].tolerance));
        let least = (radii - own.max(others)).max(Vec4::ZERO);
        let is_spare = BVec4A::from_array(each_lane(|lane| ends[0][lane] == ends[1][lane]));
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
        let (a, b) = (picked(motions, self.ends[0]), picked(motions, self.ends[1]));
        let moved = side_by_side(|lane| a[lane].moved - b[lane].moved);
        let Some((normal, depth)) = self.overlap(&moved, bodies) else { return false };
        let [first_share, second_share] = self.shares;
        let (mut first, mut second) = (first_share * depth, second_share * depth);
        if GIVE_UP {
            // Each has advanced as far as it has come towards the other, and no further than it asked to. The heavier gives up
            // nothing, or it could never wade through.
            let along = |vectors: Vectors| dot(&vectors, &normal);
            let seconds_way = along(side_by_side(|lane| b[lane].moved));
            let firsts_way = along(moved) + seconds_way;
            let first_advance = -firsts_way.max(along(side_by_side(|lane| a[lane].own)));
            let second_advance = seconds_way.min(along(side_by_side(|lane| b[lane].own)));
            let kept = |advance: Vec4, gives_up| {
                Vec4::select(gives_up, advance.max(Vec4::ZERO), Vec4::ZERO)
            };
            first = kept(first_advance, first_share.cmpge(second_share));
            second = kept(second_advance, second_share.cmpge(first_share));
            let given_up = (first + second).min(depth);
            let scale = given_up / (first + second).max(Vec4::splat(f32::MIN_POSITIVE));
            first = first * scale + (depth - given_up) * first_share;
            second = second * scale + (depth - given_up) * second_share;
        }
        let normals = transposed([normal[0], normal[1], normal[2], Vec4::ZERO]);
        for lane in 0..LANES {
            motions[self.ends[0][lane] as usize].moved += normals[lane] * first[lane];
            motions[self.ends[1][lane] as usize].moved -= normals[lane] * second[lane];
        }
        true
    }

    /// How deep each two are in each other.
    pub(super) fn depths(&self, motions: &[Motion], bodies: Bodies) -> Vec4 {
        let (a, b) = (picked(motions, self.ends[0]), picked(motions, self.ends[1]));
        let moved = side_by_side(|lane| a[lane].moved - b[lane].moved);
        self.overlap(&moved, bodies).map_or(Vec4::ZERO, |(_, depths)| depths)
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
            let of_lane = |vectors: &Vectors| {
                Vec3A::new(vectors[0][lane], vectors[1][lane], vectors[2][lane])
            };
            let ends = [self.ends[0][lane], self.ends[1][lane]];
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
