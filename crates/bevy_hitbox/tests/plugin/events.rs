use bevy::ecs::{entity_disabling::Disabled, system::RunSystemOnce};

use crate::scene::*;

/// Two hitboxes that overlap by 6 along x.
fn pair(s: &mut Scene) -> (Entity, Entity) {
    (s.trigger((0, 0), (10, 10)), s.trigger((4, 0), (10, 10)))
}

#[test]
fn two_that_never_move_start_once_in_the_first_step() {
    each_unswept(|s| {
        let (a, b) = pair(s);
        let [start] = s.step().starts_of(a)[..] else { panic!() };
        assert_eq!((start.other, start.normal, start.depth), (b, s.side(Side::Left).normal(), 6.0));
        assert_eq!(
            (s.mirror(start.point.xy()), start.blocks, start.fraction),
            (vec2(2.0, 0.0), false, 1.0)
        );
        assert_eq!(s.step().step().totals, (1, 0));
    });
}

#[test]
fn the_end_comes_in_the_step_of_the_move() {
    for distance in [7, 6] {
        each_unswept(|s| {
            let (_, b) = pair(s);
            s.step().go(b, (distance, 0));
            assert_eq!(s.counts(), (0, 1));
        });
    }
}

#[test]
fn a_despawn_ends_the_contact_and_a_reused_index_starts_afresh() {
    each_unswept(|s| {
        let (a, b) = pair(s);
        s.step().edit(b).despawn();
        assert_eq!(s.contacts_of(a), []);
        assert_eq!((s.step().counts(), s.contacts_of(a)), ((0, 1), vec![]));
        let reborn = reuse_index(s, b);
        assert_eq!(s.step().starts_of(a)[0].other, reborn);

        s.edit(reborn).despawn();
        let again = reuse_index(s, b);
        assert_eq!((s.step().counts(), s.starts_of(a)[0].other), ((1, 1), again));
        assert!(s.events[0].ended());
    });
}

/// Spawns a hitbox at the origin with the index of a despawned entity.
fn reuse_index(s: &mut Scene, old: Entity) -> Entity {
    // Bevy hands out freed indices only once many have gathered.
    let others: Vec<_> = (0..300).map(|_| s.world().spawn_empty().id()).collect();
    others.into_iter().for_each(|entity| s.edit(entity).despawn());
    let entity =
        (0..1000).map(|_| s.world().spawn_empty().id()).find(|new| new.index() == old.index());
    let hitbox = s.hitbox((10, 10));
    s.edit(entity.unwrap()).insert(hitbox).id()
}

#[derive(Component)]
#[component(storage = "SparseSet")]
struct Dormant;

#[test]
fn every_way_of_hiding_a_hitbox_ends_its_contact_once() {
    type Edit = fn(&mut EntityWorldMut);
    let ways: [(Edit, Edit); 4] = [
        (|b| _ = b.insert(Disabled), |b| _ = b.remove::<Disabled>()),
        (|b| _ = b.insert(Dormant), |b| _ = b.remove::<Dormant>()),
        (|b| _ = b.remove::<Hitbox>(), |b| _ = b.insert(Hitbox::rectangle(10.0, 10.0))),
        (|b| _ = b.remove::<Transform>(), |b| _ = b.insert(Transform::IDENTITY)),
    ];
    for (hide, show) in ways {
        each_unswept(|s| {
            s.world().register_disabling_component::<Dormant>();
            let (a, b) = pair(s);
            s.step();
            // Between two steps it goes unnoticed, even by a refresh.
            hide(&mut s.edit(b));
            refresh_hitboxes(s.world());
            show(&mut s.edit(b));
            assert_eq!((s.step().counts(), s.contacts_of(a).len()), ((0, 0), 1));
            hide(&mut s.edit(b));
            assert_eq!((s.step().counts(), s.step().counts()), ((0, 1), (0, 0)));
            show(&mut s.edit(b));
            assert_eq!(s.step().counts(), (1, 0));
        });
    }
}

#[test]
fn layers_end_and_start_a_contact_however_they_change() {
    type Set = fn(&mut EntityWorldMut, CollisionLayers);
    let ways: [Set; 3] = [
        |b, layers| *b.get_mut().unwrap() = layers,
        |b, layers| _ = b.insert(layers),
        |b, layers| {
            _ = if layers == default() { b.remove::<CollisionLayers>() } else { b.insert(layers) }
        },
    ];
    for set in ways {
        each_unswept(|s| {
            let (a, b) = pair(s);
            s.edit(a).insert(CollisionLayers::new(1, !0));
            s.edit(b).insert(CollisionLayers::default());
            assert_eq!((s.step().counts(), s.step().counts()), ((1, 0), (0, 0)));
            set(&mut s.edit(b), CollisionLayers::new(!0, 2));
            assert_eq!((s.step().counts(), s.step().counts()), ((0, 1), (0, 0)));
            set(&mut s.edit(b), default());
            assert_eq!(s.step().counts(), (1, 0));
        });
    }
}

#[test]
fn an_observer_added_late_hears_the_next_start_from_its_side() {
    each_unswept(|s| {
        let (a, b) = (s.trigger((0, 0), (10, 10)), s.trigger((40, 0), (10, 10)));
        (0..10).for_each(|_| _ = s.step());
        s.listen(a);
        s.listen(b);
        s.go(b, (-36, 0));
        let heard = s.heard();
        assert!(
            heard.len() == 2
                && heard.contains(&s.starts_of(a)[0])
                && heard.contains(&s.starts_of(b)[0])
        );
    });
}

#[test]
fn a_coin_is_met_by_overlap_and_not_by_touching() {
    each(|s| {
        s.trigger((20, 0), (8, 8));
        let p = s.player((0, 0));
        assert_eq!((s.step().go(p, (5, 0)), s.counts()), ((5.0, 0.0), (0, 0)));
        assert_eq!((s.go(p, (5, 0)), s.counts()), ((10.0, 0.0), (1, 0)));
    });
}

#[test]
fn a_trigger_behind_a_wall_is_judged_after_push_out() {
    each(|s| {
        s.wall((16, 0), (16, 64));
        let (spikes, p) = (s.trigger((16, 0), (14, 14)), s.player((0, 0)));
        s.step().go(p, (4, 0));
        assert_eq!(s.starts_of(spikes), []);
    });
}

#[test]
fn three_contacts_with_one_owner_count_as_one_hit() {
    each_unswept(|s| {
        let (blast, enemy) = (s.trigger((0, 0), (40, 40)), s.node((0, 0), HitboxOwner));
        for y in [-8, 0, 8] {
            s.spawn((10, y), (8, 8), ChildOf(enemy));
        }
        s.listen(enemy);
        let starts = s.step().starts_of(blast);
        assert!(starts.iter().all(|start| start.other_owner == enemy));
        assert_eq!(
            Vec::from_iter(starts.iter().map(CollisionEvent::owners_started)),
            [true, false, false]
        );
        let heard = s.heard();
        assert!(
            heard.len() == 3
                && heard.iter().all(|event| event.entity == enemy && event.hitbox != enemy)
        );
        assert_eq!(s.contacts_of(enemy).len(), 3);

        s.go(blast, (100, 0));
        assert_eq!(
            Vec::from_iter(s.events.iter().map(CollisionEvent::owners_ended)),
            [false, false, true]
        );
    });
}

#[test]
fn moving_from_one_part_of_an_owner_to_another_is_no_new_hit() {
    each_unswept(|s| {
        let (blade, enemy) = (s.trigger((0, 0), (4, 4)), s.node((0, 0), HitboxOwner));
        for y in [0, 20] {
            s.spawn((0, y), (8, 8), ChildOf(enemy));
        }
        s.step().go(blade, (0, 20));
        assert_eq!(s.counts(), (1, 1));
        assert!(s.events.iter().all(|event| !event.owners_started() && !event.owners_ended()));
    });
}

#[test]
fn hitboxes_of_one_owner_never_pair_but_mere_siblings_do() {
    each_unswept(|s| {
        let level = s.node((0, 0), ());
        for _ in 0..2 {
            s.spawn((0, 0), (8, 8), ChildOf(level));
        }
        assert_eq!(s.step().counts(), (1, 0));
        s.edit(level).insert(HitboxOwner);
        assert_eq!(s.step().counts(), (0, 1));
        s.edit(level).remove::<HitboxOwner>();
        assert_eq!(s.step().counts(), (1, 0));
    });
}

#[test]
fn immovable_solids_never_pair() {
    let mut s = Scene::default();
    for solid in [Solid::Static, Solid::Static, Solid::Kinematic, Solid::Kinematic] {
        s.spawn((0, 0), (8, 8), solid);
    }
    assert_eq!(s.step().counts(), (0, 0));
}

#[test]
fn a_bullet_that_despawns_itself_hits_one_target() {
    each_unswept(|s| {
        let bullet = s.trigger((0, 0), (10, 2));
        let targets = [-5, 5].map(|x| s.trigger((x, 0), (4, 4)));
        targets.iter().for_each(|&target| s.listen(target));
        s.edit(bullet).observe(despawn_self);
        let [start] = s.step().heard()[..] else { panic!() };
        let [end] = s.step().heard()[..] else { panic!() };
        assert!(
            start.started() && end.ended() && start.entity == end.entity && end.other == bullet
        );
        assert_eq!(s.totals, (2, 2), "readers miss nothing");
    });
}

#[test]
fn both_sides_hear_before_either_is_despawned() {
    let mut s = Scene::default();
    let (a, b) = pair(&mut s);
    for entity in [a, b] {
        s.edit(entity).observe(despawn_self);
    }
    s.step();
    assert!([a, b].iter().all(|&entity| s.world().get_entity(entity).is_err()));
}

#[test]
fn between_sorts_a_pair_by_what_it_is() {
    #[derive(Component)]
    struct Player;
    #[derive(Component)]
    struct Coin;
    each_unswept(|s| {
        let (player, coin) = (s.node((0, 0), (Player, HitboxOwner)), s.spawn((4, 0), (8, 8), Coin));
        s.spawn((0, 0), (8, 8), ChildOf(player));
        let event = s.step().events[0];
        let sort = move |players: Query<&Player>, coins: Query<(), With<Coin>>| {
            [
                event.between(&players, &coins),
                event.between(&coins, &players),
                event.between(&coins, &coins),
            ]
        };
        assert_eq!(
            s.world().run_system_once(sort).unwrap(),
            [Some((player, coin)), Some((coin, player)), None]
        );
    });
}

#[test]
fn collisions_lists_each_contact_once_and_finds_it_from_either_side() {
    let mut s = Scene::default();
    let ((a, b), far) = (pair(&mut s), s.trigger((99, 0), (1, 1)));
    let check = move |collisions: Collisions| {
        assert_eq!(collisions.iter().count(), 1);
        assert_eq!(collisions.get(b, a), collisions.get(a, b).map(|contact| contact.flipped()));
        assert!(collisions.contains(a, b) && !collisions.contains(a, far));
    };
    s.step().world().run_system_once(check).unwrap();
}

#[test]
fn a_second_contact_of_two_owners_is_not_their_first_while_layers_change() {
    each_unswept(|s| {
        let [a, _, c, _] = [0, 4, 100, 104].map(|x| s.spawn((x, 0), (8, 8), HitboxOwner));
        s.step();
        for entity in [a, c] {
            s.edit(entity).insert(CollisionLayers::new(1, 1));
        }
        let arm = s.spawn((4, 0), (2, 2), ChildOf(a));
        assert!(!s.step().starts_of(arm)[0].owners_started());
    });
}
