//! A backend for `bevy_picking`.

use std::iter;

use bevy::{
    camera::visibility::{RenderLayers, VisibilityClass},
    ecs::{entity::EntityHashSet, system::SystemParam},
    picking::{
        PickingSystems,
        backend::{HitData, PointerHits, ray::RayMap},
    },
    prelude::*,
};

use crate::{
    Hit, HitboxFilter, HitboxQuery, HitboxTrees, components::hitbox::StandsIn,
    frame::parent_chain::DEEPEST,
};

/// Makes Bevy's pointer events work on hitboxes and grids.
///
/// A hit has the point in the world, and as its [`extra`](HitData::extra_as) the [`Part`](crate::Part) or cell. A 2D
/// hitbox lies at the z of its entity. A 3D one that the camera is in is not picked, and neither is one that is
/// hidden, past the far plane or on another render layer.
#[derive(Clone, Debug, Default)]
pub struct HitboxPickingPlugin {
    filter: HitboxFilter<'static>,
}

impl HitboxPickingPlugin {
    /// Picks only the hitboxes and tiles that pass a filter. By default it picks all.
    pub fn new(filter: HitboxFilter<'static>) -> Self {
        Self { filter }
    }
}

#[derive(Resource)]
struct Picked(HitboxFilter<'static>);

impl Plugin for HitboxPickingPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(Picked(self.filter.clone()))
            .add_systems(PreUpdate, pick.in_set(PickingSystems::Backend));
    }
}

/// What decides whether an entity is drawn. A hitbox that draws nothing itself goes by what it is a child of.
#[derive(SystemParam)]
struct Looks<'w, 's> {
    parents: Query<'w, 's, &'static ChildOf>,
    visibilities: Query<'w, 's, &'static Visibility, Without<StandsIn>>,
    layers: Query<'w, 's, &'static RenderLayers>,
    drawn: Query<'w, 's, (), Or<(With<VisibilityClass>, With<RenderLayers>)>>,
}

impl Looks<'_, '_> {
    fn is_shown(&self, entity: Entity, camera: Entity) -> bool {
        let lineage =
            || iter::once(entity).chain(self.parents.iter_ancestors(entity)).take(DEEPEST);
        let mut visibilities = lineage().filter_map(|it| self.visibilities.get(it).ok());
        let drawn = lineage().find(|&it| self.drawn.contains(it)).unwrap_or(entity);
        let layers_of = |entity| self.layers.get(entity).unwrap_or_default();
        visibilities.find(|&&it| it != Visibility::Inherited) != Some(&Visibility::Hidden)
            && layers_of(camera).intersects(layers_of(drawn))
    }
}

fn pick(
    rays: Res<RayMap>,
    picked: Res<Picked>,
    hitboxes: HitboxQuery,
    trees: Res<HitboxTrees>,
    cameras: Query<(&Camera, Option<&Projection>, &GlobalTransform)>,
    places: Query<&GlobalTransform>,
    looks: Looks,
    mut messages: MessageWriter<PointerHits>,
) {
    for (id, ray) in rays.iter() {
        let Ok((camera, projection, eye)) = cameras.get(id.camera) else { continue };
        let far = projection.map_or(f32::INFINITY, |projection| projection.far());
        let is_in_view = |hit: &Hit| (hit.point - eye.translation()).dot(*eye.forward()) <= far;
        let (mut listed, mut picks) = (EntityHashSet::default(), Vec::new());
        for hit in hitboxes.ray_all(ray.origin, ray.direction, f32::INFINITY, &picked.0) {
            let entity = hit.entity;
            if listed.contains(&entity) || !looks.is_shown(entity, id.camera) {
                continue;
            }
            let hit = if trees.store.all_of(entity).any(|body| body.placed().is_rectangle()) {
                let z = places.get(entity).map_or(0.0, |place| place.translation().z);
                hit_in_plane(entity, z, ray, &hitboxes, &picked.0)
            } else {
                Some(hit).filter(|hit| !hit.started_inside())
            };
            if let Some(Hit { distance, point, normal, part, .. }) = hit.filter(is_in_view) {
                listed.insert(entity);
                let data = HitData::new_with_extra(id.camera, distance, Some(point), normal, part);
                picks.push((entity, data));
            }
        }
        if !picks.is_empty() {
            messages.write(PointerHits::new(id.pointer, picks, camera.order as f32));
        }
    }
}

/// To a query, a 2D hitbox spans all of z. To a pointer it is flat.
fn hit_in_plane(
    entity: Entity,
    z: f32,
    ray: &Ray3d,
    hitboxes: &HitboxQuery,
    filter: &HitboxFilter,
) -> Option<Hit> {
    let distance = Some((z - ray.origin.z) / ray.direction.z).filter(|&it| it >= 0.0)?;
    let (point, is_it) = (ray.get_point(distance).with_z(z), |other| other == entity);
    let hit = hitboxes.ray(point, Vec3::ZERO, 0.0, &filter.clone().matching(&is_it))?;
    Some(Hit { distance, point, normal: Some(Vec3::ZERO.with_z(-ray.direction.z.signum())), ..hit })
}
