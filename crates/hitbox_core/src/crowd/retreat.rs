//! Takes back moves that have left bodies in each other.
//!
//! The solvers can find no room where there was some before the step, as in a wedge or between the parts of a hitbox. The bodies
//! then go back along their ways together, and no further than they must. So an overlap cannot build up from step to step.

use glam::Vec3;

use super::{
    Scene,
    member::{Member, first_of, put_hitbox},
};
use crate::mover::Mover;

/// The least retreat is found to one part in two to this power.
const BISECTIONS: usize = 6;

#[derive(Default)]
pub(super) struct Retreat {
    /// The pairs that were clear of each other before they moved.
    pairs: Vec<[u32; 2]>,
    /// The first parts of the hitboxes that go back.
    retreating: Vec<u32>,
    /// The members, as the latest try has left them.
    tried: Vec<Member>,
    mover: Mover,
}

impl Retreat {
    /// It changes nothing unless every pair that began clear can end so.
    pub(super) fn run(&mut self, members: &mut [Member], pairs: &[[u32; 2]], scene: &dyn Scene) {
        let began_clear = |pair: &&[u32; 2]| {
            let [a, b] = pair.map(|index| &members[index as usize]);
            let [from_a, from_b] = [a, b].map(|it| it.at(origin(it, scene)));
            !a.is_placed && !b.is_placed && !from_a.is_stuck_in(&from_b, scene)
        };
        self.pairs.clear();
        self.pairs.extend(pairs.iter().filter(began_clear));
        if !self.choose(members, scene) {
            return;
        }
        // An overlap that is left would be pushed out in the next step, and so they would shake.
        let least = Vec::from_iter(self.depths(scene));
        let (mut too_little, mut enough) = (0.0, 1.0);
        for _ in 0..BISECTIONS {
            let share = f32::midpoint(too_little, enough);
            self.go_back(members, share, scene);
            match self.depths(scene).zip(&least).all(|(depth, &least)| depth <= least) {
                true => enough = share,
                false => too_little = share,
            }
        }
        self.go_back(members, enough, scene);
        members.copy_from_slice(&self.tried);
    }

    /// Lists those that are in each other, and those in their way back. Returns whether there are any, and all can get clear.
    fn choose(&mut self, members: &[Member], scene: &dyn Scene) -> bool {
        self.retreating.clear();
        loop {
            self.go_back(members, 1.0, scene);
            let stuck = Vec::from_iter(self.stuck(scene).flatten().map(|it| first_of(members, it)));
            if stuck.is_empty() {
                return !self.retreating.is_empty();
            }
            let count = self.retreating.len();
            self.retreating.extend(stuck);
            self.retreating.sort_unstable();
            self.retreating.dedup();
            if self.retreating.len() == count {
                return false;
            }
        }
    }

    /// Tries a share of the way back.
    fn go_back(&mut self, members: &[Member], share: f32, scene: &dyn Scene) {
        self.tried.clear();
        self.tried.extend_from_slice(members);
        for &first in &self.retreating {
            let end = way_back(&members[first as usize], share, &mut self.mover, scene);
            put_hitbox(&mut self.tried, first, end);
        }
    }

    /// How deep the latest try has left each pair, beyond rounding.
    fn depths(&self, scene: &dyn Scene) -> impl Iterator<Item = f64> {
        self.pairs.iter().map(move |pair| {
            let [a, b] = pair.map(|index| &self.tried[index as usize]);
            b.with_pair(a, scene, |it| if it.is_in() { it.penetration().depth } else { 0.0 })
        })
    }

    /// The pairs that the latest try has left stuck in each other.
    fn stuck(&self, scene: &dyn Scene) -> impl Iterator<Item = [u32; 2]> {
        self.pairs.iter().copied().filter(move |pair| {
            let [a, b] = pair.map(|index| &self.tried[index as usize]);
            a.is_stuck_in(b, scene)
        })
    }
}

/// Where a member ends that goes a share of its way back. If a push has taken it round a corner, so that the straight way is
/// blocked, it goes by where the island found it.
fn way_back(member: &Member, share: f32, mover: &mut Mover, scene: &dyn Scene) -> Vec3 {
    let mut reached = |from: Vec3, mut goal: Vec3| {
        let course = member.at(from).course_to(goal, scene);
        scene.with_obstacles(member.slot, &mut |obstacles| {
            goal = mover.move_body(&course, obstacles, &mut ()).end;
        });
        goal
    };
    let is_at = |end: Vec3, goal: Vec3| (end - goal).abs().cmple(member.placed.slack()).all();
    let (here, found, origin) = (member.placed.position, member.end, origin(member, scene));
    let straight = reached(here, here.lerp(origin, share));
    if found == here || is_at(straight, here.lerp(origin, share)) {
        return straight;
    }
    let (corner, goal) = (reached(here, found), found.lerp(origin, share));
    let bent = reached(corner, goal);
    if is_at(bent, goal) { bent } else { straight }
}

/// Where a member would be if only its ground had moved it.
fn origin(member: &Member, scene: &dyn Scene) -> Vec3 {
    member.previous + scene.carried(member.slot)
}
