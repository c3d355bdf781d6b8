use bevy::prelude::*;

/// An upright box around an entity. Alone it only reports overlaps; add [`Solid`](crate::Solid) to
/// make it block.
///
/// It follows the entity's [`Transform`] and those of its ancestors. Scale applies to the size and
/// the offset. Rotation turns the offset, and the box stays upright.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    reflect(Serialize, Deserialize)
)]
#[require(Transform)]
pub struct Hitbox {
    form: Form,
    offset: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
enum Form {
    Rectangle(Vec2),
    Cuboid(Vec3),
}

impl Hitbox {
    /// A 2D box of this full size. It ignores z, so draw order never matters.
    pub const fn rectangle(width: f32, height: f32) -> Self {
        Self { form: Form::Rectangle(Vec2::new(width, height)), offset: Vec3::ZERO }
    }

    /// A 3D box of this full size.
    pub const fn cuboid(x: f32, y: f32, z: f32) -> Self {
        Self { form: Form::Cuboid(Vec3::new(x, y, z)), offset: Vec3::ZERO }
    }

    /// Puts the centre of the box this far from the entity's origin.
    #[must_use]
    pub const fn with_offset(mut self, offset: Vec3) -> Self {
        self.offset = offset;
        self
    }

    /// Whether this is a 2D box.
    pub const fn is_rectangle(&self) -> bool {
        matches!(self.form, Form::Rectangle(_))
    }

    /// The full size, before scale. A rectangle's z is zero.
    pub const fn size(&self) -> Vec3 {
        match self.form {
            Form::Rectangle(size) => size.extend(0.0),
            Form::Cuboid(size) => size,
        }
    }

    /// Changes the full size. A rectangle ignores z.
    pub fn set_size(&mut self, size: Vec3) {
        self.form = match self.form {
            Form::Rectangle(_) => Form::Rectangle(size.truncate()),
            Form::Cuboid(_) => Form::Cuboid(size),
        };
    }

    /// Where the centre of the box is, from the entity's origin.
    pub const fn offset(&self) -> Vec3 {
        self.offset
    }

    /// Moves the centre of the box.
    pub const fn set_offset(&mut self, offset: Vec3) {
        self.offset = offset;
    }
}

/// Groups the hitboxes on and below this entity, as [`Solid`](crate::Solid) also does.
///
/// Hitboxes of one owner never meet each other. Events name the owner, and observers on the owner
/// hear them.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    reflect(Serialize, Deserialize)
)]
pub struct HitboxOwner;
