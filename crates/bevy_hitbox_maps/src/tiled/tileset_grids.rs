//! The grids of isometric tilesets, along which their collision shapes are drawn.
//!
//! The loader does not keep those. So the files of tilesets with shapes are read a second time, and the loader waits for that.

use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use bevy::{
    asset::{AssetPath, AssetServerMode},
    platform::collections::HashMap,
    prelude::*,
    tasks::IoTaskPool,
};
use bevy_ecs_tiled::prelude::tiled::{Map, Tileset};
use quick_xml::events::{BytesStart, Event};

/// The size of the diamond of each isometric tileset in a file, by the tileset's name.
type Diamonds = HashMap<String, Vec2>;

/// Those that have been asked for, by their file. Each is set once it has been read.
#[derive(Resource, Default)]
pub(super) struct TilesetGrids(HashMap<PathBuf, Arc<OnceLock<Diamonds>>>);

impl TilesetGrids {
    /// Has the files of a map's tilesets read again when they are next asked for.
    pub(super) fn forget(&mut self, map: &Map) {
        map.tilesets().iter().for_each(|set| _ = self.0.remove(&set.source));
    }

    pub(super) fn request(&mut self, map: &Map, maps_path: &AssetPath, server: &AssetServer) {
        let has_shapes = |set: &Tileset| set.tiles().any(|(_, tile)| tile.collision.is_some());
        for set in map.tilesets().iter().filter(|set| has_shapes(set)) {
            self.0.entry(set.source.clone()).or_insert_with(|| {
                let path = AssetPath::from(set.source.clone())
                    .with_source(maps_path.source().clone_owned());
                start_reading(path, server.clone())
            });
        }
    }

    /// The size of a tileset's diamond, if it is isometric.
    pub(super) fn diamond(&self, set: &Tileset) -> Option<Vec2> {
        self.0.get(&set.source)?.get()?.get(&set.name).copied()
    }
}

pub(super) fn are_read(grids: Res<TilesetGrids>) -> bool {
    grids.0.values().all(|file| file.get().is_some())
}

fn start_reading(path: AssetPath<'static>, server: AssetServer) -> Arc<OnceLock<Diamonds>> {
    let result = Arc::new(OnceLock::new());
    let shared = result.clone();
    let task = async move {
        let diamonds = read(&path, &server).await.unwrap_or_else(|error| {
            warn!("{path} could not be read again, so the shapes of its tiles are not taken as isometric: {error}");
            default()
        });
        _ = shared.set(diamonds);
    };
    IoTaskPool::get().spawn(task).detach();
    result
}

/// It is not loaded as an asset, since a `.meta` file would name another loader for it.
async fn read(path: &AssetPath<'_>, server: &AssetServer) -> Result<Diamonds> {
    let source = server.get_source(path.source())?;
    let files = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader()?,
    };
    let mut bytes = Vec::new();
    files.read(path.path()).await?.read_to_end(&mut bytes).await?;
    parse(&bytes)
}

fn parse(bytes: &[u8]) -> Result<Diamonds> {
    let mut xml = quick_xml::Reader::from_reader(bytes);
    let (mut diamonds, mut tileset) = (HashMap::new(), String::new());
    loop {
        let tag = match xml.read_event()? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return Ok(diamonds),
            _ => continue,
        };
        match tag.name().as_ref() {
            b"tileset" => tileset = attribute(&tag, "name")?,
            b"grid" if attribute(&tag, "orientation")? == "isometric" => {
                let size =
                    vec2(attribute(&tag, "width")?.parse()?, attribute(&tag, "height")?.parse()?);
                diamonds.insert(tileset.clone(), size);
            }
            _ => {}
        }
    }
}

/// One that is missing is empty.
fn attribute(tag: &BytesStart, name: &str) -> Result<String> {
    let Some(attribute) = tag.try_get_attribute(name)? else { return Ok(String::new()) };
    Ok(attribute.unescape_value()?.into())
}
