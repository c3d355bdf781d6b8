//! The boxes, and what happens to them each tick. None of this is timed.

use std::{f32::consts::TAU, fmt};

use clap::ValueEnum;
use fastrand::Rng;
use hitbox_tree::glam::{Vec2, vec2};

/// Box queries or rays in one tick.
const PROBES: usize = 1000;

/// How far a ray reaches: about ten boxes' spacing.
pub const RAY_LENGTH: f32 = 500.0;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Scene {
    /// All pairs, while all boxes move.
    Swarm,
    /// All pairs, while one box in twenty moves.
    FewMoving,
    /// All pairs, while all move, in clumps, with sides from 1 to 1,000.
    Clustered,
    /// The swarm, with a tenth removed and as many spawned each tick.
    Churn,
    /// 1,000 queries of 100 x 100.
    BoxQueries,
    /// 1,000 rays, each for its nearest box.
    Rays,
    /// A build from nothing.
    Build,
}

impl Scene {
    /// The ticks before timing starts, in which trees lose their fresh build, and the timed ones.
    pub fn ticks(self) -> (usize, usize) {
        if self.moves() { (24, 48) } else { (1, 8) }
    }

    pub fn moves(self) -> bool {
        !matches!(self, Self::BoxQueries | Self::Rays | Self::Build)
    }
}

impl fmt::Display for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

#[derive(Clone, Copy, Default)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    fn new(center: Vec2, size: Vec2) -> Self {
        Self { min: center - size / 2.0, max: center + size / 2.0 }
    }

    pub fn touches(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }
}

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec2,
    pub direction: Vec2,
}

impl Ray {
    /// The exact test that every library runs on its candidates.
    pub fn hit(&self, rect: &Rect) -> Option<f32> {
        let (a, b) =
            ((rect.min - self.origin) / self.direction, (rect.max - self.origin) / self.direction);
        let entry = a.min(b).max_element().max(0.0);
        (entry <= a.max(b).min_element().min(RAY_LENGTH)).then_some(entry)
    }
}

pub struct World {
    /// Each box, by id.
    pub rects: Vec<Rect>,
    /// The ids that moved in this tick.
    pub moved: Vec<u32>,
    /// The ids that were removed in this tick and given to a new box elsewhere.
    pub respawned: Vec<u32>,
    pub probes: Vec<Rect>,
    pub rays: Vec<Ray>,
    velocities: Vec<Vec2>,
    scene: Scene,
    side: f32,
    rng: Rng,
}

impl World {
    pub fn new(scene: Scene, n: usize) -> Self {
        let mut world = Self {
            rects: vec![Rect::default(); n],
            moved: Vec::new(),
            respawned: Vec::new(),
            probes: Vec::new(),
            rays: Vec::new(),
            velocities: vec![Vec2::ZERO; n],
            scene,
            side: 48.0 * (n as f32).sqrt(),
            rng: Rng::with_seed(1),
        };
        (0..n).for_each(|id| world.spawn(id));
        if scene == Scene::Clustered {
            world.gather_in_clumps();
        }
        world
    }

    fn random(&mut self) -> Vec2 {
        vec2(self.rng.f32(), self.rng.f32())
    }

    fn spawn(&mut self, id: usize) {
        self.rects[id] = Rect::new(self.random() * self.side, 8.0 + self.random() * 16.0);
        self.velocities[id] = self.random() * 4.0 - 2.0;
    }

    /// Clumps of about 500. Sides follow a power law: a tenth are above 10, a hundredth above 100.
    fn gather_in_clumps(&mut self) {
        let clumps: Vec<_> =
            (0..self.rects.len().div_ceil(500)).map(|_| self.random() * self.side).collect();
        for id in 0..self.rects.len() {
            let clump = clumps[self.rng.usize(..clumps.len())];
            let center = clump + (self.random() + self.random() - 1.0) * 300.0;
            let size = 1.0 / self.rng.f32().max(0.001);
            self.rects[id] = Rect::new(center, Vec2::splat(size));
        }
    }

    pub fn advance(&mut self) {
        self.moved.clear();
        self.respawned.clear();
        if !self.scene.moves() {
            return self.aim();
        }
        let stride = if self.scene == Scene::FewMoving { 20 } else { 1 };
        for id in (0..self.rects.len()).step_by(stride) {
            if self.scene == Scene::Churn && self.rng.u8(..10) == 0 {
                self.spawn(id);
                self.respawned.push(id as u32);
                continue;
            }
            let (rect, velocity) = (&mut self.rects[id], &mut self.velocities[id]);
            *velocity = Vec2::select(rect.max.cmplt(Vec2::ZERO), velocity.abs(), *velocity);
            *velocity =
                Vec2::select(rect.min.cmpgt(Vec2::splat(self.side)), -velocity.abs(), *velocity);
            *rect = Rect { min: rect.min + *velocity, max: rect.max + *velocity };
            self.moved.push(id as u32);
        }
    }

    /// Picks new probes and rays.
    pub fn aim(&mut self) {
        self.probes =
            (0..PROBES).map(|_| Rect::new(self.random() * self.side, Vec2::splat(100.0))).collect();
        self.rays = (0..PROBES)
            .map(|_| Ray {
                origin: self.random() * self.side,
                direction: Vec2::from_angle(self.rng.f32() * TAU),
            })
            .collect();
    }
}
