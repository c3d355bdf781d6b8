//! Maps, loaded by their real loaders in a headless app from a temporary folder.
#![cfg(all(feature = "ldtk", feature = "tiled"))]

mod layouts;
mod ldtk;
#[path = "../../../bevy_hitbox/tests/plugin/logs.rs"]
mod logs;
#[cfg(feature = "rerecast")]
mod navmesh;
mod outside;
mod tiled;
#[cfg(feature = "trenchbroom")]
mod trenchbroom;

use std::{fs, path::Path, thread, time::Duration};

use bevy::{
    app::Plugins,
    ecs::{schedule::SingleThreadedExecutor, system::SystemState},
    prelude::*,
};
use bevy_ecs_tiled::prelude::*;
use bevy_hitbox::prelude::*;
use bevy_hitbox_maps::HeadlessMapsPlugin;
use tempfile::TempDir;

struct Game {
    app: App,
    folder: TempDir,
}

/// A tile as its loader placed it.
struct Drawn {
    /// The tilemap's parent.
    holder: Entity,
    cell: UVec2,
    center: Vec2,
}

impl Game {
    fn new<M>(plugins: impl Plugins<M>) -> Self {
        let (mut app, folder) = (App::new(), TempDir::new().unwrap());
        let assets = AssetPlugin {
            file_path: folder.path().to_str().unwrap().into(),
            watch_for_changes_override: Some(false),
            ..default()
        };
        // As the manual has a server do.
        app.add_plugins((MinimalPlugins, assets, TransformPlugin, HeadlessMapsPlugin::default()))
            .add_plugins((CollisionPlugin::default(), plugins))
            .finish();
        // So that warnings are logged on the test's thread.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        Self { app, folder }
    }

    fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    fn server(&self) -> &AssetServer {
        self.app.world().resource()
    }

    fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    #[track_caller]
    fn run_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..5000 {
            self.app.update();
            if is_done(self) {
                return;
            }
            thread::sleep(Duration::from_millis(2));
        }
        panic!("it never happened");
    }

    fn count<T: Component>(&mut self) -> usize {
        self.world().query::<&T>().iter(self.app.world()).count()
    }

    fn ask<T>(&mut self, question: impl FnOnce(&HitboxQuery) -> T) -> T {
        let mut state = SystemState::<HitboxQuery>::new(self.world());
        question(&state.get(self.world()).unwrap())
    }

    /// The tag of what is at a point.
    fn tag_at(&mut self, point: Vec2) -> Option<u16> {
        let hit = self.ask(|q| q.nearest(point, 0.0, &HitboxFilter::all()))?;
        hit.part.tag().or(self.world().get(hit.entity).map(|tag: &bevy_hitbox_maps::TileTag| tag.0))
    }

    /// Takes a box 20 wide on foot from one point until it has gone a distance, and returns where it ends. It must
    /// stay on the ground.
    fn walk(&mut self, feet: Vec2, distance: f32) -> Vec2 {
        let help = (Solid::Dynamic, MaxSlope::degrees(50.0), FloorSnap(5.0));
        let pose = Transform::from_translation((feet + Vec2::Y * 10.0).extend(0.0));
        let walker = self.world().spawn((Hitbox::rectangle(20.0, 20.0), help, pose)).id();
        self.app.update();
        for _ in 0..(distance.abs() / 4.0) as usize {
            self.world().get_mut::<Transform>(walker).unwrap().translation +=
                vec3(4.0 * distance.signum(), -0.5, 0.0);
            self.app.update();
            assert!(self.world().get::<Touching>(walker).unwrap().below());
        }
        let end = self.world().get::<Transform>(walker).unwrap().translation.xy();
        self.world().despawn(walker);
        end - Vec2::Y * 10.0
    }

    /// Where the loader put a tile's entity, by the tilemap's own arithmetic.
    fn drawn(&self, tile: Entity) -> Drawn {
        let world = self.app.world();
        let position = world.get::<TilePos>(tile).unwrap();
        let map = world.entity(world.get::<TilemapId>(tile).unwrap().0);
        let (size, grid, tile_size, kind, anchor, transform, holder) = map.components::<(
            &TilemapSize,
            &TilemapGridSize,
            &TilemapTileSize,
            &TilemapType,
            &TilemapAnchor,
            &GlobalTransform,
            &ChildOf,
        )>();
        let center = position.center_in_world(size, grid, tile_size, kind, anchor);
        Drawn {
            holder: holder.parent(),
            cell: position.into(),
            center: transform.transform_point(center.extend(0.0)).xy(),
        }
    }

    fn tiles(&mut self) -> Vec<Entity> {
        self.world().query_filtered::<Entity, With<TilePos>>().iter(self.app.world()).collect()
    }
}

/// A file of the examples.
fn asset(name: &str) -> Vec<u8> {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    folders.into_iter().find_map(|folder| fs::read(folder.join("assets").join(name)).ok()).unwrap()
}
