//! Both trees: their statistics, their controls, and their nodes.

use bevy::prelude::*;
use bevy_hitbox::{
    prelude::*,
    tree::{Child, NodeView, Padding, Rebuilt, Tree, TreeStats, Upkeep},
};

use super::entity_link;
use crate::{CollisionPanel, egui, names, overlay::MOST_BOXES};

/// Statistics read every node, so each tree's are renewed only this often, in seconds, and not in
/// the same frame as the other's.
const REFRESH: f64 = 0.25;

const TITLES: [&str; 2] = ["Dynamic", "Static"];

#[derive(Default)]
pub(crate) struct State {
    /// For the dynamic and the static tree, the depth of the nodes to draw.
    pub(crate) levels: [Option<usize>; 2],
    pub(crate) shows_padding: bool,
    stats: [Option<TreeStats>; 2],
    /// The number of the half period in which statistics were last renewed.
    renewed: u64,
    last_rebuild: Option<String>,
}

fn both(trees: &HitboxTrees) -> [&Tree; 2] {
    [trees.dynamic_tree(), trees.static_tree()]
}

pub(crate) fn show(ui: &mut egui::Ui, world: &mut World, panel: &mut CollisionPanel) {
    let state = &mut panel.trees;
    let turn = (2.0 * ui.input(|input| input.time) / REFRESH) as u64;
    if std::mem::replace(&mut state.renewed, turn) != turn {
        state.stats[turn as usize % 2] = None;
    }
    let trees = both(world.resource());
    let stats = [0, 1].map(|index| *state.stats[index].get_or_insert_with(|| trees[index].stats()));
    statistics(ui, trees, stats);
    ui.separator();
    controls(ui, &mut world.resource_mut(), state, stats);
    ui.separator();

    for (tree, title) in both(world.resource()).into_iter().zip(TITLES) {
        match tree.root() {
            Some(root) => node(ui, world, panel, root, &format!("{title} tree")),
            None => _ = ui.label(format!("{title} tree: empty")),
        }
    }
}

fn statistics(ui: &mut egui::Ui, trees: [&Tree; 2], stats: [TreeStats; 2]) {
    let rows: [(&str, &str, [String; 2]); 7] = [
        (
            "Hitboxes",
            "The static tree holds the static solids.",
            trees.map(|tree| tree.len().to_string()),
        ),
        (
            "Nodes",
            "Each holds up to eight nodes or hitboxes.",
            stats.map(|it| it.nodes.to_string()),
        ),
        (
            "Height",
            "The nodes on the longest path from the root.",
            stats.map(|it| it.height.to_string()),
        ),
        (
            "Memory",
            "What the tree has allocated.",
            stats.map(|it| format!("{} KiB", it.memory.div_ceil(1024))),
        ),
        (
            "Search cost",
            "The nodes that a random line meets. Lower is better.",
            stats.map(|it| names::number(it.cost)),
        ),
        (
            "Wear",
            "The cost over what it was when built.",
            stats.map(|it| format!("{:.2}×", it.wear)),
        ),
        (
            "Should rebuild",
            "Whether the wear is past the tolerance.",
            stats.map(|it| if it.wear > Upkeep::default().tolerance { "yes" } else { "no" }.into()),
        ),
    ];
    egui::Grid::new("statistics").striped(true).min_col_width(100.0).show(ui, |ui| {
        ["", TITLES[0], TITLES[1]].into_iter().for_each(|title| _ = ui.strong(title));
        ui.end_row();
        for (name, help, values) in rows {
            ui.label(name).on_hover_text(help);
            values.into_iter().for_each(|value| _ = ui.label(value));
            ui.end_row();
        }
    });
    ui.weak(format!(
        "Search cost is the number of nodes that a random line meets. Wear is that over what it was when built, and past {}× a rebuild pays.",
        Upkeep::default().tolerance
    ));
}

fn controls(ui: &mut egui::Ui, trees: &mut HitboxTrees, state: &mut State, stats: [TreeStats; 2]) {
    for ((level, stats), title) in state.levels.iter_mut().zip(stats).zip(TITLES) {
        ui.horizontal(|ui| {
            let (mut is_drawn, mut depth) = (level.is_some(), level.unwrap_or(0));
            let slider = egui::Slider::new(&mut depth, 0..=stats.height.max(2) - 1);
            is_drawn |= ui.add(slider).changed();
            ui.checkbox(&mut is_drawn, format!("Draw {} depth", title.to_lowercase()))
                .on_hover_text(format!("Draws up to {MOST_BOXES} nodes of that depth."));
            *level = is_drawn.then_some(depth);
        });
    }
    ui.horizontal(|ui| {
        let (mut amount, unit, padding): (_, _, fn(f32) -> Padding) =
            match trees.dynamic_tree().padding() {
                Padding::Absolute(distance) => (distance, "Padding", Padding::Absolute),
                Padding::Relative(fraction) => (fraction, "× size padding", Padding::Relative),
                _ => (0.5, "× size padding", Padding::Relative),
            };
        let mut is_auto = trees.dynamic_tree().padding() == Padding::Auto;
        let auto = ui.checkbox(&mut is_auto, "Auto");
        if auto.on_hover_text("Half the size, and none while most hitboxes move.").changed() {
            trees.set_padding(if is_auto { Padding::Auto } else { padding(amount) });
        }
        ui.spacing_mut().slider_width = 60.0;
        if ui
            .add(
                egui::Slider::new(&mut amount, 0.0..=2.0)
                    .clamping(egui::SliderClamping::Never)
                    .text(unit),
            )
            .changed()
        {
            trees.set_padding(padding(amount));
        }
        ui.checkbox(&mut state.shows_padding, "Draw it");
    });
    ui.horizontal(|ui| {
        let rebuilds: [(&str, fn(&mut HitboxTrees) -> Rebuilt); 2] = [
            ("Partial rebuild", HitboxTrees::partial_rebuild),
            ("Full rebuild", HitboxTrees::full_rebuild),
        ];
        for (title, rebuild) in rebuilds {
            if ui.button(title).clicked() {
                let cost = |trees: &HitboxTrees| {
                    names::number(both(trees).iter().map(|tree| tree.stats().cost).sum())
                };
                let (before, Rebuilt { objects, nodes, .. }) = (cost(trees), rebuild(trees));
                state.last_rebuild = Some(format!(
                    "Rebuilt {objects} hitboxes in {nodes} nodes. Search cost {before} to {}.",
                    cost(trees)
                ));
                state.stats = [None; 2];
            }
        }
        let mut is_automatic = trees.upkeep.budget > 0.0;
        if ui.checkbox(&mut is_automatic, "Upkeep each step").changed() {
            trees.upkeep.budget =
                if is_automatic { bevy_hitbox::tree::Upkeep::default().budget } else { 0.0 };
        }
    });
    if let Some(result) = &state.last_rebuild {
        ui.label(result);
    }
}

/// A node's row. Its children are looked at only while it is open.
fn node(ui: &mut egui::Ui, world: &World, panel: &mut CollisionPanel, view: NodeView, title: &str) {
    let header = egui::CollapsingHeader::new(format!("{title}: {} hitboxes", view.object_count()))
        .id_salt(title);
    let row = header.show(ui, |ui| {
        for (index, child) in view.children().enumerate() {
            match child {
                Child::Node(below) => node(ui, world, panel, below, &format!("Node {index}")),
                Child::Object(object) => {
                    ui.horizontal(|ui| {
                        let entity = world.resource::<HitboxTrees>().entity(object.id);
                        entity.into_iter().for_each(|entity| entity_link(ui, world, panel, entity));
                        ui.label(names::bounds(object.bounds));
                    });
                }
            }
        }
    });
    if row.header_response.on_hover_text(names::bounds(view.bounds())).hovered() {
        panel.hovered = Some(view.bounds());
    }
}
