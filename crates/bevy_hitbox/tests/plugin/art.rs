//! Hitboxes that follow a sprite, with files loaded by Bevy from a temporary folder.

#[cfg(feature = "aseprite")]
mod aseprite;
mod frames;
mod saved;
mod sprites;

use std::{fs, thread, time::Duration};

use bevy::{
    asset::LoadState,
    image::{CompressedImageFormats, ImageLoader},
};
use tempfile::TempDir;

use crate::scene::*;

#[derive(Deref, DerefMut)]
struct Studio {
    #[deref]
    scene: Scene,
    folder: TempDir,
}

impl Studio {
    fn new() -> Self {
        let (mut scene, folder) = (Scene::default(), TempDir::new().unwrap());
        let assets = AssetPlugin {
            file_path: folder.path().to_str().unwrap().into(),
            watch_for_changes_override: Some(false),
            ..default()
        };
        scene
            .app
            .add_plugins((TaskPoolPlugin::default(), assets))
            .init_asset::<Image>()
            .init_asset::<TextureAtlasLayout>()
            .register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE))
            .finish();
        Self { scene, folder }
    }

    fn server(&self) -> AssetServer {
        self.app.world().resource::<AssetServer>().clone()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.folder.path().join(name), bytes).unwrap();
    }

    /// Writes a file, and starts to load it.
    fn load<A: Asset>(&self, name: &str, bytes: impl AsRef<[u8]>) -> Handle<A> {
        self.write(name, bytes);
        self.server().load(name.to_owned())
    }

    /// Does what Bevy's file watcher does when a file is saved again.
    fn save(&self, name: &str, bytes: impl AsRef<[u8]>) {
        self.write(name, bytes);
        self.server().reload(name.to_owned());
    }

    #[track_caller]
    fn step_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..10_000 {
            self.step();
            if is_done(self) {
                return;
            }
            thread::sleep(Duration::from_millis(2));
        }
        panic!("it never happened");
    }

    /// Steps until an asset has loaded, or has failed with this error.
    fn wait_for<A: Asset>(&mut self, handle: &Handle<A>) -> Result<(), String> {
        let state = |studio: &mut Self| studio.server().load_state(handle);
        self.step_until(|studio| state(studio).is_loaded() || state(studio).is_failed());
        if let LoadState::Failed(error) = state(self) { Err(error.to_string()) } else { Ok(()) }
    }

    /// An atlas of frames side by side.
    fn atlas(&mut self, frame: UVec2, count: u32) -> TextureAtlas {
        self.world().add_asset(TextureAtlasLayout::from_grid(frame, count, 1, None, None)).into()
    }

    fn change_sprite(&mut self, entity: Entity, change: impl FnOnce(&mut Sprite)) -> &mut Self {
        change(&mut self.edit(entity).get_mut().unwrap());
        self.step();
        self
    }

    fn show(&mut self, entity: Entity, index: usize) -> &mut Self {
        self.change_sprite(entity, |sprite| sprite.texture_atlas.as_mut().unwrap().index = index)
    }

    /// The lowest x and y, and the highest, of an entity's hitbox in the world.
    fn extent(&mut self, entity: Entity) -> Option<[f32; 4]> {
        let Bounds { min, max } = self.world().resource::<HitboxTrees>().bounds(entity)?;
        Some([min.x, min.y, max.x, max.y])
    }
}
