use glam::{Mat3, Quat, Vec3};

use crate::{Bounds, Vector};

/// A position and an orientation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Where the shape's origin is.
    pub position: Vec3,
    /// How the shape is turned about its origin.
    pub rotation: Quat,
}

impl Pose {
    /// At `position`, not turned.
    pub fn at(position: impl Vector) -> Self {
        Self { position: position.to_3d(), rotation: Quat::IDENTITY }
    }

    /// The same position with this orientation.
    #[must_use]
    pub fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }
}

/// Anything that knows its bounds at a pose. That is all a tree needs of a shape.
pub trait Shape {
    /// An upright box that contains the shape at `pose`.
    fn bounds_at(&self, pose: Pose) -> Bounds;
}

/// A box around its origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoxShape {
    /// The full size, before rotation.
    pub size: Vec3,
}

impl Shape for BoxShape {
    fn bounds_at(&self, pose: Pose) -> Bounds {
        let size = Mat3::from_quat(pose.rotation).abs() * self.size.abs();
        Bounds::from_center_size(pose.position, size)
    }
}

/// A sphere around its origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SphereShape {
    /// The distance from the origin to the surface.
    pub radius: f32,
}

impl Shape for SphereShape {
    fn bounds_at(&self, pose: Pose) -> Bounds {
        Bounds::from_center_size(pose.position, Vec3::splat(2.0 * self.radius))
    }
}
