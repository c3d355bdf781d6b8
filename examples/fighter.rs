//! Two fighters with push, hurt and hit boxes. Edit `assets/fighter.hitboxes.ron` while it runs.

mod common;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

/// The layer of the push boxes and the stage. The file has those of the other boxes.
const PUSH: CollisionLayers = CollisionLayers::new(1, 1);

/// The atlas index in each step of a punch, and of being hit.
const PUNCH: &[(usize, usize)] = &[(2, 6), (3, 5), (4, 9)];
const REEL: &[(usize, usize)] = &[(5, 24)];

fn main() -> AppExit {
    App::new()
        .add_plugins(common::window(
            "Fighter",
            "A, D, W: move   S: punch        Left, Right, Up: move   Down: punch",
        ))
        .add_plugins((CollisionPlugin::new(FixedPostUpdate), HitboxGizmosPlugin::default()))
        .add_systems(Startup, setup)
        .add_systems(FixedUpdate, (act, face).chain())
        .add_systems(Update, show_score)
        .run()
}

#[derive(Component)]
#[require(Hitbox::rectangle(12.0, 40.0), Solid::Dynamic, PushSideways, CollisionLayers = PUSH)]
struct Fighter {
    /// Left, right, jump and punch.
    keys: [KeyCode; 4],
    velocity: Vec2,
    /// The atlas indices of the steps to come, last first.
    script: Vec<usize>,
    has_hit: bool,
    score: u32,
}

impl Fighter {
    fn play(&mut self, frames: &[(usize, usize)]) {
        self.script = frames.iter().rev().flat_map(|&(index, steps)| vec![index; steps]).collect();
    }
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    use KeyCode::*;

    commands.spawn((Camera2d, Transform::from_xyz(0.0, 40.0, 0.0).with_scale(Vec3::splat(0.2))));
    commands.spawn((
        Text2d::default(),
        Transform::from_xyz(0.0, 95.0, 0.0).with_scale(Vec3::splat(0.4)),
    ));
    for (x, y, size) in [
        (0.0, -5.0, vec2(250.0, 10.0)),
        (-120.0, 60.0, vec2(10.0, 120.0)),
        (120.0, 60.0, vec2(10.0, 120.0)),
    ] {
        let stage = (Hitbox::rectangle(size.x, size.y), Solid::Static, PUSH);
        let sprite = Sprite::from_color(Color::srgb(0.3, 0.3, 0.4), size);
        commands.spawn((stage, sprite, Transform::from_xyz(x, y, 0.0)));
    }
    let layout = assets.add(TextureAtlasLayout::from_grid(uvec2(48, 40), 6, 1, None, None));
    for (x, color, keys) in [
        (-40.0, Color::WHITE, [KeyA, KeyD, KeyW, KeyS]),
        (40.0, Color::srgb(0.7, 0.8, 1.0), [ArrowLeft, ArrowRight, ArrowUp, ArrowDown]),
    ] {
        commands
            .spawn((
                Fighter {
                    keys,
                    velocity: Vec2::ZERO,
                    script: Vec::new(),
                    has_hit: false,
                    score: 0,
                },
                Sprite {
                    color,
                    ..Sprite::from_atlas_image(assets.load("fighter.png"), layout.clone().into())
                },
                HitboxFrames(assets.load("fighter.hitboxes.ron")),
                Transform::from_xyz(x, 20.0, 0.0),
            ))
            .observe(land_punch);
    }
}

fn act(
    mut fighters: Query<(&mut Fighter, &mut Transform, &mut Sprite, &Touching)>,
    input: Res<ButtonInput<KeyCode>>,
) {
    for (mut fighter, mut transform, mut sprite, touching) in &mut fighters {
        let [left, right, jump, punch] = fighter.keys.map(|key| input.pressed(key));
        let is_free = fighter.script.is_empty();
        if touching.below() {
            let walk = if is_free {
                f32::from(right) - f32::from(left)
            } else {
                fighter.velocity.x * 0.85
            };
            fighter.velocity = vec2(walk, if is_free && jump { 4.6 } else { 0.0 });
        }
        if is_free && punch {
            fighter.play(PUNCH);
            fighter.has_hit = false;
        }
        fighter.velocity.y -= 0.2;
        transform.translation += fighter.velocity.extend(0.0);

        let stride = (transform.translation.x / 6.0).rem_euclid(2.0) as usize;
        if let Some(atlas) = &mut sprite.texture_atlas {
            atlas.index = fighter.script.pop().unwrap_or(stride);
        }
    }
}

/// The hitboxes mirror with the sprite.
fn face(mut fighters: Query<(&Transform, &mut Sprite), With<Fighter>>) {
    let middle = fighters.iter().map(|(transform, _)| transform.translation.x).sum::<f32>() / 2.0;
    for (transform, mut sprite) in &mut fighters {
        sprite.flip_x = transform.translation.x > middle;
    }
}

/// A fighter hears the events of its child hitboxes.
fn land_punch(
    hit: On<CollisionEvent>,
    groups: Query<&HitboxGroup>,
    mut fighters: Query<(&mut Fighter, &Sprite)>,
) {
    if hit.started()
        && groups.get(hit.hitbox).is_ok_and(|group| group.name() == "hit")
        && let Ok([(mut attacker, sprite), (mut victim, _)]) =
            fighters.get_many_mut([hit.owner, hit.other_owner])
        && !attacker.has_hit
    {
        attacker.has_hit = true;
        attacker.score += 1;
        victim.velocity.x = if sprite.flip_x { -2.0 } else { 2.0 };
        victim.play(REEL);
    }
}

fn show_score(fighters: Query<&Fighter>, mut text: Single<&mut Text2d>) {
    text.0 = Vec::from_iter(fighters.iter().map(|fighter| fighter.score.to_string())).join(" : ");
}
