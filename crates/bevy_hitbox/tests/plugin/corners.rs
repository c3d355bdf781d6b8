//! `CornerForgiveness`.

use bevy_hitbox::Walking;

use crate::{grids::grid, scene::*};

fn forgiven(s: &mut Scene, at: impl Pair, limit: f32) -> Entity {
    let p = s.player(at);
    s.edit(p).insert(CornerForgiveness(limit));
    s.step();
    p
}

#[test]
fn a_body_slips_into_a_corridor_of_its_own_width_in_every_direction() {
    for way in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
        for (off, gets_in) in [(3.0, true), (-3.0, true), (4.0, false)] {
            each_swept(|s| {
                grid(
                    s,
                    &["### ###", "### ###", "##   ##", "       ", "##   ##", "### ###", "### ###"],
                );
                let middle = Vec2::splat(56.0);
                let p = forgiven(s, middle + way.perp() * off, 3.0);
                (0..8).for_each(|_| _ = s.go(p, way * 4.0));
                let end = if gets_in { way * 32.0 } else { way * 16.0 + way.perp() * off };
                assert_eq!(s.at(p).vec(), middle + end);
            });
        }
    }
}

#[test]
fn a_dash_goes_over_a_lip_even_while_it_sinks_a_little() {
    each_swept(|s| {
        s.wall((50, -8), (40, 16));
        let p = forgiven(s, (0, 7.5), 2.0);
        assert_eq!(s.go(p, (44, -1)), (44.0, 8.0));
    });
}

#[test]
fn a_body_that_slides_along_a_wall_is_not_pulled_back() {
    each_swept(|s| {
        s.wall((16, 50), (16, 100));
        let p = forgiven(s, (0, -7), 4.0);
        assert_eq!(s.go(p, (3, 3)), (0.0, -4.0));
    });
}

#[test]
fn a_walker_is_not_moved_off_the_edge_of_its_floor() {
    each_swept(|s| {
        s.floor();
        let p = forgiven(s, (107, 8), 4.0);
        s.edit(p).insert(MaxSlope::degrees(45.0));
        assert_eq!(s.go(p, (0, -2)), (107.0, 8.0));
    });
}

#[test]
fn an_immediate_move_is_forgiven_too() {
    let mut s = Scene::default();
    s.wall((50, -8), (40, 16));
    let (help, pose) = (
        Walking::default().with_corner_forgiveness(CornerForgiveness(2.0)),
        Transform::from_xyz(0.0, 7.0, 0.0),
    );
    let walked = s.step().ask(|q| {
        q.move_hitbox(
            &Hitbox::rectangle(16.0, 16.0),
            pose,
            vec2(44.0, 0.0),
            help,
            &HitboxFilter::all(),
        )
    });
    assert_eq!(walked.translation, vec2(44.0, 8.0));
}
