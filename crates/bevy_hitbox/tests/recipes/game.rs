// The files here play the manual's recipes. Each is included by its recipe's doc test.

/// An app in which each update is one fixed step, of 1/64 s.
struct Game(App);

impl Game {
    fn new(recipe: fn(&mut App)) -> Self {
        Self::with_plugin(bevy_hitbox::CollisionPlugin::new(FixedPostUpdate), recipe)
    }

    fn with_plugin(plugin: bevy_hitbox::CollisionPlugin, recipe: fn(&mut App)) -> Self {
        let mut app = App::new();
        app.add_plugins((bevy::time::TimePlugin, TransformPlugin, plugin, recipe))
            .insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(1))
            .init_resource::<ButtonInput<KeyCode>>();
        // No time passes in the first update.
        app.update();
        Self(app)
    }

    fn spawn(&mut self, x: f32, y: f32, bundle: impl Bundle) -> Entity {
        self.0.world_mut().spawn((Transform::from_xyz(x, y, 0.0), bundle)).id()
    }

    fn wall(&mut self, left: f32, bottom: f32, right: f32, top: f32) -> Entity {
        let hitbox = bevy_hitbox::Hitbox::rectangle(right - left, top - bottom);
        self.spawn((left + right) / 2.0, (bottom + top) / 2.0, (hitbox, bevy_hitbox::Solid::Static))
    }

    fn floor(&mut self) -> Entity {
        self.wall(-1000.0, -16.0, 1000.0, 0.0)
    }

    /// Plays some steps with just these keys held.
    fn hold(&mut self, keys: &[KeyCode], steps: usize) -> &mut Self {
        for _ in 0..steps {
            let mut input = self.0.world_mut().resource_mut::<ButtonInput<KeyCode>>();
            input.clear();
            let others =
                Vec::from_iter(input.get_pressed().copied().filter(|key| !keys.contains(key)));
            others.into_iter().for_each(|key| input.release(key));
            keys.iter().for_each(|&key| input.press(key));
            self.0.update();
        }
        self
    }

    fn wait(&mut self, steps: usize) -> &mut Self {
        self.hold(&[], steps)
    }

    fn get<T: Component>(&self, entity: Entity) -> &T {
        self.0.world().get(entity).unwrap()
    }

    fn edit(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.0.world_mut().entity_mut(entity)
    }

    fn at(&self, entity: Entity) -> Vec2 {
        self.get::<Transform>(entity).translation.xy()
    }
}
