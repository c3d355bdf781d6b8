//! The pairs of a crowd that are two [`Upright`]s, which one formula separates whatever their shapes.
//!
//! A link holds how far apart the two were at the start of their moves. All else is then small, and `f32` holds it well, so each
//! vector fits one SIMD register.

use glam::Vec3A;

use super::contact::{Footing, any_way, way_for_walkers};
use crate::pair::{Penetration, Upright};

/// A hitbox that can be linked.
#[derive(Clone, Copy)]
pub(super) struct Linkable {
    /// Where it was at the start of its move.
    pub(super) shape: Upright,
    pub(super) inverse_mass: f32,
    pub(super) margin: f32,
    pub(super) footing: Option<Footing>,
}

struct Link {
    /// From the second to the first, and the two cores added up.
    apart: Vec3A,
    core: Vec3A,
    /// The places of the two hitboxes, the higher first.
    ends: [u32; 2],
    radii: f32,
    /// The two are in each other by more than rounding if the square of their cores' distance is below this.
    least_square: f32,
    tolerance: f32,
    /// Each one's share of a push, and whether it gives up its advance. The heavier does not, or it could never wade through.
    shares: [f32; 2],
    gives_up: [bool; 2],
    has_walker: bool,
}

/// How far a hitbox is from the start of its move, and that move.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub(super) moved: Vec3A,
    pub(super) own: Vec3A,
}

#[derive(Default)]
pub(super) struct Links {
    /// These two are by place.
    pub(super) bodies: Vec<Option<Linkable>>,
    pub(super) motions: Vec<Motion>,
    /// By the lower place, and then the higher.
    all: Vec<Link>,
}

impl Links {
    pub(super) fn clear(&mut self) {
        self.bodies.clear();
        self.motions.clear();
        self.all.clear();
    }

    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Takes in two hitboxes, and returns whether they are of a kind for it.
    #[inline(always)]
    pub(super) fn add(&mut self, ends: [u32; 2]) -> bool {
        let [Some(Some(a)), Some(Some(b))] = ends.map(|it| self.bodies.get(it as usize)) else {
            return false;
        };
        let axes = a.shape.axes() & b.shape.axes();
        let apart = Vec3A::select(axes, a.shape.center - b.shape.center, Vec3A::ZERO);
        let core = Vec3A::select(axes, a.shape.core + b.shape.core, Vec3A::MAX);
        let radii = a.shape.radius + b.shape.radius;

        // Their boxes are near, but round corners may still keep them out of reach.
        let now =
            apart + self.motions[ends[0] as usize].moved - self.motions[ends[1] as usize].moved;
        let reach = radii + a.margin + b.margin;
        if (now.abs() - core).max(Vec3A::ZERO).length_squared() > reach * reach {
            return true;
        }
        let tolerance = a.shape.slack().max(b.shape.slack()).max_element() / 2.0;
        let least = (radii - tolerance).max(0.0);
        let [first, second] = [a.inverse_mass, b.inverse_mass];
        let scale = (first + second).max(f32::MIN_POSITIVE).recip();
        self.all.push(Link {
            apart,
            core,
            ends,
            radii,
            least_square: (least * least).max(f32::MIN_POSITIVE),
            tolerance,
            shares: [first * scale, second * scale],
            gives_up: [first >= second, second >= first],
            has_walker: a.footing.is_some() | b.footing.is_some(),
        });
        true
    }

    /// Separates each pair once, and returns whether any had to be. If they are to `GIVE_UP`, each of two first gives up its own
    /// advance on the other.
    pub(super) fn sweep<const GIVE_UP: bool>(&mut self, backwards: bool) -> bool {
        let Self { bodies, motions, all } = self;
        let (bodies, motions, mut any) = (&bodies[..], &mut motions[..], false);
        if backwards {
            all.iter().rev().for_each(|link| any |= link.separate::<GIVE_UP>(motions, bodies));
        } else {
            all.iter().for_each(|link| any |= link.separate::<GIVE_UP>(motions, bodies));
        }
        any
    }

    pub(super) fn depths(&self) -> impl Iterator<Item = f64> {
        self.all.iter().filter_map(|link| {
            let [a, b] = link.ends.map(|place| self.motions[place as usize].moved);
            link.overlap(a - b, &self.bodies).map(|(_, depth)| depth.into())
        })
    }
}

impl Link {
    #[inline(always)]
    fn separate<const GIVE_UP: bool>(
        &self,
        motions: &mut [Motion],
        bodies: &[Option<Linkable>],
    ) -> bool {
        let [first, second] = self.ends.map(|place| place as usize);
        let (a, b) = (motions[first], motions[second]);
        let Some((normal, depth)) = self.overlap(a.moved - b.moved, bodies) else { return false };
        let mut pushes = self.shares.map(|share| share * depth);
        if GIVE_UP {
            // As far as it has come towards the other, and no further than it asked to.
            let advance = |it: Motion, towards: Vec3A, gives_up: bool| {
                let advance = it
                    .moved
                    .dot_into_vec(towards)
                    .min(it.own.dot_into_vec(towards))
                    .max(Vec3A::ZERO)
                    .x;
                if gives_up { advance } else { 0.0 }
            };
            let advances =
                [advance(a, -normal, self.gives_up[0]), advance(b, normal, self.gives_up[1])];
            let sum = advances[0] + advances[1];
            pushes = match sum > depth {
                true => advances.map(|it| it * (depth / sum)),
                false => [0, 1].map(|end| advances[end] + (depth - sum) * self.shares[end]),
            };
        }
        motions[first].moved = a.moved + normal * pushes[0];
        motions[second].moved = b.moved - normal * pushes[1];
        true
    }

    /// The way by which the first must leave the second once it has `moved` so much more, if it is in it by more than rounding.
    #[inline(always)]
    fn overlap(&self, moved: Vec3A, bodies: &[Option<Linkable>]) -> Option<(Vec3A, f32)> {
        let apart = self.apart + moved;
        let away = apart - apart.max(-self.core).min(self.core);
        let square = away.length_squared();
        if square >= self.least_square {
            return None;
        }
        let way = if square >= f32::MIN_POSITIVE {
            let distance = square.sqrt();
            (away / distance, self.radii - distance)
        } else {
            self.way_out_of_core(apart)?
        };
        Some(if self.has_walker { self.for_walkers(way, bodies) } else { way })
    }

    /// Ties go to y, then x, then z.
    #[inline]
    fn way_out_of_core(&self, apart: Vec3A) -> Option<(Vec3A, f32)> {
        let depths = self.core - apart.abs();
        let depth = depths.min_element();
        if self.radii + depth <= self.tolerance {
            return None;
        }
        let shallowest = depths.cmple(Vec3A::splat(depth)).bitmask();
        let axis = [Vec3A::X, Vec3A::Y, Vec3A::Z]
            [if shallowest & 2 != 0 { 1 } else { 2 - 2 * (shallowest as usize & 1) }];
        let normal = match apart.dot(axis) {
            0.0 if depth == 0.0 => {
                // Upright capsules on one line can part only across it.
                let way = any_way(self.ends).as_vec3a();
                if self.core.y > 0.0 && self.core.z == 0.0 {
                    Vec3A::new(way.x, 0.0, way.y)
                } else if self.core.y > 0.0 {
                    axis
                } else {
                    way
                }
            }
            along => {
                if along < 0.0 {
                    -axis
                } else {
                    axis
                }
            }
        };
        Some((normal, self.radii + depth))
    }

    #[inline(never)]
    fn for_walkers(
        &self,
        (normal, depth): (Vec3A, f32),
        bodies: &[Option<Linkable>],
    ) -> (Vec3A, f32) {
        let footings = self.ends.map(|place| bodies[place as usize].as_ref()?.footing);
        let way = way_for_walkers(
            Penetration { normal: normal.as_dvec3(), depth: depth.into() },
            footings,
        );
        (way.normal.as_vec3a(), way.depth as f32)
    }
}
