//! First moves and pools: `SweptFrom`.

use bevy::ecs::entity_disabling::Disabled;

use crate::{logs::one_warning, scene::*};

impl Scene {
    /// Puts a shot at the end of its first move, and steps.
    pub(crate) fn fire(&mut self, shot: Entity, from: impl Pair, to: impl Pair) -> &mut Self {
        let [from, to] = [from.vec(), to.vec()].map(|it| self.mirror(it).extend(0.0));
        self.edit(shot).insert((SweptFrom(from), Transform::from_translation(to)));
        self.step()
    }
}

#[test]
fn a_new_shot_hits_what_its_first_move_crosses_in_order() {
    each_unswept(|s| {
        let [far, near] = [61, 26].map(|x| s.wall((x, 0), (0, 40)));
        let shot = s.trigger((0, 0), (2, 2));
        let hits = s.fire(shot, (0, 0), (100, 0)).starts_of(shot);
        let hits = Vec::from_iter(hits.iter().map(|hit| (hit.other, hit.fraction)));
        assert_eq!(hits, [(near, 0.25), (far, 0.6)]);
        assert!(!s.edit(shot).contains::<SweptFrom>());
        s.go(shot, (100, 0));
        assert_eq!(s.counts().0, 0);
    });
}

#[test]
fn a_wall_stops_the_first_move_of_a_solid() {
    each(|s| {
        s.wall((50, 0), (2, 40));
        let grenade = s.body((0, 0), (2, 2));
        assert_eq!(s.fire(grenade, (0, 0), (100, 0)).at(grenade), (48.0, 0.0));
    });
}

#[test]
fn a_shot_that_is_fired_again_ends_its_old_contact_and_hits_anew() {
    each_unswept(|s| {
        let (boss, shot) = (s.trigger((0, 0), (80, 80)), s.trigger((0, 500), (2, 2)));
        s.fire(shot, (-60, 0), (-30, 0));
        for muzzle in [-60, -35, -30] {
            s.fire(shot, (muzzle, 0), (-30, 0));
            assert_eq!(Vec::from_iter(s.events.iter().map(|it| it.started())), [false, true]);
            assert!(s.events[0].owners_ended() && s.events[1].owners_started());
            assert_eq!(s.contacts_of(boss).len(), 1);
        }
    });
}

#[test]
fn a_shot_from_a_pool_hits_each_time_and_meets_nothing_on_its_way_back() {
    type Switch = fn(&mut EntityWorldMut);
    let pools: [(Switch, Switch); 4] = [
        (|e| _ = e.insert(Disabled), |e| _ = e.remove::<Disabled>()),
        (|e| _ = e.insert(CollisionLayers::NONE), |e| _ = e.insert(CollisionLayers::ALL)),
        (|e| _ = e.remove::<Hitbox>(), |e| _ = e.insert(Hitbox::circle(1.0))),
        (|_| {}, |_| {}),
    ];
    for (put_away, take_out) in pools {
        for rest in 0..3 {
            let mut s = Scene::default();
            let (boss, shot) = (s.trigger((0, 0), (80, 80)), s.trigger((0, 500), (2, 2)));
            s.trigger((0, 60), (10, 2));
            for muzzle in [(-100, 0), (0, 50), (100, 0), (30, 100), (0, 0)] {
                take_out(&mut s.edit(shot));
                assert_eq!(s.fire(shot, muzzle, (muzzle.0, 0).vec() * 0.3).hits_of(shot), [boss]);
                put_away(&mut s.edit(shot));
                (0..rest).for_each(|_| _ = s.step());
            }
        }
    }
}

#[test]
fn layers_that_meet_nothing_cut_a_path() {
    each_swept(|s| {
        s.wall((100, 0), (16, 200));
        let (_spikes, p) = (s.trigger((200, 0), (16, 16)), s.player((200, 0)));
        s.step().edit(p).insert(CollisionLayers::NONE);
        s.step().edit(p).insert(CollisionLayers::ALL);
        assert_eq!((s.go(p, (-200, 0)), s.counts()), ((0.0, 0.0), (0, 0)));
    });
}

#[test]
fn the_start_is_in_the_world_and_the_hitboxes_below_begin_anew_too() {
    each_unswept(|s| {
        let level = s.node((1000, 0), ());
        let rocket = s.node((0, 500), ChildOf(level));
        let tip = s.spawn((0, 10), (2, 2), (Swept, ChildOf(rocket)));
        let target = s.trigger((1051, 10), (0, 4));
        s.trigger((1000, 200), (400, 2));
        let hits = s.step().fire(rocket, (1000, 0), (100, 0)).starts_of(tip);
        assert_eq!(Vec::from_iter(hits.iter().map(|it| (it.other, it.fraction))), [(target, 0.5)]);
    });
}

#[test]
fn a_start_overrides_a_teleport() {
    let mut s = Scene::default();
    let (wall, shot) = (s.wall((50, 0), (2, 2)), s.spawn((0, 99), (2, 2), Swept));
    s.step().edit(shot).insert(Teleport);
    assert_eq!(s.fire(shot, (0, 0), (100, 0)).hits_of(shot), [wall]);
}

#[test]
fn a_start_that_is_not_finite_gives_one_warning_and_no_path() {
    for bad in [f32::NAN, f32::INFINITY] {
        let mut s = Scene::default();
        let shot = s.spawn((0, 0), (2, 2), (Swept, Name::new("Shot")));
        let (_on_the_way, at_the_end) = (s.wall((50, 0), (2, 2)), s.wall((100, 0), (2, 2)));
        s.step();
        let warning = one_warning(|| {
            for _ in 0..3 {
                assert_eq!(s.fire(shot, (bad, 0), (100, 0)).hits_of(shot), [at_the_end]);
            }
        });
        assert!(warning.contains("(Shot) has a `SweptFrom` that is not finite"), "{warning}");
    }
}
