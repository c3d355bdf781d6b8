use fastrand::Rng;
use hitbox_tree::{glam::*, *};

use crate::square;

/// Boxes that drift in straight lines and bounce off the sides of the world.
struct Swarm {
    tree: DynamicTree,
    boxes: Vec<(Vec2, Vec2)>,
}

impl Swarm {
    const SIDE: f32 = 3400.0;

    fn new() -> Self {
        let mut rng = Rng::with_seed(5);
        let mut random = || vec2(rng.f32(), rng.f32());
        let boxes: Vec<_> =
            (0..5000).map(|_| (random() * Self::SIDE, random() * 4.0 - 2.0)).collect();
        let mut tree = DynamicTree::new();
        tree.extend(
            boxes.iter().zip(0..).map(|((at, _), id)| (id, square(at.x, at.y, 16.0), Layers::ALL)),
        )
        .unwrap();
        Self { tree, boxes }
    }

    /// Moves the boxes that are left of `x`.
    fn drift(&mut self, x: f32) {
        for ((at, velocity), id) in self.boxes.iter_mut().zip(0..).filter(|((at, _), _)| at.x < x) {
            *at += *velocity;
            *velocity = Vec2::select(
                at.clamp(Vec2::ZERO, Vec2::splat(Self::SIDE)).cmpeq(*at),
                *velocity,
                -*velocity,
            );
            self.tree.set_bounds(id, square(at.x, at.y, 16.0)).unwrap();
        }
    }

    fn pair_tests(&self) -> f32 {
        self.tree.pairs().node_tests() as f32
    }
}

fn level(side: u32) -> StaticTree {
    let mut tree = StaticTree::new();
    let tile = |id| square((id % side) as f32 * 16.0, (id / side) as f32 * 16.0, 16.0);
    tree.extend((0..side * side).map(|id| (id, tile(id), Layers::ALL))).unwrap();
    tree
}

#[test]
fn wear_asks_for_a_rebuild_and_either_kind_answers_it() {
    for rebuild in [Tree::full_rebuild, Tree::partial_rebuild] {
        let mut swarm = Swarm::new();
        assert!(!swarm.tree.should_rebuild());
        (0..60).for_each(|_| swarm.drift(f32::MAX));
        assert!(swarm.tree.should_rebuild());
        let worn = swarm.tree.stats().cost;
        assert_eq!(rebuild(&mut swarm.tree).objects, 5000);
        assert!(!swarm.tree.should_rebuild());
        assert!(swarm.tree.stats().cost < 0.8 * worn);
    }
}

#[test]
fn a_partial_rebuild_keeps_good_branches() {
    let mut swarm = Swarm::new();
    assert_eq!(swarm.tree.partial_rebuild(), Rebuilt::default());
    (0..60).for_each(|_| swarm.drift(Swarm::SIDE / 4.0));
    assert!((500..2600).contains(&swarm.tree.partial_rebuild().objects));
}

#[test]
fn upkeep_is_spread_out_and_holds_the_quality_even_beside_a_far_outlier() {
    let mut swarm = Swarm::new();
    let fresh = swarm.pair_tests();
    swarm.tree.insert(9999, square(0.0, -1e10, 16.0)).unwrap();
    for tick in 0..1000 {
        swarm.drift(f32::MAX);
        swarm.tree.set_bounds(9999, square(0.0, -1e10 * 1.066_f32.powi(tick), 16.0)).unwrap();
        assert!(swarm.tree.maintain(Upkeep::default()).objects <= 5000 / 8 + 1024);
    }
    swarm.tree.validate().unwrap();
    assert!(swarm.pair_tests() < 2.0 * fresh, "{} tests, from {fresh}", swarm.pair_tests());
}

#[test]
fn upkeep_can_be_switched_off() {
    let mut swarm = Swarm::new();
    (0..60).for_each(|_| swarm.drift(f32::MAX));
    assert_eq!(swarm.tree.maintain(Upkeep::OFF), Rebuilt::default());
}

#[test]
fn opening_and_closing_a_door_does_not_rebuild_the_level() {
    let mut tree = level(320);
    let mut rebuilt = Rebuilt::default();
    for _ in 0..100 {
        let door = tree.remove(50_000).unwrap();
        rebuilt += tree.maintain(Upkeep::default());
        tree.insert(50_000, door).unwrap();
        rebuilt += tree.maintain(Upkeep::default());
    }
    assert!(rebuilt.objects <= 2048, "{rebuilt:?}");
    assert!(!tree.should_rebuild());
}

#[test]
fn a_level_that_is_mostly_removed_gives_its_nodes_back() {
    let mut tree = level(100);
    for id in (0..10_000).filter(|id| id % 16 != 0) {
        tree.remove(id).unwrap();
    }
    while tree.maintain(Upkeep::default()) != Rebuilt::default() {}
    assert!(tree.stats().nodes < tree.len() / 3, "{:?}", tree.stats());
}

/// A height this low means that no operation recurses deeply or walks a long chain.
fn assert_shallow(objects: &[Bounds], most_tests_each: usize) {
    for mut tree in [(*DynamicTree::new()).clone(), (*StaticTree::new()).clone()] {
        objects.iter().zip(0..).for_each(|(&bounds, id)| tree.insert(id, bounds).unwrap());
        for rebuild in
            [|_: &mut Tree| Rebuilt::default(), Tree::partial_rebuild, Tree::full_rebuild]
        {
            rebuild(&mut tree);
            tree.validate().unwrap();
            assert!(tree.stats().height <= 16, "{:?}", tree.stats());
            assert!(tree.pairs().node_tests() <= most_tests_each * objects.len());
        }
    }
}

#[test]
fn sorted_insertion_along_one_line_stays_shallow() {
    for side in [0.0, 1.0] {
        assert_shallow(&Vec::from_iter((0..100_000).map(|i| square(i as f32, 0.0, side))), 5);
    }
    let in_3d = |i| Bounds::from_corners(vec3(0.0, 0.0, i as f32), vec3(0.0, 0.0, i as f32 + 0.5));
    assert_shallow(&Vec::from_iter((0..100_000).map(in_3d)), 5);
}

#[test]
fn sizes_that_double_each_time_stay_shallow() {
    let sizes = (-125..126).map(|power| 2f32.powi(power));
    assert_shallow(&Vec::from_iter(sizes.map(|size| square(1.5 * size, 0.0, size))), 10);
}

#[test]
fn shuffled_boxes_of_no_area_are_still_sorted_into_branches() {
    let mut points =
        Vec::from_iter((0..20_000).map(|i| Vec3::X * i as f32).map(|p| Bounds::from_corners(p, p)));
    Rng::with_seed(1).shuffle(&mut points);
    assert_shallow(&points, 10);
}
