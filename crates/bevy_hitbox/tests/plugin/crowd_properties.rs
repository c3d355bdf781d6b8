//! What must hold for dynamic solids in any scene.

use bevy_hitbox::CollisionState;
use fastrand::Rng;

use crate::scene::*;

fn whole(rng: &mut Rng, reach: i32) -> Vec2 {
    ivec2(rng.i32(-reach..=reach), rng.i32(-reach..=reach)).as_vec2()
}

/// A walker's way through a room of 10 x 10 cells of 16 with crates in it, or static boxes in their places.
/// A run of crates goes from wall to wall, or its ends are hidden, so each face that shows is backed.
fn way_among(kind: Solid, seed: u64) -> Vec<((f32, f32), Vec<Side>)> {
    let mut rng = Rng::with_seed(seed);
    let mut s = Scene::new(Variant { cuboids: seed % 3 == 1, ..default() });
    for (at, size) in [
        ((80, -8), (192, 16)),
        ((80, 168), (192, 16)),
        ((-8, 80), (16, 160)),
        ((168, 80), (16, 160)),
    ] {
        s.wall(at, size);
    }
    // Stairs against each side wall, so that a column is backed by the floor and a row by that wall.
    let (mut crates, step) = (Vec::new(), [4, 16][rng.usize(..2)]);
    for columns in [[0, 1, 2, 3], [9, 8, 7, 6]] {
        let mut height = 6;
        for column in columns {
            height = rng.i32(0..=height).max(height - 2);
            for row in 0..height {
                let (at, size) = ((8 + 16 * column, step / 2 + step * row), (16, step));
                match rng.u8(..5) {
                    0 => _ = s.wall(at, size),
                    _ => crates.push(s.spawn(at, size, kind)),
                }
            }
        }
    }
    let walker = s.spawn((80, 120), (12, 20), Solid::Dynamic);
    match seed % 4 {
        0 => {}
        1 => _ = s.edit(walker).insert((StepUp(4.0), PushWeight(50.0))),
        _ => _ = s.edit(walker).insert(Swept),
    }
    let (gravity, mut run) =
        (if kind == Solid::Dynamic && seed % 8 > 4 { -2 } else { 0 }, Vec2::ZERO);
    s.step();
    Vec::from_iter((0..120).map(|_| {
        if rng.u8(..6) == 0 {
            let speed = if !seed.is_multiple_of(4) && rng.u8(..4) == 0 { 60 } else { 5 };
            run = whole(&mut rng, speed) - 2.0 * Vec2::Y;
        }
        crates.iter().for_each(|&it| _ = s.shift(it, (0, gravity)));
        (s.go(walker, run), s.touching(walker))
    }))
}

#[test]
fn backed_crates_leave_a_walker_the_path_that_static_boxes_do() {
    for seed in 0..seeds(48) {
        let [among_boxes, among_crates] =
            [Solid::Static, Solid::Dynamic].map(|it| way_among(it, seed));
        let first = among_boxes.iter().zip(&among_crates).enumerate().find(|(_, (a, b))| a != b);
        assert_eq!(first, None, "seed {seed}");
    }
}

/// Bodies of many sizes and weights, thrown into a room that may be too small for them.
struct Heap {
    s: Scene,
    rng: Rng,
    bodies: Vec<Entity>,
    walls: Vec<Entity>,
}

impl Heap {
    fn new(seed: u64, room: f32) -> Self {
        let (mut s, mut rng) = (Scene::default(), Rng::with_seed(seed));
        let sides = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y];
        let walls =
            sides.map(|side| s.wall(side * room, Vec2::splat(2.0 * room) - room * side.abs()));
        let spread = (room / 2.0 - 10.0).min(rng.f32() * 60.0);
        let bodies = Vec::from_iter((0..rng.u8(2..50)).map(|_| {
            let at = (vec2(rng.f32(), rng.f32()) * 2.0 - 1.0) * spread;
            let size = vec2(rng.f32(), rng.f32()) * 14.0 + 4.0;
            let body = s.spawn(
                at,
                size,
                (Solid::Dynamic, PushWeight([1.0, 1.0, 0.3, 20.0][rng.usize(..4)])),
            );
            if rng.bool() {
                s.edit(body).insert(Swept);
            }
            body
        }));
        Self { s, rng, bodies, walls: walls.into() }
    }

    /// Moves some of the bodies at random, by at most so much, and returns where all end.
    fn play(&mut self, speed: i32) -> Vec<(f32, f32)> {
        for &body in &self.bodies {
            if speed > 0 && self.rng.u8(..3) == 0 {
                self.s.shift(body, whole(&mut self.rng, speed));
            }
        }
        self.s.step();
        self.bodies.iter().map(|&body| self.s.at(body)).collect()
    }

    fn any_overlap(&mut self, others: &[Entity]) -> bool {
        let own = Vec::from_iter(
            self.bodies.iter().map(|&it| (it, self.s.bounds(it).grown(Vec3::splat(-1e-3)))),
        );
        others.iter().any(|&other| {
            let bounds = self.s.bounds(other);
            own.iter().any(|(body, own)| *body != other && own.overlaps(&bounds))
        })
    }
}

#[test]
fn a_heap_with_room_has_no_overlap_after_any_step() {
    for seed in 0..seeds(40) {
        let mut heap = Heap::new(seed, 2000.0);
        for step in 0..20 {
            heap.play([2, 8, 40][seed as usize % 3]);
            assert!(!heap.any_overlap(&heap.bodies.clone()), "seed {seed}, step {step}");
        }
    }
}

#[test]
fn a_crowd_that_nothing_drives_comes_to_rest_and_stays_out_of_the_walls() {
    let mut jams = 0;
    // The last two once went back and forth.
    for seed in (0..seeds(40)).chain([294, 385]) {
        let mut heap = Heap::new(seed, 30.0 + 10.0 * (seed % 8) as f32);
        let mut before = heap.play(0);
        let rests = (0..100).any(|_| {
            assert!(!heap.any_overlap(&heap.walls.clone()), "seed {seed}");
            let now = heap.play(0);
            std::mem::replace(&mut before, now) == before
        });
        assert!(rests && (0..3).all(|_| heap.play(0) == before), "seed {seed}");
        jams += usize::from(heap.any_overlap(&heap.bodies.clone()));
    }
    assert!(jams > 5, "{jams}");
}

#[test]
fn neither_a_far_scene_nor_a_restore_changes_anything() {
    for seed in 0..seeds(24) {
        let mut heaps = [(); 3].map(|()| Heap::new(seed, 50.0 + 20.0 * (seed % 8) as f32));
        let mut rng = Rng::with_seed(!seed);
        let far = Vec::from_iter((0..20).map(|_| {
            let size = Vec2::splat(4.0 + 300.0 * rng.f32().powi(3));
            heaps[1].s.body(vec2(20_000.0, 0.0) + whole(&mut rng, 30), size)
        }));
        for step in 0..20 {
            far.iter().for_each(|&body| _ = heaps[1].s.shift(body, whole(&mut rng, 30)));
            let world = heaps[2].s.world();
            world.insert_resource(world.resource::<CollisionState>().clone());
            let [alone, with_far, restored] = heaps.each_mut().map(|heap| heap.play(5));
            assert!(alone == with_far && alone == restored, "seed {seed}, step {step}");
        }
    }
}

#[test]
fn among_falling_crates_an_infinite_weight_gives_up_its_own_run_and_no_more() {
    for seed in 0..seeds(60) {
        let (mut s, mut rng) =
            (Scene::new(Variant { swept: seed % 2 == 0, ..default() }), Rng::with_seed(seed));
        s.wall((0, -8), (2000, 16));
        s.wall((90, 100), (100, 200));
        let all = Vec::from_iter((0..9).map(|i| {
            let body =
                s.body((i % 3 * 20 - 30 + rng.i32(0..4), 10 + i / 3 * 22), (rng.i32(12..=16), 20));
            let is_infinite = rng.u8(..3) == 0;
            s.edit(body).insert(PushWeight(if is_infinite { f32::INFINITY } else { 1.0 }));
            (body, is_infinite, rng.i32(-5..=5) as f32)
        }));
        s.step();
        for step in 0..20 {
            let before = Vec::from_iter(all.iter().map(|it| s.at(it.0).0));
            all.iter().for_each(|&(body, _, run)| _ = s.shift(body, (run, -2)));
            s.step();
            for (&(body, _, run), before) in all.iter().zip(before).filter(|it| it.0.1) {
                let moved = s.at(body).0 - before;
                assert!(
                    (run.min(0.0)..=run.max(0.0)).contains(&moved),
                    "seed {seed}, step {step}: {moved} of {run}"
                );
            }
        }
    }
}
