//! Shots that stop at their nth hit.

use bevy_hitbox::{Explanation, explain};

use crate::scene::*;

fn left(s: &mut Scene, shot: Entity) -> u32 {
    s.edit(shot).get::<HitsLeft>().unwrap().0
}

#[test]
fn a_shot_stops_where_it_touches_its_last_target_and_then_meets_nothing() {
    each_unswept(|s| {
        let targets = [20, 40, 60, 80, 100].map(|x| s.trigger((x, 0), (4, 4)));
        let shot = s.spawn((0, 0), (2, 2), HitsLeft(3));
        s.step().go(shot, (30, 0));
        assert_eq!((s.hits_of(shot), left(s, shot)), (vec![targets[0]], 2));
        assert_eq!(s.go(shot, (70, 0)), (57.0, 0.0));
        assert_eq!((s.hits_of(shot), left(s, shot)), (targets[1..3].to_vec(), 0));
        assert_eq!(s.go(shot, (43, 0)), (100.0, 0.0));
        assert_eq!(s.step().totals, (3, 3));
        assert_eq!(explain(s.world(), shot, targets[4]), Explanation::NoHitsLeft(shot));

        s.edit(shot).insert(HitsLeft(1));
        assert_eq!(s.fire(shot, (0, 0), (100, 0)).hits_of(shot), targets[..1]);
    });
}

#[test]
fn an_owner_is_one_hit_however_many_of_its_hitboxes_are_crossed() {
    each_unswept(|s| {
        let owners = [20, 60, 100].map(|x| s.node((x, 0), HitboxOwner));
        for owner in owners {
            [0, 3, 6].into_iter().for_each(|x| _ = s.spawn((x, 0), (4, 4), ChildOf(owner)));
        }
        let shot = s.spawn((0, 0), (2, 2), HitsLeft(2));
        s.step().go(shot, (20, 0));
        assert_eq!((s.go(shot, (200, 0)), left(s, shot)), ((57.0, 0.0), 0));
    });
}

#[test]
fn of_two_targets_that_are_met_at_once_only_one_is_hit() {
    each_unswept(|s| {
        [-2, 2].into_iter().for_each(|y| _ = s.trigger((20, y), (4, 3)));
        let shot = s.spawn((0, 0), (2, 2), HitsLeft(1));
        s.step().go(shot, (20, 0));
        assert_eq!(s.step().step().totals, (1, 1));
    });
}

#[test]
fn a_shot_that_starts_in_more_targets_than_it_has_hits_takes_no_more() {
    each_unswept(|s| {
        (0..4).for_each(|x| _ = s.trigger((x, 0), (9, 9)));
        let shot = s.spawn((0, 0), (2, 2), HitsLeft(2));
        assert_eq!(s.step().hits_of(shot).len(), 2);
        assert!(s.step().hits_of(shot).is_empty() && s.contacts_of(shot).is_empty());
    });
}

#[test]
fn a_bounce_is_no_hit_and_none_comes_after_the_stop() {
    each_unswept(|s| {
        let [_, wall] = [-32, 12].map(|x| s.wall((x, 0), (2, 400)));
        let target = s.trigger((-20, 0), (4, 4));
        let shot = s.spawn((0, 0), (2, 2), (HitsLeft(1), Bounce));
        assert_eq!(s.step().go(shot, (100, 0)), (-17.0, 0.0));
        assert_eq!((s.hits_of(shot), s.bounces.len()), (vec![wall, target], 1));
    });
}

#[test]
fn an_observer_sees_the_count_after_its_own_hit() {
    #[derive(Resource, Default)]
    struct Seen(Vec<u32>);
    let mut s = Scene::default();
    [20, 40, 60].into_iter().for_each(|x| _ = s.trigger((x, 0), (4, 4)));
    let shot = s.spawn((0, 0), (2, 2), HitsLeft(2));
    s.world().init_resource::<Seen>();
    s.edit(shot).observe(
        |hit: On<CollisionEvent>, all: Query<&HitsLeft>, mut seen: ResMut<Seen>| {
            seen.0.extend(hit.started().then(|| all.get(hit.entity).unwrap().0));
        },
    );
    s.step().go(shot, (100, 0));
    assert_eq!(s.world().resource::<Seen>().0, [1, 0]);
}
