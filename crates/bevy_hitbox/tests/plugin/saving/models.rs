//! The components that make hitboxes from meshes.

use super::{registered, reloaded};
use crate::scene::*;

#[test]
fn the_rules_of_a_scene_are_saved() {
    let rules = HitboxesFromScene::default()
        .with_named("Lift", HitboxFromMesh::ConvexHull, Solid::Kinematic)
        .with_named("Lava", HitboxFromMesh::Cuboid, None)
        .without_named("Grass")
        .with_layers(CollisionLayers::new(1, 6));
    let mut s = registered();
    s.node((0, 0), (Name::new("Level"), rules.clone(), HitboxFromMesh::ConvexHull));
    let text = include_str!("../../fixtures/version_5.models.scn.ron");
    for mut s in reloaded(s, text, include_bytes!("../../fixtures/version_5.models.postcard")) {
        let mut all = s.world().query::<(&HitboxesFromScene, &HitboxFromMesh)>();
        assert_eq!(all.single(s.world()).unwrap(), (&rules, &HitboxFromMesh::ConvexHull));
    }
}
