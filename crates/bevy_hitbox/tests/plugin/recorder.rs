//! What the recorder keeps, and what a trace says.

use bevy_hitbox::{CollisionRecorder, ExportError, Rewind, Trace, TraceAction, TraceAction::*};

use crate::{logs::warnings, scene::*};

fn record(scene: &mut Scene) -> &mut Scene {
    scene.world().init_resource::<CollisionRecorder>();
    scene
}

fn recorder(scene: &mut Scene) -> &CollisionRecorder {
    scene.world().resource()
}

fn latest(scene: &mut Scene) -> u64 {
    recorder(scene).steps().end - 1
}

/// That of the latest step, which must also export.
#[track_caller]
fn trace(scene: &mut Scene, entity: Entity) -> Trace {
    let step = latest(scene);
    assert_eq!(recorder(scene).export(step, entity).err(), None);
    recorder(scene).trace(step, entity).unwrap()
}

/// Each action with its cause and its move.
#[track_caller]
fn story(scene: &mut Scene, entity: Entity) -> Vec<(TraceAction, Option<Entity>, (f32, f32))> {
    let entries = trace(scene, entity).entries;
    entries
        .iter()
        .map(|it| (it.action, it.other, scene.mirror((it.to - it.from).xy()).into()))
        .collect()
}

#[test]
fn a_trace_has_the_move_and_each_hit_and_slide() {
    each_swept(|scene| {
        let (floor, wall, player) =
            (scene.floor(), scene.wall((38, 50), (20, 100)), scene.player((0, 18)));
        record(scene).step().go(player, (40, -40));
        assert_eq!(
            story(scene, player),
            [
                (Ask, None, (40.0, -40.0)),
                (Travel, None, (10.0, -10.0)),
                (Land, Some(floor), (0.0, 0.0)),
                (Slide, None, (10.0, 0.0)),
                (Hit, Some(wall), (0.0, 0.0)),
            ]
        );
    });
}

#[test]
fn a_trace_reads_as_sentences_with_names_cells_and_tags() {
    let mut scene = Scene::default();
    let mut grid = TileGrid::new(uvec2(4, 1), Vec2::splat(16.0)).unwrap();
    grid.fill(uvec2(0, 0), uvec2(3, 0), Tile::SOLID.with_tag(7)).unwrap();
    let level = scene.node((0, 0), (grid, Name::new("Level")));
    let player = scene.spawn((40, 30), (8, 8), (Solid::Dynamic, Swept));
    record(&mut scene).step().go(player, (0, -50));
    let expected = format!(
        "Asked to move (0, -50) from (40, 30).\nMoved (0, -10).\n\
         Stood on Level ({level}), cell (2, 0), tag 7, with normal (0, 1).\nEnded at (40, 20)."
    );
    assert_eq!(trace(&mut scene, player).to_string(), expected);
}

#[test]
fn a_trace_has_a_push_out_and_a_teleport() {
    each(|scene| {
        let (floor, player) = (scene.floor(), scene.player((0, 50)));
        record(scene).step().edit(player).insert(Teleport);
        scene.go(player, (0, -45));
        let expected = [
            (Ask, None, (0.0, -45.0)),
            (Jump, None, (0.0, -45.0)),
            (PushOut, Some(floor), (0.0, 3.0)),
        ];
        assert_eq!(story(scene, player), expected);
    });
}

#[test]
fn a_trace_has_each_kind_of_help() {
    each_swept(|scene| {
        let (_, kerb, lintel) =
            (scene.floor(), scene.wall((30, 2), (20, 4)), scene.wall((-50, 40), (20, 10)));
        let player = scene.player((8, 8));
        scene.edit(player).insert((bevy_hitbox::StepUp(5.0), FloorSnap(5.0), CornerNudge(3.0)));
        record(scene).step().go(player, (10, -1));
        assert!(story(scene, player).contains(&(TraceAction::StepUp, Some(kerb), (0.0, 4.0))));
        scene.go(player, (-52, 0));
        assert_eq!(story(scene, player).last(), Some(&(Snap, None, (0.0, -4.0))));
        scene.go(player, (0, 30));
        assert!(story(scene, player).contains(&(Nudge, Some(lintel), (2.0, 0.0))));
    });
}

#[test]
fn a_trace_has_the_carry_and_a_crush() {
    each(|scene| {
        let lift = scene.spawn((0, -4), (60, 8), (Solid::Kinematic, MovingPlatform));
        let (_, player) = (scene.wall((0, 30), (200, 8)), scene.player((0, 8)));
        record(scene).step().shift(lift, (5, 0)).step();
        assert_eq!(
            story(scene, player),
            [(Carry, Some(lift), (5.0, 0.0)), (Travel, None, (5.0, 0.0))]
        );
        scene.go(lift, (0, 14));
        assert_eq!(story(scene, player).last(), Some(&(Crush, Some(lift), (0.0, 0.0))));
        let step = latest(scene);
        assert_eq!(recorder(scene).crushes(step).len(), 1);
    });
}

#[test]
fn a_trace_says_who_pushed_how_far() {
    each(|scene| {
        let (player, near, far) =
            (scene.player((0, 0)), scene.player((16, 0)), scene.player((32, 0)));
        let hat = scene.spawn((0, 20), (4, 4), ChildOf(far));
        record(scene).step().go(player, (3, 0));
        // Weights do not add up, so the row takes half.
        assert_eq!(story(scene, player).last(), Some(&(Push, Some(near), (-1.5, 0.0))));
        assert_eq!(story(scene, near), [(Push, Some(player), (1.5, 0.0))]);
        assert_eq!(story(scene, far), [(Push, Some(near), (1.5, 0.0))]);
        assert_eq!(story(scene, hat), [(Follow, Some(far), (1.5, 0.0))]);
    });
}

#[test]
fn a_trace_has_a_shots_first_move_its_bounce_and_its_stop() {
    let mut scene = Scene::default();
    let wall = scene.wall((26, 0), (10, 100));
    scene.trigger((-16, 0), (10, 10));
    record(&mut scene).step();
    let shot =
        scene.spawn((80, 0), (2, 2), (SweptFrom(Vec3::ZERO), bevy_hitbox::Bounce, HitsLeft(1)));
    let story = story(scene.step(), shot);
    assert_eq!(
        story[..3],
        [
            (Ask, None, (80.0, 0.0)),
            (Travel, None, (20.0, 0.0)),
            (TraceAction::Bounce, Some(wall), (0.0, 0.0))
        ]
    );
    assert_eq!(story.last().map(|it| it.0), Some(Stop));
    assert_eq!(trace(&mut scene, shot).end, vec3(-10.0, 0.0, 0.0));
}

#[test]
fn an_earlier_step_is_whole_after_its_entities_have_changed_and_gone() {
    each_swept(|scene| {
        let (wall, player) = (scene.wall((38, 0), (20, 100)), scene.player((0, 0)));
        record(scene).step().go(player, (40, 0));
        let (step, then, bounds) = (latest(scene), trace(scene, player), scene.bounds(wall));
        let source = recorder(scene).export(step, player);
        scene.edit(wall).insert(Hitbox::circle(3.0));
        scene.go(player, (-5, 9));
        scene.clear().step().floor();
        let recorder = recorder(scene.step());
        assert_eq!(
            (recorder.trace(step, player), recorder.export(step, player)),
            (Some(then), source)
        );
        assert_eq!(recorder.export(step + 2, player), Err(ExportError::NotRecorded));

        let mut rewind = Rewind::default();
        [step + 3, step].into_iter().for_each(|step| rewind.show(recorder, step));
        let wall = rewind.stand_in(wall).unwrap();
        assert_eq!(rewind.world().resource::<HitboxTrees>().bounds(wall), Some(bounds));
        let others =
            rewind.contacts_of(wall).iter().map(|it| (rewind.original(it.other), it.blocks));
        assert_eq!(Vec::from_iter(others), [(Some(player), true)]);
    });
}

#[test]
fn the_first_step_of_a_late_recorder_has_its_move() {
    each_swept(|scene| {
        let (_, player) = (scene.floor(), scene.player((0, 18)));
        record(scene.step()).go(player, (0, -100));
        assert_eq!(
            story(scene, player)[..2],
            [(Ask, None, (0.0, -100.0)), (Travel, None, (0.0, -10.0))]
        );
    });
}

#[test]
fn the_oldest_steps_go_at_either_limit_and_idle_ones_are_not_kept() {
    // A step of 100 moves takes at least 1,600 bytes.
    for (steps, bytes, kept) in
        [(10, usize::MAX, 10..=10), (1000, 200_000, 60..=125), (0, 0, 1..=1)]
    {
        let mut scene = Scene::default();
        let movers = Vec::from_iter((0..100).map(|index| scene.trigger((20 * index, 0), (8, 8))));
        scene.world().insert_resource(CollisionRecorder::new(steps, bytes));
        scene.step();
        for _ in 0..200 {
            movers.iter().for_each(|&mover| _ = scene.shift(mover, (0, 1)));
            let recorder = recorder(scene.step().step());
            assert!(recorder.memory() <= bytes || recorder.steps().count() == 1);
        }
        let recorder = recorder(&mut scene);
        assert!(
            recorder.steps().end == 200 && kept.contains(&recorder.steps().count()),
            "{:?}",
            recorder.steps()
        );
        assert_eq!(recorder.trace(recorder.steps().start - 1, movers[0]), None);
        assert_eq!(recorder.trace(u64::MAX, movers[0]), None);
    }
}

#[test]
fn an_export_leaves_out_what_is_far_and_refuses_what_is_too_much() {
    let mut scene = Scene::default();
    let line = (0..100_000).map(|x| vec2(x as f32 * 4.0, (x % 2) as f32));
    scene.node((0, 0), (Hitbox::polyline(line), Solid::Static));
    scene.spawn((900, 900), (8, 8), Name::new("Moon"));
    let ball = scene.node((2000, 20), (Hitbox::circle(4.0), Solid::Dynamic, Swept));
    record(&mut scene).step().go(ball, (3, -30));
    let source = recorder(&mut scene).export(1, ball).unwrap();
    assert!(source.len() < 2000 && !source.contains("Moon"), "{source}");

    (0..300).for_each(|_| _ = scene.trigger((2000, 5), (50, 50)));
    scene.go(ball, (3, -30));
    assert_eq!(recorder(&mut scene).export(2, ball), Err(ExportError::TooLarge));
}

#[test]
fn bad_input_is_recorded_and_replayed_with_no_second_warning() {
    let lines = warnings(|| {
        let mut scene = Scene::default();
        let (lost, player) = (scene.trigger((f32::NAN, 0), (8, 8)), scene.player((0, 0)));
        scene.edit(player).insert(PushWeight(f32::NAN));
        let recorder = recorder(record(&mut scene).step().step());
        assert!(recorder.export(0, player).unwrap().contains("PushWeight(f32::NAN)"));
        assert_eq!(recorder.export(0, lost), Err(ExportError::NotRecorded));
        Rewind::default().show(recorder, 0);
    });
    assert_eq!(lines.len(), 2, "{lines:?}");
}

#[test]
fn a_ricochet_between_two_walls_exports() {
    let mut scene = Scene::default();
    let walls = [105, -5].map(|x| scene.wall((x, 0), (10, 100)));
    let shot = scene.spawn((50, 0), (2, 2), bevy_hitbox::Bounce);
    record(&mut scene).step().go(shot, (180, 0));
    assert_eq!(Vec::from_iter(story(&mut scene, shot).iter().filter_map(|it| it.1)), walls);
}

#[test]
fn a_trace_has_no_path_where_the_step_had_none() {
    let mut scene = Scene::default();
    let shot = scene.spawn((0, 0), (2, 2), (Swept, CollisionLayers::NONE));
    record(&mut scene).step().edit(shot).insert(CollisionLayers::ALL);
    for way in [Jump, Travel] {
        assert_eq!(
            story(scene.shift(shot, (50, 0)).step(), shot).last(),
            Some(&(way, None, (50.0, 0.0)))
        );
    }
}

#[test]
fn a_rewind_from_after_a_despawn_has_a_sword_on_its_bone_and_outlasts_later_steps() {
    let mut scene = Scene::default();
    scene.world().insert_resource(CollisionRecorder::new(2, usize::MAX));
    let (hero, other) = (scene.player((100, 0)), scene.trigger((0, 90), (2, 2)));
    let bone = scene.node((10, 0), ChildOf(hero));
    let sword = scene.spawn((10, 0), (8, 2), ChildOf(bone));
    scene.step().go(hero, (5, 0));
    let (bounds, step) = (scene.bounds(sword), latest(&mut scene));
    scene.world().despawn(hero);
    scene.step();
    let mut rewind = Rewind::default();
    [step + 1, step].into_iter().for_each(|step| rewind.show(recorder(&mut scene), step));
    let trees = rewind.world().resource::<HitboxTrees>();
    assert_eq!(trees.bounds(rewind.stand_in(sword).unwrap()), Some(bounds));

    scene.world().insert_resource(rewind);
    assert_eq!(recorder(scene.shift(other, (1, 0)).step()).steps(), step..step + 3);
    scene.world().remove_resource::<Rewind>();
    assert_eq!(recorder(scene.shift(other, (1, 0)).step()).steps(), step + 2..step + 4);
}
