//! Tiles, ships, conveyors and one-way triggers.

use super::{registered, reloaded};
use crate::{
    grids::{grid, grid_with, set},
    scene::*,
};

/// A body in each kind of contact, about to take a step to the right.
fn dock() -> Scene {
    let (mut s, name) = (registered(), Name::new);
    let lake = s.node((0, 0), (name("Lake"), JoinGrids));
    for x in [0, 32] {
        let chunk = grid(&mut s, &["~~"]);
        s.shift(chunk, (x, -100)).edit(chunk).insert((name("Chunk"), ChildOf(lake)));
    }
    s.spawn((29, -92), (4, 4), name("Fish"));

    let ship = grid_with(&mut s, &["    ", "****"], Tile::SOLID.with_conveyor(Vec3::X));
    s.edit(ship).insert((name("Ship"), Solid::Kinematic, MovingPlatform, Conveyor(Vec3::X * 2.0)));
    let coin = Tile::TRIGGER.with_shape(Hitbox::circle(0.5)).with_tag(7).per_cell();
    for (tile, x) in
        [coin, coin, Tile::LADDER, Tile::one_way_trigger(Side::Above)].into_iter().zip(0..)
    {
        set(&mut s, ship, uvec3(x, 1, 0), Some(tile));
    }
    s.spawn((12, 24), (16, 16), (name("Sailor"), Solid::Dynamic, CornerForgiveness(2.0)));

    s.spawn((0, 200), (40, 16), (name("Spikes"), OneWayTrigger(Side::Above)));
    let ghost = s.spawn((-23, 205), (8, 8), name("Ghost"));
    s.step().go(ghost, (0, 0));
    s.go(ghost, (8, 0));
    s
}

/// The numbers of starts and ends, and where the sailor ends.
fn go_on(mut s: Scene) -> ((usize, usize), (f32, f32)) {
    let mut named = s.world().query::<(Entity, &Name)>();
    let all = ["Fish", "Ship", "Ghost", "Sailor"]
        .map(|name| named.iter(s.world()).find(|it| it.1.as_str() == name).unwrap().0);
    all[..3].iter().for_each(|&entity| _ = s.shift(entity, (6, 0)));
    (s.step().counts(), s.at(all[3]))
}

#[test]
fn a_ship_and_each_kind_of_contact_with_tiles_go_on_after_a_load() {
    let expected = ((0, 0), (27.0, 24.0));
    assert_eq!(go_on(dock()), expected);
    let text = include_str!("../../fixtures/version_5.tiles.scn.ron");
    let bytes = include_bytes!("../../fixtures/version_5.tiles.postcard");
    for s in reloaded(dock(), text, bytes) {
        assert_eq!(go_on(s), expected);
    }
}
