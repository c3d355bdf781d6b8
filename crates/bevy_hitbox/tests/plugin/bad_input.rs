//! Numbers that no game means to write, in every component and function that takes one.

use bevy_hitbox::{
    explain,
    tree::{Padding, Upkeep},
};

use crate::scene::*;

const ODD: [f32; 11] = [
    f32::NAN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::MAX,
    1e38,
    -1e38,
    1e20,
    1e-42,
    0.0,
    -0.0,
    -7.0,
];

/// Each way to put a number into an entity.
const WAYS: [fn(&mut EntityWorldMut, f32); 27] = [
    |e, x| _ = e.insert(Hitbox::capsule_2d(x, 4.0).rotating()),
    |e, x| _ = e.insert(Hitbox::capsule(4.0, x).shrunk_by(1.0)),
    |e, x| _ = e.insert(Hitbox::polygon([Vec2::ZERO, vec2(x, 1.0), vec2(9.0, 9.0), vec2(-1.0, x)])),
    |e, x| _ = e.insert(Hitbox::polyline([vec2(-x, -1.0), vec2(x, 1.0), vec2(0.0, x)])),
    |e, x| _ = e.insert((MaxSlope::degrees(x), Hitbox::capsule_2d(4.0, 4.0), StepUp(x))),
    |e, x| _ = e.insert(FloorSnap(x)),
    |e, x| _ = e.insert(Hitbox::rectangle(x, 8.0)),
    |e, x| _ = e.insert(Hitbox::rectangle(x, x).rotating()),
    |e, x| _ = e.insert(Hitbox::cuboid(x, x, x)),
    |e, x| _ = e.insert(Hitbox::cuboid(8.0, 8.0, x).rotating()),
    |e, x| _ = e.insert(Hitbox::circle(x)),
    |e, x| _ = e.insert(Hitbox::sphere(x).shrunk_by(x)),
    |e, x| _ = e.insert(Hitbox::triangle(Vec2::ZERO, vec2(x, 0.0), vec2(0.0, x)).shrunk_by(1.0)),
    |e, x| _ = e.insert(Hitbox::rectangle(8.0, 8.0).with_offset(Vec3::splat(x))),
    |e, x| {
        _ = e.insert(Hitbox::compound(
            [x, -x].map(|x| Hitbox::rectangle(8.0, 8.0).with_offset(Vec3::X * x)),
        ))
    },
    |e, x| {
        _ = e.insert(
            Hitbox::compound([x, 4.0].map(|x| Hitbox::rectangle(x, 8.0))).shrunk_by_fraction(x),
        )
    },
    |e, x| e.get_mut::<Hitbox>().unwrap().set_size(Vec3::splat(x)),
    |e, x| e.get_mut::<Transform>().unwrap().translation.x = x,
    |e, x| e.get_mut::<Transform>().unwrap().translation = Vec3::splat(x),
    |e, x| e.get_mut::<Transform>().unwrap().scale = Vec3::splat(x),
    |e, x| {
        _ = e.insert((
            Hitbox::rectangle(8.0, 8.0).rotating(),
            Transform::from_rotation(Quat::from_xyzw(x, 0.0, x, x)),
        ))
    },
    |e, x| adopt(e, Transform::from_scale(vec3(x, 1.0, 1.0))),
    |e, x| adopt(e, Transform::from_xyz(x, x, x).with_scale(Vec3::splat(x))),
    |e, x| adopt(e, Transform::from_rotation(Quat::from_xyzw(x, x, 0.0, x))),
    |e, x| _ = e.insert((StepUp(x), CornerNudge(x), PushWeight(x))),
    |e, x| add_grid(e, Vec2::splat(x), Vec3::ZERO),
    |e, x| add_grid(e, Vec2::ONE, Vec3::splat(x)),
];

fn adopt(child: &mut EntityWorldMut, transform: Transform) {
    let parent = child.world_scope(|world| world.spawn(transform).id());
    child.insert(ChildOf(parent));
}

fn add_grid(entity: &mut EntityWorldMut, cell_size: Vec2, offset: Vec3) {
    if let Ok(mut grid) = TileGrid::new(uvec2(3, 3), cell_size) {
        grid.set(uvec2(1, 1), Tile::SOLID.with_layers(NEAR)).unwrap();
        assert!(grid.cell_at(offset).is_none_or(|cell| cell == UVec3::ZERO));
        entity.insert(grid.with_offset(offset));
    }
}

/// The layers of what the odd hitbox can meet, and of bystanders in the same place.
const NEAR: CollisionLayers = CollisionLayers::new(1, 1);
const APART: CollisionLayers = CollisionLayers::new(2, 2);

#[test]
fn an_odd_hitbox_harms_nothing_else() {
    let solids = [None, Some(Solid::Static), Some(Solid::Kinematic), Some(Solid::Dynamic)];
    for (solid, (index, way)) in
        solids.into_iter().flat_map(|solid| WAYS.iter().enumerate().map(move |way| (solid, way)))
    {
        let mut scenes = [Scene::default(), Scene::default()];
        for (x, exact) in ODD.into_iter().flat_map(|x| [(x, 0), (x, 1)]) {
            println!("{solid:?}, way {index}, {x}, exact: {exact}");
            let s = &mut scenes[exact];
            let [near, bystander] = [NEAR, APART].map(|layers| {
                s.spawn((16, 2), (8, 4), (Solid::Static, layers));
                s.node((4, 4), (Hitbox::circle(6.0), Swept, layers));
                s.spawn((0, -8), (200, 16), (Solid::Static, layers));
                s.spawn((-4, 8), (16, 16), (Solid::Dynamic, Swept, layers))
            });
            let odd = s.spawn((8, 4), (8, 8), (Swept, NEAR));
            solid.inspect(|&solid| _ = s.edit(odd).insert(solid));
            way(&mut s.step().edit(odd), x);
            let is_nan =
                |s: &mut Scene, e| s.edit(e).get::<Transform>().unwrap().translation.is_nan();
            let was_nan = is_nan(s, odd);
            for step in 1..4 {
                s.shift(odd, (3, -3)).shift(near, (3, -3));
                assert_eq!(s.go(bystander, (-1, -3)), (-4.0 - step as f32, 8.0));
                assert!(s.at(near).vec().is_finite() && is_nan(s, odd) == was_nan);
                let has_nan = |e: &CollisionEvent| {
                    e.point.is_nan() || e.normal.is_nan() || (e.depth + e.fraction).is_nan()
                };
                assert_eq!(s.events.iter().find(|event| has_nan(event)), None);
            }
            assert!(
                !explain(s.world(), odd, near).describe(|entity| entity.to_string()).is_empty()
            );
            let trees = s.world().resource::<HitboxTrees>();
            assert_eq!(
                [trees.static_tree().validate(), trees.dynamic_tree().validate()],
                [Ok(()), Ok(())]
            );
            let (starts, ends) = s.clear().step().totals;
            assert_eq!(starts, ends);
        }
    }
}

#[test]
fn a_query_with_odd_numbers_ends_and_gives_no_nan() {
    let mut s = Scene::default();
    s.floor();
    s.wall((20, 0), (8, 100));
    s.node((-20, 9), (Hitbox::circle(4.0), Solid::Static));
    s.node((5, 9), Hitbox::triangle(Vec2::ZERO, Vec2::X, Vec2::Y));
    let (all, numbers) = (HitboxFilter::all(), [&ODD[..], &[5.0]].concat());
    let pairs = || numbers.iter().flat_map(|&a| numbers.iter().map(move |&b| (a, b)));
    s.step().ask(|q| {
        for ((at, size), (way, reach)) in
            pairs().flat_map(|first| pairs().map(move |second| (first, second)))
        {
            let case = format!("{at} {size} {way} {reach}");
            let (at, size, way) = (vec2(at, 9.0), vec2(size, 2.0), vec2(way, way / 2.0));
            let hits = [
                q.ray(at, way, reach, &all),
                q.cast_box(at, size, way, reach, &all),
                q.nearest(at, reach, &all),
            ];
            for hit in hits.into_iter().flatten().chain(q.ray_all(at, way, reach, &all)) {
                let is_nan = hit.distance.is_nan()
                    || hit.point.is_nan()
                    || hit.normal.is_some_and(Vec2::is_nan);
                assert!(at.is_finite() && !is_nan, "{case}: {hit:?}");
            }
            assert_eq!(q.ray_any(at, way, reach, &all), hits[0].is_some(), "{case}");
            if reach == 5.0 {
                let finds =
                    !q.at_point(at, &all).is_empty() || !q.in_box(at, size, &all).is_empty();
                assert!(at.is_finite() || !finds && !q.fits(at, size, &all), "{case}");
                for response in [Response::Slide, Response::Bounce, Response::Cross] {
                    let moved = q.move_box(at, size, way, &all, |_, _| response);
                    assert_eq!(moved.center.is_finite(), at.is_finite(), "{case}");
                }
            }
        }
    });
}

#[test]
fn odd_settings_change_no_result() {
    for x in ODD {
        let mut s = Scene::default();
        let boxes = Vec::from_iter((0..40).map(|i| s.trigger((i * 10, 0), (8, 8))));
        let mut trees = s.world().resource_mut::<HitboxTrees>();
        trees.upkeep = Upkeep::default().with_budget(x).with_tolerance(x);
        trees.set_padding(Padding::Relative(x));
        s.step();
        (0..39).for_each(|_| _ = s.go(boxes[0], (10, 0)));
        assert_eq!(s.totals, (39, 38), "{x}");
    }
}
