//! A ray against one triangle of a mesh, which is too common a question for the general cast.

use glam::DVec3;

/// What a ray makes of a triangle.
pub enum RayTest {
    /// It passes by.
    Miss,
    /// How far along it, and the normal on the side that it comes from.
    Hit(f64, DVec3),
    /// It lies in the triangle's plane, or starts there.
    Undecided,
}

/// The corners are from the ray's origin. Two triangles work out their common edge from the same numbers, so no
/// ray slips between them.
#[inline]
pub fn ray_test([a, b, c]: [DVec3; 3], direction: DVec3) -> RayTest {
    let sides =
        DVec3::new(b.cross(c).dot(direction), c.cross(a).dot(direction), a.cross(b).dot(direction));
    let across = (b - a).cross(c - a);
    let (height, closing) = (a.dot(across), direction.dot(across));
    if height == 0.0 {
        return RayTest::Undecided;
    }
    if sides.min_element() < 0.0 && sides.max_element() > 0.0 || height * closing <= 0.0 {
        return RayTest::Miss;
    }
    RayTest::Hit(height / closing, across / across.length().copysign(-closing))
}
