use bevy::ecs::entity_disabling::Disabled;

use crate::scene::*;

fn shot(s: &mut Scene, size: i32) -> Entity {
    s.spawn((0, 0), (size, size), Swept)
}

#[test]
fn a_thin_wall_stops_any_speed() {
    for (width, speed, end) in
        [(2, 100.0, 47.0), (2, 51.0, 47.0), (0, 100.0, 48.0), (2, 3e38_f32, 47.0)]
    {
        each_swept(|s| {
            s.wall((50, 0), (width, 100));
            let p = s.body((0, 0), (4, 4));
            assert_eq!(s.step().go(p, (speed, 0)), (end, 0.0));
            assert_eq!(
                (s.touching(p), s.starts_of(p)[0].fraction),
                (vec![Side::Right], end / speed)
            );
        });
    }
}

#[test]
fn a_shot_reports_what_it_crosses_in_order_and_keeps_no_contact() {
    each_swept(|s| {
        let (far, near, bullet) =
            (s.trigger((60, 0), (4, 20)), s.wall((30, 0), (4, 20)), shot(s, 2));
        s.step().go(bullet, (100, 0));
        let hits = Vec::from_iter(
            s.starts_of(bullet)
                .iter()
                .map(|hit| (hit.other, hit.fraction, s.mirror(hit.point.xy()), hit.normal)),
        );
        let normal = s.side(Side::Left).normal();
        assert_eq!(
            hits,
            [(near, 0.27, vec2(28.0, 0.0), normal), (far, 0.57, vec2(58.0, 0.0), normal)]
        );
        assert_eq!(
            (s.counts(), s.contacts_of(bullet), s.step().counts()),
            ((2, 2), vec![], (0, 0))
        );
    });
}

#[test]
fn a_diagonal_shot_misses_what_is_only_in_its_bounding_box() {
    each_swept(|s| {
        let (_, bullet) = (s.trigger((20, 0), (4, 4)), shot(s, 2));
        s.step().go(bullet, (20, 20));
        assert_eq!(s.totals, (0, 0));
    });
}

#[test]
fn a_fast_shot_that_despawns_itself_hits_only_the_first_target() {
    each_swept(|s| {
        let (targets, bullet) = ([60, 30].map(|x| s.trigger((x, 0), (4, 20))), shot(s, 2));
        targets.iter().for_each(|&target| s.listen(target));
        s.edit(bullet).observe(despawn_self);
        s.step().shift(bullet, (100, 0)).step().step();
        assert_eq!(
            Vec::from_iter(s.heard().iter().map(|event| (event.entity, event.started()))),
            [(targets[1], true), (targets[1], false)]
        );
    });
}

#[test]
fn a_shot_counts_the_path_of_its_target() {
    for (start, fraction) in [(-50, Some(0.48)), (0, None), (-100, None)] {
        each_swept(|s| {
            let (target, bullet) = (s.spawn((50, start), (2, 2), Swept), shot(s, 2));
            s.step().shift(target, (0, 100)).go(bullet, (100, 0));
            assert_eq!(s.starts_of(bullet).first().map(|hit| hit.fraction), fraction);
            assert_eq!(s.counts().0, s.counts().1);
        });
    }
}

#[test]
fn a_swept_hitbox_at_rest_is_crossed_by_a_kinematic_solid() {
    each_swept(|s| {
        let (blade, target) = (s.spawn((-50, 0), (2, 2), Solid::Kinematic), shot(s, 2));
        s.step().go(blade, (100, 0));
        assert_eq!((s.starts_of(target)[0].fraction, s.counts()), (0.48, (1, 1)));
    });
}

#[test]
fn a_shot_of_no_size_does_not_slip_along_a_seam() {
    each_swept(|s| {
        for y in [-8, 8] {
            s.wall((50, y), (16, 16));
        }
        let (bullet, pellet) = (shot(s, 0), s.body((10, 0), (0, 0)));
        s.step().shift(bullet, (100, 0));
        assert_eq!((s.go(pellet, (100, 0)), s.starts_of(bullet)[0].fraction), ((42.0, 0.0), 0.42));
        assert_eq!(s.go(pellet, (100, 0)), (42.0, 0.0));
    });
}

#[test]
fn what_is_crossed_is_judged_on_the_path_after_sliding() {
    each_swept(|s| {
        let floor = s.floor();
        let (_, on_slide) = (s.trigger((60, -30), (4, 4)), s.trigger((50, 2), (4, 4)));
        s.trigger((40, 26), (4, 4));
        let p = s.player((0, 28));
        assert_eq!(s.step().go(p, (80, -80)), (80.0, 8.0));
        assert_eq!(
            Vec::from_iter(s.starts_of(p).iter().map(|hit| (hit.other, hit.fraction))),
            [(floor, 0.25), (on_slide, 0.5)]
        );
    });
}

#[test]
fn a_wall_that_is_slid_off_starts_and_ends_in_one_step() {
    each_swept(|s| {
        s.wall((20, 0), (8, 8));
        let p = s.player((0, 0));
        assert_eq!(s.step().go(p, (80, 40)), (8.0, 40.0));
        assert!(s.counts() == (1, 1) && s.events[0].blocks && s.touching(p).is_empty());
    });
}

#[test]
fn a_teleport_arrives_with_no_event_and_lasts_one_step() {
    each_swept(|s| {
        s.trigger((50, 0), (10, 10));
        s.wall((70, 0), (4, 100));
        let p = s.body((0, 0), (2, 2));
        s.spawn((0, 20), (2, 2), (Swept, ChildOf(p)));
        s.step();
        for (by, end) in [(100, 100.0), (-100, 0.0), (100, 100.0)] {
            s.edit(p).insert(Teleport);
            assert_eq!((s.go(p, (by, 0)), s.totals), ((end, 0.0), (0, 0)));
        }
        assert!(!s.edit(p).contains::<Teleport>());
        assert_eq!(s.go(p, (-100, 0)), (73.0, 0.0));
    });
}

#[test]
fn a_teleport_counts_in_each_step_while_other_things_are_pushed() {
    for is_on_parent in [false, true] {
        let mut s = Scene::default();
        s.floor();
        s.wall((70, 100), (4, 100));
        let (parent, faller) = (s.node((0, 0), ()), s.player((0, 8)));
        let p = s.spawn((0, 100), (2, 2), (Solid::Dynamic, Swept, ChildOf(parent)));
        s.step();
        for (by, end) in [(100, 100.0), (-100, 0.0), (100, 100.0)] {
            s.shift(faller, (0, -2)).edit(if is_on_parent { parent } else { p }).insert(Teleport);
            assert_eq!(s.go(p, (by, 0)), (end, 100.0));
        }
    }
}

#[test]
fn a_teleport_on_a_disabled_parent_lasts_one_step_too() {
    let mut s = Scene::default();
    let parent = s.node((0, 0), (Disabled, Teleport));
    let (bullet, _) = (s.spawn((0, 0), (2, 2), (Swept, ChildOf(parent))), s.wall((50, 0), (2, 20)));
    s.step().go(bullet, (100, 0));
    assert_eq!((s.edit(parent).contains::<Teleport>(), s.counts()), (false, (1, 1)));
}

#[test]
fn a_teleport_from_an_observer_applies_to_the_next_step() {
    let mut s = Scene::new(Variant { swept: true, ..default() });
    let (portal, _, p) =
        (s.trigger((20, 0), (4, 4)), s.wall((70, 0), (4, 100)), s.body((0, 0), (2, 2)));
    s.edit(portal).observe(|hit: On<CollisionEvent>, mut commands: Commands| {
        if hit.started() {
            commands.entity(hit.other).insert((Teleport, Transform::from_xyz(100.0, 0.0, 0.0)));
        }
    });
    s.step().go(p, (20, 0));
    assert_eq!(s.step().at(p), (100.0, 0.0));
}

#[test]
fn enabling_reparenting_offsets_and_scale_start_no_path() {
    type Jump = fn(&mut Scene, Entity, Entity);
    let jumps: [Jump; 5] = [
        |s, e, _| {
            s.edit(e).insert(Disabled);
            s.step().shift(e, (100, 0)).edit(e).remove::<Disabled>();
        },
        |s, e, _| {
            let elsewhere = s.node((100, 0), ());
            s.edit(e).insert(ChildOf(elsewhere));
        },
        |s, _, parent| {
            let elsewhere = s.node((100, 0), ());
            s.edit(parent).insert(ChildOf(elsewhere));
        },
        |s, e, _| s.edit(e).get_mut::<Hitbox>().unwrap().set_offset(Vec3::X * 100.0),
        |s, _, parent| s.edit(parent).get_mut::<Transform>().unwrap().scale.x = -1.0,
    ];
    for jump in jumps {
        let mut s = Scene::default();
        let (_, parent) = (s.trigger((0, 0), (10, 10)), s.node((0, 0), ()));
        let e = s.spawn((-50, 0), (2, 2), (Swept, ChildOf(parent)));
        jump(s.step(), e, parent);
        assert_eq!((s.step().bounds(e).center().x, s.totals), (50.0, (0, 0)));
    }
}

#[test]
fn a_refresh_advances_no_path() {
    each_swept(|s| {
        s.wall((50, 0), (2, 100));
        let p = s.body((0, 0), (4, 4));
        refresh_hitboxes(s.step().shift(p, (100, 0)).world());
        assert_eq!((s.contacts_of(p), s.go(p, (1, 0))), (vec![], (47.0, 0.0)));
    });
}

#[test]
fn a_body_that_grows_into_the_floor_neither_falls_through_nor_snags() {
    each_swept(|s| {
        (0..8).for_each(|i| _ = s.wall((i * 16, -1), (16, 2)));
        let p = s.player((0, 8));
        s.step().edit(p).get_mut::<Hitbox>().unwrap().set_size(vec3(16.0, 18.0, 1e4));
        assert_eq!(s.go(p, (40, -50)), (40.0, 9.0));
    });
}

#[test]
fn step_up_climbs_a_low_ledge_with_room_on_top() {
    for (ledge, ceiling, height, end) in [
        (4, 99, 8, (20.0, 12.0)),
        (5, 99, 8, (8.0, 8.0)),
        (4, 19, 8, (8.0, 8.0)),
        (4, 99, 10, (8.0, 9.0)),
    ] {
        each_swept(|s| {
            s.floor();
            s.wall((66, 1), (100, 2));
            s.wall((66, ledge - 1), (100, 2));
            s.wall((0, ceiling + 1), (400, 2));
            let p = s.player((0, height));
            s.edit(p).insert(StepUp(4.0));
            assert_eq!(s.step().go(p, (20, -1)), end);
        });
    }
}

#[test]
fn step_up_takes_a_whole_staircase_in_one_move() {
    each_swept(|s| {
        (0..6).for_each(|i| _ = s.wall((i * 20, i * 3 - 10), (20, 20)));
        let p = s.body((0, 4), (8, 8));
        s.edit(p).insert(StepUp(3.0));
        assert_eq!((s.step().go(p, (100, -1)), s.touching(p)), ((100.0, 19.0), vec![Side::Below]));
    });
}

#[test]
fn a_jump_is_nudged_round_a_corner_that_it_barely_clips() {
    for (x, sideways, end) in
        [(3, 0, (0.0, 20.0)), (4, 0, (4.0, 4.0)), (1, 1, (2.0, 4.0)), (3, -5, (-2.0, 20.0))]
    {
        each_swept(|s| {
            s.wall((16, 20), (16, 16));
            let p = s.player((x, 0));
            s.edit(p).insert(CornerNudge(3.0));
            assert_eq!(s.step().go(p, (sideways, 20)), end);
        });
    }
}
