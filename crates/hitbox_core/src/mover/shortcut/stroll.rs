//! A ball or a capsule that walks along a gentle stretch of a polyline.
//!
//! Every edge there is a floor, so only the height at the end has to be found. It is the greatest at which the body lies on one.

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use super::Single;
use crate::{
    Bounds, Side,
    mover::{Course, Listener, Mover, Obstacle, Sweep, TraceAction, travel::Turn},
    pair,
    pair::Touch,
    plane::{Plane, unit},
    shape::{BodyId, Outline},
    tolerance::{CORNERED, FLUSH, PLAINLY_APART, TOUCHING},
    up::Up,
};

/// The floor's normals at the start and the end have a dot product of at least this. The straight way between the two then
/// serves as the body's path.
const GENTLE: f64 = 0.98;

/// With more edges than this near it, a move is no stroll.
pub const MOST_EDGES: usize = 8;

/// An edge of a polyline, in the world.
#[derive(Clone, Copy)]
pub struct Edge {
    /// The leaf that it is.
    pub id: BodyId,
    /// The left end first.
    ends: [DVec2; 2],
    /// That of its upper side.
    normal: DVec2,
    /// After a stroll: whether the body ends near enough to be in contact.
    pub may_touch: bool,
}

/// Where a stroll ends.
pub struct Strolled {
    /// The body's position.
    pub end: Vec3,
    /// As [`Outcome::stepped`](crate::mover::Outcome::stepped).
    pub stepped: f32,
    /// Its contact, if that is with the face of one edge and no other is near.
    pub touch: Option<(BodyId, Touch)>,
}

impl Edge {
    /// Its ends may come in either order.
    #[inline]
    pub fn new(id: BodyId, [a, b]: [DVec2; 2]) -> Self {
        let ends = if a.x < b.x { [a, b] } else { [b, a] };
        let normal = unit((ends[1] - ends[0]).perp().extend(0.0)).xy() + 0.0;
        Self { id, ends, normal, may_touch: false }
    }

    /// How a ball at an x would lie on it.
    #[inline(always)]
    fn rest(&self, x: f64, radius: f64) -> Rest {
        let ([a, b], foot) = (self.ends, x - radius * self.normal.x);
        if (a.x..=b.x).contains(&foot) {
            let height = a.y + (radius - (x - a.x) * self.normal.x) / self.normal.y;
            return Rest { height, normal: self.normal, on: a };
        }
        let corner = if foot < a.x { a } else { b };
        let across = x - corner.x;
        if across.abs() >= radius {
            return Rest::NONE;
        }
        let rise = (radius * radius - across * across).sqrt();
        Rest { height: corner.y + rise, normal: DVec2::new(across, rise) / radius, on: corner }
    }
}

/// The height of a ball's centre, the floor's normal, and a point of the plane that it lies on.
#[derive(Clone, Copy)]
struct Rest {
    height: f64,
    normal: DVec2,
    on: DVec2,
}

impl Rest {
    /// That of a ball which would fall past. It is too steep for any stroll.
    const NONE: Self = Self { height: f64::MIN, normal: DVec2::ZERO, on: DVec2::ZERO };
}

impl Mover {
    /// Makes the walk of a body that stands on some `edges` of one `polyline`, if those are a gentle stretch of it. They must
    /// be all that comes into the `region` of the move.
    #[inline]
    pub fn stroll(
        &mut self,
        course: &Course,
        body: &Single,
        (polyline, edges): (&Obstacle, &mut ArrayVec<Edge, MOST_EDGES>),
        region: &Bounds,
        listener: Option<&mut dyn Listener>,
    ) -> Option<Strolled> {
        let &Course { start, goal, settings, .. } = course;
        let (radius, half) = match *body.outline? {
            Outline::Round { radius } => (f64::from(radius), 0.0),
            Outline::Capsule { radius, half: Vec3 { x: 0.0, y: y @ 0.0.., .. } } => {
                (radius.into(), y.into())
            }
            _ => return None,
        };
        let (wanted, slack) = (goal.as_dvec3() - start.as_dvec3(), body.placed.at(start).slack());
        let is_walk = body.placed.is_rectangle() && settings.up == Up::Y && course.is_grounded;
        let has_pace =
            wanted.x == 0.0 || wanted.x.abs() > CORNERED * f64::from(slack.max_element());
        if !is_walk || wanted.y > 0.0 || !has_pace || wanted.x.abs() > radius {
            return None;
        }
        if !is_stretch(edges, settings.min_floor_dot?.into(), region) {
            return None;
        }

        // From its position to the centre of its lower cap.
        let cap =
            (body.placed.low.as_dvec3() + body.placed.high.as_dvec3()).xy() / 2.0 - half * DVec2::Y;
        let (mut first, mut last) = ((Rest::NONE, 0), (Rest::NONE, 0));
        let mut heights = ArrayVec::<_, MOST_EDGES>::new();
        for (index, edge) in edges.iter().enumerate() {
            let [from, to] = [start.x, goal.x].map(|x| edge.rest(f64::from(x) + cap.x, radius));
            if from.height > first.0.height {
                first = (from, index);
            }
            if to.height > last.0.height {
                last = (to, index);
            }
            heights.push(to.height);
        }
        let [(first, first_edge), (last, last_edge)] =
            [first, last].map(|(it, at)| (it, edges[at]));
        let plane_of = |it: &Rest| Plane {
            normal: it.normal.extend(0.0),
            offset: it.normal.dot(it.on - cap) + radius,
        };
        let (floor, tolerance) = (plane_of(&first), first.normal.abs().dot(slack.xy().into()));
        let most_off = if wanted.x == 0.0 { FLUSH } else { TOUCHING };
        let stands = floor.depth(start.into()).abs() <= most_off * tolerance;
        let steepest =
            edges.iter().map(|it| -wanted.x * it.normal.x / it.normal.y).fold(0.0, f64::max);
        let snap = settings.floor_snap.filter(|_| !course.rises).map_or(0.0, f64::from);
        let is_within_reach = last.height - first.height >= wanted.y.min(steepest - snap);
        if !stands || !is_within_reach || first.normal.dot(last.normal) < GENTLE {
            return None;
        }

        let height = plane_of(&last).flush(goal.into(), Side::Above);
        let end = if wanted.x == 0.0 { start } else { goal.with_y(height) };
        let least = last.height - f64::from(PLAINLY_APART * slack.max_element());
        edges.iter_mut().zip(heights).for_each(|(edge, height)| edge.may_touch = height >= least);
        let is_on_one_face =
            last.normal == last_edge.normal && edges.iter().filter(|it| it.may_touch).count() == 1;
        let lands = -wanted.dot(floor.normal) > FLUSH * tolerance;
        if lands && (listener.is_some() || self.log.is_on()) {
            let sweep = Sweep::new(body.part, &body.placed.at(start), goal, None);
            let point = start.as_dvec3() + (cap - first.normal * radius).extend(0.0);
            let hit =
                sweep.hit_on(&Obstacle { id: first_edge.id, ..*polyline }, &landing(floor, point));
            self.log.turn(TraceAction::Land, Turn::Slide, &hit, &sweep);
            if let Some(listener) = listener {
                listener.blocked(&hit, &sweep);
            }
        }
        self.log.travel(end);
        self.sweeps.clear();
        let touch =
            is_on_one_face.then(|| (last_edge.id, Touch::on_curve(last.normal.extend(0.0))));
        Some(Strolled { end, stepped: (end.y - goal.y).min(0.0), touch })
    }
}

/// Sorts some edges, and returns whether they are floors that follow each other from one side of a region to the other.
#[inline(always)]
fn is_stretch(edges: &mut [Edge], min_floor_dot: f64, region: &Bounds) -> bool {
    edges.sort_unstable_by(|a, b| a.ends[0].x.total_cmp(&b.ends[0].x));
    let is_outside = |point: DVec2| {
        point.cmplt(region.min.xy().into()).any() || point.cmpgt(region.max.xy().into()).any()
    };
    edges.first().is_some_and(|it| is_outside(it.ends[0]))
        && edges.last().is_some_and(|it| is_outside(it.ends[1]))
        && edges.array_windows().all(|[a, b]| a.ends[1] == b.ends[0])
        && edges.iter().all(|it| it.normal.y > min_floor_dot)
}

/// The hit of a body that starts on a floor, and moves into it.
fn landing(floor: Plane, point: DVec3) -> pair::Hit {
    pair::Hit {
        time: 0.0,
        order: 0.0,
        breadth: 0.0,
        point: point.as_vec3(),
        plane: floor.rounded(),
        is_at_corner: false,
        may_bend: true,
    }
}
