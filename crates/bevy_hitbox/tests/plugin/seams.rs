//! Solids that abut act as one surface, to paths, rays and casts.

use crate::terrain::*;

/// A slope of 1 in 2, with a joint every 8 units.
fn jointed_slope() -> Vec<Vec2> {
    Vec::from_iter((-10..=20).map(|i| vec2(8.0, 4.0) * i as f32))
}

#[test]
fn a_box_that_slides_over_the_joints_of_a_slope_meets_only_the_slope() {
    for by in [vec2(5.0, 0.0), vec2(0.0, -10.0), vec2(10.0, -10.0)] {
        on_ground(&jointed_slope(), |s| {
            let (body, along) = (s.slider(BOX, (34, 30), ()), by.project_onto(vec2(2.0, 1.0)));
            for step in 1..=16 {
                s.go(body, by);
                s.assert_near(body, vec2(34.0, 30.0) + along * step as f32);
                let contacts = s.contacts_of(body);
                assert!(!contacts.is_empty());
                contacts
                    .iter()
                    .for_each(|it| assert_along(Some(s.mirror(it.normal.xy())), (-1, 2)));
            }
        });
    }
}

#[test]
fn rays_and_casts_at_the_joints_of_a_floor_or_a_slope_get_its_normal() {
    for rise in [0.0, 4.0] {
        let joints = Vec::from_iter((-10..=10).map(|i| vec2(8.0, rise) * i as f32));
        on_ground(&joints, |s| {
            s.step();
            let all = &HitboxFilter::all();
            for (&joint, way) in joints[4..17]
                .iter()
                .flat_map(|it| [0.0, 1.0, -0.5, 3.0].map(|x| (it, vec2(x, -1.0))))
            {
                let (ray, corner, way) =
                    (s.mirror(joint - 4.0 * way), s.mirror(vec2(-2.0, 2.0)), s.mirror(way));
                let hits = s.ask(|q| {
                    [
                        q.ray(ray, way, 99.0, all),
                        q.cast_box(ray + corner, Vec2::splat(4.0), way, 99.0, all),
                    ]
                });
                for hit in hits {
                    assert!((hit.unwrap().distance - 4.0 * way.length()).abs() < 1e-4, "{hit:?}");
                    assert_along(hit.and_then(|hit| hit.normal).map(|it| s.mirror(it)), (-rise, 8));
                }
            }
        });
    }
}

#[test]
fn a_ray_that_starts_on_a_covered_face_starts_inside() {
    let mut s = Scene::default();
    s.block((-16, -16), (0, 0));
    s.block((0, -16), (16, 0));
    let normals = s.step().ask(|q| {
        [-16.0, 0.0].map(|x| q.ray(vec2(x, -8.0), Dir2::X, 9.0, &default()).unwrap().normal)
    });
    assert_eq!(normals, [Some(Vec2::NEG_X), None]);
}

#[test]
fn a_box_that_is_moved_while_sunk_in_the_ground_meets_only_what_sticks_out() {
    on_ground(&Vec::from_iter((0..12).map(|i| vec2(16.0 * i as f32, 0.0))), |s| {
        s.block((100, -8), (116, 16));
        let (from, by) = (s.mirror(vec2(20.0, 7.0)), s.mirror(vec2(150.0, 0.0)));
        let moved = s
            .step()
            .ask(|q| q.move_box(from, Vec2::splat(16.0), by, &default(), |_, _| Response::Slide));
        assert_eq!((s.mirror(moved.center), moved.hits.len()), (vec2(92.0, 7.0), 1));
    });
}

#[test]
fn wall_pieces_that_are_turned_by_quarters_make_no_seam() {
    let mut s = Scene::default();
    for turns in 0..4 {
        let turn = Quat::from_rotation_z(turns as f32 * std::f32::consts::FRAC_PI_2);
        let pose = Transform::from_xyz(64.0 * turns as f32, -32.0, 0.0).with_rotation(turn);
        s.node((0, 0), (Hitbox::rectangle(64.0, 64.0).rotating(), Solid::Static, pose));
    }
    let body = s.slider(Hitbox::rectangle(0.5, 0.5), (0.0, 0.25), ());
    (0..50).for_each(|_| _ = s.go(body, (4, -1)));
    s.assert_near(body, (200.0, 0.25));
}

#[test]
fn no_ray_leaks_through_the_corners_of_a_closed_polyline() {
    let corners =
        Vec::from_iter((0..=200).map(|i| Vec2::from_angle((i % 200) as f32 * 0.031_415) * 100.0));
    for at in [10.3, 1000.3].map(Vec2::splat) {
        let mut s = Scene::default();
        s.node(at, Hitbox::polyline(corners.clone()));
        let leaks = s
            .step()
            .ask(|q| corners.iter().filter(|&&way| !q.ray_any(at, way, 200.0, &default())).count());
        assert_eq!(leaks, 0);
    }
}

#[test]
fn no_joint_of_a_one_way_slope_catches_a_box_that_falls_through_it() {
    for (x, swept) in (0..32).flat_map(|x| [(20 + x, true), (20 + x, false)]) {
        let mut s = Scene::default();
        s.node(
            (0, 0),
            (
                Hitbox::polyline((0..=4).map(|i| Vec2::splat(16.0 * i as f32))),
                Solid::Static,
                OneWay::default(),
            ),
        );
        let body = s.walker(BOX, (x, x + 16), DropThrough);
        if !swept {
            s.edit(body).remove::<Swept>();
        }
        s.go(body, (0, -1));
        s.edit(body).remove::<DropThrough>();
        for fallen in 2..30 {
            assert_eq!(
                (s.go(body, (0, -1)), s.ground_normal(body)),
                ((x as f32, (x + 16 - fallen) as f32), None)
            );
        }
    }
}

#[test]
fn a_walker_that_is_sunk_near_a_bend_comes_straight_up() {
    on_ground(&HILL, |s| {
        for x in 66..90 {
            let body = s.walker(
                BOX,
                (x, 66.0_f32.min(0.75 * x as f32 + 10.5)),
                CollisionLayers::new(2, 1),
            );
            assert_eq!(s.at(body).0, x as f32);
        }
    });
}
