//! The grids of isometric tilesets, along which their collision shapes are drawn.
//!
//! The loader does not keep those. So the files of tilesets with shapes are read a second time, and the loader waits for that.

use std::path::PathBuf;

use bevy::{
    asset::{AssetLoader, AssetPath, LoadContext, io::Reader},
    platform::collections::HashMap,
    prelude::*,
};
use bevy_ecs_tiled::prelude::{
    TiledMapAsset,
    tiled::{Map, Tileset},
};
use quick_xml::events::{BytesStart, Event};

/// Those that have been asked for, by their file.
#[derive(Resource, Default)]
pub(super) struct TilesetGrids(HashMap<PathBuf, Handle<GridsOfFile>>);

/// The size of the diamond of each isometric tileset in a file, by the tileset's name.
#[derive(Asset, TypePath)]
pub(super) struct GridsOfFile(HashMap<String, Vec2>);

impl TilesetGrids {
    pub(super) fn request(
        &mut self,
        map: &Map,
        handle: &Handle<TiledMapAsset>,
        server: &AssetServer,
    ) {
        let Some(source) = handle.path().map(AssetPath::source) else { return };
        let has_shapes = |set: &Tileset| set.tiles().any(|(_, tile)| tile.collision.is_some());
        for set in map.tilesets().iter().filter(|set| has_shapes(set)) {
            let path = || AssetPath::from(set.source.clone()).with_source(source.clone_owned());
            self.0.entry(set.source.clone()).or_insert_with(|| server.load(path()));
        }
    }

    /// The size of a tileset's diamond, if it is isometric.
    pub(super) fn diamond(&self, set: &Tileset, files: &Assets<GridsOfFile>) -> Option<Vec2> {
        files.get(self.0.get(&set.source)?)?.0.get(&set.name).copied()
    }
}

pub(super) fn are_read(grids: Res<TilesetGrids>, server: Res<AssetServer>) -> bool {
    !grids.0.values().any(|handle| server.load_state(handle).is_loading())
}

/// It has no extensions, so it loads only what is asked for by its type.
#[derive(TypePath)]
pub(super) struct Loader;

impl AssetLoader for Loader {
    type Asset = GridsOfFile;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> Result<GridsOfFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let mut xml = quick_xml::Reader::from_reader(bytes.as_slice());
        let (mut grids, mut tileset) = (HashMap::new(), String::new());
        loop {
            let tag = match xml.read_event()? {
                Event::Start(tag) | Event::Empty(tag) => tag,
                Event::Eof => return Ok(GridsOfFile(grids)),
                _ => continue,
            };
            match tag.name().as_ref() {
                b"tileset" => tileset = attribute(&tag, "name")?,
                b"grid" if attribute(&tag, "orientation")? == "isometric" => {
                    let size = vec2(
                        attribute(&tag, "width")?.parse()?,
                        attribute(&tag, "height")?.parse()?,
                    );
                    grids.insert(tileset.clone(), size);
                }
                _ => {}
            }
        }
    }
}

/// One that is missing is empty.
fn attribute(tag: &BytesStart, name: &str) -> Result<String> {
    let Some(attribute) = tag.try_get_attribute(name)? else { return Ok(String::new()) };
    Ok(attribute.unescape_value()?.into())
}
