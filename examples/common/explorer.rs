//! Someone to walk through a level with. The level is 640 x 176, below and right of the origin.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

/// The tags of the triggers that the explorer knows.
pub(crate) const LIFTS: u16 = 1;
pub(crate) const HURTS: u16 = 2;
pub(crate) const COIN: u16 = 3;

pub(crate) const HELP: &str = "A, D: run   W: jump, climb or swim   S: drop through";

const HOME: Vec3 = vec3(40.0, -120.0, 10.0);

#[derive(Component, Default)]
#[require(Hitbox::rectangle(10.0, 14.0), Solid::Dynamic, StepUp(8.0))]
#[require(MaxSlope::degrees(50.0), FloorSnap(4.0))]
struct Explorer {
    /// Pixels a step.
    rise: f32,
}

/// Goes to and fro. It counts the steps.
#[derive(Component, Default)]
pub(crate) struct Sails(u32);

/// The explorer has taken the coin in a cell of a grid.
#[derive(EntityEvent)]
pub(crate) struct CoinTaken {
    pub(crate) entity: Entity,
    pub(crate) cell: UVec2,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((CollisionPlugin::new(FixedPostUpdate), HitboxGizmosPlugin::default()))
        .add_systems(Startup, setup)
        // Until the map has loaded, there is no floor to stand on.
        .add_systems(FixedUpdate, (sail, explore).chain().run_if(any_with_component::<TileGrid>));
}

fn setup(mut commands: Commands) {
    commands.spawn((Camera2d, Transform::from_xyz(320.0, -88.0, 0.0).with_scale(Vec3::splat(0.5))));
    let sprite = Sprite::from_color(Color::WHITE, vec2(10.0, 14.0));
    commands
        .spawn((Explorer::default(), sprite, Transform::from_translation(HOME)))
        .observe(take_coin);
}

fn take_coin(
    hit: On<CollisionEvent>,
    mut grids: Query<&mut TileGrid>,
    mut commands: Commands,
) -> Result {
    if hit.started()
        && hit.other_part.tag() == Some(COIN)
        && let Some(cell) = hit.other_part.cell()
    {
        grids.get_mut(hit.other)?.set(cell, None)?;
        commands.trigger(CoinTaken { entity: hit.other, cell: cell.xy() });
    }
    Ok(())
}

fn sail(mut ships: Query<(&mut Transform, &mut Sails)>) {
    for (mut transform, mut sails) in &mut ships {
        transform.translation.x += if sails.0 % 192 < 96 { 0.5 } else { -0.5 };
        sails.0 += 1;
    }
}

fn explore(
    explorer: Single<(Entity, &mut Explorer, &mut Transform, &Touching)>,
    collisions: Collisions,
    tags: Query<&bevy_hitbox_maps::TileTag>,
    input: Res<ButtonInput<KeyCode>>,
    mut commands: Commands,
) {
    use KeyCode::*;

    let (entity, mut explorer, mut transform, touching) = explorer.into_inner();
    let [left, right, down, up] = [KeyA, KeyD, KeyS, KeyW].map(|key| input.pressed(key));
    let is_in = |tag| {
        collisions.of(entity).any(|contact| {
            contact.other_part.tag().or(tags.get(contact.other).ok().map(|tag| tag.0)) == Some(tag)
        })
    };
    explorer.rise = match up {
        true if touching.below() => 5.0,
        true if is_in(LIFTS) => explorer.rise.max(2.2),
        _ if touching.below() || touching.above() => 0.0,
        _ => explorer.rise,
    } - 0.22;
    transform.translation += vec3(2.0 * (f32::from(right) - f32::from(left)), explorer.rise, 0.0);

    let mut commands = commands.entity(entity);
    commands.remove::<DropThrough>().insert_if(DropThrough, || down);
    if is_in(HURTS) {
        transform.translation = HOME;
        commands.insert(Teleport);
    }
}
