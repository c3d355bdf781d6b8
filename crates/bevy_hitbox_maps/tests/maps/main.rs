//! Maps, loaded by their real loaders in a headless app from a temporary folder.
#![cfg(all(feature = "ldtk", feature = "tiled"))]

mod ldtk;
#[path = "../../../bevy_hitbox/tests/plugin/logs.rs"]
mod logs;
mod outside;
mod tiled;

use std::{any::type_name, fs, path::Path, thread, time::Duration};

use bevy::{
    app::Plugins,
    ecs::{schedule::SingleThreadedExecutor, system::SystemState},
    image::{CompressedImageFormats, ImageLoader},
    prelude::*,
};
use bevy_ecs_tiled::prelude::*;
use bevy_hitbox::prelude::*;
use tempfile::TempDir;

/// Stands in for the plugin that draws tiles, which the loaders would add.
struct NoDrawing;

impl Plugin for NoDrawing {
    fn build(&self, _: &mut App) {}

    fn name(&self) -> &str {
        type_name::<TilemapPlugin>()
    }
}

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
        app.add_plugins((MinimalPlugins, assets, TransformPlugin, NoDrawing))
            .init_asset::<Image>()
            .init_asset::<TextureAtlasLayout>()
            .init_resource::<ClearColor>()
            .register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE))
            .add_plugins((CollisionPlugin::default().with_exact_solids(), plugins))
            .finish();
        // So that warnings are logged on the test's thread.
        app.edit_schedule(PreUpdate, |it| _ = it.set_executor(SingleThreadedExecutor::new()));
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
