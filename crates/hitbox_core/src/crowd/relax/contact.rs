//! The pairs of an island, and how deep each is for any two positions.

use glam::{DVec3, Vec3};

use crate::{
    Side,
    buffers::bucket_sort,
    crowd::{Ground, Member, Scene},
    mover::FURTHEST_SQUEEZE,
    pair::{Pair, Pairing, Penetration},
    plane::Plane,
    shape::{Outline, Placed},
    tolerance::FLUSH,
};

/// Two that met on their paths separate by that face once their shortest way out is less like it than this.
const STILL_FACING: f64 = 0.7;

#[derive(Clone, Copy)]
pub(super) struct Contact {
    /// The places of the two hitboxes, the higher first.
    pub(super) ends: [u32; 2],
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    /// Two balls around their positions, which are the most of any crowd.
    Balls { radii: f32, tolerance: f32 },
    /// A place among the others.
    Other(u32),
}

#[derive(Default)]
struct Other {
    pairing: Pairing,
    /// The first, whose tolerance is that of the step's contacts.
    body: Placed,
    /// The position of the second in that.
    origin: DVec3,
    /// The face at which their paths met.
    met: Option<Plane>,
    separate_sideways: bool,
    /// Of each that walks or stands, the least dot product of a floor's normal with up, and whether it stands on one.
    walkers: [Option<(f32, bool)>; 2],
}

#[derive(Default)]
pub(super) struct Contacts {
    /// By the lower place, and then the higher.
    all: Vec<Contact>,
    /// They are large, so each is set where it is. Those beyond the ones in use are left over.
    others: Vec<Other>,
    /// For each member that is a ball around its position, its radius and its tolerance.
    balls: Vec<Option<(f32, f32)>>,
    /// The pairs of members, each with the places of its hitboxes.
    keys: Vec<(u64, [u32; 2])>,
    unsorted: Vec<(u64, [u32; 2])>,
    buckets: Vec<u32>,
}

impl Contacts {
    pub(super) fn all(&self) -> &[Contact] {
        &self.all
    }

    /// `place_of` leads from a member to the place of its hitbox.
    pub(super) fn build(
        &mut self,
        members: &[Member],
        pairs: &[[u32; 2]],
        place_of: impl Fn(u32) -> u32,
        scene: &dyn Scene,
    ) {
        self.unsorted.clear();
        self.unsorted.extend(pairs.iter().map(|&[a, b]| {
            let pair @ [high, low] = if place_of(a) > place_of(b) { [a, b] } else { [b, a] };
            (u64::from(place_of(low)) << 32 | u64::from(place_of(high)), pair)
        }));
        // The parts of a hitbox are in order among the members.
        bucket_sort(
            &self.unsorted,
            &mut self.keys,
            &mut self.buckets,
            |it| (it.0 >> 32) as u32,
            |it| *it,
        );
        let is_flat = members[0].placed.is_rectangle();
        self.balls.clear();
        self.balls.extend(
            members
                .iter()
                .map(|it| ball(it, scene).filter(|_| it.placed.is_rectangle() == is_flat)),
        );

        self.all.clear();
        let mut count = 0;
        for &(key, pair) in &self.keys {
            let kind = match pair.map(|index| self.balls[index as usize]) {
                [Some(a), Some(b)] => Kind::Balls { radii: a.0 + b.0, tolerance: a.1.max(b.1) },
                _ => {
                    if count == self.others.len() {
                        self.others.push(Other::default());
                    }
                    self.others[count].set(pair.map(|index| &members[index as usize]), scene);
                    count += 1;
                    Kind::Other(count as u32 - 1)
                }
            };
            self.all.push(Contact { ends: [key as u32, (key >> 32) as u32], kind });
        }
    }

    /// How the first must leave the second, when it is this far from it, if it is in it by more than rounding.
    #[inline(always)]
    pub(super) fn overlap(&self, contact: &Contact, apart: DVec3) -> Option<Penetration> {
        let (radii, tolerance) = match contact.kind {
            Kind::Balls { radii, tolerance } => (f64::from(radii), f64::from(tolerance)),
            Kind::Other(index) => return self.others[index as usize].overlap(apart),
        };
        let square = apart.length_squared();
        if square >= (radii - tolerance) * (radii - tolerance) {
            return None;
        }
        let distance = square.sqrt();
        let normal = if distance > 0.0 { apart * distance.recip() } else { any_way(contact.ends) };
        Some(Penetration { normal, depth: radii - distance })
    }
}

/// For two on one point. The first two separate upwards, and a heap all round.
#[cold]
fn any_way([high, low]: [u32; 2]) -> DVec3 {
    let turn =
        f64::from((high + low - 1).wrapping_mul(0x9E37_79B9).cast_signed()) / f64::from(i32::MAX);
    DVec3::new(2.0 * turn * (1.0 - turn.abs()), 1.0 - 2.0 * turn.abs(), 0.0).normalize()
}

/// A ball needs no more than its radius, unless it walks or stands, or has a path that is long enough to pass another.
fn ball(member: &Member, scene: &dyn Scene) -> Option<(f32, f32)> {
    let &Outline::Round { radius } = scene.outline(member.slot)? else {
        return None;
    };
    let is_plain = member.is_whole
        && member.placed.offset() == Vec3::ZERO
        && !member.walks
        && !stands(member, scene)
        && !member.pushes_sideways
        && (member.has_jumped || member.start.distance(member.end) < radius / 2.0);
    is_plain.then(|| (radius, member.placed.slack().max_element() / 2.0))
}

/// Whether a member has pressed itself onto an immovable solid that it stood on. A push from the side leaves it there.
fn stands(member: &Member, scene: &dyn Scene) -> bool {
    member.is_near_wall
        && member.intended.y < member.previous.y
        && scene.ground(member.slot) == Ground::Immovable
}

impl Other {
    fn set(&mut self, [a, b]: [&Member; 2], scene: &dyn Scene) {
        let outline = |it: &Member| it.has_outline.then(|| scene.outline(it.slot)).flatten();
        self.body = a.placed.at(a.end);
        self.pairing.set(&self.body, outline(a), &b.placed.at(b.end), outline(b));
        let walker = |it: &Member| {
            if !it.walks {
                return stands(it, scene).then_some((f32::INFINITY, true));
            }
            Some((scene.settings(it.slot).min_floor_dot?, scene.ground(it.slot) != Ground::None))
        };
        (self.origin, self.separate_sideways) = (b.end.into(), a.separates_sideways(b));
        self.walkers = [walker(a), walker(b)];
        self.met = if a.is_swept || b.is_swept { self.first_face([a, b], scene) } else { None };
    }

    /// The two, when the first is this far from the second.
    #[inline(always)]
    fn pair(&self, apart: DVec3) -> Pair<'_> {
        self.pairing.at(&self.body).moved_to(self.origin + apart)
    }

    fn first_face(&self, [a, b]: [&Member; 2], scene: &dyn Scene) -> Option<Plane> {
        let start = self.pair(a.start.as_dvec3() - b.start.as_dvec3());
        if start.is_deeper_than(1.0) {
            return (!a.has_jumped && !b.has_jumped).then(|| start.separator());
        }
        let (paths, offset) = (
            [a, b].map(|it| it.at(it.end).path(scene)),
            (b.placed.offset() - a.placed.offset()).as_dvec3(),
        );
        paths[0].alongside(&paths[1]).find_map(|(_, [own, others])| {
            let (from, to) =
                (own.from.center() - others.from.center(), own.to.center() - others.to.center());
            Some(start.plane(self.pair(offset + from).first_touch(to - from)?.normal))
        })
    }

    fn overlap(&self, apart: DVec3) -> Option<Penetration> {
        let pair = self.pair(apart);
        let (at, mut way) = (pair.position(), pair.penetration());
        let is_deep = |way: &Penetration| way.depth > FLUSH * pair.tolerance(way.normal);
        if self.separate_sideways {
            let towards = self.met.map_or(way.normal.x, |met| met.normal.x);
            let side = if towards < 0.0 || towards == 0.0 && apart.x < 0.0 {
                Side::Left
            } else {
                Side::Right
            };
            let has_passed =
                self.met.is_some_and(|met| Side::towards(met.normal.as_vec3()) == side);
            let flush = (is_deep(&way) || has_passed).then(|| pair.exit(side))??.flush(at, side);
            let depth = f64::from(side.sign()) * (f64::from(flush) - at.x);
            return Some(Penetration { normal: side.normal().into(), depth }).filter(is_deep);
        }
        if let Some(met) = self.met.filter(|met| met.normal.dot(way.normal) < STILL_FACING) {
            way = Penetration { normal: met.normal, depth: met.depth(at).max(way.depth) };
        }
        if !is_deep(&way) {
            return None;
        }
        // To the upper one, if that walks, the other is a floor that lifts it or a wall that does not.
        let level = way.normal.with_y(0.0);
        let along = match self.walkers[usize::from(way.normal.y < 0.0)] {
            Some((least, _)) if way.normal.y.abs() >= f64::from(least) => {
                DVec3::Y * way.normal.y.signum()
            }
            Some((_, true)) => level.normalize_or(way.normal),
            _ => way.normal,
        };
        let along = if FURTHEST_SQUEEZE * along.dot(way.normal) < 1.0 { way.normal } else { along };
        Some(Penetration { normal: along, depth: way.depth / along.dot(way.normal) })
    }
}
