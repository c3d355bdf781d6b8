//! Scenes that are played with each of several ups, and must end as they do upright.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy_hitbox::{Walking, WalkingComponents};

use crate::scene::*;

/// A scene that is turned about the origin. The test gives and gets what it would for an upright one.
struct Turned {
    s: Scene,
    turn: Quat,
    /// The same, which is exact for a quarter turn.
    axes: Mat2,
    /// Quarter turns of whole numbers have no rounding. At other angles it adds up over the steps.
    tolerance: f32,
}

fn any_way_up(test: impl Fn(&mut Turned)) {
    for (angle, tolerance) in
        [(0.0, 0.0), (PI, 0.0), (FRAC_PI_2, 0.0), (-FRAC_PI_2, 0.0), (0.7, 5e-3), (-2.1, 5e-3)]
    {
        println!("turned by {angle}");
        let right = Vec2::from_angle(angle);
        let right = if tolerance == 0.0 { right.round() } else { right };
        let axes = Mat2::from_cols(right, right.perp());
        test(&mut Turned {
            s: Scene::default(),
            turn: Quat::from_rotation_z(angle),
            axes,
            tolerance,
        });
    }
}

impl Turned {
    fn out(&self, vector: impl Pair) -> Vec2 {
        self.axes * vector.vec()
    }

    fn back(&self, vector: Vec3) -> Vec2 {
        self.axes.transpose() * vector.xy()
    }

    fn add(&mut self, at: impl Pair, bundle: impl Bundle) -> Entity {
        let entity = self.s.node(self.out(at), (bundle, Up(self.turn * Dir3::Y)));
        self.s.pose(entity).rotation = self.turn;
        entity
    }

    fn block(&mut self, at: impl Pair, size: impl Pair, bundle: impl Bundle) -> Entity {
        self.add(at, (Hitbox::rectangle(size.vec().x, size.vec().y).rotating(), bundle))
    }

    fn floor(&mut self) -> Entity {
        self.block((0, -8), (400, 16), Solid::Static)
    }

    /// It is 12 wide and 20 high.
    fn walker(&mut self, at: impl Pair) -> Entity {
        self.block(
            at,
            (12, 20),
            (Solid::Dynamic, MaxSlope::degrees(50.0), FloorSnap(4.0), StepUp(4.0)),
        )
    }

    /// Makes some moves in each of some steps.
    fn play(&mut self, steps: usize, moves: &[(Entity, (i32, i32))]) {
        for _ in 0..steps {
            for &(entity, by) in moves {
                let by = self.out(by);
                self.s.shift(entity, by);
            }
            self.s.step();
        }
    }

    fn get<T: Component + Clone>(&mut self, entity: Entity) -> T {
        self.s.edit(entity).get::<T>().unwrap().clone()
    }

    #[track_caller]
    fn assert_at(&mut self, entity: Entity, expected: impl Pair) {
        let at = self.s.pose(entity).translation;
        assert!(self.back(at).distance(expected.vec()) <= self.tolerance, "at {}", self.back(at));
    }
}

#[test]
fn a_walker_steps_up_and_snaps_down_and_says_how_far() {
    any_way_up(|t| {
        t.floor();
        t.block((20, 1), (20, 4), Solid::Static);
        let body = t.walker((0, 10));
        t.s.step();
        let mut stepped = Vec::new();
        for _ in 0..14 {
            t.play(1, &[(body, (3, -1))]);
            let ground = t.get::<Ground>(body);
            assert!(ground.is_grounded() && t.get::<Touching>(body).below());
            stepped.extend(Some(ground.stepped().round()).filter(|&it| it != 0.0));
        }
        t.assert_at(body, (42, 10));
        assert_eq!(stepped, [3.0, -2.0]);
    });
}

#[test]
fn the_sides_of_touching_turn_with_the_body() {
    any_way_up(|t| {
        let [floor, wall] = [t.floor(), t.block((20, 20), (8, 40), Solid::Static)];
        let body = t.walker((0, 10));
        t.play(1, &[]);
        t.play(5, &[(body, (3, -1))]);
        assert_eq!(
            Vec::from_iter(t.get::<Touching>(body).iter()),
            [(Side::Below, floor), (Side::Right, wall)]
        );
    });
}

#[test]
fn a_jump_is_nudged_round_a_corner() {
    any_way_up(|t| {
        t.block((24, 30), (40, 8), Solid::Static);
        let body = t.block((0, 10), (12, 20), (Solid::Dynamic, CornerNudge(3.0)));
        t.play(1, &[]);
        t.play(4, &[(body, (0, 5))]);
        t.assert_at(body, (-2, 30));
    });
}

#[test]
fn a_one_way_is_jumped_through_stood_on_and_dropped_through() {
    any_way_up(|t| {
        t.floor();
        t.block((0, 29), (60, 2), (Solid::Static, OneWay::default()));
        let body = t.walker((0, 10));
        t.play(1, &[]);
        t.play(7, &[(body, (0, 5))]);
        t.play(5, &[(body, (1, -3))]);
        t.assert_at(body, (5, 40));
        t.s.edit(body).insert(DropThrough);
        t.play(1, &[(body, (0, -3))]);
        t.s.edit(body).remove::<DropThrough>();
        t.play(12, &[(body, (0, -3))]);
        t.assert_at(body, (5, 10));
    });
}

#[test]
fn spikes_hurt_only_what_falls_on_them() {
    any_way_up(|t| {
        t.floor();
        t.block((30, 4), (16, 8), OneWayTrigger::default());
        let body = t.walker((0, 10));
        t.play(1, &[]);
        t.play(20, &[(body, (3, -1))]);
        assert_eq!(t.s.totals.0, 1, "only the floor");
        t.play(1, &[(body, (0, 20))]);
        t.play(1, &[(body, (-30, 0))]);
        t.play(1, &[(body, (0, -15))]);
        assert_eq!(t.s.counts().0, 1);
    });
}

#[test]
fn a_lift_and_a_belt_carry_a_stack() {
    any_way_up(|t| {
        let belt = Conveyor(t.out((1, 0)).extend(0.0));
        let lift = t.block((0, -4), (200, 8), (Solid::Kinematic, MovingPlatform, belt));
        let [low, high] = [t.walker((0, 10)), t.walker((2, 30))];
        t.play(1, &[]);
        t.play(10, &[(lift, (2, 3)), (low, (0, -1)), (high, (0, -1))]);
        t.play(10, &[(lift, (0, -2)), (low, (0, -1)), (high, (0, -1))]);
        t.assert_at(low, (40, 20));
        t.assert_at(high, (42, 40));
    });
}

#[test]
fn a_pushed_crate_takes_its_load_along() {
    any_way_up(|t| {
        t.floor();
        let [pusher, low, high] = [t.walker((-12, 10)), t.walker((0, 10)), t.walker((2, 30))];
        t.s.edit(low).insert(MovingPlatform);
        t.play(1, &[]);
        t.play(10, &[(pusher, (2, -1)), (low, (0, -1)), (high, (0, -1))]);
        t.assert_at(low, (10, 10));
        t.assert_at(high, (12, 30));
    });
}

#[test]
fn a_press_crushes_a_body_onto_its_floor() {
    any_way_up(|t| {
        let floor = t.floor();
        let (press, body) = (t.block((0, 26), (60, 8), Solid::Kinematic), t.walker((0, 10)));
        t.play(1, &[]);
        t.play(4, &[(press, (0, -1)), (body, (0, -1))]);
        let [crush] = t.s.crushes[..] else { panic!("{:?}", t.s.crushes) };
        assert_eq!((crush.entity, crush.by, crush.against), (body, press, floor));
        t.assert_at(body, (0, 10));
    });
}

#[test]
fn a_query_predicts_a_step_on_a_platform_that_moves() {
    any_way_up(|t| {
        let lift = t.block((0, -4), (200, 8), (Solid::Kinematic, MovingPlatform));
        t.block((40, 40), (8, 60), Solid::Static);
        let body = t.walker((0, 10));
        t.play(1, &[]);
        for _ in 0..12 {
            let (pose, hitbox) = (*t.s.pose(body), t.get::<Hitbox>(body));
            t.play(1, &[(lift, (2, 1)), (body, (2, -1))]);
            let (own, carry) = (t.out((2, -1)), t.out((2, 1)).extend(0.0));
            let help = Walking::of(
                &t.s.world().query::<WalkingComponents>().get(t.s.world(), body).unwrap(),
            )
            .with_carry(carry);
            let walked =
                t.s.ask(|q| q.move_hitbox(&hitbox, pose, own, help, &HitboxFilter::blocking(body)));
            assert_eq!(walked.ground.entity(), Some(lift));
            t.assert_at(body, t.back(walked.translation.extend(0.0)));
        }
        t.assert_at(body, (30, 22));
    });
}

#[test]
fn a_walker_on_a_ceiling_and_one_on_a_floor_push_each_other_along() {
    let mut s = Scene::default();
    s.floor();
    s.wall((0, 38), (200, 16));
    let help = (Solid::Dynamic, MaxSlope::degrees(50.0));
    let (upright, flipped) =
        (s.spawn((-12, 10), (12, 20), help), s.spawn((0, 20), (12, 20), (help, Up(Dir3::NEG_Y))));
    s.step();
    for _ in 0..10 {
        s.shift(flipped, (0, 1)).go(upright, (2, -1));
    }
    assert_eq!([s.at(upright), s.at(flipped)], [(-2.0, 10.0), (10.0, 20.0)]);
    // Upside down, its right is the world's left.
    assert_eq!([s.touching(upright), s.touching(flipped)], [[Side::Below, Side::Right]; 2]);
}

#[test]
fn an_up_that_is_no_direction_in_the_plane_counts_as_y_with_a_warning() {
    let warning = crate::logs::one_warning(|| {
        let mut s = Scene::default();
        s.floor();
        let body =
            s.spawn((0, 10), (12, 20), (Solid::Dynamic, MaxSlope::degrees(50.0), Up(Dir3::Z)));
        s.step().go(body, (1, -1));
        assert_eq!(s.touching(body), [Side::Below]);
    });
    assert!(warning.contains("`Up`"), "{warning}");
}

#[test]
fn the_hits_of_a_move_are_listed_in_order_and_for_one_step() {
    any_way_up(|t| {
        let level = t.add(
            (0, 0),
            (
                Hitbox::polyline([vec2(-50.0, 0.0), vec2(20.0, 0.0), vec2(20.0, 60.0)]),
                Solid::Static,
            ),
        );
        let body = t.walker((0, 12));
        t.s.edit(body).insert(MoveHits::default());
        t.play(1, &[]);
        t.play(1, &[(body, (20, -4))]);
        let hits = t.get::<MoveHits>(body);
        let found = Vec::from_iter(hits.iter().map(|it| (it.entity, t.back(it.normal).round())));
        assert_eq!(found, [(level, Vec2::Y), (level, Vec2::NEG_X)]);
        t.play(1, &[]);
        assert!(t.get::<MoveHits>(body).is_empty());
    });
}

#[test]
fn a_crate_that_gives_way_is_among_the_hits() {
    each_swept(|s| {
        let (body, other) = (s.player((0, 0)), s.player((20, 0)));
        s.edit(body).insert(MoveHits::default());
        s.step().go(body, (8, 0));
        let hits = s.edit(body).get::<MoveHits>().unwrap().clone();
        let found = Vec::from_iter(hits.iter().map(|it| (it.entity, s.mirror(it.normal.xy()))));
        assert_eq!(found, [(other, Vec2::NEG_X)]);
    });
}

#[test]
fn a_cast_can_skip_what_it_starts_in_and_leaves() {
    let mut s = Scene::default();
    let [ceiling, wall] = [s.wall((0, 12), (200, 16)), s.wall((-50, -20), (4, 60))];
    s.step();
    let cast = |s: &mut Scene, way: Vec2, filter: HitboxFilter| {
        let hit = s.ask(|q| q.cast_hitbox(&Hitbox::circle(5.0), default(), way, 100.0, &filter));
        hit.map(|it| it.entity)
    };
    let skipping = HitboxFilter::all().skipping_what_it_leaves();
    assert_eq!(cast(&mut s, vec2(-1.0, -0.1), HitboxFilter::all()), Some(ceiling));
    assert_eq!(cast(&mut s, vec2(-1.0, -0.1), skipping.clone()), Some(wall));
    assert_eq!(cast(&mut s, vec2(-1.0, 0.1), skipping), Some(ceiling));
}

#[test]
fn a_cast_that_leaves_a_ceiling_passes_its_seams() {
    for seam in [-1.0, -4.0, -9.0] {
        let mut s = Scene::default();
        let corners = [vec2(50.0, 3.0), vec2(seam, 3.0), vec2(-90.0, 3.0), vec2(-90.0, -50.0)];
        s.node((0, 0), (Hitbox::polyline(corners), Solid::Static));
        s.step();
        let skipping = HitboxFilter::all().skipping_what_it_leaves();
        let hit = s.ask(|q| {
            q.cast_hitbox(&Hitbox::circle(5.0), default(), vec2(-1.0, -0.1), 200.0, &skipping)
        });
        assert_eq!(hit.unwrap().normal, Some(Vec2::X), "with a seam at {seam}");
    }
}

#[test]
fn a_body_that_is_no_longer_dynamic_has_no_hits() {
    let mut s = Scene::default();
    s.floor();
    let body = s.node((0, 20), (Hitbox::rectangle(8.0, 8.0), Solid::Dynamic, MoveHits::default()));
    s.step().go(body, (0, -40));
    assert!(!s.world().get::<MoveHits>(body).unwrap().is_empty());
    s.edit(body).insert(Solid::Kinematic);
    s.step();
    assert!(s.world().get::<MoveHits>(body).unwrap().is_empty());
}

/// A floor with a ramp up to a terrace, and a one-way above. Its cells are 16 wide.
fn terrace() -> TileGrid {
    let mut grid = TileGrid::new(uvec2(40, 8), Vec2::splat(16.0)).unwrap();
    grid.fill(uvec2(0, 0), uvec2(39, 0), Tile::SOLID).unwrap();
    grid.set(uvec2(3, 1), Tile::slope(0.0, 1.0)).unwrap();
    grid.fill(uvec2(4, 1), uvec2(39, 1), Tile::SOLID).unwrap();
    grid.set(uvec2(35, 3), Tile::ONE_WAY).unwrap();
    grid
}

#[test]
fn a_grid_that_is_turned_is_walked_and_names_its_cells() {
    any_way_up(|t| {
        let grid = t.add((0, 0), terrace());
        t.s.edit(grid).remove::<Up>();
        let body = t.walker((8, 26));
        t.play(1, &[]);
        for _ in 0..140 {
            t.play(1, &[(body, (4, -1))]);
            assert!(t.get::<Ground>(body).is_grounded());
        }
        t.assert_at(body, (568, 42));
        assert_eq!(t.get::<Ground>(body).part().unwrap().cell(), Some(uvec3(35, 1, 0)));
        t.play(8, &[(body, (0, 5))]);
        t.play(8, &[(body, (0, -5))]);
        t.assert_at(body, (568, 74));

        let (from, down, all) = (t.out((200, 100)), t.out((0, -1)), HitboxFilter::all());
        let hit = t.s.ask(|q| q.ray(from, down, 100.0, &all)).unwrap();
        assert!(
            (hit.distance - 68.0).abs() < 1e-3 && hit.part.cell() == Some(uvec3(12, 1, 0)),
            "{hit:?}"
        );
        let pose = Transform::from_translation(t.out((160, 32)).extend(0.0));
        let overlaps = t.s.ask(|q| q.overlaps(&Hitbox::circle(5.0), pose, &all));
        let mut cells =
            Vec::from_iter(overlaps.iter().map(|it| it.part.cell().unwrap().to_array()));
        cells.sort_unstable();
        assert_eq!(cells, [[9, 1, 0], [10, 1, 0]]);
    });
}

#[test]
fn every_kind_of_tile_is_where_its_hitbox_would_be_in_a_grid_that_is_turned() {
    let in_2d = [
        Hitbox::circle(0.3).with_offset(vec3(0.1, -0.1, 0.0)),
        Hitbox::capsule_2d(0.2, 0.5),
        Hitbox::rectangle(1.0, 0.4).with_offset(vec3(0.0, -0.3, 0.0)),
        Hitbox::triangle(vec2(-0.5, -0.5), vec2(0.4, -0.3), vec2(0.0, 0.5)),
        Hitbox::polygon([vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.0, -0.2), vec2(-0.2, 0.5)]),
        Hitbox::polyline([vec2(-0.5, -0.2), vec2(0.0, 0.1), vec2(0.5, 0.0)]),
    ];
    let corners =
        [Vec3::splat(-0.5), vec3(0.5, -0.4, 0.0), vec3(0.0, 0.5, 0.1), vec3(-0.1, 0.0, 0.5)];
    let in_3d = [Hitbox::sphere(0.4), Hitbox::cuboid(1.0, 0.5, 0.8), Hitbox::convex_hull(corners)];
    let mut rng = fastrand::Rng::with_seed(0);
    for shape in in_2d.into_iter().chain(in_3d) {
        let (mut s, is_2d, cell) = (Scene::default(), shape.is_2d(), uvec3(2, 1, 0));
        let turn =
            Quat::from_rotation_x(if is_2d { 0.0 } else { 0.5 }) * Quat::from_rotation_z(2.3);
        let flat = |it: Vec3| if is_2d { it.with_z(0.0) } else { it };
        let grid = if is_2d {
            TileGrid::new(uvec2(4, 4), Vec2::splat(8.0))
        } else {
            TileGrid::new_3d(UVec3::splat(4), Vec3::splat(8.0))
        };
        let mut grid = grid.unwrap();
        grid.set(cell, Tile::SOLID.with_shape(shape.clone())).unwrap();
        let (grid, middle) = (s.put(Vec3::ZERO, grid), turn * flat(cell.as_vec3() * 8.0 + 4.0));
        s.pose(grid).rotation = turn;
        let twin = s.put(middle, shape.clone().rotating());
        (s.pose(twin).rotation, s.pose(twin).scale) = (turn, Vec3::splat(8.0));
        s.step();
        let mut hits = 0;
        for _ in 0..100 {
            let [from, to] = [40.0, 6.0]
                .map(|size| middle + flat(vec3(rng.f32(), rng.f32(), rng.f32()) - 0.5) * size);
            let [own, others] = [twin, grid].map(|left_out| {
                let filter = HitboxFilter::all().excluding([left_out]);
                s.ask(|q| q.ray(from, to - from, 100.0, &filter)).map_or(-1.0, |it| it.distance)
            });
            assert!((own - others).abs() < 1e-3, "{shape:?}: {own} and {others}");
            hits += usize::from(own > 0.0);
        }
        assert!(hits > 30, "{shape:?}: {hits}");
    }
}

#[test]
fn a_ship_of_voxels_that_rolls_and_steers_carries_a_walker_up_its_ramp() {
    let mut s = Scene::default();
    let mut hull =
        TileGrid::new_3d(uvec3(12, 3, 6), Vec3::ONE).unwrap().with_offset(vec3(-6.0, -1.0, -3.0));
    hull.fill(UVec3::ZERO, uvec3(11, 0, 5), Tile::SOLID).unwrap();
    hull.fill(uvec3(7, 1, 0), uvec3(7, 1, 5), Tile::slope(0.0, 1.0)).unwrap();
    hull.fill(uvec3(8, 1, 0), uvec3(10, 1, 5), Tile::SOLID).unwrap();
    hull.fill(uvec3(11, 1, 0), uvec3(11, 2, 5), Tile::SOLID).unwrap();
    let ship = s.put(Vec3::ZERO, (hull, Solid::Kinematic, MovingPlatform));
    let body = s.put(
        vec3(-3.0, 0.4, 1.5),
        (Hitbox::sphere(0.4), Solid::Dynamic, MaxSlope::degrees(50.0), FloorSnap(0.2)),
    );
    s.step();
    let turn = Quat::from_rotation_y(0.01) * Quat::from_rotation_x(0.02);
    for step in 0..200 {
        let (before, mut pose) = (s.pose(ship).rotation, s.pose(ship));
        pose.rotation = (turn * before).normalize();
        pose.translation += vec3(0.05, 0.02, 0.0);
        let up = Up(s.pose(ship).up());
        s.edit(body).insert(up);
        s.walk(body, before * vec3(0.05, -0.01, 0.0));
        let ground = *s.edit(body).get::<Ground>().unwrap();
        assert!(
            ground.is_grounded() && ground.turned().abs_diff_eq(turn, 1e-5),
            "step {step}: {ground:?}"
        );
        assert_eq!(
            (ground.part().unwrap().cell().unwrap().z, s.crushes.len()),
            (4, 0),
            "step {step}"
        );
    }
    let (ship, at) = (*s.pose(ship), s.pose(body).translation);
    let aboard = ship.rotation.inverse() * (at - ship.translation);
    assert!(aboard.xy().abs_diff_eq(vec2(4.6, 1.4), 1e-3), "{aboard}");
}
