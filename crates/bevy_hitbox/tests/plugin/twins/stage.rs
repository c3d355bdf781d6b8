//! One body among random walls, and the twins of that scene.

use bevy_hitbox::{CollisionRecorder, Walking};
use fastrand::Rng;

use super::{SAME_PLACE, are_alike};
use crate::scene::*;

pub(super) const STEPS: usize = 64;

/// Walls lie on a lattice of this pitch, so that they can be tiles. Nothing else is a multiple of it, so there are no ties.
const CELL: f32 = 2.0;

/// The walls are within this many cells of the origin.
const REACH: i32 = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Twin {
    Walls(Walls),
    Tiles,
    Query,
    Unswept,
    NoSize,
    /// The walls are platforms, and everything moves by this in each step.
    Drift(Vec3),
    /// Everything but the body's shape is turned by [`TILT`].
    Tilted,
    /// The walls are platforms that turn by [`TILT`] in each step, to and fro.
    Rocking,
    /// Everything is turned by this, and so is the body's `Up`. In 2D, only the turn about z counts.
    Turned([f32; 2]),
}

/// In radians.
const TILT: f32 = 0.001;

impl Twin {
    /// Where the stage is in the world after some steps.
    fn pose(self, steps: usize, is_2d: bool) -> Transform {
        let axis = if is_2d { Vec3::Z } else { vec3(0.48, 0.6, 0.64) };
        let turned =
            |tilts: f32| Transform::from_rotation(Quat::from_axis_angle(axis, tilts * TILT));
        match self {
            Self::Drift(by) => {
                Transform::from_translation(if is_2d { by.with_z(0.0) } else { by } * steps as f32)
            }
            Self::Tilted => turned(1.0),
            Self::Rocking => turned([0.0, 1.0, 0.0, -1.0][steps % 4]),
            Self::Turned([about_z, about_x]) => Transform::from_rotation(
                Quat::from_rotation_x(if is_2d { 0.0 } else { about_x })
                    * Quat::from_rotation_z(about_z),
            ),
            _ => Transform::IDENTITY,
        }
    }

    /// How far from the original it may end.
    pub(super) fn tolerance(self) -> f32 {
        match self {
            // A wall is up to 70 from the axis, and a curve that only grazes an edge magnifies that.
            Self::Tilted | Self::Rocking => 150.0 * TILT,
            _ => SAME_PLACE,
        }
    }

    fn is_tilted(self) -> bool {
        matches!(self, Self::Tilted | Self::Rocking)
    }

    fn has_platforms(self) -> bool {
        matches!(self, Self::Drift(_) | Self::Rocking)
    }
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
    pub(super) help: Help,
    start: Vec3,
    pub(super) moves: Vec<Vec3>,
    pub(super) is_traced: bool,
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
    pub(super) is_crushed: bool,
    /// What was done to the body, if the play is traced.
    pub(super) trace: String,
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
            help,
            start: vec3(0.37, 13.9, if is_2d { 0.0 } else { 0.21 }),
            moves,
            is_traced: false,
        }
    }

    /// Whether a step is at a tie: if it starts or heads a little differently, it ends in another way altogether.
    pub(super) fn is_tie(&self, twin: Twin, frames: &[Frame], step: usize) -> bool {
        let (frame, by, little) = (&frames[step], self.moves[step], twin.tolerance());
        let mut s = Scene::default();
        let walls = self.add_walls(&mut s, Twin::Walls(Walls::Boxes));
        let ends_otherwise = |s: &mut Scene, (from, by): (Vec3, Vec3)| {
            let (pose, filter) = (Transform::from_translation(from), HitboxFilter::solids());
            let end = s
                .step()
                .ask(|query| query.move_hitbox(&self.body, pose, by, self.walking(), &filter));
            let rises = [end.ground.normal(), frame.ground.map(|it| it.1)].map(|it| Some(it?.y));
            end.translation.distance(frame.at) > 2.5 * little
                || !are_alike(rises[0], rises[1], little)
        };

        // A body that stands would lose its ground if it started higher.
        let stood = step > 0 && frames[step - 1].ground.is_some();
        let signs = (0..27).map(|it| ivec3(it % 3, it / 3 % 3, it / 9).as_vec3() - 1.0);
        let nudges = signs.filter(|it| !self.is_2d || it.z == 0.0).map(|it| it * little);
        let steps = nudges.flat_map(|it| {
            [(frame.from + if stood { it.with_y(0.0) } else { it }, by), (frame.from, by + it)]
        });
        let to_floor = (frame.at, -little * Vec3::Y);
        if steps.chain([to_floor]).any(|step| ends_otherwise(&mut s, step)) {
            return true;
        }

        // Of two walls that are in line, one juts out once they are tilted and the body is not. A point that slides along one
        // runs exactly into the edge of the other.
        let change = match twin {
            Twin::Tilted | Twin::Rocking => vec3(little, 0.0, little),
            Twin::NoSize => Vec3::splat(-little),
            _ => return false,
        };
        walls.into_iter().any(|wall| {
            let hitbox = s.edit(wall).get::<Hitbox>().unwrap().clone();
            s.edit(wall).get_mut::<Hitbox>().unwrap().set_size(hitbox.size() + change);
            let is_tie = ends_otherwise(&mut s, (frame.from, by));
            s.edit(wall).insert(hitbox);
            is_tie
        })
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
        if self.is_traced {
            s.world().init_resource::<CollisionRecorder>();
        }
        let walls = self.add_walls(&mut s, twin);
        let body = self.add_body(&mut s, twin);
        let number = |entity| walls.iter().position(|&wall| wall == entity).unwrap();
        let (mut at, mut frames) = (self.start, Vec::<Frame>::new());
        s.step();
        for (step, &by) in self.moves.iter().enumerate() {
            let (from, [before, now]) = (at, [step, step + 1].map(|it| twin.pose(it, self.is_2d)));
            let ground;
            if twin == Twin::Query {
                let (pose, filter) =
                    (Transform::from_translation(at), HitboxFilter::blocking(body));
                let walked =
                    s.ask(|query| query.move_hitbox(&self.body, pose, by, self.walking(), &filter));
                (at, ground) = (walked.translation, walked.ground);
            } else {
                if twin.has_platforms() {
                    walls.iter().for_each(|&wall| *s.pose(wall) = now);
                }
                // A body in the air keeps up with the walls by itself.
                let is_carried = s.edit(body).get::<Ground>().unwrap().entity().is_some();
                s.pose(body).translation = if is_carried { before } else { now } * (at + by);
                let end = s.step().pose(body).translation;
                at = now.rotation.inverse() * (end - now.translation);
                ground = *s.edit(body).get::<Ground>().unwrap();
            }
            let mut contacts =
                Vec::from_iter(s.contacts_of(body).iter().map(|it| number(it.other)));
            contacts.sort_unstable();
            let back = if matches!(twin, Twin::Turned(_)) {
                now.rotation.inverse()
            } else {
                Quat::IDENTITY
            };
            let ground = ground.entity().map(number).zip(ground.normal().map(|it| back * it));
            let recorder = s.app.world().get_resource::<CollisionRecorder>();
            let trace = recorder.and_then(|it| it.trace(it.steps().end - 1, body));
            let trace = trace.map_or_else(String::new, |it| it.to_string().replace('\n', " "));
            frames.push(Frame {
                trace,
                from,
                at,
                ground,
                contacts,
                before_and_after: Vec::new(),
                is_crushed: !s.crushes.is_empty(),
            });
            let Some(original) = original.map(|frames| &frames[step]) else { continue };
            let is_turned = twin.is_tilted();
            let is_astray = at.distance(original.at) > twin.tolerance() / 2.0
                || ground.is_some() != original.ground.is_some();
            if twin != Twin::Query && is_astray {
                // A floor that is turned can be a little lower, and a point stands lower than a tiny box.
                let sunk = match twin {
                    _ if original.ground.is_none() => 0.0,
                    Twin::NoSize => 0.6 * self.body.size().y,
                    _ if is_turned => 10.0 * TILT,
                    _ => 0.0,
                };
                s.pose(body).translation = now * (original.at - Vec3::Y * sunk);
                s.edit(body).insert(Teleport);
                at = now.rotation.inverse() * (s.step().pose(body).translation - now.translation);
            }
            at = if is_turned { at } else { original.at };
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
            if matches!(twin, Twin::Drift(_) | Twin::Tilted | Twin::Rocking | Twin::Turned(_)) {
                let hitbox = s.edit(wall).take::<Hitbox>().unwrap().with_offset(min.midpoint(max));
                s.edit(wall).insert((hitbox.rotating(), twin.pose(0, self.is_2d)));
            }
            if twin.has_platforms() {
                s.edit(wall).insert((Solid::Kinematic, MovingPlatform));
            }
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
        let body = s.put(
            twin.pose(0, self.is_2d) * self.start,
            (hitbox, Solid::Dynamic, Ground::default()),
        );
        let (mut entity, help) = (s.edit(body), self.help);
        if matches!(twin, Twin::Turned(_)) {
            let (rotation, hitbox) = (twin.pose(0, self.is_2d).rotation, self.body.clone());
            entity.insert((hitbox.rotating(), Up(rotation * Dir3::Y)));
            entity.get_mut::<Transform>().unwrap().rotation = rotation;
        }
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
