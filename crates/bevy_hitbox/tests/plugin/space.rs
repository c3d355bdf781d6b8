//! Scenes in 3D: meshes, and bodies that walk on them.

pub(crate) use crate::terrain::*;

/// Each is 2 high.
pub(crate) const SHAPES: [Hitbox; 3] =
    [Hitbox::capsule(0.5, 1.0), Hitbox::sphere(1.0), Hitbox::cuboid(0.8, 2.0, 0.8)];

/// A mesh in which no two triangles share a vertex, as in many exports.
pub(crate) fn soup(triangles: &[[Vec3; 3]]) -> Hitbox {
    let indices = (0..triangles.len() as u32).map(|it| [0, 1, 2].map(|corner| 3 * it + corner));
    Hitbox::triangle_mesh(triangles.as_flattened().iter().copied(), indices)
}

/// A level floor of 20 by 20 squares of side 1, around the origin.
pub(crate) fn sheet() -> Hitbox {
    Hitbox::height_field([0.0; 21 * 21], 21, Vec2::splat(20.0))
}

impl Scene {
    pub(crate) fn in_3d() -> Self {
        Self::default()
    }

    pub(crate) fn put(&mut self, at: Vec3, bundle: impl Bundle) -> Entity {
        self.world().spawn(Transform::from_translation(at)).insert(bundle).id()
    }

    /// A body that walks on slopes of up to 50 degrees and snaps by a half, after its first step.
    pub(crate) fn hiker(&mut self, hitbox: Hitbox, at: Vec3) -> Entity {
        let body = self.put(at, (hitbox, Solid::Dynamic, MaxSlope::degrees(50.0), FloorSnap(0.5)));
        self.step();
        body
    }

    pub(crate) fn pose(&mut self, entity: Entity) -> Mut<'_, Transform> {
        self.world().get_mut(entity).unwrap()
    }

    /// Moves an entity, takes a step, and returns where it ends.
    pub(crate) fn walk(&mut self, entity: Entity, by: Vec3) -> Vec3 {
        self.pose(entity).translation += by;
        self.step().pose(entity).translation
    }
}

#[track_caller]
pub(crate) fn assert_close(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 1e-4), "{found}, not {expected}");
}
