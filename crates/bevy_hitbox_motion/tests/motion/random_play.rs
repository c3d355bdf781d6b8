//! Random input on random levels. `HITBOX_SEEDS` says how many.

use bevy::ecs::system::RunSystemOnce;
use fastrand::Rng;

use crate::{
    game::*,
    level::{intent, level},
};

#[test]
fn it_never_ends_inside_a_solid_or_stuck() {
    let mut seen = std::collections::HashSet::new();
    for seed in 0..std::env::var("HITBOX_SEEDS").map_or(12, |count| count.parse().unwrap()) {
        let mut rng = Rng::with_seed(seed);
        let mut g = Game::new([30, 60, 90][seed as usize % 3]);
        let hero = level(g.app.world_mut(), &mut rng);
        for step in 0..10 * g.rate {
            if rng.u32(..g.rate) < 5 {
                g.edit(hero).insert(intent(&mut rng));
            }
            g.step();
            seen.insert(g.activity(hero));
            let (hitbox, pose) = (g.get::<Hitbox>(hero), g.get::<Transform>(hero));
            let fits =
                move |q: HitboxQuery| q.fits_hitbox(&hitbox, pose, &HitboxFilter::blocking(hero));
            let is_in_room = Rect::new(16.0, 16.0, 368.0, 208.0).contains(pose.translation.xy());
            assert!(
                g.app.world_mut().run_system_once(fits).unwrap() && is_in_room,
                "seed {seed}, step {step}: {pose:?}"
            );
        }

        // With down held, it comes to a floor or to water, and from there it can jump or swim.
        g.hold(hero, go(0, -1), 3.0);
        let (activity, from) = (g.activity(hero), g.at(hero));
        let is_on_belt = g.get::<Ground>(hero).carried() != Vec3::ZERO;
        assert!(
            is_on_belt || matches!(activity, Activity::Standing | Activity::Swimming),
            "seed {seed}: {activity:?} at {from}"
        );
        let moves = [(-1, 0), (1, 0), (0, 1)].into_iter().any(|(x, y)| {
            g.hold(hero, Intent { jump: y > 0, crouch: true, ..go(x, y) }, 0.2);
            g.at(hero).distance(from) > 1.0
        });
        assert!(moves, "seed {seed}: it is stuck at {from}");
    }
    assert!(seen.len() >= 9, "it was only {seen:?}");
}
