//! What is in each scene, and where it wants to go.

use std::f32::consts::TAU;

use bevy::prelude::*;
use clap::ValueEnum;
use fastrand::Rng;

use crate::terrain;

/// The number of tiles in a level, which fill a quarter of its cells.
const TILES: usize = 100_000;
const TILE: f32 = 16.0;
/// The size of a typical thing, by which the peers scale their tolerances.
pub const LENGTH_UNIT: f32 = 16.0;
pub const WALKER: f32 = 12.0;
pub const PRESSER: f32 = 10.0;
/// A long presser's radius, and its length without the caps.
pub const LONG_PRESSER: [f32; 2] = [4.0, 2.0];
/// A barrel's radius and height.
pub const BARREL: [f32; 2] = [5.0, 14.0];
pub const BULLET: f32 = 2.0;
/// A hiker's radius, and its length without the caps.
pub const HIKER: [f32; 2] = [5.0, 10.0];
/// The steepest slope that a hiker climbs, in degrees, and how far it snaps down.
pub const MAX_SLOPE: f32 = 50.0;
pub const SNAP: f32 = 4.0;
/// The hills are this many ranges, one above another, each with this many edges of this width.
const RANGES: usize = 50;
const EDGES: usize = 2000;
const EDGE: f32 = 8.0;
const RANGE_HEIGHT: f32 = 400.0;

#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Scene {
    /// Triggers that all move, with sides of 8 to 24, in a world of side 48 times the root of n.
    Swarm,
    /// The same in a cube, with as many contacts for each box.
    Swarm3d,
    /// The flat swarm, of circles.
    Circles,
    /// Such triggers over 100,000 static tiles.
    Level,
    /// The tiles alone.
    Idle,
    /// Spawning the tiles, to the end of the first step.
    Spawning,
    /// Swept solids that slide along the tiles, and ignore each other.
    Walkers,
    /// The same, and one moving platform far from them all.
    Lift,
    /// Dynamic solids that press toward one point.
    Horde,
    /// The same, of circles.
    RoundHorde,
    /// The same, of boxes, circles and capsules in turn.
    MixedHorde,
    /// Upright cylinders, in rows of ten that press toward one line.
    Barrels,
    /// Capsules that walk on polylines of 100,000 edges, and ignore each other.
    Hills,
    /// The same in 3D, on a mesh of 500,000 triangles.
    Terrain,
    /// Swept bullets that fly 40 units a step among 500 targets.
    Bullets,
    /// The same, and each of ours ignores one of the targets, as a shot does its shooter.
    Ignoring,
    /// Plain bullets, of which one in 20 is despawned and spawned anew in each step.
    Shots,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Mover,
    Mover3d,
    Circle,
    Lift,
    Tile,
    Walker,
    Presser,
    RoundPresser,
    LongPresser,
    Barrel,
    Range,
    Hiker,
    Terrain,
    Rambler,
    Bullet,
    Target,
}

pub struct Thing {
    pub kind: Kind,
    pub at: Vec3,
    pub size: Vec3,
    pub motion: Option<Motion>,
}

#[derive(Component, Clone, Copy, Default)]
pub struct Motion {
    /// Its move in this step.
    pub velocity: Vec3,
    /// It turns back beyond 0 and this, on each axis.
    world_side: f32,
}

impl Scene {
    pub fn sizes(self) -> &'static [usize] {
        match self {
            Self::Swarm => &[1000, 10_000, 100_000],
            Self::Level | Self::Walkers | Self::Lift | Self::Hills | Self::Terrain => &[1000],
            Self::Swarm3d | Self::Circles => &[10_000],
            Self::Horde | Self::RoundHorde => &[500, 2000, 10_000],
            Self::MixedHorde => &[2000],
            Self::Barrels => &[10, 100],
            Self::Idle | Self::Spawning => &[TILES],
            Self::Bullets | Self::Ignoring | Self::Shots => &[50_000],
        }
    }

    pub fn is_horde(self) -> bool {
        matches!(self, Self::Horde | Self::RoundHorde | Self::MixedHorde | Self::Barrels)
    }

    /// The steps before timing starts, and the timed ones.
    pub fn steps(self, n: usize) -> (usize, usize) {
        match self {
            Self::Spawning => (0, 1),
            _ if self.is_horde() => (60, 40),
            _ => (20, if n > 10_000 && self != Self::Idle { 40 } else { 100 }),
        }
    }

    pub fn things(self, n: usize) -> Vec<Thing> {
        let rng = &mut Rng::with_seed(1);
        match self {
            Self::Swarm => movers(rng, Kind::Mover, n, 48.0 * (n as f32).sqrt()),
            Self::Swarm3d => movers(rng, Kind::Mover3d, n, 42.0 * (n as f32).cbrt()),
            Self::Circles => movers(rng, Kind::Circle, n, 48.0 * (n as f32).sqrt()),
            Self::Lift => {
                let lift = heading(rng, Kind::Lift, Vec3::NEG_Y * 5000.0, 64.0, 1.0, f32::MAX);
                Self::Walkers.things(n).into_iter().chain([lift]).collect()
            }
            Self::Idle | Self::Spawning => level(rng, n).0,
            Self::Level => {
                let (mut things, _, side) = level(rng, TILES);
                things.extend(movers(rng, Kind::Mover, n, side));
                things
            }
            Self::Walkers => {
                let (mut things, free, side) = level(rng, TILES);
                let walker = |&at| heading(rng, Kind::Walker, at, WALKER, 3.0, side);
                things.extend(free[..n].iter().map(walker));
                things
            }
            Self::Hills => {
                let origin = |range: usize| Vec3::Y * RANGE_HEIGHT * (range % RANGES) as f32;
                let mut things =
                    Vec::from_iter((0..RANGES).map(|it| still(Kind::Range, origin(it), 0.0)));
                things.extend((0..n).map(|index| {
                    let x = (0.05 + 0.9 * rng.f32()) * EDGES as f32 * EDGE;
                    let velocity = vec3(if rng.bool() { 3.0 } else { -3.0 }, -2.0, 0.0);
                    let hiker =
                        still(Kind::Hiker, origin(index) + vec3(x, height(x) + 16.0, 0.0), 0.0);
                    Thing { motion: Some(Motion { velocity, world_side: f32::MAX }), ..hiker }
                }));
                things
            }
            Self::Terrain => {
                let ramblers = (0..n).map(|_| {
                    let at = (0.05 + 0.9 * random(rng).xy()) * terrain::SIDE as f32;
                    let way = Vec2::from_angle(rng.f32() * TAU) * 0.1;
                    let motion =
                        Some(Motion { velocity: vec3(way.x, -0.1, way.y), world_side: f32::MAX });
                    Thing {
                        motion,
                        ..still(Kind::Rambler, vec3(at.x, terrain::height(at) + 1.1, at.y), 0.0)
                    }
                });
                [still(Kind::Terrain, Vec3::ZERO, 0.0)].into_iter().chain(ramblers).collect()
            }
            Self::Horde | Self::RoundHorde | Self::MixedHorde => {
                let kinds: &[Kind] = match self {
                    Self::Horde => &[Kind::Presser],
                    Self::RoundHorde => &[Kind::RoundPresser],
                    _ => &[Kind::Presser, Kind::RoundPresser, Kind::LongPresser],
                };
                let middle = Vec3::splat(6.0 * (n as f32).sqrt()).with_z(0.0);
                let presser = |(at, &kind)| heading(rng, kind, at - middle, PRESSER, 1.0, f32::MAX);
                lattice(n, 12.0).zip(kinds.iter().cycle()).map(presser).collect()
            }
            Self::Barrels => {
                let place = |index| vec3((index % 10) as f32 - 4.5, 0.0, (index / 10) as f32 * 4.0);
                let barrel =
                    |index| heading(rng, Kind::Barrel, 12.0 * place(index), 0.0, 1.0, f32::MAX);
                (0..n).map(barrel).collect()
            }
            Self::Bullets | Self::Ignoring | Self::Shots => {
                let mut things =
                    Vec::from_iter(lattice(500, 256.0).map(|at| still(Kind::Target, at, 32.0)));
                let side = things[499].at.max_element();
                things.extend((0..n).map(|_| {
                    let at = random(rng).with_z(0.0) * side;
                    heading(rng, Kind::Bullet, at, BULLET, 40.0, side)
                }));
                things
            }
        }
    }
}

/// No slope of it is steeper than 35 degrees.
fn height(x: f32) -> f32 {
    100.0 + 50.0 * (x / 130.0).sin() + 9.0 * (x / 31.0).sin()
}

/// Whether a hiker is on its range, give or take its own height.
pub fn is_on_the_hills(at: &Vec3) -> bool {
    (at.y - height(at.x)).rem_euclid(RANGE_HEIGHT) < 40.0
}

/// The corners of one range of hills.
pub fn range() -> Vec<Vec2> {
    (0..=EDGES).map(|index| index as f32 * EDGE).map(|x| vec2(x, height(x))).collect()
}

fn random(rng: &mut Rng) -> Vec3 {
    vec3(rng.f32(), rng.f32(), rng.f32())
}

fn lattice(n: usize, spacing: f32) -> impl Iterator<Item = Vec3> {
    let side = (n as f32).sqrt().ceil() as usize;
    (0..n).map(move |i| vec3((i % side) as f32, (i / side) as f32, 0.0) * spacing)
}

fn still(kind: Kind, at: Vec3, side: f32) -> Thing {
    Thing { kind, at, size: Vec3::splat(side), motion: None }
}

fn heading(rng: &mut Rng, kind: Kind, at: Vec3, side: f32, speed: f32, world_side: f32) -> Thing {
    let velocity = Vec2::from_angle(rng.f32() * TAU).extend(0.0) * speed;
    Thing { motion: Some(Motion { velocity, world_side }), ..still(kind, at, side) }
}

fn movers(rng: &mut Rng, kind: Kind, n: usize, world_side: f32) -> Vec<Thing> {
    let axes = vec3(1.0, 1.0, f32::from(kind == Kind::Mover3d));
    let mover = |_| Thing {
        kind,
        at: random(rng) * world_side * axes,
        size: random(rng) * 16.0 + 8.0,
        motion: Some(Motion { velocity: (random(rng) * 4.0 - 2.0) * axes, world_side }),
    };
    (0..n).map(mover).collect()
}

/// The tiles row by row, the free cells in no order, and the level's side.
fn level(rng: &mut Rng, tiles: usize) -> (Vec<Thing>, Vec<Vec3>, f32) {
    let mut cells = Vec::from_iter(lattice(4 * tiles, TILE));
    let side = cells[cells.len() - 1].max_element();
    rng.shuffle(&mut cells);
    let free = cells.split_off(tiles);
    cells.sort_by_key(|cell| (cell.y as u32, cell.x as u32));
    (cells.into_iter().map(|at| still(Kind::Tile, at, TILE)).collect(), free, side)
}

/// Chooses each thing's move for this step.
pub fn steer(
    mut things: Query<(&Transform, &mut Motion)>,
    scene: Res<Scene>,
    mut step: Local<u32>,
) {
    *step += 1;
    for (&Transform { translation: at, .. }, mut motion) in &mut things {
        let Motion { velocity, world_side } = *motion;
        motion.velocity = match *scene {
            Scene::Barrels => Vec3::X * (-at.x).clamp(-1.0, 1.0),
            scene if scene.is_horde() => (-at).clamp_length_max(1.0),
            Scene::Hills | Scene::Terrain => velocity,
            Scene::Walkers | Scene::Lift if step.is_multiple_of(32) => {
                velocity.xy().perp().extend(0.0)
            }
            _ => {
                let inwards = Vec3::select(at.cmplt(Vec3::ZERO), velocity.abs(), velocity);
                Vec3::select(at.cmpgt(Vec3::splat(world_side)), -velocity.abs(), inwards)
            }
        };
    }
}
