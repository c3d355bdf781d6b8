//! Makes a game from a seed: a closed room with obstacles, fast solids, a ship, crates and walkers.

use fastrand::Rng;

use super::game::{Action, Change, Extra, Game, Shape, Thing};
use crate::{
    oracle::{Form, meet},
    scene::*,
};

const ROOM: Vec3 = vec3(300.0, 200.0, 90.0);
const SHIP: Vec3 = vec3(70.0, 50.0, 50.0);

struct Maker {
    rng: Rng,
    game: Game,
}

pub(super) fn game(seed: u64, is_2d: bool, steps: usize) -> Game {
    let mut maker = Maker {
        rng: Rng::with_seed(seed),
        game: Game { turn: Quat::IDENTITY, is_2d, things: Vec::new(), steps },
    };
    maker.add(Shape::Hollow(ROOM), Solid::Static, Vec::new(), Transform::IDENTITY, Vec::new());
    (0..maker.rng.u8(..3)).for_each(|_| maker.add_obstacle());
    if maker.rng.bool() {
        maker.add_ship();
    }
    (0..maker.rng.u8(1..3)).for_each(|_| maker.add_platform());
    for _ in 0..maker.rng.u8(2..7) {
        let at = maker.vector(ROOM / 2.0 - 15.0);
        maker.add_body(at);
    }
    maker.game
}

impl Maker {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.rng.f32()
    }

    /// Each coordinate is at most that of `reach` from zero.
    fn vector(&mut self, reach: Vec3) -> Vec3 {
        let vector =
            reach.map(|it| it * 2.0) * vec3(self.rng.f32(), self.rng.f32(), self.rng.f32()) - reach;
        if self.game.is_2d { vector.with_z(0.0) } else { vector }
    }

    fn turn(&mut self, most: f32) -> Vec3 {
        if self.game.is_2d {
            Vec3::Z * self.between(-most, most)
        } else {
            self.vector(Vec3::splat(most))
        }
    }

    fn some(&mut self, extras: &[Extra]) -> Vec<Extra> {
        extras.iter().copied().filter(|_| self.rng.bool()).collect()
    }

    fn add(
        &mut self,
        shape: Shape,
        solid: Solid,
        extras: Vec<Extra>,
        pose: Transform,
        script: Vec<Action>,
    ) {
        self.game.things.push(Thing { shape, solid, extras, pose, script });
    }

    fn slab(&mut self) -> Form {
        Form::Box(vec3(
            self.between(40.0, 100.0),
            self.between(1.0, 10.0),
            self.between(40.0, 100.0),
        ))
    }

    fn solid_form(&mut self) -> Form {
        match self.rng.u8(..4) {
            0 => Form::Ball(self.between(8.0, 24.0)),
            1 if self.game.is_2d => Form::Hull(vec![
                vec2(-30.0, 0.0),
                vec2(30.0, 0.0),
                self.vector(Vec3::splat(9.0)).xy() + 20.0,
            ]),
            1 => Form::Polytope((0..6).map(|_| self.vector(Vec3::splat(30.0))).collect()),
            _ => self.slab(),
        }
    }

    fn add_obstacle(&mut self) {
        let (form, at) = (self.solid_form(), self.vector(ROOM / 2.0));
        let turn = if self.rng.bool() { self.turn(0.6) } else { Vec3::ZERO };
        let pose = Transform::from_translation(at).with_rotation(Quat::from_scaled_axis(turn));
        let extras = self.some(&[Extra::Conveyor]);
        self.add(Shape::Convex(form), Solid::Static, extras, pose, Vec::new());
    }

    /// To and fro, at up to a speed and a rate of turn.
    fn patrol(&mut self, speed: f32, rate: f32, steps: usize) -> Vec<Action> {
        let by = self.vector(vec3(speed, speed / 2.0, speed / 4.0));
        let turn = if self.rng.u8(..4) > 0 { self.turn(rate) } else { Vec3::ZERO };
        let action = |step: usize| {
            let sign = if ((step + steps / 2) / steps).is_multiple_of(2) { 1.0 } else { -1.0 };
            Action { by: by * sign, turn: turn * sign, change: None }
        };
        (0..self.game.steps).map(action).collect()
    }

    fn add_platform(&mut self) {
        let (speed, steps) = [(1.0, 60), (5.0, 30), (20.0, 8)][self.rng.usize(..3)];
        let (form, mut extras, rate) = match self.rng.u8(..3) {
            0 => (self.slab(), vec![Extra::OneWay], 0.5 / steps as f32),
            _ => (self.solid_form(), Vec::new(), speed / 60.0),
        };
        extras.extend(self.some(&[Extra::Platform]));
        let at = self.vector(vec3(90.0, 40.0, 10.0)) - 45.0 * Vec3::Y;
        let script = self.patrol(speed, rate, steps);
        self.add(
            Shape::Convex(form),
            Solid::Kinematic,
            extras,
            Transform::from_translation(at),
            script,
        );
    }

    fn add_ship(&mut self) {
        let (speed, steps) = [(2.0, 50), (12.0, 12)][self.rng.usize(..2)];
        let (at, script) =
            (self.vector(vec3(40.0, 30.0, 0.0)), self.patrol(speed, speed / 100.0, steps));
        let pose = Transform::from_translation(at);
        self.add(Shape::Hollow(SHIP), Solid::Kinematic, vec![Extra::Platform], pose, script);
        for x in [-15.0, 15.0] {
            self.add_body(at + Vec3::X * x);
        }
    }

    fn body_form(&mut self) -> Form {
        match self.rng.u8(..3) {
            0 => Form::Ball(self.between(6.0, 8.0)),
            1 => Form::Capsule(6.0, self.between(4.0, 8.0)),
            _ => Form::Box(vec3(12.0, self.between(14.0, 20.0), 12.0)),
        }
    }

    /// Adds a walker or a crate, if there is room.
    fn add_body(&mut self, at: Vec3) {
        use Extra::*;
        let (form, is_2d) = (self.body_form(), self.game.is_2d);
        let mut pieces = self.game.things.iter().flat_map(|it| it.shape.pieces(it.pose, is_2d));
        if pieces.any(|it| meet(&it, &form.at(at), is_2d)) {
            return;
        }
        let mut extras = match self.rng.u8(..4) {
            0 => self.some(&[Swept]),
            1 => self.some(&[MaxSlope, FloorSnap, StepUp, CornerNudge]),
            _ => vec![MaxSlope, FloorSnap, StepUp],
        };
        extras.extend(self.some(&[Heavy, Platform]));
        let speed = [0.0, 2.0, 4.0][self.rng.usize(..3)];
        let script = self.wander(speed);
        self.add(
            Shape::Convex(form),
            Solid::Dynamic,
            extras,
            Transform::from_translation(at),
            script,
        );
    }

    fn wander(&mut self, speed: f32) -> Vec<Action> {
        let (mut script, mut by) = (Vec::new(), Vec3::ZERO);
        for step in 0..self.game.steps {
            if step == 0 || self.rng.u8(..30) == 0 {
                by = self.vector(Vec3::splat(speed)).with_y(by.y);
            }
            by.y = if speed > 0.0 && self.rng.u8(..50) == 0 { 4.5 } else { (by.y - 0.3).max(-3.0) };
            let change = match self.rng.u8(..120) {
                0 => Some(Change::Shape(self.body_form())),
                1 | 2 => Some(Change::Parent),
                3 | 4 => Some(Change::Flip),
                5..9 => Some(Change::Shot(self.vector(Vec3::splat(200.0)))),
                _ => None,
            };
            script.push(Action { by, turn: Vec3::ZERO, change });
        }
        script
    }
}
