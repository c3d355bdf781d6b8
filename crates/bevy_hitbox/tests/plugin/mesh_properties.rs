//! On random meshes and in closed mesh rooms, nothing falls through, escapes or catches on an inner edge.

use std::f32::consts::{PI, TAU};

use crate::{
    oracle::Form,
    space::*,
    trial::{BODIES, Trial, trials},
};

impl Trial {
    /// A surface through a grid of corners. Its squares are cut either way, some into slivers, and wound either way.
    fn surface(&mut self, rows: &[Vec<Vec3>]) -> Vec<[Vec3; 3]> {
        let mut triangles = Vec::new();
        for [near, far] in rows.array_windows() {
            for (&[a, b], &[d, c]) in near.array_windows().zip(far.array_windows()) {
                triangles.extend(match self.rng.u8(..8) {
                    0 => {
                        let inner = a.midpoint(b).lerp(a.midpoint(c), 1.0 / 512.0);
                        vec![[a, b, inner], [b, c, inner], [c, a, inner], [a, c, d], [a, a, c]]
                    }
                    1..4 => vec![[a, b, c], [d, c, a]],
                    _ => vec![[a, b, d], [b, c, d]],
                });
            }
        }
        triangles
    }

    /// Adds them as one mesh, or as two that abut.
    fn add_mesh(&mut self, triangles: &[[Vec3; 3]]) {
        for some in triangles.chunks(triangles.len().div_ceil(self.rng.usize(1..3))) {
            self.s.put(self.origin, (soup(some), Solid::Static));
        }
        let with_area = triangles.iter().filter(|[a, b, c]| (b - a).cross(c - a) != Vec3::ZERO);
        self.solids.extend(with_area.map(|it| Form::Polytope(it.into()).at(self.origin)));
    }

    /// Ground from -200 to 200 on x and z. Its corners are whole multiples of a quarter.
    fn add_field(&mut self, height: impl Fn(&mut Self, Vec2) -> f32) {
        let is_regular = self.rng.bool();
        let mut corner = |i: u8, j: u8| {
            let jitter = if is_regular { Vec2::ZERO } else { self.vector(4.0).xz().round() };
            let at = vec2(i.into(), j.into()) * 20.0 - 200.0 + jitter;
            vec3(at.x, (4.0 * height(self, at)).round() / 4.0, at.y)
        };
        let rows = Vec::from_iter((0..=20).map(|j| Vec::from_iter((0..=20).map(|i| corner(i, j)))));
        let triangles = self.surface(&rows);
        self.add_mesh(&triangles);
    }

    /// Drops the bodies, and moves them about. Some go along the axes and the diagonals, and so along edges.
    fn roam(
        &mut self,
        with: impl Bundle + Clone,
        mut check: impl FnMut(&mut Self, usize, [Vec3; 2], Vec3),
    ) {
        for _ in 0..BODIES {
            let at = (self.vector(5.0).round() * 10.0).with_y(300.0);
            self.add_body(at, (with.clone(), MaxSlope::degrees(50.0)));
        }
        self.s.step();
        self.step(&[Vec3::NEG_Y * 600.0; BODIES]);
        for _ in 0..6 {
            let moves = std::array::from_fn::<_, BODIES, _>(|index| {
                let (at, way) = (self.position(index) - self.origin, self.vector(1.0));
                let way = if self.rng.bool() { way.round() } else { way };
                let way =
                    Vec3::select(at.abs().cmpgt(Vec3::splat(70.0)), -at.signum() * way.abs(), way);
                (way * [0.0, 0.5, 2.0, 5.0][self.rng.usize(..4)])
                    .with_y(-[0.0, 0.25, 9.0][self.rng.usize(..3)])
            });
            self.hold(&moves, 15, |trial, index, way| check(trial, index, way, moves[index]));
        }
    }
}

#[test]
fn on_a_gentle_mesh_a_walker_keeps_its_heading_and_is_always_flush_on_the_ground() {
    trials(4, false, |trial, seed| {
        let roughness = [4.0, 0.5, 0.0][seed as usize % 3];
        trial.add_field(|trial, _| trial.between(-roughness, roughness));
        trial.roam(FloorSnap(13.0), |trial, index, [from, to], by| {
            let (gap, body) = (trial.gap(index), trial.bodies[index].clone());
            let normal = trial.s.ground(body.0).normal();
            let is_right = to.xz() == (from + by).xz()
                && gap <= f64::from(trial.rounding())
                && normal.is_some();
            let is_still = by.xz() != Vec2::ZERO || to == from;
            assert!(is_right && is_still, "{body:?} from {from} by {by} to {to}: {gap} {normal:?}");
        });
    });
}

#[test]
fn on_a_rough_mesh_a_walker_stays_above_it_and_is_grounded_only_where_it_touches() {
    trials(4, false, |trial, _| {
        trial.add_field(|trial, at| {
            trial.between(0.0, 1.0).powi(3) * 40.0 + (at.abs().max_element() - 140.0).max(0.0) * 4.0
        });
        trial.roam((FloorSnap(6.0), StepUp(3.0)), |trial, index, [from, to], by| {
            let (gap, body) = (trial.gap(index), trial.bodies[index].clone());
            let is_grounded = trial.s.ground(body.0).normal().is_some();
            assert!(
                !is_grounded || gap <= f64::from(trial.rounding()),
                "{body:?} hovers at {to}, by {gap}"
            );
            assert!(from != to || by.y == 0.0 || is_grounded, "{body:?} hangs at {to} under {by}");
            let below =
                trial.s.ask(|q| q.ray(to, Vec3::NEG_Y, 1000.0, &HitboxFilter::blocking(body.0)));
            assert!(below.is_some(), "{body:?} has fallen through, from {from} to {to}");
        });
    });
}

#[test]
fn a_body_that_slides_on_a_plane_of_triangles_goes_as_on_one_face() {
    trials(6, false, |trial, _| {
        let slope = [Vec2::ZERO, vec2(0.25, 0.0), vec2(-0.5, 0.25)][trial.rng.usize(..3)];
        let normal = vec3(-slope.x, 1.0, -slope.y).normalize();
        trial.add_field(|_, at| slope.dot(at));
        for _ in 0..BODIES {
            let at = (trial.vector(3.0).round() * 10.0).with_y(100.0);
            trial.add_body(at, ());
        }
        trial.s.step();
        for index in 0..BODIES {
            let mut moves = [Vec3::ZERO; BODIES];
            moves[index] = -normal * 200.0;
            trial.step(&moves);
        }
        let moves = [(); BODIES].map(|()| {
            trial.vector(3.0).round().reject_from(normal) - normal * trial.between(0.5, 4.0)
        });
        trial.hold(&moves, 20, |trial, index, [from, to]| {
            let (body, wanted) = (trial.bodies[index].clone(), moves[index].reject_from(normal));
            assert!(
                (to - from).abs_diff_eq(wanted, 2.0 * trial.rounding()),
                "{body:?} from {from} by {} to {to}",
                moves[index]
            );
            let contacts = trial.s.contacts_of(body.0);
            let is_level = |it: &Contact| it.normal.abs_diff_eq(normal, 1e-3);
            let is_right = !contacts.is_empty() && contacts.iter().all(is_level);
            assert!(is_right, "{body:?} at {to}: {contacts:?}");
        });
    });
}

#[test]
fn nothing_gets_out_of_a_closed_mesh() {
    trials(4, false, |trial, seed| {
        trial.has_hulls = seed % 2 == 1;
        let mut rows = Vec::from_iter((1..8).map(|j| {
            let mut ring = Vec::from_iter((0..10).map(|i| {
                let turn = Quat::from_rotation_y(i as f32 * TAU / 10.0)
                    * Quat::from_rotation_x(j as f32 * PI / 8.0);
                turn * Vec3::Y * trial.between(70.0, 160.0)
            }));
            ring.push(ring[0]);
            ring
        }));
        rows.insert(0, vec![Vec3::Y * 100.0; 11]);
        rows.push(vec![Vec3::NEG_Y * 100.0; 11]);
        let triangles = trial.surface(&rows);
        trial.add_mesh(&triangles);
        // The solid angles of the triangles, as seen from the middle, tile all directions.
        trial.rattle(|at| {
            triangles.iter().all(|&[a, b, c]| {
                let corners = Mat3::from_cols(a, b, c).as_dmat3();
                let shares =
                    (corners.determinant().abs() > 1e-3).then(|| corners.inverse() * at.as_dvec3());
                shares.is_none_or(|it| it.min_element() < 0.0 || it.element_sum() < 1.0)
            })
        });
    });
}

#[test]
fn rays_casts_and_nearest_points_on_a_placed_mesh_are_those_of_its_triangles_one_by_one() {
    trials(6, false, |trial, seed| {
        let triangles = Vec::from_iter((0..60).map(|_| {
            let at = trial.vector(30.0);
            [(); 3].map(|()| at + trial.vector(15.0))
        }));
        let scale = [Vec3::ONE, vec3(-2.0, 0.5, 1.0), vec3(1.0, 0.0, 1.0)][seed as usize % 3];
        let pose = Transform { translation: trial.origin, rotation: trial.turn(), scale };
        let offset = trial.vector(5.0);
        let mesh = trial.s.put(Vec3::ZERO, (soup(&triangles).with_offset(offset), pose));
        for &corners in &triangles {
            trial.s.put(
                Vec3::ZERO,
                (Hitbox::convex_hull(corners).with_offset(offset), pose, Solid::Static),
            );
        }
        trial.s.step();
        let (is_mesh, rounding) = (|entity| entity == mesh, 8.0 * trial.rounding());
        let filters = [HitboxFilter::all().matching(&is_mesh), HitboxFilter::solids()];
        for _ in 0..40 {
            let (from, to, shape) =
                (trial.vector(90.0), trial.vector(20.0), trial.form(2.0, 9.0).hitbox(false));
            let (at, way) = (trial.origin + from, to - from);
            let [whole, apart] = trial.s.ask(|q| {
                filters.each_ref().map(|filter| {
                    let cast =
                        q.cast_hitbox(&shape, Transform::from_translation(at), way, 300.0, filter);
                    [q.ray(at, way, 300.0, filter), cast, q.nearest(at, 300.0, filter)]
                        .map(|hit| hit.map_or(-1.0, |it| it.distance))
                })
            });
            // Along a face, a little rounding is a long way.
            assert!(
                Vec3::from(whole).abs_diff_eq(apart.into(), 8.0 * rounding),
                "{whole:?}, not {apart:?}"
            );
        }
    });
}
