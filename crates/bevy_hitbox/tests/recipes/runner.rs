// A stand-in for a controller, with the names that the recipes for pixels use.

include!("game.rs");

#[derive(Component, Default)]
struct Velocity(Vec3);

#[derive(Component)]
#[require(bevy_hitbox::Hitbox = bevy_hitbox::Hitbox::rectangle(12.0, 20.0).with_offset(Vec3::Y * 10.0))]
#[require(bevy_hitbox::Solid::Dynamic, bevy_hitbox::MaxSlope::degrees(50.0), Velocity)]
struct Player;

fn steer(runner: Single<(&mut Velocity, &bevy_hitbox::Ground)>, keys: Res<ButtonInput<KeyCode>>) {
    let (mut velocity, ground) = runner.into_inner();
    let rise = if ground.is_grounded() { 0.0 } else { velocity.0.y };
    velocity.0 = vec3(f32::from(keys.pressed(KeyCode::KeyD)) * 100.0, rise - 16.0, 0.0);
}

fn apply_velocity(mut runner: Single<(&mut Transform, &Velocity)>) {
    let by = runner.1.0 / 64.0;
    runner.0.translation += by;
}

fn game_with_runner(recipe: fn(&mut App)) -> Game {
    let mut game = Game::new(recipe);
    game.0.add_systems(FixedUpdate, (steer, apply_velocity).chain());
    game
}
