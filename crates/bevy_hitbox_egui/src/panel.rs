//! The panel's state, and the frame around its views.

use bevy::prelude::*;
use bevy_hitbox::{Bounds, prelude::*};

use crate::{clock, egui, keyboard, pointer, timeline, views};

/// The panel's state. A game can open and close it, and choose what it shows.
#[derive(Resource)]
pub struct CollisionPanel {
    /// Whether the window is shown. While it is not, the panel only waits for an event to pause on.
    pub is_open: bool,
    /// The view that is shown.
    pub view: PanelView,
    /// The entity that the entity view shows, and the first of the two that are explained.
    pub selected: Option<Entity>,
    /// The second of the two that are explained.
    pub other: Option<Entity>,
    /// The grid and the cell that were last picked.
    pub(crate) cell: Option<(Entity, UVec3)>,
    pub(crate) shows_outlines: bool,
    /// Whether the window has ever been shown. A game with an editor of its own wants none.
    pub(crate) has_window: bool,
    pub(crate) is_typing: bool,
    /// Whether the contents were shown in this frame, in the window or by the game.
    pub(crate) was_shown: bool,
    /// The box of the row under the pointer.
    pub(crate) hovered: Option<Bounds>,
    pub(crate) pointer: pointer::State,
    pub(crate) timeline: timeline::State,
    pub(crate) trace: views::trace::State,
    pub(crate) trees: views::trees::State,
    pub(crate) pickers: [views::picker::State; 2],
    pub(crate) events: views::events::State,
    pub(crate) probe: views::probe::State,
}

impl Default for CollisionPanel {
    fn default() -> Self {
        Self {
            is_open: true,
            view: default(),
            selected: None,
            other: None,
            cell: None,
            shows_outlines: true,
            has_window: false,
            is_typing: false,
            was_shown: false,
            hovered: None,
            pointer: default(),
            timeline: default(),
            trace: default(),
            trees: default(),
            pickers: default(),
            events: default(),
            probe: default(),
        }
    }
}

/// One of the panel's tabs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PanelView {
    /// Both trees, their statistics and their controls.
    #[default]
    Trees,
    /// The time of each stage, and pairs against contacts.
    Timing,
    /// One hitbox, which can be edited.
    Entity,
    /// Why two entities do or do not collide.
    Explain,
    /// The latest events.
    Events,
    /// A ray or a box that is dragged in the world.
    Probe,
    /// Why the selected hitbox ended a recorded step where it did.
    Trace,
}

/// Shows the panel's contents in any `Ui`, for a game with an editor of its own. Set
/// [`CollisionPanel::is_open`] to false then, so that the window is not shown too.
pub fn show_collision_panel(ui: &mut egui::Ui, world: &mut World) {
    use PanelView::*;

    if !world.contains_resource::<HitboxTrees>() || !world.contains_resource::<CollisionPanel>() {
        ui.label("This needs both CollisionPlugin and CollisionPanelPlugin.");
        return;
    }
    world.resource_scope(|world, mut panel: Mut<CollisionPanel>| {
        let panel = &mut *panel;
        (panel.was_shown, panel.hovered) = (true, None);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for view in [Trees, Timing, Entity, Explain, Events, Probe, Trace] {
                ui.selectable_value(&mut panel.view, view, format!("{view:?}"));
            }
        });
        ui.horizontal(|ui| {
            clock::controls(ui, world);
            ui.checkbox(&mut panel.shows_outlines, "Outlines");
            timeline::switch(ui, world, panel);
        });
        // In a scope, so that the ids of what follows do not depend on it.
        ui.scope(|ui| timeline::show(ui, world, panel));
        ui.separator();
        if panel.timeline.step.is_some() && panel.view != Trace {
            ui.weak("This view shows the present. Trace shows the chosen step.");
        }
        pointer::handle(ui.ctx(), world, panel);
        egui::ScrollArea::vertical().id_salt(panel.view as u8).auto_shrink([false, true]).show(
            ui,
            |ui| match panel.view {
                Trees => views::trees::show(ui, world, panel),
                Timing => views::timing::show(ui, world),
                Entity => views::entity::show(ui, world, panel),
                Explain => views::explain::show(ui, world, panel),
                Events => views::events::show(ui, world, panel),
                Probe => views::probe::show(ui, world, panel),
                Trace => views::trace::show(ui, world, panel),
            },
        );
        panel.is_typing = keyboard::is_typing_in(ui);
    });
}

pub(crate) fn end_frame(mut panel: ResMut<CollisionPanel>) {
    let was_shown = std::mem::take(&mut panel.was_shown);
    panel.is_typing &= was_shown;
}
