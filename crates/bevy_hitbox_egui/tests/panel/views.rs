//! The views of the present, and their controls.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_hitbox::{prelude::*, tree::Upkeep};
use bevy_hitbox_egui::{CollisionPanelPlugin, PanelView, egui};
use egui_kittest::kittest::Queryable;

use crate::harness::*;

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
