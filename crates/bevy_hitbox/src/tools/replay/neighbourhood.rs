//! The entities round a body, and the parts of them that are near it.

use std::{collections::BTreeMap, sync::Arc};

use bevy::{ecs::entity::EntityHashMap, math::Affine3A, prelude::*};
use hitbox_core::bounds::bounds_around;

use super::{Items, items};
use crate::{
    Bounds, Hitbox, TileGrid, TraceEntry,
    components::hitbox::Form,
    frame::{Frame, add_figures, hull, is_finite},
    tools::recorder::{
        components::Components,
        scene::{Index, Scene},
    },
};

/// A test has no more entities than this.
pub(super) const MOST_ENTITIES: usize = 200;

/// A polyline or a mesh of no more vertices than this is kept whole.
const FEW_CORNERS: usize = 16;

/// Where each hitbox and grid is in some scenes.
pub(super) struct Survey<'a> {
    scenes: &'a [&'a Scene],
    /// The box round all its places, and for a dynamic solid that with room for its help.
    reaches: Vec<(Index, Bounds, Option<Bounds>)>,
}

/// The places that a test has, each with the region of its own space that matters.
#[derive(PartialEq)]
pub(super) struct Neighbourhood(BTreeMap<Index, Option<Bounds>>);

impl<'a> Survey<'a> {
    /// The last scene is the latest. The entries have the corners of the paths between them.
    pub(super) fn new<'b>(
        scenes: &'a [&'a Scene],
        entries: impl Iterator<Item = &'b (Entity, TraceEntry)>,
    ) -> Self {
        let mut ways = EntityHashMap::<Bounds>::default();
        for &(entity, entry) in entries {
            let stretch = bounds_around(&[entry.from, entry.to]);
            ways.entry(entity).and_modify(|way| *way = way.union(&stretch)).or_insert(stretch);
        }
        let place = |scene: &Scene, index| {
            let (bounds, entity) = (bounds(scene, index)?, scene.at(index)?.0.entity);
            let Some(way) = ways.get(&entity) else { return Some(bounds) };
            let at = scene.position(entity)?;
            let (min, max) = (bounds.min + (way.min - at), bounds.max + (way.max - at));
            Some(bounds.union(&Bounds { min, max }))
        };
        let reach = |index| {
            let places = scenes.iter().filter_map(|scene| place(scene, index));
            let reach = places.reduce(|a, b| a.union(&b))?;
            let mut all = scenes.iter().filter_map(|scene| scene.at(index));
            let dynamic = all.find(|(components, _)| components.is_dynamic());
            Some((index, reach, dynamic.map(|(components, _)| with_room(reach, components))))
        };
        let indices = scenes.last().map_or(0..0, |scene| scene.indices());
        Self { scenes, reaches: indices.filter_map(reach).collect() }
    }

    /// What is near a body, and near the dynamic solids among those, for so many rings. There is none if that is too much.
    pub(super) fn around(&self, body: &Components, rings: usize) -> Option<Neighbourhood> {
        let own = self.reaches.iter().find(|it| it.0 == body.entity.index_u32())?;
        let (mut regions, mut near) =
            (vec![(own.0, with_room(own.1, body))], BTreeMap::<Index, Bounds>::new());
        let mut done = 0;
        for _ in 0..rings {
            for (_, region) in
                regions.clone().into_iter().skip(std::mem::replace(&mut done, regions.len()))
            {
                for &(index, _, room) in self.reaches.iter().filter(|it| it.1.touches(&region)) {
                    let is_new = !near.contains_key(&index) && index != own.0;
                    regions.extend(room.filter(|_| is_new).map(|room| (index, room)));
                    near.entry(index).and_modify(|all| *all = all.union(&region)).or_insert(region);
                }
                if near.len() > MOST_ENTITIES {
                    return None;
                }
            }
        }
        let mut places = BTreeMap::new();
        for (&index, &region) in &near {
            let local = self.scenes.iter().filter_map(|scene| in_own_space(region, scene, index));
            places.insert(index, local.reduce(|a, b| a.union(&b)));
            for scene in self.scenes {
                let entity = scene.at(index).map(|it| it.0.entity);
                for ancestor in entity.into_iter().flat_map(|it| scene.ancestors(it)) {
                    places.entry(ancestor.index_u32()).or_insert(None);
                }
            }
        }
        (places.len() <= MOST_ENTITIES).then_some(Neighbourhood(places))
    }
}

impl Neighbourhood {
    pub(super) fn indices(&self) -> impl Iterator<Item = Index> {
        self.0.keys().copied()
    }

    /// Its entities in a scene, without what is far of their grids, polylines and meshes.
    pub(super) fn items(&self, scene: &Scene) -> Items {
        let mut items = items(scene, self.indices());
        for (item, region) in items.iter_mut().zip(self.0.values()) {
            let Some((item, region)) = item.as_mut().zip(*region) else { continue };
            let components = Arc::make_mut(&mut item.components);
            if let Some(grid) = &mut components.grid {
                **grid = crop_grid(grid, region);
            }
            if components.settings.solid != Some(crate::Solid::Dynamic) {
                components
                    .settings
                    .hitbox
                    .iter_mut()
                    .for_each(|hitbox| crop_hitbox(hitbox, region));
            }
        }
        items
    }
}

fn bounds(scene: &Scene, index: Index) -> Option<Bounds> {
    let (components, transform) = scene.at(index)?;
    let (grid, mut figures) =
        (components.grid.as_deref().map(TileGrid::hull), smallvec::SmallVec::<[_; 1]>::new());
    for hitbox in components.settings.hitbox.iter().chain(&grid) {
        add_figures(hitbox, transform, scene.chain_above(components.entity).as_ref(), &mut figures);
    }
    (!figures.is_empty() && figures.iter().all(|it| is_finite(&it.figure)))
        .then(|| hull(&figures).bounds())
}

/// A body's reach, with as much round it as its help and a push-out can look at.
fn with_room(reach: Bounds, body: &Components) -> Bounds {
    let settings = &body.settings;
    let helps = [
        settings.step_up.map(|it| it.0),
        settings.floor_snap.map(|it| it.0),
        settings.corner_nudge.map(|it| it.0),
        settings.corner_forgiveness.map(|it| it.0),
    ];
    let room = helps.into_iter().flatten().fold(reach.size().min_element() / 2.0, f32::max);
    reach.grown(Vec3::splat(room))
}

/// There is none under a scale of zero.
fn in_own_space(region: Bounds, scene: &Scene, index: Index) -> Option<Bounds> {
    let (components, transform) = scene.at(index)?;
    let (parents, is_2d) = (scene.chain_above(components.entity), components.is_2d()?);
    let frame = Frame::new(transform, parents.as_ref(), is_2d);
    let [x, y, z] = Vec3::AXES.map(|axis| frame.turn(axis));
    let axes = Mat3::from_cols(x, y, if is_2d { Vec3::Z } else { z });
    let to_own = Affine3A::from_mat3_translation(axes, frame.position()).inverse();
    let flat = |corner: Vec3| if is_2d { corner.with_z(0.0) } else { corner };
    let corner = |bits: u8| {
        let is_high = BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
        to_own.transform_point3(flat(Vec3::select(is_high, region.max, region.min)))
    };
    let own = bounds_around(&[0, 1, 2, 3, 4, 5, 6, 7].map(corner));
    own.is_finite().then(|| if is_2d { own.to_rectangle() } else { own })
}

/// It keeps one more cell on each side, since the top of a ladder depends on the next.
fn crop_grid(grid: &TileGrid, region: Bounds) -> TileGrid {
    let cell =
        |corner: Vec3, more: f32| ((corner - grid.offset()) / grid.cell_size() + more).as_uvec3();
    grid.cropped(cell(region.min, -1.0), cell(region.max, 1.0))
}

fn crop_hitbox(hitbox: &mut Hitbox, region: Bounds) {
    let Some(composite) = hitbox.composite().filter(|it| it.vertices.len() > FEW_CORNERS) else {
        return;
    };
    let (vertices, offset) = (&composite.vertices, hitbox.offset());
    let is_near = |corners: &[Vec3]| {
        let Bounds { min, max } = bounds_around(corners);
        Bounds { min: min + offset, max: max + offset }.touches(&region)
    };
    // What has nothing near keeps a piece, so that it is still a valid shape.
    hitbox.form = match hitbox.form {
        Form::Polyline(_) => {
            let first = vertices.windows(2).position(is_near).unwrap_or(0);
            let last = vertices.windows(2).rposition(is_near).unwrap_or(0);
            Hitbox::polyline(vertices[first..=last + 1].iter().map(|it| it.xy())).form
        }
        Form::TriangleMesh(_) => {
            let all =
                composite.triangles().iter().map(|it| it.map(|index| vertices[index as usize]));
            let mut near = Vec::from_iter(all.clone().filter(|corners| is_near(corners)));
            near.extend(all.take(usize::from(near.is_empty())));
            let triangles =
                (0..near.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner));
            Hitbox::triangle_mesh(near.into_flattened(), triangles).form
        }
        _ => return,
    };
}
