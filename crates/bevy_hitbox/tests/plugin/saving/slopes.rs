//! Slopes, snapping, and platforms that turn.

use super::{registered, reloaded};
use crate::terrain::*;

/// A walker that is about to step down a slope of tiles, and a rider on a platform that is about to turn.
fn hills() -> Scene {
    let (mut s, name) = (registered(), Name::new);
    let mut grid = TileGrid::new(uvec2(3, 1), Vec2::splat(32.0)).unwrap();
    for (tile, x) in
        [Tile::slope(1.0, 0.5), Tile::one_way_slope(0.5, 0.0), Tile::ceiling_slope(1.0, 0.75)]
            .into_iter()
            .zip(0..)
    {
        grid.set(uvec2(x, 0), tile).unwrap();
    }
    s.node((0, 0), (name("Tiles"), grid));
    s.node(
        (500, 0),
        (
            name("Line"),
            Hitbox::compound([Hitbox::polyline(HILL), Hitbox::capsule(1.0, 2.0)]),
            Solid::Static,
        ),
    );
    let plank = Hitbox::polygon([vec2(-50.0, 0.0), vec2(0.0, -9.0), vec2(50.0, 0.0)]);
    s.node((0, 100), (name("Seesaw"), plank, Solid::Kinematic, MovingPlatform));
    s.walker(CAPSULE, (40, 110), name("Rider"));
    s.walker(BOX, (14, 38), name("Walker"));
    s
}

/// Where the walker and the rider end.
fn go_on(mut s: Scene) -> [(f32, f32); 2] {
    let mut named = s.world().query::<(Entity, &Name)>();
    let [seesaw, walker, rider] = ["Seesaw", "Walker", "Rider"]
        .map(|name| named.iter(s.world()).find(|it| it.1.as_str() == name).unwrap().0);
    s.edit(seesaw).get_mut::<Transform>().unwrap().rotation =
        Quat::from_xyzw(0.0, 0.0, -0.1, 0.99_f32.sqrt());
    s.go(walker, (4, 0));
    assert_eq!(s.counts(), (0, 0));
    s.assert_stands(walker, (18, 36));
    assert_eq!(s.ground(rider).entity(), Some(seesaw));
    assert!(s.ground(rider).carried().y < -7.0);
    [s.at(walker), s.at(rider)]
}

#[test]
fn snap_and_a_turning_platform_act_in_the_first_step_after_a_load() {
    let expected = go_on(hills());
    let text = include_str!("../../fixtures/version_5.slopes.scn.ron");
    let bytes = include_bytes!("../../fixtures/version_5.slopes.postcard");
    for s in reloaded(hills(), text, bytes) {
        assert_eq!(go_on(s), expected);
    }
}
