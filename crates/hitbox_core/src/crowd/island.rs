//! Separates the members of one island. Upright boxes are solved exactly, in rows. If the island has other shapes, all then
//! relax. A handful that still has no room goes back along its moves, or looks for a way out.

mod boxes;
mod room;

use glam::{Vec3, Vec3A};

use super::{
    EASE, PASSED_ON, Scene, encounter::Encounters, escape, member::Member, relax::Relax,
    retreat::Retreat, row::Row, settle,
};
use crate::{bounds::greater, mover::FURTHEST_SQUEEZE, threads::set_each};
use boxes::{Extent, Pair};

/// Two overlaps are the same but for rounding if the one is this share of the other.
const SAME_OVERLAP: f64 = 0.99999;

/// An island with more pairs than this is a crowd. Its bodies are not let down one by one, and those that are stuck in each other
/// look for no way out.
const MOST_IN_HANDFUL: usize = 128;

/// What has become of a member.
pub struct End {
    place: u32,
    position: Vec3,
    has_stepped_up: bool,
    has_left_region: bool,
}

impl End {
    /// Tells the member, in the whole list.
    #[inline]
    pub fn apply(&self, all: &mut [Member]) {
        let member = &mut all[self.place as usize];
        (member.end, member.is_unsolved) = (self.position, false);
        (member.has_stepped_up, member.has_left_region) =
            (self.has_stepped_up, self.has_left_region);
    }
}

/// Buffers that are reused between islands, and the results.
#[derive(Default)]
pub struct Island {
    /// Those of the members that have been solved.
    pub ends: Vec<End>,
    members: Vec<Member>,
    /// How far a member may end from where it was after the last step.
    leash: f32,
    /// The axes in the order in which they are taken. The first is the vertical, or y if the members differ on that.
    axes: [usize; 3],
    extents: Vec<Extent>,
    pairs: Vec<Pair>,
    encounters: Encounters,
    row: Row,
    box_pairs: Vec<[u32; 2]>,
    relax: Relax,
    retreat: Retreat,
}

impl Island {
    /// `places` picks its members out of `all`, and `pairs` are places among those.
    pub fn solve(&mut self, all: &[Member], places: &[u32], pairs: &[[u32; 2]], scene: &dyn Scene) {
        self.place_members(all, places, scene);
        self.leash = leash(&self.members, scene);
        let vertical = self.members[0].top.axis();
        let is_shared = vertical != 1 && self.members.iter().all(|it| it.top.axis() == vertical);
        self.axes = [[0, 1, 2], [1, 0, 2], [2, 0, 1]][if is_shared { vertical } else { 1 }];
        let has_room = if self.members.iter().any(|member| member.has_outline) {
            let mut box_pairs = std::mem::take(&mut self.box_pairs);
            let is_box = |&index: &u32| !self.members[index as usize].has_outline;
            box_pairs.clear();
            // Where a crowd is mostly of other shapes, its rows would be short, and relaxing would undo them.
            let boxes = self.members.iter().filter(|member| !member.has_outline).count();
            if boxes > if pairs.len() > MOST_IN_HANDFUL { self.members.len() / 2 } else { 0 } {
                box_pairs.extend(pairs.iter().filter(|pair| pair.iter().all(is_box)));
            }
            if !box_pairs.is_empty() {
                self.separate_boxes(all, places, &box_pairs, scene);
            }
            self.box_pairs = box_pairs;
            let has_room = self.relax.run(&mut self.members, pairs, self.leash, scene);
            if pairs.len() <= MOST_IN_HANDFUL {
                settle::run(&mut self.members, pairs, scene);
            }
            // A push that the leash has cut short may be one that a wall would have stopped.
            let is_leashed =
                |it: &Member| it.previous.distance(it.placed.position) * PASSED_ON > self.leash;
            has_room && !self.members.iter().any(is_leashed)
        } else {
            self.separate_boxes(all, places, pairs, scene)
        };
        if !has_room && pairs.len() <= MOST_IN_HANDFUL {
            // With no move to take back, a retreat would only undo a part of the relief.
            let is_driven = self.members.iter().any(|it| {
                it.previous != scene.intended(it.slot) || scene.carried(it.slot) != Vec3::ZERO
            });
            if is_driven {
                self.retreat.run(&mut self.members, pairs, scene);
            }
            self.escape(pairs, is_driven, scene);
        }
        self.ends.extend(places.iter().zip(&self.members).map(|(&place, it)| End {
            place,
            position: it.placed.position,
            has_stepped_up: it.has_stepped_up,
            has_left_region: !it.is_within_region_at(it.placed.position),
        }));
    }

    /// A jam that nothing drives takes its ways out only if they add no overlap. Relaxing could otherwise undo them for ever.
    fn escape(&mut self, pairs: &[[u32; 2]], is_driven: bool, scene: &dyn Scene) {
        let Some(mut others) = escape::run(&self.members, pairs, scene) else { return };
        let before = if is_driven { f64::INFINITY } else { self.overlap_of(pairs, scene) };
        std::mem::swap(&mut self.members, &mut others);
        if !is_driven && self.overlap_of(pairs, scene) > before / SAME_OVERLAP {
            self.members = others;
        }
    }

    /// The overlap by the measure of the solver that the island has.
    fn overlap_of(&mut self, pairs: &[[u32; 2]], scene: &dyn Scene) -> f64 {
        if self.members.iter().all(|member| !member.has_outline) {
            self.list_pairs(pairs, scene);
            return self.overlap();
        }
        let depth = |pair: &[u32; 2]| {
            let [a, b] = pair.map(|index| &self.members[index as usize]);
            b.with_pair(a, scene, |it| it.penetration().depth.max(0.0))
        };
        pairs.iter().map(depth).map(|depth| depth * depth).sum()
    }

    /// A member's `end` is left holding where the island found it.
    fn place_members(&mut self, all: &[Member], places: &[u32], scene: &dyn Scene) {
        let any = all[places[0] as usize];
        set_each(scene.threads(), places, &mut self.members, any, |member, &place| {
            *member = all[place as usize];
            (member.end, member.has_stepped_up) = (member.placed.position, false);
        });
    }
}

/// A push moves nothing more than a few times as far as its cause moved. So an overlap that has built up in a jam is eased
/// out over some steps, and nothing leaps. Later rounds only pass pushes on.
fn leash(members: &[Member], scene: &dyn Scene) -> f32 {
    let is_first_round = scene.is_first_round();
    let (mut went, mut asked, mut margin) = (0.0f32, 0.0f32, 0.0f32);
    for member in members {
        if member.is_placed {
            return f32::INFINITY;
        }
        // A crushed body that eases out of its pusher does so faster than anything pushes it.
        if member.held_axes == 0 {
            // A row holds a body to the leash along one axis. Counting its climb too would lengthen the leash in each round.
            let way = Vec3A::from(member.placed.position) - Vec3A::from(member.previous);
            let is_by_axis = !is_first_round && member.steps_up && !member.has_outline;
            let square = if is_by_axis { (way * way).max_element() } else { way.length_squared() };
            went = greater(square, went);
        }
        let intended = if is_first_round { member.intended } else { scene.intended(member.slot) };
        asked = greater(member.previous.distance_squared(intended), asked);
        margin = greater(member.margin, margin);
    }
    let drive = match is_first_round {
        // What a kinematic solid has pushed, it may have squeezed out already.
        true => FURTHEST_SQUEEZE as f32 * asked.sqrt().max(went.sqrt() / 2.0),
        false => {
            (PASSED_ON * went.sqrt()).min(FURTHEST_SQUEEZE as f32 * asked.sqrt()).max(went.sqrt())
        }
    };
    drive.max(EASE * margin)
}
