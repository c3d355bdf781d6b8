//! Explanations of cells, and with the names of layers.

use bevy_hitbox::{Explanation::*, explain, explain_cell};

use crate::{logs::one_warning, scene::*};

#[test]
fn a_cell_is_explained_whatever_else_the_body_touches() {
    let mut scene = Scene::default();
    let mut grid = TileGrid::new(uvec2(8, 4), Vec2::splat(16.0)).unwrap();
    grid.fill(uvec2(0, 0), uvec2(7, 0), Tile::SOLID).unwrap();
    grid.set(uvec2(1, 2), Tile::ONE_WAY).unwrap();
    grid.set(uvec2(1, 1), Tile::TRIGGER).unwrap();
    let (level, player) = (scene.node((0, 0), grid), scene.body((24, 28), (8, 24)));
    let world = &*scene.step().world();
    assert_eq!(explain(world, player, level), Blocking);
    for (cell, why) in [
        (ivec2(1, 0), Blocking),
        (ivec2(1, 1), NotSolid(level)),
        (ivec2(1, 2), WrongSide(level)),
        // It is in one block with the cell that the player stands on.
        (ivec2(4, 0), Apart(vec3(36.0, 0.0, 0.0))),
        (ivec2(4, 1), EmptyCell(level)),
        (ivec2(-1, 0), EmptyCell(level)),
        (ivec2(i32::MAX, 0), EmptyCell(level)),
    ] {
        assert_eq!(explain_cell(world, player, level, cell), why, "{cell}");
    }
    assert_eq!(explain_cell(world, level, player, ivec2(1, 0)), EmptyCell(player));
}

#[test]
fn layers_are_called_by_their_names() {
    let mut scene = Scene::default();
    scene.world().insert_resource(LayerNames::new([(1, "Walls"), (4, "Ghosts")]));
    let a = scene.spawn((0, 0), (8, 8), CollisionLayers::new(1, 0b11));
    let b = scene.spawn((0, 0), (8, 8), CollisionLayers::new(4, !0));
    let sentence = explain(scene.step().world(), a, b).to_string();
    assert!(
        sentence.ends_with("meets layers Walls, 1, and the other is on layer Ghosts."),
        "{sentence}"
    );
}

#[test]
fn a_name_for_no_single_layer_or_for_a_named_one_is_left_out_with_a_warning() {
    for mask in [0, 3, 1] {
        let warning = one_warning(|| {
            let names = LayerNames::new([(1, "Walls"), (mask, "Odd")]);
            assert_eq!(names.describe(0b11), "layers Walls, 1");
        });
        assert!(warning.contains("\"Odd\" is left out"), "{warning}");
    }
}
