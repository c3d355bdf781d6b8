use bevy::{ecs::entity::MapEntities, prelude::*};

use crate::{Part, Swept};

/// Makes a dynamic solid walk: faces within this angle of its [`Up`](crate::Up) are floors, and steeper ones are walls.
///
/// On a floor the body keeps the horizontal part of its move, and the floor sets its height. So it stands
/// still on a slope, and climbs at full speed. Without this component it slides along every face.
///
/// ```
/// # use bevy_hitbox::prelude::*;
/// let player = (Hitbox::capsule_2d(5.0, 10.0), Solid::Dynamic, MaxSlope::degrees(50.0), FloorSnap(4.0));
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Swept, Ground)]
pub struct MaxSlope {
    degrees: f32,
}

impl MaxSlope {
    /// A slope of just this angle is a floor. An angle past 89 degrees counts as 89, and one that is
    /// negative or NaN as 0, with a warning.
    pub const fn degrees(angle: f32) -> Self {
        Self { degrees: angle }
    }

    /// The angle that it was given, in degrees.
    pub const fn to_degrees(self) -> f32 {
        self.degrees
    }

    /// Whether a face with this outward normal is a floor to a body with this up.
    pub fn admits(self, normal: Vec3, up: Dir3) -> bool {
        normal.dot(*up) >= self.min_floor_dot()
    }

    pub(crate) fn is_valid(self) -> bool {
        self.degrees >= 0.0
    }

    /// The least dot product of a floor's normal with up.
    pub(crate) fn min_floor_dot(self) -> f32 {
        // A slope that is meant to be at the limit is off by the rounding of its corners, in degrees.
        const LEEWAY: f64 = 0.05;
        let degrees = if self.is_valid() { self.degrees.min(89.0) } else { 0.0 };
        // The cosine's series, because a platform's own cosine can differ in its last bits.
        let angle = (f64::from(degrees) + LEEWAY).to_radians();
        let next = |sum: f64, term: u8| {
            1.0 - sum * angle * angle / f64::from(2 * term) / f64::from(2 * term - 1)
        };
        (1..=8).rev().fold(1.0, next) as f32
    }
}

/// Keeps a dynamic solid that stood on a floor on one that drops by at most this much in a step: down
/// slopes, and down stairs. It never acts on a move that rises.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Swept, Ground)]
pub struct FloorSnap(pub f32);

/// The floor that a dynamic solid stood on after the last step. [`MaxSlope`] and [`FloorSnap`] bring it, or
/// you can insert it yourself. The plugin keeps it up to date.
///
/// [`MaxSlope`] says what a floor is. Without that, it is a face that points up more than any other way.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, MapEntities, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct Ground {
    #[entities]
    pub(crate) floor: Option<Floor>,
    pub(crate) carried: Vec3,
    /// These two tell only of the last step, so a saved world does without them.
    #[reflect(skip_serializing, default)]
    #[cfg_attr(feature = "serialize", serde(skip))]
    pub(crate) stepped: f32,
    #[reflect(skip_serializing, default)]
    #[cfg_attr(feature = "serialize", serde(skip))]
    pub(crate) turned: Quat,
}

#[derive(Clone, Copy, Debug, PartialEq, MapEntities, Reflect)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Floor {
    #[entities]
    pub(crate) entity: Entity,
    pub(crate) part: Part,
    pub(crate) normal: Vec3,
}

impl Ground {
    /// That of a body in the air.
    pub(crate) const NONE: Self =
        Self { floor: None, carried: Vec3::ZERO, stepped: 0.0, turned: Quat::IDENTITY };

    /// Whether the body stands on a floor, and so may jump.
    pub fn is_grounded(&self) -> bool {
        self.floor.is_some()
    }

    /// The floor's outward direction, of length 1. It is the body's up for a body that is wedged between steep faces,
    /// and that of the ledge's top for one that is part way up a ledge.
    pub fn normal(&self) -> Option<Vec3> {
        self.floor.map(|floor| floor.normal)
    }

    /// The solid that the floor belongs to.
    pub fn entity(&self) -> Option<Entity> {
        self.floor.map(|floor| floor.entity)
    }

    /// That solid's part, or its cell if it is a grid.
    pub fn part(&self) -> Option<Part> {
        self.floor.map(|floor| floor.part)
    }

    /// How far a platform or a conveyor carried the body in the last step, in the world. To keep that speed in
    /// a jump, divide it by the step's duration.
    pub fn carried(&self) -> Vec3 {
        self.carried
    }

    /// How far [`StepUp`](crate::StepUp) lifted the body in the last step. It is negative if [`FloorSnap`] took the body down
    /// further than it fell. A camera that takes this off its height, and then catches up, glides over stairs.
    pub fn stepped(&self) -> f32 {
        self.stepped
    }

    /// How the platform that carried the body turned in the last step, in the world. The body itself is not turned, so apply
    /// this to its heading if it is to turn with a ship.
    pub fn turned(&self) -> Quat {
        self.turned
    }
}
