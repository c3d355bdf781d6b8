//! The triangles and the outlines of hitboxes and grids in the world.

use std::f32::consts::PI;

use fastrand::Rng;

use crate::space::*;

fn pose(rng: &mut Rng, is_2d: bool) -> Transform {
    let mut random = || vec3(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
    let (at, turn, scale) = (random() * 9.0, random() * 2.0, random().signum() * 2.0);
    let turn = if is_2d { Vec3::Z * turn.z } else { turn };
    let turn = if rng.bool() { Quat::from_scaled_axis(turn) } else { Quat::IDENTITY };
    Transform { translation: at, rotation: turn, scale }
}

fn grid(is_2d: bool) -> TileGrid {
    let mut grid = if is_2d {
        TileGrid::new(uvec2(40, 2), Vec2::ONE)
    } else {
        TileGrid::new_3d(uvec3(40, 2, 1), Vec3::ONE)
    }
    .unwrap();
    grid.fill(uvec2(0, 0), uvec2(39, 0), Tile::SOLID).unwrap();
    grid.set(uvec2(3, 1), Tile::slope(0.0, 1.0)).unwrap();
    grid.set(uvec2(9, 1), Tile::TRIGGER).unwrap();
    grid
}

/// Each hitbox, and then a grid whose solids fill 40.5 cells, at some poses.
fn each_shape(shapes: &[(Hitbox, f32)], check: impl Fn(&mut Scene, Entity, f32)) {
    let (is_2d, mut rng) = (shapes[0].0.is_2d(), Rng::with_seed(1));
    for shape in shapes.iter().map(Some).chain([None]) {
        for _ in 0..12 {
            let (mut s, pose) = (Scene::default(), pose(&mut rng, is_2d));
            let entity = match shape {
                Some((hitbox, _)) => {
                    s.world().spawn((hitbox.clone().rotating(), Solid::Static, pose)).id()
                }
                None => s.world().spawn((grid(is_2d), pose)).id(),
            };
            println!("{shape:?} at {pose:?}");
            check(s.step(), entity, shape.map_or(40.5, |it| it.1));
        }
    }
}

#[track_caller]
fn assert_on_surface(s: &mut Scene, points: impl IntoIterator<Item = Vec3>) {
    s.ask(|q| {
        points
            .into_iter()
            .for_each(|it| assert!(q.nearest(it, 1e-3, &HitboxFilter::solids()).is_some(), "{it}"))
    });
}

#[test]
fn triangles_enclose_a_shape_and_face_outwards() {
    let block = Hitbox::cuboid(1.0, 2.0, 3.0);
    let shapes = [
        (block.clone(), 6.0),
        (Hitbox::sphere(1.0), 0.94 * 4.0 / 3.0 * PI),
        (Hitbox::capsule(1.0, 2.0), 0.96 * 10.0 / 3.0 * PI),
        (Hitbox::wedge(1.0, 2.0, 3.0), 3.0),
        (Cylinder::new(1.0, 2.0).into(), 0.994 * 2.0 * PI),
        (Walls::Meshes.hitbox(vec3(1.0, 2.0, 3.0), false), 6.0),
        (Hitbox::compound([block.clone(), block.with_offset(Vec3::X * 3.0)]), 12.0),
    ];
    each_shape(&shapes, |s, entity, volume| {
        let triangles = s.ask(|q| q.triangles(entity, &HitboxFilter::solids()));
        let found: f32 = triangles
            .iter()
            .map(|Triangle3d { vertices: [a, b, c] }| a.dot((b - a).cross(c - a)) / 6.0)
            .sum();
        assert!((found / (8.0 * volume) - 1.0).abs() < 0.005, "{found}");
        assert_on_surface(s, triangles.iter().flat_map(|it| it.vertices));
    });
}

#[test]
fn outlines_run_anticlockwise_round_the_area_that_triangles_fill() {
    let ell = [(0, 0), (0, 2), (1, 2), (1, 1), (3, 1), (3, 0)].map(Pair::vec);
    let shapes = [
        (Hitbox::rectangle(2.0, 3.0), 6.0),
        (Hitbox::circle(1.0), 0.994 * PI),
        (Hitbox::capsule_2d(1.0, 2.0), 0.994 * PI + 4.0),
        (Hitbox::triangle(Vec2::ZERO, Vec2::Y, Vec2::X * 4.0), 2.0),
        (Hitbox::polygon(ell), 4.0),
    ];
    each_shape(&shapes, |s, entity, area| {
        let solids = HitboxFilter::solids();
        let (outlines, triangles) =
            s.ask(|q| (q.outlines(entity, &solids), q.triangles(entity, &solids)));
        assert!(outlines.iter().all(|it| it.first() == it.last()));
        let enclosed: f32 = outlines
            .iter()
            .flat_map(|it| it.array_windows())
            .map(|[a, b]| a.perp_dot(*b) / 2.0)
            .sum();
        let filled: f32 = triangles
            .iter()
            .map(|Triangle3d { vertices: [a, b, c] }| (b - a).cross(c - a).z / 2.0)
            .sum();
        assert!(
            [enclosed, filled].iter().all(|it| (it / (4.0 * area) - 1.0).abs() < 0.002),
            "{enclosed}, {filled}"
        );
        assert_on_surface(s, outlines.concat().into_iter().map(|it| it.extend(0.0)));
    });
}

#[test]
fn a_polyline_gives_its_points_and_a_concave_polygon_one_outline() {
    let (mut s, ell) =
        (Scene::default(), [(0, 0), (3, 0), (3, 1), (1, 1), (1, 2), (0, 2)].map(Pair::vec));
    let [line, polygon] =
        [Hitbox::polyline(ell), Hitbox::polygon(ell)].map(|it| s.node((10, 0), it));
    let [line, polygon] = s.step().ask(|q| [line, polygon].map(|it| q.outlines(it, &default())));
    let moved = ell.map(|it| it + Vec2::X * 10.0);
    assert_eq!((line, polygon), (vec![moved.to_vec()], vec![[&moved[..], &moved[..1]].concat()]));
}
