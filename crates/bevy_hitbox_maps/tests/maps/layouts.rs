//! Isometric and hexagonal Tiled maps, against the arithmetic by which Tiled draws them.

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{TiledImage, TiledName, TilemapAnchor};
use bevy_hitbox::prelude::*;
use bevy_hitbox_maps::{Select, TiledHitboxPlugin};

use crate::{
    Game,
    logs::{one_warning, warnings},
    tiled::{game, play, play_in},
};

/// Cells are 32 x 20. Coordinates are those of Tiled's picture, with y down.
#[derive(Clone, Copy, Debug)]
enum Layout {
    Isometric,
    /// The stagger axis, the stagger index, and the length of a side.
    Hexagonal(&'static str, &'static str, i32),
}

const LAYOUTS: [Layout; 6] = [
    Layout::Isometric,
    Layout::Hexagonal("y", "odd", 10),
    Layout::Hexagonal("y", "even", 6),
    Layout::Hexagonal("y", "odd", 0),
    Layout::Hexagonal("x", "odd", 16),
    Layout::Hexagonal("x", "even", 20),
];

impl Layout {
    /// The middle of a cell.
    fn center(self, IVec2 { x, y }: IVec2) -> Vec2 {
        let is_shifted = |line: i32, index| (line.rem_euclid(2) == 1) == (index == "odd");
        let (x, y) = match self {
            Self::Isometric => ((x - y) * 16, (x + y) * 10 + 10),
            Self::Hexagonal("y", index, side) => {
                (x * 32 + 16 + 16 * i32::from(is_shifted(y, index)), y * (20 + side) / 2 + 10)
            }
            Self::Hexagonal(_, index, side) => {
                (x * (32 + side) / 2 + 16, y * 20 + 10 + 10 * i32::from(is_shifted(x, index)))
            }
        };
        ivec2(x, y).as_vec2()
    }

    /// The corners of a cell, about its middle.
    fn corners(self) -> Vec<Vec2> {
        let half = match self {
            Self::Isometric => vec![(16, 0), (0, 10)],
            Self::Hexagonal("y", _, side) => vec![(16, -side / 2), (16, side / 2), (0, 10)],
            Self::Hexagonal(_, _, side) => vec![(16, 0), (side / 2, 10), (-side / 2, 10)],
        };
        [1, -1]
            .iter()
            .flat_map(|&sign| half.iter().map(move |&it| (IVec2::from(it) * sign).as_vec2()))
            .collect()
    }

    /// A map with tiles of a height, a tile layer, and the object "Origin" at (0, 0).
    fn map(
        self,
        size: IVec2,
        tile_height: i32,
        tileset: &str,
        data: &str,
        objects: &str,
    ) -> String {
        let orientation = match self {
            Self::Isometric => r#""isometric""#.to_owned(),
            Self::Hexagonal(axis, index, side) => format!(
                r#""hexagonal" staggeraxis="{axis}" staggerindex="{index}" hexsidelength="{side}""#
            ),
        };
        let (IVec2 { x, y }, infinite) = (size, u8::from(data.contains("<chunk")));
        format!(
            r#"<map version="1.10" orientation={orientation} width="{x}" height="{y}" tilewidth="32" tileheight="20" infinite="{infinite}">
            <tileset firstgid="1" name="Tiles" tilewidth="32" tileheight="{tile_height}" tilecount="2" columns="2">
            <image source="tiles.png" width="64" height="{tile_height}"/>{tileset}</tileset>
            <layer id="1" name="Walls" width="{x}" height="{y}"><data encoding="csv">{data}</data></layer>
            <objectgroup id="2" name="Things"><object id="99" name="Origin" x="0" y="0"><point/></object>{objects}</objectgroup>
            <imagelayer id="3" name="Sky"><image source="tiles.png" width="8" height="8"/></imagelayer></map>"#
        )
    }
}

fn csv(size: IVec2, tile: impl Fn(IVec2) -> bool) -> String {
    let cells = (0..size.x * size.y)
        .map(|it| if tile(ivec2(it % size.x, it / size.x)) { "1" } else { "0" });
    Vec::from_iter(cells).join(",")
}

impl Game {
    /// From Tiled's picture to the world.
    fn picture(&mut self) -> impl Fn(Vec2) -> Vec2 + use<> {
        let mut objects = self.world().query::<(&TiledName, &GlobalTransform)>();
        let (_, origin) = objects.iter(self.world()).find(|it| it.0.0 == "Origin").unwrap();
        let origin = origin.translation().xy();
        move |point| origin + point * vec2(1.0, -1.0)
    }

    fn cell_at(&mut self, point: Vec2) -> Option<(UVec2, u16)> {
        let hit = self.ask(|q| q.nearest(point, 0.0, &HitboxFilter::all()))?;
        Some((hit.part.cell()?.xy(), hit.part.tag()?))
    }
}

fn walls() -> TiledHitboxPlugin {
    TiledHitboxPlugin::default().tiles("Walls", Tile::SOLID.with_tag(7))
}

#[test]
fn tiles_cells_and_objects_are_where_tiled_has_them() {
    let is_wall = |index: IVec2| (index.x + 2 * index.y) % 3 != 1 && index.max_element() < 5;
    for layout in LAYOUTS {
        for (size, first, tile_height, anchor) in [
            (ivec2(4, 3), IVec2::ZERO, 20, TilemapAnchor::None),
            (ivec2(3, 4), IVec2::ZERO, 36, TilemapAnchor::Center),
            (ivec2(16, 16), ivec2(-16, -32), 36, TilemapAnchor::TopLeft),
        ] {
            let mut data = csv(size, is_wall);
            if first != IVec2::ZERO {
                data = format!(
                    r#"<chunk x="{}" y="{}" width="16" height="16">{data}</chunk>"#,
                    first.x, first.y
                );
            }
            let mut game = play(walls(), &layout.map(size, tile_height, "", &data, ""), anchor);
            let picture = game.picture();
            let mut images = game.world().query_filtered::<&GlobalTransform, With<TiledImage>>();
            let left =
                if matches!(layout, Layout::Isometric) { -16.0 * size.y as f32 } else { 0.0 };
            assert!(
                images
                    .single(game.world())
                    .unwrap()
                    .translation()
                    .xy()
                    .abs_diff_eq(picture(Vec2::X * left), 1e-3)
            );
            // The loader's infinite maps reach at least to the chunk at (0, 0).
            let rows = if first == IVec2::ZERO { size.y } else { 16 - first.y };
            let cell_of = |index: IVec2| ivec2(index.x, rows - 1 - index.y).as_uvec2();
            let drawn = Vec::from_iter(game.tiles().into_iter().map(|tile| game.drawn(tile)));
            for index in (0..25).map(|it| ivec2(it % 5, it / 5)).filter(|it| it.cmplt(size).all()) {
                let (center, cell) = (layout.center(first + index), cell_of(index));
                for corner in layout.corners() {
                    let found = game.cell_at(picture(center + corner * 0.95));
                    assert_eq!(
                        found,
                        is_wall(index).then_some((cell, 7)),
                        "{layout:?} {size} {index}"
                    );
                }
                let foot = picture(center - Vec2::Y * (tile_height - 20) as f32 / 2.0);
                let is_drawn =
                    drawn.iter().any(|it| it.cell == cell && it.center.abs_diff_eq(foot, 1e-3));
                assert_eq!(is_drawn, is_wall(index), "{layout:?} {size} {index}");
            }
        }
    }
}

#[test]
fn a_tiles_shapes_are_cells_even_where_they_reach_over_others() {
    let tileset = r#"<tile id="0"><objectgroup><object id="1" type="trunk" x="12" y="4" width="8" height="26"/>
        <object id="2" type="crown" x="0" y="-0.5" width="8" height="5"><ellipse/></object></objectgroup></tile>"#;
    let rules = TiledHitboxPlugin::default()
        .tile_shapes(Select::class("trunk"), Tile::SOLID.with_tag(1))
        .tile_shapes(Select::class("crown"), Tile::TRIGGER.with_tag(2));
    for layout in LAYOUTS {
        for index in [ivec2(0, 0), ivec2(1, 1)] {
            let file =
                layout.map(ivec2(2, 2), 36, tileset, &csv(ivec2(2, 2), |it| it == index), "");
            let logged = warnings(|| {
                let mut game = play(rules.clone(), &file, TilemapAnchor::Center);
                let (picture, corner) = (game.picture(), layout.center(index) - vec2(16.0, 26.0));
                let points =
                    [(12.1, 4.1), (19.9, 29.9), (11.9, 9.0), (16.0, 30.1), (7.8, 2.0), (7.8, 0.2)];
                let found = points.map(|it| game.cell_at(picture(corner + Vec2::from(it))));
                let hit = |tag| Some((ivec2(index.x, 1 - index.y).as_uvec2(), tag));
                assert_eq!(found, [hit(1), hit(1), None, None, hit(2), None], "{layout:?} {index}");
            });
            assert_eq!(logged, [""; 0]);
        }
    }
}

#[test]
fn the_shapes_of_an_isometric_tileset_lie_along_its_diamond() {
    // The half of the diamond that is next to its upper left side.
    let tileset = r#"<grid orientation="isometric" width="32" height="20"/>
        <tile id="0"><objectgroup><object id="1" x="0" y="0" width="10" height="20"/></objectgroup></tile>"#;
    let file = Layout::Isometric.map(IVec2::ONE, 36, tileset, "1", "");
    let game = game(TiledHitboxPlugin::default().tile_shapes(Select::ALL, Tile::SOLID));
    let meta = r#"(meta_format_version: "1.0", asset: Load(loader: "bevy_ecs_tiled::tiled::map::loader::TiledMapLoader", settings: ()))"#;
    game.write("map.tmx.meta", meta);
    let mut game = play_in(game, &file, TilemapAnchor::None);
    let picture = game.picture();
    let points =
        [(0.0, 0.5), (-15.0, 10.0), (-8.0, 14.5), (7.0, 5.0), (9.0, 5.5), (0.0, 10.5), (-1.0, 0.0)];
    let found = points.map(|it| game.tag_at(picture(it.into())).is_some());
    assert_eq!(found, [true, true, true, true, false, false, false]);

    game.write(
        "map.tmx",
        file.replace(r#"<grid orientation="isometric""#, r#"<grid orientation="orthogonal""#),
    );
    game.server().reload("map.tmx");
    game.run_until(|game| game.tag_at(picture(vec2(-15.0, -15.0))).is_some());
}

#[test]
fn isometric_objects_are_projected_but_for_pictures() {
    let objects = r#"<object id="1" type="a" x="20" y="0" width="40" height="20"/>
        <object id="2" type="a" x="100" y="100" width="20" height="20"><ellipse/></object>
        <object id="3" type="a" gid="1" x="200" y="200" width="32" height="36"/>
        <object id="4" type="a" x="300" y="300" width="20" height="20" rotation="90"/>"#;
    let file = Layout::Isometric.map(ivec2(3, 1), 36, "", "1,0,0", objects);
    let mut game = play(
        TiledHitboxPlugin::default().objects(Select::class("a"), Tile::SOLID),
        &file,
        TilemapAnchor::Center,
    );
    let picture = game.picture();
    for (inside, outside) in [
        // Cells (1, 0) and (2, 0).
        ((16.0, 10.5), (16.0, 9.5)),
        ((47.0, 30.0), (49.0, 30.0)),
        // An ellipse in a diamond is 1 / sqrt(2) of its size.
        ((11.2, 110.0), (11.4, 110.0)),
        ((0.0, 117.0), (0.0, 117.2)),
        // A picture stands on the middle of its bottom.
        ((-15.5, 199.5), (-16.5, 199.5)),
        ((15.5, 164.5), (15.5, 163.5)),
        // A diamond that is turned about its top.
        ((-10.0, 315.0), (-10.0, 317.0)),
    ] {
        let found = [inside, outside].map(|it| game.tag_at(picture(it.into())));
        assert_eq!(found, [Some(0), None], "{inside:?}");
    }
}

#[test]
fn a_body_slides_along_an_isometric_wall_as_along_one_face() {
    // The wall is longer than a chunk of a grid, and its tiles are of two kinds.
    let data =
        Vec::from_iter((0..80).map(|it| if it < 40 { ["1", "1", "2"][it % 3] } else { "0" }))
            .join(",");
    let tileset = r#"<tile id="1"><objectgroup><object id="1" x="0.3" y="10.4"><polygon points="0,0 16,-10 31,0 15.2,9"/></object></objectgroup></tile>"#;
    let rules = TiledHitboxPlugin::default()
        .tile_shapes(Select::ALL, Tile::SOLID)
        .tiles("Walls", Tile::SOLID);
    for hitbox in [Hitbox::circle(4.0), Hitbox::rectangle(8.0, 6.0)] {
        let mut game = play(
            rules.clone(),
            &Layout::Isometric.map(ivec2(40, 2), 20, tileset, &data, ""),
            TilemapAnchor::Center,
        );
        let (start, along) = (game.picture()(vec2(0.0, 28.0)), vec2(16.0, -10.0).normalize());
        let body = game
            .world()
            .spawn((hitbox, Solid::Dynamic, Swept, Transform::from_translation(start.extend(0.0))))
            .id();
        let (mut starts, mut at) = (0, start);
        game.app.update();
        for _ in 0..230 {
            game.world().get_mut::<Transform>(body).unwrap().translation +=
                (along * 3.0 + along.perp() * 2.0).extend(0.0);
            game.app.update();
            let end = game.world().get::<Transform>(body).unwrap().translation.xy();
            assert!(((end - at).dot(along) - 3.0).abs() < 1e-3, "from {at} to {end}");
            starts += game
                .world()
                .resource_mut::<Messages<CollisionEvent>>()
                .drain()
                .filter(|it| it.started())
                .count();
            at = end;
        }
        assert_eq!(starts, 1);
    }
}

#[test]
fn nothing_slips_between_two_cells() {
    let size = ivec2(7, 7);
    for layout in LAYOUTS {
        // A thick wall round a room.
        let data = csv(size, |it| (it - 3).abs().max_element() > 1);
        let mut game = play(walls(), &layout.map(size, 20, "", &data, ""), TilemapAnchor::Center);
        let (picture, room) = (game.picture(), (0..9).map(|it| ivec2(2 + it % 3, 2 + it / 3)));
        let is_in_room = |game: &mut Game, at: Vec2| {
            game.ask(|q| {
                room.clone().any(|it| {
                    !q.ray_any(
                        at,
                        picture(layout.center(it)) - at,
                        picture(layout.center(it)).distance(at),
                        &default(),
                    )
                })
            })
        };
        let body = game.world().spawn((Hitbox::circle(3.0), Solid::Dynamic, Swept)).id();
        for (center, corner) in room.clone().flat_map(|it| {
            layout.corners().into_iter().map(move |corner| (layout.center(it), corner))
        }) {
            // Through a corner, and on along the edge between the next two cells.
            let (from, way) =
                (picture(center), (picture(center + corner) - picture(center)).normalize());
            let hit = game.ask(|q| q.ray(from, way, 999.0, &default())).unwrap();
            assert!(is_in_room(&mut game, hit.point - way * 0.5), "{layout:?} {center} {corner}");

            game.world()
                .entity_mut(body)
                .insert((Transform::from_translation(from.extend(0.0)), Teleport));
            for _ in 0..6 {
                game.app.update();
                game.world().get_mut::<Transform>(body).unwrap().translation +=
                    way.extend(0.0) * 25.0;
            }
            game.app.update();
            let end = *game.world().get::<Transform>(body).unwrap();
            let is_free = game.ask(|q| {
                q.fits_hitbox(&Hitbox::circle(3.0), end, &HitboxFilter::solids().excluding([body]))
            });
            game.world().entity_mut(body).insert((Transform::from_xyz(9999.0, 0.0, 0.0), Teleport));
            game.app.update();
            assert!(
                is_free && is_in_room(&mut game, end.translation.xy()),
                "{layout:?} {center} {corner}"
            );
        }
    }
}

#[test]
fn a_turn_that_the_loader_does_not_draw_gives_one_warning() {
    for (layout, flag, cause) in [
        (LAYOUTS[0], 29, "is not square"),
        (LAYOUTS[1], 29, "by 60 degrees"),
        (LAYOUTS[1], 28, "by 120 degrees"),
    ] {
        let file = layout.map(ivec2(2, 1), 20, "", &format!("1,{}", 1 | 1 << flag), "");
        let warning = one_warning(|| _ = play(walls(), &file, TilemapAnchor::None));
        assert!(warning.contains(cause), "{warning}");
    }
}
