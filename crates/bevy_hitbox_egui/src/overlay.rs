//! What the panel draws in the world.

use bevy::{gizmos::GizmoMeshSystems, prelude::*};
use bevy_hitbox::{
    gizmos::{View, outline},
    prelude::*,
    tree::Child,
};

use crate::{CollisionPanel, PanelView};

/// The most boxes of one tree that are drawn. More would cost time and show nothing.
pub(crate) const MOST_BOXES: usize = 1500;

/// From the palette of Okabe and Ito, like the hitboxes' own colours.
pub(crate) const COLORS: [[u8; 3]; 6] =
    [[230, 159, 0], [86, 180, 233], [0, 158, 115], [240, 228, 66], [204, 121, 167], [213, 94, 0]];

fn color(index: usize) -> Color {
    Color::srgb_u8(COLORS[index % 6][0], COLORS[index % 6][1], COLORS[index % 6][2])
}

/// Thin lines, for the nodes of the trees.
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
                .before(crate::views::events::record),
        );
}

fn draw(
    panel: Res<CollisionPanel>,
    trees: Res<HitboxTrees>,
    cameras: Query<(&Camera, &GlobalTransform)>,
    mut nodes: Gizmos<Nodes>,
    mut highlights: Gizmos<Highlights>,
) {
    if !panel.was_shown {
        return;
    }
    match panel.view {
        PanelView::Trees => draw_trees(&panel, &trees, &View::of(cameras), &mut nodes),
        PanelView::Probe => {
            let probe = &panel.probe;
            probe
                .visited
                .iter()
                .take(MOST_BOXES)
                .for_each(|&bounds| outline(&mut nodes, bounds, color(4)));
            for bounds in
                probe.hits.iter().take(MOST_BOXES).filter_map(|&(entity, _)| trees.bounds(entity))
            {
                outline(&mut highlights, bounds, color(0));
            }
            match (probe.region(), probe.ends) {
                (Some(region), _) => outline(&mut highlights, region, Color::WHITE),
                (None, Some((from, to, _))) => _ = highlights.arrow(from, to, Color::WHITE),
                _ => {}
            }
        }
        _ => {}
    }
    let other = panel.other.filter(|_| panel.view == PanelView::Explain);
    let [selected, other] = [panel.selected, other].map(|entity| trees.bounds(entity?));
    for (bounds, color) in [(selected, color(0)), (other, color(4)), (panel.hovered, Color::WHITE)]
    {
        bounds.into_iter().for_each(|bounds| outline(&mut highlights, bounds, color));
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
