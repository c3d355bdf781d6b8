//! Random levels, and random input.

use fastrand::Rng;

use crate::game::*;

/// A room of 24 by 14 tiles, a platform that slides through its upper half, and a hero with every ability.
pub(crate) fn level(world: &mut World, rng: &mut Rng) -> Entity {
    let mut grid = TileGrid::new(uvec2(24, 14), Vec2::splat(16.0)).unwrap();
    grid.fill(uvec2(0, 0), uvec2(23, 13), Tile::SOLID).unwrap();
    grid.fill(uvec2(1, 1), uvec2(22, 12), None).unwrap();
    let tiles = [
        Tile::SOLID,
        Tile::SOLID,
        Tile::ONE_WAY,
        Tile::LADDER,
        Tile::TRIGGER.with_tag(1),
        Tile::slope(0.0, 1.0),
        Tile::slope(0.5, 0.0),
        Tile::SOLID.with_conveyor(Vec3::X),
    ];
    for _ in 0..20 {
        let from = uvec2(rng.u32(1..21), rng.u32(1..6));
        grid.fill(from, from + uvec2(rng.u32(0..3), rng.u32(0..3)), rng.choice(tiles)).unwrap();
    }
    world.spawn((Name::new("Room"), grid, Water::tiles(1)));
    let platform = (Hitbox::rectangle(40.0, 8.0), LIFT, Velocity(Vec3::X * 20.0));
    world.spawn((Name::new("Platform"), platform, Transform::from_xyz(70.0, 166.0, 0.0)));

    let hitbox =
        if rng.bool() { Hitbox::rectangle(12.0, 20.0) } else { Hitbox::capsule_2d(6.0, 8.0) };
    let abilities = (
        (
            Crouch::default(),
            Dash::default(),
            AirJumps::default(),
            WallSlide::default(),
            WallJump::default(),
        ),
        (Climb::default(), Swim::default(), LedgeGrab::default(), DropDown),
    );
    world
        .spawn((
            Name::new("Hero"),
            hitbox,
            abilities,
            Transform::from_xyz(30.0 + 300.0 * rng.f32(), 190.0, 0.0),
        ))
        .id()
}

pub(crate) fn intent(rng: &mut Rng) -> Intent {
    let heading = go(rng.i32(-1..=1), rng.i32(-1..=1)).heading;
    Intent { heading, jump: rng.bool(), crouch: rng.u8(..5) == 0, dash: rng.u8(..5) == 0 }
}
