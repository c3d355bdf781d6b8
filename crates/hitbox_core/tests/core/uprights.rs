use fastrand::Rng;
use glam::{Vec3, vec3};
use hitbox_core::{
    Bounds,
    pair::{Meeting, Pairing, Resting, Upright},
    shape::{Outline, Placed},
    side::Sides,
};

fn shape(rng: &mut Rng, is_2d: bool) -> (Placed, Option<Outline>) {
    let mut vector = || vec3(rng.f32(), rng.f32(), rng.f32()) * 4.0 + 1.0;
    let (at, size @ Vec3 { x: radius, y, .. }) = (vector() + 30.0, vector());
    let (half, outline) = match rng.u8(..3) {
        0 => (size, None),
        1 => (Vec3::splat(radius), Some(Outline::Round { radius })),
        _ => (Vec3::Y * y + radius, Some(Outline::Capsule { radius, half: Vec3::Y * y })),
    };
    (Placed::new(at, Bounds { min: -half, max: half }, is_2d), outline)
}

#[test]
fn two_uprights_have_the_contact_that_their_pairing_has() {
    let mut counts = [0; 2];
    for seed in 0..20_000 {
        let (rng, is_2d, is_dynamic) = (&mut Rng::with_seed(seed), seed % 2 == 0, seed % 4 < 2);
        let [(mut body, outline), (solid, solids_outline)] = [(); 2].map(|()| shape(rng, is_2d));
        let pairing = Pairing::new(&body, outline.as_ref(), &solid, solids_outline.as_ref());
        // To within a few tolerances of flush.
        let way = pairing.at(&body).penetration();
        body.position += (way.normal * (way.depth + 1e-4 * (rng.f64() - 0.5))).as_vec3();

        let pair = pairing.at(&body);
        let touch = pair.touch(Resting {
            solids_slack: is_dynamic.then(|| solid.slack()),
            ..Resting::on(Sides::ALL)
        });
        let upright = |it: &Placed, outline: &Option<Outline>| {
            Upright::new(it.position.into(), it.high.into(), outline.as_ref()).unwrap()
        };
        let [own, other] = [upright(&body, &outline), upright(&solid, &solids_outline)];
        assert!(touch.is_none() || !own.is_plainly_apart(&other));
        let found = match own.meet(&other, is_dynamic) {
            Meeting::Touch(touch, cover) => Some((touch.normal, touch.side, touch.overlaps, cover)),
            Meeting::Apart => None,
            Meeting::Unclear => continue,
        };
        assert_eq!(
            found,
            touch.map(|it| (it.normal, it.side, it.overlaps, pair.cover(&it))),
            "seed {seed}"
        );
        counts[usize::from(found.is_some())] += 1;
    }
    assert!(counts.iter().all(|&it| it > 2000), "{counts:?}");
}
