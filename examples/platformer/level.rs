use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use bevy_hitbox_motion::prelude::*;

use crate::{Coin, Enemy, Swing, player};

const TILE: f32 = 16.0;

/// `#` tile, `_` low step, `-` one-way, `=` shuttle, `L` lift, `V` crusher, `B` light crate,
/// `H` heavy crate, `E` enemy, `o` coin, `P` player, `|` ladder, `~` water, `^` low roof.
const MAP: &str = "\
########################################
#                                      #
#                                      #
# o o                o o               #
#                               o o    #
######|   =                    E       #
#     |                    ########    #
#     |                                #
#     |                                #
#  o  |             o  o               #
# --- |              E          o      #
#     |           ########     ---     #
#     | o         ########             #
#     |---         V              o    #
#     |                          ---   #
#     |    ###                         #
#   B |    ###                         #
# P B |_ H ###         ^^^      E   L  #
##############~~~~#########   ##########
##############~~~~#########   ##########
###########################   ##########";

collision_layers! {
    enum Layer { Scenery, Creatures }
}

pub(crate) fn spawn(mut commands: Commands) {
    commands.insert_resource(Layer::names());
    // Creatures hear of each other and pass through.
    let creature = CollisionLayers::new(Layer::Creatures.mask(), u32::MAX)
        .with_blocked_by(Layer::Scenery.mask());
    let cells = MAP
        .lines()
        .enumerate()
        .flat_map(|(y, line)| line.chars().enumerate().map(move |(x, cell)| (x, y, cell)));
    for (x, y, cell) in cells {
        let at = vec3(x as f32, -(y as f32), 0.0) * TILE;
        // A block of this size, raised by `lift`.
        let block = |name, width, height, lift, hue, lightness| {
            let sprite = Sprite::from_color(Color::hsl(hue, 0.5, lightness), vec2(width, height));
            (
                Name::new(name),
                Hitbox::rectangle(width, height),
                sprite,
                // What one can pass through is drawn behind.
                Transform::from_translation(at + vec3(0.0, lift, -f32::from("|~".contains(cell)))),
            )
        };
        let swing = |reach: Vec3, seconds| Swing { home: at, reach: reach * TILE, seconds };
        let eyes = || {
            let eye = |x| {
                (Sprite::from_color(Color::BLACK, vec2(2.0, 3.0)), Transform::from_xyz(x, 2.0, 0.1))
            };
            children![eye(-2.5), eye(2.5)]
        };
        let shade = 0.27 + 0.03 * ((x + y) % 2) as f32;
        match cell {
            '#' => commands.spawn((block("Tile", TILE, TILE, 0.0, 220.0, shade), Solid::Static)),
            '_' => commands.spawn((block("Step", TILE, 4.0, -6.0, 220.0, 0.4), Solid::Static)),
            '^' => commands.spawn((block("Low roof", TILE, 10.0, 8.0, 220.0, 0.4), Solid::Static)),
            '|' => commands.spawn((block("Ladder", 8.0, TILE, 0.0, 35.0, shade), Ladder)),
            '~' => commands.spawn((block("Water", TILE, TILE, 0.0, 205.0, 0.4), Water::default())),
            '-' => commands.spawn((
                block("One-way", TILE, 4.0, 6.0, 35.0, 0.55),
                Solid::Static,
                OneWay::default(),
            )),
            '=' => commands.spawn((
                block("Shuttle", 48.0, 8.0, 0.0, 160.0, 0.5),
                MovingPlatform,
                swing(Vec3::X * 13.0, 8.0),
            )),
            'L' => commands.spawn((
                block("Lift", 40.0, 8.0, 0.0, 160.0, 0.5),
                MovingPlatform,
                OneWay::default(),
                swing(Vec3::Y * 11.0, 7.0),
            )),
            'V' => commands.spawn((
                block("Crusher", 48.0, TILE, 0.0, 0.0, 0.45),
                swing(Vec3::NEG_Y * 4.0, 2.5),
            )),
            // Crates carry what is on them. A light one can be pushed up a step.
            'B' => commands.spawn((
                block("Light crate", TILE, TILE, 0.0, 30.0, 0.2 + shade),
                (
                    Solid::Dynamic,
                    Gravity(900.0),
                    Friction(900.0),
                    MovingPlatform,
                    PushWeight(0.3),
                    StepUp(4.0),
                ),
            )),
            'H' => commands.spawn((
                block("Heavy crate", 20.0, 20.0, 2.0, 10.0, 0.3),
                (Solid::Dynamic, Gravity(900.0), Friction(900.0), MovingPlatform, PushWeight(5.0)),
            )),
            'o' => commands.spawn((block("Coin", 7.0, 7.0, 0.0, 52.0, 0.65), Coin)),
            'E' => commands.spawn((
                block("Enemy", 14.0, 11.0, 0.0, 310.0, 0.6),
                Enemy,
                creature,
                eyes(),
            )),
            'P' => commands.spawn((
                block("Player", 10.0, 15.0, 0.0, 195.0, 0.8),
                player::Player { home: at },
                creature,
                eyes(),
            )),
            _ => continue,
        };
    }
    // The pit's hitbox catches whatever falls into it.
    commands.spawn((
        Name::new("Pit"),
        player::Deadly,
        Hitbox::rectangle(2000.0, TILE),
        Transform::from_xyz(0.0, -25.0 * TILE, 0.0),
    ));
}
