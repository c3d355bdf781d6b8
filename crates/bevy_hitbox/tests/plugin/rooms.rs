//! Bodies fired about closed rooms, at every speed, scale and distance from the origin.

use fastrand::Rng;

use crate::scene::*;

/// A room's side, in body lengths.
const ROOM: i32 = 24;

struct Room {
    s: Scene,
    rng: Rng,
    origin: Vec2,
    /// A body's length: at least 256 ulps.
    unit: f32,
    statics: Vec<Entity>,
}

impl Room {
    /// A floor of tiles, and three walls that may have no thickness at all.
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let unit = 2_f32.powf(rng.f32() * 16.0 - 6.0);
        let furthest = (unit / 256.0 / f32::EPSILON - 30.0 * unit).min(1e6);
        let origin = (vec2(rng.f32(), rng.f32()) * 2.0 - 1.0).signum()
            * furthest
            * [0.0, 0.01, 1.0][rng.usize(..3)];
        let s = Scene::new(Variant {
            swept: true,
            cuboids: seed % 2 == 1 && unit < 100.0,
            ..default()
        });
        let mut room = Self { s, rng, origin, unit, statics: Vec::new() };
        let (side, thickness) = (ROOM as f32, [0.0, 0.01, 1.0][room.rng.usize(..3)]);
        (-1..=ROOM).for_each(|i| room.wall(vec2(i as f32 + 0.5, -0.5), Vec2::ONE));
        room.wall(vec2(side / 2.0, side + thickness / 2.0), vec2(side + 2.0, thickness));
        for x in [-thickness / 2.0, side + thickness / 2.0] {
            room.wall(vec2(x, side / 2.0), vec2(thickness, side + 2.0));
        }
        room
    }

    fn wall(&mut self, at: Vec2, size: Vec2) {
        self.statics.push(self.s.wall(self.origin + at * self.unit, size * self.unit));
    }

    fn body(&mut self, at: Vec2) -> Entity {
        self.s.body(self.origin + at * self.unit, Vec2::splat(self.unit))
    }

    fn random(&mut self, from: f32, to: f32) -> Vec2 {
        from + vec2(self.rng.f32(), self.rng.f32()) * (to - from)
    }

    /// From 0.001 to 1,000 body lengths.
    fn speed(&mut self) -> f32 {
        10_f32.powf(self.rng.f32() * 6.0 - 3.0) * self.unit
    }
}

#[test]
fn no_body_ends_in_a_static_solid_or_outside_the_room() {
    for seed in 0..seeds(60) {
        let mut room = Room::new(seed);
        for i in 0..8 {
            let (at, length) = (room.random(6.0, 18.0), room.random(1.0, 7.0).x);
            room.wall(at, if i % 2 == 0 { vec2(length, 0.02) } else { vec2(0.0, length) });
        }
        let platforms = [(); 3].map(|()| {
            let at = room.origin + room.random(4.0, 20.0) * room.unit;
            room.s.spawn(at, vec2(4.0, 0.5) * room.unit, (Solid::Kinematic, MovingPlatform))
        });
        let bodies = [2.0, 6.0, 10.0, 14.0, 18.0, 22.0].map(|x| room.body(vec2(x, 1.5)));
        let inside = Bounds::from_corner_size(room.origin, Vec2::splat(ROOM as f32 * room.unit));
        room.s.step();
        for step in 0..100 {
            for platform in platforms {
                let towards = room.origin + room.random(-2.0, 26.0) * room.unit
                    - Vec2::from(room.s.at(platform));
                let movement = towards.clamp_length_max(room.speed());
                room.s.shift(platform, movement);
            }
            for body in bodies {
                let heading =
                    [room.random(-1.0, 1.0).normalize(), Vec2::NEG_Y, Vec2::X, Vec2::NEG_ONE]
                        [room.rng.usize(..4)];
                let movement = heading * room.speed();
                room.s.shift(body, movement);
            }
            room.s.step();
            for body in bodies {
                let bounds = room.s.bounds(body);
                assert!(
                    inside.overlaps(&bounds.grown(vec3(-0.4, -0.4, 0.0) * room.unit)),
                    "seed {seed}, step {step}: outside"
                );
                for &wall in &room.statics {
                    let wall = room.s.bounds(wall);
                    assert!(
                        !bounds.overlaps(&wall),
                        "seed {seed}, step {step}: {bounds:?} is in {wall:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn no_body_stops_on_a_flat_seam() {
    for seed in 0..seeds(60) {
        let mut room = Room::new(seed);
        let body = room.body(vec2(12.0, 0.5));
        room.s.step();
        for step in 0..100 {
            let (x, target) =
                (room.s.at(body).0, room.origin.x + room.random(1.0, 23.0).x * room.unit);
            let speed = room.speed();
            let (run, fall) =
                ((target - x).clamp(-speed, speed), if step % 5 == 4 { 0.0 } else { room.speed() });
            assert_eq!(room.s.go(body, (run, -fall)).0, x + run, "seed {seed}, step {step}");
            assert_eq!(room.s.touching(body), [Side::Below], "seed {seed}, step {step}");
        }
    }
}
