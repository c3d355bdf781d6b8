use bevy::{ecs::entity::MapEntities, prelude::*};
use bevy_hitbox::{Hit, prelude::*};

use super::MEANT;
use crate::{
    Activity, Character,
    character::{
        grip::Grip,
        walk::{Steered, SteeredItem},
    },
    math::{level, turn},
    settings::{Check, Settings},
};

/// Hands reach this share of the character's height above and below its head, and this share of its width in from an edge.
const REACH: f32 = 0.25;

/// A mantle lifts the feet this share of the height above the ledge, so that they clear one that moves or slopes a little.
const CLEARANCE: f32 = 0.02;

/// For this many seconds after letting go, a character takes no ledge.
const PAUSE: f32 = 0.3;

/// Lets a character that falls along a wall, and leans on it, hang from its top. It climbs up when its heading is up, lets go
/// when that is down or away, and can jump. The solid may move.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Character)]
pub struct LedgeGrab {
    /// How many seconds it takes to climb up. The default is 0.3.
    pub mantle_time: f32,
    #[entities]
    hold: Option<Hold>,
    pause: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, MapEntities, Reflect)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
struct Hold {
    #[entities]
    grip: Grip,
    /// The wall's normal.
    wall: Vec3,
    /// In a mantle, how far it has yet to go: first up, and then ahead.
    mantle: Option<[f32; 2]>,
}

impl LedgeGrab {
    /// One that takes so many seconds to climb up.
    pub const fn new(mantle_time: f32) -> Self {
        Self { mantle_time, hold: None, pause: 0.0 }
    }
}

impl Default for LedgeGrab {
    fn default() -> Self {
        Self::new(0.3)
    }
}

impl Settings for LedgeGrab {
    fn check(&mut self, check: &mut Check) {
        check.amount("`mantle_time`", &mut self.mantle_time, Self::default().mantle_time);
    }
}

/// A character, and the solids round it.
struct Place<'a, 'w, 's> {
    hitboxes: &'a HitboxQuery<'w, 's>,
    solids: HitboxFilter<'a>,
    hitbox: &'a Hitbox,
    pose: Transform,
    /// The middle of its top.
    head: Vec3,
}

pub(crate) fn grab(
    mut characters: Query<(Steered, &mut LedgeGrab, &Hitbox, &MoveHits, &MaxSlope)>,
    (hitboxes, trees, poses): (HitboxQuery, Res<HitboxTrees>, TransformHelper),
    time: Res<Time>,
) {
    let dt = time.delta_secs();
    for (mut body, mut ability, hitbox, hits, slope) in &mut characters {
        let (state, entity) = (*body.state, body.entity);
        ability.pause = (ability.pause - dt).max(0.0);
        let leans =
            state.wall_time.is_some() && -state.run.dot(state.wall) >= MEANT && state.rise > -MEANT;
        let reaches =
            leans && ability.pause == 0.0 && !state.is_grounded && body.rising_speed() <= 0.0;
        if ability.hold.is_none() && !reaches {
            continue;
        }
        let (Some(bounds), Ok(pose)) =
            (trees.bounds(entity), poses.compute_global_transform(entity))
        else {
            ability.hold = None;
            continue;
        };
        let middle = if state.is_2d { bounds.center().with_z(0.0) } else { bounds.center() };
        let (solids, head) =
            (HitboxFilter::blocking(entity), middle + state.up * (state.height / 2.0));
        let place = Place { hitboxes: &hitboxes, solids, hitbox, pose: pose.into(), head };

        if let Some(mut hold) = ability.hold.take() {
            if state.is_free()
                && keep_hold(&mut hold, &mut body, &place, &poses, ability.mantle_time, dt)
            {
                ability.hold = Some(hold);
            } else {
                hold.grip.release(&mut body);
                ability.pause = PAUSE;
            }
        } else if state.is_free()
            && !state.is_crouching
            && let Some(hit) = hits.iter().rfind(|hit| hit.normal.dot(state.wall) > MEANT)
            // A fast fall can have taken it past the ledge in one step.
            && let Some(top) = place.top(&body, state.wall, hit.moved, -body.rising_speed() * dt)
            && top.normal.zip(Dir3::new(state.up).ok()).is_some_and(|(normal, up)| slope.admits(normal, up))
            && let Some(grip) = Grip::new(top.entity, &poses)
        {
            ability.hold = Some(Hold { grip, wall: state.wall, mantle: None });
            hang(
                &mut body,
                Activity::Hanging,
                level(hit.moved, state.up) + state.up * (top.point - head).dot(state.up),
            );
            body.state.facing = -state.wall;
        }
    }
}

impl Place<'_, '_, '_> {
    /// The top of the wall that is at the character's hands, once it has been `carried`.
    fn top(&self, body: &SteeredItem, wall: Vec3, carried: Vec3, fallen: f32) -> Option<Hit> {
        let (state, reach) = (&body.state, REACH * body.state.height);
        let above = reach + fallen;
        let (start, inwards) =
            (self.head + carried + state.up * above, state.width * (0.5 + REACH));
        if self.hitboxes.ray_any(start, -wall, inwards, &self.solids) {
            return None;
        }
        self.hitboxes.ray(start - wall * inwards, -state.up, above + reach, &self.solids)
    }

    fn has_room(&self, way: Vec3) -> bool {
        self.hitboxes.fits_hitbox(
            self.hitbox,
            self.pose.with_translation(self.pose.translation + way),
            &self.solids,
        )
    }
}

fn hang(body: &mut SteeredItem, activity: Activity, way: Vec3) {
    body.state.take_over(activity);
    (body.velocity.0, body.motion.drift) = (Vec3::ZERO, Vec3::ZERO);
    body.motion.extra += way;
}

/// Hangs or mantles for a step, and returns whether the character still does.
fn keep_hold(
    hold: &mut Hold,
    body: &mut SteeredItem,
    place: &Place,
    poses: &TransformHelper,
    seconds: f32,
    dt: f32,
) -> bool {
    let state = *body.state;
    let Some((carried, rotation)) = hold.grip.follow(place.head, poses, dt) else { return false };
    hold.wall = level(turn(rotation, hold.wall), state.up).normalize_or(hold.wall);

    if hold.mantle.is_none() {
        let lets_go =
            state.rise <= -MEANT || state.run.dot(hold.wall) >= MEANT || state.is_grounded;
        let Some(top) = place.top(body, hold.wall, carried, 0.0).filter(|_| !lets_go) else {
            return false;
        };
        if state.press_time.is_some() {
            body.state.floor_time = Some(body.character.coyote_time);
            return false;
        }
        let lift =
            (top.point - place.head - carried).dot(state.up) + state.height * (1.0 + CLEARANCE);
        let raised = carried + state.up * lift;
        if state.rise < MEANT
            || !place.has_room(raised)
            || !place.has_room(raised - hold.wall * state.width)
        {
            hang(body, Activity::Hanging, carried);
            return true;
        }
        hold.mantle = Some([lift, state.width]);
    }

    let Some([up, ahead]) = hold.mantle.as_mut().filter(|[_, ahead]| *ahead > 0.0) else {
        return false;
    };
    let length = (state.height + state.width) * dt / seconds;
    let rise = length.min(*up);
    // A path that went up and ahead at once would cut the corner.
    let advance = if rise > 0.0 { 0.0 } else { length.min(*ahead) };
    (*up, *ahead) = (*up - rise, *ahead - advance);
    // A floor that it has come to carries it already.
    let carried = if state.is_grounded { Vec3::ZERO } else { carried };
    hang(body, Activity::Mantling, carried + state.up * rise - hold.wall * advance);
    true
}
