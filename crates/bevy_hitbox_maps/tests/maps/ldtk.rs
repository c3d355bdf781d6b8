//! LDtk projects: a small one, variations of it, and that of the example.

use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::*;
use bevy_hitbox::prelude::*;
use bevy_hitbox_maps::LdtkHitboxPlugin;
use serde_json::{Value, json};

use crate::{
    Game, asset,
    logs::{one_warning, warnings},
};

const CAVE: &[u8] = include_bytes!("cave.ldtk");

/// Each value has its number as its tag. Ladders, which are 3, are left out.
fn rules() -> LdtkHitboxPlugin {
    LdtkHitboxPlugin::default()
        .value("rock", Tile::SOLID.with_tag(1))
        .value(2, Tile::ONE_WAY.with_tag(2))
        .value_in("Ground", "water", Tile::TRIGGER.with_tag(4))
        .value("spikes", Tile::TRIGGER.with_tag(5))
}

fn cave() -> Value {
    serde_json::from_slice(CAVE).unwrap()
}

fn game(rules: LdtkHitboxPlugin, load_level_neighbors: bool) -> Game {
    let mut game = Game::new((LdtkPlugin, rules));
    let level_spawn_behavior = LevelSpawnBehavior::UseWorldTranslation { load_level_neighbors };
    game.app
        .insert_resource(LevelSelection::index(0))
        .insert_resource(LdtkSettings { level_spawn_behavior, ..default() });
    game
}

fn load(game: &mut Game, file: impl AsRef<[u8]>) -> Entity {
    game.write("cave.ldtk", file);
    let ldtk_handle = game.server().load("cave.ldtk").into();
    let transform = Transform::from_xyz(30.0, -70.0, 5.0).with_scale(Vec3::splat(2.0));
    let world = game.world().spawn(LdtkWorldBundle { ldtk_handle, transform, ..default() }).id();
    game.run_until(|game| game.count::<IntGridCell>() > 0);
    world
}

/// Checks what is at each cell that the loader has spawned, and returns their number.
#[track_caller]
fn check(game: &mut Game) -> usize {
    let tiles = game.tiles();
    for &tile in &tiles {
        let (value, drawn) =
            (game.world().get::<IntGridCell>(tile).unwrap().value, game.drawn(tile));
        // Near two corners, so that a grid that is off by a pixel fails.
        for corner in [-15.0, 15.0] {
            assert_eq!(game.tag_at(drawn.center + corner), (value != 3).then_some(value as u16));
        }
        let hit = game.ask(|q| q.nearest(drawn.center, 0.0, &HitboxFilter::all()));
        assert!(hit.is_none_or(|hit| hit.part.cell() == Some(drawn.cell.extend(0))));
    }
    tiles.len()
}

#[test]
fn cells_lie_on_the_tiles_in_the_frame_in_which_their_levels_spawn() {
    let mut game = game(rules(), true);
    assert_eq!(warnings(|| _ = load(&mut game, CAVE)), [""; 0]);
    assert_eq!((check(&mut game), game.count::<TileGrid>()), (170, 2));
}

#[test]
fn layer_offsets_and_a_level_that_is_no_whole_number_of_cells_apply() {
    let (mut game, mut project) = (game(rules(), false), cave());
    project["levels"][0]["pxHei"] = json!(170);
    let layer = &mut project["levels"][0]["layerInstances"][0];
    (layer["__pxTotalOffsetX"], layer["__pxTotalOffsetY"]) = (json!(5), json!(-3));
    let warning = one_warning(|| _ = load(&mut game, project.to_string()));
    assert!(warning.contains("\"Ground\"") && warning.contains("6 px higher"), "{warning}");
    assert!(check(&mut game) > 0);
}

#[test]
fn external_levels_load() {
    let (mut game, mut project) = (game(rules(), true), cave());
    project["externalLevels"] = json!(true);
    for (index, level) in project["levels"].as_array_mut().unwrap().iter_mut().enumerate() {
        game.write(format!("cave/{index}.ldtkl"), level.to_string());
        level["externalRelPath"] = json!(format!("cave/{index}.ldtkl"));
        level["layerInstances"] = Value::Null;
    }
    load(&mut game, project.to_string());
    game.run_until(|game| game.count::<TileGrid>() == 2);
    assert_eq!(check(&mut game), 170);
}

#[test]
fn a_change_of_level_a_respawn_and_a_hot_reload_each_replace_the_grid() {
    let mut game = game(rules(), false);
    let world = load(&mut game, CAVE);
    let grid = |game: &mut Game| {
        let mut grids = game.world().query_filtered::<Entity, With<TileGrid>>();
        grids.single(game.world()).ok()
    };
    let replace = |game: &mut Game, change: &dyn Fn(&mut Game)| {
        let old = grid(game);
        change(game);
        game.run_until(|game| grid(game).is_some_and(|new| Some(new) != old));
        check(game)
    };
    let east = replace(&mut game, &|game| game.world().insert_resource(LevelSelection::index(1)));
    assert_eq!(game.tag_at(vec2(40.0, -80.0)), None, "the west is gone");
    assert_eq!(
        replace(&mut game, &|game| _ = game.world().entity_mut(world).insert(Respawn)),
        east
    );

    let mut project = cave();
    project["levels"][1]["layerInstances"][0]["intGridCsv"][25] = json!(5);
    game.write("cave.ldtk", project.to_string());
    assert_eq!(replace(&mut game, &|game| game.server().reload("cave.ldtk")), east + 1);
}

#[test]
fn a_name_that_matches_nothing_gives_one_warning_with_the_names_there_are() {
    let mut game = game(rules().value("Rock", Tile::SOLID), true);
    assert_eq!(
        one_warning(|| _ = load(&mut game, CAVE)),
        "cave.ldtk has no IntGrid value \"Rock\". Its values are Ground: 1 \"rock\", Ground: 2 \"ledge\", \
         Ground: 3 \"ladder\", Ground: 4 \"water\", Ground: 5 \"spikes\"."
    );
}

#[test]
fn a_layer_that_is_not_spawned_keeps_its_walls() {
    let mut game = game(rules(), false);
    game.world().resource_mut::<LdtkSettings>().exclusions.layer_identifiers.push("Ground".into());
    game.write("cave.ldtk", CAVE);
    let ldtk_handle = game.server().load("cave.ldtk").into();
    game.world().spawn(LdtkWorldBundle { ldtk_handle, ..default() });
    game.run_until(|game| game.count::<TileGrid>() > 0);
    assert_eq!((game.tag_at(vec2(8.0, -8.0)), game.count::<IntGridCell>()), (Some(1), 0));
}

#[test]
fn the_example_has_slopes_and_coins_where_they_are_drawn() {
    let rules = LdtkHitboxPlugin::default()
        .value_in("Ground", "rock", Tile::SOLID)
        .value("up", Tile::slope(0.0, 1.0))
        .value("down", Tile::slope(1.0, 0.0))
        .value("coin", Tile::TRIGGER.with_shape(Circle::new(0.25)).with_tag(8));
    let mut game = game(rules, false);
    game.write("tiles.png", asset("tiles.png"));
    game.write("cave.ldtk", asset("cave.ldtk"));
    let ldtk_handle = game.server().load("cave.ldtk").into();
    game.world().spawn(LdtkWorldBundle { ldtk_handle, ..default() });
    game.run_until(|game| game.count::<TileGrid>() > 0);
    assert_eq!([vec2(72.0, -72.0), vec2(77.0, -72.0)].map(|it| game.tag_at(it)), [Some(8), None]);
    assert_eq!(game.walk(vec2(196.0, -144.0), 44.0), vec2(240.0, -128.0));
    assert_eq!(game.walk(vec2(240.0, -128.0), 64.0), vec2(304.0, -144.0));
}

/// The example's project, with no `IntGrid` rules in mind. Its first layer has the tiles 0 to 2 in its top row, of which the
/// last is flipped. A new layer has a door and a coin, each of 16 x 16 and stretched to 16 x 48.
fn with_tiles_and_entities() -> Value {
    let mut project: Value = serde_json::from_slice(&asset("cave.ldtk")).unwrap();
    let (definitions, tileset) = (&mut project["defs"], 0);
    definitions["tilesets"][tileset]["enumTags"] = json!([
        { "enumValueId": "Wall", "tileIds": [0, 1] },
        { "enumValueId": "Ramp", "tileIds": [1, 2] },
    ]);
    let entity = |uid: i32, name: &str, tags: &[&str]| {
        json!(bevy_ecs_ldtk::ldtk::EntityDefinition {
            uid,
            identifier: name.into(),
            tags: tags.iter().map(|&it| it.into()).collect(),
            width: 16,
            height: 16,
            ..default()
        })
    };
    definitions["entities"] = json!([entity(90, "Door", &[]), entity(91, "Coin", &["pickup"])]);
    let tileset = definitions["tilesets"][tileset]["uid"].clone();

    let layers = project["levels"][0]["layerInstances"].as_array_mut().unwrap();
    layers.truncate(1);
    let tile = |x: i32, id: i32, flips: i32| json!({ "px": [x, 0], "src": [0, 0], "f": flips, "t": id, "d": [0], "a": 1 });
    layers[0]["__tilesetDefUid"] = tileset;
    layers[0]["autoLayerTiles"] =
        json!([tile(0, 0, 0), tile(16, 1, 0), tile(32, 2, 1), tile(32, 3, 0), tile(-16, 0, 0)]);
    let instance = |def_uid: i32, name: &str, tags: &[&str], px: IVec2, height: i32| {
        json!(EntityInstance {
            def_uid,
            identifier: name.into(),
            iid: name.into(),
            tags: tags.iter().map(|&it| it.into()).collect(),
            px,
            pivot: vec2(0.5, 1.0),
            width: 16,
            height,
            ..default()
        })
    };
    let mut things = layers[0].clone();
    (things["__identifier"], things["__type"]) = (json!("Things"), json!("Entities"));
    (things["autoLayerTiles"], things["__tilesetDefUid"]) = (json!([]), Value::Null);
    things["entityInstances"] = json!([
        instance(90, "Door", &[], ivec2(100, 80), 48),
        instance(91, "Coin", &["pickup"], ivec2(200, 96), 48)
    ]);
    layers.push(things);
    project
}

fn load_unscaled(game: &mut Game, name: &str, file: impl AsRef<[u8]>) {
    game.write("tiles.png", asset("tiles.png"));
    game.write(name, file);
    let handle = game.server().load(name.to_owned());
    game.world().spawn(LdtkWorldBundle { ldtk_handle: handle.clone().into(), ..default() });
    game.run_until(|game| {
        game.count::<LayerMetadata>() > 0 || game.server().load_state(&handle).is_failed()
    });
}

#[test]
fn tagged_tiles_and_entities_get_hitboxes_with_no_int_grid() {
    let rules = LdtkHitboxPlugin::default()
        .tile_enum("Wall", Tile::SOLID.with_tag(1))
        .tile_enum("Ramp", Tile::slope(0.0, 1.0).with_tag(2))
        .entity("Door", Tile::SOLID.with_tag(3))
        .entity("pickup", Tile::TRIGGER.with_shape(Circle::new(0.5)).with_tag(4));
    let mut game = game(rules, false);
    assert_eq!(
        warnings(|| load_unscaled(&mut game, "cave.ldtk", with_tiles_and_entities().to_string())),
        [""; 0]
    );
    let mut tags =
        |points: [(i32, i32); 3]| points.map(|(x, y)| game.tag_at(ivec2(x, -y).as_vec2()));
    assert_eq!(tags([(1, 1), (17, 1), (-1, 1)]), [Some(1), Some(1), None]);
    assert_eq!(tags([(33, 3), (46, 15), (47, 13)]), [Some(2), Some(2), None]);
    assert_eq!(tags([(93, 33), (107, 79), (100, 31)]), [Some(3), Some(3), None]);
    assert_eq!(tags([(193, 72), (200, 79), (193, 79)]), [Some(4), Some(4), None]);
}

#[test]
fn an_enum_or_an_entity_that_is_not_there_gives_one_warning_with_the_names_there_are() {
    for (rules, expected) in [
        (
            LdtkHitboxPlugin::default().tile_enum("wall", Tile::SOLID),
            r#"no tile enum "wall". Its tile enums are "Ramp", "Wall"."#,
        ),
        (
            LdtkHitboxPlugin::default().entity("Key", Tile::SOLID),
            r#"Its entities are "Coin" with the tags ["pickup"], "Door"."#,
        ),
    ] {
        let mut game = game(rules, false);
        let warning = one_warning(|| {
            load_unscaled(&mut game, "cave.ldtk", with_tiles_and_entities().to_string())
        });
        assert!(warning.ends_with(expected), "{warning}");
    }
}

#[test]
fn a_project_loads_as_people_save_it_or_the_warning_has_the_cause() {
    let file = serde_json::to_string_pretty(&cave()).unwrap();
    let mut loaded = game(rules(), false);
    load_unscaled(&mut loaded, "CAVE.LDTK", file.replace('\n', "\r\n"));
    assert_eq!(loaded.tag_at(vec2(8.0, -8.0)), Some(1));
    for (file, remedy) in [
        (format!("\u{feff}{file}"), "byte order mark"),
        (file.replace("\"toc\"", "\"old\""), "1.5 or later"),
    ] {
        let mut game = game(rules(), false);
        let warning = one_warning(|| load_unscaled(&mut game, "cave.ldtk", file));
        assert!(
            warning.starts_with("cave.ldtk did not load") && warning.contains(remedy),
            "{warning}"
        );
    }
}
