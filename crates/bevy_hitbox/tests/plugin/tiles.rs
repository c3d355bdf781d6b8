//! Tiles with contacts of their own, with shapes, and with more than one side to them.

use bevy_hitbox::GridError;
use fastrand::Rng;

use crate::{
    grids::{grid_with, set},
    logs::one_warning,
    scene::*,
};

fn dig(hit: On<CollisionEvent>, mut grids: Query<&mut TileGrid>) -> Result {
    if hit.started()
        && hit.other_part.tag() == Some(9)
        && let Some(cell) = hit.other_part.cell()
    {
        grids.get_mut(hit.other)?.set(cell, None)?;
    }
    Ok(())
}

const COIN: Tile = Tile::TRIGGER.with_tag(9).per_cell();

fn count(s: &mut Scene, level: Entity, tile: Tile) -> usize {
    let level = s.edit(level).get::<TileGrid>().unwrap().clone();
    let UVec3 { x: width, y: height, .. } = level.size();
    (0..width * height)
        .filter(|index| level.get(uvec2(index % width, index / width)) == Some(tile))
        .count()
}

/// A box in a cell, from its lowest to its highest corner in eighths.
fn eighths(s: &Scene, min: (u8, u8), max: (u8, u8)) -> Hitbox {
    let (size, middle) = ((max.vec() - min.vec()) / 8.0, min.vec().midpoint(max.vec()) / 8.0 - 0.5);
    let shape = if s.variant.cuboids {
        Hitbox::cuboid(size.x, size.y, 1.0)
    } else {
        Hitbox::rectangle(size.x, size.y)
    };
    shape.with_offset(middle.extend(0.0))
}

#[test]
fn every_coin_that_is_crossed_is_collected_at_any_size_and_speed() {
    for (size, speed, left) in [(4, 2, 80), (12, 23, 80), (40, 2, 0), (40, 700, 0), (12, 700, 80)] {
        each_swept(|s| {
            let coins = grid_with(s, &[&*"*".repeat(40); 3], COIN);
            let p = s.body((-40, 24), (size, size));
            s.edit(p).observe(dig);
            s.step();
            while s.go(p, (speed, 0)).0 < 700.0 {}
            assert_eq!((count(s, coins, COIN), s.step().totals), (left, (120 - left, 120 - left)));
        });
    }
}

#[test]
fn a_drill_breaks_each_block_that_it_touches() {
    each(|s| {
        let block = Tile::SOLID.with_tag(9).per_cell();
        let rock = grid_with(s, &["*****", "*****", "*****", "#####"], block);
        let drill = s.body((40, 80), (40, 16));
        s.edit(drill).observe(dig);
        (0..20).for_each(|_| _ = s.go(drill, (0, -4)));
        assert_eq!((s.at(drill), count(s, rock, block)), ((40.0, 24.0), 6));
    });
}

#[test]
fn a_cell_that_gets_another_tag_starts_another_contact() {
    let mut s = Scene::default();
    let level = grid_with(&mut s, &["*"], COIN);
    s.trigger((8, 8), (4, 4));
    set(s.step(), level, UVec3::ZERO, Some(COIN.with_tag(3)));
    let log = Vec::from_iter(s.step().events.iter().map(|it| (it.started(), it.other_part.tag())));
    assert_eq!(log, [(false, Some(9)), (true, Some(3))]);
}

#[test]
fn queries_list_each_cell_that_has_a_contact_of_its_own() {
    let (mut s, all) = (Scene::default(), HitboxFilter::all());
    grid_with(&mut s, &["**~~*^#"], COIN);
    let hits = s.step().ask(|q| {
        [
            q.ray_all(vec2(-1.0, 8.0), Dir2::X, 200.0, &all),
            q.k_nearest(vec2(-1.0, 8.0), 9, 200.0, &all),
        ]
    });
    let columns =
        hits.map(|hits| Vec::from_iter(hits.iter().map(|hit| hit.part.cell().unwrap().x)));
    assert_eq!(columns, [[0, 1, 2, 4, 5, 6]; 2]);
}

#[test]
fn a_zone_in_too_many_cells_is_warned_of() {
    let mut s = Scene::default();
    let mut field = TileGrid::new(uvec2(400, 400), Vec2::ONE).unwrap();
    field.fill(UVec2::ZERO, uvec2(399, 399), COIN).unwrap();
    s.node((0, 0), field);
    s.spawn((0, 0), (1000, 1000), Name::new("Fog"));
    let warning = one_warning(|| _ = s.step());
    assert!(warning.contains("Fog") && warning.contains("131,072"), "{warning}");
    assert_eq!(s.totals, (131_072, 0));
}

#[test]
fn a_large_zone_meets_each_tag_however_many_cells_come_first() {
    let mut s = Scene::default();
    let mut field = TileGrid::new(uvec2(200, 200), Vec2::ONE).unwrap();
    field
        .fill_with(UVec2::ZERO, uvec2(199, 199), |cell| {
            ((cell.x + cell.y) % 2 == 0).then_some(Tile::TRIGGER)
        })
        .unwrap();
    field.set(uvec2(199, 199), Tile::TRIGGER.with_tag(1)).unwrap();
    s.node((0, 0), field);
    s.trigger((0, 0), (1000, 1000));
    assert_eq!(s.step().totals, (2, 0));
}

#[test]
fn the_floor_is_known_beside_a_wall_of_the_same_grid() {
    each(|s| {
        grid_with(s, &["  #", "**#"], Tile::SOLID.per_cell());
        let p = s.player((24, 24));
        s.edit(p).insert(Ground::default());
        s.step().go(p, (5, -1));
        let floor = s.edit(p).get::<Ground>().unwrap().part().unwrap().cell();
        let below =
            s.contacts_of(p).into_iter().find(|it| it.normal == Vec3::Y).unwrap().other_part.cell();
        assert_eq!([floor, below], [Some(uvec3(1, 0, 0)); 2]);
    });
}

#[test]
fn slabs_and_stairs_block_where_they_are_and_keep_cell_and_tag() {
    each_swept(|s| {
        let stairs = Hitbox::compound([eighths(s, (0, 0), (8, 4)), eighths(s, (4, 4), (8, 8))]);
        let level = grid_with(s, &["   *#", "#####"], Tile::SOLID.with_shape(stairs).with_tag(5));
        let slab = Tile::SOLID.with_shape(eighths(s, (0, 0), (8, 4))).with_tag(4);
        (1..3).for_each(|x| set(s, level, uvec3(x, 1, 0), Some(slab)));
        let p = s.body((4, 20), (4, 8));
        s.edit(p).insert((StepUp(8.0), Ground::default()));
        s.step();
        let steps = [(); 8].map(|()| {
            let (y, floor) =
                (s.go(p, (8, -1)).1, s.edit(p).get::<Ground>().unwrap().part().unwrap());
            (y, floor.cell().unwrap().x, floor.tag().unwrap())
        });
        let on_slabs = [(28.0, 1, 4), (28.0, 1, 4), (28.0, 2, 4), (28.0, 2, 4)];
        assert_eq!((steps[0], &steps[1..5]), ((20.0, 0, 0), &on_slabs[..]));
        assert_eq!(steps[5..], [(28.0, 3, 5), (36.0, 3, 5), (36.0, 4, 0)]);
    });
}

#[test]
fn a_shaped_tile_is_met_just_where_an_entity_with_its_shape_is() {
    let ell = [(-4, -4), (4, -4), (4, -1), (0, 0), (-1, 4), (-4, 4)].map(|it| it.vec() / 8.0);
    let pyramid =
        [vec3(-0.5, -0.5, -0.5), vec3(0.5, -0.5, -0.5), vec3(0.0, -0.5, 0.5), vec3(0.25, 0.5, 0.0)];
    let shapes = [
        Hitbox::triangle(vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.25, 0.0)),
        Hitbox::circle(0.25).with_offset(vec3(0.125, 0.25, 0.0)),
        Hitbox::capsule_2d(0.25, 0.5),
        Hitbox::polygon(ell),
        Hitbox::polyline(ell),
        Hitbox::convex_hull(pyramid),
        Hitbox::sphere(0.5),
        Cylinder::new(0.25, 1.0).into(),
        // These reach out of their cells.
        Hitbox::rectangle(0.25, 3.0).with_offset(vec3(2.0, 1.0, 0.0)),
        Hitbox::circle(0.25).with_offset(vec3(-3.0, 0.5, 0.0)),
        Hitbox::polygon(ell).with_offset(vec3(0.25, -1.5, 0.0)),
        Hitbox::convex_hull(pyramid).with_offset(vec3(1.0, 1.0, 0.25)),
    ];
    for (shape, seed) in shapes.into_iter().zip(0..) {
        let (mut rng, is_2d) = (Rng::with_seed(seed), shape.is_2d());
        let scale = vec3(if seed % 2 == 0 { 8.0 } else { -8.0 }, 8.0, 8.0);
        let mut level = if is_2d {
            TileGrid::new(uvec2(6, 6), Vec2::ONE)
        } else {
            TileGrid::new_3d(uvec3(6, 6, 1), Vec3::ONE)
        }
        .unwrap();
        let [mut tiled, mut single] = [(); 2].map(|()| Scene::default());
        for cell in (0..36).map(|index| uvec2(index % 6, index / 6)).filter(|_| rng.bool()) {
            level.set(cell, Tile::SOLID.with_shape(shape.clone())).unwrap();
            let pose =
                Transform::from_translation(level.cell_center(cell) * scale).with_scale(scale);
            single.world().spawn((shape.clone(), Solid::Static, pose));
        }
        tiled.world().spawn((level, Transform::from_scale(scale)));
        tiled.step();
        single.step();
        for _ in 0..200 {
            let [from, to] =
                [(); 2].map(|()| vec3(rng.f32() * 6.0, rng.f32() * 6.0, rng.f32()) * scale);
            let [a, b] = [&mut tiled, &mut single].map(|s| {
                s.ask(|q| {
                    let all = HitboxFilter::all();
                    let hits = [
                        q.ray(from, to - from, 99.0, &all),
                        q.cast_box(from, Vec3::ONE, to - from, 99.0, &all),
                        q.nearest(from, 99.0, &all),
                    ];
                    Vec3::from(hits.map(|hit| hit.map_or(-1.0, |hit| hit.distance)))
                })
            });
            assert!(a.abs_diff_eq(b, 1e-3), "{shape:?} from {from} to {to}: {a}, {b}");
        }
    }
}

#[test]
fn a_shape_that_no_cell_can_hold_is_refused_with_the_reason() {
    let star = (0..80).map(|index| Vec2::from_angle(index as f32 / 13.0) / (2 + index % 2) as f32);
    let mut level = TileGrid::new(UVec2::ONE, Vec2::ONE).unwrap();
    for (shape, reason) in [
        (Hitbox::rectangle(16.0, 8.0), "reaches out of its cell"),
        (Hitbox::cuboid(1.0, 0.5, 1.0), "is 3D"),
        (Hitbox::circle(f32::NAN), "not finite"),
        (Hitbox::polygon([]), "is empty"),
        (Hitbox::polygon(star), "more than 63"),
        (
            Hitbox::triangle_mesh([Vec3::ZERO, Vec3::X / 2.0, Vec3::Y / 2.0], [[0, 1, 2]]),
            "triangle mesh",
        ),
    ] {
        let error = level.set(UVec2::ZERO, Tile::SOLID.with_shape(shape)).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
    let belt = Tile::SOLID.with_conveyor(Vec3::INFINITY);
    assert_eq!(level.set(UVec2::ZERO, belt), Err(GridError::Conveyor(Vec3::INFINITY)));
}

#[test]
fn a_ladder_holds_a_body_only_at_its_top_and_is_one_contact() {
    each(|s| {
        // It runs through two chunks.
        let level = grid_with(s, &["*"; 34], Tile::LADDER);
        let p = s.body((8, 500), (8, 8));
        s.step();
        (0..12).for_each(|_| _ = s.go(p, (0, 4)));
        (0..4).for_each(|_| _ = s.go(p, (0, -4)));
        assert_eq!((s.at(p), s.contacts_of(p)[0].blocks, s.totals), ((8.0, 548.0), true, (1, 0)));
        s.edit(p).insert(DropThrough);
        s.go(p, (0, -4));
        s.edit(p).remove::<DropThrough>();
        (0..11).for_each(|_| _ = s.go(p, (0, -4)));
        assert_eq!((s.at(p), s.contacts_of(p)[0].blocks, s.totals), ((8.0, 500.0), false, (1, 0)));

        (0..4).for_each(|_| _ = s.go(p, (0, 4)));
        set(s, level, uvec3(0, 32, 0), None);
        assert_eq!((s.step().touching(p), s.go(p, (0, -4))), (vec![Side::Below], (8.0, 516.0)));
    });
}

#[test]
fn a_flipped_tile_fills_the_mirror_image_of_its_shape() {
    let ell = [(-2, -2), (2, -2), (2, -1), (-1, -1), (-1, 1), (-2, 1)].map(|it| it.vec() / 4.0);
    let pill = Hitbox::capsule_2d(0.125, 0.5).with_offset(vec3(0.25, 0.125, 0.0));
    let slab = Hitbox::rectangle(0.75, 0.25).with_offset(vec3(-0.125, -0.375, 0.0));
    let shapes =
        [Hitbox::polygon(ell), Hitbox::compound([pill, slab])].map(|it| Tile::SOLID.with_shape(it));
    let is_filled = |tile: Tile, points: &[Vec2]| {
        let (mut s, mut level) = (Scene::default(), TileGrid::new(UVec2::ONE, Vec2::ONE).unwrap());
        level.set(UVec2::ZERO, tile).unwrap();
        s.node((-0.5, -0.5), level);
        s.step().ask(|q| Vec::from_iter(points.iter().map(|&it| q.at_point(it, &default()).len())))
    };
    let mut rng = Rng::with_seed(1);
    let points = [(); 200].map(|()| vec2(rng.f32(), rng.f32()) - 0.5);
    for tile in [Tile::slope(0.25, 0.5), Tile::ceiling_slope(0.0, 0.75).per_cell()]
        .into_iter()
        .chain(shapes)
    {
        let expected = is_filled(tile, &points);
        assert_eq!(is_filled(tile.flipped_x(), &points.map(|it| vec2(-it.x, it.y))), expected);
        assert_eq!(is_filled(tile.flipped_y(), &points.map(|it| vec2(it.x, -it.y))), expected);
        assert_eq!(is_filled(tile.flipped_diagonally(), &points.map(|it| -it.yx())), expected);
    }
    assert_eq!(Tile::slope(0.0, 1.0).flipped_x(), Tile::slope(1.0, 0.0));
}
