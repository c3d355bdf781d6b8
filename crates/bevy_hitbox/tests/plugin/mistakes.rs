//! Easy mistakes, and pile-ups.

use bevy_hitbox::{Explanation, explain};

use crate::{
    logs::{one_warning, warnings},
    scene::*,
};

fn grid() -> TileGrid {
    TileGrid::new(UVec2::ONE, Vec2::ONE).unwrap()
}

#[test]
fn a_grid_that_meets_nothing_is_explained() {
    let mut s = Scene::default();
    let (p, level) = (s.player((0, 0)), s.node((0, 0), grid()));
    assert_eq!(explain(s.step().world(), p, level), Explanation::Empty(level));
    s.edit(level).get_mut::<TileGrid>().unwrap().set(UVec2::ZERO, Tile::SOLID).unwrap();
    assert_eq!(explain(s.world(), p, level), Explanation::NotStepped(level));
    one_warning(|| _ = s.go(level, (f32::NAN, 0)));
    assert_eq!(explain(s.world(), p, level), Explanation::NotFinite(level));
}

#[test]
fn a_component_that_can_do_nothing_gives_one_warning_with_the_remedy() {
    const BOX: Hitbox = Hitbox::rectangle(8.0, 8.0);
    let mistakes: [(fn(&mut EntityWorldMut), &str); 15] = [
        (|e| _ = e.insert((BOX, StepUp(4.0))), "nothing without `Solid::Dynamic`"),
        (|e| _ = e.insert((BOX, SweptRotation)), "Make that `rotating`"),
        (
            |e| _ = e.insert(Hitbox::convex_hull([Vec3::ZERO, Vec3::X, Vec3::Y])),
            "use `Hitbox::polygon`",
        ),
        (|e| _ = e.insert((grid(), CollisionLayers::NONE)), "Give the layers to its tiles"),
        (
            |e| {
                let parent = e.world_scope(|world| world.spawn((BOX, Solid::Dynamic)).id());
                e.insert((BOX, Solid::Kinematic, ChildOf(parent)));
            },
            "overlaps its own dynamic ancestor",
        ),
        (|e| _ = e.insert(Solid::Static), "has `Solid` but no `Hitbox`"),
        (|e| _ = e.insert(OneWay::default()), "but no `Hitbox`"),
        (
            |e| _ = e.insert((BOX, OneWay::default())),
            "without `Solid::Static` or `Solid::Kinematic`",
        ),
        (|e| _ = e.insert((BOX, Solid::Dynamic, OneWay::default())), "has `OneWay`"),
        (|e| _ = e.insert((BOX, Solid::Static, MovingPlatform)), "without `Solid::Kinematic`"),
        (|e| _ = e.insert((grid(), Solid::Static)), "its tiles say what blocks"),
        (|e| _ = e.insert(Ignores::default()), "has `Ignores` but no `Hitbox`"),
        (|e| _ = e.insert(HitsLeft(1)), "not on its parent"),
        (|e| _ = e.insert(SweptRotation), "not on its parent"),
        (|e| _ = e.insert((BOX, KeepsPast)), "`with_past_steps`"),
    ];
    for (make, expected) in mistakes {
        let mut s = Scene::default();
        let lift = s.node((0, 0), Name::new("Lift"));
        make(&mut s.edit(lift));
        let warning = one_warning(|| (0..4).for_each(|_| _ = s.go(lift, (1, 0))));
        assert!(
            warning.contains(&format!("{lift} (Lift)")) && warning.contains(expected),
            "{warning}"
        );
    }
}

#[test]
fn a_hitbox_may_come_a_step_after_its_solid() {
    let mut s = Scene::default();
    let wall = s.node((0, 0), Solid::Static);
    let logged = warnings(|| {
        s.step().edit(wall).insert(Hitbox::rectangle(8.0, 8.0));
        s.step().step();
    });
    assert_eq!(logged, [""; 0]);
}

#[test]
fn a_pile_past_the_limit_is_left_out_until_it_clears_while_the_rest_goes_on() {
    for solid in [None, Some(Solid::Dynamic)] {
        let mut s = Scene::default();
        s.world().resource_mut::<HitboxTrees>().pair_limit = 1000;
        // On more tiles than its share of the limit.
        (0..8).for_each(|i| _ = s.wall((i * 2 - 7, -1), (2, 2)));
        let p = s.player((0, 8));
        // In twos, so that there are contacts to end when they pile up.
        let place = |i: usize| vec3((i / 2) as f32 * 20.0 + (i % 2) as f32 * 7.0, 100.0, 0.0);
        let pile = Vec::from_iter((0..200).map(|i| s.trigger(place(i).xy(), (8, 8))));
        for &entity in &pile {
            solid.inspect(|&solid| _ = s.edit(entity).insert(solid));
        }
        let arrange = |s: &mut Scene, place: &dyn Fn(usize) -> Vec3| {
            for (i, &entity) in pile.iter().enumerate() {
                s.edit(entity).insert(Transform::from_translation(place(i)));
            }
            assert_eq!(s.go(p, (0, -3)), (0.0, 8.0));
            s.counts()
        };
        assert_eq!(s.step().counts(), (108, 0));
        let warning = one_warning(|| {
            assert_eq!(arrange(&mut s, &|_| Vec3::Y * 100.0), (0, 100));
            assert_eq!(s.step().step().counts(), (0, 0));
            assert_eq!(explain(s.world(), pile[0], pile[1]), Explanation::PiledUp(pile[0]));
        });
        assert!(warning.contains("piled up") && warning.contains("pair_limit"), "{warning}");
        assert_eq!(arrange(&mut s, &place), (100, 0));
    }
}
