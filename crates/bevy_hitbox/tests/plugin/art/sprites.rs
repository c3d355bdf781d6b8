//! Fitting to the opaque pixels.

use std::fs;

use bevy::{
    asset::RenderAssetUsages, ecs::entity_disabling::Disabled, image::ImageLoaderSettings,
    sprite::Anchor,
};
use png::{BitDepth, ColorType};

use super::Studio;
use crate::{
    logs::{one_warning, warnings},
    scene::*,
};

/// `#` is opaque, `+` is half so, and anything else is clear.
const BIRD: [&str; 6] = [
    "........", //
    ".#......", ".####+..", ".##.....", "........", "........",
];

fn png_as(picture: &[&str], color: ColorType, depth: BitDepth) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, picture[0].len() as u32, picture.len() as u32);
    encoder.set_color(color);
    encoder.set_depth(depth);
    let alphas = [0, 100, 255];
    if color == ColorType::Indexed {
        encoder.set_palette(vec![200; 9]);
        encoder.set_trns(alphas.to_vec());
    }
    let pixel = |sign: char| {
        let index = ".+#".find(sign).unwrap();
        let mut samples = vec![200; color.samples() - 1];
        samples.push(if color == ColorType::Indexed { index as u8 } else { alphas[index] });
        samples.into_iter().flat_map(move |byte| vec![byte; depth as usize / 8])
    };
    let pixels = Vec::from_iter(picture.concat().chars().flat_map(pixel));
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    file
}

fn png(picture: &[&str]) -> Vec<u8> {
    png_as(picture, ColorType::Rgba, BitDepth::Eight)
}

fn fitted(s: &mut Studio, file: &[u8], fit: FitToSprite) -> Entity {
    let image = s.load("sprite.png", file);
    let entity = s.node((0, 0), (Sprite::from_image(image.clone()), fit));
    s.wait_for(&image).unwrap();
    entity
}

fn hitbox_of(file: &[u8], fit: FitToSprite) -> Hitbox {
    let mut s = Studio::new();
    let entity = fitted(&mut s, file, fit);
    s.edit(entity).get::<Hitbox>().unwrap().clone()
}

fn rectangle(size: (i32, i32), at: (f32, f32)) -> Hitbox {
    Hitbox::rectangle(size.0 as f32, size.1 as f32).with_offset(at.vec().extend(0.0))
}

#[test]
fn the_tight_box_goes_by_the_alpha_threshold() {
    let fit = FitToSprite::default();
    assert_eq!(hitbox_of(&png(&BIRD), fit), rectangle((5, 3), (-0.5, 0.5)));
    assert_eq!(
        hitbox_of(&png(&BIRD), fit.with_alpha_threshold(0.5)),
        rectangle((4, 3), (-1.0, 0.5))
    );
    assert_eq!(hitbox_of(&png(&BIRD), fit.shrunk_by(1.0)), rectangle((3, 1), (-0.5, 0.5)));
}

#[test]
fn a_sprite_that_was_spawned_disabled_is_fitted_once_enabled() {
    let mut s = Studio::new();
    let first = fitted(&mut s, &png(&BIRD), FitToSprite::default());
    let sprite = s.edit(first).get::<Sprite>().unwrap().clone();
    let pooled = s.node((0, 0), (sprite, FitToSprite::default(), Disabled));
    s.step().step().edit(pooled).remove::<Disabled>();
    s.step();
    assert_eq!(s.extent(pooled), Some([-3.0, -1.0, 2.0, 2.0]));
}

#[test]
fn no_more_boxes_are_used_than_help() {
    let hitbox = hitbox_of(&png(&BIRD), FitToSprite::boxes(20));
    let area: f32 = hitbox.parts().map(|part| part.size().xy().element_product()).sum();
    assert_eq!((hitbox.parts().len(), area), (3, 8.0));
}

#[test]
fn every_kind_of_png_gives_the_same_boxes() {
    use {BitDepth::*, ColorType::*};
    for fit in [0.0, 0.3, 0.5].map(|alpha| FitToSprite::boxes(3).with_alpha_threshold(alpha)) {
        for (color, depth) in
            [(Indexed, Eight), (GrayscaleAlpha, Eight), (GrayscaleAlpha, Sixteen), (Rgba, Sixteen)]
        {
            let file = png_as(&BIRD, color, depth);
            assert_eq!(hitbox_of(&file, fit), hitbox_of(&png(&BIRD), fit), "{color:?} {depth:?}");
        }
    }
}

#[test]
fn a_png_without_alpha_is_opaque_all_over() {
    use {BitDepth::*, ColorType::*};
    for (color, depth) in [(Grayscale, Eight), (Grayscale, Sixteen), (Rgb, Eight), (Rgb, Sixteen)] {
        let hitbox = hitbox_of(&png_as(&BIRD, color, depth), FitToSprite::boxes(3));
        assert_eq!(hitbox, Hitbox::rectangle(8.0, 6.0), "{color:?} {depth:?}");
    }
}

#[test]
fn the_box_follows_flips_size_anchor_and_rect() {
    let mut s = Studio::new();
    let e = fitted(&mut s, &png(&BIRD), default());
    assert_eq!(s.extent(e), Some([-3.0, -1.0, 2.0, 2.0]));
    assert_eq!(s.change_sprite(e, |it| it.flip_x = true).extent(e), Some([-2.0, -1.0, 3.0, 2.0]));
    assert_eq!(s.change_sprite(e, |it| it.flip_y = true).extent(e), Some([-2.0, -2.0, 3.0, 1.0]));
    s.change_sprite(e, |it| it.custom_size = Some(vec2(16.0, 60.0)));
    assert_eq!(s.extent(e), Some([-4.0, -20.0, 6.0, 10.0]));
    s.edit(e).insert(Anchor::BOTTOM_LEFT);
    s.step();
    assert_eq!(s.extent(e), Some([4.0, 10.0, 14.0, 40.0]));
    let rect = Some(Rect::new(3.0, 0.0, 8.0, 4.0));
    s.change_sprite(e, |it| *it = Sprite { rect, ..Sprite::from_image(it.image.clone()) });
    assert_eq!(s.extent(e), Some([0.0, 1.0, 3.0, 2.0]));
}

#[test]
fn the_box_follows_the_atlas_frame_and_an_empty_frame_has_none() {
    let mut s = Studio::new();
    let e = fitted(&mut s, &png(&["#...##", "....#."]), default());
    let atlas = s.atlas(uvec2(2, 2), 3);
    s.change_sprite(e, |sprite| sprite.texture_atlas = Some(atlas));
    let logged = warnings(|| {
        let extents = [0, 1, 2].map(|index| s.show(e, index).extent(e));
        assert_eq!(extents, [Some([-1.0, 0.0, 0.0, 1.0]), None, Some([-1.0, -1.0, 1.0, 1.0])]);
    });
    assert_eq!(logged, [""; 0]);
}

#[test]
fn the_box_follows_a_hot_reload() {
    let mut s = Studio::new();
    let e = fitted(&mut s, &png(&BIRD), default());
    s.save("sprite.png", png(&["##", ".."]));
    s.step_until(|s| s.extent(e) == Some([-1.0, 0.0, 1.0, 1.0]));
}

#[test]
fn the_box_follows_an_image_that_is_removed_and_inserted_again() {
    for steps_between in 0..3 {
        let mut s = Studio::new();
        let e = fitted(&mut s, &png(&BIRD), default());
        let id = s.edit(e).get::<Sprite>().unwrap().image.id();
        let mut image = s.world().resource_mut::<Assets<Image>>().remove(id).unwrap();
        (0..steps_between).for_each(|_| _ = s.step());
        image.data.as_mut().unwrap().fill(255);
        s.world().resource_mut::<Assets<Image>>().insert(id, image).unwrap();
        s.step().step();
        assert_eq!(s.extent(e), Some([-4.0, -3.0, 4.0, 3.0]));
    }
}

#[test]
fn an_image_is_read_once_for_all_its_sprites() {
    let mut s = Studio::new();
    let first = fitted(&mut s, &png(&BIRD), default());
    let sprite = s.edit(first).get::<Sprite>().unwrap().clone();
    // An edit that sends no message shows whether the pixels are read again.
    let mut images = s.world().resource_mut::<Assets<Image>>();
    images.get_mut_untracked(&sprite.image).unwrap().data.as_mut().unwrap().fill(255);
    let second = s.node((0, 0), (sprite, FitToSprite::default()));
    s.step();
    assert_eq!(s.extent(second), Some([-3.0, -1.0, 2.0, 2.0]));
}

#[test]
fn an_image_that_cannot_be_fitted_gives_one_warning_with_its_name_and_the_remedy() {
    let on_gpu = RenderAssetUsages::RENDER_WORLD;
    for (file, usage, remedy) in [
        (png(&["..", ".."]), default(), "Lower the threshold"),
        (b"no picture".to_vec(), default(), "Check its path"),
        (png(&BIRD), on_gpu, "MAIN_WORLD"),
    ] {
        let mut s = Studio::new();
        s.write("ghost.png", file);
        let settings = move |settings: &mut ImageLoaderSettings| settings.asset_usage = usage;
        let image = s.server().load_builder().with_settings(settings).load("ghost.png");
        let [a, _] = [(); 2]
            .map(|()| s.node((0, 0), (Sprite::from_image(image.clone()), FitToSprite::default())));
        let warning = one_warning(|| {
            _ = s.wait_for(&image);
            s.change_sprite(a, |sprite| sprite.flip_x = true);
        });
        assert!(warning.contains("ghost.png") && warning.contains(remedy), "{warning}");
        assert_eq!(s.extent(a), None);
    }
}

#[test]
#[ignore = "needs HITBOX_OUTSIDE_DATA"]
fn outside_sprites_are_fitted_tightly_and_covered() {
    for (name, count, tight) in [
        ("sprites/golden_dragon.png", 866, Rect::new(0.0, 0.0, 32.0, 32.0)),
        ("sprites/fishPink.png", 5466, Rect::new(9.0, 23.0, 119.0, 105.0)),
    ] {
        let mut s = Studio::new();
        let e = fitted(&mut s, &fs::read(outside(name)).unwrap(), default());
        // With this anchor, the world's x and -y count pixels.
        s.edit(e).insert(Anchor::TOP_LEFT);
        s.step();
        assert_eq!(s.extent(e), Some([tight.min.x, -tight.max.y, tight.max.x, -tight.min.y]));

        let handle = s.edit(e).insert(FitToSprite::boxes(8)).get::<Sprite>().unwrap().image.clone();
        let image = s.step().world().resource::<Assets<Image>>().get(&handle).unwrap().clone();
        let pixels = (0..image.height()).flat_map(|y| (0..image.width()).map(move |x| (x, y)));
        let opaque = pixels.filter(|&(x, y)| image.get_color_at(x, y).unwrap().alpha() > 0.0);
        let covered = s.ask(|q| {
            let middles = opaque.map(|(x, y)| vec2(x as f32 + 0.5, -0.5 - y as f32));
            middles.filter(|&middle| q.at_point(middle, &HitboxFilter::all()) == [e]).count()
        });
        assert_eq!(covered, count);

        let hitbox = s.edit(e).get::<Hitbox>().unwrap().clone();
        let area: f32 = hitbox.parts().map(|part| part.size().xy().element_product()).sum();
        let share = (area - count as f32) / (tight.size().element_product() - count as f32);
        println!("{name}: {share} of the tight box's empty area is left");
        assert!(hitbox.parts().len() <= 8 && share <= 2.0 / 3.0);
    }
}
