//! Maps that others have made, from the folder that `HITBOX_OUTSIDE_DATA` names.

use std::{collections::BTreeMap, env, fs, path::PathBuf};

use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::*;
use bevy_ecs_tiled::prelude::{
    TiledMap, TiledMapAsset, TiledObject, TilemapAnchor, tiled::ObjectShape,
};
use bevy_hitbox::prelude::*;
use bevy_hitbox_maps::{LdtkHitboxPlugin, Select, TiledHitboxPlugin};
use serde_json::Value;

use crate::{Game, tiled};

fn outside(name: &str) -> PathBuf {
    let folder = env::var_os("HITBOX_OUTSIDE_DATA");
    PathBuf::from(folder.expect("HITBOX_OUTSIDE_DATA names the data's folder")).join(name)
}

fn json(name: &str) -> Value {
    serde_json::from_slice(&fs::read(outside(name)).unwrap()).unwrap()
}

/// Copies a folder of the data, and adds blank images, which the data comes without.
fn copy(game: &Game, from: PathBuf, to: PathBuf, images: &[&str]) {
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match fs::read(entry.path()) {
            Ok(bytes) => game.write(to.join(entry.file_name()), bytes),
            Err(_) => copy(game, entry.path(), to.join(entry.file_name()), &[]),
        }
    }
    let mut blank = Vec::new();
    png::Encoder::new(&mut blank, 1, 1).write_header().unwrap().write_image_data(&[0]).unwrap();
    images.iter().for_each(|image| game.write(image, &blank));
}

fn tiles_of(grid: &TileGrid) -> impl Iterator<Item = Tile> {
    let size = grid.size();
    (0..size.x * size.y).filter_map(move |index| grid.get(uvec2(index % size.x, index / size.x)))
}

#[test]
#[ignore = "needs HITBOX_OUTSIDE_DATA"]
fn outside_ldtk_projects_have_their_cells() {
    for name in ["Typical_2D_platformer_example", "Typical_TopDown_example", "tile-based-game"] {
        let rules = (1..10).fold(LdtkHitboxPlugin::default(), |rules, value| {
            rules.value(value, Tile::SOLID.with_tag(value as u16))
        });
        let mut game = Game::new((LdtkPlugin, rules));
        let images = [
            "atlas/SunnyLand-player.png",
            "atlas/SunnyLand_by_Ansimuz-extended.png",
            "atlas/TopDown_by_deepnight.png",
        ];
        copy(&game, outside("ldtk"), default(), &images);
        let level_spawn_behavior =
            LevelSpawnBehavior::UseWorldTranslation { load_level_neighbors: false };
        game.world().insert_resource(LdtkSettings { level_spawn_behavior, ..default() });
        let ldtk_handle = game.server().load(format!("{name}.ldtk")).into();
        game.world().spawn(LdtkWorldBundle { ldtk_handle, ..default() });

        let expected = json(&format!("ldtk/{name}.ldtk.expected.json"));
        let mut totals = BTreeMap::<String, BTreeMap<String, usize>>::new();
        for level in expected["levels"].as_array().unwrap() {
            let level = level["level"].as_str().unwrap();
            game.world().insert_resource(LevelSelection::Identifier(level.into()));
            let mut levels = game.world().query_filtered::<&Name, With<LevelIid>>();
            game.run_until(|game| {
                levels.iter(game.app.world()).map(Name::as_str).eq([level])
                    && game.count::<TileGrid>() > 0
            });
            let mut cells = 0;
            for (grid, layer) in game.world().query::<(&TileGrid, &Name)>().iter(game.app.world()) {
                for tile in tiles_of(grid) {
                    *totals
                        .entry(layer.into())
                        .or_default()
                        .entry(tile.tag().to_string())
                        .or_default() += 1;
                    cells += 1;
                }
            }
            let mut values = game.world().query::<(Entity, &IntGridCell)>();
            let values =
                Vec::from_iter(values.iter(game.world()).map(|(tile, cell)| (tile, cell.value)));
            assert_eq!(values.len(), cells, "{level}");
            for (tile, value) in values {
                assert_eq!(game.tag_at(game.drawn(tile).center), Some(value as u16), "{level}");
            }
        }
        assert_eq!(serde_json::to_value(totals).unwrap(), expected["totals"], "{name}");
    }
}

/// Plays each Tiled map, and calls `check` with each of its expected layers of one type.
fn for_layers(rules: TiledHitboxPlugin, kind: &str, check: impl Fn(&mut Game, &str, &Value)) {
    for name in ["melonjs/map1.tmx", "demo_platformer/demo.tmx", "templates/example.tmx"] {
        let mut game = tiled::game(rules.clone());
        let images = [
            "img/background.png",
            "img/clouds.png",
            "img/tileset.png",
            "demo_platformer/kenney_platformer-pack-redux/Spritesheets/spritesheet_tiles.png",
            "demo_platformer/kenney_platformer-pack-redux/Spritesheets/spritesheet_ground.png",
            "demo_platformer/kenney_platformer-pack-redux/PNG/Backgrounds/blue_land.png",
            "tilesheet.png",
        ];
        copy(&game, outside("tiled"), default(), &images);
        tiled::load(&mut game, name, TilemapAnchor::Center);
        let expected = json(&format!("tiled/{name}.expected.json"));
        for layer in expected["layers"].as_array().unwrap().iter().filter(|it| it["type"] == kind) {
            println!("{name}: {}", layer["name"]);
            check(&mut game, layer["name"].as_str().unwrap(), layer);
        }
    }
}

/// The entities that were made for a tile layer, and their parent.
fn made_for(game: &mut Game, layer: &str) -> (Vec<Entity>, Option<Entity>) {
    let mut made = game
        .world()
        .query_filtered::<(Entity, &Name, &ChildOf), Or<(With<TileGrid>, With<Hitbox>)>>();
    let made = made.iter(game.app.world()).filter(|it| it.1.as_str() == layer);
    let (made, parents): (_, Vec<_>) = made.map(|(entity, _, of)| (entity, of.parent())).unzip();
    (made, parents.first().copied())
}

fn is_in(game: &mut Game, point: Vec2, made: &[Entity]) -> bool {
    game.ask(|q| q.at_point(point, &HitboxFilter::all())).iter().any(|found| made.contains(found))
}

#[test]
#[ignore = "needs HITBOX_OUTSIDE_DATA"]
fn outside_tiled_layers_have_their_cells() {
    let rules = TiledHitboxPlugin::default().tiles(Select::ALL, Tile::SOLID);
    for_layers(rules, "layer", |game, name, expected| {
        let (made, layer) = made_for(game, name);
        let grids = made.iter().filter_map(|&entity| game.app.world().get::<TileGrid>(entity));
        assert_eq!(grids.flat_map(tiles_of).count(), expected["nonempty"]);
        let drawn = game.tiles().into_iter().map(|tile| game.drawn(tile));
        let drawn = Vec::from_iter(drawn.filter(|tile| Some(tile.holder) == layer));
        assert_eq!(
            drawn.iter().filter(|tile| is_in(game, tile.center, &made)).count(),
            expected["nonempty"]
        );
    });
}

#[test]
#[ignore = "needs HITBOX_OUTSIDE_DATA"]
fn outside_tiled_tiles_have_their_shapes() {
    let rules = TiledHitboxPlugin::default().tile_shapes(Select::ALL, Tile::TRIGGER);
    for_layers(rules, "layer", |game, name, expected| {
        let (made, layer) = made_for(game, name);
        let count = |entity: EntityRef| {
            let cells = entity.get::<TileGrid>().map(|grid| tiles_of(grid).count());
            cells.unwrap_or_else(|| entity.get::<Hitbox>().unwrap().parts().len())
        };
        // The polygons in these maps are all triangles.
        let shapes =
            expected["placed_shapes"].as_object().unwrap().values().filter_map(Value::as_u64);
        let parts: usize = made.iter().map(|&entity| count(game.app.world().entity(entity))).sum();
        assert_eq!(parts as u64, shapes.sum::<u64>());

        let drawn = game.tiles().into_iter().map(|tile| game.drawn(tile));
        let drawn = drawn.filter(|tile| Some(tile.holder) == layer);
        let centers = BTreeMap::from_iter(drawn.map(|tile| (tile.cell.to_array(), tile.center)));
        let handle = game.world().query::<&TiledMap>().single(game.app.world()).unwrap().0.clone();
        let map = game.app.world().resource::<Assets<TiledMapAsset>>().get(&handle).unwrap();
        let tiles =
            map.map.layers().find(|layer| layer.name == name).unwrap().as_tile_layer().unwrap();
        let mut middles = Vec::new();

        map.for_each_tile(&tiles, |tile, _, cell, _| {
            let (tile, half) = (tile.get_tile().unwrap(), map.map.tile_width as f32 / 2.0);
            for shape in tile.collision.iter().flat_map(|shapes| shapes.object_data()) {
                let middle = match &shape.shape {
                    ObjectShape::Rect { width, height } => vec2(*width, *height) / 2.0,
                    ObjectShape::Polygon { points } => {
                        points.iter().map(|&it| Vec2::from(it) / 3.0).sum()
                    }
                    other => panic!("{other:?}"),
                };
                let middle = Vec2::from_angle(shape.rotation.to_radians()).rotate(middle);
                let from_center = (vec2(shape.x, shape.y) + middle - half) * vec2(1.0, -1.0);
                middles.push(centers[&[cell.x, cell.y]] + from_center);
            }
        });

        assert_eq!(middles.into_iter().filter(|&middle| is_in(game, middle, &made)).count(), parts);
    });
}

#[test]
#[ignore = "needs HITBOX_OUTSIDE_DATA"]
fn outside_tiled_objects_have_hitboxes() {
    let rules = TiledHitboxPlugin::default().objects(Select::ALL, Tile::TRIGGER);
    for_layers(rules, "objectgroup", |game, name, expected| {
        let mut objects =
            game.world().query::<(Entity, &TiledObject, &GlobalTransform, &ChildOf)>();
        let (world, mut count) = (game.app.world(), 0);
        for (entity, object, transform, of) in objects.iter(world) {
            if world.get::<Name>(of.parent()).unwrap().contains(&format!("({name})")) {
                let bounds = world.resource::<HitboxTrees>().bounds(entity).unwrap();
                if let TiledObject::Rectangle { width, height } = *object {
                    let corners =
                        [Vec3::ZERO, vec3(width, -height, 0.0)].map(|it| (*transform * it).xy());
                    assert!(vec2(bounds.min.x, bounds.max.y).abs_diff_eq(corners[0], 1e-3));
                    assert!(vec2(bounds.max.x, bounds.min.y).abs_diff_eq(corners[1], 1e-3));
                }
                count += 1;
            }
        }
        let kinds = expected["objects"].as_object().unwrap().values();
        assert_eq!(count, kinds.filter_map(Value::as_u64).sum::<u64>());
    });
}

#[test]
#[ignore = "needs HITBOX_OUTSIDE_DATA"]
fn outside_tiled_slopes_are_walked_both_ways() {
    let rules = TiledHitboxPlugin::default()
        .tile_shapes(Select::ALL, Tile::SOLID)
        .tiles("Obstructions", Tile::SOLID);
    let mut game = tiled::game(rules);
    let file = fs::read_to_string(outside("slopes/map_with_custom_hitboxes.tmx"))
        .unwrap()
        .replace(":resources:", "");
    let images =
        Vec::from_iter(file.split("source=\"").skip(1).filter_map(|rest| rest.split('"').next()));
    copy(&game, outside("slopes"), default(), &images);
    game.write("map.tmx", &file);
    tiled::load(&mut game, "map.tmx", TilemapAnchor::BottomLeft);

    let (made, _) = made_for(&mut game, "Obstructions");
    let whole = made
        .iter()
        .filter_map(|&entity| game.app.world().get::<TileGrid>(entity))
        .flat_map(tiles_of)
        .count();
    let is_taken =
        |cell: &UVec2| is_in(&mut game, cell.as_vec2() * 128.0 + vec2(64.0, 32.0), &made);
    let taken = (0..450).map(|index| uvec2(index % 50, index / 50)).filter(is_taken).count();
    assert_eq!((taken, whole), (108, 100));
    for (from, distance) in [(38.0 * 128.0, 1400.0), (49.0 * 128.0, -1400.0)] {
        assert_eq!(game.walk(vec2(from, 128.0), distance), vec2(from + distance, 128.0));
    }
}

#[test]
#[ignore = "needs HITBOX_OUTSIDE_DATA"]
fn outside_ldtk_slopes_have_their_cells() {
    let tiles = [
        ("block", Tile::SOLID),
        ("slopeLB", Tile::slope(1.0, 0.0)),
        ("slopeRT", Tile::ceiling_slope(1.0, 0.0)),
        ("slopeLT", Tile::ceiling_slope(0.0, 1.0)),
    ];
    let rules = tiles
        .iter()
        .fold(LdtkHitboxPlugin::default(), |rules, &(name, tile)| rules.value(name, tile));
    let mut game = Game::new((LdtkPlugin, rules));
    copy(&game, outside("slopes"), default(), &["softvibe3.png"]);
    // The loader needs the fields of a newer LDtk. Rules and entities have many, and say nothing of cells.
    let mut project = json("slopes/linksider_world.ldtk");
    project["defs"]["entities"] = serde_json::json!([]);
    project["defs"]["layers"][0]["autoRuleGroups"] = serde_json::json!([]);
    for layer in project["levels"][0]["layerInstances"].as_array_mut().unwrap() {
        (layer["entityInstances"], layer["autoLayerTiles"]) =
            (serde_json::json!([]), serde_json::json!([]));
    }
    fill_in(&mut project, &serde_json::from_slice(include_bytes!("cave.ldtk")).unwrap());
    game.write("world.ldtk", project.to_string());
    let ldtk_handle = game.server().load("world.ldtk").into();
    game.world().insert_resource(LevelSelection::index(0));
    game.world().spawn(LdtkWorldBundle { ldtk_handle, ..default() });
    game.run_until(|game| game.count::<TileGrid>() > 0);

    let grid = game.world().query::<&TileGrid>().single(game.app.world()).unwrap();
    assert_eq!(
        tiles.map(|(_, tile)| tiles_of(grid).filter(|&it| it == tile).count()),
        [193, 7, 3, 2]
    );
}

/// Gives a value the fields that a newer one has, at every depth.
fn fill_in(old: &mut Value, new: &Value) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            new.iter()
                .for_each(|(key, new)| fill_in(old.entry(key).or_insert_with(|| new.clone()), new));
        }
        (Value::Array(old), Value::Array(new)) if !new.is_empty() => {
            old.iter_mut().for_each(|old| fill_in(old, &new[0]))
        }
        _ => {}
    }
}
