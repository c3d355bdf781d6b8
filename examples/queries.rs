//! Line of sight, a box cast and a selection rectangle, all following the mouse.

mod common;

use bevy::{color::palettes::css::*, prelude::*};
use bevy_hitbox::prelude::*;

const CAST_SIZE: Vec2 = Vec2::splat(36.0);

fn main() -> AppExit {
    App::new()
        .add_plugins(common::window("Queries", "Mouse: guards that see it turn red, and a box is cast at it from the centre   Drag: select guards"))
        .add_plugins(CollisionPlugin::default())
        .init_resource::<Mouse>()
        .add_systems(Startup, setup)
        .add_systems(Update, (follow_mouse, (look, cast_box, select)).chain())
        .run()
}

#[derive(Resource, Default)]
struct Mouse {
    at: Vec2,
    dragged_from: Option<Vec2>,
}

#[derive(Component)]
struct Guard;

fn setup(mut commands: Commands) {
    commands.spawn(Camera2d);
    let mut rng = fastrand::Rng::with_seed(7);
    for (column, row) in (-5..=5).flat_map(|column| (-2..=2).map(move |row| (column, row))) {
        let at = vec2(column as f32 + rng.f32() * 0.3, row as f32 + rng.f32() * 0.3) * 112.0;
        let block = |size: Vec2, color| {
            (
                Hitbox::rectangle(size.x, size.y),
                Sprite::from_color(color, size),
                Transform::from_translation(at.extend(0.0)),
            )
        };
        match rng.u8(..5) {
            _ if at.length() < 100.0 => {}
            0 | 1 => {
                _ = commands.spawn((
                    block(vec2(rng.f32(), rng.f32()) * 64.0 + 14.0, SLATE_GRAY),
                    Solid::Static,
                ))
            }
            2 => _ = commands.spawn((block(Vec2::splat(20.0), WHITE), Guard)),
            _ => {}
        }
    }
}

fn follow_mouse(
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    buttons: Res<ButtonInput<MouseButton>>,
    mut mouse: ResMut<Mouse>,
) {
    if let Some(at) =
        window.cursor_position().and_then(|at| camera.0.viewport_to_world_2d(camera.1, at).ok())
    {
        mouse.at = at;
    }
    mouse.dragged_from =
        buttons.pressed(MouseButton::Left).then(|| mouse.dragged_from.unwrap_or(mouse.at));
}

fn look(
    hitboxes: HitboxQuery,
    mouse: Res<Mouse>,
    mut guards: Query<(&Transform, &mut Sprite), With<Guard>>,
    mut gizmos: Gizmos,
) {
    for (transform, mut sprite) in &mut guards {
        let eye = transform.translation.xy();
        let wall =
            hitboxes.ray(eye, mouse.at - eye, eye.distance(mouse.at), &HitboxFilter::solids());
        sprite.color = if wall.is_none() { TOMATO } else { WHITE }.into();
        match wall {
            Some(hit) => gizmos.line_2d(eye, hit.point, DIM_GRAY),
            None => gizmos.line_2d(eye, mouse.at, TOMATO),
        }
    }
}

fn cast_box(hitboxes: HitboxQuery, mouse: Res<Mouse>, mut gizmos: Gizmos) {
    let Ok((direction, length)) = Dir2::new_and_length(mouse.at) else { return };
    let hit = hitboxes.cast_box(Vec2::ZERO, CAST_SIZE, direction, length, &HitboxFilter::solids());
    let end = direction * hit.map_or(length, |hit| hit.distance);
    gizmos.line_2d(Vec2::ZERO, end, SKY_BLUE);
    gizmos.rect_2d(end, CAST_SIZE, SKY_BLUE);
    if let Some((point, normal)) = hit.and_then(|hit| Some((hit.point, hit.normal?))) {
        gizmos.arrow_2d(point, point + normal * 50.0, WHITE).with_tip_length(10.0);
    }
}

fn select(
    hitboxes: HitboxQuery,
    mouse: Res<Mouse>,
    guards: Query<&Transform, With<Guard>>,
    mut selected: Local<Vec<Entity>>,
    mut gizmos: Gizmos,
) {
    if let Some(from) = mouse.dragged_from {
        let (center, size) = (from.midpoint(mouse.at), mouse.at - from);
        *selected = hitboxes.in_box(
            center,
            size,
            &HitboxFilter::all().matching(&|entity| guards.contains(entity)),
        );
        gizmos.rect_2d(center, size, GOLD);
    }
    for transform in selected.iter().filter_map(|&guard| guards.get(guard).ok()) {
        gizmos.circle_2d(transform.translation.xy(), 22.0, GOLD);
    }
}
