//! Ups, the hits of a move, and a grid that is turned.

use super::{registered, reloaded};
use crate::scene::*;

/// A walker that hangs under a turned grid, and one under a one-way that blocks from below.
fn ceiling() -> Scene {
    let (mut s, name) = (registered(), Name::new);
    let up = Up(Dir3::new(vec3(0.6, -0.8, 0.0)).unwrap());
    let mut grid = TileGrid::new(uvec2(8, 1), Vec2::splat(16.0)).unwrap();
    grid.fill(uvec2(0, 0), uvec2(7, 0), Tile::SOLID).unwrap();
    let ship = s.node((0, 0), (name("Ship"), grid, Solid::Kinematic, MovingPlatform));
    s.pose(ship).rotation = up.rotation();
    let body = (Hitbox::circle(4.0), Solid::Dynamic, MaxSlope::degrees(30.0), MoveHits::default());
    let start = up.rotation() * vec3(40.0, 21.0, 0.0);
    let sailor = s.node(start.xy(), (name("Sailor"), body.clone(), up));
    let plank = (Hitbox::rectangle(40.0, 2.0), Solid::Static, OneWay::default(), Up(Dir3::NEG_Y));
    s.node((300, 0), (name("Plank"), plank));
    let hanger = s.node((300, -6), (name("Hanger"), body, Up(Dir3::NEG_Y)));
    s.step().shift(sailor, -2.0 * up.0.xy());
    s.go(hanger, (0, 2));
    s
}

/// Where the two end.
fn go_on(mut s: Scene) -> [(f32, f32); 2] {
    let mut named = s.world().query::<(Entity, &Name)>();
    let [ship, sailor, plank, hanger] = ["Ship", "Sailor", "Plank", "Hanger"]
        .map(|name| named.iter(s.world()).find(|it| it.1.as_str() == name).unwrap().0);
    let hits = s.world().get::<MoveHits>(sailor).unwrap();
    assert_eq!(Vec::from_iter(hits.iter().map(|it| it.entity)), [ship]);
    s.pose(ship).rotate_z(0.05);
    s.go(hanger, (1, 3));
    assert_eq!(s.counts(), (0, 0));
    let grounds = [sailor, hanger].map(|body| *s.world().get::<Ground>(body).unwrap());
    assert_eq!(grounds.map(|it| it.entity()), [Some(ship), Some(plank)]);
    assert!(grounds[0].carried().length() > 1.0);
    [s.at(sailor), s.at(hanger)]
}

#[test]
fn bodies_keep_their_own_floors_after_a_load() {
    let expected = go_on(ceiling());
    assert_eq!(expected[1], (301.0, -5.0));
    let text = include_str!("../../fixtures/version_6.ups.scn.ron");
    let bytes = include_bytes!("../../fixtures/version_6.ups.postcard");
    assert_eq!(reloaded(ceiling(), text, bytes).map(go_on), [expected; 4]);
}
