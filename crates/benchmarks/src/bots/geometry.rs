//! The judge's geometry: brute force in `f64`, which shares no code with any engine.

use bevy::math::DVec3;

use super::controller::{LENGTH, RADIUS};

/// From the centre of a bot's capsule to the top of its axis.
const HALF_AXIS: DVec3 = DVec3::new(0.0, LENGTH as f64 / 2.0, 0.0);
/// Half the size of the box around a bot's capsule.
pub const HALF_SIZE: DVec3 = DVec3::new(RADIUS as f64, HALF_AXIS.y + RADIUS as f64, RADIUS as f64);

#[derive(Clone, Copy)]
pub struct Triangle {
    pub corners: [DVec3; 3],
    pub normal: DVec3,
    pub area: f64,
    min: DVec3,
    max: DVec3,
}

impl Triangle {
    /// Gives `None` if the corners are in one line.
    pub fn new(corners: [DVec3; 3]) -> Option<Self> {
        let [a, b, c] = corners;
        let cross = (b - a).cross(c - a);
        let (normal, area) = (cross.try_normalize()?, cross.length() / 2.0);
        Some(Self { corners, normal, area, min: a.min(b).min(c), max: a.max(b).max(c) })
    }

    /// The signed distance from the triangle's plane to a point.
    pub fn height_of(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.corners[0])
    }

    /// Whether the lower end of a bot's axis is straight off the face, and not beyond an edge.
    pub fn is_under(&self, centre: DVec3) -> bool {
        self.covers(centre - HALF_AXIS)
    }

    /// The distance to a bot's capsule, which is negative where they overlap.
    pub fn gap(&self, centre: DVec3) -> f64 {
        let axis = [centre - HALF_AXIS, centre + HALF_AXIS];
        if self.is_crossed_by(axis) {
            return -f64::from(RADIUS);
        }
        let ends = axis.into_iter().filter(|&end| self.covers(end));
        let to_face = ends.map(|end| self.height_of(end).abs());
        let to_edges = self.edges().map(|edge| distance_between(axis, edge));
        to_face.chain(to_edges).fold(f64::MAX, f64::min) - f64::from(RADIUS)
    }

    fn is_crossed_by(&self, [start, end]: [DVec3; 2]) -> bool {
        let (before, after) = (self.height_of(start), self.height_of(end));
        (before < 0.0) != (after < 0.0) && self.covers(start.lerp(end, before / (before - after)))
    }

    /// Whether a point's projection onto the plane is in the triangle.
    fn covers(&self, point: DVec3) -> bool {
        self.edges()
            .iter()
            .all(|&[start, end]| self.normal.cross(end - start).dot(point - start) >= 0.0)
    }

    fn edges(&self) -> [[DVec3; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }
}

/// The distance between two segments that have some length.
///
/// It starts where their lines come nearest, then clamps to the second segment and to the first.
fn distance_between([a, a_end]: [DVec3; 2], [b, b_end]: [DVec3; 2]) -> f64 {
    let nearest = |start: DVec3, along: DVec3, point: DVec3| {
        start + along * (along.dot(point - start) / along.length_squared()).clamp(0.0, 1.0)
    };
    let (along_a, along_b) = (a_end - a, b_end - b);
    let across = along_a.cross(along_b);
    let share = (b - a).cross(along_b).dot(across) / across.length_squared();
    // Parallel lines are equally near everywhere.
    let share = if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.0 };
    let on_b = nearest(b, along_b, a + along_a * share);
    on_b.distance(nearest(a, along_a, on_b))
}

pub struct Surface(pub Vec<Triangle>);

impl Surface {
    /// The triangles whose boxes overlap this box.
    pub fn within(&self, min: DVec3, max: DVec3) -> impl Iterator<Item = &Triangle> {
        self.0.iter().filter(move |it| it.min.cmple(max).all() && it.max.cmpge(min).all())
    }

    /// The triangles within `reach` of a bot's capsule, each with its gap.
    pub fn near(&self, centre: DVec3, reach: f64) -> impl Iterator<Item = (&Triangle, f64)> {
        self.within(centre - HALF_SIZE - reach, centre + HALF_SIZE + reach)
            .map(move |triangle| (triangle, triangle.gap(centre)))
            .filter(move |&(_, gap)| gap <= reach)
    }

    /// How far a bot's capsule is inside the triangle that it overlaps most, or zero.
    pub fn depth(&self, centre: DVec3) -> f64 {
        self.near(centre, 0.0).map(|(_, gap)| -gap).fold(0.0, f64::max)
    }

    pub fn is_crossed_by(&self, start: DVec3, end: DVec3) -> bool {
        self.within(start.min(end), start.max(end)).any(|it| it.is_crossed_by([start, end]))
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    #[test]
    fn a_gap_agrees_with_points_sampled_on_the_triangle() {
        const SAMPLES: u32 = 200;
        let mut rng = Rng::with_seed(1);
        for _ in 0..200 {
            let corners = [(); 3].map(|()| DVec3::from([(); 3].map(|()| rng.f64() * 3.0 - 1.5)));
            let [a, b, c] = corners;
            let share = |index| f64::from(index) / f64::from(SAMPLES);
            let sampled = (0..=SAMPLES)
                .flat_map(|i| (0..=SAMPLES).map(move |j| a.lerp(b, share(i)).lerp(c, share(j))))
                .map(|point| point.distance(point.clamp(-HALF_AXIS, HALF_AXIS)))
                .fold(f64::MAX, f64::min);
            let exact = Triangle::new(corners).unwrap().gap(DVec3::ZERO) + f64::from(RADIUS);
            assert!((-1e-9..0.02).contains(&(sampled - exact)), "{corners:?}");
        }
    }
}
