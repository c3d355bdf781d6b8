//! Ricochets within a step.

use crate::scene::*;

/// Runs a test with a shot of 2 x 2 at the origin that is solid, and with one that is not.
fn with_shot(test: impl Fn(&mut Scene, Entity)) {
    for is_solid in [false, true] {
        each_unswept(|s| {
            let shot = s.spawn((0, 0), (2, 2), Bounce);
            if is_solid {
                s.edit(shot).insert(Solid::Dynamic);
            }
            test(s, shot);
        });
    }
}

#[test]
fn a_shot_goes_on_mirrored_and_hits_nothing_behind_the_wall() {
    with_shot(|s, shot| {
        let wall = s.wall((31, 0), (0, 400));
        let (_behind, on_the_way_back) = (s.trigger((45, 60), (4, 4)), s.trigger((15, 60), (4, 4)));
        assert_eq!(s.step().go(shot, (60, 80)), (0.0, 80.0));
        assert_eq!(s.hits_of(shot), [wall, on_the_way_back]);
        let [bounce] = s.bounces[..] else { panic!("{:?}", s.bounces) };
        assert_eq!((bounce.entity, bounce.other, bounce.fraction), (shot, wall, 0.5));
        let vectors = [bounce.point, bounce.normal, bounce.direction].map(|it| s.mirror(it.xy()));
        assert_eq!(vectors, [vec2(31.0, 40.0), Vec2::NEG_X, vec2(-0.6, 0.8)]);
        assert!(s.contacts_of(shot).is_empty());
    });
}

#[test]
fn each_bounce_of_a_step_is_told_in_order() {
    with_shot(|s, shot| {
        let [left, right] = [-12, 12].map(|x| s.wall((x, 0), (2, 400)));
        assert_eq!(s.step().go(shot, (80, 0)), (0.0, 0.0));
        let told = Vec::from_iter(s.bounces.iter().map(|it| (it.other, it.fraction)));
        assert_eq!(told, [(right, 0.125), (left, 0.375), (right, 0.625), (left, 0.875)]);
        assert_eq!(s.hits_of(shot), [right, left]);
    });
}

#[test]
fn a_shot_into_a_corner_comes_straight_back() {
    with_shot(|s, shot| {
        s.wall((12, 0), (2, 400));
        s.wall((0, 12), (400, 2));
        assert_eq!(s.step().go(shot, (30, 30)), (-10.0, -10.0));
        let direction = s.mirror(s.bounces.last().unwrap().direction.xy());
        assert!(direction.abs_diff_eq(Vec2::NEG_ONE.normalize(), 1e-6), "{direction}");
    });
}

#[test]
fn a_move_that_ends_on_a_wall_bounces_once() {
    with_shot(|s, shot| {
        s.wall((12, 0), (2, 400));
        s.step();
        let (mut velocity, mut count) = (10.0, 0);
        for _ in 0..3 {
            s.go(shot, (velocity, 0));
            count += s.bounces.len();
            velocity = s.bounces.last().map_or(velocity, |it| 10.0 * s.mirror(it.direction.xy()).x);
        }
        assert_eq!((s.at(shot), count), ((-10.0, 0.0), 1));
    });
}

#[test]
fn a_first_move_bounces() {
    with_shot(|s, shot| {
        s.wall((12, 0), (2, 400));
        assert_eq!(s.fire(shot, (0, 50), (40, 50)).at(shot), (-20.0, 50.0));
    });
}

#[test]
fn a_seam_between_tiles_is_no_corner() {
    for x in 0..=32 {
        let mut s = Scene::default();
        let mut grid = TileGrid::new(uvec2(8, 1), Vec2::splat(16.0)).unwrap();
        grid.fill(uvec2(0, 0), uvec2(7, 0), Tile::SOLID).unwrap();
        s.node((0, -16), grid);
        (0..8).for_each(|i| _ = s.wall((8 + 16 * i, 28), (16, 16)));
        let shot = s.spawn((x, 10), (2, 2), Bounce);
        assert_eq!(s.step().go(shot, (36, -36)), (x as f32 + 36.0, 10.0));
        assert!(s.bounces[0].other_part.cell().is_some() && s.bounces.len() == 2);
    }
}

#[test]
fn a_shot_passes_what_does_not_block_it() {
    with_shot(|s, shot| {
        s.edit(shot).insert(CollisionLayers::ALL.with_blocked_by(1));
        let glass = s.spawn((0, 10), (40, 2), (Solid::Static, CollisionLayers::new(2, 1)));
        s.spawn((0, 20), (40, 2), (Solid::Static, OneWay::default()));
        assert_eq!(s.step().go(shot, (0, 40)), (0.0, 40.0));
        assert!(s.bounces.is_empty() && s.hits_of(shot).contains(&glass));
        assert_eq!(s.go(shot, (0, -30)), (0.0, 34.0));
    });
}

#[test]
fn a_paddle_bats_a_ball_along() {
    with_shot(|s, ball| {
        let paddle = s.spawn((-12, 0), (2, 40), Solid::Kinematic);
        s.step().shift(paddle, (10, 0));
        // They close by 20 in the step and meet halfway, so the ball leaves at 30.
        assert_eq!(s.go(ball, (-10, 0)), (10.0, 0.0));
        assert_eq!(s.mirror(s.bounces[0].direction.xy()), Vec2::X);
    });
}

#[test]
fn a_ball_bounces_off_the_true_shape_of_a_slope() {
    let mut s = Scene::default();
    s.node((0, 0), (Hitbox::polyline([vec2(-50.0, 50.0), vec2(50.0, -50.0)]), Solid::Static));
    let ball = s.node((0, 30), (Hitbox::circle(8_f32.sqrt()), Bounce));
    let end = Vec2::from(s.step().go(ball, (0, -46)));
    assert!(end.abs_diff_eq(vec2(20.0, 4.0), 1e-4), "{end}");
    assert!(s.bounces[0].direction.abs_diff_eq(Vec3::X, 1e-6));
}

#[test]
fn an_observer_on_the_shot_hears_of_a_bounce_after_the_hit() {
    #[derive(Resource, Default)]
    struct Told(Vec<&'static str>);
    let mut s = Scene::default();
    let (_wall, shot) = (s.wall((12, 0), (2, 400)), s.spawn((0, 0), (2, 2), Bounce));
    s.world().init_resource::<Told>();
    s.edit(shot)
        .observe(|_: On<BounceEvent>, mut told: ResMut<Told>| told.0.push("bounce"))
        .observe(|hit: On<CollisionEvent>, mut told: ResMut<Told>| {
            told.0.extend(hit.started().then_some("hit"));
        });
    s.step().go(shot, (40, 0));
    assert_eq!(s.world().resource::<Told>().0, ["hit", "bounce"]);
}

#[test]
fn a_shot_that_runs_out_of_turns_stays_between_its_walls() {
    with_shot(|s, shot| {
        [-3, 3].into_iter().for_each(|x| _ = s.wall((x, 0), (2, 400)));
        let (x, _) = s.step().go(shot, (1e6, 0));
        assert!(
            x.abs() <= 1.0 && (200..=256).contains(&s.bounces.len()),
            "{x} {}",
            s.bounces.len()
        );
    });
}
