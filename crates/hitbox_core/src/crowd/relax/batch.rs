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
#[derive(Clone, Copy, Default)]
pub(super) struct Motion {
    pub(super) moved: Vec4,
    pub(super) own: Vec4,
}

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
    /// The larger of their tolerances.
    tolerance: Vec4,
    /// Each one's share of a push.
    shares: [Vec4; 2],
    /// A bit for each lane in which either has a footing.
    walkers: u32,
    are_balls: bool,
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
fn dot<const IS_2D: bool>(a: &Vectors, b: &Vectors) -> Vec4 {
    let in_plane = a[0] * b[0] + a[1] * b[1];
    if IS_2D { in_plane } else { in_plane + a[2] * b[2] }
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
        let tolerance = own.max(others);
        let least = (radii - tolerance).max(Vec4::ZERO);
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
            tolerance,
            shares: [first * scale, second * scale],
            walkers,
            are_balls: x + y == Vec4::ZERO,
        }
    }

    /// Separates each two, and returns whether any had to be. In 2D, the work on z is left out.
    #[inline(always)]
    pub(super) fn separate<const GIVE_UP: bool, const IS_2D: bool>(
        &self,
        motions: &mut [Motion],
        footings: &[Option<Footing>],
    ) -> bool {
        let (a, b) = (picked(motions, self.ends[0]), picked(motions, self.ends[1]));
        let moved = side_by_side(|lane| a[lane].moved - b[lane].moved);
        let Some((normal, depth)) = self.overlap::<IS_2D>(&moved, footings) else { return false };
        let [first_share, second_share] = self.shares;
        let (mut first, mut second) = (first_share * depth, second_share * depth);
        if GIVE_UP {
            // Each has advanced as far as it has come towards the other, and no further than it asked to. The heavier gives up
            // nothing, or it could never wade through.
            let along = |vectors: Vectors| dot::<IS_2D>(&vectors, &normal);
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
        let pushes = |by: Vec4| {
            let z = if IS_2D { Vec4::ZERO } else { normal[2] * by };
            transposed([normal[0] * by, normal[1] * by, z, Vec4::ZERO])
        };
        let (firsts, seconds) = (pushes(first), pushes(second));
        for lane in 0..LANES {
            motions[self.ends[0][lane] as usize].moved += firsts[lane];
            motions[self.ends[1][lane] as usize].moved -= seconds[lane];
        }
        true
    }

    /// How deep each two are in each other.
    pub(super) fn depths(&self, motions: &[Motion], footings: &[Option<Footing>]) -> Vec4 {
        let (a, b) = (picked(motions, self.ends[0]), picked(motions, self.ends[1]));
        let moved = side_by_side(|lane| a[lane].moved - b[lane].moved);
        self.overlap::<false>(&moved, footings).map_or(Vec4::ZERO, |(_, depths)| depths)
    }

    /// The ways by which the first hitboxes must leave the second once they have `moved` so much more, if any is in the other by
    /// more than rounding. The other lanes are zero.
    #[inline(always)]
    fn overlap<const IS_2D: bool>(
        &self,
        moved: &Vectors,
        footings: &[Option<Footing>],
    ) -> Option<(Vectors, Vec4)> {
        let apart = each_axis(|axis| self.apart[axis] + moved[axis]);
        let beyond_core =
            |axis: usize| apart[axis] - apart[axis].max(-self.core[axis]).min(self.core[axis]);
        let away = match self.are_balls {
            // A circle's core spans all of z.
            true => [apart[0], apart[1], beyond_core(2)],
            false => each_axis(beyond_core),
        };
        let square = dot::<IS_2D>(&away, &away);
        let overlaps = square.cmplt(self.least_square);
        if !overlaps.any() {
            return None;
        }
        let tiny = Vec4::splat(f32::MIN_POSITIVE);
        let distance = square.max(tiny).sqrt();
        let normal =
            each_axis(|axis| if IS_2D && axis == 2 { Vec4::ZERO } else { away[axis] / distance });
        let mut way = (normal, Vec4::select(overlaps, self.radii - distance, Vec4::ZERO));
        let (in_core, walkers) = (overlaps & square.cmplt(tiny), overlaps.bitmask() & self.walkers);
        if in_core.bitmask() | walkers == 0 {
            return Some(way);
        }
        let on_one_point = self.leave_cores(&mut way, &apart, in_core);
        if on_one_point | walkers != 0 {
            way = self.one_by_one(way, [on_one_point, walkers], footings);
        }
        (way.1 != Vec4::ZERO).then_some(way)
    }

    /// Sets the way out in the lanes whose cores meet. Ties go to y, then x, then z. Returns a bit for each lane in which
    /// that way has no direction.
    #[inline(always)]
    fn leave_cores(
        &self,
        (normals, depths): &mut (Vectors, Vec4),
        apart: &Vectors,
        lanes: BVec4A,
    ) -> u32 {
        let within = each_axis(|axis| self.core[axis] - apart[axis].abs());
        let least = within[0].min(within[1]).min(within[2]);
        let is_y = within[1].cmple(least);
        let is_x = within[0].cmple(least) & !is_y;
        let mut along = Vec4::ZERO;
        for (axis, is_chosen) in [is_x, is_y, !(is_x | is_y)].into_iter().enumerate() {
            let sign = Vec4::select(apart[axis].cmplt(Vec4::ZERO), Vec4::NEG_ONE, Vec4::ONE);
            normals[axis] = Vec4::select(lanes & is_chosen, sign, normals[axis]);
            along = Vec4::select(is_chosen, apart[axis], along);
        }
        let depth = least + self.radii;
        let depth = Vec4::select(depth.cmple(self.tolerance), Vec4::ZERO, depth);
        *depths = Vec4::select(lanes, depth, *depths);
        (lanes & along.cmpeq(Vec4::ZERO) & least.cmpeq(Vec4::ZERO)).bitmask()
    }

    /// Mends the rarer lanes: those whose cores lie on one point or line, and those with a walker.
    #[inline(never)]
    fn one_by_one(
        &self,
        (mut normals, mut depths): (Vectors, Vec4),
        [on_one_point, walkers]: [u32; 2],
        footings: &[Option<Footing>],
    ) -> (Vectors, Vec4) {
        for lane in set_bits((on_one_point | walkers).into()) {
            let of_lane = |vectors: &Vectors| {
                Vec3A::new(vectors[0][lane], vectors[1][lane], vectors[2][lane])
            };
            let ends = [self.ends[0][lane], self.ends[1][lane]];
            let (mut normal, mut depth) = (of_lane(&normals), depths[lane]);
            if on_one_point >> lane & 1 != 0 {
                let (way, core) = (any_way(ends).as_vec3a(), of_lane(&self.core));
                // Upright capsules on one line can part only across it.
                normal = match (core.y > 0.0, core.z == 0.0) {
                    (true, true) => Vec3A::new(way.x, 0.0, way.y),
                    (true, false) => normal,
                    (false, _) => way,
                };
            }
            if walkers >> lane & 1 != 0 {
                let way = Penetration { normal: normal.as_dvec3(), depth: depth.into() };
                let way = way_for_walkers(way, ends.map(|place| footings[place as usize]));
                (normal, depth) = (way.normal.as_vec3a(), way.depth as f32);
            }
            (0..3).for_each(|axis| normals[axis][lane] = normal[axis]);
            depths[lane] = depth;
        }
        (normals, depths)
    }
}
