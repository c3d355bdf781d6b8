//! What games that come from a physics engine expect to find.

use bevy::ecs::system::RunSystemOnce;

use crate::scene::*;

#[test]
fn a_disabled_hitbox_meets_nothing_until_it_is_back() {
    let mut s = Scene::default();
    let door = s.wall((20, 0), (8, 40));
    let body = s.node((0, 0), (Hitbox::rectangle(8.0, 8.0), Solid::Dynamic, Swept));
    s.step().go(body, (30, 0));
    assert_eq!((s.at(body), s.counts()), ((12.0, 0.0), (1, 0)));

    s.edit(door).insert(HitboxDisabled);
    assert!(s.ask(|q| q.at_point(vec2(20.0, 0.0), &HitboxFilter::all())).is_empty());
    s.go(body, (30, 0));
    assert_eq!((s.at(body), s.counts()), ((42.0, 0.0), (0, 1)));
    s.go(door, (-10, 0));

    s.edit(door).remove::<HitboxDisabled>();
    s.go(body, (-60, 0));
    assert_eq!(s.at(body), (18.0, 0.0));
}

#[test]
fn a_hull_in_2d_is_the_polygon_of_the_outer_points() {
    let corners = [vec2(0.0, 0.0), vec2(9.0, -2.0), vec2(7.0, 8.0), vec2(0.0, 5.0)];
    let points = [
        corners[2],
        vec2(3.0, 3.0),
        corners[0],
        vec2(-0.0, 2.0),
        corners[3],
        corners[1],
        corners[2],
    ];
    assert_eq!(Hitbox::convex_hull_2d(points), Hitbox::polygon(corners));
}

#[test]
fn a_capsule_lies_between_its_points_and_turns_with_its_entity() {
    let (a, b) = (vec2(10.0, 0.0), vec2(40.0, 40.0));
    for capsule in [
        Hitbox::capsule_2d_between(a, b, 2.0),
        Hitbox::capsule_between(a.extend(0.0), b.extend(0.0), 2.0),
    ] {
        let mut s = Scene::default();
        let entity = s.node((0, 0), capsule);
        for angle in [0.0, 1.0] {
            s.pose(entity).rotation = Quat::from_rotation_z(angle);
            s.step();
            for (point, expected) in
                [(vec2(7.0, -4.0), 3.0), (vec2(46.0, 48.0), 8.0), (vec2(21.0, 23.0), 3.0)]
            {
                let point = Vec2::from_angle(angle).rotate(point).extend(0.0);
                let nearest = s.ask(|q| q.nearest(point, 99.0, &HitboxFilter::all())).unwrap();
                assert!((nearest.distance - expected).abs() < 1e-4, "{nearest:?}");
            }
        }
    }
}

#[test]
fn a_capsule_between_points_can_be_resized() {
    let mut capsule = Hitbox::capsule_2d_between(vec2(-3.0, 4.0), vec2(3.0, -4.0), 1.0);
    capsule.set_size(2.0 * capsule.size());
    assert_eq!(capsule, Hitbox::capsule_2d_between(vec2(-6.0, 8.0), vec2(6.0, -8.0), 2.0));
}

#[test]
fn an_owner_with_two_hitboxes_is_listed_once() {
    let mut s = Scene::default();
    let fire = s.node((0, 0), Hitbox::circle(50.0));
    let limb = Hitbox::circle(5.0);
    let troll = s.node((9, 0), (HitboxOwner, children![limb.clone(), limb]));
    s.step();
    let list = move |collisions: Collisions| {
        (
            collisions.of(fire).count(),
            Vec::from_iter(collisions.one_per_owner(fire).map(|it| it.other_owner)),
        )
    };
    assert_eq!(s.world().run_system_once(list).unwrap(), (2, vec![troll]));
}

#[test]
fn a_point_names_the_cells_and_the_parts_that_it_is_in() {
    let mut s = Scene::default();
    let mut grid = TileGrid::new(uvec2(4, 1), Vec2::splat(10.0)).unwrap();
    grid.fill(uvec2(0, 0), uvec2(3, 0), Tile::SOLID).unwrap();
    s.node((0, 0), grid);
    let parts = [0.0, 9.0].map(|x| Hitbox::circle(4.0).with_offset(Vec3::X * x));
    s.node((0, 50), Hitbox::compound(parts));
    s.step();
    let mut at = |x, y| {
        let found = s.ask(|q| q.parts_at_point(vec2(x, y), &HitboxFilter::all()));
        Vec::from_iter(found.iter().map(|(_, part)| (part.cell().map(|it| it.x), part.index())))
    };
    assert_eq!(at(25.0, 5.0), [(Some(2), None)]);
    assert_eq!(at(20.0, 10.0), [(Some(1), None), (Some(2), None)]);
    assert_eq!(at(8.0, 51.0), [(None, Some(1))]);
    assert_eq!(at(4.5, 50.0), []);
}
