//! What the panel draws in the world.

use bevy::{gizmos::GizmoMeshSystems, prelude::*};
use bevy_hitbox::{
    Bounds, Rewind, Trace, TraceAction,
    gizmos::{View, outline},
    prelude::*,
    tree::Child,
};

use crate::{CollisionPanel, PanelView, egui, views::trace::color_of};

/// The most boxes of one tree that are drawn. More would cost time and show nothing.
pub(crate) const MOST_BOXES: usize = 1500;

/// From the palette of Okabe and Ito, like the hitboxes' own colours.
const COLORS: [[u8; 3]; 6] =
    [[230, 159, 0], [86, 180, 233], [0, 158, 115], [240, 228, 66], [204, 121, 167], [213, 94, 0]];

fn color(index: usize) -> Color {
    Color::srgb_u8(COLORS[index % 6][0], COLORS[index % 6][1], COLORS[index % 6][2])
}

pub(crate) fn egui_color(index: usize) -> egui::Color32 {
    let [red, green, blue] = COLORS[index % 6];
    egui::Color32::from_rgb(red, green, blue)
}

/// The hitboxes that are drawn: those of the present, or of a recorded step.
pub(crate) struct Shown<'a> {
    present: &'a HitboxTrees,
    rewind: Option<&'a Rewind>,
}

impl<'a> Shown<'a> {
    pub(crate) fn of(world: &'a World) -> Self {
        Self { present: world.resource(), rewind: world.get_resource() }
    }

    /// The box of a hitbox, a grid or a cell.
    pub(crate) fn bounds(&self, entity: Entity, cell: Option<UVec3>) -> Option<Bounds> {
        let (trees, entity) = match self.rewind {
            Some(rewind) => (rewind.world().resource(), rewind.stand_in(entity)?),
            None => (self.present, entity),
        };
        trees.bounds(entity).filter(|_| cell.is_none()).or_else(|| trees.grid_bounds(entity, cell))
    }
}

/// Thin lines, for the nodes of the trees and for traces.
#[derive(GizmoConfigGroup, Default, Reflect)]
struct Nodes;

/// Thick lines that nothing hides, for what is selected, hovered or hit.
#[derive(GizmoConfigGroup, Default, Reflect)]
struct Highlights;

/// `owns_outlines` says that the hitboxes' outlines are there only for the panel.
pub(crate) fn add(app: &mut App, owns_outlines: bool) {
    let config = |width, depth_bias| GizmoConfig {
        line: GizmoLineConfig { width, ..default() },
        depth_bias,
        ..default()
    };
    let switch_outlines = move |panel: Res<CollisionPanel>,
                                mut store: ResMut<GizmoConfigStore>,
                                mut was_on: Local<Option<bool>>| {
        // Written only on a change, so that a game can switch its own outlines too.
        let is_on = panel.shows_outlines && (panel.was_shown || !owns_outlines);
        if was_on.replace(is_on).unwrap_or(true) != is_on {
            store.config_mut::<HitboxGizmos>().0.enabled = is_on;
        }
    };
    app.insert_gizmo_config(Nodes, config(1.5, -1.0))
        .insert_gizmo_config(Highlights, config(4.0, -1.0))
        .add_systems(
            Last,
            (switch_outlines, draw.run_if(resource_exists::<HitboxTrees>))
                .before(GizmoMeshSystems)
                .before(crate::timeline::follow_game),
        );
}

fn draw(
    panel: Res<CollisionPanel>,
    trees: Res<HitboxTrees>,
    rewind: Option<Res<Rewind>>,
    cameras: Query<(&Camera, &GlobalTransform)>,
    mut nodes: Gizmos<Nodes>,
    mut highlights: Gizmos<Highlights>,
) {
    if !panel.was_shown {
        return;
    }
    let shown = Shown { present: &trees, rewind: rewind.as_deref() };
    match panel.view {
        PanelView::Trees => draw_trees(&panel, &trees, &View::of(cameras), &mut nodes),
        PanelView::Probe => {
            let probe = &panel.probe;
            probe
                .visited
                .iter()
                .take(MOST_BOXES)
                .for_each(|&bounds| outline(&mut nodes, bounds, color(4)));
            let present = Shown { rewind: None, ..shown };
            for found in probe.hits.iter().take(MOST_BOXES) {
                let bounds = present.bounds(found.entity, found.part.and_then(|part| part.cell()));
                bounds.into_iter().for_each(|bounds| outline(&mut highlights, bounds, color(0)));
            }
            match (probe.region(), probe.ends) {
                (Some(region), _) => outline(&mut highlights, region, Color::WHITE),
                (None, Some((from, to, _))) => _ = highlights.arrow(from, to, Color::WHITE),
                _ => {}
            }
        }
        PanelView::Trace => {
            let end = panel.selected.and_then(|entity| shown.bounds(entity, None));
            if let Some((trace, end)) = panel.trace.trace.as_ref().zip(end) {
                draw_trace(trace, end, &mut nodes);
                let entry = panel.trace.hovered.and_then(|index| trace.entries.get(index));
                let cause = entry.and_then(|it| {
                    shown.bounds(it.other?, it.other_part.and_then(|part| part.cell()))
                });
                cause.into_iter().for_each(|bounds| outline(&mut highlights, bounds, Color::WHITE));
            }
        }
        _ => {}
    }
    let other = panel.other.filter(|_| panel.view == PanelView::Explain);
    for (entity, color) in [(panel.selected, color(0)), (other, color(4))] {
        let Some(entity) = entity else { continue };
        let cell =
            panel.cell.filter(|it| it.0 == entity).map(|it| shown.bounds(entity, Some(it.1)));
        for bounds in [shown.bounds(entity, None), cell.flatten()].into_iter().flatten() {
            outline(&mut highlights, bounds, color);
        }
    }
    panel.hovered.into_iter().for_each(|bounds| outline(&mut highlights, bounds, Color::WHITE));
}

/// The way of a body's middle, and its box at both ends of each wish. It has these bounds at the `end`.
fn draw_trace(trace: &Trace, end: Bounds, gizmos: &mut Gizmos<Nodes>) {
    let middle = |position: Vec3| end.center() + (position - trace.end);
    for entry in &trace.entries {
        let color = color(color_of(entry.action));
        if entry.from != entry.to {
            gizmos.arrow(middle(entry.from), middle(entry.to), color);
        }
        if let Some(normal) = entry.normal {
            gizmos.ray(middle(entry.to), normal * end.size().min_element() / 3.0, color);
        }
        let ghosts = match entry.action {
            TraceAction::Ask => &[entry.from, entry.to][..],
            TraceAction::Carry => &[entry.to],
            _ => &[],
        };
        for by in ghosts.iter().map(|&position| position - trace.end) {
            outline(gizmos, Bounds { min: end.min + by, max: end.max + by }, color.with_alpha(0.5));
        }
    }
}

fn draw_trees(
    panel: &CollisionPanel,
    trees: &HitboxTrees,
    view: &View,
    gizmos: &mut Gizmos<Nodes>,
) {
    let state = &panel.trees;
    for (tree, is_dynamic) in [(&**trees.dynamic_tree(), true), (&**trees.static_tree(), false)] {
        let level = state.levels[usize::from(!is_dynamic)];
        let shows_padding = state.shows_padding && is_dynamic;
        let mut drawn = 0;
        view.walk(tree, |child, depth| {
            match child {
                Child::Node(node) if level == Some(depth) => {
                    outline(gizmos, node.bounds(), color(depth))
                }
                Child::Object(object) if shows_padding => {
                    outline(gizmos, object.bounds, Color::WHITE);
                    outline(gizmos, object.padded, color(4));
                }
                _ => {
                    return drawn < MOST_BOXES
                        && (shows_padding || level.is_some_and(|level| depth < level));
                }
            }
            drawn += 1;
            drawn < MOST_BOXES && shows_padding
        });
    }
}
