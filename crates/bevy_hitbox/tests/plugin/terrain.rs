//! Ground that is built in every way, and bodies that walk on it.

pub(crate) use crate::scene::*;

/// Each is 20 high.
pub(crate) const BOX: Hitbox = Hitbox::rectangle(12.0, 20.0);
pub(crate) const CAPSULE: Hitbox = Hitbox::capsule_2d(5.0, 10.0);
pub(crate) const BALL: Hitbox = Hitbox::circle(10.0);

/// A floor, a slope of 3 in 4, and a plateau.
pub(crate) const HILL: [Vec2; 4] =
    [vec2(-200.0, 0.0), vec2(0.0, 0.0), vec2(80.0, 60.0), vec2(280.0, 60.0)];

/// Ways to build the ground under an outline, which must all act alike.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Build {
    Polygon,
    Polyline,
    Columns,
    BoxesAndTriangles,
}

pub(crate) const BUILDS: [Build; 4] =
    [Build::Polygon, Build::Polyline, Build::Columns, Build::BoxesAndTriangles];

/// Runs a test plain, and mirrored in the other spawn order.
pub(crate) fn both_ways(test: impl Fn(&mut Scene)) {
    for mirrored in [false, true] {
        println!("mirrored: {mirrored}");
        test(&mut Scene::new(Variant { mirrored, reversed: mirrored, ..default() }));
    }
}

/// The same on the ground under an outline whose x never falls, in each build.
pub(crate) fn on_ground(outline: &[Vec2], test: impl Fn(&mut Scene)) {
    for build in BUILDS {
        println!("{build:?}");
        both_ways(|s| {
            s.ground_under(outline, build);
            test(s);
        });
    }
}

impl Scene {
    pub(crate) fn polygon(&self, corners: &[Vec2]) -> Hitbox {
        Hitbox::polygon(corners.iter().map(|&corner| self.mirror(corner)))
    }

    pub(crate) fn polyline(&self, corners: &[Vec2]) -> Hitbox {
        Hitbox::polyline(corners.iter().map(|&corner| self.mirror(corner)))
    }

    pub(crate) fn solid(&mut self, hitbox: Hitbox) -> Entity {
        self.node((0, 0), (hitbox, Solid::Static))
    }

    pub(crate) fn block(&mut self, min: impl Pair, max: impl Pair) -> Entity {
        self.wall(min.vec().midpoint(max.vec()), max.vec() - min.vec())
    }

    pub(crate) fn ground_under(&mut self, outline: &[Vec2], build: Build) {
        let base = outline.iter().map(|it| it.y).fold(f32::MAX, f32::min).floor() - 32.0;
        let filled =
            |top: &[Vec2]| [top, &[top[top.len() - 1].with_y(base), top[0].with_y(base)]].concat();
        let spans = outline.array_windows().filter(|[a, b]| a.x < b.x);
        match build {
            Build::Polygon => _ = self.solid(self.polygon(&filled(outline))),
            Build::Polyline => _ = self.solid(self.polyline(outline)),
            Build::Columns => spans.for_each(|top| _ = self.solid(self.polygon(&filled(top)))),
            Build::BoxesAndTriangles => spans.for_each(|&[a, b]| {
                let [low, high] = if a.y < b.y { [a, b] } else { [b, a] };
                self.block((a.x, base), (b.x, low.y));
                if low.y < high.y {
                    let [a, b, c] = [low, high, high.with_y(low.y)].map(|it| self.mirror(it - low));
                    self.node(low, (Hitbox::triangle(a, b, c), Solid::Static));
                }
            }),
        }
    }

    /// A swept body that does not walk, after its first step.
    pub(crate) fn slider(&mut self, hitbox: Hitbox, at: impl Pair, with: impl Bundle) -> Entity {
        let body = self.node(at, (hitbox, Solid::Dynamic, Swept));
        self.edit(body).insert(with);
        self.step();
        body
    }

    /// One that walks on slopes of up to 50 degrees and snaps by 6, unless `with` says otherwise.
    pub(crate) fn walker(&mut self, hitbox: Hitbox, at: impl Pair, with: impl Bundle) -> Entity {
        let body = self.node(at, (hitbox, Solid::Dynamic, MaxSlope::degrees(50.0), FloorSnap(6.0)));
        self.edit(body).insert(with);
        self.step();
        body
    }

    pub(crate) fn ground(&mut self, body: Entity) -> Ground {
        *self.edit(body).get::<Ground>().unwrap()
    }

    pub(crate) fn ground_normal(&mut self, body: Entity) -> Option<Vec2> {
        self.ground(body).normal().map(|normal| self.mirror(normal.xy()))
    }

    #[track_caller]
    pub(crate) fn assert_near(&mut self, body: Entity, at: impl Pair) {
        let found = Vec2::from(self.at(body));
        assert!(found.abs_diff_eq(at.vec(), 2e-4), "at {found}, not {}", at.vec());
    }

    #[track_caller]
    pub(crate) fn assert_stands(&mut self, body: Entity, at: impl Pair) {
        self.assert_near(body, at);
        assert!(self.ground_normal(body).is_some(), "no ground at {}", at.vec());
        assert!(self.touching(body).contains(&Side::Below), "nothing below at {}", at.vec());
    }

    /// Makes a move some times over, and asserts that the body keeps its bits and its contacts.
    #[track_caller]
    pub(crate) fn assert_rests(&mut self, body: Entity, by: impl Pair) {
        let at = self.at(body);
        for _ in 0..20 {
            assert_eq!((self.go(body, by), self.counts()), (at, (0, 0)));
        }
    }
}

#[track_caller]
pub(crate) fn assert_along(found: Option<Vec2>, direction: impl Pair) {
    let expected = direction.vec().normalize();
    assert!(found.is_some_and(|it| it.abs_diff_eq(expected, 1e-4)), "{found:?}, not {expected}");
}
