//! Rays and overlaps at an earlier step.

use bevy::ecs::system::SystemState;
use bevy_hitbox::{CollisionState, Moment};
use fastrand::Rng;

use crate::scene::*;

impl Scene {
    pub(crate) fn ask_past<T>(&mut self, question: impl FnOnce(&PastHitboxes) -> T) -> T {
        let mut state = SystemState::<PastHitboxes>::new(self.world());
        question(&state.get(self.world()).unwrap())
    }

    /// What a ray up from (x, -50) hits at a time.
    fn shoot(&mut self, x: f32, (step, fraction): (u64, f32)) -> Option<Entity> {
        let ray = |then: Moment| then.ray(vec2(x, -50.0), Vec2::Y, 100.0, &HitboxFilter::all());
        self.ask_past(|past| ray(past.at(step, fraction).unwrap())).map(|hit| hit.entity)
    }
}

fn keeping(steps: usize) -> Scene {
    Scene::with_plugin(default(), CollisionPlugin::default().with_past_steps(steps))
}

/// After each of five steps it is at x = 100 times the step's number. Its head is 4 wide.
fn runner(s: &mut Scene) -> [Entity; 2] {
    let player = s.node((0, 0), (KeepsPast, HitboxOwner));
    let head = s.spawn((0, 10), (4, 4), ChildOf(player));
    (0..5).for_each(|_| _ = s.go(player, (100, 0)));
    [player, head]
}

#[test]
fn a_ray_hits_a_hitbox_where_it_was_and_leaves_the_present_alone() {
    let mut s = keeping(4);
    let [player, head] = runner(&mut s);
    for (x, time) in [(200.0, (2, 0.0)), (325.0, (3, 0.25)), (500.0, (4, 1.0)), (500.0, (5, 0.0))] {
        assert_eq!([-2.5, 1.5, 2.5].map(|by| s.shoot(x + by, time)), [None, Some(head), None]);
    }
    assert_eq!(s.shoot(500.0, (3, 0.0)), None);
    let all = HitboxFilter::all();
    let hit =
        s.ask_past(|past| past.at(2, 0.5)?.ray(vec2(0.0, 10.0), Vec2::X, 999.0, &all)).unwrap();
    assert_eq!((hit.owner, hit.distance, hit.normal), (player, 248.0, Some(Vec2::NEG_X)));
    assert_eq!(s.ask(|q| q.at_point(vec2(500.0, 10.0), &all)), [head]);
}

#[test]
fn there_is_no_moment_outside_what_is_kept() {
    let mut s = keeping(4);
    assert!(s.ask_past(|past| past.at(0, 0.0).is_none()));
    runner(&mut s);
    assert_eq!(s.ask_past(|past| past.step()), 5);
    for (step, fraction) in
        [(1, 0.5), (5, 0.5), (6, 0.0), (u64::MAX, 1.0), (3, -0.1), (3, 1.1), (3, f32::NAN)]
    {
        assert!(s.ask_past(|past| past.at(step, fraction).is_none()), "{step} {fraction}");
    }
}

#[test]
fn walls_give_cover_and_filters_apply() {
    let mut s = keeping(4);
    let [player, head] = runner(&mut s);
    let [front, back] = [-10, 30].map(|y| s.wall((300, y), (40, 2)));
    assert_eq!(s.step().shoot(300.0, (3, 0.0)), Some(front));
    for (filter, expected) in [
        (HitboxFilter::all(), vec![front, head, back]),
        (HitboxFilter::all().excluding([player]), vec![front, back]),
        (HitboxFilter::solids(), vec![front, back]),
        (HitboxFilter::all().on_layers(0), vec![]),
    ] {
        let (hits, overlaps) = s.ask_past(|past| {
            let (then, at) = (past.at(3, 0.0).unwrap(), Transform::from_xyz(300.0, 0.0, 0.0));
            let hits = then.ray_all(vec2(300.0, -50.0), Vec2::Y, 100.0, &filter);
            (hits, then.overlaps(&Hitbox::circle(50.0), at, &filter))
        });
        assert_eq!(Vec::from_iter(hits.iter().map(|it| it.entity)), expected);
        assert!(
            overlaps.len() == hits.len() && overlaps.iter().all(|it| expected.contains(&it.entity))
        );
    }
}

#[test]
fn a_hitbox_has_the_shape_that_it_had_and_is_not_drawn_along_a_jump() {
    let mut s = keeping(4);
    let [player, head] = runner(&mut s);
    s.edit(head).insert(Hitbox::circle(1.0));
    s.edit(player).insert(Teleport);
    s.go(player, (100, 0));
    assert_eq!([501.5, 550.0].map(|x| s.shoot(x, (5, 0.5))), [Some(head), None]);
    assert_eq!([600.5, 601.5].map(|x| s.shoot(x, (6, 0.0))), [Some(head), None]);
}

#[test]
fn what_came_later_or_is_gone_is_not_hit() {
    let mut s = keeping(4);
    let [player, _] = runner(&mut s);
    let newcomer = s.spawn((0, 0), (4, 4), KeepsPast);
    assert_eq!([5, 6].map(|step| s.step().shoot(0.0, (step, 0.0))), [None, Some(newcomer)]);
    s.edit(player).despawn();
    assert_eq!(s.shoot(500.0, (5, 0.0)), None);
}

#[test]
fn the_past_is_rolled_back_with_the_state() {
    let mut s = keeping(4);
    let [player, head] = runner(&mut s);
    let state = s.world().resource::<CollisionState>().clone();
    s.go(player, (100, 0));
    assert_eq!(s.shoot(550.0, (5, 0.5)), Some(head));
    s.world().insert_resource(state);
    s.go(player, (-200, 0));
    assert_eq!([550.0, 450.0].map(|x| s.shoot(x, (5, 0.5))), [None, Some(head)]);
}

#[test]
fn the_past_answers_as_the_present_did() {
    let (all, ball, mut hits) = (HitboxFilter::all(), Hitbox::sphere(1.0), 0);
    for seed in 0..seeds(8) {
        let (mut s, mut rng) = (keeping(8), Rng::with_seed(seed));
        let mut vector = || vec3(rng.f32(), rng.f32(), rng.f32()) * 8.0 - 4.0;
        let (root, mut bones) = (s.node((0, 0), KeepsPast), Vec::new());
        for shape in [
            Hitbox::capsule(0.5, 2.0).rotating(),
            Hitbox::cuboid(1.0, 2.0, 3.0),
            Hitbox::compound([
                Hitbox::sphere(1.0),
                Hitbox::wedge(2.0, 1.0, 2.0).with_offset(Vec3::X),
            ]),
            Hitbox::triangle_mesh([Vec3::X, Vec3::Y, Vec3::Z].map(|it| it * 3.0), [[0, 1, 2]]),
        ] {
            bones.push(s.node((0, 0), (shape, ChildOf(root))));
        }
        let mut asked = Vec::new();
        for step in 1..=8 {
            for &bone in bones.iter().chain([&root]) {
                let turn = Quat::from_scaled_axis(vector());
                s.edit(bone)
                    .insert(Transform::from_translation(vector() / 2.0).with_rotation(turn));
            }
            s.step();
            for (from, way) in [(); 20].map(|()| (vector(), vector().normalize())) {
                let at = Transform::from_translation(from);
                let answers =
                    s.ask(|q| (q.ray(from, way, 20.0, &all), q.overlaps(&ball, at, &all)));
                asked.push((step, at, way, answers));
            }
        }
        for (step, at, way, (hit, overlaps)) in asked {
            s.ask_past(|past| {
                let then = past.at(step, 0.0).unwrap();
                let again = then.ray(at.translation, way, 20.0, &all);
                assert_eq!(
                    again.map(|it| (it.entity, it.part)),
                    hit.map(|it| (it.entity, it.part))
                );
                assert!(again.zip(hit).is_none_or(|(a, b)| a.point.abs_diff_eq(b.point, 1e-3)));
                assert_eq!(then.overlaps(&ball, at, &all).len(), overlaps.len());
            });
            hits += u64::from(hit.is_some());
        }
    }
    assert!(hits > 10 * seeds(8), "{hits}");
}

#[test]
fn between_two_steps_a_hitbox_turns() {
    let mut s = keeping(2);
    let arm = Hitbox::rectangle(40.0, 2.0).with_offset(Vec3::Y * -20.0).rotating();
    let arm =
        s.node((0, 0), (arm, KeepsPast, Transform::from_rotation(Quat::from_rotation_z(-1.2))));
    s.step().edit(arm).insert(Transform::from_rotation(Quat::from_rotation_z(1.2)));
    let ray = |then: Moment| then.ray(vec2(0.0, -50.0), Vec2::Y, 100.0, &HitboxFilter::all());
    let hit = s.step().ask_past(|past| ray(past.at(1, 0.5)?)).unwrap();
    assert!((hit.distance - 29.0).abs() < 1e-4, "{hit:?}");
}
