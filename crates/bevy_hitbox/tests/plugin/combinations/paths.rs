use crate::scene::*;

#[test]
fn a_short_move_keeps_its_path_through_a_change_of_parent() {
    each_swept(|s| {
        s.wall((9, 0), (1, 100));
        let (room, body) = (s.node((0, 0), ()), s.player((0, 0)));
        s.step().edit(body).insert(ChildOf(room));
        assert_eq!(s.go(body, (15, 0)), (0.5, 0.0));
        s.edit(body).remove::<ChildOf>();
        assert_eq!(s.go(body, (15, 0)), (0.5, 0.0));
    });
}

#[test]
fn a_short_jump_never_leaves_a_solid_by_the_far_side() {
    for shape in [Hitbox::circle(8.0), Hitbox::rectangle(16.0, 16.0)] {
        each_unswept(|s| {
            s.wall((0, -1), (200, 2));
            let body = s.node((0, 9), (shape.clone(), Solid::Dynamic));
            assert_eq!(s.step().go(body, (0, -14)), (0.0, 8.0));
            // One that is longer than the body has no side that it came from.
            assert_eq!(s.go(body, (0, -16.5)), (0.0, -10.0));
        });
    }
}

#[test]
fn a_swept_child_follows_the_slide_of_its_parent() {
    each_swept(|s| {
        s.wall((24, 0), (8, 400));
        let parent = s.player((0, 0));
        let child = s.spawn((0, 0), (4, 4), (Swept, ChildOf(parent)));
        let (on_the_way, _on_the_chord) = (s.trigger((12, 20), (2, 2)), s.trigger((5, 40), (2, 2)));
        s.step().go(parent, (100, 100));
        let hits =
            s.events.iter().filter(|it| it.started() && [it.hitbox, it.other].contains(&child));
        assert_eq!(
            Vec::from_iter(hits.map(|it| if it.other == child { it.hitbox } else { it.other })),
            [on_the_way]
        );
    });
}

#[test]
fn a_rider_that_is_its_platforms_child_is_carried_once() {
    each(|s| {
        let lift = s.spawn((0, -8), (100, 16), (Solid::Kinematic, MovingPlatform));
        let body = s.player((0, 16));
        s.edit(body).insert(ChildOf(lift));
        s.step();
        (0..10).for_each(|_| _ = s.shift(lift, (3, 2)).go(body, (1, -1)));
        assert_eq!(s.at(body), (10.0, 16.0));
    });
}

#[test]
fn a_ray_that_leaves_a_hit_point_is_clear_of_that_surface() {
    let ring = (0..=7)
        .map(|index| 31.7 * Vec2::from_angle(0.2 + index as f32 * std::f32::consts::TAU / 7.0));
    let mut s = Scene::default();
    s.node((101.3, -57.9), (Hitbox::polyline(ring), Solid::Static));
    let (mut from, mut along) = (vec2(100.0, -60.0), Vec2::from_angle(0.4));
    s.step();
    for _ in 0..300 {
        let hit = s
            .ask(|query| query.ray(from, along, 99.0, &HitboxFilter::all()))
            .expect("it is shut in");
        assert!(hit.distance > 1e-4, "{hit:?}");
        (from, along) = (hit.point, along.reflect(hit.normal.unwrap()));
    }
}
