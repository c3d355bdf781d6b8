//! Grids that lie side by side, as the chunks of one world do.

use crate::{
    grids::{grid, grid_with, plain, sail},
    scene::*,
};

#[test]
fn a_lake_over_joined_grids_is_one_splash() {
    for (is_joined, splashes) in [(true, 1), (false, 5)] {
        each(|s| {
            let world = s.node((0, 0), HitboxOwner);
            if is_joined {
                s.edit(world).insert(JoinGrids);
            }
            let chunks = [0, 1, 2, 3, 4].map(|index| {
                let chunk = grid(s, &["~~", "##"]);
                s.shift(chunk, (32 * index, 0)).edit(chunk).insert(ChildOf(world));
                chunk
            });
            let p = s.body((4, 20), (8, 8));
            s.listen(world);
            while s.go(p, (3, -1)).0 < 150.0 {}
            assert!(
                s.contacts_of(p).iter().all(|it| (it.other, it.other_owner) == (chunks[4], world))
            );
            s.edit(p).insert(Teleport);
            s.go(p, (0, 100));
            let water = Vec::from_iter(s.heard().into_iter().filter(|it| it.part.tag() == Some(1)));
            assert_eq!((water.len(), s.totals), (2 * splashes, (2 * splashes, 2 * splashes)));
        });
    }
}

#[test]
fn a_joined_lake_goes_on_when_the_chunk_that_it_names_is_despawned() {
    for gone in 0..2 {
        plain(|s| {
            let root = s.node((0, 0), JoinGrids);
            let chunks = [0, 32].map(|x| {
                let chunk = grid(s, &["~~"]);
                s.shift(chunk, (x, 0)).edit(chunk).insert(ChildOf(root)).id()
            });
            s.listen(root);
            s.body((31, 8), (8, 8));
            s.step().edit(chunks[gone]).despawn();
            assert_eq!(s.step().totals, (1, 0));
            s.edit(chunks[1 - gone]).despawn();
            assert_eq!((s.step().totals, s.heard().len()), ((1, 1), 2));
        });
    }
}

#[test]
fn a_ship_of_joined_kinematic_chunks_is_one_contact() {
    plain(|s| {
        let root = s.node((0, 0), JoinGrids);
        for x in [0, 32] {
            let chunk = grid(s, &["##"]);
            sail(s, chunk);
            s.shift(chunk, (x, 0)).edit(chunk).insert(ChildOf(root));
        }
        let p = s.body((8, 20), (8, 8));
        s.step();
        (0..12).for_each(|_| _ = s.shift(root, (1, 0)).go(p, (4, -1)));
        assert_eq!((s.at(p), s.totals), ((68.0, 20.0), (1, 0)));
    });
}

#[test]
fn a_ladder_over_two_joined_grids_has_no_seam() {
    plain(|s| {
        let root = s.node((0, 0), JoinGrids);
        for y in [0, 32] {
            let chunk = grid_with(s, &["*", "*"], Tile::LADDER);
            s.shift(chunk, (0, y)).edit(chunk).insert(ChildOf(root));
        }
        let p = s.body((8, 50), (8, 8));
        s.step();
        (0..10).for_each(|_| _ = s.go(p, (0, -4)));
        assert_eq!(s.at(p), (8.0, 10.0));
    });
}

#[test]
fn a_ladder_ends_only_while_no_grid_takes_it_on() {
    plain(|s| {
        grid_with(s, &["*"], Tile::LADDER);
        let p = s.body((8, 20), (8, 8));
        assert_eq!(s.step().step().touching(p), [Side::Below]);
        let upper = grid_with(s, &["*", "*"], Tile::LADDER);
        assert_eq!(s.shift(upper, (0, 16)).step().touching(p), []);
        s.edit(upper).despawn();
        assert_eq!(s.step().touching(p), [Side::Below]);
    });
}

#[test]
fn a_belt_carries_over_the_seams_of_chunks_at_an_even_speed() {
    for shape in 0..3 {
        for kind in [Tile::SOLID, Tile::ONE_WAY, Tile::SOLID.per_cell()] {
            let s = &mut Scene::default();
            for x in [0, 32, 64] {
                let chunk = grid_with(s, &["**"], kind.with_conveyor(Vec3::X * 1.5));
                s.shift(chunk, (x, 0));
            }
            let p = s.body((8, 22), (12, 12));
            match shape {
                1 => _ = s.edit(p).insert(Hitbox::circle(6.0)),
                2 => _ = s.edit(p).insert((Hitbox::capsule_2d(4.0, 4.0), MaxSlope::degrees(45.0))),
                _ => {}
            }
            s.step();
            (0..50).for_each(|_| _ = s.go(p, (0, -1)));
            assert!(
                s.at(p).vec().abs_diff_eq(vec2(83.0, 22.0), 1e-3),
                "{shape} {kind:?} {:?}",
                s.at(p)
            );
        }
    }
}

#[test]
fn voxel_chunks_of_awkward_sizes_have_no_seams() {
    for (side, far) in [(0.1, 0.0), (0.3, 1000.3), (1.0, 100_000.0), (0.7, -33.3)] {
        for is_kinematic in [false, true] {
            for is_round in [false, true] {
                let s = &mut Scene::default();
                let root = s.node((far, far), JoinGrids);
                for x in 0..6 {
                    let mut chunk = TileGrid::new_3d(uvec3(5, 2, 20), Vec3::splat(side)).unwrap();
                    let tile = |it: UVec3| Some(Tile::SOLID.with_tag((it.x + it.z) as u16 % 3));
                    chunk.fill_with(UVec3::ZERO, uvec3(4, 1, 19), tile).unwrap();
                    let chunk = s.node((x as f32 * 5.0 * side, 0), (chunk, ChildOf(root)));
                    if is_kinematic {
                        sail(s, chunk);
                    }
                }
                let shape = match is_round {
                    true => Hitbox::capsule(0.3 * side, 1.2 * side),
                    false => Hitbox::cuboid(0.6 * side, 1.8 * side, 0.6 * side),
                };
                let start = vec3(far + side, far + 3.0 * side, side);
                let p = s.node(
                    (0, 0),
                    (shape, Solid::Dynamic, Swept, Transform::from_translation(start)),
                );
                s.step();
                for _ in 0..100 {
                    s.edit(p).get_mut::<Transform>().unwrap().translation +=
                        vec3(0.25, -0.125, 0.125) * side;
                    s.step();
                }
                let went = (s.edit(p).get::<Transform>().unwrap().translation - start) / side;
                assert!(
                    went.abs_diff_eq(vec3(25.0, -0.1, 12.5), 0.1),
                    "{side} {far} {is_kinematic} {is_round}: {went}"
                );
            }
        }
    }
}
