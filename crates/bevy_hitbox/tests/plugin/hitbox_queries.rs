//! Queries with any hitbox at any pose.

use bevy_hitbox::{Part, Walking};

use crate::terrain::*;

fn pose(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

#[test]
fn an_overlap_names_each_cell_and_each_part() {
    let mut s = Scene::default();
    let mut grid = TileGrid::new(uvec2(64, 8), Vec2::splat(10.0)).unwrap();
    for cell in (0..64).flat_map(|x| (0..8).map(move |y| uvec2(x, y))) {
        grid.set(cell, Tile::SOLID.with_tag(u16::from(cell.y >= 4))).unwrap();
    }
    let grid = s.node((0, 0), grid);
    let found = s.step().ask(|q| q.overlaps(&Hitbox::circle(12.0), pose(320.0, 40.0), &default()));

    let cells = found.iter().map(|it| (it.part.cell().unwrap(), it.part.tag().unwrap()));
    let square = (30..34).flat_map(|x| (2..6).map(move |y| (uvec3(x, y, 0), u16::from(y >= 4))));
    let is_corner = |cell: UVec3| matches!((cell.x, cell.y), (30 | 33, 2 | 5));
    assert_eq!(Vec::from_iter(cells), Vec::from_iter(square.filter(|it| !is_corner(it.0))));

    let wedge =
        Hitbox::polygon([vec2(300.0, 0.0), vec2(340.0, 0.0), vec2(340.0, 35.0), vec2(300.0, 30.0)]);
    s.node(
        (0, 0),
        Hitbox::compound([wedge, Hitbox::circle(1.0), BOX.with_offset(vec3(320.0, 40.0, 0.0))]),
    );
    let found = s.step().ask(|q| {
        q.overlaps(&Hitbox::circle(12.0), pose(320.0, 40.0), &HitboxFilter::all().excluding([grid]))
    });
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.part).map(Part::index)), [Some(0), Some(2)]);
}

#[test]
fn a_cast_stops_where_the_shapes_touch_and_slides_along_what_it_is_flush_with() {
    on_ground(&HILL, |s| {
        let all = &HitboxFilter::all();
        let (from, way) = (s.mirror(vec2(-60.0, 10.0)), s.mirror(Vec2::X));
        let hit =
            s.step().ask(|q| q.cast_hitbox(&BALL, pose(from.x, from.y), way, 99.0, all)).unwrap();
        assert!((hit.distance - (60.0 - 10.0 / 3.0)).abs() < 1e-4, "{hit:?}");
        assert_along(hit.normal.map(|it| s.mirror(it)), (-3, 4));
        assert!(s.mirror(hit.point).abs_diff_eq(vec2(8.0 / 3.0, 2.0), 1e-3), "{hit:?}");

        let lying =
            pose(from.x, 50.0).with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
        let drops = s.ask(|q| {
            [CAPSULE, CAPSULE.rotating()]
                .map(|it| q.cast_hitbox(&it, lying, Vec2::NEG_Y, 99.0, all).unwrap().distance)
        });
        assert_eq!(drops, [40.0, 45.0]);
    });
}

#[test]
fn fits_and_move_box_go_by_true_shapes() {
    let mut s = Scene::default();
    s.solid(Hitbox::triangle(Vec2::ZERO, vec2(80.0, 60.0), vec2(80.0, 0.0)));
    let (all, at, size) = (&HitboxFilter::all(), vec2(10.0, 40.0), Vec2::splat(8.0));
    s.step();
    assert!(s.ask(|q| q.fits(at, size, all) && q.fits_hitbox(&CAPSULE, pose(at.x, at.y), all)));
    let moved = s.ask(|q| {
        q.move_box(vec2(-24.0, 34.0), size, vec2(85.0, 0.0), all, |_, _| Response::Bounce)
    });
    assert!(moved.center.abs_diff_eq(vec2(43.0, 58.0), 1e-3), "{moved:?}");
}

#[test]
fn an_immediate_move_ends_where_the_step_does() {
    let outline = [
        HILL[0],
        HILL[1],
        HILL[2],
        vec2(100.0, 60.0),
        vec2(100.0, 63.0),
        vec2(120.0, 63.0),
        vec2(130.0, 100.0),
    ];
    let help = Walking::default()
        .with_max_slope(MaxSlope::degrees(50.0))
        .with_floor_snap(FloorSnap(6.0))
        .with_step_up(StepUp(4.0));
    for hitbox in [BOX, CAPSULE] {
        on_ground(&outline, |s| {
            let body = s.walker(hitbox.clone(), (-20, 10), StepUp(4.0));
            for by in [vec2(3.0, -0.5), vec2(-3.0, 0.0)].into_iter().flat_map(|by| [by; 50]) {
                let (at, own) = (*s.edit(body).get::<Transform>().unwrap(), s.mirror(by));
                let asked =
                    s.ask(|q| q.move_hitbox(&hitbox, at, own, help, &HitboxFilter::blocking(body)));
                let end = s.go(body, by);
                assert_eq!(
                    (s.mirror(asked.translation), asked.ground.normal().is_some()),
                    (end.into(), true)
                );
            }
        });
    }
}

#[test]
fn the_filter_for_what_blocks_an_entity_knows_its_layers_and_one_ways() {
    let mut s = Scene::default();
    let [_, below] =
        [30, -30].map(|y| s.spawn((0, y), (40, 4), (Solid::Static, OneWay::default())));
    s.spawn((0, -20), (40, 4), (Solid::Static, CollisionLayers::new(2, u32::MAX)));
    s.trigger((0, -15), (40, 4));
    let roof = s.wall((0, 60), (40, 4));
    let body = s.spawn((0, 0), (8, 8), (Solid::Dynamic, CollisionLayers::ALL.with_blocked_by(1)));
    let first = |s: &mut Scene, way: Dir2| {
        s.step()
            .ask(|q| q.ray(Vec2::ZERO, way, 99.0, &HitboxFilter::blocking(body)))
            .map(|it| it.entity)
    };
    assert_eq!([first(&mut s, Dir2::Y), first(&mut s, Dir2::NEG_Y)], [Some(roof), Some(below)]);
    s.edit(body).insert(DropThrough);
    assert_eq!(first(&mut s, Dir2::NEG_Y), None);
}

#[test]
fn the_k_nearest_are_in_order_and_each_is_listed_once() {
    let mut s = Scene::default();
    let balls = Vec::from_iter((1..=9).map(|i| s.node((30 * i, 0), BALL)));
    let line = s.node((0, 0), Hitbox::polyline((-5..=5).map(|i| vec2(i as f32, 30.0))));
    s.step();
    let mut nearest = |k, within| {
        let hits = s.ask(|q| q.k_nearest(Vec2::ZERO, k, within, &default()));
        Vec::from_iter(hits.iter().map(|it| (it.entity, it.distance)))
    };
    assert_eq!(nearest(3, 999.0), [(balls[0], 20.0), (line, 30.0), (balls[1], 50.0)]);
    assert_eq!(
        [nearest(0, 999.0).len(), nearest(99, 999.0).len(), nearest(99, 80.0).len()],
        [0, 10, 4]
    );
}

#[test]
fn two_hitboxes_are_tested_with_no_world_and_a_polygon_has_no_inner_faces() {
    let slope = (0..=20).map(|i| vec2(4.0, 3.0) * i as f32 - Vec2::Y * (i % 2) as f32 * 1e-3);
    let hill = Hitbox::polygon(slope.chain([vec2(80.0, -9.0), vec2(0.0, -9.0)]));
    let found = BOX.penetration(pose(34.0, 35.0), &hill, Transform::IDENTITY).unwrap();
    assert!(
        found.normal.abs_diff_eq(vec3(-0.6, 0.8, 0.0), 1e-3) && (found.depth - 4.0).abs() < 1e-2,
        "{found:?}"
    );
    assert_eq!(BOX.penetration(pose(34.0, 41.0), &hill, Transform::IDENTITY), None);

    let corners = [(0, 0), (60, 0), (60, 20), (20, 20), (20, 60), (0, 60)].map(Pair::vec);
    let found = Hitbox::circle(5.0).penetration(
        pose(2.0, 10.0),
        &Hitbox::polygon(corners),
        Transform::IDENTITY,
    );
    assert_eq!(found.map(|it| (it.normal, it.depth)), Some((Vec3::NEG_X, 7.0)));
}
