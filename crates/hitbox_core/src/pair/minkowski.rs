//! The Minkowski difference of two convex shapes: the positions of the first at which it overlaps the second.
//!
//! The method is chosen once, when it is made. The common pairs have closed forms, and [`Convex`] answers for any two.

use std::sync::OnceLock;

use glam::DVec3;

use super::{
    Penetration, capsules,
    convex::Convex,
    core::{Core, Form},
    rounded_boxes,
};
use crate::{path::Exact, plane::is_slanted, shape::Outline, tolerance::F64_ROUNDING};

/// It is large, so it is [set](Self::set) where it stays.
#[derive(Clone, Debug)]
pub(super) struct Minkowski {
    pub(super) closed: Option<Closed>,
    /// These count only if there is no closed form.
    general: [Convex; 2],
    /// If those [have many](Self::has_many_axes), their axes with the body at the origin. They are found when first asked for.
    axes: OnceLock<Vec<Penetration>>,
}

enum Method<'a> {
    Closed(&'a Closed),
    General(&'a [Convex; 2]),
}

/// Two shapes that have a closed form.
#[derive(Clone, Debug)]
pub(super) struct Closed {
    kind: Kind,
    cores: [Core; 2],
    /// That of the second, if it is an edge. Else it is zero.
    edge_normal: DVec3,
    is_flat: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// Any two of balls, upright capsules and upright boxes.
    RoundedBoxes,
    /// Two segments, of which at least one has a radius.
    Capsules,
    /// In 2D. Only x, y and the edge's normal can separate them.
    BoxAndEdge,
}

impl Closed {
    #[inline(always)]
    fn new(outlines: [Option<&Outline>; 2], bounds: [&Exact; 2], is_flat: bool) -> Option<Self> {
        let body = Core::new(outlines[0], bounds[0], is_flat)?;
        let solid = Core::new(outlines[1], bounds[1], is_flat)?;
        let is_round = body.radius + solid.radius > 0.0;
        let kind = match (body.form, solid.form) {
            _ if body.is_upright() && solid.is_upright() => Kind::RoundedBoxes,
            (Form::Box, Form::Edge) => Kind::BoxAndEdge,
            (Form::Box, _) | (_, Form::Box) => return None,
            _ if is_round => Kind::Capsules,
            _ => return None,
        };
        let edge_normal = if solid.form == Form::Edge { solid.normal() } else { DVec3::ZERO };
        Some(Self { kind, cores: [body, solid], edge_normal, is_flat })
    }

    #[inline(always)]
    fn radii(&self) -> f64 {
        self.cores[0].radius + self.cores[1].radius
    }

    #[inline(always)]
    fn reach(&self, normal: DVec3) -> f64 {
        self.cores[1].reach(normal) + self.cores[0].reach(-normal) + self.radii()
    }

    fn convex(&self) -> [Convex; 2] {
        self.cores.each_ref().map(|core| Convex::of_core(core, self.is_flat))
    }
}

impl Minkowski {
    #[inline(always)]
    pub(super) const fn empty() -> Self {
        Self {
            closed: None,
            general: [Convex::empty(false), Convex::empty(false)],
            axes: OnceLock::new(),
        }
    }

    #[inline(always)]
    pub(super) fn new(outlines: [Option<&Outline>; 2], bounds: [&Exact; 2], is_flat: bool) -> Self {
        let mut shapes = Self::empty();
        shapes.set(outlines, bounds, is_flat);
        shapes
    }

    /// Each outline is in its bounds. If the pair `is_flat`, z is ignored.
    #[inline]
    pub(super) fn set(
        &mut self,
        outlines: [Option<&Outline>; 2],
        bounds: [&Exact; 2],
        is_flat: bool,
    ) {
        self.closed = Closed::new(outlines, bounds, is_flat);
        if self.closed.is_none() {
            self.set_general(outlines, bounds, is_flat);
        }
    }

    #[inline(never)]
    pub(super) fn set_general(
        &mut self,
        outlines: [Option<&Outline>; 2],
        bounds: [&Exact; 2],
        is_flat: bool,
    ) {
        self.closed = None;
        self.axes.take();
        self.general[0].set(outlines[0], bounds[0], is_flat);
        self.general[1].set(outlines[1], bounds[1], is_flat);
    }

    #[inline(always)]
    fn method(&self) -> Method<'_> {
        self.closed.as_ref().map_or(Method::General(&self.general), Method::Closed)
    }

    /// Lends the two as general shapes, for the rarer questions.
    #[inline(always)]
    pub(super) fn with_convex<T>(&self, work: impl FnOnce(&Convex, &Convex) -> T) -> T {
        let built;
        let [body, solid] = match self.method() {
            Method::General(shapes) => shapes,
            Method::Closed(closed) => {
                built = closed.convex();
                &built
            }
        };
        work(body, solid)
    }

    #[inline(always)]
    pub(super) fn is_round(&self) -> bool {
        match self.method() {
            Method::Closed(closed) => closed.radii() > 0.0,
            Method::General([body, solid]) => body.is_round() || solid.is_round(),
        }
    }

    /// The normal of the solid if it is a leaf with no thickness, and else zero.
    #[inline(always)]
    pub(super) fn leaf_normal(&self) -> DVec3 {
        match self.method() {
            Method::Closed(closed) => closed.edge_normal,
            Method::General([_, solid]) => solid.leaf_normal(),
        }
    }

    /// How far arithmetic on their corners can be off.
    #[inline]
    pub(super) fn rounding(&self) -> f64 {
        match self.method() {
            Method::Closed(Closed { cores: [body, solid], .. }) => {
                F64_ROUNDING * (body.size() + solid.size())
            }
            Method::General([body, solid]) => body.rounding() + solid.rounding(),
        }
    }

    /// The coordinate along a normal from which on the body is beyond the solid.
    #[inline]
    pub(super) fn reach(&self, normal: DVec3) -> f64 {
        match self.method() {
            Method::Closed(closed) => closed.reach(normal),
            Method::General([body, solid]) => body.depth_along(DVec3::ZERO, solid, normal),
        }
    }

    /// How far the solid alone reaches along a normal.
    pub(super) fn solids_reach(&self, normal: DVec3) -> f64 {
        match self.method() {
            Method::Closed(Closed { cores: [_, solid], .. }) => solid.reach(normal) + solid.radius,
            Method::General([_, solid]) => solid.reach(normal),
        }
    }

    /// Whether the body's core has no thickness along a normal.
    pub(super) fn is_body_thin_along(&self, normal: DVec3) -> bool {
        match self.method() {
            Method::Closed(Closed { cores: [body, _], .. }) => {
                body.reach(normal) == -body.reach(-normal)
            }
            Method::General([body, _]) => body.reach(normal) == -body.reach(-normal),
        }
    }

    /// The least move that takes the body, moved by `at`, out of the solid. Between two shapes with no curve that are
    /// apart, the gap is that across a face, which can be less than their distance.
    #[inline(always)]
    pub(super) fn penetration(&self, at: DVec3) -> Penetration {
        let found = match self.method() {
            Method::General([body, solid]) if self.is_round() => {
                return body.exact_penetration(at, solid);
            }
            Method::General(_) => None,
            Method::Closed(closed) if closed.radii() == 0.0 => None,
            Method::Closed(Closed { kind: Kind::Capsules, cores, edge_normal, .. }) => {
                capsules::penetration(cores, *edge_normal, at)
            }
            Method::Closed(Closed { cores, .. }) => rounded_boxes::penetration(cores, at),
        };
        found.unwrap_or_else(|| self.shallowest_axis(at))
    }

    #[inline(never)]
    fn shallowest_axis(&self, at: DVec3) -> Penetration {
        let mut best = Penetration { normal: DVec3::Y, depth: f64::INFINITY };
        self.for_each_axis(
            at,
            #[inline(always)]
            |way| {
                if way.depth < best.depth {
                    best = way;
                }
            },
        );
        best
    }

    /// Calls `found` with each direction that can separate the two cores, in the order in which they win ties.
    #[inline(always)]
    pub(super) fn for_each_axis(&self, at: DVec3, mut found: impl FnMut(Penetration)) {
        let closed = match self.method() {
            Method::Closed(closed) if closed.is_flat || closed.kind != Kind::Capsules => closed,
            _ => return self.for_each_general_axis(at, found),
        };
        let mut both_ways = |axis: DVec3| {
            found(Penetration { normal: axis, depth: closed.reach(axis) - at.dot(axis) });
            found(Penetration { normal: -axis, depth: closed.reach(-axis) + at.dot(axis) });
        };
        both_ways(DVec3::Y);
        both_ways(DVec3::X);
        if !closed.is_flat {
            both_ways(DVec3::Z);
        }
        for core in closed.cores.iter().filter(|core| !core.is_upright()) {
            let is_known = core.form == Form::Edge && closed.cores[0].is_upright();
            let normal = if is_known { closed.edge_normal } else { core.normal() };
            if is_slanted(normal) {
                both_ways(if normal.element_sum() < 0.0 { -normal } else { normal });
            }
        }
    }

    #[inline(always)]
    fn for_each_general_axis(&self, at: DVec3, mut found: impl FnMut(Penetration)) {
        if !self.has_many_axes() {
            return self.with_convex(|body, solid| body.for_each_axis(at, solid, found));
        }
        for &Penetration { normal, depth } in self.kept_axes() {
            found(Penetration { normal, depth: depth - at.dot(normal) });
        }
    }

    #[inline(always)]
    pub(super) fn has_hull(&self) -> bool {
        self.closed.is_none() && self.general.iter().any(Convex::is_hull)
    }

    /// Whether its axes take long to find: either is a hull, or the body has no curve and the solid is a triangle in 3D.
    #[inline(always)]
    pub(super) fn has_many_axes(&self) -> bool {
        let [body, solid] = &self.general;
        let is_on_triangle = || !solid.is_flat() && solid.leaf_normal() != DVec3::ZERO;
        self.has_hull() || self.closed.is_none() && !body.is_round() && is_on_triangle()
    }

    /// A shortcut for hulls whose axes are not known yet.
    pub(super) fn direction_apart(&self, at: DVec3, margin: f64) -> Option<DVec3> {
        let [body, solid] = &self.general;
        self.axes.get().is_none().then(|| body.direction_apart(at, solid, margin))?
    }

    fn kept_axes(&self) -> &[Penetration] {
        let [body, solid] = &self.general;
        self.axes.get_or_init(|| {
            if self.has_hull() {
                return body.ways_out_of_hulls(solid);
            }
            let mut all = Vec::with_capacity(32);
            body.for_each_axis(DVec3::ZERO, solid, |way| all.push(way));
            all
        })
    }

    /// About the middle of where the two touch, when the body would leave along `normal`.
    #[inline]
    pub(super) fn touching_point(&self, at: DVec3, normal: DVec3) -> DVec3 {
        if let Method::Closed(Closed { kind, cores: cores @ [body, _], .. }) = self.method() {
            if *kind == Kind::RoundedBoxes {
                return rounded_boxes::touching_point(cores, at, normal);
            }
            if let Some(corner) = body.only_furthest(-normal) {
                return corner + at - normal * body.radius;
            }
        }
        self.with_convex(|body, solid| body.touching_point(at, solid, normal))
    }

    /// A point that the two share, when the body would leave along `normal`.
    pub(super) fn shared_point(&self, at: DVec3, normal: DVec3) -> DVec3 {
        match self.method() {
            Method::Closed(Closed { kind: Kind::RoundedBoxes, cores, .. }) if self.is_round() => {
                rounded_boxes::shared_point(cores, at, normal)
            }
            _ => self.with_convex(|body, solid| body.shared_point(at, solid, normal)),
        }
    }
}
