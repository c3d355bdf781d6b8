//! A backend for `bevy_rerecast`.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use bevy_rerecast::{
    NavmeshApp, NavmeshSettings,
    rerecast::{AreaType, TriMesh},
};

/// Has `bevy_rerecast` make its navigation meshes from the static solids and the static grids.
///
/// Doors, lifts and other kinematic solids are left out, since they do not stay where they are. If the `NavmeshSettings` have a
/// `filter`, the solids that it lists are taken, of any kind. With z as up, the level is 2D: its floor is the settings'
/// `aabb`, and each hitbox is a wall on that.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_hitbox_maps::HitboxNavmeshPlugin;
/// # use bevy_rerecast::prelude::*;
/// # App::new()
/// .add_plugins((NavmeshPlugins::default(), HitboxNavmeshPlugin::default()));
/// ```
#[derive(Clone, Debug)]
pub struct HitboxNavmeshPlugin {
    filter: HitboxFilter<'static>,
}

impl HitboxNavmeshPlugin {
    /// Takes only the hitboxes and tiles that pass this filter. Kinematic and dynamic solids are still left out, unless
    /// `NavmeshSettings::filter` lists them. The default is [`HitboxFilter::solids`].
    pub fn new(filter: HitboxFilter<'static>) -> Self {
        Self { filter }
    }
}

impl Default for HitboxNavmeshPlugin {
    fn default() -> Self {
        Self::new(HitboxFilter::solids())
    }
}

#[derive(Resource)]
struct Obstacles(HitboxFilter<'static>);

impl Plugin for HitboxNavmeshPlugin {
    fn build(&self, app: &mut App) {
        // A level that has just been spawned counts, whichever schedule the step is in.
        let refresh = |settings: In<NavmeshSettings>, world: &mut World| {
            refresh_hitboxes(world);
            settings.0
        };
        app.insert_resource(Obstacles(self.filter.clone()))
            .set_navmesh_backend(refresh.pipe(gather));
    }
}

fn gather(
    In(settings): In<NavmeshSettings>,
    entities: Query<(Entity, Option<&Solid>), Or<(With<Hitbox>, With<TileGrid>)>>,
    hitboxes: HitboxQuery,
    obstacles: Res<Obstacles>,
) -> TriMesh {
    let is_wanted = |&(entity, solid): &(Entity, Option<&Solid>)| match &settings.filter {
        Some(listed) => listed.contains(&entity),
        None => solid.is_none_or(|&solid| solid == Solid::Static),
    };
    let (wanted, filter) = (entities.iter().filter(is_wanted).map(|it| it.0), &obstacles.0);
    if settings.up != Vec3::Z {
        return mesh(wanted.flat_map(|it| hitboxes.triangles(it, filter)).map(|it| it.vertices));
    }

    let Some(area) = settings.aabb else {
        warn!(
            "A 2D navigation mesh has no floor. Set `NavmeshSettings::aabb` to the area in which agents walk."
        );
        return TriMesh::default();
    };
    // An agent can neither climb onto a wall of this height nor stand under its lid.
    let (floor, height) = (area.min.z, settings.walkable_climb.midpoint(settings.agent_height));
    let Rect { min, max } = Rect::from_corners(area.min.xy(), area.max.xy());
    let corners = [min, vec2(max.x, min.y), max, vec2(min.x, max.y)];
    let mut triangles = Vec::from(quad(corners.map(|corner| corner.extend(floor))));
    for entity in wanted {
        for outline in hitboxes.outlines(entity, filter) {
            triangles.extend(outline.array_windows().flat_map(|&[a, b]| {
                quad([
                    a.extend(floor),
                    b.extend(floor),
                    b.extend(floor + height),
                    a.extend(floor + height),
                ])
            }));
        }
        // The lid faces down, so that nothing walks on it.
        let lid = hitboxes.triangles(entity, filter).into_iter().map(Triangle3d::reversed);
        triangles.extend(lid.map(|it| it.vertices.map(|corner| corner.with_z(floor + height))));
    }
    mesh(triangles)
}

fn quad([a, b, c, d]: [Vec3; 4]) -> [[Vec3; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

fn mesh(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> TriMesh {
    let vertices = Vec::from_iter(triangles.into_iter().flatten().map(Vec3A::from));
    let firsts = (0..vertices.len() as u32).step_by(3);
    let indices = Vec::from_iter(firsts.map(|first| first + uvec3(0, 1, 2)));
    // The generator marks the triangles that are level enough to walk on.
    TriMesh { area_types: vec![AreaType::NOT_WALKABLE; indices.len()], vertices, indices }
}
