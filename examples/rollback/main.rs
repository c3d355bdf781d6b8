//! Two players on `bevy_ggrs`. With no arguments it runs a sync test, which rolls back in every
//! frame and compares the results. For two processes, give each its player, its port and the other:
//!
//! ```sh
//! cargo run --example rollback -- 0 7000 127.0.0.1:7001
//! cargo run --example rollback -- 1 7001 127.0.0.1:7000
//! ```

#[path = "../common/mod.rs"]
mod common;
mod game;

use std::{env, error::Error, hash::BuildHasher};

use bevy::{platform::hash::FixedHasher, prelude::*};
use bevy_ggrs::{
    LocalInputs, LocalPlayers, RollbackFrameCount,
    ggrs::{DesyncDetection, UdpNonBlockingSocket},
    prelude::*,
};
use bevy_hitbox::{CollisionState, prelude::*};

/// An input says whether each of a player's keys is down.
type Config = GgrsConfig<[bool; 4]>;

fn main() -> Result<AppExit, Box<dyn Error>> {
    let session = session(&Vec::from_iter(env::args().skip(1)))?;
    Ok(App::new()
        .add_plugins(common::window(
            "Rollback",
            "A, D, W: move   S: shoot        Left, Right, Up: move   Down: shoot",
        ))
        .add_plugins((
            GgrsPlugin::<Config>::default(),
            CollisionPlugin::new(GgrsSchedule),
            game::plugin,
        ))
        // All that the plugin needs rolled back.
        .rollback_component_with_copy::<Transform>()
        .rollback_component_with_copy::<Teleport>()
        .rollback_component_with_copy::<Touching>()
        .update_component_with_map_entities::<Touching>()
        .rollback_resource_with_clone::<CollisionState>()
        .update_resource_with_map_entities::<CollisionState>()
        .checksum_component::<Transform>(|it| {
            FixedHasher.hash_one(it.translation.to_array().map(f32::to_bits))
        })
        .insert_resource(session)
        .init_resource::<Desyncs>()
        .add_observer(|_: On<SyncTestMismatch>, mut desyncs: ResMut<Desyncs>| desyncs.0 += 1)
        .add_systems(ReadInputs, read_inputs)
        .add_systems(Update, show_status)
        .run())
}

fn session(arguments: &[String]) -> Result<Session<Config>, Box<dyn Error>> {
    let builder = SessionBuilder::new().with_num_players(2)?;
    Ok(match arguments {
        [] => Session::SyncTest(builder.with_check_distance(4).start_synctest_session()?),
        [player, port, peer] if player == "0" || player == "1" => Session::P2P(
            builder
                .with_desync_detection_mode(DesyncDetection::On { interval: 10 })
                .add_player(PlayerType::Local, player.parse()?)?
                .add_player(PlayerType::Remote(peer.parse()?), usize::from(player == "0"))?
                .start_p2p_session(UdpNonBlockingSocket::bind_to_port(port.parse()?)?)?,
        ),
        _ => {
            return Err(
                "give no arguments, or a player (0 or 1), a port and the other's address".into()
            );
        }
    })
}

fn read_inputs(
    players: Res<LocalPlayers>,
    input: Res<ButtonInput<KeyCode>>,
    mut commands: Commands,
) {
    use KeyCode::*;

    let keys = [[KeyA, KeyD, KeyW, KeyS], [ArrowLeft, ArrowRight, ArrowUp, ArrowDown]];
    let inputs =
        players.0.iter().map(|&player| (player, keys[player].map(|key| input.pressed(key))));
    commands.insert_resource(LocalInputs::<Config>(inputs.collect()));
}

#[derive(Resource, Default)]
struct Desyncs(u32);

fn show_status(
    mut session: ResMut<Session<Config>>,
    frame: Res<RollbackFrameCount>,
    mut desyncs: ResMut<Desyncs>,
    mut text: Single<&mut Text2d>,
) {
    if let Session::P2P(session) = &mut *session {
        for event in session.events() {
            info!("{event:?}");
            desyncs.0 += u32::from(matches!(event, GgrsEvent::DesyncDetected { .. }));
        }
    }
    text.0 = format!("Frame {}   Desyncs: {}", frame.0, desyncs.0);
}
