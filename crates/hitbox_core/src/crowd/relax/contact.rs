//! The pairs of an island, and how deep each is for any two positions.

use glam::{DVec3, Vec2, Vec3, Vec3A};

use crate::{
    Side,
    crowd::{Ground, Groups, Member, Scene},
    mover::{FURTHEST_SQUEEZE, Settings},
    pair::{Pair, Pairing, Penetration, Upright},
    plane::Plane,
    shape::Placed,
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
    /// Two balls around their positions, in an island too small for links.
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
    footings: [Option<Footing>; 2],
}

/// How a body that walks or stands takes a push.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    /// The least dot product of a floor's normal with up.
    min_floor_dot: f32,
    is_grounded: bool,
    up: Vec3,
}

impl Footing {
    #[inline]
    pub(super) fn of(member: &Member, scene: &dyn Scene) -> Option<Self> {
        if !member.walks && !stands(member, scene) {
            return None;
        }
        let Settings { up, min_floor_dot, .. } = scene.settings(member.slot);
        let lowest = up.height(member.previous).min(up.height(member.end));
        let has_landed = up.height(member.intended) < lowest;
        Some(Self {
            min_floor_dot: min_floor_dot.unwrap_or(f32::INFINITY),
            is_grounded: has_landed || scene.ground(member.slot) != Ground::None,
            up: up.vector().as_vec3(),
        })
    }

    /// The same, towards one `other`. A steep face that the member is wedged on holds it up, so that is no wall beside a floor.
    fn towards(member: &Member, other: &Member, scene: &dyn Scene) -> Option<Self> {
        let footing = Self::of(member, scene)?;
        let is_ground = other.is_whole && scene.ground(member.slot) == Ground::Dynamic(other.slot);
        Some(Self { is_grounded: footing.is_grounded && !is_ground, ..footing })
    }
}

/// To the upper of two, if that walks, the other is a floor that lifts it or a wall that does not.
#[inline]
pub(super) fn way_for_walkers(way: Penetration, footings: [Option<Footing>; 2]) -> Penetration {
    let rise = |it: &Footing| way.normal.dot(it.up.into());
    let upper =
        footings[0].filter(|it| rise(it) >= 0.0).or(footings[1].filter(|it| rise(it) < 0.0));
    let along = match upper.map(|it| (it, it.up.as_dvec3(), rise(&it))) {
        Some((it, up, rise)) if rise.abs() >= f64::from(it.min_floor_dot) => up * rise.signum(),
        Some((it, up, rise)) if it.is_grounded => (way.normal - up * rise).normalize_or(way.normal),
        _ => way.normal,
    };
    let along = if FURTHEST_SQUEEZE * along.dot(way.normal) < 1.0 { way.normal } else { along };
    Penetration { normal: along, depth: way.depth / along.dot(way.normal) }
}

#[derive(Default)]
pub(super) struct Contacts {
    /// By the lower place, and then the higher.
    all: Vec<Contact>,
    /// They are large, so each is set where it is. Those beyond the ones in use are left over.
    others: Vec<Other>,
    /// The pairs of members by the lower place of their hitboxes, each with the higher place.
    by_place: Groups<(u32, [u32; 2])>,
}

impl Contacts {
    pub(super) fn all(&self) -> &[Contact] {
        &self.all
    }

    /// `places` leads from a member to the place of its hitbox.
    pub(super) fn build(
        &mut self,
        members: &[Member],
        pairs: &[[u32; 2]],
        places: &[u32],
        scene: &dyn Scene,
    ) {
        self.all.clear();
        if pairs.is_empty() {
            return;
        }
        let placed = pairs.iter().map(|&[a, b]| {
            let [first, second] = [a, b].map(|it| places[it as usize]);
            if first > second { (second, (first, [a, b])) } else { (first, (second, [b, a])) }
        });
        self.by_place.fill(members.len(), placed);
        let is_flat = members[0].placed.is_rectangle();
        let ball = |it: &Member| ball(it, scene).filter(|_| it.placed.is_rectangle() == is_flat);
        let mut count = 0;
        for low in 0..members.len() as u32 {
            let group = self.by_place.get_mut(low);
            // The parts of a hitbox are in order among the members.
            group.sort_unstable();
            for &(high, pair) in &*group {
                let kind = match pair.map(|index| ball(&members[index as usize])) {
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
                self.all.push(Contact { ends: [high, low], kind });
            }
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
pub(super) fn any_way([high, low]: [u32; 2]) -> DVec3 {
    let turn = f64::from((high + low).wrapping_sub(1).wrapping_mul(0x9E37_79B9).cast_signed())
        / f64::from(i32::MAX);
    DVec3::new(2.0 * turn * (1.0 - turn.abs()), 1.0 - 2.0 * turn.abs(), 0.0).normalize()
}

/// A member's shape where its move began, if that is all that a pair needs to know of it. It is not if its path is long enough
/// to pass another.
#[inline]
pub(super) fn upright(member: &Member, scene: &dyn Scene) -> Option<Upright> {
    let outline = member.has_outline.then(|| scene.outline(member.slot)).flatten();
    let Placed { low, high, .. } = member.placed;
    let (start, end) = (Vec3A::from(member.start), Vec3A::from(member.end));
    let (low, high) = (Vec3A::from(low), Vec3A::from(high));
    let is_short = || 4.0 * start.distance_squared(end) < high.min_element() * high.min_element();
    if !member.is_whole
        || low != -high
        || member.pushes_sideways
        || !member.has_jumped && !is_short()
    {
        return None;
    }
    Upright::new(start, high, outline)
}

/// The radius and the tolerance of such a member, if it is a ball that neither walks nor stands.
fn ball(member: &Member, scene: &dyn Scene) -> Option<(f32, f32)> {
    let shape =
        upright(member, scene).filter(|it| it.radius > 0.0 && it.core.truncate() == Vec2::ZERO)?;
    Footing::of(member, scene)
        .is_none()
        .then(|| (shape.radius, member.placed.slack().max_element() / 2.0))
}

/// Whether a member has pressed itself onto an immovable solid that it stood on. A push from the side leaves it there.
fn stands(member: &Member, scene: &dyn Scene) -> bool {
    member.is_near_wall && scene.ground(member.slot) == Ground::Immovable && member.falls(scene)
}

impl Other {
    fn set(&mut self, [a, b]: [&Member; 2], scene: &dyn Scene) {
        let outline = |it: &Member| it.has_outline.then(|| scene.outline(it.slot)).flatten();
        self.body = a.placed.at(a.end);
        self.pairing.set(&self.body, outline(a), &b.placed.at(b.end), outline(b));
        (self.origin, self.separate_sideways) = (b.end.into(), a.separates_sideways(b));
        self.footings = [Footing::towards(a, b, scene), Footing::towards(b, a, scene)];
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
        if let Some(met) = self.met.filter(|met| met.normal.dot(way.normal) < STILL_FACING)
            && (way.depth >= 0.0 || -way.depth <= self.widest_gap(met))
        {
            way = Penetration { normal: met.normal, depth: met.depth(at).max(way.depth) };
        }
        is_deep(&way).then(|| way_for_walkers(way, self.footings))
    }

    /// How far apart two can get while they are pushed back to the face at which they met. Beyond that, a wall has turned one
    /// aside, and the face's plane would drive it on without end.
    fn widest_gap(&self, met: Plane) -> f64 {
        let at_first = self.pairing.at(&self.body);
        (-at_first.penetration().depth).max(0.0) + met.depth(at_first.position())
    }
}
