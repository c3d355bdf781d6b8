//! Tiled maps: that of the example, and small ones written here.

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{
    ObjectCreated, RespawnTiledMap, TiledEvent, TiledLayer, TiledMap, TiledName, TiledObject,
    TiledPlugin, TiledPluginConfig, TilemapAnchor,
};
use bevy_hitbox::prelude::*;
use bevy_hitbox_maps::{Select, TiledHitboxPlugin};

use crate::{
    Game, asset,
    logs::{one_warning, warnings},
};

pub(crate) fn game(rules: TiledHitboxPlugin) -> Game {
    Game::new((loader(), rules))
}

fn loader() -> TiledPlugin {
    TiledPlugin(TiledPluginConfig { tiled_types_export_file: None, ..default() })
}

pub(crate) fn load(game: &mut Game, name: &str, anchor: TilemapAnchor) {
    let map = TiledMap(game.server().load(name.to_owned()));
    game.world().spawn((map, anchor));
    game.run_until(|game| game.count::<TiledLayer>() > 0);
}

pub(crate) fn play(rules: TiledHitboxPlugin, file: &str, anchor: TilemapAnchor) -> Game {
    play_in(game(rules), file, anchor)
}

pub(crate) fn play_in(mut game: Game, file: &str, anchor: TilemapAnchor) -> Game {
    game.write("tiles.png", asset("tiles.png"));
    game.write("map.tmx", file);
    load(&mut game, "map.tmx", anchor);
    game
}

/// A map of 4 x 2 cells. Tile 2 has a box of 6 x 2 in its top left corner.
fn map(layers: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="16" infinite="0">
        <tileset firstgid="1" name="Tiles" tilewidth="16" tileheight="16" tilecount="6" columns="6">
        <image source="tiles.png" width="96" height="16"/>
        <tile id="1"><objectgroup><object id="1" x="0" y="0" width="6" height="2"/></objectgroup></tile>
        </tileset>{layers}</map>"#
    )
}

fn layer(attributes: &str, cells: &str) -> String {
    format!(
        r#"<layer name="Walls" width="4" height="2" {attributes}><data encoding="csv">{cells}</data></layer>"#
    )
}

fn objects(objects: &str) -> String {
    map(&format!(r#"<objectgroup name="Things">{objects}</objectgroup>"#))
}

fn walls() -> TiledHitboxPlugin {
    TiledHitboxPlugin::default().tiles("Walls", Tile::SOLID)
}

#[test]
fn the_example_has_each_kind_of_tile_and_object_where_it_is_drawn() {
    let rules = TiledHitboxPlugin::default()
        .tile_shapes(Select::class("plank"), Tile::ONE_WAY.with_tag(1))
        .tile_shapes(Select::class("stairs"), Tile::SOLID.with_tag(2))
        .tile_shapes(Select::property("hurts"), Tile::TRIGGER.with_tag(3))
        .tiles("Ground", Tile::SOLID.with_tag(4))
        .tiles("Water", Tile::TRIGGER.with_tag(5))
        .objects("Bubble", Tile::TRIGGER.with_tag(6));
    let file = String::from_utf8(asset("meadow.tmx")).unwrap();
    for file in [file.replace('\n', "\r\n"), format!("\u{feff}{file}"), file] {
        let logged = warnings(|| {
            let mut game = play(rules.clone(), &file, TilemapAnchor::TopLeft);
            let mut tags = |points: [(i16, i16); 2]| {
                points.map(|(x, y)| game.tag_at(vec2(x.into(), (-y).into())))
            };
            assert_eq!(tags([(170, 98), (170, 102)]), [Some(1), None]);
            assert_eq!(tags([(108, 132), (100, 132)]), [Some(2), None]);
            assert_eq!(tags([(148, 132), (156, 132)]), [Some(2), None]);
            assert_eq!(tags([(344, 134), (338, 134)]), [Some(3), None]);
            assert_eq!(tags([(200, 150), (240, 150)]), [Some(4), Some(5)]);
            assert_eq!(tags([(72, 66), (50, 66)]), [Some(6), None]);
        });
        assert_eq!(logged, [""; 0]);
    }
}

#[test]
fn cells_lie_on_the_tiles_with_any_anchor_and_offset_in_finite_and_infinite_maps() {
    use TilemapAnchor::*;
    let plain = layer(r#"offsetx="5" offsety="-3""#, "1,0,0,1,0,1,0,0");
    let chunk = |x, y| {
        format!(
            r#"<chunk x="{x}" y="{y}" width="16" height="16">{}1,0,0</chunk>"#,
            "0,".repeat(253)
        )
    };
    let chunks = layer("", &[chunk(-16, -16), chunk(0, 16), chunk(32, 0)].concat());
    for file in [
        map(&plain),
        map(&format!(r#"<group name="Group" offsetx="7" offsety="40">{plain}</group>"#)),
        map(&plain).replace("<image", r#"<tileoffset x="2" y="4"/><image"#),
        map(&chunks).replace(r#"infinite="0""#, r#"infinite="1""#),
    ] {
        for anchor in [None, Center, TopLeft, BottomRight, Custom(vec2(0.25, -0.25))] {
            let mut game = play(walls(), &file, anchor);
            assert_eq!(game.tiles().len(), 3);
            for tile in game.tiles() {
                let center = game.drawn(tile).center;
                let tags = [vec2(-7.5, -7.5), vec2(7.5, 7.5), vec2(8.5, 0.0)]
                    .map(|to| game.tag_at(center + to));
                assert_eq!(tags, [Some(0), Some(0), Option::None], "{anchor:?} {file}");
            }
        }
    }
}

#[test]
fn a_shape_flips_with_its_tile() {
    // Bit 4 flips horizontally, 2 vertically, and 1 swaps x and y before those.
    let cells = Vec::from_iter((0..8_u32).map(|flips| (2 | flips << 29).to_string())).join(",");
    let rules = TiledHitboxPlugin::default().tile_shapes(Select::ALL, Tile::SOLID);
    let mut game = play(rules, &map(&layer("", &cells)), TilemapAnchor::TopLeft);
    let tips = [(5, 1), (1, 5), (5, 15), (1, 11), (11, 1), (15, 5), (11, 15), (15, 11)];
    for flips in 0..8 {
        let corner = ivec2(flips % 4, flips / 4) * 16;
        let found =
            tips.map(|tip| game.tag_at((corner + IVec2::from(tip)).as_vec2() * vec2(1.0, -1.0)));
        assert_eq!(
            found,
            std::array::from_fn(|tip| (tip == flips as usize).then_some(0)),
            "{flips}"
        );
    }
}

#[test]
fn objects_are_chosen_by_name_class_or_property_and_turn_as_drawn() {
    let file = objects(
        r#"<object id="1" name="Door" x="10" y="10" width="20" height="4" rotation="90"/>
        <object id="2" type="pit" x="40" y="0"><polygon points="0,0 20,0 0,20"/></object>
        <object id="3" gid="1" x="100" y="32" width="32" height="16">
        <properties><property name="hot" type="bool" value="true"/></properties></object>
        <object id="4" x="200" y="0" width="8" height="8">
        <properties><property name="hot" type="bool" value="false"/></properties></object>"#,
    );
    let rules = TiledHitboxPlugin::default()
        .objects("Door", Tile::SOLID.with_tag(1))
        .objects(Select::class("pit"), Tile::TRIGGER.with_tag(2))
        .objects(Select::property("hot"), Tile::TRIGGER.with_tag(3));
    let mut game = play(rules, &file, TilemapAnchor::TopLeft);
    let points = [(8, 28), (20, 12), (45, 5), (55, 15), (130, 18), (130, 34), (204, 4)];
    let tags = points.map(|(x, y)| game.tag_at(ivec2(x, -y).as_vec2()));
    assert_eq!(tags, [Some(1), None, Some(2), None, Some(3), None, None]);
}

#[test]
fn a_hot_reload_replaces_the_hitboxes() {
    let mut game = play(walls(), &map(&layer("", "1,0,0,0,0,0,0,0")), TilemapAnchor::TopLeft);
    game.write("map.tmx", map(&layer("", "0,1,0,0,0,0,0,0")));
    game.server().reload("map.tmx");
    game.run_until(|game| game.tag_at(vec2(24.0, -8.0)).is_some());
    assert_eq!((game.tag_at(vec2(8.0, -8.0)), game.count::<TileGrid>()), (None, 1));
}

#[test]
fn what_matches_nothing_or_cannot_be_represented_gives_one_warning_that_names_it() {
    let (filled, solids) = (
        map(&layer("", "1,0,0,0,0,0,0,0")),
        TiledHitboxPlugin::default().objects("Things", Tile::SOLID),
    );
    let object = |shape| {
        objects(&format!(
            r#"<object id="7" name="Odd" x="0" y="0" width="9" height="5">{shape}</object>"#
        ))
    };
    for (rules, file, expected) in [
        (
            walls().tiles("walls", Tile::SOLID),
            filled.clone(),
            r#"no tiles are found by the name "walls". Those that would find some are "Tiles", "Walls"."#,
        ),
        (
            solids.clone(),
            object(r#"<polygon points="0,0 64,64 64,0 0,64"/>"#),
            r#"object 7 "Odd" in layer "Things" cannot be used: the hitbox has a polygon that crosses itself"#,
        ),
        (solids.clone(), object("<text>Hi</text>"), r#"object 7 "Odd" in layer "Things" is text"#),
        (solids.clone(), object("<point/>"), r#"object 7 "Odd" in layer "Things" is a point"#),
        (
            walls(),
            map(&layer(r#"parallaxx="0.5""#, "1,0,0,0,0,0,0,0")),
            r#"layer "Walls" has parallax"#,
        ),
        (
            walls(),
            map(&format!(r#"<group parallaxy="2">{}</group>"#, layer("", "1,0,0,0,0,0,0,0"))),
            r#"layer "Walls" has parallax"#,
        ),
        (
            TiledHitboxPlugin::default().tile_shapes(Select::ALL, Tile::SOLID),
            map(&layer("", "2,0,0,0,0,0,0,0"))
                .replace(r#"16" tilecount"#, r#"8" tilerendersize="grid" tilecount"#),
            r#"tileset "Tiles" has the map's grid as its tile render size"#,
        ),
        (
            TiledHitboxPlugin::default().tile_shapes(Select::ALL, Tile::TRIGGER.per_cell()),
            map(&layer("", "2,0,0,0,0,0,0,0")).replace(r#"width="6""#, r#"width="200""#),
            r#"tile 1 in tileset "Tiles" does not fit"#,
        ),
    ] {
        let game = game(rules);
        let warning = one_warning(|| _ = play_in(game, &file, TilemapAnchor::None));
        assert!(warning.starts_with(&format!("map.tmx: {expected}")), "{warning}");
    }
}

#[test]
fn each_object_keeps_its_shape_when_the_game_takes_another_away() {
    let file = objects(
        r#"<object name="Spawn" x="5" y="5"><point/></object>
        <object type="wall" x="0" y="24" width="64" height="8"/>
        <object name="Spawn" type="wall" x="20" y="4" width="2" height="2"/>
        <object type="wall" x="56" y="0" width="8" height="24"/>"#,
    );
    for despawns in [true, false] {
        let mut game =
            game(TiledHitboxPlugin::default().objects(Select::class("wall"), Tile::SOLID));
        game.app.add_observer(
            move |created: On<TiledEvent<ObjectCreated>>,
                  names: Query<&TiledName>,
                  mut commands: Commands| {
                if names.get(created.origin).is_ok_and(|name| name.0 == "Spawn") {
                    let mut marker = commands.entity(created.origin);
                    if despawns { marker.despawn() } else { _ = marker.remove::<ChildOf>() }
                }
            },
        );
        let mut game = play_in(game, &file, TilemapAnchor::TopLeft);
        let tags = [(4, 28), (60, 20), (100, 4), (21, 5)]
            .map(|(x, y)| game.tag_at(ivec2(x, -y).as_vec2()));
        assert_eq!(tags, [Some(0), Some(0), None, (!despawns).then_some(0)]);
    }
}

#[test]
fn a_respawn_of_a_map_with_no_layer_ids_leaves_one_grid_for_each_layer() {
    let mut game =
        play(walls(), &map(&layer("", "1,0,0,0,0,0,0,0").repeat(2)), TilemapAnchor::TopLeft);
    let map =
        game.world().query_filtered::<Entity, With<TiledMap>>().single(game.app.world()).unwrap();
    game.world().entity_mut(map).insert(RespawnTiledMap);
    game.run_until(|game| game.count::<RespawnTiledMap>() == 0);
    assert_eq!((game.count::<TileGrid>(), game.count::<TiledLayer>()), (2, 2));
}

#[test]
fn a_tile_among_images_of_mixed_sizes_has_its_own_size() {
    let file = map(&layer("", "0,0,0,0,2,0,0,0"))
        .replace(
            r#"tilewidth="16" tileheight="16" tilecount="6" columns="6""#,
            r#"tilewidth="64" tileheight="64" tilecount="2" columns="0""#,
        )
        .replace(
            r#"<image source="tiles.png" width="96" height="16"/>"#,
            r#"<tile id="0"><image source="tiles.png" width="64" height="64"/></tile>"#,
        )
        .replace(
            r#"<tile id="1">"#,
            r#"<tile id="1"><image source="tiles.png" width="12" height="8"/>"#,
        );
    let mut game = play(
        TiledHitboxPlugin::default().tile_shapes(Select::ALL, Tile::SOLID),
        &file,
        TilemapAnchor::TopLeft,
    );
    let entity =
        game.world().query_filtered::<Entity, With<Hitbox>>().single(game.app.world()).unwrap();
    let bounds = game.world().resource::<HitboxTrees>().bounds(entity).unwrap();
    assert_eq!((bounds.min.xy(), bounds.max.xy()), (vec2(0.0, -26.0), vec2(6.0, -24.0)));
}

#[test]
fn shapes_for_a_per_cell_rule_are_cells() {
    let rules = TiledHitboxPlugin::default().tile_shapes(Select::ALL, Tile::TRIGGER.per_cell());
    let mut game = play(rules, &map(&layer("", "2,2,0,0,0,0,0,2")), TilemapAnchor::TopLeft);
    let hits = game.ask(|q| q.ray_all(vec2(-1.0, -1.0), Dir2::X, 99.0, &HitboxFilter::all()));
    let cells = Vec::from_iter(hits.iter().map(|hit| (hit.point.x, hit.part.cell().unwrap().xy())));
    assert_eq!(
        (cells, game.tag_at(vec2(8.0, -1.0))),
        (vec![(0.0, uvec2(0, 1)), (16.0, uvec2(1, 1))], None)
    );
}

#[test]
fn each_shape_blocks_as_it_is_drawn() {
    // Each with the height at which a speck that falls at x = 10 comes to rest.
    for (object, height) in [
        (r#"width="40" height="20"><ellipse/>"#, -1.34),
        (r#"width="40" height="30"><capsule/>"#, -0.858),
        (r#"><polygon points="0,0 20,10 20,4 40,40 0,40"/>"#, -5.0),
        (r#"><polyline points="0,0 20,10 40,0"/>"#, -5.0),
        (r#"width="40" height="20" rotation="45">"#, -10.0),
    ] {
        let file = objects(&format!(r#"<object id="1" x="0" y="0" {object}</object>"#));
        let logged = warnings(|| {
            let mut game = play(
                TiledHitboxPlugin::default().objects(Select::ALL, Tile::SOLID),
                &file,
                TilemapAnchor::TopLeft,
            );
            let fall = |q: &HitboxQuery| {
                q.move_box(
                    vec2(10.0, 9.0),
                    Vec2::splat(0.01),
                    vec2(0.0, -50.0),
                    &HitboxFilter::solids(),
                    |_, _| Response::Stop,
                )
            };
            let end = game.ask(fall).center;
            assert!((end.y - height).abs() < 0.05, "{object}: {end}");
        });
        assert_eq!(logged, [""; 0]);
    }
}

#[test]
fn a_slope_that_was_drawn_a_little_off_its_corners_has_no_lip() {
    let file = map(&layer("", "0,0,2,1,1,1,1,1")).replace(
        r#"x="0" y="0" width="6" height="2"/>"#,
        r#"x="0.4" y="15.3"><polygon points="0,0 15,-14.8 15.4,0.5"/></object>"#,
    );
    let rules = TiledHitboxPlugin::default()
        .tile_shapes(Select::ALL, Tile::SOLID)
        .tiles("Walls", Tile::SOLID);
    let mut game = play(rules, &file, TilemapAnchor::TopLeft);
    assert_eq!(game.walk(vec2(10.0, -16.0), 44.0), vec2(54.0, 0.0));
}

/// The corners of the hitbox of the only object.
fn object_bounds(file: &str, anchor: TilemapAnchor) -> [Vec2; 2] {
    let mut game =
        play(TiledHitboxPlugin::default().objects(Select::ALL, Tile::SOLID), file, anchor);
    let object = game
        .world()
        .query_filtered::<Entity, With<TiledObject>>()
        .single(game.app.world())
        .unwrap();
    let bounds = game.world().resource::<HitboxTrees>().bounds(object).unwrap();
    [bounds.min.xy().round(), bounds.max.xy().round()]
}

#[test]
fn a_large_tile_is_drawn_where_tiled_has_it_and_moves_nothing_else() {
    let trees = r#"<tileset firstgid="7" name="Trees" tilewidth="48" tileheight="48" tilecount="1" columns="1">
        <image source="tiles.png" width="48" height="48"/></tileset>"#;
    let zone = r#"<objectgroup name="Zones"><object id="1" x="0" y="16" width="16" height="16"/></objectgroup>"#;
    let file = map(&[trees, &layer("", "0,0,0,0,1,0,7,0"), zone].concat());
    for (anchor, corner) in
        [(TilemapAnchor::TopLeft, vec2(0.0, -32.0)), (TilemapAnchor::BottomLeft, Vec2::ZERO)]
    {
        assert_eq!(object_bounds(&file, anchor), [corner, corner + 16.0]);
        let mut game = game(walls());
        game.app.add_observer(
            move |created: On<TiledEvent<ObjectCreated>>, places: Query<&Transform>| {
                assert_eq!(
                    places.get(created.origin).unwrap().translation.xy(),
                    corner + Vec2::Y * 16.0
                );
            },
        );
        let mut game = play_in(game, &file, anchor);
        let centers =
            Vec::from_iter(game.tiles().into_iter().map(|tile| game.drawn(tile).center - corner));
        assert!(
            centers.contains(&vec2(8.0, 8.0)) && centers.contains(&vec2(56.0, 24.0)),
            "{centers:?}"
        );
        assert_eq!(
            [8.0, 24.0, 40.0, 56.0].map(|x| game.tag_at(corner + vec2(x, 8.0))),
            [Some(0), None, Some(0), None]
        );
    }
}

#[test]
fn a_tile_object_goes_by_its_part_of_an_image_its_tiles_size_and_its_alignment() {
    let object = |attributes| objects(&format!(r#"<object id="1" x="16" y="32" {attributes}/>"#));
    let part_of_an_image = object(r#"gid="2" width="32" height="16""#)
        .replace(r#"<image source="tiles.png" width="96" height="16"/>"#, "")
        .replace(r#"<tile id="1">"#, r#"<tile id="1" x="16" width="16" height="16"><image source="tiles.png" width="96" height="64"/>"#);
    let aligned =
        |attributes| object(attributes).replace("columns", r#"objectalignment="top" columns"#);
    for (file, min, max) in [
        (part_of_an_image, (16, -18), (28, -16)),
        (object(r#"gid="1""#), (16, -32), (32, -16)),
        (aligned(r#"gid="1" width="8" height="4""#), (12, -36), (20, -32)),
        (aligned(r#"gid="1" width="8" height="4" rotation="90""#), (12, -36), (16, -28)),
    ] {
        assert_eq!(
            object_bounds(&file, TilemapAnchor::TopLeft),
            [min, max].map(|it| IVec2::from(it).as_vec2())
        );
    }
}

#[test]
fn a_rules_own_shape_flips_with_its_tile() {
    let cells = Vec::from_iter((0..8_u32).map(|flips| (1 | flips << 29).to_string())).join(",");
    let rules = TiledHitboxPlugin::default().tiles("Walls", Tile::slope(0.0, 0.5));
    let mut game = play(rules, &map(&layer("", &cells)), TilemapAnchor::TopLeft);
    // The high end of the slope.
    let tips = [(15, 10), (10, 15), (15, 6), (10, 1), (1, 10), (6, 15), (1, 6), (6, 1)];
    for (flips, tip) in (0..).zip(tips) {
        let mirrored = ivec2(16, 16) - IVec2::from(tip);
        let found = [tip.into(), mirrored].map(|it| {
            game.tag_at((ivec2(flips % 4, flips / 4) * 16 + it).as_vec2() * vec2(1.0, -1.0))
        });
        assert_eq!(found, [Some(0), None], "{flips}");
    }
}

#[test]
fn a_grouped_layer_of_an_infinite_map_may_reach_past_the_others() {
    let chunk = |x, y| {
        format!(r#"<chunk x="{x}" y="{y}" width="16" height="16">1{}</chunk>"#, ",0".repeat(255))
    };
    let infinite = |outside: &str, grouped: &[String]| {
        let layers = format!("{outside}<group>{}</group>", layer("", &grouped.concat()));
        map(&layers).replace(r#"infinite="0""#, r#"infinite="1""#)
    };
    for outside in [layer("", &chunk(0, 0)).replace("Walls", "Back"), String::new()] {
        let mut game = play(
            walls(),
            &infinite(&outside, &[chunk(0, 0), chunk(16, 32)]),
            TilemapAnchor::TopLeft,
        );
        assert_eq!([vec2(8.0, -8.0), vec2(264.0, -520.0)].map(|it| game.tag_at(it)), [Some(0); 2]);

        // One that the loader cannot place leaves the last good version, until it is mended.
        game.write("map.tmx", infinite(&outside, &[chunk(-16, 0)]));
        game.server().reload("map.tmx");
        let warning = one_warning(|| game.run_until(|game| game.count::<TiledMap>() == 0));
        assert!(warning.contains(r#"layer "Walls" is in a group"#), "{warning}");
        assert_eq!(game.tag_at(vec2(8.0, -8.0)), Some(0));
        game.write("map.tmx", infinite(&outside, &[chunk(16, 0)]));
        game.server().reload("map.tmx");
        game.run_until(|game| game.tag_at(vec2(264.0, -8.0)).is_some());
        assert_eq!(game.tag_at(vec2(8.0, -8.0)), None);
    }
}

/// What the plugin says of a map that is not spawned.
fn failure(name: &str, file: impl AsRef<[u8]>) -> String {
    let mut game = game(walls());
    game.write("tiles.png", asset("tiles.png"));
    game.write(name, file);
    let map = TiledMap(game.server().load(name.to_owned()));
    game.world().spawn(map);
    let mut logged = warnings(|| game.run_until(|game| game.count::<TiledMap>() == 0));
    logged.retain(|it| it.starts_with(name));
    assert_eq!(logged.len(), 1, "{logged:?}");
    logged.remove(0)
}

#[test]
fn a_map_loads_under_a_name_in_capitals_and_one_that_the_loader_refuses_gives_the_remedy() {
    let (mut game, file) = (game(walls()), map(&layer("", "1,0,0,0,0,0,0,0")));
    game.write("tiles.png", asset("tiles.png"));
    game.write("MAP.TMX", &file);
    load(&mut game, "MAP.TMX", TilemapAnchor::TopLeft);
    assert_eq!(game.tag_at(vec2(8.0, -8.0)), Some(0));

    let external = r#"<map version="1.10" orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" source="TILES.TSX"/></map>"#;
    for (name, file, remedy) in [
        ("map.tmx", file.replace(r#"tilecount="6""#, ""), "has no `tilecount`"),
        (
            "map.tmx",
            file.replace(r#""csv">1,0,0,0,0,0,0,0"#, r#""base64" compression="zstd">AAAA"#),
            "as CSV or zlib",
        ),
        ("map.tmx", external.to_owned(), "small letters"),
        ("map.tmj", r#"{ "type": "map" }"#.to_owned(), "as `.tmx`"),
    ] {
        let warning = failure(name, file);
        assert!(warning.contains(remedy), "{warning}");
    }
}
