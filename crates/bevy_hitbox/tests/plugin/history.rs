//! One-ways and platforms, for bodies that have no history or that move with their level.

use bevy::ecs::entity_disabling::Disabled;
use bevy_hitbox::{CollisionState, Explanation, explain};

use crate::scene::*;

/// A one-way whose top is at y = 0, as an entity or as cells.
fn shelf(s: &mut Scene, as_cells: bool) -> Entity {
    if !as_cells {
        return s.spawn((0, -2), (96, 4), (Solid::Static, OneWay::default()));
    }
    let mut grid = TileGrid::new(uvec2(6, 1), vec2(16.0, 4.0)).unwrap();
    (0..6).for_each(|x| grid.set(uvec2(x, 0), Tile::ONE_WAY).unwrap());
    s.node((0, 0), grid.with_offset(vec3(-48.0, -4.0, 0.0)))
}

fn level_of(s: &mut Scene, children: &[Entity]) -> Entity {
    let level = s.node((0, 0), ());
    s.edit(level).add_children(children).id()
}

#[test]
fn a_body_that_is_put_on_a_one_way_stays_there_if_gravity_acts_before_its_first_step() {
    for as_cells in [false, true] {
        each(|s| {
            shelf(s, as_cells);
            let p = s.step().player((0, 8));
            assert_eq!([s.go(p, (0, -1)), s.go(p, (0, -1))], [(0.0, 8.0); 2], "spawned");
            s.go(p, (0, -100));
            s.edit(p).insert((Transform::from_xyz(0.0, 8.0, 0.0), Teleport));
            assert_eq!([s.go(p, (0, -3)), s.go(p, (0, -1))], [(0.0, 8.0); 2], "teleported");
            s.edit(p).insert(Disabled);
            s.step().edit(p).remove::<Disabled>();
            assert_eq!([s.go(p, (0, -3)), s.go(p, (0, -1))], [(0.0, 8.0); 2], "enabled");
        });
    }
}

#[test]
fn a_body_that_is_put_mostly_below_a_one_way_is_not_lifted() {
    each(|s| {
        shelf(s, false);
        let p = s.player((0, 0));
        assert_eq!(s.step().go(p, (0, -1)), (0.0, -1.0));
    });
}

#[test]
fn a_level_that_moves_drops_nobody_through_a_one_way_and_lifts_nobody() {
    for (as_cells, teleports) in [(false, false), (false, true), (true, false), (true, true)] {
        some(|s| {
            let (shelf, wall) = (shelf(s, as_cells), s.wall((-60, 0), (4, 400)));
            let (stander, jumper) = (s.player((-20, 8)), s.player((20, -9)));
            let room = level_of(s, &[wall, stander, jumper]);
            let level = level_of(s, &[shelf, room]);
            assert_eq!(s.step().go(jumper, (0, 15)), (20.0, 6.0));
            for by in [(0, 3), (0, -3), (1000, 0), (-1000, 40), (7, -500)] {
                if teleports {
                    s.edit(level).insert(Teleport);
                }
                s.shift(level, by).shift(stander, (0, -9)).step();
                assert_eq!([s.at(stander), s.at(jumper)], [(-20.0, 8.0), (20.0, 6.0)], "{by:?}");
            }
        });
    }
}

#[test]
fn a_shift_of_the_origin_keeps_a_body_on_its_one_way_whatever_the_rounding() {
    for as_cells in [false, true] {
        some(|s| {
            let (shelf, p) = (shelf(s, as_cells), s.body((0, 8.2), (16, 16.3)));
            let level = level_of(s, &[shelf, p]);
            s.shift(shelf, (0, 0.013)).shift(p, (0, 0.013));
            s.step();
            for i in 0..40 {
                let by = vec2(51_234.7, 77_777.3 + i as f32) * if i % 2 == 0 { 1.0 } else { -1.0 };
                assert!((s.shift(level, by).go(p, (0, -0.4)).1 - 8.15).abs() < 0.05, "shift {i}");
            }
        });
    }
}

#[test]
fn a_lift_in_a_moving_level_carries_by_its_own_move() {
    each(|s| {
        let lift = s.spawn((0, 40), (32, 8), (Solid::Kinematic, MovingPlatform));
        let (floor, p) = (s.floor(), s.player((0, 52)));
        let level = level_of(s, &[floor, lift, p]);
        s.step();
        for (by, end) in [((0, 0), (0.0, 52.0)), ((2, -3), (2.0, 49.0))] {
            assert_eq!(s.shift(level, (300, 70)).shift(lift, by).go(p, (0, -1)), end);
        }
    });
}

#[test]
fn a_platform_that_moves_against_its_level_carries_though_it_stands_still_in_the_world() {
    each(|s| {
        let lift = s.spawn((0, 40), (32, 8), (Solid::Kinematic, MovingPlatform));
        let (floor, p) = (s.floor(), s.player((0, 52)));
        let level = level_of(s, &[floor, lift, p]);
        s.step().shift(level, (2, 0)).shift(lift, (-2, 0));
        assert_eq!(s.go(p, (0, -1)), (-2.0, 52.0));
    });
}

#[test]
fn a_levels_move_is_a_path_only_to_what_is_outside_it() {
    each_swept(|s| {
        let (floor, p, coin) = (s.floor(), s.player((0, 20)), s.trigger((60, 20), (4, 4)));
        let (ram, buoy) = (s.spawn((30, 20), (4, 4), Swept), s.trigger((115, 20), (4, 4)));
        let level = level_of(s, &[floor, p, coin, ram]);
        s.step().go(level, (100, 0));
        assert_eq!((s.counts(), s.starts_of(buoy)[0].other), ((1, 1), ram));
    });
}

#[test]
fn a_body_in_a_moving_level_can_be_teleported_or_spawned_below_a_one_way() {
    each(|s| {
        let (shelf, p) = (shelf(s, true), s.player((-20, 8)));
        let level = level_of(s, &[shelf, p]);
        s.step().shift(level, (1, 20)).edit(p).insert(Teleport);
        let newcomer = s.player((20, -10));
        s.edit(newcomer).insert(ChildOf(level));
        assert_eq!((s.go(p, (0, -12)), s.at(newcomer)), ((-20.0, -4.0), (20.0, -10.0)));
    });
}

#[test]
fn a_parent_that_is_no_level_gives_its_child_a_path() {
    each_swept(|s| {
        s.wall((50, 0), (4, 100));
        let p = s.player((0, 0));
        let ghost = s.spawn((0, 90), (4, 4), (Solid::Static, Disabled));
        let rig = level_of(s, &[p, ghost]);
        s.step().go(rig, (100, 0));
        assert_eq!(s.at(p), (-60.0, 0.0));
    });
}

#[test]
fn one_step_of_drop_through_leaves_a_lift_that_is_going_down() {
    each(|s| {
        let lift = s.spawn((0, -2), (64, 4), (Solid::Kinematic, MovingPlatform, OneWay::default()));
        let p = s.player((0, 8));
        s.step().edit(p).insert(DropThrough);
        for step in 1..=20 {
            s.shift(lift, (0, -3)).shift(p, (0, -0.5 * f64::from(step))).step();
            let state = s.edit(p).remove::<DropThrough>().resource::<CollisionState>().clone();
            s.world().insert_resource(state);
        }
        assert_eq!((s.at(p), s.at(lift)), ((0.0, -97.0), (0.0, -62.0)));
        s.go(p, (0, 50));
        assert_eq!(s.go(p, (0, -8)), (0.0, -52.0), "it holds again");
    });
}

#[test]
fn a_crusher_that_goes_right_through_a_body_crushes_it_once() {
    for speed in [25, 26, 500] {
        each(|s| {
            let (floor, p) = (s.floor(), s.player((0, 8)));
            let blade = s.spawn((0, 24), (40, 4), Solid::Kinematic);
            s.step().go(blade, (0, -speed));
            let [crush] = s.crushes[..] else { panic!("{:?}", s.crushes) };
            assert_eq!((crush.by, crush.against, crush.depth), (blade, floor, speed as f32 - 6.0));
            s.go(blade, (0, -5));
            assert_eq!((s.at(p), s.crushes.len()), ((0.0, 8.0), 0));
        });
    }
}

#[test]
fn explain_agrees_with_the_contact_of_a_body_that_a_one_way_holds_inside_it() {
    each(|s| {
        let (floor, p) = (s.floor(), s.body((0, 5), (40, 10)));
        let lid = s.spawn((0, 13), (200, 2), (Solid::Static, OneWay(Side::Below)));
        s.step().go(floor, (0, 3));
        assert!(s.contacts_of(lid)[0].blocks);
        assert_eq!(explain(s.world(), p, lid), Explanation::Blocking);
    });
}

#[test]
fn explain_agrees_with_the_contact_of_a_body_that_passes_a_one_way() {
    each(|s| {
        let (shelf, p) = (shelf(s, false), s.player((0, -13)));
        s.step().go(p, (0, 15));
        assert_eq!(explain(s.world(), p, shelf), Explanation::WrongSide(shelf));
    });
}
