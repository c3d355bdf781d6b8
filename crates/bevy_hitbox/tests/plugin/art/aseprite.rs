//! Slices of Aseprite files, which are written here by the format's specification.

use std::fs;

use bevy::sprite::Anchor;

use super::Studio;
use crate::scene::*;

/// A frame, and the left, top, width and height of a slice from that frame on.
type Key = [i32; 5];

fn sized(body: &[&[u8]]) -> Vec<u8> {
    [&(4 + body.concat().len() as u32).to_le_bytes()[..], &body.concat()].concat()
}

fn words<const N: usize>(words: [u16; N]) -> Vec<u8> {
    words.map(u16::to_le_bytes).concat()
}

fn file(slices: &[(&str, &[Key])]) -> Vec<u8> {
    let chunks = slices.iter().map(|(name, keys)| {
        let start = words([0x2022, keys.len() as u16, 0, 0, 0, 0, 0, name.len() as u16]);
        let keys = Vec::from_iter(keys.concat().into_iter().flat_map(i32::to_le_bytes));
        sized(&[&start, name.as_bytes(), &keys])
    });
    file_of(&Vec::from_iter(chunks))
}

/// Four frames of 32 x 16.
fn file_of(chunks: &[Vec<u8>]) -> Vec<u8> {
    let frame = |count, chunks: &[u8]| sized(&[&words([0xf1fa, count, 100, 0, count, 0]), chunks]);
    let mut header = words([0xa5e0, 4, 32, 16, 32]);
    header.resize(124, 0);
    sized(&[&header, &frame(chunks.len() as u16, &chunks.concat()), &frame(0, &[]).repeat(3)])
}

fn knight() -> Vec<u8> {
    let sword = [[1, 20, 2, 10, 4], [3, 0, 0, 0, 0]];
    file(&[("body", &[[0, 12, 0, 8, 16]]), ("épée", &sword), ("body", &[[2, -2, 14, 4, 2]])])
}

fn read(bytes: &[u8], settings: AsepriteSettings) -> Result<HitboxSheet, String> {
    read_in(&mut Studio::new(), "knight.aseprite", bytes, settings)
}

fn read_in(
    s: &mut Studio,
    name: &str,
    bytes: &[u8],
    settings: AsepriteSettings,
) -> Result<HitboxSheet, String> {
    s.write(name, bytes);
    let set = move |all: &mut AsepriteSettings| *all = settings.clone();
    let handle = s.server().load_builder().with_settings(set).load(name.to_owned());
    s.wait_for(&handle)?;
    Ok(s.world().resource_mut::<Assets<HitboxSheet>>().remove(&handle).unwrap())
}

fn boxed(size: (i32, i32), at: (i32, i32)) -> Hitbox {
    Hitbox::rectangle(size.0 as f32, size.1 as f32).with_offset(at.vec().extend(0.0))
}

#[test]
fn a_key_holds_until_the_next_and_the_slices_of_one_name_are_a_group() {
    let bodies = (0..4).map(|frame| (frame, boxed((8, 16), (0, 0))));
    let tails = (2..4).map(|frame| (frame, boxed((4, 2), (-16, -7))));
    let sheet = HitboxSheet::default()
        .with_group("body", default(), bodies.chain(tails))
        .with_group("épée", default(), (1..3).map(|frame| (frame, boxed((10, 4), (9, 4)))));
    assert_eq!(read(&knight(), default()), Ok(sheet));
}

#[test]
fn settings_choose_slices_their_layers_the_anchor_and_how_long_a_key_holds() {
    let layers = CollisionLayers::new(2, 1);
    let settings = AsepriteSettings::default()
        .with_group("épée", layers)
        .with_keys_for_one_frame()
        .with_anchor(Anchor::BOTTOM_LEFT);
    let sheet = HitboxSheet::default().with_group("épée", layers, [(1, boxed((10, 4), (25, 12)))]);
    assert_eq!(read(&knight(), settings), Ok(sheet));
}

#[test]
fn a_file_that_is_cut_short_or_has_no_slices_gives_an_error_with_its_name() {
    let (mut s, whole) = (Studio::new(), knight());
    for length in 0..whole.len() {
        let name = format!("cut_{length}.ase");
        let error = read_in(&mut s, &name, &whole[..length], default()).unwrap_err();
        assert!(error.contains(&format!("{name} is damaged")), "{error}");
    }
    assert!(read(&file(&[]), default()).unwrap_err().contains("knight.aseprite has no slices"));
}

#[test]
fn no_damaged_byte_makes_the_loader_panic() {
    let (mut s, whole) = (Studio::new(), knight());
    for (index, byte) in (0..whole.len()).flat_map(|index| [(index, 0), (index, 1), (index, 255)]) {
        let (name, mut bytes) = (format!("{index}_{byte}.ase"), whole.clone());
        bytes[index] = byte;
        let error = read_in(&mut s, &name, &bytes, default()).err();
        let is_ours = |error: &String| error.contains("is damaged") || error.contains("no slices");
        assert!(error.as_ref().is_none_or(is_ours), "{error:?}");
    }
}

#[test]
#[ignore = "needs HITBOX_OUTSIDE_DATA"]
fn outside_slices_that_aseprite_saved_give_their_boxes() {
    let bytes = fs::read(outside("sprites/slice_advanced.aseprite")).unwrap();
    // With this anchor, the world's x and -y count pixels.
    let settings = AsepriteSettings::default().with_anchor(Anchor::TOP_LEFT);
    let corners = [(12, 11), (18, 5), (24, 11), (15, 21)];
    let moving = corners.map(|(x, y)| boxed((8, 10), (x + 4, -y - 5)));
    for (settings, frames) in [(settings.clone(), 0..4), (settings.with_keys_for_one_frame(), 0..1)]
    {
        let sheet = HitboxSheet::default()
            .with_group("Slice 1", default(), moving.clone().into_iter().enumerate())
            .with_group("Slice 2", default(), frames.map(|frame| (frame, boxed((8, 8), (6, -5)))));
        assert_eq!(read(&bytes, settings), Ok(sheet));
    }
}

#[test]
fn other_chunks_and_the_extras_of_a_key_are_skipped() {
    // A palette of 257 colours, and a chunk of a kind that is yet to be invented.
    let palette = sized(&[&words([0x2019, 257, 0, 0, 0, 256, 0, 0, 0, 0, 0]), &[0; 257 * 6]]);
    let unknown = sized(&[&words([0x7777]), &[255; 9]]);
    // Each key has a nine-patch and a pivot.
    let keys = [[0, 12, 0, 8, 16, 1, 2, 3, 4, 5, 6], [2, 0, 0, 2, 2, 1, 2, 3, 4, 5, 6]].concat();
    let keys = Vec::from_iter(keys.into_iter().flat_map(i32::to_le_bytes));
    let slice = sized(&[&words([0x2022, 2, 0, 3, 0, 0, 0, 4]), b"body", &keys]);
    let expected = read(&file(&[("body", &[[0, 12, 0, 8, 16], [2, 0, 0, 2, 2]])]), default());
    assert_eq!(read(&file_of(&[palette, unknown, slice]), default()), Ok(expected.unwrap()));
}

#[test]
fn a_sheet_of_either_kind_loads_whatever_the_case_of_its_name() {
    let (mut s, text) =
        (Studio::new(), r#"(groups: [(name: "hit", shapes: [(frames: [1], shape: Circle(2))])])"#);
    let sheet = HitboxSheet::default().with_group("hit", default(), [(1, Hitbox::circle(2.0))]);
    for name in ["fighter.ron", "FIGHTER.HITBOXES.RON", "Fighter.Hitboxes.ron"] {
        let handle = s.load::<HitboxSheet>(name, text);
        assert_eq!(s.wait_for(&handle), Ok(()));
        assert_eq!(s.world().resource::<Assets<HitboxSheet>>().get(&handle), Some(&sheet));
    }
    let handle = s.load::<HitboxSheet>("fighter.txt", text);
    assert!(s.wait_for(&handle).unwrap_err().contains("`.hitboxes.ron`"));
    assert_eq!(
        read_in(&mut s, "KNIGHT.ASE", &knight(), default()),
        Ok(read(&knight(), default()).unwrap())
    );
}
