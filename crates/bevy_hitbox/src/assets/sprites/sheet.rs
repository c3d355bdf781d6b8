use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::{CollisionLayers, Hitbox};

/// Named groups of hitboxes, for each frame of a sprite sheet. [`HitboxFrames`](crate::HitboxFrames)
/// puts them on an entity.
///
/// Load it from a `.hitboxes.ron` file or an Aseprite file, as the [manual](crate::manual::fitting) says, or
/// build it and add it to its [`Assets`]:
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// const BODIES: u32 = 1 << 0;
/// const FISTS: u32 = 1 << 1;
///
/// let body = Hitbox::rectangle(12.0, 28.0);
/// let fist = Hitbox::circle(4.0).with_offset(vec3(14.0, 6.0, 0.0));
/// let sheet = HitboxSheet::default()
///     .with_group("hurt", CollisionLayers::new(BODIES, FISTS), (0..4).map(|i| (i, body.clone())))
///     .with_group("hit", CollisionLayers::new(FISTS, BODIES), [(2, fist)]);
/// assert!(sheet.get("hit", 2).is_some() && sheet.get("hit", 3).is_none());
/// ```
#[derive(Asset, TypePath, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
pub struct HitboxSheet {
    pub(super) groups: BTreeMap<String, Group>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Group {
    pub(super) layers: CollisionLayers,
    pub(super) frames: BTreeMap<usize, Hitbox>,
}

impl HitboxSheet {
    /// Adds a group, or replaces the one of that name. Each hitbox comes with its atlas index, and
    /// those with the same index make a compound.
    #[must_use]
    pub fn with_group(
        mut self,
        name: impl Into<String>,
        layers: CollisionLayers,
        hitboxes: impl IntoIterator<Item = (usize, Hitbox)>,
    ) -> Self {
        let mut frames = BTreeMap::<usize, Vec<Hitbox>>::new();
        hitboxes
            .into_iter()
            .for_each(|(index, hitbox)| frames.entry(index).or_default().push(hitbox));
        let frames =
            frames.into_iter().map(|(index, parts)| (index, Hitbox::compound(parts))).collect();
        self.groups.insert(name.into(), Group { layers, frames });
        self
    }

    /// A group's hitbox at an atlas index, as a compound.
    pub fn get(&self, group: &str, index: usize) -> Option<&Hitbox> {
        self.groups.get(group)?.frames.get(&index)
    }
}

/// Registers the asset, if the app has assets and this has not been done.
pub(crate) fn register(app: &mut App) {
    if app.world().contains_resource::<AssetServer>()
        && !app.world().contains_resource::<Assets<HitboxSheet>>()
    {
        app.init_asset::<HitboxSheet>().register_asset_loader(super::sheet_file::Loader);
        #[cfg(feature = "aseprite")]
        app.register_asset_loader(super::aseprite::Loader);
    }
}
