//! Pairs that `Ignores` leaves out.

use bevy_hitbox::{Explanation, explain};

use crate::scene::*;

#[test]
fn a_shot_misses_its_shooter_and_all_that_the_shooter_owns() {
    each_unswept(|s| {
        let [shooter, other] = [0, 50].map(|x| s.spawn((x, 0), (10, 10), HitboxOwner));
        let [hand, others_hand] = [shooter, other].map(|it| s.spawn((9, 0), (4, 4), ChildOf(it)));
        let shot = s.spawn((0, 0), (2, 2), Ignores::new([shooter]));
        assert_eq!(s.fire(shot, (0, 0), (100, 0)).hits_of(shot), [other, others_hand]);
        s.fire(shot, (9, 0), (9, 0));
        assert_eq!(explain(s.world(), hand, shot), Explanation::Ignores(shot));

        s.edit(shot).insert(Ignores::new([hand, other]));
        assert_eq!(s.fire(shot, (0, 0), (100, 0)).hits_of(shot), [shooter]);
    });
}

#[test]
fn ignored_solids_neither_block_nor_report_whichever_has_the_list() {
    for solid in [Solid::Static, Solid::Kinematic, Solid::Dynamic] {
        for swap in [false, true] {
            some(|s| {
                let (p, door) = (s.player((0, 0)), s.spawn((30, 0), (16, 40), solid));
                let [own, other] = if swap { [door, p] } else { [p, door] };
                s.edit(own).insert(Ignores::new([other]));
                s.step();
                assert_eq!((s.go(p, (20, 0)), s.at(door)), ((20.0, 0.0), (30.0, 0.0)));
                assert!(s.ask(|q| q.fits(
                    Vec2::ZERO,
                    Vec2::splat(99.0),
                    &HitboxFilter::blocking(p)
                )));
                assert_eq!((s.go(p, (80, 0)), s.totals), ((100.0, 0.0), (0, 0)));
            });
        }
    }
}

#[test]
fn a_grid_can_ignore_and_be_ignored() {
    for swap in [false, true] {
        let mut s = Scene::default();
        let mut grid = TileGrid::new(UVec2::ONE, Vec2::splat(16.0)).unwrap();
        grid.set(UVec2::ZERO, Tile::SOLID).unwrap();
        let (level, [ghost, p]) = (s.node((0, 0), grid), [2, 14].map(|x| s.body((x, 17), (2, 2))));
        let [own, other] = if swap { [level, ghost] } else { [ghost, level] };
        s.edit(own).insert(Ignores::new([other]));
        s.step().shift(p, (0, -1));
        assert_eq!((s.go(ghost, (0, -1)), s.at(p)), ((2.0, 16.0), (14.0, 17.0)));
    }
}

#[test]
fn a_change_to_the_list_starts_or_ends_a_contact_at_rest() {
    each_unswept(|s| {
        let [a, b] = [0, 4].map(|x| s.trigger((x, 0), (8, 8)));
        s.step().step().edit(a).insert(Ignores::new([b]));
        assert_eq!(s.step().counts(), (0, 1));
        *s.edit(a).get_mut::<Ignores>().unwrap() = Ignores::new([Entity::PLACEHOLDER]);
        assert_eq!(s.step().counts(), (1, 0));
        s.edit(a).insert(Ignores::new([b]));
        s.step().edit(a).remove::<Ignores>();
        assert_eq!(s.step().counts(), (1, 0));
    });
}
