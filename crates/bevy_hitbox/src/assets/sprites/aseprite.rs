//! The slices of an Aseprite file as a [`HitboxSheet`].

mod file;

use std::collections::BTreeMap;

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    prelude::*,
    sprite::Anchor,
};
use serde::{Deserialize, Serialize};

use super::{sheet::HitboxSheet, sheet_file};
use crate::{CollisionLayers, Hitbox};
use file::{File, Key, Slice};

/// How an `.aseprite` or `.ase` file loads as a [`HitboxSheet`]. The slices of one name make a group, and a frame's
/// number from 0 is its atlas index.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// fn load(assets: &AssetServer) -> HitboxFrames {
///     let settings = |settings: &mut AsepriteSettings| {
///         *settings = AsepriteSettings::default()
///             .with_group("hurt", CollisionLayers::new(1, 2))
///             .with_group("hit", CollisionLayers::new(2, 1))
///             .with_keys_for_one_frame();
///     };
///     HitboxFrames(assets.load_builder().with_settings(settings).load("knight.aseprite"))
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AsepriteSettings {
    groups: BTreeMap<String, CollisionLayers>,
    keys_for_one_frame: bool,
    anchor: Vec2,
}

impl AsepriteSettings {
    /// Takes the slices of this name, on these layers. If none is named, all are taken, on all layers.
    #[must_use]
    pub fn with_group(mut self, name: impl Into<String>, layers: CollisionLayers) -> Self {
        self.groups.insert(name.into(), layers);
        self
    }

    /// Has each key of a slice count for its own frame only. By default it holds until the next, as in Aseprite.
    #[must_use]
    pub fn with_keys_for_one_frame(self) -> Self {
        Self { keys_for_one_frame: true, ..self }
    }

    /// Says where in a frame the entity's origin is, as the sprite's own anchor does. By default that is the middle.
    #[must_use]
    pub fn with_anchor(self, anchor: Anchor) -> Self {
        Self { anchor: anchor.as_vec(), ..self }
    }

    /// Each frame in which a slice has any area, with its box there.
    fn boxes(&self, slice: &Slice, file: &File) -> impl Iterator<Item = (usize, Hitbox)> {
        (0..file.frames).filter_map(move |frame| {
            let latest = slice.keys.partition_point(|key| key.frame <= frame).checked_sub(1)?;
            let key @ Key { corner, size, .. } = slice.keys[latest];
            let size = size.as_vec2();
            let from_middle = (corner.as_vec2() + (size - file.canvas) / 2.0) * vec2(1.0, -1.0);
            let offset = (from_middle - self.anchor * file.canvas + 0.0).extend(0.0);
            let holds = key.frame == frame || !self.keys_for_one_frame;
            (holds && size.min_element() > 0.0)
                .then(|| (frame as usize, Hitbox::rectangle(size.x, size.y).with_offset(offset)))
        })
    }
}

/// A `.meta` file names its loader by this path.
#[derive(TypePath)]
#[type_path = "bevy_hitbox::art::aseprite"]
pub(super) struct Loader;

impl AssetLoader for Loader {
    type Asset = HitboxSheet;
    type Settings = AsepriteSettings;
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &AsepriteSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<HitboxSheet> {
        let (mut bytes, path) = (Vec::new(), context.path());
        reader.read_to_end(&mut bytes).await?;
        // Bevy gives this loader each sheet whose extension it does not know, such as `.ron` or one in capitals.
        if path.path().extension().is_some_and(|it| it.eq_ignore_ascii_case("ron")) {
            return sheet_file::parse(&bytes, path);
        }
        let file = File::read(&bytes).ok_or_else(|| {
            format!("{path} is damaged, cut short, or no Aseprite file. Save it again from Aseprite, or if it is a sheet in RON, end its name with `.hitboxes.ron`.")
        })?;
        let mut slices = BTreeMap::<_, Vec<_>>::new();
        file.slices.iter().for_each(|slice| slices.entry(slice.name).or_default().push(slice));
        if slices.is_empty() {
            return Err(format!(
                "{path} has no slices. Draw its hitboxes with Aseprite's slice tool."
            )
            .into());
        }
        for name in settings.groups.keys().filter(|name| !slices.contains_key(name.as_str())) {
            warn!("{path} has no slice named {name:?}. It has {:?}.", slices.keys());
        }

        let mut sheet = HitboxSheet::default();
        for (name, slices) in slices {
            let unnamed = settings.groups.is_empty().then_some(CollisionLayers::ALL);
            if let Some(layers) = settings.groups.get(name).copied().or(unnamed) {
                let boxes = |slice| settings.boxes(slice, &file);
                sheet = sheet.with_group(name, layers, slices.into_iter().flat_map(boxes));
            }
        }
        Ok(sheet)
    }

    fn extensions(&self) -> &[&str] {
        &["aseprite", "ase"]
    }
}
