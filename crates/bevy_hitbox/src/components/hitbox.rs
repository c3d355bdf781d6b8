mod from_points;
mod meshes;
mod outlines;
mod primitives;
mod reflection;
mod shrink;

use std::{slice, sync::Arc};

use bevy::prelude::*;
use hitbox_core::{bounds::around, shape::composite::Composite};
use serde::{Deserialize, Serialize};

use crate::Bounds;
use from_points::Rod;
use meshes::{ConvexHull, TriangleMesh};

pub(crate) use outlines::{Polygon, Polyline};

/// The shape of an entity. Alone it only reports overlaps; add [`Solid`](crate::Solid) to make it
/// block. Events, queries and blocking all go by the exact shape.
///
/// It follows the entity's [`Transform`] and those of its ancestors. Scale applies to the size and
/// the offset. Rotation turns the offset, and a box or a capsule stays upright unless it is
/// [`rotating`](Self::rotating). Bevy's primitives convert to it: `Hitbox::from(Circle::new(8.0))`.
#[derive(Component, Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_hitbox"]
#[require(Transform)]
pub struct Hitbox {
    pub(crate) form: Form,
    offset: Vec3,
    pub(crate) rotates: bool,
}

/// The large forms are shared, so that they make no plain box larger. Some formats store a variant's
/// number, so new ones go at the end.
#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
pub(crate) enum Form {
    Rectangle(Vec2),
    Cuboid(Vec3),
    Circle(f32),
    Sphere(f32),
    Triangle(Corners),
    Compound(Parts),
    /// The radius, and the length without the caps.
    Capsule2d(f32, f32),
    Capsule(f32, f32),
    Polygon(Polygon),
    Polyline(Polyline),
    ConvexHull(ConvexHull),
    TriangleMesh(TriangleMesh),
    CapsuleBetween(Rod),
}

#[derive(Clone, Debug, PartialEq, Deref, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[Vec2; 3]", into = "[Vec2; 3]")]
pub(crate) struct Corners(Arc<[Vec2; 3]>);

impl From<[Vec2; 3]> for Corners {
    fn from(corners: [Vec2; 3]) -> Self {
        Self(Arc::new(corners))
    }
}

impl From<Corners> for [Vec2; 3] {
    fn from(corners: Corners) -> Self {
        *corners.0
    }
}

/// None of them is a compound itself.
#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Hitbox>", into = "Vec<Hitbox>")]
pub(crate) struct Parts(Arc<Vec<Hitbox>>);

impl From<Vec<Hitbox>> for Parts {
    fn from(parts: Vec<Hitbox>) -> Self {
        Self(Arc::new(parts.iter().flat_map(Hitbox::parts).collect()))
    }
}

impl From<Parts> for Vec<Hitbox> {
    fn from(parts: Parts) -> Self {
        Arc::unwrap_or_clone(parts.0)
    }
}

impl Hitbox {
    /// The most corners of a [`polygon`](Self::polygon) or a [`polyline`](Self::polyline).
    pub const MAX_CORNERS: usize = 1 << 17;

    const fn new(form: Form) -> Self {
        Self { form, offset: Vec3::ZERO, rotates: false }
    }

    /// A 2D box of this full size. Like every 2D shape it ignores z, so draw order never matters.
    pub const fn rectangle(width: f32, height: f32) -> Self {
        Self::new(Form::Rectangle(Vec2::new(width, height)))
    }

    /// A 3D box of this full size.
    pub const fn cuboid(x: f32, y: f32, z: f32) -> Self {
        Self::new(Form::Cuboid(Vec3::new(x, y, z)))
    }

    /// A 2D circle. Under an uneven scale it stays round, and takes the largest.
    pub const fn circle(radius: f32) -> Self {
        Self::new(Form::Circle(radius))
    }

    /// A 3D sphere. Under an uneven scale it stays round, and takes the largest.
    pub const fn sphere(radius: f32) -> Self {
        Self::new(Form::Sphere(radius))
    }

    /// A 2D triangle with these corners, in any order. It turns and mirrors with its entity.
    pub fn triangle(a: Vec2, b: Vec2, c: Vec2) -> Self {
        Self::new(Form::Triangle([a, b, c].into()))
    }

    /// A 2D capsule along y. As in Bevy, `length` leaves out the caps. A scale along y changes the length,
    /// and one along x the radius.
    pub const fn capsule_2d(radius: f32, length: f32) -> Self {
        Self::new(Form::Capsule2d(radius, length))
    }

    /// A 3D capsule along y. As in Bevy, `length` leaves out the caps. A scale along y changes the length,
    /// and the larger of the other two the radius. For 2D, see [`capsule_2d`](Self::capsule_2d).
    pub const fn capsule(radius: f32, length: f32) -> Self {
        Self::new(Form::Capsule(radius, length))
    }

    /// A filled 2D polygon, which may be concave, in either winding. It turns and mirrors with its entity.
    ///
    /// One that has no area, crosses itself, is not finite or has more than [`MAX_CORNERS`](Self::MAX_CORNERS)
    /// is left out, with a warning.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::new(Form::Polygon(outlines::collect(points).into()))
    }

    /// A 2D line through these points, with no thickness. It blocks from both sides, and turns and mirrors with
    /// its entity. To close it, repeat the first point at the end.
    ///
    /// One that has no length, is not finite or has more than [`MAX_CORNERS`](Self::MAX_CORNERS) is left out,
    /// with a warning.
    pub fn polyline(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::new(Form::Polyline(outlines::collect(points).into()))
    }

    /// Several shapes that act as one body. A contact's [`Part`](crate::Part) says which was hit.
    ///
    /// A compound among them adds its parts in its place. If any part is 2D, all count as 2D. With
    /// no parts, the hitbox meets nothing.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hitbox::prelude::*;
    /// let body = Hitbox::rectangle(12.0, 16.0);
    /// let head = Hitbox::circle(5.0).with_offset(vec3(0.0, 12.0, 0.0));
    /// assert_eq!(Hitbox::compound([body, head]).size(), vec3(12.0, 25.0, 0.0));
    /// ```
    pub fn compound(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Form::Compound(Vec::from_iter(parts).into()))
    }

    /// Puts the shape this far from the entity's origin.
    #[must_use]
    pub const fn with_offset(mut self, offset: Vec3) -> Self {
        self.offset = offset;
        self
    }

    /// Makes a box or a capsule, or each in a compound, turn with its entity. A round platform with it
    /// carries its riders round.
    #[must_use]
    pub const fn rotating(mut self) -> Self {
        self.rotates = true;
        self
    }

    /// Whether this ignores z.
    #[inline]
    pub fn is_2d(&self) -> bool {
        match &self.form {
            Form::Rectangle(_) | Form::Circle(_) | Form::Triangle(_) => true,
            Form::Capsule2d(..) | Form::Polygon(_) | Form::Polyline(_) => true,
            Form::CapsuleBetween(rod) => rod.is_2d,
            Form::Cuboid(_) | Form::Sphere(_) | Form::Capsule(..) => false,
            Form::ConvexHull(_) | Form::TriangleMesh(_) => false,
            Form::Compound(parts) => parts.0.iter().any(Self::is_2d),
        }
    }

    /// A compound's parts, each with the compound's offset added. Any other hitbox is its only part.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = Self> {
        let (parts, offset) = match &self.form {
            Form::Compound(parts) => (parts.0.as_slice(), self.offset),
            _ => (slice::from_ref(self), Vec3::ZERO),
        };
        parts.iter().map(move |part| Self {
            form: part.form.clone(),
            offset: part.offset + offset,
            rotates: part.rotates || self.rotates,
        })
    }

    /// The full size of the upright box around the shape, before scale. In 2D its z is zero.
    pub fn size(&self) -> Vec3 {
        match &self.form {
            Form::Rectangle(size) => size.abs().extend(0.0),
            Form::Cuboid(size) => size.abs(),
            Form::Circle(radius) => Vec2::splat(2.0 * radius.abs()).extend(0.0),
            Form::Sphere(radius) => Vec3::splat(2.0 * radius.abs()),
            Form::Capsule2d(radius, length) => {
                (2.0 * radius.abs() + Vec2::Y * length.abs()).extend(0.0)
            }
            Form::Capsule(radius, length) => 2.0 * radius.abs() + Vec3::Y * length.abs(),
            Form::CapsuleBetween(rod) => rod.size(),
            Form::Triangle(_)
            | Form::Polygon(_)
            | Form::Polyline(_)
            | Form::ConvexHull(_)
            | Form::TriangleMesh(_)
            | Form::Compound(_) => {
                let size = self
                    .parts()
                    .map(|part| part.extent())
                    .reduce(|a, b| a.union(&b))
                    .map_or(Vec3::ZERO, |all| all.size());
                if self.is_2d() { size.with_z(0.0) } else { size }
            }
        }
    }

    /// The upright box around one part, in the entity's space.
    fn extent(&self) -> Bounds {
        let Bounds { min, max } = match &self.form {
            Form::Triangle(corners) => around(&corners[..]),
            Form::Polygon(polygon) => polygon.extent(),
            Form::Polyline(polyline) => polyline.extent(),
            Form::ConvexHull(hull) => hull.extent(),
            Form::TriangleMesh(mesh) => mesh.extent(),
            _ => return Bounds::from_center_size(self.offset, self.size()),
        };
        Bounds { min: self.offset + min, max: self.offset + max }
    }

    /// Changes the full size. A circle or a sphere takes x as its diameter, and so does a capsule, which
    /// gets no shorter than that. Any other shape is stretched about its offset.
    pub fn set_size(&mut self, size: Vec3) {
        let stretch = (size / self.size()).map(|ratio| if ratio.is_finite() { ratio } else { 1.0 });
        let stretched =
            |corners: &[Vec2]| Vec::from_iter(corners.iter().map(|it| it * stretch.xy()));
        let length = (size.y.abs() - size.x.abs()).clamp(0.0, f32::INFINITY);
        self.form = match &self.form {
            // These take long to make.
            _ if self.has_own_corners() && stretch == Vec3::ONE => return,
            Form::ConvexHull(hull) => Form::ConvexHull(hull.stretched(stretch)),
            Form::TriangleMesh(mesh) => Form::TriangleMesh(mesh.stretched(stretch)),
            Form::CapsuleBetween(rod) => Form::CapsuleBetween(rod.resized(size, stretch).into()),
            Form::Capsule2d(..) => Form::Capsule2d(size.x / 2.0, length),
            Form::Capsule(..) => Form::Capsule(size.x / 2.0, length),
            Form::Polygon(polygon) => Form::Polygon(stretched(&polygon.corners()).into()),
            Form::Polyline(polyline) => Form::Polyline(stretched(&polyline.corners()).into()),
            Form::Rectangle(_) => Form::Rectangle(size.xy()),
            Form::Cuboid(_) => Form::Cuboid(size),
            Form::Circle(_) => Form::Circle(size.x / 2.0),
            Form::Sphere(_) => Form::Sphere(size.x / 2.0),
            Form::Triangle(corners) => {
                Form::Triangle(corners.map(|corner| corner * stretch.xy()).into())
            }
            Form::Compound(parts) => {
                let mut parts = Vec::from(parts.clone());
                for part in &mut parts {
                    part.set_size(part.size() * stretch);
                    part.offset *= stretch;
                }
                Form::Compound(parts.into())
            }
        };
    }

    pub(crate) fn is_compound(&self) -> bool {
        matches!(self.form, Form::Compound(_))
    }

    /// Checks its polygons, polylines, hulls and meshes, as the step will.
    ///
    /// # Errors
    /// If one of them cannot be used. The step then leaves the whole hitbox out, with a warning.
    pub fn check(&self) -> Result<(), HitboxError> {
        self.fault().map_or(Ok(()), |fault| Err(HitboxError(fault)))
    }

    /// Why it is left out, if one of its outlines is at fault. That completes a sentence about its entity.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        match &self.form {
            Form::Polygon(polygon) => polygon.composite().err(),
            Form::Polyline(polyline) => polyline.composite().err(),
            Form::ConvexHull(hull) => hull.hull().err(),
            Form::TriangleMesh(mesh) => mesh.composite().err(),
            Form::Compound(parts) => parts.0.iter().find_map(Self::fault),
            _ => None,
        }
    }

    /// A part's leaves, if it has many.
    pub(crate) fn composite(&self) -> Option<&Arc<Composite>> {
        match &self.form {
            Form::Polygon(polygon) => polygon.composite().ok(),
            Form::Polyline(polyline) => polyline.composite().ok(),
            Form::TriangleMesh(mesh) => mesh.composite().ok(),
            _ => None,
        }
    }

    /// Whether a part turns with its entity.
    pub(crate) fn turns(&self) -> bool {
        self.rotates || self.has_own_corners() || matches!(self.form, Form::Triangle(_))
    }

    /// Whether it is one circle or one sphere, and so keeps its shape under any scale.
    pub fn is_ball(&self) -> bool {
        matches!(self.form, Form::Circle(_) | Form::Sphere(_))
    }

    /// Whether a part is a convex hull that lies in the plane z = 0.
    pub(crate) fn is_flat_hull(&self) -> bool {
        matches!(&self.form, Form::ConvexHull(it) if it.hull().is_ok_and(|hull| hull.corners.iter().all(|corner| corner.z == 0.0)))
    }

    /// Whether a part is made from a list of points.
    fn has_own_corners(&self) -> bool {
        matches!(
            self.form,
            Form::Polygon(_) | Form::Polyline(_) | Form::ConvexHull(_) | Form::TriangleMesh(_)
        )
    }

    /// Whether any part is a triangle mesh, which a dynamic solid cannot have.
    pub(crate) fn has_mesh(&self) -> bool {
        self.parts().any(|part| matches!(part.form, Form::TriangleMesh(_)))
    }

    /// Where the shape is, from the entity's origin.
    pub const fn offset(&self) -> Vec3 {
        self.offset
    }

    /// Moves the shape.
    pub const fn set_offset(&mut self, offset: Vec3) {
        self.offset = offset;
    }
}

/// Why a [`Hitbox`] cannot be used. Its message has the cause and the remedy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the hitbox {0}")]
pub struct HitboxError(&'static str);

/// Groups the hitboxes on and below this entity, as [`Solid`](crate::Solid) also does.
///
/// Hitboxes of one owner never meet each other. Events name the owner, and observers on the owner
/// hear them.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(Serialize, Deserialize))]
pub struct HitboxOwner;

/// Makes the grids on and below this owner act as one: a hitbox has one contact with all their cells of one
/// kind and tag, so a lake over five chunks is one splash.
///
/// Such a contact names the grid that it is in now, so its end may name another than its start. Observe the
/// owner, which hears both.
#[derive(
    Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Serialize, Deserialize,
)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[require(HitboxOwner)]
pub struct JoinGrids;

/// Switches off the entity's [`Hitbox`] and its [`TileGrid`](crate::TileGrid). Their contacts end, and no query finds them.
///
/// The entity stays visible and keeps its settings, and the hitboxes below it stay on. When this is removed, the hitbox is as
/// one that has just been spawned.
#[derive(
    Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Serialize, Deserialize,
)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
pub struct HitboxDisabled;

/// On a mesh that is hidden because it is only for collision. It stands in for one that is seen, so it can be picked.
#[cfg(any(feature = "mesh", feature = "picking"))]
#[derive(Component)]
pub(crate) struct StandsIn;
