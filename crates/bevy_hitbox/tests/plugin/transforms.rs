use std::f32::consts::{FRAC_PI_2, PI};

use bevy::ecs::entity_disabling::Disabled;

use crate::{logs::warnings, scene::*};

#[test]
fn a_child_meets_things_in_the_step_in_which_an_ancestor_moves() {
    each_unswept(|s| {
        let root = s.node((0, 0), ());
        let parent = s.node((0, 0), ChildOf(root));
        let child = s.spawn((12, 0), (8, 8), ChildOf(parent));
        s.trigger((28, 0), (8, 8));
        s.step().go(root, (10, 0));
        assert_eq!(s.starts_of(child)[0].depth, 2.0);
    });
}

#[test]
fn a_child_follows_its_owners_push_out_in_the_same_step() {
    each(|s| {
        let (floor, p) = (s.floor(), s.player((0, 8)));
        let head = s.spawn((0, 10), (4, 4), ChildOf(p));
        s.spawn((0, -7), (4, 2), ChildOf(p));
        s.step();
        for _ in 0..3 {
            s.go(p, (0, -3));
            assert_eq!((s.bounds(head).center().y, s.contacts_of(floor).len()), (18.0, 1));
        }
    });
}

#[test]
fn a_hitbox_spawned_in_mid_frame_is_never_at_the_origin() {
    let mut s = Scene::default();
    s.app.add_plugins(TransformPlugin).add_systems(Update, |mut commands: Commands| {
        commands.spawn((
            Hitbox::rectangle(10.0, 10.0),
            Solid::Static,
            Transform::from_xyz(0.0, -100.0, 0.0),
        ));
    });
    s.trigger((0, 0), (10, 10));
    assert_eq!(s.step().step().totals, (0, 0));
    assert_eq!(s.world().resource::<HitboxTrees>().static_tree().len(), 2);
}

#[test]
fn a_mirrored_or_turned_parent_mirrors_its_children() {
    let at = Transform::from_xyz(100.0, 0.0, 0.0);
    for parent in [at.with_scale(vec3(-1.0, 1.0, 1.0)), at.with_rotation(Quat::from_rotation_y(PI))]
    {
        for cuboids in [false, true] {
            let mut s = Scene::new(Variant { cuboids, ..default() });
            let parent = s.node((0, 0), (parent, s.hitbox((8, 8)).with_offset(Vec3::X * 12.0)));
            let child = s.spawn((12, 0), (8, 8), ChildOf(parent));
            for bounds in [s.step().bounds(child), s.bounds(parent)] {
                assert_eq!((bounds.min.x, bounds.max.x), (84.0, 92.0));
            }
        }
    }
}

#[test]
fn scale_applies_and_rotation_turns_only_the_offset() {
    let mut s = Scene::default();
    let transform =
        Transform::from_rotation(Quat::from_rotation_z(FRAC_PI_2)).with_scale(Vec3::splat(2.0));
    let e = s.node((0, 0), (Hitbox::rectangle(-8.0, 2.0).with_offset(Vec3::X * 10.0), transform));
    let bounds = s.step().bounds(e);
    assert!(
        bounds.center().abs_diff_eq(Vec3::Y * 20.0, 1e-5)
            && bounds.size().xy().abs_diff_eq(vec2(16.0, 4.0), 1e-5)
    );
}

#[test]
fn a_rectangle_ignores_z_and_keeps_it() {
    let mut s = Scene::default();
    let flat = |z| Transform::from_xyz(0.0, 6.0, z).with_scale(vec3(1.0, 1.0, 0.0));
    let (_, level) = (s.floor(), s.node((0, 0), flat(900.0)));
    let p = s.spawn(
        (0, 0),
        (16, 16),
        (Solid::Dynamic, ChildOf(level), flat(-3.0).with_translation(Vec3::Z * 5.0)),
    );
    assert_eq!(s.step().edit(p).get::<Transform>().unwrap().translation, vec3(0.0, 2.0, 5.0));
}

#[test]
fn a_body_under_an_awkward_parent_rests_outside_the_floor_and_keeps_its_bits() {
    for (i, turn) in (0..24).zip([0.0, 0.0, FRAC_PI_2].into_iter().cycle()) {
        let mut s = Scene::new(Variant { swept: i % 2 == 0, ..default() });
        let scale = Vec3::splat(0.3 + 0.37 * i as f32);
        let place = Transform::from_xyz(0.0, -123.4 * i as f32, 0.0)
            .with_scale(scale)
            .with_rotation(Quat::from_rotation_z(turn));
        let (floor, level) = (s.wall((0, -7.7), (200, 16)), s.node((0, 0), place));
        let to_local = place.compute_affine().inverse();
        let p = s.body(to_local.transform_point3(Vec3::Y * 8.0).xy(), Vec2::splat(16.0) / scale.x);
        s.edit(p).insert(ChildOf(level));
        let gravity = to_local.transform_vector3(Vec3::NEG_Y).xy();
        let rest = s.step().go(p, gravity);
        for _ in 0..20 {
            assert!(s.go(p, gravity) == rest || turn != 0.0);
            assert!(!s.bounds(p).overlaps(&s.bounds(floor)));
        }
        assert_eq!((s.touching(p), s.totals), (vec![Side::Below], (1, 0)));
    }
}

#[test]
fn a_disabled_parent_still_places_its_children() {
    let mut s = Scene::default();
    let parent = s.node((50, 0), Disabled);
    let child = s.spawn((1, 0), (2, 2), ChildOf(parent));
    s.step().go(parent, (10, 0));
    assert_eq!(s.bounds(child).center().x, 61.0);
    s.edit(child).remove::<ChildOf>();
    assert_eq!(s.step().bounds(child).center().x, 1.0);
}

#[test]
fn moving_a_static_solid_is_correct() {
    each(|s| {
        let (wall, p) = (s.wall((40, 0), (16, 64)), s.player((0, 0)));
        s.step().go(wall, (-28, 0));
        assert_eq!(s.at(p), (-4.0, 0.0));
    });
}

#[test]
fn a_clone_is_a_hitbox_of_its_own() {
    let mut s = Scene::default();
    let a = s.trigger((0, 0), (8, 8));
    let b = s.step().edit(a).clone_and_spawn();
    assert_eq!(s.step().counts(), (1, 0));
    s.edit(a).despawn();
    assert_eq!((s.step().counts(), s.bounds(b).size().x), ((0, 1), 8.0));
}

#[test]
fn a_hitbox_of_no_width_overlaps_only_from_inside() {
    each_unswept(|s| {
        let (a, lines) =
            (s.trigger((0, 0), (10, 10)), [2, 5, 6].map(|x| s.trigger((x, 0), (0, 4))));
        assert_eq!((s.step().counts(), s.starts_of(a)[0].other), ((1, 0), lines[0]));
    });
}

#[test]
fn a_hitbox_that_is_not_finite_is_left_out_with_one_warning() {
    for bad in [f32::NAN, f32::INFINITY] {
        each_unswept(|s| {
            for x in [0, 4] {
                s.trigger((x, 0), (10, 10));
            }
            let third = s.spawn((bad, 0), (10, 10), Name::new("Third"));
            let logged = warnings(|| (0..3).for_each(|_| _ = s.go(third, (0, 1))));
            assert_eq!(s.totals, (1, 0));
            assert!(
                logged.len() == 1 && logged[0].contains(&format!("{third} (Third)")),
                "{logged:?}"
            );
            s.edit(third).insert(Transform::IDENTITY);
            assert_eq!(s.step().counts(), (2, 0));
            s.go(third, (bad, 0));
            assert_eq!(s.counts(), (0, 2));
        });
    }
}

#[test]
fn a_loop_of_parents_is_left_out_with_a_warning() {
    let (square, corner) = (Hitbox::rectangle(4.0, 4.0), Vec2::ZERO);
    for hitbox in [square.clone(), square.rotating(), Hitbox::triangle(corner, Vec2::X, Vec2::Y)] {
        let mut s = Scene::default();
        s.floor();
        let a = s.node((0, 0), ());
        let b = s.node((0, 0), (hitbox, Solid::Dynamic, ChildOf(a)));
        s.edit(a).insert(ChildOf(b));
        assert_eq!((warnings(|| _ = s.step().step()).len(), s.totals), (1, (0, 0)));
    }
}

#[test]
fn one_that_falls_out_of_the_world_costs_the_rest_nothing() {
    each(|s| {
        (0..400).for_each(|i| _ = s.trigger((i % 20 * 9, i / 20 * 9), (10, 10)));
        let faller = s.player((0, -100));
        let tests =
            |s: &mut Scene| s.world().resource::<HitboxTrees>().dynamic_tree().pairs().node_tests();
        let before = tests(s.step());
        for fall in [-1e10_f32, -3e38] {
            assert!(s.go(faller, (0, fall)).1 <= fall);
            assert!(s.step().counts() == (0, 0) && tests(s) < before * 3 / 2);
        }
    });
}
