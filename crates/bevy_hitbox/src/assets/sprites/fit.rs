//! Hitboxes from the opaque pixels of a sprite.

use bevy::{
    asset::{LoadState, RenderAssetUsages},
    platform::collections::{HashMap, HashSet},
    prelude::*,
    sprite::Anchor,
};

use fixedbitset::FixedBitSet;

use super::{Canvas, cover::cover};
use crate::{Hitbox, mistakes};

/// Makes the entity's [`Hitbox`] cover the opaque pixels of its [`Sprite`].
///
/// It follows the atlas frame, `rect`, `custom_size`, the anchor and flips, and a hot reload. Until
/// the image has loaded the entity keeps the hitbox that it has, which by default has no parts.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     let fit = FitToSprite::boxes(8).shrunk_by(1.0);
///     commands.spawn((Sprite::from_image(assets.load("dragon.png")), fit));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Hitbox = Hitbox::compound([]))]
pub struct FitToSprite {
    boxes: u8,
    alpha_threshold: f32,
    distance: f32,
    fraction: f32,
    rotates: bool,
}

impl Default for FitToSprite {
    /// One tight box.
    fn default() -> Self {
        Self::boxes(1)
    }
}

impl FitToSprite {
    /// At most this many boxes, and at least one. The largest is part 0.
    pub const fn boxes(boxes: u8) -> Self {
        Self { boxes, alpha_threshold: 0.0, distance: 0.0, fraction: 0.0, rotates: false }
    }

    /// Counts only the pixels whose alpha, from 0 to 1, is above this. The default is 0.
    #[must_use]
    pub const fn with_alpha_threshold(self, alpha_threshold: f32) -> Self {
        Self { alpha_threshold, ..self }
    }

    /// Applies [`Hitbox::shrunk_by`] to what is fitted.
    #[must_use]
    pub const fn shrunk_by(self, distance: f32) -> Self {
        Self { distance, ..self }
    }

    /// Applies [`Hitbox::shrunk_by_fraction`] to what is fitted.
    #[must_use]
    pub const fn shrunk_by_fraction(self, fraction: f32) -> Self {
        Self { fraction, ..self }
    }

    /// Makes the boxes turn with the entity.
    #[must_use]
    pub const fn rotating(self) -> Self {
        Self { rotates: true, ..self }
    }

    fn hitbox(&self, boxes: &[URect], canvas: Canvas) -> Hitbox {
        let scale = canvas.size * vec2(1.0, -1.0) / canvas.shown.size();
        let mut parts = boxes.iter().map(|pixels| {
            let pixels = pixels.as_rect().intersect(canvas.shown);
            let (size, center) = (
                pixels.size() * scale.abs(),
                canvas.center + (pixels.center() - canvas.shown.center()) * scale,
            );
            Hitbox::rectangle(size.x, size.y).with_offset(center.extend(0.0))
        });
        let mut hitbox = if boxes.len() == 1
            && let Some(only) = parts.next()
        {
            only
        } else {
            Hitbox::compound(parts)
        };
        hitbox.rotates = self.rotates;
        if self.distance != 0.0 {
            hitbox = hitbox.shrunk_by(self.distance);
        }
        if self.fraction != 0.0 { hitbox.shrunk_by_fraction(self.fraction) } else { hitbox }
    }
}

/// A region of an image, the number of boxes, and the bits of the threshold.
type Request = (URect, u8, u32);

/// Why an image gives no boxes, and the remedy.
type Fault = &'static str;

const NOT_KEPT: Fault =
    "is not kept on the CPU. Load it with `RenderAssetUsages::MAIN_WORLD`, as is the default.";
const UNREADABLE: Fault =
    "has a format whose pixels cannot be read. Use an uncompressed one, such as PNG.";
const FAILED: Fault =
    "could not be loaded. Check its path, and that Bevy's feature for its format is on.";
const TRANSPARENT: Fault = "has no pixel above the alpha threshold. Lower the threshold, or give the entity a `Hitbox` instead.";
const NOT_STRETCHED: Fault = "is drawn with an `image_mode` other than `Auto`, and is fitted as if it were stretched. Give the entity a `Hitbox` instead.";

/// What has been fitted, so that it is done once for each image and frame.
#[derive(Resource, Default)]
pub(super) struct Fits {
    images: HashMap<AssetId<Image>, Fitted>,
    /// Whether any asset that a fit depends on has changed since the last step.
    is_outdated: bool,
    /// By index, the entities that the last run left fitted. The rest were new, disabled, or waiting
    /// for an asset.
    settled: FixedBitSet,
}

#[derive(Default)]
struct Fitted {
    boxes: HashMap<Request, Result<Vec<URect>, Fault>>,
    warned_of: HashSet<Fault>,
}

/// It runs in every frame, because a step's schedule may skip the frames in which messages live.
pub(super) fn forget_changed_images(
    mut images: MessageReader<AssetEvent<Image>>,
    layouts: Option<Res<Assets<TextureAtlasLayout>>>,
    mut fits: ResMut<Fits>,
) {
    fits.is_outdated |= layouts.is_some_and(|layouts| layouts.is_changed());
    for event in images.read() {
        use AssetEvent::{Modified, Removed, Unused};
        if let Modified { id } | Removed { id } | Unused { id } = event {
            fits.is_outdated |= fits.images.remove(id).is_some();
        }
    }
}

pub(super) fn run(
    mut sprites: Query<(
        Entity,
        Ref<FitToSprite>,
        Ref<Sprite>,
        Ref<Anchor>,
        &mut Hitbox,
        Option<&Name>,
    )>,
    images: Option<Res<Assets<Image>>>,
    layouts: Option<Res<Assets<TextureAtlasLayout>>>,
    server: Option<Res<AssetServer>>,
    mut fits: ResMut<Fits>,
    mut was_settled: Local<FixedBitSet>,
) {
    let is_outdated = std::mem::take(&mut fits.is_outdated);
    std::mem::swap(&mut fits.settled, &mut was_settled);
    fits.settled.clear();
    for (entity, fit, sprite, anchor, mut hitbox, name) in &mut sprites {
        let index = entity.index_u32() as usize;
        fits.settled.grow_and_insert(index);
        if !(is_outdated
            || fit.is_changed()
            || sprite.is_changed()
            || anchor.is_changed()
            || !was_settled.contains(index))
        {
            continue;
        }
        let Fitted { boxes, warned_of } = fits.images.entry(sprite.image.id()).or_default();
        let mut warn = |fault: Fault| {
            if warned_of.insert(fault) {
                let image = sprite
                    .image
                    .path()
                    .map_or_else(|| sprite.image.id().to_string(), ToString::to_string);
                warn!(
                    "{} cannot be fitted to its sprite: the image {image} {fault}",
                    mistakes::name(entity, name)
                );
            }
        };
        let image = images.as_ref().and_then(|images| images.get(&sprite.image));
        let Some((image, canvas)) =
            image.zip(Canvas::of(&sprite, &anchor, image, layouts.as_deref()))
        else {
            if let Some(LoadState::Failed(_)) =
                server.as_ref().and_then(|server| server.get_load_state(&sprite.image))
            {
                warn(FAILED);
            }
            fits.settled.remove(index);
            continue;
        };
        if sprite.image_mode != SpriteImageMode::Auto && sprite.custom_size.is_some() {
            warn(NOT_STRETCHED);
        }
        let [min, max] = [canvas.shown.min.floor(), canvas.shown.max.ceil()]
            .map(|corner| corner.as_uvec2().min(image.size()));
        let request = (URect::from_corners(min, max), fit.boxes, fit.alpha_threshold.to_bits());
        match boxes.entry(request).or_insert_with(|| fit_boxes(image, request)) {
            Ok(boxes) => _ = hitbox.set_if_neq(fit.hitbox(boxes, canvas)),
            Err(fault) => warn(fault),
        }
    }
}

/// A frame may be empty, as in a blink. An image may not.
fn fit_boxes(image: &Image, (region, most, threshold): Request) -> Result<Vec<URect>, Fault> {
    if image.data.is_none() || !image.asset_usage.contains(RenderAssetUsages::MAIN_WORLD) {
        return Err(NOT_KEPT);
    }
    image.get_color_at(0, 0).map_err(|_| UNREADABLE)?;
    // Bevy loads 16-bit grey with alpha as red and green.
    let is_in_green = image.texture_descriptor.format.components() == 2;
    let is_opaque = |pixel: UVec2| {
        let alpha =
            |color: Color| if is_in_green { color.to_linear().green } else { color.alpha() };
        image
            .get_color_at(pixel.x, pixel.y)
            .is_ok_and(|color| alpha(color) > f32::from_bits(threshold))
    };
    let boxes = cover(region, most.into(), is_opaque);
    let mut pixels = (0..image.height()).flat_map(|y| (0..image.width()).map(move |x| uvec2(x, y)));
    if boxes.is_empty() && !pixels.any(is_opaque) { Err(TRANSPARENT) } else { Ok(boxes) }
}
