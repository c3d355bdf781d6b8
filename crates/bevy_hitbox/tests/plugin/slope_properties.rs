//! On random terrain and in random rooms, near the origin and far from it, nothing ends inside a solid,
//! escapes, shakes or loses ground.

use std::f32::consts::TAU;

use crate::{
    oracle::{Form, Posed, gap},
    terrain::*,
    trial::{BODIES, Trial, trials},
};

impl Trial {
    /// The ground under an outline. Its corners are multiples of a half, so that every build has the same.
    fn add_ground(&mut self, outline: &[Vec2], seed: u64) {
        let world = Vec::from_iter(outline.iter().map(|&it| it + self.origin.xy()));
        self.s.ground_under(&world, BUILDS[seed as usize % BUILDS.len()]);
        let edges = outline.array_windows().map(|ends: &[Vec2; 2]| Form::Hull(ends.into()));
        self.solids.extend(edges.map(|edge| edge.at(self.origin)));
    }

    /// An outline from x = -400 to 400. If it `is_rough`, it has ledges and steep faces.
    fn outline(&mut self, is_rough: bool) -> Vec<Vec2> {
        let mut outline = vec![vec2(-400.0, 0.0)];
        while let Some(&last) = outline.last().filter(|it| it.x < 400.0) {
            let run = (self.between(0.0, 1.0).powi(2) * 40.0).round() + 1.0;
            let rise = |slope: f32| vec2(run, (2.0 * slope * run).trunc() / 2.0);
            let step = match self.rng.u8(..if is_rough { 8 } else { 5 }) {
                0 => rise(0.0),
                1..5 => rise(self.between(-1.0, 1.0)),
                5 => rise(self.between(-4.0, 4.0)),
                _ => {
                    outline.push(
                        last + Vec2::Y
                            * (self.between(1.0, 8.0).round() * self.between(-1.0, 1.0).signum()),
                    );
                    rise(0.0)
                }
            };
            outline.push(outline[outline.len() - 1] + step);
        }
        outline
    }

    /// Drops walkers onto the ground, and walks them to and fro.
    fn walk(
        &mut self,
        with: impl Bundle + Clone,
        mut check: impl FnMut(&mut Self, usize, [Vec3; 2], Vec3),
    ) {
        for _ in 0..BODIES {
            let at = vec3(self.between(-200.0, 200.0), 1500.0, 0.0);
            self.add_body(at, with.clone());
        }
        self.s.step();
        self.step(&[Vec3::NEG_Y * 3000.0; BODIES]);
        for _ in 0..8 {
            let moves = [0, 1, 2, 3, 4, 5, 6, 7].map(|index| {
                let x = self.position(index).x - self.origin.x;
                let speed = [0.0, 0.3, 2.0, 6.0][self.rng.usize(..4)] * self.between(0.5, 1.0);
                let way =
                    if x.abs() > 200.0 { -x.signum() } else { self.between(-1.0, 1.0).signum() };
                vec3(speed * way, -[0.0, 0.25, 9.0][self.rng.usize(..3)], 0.0)
            });
            self.hold(&moves, 25, |trial, index, way| check(trial, index, way, moves[index]));
        }
    }
}

#[test]
fn on_gentle_terrain_a_walker_keeps_its_speed_and_is_always_flush_on_the_ground() {
    trials(8, true, |trial, seed| {
        let outline = trial.outline(false);
        trial.add_ground(&outline, seed);
        trial.walk((MaxSlope::degrees(50.0), FloorSnap(13.0)), |trial, index, [from, to], by| {
            let (gap, body) = (trial.gap(index), trial.bodies[index].clone());
            let normal = trial.s.ground(body.0).normal();
            let is_right =
                to.x == from.x + by.x && gap <= trial.rounding().into() && normal.is_some();
            assert!(
                is_right && (by.x != 0.0 || to == from),
                "{body:?} from {from} by {by} to {to}: {gap} {normal:?}"
            );
        });
    });
}

#[test]
fn on_rough_terrain_a_walker_is_grounded_only_where_it_touches() {
    trials(8, true, |trial, seed| {
        let outline = trial.outline(true);
        trial.add_ground(&outline, seed);
        trial.walk(
            (MaxSlope::degrees(50.0), FloorSnap(6.0), StepUp(5.0)),
            |trial, index, [from, to], by| {
                let (gap, body, at) =
                    (trial.gap(index), trial.bodies[index].clone(), to - trial.origin);
                let is_grounded = trial.s.ground(body.0).normal().is_some();
                assert!(
                    !is_grounded || gap <= trial.rounding().into(),
                    "{body:?} hovers at {to}, by {gap}"
                );
                let hangs = from == to && by.y < 0.0 && !is_grounded;
                assert!(!hangs, "{body:?} hangs at {to} under {by}");
                let [a, b] = outline.array_windows().find(|[_, b]| b.x > at.x).unwrap();
                assert!(at.y > a.y.min(b.y), "{body:?} has fallen through, from {from} to {to}");
            },
        );
    });
}

#[test]
fn nothing_gets_out_of_a_room_of_thin_walls() {
    trials(8, true, |trial, _| {
        let mut corners = Vec::from_iter(
            (0..14).map(|i| Vec2::from_angle(i as f32 * TAU / 14.0) * trial.between(60.0, 200.0)),
        );
        corners.push(corners[0]);
        trial.s.node(trial.origin.xy(), (Hitbox::polyline(corners.clone()), Solid::Static));
        trial.solids.extend(
            corners
                .array_windows()
                .map(|ends: &[Vec2; 2]| Form::Hull(ends.into()).at(trial.origin)),
        );
        trial.rattle(|at| {
            let is_facing =
                |[a, b]: &&[Vec2; 2]| a.perp_dot(at.xy()) >= 0.0 && b.perp_dot(at.xy()) <= 0.0;
            corners
                .array_windows()
                .filter(is_facing)
                .all(|&[a, b]| (b - a).perp_dot(at.xy() - a) > 0.0)
        });
    });
}

#[test]
fn nothing_gets_out_of_a_turned_room_in_3d() {
    trials(4, false, |trial, _| {
        let turn = trial.turn();
        for normal in Side::ALL.map(Side::normal) {
            let wall = Form::Box(Vec3::splat(260.0) - 258.0 * normal.abs());
            trial.add_solid(
                wall,
                Transform::from_translation(turn * normal * 110.0).with_rotation(turn),
            );
        }
        trial.rattle(|at| (turn.inverse() * at).abs().max_element() < 110.0);
    });
}

#[test]
fn depths_and_casts_between_any_two_shapes_are_the_oracles() {
    for (is_2d, has_hulls) in [(true, false), (false, false), (false, true)] {
        trials(4, is_2d, |trial, _| {
            trial.has_hulls = has_hulls;
            let (form, turn) = (trial.form(10.0, 40.0), trial.turn());
            trial.add_solid(form, Transform::from_rotation(turn));
            let (solid, rounding) = (trial.solids[0].clone(), f64::from(trial.rounding()));
            trial.s.step();
            for _ in 0..100 {
                let (form, at, turn) = (trial.form(4.0, 30.0), trial.vector(35.0), trial.turn());
                let (pose, hitbox) = (
                    Transform::from_translation(trial.origin + at).with_rotation(turn),
                    form.hitbox(is_2d),
                );
                let gap_after = |by: Vec3| {
                    gap(
                        &Posed {
                            form: form.clone(),
                            pose: pose.with_translation(pose.translation + by),
                        },
                        &solid,
                        is_2d,
                    )
                };
                let found = hitbox.penetration(pose, &solid.form.hitbox(is_2d), solid.pose);
                let out = found.map_or(Vec3::ZERO, |it| it.normal * it.depth);
                let before = gap_after(Vec3::ZERO);
                assert!(
                    found.is_some() == (before < 0.0) || before.abs() < rounding,
                    "{form:?} {pose:?} {before}"
                );
                assert!(
                    found.is_none()
                        || gap_after(out) > -rounding
                            && f64::from(out.length()) < -before + rounding,
                    "{form:?} {pose:?} {found:?} {before}"
                );

                let way = (trial.vector(20.0) - at).normalize();
                let hit = trial.s.ask(|q| q.cast_hitbox(&hitbox, pose, way, 99.0, &default()));
                match hit {
                    Some(hit) if hit.started_inside() => assert!(before < rounding),
                    Some(hit) => assert!(
                        gap_after(way * hit.distance).abs() < 2.0 * rounding,
                        "{form:?} {pose:?} {hit:?} {solid:?}"
                    ),
                    None => assert!(
                        (0..25).all(|i| gap_after(way * 4.0 * i as f32) > -2.0 * rounding),
                        "{form:?} {pose:?}"
                    ),
                }
            }
        });
    }
}
