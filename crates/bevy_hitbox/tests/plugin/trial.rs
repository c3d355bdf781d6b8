//! Bodies among random solids, near the origin and far from it, with each step checked by the oracle.

use std::f32::consts::TAU;

use fastrand::Rng;

use crate::{
    oracle::{Form, Posed, gap},
    terrain::*,
};

pub(crate) const BODIES: usize = 8;

/// Each seed is played at both.
const ORIGINS: [Vec3; 2] = [Vec3::ZERO, vec3(100_000.0, 0.0, 0.0)];

/// The bodies meet the level and not each other.
const APART: CollisionLayers = CollisionLayers::new(2, 1);

pub(crate) struct Trial {
    pub(crate) s: Scene,
    pub(crate) rng: Rng,
    pub(crate) is_2d: bool,
    /// Whether random shapes can be 3D hulls.
    pub(crate) has_hulls: bool,
    pub(crate) origin: Vec3,
    pub(crate) solids: Vec<Posed>,
    pub(crate) bodies: Vec<(Entity, Form)>,
}

pub(crate) fn trials(quick: u64, is_2d: bool, play: impl Fn(&mut Trial, u64)) {
    for (seed, origin) in (0..seeds(quick)).flat_map(|seed| ORIGINS.map(|origin| (seed, origin))) {
        // Every other far scene is high up too.
        let origin = origin.with_y(origin.x * (seed / 4 % 2) as f32);
        println!("seed {seed} at {origin}");
        let (s, rng) = (Scene::default(), Rng::with_seed(seed));
        play(
            &mut Trial {
                s,
                rng,
                is_2d,
                has_hulls: false,
                origin,
                solids: Vec::new(),
                bodies: Vec::new(),
            },
            seed,
        );
    }
}

impl Trial {
    pub(crate) fn between(&mut self, from: f32, to: f32) -> f32 {
        from + (to - from) * self.rng.f32()
    }

    pub(crate) fn vector(&mut self, most: f32) -> Vec3 {
        let vector = Vec3::from_array([(); 3].map(|()| self.between(-most, most)));
        if self.is_2d { vector.with_z(0.0) } else { vector }
    }

    pub(crate) fn form(&mut self, least: f32, most: f32) -> Form {
        let size = Vec3::from_array([(); 3].map(|()| self.between(least, most)));
        match self.rng.u8(..if self.has_hulls { 5 } else { 3 }) {
            3.. => {
                let count = self.rng.usize(4..30);
                let points = Vec::from_iter((0..count).map(|_| self.vector(0.5) * size));
                // Its position is to be inside it, as that of any other is.
                let middle = points.iter().sum::<Vec3>() / count as f32;
                Form::Polytope(points.iter().map(|point| point - middle).collect())
            }
            0 => Form::Box(size),
            1 => Form::Ball(size.x / 2.0),
            _ => Form::Capsule(size.x / 2.0, size.y),
        }
    }

    pub(crate) fn turn(&mut self) -> Quat {
        let axis = if self.is_2d { Vec3::Z } else { self.vector(1.0).normalize() };
        Quat::from_axis_angle(axis, self.between(0.0, TAU))
    }

    pub(crate) fn add_solid(&mut self, form: Form, pose: Transform) {
        let pose = pose.with_translation(pose.translation + self.origin);
        self.s.node((0, 0), (form.hitbox(self.is_2d), Solid::Static, pose));
        self.solids.push(Posed { form, pose });
    }

    pub(crate) fn add_body(&mut self, at: Vec3, with: impl Bundle) {
        let form = self.form(6.0, 20.0);
        let pose = Transform::from_translation(at + self.origin);
        let body =
            self.s.node((0, 0), (form.hitbox(self.is_2d), Solid::Dynamic, Swept, APART, pose));
        self.s.edit(body).insert(with);
        self.bodies.push((body, form));
    }

    /// A few ulps of the coordinates.
    pub(crate) fn rounding(&self) -> f32 {
        4.0 * f32::EPSILON * (self.origin.element_sum() + 500.0)
    }

    pub(crate) fn position(&mut self, index: usize) -> Vec3 {
        self.s.app.world().get::<Transform>(self.bodies[index].0).unwrap().translation
    }

    /// Makes a move with each body, asserts that none ends in a solid, and returns where each was and is.
    pub(crate) fn step(&mut self, moves: &[Vec3]) -> Vec<[Vec3; 2]> {
        let before = Vec::from_iter((0..BODIES).map(|index| self.position(index)));
        for ((body, _), by) in self.bodies.iter().zip(moves) {
            self.s.edit(*body).get_mut::<Transform>().unwrap().translation += by;
        }
        self.s.step();
        let ways = Vec::from_iter((0..BODIES).map(|index| [before[index], self.position(index)]));
        for (index, way) in ways.iter().enumerate() {
            // Turning a solid rounds its corners, by ulps of its own size. Between upright boxes, a face is where
            // the sum of position and size rounds to.
            let is_box = matches!(self.bodies[index].1, Form::Box(_));
            let half_ulp = (way[1].map(f32::next_up) - way[1]).max_element() / 2.0;
            let (gap, least) = (self.gap(index), -1e-4 - if is_box { half_ulp } else { 0.0 });
            assert!(
                gap > least.into(),
                "{:?} went {way:?} by {}, and is {gap} from a solid",
                self.bodies[index],
                moves[index]
            );
        }
        ways
    }

    pub(crate) fn gap(&mut self, index: usize) -> f64 {
        let at = self.position(index);
        let body = self.bodies[index].1.at(at);
        let is_near = |solid: &&Posed| match &solid.form {
            Form::Hull(ends) if ends.len() == 2 => {
                let x = at.x - solid.pose.translation.x;
                ends[0].x.min(ends[1].x) < x + 20.0 && x - 20.0 < ends[0].x.max(ends[1].x)
            }
            Form::Polytope(corners) if corners.len() == 3 => {
                let [min, max] = [Vec3::min, Vec3::max]
                    .map(|pick| corners.iter().copied().fold(corners[0], pick));
                let at = at - solid.pose.translation;
                (at.clamp(min, max) - at).abs().max_element() < 21.0
            }
            _ => true,
        };
        self.solids
            .iter()
            .filter(is_near)
            .map(|solid| gap(&body, solid, self.is_2d))
            .fold(f64::MAX, f64::min)
    }

    /// Repeats a move for each body. One that comes back to where it has been must never have left.
    pub(crate) fn hold(
        &mut self,
        moves: &[Vec3],
        steps: usize,
        mut check: impl FnMut(&mut Self, usize, [Vec3; 2]),
    ) {
        let mut visited = vec![Vec::new(); BODIES];
        for _ in 0..steps {
            for (index, way @ [from, to]) in self.step(moves).into_iter().enumerate() {
                let shakes = from != to && visited[index].contains(&to);
                assert!(
                    !shakes,
                    "{index}, {:?}, shakes under {} from {from} to {to}",
                    self.bodies[index], moves[index]
                );
                visited[index].push(from);
                check(self, index, way);
            }
        }
    }

    /// Puts solids round the middle of a room, and throws bodies about in it. Half of them walk.
    pub(crate) fn rattle(&mut self, is_inside: impl Fn(Vec3) -> bool) {
        for _ in 0..10 {
            let at = self.vector(1.0).normalize() * self.between(75.0, 120.0);
            let (form, turn) = (self.form(4.0, 40.0), self.turn());
            self.add_solid(form, Transform::from_translation(at).with_rotation(turn));
        }
        for index in 0..BODIES {
            match index % 4 {
                0 => self
                    .add_body(Vec3::ZERO, (MaxSlope::degrees(50.0), FloorSnap(5.0), StepUp(4.0))),
                1 => self.add_body(Vec3::ZERO, MaxSlope::degrees(30.0)),
                _ => self.add_body(Vec3::ZERO, ()),
            }
        }
        self.s.step();
        for _ in 0..10 {
            let moves = [(); BODIES].map(|()| {
                let speed = [3.0, 20.0, 400.0][self.rng.usize(..3)];
                self.vector(speed)
            });
            self.hold(&moves, 20, |trial, index, [from, to]| {
                assert!(
                    is_inside(to - trial.origin),
                    "{:?} has escaped from {from} to {to}",
                    trial.bodies[index]
                );
                let onwards = (to - from).dot(moves[index].normalize());
                assert!(
                    index % 4 < 2 || onwards > -trial.rounding(),
                    "{:?} is thrown back from {from} to {to}",
                    trial.bodies[index]
                );
            });
        }
    }
}
