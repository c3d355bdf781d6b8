use crate::scene::{Side::*, *};

#[test]
fn a_box_leaves_along_the_smallest_axis() {
    each(|s| {
        let (wall, p) = (s.wall((0, 0), (20, 20)), s.body((-18, 14), (20, 20)));
        assert_eq!(s.step().at(p), (-20.0, 14.0));
        let [start] = s.starts_of(p)[..] else { panic!("{:?}", s.events) };
        assert_eq!(
            (start.other, start.normal, start.depth, start.blocks),
            (wall, s.side(Left).normal(), 2.0, true)
        );
    });
}

#[test]
fn ties_go_to_y_then_x_and_then_the_positive_way() {
    for (size, end) in [((16, 16), (0.0, 16.0)), ((16, 32), (16.0, 0.0))] {
        let mut s = Scene::default();
        s.wall((0, 0), size);
        let p = s.player((0, 0));
        assert_eq!(s.step().at(p), end);
    }
}

#[test]
fn a_cuboid_leaves_through_z_and_a_rectangle_never_does() {
    for (hitbox, end) in [
        (Hitbox::cuboid(4.0, 4.0, 4.0), vec3(1.0, 0.0, 4.0)),
        (Hitbox::rectangle(4.0, 4.0), vec3(4.0, 0.0, 3.5)),
    ] {
        let mut s = Scene::default();
        s.node((0, 0), (Hitbox::cuboid(4.0, 4.0, 4.0), Solid::Static));
        let p =
            s.node((0, 0), (hitbox.clone(), Solid::Dynamic, Transform::from_xyz(1.0, 0.0, 3.5)));
        assert_eq!(s.step().edit(p).get::<Transform>().unwrap().translation, end);
        assert_eq!(s.touching(p), [if hitbox.is_2d() { Left } else { Forward }]);
    }
}

#[test]
fn walking_over_a_floor_seam_keeps_its_speed() {
    each(|s| {
        let (first, _) = (s.wall((8, -8), (16, 16)), s.wall((24, -8), (16, 16)));
        let p = s.player((7.5, 8));
        assert_eq!(s.step().go(p, (1, -2)), (8.5, 8.0));
        assert_eq!(s.touching(p), [Below]);
        assert_eq!(s.edit(p).get::<Touching>().unwrap().get(Below), Some(first));
        assert_eq!((s.starts_of(p)[0].normal, s.starts_of(p)[0].depth), (Vec3::Y, 2.0));
    });
}

#[test]
fn sliding_down_a_wall_seam_keeps_its_speed() {
    each(|s| {
        s.wall((8, 8), (16, 16));
        s.wall((8, 24), (16, 16));
        let p = s.player((24, 24.5));
        assert_eq!(s.step().go(p, (-2, -1)), (24.0, 23.5));
        assert_eq!(s.touching(p), [Left]);
    });
}

#[test]
fn small_and_large_units_have_no_seams_either() {
    some(|s| {
        let units = [1.0, 32.0, 1.0 / 32.0].map(|unit| {
            let layers = CollisionLayers::new((unit * 32.0_f32) as u32, (unit * 32.0_f32) as u32);
            for i in 0..512 {
                s.spawn(
                    vec2(i as f32 + 0.5, -0.5) * unit,
                    Vec2::splat(unit),
                    (Solid::Static, layers),
                );
            }
            let p = s.body(vec2(0.5, 0.4) * unit, Vec2::splat(0.8 * unit));
            s.edit(p).insert(layers);
            (unit, p)
        });
        s.step();
        for _ in 0..4000 {
            units.iter().for_each(|&(unit, p)| _ = s.shift(p, vec2(0.125, -0.05) * unit));
            s.step();
            units.iter().for_each(|&(_, p)| assert_eq!(s.touching(p), [Below]));
        }
        units.iter().for_each(|&(unit, p)| assert_eq!(s.at(p), (500.5 * unit, 0.4 * unit)));
    });
}

#[test]
fn tiles_whose_tops_differ_by_rounding_are_one_floor() {
    each(|s| {
        for i in 0..40 {
            let height = 0.1 + 0.07 * (i % 7) as f32;
            s.wall((0.1 * i as f32, 0.7 - height / 2.0), (0.1, height));
        }
        let (p, mut x) = (s.body((0, 0.85), (0.3, 0.3)), 0.0);
        s.step();
        for _ in 0..100 {
            x += 0.03;
            assert_eq!(s.go(p, (0.03, if x < 1.5 { -0.02 } else { 0.0 })).0, x);
            assert_eq!(s.touching(p), [Below]);
        }
    });
}

#[test]
fn passing_corner_to_corner_is_no_contact() {
    each(|s| {
        s.wall((32, 16), (32, 32));
        let p = s.player((8, -8));
        assert_eq!(s.step().go(p, (-2, 2)), (6.0, -6.0));
        assert_eq!(s.totals, (0, 0));
    });
}

#[test]
fn whole_numbers_stay_whole() {
    each(|s| {
        s.wall((56, 24), (16, 16));
        let p = s.player((32, 24));
        assert_eq!(s.step().go(p, (10, 0)), (40.0, 24.0));
    });
}

#[test]
fn resting_keeps_its_bits_and_is_one_contact() {
    some(|s| {
        s.floor();
        let p = s.player((0, 8));
        s.step();
        (0..10_000).for_each(|_| assert_eq!(s.go(p, (0, -0.3)), (0.0, 8.0)));
        assert_eq!(s.totals, (1, 0));
    });
}

#[test]
fn landing_exactly_flush_touches_in_that_step() {
    each(|s| {
        s.floor();
        let p = s.player((0, 12));
        assert_eq!(s.step().touching(p), []);
        s.go(p, (0, -4));
        assert_eq!(s.touching(p), [Below]);
    });
}

#[test]
fn a_plus_shape_overlaps() {
    each(|s| {
        s.wall((1, 0), (4, 20));
        let p = s.body((0, 0), (20, 4));
        assert_eq!(s.step().at(p), (-11.0, 0.0));
    });
}

#[test]
fn a_body_sunk_in_a_corner_is_out_in_one_step() {
    each(|s| {
        s.floor();
        s.wall((16, 50), (16, 100));
        let p = s.player((1, 7));
        assert_eq!(s.step().at(p), (0.0, 8.0));
        assert_eq!(s.touching(p), [Below, Right]);
    });
}

#[test]
fn rounding_goes_away_from_the_solid() {
    for face in [16.0_f32, 1.0] {
        each(|s| {
            let block = s.wall((face - 0.5, 0.5), (1, 1));
            let p = s.body((face + 1.0, 0.9), (0.6, 1.8));
            s.step();
            for _ in 0..100 {
                s.go(p, (-0.25, 0));
                assert!(!s.bounds(p).overlaps(&s.bounds(block)));
            }
            assert!(s.at(p).0.to_bits().abs_diff((face + 0.3).to_bits()) <= 2);
            assert_eq!((s.touching(p), s.totals), (vec![Left], (1, 0)));
        });
    }
}

#[test]
fn a_buried_body_takes_the_nearest_free_position() {
    for solid in [Solid::Static, Solid::Kinematic] {
        each(|s| {
            for i in 0..81 {
                s.spawn((i % 9 * 8 - 32, i / 9 * 8 - 32), (8, 8), solid);
            }
            let (deep, shallow) = (s.player((11, 3)), s.body((-4, 45), (8, 32)));
            s.step();
            assert_eq!(
                (s.at(deep), s.at(shallow), s.crushes.len()),
                ((44.0, 3.0), (-4.0, 52.0), 0)
            );
        });
    }
}

#[test]
fn a_gap_that_is_too_narrow_keeps_a_body_out_and_one_that_fits_lets_it_in() {
    for (gap, end) in [(0.75, 0.0), (0.8, 1.0)] {
        each(|s| {
            s.wall((5.4, 16.3 + gap + 0.5), (10, 1));
            s.wall((5.4, 16.3 - 0.5), (10, 1));
            let p = s.body((0, 16.3 + gap / 2.0), (0.8, 0.8));
            s.step();
            (0..8).for_each(|_| _ = s.go(p, (0.125, 0)));
            assert!((s.at(p).0 - end).abs() < 1e-5 && s.crushes.is_empty(), "{:?}", s.at(p));
        });
    }
}

#[test]
fn a_solid_that_appears_on_a_resting_body_pushes_it_out() {
    each(|s| {
        let p = s.player((0, 0));
        s.step().step().wall((12, 0), (16, 64));
        assert_eq!(s.step().at(p), (-4.0, 0.0));
    });
}

#[test]
fn solids_left_out_of_blocked_by_only_report_and_cover_nothing() {
    each(|s| {
        s.spawn((0, -8), (200, 16), (Solid::Static, CollisionLayers::new(1, !0)));
        s.spawn((0, 8), (200, 16), (Solid::Static, CollisionLayers::new(2, !0)));
        let enemy = s.spawn((4, 8), (16, 16), (Solid::Dynamic, CollisionLayers::new(4, 8)));
        let p = s.player((0, 7));
        s.edit(p).insert(CollisionLayers::new(8, !0).with_blocked_by(1));
        assert_eq!(
            (s.step().at(p), s.at(enemy), s.touching(p)),
            ((0.0, 8.0), (4.0, 8.0), vec![Below])
        );
        assert_eq!(s.starts_of(p).iter().filter(|start| !start.blocks).count(), 2);
    });
}

#[test]
fn touching_follows_the_kind_of_solid() {
    let mut s = Scene::default();
    let (floor, p) = (s.floor(), s.spawn((0, 7), (16, 16), Solid::Kinematic));
    assert_eq!(s.step().counts(), (0, 0));
    *s.edit(p).get_mut().unwrap() = Solid::Dynamic;
    assert_eq!(s.step().touching(p), [Below]);
    assert!(!s.edit(floor).contains::<Touching>());
    s.edit(p).remove::<Solid>();
    assert_eq!((s.step().touching(p), s.counts()), (vec![], (0, 1)));
}
