//! A ray or a box that is dragged in the world, with the nodes that it visits and what it hits.

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_hitbox::{
    Bounds, Part,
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
    pub(crate) hits: Vec<Found>,
}

pub(crate) struct Found {
    pub(crate) entity: Entity,
    pub(crate) part: Option<Part>,
    /// Along a ray.
    distance: Option<f32>,
}

impl State {
    /// The dragged box, if it is a box that is dragged.
    pub(crate) fn region(&self) -> Option<Bounds> {
        let (from, to, is_2d) = self.ends.filter(|_| self.is_box)?;
        let region = Bounds::from_corners(from, to);
        Some(if is_2d { region.to_rectangle() } else { region })
    }

    fn run<V: Vector>(&mut self, from: Vec3, to: Vec3, hitboxes: &HitboxQuery, world: &World) {
        let (all, [start, along]) = (HitboxFilter::all(), [from, to - from].map(V::from_3d));
        let cast = if let Some(region) = self.region() {
            let found = hitboxes.in_box(V::from_3d(region.center()), along, &all);
            self.hits = with_cells(found, region, hitboxes, world);
            Cast::bounds(region, Vec3::ZERO)
        } else {
            let found = hitboxes.ray_all(start, along, from.distance(to), &all);
            self.hits = found
                .into_iter()
                .map(|hit| Found {
                    entity: hit.entity,
                    part: Some(hit.part),
                    distance: Some(hit.distance),
                })
                .collect();
            Cast::ray(start, along).within(1.0)
        };
        let trees = world.resource::<HitboxTrees>();
        self.visited.clear();
        for tree in [&**trees.dynamic_tree(), trees.static_tree()] {
            self.visited.extend(tree.root().map(|root| root.bounds()));
            tree.trace(&cast, |node| self.visited.push(node), |_, _| Next::Continue);
        }
    }
}

/// Puts a cell for each of its tiles in a region in place of a grid.
fn with_cells(
    entities: Vec<Entity>,
    region: Bounds,
    hitboxes: &HitboxQuery,
    world: &World,
) -> Vec<Found> {
    let (mut cells, mut tiles) = (Vec::new(), Vec::new());
    if entities.iter().any(|&entity| world.get::<TileGrid>(entity).is_some()) {
        let Vec3 { x, y, z } = region.size();
        let shape =
            if region.is_rectangle() { Hitbox::rectangle(x, y) } else { Hitbox::cuboid(x, y, z) };
        for it in hitboxes.overlaps(
            &shape,
            Transform::from_translation(region.center()),
            &HitboxFilter::all(),
        ) {
            let tile = it.part.cell().and_then(|cell| world.get::<TileGrid>(it.entity)?.get(cell));
            if tile.is_some() && !tiles.contains(&(it.entity, tile)) {
                tiles.push((it.entity, tile));
                cells.push(Found { entity: it.entity, part: Some(it.part), distance: None });
            }
        }
    }
    let others = entities.into_iter().filter(|&entity| tiles.iter().all(|it| it.0 != entity));
    cells
        .into_iter()
        .chain(others.map(|entity| Found { entity, part: None, distance: None }))
        .collect()
}

pub(crate) fn show(ui: &mut egui::Ui, world: &mut World, panel: &mut CollisionPanel) {
    let state = &mut panel.probe;
    ui.horizontal(|ui| {
        ui.radio_value(&mut state.is_box, false, "Ray");
        ui.radio_value(&mut state.is_box, true, "Box");
        ui.label("Drag in the world.");
    });
    let mut parameters = SystemState::<HitboxQuery>::new(world);
    let (Some((from, to, is_2d)), Ok(hitboxes)) = (state.ends, parameters.get(world)) else {
        return;
    };
    let run = if is_2d { State::run::<Vec2> } else { State::run::<Vec3> };
    run(state, from, to, &hitboxes, world);

    ui.separator();
    ui.strong(format!("Nodes visited: {}. Hits: {}.", state.visited.len(), state.hits.len()));
    let hits = std::mem::take(&mut state.hits);
    let remark = |it: &Found| {
        let distance =
            it.distance.map_or("in the box".into(), |it| format!("at {}", names::number(it)));
        distance + &it.part.map(|part| names::part(world, it.entity, part)).unwrap_or_default()
    };
    entity_list(ui, world, panel, hits.iter().map(|it| (it.entity, remark(it))));
    panel.probe.hits = hits;
}
