// A stand-in for the platformer's character, with the names that the later recipes use.

include!("game.rs");

const JUMP: f32 = 320.0;
const GRACE: f32 = 0.1;

#[derive(Component, Default)]
struct Character {
    floor_grace: f32,
}

#[derive(Component, Default)]
struct Controls {
    heading: Vec2,
    jump: bool,
    crouch: bool,
}

#[derive(Component, Default)]
struct Velocity(Vec2);

#[derive(Component)]
#[require(bevy_hitbox::Hitbox = body(20.0), bevy_hitbox::Solid::Dynamic, Character, Controls, Velocity)]
#[require(bevy_hitbox::MaxSlope::degrees(50.0), bevy_hitbox::FloorSnap(4.0))]
struct Player;

fn body(height: f32) -> bevy_hitbox::Hitbox {
    bevy_hitbox::Hitbox::rectangle(12.0, height).with_offset(Vec3::Y * height / 2.0)
}

fn read_keys(mut controls: Single<&mut Controls>, keys: Res<ButtonInput<KeyCode>>) {
    use KeyCode::*;
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    controls.heading = vec2(axis(KeyA, KeyD), axis(KeyS, KeyW));
    (controls.jump, controls.crouch) = (keys.pressed(Space), keys.pressed(KeyC));
}

fn steer(
    runner: Single<(Entity, &mut Character, &mut Velocity, &Controls, &bevy_hitbox::Ground)>,
    mut commands: Commands,
) {
    let (entity, mut character, mut velocity, controls, ground) = runner.into_inner();
    let rise = if ground.entity().is_some() { velocity.0.y.max(0.0) } else { velocity.0.y };
    velocity.0 = vec2(controls.heading.x * 100.0, rise - 16.0);
    if std::mem::take(&mut character.floor_grace) > 0.0 && controls.jump {
        velocity.0.y = JUMP;
    }
    let mut entity = commands.entity(entity);
    entity.remove::<bevy_hitbox::DropThrough>();
    entity.insert_if(bevy_hitbox::DropThrough, || controls.heading.y < 0.0);
}

fn apply_velocity(mut runner: Single<(&mut Transform, &Velocity)>) {
    let by = runner.1.0.extend(0.0) / 64.0;
    runner.0.translation += by;
}

fn game_with_runner(recipe: fn(&mut App)) -> Game {
    let mut game = Game::new(recipe);
    game.0.add_systems(FixedUpdate, (read_keys, steer, apply_velocity).chain());
    game
}
