use std::ops::ControlFlow;

use hitbox_tree::{glam::*, *};

use crate::{sorted, square};

#[test]
fn a_refused_edit_names_its_cause_and_changes_nothing() {
    let (good, nan) = (square(0.0, 0.0, 2.0), square(f32::NAN, 0.0, 2.0));
    let mut tree = DynamicTree::new();
    tree.insert(1, good).unwrap();
    let before = tree.get(1);

    assert_eq!(tree.insert(1, square(9.0, 0.0, 2.0)), Err(TreeError::RepeatedId(1)));
    assert_eq!(tree.insert(2, nan), Err(TreeError::NotFinite(2)));
    assert_eq!(
        tree.insert(2, Bounds { min: Vec3::ONE, max: Vec3::ZERO }),
        Err(TreeError::Inverted(2))
    );
    assert_eq!(tree.set_bounds(1, square(0.0, f32::INFINITY, 2.0)), Err(TreeError::NotFinite(1)));
    assert_eq!(tree.set_bounds(2, good), Err(TreeError::UnknownId(2)));
    assert_eq!(tree.set_layers(2, Layers::NONE), Err(TreeError::UnknownId(2)));
    assert_eq!(tree.remove(u32::MAX), Err(TreeError::UnknownId(u32::MAX)));
    assert_eq!(
        tree.extend([2, 3, 2].map(|id| (id, good, Layers::ALL))),
        Err(TreeError::RepeatedId(2))
    );

    assert_eq!((tree.len(), tree.get(1), tree.get(3)), (1, before, None));
    tree.validate().unwrap();
}

#[test]
fn the_default_padding_follows_the_size() {
    for unit in [1.0 / 64.0, 1.0, 64.0] {
        let mut tree = DynamicTree::new();
        tree.insert(0, square(0.0, 0.0, unit)).unwrap();
        let padded = tree.get(0).unwrap().padded;
        assert_eq!(tree.set_bounds(0, square(0.2 * unit, 0.0, unit)), Ok(false));
        assert_eq!(tree.get(0).unwrap().padded, padded);
        assert_eq!(tree.set_bounds(0, square(unit, 0.0, unit)), Ok(true));
    }
}

#[test]
fn a_static_tree_has_no_padding() {
    let mut tree = StaticTree::new();
    tree.insert(0, square(0.0, 0.0, 8.0)).unwrap();
    assert_eq!(tree.get(0).unwrap().padded, square(0.0, 0.0, 8.0));
}

#[test]
fn shapes_can_be_inserted_moved_queried_and_cast() {
    let (ball, at) = (SphereShape { radius: 1.0 }, |x| Pose::at(vec3(x, 0.0, 0.0)));
    let mut tree = DynamicTree::new();
    tree.insert_shape(7, &ball, at(0.0)).unwrap();
    tree.set_shape(7, &ball, at(10.0)).unwrap();
    assert_eq!(tree.query_shape(&ball, at(0.0)).next(), None);
    assert_eq!(tree.query_shape(&ball, at(8.5)).next(), Some(7));
    let (id, distance) =
        tree.nearest(&Cast::shape(&ball, at(0.0), Vec3::X), |_, d| Some(d)).unwrap();
    assert!(id == 7 && (7.9999..=8.0).contains(&distance));
}

#[test]
fn heaped_bullets_that_ignore_each_other_cost_no_pair_tests() {
    let (bullet, target) = (Layers::new(1, 2), Layers::new(2, 1));
    let mut tree = DynamicTree::new();
    for id in 0..20_000 {
        tree.insert_on(id, square(0.0, 0.0, 4.0), bullet).unwrap();
    }
    assert_eq!(sorted(tree.pairs()), []);
    let tests = tree.pairs().node_tests();
    assert!(tests < 8, "only the root is read, but there were {tests} tests");

    tree.insert_on(20_000, square(1.0, 0.0, 4.0), target).unwrap();
    assert_eq!(sorted(tree.pairs()).len(), 20_000);
    assert!(tree.pairs().node_tests() < 100_000);
}

#[test]
fn pairs_and_casts_stop_when_told() {
    let mut tree = StaticTree::new();
    tree.extend((0..1000).map(|id| (id, square(0.0, 0.0, 4.0), Layers::ALL))).unwrap();
    let mut calls = 0;
    tree.pairs().for_each(|_, _| {
        calls += 1;
        ControlFlow::Break(())
    });
    tree.cast(&Cast::ray(Vec2::ZERO, Vec2::X), |_, _| {
        calls += 1;
        Next::Stop
    });
    assert_eq!(calls, 2);
}

#[test]
fn a_cast_for_the_nearest_reads_one_path_down() {
    let mut tree = StaticTree::new();
    tree.extend((0..10_000).map(|id| (id, square(id as f32 * 4.0, 0.0, 2.0), Layers::ALL)))
        .unwrap();
    let (mut nodes, mut found) = (1, Vec::new());
    let ray = Cast::ray(vec2(1e5, 0.0), Vec2::NEG_X);
    tree.trace(
        &ray,
        |_| nodes += 1,
        |id, distance| {
            found.push(id);
            Next::Within(distance)
        },
    );
    assert_eq!(found, [9_999]);
    assert!(nodes <= tree.stats().height);
}

#[test]
fn queries_that_are_not_finite_find_nothing() {
    let mut tree = DynamicTree::new();
    tree.insert(0, square(0.0, 0.0, 2.0)).unwrap();
    assert_eq!(tree.query_point(Vec2::NAN).count(), 0);
    let ray = Cast::ray(Vec2::ZERO, Vec2::X);
    for cast in
        [Cast::ray(Vec2::NAN, Vec2::X), Cast::ray(Vec2::ZERO, Vec2::NAN), ray.within(f32::NAN)]
    {
        assert_eq!(tree.nearest(&cast, |_, _| Some(0.0)), None);
    }
}

#[test]
fn the_views_reach_every_object_and_node() {
    fn walk(node: NodeView, nodes: &mut usize) -> usize {
        *nodes += 1;
        let objects = node.children().map(|child| match child {
            Child::Node(below) => walk(below, nodes),
            Child::Object(object) => usize::from(node.bounds().contains(&object.padded)),
        });
        let count = objects.sum();
        assert_eq!(count, node.object_count());
        count
    }
    let mut tree = DynamicTree::new();
    assert!(tree.root().is_none());
    (0..500).for_each(|id| tree.insert(id, square(id as f32, 0.0, 2.0)).unwrap());
    let mut nodes = 0;
    assert_eq!(walk(tree.root().unwrap(), &mut nodes), 500);
    assert_eq!(nodes, tree.stats().nodes);
}
