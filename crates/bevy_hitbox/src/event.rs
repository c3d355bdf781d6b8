//! What a step tells the game.

use bevy::{
    ecs::query::{QueryData, QueryFilter},
    prelude::*,
};

use crate::{Contact, Part};

/// Whether a contact has begun or is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[type_path = "bevy_hitbox"]
pub enum CollisionPhase {
    /// The contact began in this step.
    Started,
    /// The contact is over, for whatever reason.
    Ended,
}

/// Two hitboxes began or ended a contact. Each contact gives one start and exactly one end.
///
/// A [`MessageReader`] gets one message for the pair. Observers on each hitbox, and on its owner,
/// hear it with themselves as `entity`. An end repeats the geometry that the contact last had, and
/// may name despawned entities.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Reflect)]
#[non_exhaustive]
#[type_path = "bevy_hitbox"]
pub struct CollisionEvent {
    /// The observed entity. In a message it is `hitbox`.
    pub entity: Entity,
    /// The hitbox on this side. It differs from `entity` only for an observer on its owner.
    pub hitbox: Entity,
    /// The owner of `hitbox`, which may be `hitbox` itself.
    pub owner: Entity,
    /// The part of `hitbox`, or its cell if it is a grid.
    pub part: Part,
    /// The hitbox on the other side.
    pub other: Entity,
    /// The owner of `other`, which may be `other` itself.
    pub other_owner: Entity,
    /// The part of `other`, or its cell if it is a grid.
    pub other_part: Part,
    /// Whether the contact began or ended.
    pub phase: CollisionPhase,
    /// The direction in which `hitbox` would leave `other`. After a path, the face that it entered.
    pub normal: Vec3,
    /// How far `hitbox` was in `other` along `normal`, before push-out.
    pub depth: f32,
    /// The middle of where they met. Between rectangles its z is zero.
    pub point: Vec3,
    /// How far along the step's paths they met, from 0 to 1. It is 1 if there was no path.
    pub fraction: f32,
    /// Whether the two block each other, or only report.
    pub blocks: bool,
    /// Whether this starts the first contact, or ends the last, between the two owners.
    pub(crate) first_or_last: bool,
}

impl CollisionEvent {
    pub(crate) fn new(contact: &Contact, phase: CollisionPhase, fraction: f32) -> Self {
        let Contact {
            entity,
            owner,
            part,
            other,
            other_owner,
            other_part,
            normal,
            depth,
            point,
            blocks,
        } = *contact;
        Self {
            entity,
            hitbox: entity,
            owner,
            part,
            other,
            other_owner,
            other_part,
            phase,
            normal,
            depth,
            point,
            fraction,
            blocks,
            first_or_last: false,
        }
    }

    /// Whether the contact began.
    pub fn started(&self) -> bool {
        self.phase == CollisionPhase::Started
    }

    /// Whether the contact ended.
    pub fn ended(&self) -> bool {
        self.phase == CollisionPhase::Ended
    }

    /// Whether this began the first contact between the two owners. A blast that meets three
    /// hitboxes of one enemy gives three starts, and this is true of one.
    pub fn owners_started(&self) -> bool {
        self.started() && self.first_or_last
    }

    /// Whether this ended the last contact between the two owners.
    pub fn owners_ended(&self) -> bool {
        self.ended() && self.first_or_last
    }

    /// The same event from the other hitbox's side.
    #[must_use]
    pub fn flipped(&self) -> Self {
        Self {
            entity: self.other,
            hitbox: self.other,
            owner: self.other_owner,
            other: self.hitbox,
            other_owner: self.owner,
            part: self.other_part,
            other_part: self.part,
            normal: Vec3::ZERO - self.normal,
            ..*self
        }
    }

    /// The side that `first` matches and the side that `second` matches, in that order. A side is
    /// its hitbox if the query matches that, or else its owner.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hitbox::prelude::*;
    /// # #[derive(Component)] struct Player;
    /// # #[derive(Component)] struct Coin;
    /// fn collect(
    ///     mut events: MessageReader<CollisionEvent>,
    ///     players: Query<(), With<Player>>,
    ///     coins: Query<(), With<Coin>>,
    ///     mut commands: Commands,
    /// ) {
    ///     for event in events.read().filter(|event| event.started()) {
    ///         if let Some((_player, coin)) = event.between(&players, &coins) {
    ///             commands.entity(coin).try_despawn();
    ///         }
    ///     }
    /// }
    /// ```
    pub fn between(
        &self,
        first: &Query<impl QueryData, impl QueryFilter>,
        second: &Query<impl QueryData, impl QueryFilter>,
    ) -> Option<(Entity, Entity)> {
        [*self, self.flipped()].into_iter().find_map(|event| {
            let a =
                [event.hitbox, event.owner].into_iter().find(|&entity| first.contains(entity))?;
            let b = [event.other, event.other_owner]
                .into_iter()
                .find(|&entity| second.contains(entity))?;
            Some((a, b))
        })
    }
}

/// A dynamic solid is pressed between two immovable ones. It is sent in every step in which that is
/// so, as a message and to observers on the pressed entity, after that step's collision events.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Reflect)]
#[non_exhaustive]
#[type_path = "bevy_hitbox"]
pub struct CrushEvent {
    /// The dynamic solid.
    pub entity: Entity,
    /// The solid that it is left overlapping: the kinematic one, if only one is.
    pub by: Entity,
    /// The solid that it is flush with on the opposite side. It is `by` itself once the body has slipped
    /// off that, and is on its way out.
    pub against: Entity,
    /// The direction in which `by` presses it.
    pub normal: Vec3,
    /// How deep it is in `by`, which is how much too narrow the gap is.
    pub depth: f32,
}

/// A hitbox with [`Bounce`](crate::Bounce) has bounced. Each bounce is sent, as a message and to observers on
/// the hitbox, in order and after that step's collision events.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// # #[derive(Component)] struct Velocity(Vec3);
/// fn ricochet(bounce: On<BounceEvent>, mut shots: Query<&mut Velocity>) {
///     if let Ok(mut velocity) = shots.get_mut(bounce.entity) {
///         velocity.0 = bounce.direction * velocity.0.length();
///     }
/// }
/// ```
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Reflect)]
#[non_exhaustive]
#[type_path = "bevy_hitbox"]
pub struct BounceEvent {
    /// The hitbox that bounced.
    pub entity: Entity,
    /// The solid that it bounced off.
    pub other: Entity,
    /// The part of `other`, or its cell if it is a grid.
    pub other_part: Part,
    /// The middle of where they touched.
    pub point: Vec3,
    /// The outward direction of the face that was hit.
    pub normal: Vec3,
    /// The direction in which it went on, of length 1. A solid that moves bats it along.
    pub direction: Vec3,
    /// How far along the step's path it happened, from 0 to 1.
    pub fraction: f32,
}
