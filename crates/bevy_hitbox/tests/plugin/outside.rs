//! Results that others have published or computed. The ignored tests read their data from the
//! folder that `HITBOX_OUTSIDE_DATA` names.

use std::fs;

use serde_json::Value;

use crate::scene::*;

fn read(name: &str) -> String {
    fs::read_to_string(outside(name)).unwrap()
}

fn starts(boxes: impl Iterator<Item = (Vec3, Hitbox)>) -> usize {
    let mut s = Scene::default();
    s.world()
        .spawn_batch(boxes.map(|(center, hitbox)| (Transform::from_translation(center), hitbox)));
    s.step().step().totals.0
}

/// Pierre Terdiman's box-pruning scene.
#[test]
fn the_box_pruning_scene_has_its_published_pairs() {
    let mut state = 42_u32;
    let mut random = |mask: u32| {
        Vec3::from([(); 3].map(|()| {
            state = state.wrapping_mul(214_013).wrapping_add(2_531_011);
            (state >> 16 & mask) as f32
        }))
    };
    let boxes: Vec<_> = (0..10_000).map(|_| (random(4095) - 2048.0, random(127) * 2.0)).collect();
    assert_eq!(
        starts(boxes.iter().map(|&(at, size)| (at, Hitbox::cuboid(size.x, size.y, size.z)))),
        11_536
    );
    assert_eq!(
        starts(boxes.iter().map(|&(at, size)| (at, Hitbox::rectangle(size.x, size.y)))),
        187_656
    );
}

#[test]
#[ignore = "needs HITBOX_OUTSIDE_DATA"]
fn outside_boxes_have_their_counts() {
    for (name, overlapping, touching) in
        [("boxes/bounds01.txt", 650, 650), ("boxes/bounds02.txt", 14_959, 14_969)]
    {
        let numbers: Vec<f32> =
            read(name).split_whitespace().map(|number| number.parse().unwrap()).collect();
        let boxes = numbers.chunks(6).map(|corners| {
            Bounds::from_corners(Vec3::from_slice(corners), Vec3::from_slice(&corners[3..]))
        });

        let (mut tree, mut pairs) = (bevy_hitbox::tree::StaticTree::new(), 0);
        tree.extend(boxes.clone().zip(0..).map(|(bounds, id)| (id, bounds, default()))).unwrap();
        tree.pairs().for_each(|_, _| pairs += 1);
        assert_eq!(pairs, touching);
        assert_eq!(
            starts(boxes.map(|b| (b.center(), Hitbox::cuboid(b.size().x, b.size().y, b.size().z)))),
            overlapping
        );
    }
}

#[test]
#[ignore = "needs HITBOX_OUTSIDE_DATA"]
fn outside_moves_of_bump_lua_agree() {
    let vector =
        |value: &Value| vec2(value[0].as_f64().unwrap() as f32, value[1].as_f64().unwrap() as f32);
    let file: Value = serde_json::from_str(&read("bump_moves.json")).unwrap();
    let cases = file["cases"].as_array().unwrap();
    assert_eq!(cases.len(), 170);
    for case in cases {
        let mut s = Scene::default();
        let boxes: Vec<_> = case["boxes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|b| s.wall(vector(&b["center"]), vector(&b["size"])))
            .collect();
        let responses = [
            ("touch", Response::Stop),
            ("slide", Response::Slide),
            ("bounce", Response::Bounce),
            ("cross", Response::Cross),
        ];
        let (_, response) =
            responses.into_iter().find(|(name, _)| case["response"] == *name).unwrap();
        let (center, size) = (vector(&case["mover"]["center"]), vector(&case["mover"]["size"]));
        let moved = s.step().ask(|q| {
            q.move_box(
                center,
                size,
                vector(&case["goal"]) - center,
                &HitboxFilter::all(),
                |_, _| response,
            )
        });

        let (id, expected) = (&case["id"], case["hits"].as_array().unwrap());
        assert!(
            moved.center.abs_diff_eq(vector(&case["final"]), 1e-4)
                && moved.hits.len() == expected.len(),
            "{id}: {moved:?}"
        );
        let mut leg_start = 0.0;
        for (hit, expected) in moved.hits.iter().zip(expected) {
            assert_eq!(
                (hit.entity, hit.normal),
                (boxes[expected["other"].as_u64().unwrap() as usize], vector(&expected["normal"])),
                "{id}"
            );
            // Its times are fractions of the current leg.
            let time = f64::from((hit.fraction - leg_start) / (1.0 - leg_start));
            assert!(
                hit.center.abs_diff_eq(vector(&expected["touch"]), 1e-4)
                    && (time - expected["toi"].as_f64().unwrap()).abs() < 1e-4,
                "{id}"
            );
            leg_start = if response == Response::Cross { 0.0 } else { hit.fraction };
        }
    }
}
