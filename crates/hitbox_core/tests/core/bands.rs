use fastrand::Rng;
use glam::{Vec3, vec3};
use hitbox_core::{Bounds, crowd::Bands};

#[test]
fn bands_find_each_two_boxes_that_touch_once() {
    let mut bands = Bands::default();
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let spread = [
            vec3(60.0, 60.0, 0.0),
            vec3(60.0, 0.0, 60.0),
            vec3(0.0, 900.0, 0.0),
            Vec3::splat(30.0),
        ][seed as usize % 4];
        // Whole numbers, so that many only just touch.
        let mut vector = |most: Vec3| (most * vec3(rng.f32(), rng.f32(), rng.f32())).round();
        let boxes = Vec::from_iter((0..200).map(|index| {
            let min = vector(spread) - if index == 0 && seed % 3 == 0 { 1e9 } else { 20.0 };
            let bounds = Bounds {
                min,
                max: min + vector(Vec3::splat(if index % 50 == 1 { 40.0 } else { 5.0 })),
            };
            if seed % 8 == 0 { bounds.to_rectangle() } else { bounds }
        }));
        let mut found = Vec::new();
        // With one box far from the rest, the bands may give up.
        if bands.find_pairs(&boxes, usize::MAX, &mut found, |_, work| work()).is_break() {
            assert_eq!(seed % 3, 0);
            continue;
        }
        found.iter_mut().for_each(|pair| pair.sort_unstable());
        found.sort_unstable();
        let all = (0..200).flat_map(|a| (a + 1..200).map(move |b| [a, b]));
        let expected =
            Vec::from_iter(all.filter(|&[a, b]| boxes[a as usize].touches(&boxes[b as usize])));
        assert_eq!(found, expected, "seed {seed}");
        assert!(
            bands
                .find_pairs(&boxes, expected.len() - 1, &mut Vec::new(), |_, work| work())
                .is_break()
        );
    }
}
