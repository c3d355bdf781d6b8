use crate::scene::*;

#[test]
fn a_piercing_shot_stops_at_a_wall_that_blocks_it() {
    for (blocked_by, end, hits, left) in [(u32::MAX, 18.0, 2, 0), (0, 60.0, 3, 2)] {
        each_unswept(|s| {
            s.wall((20, 0), (2, 50));
            for x in [10, 40] {
                s.trigger((x, 0), (4, 4));
            }
            let shot = s.spawn(
                (0, 0),
                (2, 2),
                (HitsLeft(5), CollisionLayers::ALL.with_blocked_by(blocked_by)),
            );
            assert_eq!((s.step().go(shot, (60, 0)), s.hits_of(shot).len()), ((end, 0.0), hits));
            assert_eq!(s.edit(shot).get::<HitsLeft>().unwrap().0, left);
        });
    }
}

#[test]
fn a_shot_passes_a_one_way_from_behind() {
    for (from, end) in [(-20.0, 20.0), (20.0, 2.0)] {
        let mut s = Scene::default();
        s.spawn((0, 0), (50, 2), (Solid::Static, OneWay::default()));
        let shot = s.spawn((0, from), (2, 2), HitsLeft(5));
        assert_eq!(s.step().go(shot, (0, -2.0 * from)), (0.0, end));
    }
}

#[test]
fn pellets_from_one_muzzle_all_reach_their_target() {
    let mut s = Scene::default();
    let target = s.trigger((30, 0), (4, 60));
    for y in -3..=3 {
        s.node((50, 5 * y), (Hitbox::circle(1.0), HitsLeft(1), SweptFrom(Vec3::ZERO)));
    }
    assert_eq!(s.step().hits_of(target).len(), 7);
}
