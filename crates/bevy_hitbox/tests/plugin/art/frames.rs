//! Hitboxes for each frame, and their files.

use bevy::sprite::Anchor;

use super::Studio;
use crate::scene::*;

const FILE: &str = include_str!("../../fixtures/version_1.hitboxes.ron");

fn read(bytes: impl AsRef<[u8]>) -> Result<HitboxSheet, String> {
    let mut s = Studio::new();
    let handle = s.load("knight.hitboxes.ron", bytes);
    s.wait_for(&handle)?;
    Ok(s.world().resource_mut::<Assets<HitboxSheet>>().remove(&handle).unwrap())
}

fn fighter(s: &mut Studio, at: impl Pair) -> Entity {
    let (sheet, atlas) = (s.load("knight.hitboxes.ron", FILE), s.atlas(uvec2(40, 40), 4));
    let fighter =
        s.node(at, (Sprite::from_atlas_image(default(), atlas), HitboxFrames(sheet.clone())));
    s.wait_for(&sheet).unwrap();
    fighter
}

fn group(s: &mut Studio, fighter: Entity, name: &str) -> Option<Entity> {
    let mut groups = s.world().query::<(Entity, &HitboxGroup, &ChildOf)>();
    let mut groups = groups.iter(s.world());
    groups.find(|(_, group, of)| group.name() == name && of.parent() == fighter).map(|it| it.0)
}

#[test]
fn a_file_of_version_1_gives_the_sheet_that_code_would() {
    let at = |hitbox: Hitbox, x, y| hitbox.with_offset(vec3(x, y, 0.0));
    let bodies = (0..3).map(|index| (index, Hitbox::rectangle(12.0, 28.0)));
    let heads = (0..2).map(|index| (index, at(Hitbox::circle(4.5), 0.0, 18.0)));
    let slash = Hitbox::triangle(Vec2::ZERO, vec2(16.0, 0.0), vec2(16.0, 8.0));
    let hits = [(1, at(Hitbox::rectangle(10.0, 4.0), 14.0, 6.0)), (2, at(slash, 6.0, -2.0))];
    let sheet = HitboxSheet::default()
        .with_group("hurt", CollisionLayers::new(1, 2), bodies.chain(heads))
        .with_group("hit", CollisionLayers::new(2, 1), hits)
        .with_group("épée", default(), []);
    assert_eq!(read(FILE), Ok(sheet));
}

#[test]
fn a_file_of_version_2_has_capsules_and_polygons() {
    const FILE: &str = include_str!("../../fixtures/version_2.hitboxes.ron");
    let body = Hitbox::capsule_2d(6.0, 16.0).with_offset(Vec3::Y * 2.0);
    let arc = [(0, 8), (14, 6), (20, -4), (10, 0), (0, 2)].map(Pair::vec);
    let sheet = HitboxSheet::default()
        .with_group("hurt", default(), [(0, body.clone()), (1, body)])
        .with_group("hit", default(), [(1, Hitbox::polygon(arc).with_offset(Vec3::X * 6.0))]);
    assert_eq!(read(FILE), Ok(sheet));

    let error = read(FILE.replace("(14, 6), (20, -4)", "(20, -4), (14, 6)")).unwrap_err();
    assert!(error.contains("knight.hitboxes.ron:9") && error.contains("cross"), "{error}");
}

#[test]
fn a_file_as_editors_save_it_gives_the_same_frames() {
    let marked = format!("\u{feff}{FILE}");
    for file in [
        FILE.replace('\n', "\r\n").into_bytes(),
        FILE.replace("    ", "\t").replace(",\n", ", // why\n").into_bytes(),
        format!("{}\n// the end", FILE.trim_end()).into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into_bytes(),
    ] {
        assert_eq!(read(file).unwrap(), read(FILE).unwrap());
    }
}

#[test]
fn a_bad_file_gives_an_error_with_its_name_and_position() {
    for (old, new, line, cause) in [
        ("version: 1", "version: 3", 3, "this is version 3"),
        ("Circle(4.5)", "Oval(4.5)", 11, "Oval"),
        ("Circle(4.5)", "Circle(NaN)", 11, "not finite"),
        ("at: (14, 6)", "offset: (14, 6)", 19, "offset"),
        ("\"hit\"", "\"hurt\"", 24, "two groups are named"),
    ] {
        let error = read(FILE.replace(old, new)).unwrap_err();
        let position = error.split("knight.hitboxes.ron:").last().unwrap().split(": ").next();
        assert!(
            position.unwrap().contains(&format!("{line}:")) && error.contains(cause),
            "{error}"
        );
    }
    let latin_1 = Vec::from_iter(FILE.chars().map(|letter| letter as u8));
    assert!(read(latin_1).unwrap_err().contains("save the file as UTF-8"));
    assert!(read("").unwrap_err().contains("knight.hitboxes.ron:1:1"));
}

#[test]
fn groups_follow_the_atlas_index_and_mirror_with_the_sprite() {
    let mut s = Studio::new();
    let e = fighter(&mut s, (100, 0));
    let [hit, hurt] = ["hit", "hurt"].map(|name| group(&mut s, e, name).unwrap());
    assert_eq!([s.extent(hit), s.extent(hurt)], [None, Some([94.0, -14.0, 106.0, 22.5])]);
    assert_eq!(s.show(e, 1).extent(hit), Some([109.0, 4.0, 119.0, 8.0]));
    assert_eq!(s.change_sprite(e, |it| it.flip_x = true).extent(hit), Some([81.0, 4.0, 91.0, 8.0]));
    // The picture now runs from 100 to 140, and flips about 120.
    s.edit(e).insert(Anchor::CENTER_LEFT);
    assert_eq!(s.show(e, 1).extent(hit), Some([121.0, 4.0, 131.0, 8.0]));
    assert_eq!([s.show(e, 3).extent(hit), s.extent(hurt)], [None, None]);
}

#[test]
fn a_swing_over_several_frames_is_one_hit_that_the_owner_hears() {
    let mut s = Studio::new();
    let [a, b] = [0, 20].map(|x| fighter(&mut s, (x, 0)));
    s.listen(a);
    for index in [0, 1, 2, 0, 1, 2, 0] {
        s.show(a, index);
    }
    let fist = group(&mut s, a, "hit").unwrap();
    let heard =
        Vec::from_iter(s.heard().iter().map(|it| (it.hitbox, it.other_owner, it.started())));
    assert_eq!(heard, [true, false, true, false].map(|started| (fist, b, started)));
}

#[test]
fn a_hot_reload_applies_and_a_bad_one_keeps_the_last_good_version() {
    let mut s = Studio::new();
    let e = fighter(&mut s, (0, 0));
    let hurt = group(&mut s, e, "hurt").unwrap();
    s.save(
        "knight.hitboxes.ron",
        FILE.replace("(12, 28)", "(20, 28)").replace("\"hit\"", "\"grab\""),
    );
    s.step_until(|s| s.extent(hurt).unwrap()[0] == -10.0);
    assert!(group(&mut s, e, "hit").is_none() && group(&mut s, e, "grab").is_some());

    let handle = s.edit(e).get::<HitboxFrames>().unwrap().0.clone();
    s.save("knight.hitboxes.ron", "(groups: [");
    s.step_until(|s| s.server().load_state(&handle).is_failed());
    assert_eq!(s.show(e, 2).extent(hurt), Some([-10.0, -14.0, 10.0, 14.0]));
}

#[test]
fn removing_the_component_removes_the_groups() {
    let mut s = Studio::new();
    let e = fighter(&mut s, (0, 0));
    s.edit(e).remove::<HitboxFrames>();
    assert!(s.step().edit(e).get::<Children>().is_none());
}
