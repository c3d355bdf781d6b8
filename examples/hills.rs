//! A capsule that walks on anything: ramps, stairs, a half-pipe, one-way slopes and a turning platform.
//! The level is drawn by its hitboxes alone.

mod common;

use std::f32::consts::PI;

use bevy::{camera::ScalingMode, prelude::*};
use bevy_hitbox::prelude::*;
use bevy_hitbox_egui::{CollisionPanel, CollisionPanelPlugin};
use bevy_hitbox_motion::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins(common::window(
            "Hills",
            "A, D: run   Space: jump   S: drop through   Tab: panel",
        ))
        .add_plugins((
            CollisionPlugin::new(FixedPostUpdate),
            MotionPlugin::new(FixedPostUpdate),
            HitboxGizmosPlugin::default(),
            CollisionPanelPlugin::default(),
        ))
        .add_systems(Startup, (setup, build_level))
        .add_systems(FixedUpdate, (steer, rock))
        .add_systems(Update, (show_ground, switch_panel))
        .run()
}

#[derive(Component)]
#[require(Hitbox::capsule_2d(6.0, 12.0), Character, StepUp(7.0), DropDown)]
struct Player;

/// Tips from side to side.
#[derive(Component)]
#[require(Solid::Kinematic, MovingPlatform)]
struct Seesaw;

#[derive(Component)]
struct Status;

fn setup(mut commands: Commands, mut panel: ResMut<CollisionPanel>) {
    let scaling_mode = ScalingMode::AutoMin { min_width: 800.0, min_height: 450.0 };
    let projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::from(projection), Transform::from_xyz(0.0, 90.0, 0.0)));
    commands.spawn((Status, Text::default(), Node { left: px(12), top: px(6), ..default() }));
    commands.spawn((Player, Name::new("Player"), Transform::from_xyz(-360.0, 20.0, 0.0)));
    panel.is_open = false;
}

fn build_level(mut commands: Commands) {
    let mut ground = vec![
        vec2(-390.0, 290.0),
        vec2(-390.0, 0.0),
        vec2(-330.0, 0.0),
        vec2(-250.0, 50.0),
        vec2(-220.0, 50.0),
    ];
    for stair in (0..5).map(|stair| stair as f32) {
        let edge = vec2(-210.0 + 12.0 * stair, 50.0 - 6.0 * stair);
        ground.extend([edge, edge - Vec2::Y * 6.0]);
    }
    let half_pipe = (2..=22).map(|index| Vec2::from_angle(PI + PI * index as f32 / 24.0));
    ground.push(vec2(-100.0, 20.0));
    ground.extend(half_pipe.map(|way| vec2(-20.0, 35.0) + way * vec2(80.0, 70.0)));
    ground.extend([
        vec2(60.0, 20.0),
        vec2(330.0, 20.0),
        vec2(370.0, 110.0),
        vec2(390.0, 110.0),
        vec2(390.0, 290.0),
        ground[0],
    ]);
    commands.spawn((Name::new("Ground"), Hitbox::polyline(ground), Solid::Static));

    for [from, to] in
        [[vec2(-230.0, 95.0), vec2(-130.0, 135.0)], [vec2(-90.0, 165.0), vec2(30.0, 125.0)]]
    {
        commands.spawn((
            Name::new("Branch"),
            Hitbox::polyline([from, to]),
            Solid::Static,
            OneWay::default(),
        ));
    }
    let boulder = Hitbox::from(Circle::new(26.0));
    commands.spawn((
        Name::new("Boulder"),
        boulder,
        Solid::Static,
        Transform::from_xyz(110.0, 4.0, 0.0),
    ));
    let plank = Hitbox::rectangle(130.0, 8.0).rotating();
    commands.spawn((Name::new("Seesaw"), Seesaw, plank, Transform::from_xyz(225.0, 66.0, 0.0)));
    // With no `MaxSlope` it slides and bounces down whatever it is pushed onto.
    commands.spawn((
        Name::new("Ball"),
        Hitbox::circle(9.0),
        (Solid::Dynamic, Gravity(900.0), Restitution(0.4), Friction(20.0)),
        Transform::from_xyz(-135.0, 40.0, 0.0),
    ));
}

fn steer(mut intent: Single<&mut Intent>, input: Res<ButtonInput<KeyCode>>) {
    use KeyCode::*;

    let [left, right, down] = [KeyA, KeyD, KeyS].map(|key| f32::from(input.pressed(key)));
    (intent.heading, intent.jump) = (vec3(right - left, -down, 0.0), input.pressed(Space));
}

fn rock(mut seesaw: Single<&mut Transform, With<Seesaw>>, time: Res<Time>) {
    seesaw.rotation = Quat::from_rotation_z(0.3 * time.elapsed_secs().sin());
}

fn show_ground(
    ground: Single<&Ground, With<Player>>,
    names: Query<&Name>,
    mut status: Single<&mut Text, With<Status>>,
) {
    let name = ground.entity().and_then(|entity| names.get(entity).ok());
    status.0 = match name.zip(ground.normal()) {
        Some((name, normal)) => {
            format!("On {name}, at {:.0} degrees", normal.angle_between(Vec3::Y).to_degrees())
        }
        None => "In the air".into(),
    };
}

fn switch_panel(input: Res<ButtonInput<KeyCode>>, mut panel: ResMut<CollisionPanel>) {
    panel.is_open ^= input.just_pressed(KeyCode::Tab);
}
