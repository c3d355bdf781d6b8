//! Twins that take more than one body among walls.

use crate::scene::*;

#[test]
fn a_slide_round_a_curve_is_one_contact() {
    let arc = (0..=24)
        .map(|index| 16.0 * Vec2::from_angle(index as f32 * std::f32::consts::TAU / 24.0 + 0.1));
    let scenes = [
        (Hitbox::circle(16.0), Hitbox::circle(4.0), 3.0),
        (Hitbox::circle(16.0), Hitbox::rectangle(12.0, 12.0), 9.0),
        (Hitbox::rectangle(16.0, 16.0), Hitbox::circle(8.0), 9.0),
        (Hitbox::polyline(arc), Hitbox::rectangle(12.0, 12.0), 9.0),
    ];
    for (pillar, shape, y) in scenes {
        some(|s| {
            let pillar = s.node((0, 0), (pillar.clone(), Solid::Static));
            let body = s.player((-26, y));
            s.edit(body).insert(shape.clone());
            s.step();
            let starts = (0..120).flat_map(|_| s.shift(body, (1.3, 0)).step().hits_of(body));
            assert_eq!(Vec::from_iter(starts), [pillar]);
            assert!(s.at(body).0 > 20.0);
        });
    }
}

#[test]
fn a_settled_ring_of_enemies_starts_no_contacts() {
    some(|s| {
        let mut ball = |at: Vec2| {
            let body = s.player(at);
            s.edit(body).insert(Hitbox::circle(4.0)).id()
        };
        let hero = ball(Vec2::ZERO);
        let enemies = Vec::from_iter(
            (0..16).map(|it| ball(Vec2::from_angle(it as f32 * 2.3) * (14.0 + 2.0 * it as f32))),
        );
        s.edit(hero).insert(PushWeight(f32::INFINITY));
        let mut step = || {
            for &enemy in &enemies {
                let towards = -s.at(enemy).vec().normalize();
                s.shift(enemy, towards);
            }
            s.step().hits_of(hero).len()
        };
        let starts = Vec::from_iter((0..360).map(|_| step()));
        assert_eq!(starts[300..].iter().sum::<usize>(), 0);
    });
}

#[test]
fn a_rider_stays_on_a_crate_that_is_held_back_by_a_wall_or_a_crate() {
    for stop in [Solid::Static, Solid::Dynamic] {
        each(|s| {
            let platform = s.spawn((0, -8), (400, 16), (Solid::Kinematic, MovingPlatform));
            s.wall((32, 9), (16, 14));
            s.spawn((16, 7), (16, 14), stop);
            let (under, rider) = (s.player((0, 8)), s.body((0, 26), (12, 20)));
            s.step();
            (0..4).for_each(|_| _ = s.go(platform, (2, 0)));
            assert_eq!([s.at(under), s.at(rider)], [(0.0, 8.0), (0.0, 26.0)]);
        });
    }
}

#[test]
fn a_body_stays_in_the_fast_ship_that_is_its_parent() {
    for wall in [Solid::Static, Solid::Kinematic] {
        each(|s| {
            let ship = s.node((0, 0), ());
            s.spawn((-30, 0), (4, 100), (wall, ChildOf(ship)));
            s.spawn((30, 0), (4, 100), (wall, ChildOf(ship)));
            let crew = s.player((10, 0));
            s.edit(crew).insert(ChildOf(ship));
            s.step().go(ship, (40, 0));
            assert_eq!(s.at(crew), (10.0, 0.0));
        });
    }
}

#[test]
fn a_volley_of_parallel_bullets_hits_a_target_that_stands_or_walks() {
    for walk in [0.0, 0.25] {
        let mut s = Scene::default();
        let target = s.spawn((1000, 1000), (4, 4), Swept);
        let bullets = Vec::from_iter(
            (0..1100).map(|it| s.spawn(vec2(0.75, -0.75) * it as f32, (0.5, 0.5), Swept)),
        );
        s.step();
        bullets.iter().for_each(|&bullet| _ = s.shift(bullet, (2000, 2000)));
        assert_eq!(s.shift(target, (walk, walk)).step().hits_of(target).len(), 3);
    }
}

#[test]
fn a_shot_that_lands_on_a_seam_points_up() {
    for size in [0.0, 8.0] {
        each_swept(|s| {
            for x in [-20, 20] {
                s.wall((x, -8), (40, 16));
            }
            let shot = s.spawn((-10.0 - size / 2.0, 10.0 + size / 2.0), (size, size), Swept);
            s.step().go(shot, (14, -14));
            assert_eq!(Vec::from_iter(s.starts_of(shot).iter().map(|it| it.normal)), [Vec3::Y; 2]);
        });
    }
}

fn grid(size: UVec2, tile: Tile) -> TileGrid {
    let mut grid = TileGrid::new(size, Vec2::splat(16.0)).unwrap();
    grid.fill(UVec2::ZERO, size - 1, Some(tile)).unwrap();
    grid
}

#[test]
fn a_ray_into_the_corner_of_a_room_names_a_cell_that_shows() {
    let (mut s, mut room) = (Scene::default(), grid(UVec2::splat(8), Tile::SOLID));
    room.fill(UVec2::splat(2), UVec2::splat(5), None).unwrap();
    s.node((0, 0), room.clone());
    s.step();
    for to in (0..=16).flat_map(|x| [0, 4, 12, 16].map(|y| 8.0 * vec2(x as f32, y as f32))) {
        let from = Vec2::splat(64.0);
        let hit = s.ask(|query| query.ray(from, to - from, 999.0, &HitboxFilter::all())).unwrap();
        let cell = hit.part.cell().unwrap().xy();
        let in_front = (cell.as_vec2() + hit.normal.unwrap()).as_uvec2();
        assert_eq!(
            [cell, in_front].map(|it| room.get(it)),
            [Some(Tile::SOLID), None],
            "towards {to}"
        );
    }
}

#[test]
fn a_point_in_a_seam_is_inside_and_one_on_the_surface_is_not() {
    let square = [vec2(0.0, 0.0), vec2(64.0, 0.0), vec2(64.0, 64.0), vec2(0.0, 64.0)];
    for (at, is_inside) in [((32, 32), true), ((32, 64), false), ((0, 0), false)] {
        let mut s = Scene::default();
        s.node((0, 0), (Hitbox::polygon(square), Solid::Static));
        s.node((512, 0), grid(uvec2(64, 4), Tile::SOLID));
        // The second lies on the border between two chunks.
        let places =
            [at.vec(), if at.0 == 0 { vec2(512.0, 0.0) } else { vec2(1024.0, at.1 as f32) }];
        let points = places.map(|at| s.trigger(at, (0, 0)));
        s.step();
        for (point, at) in points.into_iter().zip(places) {
            assert_eq!(s.contacts_of(point).len(), usize::from(is_inside), "at {at}");
            assert_eq!(
                s.ask(|query| query.fits(at, Vec2::ZERO, &HitboxFilter::all())),
                !is_inside,
                "at {at}"
            );
        }
    }
}

#[test]
fn a_point_steps_up_a_ledge_at_the_origin() {
    some(|s| {
        s.spawn((-8, -4), (16, 8), Solid::Static);
        s.spawn((8, -2), (16, 12), Solid::Static);
        let body = s.spawn((-0.7577553, 0), (0, 0), Solid::Dynamic);
        s.edit(body).insert((Swept, MaxSlope::degrees(47.0), StepUp(4.4)));
        s.step().go(body, (1.202815, -2));
        assert_eq!(s.at(body).1, 4.0);
    });
}

#[test]
fn a_point_on_a_floor_is_forgiven_the_corner_of_a_wall_that_stands_on_it() {
    for depth in [0.0, 8.0] {
        let mut s = Scene::default();
        s.put(vec3(0.0, -4.0, 0.0), (Hitbox::cuboid(64.0, 8.0, 64.0), Solid::Static));
        let wall = Hitbox::cuboid(4.0, 6.0 + depth, 8.0);
        s.put(vec3(22.0, 3.0 - depth / 2.0, 4.0), (wall, Solid::Static));
        let point = (Hitbox::cuboid(0.0, 0.0, 0.0), Solid::Dynamic, CornerForgiveness(1.7));
        let point = s.put(vec3(19.5, 0.0, 7.0), point);
        s.step().pose(point).translation += vec3(2.0, -2.0, 0.0);
        assert_eq!(s.step().pose(point).translation, vec3(21.5, 0.0, 8.0));
    }
}

#[test]
fn a_point_that_lands_where_two_solids_meet_corner_to_corner_is_grounded() {
    some(|s| {
        s.spawn((17, 21), (10, 6), Solid::Static);
        let floor = s.spawn((11, 11), (2, 14), Solid::Static);
        let body = s.spawn((12, 19), (0, 0), (Solid::Dynamic, MaxSlope::degrees(47.0)));
        s.step();
        for _ in 0..3 {
            let end = s.go(body, (2, -5)).vec();
            assert!(end.distance(vec2(12.0, 18.0)) < 0.01, "{end}");
            assert_eq!(s.edit(body).get::<Ground>().unwrap().entity(), Some(floor));
        }
    });
}

#[test]
fn a_box_steps_up_a_ledge_that_it_only_clips() {
    for walls in [Walls::Boxes, Walls::Polygons, Walls::Meshes] {
        let mut s = Scene::default();
        s.put(vec3(-8.0, -4.0, 8.0), walls.bundle(vec3(16.0, 8.0, 16.0), false));
        s.put(vec3(8.0, -3.0, -8.0), walls.bundle(vec3(16.0, 10.0, 16.0), false));
        let body = s.put(vec3(-3.97, 4.0, 4.0), (Hitbox::cuboid(8.0, 8.0, 8.0), Solid::Dynamic));
        s.edit(body).insert(StepUp(4.4));
        s.step();
        assert_eq!(s.walk(body, vec3(0.0, -1.0, -2.0)), vec3(-3.97, 6.0, 2.0), "{walls:?}");
    }
}
