//! Breakout with a ball that can cross the screen in a few steps, and that still hits every brick
//! and wall on its way. It has a controller of its own, made of `HitboxQuery::move_box`.

mod common;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

const FIELD: Vec2 = Vec2::new(900.0, 620.0);
const BALL: Vec2 = Vec2::splat(10.0);
const PADDLE: Vec2 = Vec2::new(140.0, 12.0);
const PADDLE_Y: f32 = -270.0;

/// Pixels a second. In a smash the ball goes twenty times its own size in each step.
const SPEED: f32 = 520.0;
const SMASH_SPEED: f32 = 12_800.0;

fn main() -> AppExit {
    App::new()
        .add_plugins(common::window("Breakout", "A, D or arrows: paddle   Space: serve   Hold S or Down: smash, with a floor while the charge lasts"))
        .add_plugins(CollisionPlugin::new(FixedPostUpdate))
        .insert_resource(Game { score: 0, charge: 1.0 })
        .add_systems(Startup, setup)
        .add_systems(FixedUpdate, (lay_bricks.run_if(not(any_with_component::<Brick>)), steer, fly).chain())
        .add_systems(Update, show)
        .run()
}

#[derive(Resource)]
struct Game {
    score: u32,
    /// The seconds of smash that are left.
    charge: f32,
}

#[derive(Component, Default)]
struct Ball {
    /// It has none while it waits to be served.
    direction: Option<Vec2>,
    is_smashing: bool,
    /// The corners of its latest move.
    trail: Vec<Vec2>,
}

#[derive(Component)]
struct Paddle;

#[derive(Component)]
struct Brick;

#[derive(Component)]
struct Floor;

fn block(at: Vec2, size: Vec2, color: Color) -> impl Bundle {
    (
        Hitbox::rectangle(size.x, size.y),
        Sprite::from_color(color, size),
        Transform::from_translation(at.extend(0.0)),
    )
}

fn setup(mut commands: Commands) {
    let (grey, across, up) = (Color::srgb(0.5, 0.55, 0.65), FIELD.with_y(2.0), FIELD.with_x(2.0));
    commands.spawn(Camera2d);
    for (side, size) in [(Vec2::X, up), (Vec2::NEG_X, up), (Vec2::Y, across)] {
        commands.spawn((block(side * FIELD / 2.0, size, grey), Solid::Static));
    }
    commands.spawn((block(Vec2::NEG_Y * FIELD / 2.0, across, Color::NONE), Floor));
    commands.spawn((
        block(vec2(0.0, PADDLE_Y), PADDLE, Color::WHITE),
        Paddle,
        Solid::Dynamic,
        Swept,
    ));
    commands.spawn((Ball::default(), Sprite::from_color(Color::WHITE, BALL)));
    commands.spawn((Text2d::default(), Transform::from_xyz(0.0, FIELD.y / 2.0 + 22.0, 0.0)));
}

fn lay_bricks(mut commands: Commands) {
    for (column, row) in (-10..=10).flat_map(|column| (0..12).map(move |row| (column, row))) {
        let (at, color) = (
            vec2(column as f32 * 42.0, 40.0 + row as f32 * 18.0),
            Color::hsl(row as f32 * 25.0, 0.7, 0.6),
        );
        commands.spawn((block(at, vec2(40.0, 16.0), color), Brick, Solid::Static));
    }
}

fn steer(
    mut paddle: Single<&mut Transform, With<Paddle>>,
    mut ball: Single<&mut Ball>,
    mut game: ResMut<Game>,
    input: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    use KeyCode::*;

    let [left, right, smash] = [[KeyA, ArrowLeft], [KeyD, ArrowRight], [KeyS, ArrowDown]]
        .map(|keys| input.any_pressed(keys));
    paddle.translation.x += (f32::from(right) - f32::from(left)) * 750.0 * time.delta_secs();
    if input.pressed(Space) {
        ball.direction.get_or_insert(vec2(0.6, 0.8));
    }
    ball.is_smashing = smash && game.charge > 0.0;
    let gain = if smash { -1.0 } else { 0.1 };
    game.charge = (game.charge + gain * time.delta_secs()).clamp(0.0, 1.0);
}

fn fly(
    ball: Single<(&mut Transform, &mut Ball)>,
    paddle: Single<(Entity, &Transform), (With<Paddle>, Without<Ball>)>,
    floor: Single<Entity, With<Floor>>,
    bricks: Query<(), With<Brick>>,
    hitboxes: HitboxQuery,
    mut game: ResMut<Game>,
    time: Res<Time>,
    mut commands: Commands,
) {
    let ((mut transform, mut ball), (paddle, paddle_at)) = (ball.into_inner(), *paddle);
    ball.trail.clear();
    let Some(mut direction) = ball.direction else {
        transform.translation = paddle_at.translation + Vec3::Y * 16.0;
        return;
    };

    let (start, speed) =
        (transform.translation.xy(), if ball.is_smashing { SMASH_SPEED } else { SPEED });
    let mut broken = Vec::new();
    let moved = hitboxes.move_box(
        start,
        BALL,
        direction * speed * time.delta_secs(),
        &HitboxFilter::all(),
        |entity, _| {
            if broken.contains(&entity) {
                return Response::Ignore;
            }
            broken.extend(bricks.contains(entity).then_some(entity));
            if entity == *floor && !ball.is_smashing { Response::Stop } else { Response::Bounce }
        },
    );

    for hit in &moved.hits {
        direction = direction.reflect(hit.normal);
        // Where the ball meets the paddle aims it.
        if hit.entity == paddle && hit.normal == Vec2::Y {
            direction =
                vec2((hit.center.x - paddle_at.translation.x) / PADDLE.x * 2.5, 1.0).normalize();
        }
    }
    ball.direction =
        moved.hits.iter().all(|hit| hit.response != Response::Stop).then_some(direction);
    ball.trail = [start]
        .into_iter()
        .chain(moved.hits.iter().map(|hit| hit.center))
        .chain([moved.center])
        .collect();
    transform.translation = moved.center.extend(0.0);
    game.score += broken.len() as u32;
    broken.into_iter().for_each(|brick| commands.entity(brick).despawn());
}

fn show(
    game: Res<Game>,
    ball: Single<&Ball>,
    mut floor: Single<&mut Sprite, With<Floor>>,
    mut text: Single<&mut Text2d>,
    mut gizmos: Gizmos,
) {
    let gold = Color::srgb(1.0, 0.8, 0.2);
    text.0 = format!("Score {}   Charge {:3.0}%", game.score, game.charge * 100.0);
    floor.color = if ball.is_smashing { gold } else { Color::NONE };
    gizmos.linestrip_2d(ball.trail.iter().copied(), gold);
}
