//! Random play among grids that are edited, moved, joined and replaced.

use std::collections::BTreeSet;

use bevy::ecs::entity_disabling::Disabled;
use bevy_hitbox::CollisionState;
use fastrand::Rng;

use crate::{grids::sail, scene::*};

fn random_tile(rng: &mut Rng, is_3d: bool) -> Option<Tile> {
    let part = |x, y, at: Vec2| {
        if is_3d { Hitbox::cuboid(x, y, 1.0) } else { Hitbox::rectangle(x, y) }
            .with_offset(at.extend(0.0))
    };
    let slab = part(1.0, 0.5, vec2(0.0, -0.25));
    let tile = match rng.u8(..14) {
        0..3 => Tile::SOLID,
        3 => Tile::ONE_WAY,
        4 | 5 => Tile::TRIGGER,
        6 => Tile::LADDER,
        7 => Tile::slope(0.0, 1.0),
        8 => Tile::one_way_slope(0.5, 0.0),
        9 => Tile::SOLID.with_shape(Hitbox::compound([slab, part(0.5, 0.5, Vec2::splat(0.25))])),
        10 => {
            Tile::TRIGGER.with_shape(if is_3d { Hitbox::sphere(0.4) } else { Hitbox::circle(0.4) })
        }
        11 => Tile::one_way_trigger(Side::Above).with_tag(7),
        12 => Tile::SOLID.with_conveyor(Vec3::X * 1.5),
        _ => return None,
    };
    let tile = if tile.tag() == 0 { tile.with_tag(rng.u16(..2)) } else { tile };
    Some(if rng.u8(..4) == 0 { tile.per_cell() } else { tile })
}

fn empty(size: UVec3, is_3d: bool) -> TileGrid {
    match is_3d {
        true => {
            TileGrid::new_3d(size, Vec3::splat(16.0)).unwrap().with_offset(vec3(-448.0, 0.0, -8.0))
        }
        false => TileGrid::new(size.xy(), Vec2::splat(16.0)).unwrap().with_offset(Vec3::X * -448.0),
    }
}

fn random_grid(rng: &mut Rng, is_3d: bool) -> TileGrid {
    let mut grid = empty(uvec3(rng.u32(35..38), rng.u32(6..10), 2), is_3d);
    (0..rng.u8(..24)).for_each(|_| scribble(&mut grid, rng));
    grid
}

fn scribble(grid: &mut TileGrid, rng: &mut Rng) {
    let size = grid.size();
    let from = uvec3(rng.u32(28..size.x), rng.u32(..size.y), 0);
    let to = (from + uvec3(rng.u32(..3), rng.u32(..2), 1)).min(size - 1);
    let tile = random_tile(rng, !grid.is_2d());
    grid.fill(from, to, tile).unwrap();
}

/// The same cells, with a palette of its own.
fn rebuilt(grid: &TileGrid) -> TileGrid {
    let mut new = empty(grid.size(), !grid.is_2d());
    new.fill_with(UVec3::ZERO, grid.size() - 1, |cell| grid.get(cell)).unwrap();
    new
}

struct Play {
    s: Scene,
    roots: [Entity; 2],
    grids: Vec<Entity>,
    bodies: Vec<Entity>,
    is_3d: bool,
}

impl Play {
    fn new(seed: u64) -> Self {
        let (mut s, mut rng, is_3d) =
            (Scene::default(), Rng::with_seed(seed), seed.is_multiple_of(3));
        let roots = [s.node((0, 0), JoinGrids), s.node((0, 0), ())];
        let grids = Vec::from_iter(
            [(0, 0), (112, 0), (40, 90)].map(|at| s.node(at, random_grid(&mut rng, is_3d))),
        );
        s.edit(roots[0]).add_children(&grids[..2]);
        sail(&mut s, grids[2]);
        let bodies = Vec::from_iter((0..6).map(|index| {
            let (x, y) = (rng.i32(4..24) as f32, rng.i32(4..24) as f32);
            let hitbox = match (is_3d, rng.u8(..3)) {
                (true, 0) => Hitbox::capsule(x / 2.0, y),
                (true, _) => Hitbox::cuboid(x, y, 6.0),
                (false, 0) => Hitbox::circle(x / 2.0),
                (false, _) => Hitbox::rectangle(x, y),
            };
            let body = s.node((rng.i32(0..200), rng.i32(0..150)), hitbox);
            let mut it = s.edit(body);
            match index {
                0 => it.insert(Solid::Dynamic),
                1 => it.insert((
                    Solid::Dynamic,
                    MaxSlope::degrees(50.0),
                    FloorSnap(3.0),
                    StepUp(8.0),
                )),
                2 => it.insert((Solid::Dynamic, CornerForgiveness(3.0))),
                3 => it.insert(Swept),
                4 => it.insert(Solid::Kinematic),
                _ => &mut it,
            };
            body
        }));
        s.step();
        Self { s, roots, grids, bodies, is_3d }
    }

    /// With `keeps_structure`, only values change.
    fn act(&mut self, rng: &mut Rng, keeps_structure: bool) -> u8 {
        let s = &mut self.s;
        for &body in &self.bodies {
            let at = s.at(body).vec();
            if at.y < -30.0 || !(-40.0..260.0).contains(&at.x) {
                s.shift(body, vec2(rng.i32(0..200) as f32, 170.0) - at);
            } else if rng.u8(..3) > 0 {
                s.shift(body, (rng.i32(-6..7), rng.i32(-7..4)));
            }
        }
        if rng.bool() {
            s.shift(self.grids[2], (rng.i32(-4..5), rng.i32(-4..5)));
        }
        let (level, root) = (self.grids[rng.usize(..3)], self.roots[rng.usize(..2)]);
        let (action, flag) = (rng.u8(..if keeps_structure { 16 } else { 24 }), rng.bool());
        match action {
            0..6 => scribble(&mut s.edit(level).get_mut::<TileGrid>().unwrap(), rng),
            6 => _ = s.edit(level).insert(random_grid(rng, self.is_3d)),
            7 => {
                let scale = [Vec3::ONE, vec3(1.0, -1.0, 1.0), vec3(1.5, 0.5, 1.0), Vec3::ONE]
                    [rng.usize(..4)];
                s.edit(level).get_mut::<Transform>().unwrap().scale = scale;
            }
            8 => _ = s.shift(root, (rng.i32(-5..6), rng.i32(-5..6))),
            16 if flag => _ = s.edit(level).insert(Disabled),
            17 | 18 => _ = s.edit(level).remove::<Disabled>(),
            19 if flag => _ = s.edit(level).insert(ChildOf(root)),
            19 => _ = s.edit(level).remove::<ChildOf>(),
            20 if flag => sail(s, level),
            20 => _ = s.edit(level).remove::<(Solid, MovingPlatform)>(),
            21 if flag => _ = s.edit(root).insert(JoinGrids),
            21 => _ = s.edit(root).remove::<JoinGrids>(),
            22 if flag => _ = s.edit(level).insert(Conveyor(Vec3::X)),
            22 => _ = s.edit(level).remove::<Conveyor>(),
            23 if flag => _ = s.edit(level).insert(Teleport),
            _ => {}
        }
        action
    }

    fn outcome(&mut self) -> (Vec<(f32, f32)>, Vec<String>) {
        let name = |it: &CollisionEvent| {
            format!(
                "{} {} {} {:?} {}",
                it.started(),
                it.entity,
                it.other,
                it.other_part.tag(),
                it.blocks
            )
        };
        let mut events = Vec::from_iter(self.s.events.iter().map(name));
        events.sort();
        (self.bodies.iter().map(|&it| self.s.at(it)).collect(), events)
    }
}

#[test]
fn random_play_has_the_contacts_that_a_query_finds() {
    for seed in 0..seeds(12) {
        let (mut play, mut rng) = (Play::new(seed), Rng::with_seed(seed + 999));
        for step in 0..200 {
            let action = play.act(&mut rng, false);
            let s = play.s.step();
            for &body in &play.bodies[3..] {
                let pose = *s.edit(body).get::<Transform>().unwrap();
                let hitbox = s.edit(body).get::<Hitbox>().unwrap().clone();
                let found = s.ask(|q| q.overlaps(&hitbox, pose, &HitboxFilter::all()));
                let contacts = s.contacts_of(body);
                let tile =
                    |s: &mut Scene, grid, cell| s.edit(grid).get::<TileGrid>().unwrap().get(cell);
                let mut sets = [BTreeSet::new(), BTreeSet::new()];
                let listed =
                    found.iter().map(|it| (0, it.entity, it.owner, it.part, it.penetration.depth));
                let open = contacts
                    .iter()
                    .map(|it| (1, it.other, it.other_owner, it.other_part, it.depth));
                let mut is_close = false;
                for (side, entity, owner, part, depth) in listed.chain(open) {
                    let Some(cell) = part.cell() else { continue };
                    let tile = tile(s, entity, cell);
                    assert_eq!(
                        tile.map(Tile::tag),
                        part.tag(),
                        "seed {seed}, step {step}, action {action}, side {side}"
                    );
                    let tile = tile.unwrap();
                    is_close |= depth < 1e-3;
                    if tile.solid().is_none() && tile.tag() != 7 {
                        sets[side].insert((
                            owner,
                            tile.tag(),
                            tile.is_per_cell().then(|| (entity, cell.to_array())),
                        ));
                    }
                }
                assert!(
                    is_close || sets[0] == sets[1],
                    "seed {seed}, step {step}, action {action}: {sets:?}"
                );
            }
        }
        play.s.world().get_entity_mut(play.roots[0]).unwrap().despawn();
        for it in play.bodies {
            play.s.edit(it).despawn();
        }
        let totals = play.s.step().totals;
        assert_eq!(totals.0, totals.1, "seed {seed}");
    }
}

fn rebuilt_play(which: std::ops::Range<usize>) {
    for seed in 0..seeds(12) {
        let mut plays = [Play::new(seed), Play::new(seed)];
        for step in 0..150 {
            let mut action = 0;
            for play in &mut plays {
                action = play.act(&mut Rng::with_seed(seed * 1000 + step), true);
            }
            for &level in &plays[1].grids[which.clone()] {
                let new = rebuilt(plays[1].s.edit(level).get::<TileGrid>().unwrap());
                plays[1].s.edit(level).insert(new);
            }
            let [a, b] = plays.each_mut().map(|play| {
                play.s.step();
                play.outcome()
            });
            assert_eq!(a, b, "seed {seed}, step {step}, action {action}");
        }
    }
}

#[test]
fn random_play_is_the_same_with_static_grids_that_are_rebuilt() {
    rebuilt_play(0..2);
}

#[test]
fn random_play_is_the_same_with_a_ship_that_is_rebuilt() {
    rebuilt_play(2..3);
}

#[test]
fn random_play_is_the_same_after_a_restore() {
    for seed in 0..seeds(12) {
        let mut play = Play::new(seed);
        let all = [&play.roots[..], &play.grids, &play.bodies].concat();
        for round in 0..25 {
            let state = play.s.world().resource::<CollisionState>().clone();
            let saved = Vec::from_iter(all.iter().map(|&entity| {
                let it = play.s.edit(entity);
                let walker = (it.get::<Touching>().copied(), it.get::<Ground>().cloned());
                (*it.get::<Transform>().unwrap(), it.get::<TileGrid>().cloned(), walker)
            }));
            let run = |play: &mut Play| {
                let mut rng = Rng::with_seed(seed * 1000 + round);
                Vec::from_iter((0..6).map(|_| {
                    let action = play.act(&mut rng, true);
                    play.s.step();
                    (action, play.outcome())
                }))
            };
            let first = run(&mut play);
            play.s.world().insert_resource(state);
            for (&entity, (transform, grid, (touching, ground))) in all.iter().zip(saved) {
                let mut it = play.s.edit(entity);
                it.insert(transform);
                grid.map(|grid| it.insert(grid).id());
                touching.map(|touching| it.insert(touching).id());
                ground.map(|ground| it.insert(ground).id());
            }
            for (step, (a, b)) in first.into_iter().zip(run(&mut play)).enumerate() {
                assert_eq!(a, b, "seed {seed}, round {round}, step {step}");
            }
        }
    }
}

#[test]
fn odd_scales_neither_panic_nor_hang() {
    for scale in [
        Vec3::ZERO,
        vec3(1.0, 1.0, 0.0),
        vec3(0.0, 1.0, 1.0),
        Vec3::splat(1e-30),
        Vec3::splat(1e30),
        Vec3::NEG_ONE,
    ] {
        for is_kinematic in [false, true] {
            let (s, mut rng) = (&mut Scene::default(), Rng::with_seed(1));
            let level = s.node((0, 0), random_grid(&mut rng, false));
            if is_kinematic {
                sail(s, level);
            }
            let p = s.spawn((0, 20), (8, 8), (Solid::Dynamic, Swept));
            s.step().edit(level).insert(Transform::from_scale(scale));
            (0..8).for_each(|_| _ = s.shift(level, (1, 0)).go(p, (1, -4)));
            s.ask(|q| {
                let all = HitboxFilter::all();
                q.ray_all(vec2(-9.0, 0.0), Dir2::X, f32::INFINITY, &all);
                q.ray_all(vec3(9.0, 5.0, -5.0), Dir3::Z, f32::INFINITY, &all);
                q.k_nearest(vec2(-9.0, 0.0), 4, f32::INFINITY, &all);
                q.overlaps(&Hitbox::circle(50.0), default(), &all);
            });
            s.edit(level).despawn();
            assert!(s.step().at(p).vec().is_finite() && s.totals.0 == s.totals.1, "{scale}");
        }
    }
}
