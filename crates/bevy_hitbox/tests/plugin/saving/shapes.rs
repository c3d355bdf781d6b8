//! Shapes from points, a flipped tile and a hitbox that is disabled.

use super::{registered, reloaded};
use crate::scene::*;

#[test]
fn they_are_the_same_after_a_load() {
    let mut grid = TileGrid::new(uvec2(1, 1), Vec2::splat(16.0)).unwrap();
    let tile = Tile::slope(0.0, 0.5).flipped_diagonally();
    grid.set(uvec2(0, 0), tile).unwrap();
    let hitbox = Hitbox::compound([
        Hitbox::capsule_between(Vec3::ZERO, vec3(3.0, 4.0, 5.0), 1.0),
        Hitbox::capsule_2d_between(Vec2::X, vec2(-3.0, 8.0), 2.0),
        Hitbox::convex_hull_2d([Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE * 2.0]),
    ]);
    let mut s = registered();
    s.node((0, 0), (Name::new("Grid"), grid));
    s.node((0, 50), (Name::new("Limbs"), hitbox.clone(), HitboxDisabled));
    s.step();
    let text = include_str!("../../fixtures/version_6.shapes.scn.ron");
    for mut s in reloaded(s, text, include_bytes!("../../fixtures/version_6.shapes.postcard")) {
        let mut limbs = s.world().query_filtered::<&Hitbox, With<HitboxDisabled>>();
        assert_eq!(limbs.single(s.world()).unwrap(), &hitbox);
        let mut grids = s.world().query::<&TileGrid>();
        assert_eq!(grids.single(s.world()).unwrap().get(uvec2(0, 0)), Some(tile));
    }
}
