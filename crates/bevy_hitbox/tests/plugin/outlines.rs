//! Capsules, polygons and polylines as hitboxes, and the mistakes that can be made with them.

use bevy_hitbox::{Explanation, GridError, explain};

use crate::{logs::one_warning, terrain::*};

/// A cup, open at the top.
const CUP: [Vec2; 8] = [
    vec2(-30.0, 0.0),
    vec2(30.0, 0.0),
    vec2(30.0, 60.0),
    vec2(20.0, 60.0),
    vec2(20.0, 10.0),
    vec2(-20.0, 10.0),
    vec2(-20.0, 60.0),
    vec2(-30.0, 60.0),
];

#[test]
fn a_concave_polygon_is_one_part_with_a_hollow_however_its_corners_are_listed() {
    let twice = Vec::from_iter(CUP.iter().flat_map(|&it| [it, it]));
    let lists =
        [CUP.to_vec(), CUP.into_iter().rev().collect(), [&CUP[..], &CUP[..1]].concat(), twice];
    for corners in lists {
        let mut s = Scene::default();
        let (cup, ball) = (s.node((0, 0), Hitbox::polygon(corners)), s.node((0, 30), BALL));
        assert_eq!(s.step().counts(), (0, 0));
        assert!(!explain(s.world(), cup, ball).in_contact());
        s.go(ball, (15, -15));
        let [start] = s.starts_of(ball)[..] else { panic!("{:?}", s.events) };
        assert_eq!(start.other_part.index(), Some(0));
    }
}

#[test]
fn a_polyline_blocks_from_both_sides_and_is_empty_inside() {
    let mut s = Scene::default();
    s.solid(Hitbox::polyline([
        vec2(0.0, -50.0),
        vec2(50.0, 0.0),
        vec2(0.0, 50.0),
        vec2(-50.0, 0.0),
        vec2(0.0, -50.0),
    ]));
    let [inner, outer] = [0, 100].map(|x| s.slider(BOX, (x, 0), ()));
    assert_eq!(s.totals, (0, 0));
    s.shift(inner, (500, 0)).go(outer, (-500, 0));
    s.assert_near(inner, (34, 0));
    s.assert_near(outer, (56, 0));
}

#[test]
fn a_capsule_scales_and_turns_only_if_it_is_rotating() {
    let mut s = Scene::default();
    let pose = Transform::from_scale(vec3(2.0, 3.0, 1.0))
        .with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    let [upright, lying] = [CAPSULE, CAPSULE.rotating()].map(|it| s.node((0, 0), (it, pose)));
    assert_eq!(s.step().bounds(upright).size().xy(), vec2(20.0, 50.0));
    assert!(s.bounds(lying).size().xy().abs_diff_eq(vec2(50.0, 20.0), 1e-4));
}

#[test]
fn bevys_primitives_convert() {
    assert_eq!(Hitbox::from(Capsule2d::new(5.0, 10.0)), CAPSULE);
    assert_eq!(Hitbox::from(Circle::new(10.0)), BALL);
    assert_eq!(Hitbox::from(Rectangle::new(12.0, 20.0)), BOX);
    assert_eq!(Hitbox::from(Capsule3d::new(1.0, 3.0)).size(), vec3(2.0, 5.0, 2.0));
    assert_eq!(Hitbox::from(Rhombus::new(4.0, 6.0)).size(), vec3(4.0, 6.0, 0.0));
}

#[test]
fn a_shrunken_polygon_keeps_its_middle() {
    let mut s = Scene::default();
    let cup = s.node((0, 0), Hitbox::polygon(CUP).shrunk_by(15.0));
    assert_eq!(s.step().bounds(cup), Bounds::from_corners(vec2(-15.0, 15.0), vec2(15.0, 45.0)));
}

#[test]
fn a_bad_outline_is_left_out_with_one_warning_that_says_why() {
    let bow_tie = [vec2(0.0, 0.0), vec2(9.0, 9.0), vec2(9.0, 0.0), vec2(0.0, 9.0)];
    let through_a_corner = [
        vec2(0.0, 0.0),
        vec2(4.0, 4.0),
        vec2(9.0, 9.0),
        vec2(9.0, -1.0),
        vec2(4.0, 4.0),
        vec2(0.0, 8.0),
    ];
    for (hitbox, cause) in [
        (Hitbox::polygon([]), "empty"),
        (Hitbox::polygon([Vec2::ZERO, Vec2::ONE, Vec2::splat(2.0)]), "empty"),
        (Hitbox::polyline([Vec2::ONE; 2]), "empty"),
        (Hitbox::polygon([Vec2::ZERO, Vec2::X, Vec2::NAN]), "not finite"),
        (Hitbox::polyline([Vec2::ZERO, Vec2::INFINITY]), "not finite"),
        (Hitbox::polygon(bow_tie), "crosses itself"),
        (Hitbox::compound([BOX, Hitbox::polygon(through_a_corner)]), "crosses itself"),
        (Hitbox::polygon((0..).map(|i| vec2(i as f32, 0.0))), "more than 131,072 corners"),
    ] {
        let mut s = Scene::default();
        let (bad, other) =
            (s.node((0, 0), (hitbox, Name::new("Rock"))), s.trigger((0, 0), (99, 99)));
        let warning = one_warning(|| _ = s.step().go(bad, (1, 0)));
        assert!(warning.contains("Rock") && warning.contains(cause), "{warning}");
        assert_eq!(
            (s.totals, explain(s.world(), bad, other)),
            ((0, 0), Explanation::BadShape(bad))
        );
    }
}

#[test]
fn a_slope_outside_its_cell_is_refused_and_a_bad_angle_is_warned_of() {
    let mut grid = TileGrid::new(UVec2::ONE, Vec2::ONE).unwrap();
    assert_eq!(
        grid.set(UVec2::ZERO, Tile::slope(0.0, 16.0)),
        Err(GridError::SlopeHeights(0.0, 16.0))
    );
    assert!(grid.set(UVec2::ZERO, Tile::slope(f32::NAN, 1.0)).is_err());
    let warning =
        one_warning(|| _ = Scene::default().walker(BOX, (0, 0), MaxSlope::degrees(f32::NAN)));
    assert!(warning.contains("MaxSlope"), "{warning}");
}

#[test]
fn the_way_out_from_deep_in_a_polygon_leads_past_its_outline() {
    [64, 1000].into_iter().for_each(leaves_a_disc_by_its_rim);
}

fn leaves_a_disc_by_its_rim(corners: u16) {
    let angle = |corner| f32::from(corner) / f32::from(corners) * std::f32::consts::TAU;
    let zone = Hitbox::polygon((0..corners).map(|it| Vec2::from_angle(angle(it)) * 100.0));
    let mut s = Scene::default();
    s.node((0, 0), zone.clone());
    s.step();
    for at in [vec3(60.0, 0.0, 0.0), vec3(-20.0, 35.0, 0.0), vec3(7.0, -81.0, 0.0)] {
        let (ball, pose) = (Hitbox::circle(2.0), Transform::from_translation(at));
        let back = zone.penetration(default(), &ball, pose).unwrap();
        let ways = [
            ball.penetration(pose, &zone, default()).map(|it| it.normal * it.depth).unwrap(),
            s.ask(|query| query.overlaps(&ball, pose, &default()))
                .iter()
                .map(|it| it.penetration.normal * it.penetration.depth)
                .sum(),
            -back.normal * back.depth,
        ];
        for way in ways {
            assert!(
                (way.length() - (102.0 - at.length())).abs() < 0.13 && (at + way).length() > 101.8,
                "{way} from {at}"
            );
        }
    }
}
