//! A level of static solids in 2D, and bodies to move in it.

use glam::{DVec3, Vec2, Vec3};
use hitbox_core::{
    Bounds,
    mover::{
        Course, Faces, Grounds, Level, Mobility, Move, Mover, Obstacle, Obstacles, Settings, ground,
    },
    pair::Pairing,
    path::{Exact, Leg},
    shape::{BodyId, Outline, Placed},
    side::Sides,
    spin::Spin,
};

#[derive(Clone)]
pub(crate) struct Figure {
    pub(crate) placed: Placed,
    pub(crate) outline: Option<Outline>,
}

pub(crate) fn rectangle(center: Vec2, size: Vec2) -> Figure {
    Figure {
        placed: Placed::new(center.extend(0.0), Bounds::from_center_size(Vec2::ZERO, size), true),
        outline: None,
    }
}

pub(crate) fn circle(center: Vec2, radius: f32) -> Figure {
    Figure {
        outline: Some(Outline::Round { radius }),
        ..rectangle(center, Vec2::splat(2.0 * radius))
    }
}

pub(crate) fn triangle(corners: [Vec2; 3]) -> Figure {
    Figure {
        placed: Placed::new(Vec3::ZERO, hitbox_core::bounds::around(&corners), true),
        outline: Some(Outline::Facet(corners)),
    }
}

/// The two triangles of the polygon between two corners.
pub(crate) fn halves(min: Vec2, max: Vec2) -> [Figure; 2] {
    [triangle([min, min.with_x(max.x), max]), triangle([min, max, min.with_y(max.y)])]
}

pub(crate) struct List(pub(crate) Vec<Figure>);

/// Where a move ends.
#[derive(Debug, PartialEq)]
pub(crate) struct End {
    pub(crate) at: Vec2,
    pub(crate) ground: Option<Vec2>,
    pub(crate) is_crushed: bool,
}

impl List {
    pub(crate) fn obstacles<'a>(&'a self, body: &'a Figure) -> Obstacles<'a> {
        Obstacles::new(self, [(0, body.placed, body.outline.as_ref())])
    }

    /// Moves a body along a path.
    pub(crate) fn walk(&self, body: &mut Figure, by: Vec2, settings: &Settings) -> End {
        let (start, mut mover, mut obstacles) =
            (body.placed.position, Mover::default(), self.obstacles(body));
        let course = Course {
            kind: Move::Walk,
            start,
            goal: start + by.extend(0.0),
            settings,
            is_grounded: ground::find(start, settings, &obstacles).is_some(),
            rises: settings.up.height(by.extend(0.0)) > 0.0,
        };
        let end = mover.move_body(&course, &mut obstacles, &mut ()).end;
        let ground = ground::find(end, settings, &obstacles).map(|it| it.normal.truncate());
        drop(obstacles);
        body.placed.position = end;
        End { at: end.truncate(), ground, is_crushed: !mover.presses.is_empty() }
    }

    pub(crate) fn all(&self, part: u32) -> impl Iterator<Item = Obstacle> {
        self.0.iter().zip(0u32..).map(move |(solid, slot)| Obstacle {
            part,
            id: slot.into(),
            bounds: solid.placed.bounds(),
            start: None,
            turns: false,
            mobility: Mobility::Static,
            faces: Faces::from_outside(Sides::ALL),
            is_box: solid.outline.is_none(),
            pairing: None,
        })
    }
}

impl Level for List {
    fn for_each_in(&self, part: u32, _: Bounds, found: &mut dyn FnMut(Obstacle)) {
        self.all(part).for_each(found);
    }

    fn for_each_along(
        &self,
        part: u32,
        _: Leg,
        _: &dyn Fn(&Obstacle) -> (Exact, DVec3),
        found: &mut dyn FnMut(Obstacle) -> f32,
    ) {
        self.all(part).for_each(|it| _ = found(it));
    }

    fn pair(&self, body: &Placed, outline: Option<&Outline>, solid: BodyId, into: &mut Pairing) {
        let solid = &self.0[solid.slot as usize];
        into.set(body, outline, &solid.placed, solid.outline.as_ref());
    }

    fn spin(&self, _: u32, _: u32) -> Spin {
        unreachable!("nothing turns")
    }

    fn whole(&self, slot: u32) -> Bounds {
        self.0[slot as usize].placed.bounds()
    }

    fn grounds(&self) -> &dyn Grounds {
        self
    }
}

impl Grounds for List {
    fn bounds(&self, solid: BodyId) -> Bounds {
        self.whole(solid.slot)
    }

    fn is_fixed(&self, _: BodyId) -> bool {
        true
    }

    fn can_carry(&self, _: BodyId) -> bool {
        false
    }
}
