//! A small scene with no window: a player falls to the floor, runs through a coin and up a slope, and
//! pushes a crate up to a wall. Its events and the final positions are printed.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

#[derive(Component)]
struct Player;

#[derive(Component)]
struct Coin;

fn main() {
    let mut app = App::new();
    app.add_plugins(CollisionPlugin::default())
        .add_systems(Startup, setup)
        .add_systems(Update, run_and_fall)
        .add_systems(Last, (print_events, collect_coins).chain());
    for _ in 0..80 {
        app.update();
    }

    let mut bodies = app.world_mut().query::<(&Name, &Transform, &Touching)>();
    for (name, transform, touching) in bodies.iter(app.world()) {
        let sides: Vec<_> = touching.iter().map(|(side, _)| side).collect();
        println!("{name} ends at {}, touching {sides:?}", transform.translation.xy());
    }
}

fn setup(mut commands: Commands) {
    let thing = |name, x, y, width, height| {
        (Name::new(name), Transform::from_xyz(x, y, 0.0), Hitbox::rectangle(width, height))
    };
    commands.spawn((thing("floor", 0.0, -8.0, 400.0, 16.0), Solid::Static));
    let hill = [vec2(40.0, 0.0), vec2(160.0, 0.0), vec2(160.0, 20.0), vec2(80.0, 20.0)];
    commands.spawn((Name::new("hill"), Hitbox::polygon(hill), Solid::Static));
    commands.spawn((thing("wall", 148.0, 52.0, 16.0, 64.0), Solid::Static));
    commands.spawn((thing("crate", 110.0, 28.0, 16.0, 16.0), Solid::Dynamic));
    commands.spawn((thing("coin", 28.0, 8.0, 8.0, 8.0), Coin));
    let walks = (Solid::Dynamic, MaxSlope::degrees(45.0));
    commands.spawn((thing("player", 0.0, 30.0, 12.0, 20.0), walks, Player));
}

fn run_and_fall(mut player: Single<&mut Transform, With<Player>>) {
    player.translation += vec3(2.0, -3.0, 0.0);
}

fn print_events(
    mut events: MessageReader<CollisionEvent>,
    names: Query<&Name>,
    mut step: Local<u32>,
) {
    *step += 1;
    let name = |entity| names.get(entity).map_or("something despawned", Name::as_str);
    for event in events.read() {
        println!(
            "step {:2}: {:?} {} and {}, normal {}",
            *step,
            event.phase,
            name(event.entity),
            name(event.other),
            event.normal.xy()
        );
    }
}

fn collect_coins(
    mut events: MessageReader<CollisionEvent>,
    players: Query<(), With<Player>>,
    coins: Query<(), With<Coin>>,
    mut commands: Commands,
) {
    for event in events.read().filter(|event| event.started()) {
        if let Some((_, coin)) = event.between(&players, &coins) {
            commands.entity(coin).despawn();
        }
    }
}
