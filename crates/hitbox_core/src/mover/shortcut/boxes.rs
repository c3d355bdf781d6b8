//! An upright box that slides among upright boxes at rest. It ends on the same bits as it would the long way.

use glam::{BVec3, DVec3, Vec3};

use super::Single;
use crate::{
    mover::{
        Course, Hit, Listener, Mover, Obstacle, Outcome, Sweep, TraceAction, snap::is_flush_floor,
        travel::Turn,
    },
    pair::Pair,
    shape::Placed,
    tolerance::CORNERED,
};

impl Mover {
    /// Makes a walk among some resting boxes, which block from all sides, unless it starts in one, meets a corner or
    /// may get help. The listener and the log may have heard of hits by then.
    #[inline]
    pub fn slide_among_boxes(
        &mut self,
        course: &Course,
        body: &Single,
        solids: &[Obstacle],
        listener: &mut impl Listener,
    ) -> Option<Outcome> {
        let (settings, start) = (course.settings, body.placed.at(course.start));
        let is_in_any = |body: &Placed| solids.iter().any(|it| body.bounds().overlaps(&it.bounds));
        if start.is_thin() || !settings.up.is_axis() || is_in_any(&start) {
            return None;
        }
        self.sweeps.clear();
        let sweep = self.sweeps.push_mut(Sweep::new(body.part, &start, course.goal, None));
        let (mut stopped, mut floor) = (BVec3::FALSE, None);
        // Each hit stops one axis.
        while let Some(hit) = first_hit(sweep, solids) {
            let (normal, is_floor) = (hit.face.plane.normal, hit.side() == settings.up.side());
            let axis = normal.cmpne(DVec3::ZERO);
            if hit.face.is_at_corner || (stopped & axis).any() || settings.may_help_at(is_floor) {
                return None;
            }
            let action = if is_floor { TraceAction::Land } else { TraceAction::Hit };
            self.log.turn(action, Turn::Slide, &hit, sweep);
            listener.blocked(&hit, sweep);
            sweep.slide(&hit);
            stopped |= axis;
            floor = if is_floor { Some(hit.obstacle.bounds) } else { floor };
        }

        let end = sweep.goal;
        let snaps = settings.floor_snap.is_some() && course.is_grounded && !course.rises;
        let may_settle = match floor {
            Some(floor) if settings.walks() => {
                !is_flush_floor(Pair::of_boxes(&end, &floor), settings)
            }
            _ => snaps,
        };
        let is_slight = |went: Vec3| {
            f64::from(went.length()) <= CORNERED * f64::from(start.slack().max_element())
        };
        if may_settle
            || is_in_any(&end)
            || !stopped.any() && is_slight(end.position - start.position)
        {
            return None;
        }
        self.log.travel(end.position);
        Some(Outcome { end: end.position, stopped, stepped: 0.0 })
    }
}

#[inline(always)]
fn first_hit(sweep: &Sweep, solids: &[Obstacle]) -> Option<Hit> {
    if sweep.from.position == sweep.goal.position.into() {
        return None;
    }
    let (reach, mut first) = (sweep.leg().bounds(), None::<Hit>);
    for solid in solids.iter().filter(|it| reach.overlaps(&it.bounds.into())) {
        let pair = Pair::of_boxes(&sweep.goal, &solid.bounds);
        if let Some(face) = pair.cast(&sweep.from, None, solid.faces.sides)
            && first.is_none_or(|first| first.compare(solid, &face).is_gt())
        {
            first = Some(sweep.hit_on(solid, &face));
        }
    }
    first
}
