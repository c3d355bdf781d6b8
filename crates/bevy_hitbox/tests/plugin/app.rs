//! How the plugin sits in an app.

use std::time::Duration;

use bevy::{
    ecs::schedule::{LogLevel, ScheduleBuildSettings},
    time::{TimePlugin, TimeUpdateStrategy},
};

use crate::scene::*;

#[test]
fn it_runs_in_a_bare_app() {
    let mut app = App::new();
    app.add_plugins(CollisionPlugin::default());
    app.world_mut().spawn((Hitbox::rectangle(20.0, 20.0), Solid::Static));
    let p = app
        .world_mut()
        .spawn((
            Hitbox::rectangle(20.0, 20.0),
            Solid::Dynamic,
            Transform::from_xyz(-18.0, 14.0, 0.0),
        ))
        .id();
    app.update();
    assert_eq!(app.world().get::<Transform>(p).unwrap().translation, vec3(-20.0, 14.0, 0.0));
}

#[test]
fn no_two_systems_are_in_ambiguous_order_and_global_transforms_are_never_late() {
    let mut s = Scene::default();
    s.app.add_plugins(TransformPlugin).edit_schedule(PostUpdate, |schedule| {
        schedule.set_build_settings(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..default()
        });
    });
    let (_, p) = (s.floor(), s.player((0, 5)));
    assert_eq!(s.step().edit(p).get::<GlobalTransform>().unwrap().translation().y, 8.0);
}

#[test]
fn the_diagnostics_have_a_place_among_the_public_sets() {
    let mut s = Scene::default();
    s.app.add_plugins(bevy_hitbox::CollisionDiagnosticsPlugin::default()).finish();
    s.app.add_systems(PostUpdate, refresh_hitboxes.after(CollisionSystems::Report));
    s.app.edit_schedule(PostUpdate, |schedule| {
        let ambiguity_detection = LogLevel::Error;
        schedule.set_build_settings(ScheduleBuildSettings { ambiguity_detection, ..default() });
    });
    s.floor();
    s.player((0, 5));
    let measured = s.step().world().resource::<bevy::diagnostic::DiagnosticsStore>();
    let contacts = measured.get(&bevy_hitbox::CollisionDiagnosticsPlugin::CONTACTS);
    assert_eq!(contacts.unwrap().value(), Some(1.0));
}

#[test]
fn readers_in_any_schedule_see_each_fixed_step_event_once() {
    #[derive(Resource, Default)]
    struct Counts([usize; 3]);
    fn count<const READER: usize>(
        mut events: MessageReader<CollisionEvent>,
        mut counts: ResMut<Counts>,
    ) {
        counts.0[READER] += events.read().count();
    }
    /// Hops in and out of contact in each of 50 steps.
    fn hop(mut hopper: Single<&mut Transform, With<Name>>, mut counts: ResMut<Counts>) {
        if counts.0[2] < 50 {
            hopper.translation.x = 100.0 - hopper.translation.x;
            counts.0[2] += 1;
        }
    }
    for frames in [240, 15] {
        let mut app = App::new();
        app.add_plugins((TimePlugin, CollisionPlugin::new(FixedPostUpdate)))
            .insert_resource(Time::<Fixed>::from_hz(60.0))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / frames))
            .init_resource::<Counts>()
            .add_systems(Update, count::<0>)
            .add_systems(FixedUpdate, (count::<1>, hop));
        app.world_mut().spawn(Hitbox::rectangle(10.0, 10.0));
        app.world_mut().spawn((
            Hitbox::rectangle(10.0, 10.0),
            Name::new("Hopper"),
            Transform::from_xyz(100.0, 0.0, 0.0),
        ));
        (0..frames * 2).for_each(|_| app.update());
        assert_eq!(app.world().resource::<Counts>().0, [50; 3]);
    }
}

#[test]
fn a_level_of_tiles_tests_no_pair_of_tiles_and_an_idle_step_updates_none() {
    #[derive(Resource, Default)]
    struct Changed([usize; 2]);
    let mut s = Scene::default();
    (0..10_000).for_each(|i| _ = s.wall((i % 100 * 16, i / 100 * -16 - 8), (16, 16)));
    let p = s.player((800, 8));
    // A probe over the whole level pairs with every tile that the tree holds as changed.
    let count = |trees: Res<HitboxTrees>, mut changed: ResMut<Changed>| {
        let mut probe = bevy_hitbox::tree::DynamicTree::new();
        probe.insert(0, Bounds::from_center_size(Vec2::ZERO, Vec2::splat(1e5))).unwrap();
        probe.clear_changes();
        changed.0 = [0, trees.dynamic_tree().pairs_with(trees.static_tree()).node_tests()];
        probe.pairs_with(trees.static_tree()).changed().for_each(|_, _| changed.0[0] += 1);
    };
    s.app.init_resource::<Changed>();
    s.app.add_systems(
        PostUpdate,
        count.after(CollisionSystems::ReadTransforms).before(CollisionSystems::BroadPhase),
    );
    assert_eq!(s.step().world().resource::<Changed>().0[0], 10_000);
    assert_eq!(s.totals, (1, 0));

    // Marking a transform as changed is not moving it.
    s.world()
        .query::<&mut Transform>()
        .iter_mut(s.world())
        .for_each(|mut transform| transform.set_changed());
    s.go(p, (0, -1));
    let [tiles, tests] = s.world().resource::<Changed>().0;
    assert!(tiles == 0 && tests < 50, "{tiles} tiles updated, {tests} tests");
}

#[test]
fn opening_a_door_leaves_the_rest_of_the_level_as_it_was_built() {
    use bevy_hitbox::tree::{Child, NodeView};
    fn boxes(node: NodeView, all: &mut Vec<String>) {
        all.push(format!("{:?}", node.bounds()));
        node.children().for_each(|child| {
            if let Child::Node(below) = child {
                boxes(below, all)
            }
        });
    }
    let nodes = |s: &mut Scene| {
        let mut all = Vec::new();
        boxes(s.world().resource::<HitboxTrees>().static_tree().root().unwrap(), &mut all);
        all
    };
    let mut s = Scene::default();
    let tiles: Vec<_> =
        (0..100_000).map(|i| s.wall((i % 400 * 16, i / 400 * 16), (16, 16))).collect();
    let before = nodes(s.step());
    // A rebuild would shrink the boxes round a missing corner.
    s.edit(tiles[0]).despawn();
    assert!(nodes(s.step().step()) == before);
    assert_eq!(s.ask(|q| q.at_point(Vec2::ZERO, &HitboxFilter::all())), []);
}

#[test]
fn the_plugin_keeps_its_trees_in_shape_unless_told_not_to() {
    for (upkeep, ends_worn) in [(default(), false), (bevy_hitbox::tree::Upkeep::OFF, true)] {
        let mut s = Scene::default();
        s.world().resource_mut::<HitboxTrees>().upkeep = upkeep;
        let boxes: Vec<_> =
            (0..400).map(|i| s.trigger((i % 20 * 40, i / 20 * 40), (8, 8))).collect();
        for _ in 0..40 {
            s.step();
            boxes
                .iter()
                .zip(0..)
                .for_each(|(&e, i)| _ = s.shift(e, Vec2::from_angle(i as f32) * 2.0));
        }
        assert_eq!(s.world().resource::<HitboxTrees>().dynamic_tree().should_rebuild(), ends_worn);
    }
}

#[test]
fn components_are_registered_for_reflection() {
    let registry = Scene::default().world().resource::<AppTypeRegistry>().clone();
    for name in [
        "Hitbox",
        "HitboxOwner",
        "Solid",
        "CollisionLayers",
        "Touching",
        "Swept",
        "OneWay",
        "StepUp",
    ] {
        assert!(
            registry
                .read()
                .get_with_short_type_path(name)
                .unwrap()
                .data::<ReflectComponent>()
                .is_some()
        );
    }
}

#[cfg(feature = "serialize")]
#[test]
fn components_survive_serde() {
    let hitboxes =
        [Hitbox::rectangle(1.0, 2.0).with_offset(Vec3::X), Hitbox::cuboid(1.0, 2.0, 3.0)];
    let layers = CollisionLayers::new(1, 2).with_blocked_by(4);
    let components = (
        hitboxes,
        Solid::Kinematic,
        layers,
        HitboxOwner,
        OneWay(Side::Left),
        StepUp(2.0),
        Touching::default(),
    );
    assert_eq!(ron::from_str(&ron::to_string(&components).unwrap()), Ok(components));
}

#[test]
fn the_step_follows_animation_unless_the_game_orders_it_first() {
    use bevy::app::AnimationSystems;
    let swing = |mut bones: Query<&mut Transform>| {
        bones.iter_mut().for_each(|mut it| it.translation.x += 1.0)
    };
    for (goes_first, seen) in [(false, 3.0), (true, 2.0)] {
        let mut s = Scene::default();
        s.app.add_systems(PostUpdate, swing.in_set(AnimationSystems));
        if goes_first {
            s.app.add_systems(
                PostUpdate,
                (|| {}).after(CollisionSystems::Report).before(AnimationSystems),
            );
        }
        // So the order cannot be luck.
        s.app.edit_schedule(PostUpdate, |schedule| {
            schedule.set_build_settings(ScheduleBuildSettings {
                ambiguity_detection: LogLevel::Error,
                ..default()
            });
        });
        let blade = s.trigger((0, 0), (2, 2));
        assert_eq!(s.step().step().step().bounds(blade).center().x, seen);
    }
}

#[test]
fn a_query_between_the_stages_finds_a_crowd_where_each_stage_has_left_it() {
    #[derive(Resource, Default)]
    struct Found(Vec<usize>);
    fn find(query: HitboxQuery, bodies: Query<(Entity, &Transform)>, mut found: ResMut<Found>) {
        let is_found = |&(entity, at): &(Entity, &Transform)| {
            query.at_point(at.translation.truncate(), &default()).contains(&entity)
        };
        found.0.push(bodies.iter().filter(is_found).count());
    }

    let mut s = Scene::default();
    s.wall((2000, -500), (10_000, 1000));
    let bodies = Vec::from_iter((0..100).map(|i| s.spawn((i * 40, 50), (16, 16), Solid::Dynamic)));
    s.step();
    s.app.init_resource::<Found>().add_systems(
        PostUpdate,
        (
            find.after(CollisionSystems::ReadTransforms).before(CollisionSystems::Resolve),
            find.after(CollisionSystems::Resolve).before(CollisionSystems::BroadPhase),
        ),
    );
    // Each move and each push is longer than a body, so an old box would be missed.
    bodies.iter().for_each(|&body| _ = s.shift(body, (0, -70)));
    s.step();
    assert!(bodies.iter().all(|&body| s.at(body).1 == 8.0));
    assert_eq!(s.world().resource::<Found>().0, [101, 101]);
}
