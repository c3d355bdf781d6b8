//! Hitboxes that follow a sprite. They are brought up to date at the start of each step.

#[cfg(feature = "aseprite")]
pub(crate) mod aseprite;
#[cfg(feature = "sprite")]
mod cover;
#[cfg(feature = "sprite")]
pub(crate) mod fit;
#[cfg(feature = "frames")]
pub(crate) mod frames;
#[cfg(feature = "frames")]
pub(crate) mod sheet;
#[cfg(feature = "frames")]
mod sheet_file;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*, sprite::Anchor};

use crate::{CollisionSystems::ReadTransforms, measures::timed, schedule::StepSystems};

pub(crate) fn add(app: &mut App, schedule: InternedScheduleLabel) {
    #[cfg(feature = "sprite")]
    app.register_type::<fit::FitToSprite>()
        .init_resource::<fit::Fits>()
        .add_systems(Last, fit::forget_changed_images.run_if(resource_exists::<Assets<Image>>));
    #[cfg(feature = "frames")]
    sheet::register(
        app.register_type::<frames::HitboxFrames>().register_type::<frames::HitboxGroup>(),
    );

    let systems = (
        #[cfg(feature = "sprite")]
        timed(ReadTransforms, fit::run).run_if(any_with_component::<fit::FitToSprite>),
        #[cfg(feature = "frames")]
        timed(ReadTransforms, frames::run).run_if(resource_exists::<Assets<sheet::HitboxSheet>>),
    );
    app.add_systems(
        schedule,
        systems.chain().in_set(ReadTransforms).in_set(StepSystems::Art).before(StepSystems::Sync),
    );
}

/// Where a sprite's pixels are drawn.
#[derive(Clone, Copy)]
struct Canvas {
    /// The part of the image that is shown, with y down.
    #[cfg_attr(not(feature = "sprite"), expect(dead_code))]
    shown: Rect,
    /// Its middle in the entity's space, and its size there, negated on a flipped axis.
    center: Vec2,
    #[cfg_attr(not(feature = "sprite"), expect(dead_code))]
    size: Vec2,
}

impl Canvas {
    /// There is none until the assets that it depends on have loaded.
    fn of(
        sprite: &Sprite,
        anchor: &Anchor,
        image: Option<&Image>,
        layouts: Option<&Assets<TextureAtlasLayout>>,
    ) -> Option<Self> {
        let frame = match &sprite.texture_atlas {
            Some(atlas) => {
                layouts?.get(&atlas.layout)?.textures.get(atlas.index).map(URect::as_rect)
            }
            None => None,
        };
        let corner = frame.map_or(Vec2::ZERO, |frame| frame.min);
        let cropped =
            sprite.rect.map(|rect| Rect::from_corners(rect.min + corner, rect.max + corner));
        let shown = cropped
            .or(frame)
            .or_else(|| Some(Rect::from_corners(Vec2::ZERO, image?.size_f32())))?;
        let size = sprite.custom_size.unwrap_or(shown.size());
        Some(Self { shown, center: -anchor.as_vec() * size, size: size * facing(sprite) })
    }
}

/// -1 on each axis on which a sprite is flipped, and else 1.
fn facing(sprite: &Sprite) -> Vec2 {
    Vec2::select(BVec2::new(sprite.flip_x, sprite.flip_y), Vec2::NEG_ONE, Vec2::ONE)
}
