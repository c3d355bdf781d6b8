//! The components that follow the art, as a saved world has them.

use bevy::{ecs::entity::EntityHashMap, world_serialization::serde::WorldDeserializer};

use super::Studio;
use crate::scene::*;

#[test]
fn those_saved_by_the_first_release_still_open() {
    let mut s = Studio::new();
    s.write("knight.hitboxes.ron", include_str!("../../fixtures/version_1.hitboxes.ron"));
    s.app.register_type::<ChildOf>();
    let registry = s.world().resource::<AppTypeRegistry>().clone();
    let seed =
        WorldDeserializer { type_registry: &registry.read(), load_from_path: &mut s.server() };
    let text = include_str!("../../fixtures/version_1.art.scn.ron");
    let saved = ron::Options::default().from_str_seed(text, seed).unwrap();
    saved.write_to_world(s.world(), &mut EntityHashMap::default()).unwrap();

    let world = s.world();
    let fit = *world.query::<&FitToSprite>().single(world).unwrap();
    assert_eq!(fit, FitToSprite::boxes(3).with_alpha_threshold(0.25).shrunk_by(1.0));
    assert_eq!(world.query::<&HitboxGroup>().single(world).unwrap().name(), "hurt");
    let sheet = world.query::<&HitboxFrames>().single(world).unwrap().0.clone();
    assert_eq!(s.wait_for(&sheet), Ok(()));
}
