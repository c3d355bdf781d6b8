//! A box's way through a step, in `f64`, which holds the differences of `f32` coordinates exactly.

use glam::DVec3;

use crate::Bounds;
use smallvec::SmallVec;

/// A box part of the way along a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exact {
    /// Its lowest corner.
    pub min: DVec3,
    /// Its highest corner.
    pub max: DVec3,
}

impl From<Bounds> for Exact {
    #[inline]
    fn from(bounds: Bounds) -> Self {
        Self { min: bounds.min.as_dvec3(), max: bounds.max.as_dvec3() }
    }
}

impl Exact {
    /// Its centre.
    #[inline]
    pub fn center(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    /// Whether two share more than their surfaces.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmplt(other.max) & other.min.cmplt(self.max)).all()
    }

    /// The nearest box that `f32` has.
    #[inline]
    pub fn rounded(&self) -> Bounds {
        Bounds { min: self.min.as_vec3(), max: self.max.as_vec3() }
    }
}

/// One straight part of a path, from time 0 to time 1.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    /// The box at time 0.
    pub from: Exact,
    /// The box at time 1.
    pub to: Exact,
}

impl Leg {
    /// From one box to another.
    #[inline]
    pub fn new(from: impl Into<Exact>, to: impl Into<Exact>) -> Self {
        Self { from: from.into(), to: to.into() }
    }

    /// The box at a time.
    #[inline]
    pub fn at(&self, time: f64) -> Exact {
        let Self { from, to } = self;
        Exact {
            min: from.min + (to.min - from.min) * time,
            max: from.max + (to.max - from.max) * time,
        }
    }

    /// The box round all of it.
    #[inline]
    pub fn bounds(&self) -> Exact {
        Exact { min: self.from.min.min(self.to.min), max: self.from.max.max(self.to.max) }
    }

    /// A search of a tree that finds all that this leg can meet, with times no later than theirs.
    /// Its distances count half legs.
    pub fn cast(&self) -> hitbox_tree::Cast {
        let (from, to) = (self.from.center(), self.to.center());
        let rounding = (from.abs() + to.abs()) * f64::from(2.0 * f32::EPSILON);
        // Halved, because a move from one end of f32 to the other does not fit in one.
        let half_move = ((to - from) / 2.0).as_vec3();
        hitbox_tree::Cast::bounds(self.from.rounded().grown(rounding.as_vec3()), half_move)
            .within(2.0)
    }
}

/// The corners of a box's way, each with its time in the step, from 0 to 1.
#[derive(Clone, Debug, Default)]
pub struct Path(SmallVec<[Corner; 4]>);

/// A time in the step, and the box then.
pub type Corner = (f64, Exact);

impl Path {
    /// A path that has only its start.
    #[inline]
    pub fn starting_at(start: Exact) -> Self {
        let mut path = Self::default();
        path.push(0.0, start);
        path
    }

    /// Adds a corner, which is no earlier than the last.
    #[inline]
    pub fn push(&mut self, time: f64, corner: Exact) {
        self.0.push((time, corner));
    }

    /// A path with these corners.
    pub fn through(corners: &[Corner]) -> Self {
        Self(SmallVec::from_slice(corners))
    }

    /// Its corners, earliest first.
    #[inline]
    pub fn corners(&self) -> &[Corner] {
        &self.0
    }

    /// The box around all corners.
    pub fn bounds(&self) -> Bounds {
        let corners = self.0.iter().map(|(_, corner)| corner.rounded());
        corners.reduce(|all, corner| all.union(&corner)).expect("a path has a start")
    }

    /// Each leg that takes any time, with the times at which it starts and ends.
    pub fn legs(&self) -> impl Iterator<Item = ([f64; 2], Leg)> {
        let pairs = self.0.array_windows().filter(|[from, to]| from.0 < to.0);
        pairs.map(|[from, to]| ([from.0, to.0], Leg::new(from.1, to.1)))
    }

    /// The box at a time before the end.
    pub fn at(&self, time: f64) -> Exact {
        let ([from, to], leg) = self.legs().find(|([_, to], _)| time < *to).expect("it ends at 1");
        leg.at((time - from) / (to - from))
    }

    /// Cuts two paths into stretches of time in which both are straight, earliest first.
    pub fn alongside(&self, other: &Self) -> impl Iterator<Item = ([f64; 2], [Leg; 2])> {
        let pairs = self.legs().flat_map(|own| other.legs().map(move |others| [own, others]));
        pairs.filter_map(|legs @ [(first, _), (second, _)]| {
            let (from, to) = (first[0].max(second[0]), first[1].min(second[1]));
            let cut = |([start, end], leg): ([f64; 2], Leg)| {
                let length = end - start;
                Leg::new(leg.at((from - start) / length), leg.at((to - start) / length))
            };
            (from < to).then(|| ([from, to], legs.map(cut)))
        })
    }
}
