//! Clicks and drags in the world, outside the panel.

use bevy::{ecs::system::SystemState, math::FloatOrd, prelude::*};
use bevy_egui::PrimaryEguiContext;
use bevy_hitbox::{Hit, Rewind, prelude::*};

use crate::{CollisionPanel, PanelView, egui};

/// A click within this many points of the last is on the same spot.
const SAME_SPOT: f32 = 3.0;

/// Where the last click was, whether it was a left one, and which of the things there it chose.
pub(crate) type State = Option<(egui::Pos2, bool, usize)>;

pub(crate) fn handle(context: &egui::Context, world: &mut World, panel: &mut CollisionPanel) {
    let pointer = context.input(|input| input.pointer.clone());
    let Some(now) = pointer.interact_pos() else { return };
    // Only the backdrop counts, and a drag belongs to where it began.
    let layer = context.layer_id_at(pointer.press_origin().unwrap_or(now));
    if layer.is_some_and(|layer| layer.order != egui::Order::Background)
        || context.egui_is_using_pointer()
    {
        return;
    }
    let ray_at = |world: &mut World, position: egui::Pos2| {
        ray(world, vec2(position.x, position.y) * context.zoom_factor())
    };

    if panel.view == PanelView::Probe {
        if let Some(start) = pointer.press_origin().filter(|_| pointer.primary_down())
            && let [Some(from), Some(to)] = [start, now]
                .map(|position| ray_at(world, position).and_then(|ray| point_on(world, ray)))
        {
            panel.probe.ends = Some((from.0, to.0, from.1));
        }
    } else if (pointer.primary_clicked() || pointer.secondary_clicked())
        && let Some(sight) = ray_at(world, now)
    {
        let is_left = pointer.primary_clicked();
        let last = panel.pointer.filter(|it| it.0.distance(now) <= SAME_SPOT && it.1 == is_left);
        let (targets, chosen) =
            (targets(world, sight), if is_left { &mut panel.selected } else { &mut panel.other });
        let turn = last.filter(|last| targets.get(last.2).is_some_and(|it| Some(it.0) == *chosen));
        let turn = turn.map_or(0, |last| (last.2 + 1) % targets.len());
        if let Some(&(entity, cell)) = targets.get(turn) {
            *chosen = Some(entity);
            panel.cell = cell.map(|cell| (entity, cell)).or(panel.cell);
        }
        panel.pointer = Some((now, is_left, turn));
    }
}

/// The entities on a ray in the step that is shown, each with its cell, in the order that clicks go through them.
fn targets(world: &mut World, sight: Sight) -> Vec<(Entity, Option<UVec3>)> {
    let Some(mut rewind) = world.get_resource_mut::<Rewind>() else {
        return hits(world, sight).iter().map(|hit| (hit.entity, hit.part.cell())).collect();
    };
    let hits = hits(rewind.world_mut(), sight);
    hits.iter().filter_map(|hit| Some((rewind.original(hit.entity)?, hit.part.cell()))).collect()
}

/// A ray into the world, and whether it is from a 2D camera.
type Sight = (Ray3d, bool);

/// Of the cameras under the pointer, a 3D one is preferred, since a 2D one over it only draws a HUD.
fn ray(world: &mut World, position: Vec2) -> Option<Sight> {
    let mut cameras =
        world.query::<(&Camera, &GlobalTransform, Has<Camera3d>, Has<PrimaryEguiContext>)>();
    let under_pointer = cameras.iter(world).filter(|(camera, ..)| {
        camera.is_active
            && camera.logical_viewport_rect().is_some_and(|rect| rect.contains(position))
    });
    let (camera, transform, is_3d, _) = under_pointer
        .max_by_key(|&(camera, _, is_3d, has_panel)| (is_3d, has_panel, -camera.order))?;
    Some((camera.viewport_to_world(transform, position).ok()?, !is_3d))
}

/// The nearest first, and of rectangles that lie on each other the smallest, with cells last. A cell that is not solid
/// hides no hitbox that is in it or just behind it. A cuboid that holds the camera is skipped.
fn hits(world: &mut World, (ray, is_2d): Sight) -> Vec<Hit> {
    let mut state = SystemState::<(HitboxQuery, Res<HitboxTrees>, Query<&TileGrid>)>::new(world);
    let Ok((hitboxes, trees, grids)) = state.get(world) else { return Vec::new() };
    let mut hits = hitboxes.ray_all(ray.origin, ray.direction, f32::INFINITY, &HitboxFilter::all());
    hits.retain(|hit| is_2d || !hit.started_inside());
    hits.sort_by_cached_key(|hit| {
        let tile = hit.part.cell().and_then(|cell| grids.get(hit.entity).ok()?.get(cell));
        let (depth, bounds) = match tile {
            Some(tile) if !is_2d && tile.solid().is_none() => (
                trees.grid_bounds(hit.entity, hit.part.cell()).map_or(0.0, |it| it.size().length()),
                None,
            ),
            Some(_) => (0.0, None),
            None => (0.0, trees.bounds(hit.entity)),
        };
        let area = bounds.map_or(f32::INFINITY, |it| it.size().xy().element_product());
        [hit.distance + depth, area].map(FloatOrd)
    });
    hits
}

/// The point that a ray shows, and whether it is 2D. In 3D it is just off the surface that the ray
/// hits, or else on the ground plane.
fn point_on(world: &mut World, (ray, is_2d): Sight) -> Option<(Vec3, bool)> {
    let point = if is_2d {
        ray.origin.with_z(0.0)
    } else if let Some(hit) = hits(world, (ray, is_2d)).first() {
        hit.point + hit.normal? * 0.01 * hit.distance
    } else {
        let distance = -ray.origin.y / ray.direction.y;
        (distance.is_finite() && distance > 0.0).then(|| ray.get_point(distance))?
    };
    Some((point, is_2d))
}
