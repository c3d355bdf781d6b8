//! Thousands of round enemies that crowd around you among pillars and walls, a boss that wades through
//! them, and a gun that fires by itself. Run it with `--release`.

mod common;

use std::f32::consts::TAU;

use bevy::{
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_hitbox::prelude::*;

const MOST_ENEMIES: usize = 3000;

/// Nothing is further than this from the player.
const RANGE: f32 = 1100.0;

const PLAYER: u32 = 1 << 0;
const ENEMY: u32 = 1 << 1;
const BULLET: u32 = 1 << 2;
const ROCK: u32 = 1 << 3;

fn main() -> AppExit {
    App::new()
        .add_plugins(common::window("Horde", "WASD: run"))
        .add_plugins(CollisionPlugin::default())
        .init_resource::<Disc>()
        .add_systems(Startup, setup)
        .add_systems(Update, (run, chase, reinforce, fire, fly, suffer).chain())
        .add_observer(strike)
        .run()
}

/// No enemy can shove the player, who is hurt by those that touch.
#[derive(Component)]
#[require(Hitbox::circle(8.0), Solid::Dynamic, Swept, PushWeight(f32::INFINITY))]
#[require(CollisionLayers::new(PLAYER, ENEMY | ROCK))]
struct Player {
    health: f32,
    kills: u32,
}

impl Player {
    const FRESH: Self = Self { health: 100.0, kills: 0 };
}

#[derive(Component)]
#[require(Hitbox::circle(6.0), Solid::Dynamic, CollisionLayers::new(ENEMY, !0))]
struct Enemy {
    speed: f32,
    health: u32,
}

/// It is quicker than the rest, and so heavy that they hardly slow it.
#[derive(Component)]
#[require(Hitbox::circle(22.0), PushWeight(200.0))]
struct Boss;

/// Its velocity. Bullets ignore each other, so a cloud of them costs no pair tests.
#[derive(Component)]
#[require(Hitbox::circle(2.0), Swept, CollisionLayers::new(BULLET, ENEMY | ROCK))]
struct Bullet(Vec2);

/// A white disc, which sprites tint.
#[derive(Resource)]
struct Disc(Handle<Image>);

impl FromWorld for Disc {
    fn from_world(world: &mut World) -> Self {
        let size = Extent3d { width: 128, height: 128, ..default() };
        let offsets = (0..128 * 128).map(|index| ivec2(index % 128, index / 128).as_vec2() - 63.5);
        let pixels = offsets
            .flat_map(|offset| [255, 255, 255, if offset.length() < 64.0 { 255 } else { 0 }]);
        let format = TextureFormat::Rgba8UnormSrgb;
        Self(world.add_asset(Image::new(
            size,
            TextureDimension::D2,
            pixels.collect(),
            format,
            default(),
        )))
    }
}

impl Disc {
    fn look(&self, color: Color, radius: f32, at: Vec2) -> impl Bundle {
        let custom_size = Some(Vec2::splat(2.0 * radius));
        (
            Sprite { color, custom_size, ..Sprite::from_image(self.0.clone()) },
            Transform::from_translation(at.extend(0.0)),
        )
    }
}

fn any_direction() -> Vec2 {
    Vec2::from_angle(fastrand::f32() * TAU)
}

fn setup(disc: Res<Disc>, mut commands: Commands) {
    commands.spawn((Player::FRESH, disc.look(Color::WHITE, 8.0, Vec2::ZERO), children![Camera2d]));
    commands.spawn((Status, Text::default(), Node { left: px(12), top: px(6), ..default() }));
    let (rock, grey) =
        ((Solid::Static, CollisionLayers::new(ROCK, !0)), Color::srgb(0.25, 0.27, 0.35));
    for cell in (0..24 * 24).map(|index| ivec2(index % 24, index / 24)) {
        let at = (cell.as_vec2() - 11.5) * 260.0 + any_direction() * 30.0;
        if (cell.x + cell.y) % 2 == 0 {
            commands.spawn((rock, Hitbox::circle(32.0), disc.look(grey, 32.0, at)));
        } else {
            let turn = Quat::from_rotation_z(if fastrand::bool() { TAU / 8.0 } else { -TAU / 8.0 });
            let pose = Transform::from_translation(at.extend(0.0)).with_rotation(turn);
            commands.spawn((
                rock,
                Hitbox::rectangle(170.0, 18.0).rotating(),
                Sprite::from_color(grey, vec2(170.0, 18.0)),
                pose,
            ));
        }
    }
}

/// A frame counts for no more than this many seconds, so that a slow one moves nobody far.
fn seconds(time: &Time) -> f32 {
    time.delta_secs().min(0.05)
}

fn run(
    mut player: Single<&mut Transform, With<Player>>,
    input: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    use KeyCode::*;
    let [left, right, down, up] = [KeyA, KeyD, KeyS, KeyW].map(|key| f32::from(input.pressed(key)));
    player.translation +=
        vec3(right - left, up - down, 0.0).normalize_or_zero() * 130.0 * seconds(&time);
}

fn chase(
    mut enemies: Query<(&mut Transform, &Enemy)>,
    player: Single<&Transform, (With<Player>, Without<Enemy>)>,
    time: Res<Time>,
) {
    for (mut transform, enemy) in &mut enemies {
        let way = player.translation - transform.translation;
        // One that is left behind comes back from the other side.
        transform.translation += if way.length() > RANGE {
            way * 1.8
        } else {
            way.clamp_length_max(enemy.speed * seconds(&time))
        };
    }
}

fn reinforce(
    enemies: Query<(), With<Enemy>>,
    bosses: Query<(), With<Boss>>,
    player: Single<&Transform, With<Player>>,
    disc: Res<Disc>,
    mut commands: Commands,
) {
    let place = |share: f32| player.translation.xy() + any_direction() * RANGE * share;
    for _ in enemies.count()..MOST_ENEMIES {
        let color = Color::hsl(fastrand::f32() * 30.0, 0.7, 0.5);
        let at = place(0.4 + 0.6 * fastrand::f32());
        commands.spawn((Enemy { speed: 70.0, health: 1 }, disc.look(color, 6.0, at)));
    }
    if bosses.is_empty() {
        let look = disc.look(Color::hsl(285.0, 0.7, 0.6), 22.0, place(0.6));
        commands.spawn((Boss, Enemy { speed: 100.0, health: 300 }, look));
    }
}

/// A fan towards the nearest enemy.
fn fire(
    player: Single<&Transform, With<Player>>,
    hitboxes: HitboxQuery,
    time: Res<Time>,
    disc: Res<Disc>,
    mut due: Local<f32>,
    mut commands: Commands,
) {
    let from = player.translation.xy();
    let target = hitboxes.nearest(from, RANGE, &HitboxFilter::all().on_layers(ENEMY));
    let aim = target.and_then(|hit| hit.normal).map_or_else(any_direction, |normal| -normal);
    *due += 150.0 * seconds(&time);
    while *due >= 1.0 {
        *due -= 1.0;
        let velocity = Vec2::from_angle(fastrand::f32() * 2.0 - 1.0).rotate(aim) * 900.0;
        let look = disc.look(Color::srgb(1.0, 0.9, 0.4), 2.0, from);
        // `fly` moves it before the step has seen it here.
        commands.spawn((Bullet(velocity), look, SweptFrom(player.translation)));
    }
}

fn fly(
    mut bullets: Query<(Entity, &Bullet, &mut Transform)>,
    player: Single<&Transform, (With<Player>, Without<Bullet>)>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, bullet, mut transform) in &mut bullets {
        transform.translation += bullet.0.extend(0.0) * seconds(&time);
        if transform.translation.distance(player.translation) > RANGE {
            commands.entity(entity).despawn();
        }
    }
}

/// Events come in the order of impact, so a bullet that despawns itself hits only the first thing.
fn strike(
    hit: On<CollisionEvent>,
    bullets: Query<(), With<Bullet>>,
    mut enemies: Query<&mut Enemy>,
    mut player: Single<&mut Player>,
    mut commands: Commands,
) {
    if hit.started() && bullets.contains(hit.entity) {
        commands.entity(hit.entity).despawn();
        if let Ok(mut enemy) = enemies.get_mut(hit.other) {
            enemy.health -= 1;
            if enemy.health == 0 {
                commands.entity(hit.other).despawn();
                player.kills += 1;
            }
        }
    }
}

#[derive(Component)]
struct Status;

fn suffer(
    player: Single<(Entity, &mut Player)>,
    enemies: Query<Entity, With<Enemy>>,
    collisions: Collisions,
    mut status: Single<&mut Text, With<Status>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    let (entity, mut player) = player.into_inner();
    let bites = collisions.of(entity).filter(|contact| enemies.contains(contact.other)).count();
    player.health -= bites as f32 * 20.0 * seconds(&time);
    status.0 = format!("Health {:.0}   Kills {}", player.health, player.kills);
    if player.health <= 0.0 {
        *player = Player::FRESH;
        enemies.iter().for_each(|enemy| commands.entity(enemy).despawn());
    }
}
