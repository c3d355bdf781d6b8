use glam::{Vec2, Vec3};

/// A [`Vec2`] or a [`Vec3`], so that one function serves 2D and 3D callers.
///
/// A box made from `Vec2`s is a rectangle: it spans all of z.
pub trait Vector: Copy + sealed::Sealed {
    /// Whether this is [`Vec2`].
    const IS_2D: bool;

    /// The vector in 3D. A `Vec2` gets a z of zero.
    fn to_3d(self) -> Vec3;

    /// The vector in the caller's dimension. A `Vec2` drops z.
    fn from_3d(vector: Vec3) -> Self;
}

impl Vector for Vec2 {
    const IS_2D: bool = true;

    #[inline]
    fn to_3d(self) -> Vec3 {
        self.extend(0.0)
    }

    #[inline]
    fn from_3d(vector: Vec3) -> Self {
        vector.truncate()
    }
}

impl Vector for Vec3 {
    const IS_2D: bool = false;

    #[inline]
    fn to_3d(self) -> Vec3 {
        self
    }

    #[inline]
    fn from_3d(vector: Vec3) -> Self {
        vector
    }
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for glam::Vec2 {}
    impl Sealed for glam::Vec3 {}
}
