//! Tile grids.

use bevy::{
    diagnostic::{DiagnosticsPlugin, DiagnosticsStore},
    ecs::entity_disabling::Disabled,
};
use bevy_hitbox::{CollisionDiagnosticsPlugin, GridError};
use fastrand::Rng;

use crate::{logs::one_warning, scene::*};

/// A grid of 16 x 16 cells from a picture: `#` is solid, `-` one-way, `~` water and `^` spikes.
pub(crate) fn grid(s: &mut Scene, picture: &[&str]) -> Entity {
    grid_with(s, picture, Tile::SOLID)
}

/// The same, in which `*` is another tile.
pub(crate) fn grid_with(s: &mut Scene, picture: &[&str], other: Tile) -> Entity {
    let size = uvec2(picture[0].len() as u32, picture.len() as u32);
    let mut grid = if s.variant.cuboids {
        TileGrid::new_3d(size.extend(1), vec3(16.0, 16.0, 1e4)).unwrap().with_offset(Vec3::Z * -5e3)
    } else {
        TileGrid::new(size, Vec2::splat(16.0)).unwrap()
    };
    let tiles =
        [Tile::SOLID, Tile::ONE_WAY, Tile::TRIGGER.with_tag(1), Tile::TRIGGER.with_tag(2), other];
    for (row, y) in picture.iter().rev().zip(0..) {
        for (sign, x) in row.chars().zip(0..) {
            grid.set(uvec2(x, y), "#-~^*".find(sign).map(|index| tiles[index])).unwrap();
        }
    }
    s.node((0, 0), (grid, Transform::from_scale(s.mirror(Vec2::ONE).extend(1.0))))
}

/// A grid of this size with only these tiles, which no variant mirrors.
pub(crate) fn cells(size: (u32, u32), tiles: &[((u32, u32), Tile)]) -> TileGrid {
    let mut grid = TileGrid::new(size.into(), Vec2::splat(16.0)).unwrap();
    tiles.iter().for_each(|&(at, tile)| grid.set(UVec2::from(at), tile).unwrap());
    grid
}

/// Runs a test with and without `Swept`, and in no other variant.
pub(crate) fn plain(test: impl Fn(&mut Scene)) {
    for swept in [false, true] {
        println!("swept {swept}");
        test(&mut Scene::new(Variant { swept, ..default() }));
    }
}

pub(crate) fn sail(s: &mut Scene, grid: Entity) {
    s.edit(grid).insert((Solid::Kinematic, MovingPlatform));
}

pub(crate) fn set(s: &mut Scene, grid: Entity, cell: UVec3, tile: Option<Tile>) {
    s.edit(grid).get_mut::<TileGrid>().unwrap().set(cell, tile).unwrap();
}

fn static_boxes(s: &mut Scene) -> usize {
    s.world().resource::<HitboxTrees>().static_tree().len()
}

#[test]
fn walking_across_a_floor_is_one_contact_that_names_the_cell() {
    each(|s| {
        let floor = grid(s, &[&"#".repeat(80), &"# #".repeat(26)]);
        let p = s.player((8, 40));
        s.step();
        for cell in 1..80 {
            (0..4).for_each(|_| _ = s.go(p, (4, -6)));
            assert_eq!(s.at(p), (8.0 + 16.0 * cell as f32, 40.0));
            assert_eq!(s.contacts_of(p)[0].other_part.cell(), Some(uvec3(cell, 1, 0)));
        }
        assert_eq!((s.totals, s.contacts_of(p)[0].other), ((1, 0), floor));
    });
}

#[test]
fn cells_of_one_kind_are_one_box_in_the_tree_and_no_entities() {
    let mut s = Scene::default();
    grid(&mut s, &[&*"#".repeat(64); 64]);
    assert_eq!(static_boxes(s.step()), 1);
    assert_eq!(s.world().query::<&Transform>().iter(s.world()).count(), 1);
}

#[test]
fn an_edit_takes_effect_in_the_next_step() {
    each(|s| {
        let floor = grid(s, &["###", "###"]);
        let p = s.player((24, 40));
        s.step();
        set(s, floor, uvec3(1, 1, 0), None);
        assert_eq!((s.step().totals, s.touching(p)), ((1, 1), vec![]));
        (0..6).for_each(|_| _ = s.go(p, (0, -4)));
        assert_eq!((s.at(p), s.touching(p).len()), ((24.0, 24.0), 3));
        set(s, floor, uvec3(1, 1, 0), Some(Tile::SOLID));
        assert_eq!((s.step().at(p), s.totals), ((24.0, 40.0), (2, 1)));
    });
}

#[test]
fn one_way_cells_block_from_above_only_even_in_a_stack() {
    each(|s| {
        grid(s, &["---", "---"]);
        let p = s.body((24, -10), (8, 8));
        s.step();
        (0..9).for_each(|_| _ = s.go(p, (0, 4)));
        assert_eq!(s.at(p), (24.0, 26.0));
        (0..9).for_each(|_| _ = s.go(p, (0, -4)));
        assert_eq!(s.at(p), (24.0, 20.0));
    });
}

#[test]
fn each_tag_of_trigger_is_a_contact_of_its_own() {
    each(|s| {
        grid(s, &[" ~~^ ", "#####"]);
        let (p, mut log) = (s.player((8, 24)), Vec::new());
        s.step();
        for _ in 0..16 {
            s.go(p, (4, -1));
            log.extend(s.events.iter().map(|it| (it.started(), it.other_part.tag(), it.blocks)));
        }
        let expected = [(true, 1), (true, 2), (false, 1), (false, 2)];
        assert_eq!(log, expected.map(|(started, tag)| (started, Some(tag), false)));
    });
}

#[test]
fn tiles_have_layers() {
    each(|s| {
        let floor = grid(s, &["###"]);
        set(s, floor, uvec3(1, 0, 0), Some(Tile::SOLID.with_layers(CollisionLayers::new(2, 2))));
        let [ghost, p] = [1, 2].map(|layer| {
            let body = s.body((24, 20), (8, 8));
            s.edit(body).insert(CollisionLayers::new(layer, layer));
            body
        });
        s.step().shift(ghost, (0, -3));
        assert_eq!((s.go(p, (0, -3)).1, s.at(ghost).1), (20.0, 17.0));
    });
}

#[test]
fn a_hit_names_its_cell_in_a_scaled_grid_under_a_parent() {
    let mut s = Scene::default();
    let mut grid = TileGrid::new_3d(uvec3(40, 20, 20), Vec3::ONE).unwrap();
    (0..40).for_each(|x| grid.set(uvec3(x, 11, 17), Tile::SOLID.with_tag(7)).unwrap());
    let parent =
        s.node((0, 0), Transform::from_xyz(100.0, 0.0, 0.0).with_scale(vec3(-2.0, 2.0, 2.0)));
    s.node((1, 0), (grid, ChildOf(parent)));
    let from = vec3(100.0 - 2.0 * 35.5, 100.0, 35.0);
    let hit = s.step().ask(|q| q.ray(from, Dir3::NEG_Y, 100.0, &HitboxFilter::all())).unwrap();
    assert_eq!(
        (hit.distance, hit.part.cell(), hit.part.tag()),
        (76.0, Some(uvec3(34, 11, 17)), Some(7))
    );
}

#[test]
fn a_grid_that_goes_ends_its_contacts_and_leaves_no_boxes() {
    let ways: [fn(EntityWorldMut); 4] = [
        |grid| grid.despawn(),
        |mut grid| _ = grid.remove::<TileGrid>(),
        |mut grid| _ = grid.insert(Disabled),
        |mut grid| _ = grid.insert(TileGrid::new(uvec2(99, 2), Vec2::ONE).unwrap()),
    ];
    for remove in ways {
        let mut s = Scene::default();
        let floor = grid(&mut s, &["# #"]);
        s.player((8, 24));
        remove(s.step().edit(floor));
        assert_eq!((s.step().totals, static_boxes(&mut s)), ((1, 1), 0));
    }
}

#[test]
fn a_grid_past_the_limit_is_refused() {
    assert!(TileGrid::new(uvec2(4096, 4096), Vec2::ONE).is_ok());
    let error = TileGrid::new(uvec2(4097, 4096), Vec2::ONE).unwrap_err();
    assert_eq!(
        error.to_string(),
        "a grid of [4097, 4096, 1] cells is too large: the limits are 16777216 in all and 65535 on a side, so split it"
    );
    assert_eq!(
        TileGrid::new_3d(UVec3::MAX, Vec3::ONE).unwrap_err(),
        GridError::TooLarge(UVec3::MAX)
    );
    for side in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(matches!(TileGrid::new(UVec2::ONE, vec2(1.0, side)), Err(GridError::CellSize(_))));
    }
    let mut grid = TileGrid::new(uvec2(2, 2), Vec2::ONE).unwrap();
    for cell in [ivec3(-1, 0, 0), ivec3(0, 2, 0), ivec3(0, 0, 1)] {
        assert_eq!(grid.set(cell, Tile::SOLID), Err(GridError::Outside(cell.into())));
    }
}

#[test]
fn bulk_edits_give_what_single_ones_do() {
    for seed in 0..seeds(12) {
        let mut rng = Rng::with_seed(seed);
        let size = if seed % 2 == 0 { uvec3(70, 40, 1) } else { uvec3(20, 19, 18) };
        let [mut bulk, mut single] = [(); 2].map(|()| TileGrid::new_3d(size, Vec3::ONE).unwrap());
        let cells = || {
            (0..size.element_product())
                .map(|i| uvec3(i % size.x, i / size.x % size.y, i / size.x / size.y))
        };
        for round in 0..8 {
            let [from, to] =
                [(); 2].map(|()| UVec3::from(size.to_array().map(|side| rng.u32(..side))));
            let tile_at = |cell: UVec3| {
                let number = if round % 2 == 0 { round } else { cell.dot(uvec3(1, 64, 7)) };
                (number % 3 != 0).then(|| Tile::SOLID.with_tag(number as u16 % 200))
            };
            match round % 2 {
                0 => bulk.fill(from, to, tile_at(from)).unwrap(),
                _ => bulk.fill_with(from, to, tile_at).unwrap(),
            }
            for cell in cells().filter(|cell| cell.clamp(from.min(to), from.max(to)) == *cell) {
                single.set(cell, tile_at(cell)).unwrap();
            }
            assert!(cells().all(|cell| bulk.get(cell) == single.get(cell)), "seed {seed}");
        }
    }
}

#[test]
fn a_bulk_edit_that_fails_changes_nothing() {
    let mut grid = TileGrid::new(uvec2(80, 2), Vec2::ONE).unwrap();
    assert_eq!(
        grid.fill(ivec2(0, 0), ivec2(80, 1), Tile::SOLID),
        Err(GridError::Outside([80, 1, 0].into()))
    );
    let ramp = |cell: UVec3| Some(Tile::slope(0.0, cell.x as f32 / 64.0));
    assert!(matches!(
        grid.fill_with(uvec2(0, 0), uvec2(79, 1), ramp),
        Err(GridError::SlopeHeights(..))
    ));
    assert_eq!(grid.get(UVec2::ZERO), None);
}

#[test]
fn an_edit_looks_again_only_at_what_is_near_it() {
    let mut s = Scene::default();
    s.app.add_plugins((DiagnosticsPlugin, CollisionDiagnosticsPlugin::default())).finish();
    let floor = grid(&mut s, &[&"#".repeat(200)]);
    let [near, far] = [40, 3000].map(|x| s.player((x, 24)));
    s.step().step();
    set(&mut s, floor, uvec3(2, 0, 0), None);
    s.step();
    assert_eq!(
        (s.counts(), s.touching(near), s.touching(far)),
        ((0, 1), vec![], vec![Side::Below])
    );
    // A body that is looked at again has its pairs searched again.
    set(&mut s, floor, uvec3(3, 0, 0), None);
    let diagnostics = s.step().world().resource::<DiagnosticsStore>();
    let searched = diagnostics.get(&CollisionDiagnosticsPlugin::CANDIDATES).unwrap().value();
    assert_eq!(searched, Some(1.0));
}

#[test]
fn a_body_that_is_too_deep_for_a_search_goes_straight_out_by_the_nearest_side() {
    for (at, end) in [((3208, 4808), (3208.0, 6410.0)), ((1608, 3208), (-6.0, 3208.0))] {
        let (mut s, mut rng) = (Scene::default(), Rng::with_seed(1));
        let mut rock = TileGrid::new(UVec2::splat(400), Vec2::splat(16.0)).unwrap();
        rock.fill_with(UVec2::ZERO, UVec2::splat(399), |_| {
            Some(Tile::SOLID.with_tag(rng.u16(..2)))
        })
        .unwrap();
        s.node((0, 0), rock);
        let p = s.body(at, (12, 20));
        assert_eq!(s.step().at(p), end);
    }
}

#[test]
fn a_huge_body_gets_out_of_a_cluttered_grid() {
    for (size, swept) in [(600, false), (2000, true), (9000, false)] {
        let (mut s, mut rng) = (Scene::new(Variant { swept, ..default() }), Rng::with_seed(1));
        let mut clutter = TileGrid::new(UVec2::splat(400), Vec2::splat(16.0)).unwrap();
        clutter
            .fill_with(UVec2::ZERO, UVec2::splat(399), |_| {
                (rng.u8(..4) == 0).then_some(Tile::SOLID)
            })
            .unwrap();
        s.node((-3200, -3200), clutter);
        let p = s.body((1, 1), (size, size));
        let (at, others) = (s.step().at(p).vec(), HitboxFilter::all().excluding([p]));
        assert!(s.ask(|q| q.fits(at, Vec2::splat(size as f32), &others)), "{size} at {at}");
    }
}

#[test]
fn a_2d_grid_that_is_turned_on_edge_is_warned_of_once() {
    let mut s = Scene::default();
    let floor = grid(&mut s, &["#"]);
    s.edit(floor)
        .insert(Name::new("Cave"))
        .get_mut::<Transform>()
        .unwrap()
        .rotate_x(90f32.to_radians());
    let warning = one_warning(|| _ = s.step().step());
    assert!(warning.contains("Cave") && warning.contains("on edge"), "{warning}");
}

#[test]
fn a_grid_acts_like_one_static_entity_for_each_cell() {
    for seed in 0..seeds(24) {
        let mut rng = Rng::with_seed(seed);
        let variant = Variant { swept: seed % 2 == 1, cuboids: seed % 4 > 1, ..default() };
        let [mut merged, mut single] = [(); 2].map(|()| Scene::new(variant));
        // The bodies and the edits keep to where four chunks meet.
        let (level, mut cells) = (grid(&mut merged, &[&*" ".repeat(40); 40]), [[None; 40]; 40]);
        let place = |rng: &mut Rng| (rng.i32(400..620), rng.i32(400..620));
        let bodies = [(); 6].map(|()| {
            let (at, size) = (place(&mut rng), (rng.i32(4..30), rng.i32(4..30)));
            [merged.body(at, size), single.body(at, size)]
        });
        for step in 0..120 {
            for _ in 0..if step == 0 { 90 } else { rng.u8(..3) } {
                let (x, y) = (rng.u32(24..40), rng.u32(24..40));
                let tile = [Some(Tile::SOLID), Some(Tile::SOLID), Some(Tile::ONE_WAY), None, None]
                    [rng.usize(..5)];
                if merged.edit(level).get::<TileGrid>().unwrap().get(uvec2(x, y)) == tile {
                    continue;
                }
                set(&mut merged, level, uvec3(x, y, 0), tile);
                let new = tile.map(|tile| {
                    let cell = single.wall((x * 16 + 8, y * 16 + 8), (16, 16));
                    tile.one_way_side().inspect(|&side| _ = single.edit(cell).insert(OneWay(side)));
                    cell
                });
                let old = std::mem::replace(&mut cells[x as usize][y as usize], new);
                old.inspect(|&old| single.edit(old).despawn());
            }
            for [a, b] in bodies {
                let by = (rng.i32(-6..7), rng.i32(-7..6));
                merged.shift(a, by);
                single.shift(b, by);
            }
            let (from, heading) =
                (place(&mut rng).vec(), ivec2(rng.i32(-2..3), rng.i32(-2..3)).as_vec2());
            let results = [(&mut merged, 0), (&mut single, 1)].map(|(s, side)| {
                let distances = s.step().ask(|q| {
                    let all = HitboxFilter::all();
                    let cast = q.cast_box(from, Vec2::splat(8.0), heading, 300.0, &all);
                    [q.ray(from, heading, 300.0, &all), cast, q.nearest(from, 300.0, &all)]
                        .map(|hit| hit.map(|hit| hit.distance))
                });
                (bodies.map(|both| (s.at(both[side]), s.touching(both[side]))), distances)
            });
            assert_eq!(results[0], results[1], "seed {seed}, step {step}");
        }
    }
}

#[test]
fn two_entities_can_each_meet_the_grid_of_the_other() {
    plain(|s| {
        let aura = cells((1, 1), &[((0, 0), Tile::TRIGGER)]).with_offset(Vec3::splat(-8.0));
        let both = [(0, 0), (40, 0)].map(|at| s.spawn(at, (2, 2), (aura.clone(), Swept)));
        assert_eq!(s.step().shift(both[1], (-35, 0)).step().totals, (2, 0));
        let state = s.world().resource::<bevy_hitbox::CollisionState>().clone();
        s.world().insert_resource(state);
        assert_eq!(s.step().totals, (2, 0));
        assert_eq!(s.shift(both[1], (35, 0)).step().totals, (2, 2));
    });
}

#[test]
fn the_contacts_of_single_cells_go_on_when_their_grid_is_resized() {
    let coins = [(1, 1), (3, 1)].map(|cell| (cell, Tile::TRIGGER.per_cell()));
    let mut s = Scene::default();
    let grid = s.node((0, 0), cells((4, 2), &coins));
    s.trigger((40, 24), (40, 4));
    assert_eq!(s.step().counts(), (2, 0));
    s.edit(grid).insert(cells((100, 9), &coins));
    assert_eq!(s.step().counts(), (0, 0));
    s.edit(grid).insert(cells((2, 2), &coins[..1]));
    assert_eq!(s.step().counts(), (0, 1));
}
