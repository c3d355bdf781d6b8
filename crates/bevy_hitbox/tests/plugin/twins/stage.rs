//! One body among random walls, and the twins of that scene.

use bevy_hitbox::Walking;
use fastrand::Rng;

use super::SAME_PLACE;
use crate::scene::*;

pub(super) const STEPS: usize = 64;

/// Walls lie on a lattice of this pitch, so that they can be tiles. Nothing else is a multiple of it, so there are no ties.
pub(super) const CELL: f32 = 2.0;

/// The walls are within this many cells of the origin.
const REACH: i32 = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Twin {
    Walls(Walls),
    Tiles,
    Query,
    Unswept,
    NoSize,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Help {
    max_slope: Option<MaxSlope>,
    floor_snap: Option<FloorSnap>,
    step_up: Option<StepUp>,
    corner_nudge: Option<CornerNudge>,
    corner_forgiveness: Option<CornerForgiveness>,
}

pub(super) struct Stage {
    pub(super) is_2d: bool,
    /// The lowest corner of each, and the one beyond its highest, in cells. None overlap.
    walls: Vec<[IVec3; 2]>,
    /// How many empty cells a grid has before them.
    border: IVec3,
    pub(super) body: Hitbox,
    is_round: bool,
    pub(super) help: Help,
    start: Vec3,
    pub(super) moves: Vec<Vec3>,
}

/// What a step leaves. Walls are named by their places in the list.
#[derive(Debug)]
pub(super) struct Frame {
    pub(super) from: Vec3,
    pub(super) at: Vec3,
    pub(super) ground: Option<(usize, Vec3)>,
    pub(super) contacts: Vec<usize>,
    /// The contacts that both the step before and the step after have.
    pub(super) before_and_after: Vec<usize>,
    pub(super) is_round: bool,
    pub(super) is_crushed: bool,
}

impl Stage {
    pub(super) fn new(seed: u64, is_2d: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut walls = Vec::new();
        // A floor of blocks with small steps between them, and other blocks on it and above it.
        let (pitch, rows) = (8, if is_2d { 0..1 } else { -3..3 });
        for (x, z) in (-3..3).flat_map(|x| rows.clone().map(move |z| (x * pitch, z * pitch))) {
            walls.push([ivec3(x, -4, z), ivec3(x + pitch, rng.i32(-2..4).max(0), z + pitch)]);
        }
        for _ in 0..if is_2d { 8 } else { 24 } {
            let min = ivec3(
                rng.i32(-REACH..16),
                rng.i32(0..16),
                if is_2d { 0 } else { rng.i32(-REACH..16) },
            );
            let max = min
                + ivec3(rng.i32(1..8), rng.i32(1..8), if is_2d { pitch } else { rng.i32(1..8) });
            let overlaps =
                |&[low, high]: &[IVec3; 2]| min.cmplt(high).all() && low.cmplt(max).all();
            if !walls.iter().chain([&[ivec3(-4, 3, -4), ivec3(4, 14, 4)]]).any(overlaps) {
                walls.push([min, max]);
            }
        }
        let shape = rng.u8(..4);
        let body = match (shape, is_2d) {
            (0, true) => Hitbox::circle(4.63),
            (0, false) => Hitbox::sphere(4.63),
            (1, true) => Hitbox::capsule_2d(3.67, 5.9),
            (1, false) => Hitbox::capsule(3.67, 5.9),
            (_, true) => Hitbox::rectangle(7.3, 11.1),
            (_, false) => Hitbox::cuboid(7.3, 11.1, 6.7),
        };
        let help = Help {
            max_slope: rng.bool().then_some(MaxSlope::degrees(47.0)),
            floor_snap: rng.bool().then_some(FloorSnap(2.7)),
            step_up: rng.bool().then_some(StepUp(4.4)),
            corner_nudge: (rng.u8(..4) == 0).then_some(CornerNudge(2.3)),
            corner_forgiveness: (rng.u8(..4) == 0).then_some(CornerForgiveness(1.7)),
        };
        let mut moves = Vec::new();
        while moves.len() < STEPS {
            let [x, z] = [(); 2].map(|()| 6.0 * rng.f32() - 3.0);
            let jump = (rng.u8(..3) == 0).then(|| 4.0 + 2.0 * rng.f32());
            let rises = (0..8).map(|step| jump.map_or(-2.13, |speed| speed - 1.41 * step as f32));
            moves.extend(rises.map(|y| vec3(x, y, if is_2d { 0.0 } else { z })));
        }
        let border = ivec3(rng.i32(0..32), rng.i32(0..32), if is_2d { 0 } else { rng.i32(0..16) });
        Self {
            is_2d,
            walls,
            border,
            body,
            is_round: shape < 2,
            help,
            start: vec3(0.37, 13.9, if is_2d { 0.0 } else { 0.21 }),
            moves,
        }
    }

    /// Whether a step starts with an edge of a box exactly on an edge of a wall.
    pub(super) fn is_tie(&self, frame: &Frame) -> bool {
        let half = self.body.size() / 2.0;
        let is_on_edge = |wall: &[IVec3; 2]| {
            let [min, max] = wall.map(|corner| corner.as_vec3() * CELL);
            let depths = (max - frame.from + half).min(frame.from + half - min);
            let depths = if self.is_2d { depths.with_z(1.0) } else { depths };
            depths.min_element() > -1e-5
                && depths.cmplt(Vec3::splat(1e-5)).bitmask().count_ones() > 1
        };
        !self.is_round && self.walls.iter().any(is_on_edge)
    }

    /// The body, and the walls near a place.
    pub(super) fn describe(&self, at: Vec3) -> String {
        let corners = self.walls.iter().map(|wall| wall.map(|corner| corner.as_vec3() * CELL));
        let near =
            corners.enumerate().filter(|(_, [min, max])| at.distance(at.clamp(*min, *max)) < 12.0);
        let near =
            Vec::from_iter(near.map(|(index, [min, max])| format!("{index}: {min} to {max}")));
        format!("{:?}, {:?}\n  among {near:?}", self.body, self.help)
    }

    /// Each step of a twin starts where the `original` was, so that rounding cannot add up.
    pub(super) fn play(&self, twin: Twin, original: Option<&[Frame]>) -> Vec<Frame> {
        let mut s = Scene::default();
        let walls = self.add_walls(&mut s, twin);
        let body = self.add_body(&mut s, twin);
        let number = |entity| walls.iter().position(|&wall| wall == entity).unwrap();
        let (mut at, mut frames) = (self.start, Vec::new());
        s.step();
        for (step, &by) in self.moves.iter().enumerate() {
            let from = at;
            let ground;
            if twin == Twin::Query {
                let (pose, filter) =
                    (Transform::from_translation(at), HitboxFilter::blocking(body));
                let walked =
                    s.ask(|query| query.move_hitbox(&self.body, pose, by, self.walking(), &filter));
                (at, ground) = (walked.translation, walked.ground);
            } else {
                s.pose(body).translation = at + by;
                at = s.step().pose(body).translation;
                ground = *s.edit(body).get::<Ground>().unwrap();
            }
            let mut contacts =
                Vec::from_iter(s.contacts_of(body).iter().map(|it| number(it.other)));
            contacts.sort_unstable();
            let ground = ground.entity().map(number).zip(ground.normal());
            frames.push(Frame {
                from,
                at,
                ground,
                contacts,
                before_and_after: Vec::new(),
                is_round: self.is_round,
                is_crushed: !s.crushes.is_empty(),
            });
            at = original.map_or(at, |frames| frames[step].at);
            // After a tie, the twin is somewhere else.
            if twin != Twin::Query && at.distance(frames[step].at) > SAME_PLACE {
                s.pose(body).translation = at;
                s.edit(body).insert(Teleport);
                s.step();
            }
        }
        for step in 1..frames.len() - 1 {
            let before = frames[step - 1].contacts.iter().copied();
            frames[step].before_and_after =
                before.filter(|it| frames[step + 1].contacts.contains(it)).collect();
        }
        frames
    }

    fn add_walls(&self, s: &mut Scene, twin: Twin) -> Vec<Entity> {
        if twin == Twin::Tiles {
            return vec![self.add_grid(s)];
        }
        let kind = if let Twin::Walls(kind) = twin { kind } else { Walls::Boxes };
        let add = |wall: &[IVec3; 2]| {
            let [min, max] = wall.map(|corner| corner.as_vec3() * CELL);
            let wall = s.put(min.midpoint(max), kind.bundle(max - min, self.is_2d));
            if kind == Walls::Crates {
                s.edit(wall).insert(PushWeight(f32::INFINITY));
            }
            wall
        };
        self.walls.iter().map(add).collect()
    }

    fn add_grid(&self, s: &mut Scene) -> Entity {
        let first = -self.border - ivec3(REACH, 4, if self.is_2d { 0 } else { REACH });
        let size = (REACH - first).as_uvec3();
        let grid = if self.is_2d {
            TileGrid::new(size.xy(), Vec2::splat(CELL))
        } else {
            TileGrid::new_3d(size, Vec3::splat(CELL))
        };
        let mut grid = grid.unwrap();
        for [min, max] in
            self.walls.iter().map(|wall| wall.map(|corner| (corner - first).as_uvec3()))
        {
            let last = if self.is_2d { (max - 1).with_z(0) } else { max - 1 };
            grid.fill(min, last, Some(Tile::SOLID)).unwrap();
        }
        s.put(first.as_vec3() * CELL, grid)
    }

    fn add_body(&self, s: &mut Scene, twin: Twin) -> Entity {
        let mut hitbox = self.body.clone();
        if twin == Twin::NoSize {
            hitbox.set_size(Vec3::ZERO);
        }
        let body = s.put(self.start, (hitbox, Solid::Dynamic, Ground::default()));
        let (mut entity, help) = (s.edit(body), self.help);
        (twin != Twin::Unswept).then(|| entity.insert(Swept));
        help.max_slope.map(|it| entity.insert(it));
        help.floor_snap.map(|it| entity.insert(it));
        help.step_up.map(|it| entity.insert(it));
        help.corner_nudge.map(|it| entity.insert(it));
        help.corner_forgiveness.map(|it| entity.insert(it));
        body
    }

    fn walking(&self) -> Walking {
        let (mut all, help) = (Walking::default(), self.help);
        all = help.max_slope.map_or(all, |it| all.with_max_slope(it));
        all = help.floor_snap.map_or(all, |it| all.with_floor_snap(it));
        all = help.step_up.map_or(all, |it| all.with_step_up(it));
        all = help.corner_nudge.map_or(all, |it| all.with_corner_nudge(it));
        help.corner_forgiveness.map_or(all, |it| all.with_corner_forgiveness(it))
    }
}
