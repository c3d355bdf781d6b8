//! A monster that follows the player. `bevy_rerecast` makes a navigation mesh from the hitboxes, and `polyanya` finds paths on it.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use bevy_hitbox_maps::HitboxNavmeshPlugin;
use bevy_hitbox_motion::prelude::*;
use bevy_rerecast::prelude::*;
use bevy_trenchbroom::physics::SceneCollidersReady;

use crate::{BODY, Player, level::MonsterStart};

#[derive(Component)]
pub(crate) struct Monster {
    navmesh: Handle<Navmesh>,
    /// The same for `polyanya`, once it has been made.
    paths: Option<polyanya::Mesh>,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((NavmeshPlugins::default(), HitboxNavmeshPlugin::default()))
        .add_systems(Update, chase)
        .add_observer(spawn)
        .add_observer(learn_level);
}

fn spawn(
    _: On<SceneCollidersReady>,
    start: Single<&Transform, With<MonsterStart>>,
    mut generator: NavmeshGenerator,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    // The door is kinematic, so the mesh leads through it.
    let settings =
        NavmeshSettings { walkable_climb: 0.3, ..NavmeshSettings::from_agent_3d(BODY.radius, 1.8) };
    let monster = Monster { navmesh: generator.generate(settings), paths: None };
    let look =
        (Mesh3d(meshes.add(BODY)), MeshMaterial3d(materials.add(Color::srgb(0.85, 0.2, 0.2))));
    commands.spawn((
        monster,
        Character::default().with_speed(2.5),
        Hitbox::from(BODY),
        **start,
        look,
    ));
}

fn learn_level(
    ready: On<NavmeshReady>,
    navmeshes: Res<Assets<Navmesh>>,
    mut monster: Single<&mut Monster>,
) {
    let Some(navmesh) = navmeshes.get(&monster.navmesh).filter(|_| ready.0 == monster.navmesh.id())
    else {
        return;
    };
    let mut paths = polyanya::Mesh::from(polyanya::RecastFullMesh::new(
        navmesh.polygon.clone(),
        navmesh.detail.clone(),
    ));
    // The mesh keeps clear of the walls, and a body can stand nearer to them.
    paths.set_search_delta(BODY.radius / 2.0).set_search_steps(4);
    monster.paths = Some(paths);
}

fn chase(
    monster: Single<(&Monster, &Transform, &mut Intent)>,
    player: Single<&Transform, With<Player>>,
) {
    let (monster, transform, mut intent) = monster.into_inner();
    let path = monster.paths.as_ref().and_then(|paths| {
        let on_mesh = |at: Vec3| {
            paths.get_closest_point_at_height(at.xz(), at.y - BODY.half_length - BODY.radius)
        };
        paths.path(on_mesh(transform.translation)?, on_mesh(player.translation)?)
    });
    let ways =
        path.into_iter().flat_map(|it| it.path).map(|corner| corner - transform.translation.xz());
    let way = ways.into_iter().find(|way| way.length() > BODY.radius / 2.0).unwrap_or_default();
    intent.heading = vec3(way.x, 0.0, way.y).normalize_or_zero();
}
