//! Circles, spheres, rotating boxes and triangles. The check here shares no method with the
//! plugin: it clips edges and measures distances, and follows paths in small steps.

use std::{
    f32::consts::{FRAC_PI_4, TAU},
    iter::repeat_with,
};

use fastrand::Rng;

use crate::scene::*;

/// A case counts only if making the shapes this much larger or smaller changes nothing.
const MARGIN: f32 = 0.02;

#[derive(Clone, Debug)]
enum Figure {
    Ball(Vec3, f32),
    /// Its edges, and its faces as outward normals with their distances from the origin.
    Faceted(Vec<[Vec3; 2]>, Vec<(Vec3, f32)>),
}

impl Figure {
    fn cuboid(center: Vec3, size: Vec3, rotation: Quat, axes: usize) -> Self {
        let corner = |bits: usize| {
            let signs = Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
            center + rotation * (signs * size)
        };
        let edges = (0..8).flat_map(|a| [1, 2, 4].map(|bit| [corner(a), corner(a | bit)]));
        let faces = (0..axes).flat_map(|axis| {
            let normal = rotation * Vec3::AXES[axis];
            [normal, -normal].map(|normal| (normal, normal.dot(center) + size[axis] / 2.0))
        });
        Self::Faceted(edges.collect(), faces.collect())
    }

    fn triangle([a, b, c]: [Vec3; 3]) -> Self {
        let faces = [[a, b, c], [b, c, a], [c, a, b]].map(|[from, to, opposite]| {
            let normal = (from - opposite).reject_from(to - from).normalize();
            (normal, normal.dot(from))
        });
        Self::Faceted(vec![[a, b], [b, c], [c, a]], faces.into())
    }

    /// Whether a part of a segment is inside, when the figure is grown by `margin`.
    fn clips(&self, [from, to]: [Vec3; 2], margin: f32) -> bool {
        match self {
            &Self::Ball(center, radius) => {
                let along = (center - from).dot(to - from) / from.distance_squared(to).max(1e-9);
                from.lerp(to, along.clamp(0.0, 1.0)).distance(center) < radius + margin
            }
            Self::Faceted(_, faces) => {
                let inside = faces.iter().fold(0.0..1.0_f32, |span, &(normal, distance)| {
                    let [a, b] = [from, to].map(|end| normal.dot(end) - distance - margin);
                    match (a > 0.0, b > 0.0) {
                        (true, true) => 1.0..0.0,
                        (true, false) => span.start.max(a / (a - b))..span.end,
                        (false, true) => span.start..span.end.min(a / (a - b)),
                        (false, false) => span,
                    }
                });
                !inside.is_empty()
            }
        }
    }

    /// Whether this, moved by `shift`, meets the other.
    fn meets(&self, shift: Vec3, other: &Self, margin: f32) -> bool {
        let crosses = |edges: &[[Vec3; 2]], by: Vec3, figure: &Self| {
            edges.iter().any(|edge| figure.clips(edge.map(|end| end + by), margin))
        };
        match (self, other) {
            (Self::Ball(a, r), Self::Ball(b, s)) => (a + shift).distance(*b) < r + s + margin,
            (Self::Faceted(..), Self::Ball(..)) => other.meets(-shift, self, margin),
            (Self::Faceted(own, _), Self::Faceted(others, _)) => {
                crosses(own, shift, other) || crosses(others, -shift, self)
            }
            (&Self::Ball(center, radius), Self::Faceted(edges, faces)) => {
                let center = center + shift;
                let feet = faces.iter().filter_map(|&(normal, distance)| {
                    let height = normal.dot(center) - distance;
                    (height.abs() < radius + margin).then_some(center - normal * height)
                });
                feet.chain([center]).any(|point| other.clips([point; 2], 1e-4))
                    || crosses(edges, -shift, self)
            }
        }
    }
}

fn beyond_doubt(check: impl Fn(f32) -> bool) -> Option<bool> {
    (check(MARGIN) == check(-MARGIN)).then(|| check(0.0))
}

/// Upright box, round, rotating box, and in 2D triangle.
fn kinds(is_3d: bool) -> std::ops::Range<u8> {
    0..if is_3d { 3 } else { 4 }
}

fn point(rng: &mut Rng, reach: f32, is_3d: bool) -> Vec3 {
    let point = Vec3::from([(); 3].map(|()| (rng.f32() * 2.0 - 1.0) * reach));
    if is_3d { point } else { point.with_z(0.0) }
}

/// A shape with an offset, a rotation and a scale that may mirror it.
fn random(rng: &mut Rng, kind: u8, is_3d: bool, at: Vec3) -> ((Hitbox, Transform), Figure) {
    let axis = if is_3d { point(rng, 1.0, true).normalize() } else { Vec3::Z };
    let rotation = Quat::from_axis_angle(axis, rng.f32() * TAU);
    let scale = (point(rng, 0.5, true) + 1.0) * vec3(if rng.bool() { 1.0 } else { -1.0 }, 1.0, 1.0);
    let (transform, offset) =
        (Transform { translation: at, rotation, scale }, point(rng, 2.0, is_3d));
    let (flat, axes) = if is_3d { (Vec3::ONE, 3) } else { (vec3(1.0, 1.0, 0.0), 2) };
    let (center, size) = (transform * offset, (point(rng, 6.0, true) + 7.0) * flat);
    let (upright, round) = if is_3d {
        (Hitbox::cuboid(size.x, size.y, size.z), Hitbox::sphere(size.x / 2.0))
    } else {
        (Hitbox::rectangle(size.x, size.y), Hitbox::circle(size.x / 2.0))
    };
    let (hitbox, figure) = match kind {
        0 => (upright, Figure::cuboid(center, size * scale.abs(), Quat::IDENTITY, axes)),
        1 => (round, Figure::Ball(center, size.x / 2.0 * (scale.abs() * flat).max_element())),
        2 => (upright.rotating(), Figure::cuboid(center, size * scale.abs(), rotation, axes)),
        _ => {
            // The check's margin reaches too far beyond the tip of a sliver.
            let [a, b, c] = repeat_with(|| [(); 3].map(|()| point(rng, 9.0, false)))
                .find(|[a, b, c]| (b - a).cross(c - a).length() > 30.0)
                .unwrap();
            let corners = [a, b, c].map(|corner| transform * (offset + corner));
            (Hitbox::triangle(a.xy(), b.xy(), c.xy()), Figure::triangle(corners))
        }
    };
    ((hitbox.with_offset(offset), transform), figure)
}

/// Runs `case` for each pair of kinds, which must often find a hit and often a miss.
fn for_each_pair(
    rounds: usize,
    case: impl Fn(&mut Scene, &mut Rng, [u8; 2], bool) -> Option<bool>,
) {
    let (mut s, mut rng) = (Scene::default(), Rng::with_seed(1));
    for is_3d in [false, true] {
        for pair in kinds(is_3d).flat_map(|a| kinds(is_3d).map(move |b| [a, b])) {
            let mut tally = [0, 0];
            for _ in 0..rounds {
                case(&mut s, &mut rng, pair, is_3d).inspect(|&hit| tally[usize::from(hit)] += 1);
                s.clear();
            }
            assert!(tally.iter().all(|&count| count > rounds / 20), "{pair:?}: {tally:?}");
        }
    }
}

#[test]
fn each_pair_of_shapes_meets_when_an_independent_check_says_so() {
    for_each_pair(200, |s, rng, [first, second], is_3d| {
        let at = point(rng, 10.0, is_3d);
        let [(a, own), (b, other)] =
            [(first, at), (second, Vec3::ZERO)].map(|(kind, at)| random(rng, kind, is_3d, at));
        let [a, _] = [a, b].map(|bundle| s.world().spawn(bundle).id());
        let meets = beyond_doubt(|margin| own.meets(Vec3::ZERO, &other, margin))?;
        let starts = s.step().starts_of(a);
        assert_eq!(starts.len(), usize::from(meets), "{own:?} {other:?}");
        for hit in starts {
            let meets_after = |distance: f32| own.meets(hit.normal * distance, &other, 0.0);
            assert!(!meets_after(hit.depth + MARGIN), "{hit:?} {own:?} {other:?}");
            assert!(meets_after((hit.depth - MARGIN).max(0.0)), "{hit:?} {own:?} {other:?}");
        }
        Some(meets)
    });
}

#[test]
fn each_swept_shape_reports_the_first_touch_on_its_path() {
    for_each_pair(40, |s, rng, [first, second], is_3d| {
        let from = point(rng, 1.0, is_3d).normalize() * 40.0;
        let path = point(rng, 25.0, is_3d) - 2.0 * from;
        let [(a, own), (b, other)] =
            [(first, from), (second, Vec3::ZERO)].map(|(kind, at)| random(rng, kind, is_3d, at));
        let [a, _] = [a, b].map(|bundle| s.world().spawn((bundle, Swept)).id());
        s.step().edit(a).get_mut::<Transform>().unwrap().translation += path;
        let first_touch = |margin| {
            (0..=200).map(|i| i as f32 / 200.0).find(|&time| own.meets(path * time, &other, margin))
        };
        // No point of the path is further than this from a sample.
        let (earliest, latest) =
            (first_touch(path.length() / 400.0 + MARGIN), first_touch(-MARGIN));
        match s.step().starts_of(a)[..] {
            [] => assert_eq!(latest, None, "{own:?} {other:?} {path}"),
            [hit] => {
                let span = earliest.unwrap() - 0.005..=latest.unwrap_or(1.0);
                assert!(span.contains(&hit.fraction), "{hit:?} {span:?}");
                assert!(other.clips([hit.point; 2], MARGIN), "{hit:?} {other:?}");
                assert!(own.clips([hit.point - path * hit.fraction; 2], MARGIN), "{hit:?} {own:?}");
            }
            ref hits => panic!("{hits:?}"),
        }
        Some(latest.is_some())
    });
}

#[test]
fn queries_go_by_the_exact_shape() {
    let all = HitboxFilter::all();
    for_each_pair(40, |s, rng, [kind, _], is_3d| {
        let (bundle, figure) = random(rng, kind, is_3d, Vec3::ZERO);
        s.world().spawn(bundle);
        let [from, to] = [12.0, 9.0].map(|reach| point(rng, reach, is_3d));
        let size = if is_3d { vec3(3.0, 2.0, 4.0) } else { vec3(3.0, 2.0, 0.0) };
        let probe = Figure::cuboid(from, size, Quat::IDENTITY, if is_3d { 3 } else { 2 });
        let (heading, length) = (to - from).normalize_and_length();
        let (at_point, in_box, ray, cast, nearest) = s.step().ask(|q| {
            (
                q.at_point(from, &all),
                q.in_box(from, size.max(Vec3::Z), &all),
                q.ray(from, heading, length, &all),
                q.cast_box(from, size.max(Vec3::Z), heading, length, &all),
                q.nearest(from, f32::INFINITY, &all).unwrap(),
            )
        });
        let agrees = |found: bool, check: &dyn Fn(f32) -> bool| {
            assert_ne!(beyond_doubt(check), Some(!found), "{figure:?} {from} {to}");
        };
        agrees(!at_point.is_empty(), &|margin| figure.clips([from; 2], margin));
        agrees(!in_box.is_empty(), &|margin| probe.meets(Vec3::ZERO, &figure, margin));
        agrees(ray.is_some(), &|margin| figure.clips([from, to], margin));
        if let Some(hit) = ray.filter(|hit| !hit.started_inside()) {
            assert!(
                figure.clips([hit.point; 2], MARGIN) && !figure.clips([from, hit.point], -MARGIN)
            );
        }
        let reach = cast.map_or(length, |hit| hit.distance);
        agrees(cast.is_some(), &|margin| probe.meets(heading * reach, &figure, margin));
        if cast.is_none_or(|hit| !hit.started_inside()) {
            assert!((0..=20).all(|i| !probe.meets(
                heading * reach * i as f32 / 20.0,
                &figure,
                -MARGIN
            )));
        }
        let ball = Figure::Ball(from, nearest.distance);
        assert!(ball.meets(Vec3::ZERO, &figure, MARGIN));
        assert!(nearest.distance == 0.0 || !ball.meets(Vec3::ZERO, &figure, -MARGIN));
        Some(ray.is_some())
    });
}

#[test]
fn rotated_boxes_whose_bounds_overlap_but_which_do_not_meet_give_no_event() {
    for hitbox in [Hitbox::rectangle(40.0, 2.0), Hitbox::cuboid(40.0, 2.0, 2.0)] {
        let mut s = Scene::default();
        let [a, b] = [0.0, 4.0].map(|x| {
            let transform = Transform::from_xyz(x, 0.0, 0.0);
            let turned = transform.with_rotation(Quat::from_rotation_z(FRAC_PI_4));
            s.world().spawn((hitbox.clone().rotating(), turned)).id()
        });
        assert_eq!(s.step().totals, (0, 0));
        assert!(s.bounds(a).overlaps(&s.bounds(b)));
        s.edit(b).get_mut::<Transform>().unwrap().rotate_z(0.3);
        assert_eq!(s.step().totals, (1, 0));
    }
}

#[test]
fn circles_that_only_touch_do_not_overlap() {
    let mut s = Scene::default();
    let [_, b] = [(0, 0), (6, 8)].map(|at| s.node(at, Hitbox::circle(5.0)));
    assert_eq!(s.step().totals, (0, 0));
    s.go(b, (-3, -4));
    let hit = s.starts_of(b)[0];
    assert_eq!((hit.normal, hit.depth), (vec3(0.6, 0.8, 0.0), 5.0));
}
