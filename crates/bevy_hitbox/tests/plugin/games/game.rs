//! A game as data, and what comes of playing it.

use std::fmt;

use bevy_hitbox::CollisionRecorder;

use crate::{
    oracle::{Form, Posed},
    scene::*,
};

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Convex(Form),
    /// The walls of a box of this size, with no thickness: a polyline in 2D, and a mesh in 3D.
    Hollow(Vec3),
}

/// A component beyond the hitbox and `Solid`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Extra {
    Swept,
    MaxSlope,
    FloorSnap,
    StepUp,
    CornerNudge,
    Heavy,
    Platform,
    Conveyor,
    OneWay,
}

#[derive(Clone, Debug)]
pub(super) struct Thing {
    pub(super) shape: Shape,
    pub(super) solid: Solid,
    pub(super) extras: Vec<Extra>,
    pub(super) pose: Transform,
    /// What the game does with it before each step.
    pub(super) script: Vec<Action>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Action {
    pub(super) by: Vec3,
    /// An axis, as long as the angle.
    pub(super) turn: Vec3,
    pub(super) change: Option<Change>,
}

#[derive(Clone, Debug)]
pub(super) enum Change {
    Shape(Form),
    /// It gets a parent, or loses the one that it has, and stays where it is in the world.
    Parent,
    Flip,
    /// It fires a shot, which flies this far in the step.
    Shot(Vec3),
}

#[derive(Clone, Debug)]
pub(super) struct Game {
    /// It is played with everything turned by this, `Up` included. Its things and its frames are upright.
    pub(super) turn: Quat,
    pub(super) is_2d: bool,
    pub(super) things: Vec<Thing>,
    pub(super) steps: usize,
}

/// What a step leaves. Things are named by their places in the game's list.
#[derive(Debug)]
pub(super) struct Frame {
    pub(super) things: Vec<(Shape, Transform)>,
    pub(super) crushes: Vec<Crush>,
    /// The two things of each event, and whether it is a start.
    pub(super) events: Vec<([usize; 2], bool)>,
    pub(super) shots: Vec<Shot>,
}

#[derive(Debug)]
pub(super) struct Crush {
    pub(super) body: usize,
    pub(super) by: usize,
    pub(super) against: usize,
}

#[derive(Debug)]
pub(super) struct Shot {
    pub(super) from: Vec3,
    pub(super) goal: Vec3,
    pub(super) end: Vec3,
    pub(super) has_hit: bool,
}

pub(super) const SNAP: f32 = 4.0;

/// Where the parent of some things is. Adding it to a position in the room loses a bit or two.
const PARENT: Vec3 = vec3(32.0, -16.0, 0.0);

impl Shape {
    fn hitbox(&self, is_2d: bool) -> Hitbox {
        match self {
            Self::Convex(form) => form.hitbox(is_2d),
            &Self::Hollow(size) => Walls::Meshes.hitbox(size, is_2d),
        }
    }

    /// Its convex pieces at a pose.
    pub(super) fn pieces(&self, pose: Transform, is_2d: bool) -> Vec<Posed> {
        let size = match self {
            Self::Convex(form) => return vec![Posed { form: form.clone(), pose }],
            &Self::Hollow(size) => size,
        };
        let axes = &Vec3::AXES[..if is_2d { 2 } else { 3 }];
        let wall = |way: Vec3| Posed {
            form: Form::Box(size * (1.0 - way.abs())),
            pose: pose * Transform::from_translation(way * size / 2.0),
        };
        axes.iter().flat_map(|&axis| [wall(axis), wall(-axis)]).collect()
    }
}

impl Thing {
    pub(super) fn has(&self, extra: Extra) -> bool {
        self.extras.contains(&extra)
    }

    fn spawn(&self, s: &mut Scene, is_2d: bool, turn: Quat) -> Entity {
        let pose = Transform::from_rotation(turn) * self.pose;
        let mut entity =
            s.world().spawn((turned(self.shape.hitbox(is_2d), turn), self.solid, pose));
        if turn != Quat::IDENTITY {
            entity.insert(Up(turn * Dir3::Y));
        }
        for extra in &self.extras {
            match extra {
                Extra::Swept => entity.insert(Swept),
                Extra::MaxSlope => entity.insert(MaxSlope::degrees(50.0)),
                Extra::FloorSnap => entity.insert(FloorSnap(SNAP)),
                Extra::StepUp => entity.insert(StepUp(SNAP)),
                Extra::CornerNudge => entity.insert(CornerNudge(SNAP)),
                Extra::Heavy => entity.insert(PushWeight(3.0)),
                Extra::Platform => entity.insert(MovingPlatform),
                Extra::Conveyor => entity.insert(Conveyor(turn * Vec3::X)),
                Extra::OneWay => entity.insert(OneWay::default()),
            };
        }
        entity.id()
    }
}

impl Game {
    /// The first frame is that of the step in which all is spawned.
    pub(super) fn play(&self) -> Vec<Frame> {
        self.play_in(&mut Scene::default()).0
    }

    /// Returns the things' entities too.
    fn play_in(&self, s: &mut Scene) -> (Vec<Frame>, Vec<Entity>) {
        let parent = s.put(PARENT, ());
        let entities =
            Vec::from_iter(self.things.iter().map(|it| it.spawn(s, self.is_2d, self.turn)));
        let mut shapes = Vec::from_iter(self.things.iter().map(|it| it.shape.clone()));
        let number = |entity| entities.iter().position(|&it| it == entity);
        let mut frames = Vec::new();
        for step in 0..=self.steps {
            let mut shots = Vec::new();
            for ((thing, &entity), shape) in self.things.iter().zip(&entities).zip(&mut shapes) {
                let Some(action) = step.checked_sub(1).and_then(|it| thing.script.get(it)) else {
                    continue;
                };
                match &action.change {
                    Some(Change::Shape(form)) => {
                        *shape = Shape::Convex(form.clone());
                        s.edit(entity).insert(turned(shape.hitbox(self.is_2d), self.turn));
                    }
                    Some(Change::Parent) => toggle_parent(s, entity, parent),
                    Some(Change::Flip) => s.pose(entity).scale.x *= -1.0,
                    &Some(Change::Shot(by)) => {
                        shots.push(fire(s, entity, self.turn * by, self.is_2d))
                    }
                    None => {}
                }
                let mut pose = s.pose(entity);
                pose.translation += self.turn * action.by;
                if action.turn != Vec3::ZERO {
                    pose.rotation = (Quat::from_scaled_axis(self.turn * action.turn)
                        * pose.rotation)
                        .normalize();
                }
            }
            s.step();
            let back = Transform::from_rotation(self.turn.inverse());
            let poses = Vec::from_iter(entities.iter().map(|&it| back * pose_in_world(s, it)));
            let events = s.events.iter();
            frames.push(Frame {
                things: shapes.iter().cloned().zip(poses).collect(),
                crushes: s
                    .crushes
                    .iter()
                    .filter_map(|it| {
                        Some(Crush {
                            body: number(it.entity)?,
                            by: number(it.by)?,
                            against: number(it.against)?,
                        })
                    })
                    .collect(),
                events: events
                    .filter_map(|it| Some(([number(it.entity)?, number(it.other)?], it.started())))
                    .collect(),
                shots: shots.into_iter().map(|shot| land(s, shot, back.rotation)).collect(),
            });
        }
        (frames, entities)
    }
}

/// A hitbox that follows the turn of a game, if that has one.
fn turned(hitbox: Hitbox, turn: Quat) -> Hitbox {
    if turn == Quat::IDENTITY { hitbox } else { hitbox.rotating() }
}

fn pose_in_world(s: &mut Scene, entity: Entity) -> Transform {
    let (has_parent, pose) = (s.edit(entity).contains::<ChildOf>(), *s.pose(entity));
    let translation = if has_parent { pose.translation + PARENT } else { pose.translation };
    Transform::from_translation(translation).with_rotation(pose.rotation)
}

fn toggle_parent(s: &mut Scene, entity: Entity, parent: Entity) {
    if s.edit(entity).take::<ChildOf>().is_some() {
        s.pose(entity).translation += PARENT;
    } else {
        s.edit(entity).insert(ChildOf(parent));
        s.pose(entity).translation -= PARENT;
    }
}

fn fire(s: &mut Scene, shooter: Entity, by: Vec3, is_2d: bool) -> (Entity, [Vec3; 2]) {
    let from = pose_in_world(s, shooter).translation;
    let shot =
        (Form::Ball(0.5).hitbox(is_2d), SweptFrom(from), HitsLeft(2), Ignores::new([shooter]));
    (s.put(from + by, shot), [from, from + by])
}

fn land(s: &mut Scene, (shot, [from, goal]): (Entity, [Vec3; 2]), back: Quat) -> Shot {
    let (end, has_hit) = (s.pose(shot).translation, s.edit(shot).get::<HitsLeft>().unwrap().0 == 0);
    s.edit(shot).despawn();
    Shot { from: back * from, goal: back * goal, end: back * end, has_hit }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut s = Scene::default();
        s.world().init_resource::<CollisionRecorder>();
        let (frames, entities) = self.play_in(&mut s);
        let recorder = s.app.world().resource::<CollisionRecorder>();
        for (index, Thing { shape, solid, extras, pose, script }) in self.things.iter().enumerate()
        {
            let (at, turn) = (pose.translation, pose.rotation.to_scaled_axis());
            writeln!(f, "{index}: {solid:?} {shape:?} {extras:?} at {at}, turned {turn}")?;
            let steps = script.iter().zip(&frames[1..]).skip(self.steps.saturating_sub(4));
            for (Action { by, turn, change }, frame) in steps {
                let (end, is_crushed) = (
                    frame.things[index].1.translation,
                    frame.crushes.iter().any(|it| it.body == index),
                );
                writeln!(
                    f,
                    "    by {by}, turn {turn}, {change:?}: to {end}, crushed {is_crushed}"
                )?;
            }
            let entity = entities[index];
            if let Some(trace) = recorder.trace(recorder.steps().end - 1, entity) {
                writeln!(f, "    {entity}: {}", trace.to_string().replace('\n', " "))?;
            }
        }
        Ok(())
    }
}
