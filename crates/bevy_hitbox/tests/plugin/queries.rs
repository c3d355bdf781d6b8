use bevy::ecs::system::RunSystemOnce;
use fastrand::Rng;

use crate::scene::*;

fn all() -> HitboxFilter<'static> {
    HitboxFilter::all()
}

#[test]
fn a_box_fits_under_a_ceiling_only_if_it_is_low_enough() {
    each_unswept(|s| {
        s.wall((0, -1), (100, 2));
        s.wall((0, 14), (100, 4));
        s.trigger((0, 6), (4, 4));
        s.spawn((0, 6), (40, 1), (Solid::Static, OneWay::default()));
        assert!(s.step().ask(|q| !q.fits(vec2(0.0, 8.0), vec2(8.0, 16.0), &all())
            && q.fits(vec2(0.0, 6.0), vec2(8.0, 12.0), &all())));
    });
}

#[test]
fn what_an_observer_despawns_is_gone_from_queries_at_once() {
    each_unswept(|s| {
        let (a, b) = (s.trigger((0, 0), (10, 10)), s.trigger((4, 0), (10, 10)));
        s.edit(b).observe(despawn_self);
        assert_eq!(s.step().ask(|q| q.in_box(Vec2::ZERO, Vec2::splat(50.0), &all())), [a]);
    });
}

#[test]
fn a_negative_size_counts_by_absolute_value() {
    each_unswept(|s| {
        let (e, center) = (s.trigger((-15, 0), (4, 4)), s.mirror(vec2(-10.0, 0.0)));
        assert_eq!(s.step().ask(|q| q.in_box(center, vec2(-20.0, 10.0), &all())), [e]);
    });
}

#[test]
fn a_ray_from_inside_says_so_and_has_no_normal() {
    each_unswept(|s| {
        s.trigger((0, 0), (10, 10));
        for direction in [Vec2::X, Vec2::ZERO] {
            let hit = s.step().ask(|q| q.ray(Vec2::X, direction, 100.0, &all())).unwrap();
            assert_eq!(
                (hit.distance, hit.started_inside(), hit.normal, hit.point),
                (0.0, true, None, Vec2::X)
            );
        }
    });
}

#[test]
fn a_ray_from_a_surface_hits_it_only_when_heading_in() {
    let mut s = Scene::default();
    s.floor();
    let [down, up] = [Dir2::NEG_Y, Dir2::Y]
        .map(|direction| s.step().ask(|q| q.ray(Vec2::ZERO, direction, 1.0, &all())));
    assert_eq!(
        (down.map(|hit| (hit.distance, hit.normal)), up),
        (Some((0.0, Some(Vec2::Y))), None)
    );
}

#[test]
fn rays_along_faces_and_seams_hit_and_box_casts_slide() {
    each_unswept(|s| {
        s.wall((0, 0), (10, 10));
        s.wall((0, 110), (10, 10));
        s.wall((0, 120), (10, 10));
        s.step().ask(|q| {
            for y in [5.0, -5.0, 115.0] {
                let hit = q.ray(vec2(-10.0, y), Dir2::X, f32::INFINITY, &all()).unwrap();
                assert_eq!(
                    (hit.distance, hit.point, hit.normal),
                    (5.0, vec2(-5.0, y), Some(Vec2::NEG_X))
                );
            }
            assert_eq!(
                q.cast_box(vec2(-10.0, 6.0), Vec2::splat(2.0), Dir2::X, 100.0, &all()),
                None
            );
        });
    });
}

#[test]
fn a_ray_along_an_axis_misses_what_is_beside_it() {
    each_unswept(|s| {
        s.trigger((20, 10), (2, 2));
        let [beside, below] = [5.0, 20.0].map(|x| s.mirror(vec2(x, 0.0)));
        s.step().ask(|q| {
            assert_eq!(q.ray(beside, Dir2::Y, 100.0, &all()), None);
            let hit = q.ray(below.extend(0.0), Dir3::Y, 9.0, &all()).unwrap();
            assert_eq!((hit.distance, hit.normal), (9.0, Some(Vec3::NEG_Y)));
        });
    });
}

#[test]
fn a_ray_into_a_seam_at_a_slant_gets_the_floors_normal() {
    each_unswept(|s| {
        for x in [-8, 8] {
            s.wall((x, -8), (16, 16));
        }
        for from in
            [vec2(-4.0, 4.0), vec2(4.0, 4.0), vec2(-8.0, 2.0), vec2(-3.0, 4.0), vec2(7.0, 0.3)]
        {
            assert_eq!(
                s.step().ask(|q| q.ray(from, -from, 100.0, &all())).unwrap().normal,
                Some(Vec2::Y),
                "{from}"
            );
        }
    });
}

#[test]
fn a_hitbox_spawned_this_frame_is_found_after_one_refresh() {
    let mut s = Scene::default();
    let spawn = |mut commands: Commands| _ = commands.spawn(Hitbox::rectangle(2.0, 2.0));
    let ask = |hitboxes: HitboxQuery, mut transforms: Query<&mut Transform>| {
        for entity in hitboxes.at_point(Vec2::ZERO, &all()) {
            transforms.get_mut(entity).unwrap().translation.z = 7.0;
        }
    };
    s.app.add_systems(Update, (spawn, refresh_hitboxes, ask).chain());
    assert_eq!(
        s.step()
            .world()
            .run_system_once(|transform: Single<&Transform>| transform.translation.z)
            .unwrap(),
        7.0
    );
}

#[test]
fn filters_take_layers_solids_exclusions_and_a_predicate() {
    let mut s = Scene::default();
    let wall = s.spawn((0, 0), (8, 8), (Solid::Static, CollisionLayers::new(1, 0)));
    let owner = s.spawn((0, 0), (6, 6), (HitboxOwner, CollisionLayers::new(2, 0)));
    let part = s.spawn((0, 0), (4, 4), (ChildOf(owner), CollisionLayers::new(0, 0)));
    s.step().ask(|q| {
        let found = |filter: HitboxFilter| q.at_point(Vec2::ZERO, &filter);
        assert_eq!(found(all()), [wall, owner, part]);
        assert_eq!(found(all().on_layers(2)), [owner]);
        assert_eq!(found(HitboxFilter::solids()), [wall]);
        assert_eq!(found(all().excluding([owner])), [wall]);
        assert_eq!(found(all().matching(&|entity| entity != owner)), [wall, part]);
    });
}

#[test]
fn input_that_is_not_finite_finds_nothing() {
    let mut s = Scene::default();
    s.floor();
    s.step().ask(|q| {
        for bad in [Vec2::NAN, Vec2::INFINITY] {
            assert!(
                q.at_point(bad, &all()).is_empty() && q.in_box(Vec2::ZERO, bad, &all()).is_empty()
            );
            assert!(
                q.ray(bad, Vec2::X, 9.0, &all()).is_none()
                    && q.ray(Vec2::NEG_Y, bad, 9.0, &all()).is_none()
            );
            assert!(q.nearest(bad, 9.0, &all()).is_none() && !q.fits(bad, Vec2::ONE, &all()));
            assert_eq!(
                q.move_box(Vec2::Y, Vec2::ONE, bad, &all(), |_, _| Response::Slide).center,
                Vec2::Y
            );
        }
        assert!(q.ray(Vec2::NEG_Y, Vec2::X, f32::NAN, &all()).is_none());
    });
}

/// Marches a box in small steps, and returns the first distance at which it overlaps the target.
fn march(center: Vec3, size: Vec3, direction: Vec3, target: &Bounds) -> Option<f32> {
    let overlaps = |distance: f32| {
        Bounds::from_center_size(center + direction * distance, size).overlaps(target)
    };
    let reach = Bounds::from_corners(center, center + direction * 40.0).grown(size);
    (0..4000)
        .take_while(|_| reach.touches(target))
        .map(|i| i as f32 / 100.0)
        .find(|&distance| overlaps(distance))
}

#[test]
fn every_query_agrees_with_brute_force() {
    let mut rng = Rng::with_seed(11);
    let mut random = move |reach: f32| (vec3(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0) * reach;
    let (mut s, mut boxes, mut hits) = (Scene::default(), Vec::new(), 0);
    for i in 0..150 {
        let (center, size) = (random(40.0), random(12.0));
        let hitbox = if i % 5 == 0 {
            Hitbox::rectangle(size.x, size.y)
        } else {
            Hitbox::cuboid(size.x, size.y, size.z)
        };
        let bounds = Bounds::from_center_size(center, size);
        let entity = s.node(
            (0, 0),
            (hitbox, Transform::from_translation(center), [Solid::Static, Solid::Kinematic][i % 2]),
        );
        boxes.push((entity, if i % 5 == 0 { bounds.to_rectangle() } else { bounds }));
    }
    let matching = |test: &dyn Fn(&Bounds) -> bool| {
        sorted(boxes.iter().filter(|(_, b)| test(b)).map(|&(e, _)| e).collect())
    };
    s.step().ask(|q| {
        for _ in 0..150 {
            let (at, size, direction) = (random(40.0), random(8.0).abs(), random(1.0).normalize());
            let (point, region) =
                (Bounds::from_corners(at, at), Bounds::from_center_size(at, size));
            assert_eq!(sorted(q.at_point(at, &all())), matching(&|b| b.touches(&point)));
            assert_eq!(sorted(q.in_box(at, size, &all())), matching(&|b| b.overlaps(&region)));
            assert_eq!(
                sorted(q.in_box(at.xy(), size.xy(), &all())),
                matching(&|b| b.overlaps(&region.to_rectangle()))
            );
            assert_eq!(q.fits(at, size, &all()), matching(&|b| b.overlaps(&region)).is_empty());

            let least = boxes
                .iter()
                .map(|(_, b)| at.distance(at.clamp(b.min, b.max)))
                .reduce(f32::min)
                .unwrap();
            let nearest = q.nearest(at, f32::INFINITY, &all()).unwrap();
            assert!(
                (nearest.distance - least).abs() < 1e-4
                    && q.nearest(at, least - 0.01, &all()).is_none()
            );
            assert!(
                (nearest.point + nearest.normal.unwrap_or_default() * least).abs_diff_eq(at, 1e-4)
            );

            let on_ray = q.ray_all(at, direction, 39.99, &all());
            assert!(on_ray.is_sorted_by_key(|hit| hit.distance));
            assert_eq!(q.ray(at, direction, 39.99, &all()), on_ray.first().copied());
            assert_eq!(q.ray_any(at, direction, 39.99, &all()), !on_ray.is_empty());
            for (entity, bounds) in &boxes {
                match (
                    on_ray.iter().find(|hit| hit.entity == *entity),
                    march(at, Vec3::ZERO, direction, bounds),
                ) {
                    (Some(hit), Some(distance)) => assert!((hit.distance - distance).abs() < 0.011),
                    // A march can step over a corner.
                    (Some(hit), None) => assert!(
                        bounds
                            .grown(Vec3::splat(1e-4))
                            .touches(&Bounds::from_corners(hit.point, hit.point))
                    ),
                    (None, marched) => assert_eq!(marched, None),
                }
            }
            hits += on_ray.len();

            let marched =
                boxes.iter().filter_map(|(_, b)| march(at, size, direction, b)).reduce(f32::min);
            let cast = q.cast_box(at, size, direction, 39.99, &all()).map(|hit| hit.distance);
            assert!(
                (cast.unwrap_or(99.0) - marched.unwrap_or(99.0)).abs() < 0.011,
                "{cast:?}, not {marched:?}"
            );
        }
    });
    assert!(hits > 50);
}

fn sorted(mut entities: Vec<Entity>) -> Vec<Entity> {
    entities.sort_unstable();
    entities
}
