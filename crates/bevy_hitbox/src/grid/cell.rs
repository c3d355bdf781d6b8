use bevy::{math::I64Vec3, prelude::*};

/// The coordinates of a cell: a [`UVec2`], an [`IVec2`], a [`UVec3`] or an [`IVec3`].
pub trait GridCell: Sealed {}

impl<T: Sealed> GridCell for T {}

pub trait Sealed {
    #[doc(hidden)]
    fn widened(self) -> I64Vec3;
}

impl Sealed for UVec2 {
    fn widened(self) -> I64Vec3 {
        self.extend(0).into()
    }
}

impl Sealed for IVec2 {
    fn widened(self) -> I64Vec3 {
        self.extend(0).into()
    }
}

impl Sealed for UVec3 {
    fn widened(self) -> I64Vec3 {
        self.into()
    }
}

impl Sealed for IVec3 {
    fn widened(self) -> I64Vec3 {
        self.into()
    }
}
