//! What the picking backend tells Bevy of a pointer's ray.

use bevy::{
    camera::visibility::RenderLayers,
    picking::{
        backend::{
            HitData, PointerHits,
            ray::{RayId, RayMap},
        },
        pointer::PointerId,
    },
};
use bevy_hitbox::Part;

use crate::scene::*;

fn picking(plugin: HitboxPickingPlugin) -> Scene {
    let mut s = Scene::default();
    s.app
        .add_plugins((TransformPlugin, plugin))
        .init_resource::<RayMap>()
        .add_message::<PointerHits>();
    s
}

/// What a camera at z = 100 that looks down has under a pointer, nearest first.
fn point_at(s: &mut Scene, at: impl Pair) -> Vec<(Entity, HitData)> {
    let projection = OrthographicProjection { far: 1000.0, ..OrthographicProjection::default_3d() };
    let camera = (
        Camera::default(),
        Projection::from(projection),
        GlobalTransform::from_xyz(0.0, 0.0, 100.0),
    );
    let camera = s.step().world().spawn(camera).id();
    let ray = Ray3d::new(at.vec().extend(100.0), Dir3::NEG_Z);
    s.world().resource_mut::<RayMap>().map = [(RayId::new(camera, PointerId::Mouse), ray)].into();
    s.world().run_schedule(PreUpdate);
    s.world().resource_mut::<RayMap>().map.clear();
    let mut messages = s.world().resource_mut::<Messages<PointerHits>>();
    let mut picks = Vec::from_iter(messages.drain().flat_map(|it| it.picks));
    picks.sort_by(|a, b| a.1.depth.total_cmp(&b.1.depth));
    picks
}

fn depths(picks: &[(Entity, HitData)]) -> Vec<(Entity, f32)> {
    picks.iter().map(|(entity, hit)| (*entity, hit.depth)).collect()
}

#[test]
fn flat_hitboxes_are_picked_by_their_true_shapes_at_their_own_z() {
    let mut s = picking(default());
    let [back, front, _behind_the_camera] = [1.0, 5.0, 101.0]
        .map(|z| s.node((0, 0), (Hitbox::circle(10.0), Transform::from_xyz(0.0, 0.0, z))));
    let picks = point_at(&mut s, (3, 4));
    assert_eq!(depths(&picks), [(front, 95.0), (back, 99.0)]);
    assert_eq!(
        (picks[0].1.position, picks[0].1.normal),
        (Some(vec3(3.0, 4.0, 5.0)), Some(Vec3::Z))
    );
    assert!(point_at(&mut s, (8, 8)).is_empty());
}

#[test]
fn a_solid_shape_is_picked_at_its_surface_unless_the_camera_is_in_it() {
    let mut s = picking(default());
    let (ball, _room) =
        (s.node((0, 0), Hitbox::sphere(5.0)), s.node((0, 0), Hitbox::sphere(500.0)));
    assert_eq!(depths(&point_at(&mut s, (3, 0))), [(ball, 96.0)]);
}

#[test]
fn a_pick_has_the_cell_of_a_grid_in_2d_and_in_3d() {
    let mut flat = TileGrid::new(uvec2(4, 4), Vec2::splat(8.0)).unwrap();
    flat.fill(uvec2(0, 0), uvec2(3, 1), Tile::SOLID).unwrap();
    let mut voxels = TileGrid::new_3d(uvec3(4, 4, 4), Vec3::splat(8.0)).unwrap();
    voxels.fill(uvec3(0, 0, 0), uvec3(3, 1, 2), Tile::SOLID).unwrap();
    for (grid, cell, depth) in [(flat, uvec3(2, 1, 0), 100.0), (voxels, uvec3(2, 1, 2), 76.0)] {
        let mut s = picking(default());
        let grid = s.node((0, 0), grid);
        let picks = point_at(&mut s, (20, 12));
        assert_eq!(depths(&picks), [(grid, depth)]);
        assert_eq!(picks[0].1.extra_as::<Part>().unwrap().cell(), Some(cell));
        assert!(point_at(&mut s, (20, 20)).is_empty());
    }
}

#[test]
fn the_filter_and_the_cameras_render_layers_choose_what_is_picked() {
    let mut s = picking(HitboxPickingPlugin::new(HitboxFilter::solids()));
    let (wall, _trigger) = (s.wall((0, 0), (8, 8)), s.trigger((0, 0), (8, 8)));
    s.spawn((0, 0), (8, 8), (Solid::Static, RenderLayers::layer(3)));
    assert_eq!(depths(&point_at(&mut s, (0, 0))), [(wall, 100.0)]);
}

#[test]
fn what_the_camera_does_not_show_is_not_picked() {
    let mut s = picking(default());
    let [hidden, on_another_layer] =
        [s.node((0, 0), Visibility::Hidden), s.node((0, 0), RenderLayers::layer(3))];
    for hitbox in [Hitbox::circle(5.0), Hitbox::sphere(5.0)] {
        s.node((0, 0), (hitbox.clone(), Visibility::Hidden));
        s.node((0, 0), (hitbox.clone(), ChildOf(hidden)));
        s.node((0, 0), (hitbox.clone(), ChildOf(on_another_layer)));
        s.node((0, 0), (hitbox, Transform::from_xyz(0.0, 0.0, -910.0)));
    }
    let shown = s.node((0, 0), (Hitbox::sphere(1.0), Visibility::Visible, ChildOf(hidden)));
    let on_its_own_layer =
        s.node((0, 0), (Hitbox::circle(1.0), RenderLayers::layer(0), ChildOf(on_another_layer)));
    assert_eq!(depths(&point_at(&mut s, (0, 0))), [(shown, 99.0), (on_its_own_layer, 100.0)]);
}

#[test]
#[cfg(feature = "mesh")]
fn a_mesh_that_is_hidden_because_it_is_only_for_collision_is_picked() {
    let mut s = picking(default());
    s.app.init_resource::<Assets<Mesh>>().add_message::<AssetEvent<Mesh>>();
    let mesh = Mesh3d(s.world().resource_mut::<Assets<Mesh>>().add(Cuboid::from_length(2.0)));
    let collider = s.node((0, 0), (mesh, HitboxSceneRules::default().hiding(|_| true)));
    assert_eq!(depths(&point_at(&mut s, (0.5, 0))), [(collider, 99.0)]);
    assert_eq!(s.edit(collider).get(), Some(&Visibility::Hidden));
}
