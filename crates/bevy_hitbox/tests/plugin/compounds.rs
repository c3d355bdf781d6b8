//! Hitboxes of several parts, shrunken ones, and solids that push sideways.

use crate::scene::*;

fn compound(s: &Scene, parts: &[((i32, i32), (i32, i32))]) -> Hitbox {
    let part =
        |&(at, size): &((i32, i32), _)| s.hitbox(size).with_offset(s.mirror(at.vec()).extend(0.0));
    Hitbox::compound(parts.iter().map(part))
}

/// A dynamic solid shaped like a T, with its feet at its origin: legs of 8 x 16, and arms of 32 x 8.
fn tee(s: &mut Scene, at: impl Pair) -> Entity {
    let hitbox = compound(s, &[((0, 8), (8, 16)), ((0, 20), (32, 8))]);
    let body = s.body(at, (1, 1));
    s.edit(body).insert(hitbox);
    body
}

#[test]
fn a_plain_box_is_no_larger_for_the_other_shapes() {
    assert_eq!(size_of::<Hitbox>(), 32);
}

#[test]
fn a_compound_has_one_contact_that_names_the_part() {
    each_unswept(|s| {
        let hitbox = compound(s, &[((0, 0), (10, 10)), ((10, 0), (10, 10)), ((40, 0), (10, 10))]);
        let (dragon, rock) = (s.node((0, 0), hitbox), s.trigger((14, 0), (4, 4)));
        assert_eq!(s.step().starts_of(dragon)[0].part.index(), Some(1));
        assert_eq!(s.starts_of(rock)[0].other_part.index(), Some(1));

        // Onto a seam, and then to another part.
        for (by, part) in [(-10, 0), (36, 2)] {
            s.go(rock, (by, 0));
            let parts = Vec::from_iter(s.contacts_of(dragon).iter().map(|it| it.part.index()));
            assert_eq!((parts, s.totals), (vec![Some(part)], (1, 0)));
        }
        s.go(rock, (-15, 0));
        assert_eq!(s.totals, (1, 1), "the gap between parts is no part");
    });
}

#[test]
fn a_compound_is_pushed_out_as_one_body() {
    each(|s| {
        s.floor();
        s.wall((30, 22), (20, 4));
        let p = tee(s, (0, 0));
        s.step();
        assert_eq!(s.go(p, (5, -3)), (4.0, 0.0));
        assert_eq!(s.touching(p).len(), 2);
        assert_eq!(s.totals, (2, 0));
    });
}

#[test]
fn a_compound_reaches_over_a_low_wall_and_hangs_by_its_arms() {
    each(|s| {
        s.wall((30, 4), (20, 8));
        let p = tee(s, (0, 0));
        s.step();
        (0..12).for_each(|_| _ = s.go(p, (2, 0)));
        assert_eq!(s.at(p), (16.0, 0.0));
        (0..12).for_each(|_| _ = s.go(p, (0, -2)));
        assert_eq!((s.at(p), s.totals), ((16.0, -8.0), (1, 0)));
    });
}

#[test]
fn a_compound_does_not_snag_on_its_own_seams() {
    each(|s| {
        // Four boxes side by side, which slide across the top of a narrow post.
        let hitbox = compound(s, &[-12, -4, 4, 12].map(|x| ((x, 4), (8, 8))));
        s.wall((0, -8), (4, 16));
        let p = s.body((-15, 0), (1, 1));
        s.edit(p).insert(hitbox);
        s.step();
        for x in -14..=15 {
            assert_eq!(s.go(p, (1, -2)), (x as f32, 0.0));
        }
        assert_eq!(s.totals, (1, 0));
    });
}

#[test]
fn walking_on_a_compound_solid_is_one_contact_with_no_snag() {
    each(|s| {
        let hitbox = compound(s, &[-32, -16, 0, 16, 32].map(|x| ((x, -8), (16, 16))));
        s.node((0, 0), (hitbox, Solid::Static));
        let p = s.player((-30, 8));
        s.step();
        for x in -29..30 {
            assert_eq!(s.go(p, (1, -5)), (x as f32, 8.0));
        }
        assert_eq!(s.totals, (1, 0));
    });
}

#[test]
fn a_swept_compound_stops_at_the_first_part_that_meets_a_wall() {
    each_swept(|s| {
        let bar = s.wall((500, 20), (2, 2));
        s.wall((495, 4), (2, 2));
        let p = tee(s, (0, 0));
        s.step();
        assert_eq!(s.go(p, (1000, 0)), (483.0, 0.0));
        let hits = Vec::from_iter(s.starts_of(p).iter().map(|hit| (hit.other, hit.part.index())));
        assert_eq!(hits, [(bar, Some(1))]);
    });
}

#[test]
fn a_bullet_through_a_compound_hits_it_once_at_the_first_part() {
    each_unswept(|s| {
        let hitbox = compound(s, &[((20, 0), (10, 10)), ((-20, 0), (10, 10))]);
        let (dragon, bullet) = (s.node((0, 0), hitbox), s.spawn((-100, 0), (2, 2), Swept));
        s.step().go(bullet, (200, 0));
        assert_eq!((s.counts(), s.starts_of(dragon)[0].part.index()), ((1, 1), Some(1)));
    });
}

#[test]
fn changing_the_parts_keeps_a_contact_that_lasts() {
    each_unswept(|s| {
        let (a, _) = (s.trigger((0, 0), (10, 10)), s.trigger((4, 0), (4, 4)));
        let three = compound(s, &[((-50, 0), (4, 4)), ((50, 0), (4, 4)), ((4, 0), (4, 4))]);
        s.step().edit(a).insert(three);
        assert_eq!((s.step().totals, s.contacts_of(a)[0].part.index()), ((1, 0), Some(2)));
        s.edit(a).insert(Hitbox::compound([]));
        assert_eq!(s.step().totals, (1, 1));
    });
}

#[test]
fn shrinking_takes_a_distance_or_a_fraction_and_stops_at_the_middle() {
    let at = vec3(1.0, 2.0, 3.0);
    let shrunk = Hitbox::cuboid(20.0, 8.0, 4.0).with_offset(at).shrunk_by(3.0);
    assert_eq!(shrunk, Hitbox::cuboid(14.0, 2.0, 0.0).with_offset(at));
    assert_eq!(Hitbox::circle(8.0).shrunk_by(3.0), Hitbox::circle(5.0));
    assert_eq!(
        Hitbox::rectangle(20.0, -8.0).shrunk_by_fraction(0.25),
        Hitbox::rectangle(15.0, 6.0)
    );

    // The circle inscribed in this triangle has radius 2, and its centre at (2, 2).
    let triangle = Hitbox::triangle(vec2(0.0, 0.0), vec2(8.0, 0.0), vec2(0.0, 6.0));
    assert_eq!(
        triangle.shrunk_by(1.0),
        Hitbox::triangle(vec2(1.0, 1.0), vec2(5.0, 1.0), vec2(1.0, 4.0))
    );
}

#[test]
fn a_shrunken_compound_opens_no_gap_between_its_parts() {
    let mut s = Scene::default();
    let hitbox = compound(&s, &[((0, 8), (8, 16)), ((0, 20), (32, 8))]).shrunk_by(2.0);
    assert_eq!(hitbox.size(), vec3(28.0, 20.0, 0.0));
    s.node((0, 0), hitbox);
    s.step();
    for y in 0..=48 {
        let y = y as f32 / 2.0;
        let is_hit = s.ask(|q| q.ray_any(vec2(-50.0, y), Dir2::X, 100.0, &HitboxFilter::all()));
        assert_eq!(is_hit, (2.0..=22.0).contains(&y), "{y}");
    }
}

#[test]
fn a_fighter_slides_off_the_head_of_another() {
    each(|s| {
        s.floor();
        let [a, b] = [(0, 8), (2, 30)].map(|at| s.player(at));
        for fighter in [a, b] {
            s.edit(fighter).insert(PushSideways);
        }
        s.step();
        for _ in 0..20 {
            s.shift(a, (0, -2)).go(b, (0, -2));
        }
        assert_eq!([s.at(a), s.at(b)], [(-7.0, 8.0), (9.0, 8.0)]);
        assert!(s.crushes.is_empty());
    });
}

#[test]
fn a_cornered_fighter_gives_no_ground_and_still_stands_on_crates() {
    each(|s| {
        s.floor();
        s.wall((-16, 50), (16, 100));
        s.player((60, 8));
        let fighters = [(0, 8), (4, 22), (60, 23)].map(|at| s.player(at));
        for fighter in fighters {
            s.edit(fighter).insert(PushSideways);
        }
        s.step();
        assert_eq!(fighters.map(|it| s.at(it)), [(0.0, 8.0), (16.0, 22.0), (60.0, 24.0)]);
    });
}
