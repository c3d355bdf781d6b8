//! Clicks and drags in the world.

use bevy::{
    camera::{CameraProjection, RenderTargetInfo},
    prelude::*,
};
use bevy_hitbox::prelude::*;
use bevy_hitbox_egui::egui;

use crate::harness::*;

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
