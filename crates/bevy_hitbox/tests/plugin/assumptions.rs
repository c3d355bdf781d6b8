//! What the plugin takes for granted of Bevy. If one of these fails on a new version, its comment
//! says what to look at.

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemState},
    time::{TimePlugin, TimeUpdateStrategy},
};

use crate::scene::*;

#[derive(Component, Message, Default)]
struct Mark(u8);

/// `deliver` drops old messages itself in a pause, and at no other time.
#[test]
fn messages_live_until_two_frames_with_a_fixed_step_have_ended() {
    let mut app = App::new();
    app.add_plugins(TimePlugin).add_message::<Mark>().update();
    app.world_mut().write_message(Mark(0));
    let left = [0, 0, 0, 1, 0, 0, 1, 0].map(|steps| {
        app.insert_resource(TimeUpdateStrategy::FixedTimesteps(steps)).update();
        app.world().resource::<Messages<Mark>>().len()
    });
    assert_eq!(left, [1, 1, 1, 1, 1, 1, 1, 0]);
}

/// `changes` scans the column of ticks, with ticks of its own that frames do not disturb.
#[test]
fn any_mutable_access_stays_visible_in_the_tick_column_until_it_is_read() {
    let mut world = World::new();
    let [a, b, c] = [(); 3].map(|()| world.spawn(Mark(0)).id());
    let mut state = SystemState::<Query<Ref<Mark>>>::new(&mut world);
    let mut changed = |world: &World| {
        let query = state.get(world).unwrap();
        let column = query.contiguous_iter().unwrap().next().unwrap();
        let is_new = |tick: &bevy::ecs::change_detection::Tick| {
            tick.is_newer_than(column.last_run_tick(), column.this_run_tick())
        };
        Vec::from_iter(column.changed_ticks_slice().iter().map(is_new))
    };
    assert_eq!(changed(&world), [true; 3]);
    world.get_mut::<Mark>(a).unwrap().0 = 0;
    world.get_mut::<Mark>(b).unwrap().bypass_change_detection().0 = 1;
    world.entity_mut(c).insert(Mark(0));
    (0..5).for_each(|_| world.clear_trackers());
    assert_eq!([changed(&world), changed(&world)], [[true, false, true], [false; 3]]);
}

/// `archetype_diff` compares archetypes, and `parent_chain` reads through the world.
#[test]
fn disabling_moves_an_entity_to_a_new_archetype_and_hides_it_from_queries_alone() {
    let mut world = World::new();
    let entity = world.spawn(Mark(0)).id();
    let before = world.entity(entity).archetype().id();
    let after = world.entity_mut(entity).insert(Disabled).archetype().id();
    assert_eq!(world.archetypes().iter().last().unwrap().id(), after);
    assert!(world.archetypes()[before].is_empty() && world.get::<Mark>(entity).is_some());
    assert_eq!(world.query::<&Mark>().iter(&world).count(), 0);
}

/// `changes` and `transforms` have a second way for this.
#[test]
fn a_sparse_disabling_component_leaves_no_columns_and_the_plugin_still_works() {
    #[derive(Component)]
    #[component(storage = "SparseSet")]
    struct Asleep;

    let mut s = Scene::default();
    s.world().register_disabling_component::<Asleep>();
    let [a, b] = [0, 20].map(|x| s.trigger((x, 0), (8, 8)));
    assert!(s.world().query::<&Hitbox>().query(s.world()).contiguous_iter().is_err());
    s.step().go(a, (15, 0));
    assert_eq!(s.totals, (1, 0));
    s.edit(b).insert(Asleep);
    assert_eq!(s.step().totals, (1, 1));
    s.edit(b).remove::<Asleep>();
    s.step().edit(b).get_mut::<Hitbox>().unwrap().set_size(Vec3::ONE);
    assert_eq!(s.step().totals, (2, 2));
}

/// `deliver` triggers both sides, and only then applies their commands.
#[test]
fn observers_run_at_once_and_their_commands_wait_for_a_flush() {
    #[derive(EntityEvent)]
    struct Poke(Entity);

    let mut world = World::new();
    let entity = world.spawn(Mark(0)).id();
    world.entity_mut(entity).observe(
        |poke: On<Poke>, mut mark: Single<&mut Mark>, mut commands: Commands| {
            mark.0 += 1;
            commands.entity(poke.0).try_despawn();
        },
    );
    world.trigger(Poke(entity));
    world.trigger(Poke(entity));
    assert_eq!(world.get::<Mark>(entity).unwrap().0, 2);
    world.flush();
    assert!(world.get_entity(entity).is_err());
}
