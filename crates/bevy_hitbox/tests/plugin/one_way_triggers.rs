//! Triggers that act from one side, as entities and as tiles.

use bevy_hitbox::{Explanation, explain};

use crate::{
    grids::{cells, grid_with, plain, sail},
    scene::*,
};

#[test]
fn a_one_way_trigger_reports_only_what_enters_by_its_side() {
    for is_tile in [true, false] {
        for solid in [Some(Solid::Dynamic), None] {
            each(|s| {
                let spikes = match is_tile {
                    true => grid_with(s, &["***"], Tile::one_way_trigger(Side::Above)),
                    false => s.spawn((24, 8), (48, 16), OneWayTrigger(Side::Above)),
                };
                let p = s.body((-10, 12), (8, 8));
                if solid.is_none() {
                    s.edit(p).remove::<Solid>();
                }
                s.step();
                // In from the left, and out at the top.
                (0..10).for_each(|_| _ = s.go(p, (3, 0)));
                assert_eq!(explain(s.world(), p, spikes), Explanation::EnteredElsewhere(spikes));
                (0..5).for_each(|_| _ = s.go(p, (0, 3)));
                assert_eq!(s.totals, (0, 0));
                (0..15).for_each(|_| _ = s.go(p, (0, -3)));
                assert_eq!(s.totals, (1, 1));
                (0..15).for_each(|_| _ = s.go(p, (0, 3)));
                assert_eq!(s.totals, (1, 1));
            });
        }
    }
}

#[test]
fn a_one_way_trigger_knows_the_side_of_a_fast_move() {
    each(|s| {
        grid_with(s, &["*"], Tile::one_way_trigger(Side::Above));
        let p = s.body((8, 27), (4, 20));
        s.step().go(p, (0, -19));
        assert_eq!(s.totals, (1, 0));
    });
    each_swept(|s| {
        s.spawn((0, 0), (2, 40), OneWayTrigger(s.side(Side::Left)));
        let car = s.spawn((-50, 0), (4, 4), Swept);
        s.step();
        let laps = [100, -100, 100].map(|by| s.shift(car, (by, 0)).step().totals.0);
        assert_eq!(laps, [1, 1, 2]);
    });
}

fn low_spikes() -> Tile {
    let low = Hitbox::rectangle(1.0, 0.25).with_offset(vec3(0.0, -0.375, 0.0));
    Tile::one_way_trigger(Side::Above).with_shape(low).with_tag(9)
}

fn spiked(s: &Scene) -> bool {
    s.events.iter().any(|it| it.started() && it.other_part.tag() == Some(9))
}

#[test]
fn spikes_on_a_sinking_lift_spare_what_walks_in_from_the_side() {
    plain(|s| {
        let lift = grid_with(s, &["  * ", "####"], low_spikes());
        sail(s, lift);
        let p = s.body((9, 20), (8, 8));
        s.step();
        for step in 0..20 {
            s.shift(lift, (0, -5)).go(p, (2, -1));
            assert!(!spiked(s), "step {step}");
        }
    });
}

#[test]
fn spikes_on_a_rising_lift_hit_what_falls_on_them() {
    for (fall, rise) in [(0, 3), (2, 3), (5, 1), (1, 6)] {
        plain(|s| {
            let lift = grid_with(s, &["  * ", "####"], low_spikes());
            sail(s, lift);
            let p = s.body((40, 41), (8, 8));
            s.step();
            let hit = (0..20).any(|_| spiked(s.shift(lift, (0, rise)).shift(p, (0, -fall)).step()));
            assert!(hit, "fall {fall}, rise {rise}");
        });
    }
}

#[test]
fn spikes_on_a_sailing_ship_hit_what_they_run_into_from_their_side() {
    plain(|s| {
        let ship = grid_with(s, &["*"], Tile::one_way_trigger(Side::Right).with_tag(9));
        sail(s, ship);
        s.body((41, 8), (8, 8));
        s.step();
        assert!((0..20).any(|_| spiked(s.shift(ship, (3, 0)).step())));
    });
}

fn walk_into(spikes: Tile, hitbox: Hitbox) {
    for swept in [false, true] {
        let s = &mut Scene::new(Variant { swept, ..default() });
        grid_with(s, &["  ** ", "#####"], spikes);
        let p = s.body((9, 22), (12, 12));
        s.edit(p).insert(hitbox.clone());
        s.step();
        for step in 0..30 {
            s.go(p, (2, -1));
            assert!(!spiked(s), "swept {swept}, step {step}");
        }
    }
}

#[test]
fn spikes_of_any_shape_spare_a_walker_of_any_shape() {
    let tooth = Hitbox::triangle(vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.0, 0.5));
    for spikes in [low_spikes(), low_spikes().with_shape(tooth)] {
        walk_into(spikes, Hitbox::rectangle(12.0, 12.0));
        walk_into(spikes, Hitbox::circle(6.0));
    }
}

#[test]
fn a_one_way_trigger_has_no_seam_between_blocks() {
    // The cells at y = 32 are in another chunk. The body comes from the left, sinking.
    for base in [0, 16] {
        for dy in 0..12 {
            plain(|s| {
                let tile = Tile::one_way_trigger(Side::Above).with_tag(9);
                let column = Vec::from_iter((10..22).map(|y| ((1, y + base), tile)));
                s.node((0, -16 * base as i32), cells((2, 64), &column));
                let p = s.body((11, 256 + dy), (8, 8));
                s.step().go(p, (3, -7));
                assert!(!spiked(s), "base {base}, dy {dy}");
            });
        }
    }
}

#[test]
fn a_row_of_one_way_triggers_hits_what_lands_by_a_seam() {
    for base in [0, 16] {
        for (dx, speed) in (-10..10).flat_map(|dx| [(dx, 6), (dx, 30)]) {
            plain(|s| {
                let tile = Tile::one_way_trigger(Side::Above).with_tag(9);
                let row = Vec::from_iter((10..22).map(|x| ((x + base, 0), tile)));
                s.node((-16 * base as i32, 0), cells((64, 1), &row));
                let p = s.body((256 + dx, 21), (8, 8));
                s.step().go(p, (speed, -5));
                assert!(spiked(s), "base {base}, dx {dx}, speed {speed}");
            });
        }
    }
}

#[test]
fn an_entity_that_moves_is_judged_by_both_moves() {
    plain(|s| {
        let spikes = s.spawn((20, 0), (16, 4), OneWayTrigger(Side::Above));
        let p = s.body((1, 2), (8, 8));
        s.step();
        // They sink together, so the body is always above where the spikes go next.
        (0..20).for_each(|_| _ = s.shift(spikes, (0, -5)).go(p, (2, -5)));
        assert_eq!(s.totals, (0, 0));
        s.go(p, (0, 20));
        s.go(p, (-20, 0));
        assert_eq!(s.shift(spikes, (0, 21)).step().totals, (1, 0));
    });
}
