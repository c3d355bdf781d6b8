//! When two convex shapes first meet, if either swings.
//!
//! Two shapes that are apart at two times have a normal that parts them at each. Along the blend of those normals,
//! their gap sags in between by at most `(2 |Δnormal| speed Δt + acceleration Δt²) / 8`. A stretch of time with gaps
//! above that is clear, and any other is halved. The bound falls with the square of Δt, so nothing is stepped over
//! however thin it is, and a near miss takes few samples.

use std::borrow::Cow;

use glam::DVec3;

use super::{Impact, Penetration, convex::Convex};
use crate::{
    Bounds,
    bounds::intersection,
    path::Exact,
    shape::Shape,
    swing::{Rates, Swing},
};

/// A meeting is found to within this share of a step.
const SHORTEST: f64 = 1.0 / (1 << 23) as f64;

/// After this many samples, a stretch is clear if both its ends are. Only shapes that graze all the way need so many.
const MOST_SAMPLES: u32 = 4096;

/// The box around a swing is that of so many stretches of it.
const STRETCHES: u32 = 4;

/// A shape on its way through a step.
pub struct Swinging<'a> {
    /// Where it ends.
    end: Convex,
    bounds: Bounds,
    swing: Option<&'a Swing>,
    /// Whether it turns with its swing, or stays upright while its centre does.
    turns: bool,
    is_flat: bool,
    rates: Rates,
}

impl<'a> Swinging<'a> {
    /// It `is_flat` if it, or what it is to meet, is 2D.
    pub fn new(shape: &Shape, swing: Option<(&'a Swing, bool)>, is_flat: bool) -> Self {
        let (bounds, turns) = (shape.bounds, swing.is_some_and(|(_, turns)| turns));
        // A 3D shape turns before it is flattened.
        let is_flat_at_end = if turns { bounds.is_rectangle() } else { is_flat };
        let end = Convex::new(shape.outline.as_deref(), bounds, is_flat_at_end);
        let rates = match swing {
            Some((swing, true)) => swing.rates(end.corners()),
            Some((swing, false)) => swing.rates([Exact::from(bounds).center()].into_iter()),
            None => Rates::default(),
        };
        Self { end, bounds, swing: swing.map(|(swing, _)| swing), turns, is_flat, rates }
    }

    /// The shape as its swing has it at a time, and how far that is to be moved.
    fn at(&self, time: f64) -> (Cow<'_, Convex>, DVec3) {
        match self.swing.map(|swing| swing.at(time)) {
            Some(map) if self.turns => {
                (Cow::Owned(self.end.mapped(&map, self.is_flat)), DVec3::ZERO)
            }
            Some(map) => {
                let center = Exact::from(self.bounds).center();
                (Cow::Borrowed(&self.end), map.transform_point3(center) - center)
            }
            None => (Cow::Borrowed(&self.end), DVec3::ZERO),
        }
    }

    /// A box around all of its swing.
    pub fn reach(&self) -> Bounds {
        let sag = self.rates.acceleration / f64::from(8 * STRETCHES * STRETCHES);
        (0..=STRETCHES).fold(self.bounds, |all, index| {
            let (shape, by) = self.at(f64::from(index) / f64::from(STRETCHES));
            let reach = |sign: f64| DVec3::from(DVec3::AXES.map(|it| shape.reach(sign * it) + sag));
            all.union(&Exact { min: by - reach(-1.0), max: by + reach(1.0) }.rounded())
        })
    }
}

/// A search for the first meeting of two shapes within a stretch of the step.
pub struct SwingCast<'a> {
    /// The two that may meet.
    pub shapes: &'a [Swinging<'a>; 2],
    /// The start and the end of the stretch.
    pub times: [f64; 2],
    /// How far each is from where its swing alone would have it, at both those times. It goes straight in between.
    pub shifts: [[DVec3; 2]; 2],
    /// How deep they may graze.
    pub tolerance: f64,
    /// No meeting after this time is of interest.
    pub until: f64,
}

#[derive(Clone, Copy)]
struct Sample {
    time: f64,
    normal: DVec3,
    /// How far they are from being in each other by more than the tolerance.
    room: f64,
}

impl SwingCast<'_> {
    /// Their first meeting, if there is any.
    pub fn impact(&self) -> Option<Impact> {
        let (start, mut samples) = (self.sample(self.times[0]), 0);
        let Sample { time, normal, .. } = if start.room < 0.0 {
            start
        } else {
            self.search(start, self.sample(self.times[1]), &mut samples)?
        };
        let [(own, at), (other, others_at)] = self.shapes_at(time);
        let mut point = (own.shared_point(at - others_at, &other, normal) + others_at).as_vec3();
        if self.shapes[0].is_flat {
            point.z = intersection(&self.shapes[0].bounds, &self.shapes[1].bounds).center().z;
        }
        let normal = (time > 0.0).then(|| normal.as_vec3() + 0.0);
        Some(Impact { time, order: time, normal, breadth: 0.0, point })
    }

    /// The first sample after `start` at which they are in each other. They are not at `start`.
    fn search(&self, start: Sample, end: Sample, samples: &mut u32) -> Option<Sample> {
        let (has_met, span) = (end.room < 0.0, end.time - start.time);
        if start.time > self.until
            || !has_met && (*samples >= MOST_SAMPLES || self.is_clear(start, end))
        {
            return None;
        }
        if span <= SHORTEST {
            return has_met.then_some(end);
        }
        *samples += 1;
        let middle = self.sample(start.time + span / 2.0);
        self.search(start, middle, samples).or_else(|| self.search(middle, end, samples))
    }

    fn is_clear(&self, start: Sample, end: Sample) -> bool {
        let ([a, b], [[a0, a1], [b0, b1]]) = (self.shapes, self.shifts);
        let drift = (a1 - a0).distance(b1 - b0) / (self.times[1] - self.times[0]);
        let speed = a.rates.speed + b.rates.speed + drift;
        let acceleration = a.rates.acceleration + b.rates.acceleration;
        let (span, turn) = (end.time - start.time, start.normal.distance(end.normal));
        let sag = (2.0 * turn * speed * span + acceleration * span * span) / 8.0;
        start.room.min(end.room) + self.tolerance >= sag
    }

    fn sample(&self, time: f64) -> Sample {
        let [(own, at), (other, others_at)] = self.shapes_at(time);
        let Penetration { normal, depth } = own.penetration(at - others_at, &other);
        Sample { time, normal, room: self.tolerance - depth }
    }

    fn shapes_at(&self, time: f64) -> [(Cow<'_, Convex>, DVec3); 2] {
        let share = (time - self.times[0]) / (self.times[1] - self.times[0]);
        [0, 1].map(|index| {
            let (swinging, [from, to]) = (&self.shapes[index], self.shifts[index]);
            let (shape, by) = swinging.at(time);
            let by = by + from.lerp(to, share);
            (shape, if swinging.is_flat { by.with_z(0.0) } else { by })
        })
    }
}
