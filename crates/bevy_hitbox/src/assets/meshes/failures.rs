//! Says why a scene has not loaded, and what to do about it.

use bevy::{
    asset::{AssetLoadError, LoadState},
    platform::collections::HashSet,
    prelude::*,
};

use super::from_scene::HitboxesFromScene;

/// Words of Bevy's error, and what they mean.
const CAUSES: [(&str, &str); 6] = [
    (
        "at line 1 column 1",
        "It starts with a byte order mark, or is no glTF file. Export it again, or save it as UTF-8 without the mark.",
    ),
    (
        "unsupported primitive mode",
        "Bevy reads neither triangle fans nor line loops. Export it as triangles.",
    ),
    (
        "KHR_mesh_quantization",
        "Bevy reads no quantised positions. Export it without quantisation, which is `-noq` in gltfpack.",
    ),
    ("_compression", "Bevy reads no compressed meshes. Export it without compression."),
    (
        "EXT_texture_webp",
        "Bevy reads no scene that requires WebP. Export its images as PNG or JPEG.",
    ),
    (
        "feature for the file format",
        "Bevy decodes its images, on a server too. Turn on Bevy's features `png` and `jpeg`.",
    ),
];

pub(super) fn run(
    waiting: Query<&WorldAssetRoot, (With<HitboxesFromScene>, Without<Children>)>,
    server: If<Res<AssetServer>>,
    mut given: Local<HashSet<String>>,
) {
    for WorldAssetRoot(handle) in &waiting {
        if let (LoadState::Failed(error), Some(path)) = (server.load_state(handle), handle.path()) {
            let warning = format!("{path} did not load, and gives no hitboxes. {}", advice(&error));
            if !given.contains(&warning) {
                warn!("{warning}");
                given.insert(warning);
            }
        }
    }
}

fn advice(error: &AssetLoadError) -> String {
    if matches!(error, AssetLoadError::MissingAssetLoader { .. }) {
        return "Bevy goes by the end of its name, which must be `.gltf` or `.glb` in small letters, and needs `GltfPlugin`.".into();
    }
    let error = error.to_string();
    CAUSES.iter().find(|(words, _)| error.contains(words)).map_or(error, |it| it.1.into())
}
