//! A ray or a box that is dragged in the world, with the nodes that it visits and what it hits.

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_hitbox::{
    Bounds,
    prelude::*,
    tree::{Cast, Next, Vector},
};

use super::entity_list;
use crate::{CollisionPanel, egui, names};

#[derive(Default)]
pub(crate) struct State {
    is_box: bool,
    /// Where the drag began and where it is, and whether that is in 2D.
    pub(crate) ends: Option<(Vec3, Vec3, bool)>,
    pub(crate) visited: Vec<Bounds>,
    /// Each hitbox that is found, and for a ray its distance.
    pub(crate) hits: Vec<(Entity, Option<f32>)>,
}

impl State {
    /// The dragged box, if it is a box that is dragged.
    pub(crate) fn region(&self) -> Option<Bounds> {
        let (from, to, is_2d) = self.ends.filter(|_| self.is_box)?;
        let region = Bounds::from_corners(from, to);
        Some(if is_2d { region.to_rectangle() } else { region })
    }

    fn run<V: Vector>(
        &mut self,
        from: Vec3,
        to: Vec3,
        hitboxes: &HitboxQuery,
        trees: &HitboxTrees,
    ) {
        let (all, [start, along]) = (HitboxFilter::all(), [from, to - from].map(V::from_3d));
        let cast = if let Some(region) = self.region() {
            let found = hitboxes.in_box(V::from_3d(region.center()), along, &all);
            self.hits = found.into_iter().map(|entity| (entity, None)).collect();
            Cast::bounds(region, Vec3::ZERO)
        } else {
            let found = hitboxes.ray_all(start, along, from.distance(to), &all);
            self.hits = found.into_iter().map(|hit| (hit.entity, Some(hit.distance))).collect();
            Cast::ray(start, along).within(1.0)
        };
        self.visited.clear();
        for tree in [&**trees.dynamic_tree(), trees.static_tree()] {
            self.visited.extend(tree.root().map(|root| root.bounds()));
            tree.trace(&cast, |node| self.visited.push(node), |_, _| Next::Continue);
        }
    }
}

pub(crate) fn show(ui: &mut egui::Ui, world: &mut World, panel: &mut CollisionPanel) {
    let state = &mut panel.probe;
    ui.horizontal(|ui| {
        ui.radio_value(&mut state.is_box, false, "Ray");
        ui.radio_value(&mut state.is_box, true, "Box");
        ui.label("Drag in the world.");
    });
    let mut parameters = SystemState::<(HitboxQuery, Res<HitboxTrees>)>::new(world);
    let (Some((from, to, is_2d)), Ok((hitboxes, trees))) = (state.ends, parameters.get(world))
    else {
        return;
    };
    let run = if is_2d { State::run::<Vec2> } else { State::run::<Vec3> };
    run(state, from, to, &hitboxes, &trees);

    ui.separator();
    ui.strong(format!("Nodes visited: {}. Hits: {}.", state.visited.len(), state.hits.len()));
    let hits = std::mem::take(&mut state.hits);
    let remark = |distance: Option<f32>| {
        distance.map(|distance| format!("at {}", names::number(distance))).unwrap_or_default()
    };
    entity_list(
        ui,
        world,
        panel,
        hits.iter().map(|&(entity, distance)| (entity, remark(distance))),
    );
    panel.probe.hits = hits;
}
