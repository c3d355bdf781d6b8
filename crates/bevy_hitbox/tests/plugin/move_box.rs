use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::scene::*;

const SIZE: Vec2 = Vec2::splat(4.0);

#[test]
fn each_response_does_what_it_says_and_nothing_changes() {
    use Response::*;
    for (response, end, hits) in [
        (Stop, (8.0, 4.0), 1),
        (Slide, (8.0, 10.0), 1),
        (Bounce, (-4.0, 10.0), 1),
        (Cross, (20.0, 10.0), 1),
        (Ignore, (20.0, 10.0), 0),
    ] {
        each_unswept(|s| {
            let (wall, movement) =
                (s.spawn((11, 0), (2, 100), Solid::Static), s.mirror(vec2(20.0, 10.0)));
            let moved = s.step().ask(|q| {
                q.move_box(Vec2::ZERO, SIZE, movement, &HitboxFilter::all(), |_, _| response)
            });
            assert_eq!((s.mirror(moved.center).into(), moved.hits.len()), (end, hits));
            for hit in moved.hits {
                let places = [hit.center, hit.point, hit.normal].map(|vector| s.mirror(vector));
                assert_eq!(
                    (hit.entity, hit.fraction, places),
                    (wall, 0.4, [vec2(8.0, 4.0), vec2(10.0, 4.0), Vec2::NEG_X])
                );
            }
            assert_eq!(s.step().totals, (0, 0));
        });
    }
}

#[test]
fn the_response_is_asked_for_in_order_and_only_of_what_is_reached() {
    let mut s = Scene::default();
    let [inside, coin, wall, _beyond] = [0, 10, 20, 30].map(|x| s.trigger((x, 0), (2, 2)));
    one_way_facing_away(&mut s);
    let mut asked = Vec::new();
    let respond = |entity, _| {
        asked.push(entity);
        if entity == coin { Response::Cross } else { Response::Slide }
    };
    let moved = s.step().ask(|q| {
        q.move_box(Vec3::ZERO, Vec3::splat(4.0), Vec3::X * 50.0, &HitboxFilter::all(), respond)
    });
    assert_eq!(
        (moved.center, asked.contains(&inside), asked),
        (Vec3::X * 17.0, false, vec![coin, wall])
    );
}

#[test]
fn each_part_of_a_compound_is_asked_about() {
    let mut s = Scene::default();
    let part = |x| Hitbox::rectangle(2.0, 20.0).with_offset(Vec3::X * x);
    s.node((0, 0), (Hitbox::compound([part(10.0), part(20.0)]), Solid::Static));
    let moved = s.step().ask(|q| {
        q.move_box(Vec2::ZERO, SIZE, Vec2::X * 50.0, &HitboxFilter::all(), |_, part| {
            if part.index() == Some(0) { Response::Ignore } else { Response::Stop }
        })
    });
    assert_eq!(moved.center, Vec2::X * 17.0);
}

fn one_way_facing_away(s: &mut Scene) {
    s.spawn((14, 0), (2, 20), (Solid::Static, OneWay(Side::Right)));
}

#[test]
fn a_ball_bounces_between_two_walls_many_times_in_one_move() {
    let mut s = Scene::default();
    for x in [-8, 8] {
        s.wall((x, 0), (2, 100));
    }
    let bounce = |s: &mut Scene, speed: f32| {
        s.step().ask(|q| {
            q.move_box(Vec2::ZERO, SIZE, Vec2::X * speed, &HitboxFilter::all(), |_, _| {
                Response::Bounce
            })
        })
    };
    let moved = bounce(&mut s, 203.0);
    assert_eq!((moved.center, moved.hits.len()), (vec2(3.0, 0.0), 20));
    let endless = bounce(&mut s, 1e9);
    assert_eq!((endless.center.x.abs(), endless.hits.len()), (5.0, 256));
}

#[test]
fn a_long_diagonal_move_looks_only_at_what_lies_along_it() {
    let mut s = Scene::default();
    (0..10_000).for_each(|i| _ = s.trigger((i % 100 * 16, i / 100 * 16), (8, 8)));
    let looked_at = AtomicUsize::new(0);
    let count = |_| {
        looked_at.fetch_add(1, Relaxed);
        true
    };
    let filter = HitboxFilter::all().matching(&count);
    let moved = s.step().ask(|q| {
        q.move_box(Vec2::splat(-16.0), SIZE, Vec2::splat(1700.0), &filter, |_, _| Response::Cross)
    });
    assert_eq!((moved.hits.len(), looked_at.load(Relaxed)), (100, 100));
}

#[test]
fn a_bounce_stops_at_the_end_of_the_range_of_f32() {
    for sign in [1.0, -1.0] {
        let mut s = Scene::default();
        s.wall(vec2(0.0, sign * 3e38), vec2(100.0, 1e37));
        let (from, by) = (vec2(0.0, sign * 3.3e38), vec2(0.0, sign * -1e38));
        let all = HitboxFilter::all();
        let moved = s.step().ask(|q| q.move_box(from, SIZE, by, &all, |_, _| Response::Bounce));
        assert_eq!(moved.center, vec2(0.0, sign * f32::MAX));
    }
}
