//! Grids that move, and surfaces that move what stands on them.

use fastrand::Rng;

use crate::{
    grids::{cells, grid, grid_with, plain, sail, set},
    logs::one_warning,
    scene::*,
};

fn ship(s: &mut Scene, picture: &[&str]) -> Entity {
    let ship = grid(s, picture);
    sail(s, ship);
    ship
}

#[test]
fn a_ship_carries_what_stands_on_any_of_its_decks() {
    each(|s| {
        let ship = ship(s, &["~---", "    ", "####"]);
        let riders = [s.player((40, 24)), s.player((40, 56))];
        s.step();
        for by in [(2, 0), (0, -7), (-3, 5), (40, 30)] {
            let before = riders.map(|rider| s.at(rider).vec());
            riders.into_iter().for_each(|rider| _ = s.shift(rider, (0, -1)));
            s.go(ship, by);
            assert_eq!(riders.map(|rider| s.at(rider).vec()), before.map(|at| at + by.vec()));
        }
        assert_eq!(s.totals, (2, 0));
    });
}

#[test]
fn a_kinematic_grid_pushes_at_any_speed_and_crushes() {
    each(|s| {
        let ram = grid(s, &["#", "#"]);
        s.edit(ram).insert(Solid::Kinematic);
        let (p, wall) = (s.player((60, 16)), s.wall((308, 16), (16, 64)));
        s.step().go(ram, (200, 0));
        assert_eq!(s.at(p), (224.0, 16.0));
        s.go(ram, (72, 0));
        assert_eq!((s.at(p), s.crushes[0].by, s.crushes[0].against), ((292.0, 16.0), ram, wall));
    });
}

#[test]
fn a_teleported_ship_leaves_its_rider_and_an_edited_one_keeps_it() {
    each(|s| {
        let ship = ship(s, &["###"]);
        let p = s.player((24, 24));
        set(s.step(), ship, UVec3::ZERO, Some(Tile::ONE_WAY));
        s.go(ship, (5, 0));
        s.edit(ship).insert(Teleport);
        s.go(ship, (100, 0));
        assert_eq!(s.at(p), (29.0, 24.0));
    });
}

#[test]
fn a_grid_beside_a_hitbox_stays_static() {
    let mut s = Scene::default();
    let ram = ship(&mut s, &["#"]);
    let p = s.player((60, 8));
    s.step().edit(ram).insert(Hitbox::rectangle(1.0, 1.0).with_offset(Vec3::Y * 99.0));
    s.step().go(ram, (100, 0));
    assert_eq!(s.at(p), (60.0, 8.0));
    s.edit(ram).remove::<Hitbox>();
    s.step().go(ram, (-100, 0));
    assert_eq!(s.at(p), (-8.0, 8.0));
}

#[test]
fn a_grid_follows_a_parent_that_was_pushed() {
    let mut s = Scene::default();
    s.floor();
    let (p, aura) = (s.player((0, 2)), grid(&mut s, &["~"]));
    s.edit(aura).insert(ChildOf(p));
    let hit =
        s.step().step().ask(|q| q.ray(vec2(12.0, 99.0), Dir2::NEG_Y, 99.0, &HitboxFilter::all()));
    assert_eq!(hit.map(|hit| hit.point.y), Some(24.0));
}

#[test]
fn a_shift_of_the_origin_changes_nothing_in_the_world() {
    each(|s| {
        let root = s.node((0, 0), ());
        let (level, p) = (grid(s, &["~~~", "---"]), s.player((24, 24)));
        s.edit(root).add_children(&[level, p]);
        s.step();
        for by in [(-4096, 0), (0, 512), (100, -4096)] {
            s.shift(root, by);
            assert_eq!((s.go(p, (0, -1)), s.totals), ((24.0, 24.0), (2, 0)));
        }
    });
}

#[test]
fn a_kinematic_grid_acts_like_a_compound_of_its_cells() {
    for seed in 0..seeds(16) {
        let mut rng = Rng::with_seed(seed);
        let variant = Variant { swept: seed % 2 == 1, cuboids: seed % 4 > 1, ..default() };
        let [mut tiled, mut compound] = [(); 2].map(|()| Scene::new(variant));
        let (level, mut parts) = (ship(&mut tiled, &[&*" ".repeat(12); 12]), Vec::new());
        for cell in
            (0..144).map(|index| uvec3(index % 12, index / 12, 0)).filter(|_| rng.u8(..5) == 0)
        {
            set(&mut tiled, level, cell, Some(Tile::SOLID.per_cell()));
            parts.push(
                compound.hitbox((16, 16)).with_offset((cell.xy() * 16 + 8).as_vec2().extend(0.0)),
            );
        }
        let hull =
            compound.node((0, 0), (Hitbox::compound(parts), Solid::Kinematic, MovingPlatform));
        let (at, size) = ((rng.i32(..192).rem_euclid(192), 200), (rng.i32(4..15), rng.i32(4..15)));
        let bodies = [tiled.body(at, size), compound.body(at, size)];
        for step in 0..150 {
            let [own, ships] = [(); 2].map(|()| (rng.i32(-3..4), rng.i32(-3..3)));
            let ends = [(&mut tiled, level, bodies[0]), (&mut compound, hull, bodies[1])].map(
                |(s, ship, body)| {
                    (
                        s.shift(ship, ships).go(body, (own.0, own.1 - 1)),
                        s.touching(body),
                        s.crushes.len(),
                    )
                },
            );
            assert_eq!(ends[0], ends[1], "seed {seed}, step {step}");
        }
    }
}

fn belt(s: &Scene, speed: f32) -> Vec3 {
    s.mirror(Vec2::X * speed).extend(0.0)
}

#[test]
fn a_conveyor_takes_a_resting_stack_to_where_the_floor_holds_it_as_fully() {
    for is_tile in [true, false] {
        each(|s| {
            if is_tile {
                grid_with(s, &["****####"], Tile::SOLID.with_conveyor(belt(s, 2.0)));
            } else {
                s.spawn((32, 8), (64, 16), (Solid::Static, Conveyor(belt(s, 2.0))));
                s.wall((96, 8), (64, 16));
            }
            let stack = [s.player((8, 24)), s.player((8, 40))];
            s.edit(stack[0]).insert(Ground::default());
            s.step().step();
            assert_eq!(s.edit(stack[0]).get::<Ground>().unwrap().carried(), belt(s, 2.0));
            (0..50).for_each(|_| _ = s.step());
            assert_eq!(stack.map(|it| s.at(it)), [(64.0, 24.0), (64.0, 40.0)]);
        });
    }
}

#[test]
fn a_conveyor_works_beside_a_wall_of_its_grid_and_not_on_what_touches_its_side() {
    each(|s| {
        grid_with(s, &["#   *", "****#"], Tile::SOLID.with_conveyor(belt(s, -2.0)));
        let p = s.player((56, 24));
        s.step();
        assert_eq!(s.go(p, (5, -1)), (56.0, 24.0));
        assert_eq!(s.go(p, (0, -1)), (54.0, 24.0));
        (0..30).for_each(|_| _ = s.go(p, (0, -1)));
        assert_eq!((s.at(p), s.crushes.len()), ((24.0, 24.0), 0));
        assert_eq!(s.go(p, (3, -1)), (25.0, 24.0));
    });
}

#[test]
fn a_conveyor_on_a_ship_adds_to_its_move_and_follows_a_slope() {
    each_swept(|s| {
        let ship = grid_with(s, &["*"], Tile::slope(0.0, 0.5).with_conveyor(belt(s, 1.0)));
        s.edit(ship).insert((Solid::Kinematic, MovingPlatform, Conveyor(Vec3::ZERO)));
        let p = s.body((3, 4), (2, 4));
        s.edit(p).insert(MaxSlope::degrees(45.0));
        s.step().shift(ship, (10, 3)).step();
        let by = belt(s, 3.0);
        s.edit(ship).insert(Conveyor(by));
        assert!(s.go(p, (0, -1)).vec().abs_diff_eq(vec2(18.0, 9.5), 1e-4), "{:?}", s.at(p));
    });
}

#[test]
fn a_conveyor_that_can_do_nothing_is_warned_of() {
    for (solid, by, cause) in
        [(Solid::Dynamic, Vec3::X, "does nothing"), (Solid::Static, Vec3::NAN, "not finite")]
    {
        let mut s = Scene::default();
        s.spawn((0, -8), (99, 16), (solid, Conveyor(by), Name::new("Belt")));
        let p = s.player((0, 8));
        let warning = one_warning(|| _ = s.step().step());
        assert!(warning.contains("Belt") && warning.contains(cause), "{warning}");
        assert_eq!(s.at(p), (0.0, 8.0));
    }
}

#[test]
fn a_belt_takes_a_body_up_and_down_a_hill() {
    let s = &mut Scene::default();
    let belt = |tile: Tile| tile.with_conveyor(Vec3::X);
    let mut tiles = Vec::from_iter((0..9).map(|x| ((x, 0), belt(Tile::SOLID))));
    let hill = [Tile::slope(0.0, 0.5), Tile::slope(0.5, 1.0), Tile::SOLID, Tile::slope(1.0, 0.0)];
    tiles.extend(hill.into_iter().zip(2..).map(|(tile, x)| ((x, 1), belt(tile))));
    s.node((0, 0), cells((9, 2), &tiles));
    let p = s.body((8, 22), (12, 12));
    s.edit(p).insert((MaxSlope::degrees(50.0), FloorSnap(4.0)));
    s.step();
    (0..120).for_each(|_| _ = s.go(p, (0.0, -0.5)));
    assert!(s.at(p).vec().abs_diff_eq(vec2(128.0, 22.0), 0.01), "{:?}", s.at(p));
}

#[test]
fn a_rising_one_way_ship_that_is_replaced_holds_its_rider() {
    plain(|s| {
        let (deck, coin) = (((0, 0), Tile::ONE_WAY), ((3, 3), Tile::TRIGGER));
        let ship = s.node((0, 0), cells((4, 4), &[deck, coin]));
        sail(s, ship);
        let p = s.player((8, 24));
        s.step().shift(ship, (0, 2)).go(p, (0, -1));
        s.edit(ship).insert(cells((4, 4), &[coin, deck]));
        assert_eq!(s.shift(ship, (0, 2)).go(p, (0, -1)), (8.0, 28.0));
    });
}

#[test]
fn a_moving_grid_that_gets_its_first_solid_keeps_its_path() {
    let mut s = Scene::new(Variant { swept: true, ..default() });
    let ship = s.node((0, 0), cells((4, 4), &[((0, 0), Tile::TRIGGER)]));
    sail(&mut s, ship);
    s.player((60, 8));
    set(s.step().step(), ship, uvec3(3, 3, 0), Some(Tile::SOLID));
    s.go(ship, (100, 0));
    assert_eq!(s.totals, (1, 1));
}

#[test]
fn a_shift_of_the_origin_moves_no_ship_with_or_without_land() {
    for has_terrain in [true, false] {
        plain(|s| {
            let root = s.node((0, 0), ());
            let (ship, p) = (grid(s, &["~~~", "###"]), s.player((24, 24)));
            sail(s, ship);
            s.edit(root).add_children(&[ship, p]);
            if has_terrain {
                let land = grid(s, &["#"]);
                s.shift(land, (500, 0)).edit(land).insert(ChildOf(root));
            }
            s.step().step();
            for by in [(-4096, 0), (0, 512), (100, -4096)] {
                s.shift(root, by);
                assert_eq!((s.go(p, (0, -1)), s.totals), ((24.0, 24.0), (2, 0)));
            }
        });
    }
}

#[test]
fn a_walker_gets_down_a_ladder_on_a_lift_and_a_static_one() {
    for speed in [0, 2, -2] {
        plain(|s| {
            let lift = grid_with(s, &["#*#", " * ", " * ", "###"], Tile::LADDER);
            sail(s, lift);
            let p = s.body((24, 68), (8, 8));
            s.step().edit(p).insert(DropThrough);
            (0..40).for_each(|_| _ = s.shift(lift, (0, speed)).go(p, (0, -4)));
            assert_eq!(s.at(p).1 - s.at(lift).1, 20.0, "speed {speed}");
        });
    }
}

#[test]
fn a_rider_of_a_fast_ship_collects_no_coin_that_it_never_nears() {
    plain(|s| {
        let ship = grid_with(s, &["*  *  *", "#######"], Tile::TRIGGER.with_tag(9).per_cell());
        sail(s, ship);
        let p = s.body((32, 20), (8, 8));
        s.step();
        for by in [(30, 0), (-60, 0), (50, 20), (-50, -40)] {
            s.shift(ship, by).go(p, (0, -1));
            assert!(s.events.iter().all(|it| it.other_part.tag() != Some(9)), "{by:?}");
        }
    });
}

#[test]
fn a_rider_beside_a_wall_of_its_ship_is_left_in_peace_at_any_fraction() {
    for seed in 0..12 {
        plain(|s| {
            let mut rng = Rng::with_seed(seed);
            let ship = grid(s, &["#####", "#   #", "#####"]);
            sail(s, ship);
            let p = s.body((22, 22), (12, 12));
            s.step();
            for step in 0..100 {
                let by = (rng.f32() * 14.0 - 6.0, rng.f32() * 14.0 - 6.0);
                let at = s.shift(ship, by).go(p, (-1, -1)).vec() - s.at(ship).vec();
                assert!(at.abs_diff_eq(Vec2::splat(22.0), 0.01), "seed {seed}, step {step}: {at}");
                assert_eq!((s.crushes.len(), s.totals), (0, (1, 0)), "seed {seed}, step {step}");
            }
        });
    }
}
