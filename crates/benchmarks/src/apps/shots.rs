//! Replaces the oldest bullets with new ones, as a game does that has no pool.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::{
    engine::Engine,
    scene::{Kind, Motion, Scene, Thing},
};

/// One bullet in this many is replaced in each step.
const LIFETIME: usize = 20;

/// A bullet that has been counted among those in flight.
#[derive(Component)]
struct Fired;

pub struct Shots<'a> {
    /// They are fired again, in turn.
    bullets: &'a [Thing],
    fired: usize,
    /// Oldest first.
    flying: VecDeque<Entity>,
}

impl<'a> Shots<'a> {
    pub fn new(app: &mut App, scene: Scene, things: &'a [Thing]) -> Self {
        let is_bullet = |it: &Thing| scene == Scene::Shots && it.kind == Kind::Bullet;
        let bullets = &things[things.iter().position(is_bullet).unwrap_or(things.len())..];
        let mut shots = Self { bullets, fired: 0, flying: VecDeque::new() };
        if !bullets.is_empty() {
            shots.list_new(app.world_mut());
        }
        shots
    }

    pub fn replace_some(&mut self, world: &mut World, engine: &Engine) {
        let count = self.bullets.len() / LIFETIME;
        if count > 0 {
            self.flying.drain(..count).for_each(|entity| _ = world.despawn(entity));
            let first = self.fired % LIFETIME * count;
            (engine.spawn)(world, Kind::Bullet, &self.bullets[first..first + count]);
            self.fired += 1;
            self.list_new(world);
        }
    }

    fn list_new(&mut self, world: &mut World) {
        let mut new = world.query_filtered::<Entity, (With<Motion>, Without<Fired>)>();
        let new = Vec::from_iter(new.iter(world));
        world.insert_batch(new.iter().map(|&entity| (entity, Fired)));
        self.flying.extend(new);
    }
}
