//! What the loaders would get from Bevy's renderer.

use bevy::{
    image::{CompressedImageFormats, ImageLoader},
    prelude::*,
};

/// Lets the map loaders run in an app with no renderer, such as a server. Add it after `AssetPlugin`, and before
/// their plugins.
///
/// They still read a map's images, so ship those, and turn on the Bevy feature of their format.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HeadlessMapsPlugin {}

impl Plugin for HeadlessMapsPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<Image>()
            .init_asset::<TextureAtlasLayout>()
            .register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE));
        #[cfg(feature = "ldtk")]
        app.init_resource::<ClearColor>();
    }

    /// Each loader adds the plugin that draws tiles, unless there is one of this name.
    fn name(&self) -> &str {
        "bevy_ecs_tilemap::TilemapPlugin"
    }
}
