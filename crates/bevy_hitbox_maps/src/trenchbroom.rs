//! A physics backend for `bevy_trenchbroom`.

use bevy::{math::DVec3, prelude::*};
use bevy_hitbox::prelude::*;
use bevy_trenchbroom::{
    geometry::{Brushes, LocalSpaceBrushes},
    physics::{ConvexCollision, PhysicsBackend, TrenchBroomPhysicsPlugin, TrimeshCollision},
};

use crate::failures::Format;

/// Makes hitboxes of the brush entities that `bevy_trenchbroom` gives a collider.
///
/// An entity's brushes become a compound of hulls, which is a static solid. Have a door's class require
/// [`Solid::Kinematic`], a lift's also [`MovingPlatform`], and a trigger's [`BrushTrigger`]. An entity that already has a [`Hitbox`] keeps it.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_hitbox_maps::TrenchBroomHitboxPlugin;
/// # use bevy_trenchbroom::prelude::*;
/// let config = TrenchBroomConfig::new("My game")
///     .default_solid_scene_hooks(|| SceneHooks::new().convex_collider());
/// # App::new()
/// .add_plugins((TrenchBroomPlugins(config), TrenchBroomHitboxPlugin::default()));
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TrenchBroomHitboxPlugin {}

/// Makes the brushes of this entity a hitbox that only reports.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_maps"]
pub struct BrushTrigger;

const FORMAT: Format = Format {
    extensions: &["map"],
    causes: &[
        // The loader shows the mark as Latin-1.
        ("\u{ef}\u{bb}\u{bf}", "It starts with a byte order mark. Save it again from TrenchBroom."),
        ("valid UTF-8", "It is not UTF-8. Save it again from TrenchBroom."),
    ],
};

impl Plugin for TrenchBroomHitboxPlugin {
    fn build(&self, app: &mut App) {
        // In the frame of the level's entities, so that none of them falls through the floor.
        let last_colliders = TrenchBroomPhysicsPlugin::<Backend>::add_trimesh_colliders;
        app.register_type::<BrushTrigger>()
            .register_type::<ConvexCollision>()
            .register_type::<TrimeshCollision>()
            .add_plugins(TrenchBroomPhysicsPlugin::new(Backend))
            .configure_sets(PostUpdate, CollisionSystems::ReadTransforms.after(last_colliders))
            .add_systems(Last, warn_of_missing_hooks);
        FORMAT.explain_failures(app);
    }
}

struct Backend;

/// What the loader makes of an entity's brushes. It knows by this component that an entity is done.
#[derive(Component)]
enum Collider {
    /// The corners of a brush. The loader gives a box about its middle, and any other in the entity's space.
    Brush {
        corners: Vec<DVec3>,
        is_box: bool,
    },
    /// Each with its place in the entity's space.
    Brushes(Vec<(DVec3, Quat, Collider)>),
    Mesh(Hitbox),
    Done,
}

impl PhysicsBackend for Backend {
    /// Corners are rounded only once, so brushes that share one still do.
    type Vector = DVec3;
    type Collider = Collider;

    const ZERO: DVec3 = DVec3::ZERO;

    fn vec3(vector: Vec3) -> DVec3 {
        vector.into()
    }

    fn dvec3(vector: DVec3) -> DVec3 {
        vector
    }

    fn cuboid_collider(half: DVec3) -> Collider {
        let corner =
            |bits: u8| DVec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), half, -half);
        Collider::Brush { corners: (0..8).map(corner).collect(), is_box: true }
    }

    fn convex_collider(corners: Vec<DVec3>) -> Option<Collider> {
        Some(Collider::Brush { corners, is_box: false })
    }

    fn trimesh_collider(mesh: &Mesh) -> Option<Collider> {
        let corners = Vec::from_iter(mesh.triangles().ok()?.flat_map(|it| it.vertices));
        let firsts = (0..corners.len() as u32).step_by(3);
        Some(Collider::Mesh(Hitbox::triangle_mesh(corners, firsts.map(|it| [it, it + 1, it + 2]))))
    }

    fn compound_collider(brushes: Vec<(DVec3, Quat, Collider)>) -> Collider {
        Collider::Brushes(brushes)
    }

    fn insert_static_collider(mut entity: EntityCommands, collider: Collider) {
        entity.queue_silenced(|mut entity: EntityWorldMut| {
            let hitbox = match collider {
                Collider::Mesh(hitbox) => hitbox,
                brushes => compound(brushes, &entity),
            };
            // A mesh is below its brush entity, which says what it is.
            let above = entity.get::<ChildOf>().filter(|_| entity.contains::<TrimeshCollision>());
            let holder = entity.world().entity(above.map_or(entity.id(), ChildOf::parent));
            let (solid, carries) =
                (holder.get::<Solid>().copied(), holder.contains::<MovingPlatform>());
            if !holder.contains::<BrushTrigger>() {
                entity.insert_if_new(solid.unwrap_or(Solid::Static));
            }
            if carries {
                entity.insert(MovingPlatform);
            }
            entity.insert_if_new((hitbox, Collider::Done));
        });
    }
}

fn compound(collider: Collider, entity: &EntityWorldMut) -> Hitbox {
    let Collider::Brushes(brushes) = collider else { return Hitbox::compound([]) };
    // The loader takes the entity's position off each box, even in a BSP, where that is off already.
    let taken_twice = entity.get::<Transform>().filter(|_| entity.contains::<LocalSpaceBrushes>());
    let taken_twice = taken_twice.map_or(DVec3::ZERO, |it| it.translation.into());
    let mut parts = Vec::new();
    for (index, (offset, turn, brush)) in brushes.into_iter().enumerate() {
        let Collider::Brush { corners, is_box } = brush else { continue };
        let offset = if is_box { offset + taken_twice } else { offset };
        let part =
            convex(corners.iter().map(|&it| rounded(turn.as_dquat() * (offset + it))).collect());
        match part.check() {
            Ok(()) => parts.push(part),
            Err(error) => warn!("{}, brush {index}: {error}", describe(entity)),
        }
    }
    Hitbox::compound(parts).rotating()
}

/// Corners are rounded to this many units first. One that three planes put 1e-16 beside zero is then at zero.
const GRAIN: f64 = 1.0 / (1_u64 << 32) as f64;

fn rounded(corner: DVec3) -> Vec3 {
    ((corner / GRAIN).round() * GRAIN).as_vec3()
}

/// A cuboid is quicker than a hull, but its middle and its size do not always give the same faces to the bit.
fn convex(corners: Vec<Vec3>) -> Hitbox {
    let min = corners.iter().copied().fold(Vec3::MAX, Vec3::min);
    let max = corners.iter().copied().fold(Vec3::MIN, Vec3::max);
    let (middle, size) = (min.midpoint(max), max - min);
    let has_corner = |bits: u8| {
        corners.contains(&Vec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), max, min))
    };
    if (0..8).all(has_corner) && middle - size / 2.0 == min && middle + size / 2.0 == max {
        return Hitbox::cuboid(size.x, size.y, size.z).with_offset(middle);
    }
    Hitbox::convex_hull(corners)
}

/// The file of a brush entity, and its name.
fn describe(entity: &EntityWorldMut) -> String {
    let name = entity.get::<Name>().map_or_else(|| entity.id().to_string(), Name::to_string);
    match entity.get() {
        Some(Brushes::Shared(brushes)) if let Some(path) = brushes.path() => {
            format!("{path}: {name}")
        }
        _ => name,
    }
}

fn warn_of_missing_hooks(
    new: Query<(), Added<Brushes>>,
    with_colliders: Query<(), Or<(With<ConvexCollision>, With<TrimeshCollision>)>>,
    mut has_warned: Local<bool>,
) {
    if !*has_warned && !new.is_empty() && with_colliders.is_empty() {
        *has_warned = true;
        warn!(
            "A TrenchBroom level gives no hitboxes, because no class asks for a collider. Give `TrenchBroomConfig` \
             `.default_solid_scene_hooks(|| SceneHooks::new().convex_collider())`."
        );
    }
}
