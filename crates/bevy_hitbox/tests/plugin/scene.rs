//! A scene that a test writes once and that runs as its twins: mirrored, in both spawn orders, with cuboids, with and
//! without `Swept`, and with walls of other shapes.

use std::{env, mem, path::PathBuf};

use bevy::ecs::{
    schedule::SingleThreadedExecutor,
    system::{RunSystemOnce, SystemState},
};
pub(crate) use bevy::{math::*, prelude::*};
pub(crate) use bevy_hitbox::{Bounds, Contact, prelude::*};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Variant {
    pub(crate) mirrored: bool,
    pub(crate) reversed: bool,
    pub(crate) cuboids: bool,
    pub(crate) swept: bool,
    pub(crate) walls: Walls,
}

/// What a wall is made of. To a player they are all the same.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Walls {
    #[default]
    Boxes,
    /// A polygon in 2D, and a convex hull in 3D.
    Polygons,
    /// A compound of two boxes.
    Compounds,
    /// A polyline in 2D, and a triangle mesh in 3D. Neither has an inside.
    Meshes,
    /// A dynamic solid that cannot give way.
    Crates,
}

impl Walls {
    /// A wall of a size, which in 2D has no depth.
    pub(crate) fn bundle(self, size: Vec3, is_2d: bool) -> impl Bundle + use<> {
        (
            self.hitbox(size, is_2d),
            if self == Self::Crates { Solid::Dynamic } else { Solid::Static },
        )
    }

    pub(crate) fn hitbox(self, size: Vec3, is_2d: bool) -> Hitbox {
        let block = |Vec3 { x, y, z }| {
            if is_2d { Hitbox::rectangle(x, y) } else { Hitbox::cuboid(x, y, z) }
        };
        let corners = [0, 1, 3, 2, 4, 5, 7, 6].map(|bits| {
            Vec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), size, -size) / 2.0
        });
        match self {
            Self::Boxes | Self::Crates => block(size),
            // No polygon is that thin.
            _ if size.xy().min_element() == 0.0 => block(size),
            Self::Polygons if is_2d => Hitbox::polygon(corners[..4].iter().map(|it| it.xy())),
            Self::Polygons => Hitbox::convex_hull(corners),
            Self::Compounds => Hitbox::compound([-0.25, 0.25].map(|share| {
                block(size.with_x(size.x / 2.0)).with_offset(Vec3::X * share * size.x)
            })),
            Self::Meshes if is_2d => {
                Hitbox::polyline([0, 1, 2, 3, 0].map(|index| corners[index].xy()))
            }
            Self::Meshes => {
                let faces = [
                    [3, 2, 1, 0],
                    [4, 5, 6, 7],
                    [0, 1, 5, 4],
                    [1, 2, 6, 5],
                    [2, 3, 7, 6],
                    [3, 0, 4, 7],
                ];
                Hitbox::triangle_mesh(
                    corners,
                    faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]),
                )
            }
        }
    }
}

fn run(variants: impl IntoIterator<Item = u8>, test: impl Fn(&mut Scene)) {
    for bits in variants {
        let [mirrored, reversed, cuboids, swept] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
        let walls = [Walls::Boxes, Walls::Polygons, Walls::Compounds][usize::from(bits >> 4)];
        let variant = Variant { mirrored, reversed, cuboids, swept, walls };
        println!("{variant:?}");
        test(&mut Scene::new(variant));
    }
}

/// Runs a test in every variant, with and without `Swept` on its bodies.
pub(crate) fn each(test: impl Fn(&mut Scene)) {
    run((0..16).chain(UNSWEPT_PIECES).chain(UNSWEPT_PIECES.map(|bits| bits | 8)), test);
}

/// Walls that are polygons, hulls and compounds.
const UNSWEPT_PIECES: [u8; 4] = [0b01_0000, 0b01_0011, 0b01_0101, 0b10_0001];

/// For a long test: four variants, in which each choice is made twice.
pub(crate) fn some(test: impl Fn(&mut Scene)) {
    run([0b0000, 0b0111, 0b1010, 0b1101], test);
}

pub(crate) fn each_unswept(test: impl Fn(&mut Scene)) {
    run((0..8).chain(UNSWEPT_PIECES), test);
}

pub(crate) fn each_swept(test: impl Fn(&mut Scene)) {
    run((8..16).chain(UNSWEPT_PIECES.map(|bits| bits | 8)), test);
}

/// A position or a size, in whole numbers or not.
pub(crate) trait Pair: Copy {
    fn vec(self) -> Vec2;
}

impl<X: Into<f64> + Copy, Y: Into<f64> + Copy> Pair for (X, Y) {
    fn vec(self) -> Vec2 {
        vec2(self.0.into() as f32, self.1.into() as f32)
    }
}

impl Pair for Vec2 {
    fn vec(self) -> Vec2 {
        self
    }
}

pub(crate) struct Scene {
    pub(crate) app: App,
    pub(crate) variant: Variant,
    /// The events of the last step, and the numbers of starts and ends of all steps.
    pub(crate) events: Vec<CollisionEvent>,
    pub(crate) bounces: Vec<BounceEvent>,
    pub(crate) crushes: Vec<CrushEvent>,
    pub(crate) totals: (usize, usize),
    ids: Vec<Entity>,
    unspawned: Vec<Box<dyn FnOnce(&mut World)>>,
}

impl Default for Scene {
    fn default() -> Self {
        Self::new(Variant::default())
    }
}

impl Scene {
    pub(crate) fn new(variant: Variant) -> Self {
        Self::with_plugin(variant, CollisionPlugin::default())
    }

    pub(crate) fn with_plugin(variant: Variant, plugin: CollisionPlugin) -> Self {
        let mut app = App::new();
        app.add_plugins(plugin);
        // Waking threads would take most of the time of so small a step.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        // Handed out from the end, so that ids fall as they would rise.
        let ids = (0..if variant.reversed { 64 } else { 0 })
            .map(|_| app.world_mut().spawn_empty().id())
            .collect();
        Self {
            app,
            variant,
            events: Vec::new(),
            bounces: Vec::new(),
            crushes: Vec::new(),
            totals: (0, 0),
            ids,
            unspawned: Vec::new(),
        }
    }

    pub(crate) fn world(&mut self) -> &mut World {
        let mut unspawned = mem::take(&mut self.unspawned);
        if self.variant.reversed {
            unspawned.reverse();
        }
        unspawned.into_iter().for_each(|spawn| spawn(self.app.world_mut()));
        self.app.world_mut()
    }

    pub(crate) fn edit(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world().entity_mut(entity)
    }

    /// From the test's coordinates to the world's, or back.
    pub(crate) fn mirror(&self, vector: Vec2) -> Vec2 {
        if self.variant.mirrored { vec2(-vector.x, vector.y) } else { vector }
    }

    pub(crate) fn side(&self, side: Side) -> Side {
        let is_turned = self.variant.mirrored && matches!(side, Side::Left | Side::Right);
        if is_turned { side.opposite() } else { side }
    }

    pub(crate) fn hitbox(&self, size: impl Pair) -> Hitbox {
        let Vec2 { x, y } = size.vec();
        if self.variant.cuboids { Hitbox::cuboid(x, y, 1e4) } else { Hitbox::rectangle(x, y) }
    }

    pub(crate) fn node(&mut self, at: impl Pair, bundle: impl Bundle) -> Entity {
        let entity = self.ids.pop().unwrap_or_else(|| self.app.world_mut().spawn_empty().id());
        let transform = Transform::from_translation(self.mirror(at.vec()).extend(0.0));
        self.unspawned.push(Box::new(move |world| {
            world.entity_mut(entity).insert(transform).insert(bundle);
        }));
        entity
    }

    pub(crate) fn spawn(&mut self, at: impl Pair, size: impl Pair, bundle: impl Bundle) -> Entity {
        self.node(at, (self.hitbox(size), bundle))
    }

    pub(crate) fn trigger(&mut self, at: impl Pair, size: impl Pair) -> Entity {
        self.spawn(at, size, ())
    }

    pub(crate) fn wall(&mut self, at: impl Pair, size: impl Pair) -> Entity {
        self.node(at, self.variant.walls.bundle(size.vec().extend(1e4), !self.variant.cuboids))
    }

    /// A static floor whose top is at y = 0.
    pub(crate) fn floor(&mut self) -> Entity {
        self.wall((0, -8), (200, 16))
    }

    pub(crate) fn body(&mut self, at: impl Pair, size: impl Pair) -> Entity {
        if self.variant.swept {
            self.spawn(at, size, (Solid::Dynamic, Swept))
        } else {
            self.spawn(at, size, Solid::Dynamic)
        }
    }

    /// A dynamic solid of 16 x 16.
    pub(crate) fn player(&mut self, at: impl Pair) -> Entity {
        self.body(at, (16, 16))
    }

    pub(crate) fn step(&mut self) -> &mut Self {
        self.world();
        self.app.update();
        assert_eq!(self.world().resource::<HitboxTrees>().validate(), Ok(()));
        self.events = self.world().resource_mut::<Messages<CollisionEvent>>().drain().collect();
        self.bounces = self.world().resource_mut::<Messages<BounceEvent>>().drain().collect();
        self.crushes = self.world().resource_mut::<Messages<CrushEvent>>().drain().collect();
        self.totals = (self.totals.0 + self.counts().0, self.totals.1 + self.counts().1);
        self
    }

    /// Despawns everything that has a place.
    pub(crate) fn clear(&mut self) -> &mut Self {
        let mut all = self.world().query_filtered::<Entity, With<Transform>>();
        for entity in Vec::from_iter(all.iter(self.world())) {
            _ = self.world().try_despawn(entity);
        }
        self
    }

    /// Adds to an entity's translation.
    pub(crate) fn shift(&mut self, entity: Entity, by: impl Pair) -> &mut Self {
        let by = self.mirror(by.vec()).extend(0.0);
        self.edit(entity).get_mut::<Transform>().unwrap().translation += by;
        self
    }

    /// Moves an entity, steps, and returns where it is.
    pub(crate) fn go(&mut self, entity: Entity, by: impl Pair) -> (f32, f32) {
        self.shift(entity, by).step().at(entity)
    }

    pub(crate) fn at(&mut self, entity: Entity) -> (f32, f32) {
        let translation = self.edit(entity).get::<Transform>().unwrap().translation;
        self.mirror(translation.xy()).into()
    }

    pub(crate) fn bounds(&mut self, entity: Entity) -> Bounds {
        self.world().resource::<HitboxTrees>().bounds(entity).unwrap()
    }

    pub(crate) fn touching(&mut self, entity: Entity) -> Vec<Side> {
        let touching = *self.edit(entity).get::<Touching>().unwrap();
        touching.iter().map(|(side, _)| self.side(side)).collect()
    }

    /// The numbers of starts and ends in the last step.
    pub(crate) fn counts(&self) -> (usize, usize) {
        let starts = self.events.iter().filter(|event| event.started()).count();
        (starts, self.events.len() - starts)
    }

    /// The last step's starts that name an entity, from its side.
    pub(crate) fn starts_of(&self, entity: Entity) -> Vec<CollisionEvent> {
        let sides = self.events.iter().flat_map(|event| [*event, event.flipped()]);
        sides.filter(|event| event.started() && event.entity == entity).collect()
    }

    /// What an entity started to touch in the last step, in order.
    pub(crate) fn hits_of(&self, entity: Entity) -> Vec<Entity> {
        self.starts_of(entity).iter().map(|hit| hit.other).collect()
    }

    pub(crate) fn contacts_of(&mut self, entity: Entity) -> Vec<Contact> {
        self.world()
            .run_system_once(move |collisions: Collisions| Vec::from_iter(collisions.of(entity)))
            .unwrap()
    }

    pub(crate) fn ask<T>(&mut self, question: impl FnOnce(&HitboxQuery) -> T) -> T {
        let mut state = SystemState::<HitboxQuery>::new(self.world());
        question(&state.get(self.world()).unwrap())
    }

    /// Records what an observer on an entity hears.
    pub(crate) fn listen(&mut self, entity: Entity) {
        self.world().init_resource::<Heard>();
        self.edit(entity)
            .observe(|event: On<CollisionEvent>, mut heard: ResMut<Heard>| heard.0.push(*event));
    }

    pub(crate) fn heard(&mut self) -> Vec<CollisionEvent> {
        mem::take(&mut self.world().resource_mut::<Heard>().0)
    }
}

#[derive(Resource, Default)]
struct Heard(Vec<CollisionEvent>);

pub(crate) fn despawn_self(hit: On<CollisionEvent>, mut commands: Commands) {
    if hit.started() {
        commands.entity(hit.entity).try_despawn();
    }
}

/// How many seeds a property test tries: `HITBOX_SEEDS`, or else a number that is quick.
pub(crate) fn seeds(quick: u64) -> u64 {
    env::var("HITBOX_SEEDS").map_or(quick, |count| count.parse().unwrap())
}

/// A file of the data that others have made.
pub(crate) fn outside(name: &str) -> PathBuf {
    let folder = env::var_os("HITBOX_OUTSIDE_DATA");
    PathBuf::from(folder.expect("HITBOX_OUTSIDE_DATA names the data's folder")).join(name)
}
