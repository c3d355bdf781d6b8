//! The real panel, operated through `egui_kittest` over a real `App`. The recorder's tests are here.

#[path = "panel/harness.rs"]
mod harness;
#[path = "panel/pointer.rs"]
mod pointer;
#[path = "panel/views.rs"]
mod views;

use bevy::prelude::*;
use bevy_hitbox::{CollisionRecorder, Rewind, prelude::*};
use bevy_hitbox_egui::egui;
use egui_kittest::kittest::Queryable;

use harness::*;

/// A hero is spawned in step 0. Once it is run, it lands in step 2, takes a coin in 3, and climbs a kerb in 4.
fn recorded_run() -> (Panel, Entity) {
    let mut panel = panel();
    let mut grid = TileGrid::new(uvec2(40, 4), Vec2::splat(10.0)).unwrap();
    grid.fill(uvec2(0, 0), uvec2(39, 0), Tile::SOLID.with_tag(3)).unwrap();
    world(&mut panel).spawn((grid, Name::new("Level"), Transform::from_xyz(-20.0, -15.0, 0.0)));
    spawn(&mut panel, "Kerb", 0.0, (Solid::Static, Transform::from_xyz(36.0, -7.3, 0.0)));
    let coin = spawn(&mut panel, "Coin", 25.0, ());
    world(&mut panel).entity_mut(coin).observe(
        |hit: On<CollisionEvent>, mut commands: Commands| {
            commands.entity(hit.entity).try_despawn();
        },
    );
    click(&mut panel, "Record");
    let hero = spawn(
        &mut panel,
        "Hero",
        0.0,
        (Solid::Dynamic, StepUp(3.0), Transform::from_xyz(0.0, 7.0, 0.0)),
    );
    state(&mut panel).selected = Some(hero);
    panel.step();
    (panel, hero)
}

/// Moves the hero for five steps, or until the game is paused.
fn run_hero(panel: &mut Panel, hero: Entity) {
    for _ in 0..5 {
        if !world(panel).resource::<Time<Virtual>>().is_paused() {
            world(panel).get_mut::<Transform>(hero).unwrap().translation += vec3(7.1, -4.3, 0.0);
        }
        panel.step();
    }
    panel.run_steps(2);
}

/// Where the gizmos draw an entity, if that is in the past.
fn rewound(panel: &mut Panel, entity: Entity) -> Option<Vec2> {
    let rewind = world(panel).get_resource::<Rewind>()?;
    Some(rewind.world().get::<Transform>(rewind.stand_in(entity)?)?.translation.xy())
}

#[test]
fn the_recorder_is_off_until_it_is_asked_for() {
    let mut panel = panel();
    click(&mut panel, "Trace");
    assert!(shows(&panel, "Tick Record") && !shows(&panel, "Timeline"));
    assert!(!world(&mut panel).contains_resource::<CollisionRecorder>());
    for is_on in [true, false] {
        press(&mut panel, "Record");
        assert_eq!(world(&mut panel).contains_resource::<CollisionRecorder>(), is_on);
        assert_eq!(shows(&panel, "Timeline"), is_on);
    }
}

#[test]
fn the_recorder_scrubs_over_a_paused_game_and_changes_nothing_in_it() {
    let (mut panel, hero) = recorded_run();
    run_hero(&mut panel, hero);
    let game = |panel: &mut Panel| {
        let mut all = world(panel).query::<(Entity, Ref<Transform>)>();
        let transforms =
            Vec::from_iter(all.iter(world(panel)).map(|(it, at)| (it, *at, at.last_changed())));
        let contacts = world(panel).run_system_cached(|all: Collisions| Vec::from_iter(all.iter()));
        (transforms, contacts.unwrap(), world(panel).resource::<CollisionRecorder>().steps())
    };
    let before = game(&mut panel);

    let rail = panel.get_by_label("Timeline").rect();
    panel.drag_at(rail.center());
    panel.step();
    panel.hover_at(rail.left_center());
    panel.step();
    panel.drop_at(rail.left_center());
    panel.run_steps(2);
    assert!(
        world(&mut panel).resource::<Time<Virtual>>().is_paused()
            && shows(&panel, "Step 0, 5 back")
    );
    assert_eq!(rewound(&mut panel, hero), Some(vec2(0.0, 7.0)));
    press(&mut panel, ">>");
    assert_eq!(rewound(&mut panel, hero), Some(vec2(14.2, 0.0)));
    press(&mut panel, "<");
    assert!(shows(&panel, "Step 1, 4 back"));
    assert_eq!(game(&mut panel), before);

    for way_out in ["Now", "Resume", "Record"] {
        press(&mut panel, "<");
        assert!(rewound(&mut panel, hero).is_some());
        press(&mut panel, way_out);
        assert_eq!(rewound(&mut panel, hero), None, "{way_out}");
    }
}

#[test]
fn the_recorder_pauses_on_a_chosen_event() {
    let (mut panel, hero) = recorded_run();
    click(&mut panel, "a start");
    type_into(&mut panel, "with", "coin");
    click(&mut panel, "Trace");
    run_hero(&mut panel, hero);
    assert!(shows(&panel, "Step 3, ") && shows(&panel, "Resume") && shows(&panel, "Coin ("));
}

#[test]
fn the_recorder_traces_the_selected_body() {
    let (mut panel, hero) = recorded_run();
    run_hero(&mut panel, hero);
    click(&mut panel, "Trace");
    press(&mut panel, "<");
    for text in [
        "Asked to move (7.1, -4.3) from (21.3, 0).",
        "cell (4, 0), tag 3, with normal (0, 1).",
        "Stepped up (0, 2.7) onto Kerb",
        "Ended at (28.4, 2.",
        "with Kerb",
        "blocks, normal +y",
    ] {
        assert!(shows(&panel, text), "{text}");
    }
    click(&mut panel, "Stepped up");
    assert!(shows(&panel, "Stayed at (36, -7.3)."));
}

/// The test that the next one expects, which is thereby compiled and run too.
#[rustfmt::skip]
#[path = "exported/kerb.rs"]
mod recorder_export;

#[test]
fn the_recorder_exports_a_step_as_a_test_and_replaces_no_file() {
    let (mut panel, hero) = recorded_run();
    run_hero(&mut panel, hero);
    click(&mut panel, "Trace");
    press(&mut panel, "<");
    click(&mut panel, "Export as a test");
    let path = format!("{}/kerb_{}.rs", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    panel.get_by_role_and_label(egui::accesskit::Role::TextInput, "File").focus();
    panel.step();
    panel.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
    type_into(&mut panel, "File", &path);
    for outcome in ["Saved as", "is not saved"] {
        press(&mut panel, "Save");
        assert!(shows(&panel, outcome), "{outcome}");
    }
    let source = std::fs::read_to_string(&path).unwrap();
    assert!(source.lines().eq(include_str!("exported/kerb.rs").lines()), "it is now:\n{source}");
    std::fs::remove_file(path).unwrap();
}
