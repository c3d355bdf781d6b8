//! The panel over a swarm of up to 100,000 boxes on a static level. Run it with `--release`.

mod common;

use bevy::{input::mouse::AccumulatedMouseScroll, prelude::*};
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass, egui, input::egui_wants_any_keyboard_input,
    input::egui_wants_any_pointer_input,
};
use bevy_hitbox::prelude::*;
use bevy_hitbox_egui::CollisionPanelPlugin;

/// The side of the square that each box has to itself, on average.
const SPACING: f32 = 64.0;

fn main() -> AppExit {
    App::new()
        .add_plugins(common::window("Inspector", "WASD: pan   Wheel: zoom   Click: select"))
        .add_plugins((
            CollisionPlugin::default(),
            HitboxGizmosPlugin::default(),
            CollisionPanelPlugin::default(),
        ))
        .insert_resource(Count(1000))
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
        .add_systems(Update, (populate.run_if(resource_changed::<Count>), drift).chain())
        .add_systems(
            Update,
            (
                pan.run_if(not(egui_wants_any_keyboard_input)),
                zoom.run_if(not(egui_wants_any_pointer_input)),
            ),
        )
        .add_systems(EguiPrimaryContextPass, slider)
        .run()
}

#[derive(Resource, PartialEq)]
struct Count(u32);

impl Count {
    /// From the middle of the world to its edge.
    fn reach(&self) -> f32 {
        SPACING * (self.0 as f32).sqrt() / 2.0
    }
}

#[derive(Component)]
struct Velocity(Vec2);

/// The world grows with the swarm, so that the crowding stays the same.
fn populate(count: Res<Count>, old: Query<Entity, With<Hitbox>>, mut commands: Commands) {
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    let mut rng = fastrand::Rng::with_seed(1);
    let mut random = || vec2(rng.f32(), rng.f32()) * 2.0 - 1.0;
    for index in 0..count.0 {
        let (at, size) = (random() * count.reach(), 16.0 + random() * 8.0);
        let name = Name::new(format!("Box {index}"));
        commands.spawn((
            name,
            Hitbox::rectangle(size.x, size.y),
            Transform::from_translation(at.extend(0.0)),
            Velocity(random() * 60.0),
        ));
    }
    for wall in 0..count.0 / 25 {
        let start = (random() * count.reach() / 32.0).round() * 32.0;
        for tile in 0..5 {
            let at = start + [Vec2::X, Vec2::Y][wall as usize % 2] * 32.0 * tile as f32;
            commands.spawn((
                Name::new("Tile"),
                Hitbox::rectangle(32.0, 32.0),
                Solid::Static,
                Transform::from_translation(at.extend(0.0)),
            ));
        }
    }
}

fn drift(mut boxes: Query<(&mut Transform, &mut Velocity)>, count: Res<Count>, time: Res<Time>) {
    let reach = Vec2::splat(count.reach());
    for (mut transform, mut velocity) in &mut boxes {
        let at = transform.translation.xy();
        velocity.0 = Vec2::select(at.abs().cmpgt(reach), velocity.0.copysign(-at), velocity.0);
        transform.translation += velocity.0.extend(0.0) * time.delta_secs();
    }
}

fn slider(
    mut contexts: EguiContexts,
    mut count: ResMut<Count>,
    mut wanted: Local<Option<u32>>,
) -> Result {
    egui::Window::new("Swarm").resizable(false).default_pos([8.0, 8.0]).show(
        contexts.ctx_mut()?,
        |ui| {
            let wanted = wanted.get_or_insert(count.0);
            if !ui
                .add(egui::Slider::new(wanted, 10..=100_000).logarithmic(true).text("boxes"))
                .dragged()
            {
                count.set_if_neq(Count(*wanted));
            }
        },
    );
    Ok(())
}

fn pan(
    mut camera: Single<&mut Transform, With<Camera>>,
    input: Res<ButtonInput<KeyCode>>,
    time: Res<Time<Real>>,
) {
    use KeyCode::*;

    let [left, right, down, up] = [KeyA, KeyD, KeyS, KeyW].map(|key| f32::from(input.pressed(key)));
    let speed = 700.0 * camera.scale.x;
    camera.translation += vec3(right - left, up - down, 0.0) * speed * time.delta_secs();
}

fn zoom(mut camera: Single<&mut Transform, With<Camera>>, scroll: Res<AccumulatedMouseScroll>) {
    let scale = (camera.scale.x * 0.85_f32.powf(scroll.delta.y.clamp(-2.0, 2.0))).clamp(0.2, 30.0);
    camera.scale = vec3(scale, scale, 1.0);
}
