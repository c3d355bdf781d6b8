//! Clicks and drags in the world, outside the panel.

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_egui::PrimaryEguiContext;
use bevy_hitbox::{Hit, prelude::*};

use crate::{CollisionPanel, PanelView, egui};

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
        && let Some(hit) = ray_at(world, now).and_then(|ray| pick(world, ray))
    {
        *if pointer.primary_clicked() { &mut panel.selected } else { &mut panel.other } =
            Some(hit.entity);
    }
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

/// The nearest hitbox on a ray, and of rectangles that lie on each other the smallest. A cuboid that
/// holds the camera is skipped.
fn pick(world: &mut World, (ray, is_2d): Sight) -> Option<Hit> {
    let mut state = SystemState::<(HitboxQuery, Res<HitboxTrees>)>::new(world);
    let (hitboxes, trees) = state.get(world).ok()?;
    let hits = hitboxes.ray_all(ray.origin, ray.direction, f32::INFINITY, &HitboxFilter::all());
    let key = |hit: &Hit| {
        (hit.distance, trees.bounds(hit.entity).map(|bounds| bounds.size().xy().element_product()))
    };
    hits.into_iter()
        .filter(|hit| is_2d || !hit.started_inside())
        .reduce(|best, hit| if key(&hit) < key(&best) { hit } else { best })
}

/// The point that a ray shows, and whether it is 2D. In 3D it is just off the surface that the ray
/// hits, or else on the ground plane.
fn point_on(world: &mut World, (ray, is_2d): Sight) -> Option<(Vec3, bool)> {
    let point = if is_2d {
        ray.origin.with_z(0.0)
    } else if let Some(hit) = pick(world, (ray, is_2d)) {
        hit.point + hit.normal? * 0.01 * hit.distance
    } else {
        let distance = -ray.origin.y / ray.direction.y;
        (distance.is_finite() && distance > 0.0).then(|| ray.get_point(distance))?
    };
    Some((point, is_2d))
}
