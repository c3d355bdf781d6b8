use std::f32::consts::FRAC_PI_2;

use hitbox_tree::{glam::*, *};

use crate::square;

fn way_out(a: Bounds, b: Bounds) -> (Vec3, f32) {
    let penetration = a.penetration(&b).unwrap();
    (penetration.normal, penetration.depth)
}

#[test]
fn the_constructors_agree_whatever_the_signs() {
    let bounds = Bounds { min: vec3(1.0, 2.0, 3.0), max: vec3(3.0, 6.0, 9.0) };
    assert_eq!(Bounds::from_corners(vec3(3.0, 2.0, 9.0), vec3(1.0, 6.0, 3.0)), bounds);
    assert_eq!(Bounds::from_center_size(vec3(2.0, 4.0, 6.0), vec3(-2.0, 4.0, 6.0)), bounds);
    assert_eq!(Bounds::from_corner_size(vec3(3.0, 2.0, 3.0), vec3(-2.0, 4.0, 6.0)), bounds);
    assert_eq!(Bounds::from_corners(vec2(1.0, 2.0), vec2(3.0, 6.0)), bounds.to_rectangle());
}

#[test]
fn a_nan_corner_is_not_hidden() {
    assert!(!Bounds::from_corners(vec2(f32::NAN, 0.0), Vec2::ONE).is_finite());
    assert!(!Bounds::from_corners(Vec2::ONE, vec2(f32::NAN, 0.0)).is_finite());
}

#[test]
fn a_shared_edge_or_corner_touches_and_does_not_overlap() {
    let a = square(0.0, 0.0, 10.0);
    for b in [square(10.0, 0.0, 10.0), square(10.0, -10.0, 10.0)] {
        assert!(a.touches(&b) && !a.overlaps(&b));
        assert_eq!(a.penetration(&b), None);
    }
}

#[test]
fn depth_is_the_distance_to_get_out() {
    assert_eq!(way_out(square(-18.0, 14.0, 20.0), square(0.0, 0.0, 20.0)), (Vec3::NEG_X, 2.0));
    assert_eq!(way_out(square(3.0, 0.0, 2.0), square(0.0, 0.0, 20.0)), (Vec3::X, 8.0));
}

#[test]
fn ties_go_to_y_then_x_then_z_and_then_up() {
    let same = |size: Vec3| Bounds::from_center_size(Vec3::ZERO, size);
    for (size, normal) in
        [(Vec3::ONE, Vec3::Y), (vec3(1.0, 2.0, 1.0), Vec3::X), (vec3(2.0, 2.0, 1.0), Vec3::Z)]
    {
        assert_eq!(way_out(same(size), same(size)), (normal, 1.0));
    }
}

#[test]
fn a_rectangle_meets_a_box_at_any_z_and_never_leaves_through_it() {
    let far = Bounds::from_center_size(vec3(1.0, 0.0, f32::MAX / 2.0), vec3(4.0, 4.0, 0.0));
    assert_eq!(way_out(far, square(0.0, 0.0, 4.0)), (Vec3::X, 3.0));
}

#[test]
fn shapes_give_their_bounds_at_a_pose() {
    let pose = Pose::at(vec3(10.0, 0.0, 0.0)).with_rotation(Quat::from_rotation_z(FRAC_PI_2));
    let turned = BoxShape { size: vec3(8.0, 2.0, 4.0) }.bounds_at(pose);
    assert!(turned.min.abs_diff_eq(vec3(9.0, -4.0, -2.0), 1e-5));
    assert!(turned.max.abs_diff_eq(vec3(11.0, 4.0, 2.0), 1e-5));
    let sphere = SphereShape { radius: 2.0 }.bounds_at(pose);
    assert_eq!(sphere, Bounds::from_corners(vec3(8.0, -2.0, -2.0), vec3(12.0, 2.0, 2.0)));
}
