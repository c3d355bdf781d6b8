//! What cannot give way acts as if it were static.
//!
//! A face of a dynamic solid is *firm* if the body is flush on its far side with an immovable solid or a
//! firm face, or if its weight is infinite. A body that ran into a firm face makes its move again, with
//! those faces among its obstacles. It is then flush with them, so firmness spreads in waves.

use bevy::prelude::*;
use hitbox_core::{
    bounds::depth,
    crowd::{Groups, Member, Scene as _, first_of, parts_of},
    mover::{Faces, Obstacle, Settings},
    pair::Resting,
    side::Sides,
    tolerance::GRAZED,
};

use super::{member::Scene, neighbours::Neighbours, shove};
use crate::{
    Bounds, Side,
    state::pressed::Pressed,
    step::moves::Moves,
    store::{Sparse, Store},
};

/// A body makes its move again this often at most. What is left is separated like any other overlap.
const MOST_REPEATS: u8 = 32;

#[derive(Default)]
pub(super) struct Backing {
    /// These three are by the place of a hitbox's first part. A pair has that hitbox's part first.
    pairs: Groups<[u32; 2]>,
    firm: Vec<Sides>,
    repeats: Vec<u8>,
    /// The hitboxes whose firm faces have just changed, and those that are to change next.
    wave: Vec<u32>,
    next: Vec<(u32, Sides)>,
    /// The hitboxes that ran into those, and where they end instead.
    stopped: Vec<u32>,
    ends: Vec<(u32, Vec3)>,
    obstacles: Vec<Obstacle>,
}

impl Backing {
    pub(super) fn run(
        &mut self,
        store: &mut Store,
        Neighbours { members, pairs, .. }: &mut Neighbours,
        moves: &mut Moves,
        pressed: &Pressed,
        origins: &mut Sparse<Vec3>,
    ) {
        for (member, first) in members.iter().zip(0..) {
            let may_be_firm = member.is_near_wall || member.weight == f32::INFINITY;
            if may_be_firm
                && member.part == 0
                && parts_of(members, first).any(|part| members[part as usize].is_unsolved)
            {
                let firm = firm_by_itself(member, &Scene::new(store, moves.moved(), pressed));
                self.next.extend((!firm.is_empty()).then_some((first, firm)));
            }
        }
        if self.next.is_empty() {
            return;
        }
        let sides = pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]);
        self.pairs.fill(members.len(), sides.map(|pair| (first_of(members, pair[0]), pair)));
        self.firm.clear();
        self.firm.resize(members.len(), Sides::NONE);
        self.repeats.clear();
        self.repeats.resize(members.len(), 0);

        // A wave reads only what the one before has left, so the order within it makes no difference.
        while self.begin_wave() {
            self.spread(members, &Scene::new(store, moves.moved(), pressed));
            // Moves wait until all that is firm without them is known.
            if !self.next.is_empty() {
                continue;
            }
            self.repeat_moves(members, store, moves, pressed);
            for &(first, end) in &self.ends {
                shove(store, members[first as usize].slot, end, origins);
                for part in parts_of(members, first) {
                    let member = &mut members[part as usize];
                    (member.placed.position, member.end) = (end, end);
                    member.is_near_wall |= !member.region.contains(&member.bounds());
                }
            }
            self.renew_firm_faces(members, &Scene::new(store, moves.moved(), pressed));
        }
        moves.forget_repeated(store);
        for member in members.iter_mut().filter(|member| member.is_swept) {
            member.bends = !moves.moved().is_straight(store.body(member.slot));
        }
    }

    fn begin_wave(&mut self) -> bool {
        for (first, sides) in self.next.drain(..) {
            self.firm[first as usize] = self.firm[first as usize].union(sides);
            self.wave.push(first);
        }
        self.wave.sort_unstable();
        self.wave.dedup();
        !self.wave.is_empty()
    }

    /// Finds the neighbours that lie against the wave's firm faces, and those that ran into them.
    fn spread(&mut self, members: &[Member], scene: &Scene) {
        for first in self.wave.drain(..) {
            for &[own, other] in self.pairs.get(first) {
                let (solid, body) = (&members[own as usize], &members[other as usize]);
                let (firm, other) = (self.firm[first as usize], first_of(members, other));
                let gained = flush_on(body, solid, firm, scene).without(self.firm[other as usize]);
                self.next.extend((!gained.is_empty()).then_some((other, gained)));
                let way = if body.is_swept {
                    scene.moved.reach(scene.store.body(body.slot))
                } else {
                    body.bounds()
                };
                // A body that has been stopped may have been so by what has moved on since.
                let repeats = self.repeats[other as usize];
                let has_moved_on = self.repeats[first as usize] > 0
                    && !facing(body, solid, firm, scene).is_empty();
                let is_outdated =
                    repeats > 0 && (body.is_swept || has_moved_on) && way.touches(&solid.reach());
                if repeats < MOST_REPEATS
                    && (is_outdated || ran_into(body, &way, solid, firm, scene))
                {
                    self.stopped.push(other);
                }
            }
        }
    }

    fn repeat_moves(
        &mut self,
        members: &[Member],
        store: &Store,
        moves: &mut Moves,
        pressed: &Pressed,
    ) {
        self.stopped.sort_unstable();
        self.stopped.dedup();
        for first in self.stopped.drain(..) {
            self.repeats[first as usize] += 1;
            let scene = &Scene::new(store, moves.moved(), pressed);
            self.obstacles.clear();
            self.obstacles.extend(self.pairs.get(first).iter().filter_map(|&[own, other]| {
                let firm = self.firm[first_of(members, other) as usize];
                obstacle(&members[own as usize], &members[other as usize], firm, scene)
            }));
            let member = &members[first as usize];
            // Push-out can go as far as the body came, and half its side, which is two margins. Anything more is a leap.
            let way = member.reach().union(&member.placed.at(member.intended).bounds());
            let with_margin = member.region.union(&way.grown(Vec3::splat(member.margin)));
            let most = member.start.distance(member.intended) + member.margin;
            let near = with_margin.grown(Vec3::splat(most));
            let is_near = |end| near.contains(&member.placed.at(end).bounds());
            let end = moves.repeat(store.body(member.slot), &self.obstacles, pressed, is_near);
            self.ends
                .extend(end.filter(|&end| end != member.placed.position).map(|end| (first, end)));
        }
    }

    /// Replaces the firm faces of the hitboxes that have just moved.
    fn renew_firm_faces(&mut self, members: &[Member], scene: &Scene) {
        self.ends.iter().for_each(|&(first, _)| self.firm[first as usize] = Sides::NONE);
        for (first, _) in self.ends.drain(..) {
            let lent = self.pairs.get(first).iter().map(|&[own, other]| {
                let firm = self.firm[first_of(members, other) as usize];
                flush_on(&members[own as usize], &members[other as usize], firm, scene)
            });
            let own = firm_by_itself(&members[first as usize], scene);
            self.next.push((first, lent.fold(own, Sides::union)));
        }
    }
}

/// The faces of a hitbox that are firm with no help from other dynamic solids.
fn firm_by_itself(first: &Member, scene: &Scene) -> Sides {
    let position = first.placed.position;
    let mut firm = Sides::NONE;
    if first.weight == f32::INFINITY {
        // One that advances can still be stopped.
        firm = first.sides().iter().copied().filter(|&side| !first.advances(side)).collect();
    }
    if first.is_near_wall {
        let mut backed = Sides::NONE;
        scene.with_obstacles(first.slot, &mut |it| {
            backed = it.flush_sides(position, scene.settings(first.slot))
        });
        let climbs = |side: Side| {
            let target = position[side.axis()] - side.sign() * first.margin;
            let vertical = first.top.axis();
            first.pushed(side.opposite(), target, scene)[vertical] != position[vertical]
        };
        firm = firm.union(
            backed
                .iter()
                .filter(|&side| !first.steps_up || side.axis() == first.top.axis() || !climbs(side))
                .collect(),
        );
    }
    firm
}

/// A round or slanted solid that is backed on one side still slides along that. Only a walker on top of it
/// pushes it straight in.
#[inline]
fn firm_to(body: &Member, solid: &Member, firm: Sides) -> Sides {
    if !solid.has_outline || solid.weight == f32::INFINITY {
        return firm;
    }
    firm.iter().filter(|&side| side == body.top && body.walks).collect()
}

/// Those of some sides of a solid on which a body lies flush.
#[inline]
fn flush_on(body: &Member, solid: &Member, sides: Sides, scene: &Scene) -> Sides {
    let sides = firm_to(body, solid, sides);
    if body.separates_sideways(solid) || sides.is_empty() {
        return Sides::NONE;
    }
    let resting = Resting { solids_slack: Some(solid.placed.slack()), ..Resting::on(sides) };
    let touch = solid.with_pair(body, scene, |pair| pair.touch(resting));
    let touch =
        touch.filter(|it| it.is_flush && it.normal == it.side.normal() && sides.contains(it.side));
    touch.map_or(Sides::NONE, |it| Sides::only(it.side))
}

/// The firm faces of a solid that a body began outside of.
#[inline]
fn facing(body: &Member, solid: &Member, firm: Sides, scene: &Scene) -> Sides {
    let firm = firm_to(body, solid, firm);
    if firm.is_empty() || !body.is_active || body.has_jumped || body.separates_sideways(solid) {
        return Sides::NONE;
    }
    let began_outside = (body.has_outline || solid.has_outline).then(|| {
        solid.with_pair(body, scene, |now| {
            let pair = now
                .moved_to(body.start.as_dvec3() + (solid.placed.position - solid.start).as_dvec3());
            (!pair.is_deeper_than(GRAZED)).then(|| pair.penetration().normal)
        })
    });
    let began_at = |side: Side| {
        if let Some(settings) = slanted_top(body, solid, scene) {
            return began_outside.flatten().is_some_and(|normal| settings.is_floor(normal));
        }
        body.began_clear_of(solid, side)
            || began_outside.flatten().is_some_and(|normal| normal.dot(side.normal().into()) > 0.0)
    };
    firm.iter().filter(|&side| began_at(side) && !would_shove(solid, body, side)).collect()
}

/// A body's settings, if a solid is firm to it only on top, and its up lies along no axis. No side of a box is that top.
fn slanted_top<'a>(body: &Member, solid: &Member, scene: &'a Scene) -> Option<&'a Settings> {
    let is_only_on_top = solid.has_outline && solid.weight < f32::INFINITY;
    is_only_on_top.then(|| scene.settings(body.slot)).filter(|it| !it.up.is_axis())
}

/// Whether an advancing solid would push a body of infinite weight. That is allowed only from below.
#[inline]
fn would_shove(solid: &Member, body: &Member, side: Side) -> bool {
    body.weight == f32::INFINITY && side != body.top && solid.advances(side)
}

/// `way` is the box round the body's path, or where it ends if it has none.
#[inline]
fn ran_into(body: &Member, way: &Bounds, solid: &Member, firm: Sides, scene: &Scene) -> bool {
    let has_crossed =
        |side: Side| depth(way, &solid.bounds(), side) > body.placed.slack()[side.axis()];
    way.overlaps(&if body.is_swept { solid.reach() } else { solid.bounds() })
        && facing(body, solid, firm, scene).iter().any(has_crossed)
}

fn obstacle(body: &Member, solid: &Member, firm: Sides, scene: &Scene) -> Option<Obstacle> {
    let mut sides = facing(body, solid, firm, scene);
    // A path can lead round to any other face.
    if body.is_swept && !sides.is_empty() {
        sides = firm_to(body, solid, firm)
            .iter()
            .filter(|&side| !would_shove(solid, body, side))
            .collect();
    }
    if let Some(settings) = slanted_top(body, solid, scene).filter(|_| !sides.is_empty()) {
        sides = Sides::facing(settings.up.vector().as_vec3());
    }
    (!sides.is_empty()).then(|| Obstacle {
        start: (solid.start != solid.placed.position).then(|| solid.start_bounds()),
        ..scene
            .store
            .body(solid.slot)
            .as_obstacle(body.slot, blocking_faces(body, solid, sides, scene))
    })
}

/// A path tells which face it meets. A body without one is pushed out of the whole box, unless the two
/// went the same way and the solid was stopped: so a narrow stack that falls does not separate sideways.
fn blocking_faces(body: &Member, solid: &Member, sides: Sides, scene: &Scene) -> Faces {
    if body.is_swept {
        return Faces::on_path(sides);
    }
    // To leave by any other face would be to be shoved.
    if body.weight == f32::INFINITY {
        return Faces::from_outside(sides);
    }
    let intended = body.intended.as_dvec3() + (solid.placed.position - solid.intended).as_dvec3();
    let way_out = solid.with_pair(body, scene, |pair| pair.moved_to(intended).penetration());
    let side = Side::towards(way_out.normal.as_vec3());
    let was_stopped =
        side.is_beyond(solid.placed.position[side.axis()], solid.intended[side.axis()]);
    Faces::from_outside(if was_stopped && sides.contains(side) {
        Sides::only(side)
    } else {
        Sides::ALL
    })
}
