//! The real panel, operated through `egui_kittest` over a real `App`.

use bevy::{
    camera::{CameraProjection, RenderTargetInfo},
    ecs::entity_disabling::Disabled,
    prelude::*,
    time::TimePlugin,
};
use bevy_hitbox::{CollisionRecorder, Rewind, prelude::*, tree::Upkeep};
use bevy_hitbox_egui::{
    CollisionPanel, CollisionPanelPlugin, PanelView, egui, show_collision_panel,
};
use egui_kittest::{Harness, kittest::Queryable};

type Panel = Harness<'static, App>;

/// Each frame of the harness is one frame of the app, with the panel shown before the step.
fn panel_over(collisions: CollisionPlugin) -> Panel {
    let mut app = App::new();
    app.add_plugins((TimePlugin, CollisionPanelPlugin::default(), collisions));
    app.finish();
    let frame = |ui: &mut egui::Ui, app: &mut App| {
        show_collision_panel(ui, app.world_mut());
        app.update();
    };
    Harness::builder().with_size([420.0, 900.0]).build_ui_state(frame, app)
}

fn panel() -> Panel {
    panel_over(default())
}

fn world(panel: &mut Panel) -> &mut World {
    panel.state_mut().world_mut()
}

fn state(panel: &mut Panel) -> Mut<'_, CollisionPanel> {
    world(panel).resource_mut()
}

fn spawn(panel: &mut Panel, name: &str, x: f32, bundle: impl Bundle) -> Entity {
    let square = (
        Name::new(name.to_owned()),
        Hitbox::rectangle(10.0, 10.0),
        Transform::from_xyz(x, 0.0, 0.0),
    );
    world(panel).spawn(square).insert(bundle).id()
}

fn click(panel: &mut Panel, label: &str) {
    panel.run_steps(2);
    panel.get_all_by_label_contains(label).next().unwrap().click();
    panel.run_steps(3);
}

fn type_into(panel: &mut Panel, field: &str, text: &str) {
    panel.run_steps(2);
    panel.get_by_role_and_label(egui::accesskit::Role::TextInput, field).focus();
    panel.step();
    panel.get_by_role_and_label(egui::accesskit::Role::TextInput, field).type_text(text);
    panel.run_steps(2);
}

fn shows(panel: &Panel, text: &str) -> bool {
    panel.query_all_by_label_contains(text).next().is_some()
}

#[test]
fn a_node_expands_lazily_and_a_leaf_selects_its_entity() {
    let mut panel = panel();
    let boxes: Vec<_> =
        (0..16).map(|i| spawn(&mut panel, &format!("Box {i:02}"), i as f32 * 20.0, ())).collect();
    click(&mut panel, "Dynamic tree: 16 hitboxes");
    assert!(shows(&panel, "Node 1: 8 hitboxes") && !shows(&panel, "Box 03"));
    click(&mut panel, "Node 0: 8 hitboxes");
    assert!(shows(&panel, "10 × 10 at (60, 0)") && !shows(&panel, "Box 12"));
    click(&mut panel, "Box 03");
    assert_eq!(state(&mut panel).selected, Some(boxes[3]));
}

#[test]
fn a_rebuild_shows_its_effect() {
    for button in ["Partial rebuild", "Full rebuild"] {
        let mut panel = panel();
        world(&mut panel).resource_mut::<HitboxTrees>().upkeep = Upkeep::OFF;
        // Added one at a time, they make a tree that was never built.
        for i in 0..40 {
            spawn(&mut panel, "Box", (i * 17 % 40) as f32 * 20.0, ());
            panel.step();
        }
        panel.run_steps(4);
        assert!(shows(&panel, "yes"));
        click(&mut panel, button);
        assert!(shows(&panel, "Rebuilt 40 hitboxes in ") && !shows(&panel, "yes"));
    }
}

#[test]
fn a_grid_and_a_compound_are_shown_with_the_cell_and_the_part_that_meet() {
    let mut panel = panel();
    let mut grid = TileGrid::new(uvec2(4, 2), Vec2::splat(16.0)).unwrap();
    grid.set(uvec2(2, 0), Tile::TRIGGER).unwrap();
    let level = world(&mut panel).spawn(grid).id();
    let parts = [-40.0, 0.0].map(|x| Hitbox::rectangle(8.0, 8.0).with_offset(Vec3::X * x));
    let snake = spawn(&mut panel, "Snake", 40.0, Hitbox::compound(parts));
    click(&mut panel, "Entity");
    for (entity, texts) in
        [(level, ["4 × 2 cells of 16 × 16", "part 1"]), (snake, ["2 parts", "cell (2, 0)"])]
    {
        state(&mut panel).selected = Some(entity);
        panel.run_steps(2);
        assert_eq!(texts.map(|text| shows(&panel, text)), [true; 2]);
    }
}

#[test]
fn an_entity_is_found_by_name_shown_and_edited() {
    let mut panel = panel();
    let hero = spawn(&mut panel, "Hero", 0.0, (Solid::Dynamic, Swept));
    spawn(&mut panel, "Wall", 10.0, Solid::Static);
    click(&mut panel, "Entity");
    type_into(&mut panel, "Hitbox", "her");
    click(&mut panel, "Hero");
    for text in
        ["10 × 10 at (0, 0)", "Dynamic solid, swept", "right", "Wall", "blocks, normal -x, depth 0"]
    {
        assert!(shows(&panel, text), "{text}");
    }

    click(&mut panel, "Meets 31");
    assert_eq!(world(&mut panel).get::<CollisionLayers>(hero).unwrap().filters, u32::MAX >> 1);
    panel.get_all_by_role(egui::accesskit::Role::SpinButton).next().unwrap().focus();
    panel.step();
    panel.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
    panel.event(egui::Event::Text("4".into()));
    panel.key_press(egui::Key::Enter);
    panel.run_steps(3);
    assert!(shows(&panel, "4 × 10 at (0, 0)") && shows(&panel, "Contacts: 0"));

    world(&mut panel).despawn(hero);
    panel.step();
    assert!(shows(&panel, "has been despawned"));
}

#[test]
fn each_explanation_can_be_read() {
    type Edit = fn(&mut EntityWorldMut, Entity);
    fn at(x: f32, y: f32) -> Transform {
        Transform::from_xyz(x, y, 0.0)
    }
    let (dynamic, picky) =
        (Some(Solid::Dynamic), CollisionLayers::new(1, 0b110).with_blocked_by(0b10));
    let cases: [(Option<Solid>, Edit, &str); 14] = [
        (None, |b, _| _ = b.insert(at(13.0, 10.5)), "apart by 3 on x and 0.5 on y."),
        (None, |b, _| _ = b.insert(at(10.0, 0.0)), "They only touch."),
        (
            None,
            |b, _| _ = b.insert(CollisionLayers::new(8, !0)),
            "meets layers 1, 2, and the other is on layer 3.",
        ),
        (dynamic, |b, a| _ = b.insert(ChildOf(a)), "the same owner, A ("),
        (Some(Solid::Static), |b, _| _ = b.insert(Solid::Kinematic), "Both are immovable"),
        (None, |b, _| _ = b.insert(Disabled), "is disabled."),
        (None, |b, _| _ = b.insert(at(f32::NAN, 0.0)), "is not finite."),
        (None, |b, _| _ = b.remove::<Hitbox>(), "has no hitbox"),
        (None, |b, _| _ = b.insert(Solid::Static), "is not solid."),
        (
            dynamic,
            |b, _| _ = b.insert((Solid::Static, OneWay::default())),
            "met from the wrong side.",
        ),
        (
            dynamic,
            |b, _| _ = b.insert((Solid::Static, CollisionLayers::new(4, !0))),
            "the blocked_by of A (",
        ),
        (
            Some(Solid::Static),
            |b, _| _ = b.insert((Solid::Dynamic, DropThrough)),
            "drops through one-ways.",
        ),
        (dynamic, |b, _| _ = b.insert(Solid::Static), "block each other."),
        (
            None,
            |b, _| _ = b.insert(CollisionLayers::new(!0, !1)),
            "meets all layers but 0, and the other is on layer 0.",
        ),
    ];
    for (solid, edit, sentence) in cases {
        let mut panel = panel();
        let (a, b) = (
            spawn(&mut panel, "A", 0.0, (picky, OneWay::default())),
            spawn(&mut panel, "B", 4.0, ()),
        );
        solid.into_iter().for_each(|solid| _ = world(&mut panel).entity_mut(a).insert(solid));
        edit(&mut world(&mut panel).entity_mut(b), a);
        click(&mut panel, "Explain");
        for (field, name) in [("First", "A"), ("Second", "B")] {
            type_into(&mut panel, field, name);
            click(&mut panel, &format!("{name} ("));
        }
        assert!(shows(&panel, sentence), "{sentence}");
        let had_start = world(&mut panel)
            .run_system_cached(|collisions: Collisions| collisions.iter().count() == 1)
            .unwrap();
        assert_eq!(shows(&panel, "In contact"), had_start, "{sentence}");
    }
}

#[test]
fn the_log_is_bounded_and_can_be_filtered() {
    let mut panel = panel();
    click(&mut panel, "Events");
    (0..40).for_each(|_| _ = spawn(&mut panel, "Bee", 0.0, ()));
    panel.run_steps(2);
    assert!(shows(&panel, "500 events"));

    let (fox, _) = (spawn(&mut panel, "Fox", 100.0, ()), spawn(&mut panel, "Hen", 104.0, ()));
    panel.step();
    world(&mut panel).despawn(fox);
    type_into(&mut panel, "Name", "hen");
    assert!(shows(&panel, "2 events") && shows(&panel, "Started Fox") && !shows(&panel, "Bee"));
    panel.get_by_label("Started").click();
    panel.run_steps(2);
    assert!(shows(&panel, "1 events") && !shows(&panel, "Started Fox"));
}

#[test]
fn a_paused_game_advances_by_one_step() {
    #[derive(Resource, Default)]
    struct Steps(u32);
    let mut panel = panel_over(CollisionPlugin::new(FixedPostUpdate));
    panel
        .state_mut()
        .init_resource::<Steps>()
        .add_systems(FixedPostUpdate, |mut steps: ResMut<Steps>| steps.0 += 1);
    click(&mut panel, "Pause");
    world(&mut panel).resource_mut::<Steps>().0 = 0;
    click(&mut panel, "Step");
    click(&mut panel, "Step");
    assert_eq!(world(&mut panel).resource::<Steps>().0, 2);
}

#[test]
fn timing_shows_each_stage_and_the_contacts() {
    let mut panel = panel();
    (0..5).for_each(|_| _ = spawn(&mut panel, "Box", 0.0, ()));
    panel.run_steps(200);
    click(&mut panel, "Timing");
    assert!(
        ["ReadTransforms", "BroadPhase", "NarrowPhase", "Resolve", "Report"]
            .iter()
            .all(|stage| shows(&panel, stage))
    );
    assert!(panel.query_by_label("10").is_some());
}

#[test]
fn every_view_copes_with_an_empty_world_no_camera_and_a_despawned_selection() {
    use PanelView::*;

    let mut panel = panel();
    let gone = spawn(&mut panel, "Gone", 0.0, ());
    world(&mut panel).despawn(gone);
    for (view, text) in [
        (Trees, "Static tree: empty"),
        (Timing, "Pairs"),
        (Entity, "despawned"),
        (Explain, "despawned"),
        (Events, "0 events"),
        (Probe, "Drag"),
        (Trace, "Tick Record"),
    ] {
        let mut state = state(&mut panel);
        (state.view, state.selected, state.other) = (view, Some(gone), Some(gone));
        let corner = egui::pos2(400.0, 880.0);
        panel.drag_at(corner);
        panel.drop_at(corner);
        panel.run_steps(2);
        assert!(shows(&panel, text), "{view:?}");
    }
}

#[test]
fn egui_is_added_once_whether_the_game_adds_it_before_after_or_not() {
    use bevy::{asset::AssetPlugin, image::ImagePlugin, input::InputPlugin, shader::Shader};
    use bevy_egui::EguiPlugin;

    for position in [Some(0), Some(1), None] {
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            InputPlugin,
            WindowPlugin::default(),
            AssetPlugin::default(),
            ImagePlugin::default(),
        ));
        app.init_asset::<Shader>();
        for turn in 0..2 {
            if position == Some(turn) {
                app.add_plugins(EguiPlugin::default());
            }
            if turn == 0 {
                app.add_plugins((CollisionPanelPlugin::default(), CollisionPlugin::default()));
            }
        }
        app.finish();
        app.update();
        assert_eq!(app.get_added_plugins::<EguiPlugin>().len(), 1);
    }
}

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

fn press(panel: &mut Panel, label: &str) {
    panel.get_by_label(label).click();
    panel.run_steps(3);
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

/// A player on a ladder, under a one-way, with a camera whose pixels are the world's units. The origin is at `ORIGIN`.
fn on_a_ladder() -> (Panel, Entity, Entity) {
    let mut panel = panel();
    let mut grid = TileGrid::new(uvec2(8, 4), Vec2::splat(16.0)).unwrap();
    grid.fill(uvec2(0, 0), uvec2(7, 0), Tile::SOLID.with_tag(1)).unwrap();
    grid.set(uvec2(1, 1), Tile::LADDER.with_tag(2)).unwrap();
    grid.set(uvec2(1, 2), Tile::ONE_WAY).unwrap();
    let level = world(&mut panel).spawn((grid, Name::new("Level"))).id();
    let body = (Hitbox::rectangle(8.0, 20.0), Solid::Dynamic, Transform::from_xyz(24.0, 26.0, 0.0));
    let player = spawn(&mut panel, "Player", 0.0, body);

    let mut camera = Camera::default();
    camera.computed.target_info =
        Some(RenderTargetInfo { physical_size: uvec2(420, 900), scale_factor: 1.0 });
    let (left, top) = (-ORIGIN.x, ORIGIN.y);
    let mut projection = OrthographicProjection::default_2d();
    projection.area = Rect::new(left, top - 900.0, left + 420.0, top);
    camera.computed.clip_from_view = projection.get_clip_from_view();
    world(&mut panel).spawn((camera, GlobalTransform::IDENTITY));
    panel.step();
    (panel, level, player)
}

const ORIGIN: egui::Pos2 = egui::pos2(100.0, 880.0);

fn click_world(panel: &mut Panel, button: egui::PointerButton, x: f32, y: f32) {
    let pos = ORIGIN + egui::vec2(x, -y);
    panel.hover_at(pos);
    for pressed in [true, false] {
        panel.event(egui::Event::PointerButton { pos, button, pressed, modifiers: default() });
    }
    panel.run_steps(4);
}

#[test]
fn a_click_picks_the_player_before_the_ladder_and_a_cell_is_shown_and_explained() {
    use egui::PointerButton::{Primary, Secondary};

    let (mut panel, level, player) = on_a_ladder();
    click(&mut panel, "Entity");
    for (selected, text) in [
        (player, "solid cell (1, 0), tag 1"),
        (level, "ladder cell (1, 1), tag 2"),
        (player, "ladder cell (1, 1), tag 2"),
    ] {
        click_world(&mut panel, Primary, 24.0, 24.0);
        assert!(state(&mut panel).selected == Some(selected) && shows(&panel, text), "{text}");
    }
    click(&mut panel, "Explain");
    click_world(&mut panel, Secondary, 18.0, 44.0);
    assert!(shows(&panel, "one-way cell (1, 2)") && shows(&panel, "met from the wrong side"));
    click(&mut panel, "Whole grid");
    assert!(shows(&panel, "block each other"));
}

#[test]
fn a_click_picks_from_the_step_that_the_recorder_shows() {
    let (mut panel, _, player) = on_a_ladder();
    click(&mut panel, "Record");
    for _ in 0..2 {
        world(&mut panel).get_mut::<Transform>(player).unwrap().translation.x += 40.0;
        panel.run_steps(2);
    }
    press(&mut panel, "<");
    click_world(&mut panel, egui::PointerButton::Primary, 64.0, 24.0);
    assert_eq!(state(&mut panel).selected, Some(player));
}

#[test]
fn events_and_the_probe_name_cells_and_tags() {
    let (mut panel, ..) = on_a_ladder();
    let cells = ["solid cell (1, 0), tag 1", "ladder cell (1, 1), tag 2"];
    click(&mut panel, "Events");
    assert_eq!(cells.map(|text| shows(&panel, text)), [true; 2]);
    click(&mut panel, "Probe");
    let [from, to] = [egui::vec2(18.0, -30.0), egui::vec2(19.0, -2.0)].map(|by| ORIGIN + by);
    panel.drag_at(from);
    panel.hover_at(to);
    panel.drop_at(to);
    for shape in ["Ray", "Box"] {
        press(&mut panel, shape);
        assert_eq!(cells.map(|text| shows(&panel, text)), [true; 2], "{shape}");
    }
}

#[test]
fn keys_that_are_typed_into_a_field_do_not_reach_the_game() {
    let mut panel = panel();
    let reaches_game = |panel: &mut Panel| {
        world(panel).get_resource_or_init::<ButtonInput<KeyCode>>().press(KeyCode::KeyD);
        panel.step();
        world(panel).resource::<ButtonInput<KeyCode>>().pressed(KeyCode::KeyD)
    };
    click(&mut panel, "Entity");
    assert!(reaches_game(&mut panel));
    world(&mut panel).resource_mut::<ButtonInput<KeyCode>>().clear();
    type_into(&mut panel, "Hitbox", "d");
    assert!(world(&mut panel).resource::<ButtonInput<KeyCode>>().just_released(KeyCode::KeyD));
    assert!(!reaches_game(&mut panel));
    panel.key_press(egui::Key::Escape);
    panel.run_steps(2);
    assert!(reaches_game(&mut panel));
}

#[test]
fn components_are_edited_added_and_removed_and_layers_go_by_name() {
    let mut panel = panel();
    world(&mut panel).insert_resource(LayerNames::new([(4, "Ghosts")]));
    let hero = spawn(&mut panel, "Hero", 0.0, (Solid::Dynamic, StepUp(3.0), CornerNudge(2.0)));
    state(&mut panel).selected = Some(hero);
    click(&mut panel, "Entity");
    // Those of the size and the offset come first.
    panel.get_all_by_role(egui::accesskit::Role::SpinButton).nth(4).unwrap().focus();
    panel.step();
    panel.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
    panel.event(egui::Event::Text("6".into()));
    panel.key_press(egui::Key::Enter);
    for label in ["Remove CornerNudge", "Add a component", "MaxSlope", "Meets Ghosts"] {
        click(&mut panel, label);
    }
    assert!(shows(&panel, "in the air"));
    let hero = world(&mut panel).entity(hero);
    assert_eq!((hero.get(), hero.get::<CornerNudge>()), (Some(&StepUp(6.0)), None));
    assert_eq!(
        (hero.get(), hero.get()),
        (Some(&MaxSlope::degrees(45.0)), Some(&CollisionLayers::new(!0, !4)))
    );
}
