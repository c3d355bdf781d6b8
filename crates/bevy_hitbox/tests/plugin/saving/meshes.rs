//! Hulls and meshes, and contacts that name a triangle.

use super::{registered, reloaded};
use crate::space::*;

/// A hull that stands on a mesh.
fn cave() -> Scene {
    let mut s = registered();
    let heights = [0.0, 0.5, 0.0, 0.25, 1.0, 0.0, 0.0, 0.5, 0.75];
    s.put(
        Vec3::ZERO,
        (Hitbox::height_field(heights, 3, Vec2::splat(8.0)), Solid::Static, Name::new("Floor")),
    );
    let barrel = s.hiker(Hitbox::wedge(1.0, 2.0, 1.0), vec3(2.0, 3.0, -1.0));
    s.edit(barrel).insert(Name::new("Barrel"));
    s.walk(barrel, Vec3::NEG_Y * 9.0);
    s
}

fn go_on(mut s: Scene) -> (Hitbox, Vec3, Option<usize>) {
    let barrel = s.world().query_filtered::<Entity, With<Ground>>().single(s.world()).unwrap();
    let triangle = s.contacts_of(barrel)[0].other_part.triangle();
    let end = s.walk(barrel, Vec3::X * 0.5);
    assert!(s.counts() == (0, 0) && s.ground(barrel).normal().is_some() && triangle.is_some());
    (s.edit(barrel).get::<Hitbox>().unwrap().clone(), end, triangle)
}

#[test]
fn hulls_and_meshes_go_on_after_a_load_as_they_would_have() {
    let expected = go_on(cave());
    let text = include_str!("../../fixtures/version_5.meshes.scn.ron");
    let bytes = include_bytes!("../../fixtures/version_5.meshes.postcard");
    for s in reloaded(cave(), text, bytes) {
        assert_eq!(go_on(s), expected);
    }
}
