//! Patrols and cameras.

use crate::game::*;

#[test]
fn a_patrol_turns_at_a_wall_and_at_a_ledge_and_not_at_slopes_or_steps() {
    for hitbox in [Hitbox::rectangle(12.0, 20.0), Hitbox::capsule_2d(6.0, 8.0)] {
        at_any_rate(|g| {
            let line = [
                (-30, 50),
                (-30, 0),
                (20, 0),
                (50, 30),
                (80, 0),
                (100, 0),
                (100, -3),
                (130, -3),
                (130, -15),
                (300, -15),
            ];
            g.add(
                (0, 0),
                (Hitbox::polyline(line.map(|(x, y)| ivec2(x, y).as_vec2())), Solid::Static),
            );
            let guard = g.hero((0, 10), (hitbox.clone(), Patrol::new(Vec3::X)));
            let (mut turns, mut least, mut most) = (0, 0f32, 0f32);
            for _ in 0..4 * g.rate {
                let before = g.get::<Patrol>(guard).heading.x;
                g.step();
                turns += u32::from(before * g.get::<Patrol>(guard).heading.x < 0.0);
                (least, most) = (least.min(g.at(guard).x), most.max(g.at(guard).x));
            }
            // Its side comes to the wall, and to within a step of the ledge.
            assert_eq!((turns, least), (3, -24.0));
            assert!((120.0..=124.01).contains(&most), "{most}");
        });
    }
}

#[test]
fn an_eye_glides_up_a_step() {
    let mut g = Game::new(60);
    g.floor();
    g.block([30, 0, 300, 4], Solid::Static);
    let hero = g.hero((0, 0), go(1, 0));
    let eye = g.add((0, 0), (Eye(Vec3::Y * 18.0), ChildOf(hero)));
    let heights = Vec::from_iter((0..90).map(|_| {
        g.step();
        g.at(hero).y + g.at(eye).y
    }));
    assert_eq!((heights[0], heights[89]), (18.0, 22.0));
    assert!(heights.windows(2).all(|it| (0.0..1.0).contains(&(it[1] - it[0]))));
}

#[test]
fn a_boom_comes_in_at_once_and_goes_out_gently() {
    let mut g = Game::new(60);
    let hero = g.add((0, 0), (Hitbox::sphere(0.5), Solid::Dynamic));
    let camera = g.add((0, 0), CameraBoom::new(hero, 6.0).with_pivot(Vec3::Y));
    g.step();
    assert_eq!(g.at(camera), vec3(0.0, 1.0, 6.0));
    let wall =
        g.add((0, 0), (Hitbox::cuboid(9.0, 9.0, 2.0).with_offset(Vec3::Z * 4.0), Solid::Static));
    g.step();
    assert_near(g.at(camera).z, 2.8, 1e-4);
    g.edit(wall).despawn();
    g.step();
    assert_near(g.at(camera).z, 3.1, 0.1);
    g.wait(2.0);
    assert_near(g.at(camera).z, 6.0, 1e-3);
}

#[test]
fn walls_stop_a_boom_whatever_it_follows() {
    for solid in [None, Some(Solid::Kinematic), Some(Solid::Dynamic)] {
        let mut g = Game::new(60);
        let target = g.add((0, 0), Hitbox::sphere(0.5));
        if let Some(solid) = solid {
            g.edit(target).insert(solid);
        }
        g.add((0, 0), (Hitbox::cuboid(9.0, 9.0, 2.0).with_offset(Vec3::Z * 4.0), Solid::Static));
        let camera = g.add((0, 0), CameraBoom::new(target, 6.0).with_radius(0.25));
        g.step();
        assert_near(g.at(camera).z, 2.75, 1e-4);
    }
}
