//! Random edits, with every answer held to brute force. Coordinates are whole numbers, so that
//! boxes often touch exactly.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::ControlFlow,
};

use fastrand::Rng;
use hitbox_tree::{glam::*, *};

use crate::sorted;

struct Model {
    rng: Rng,
    side: i32,
    /// The share of new boxes that are rectangles.
    rectangles: f32,
    objects: BTreeMap<u32, (Bounds, Layers)>,
    changed: BTreeSet<u32>,
}

impl Model {
    fn new(seed: u64, side: i32) -> Self {
        let rectangles = [0.0, 0.5, 0.995, 1.0, 1.0][(seed % 5) as usize];
        Self {
            rng: Rng::with_seed(seed),
            side,
            rectangles,
            objects: BTreeMap::new(),
            changed: BTreeSet::new(),
        }
    }

    fn vector(&mut self, reach: i32) -> Vec3 {
        IVec3::from([(); 3].map(|()| self.rng.i32(-reach..=reach))).as_vec3()
    }

    fn bounds(&mut self) -> Bounds {
        let reach = if self.rng.u8(..30) == 0 { 100 } else { 8 };
        let bounds = Bounds::from_corner_size(self.vector(self.side), self.vector(reach));
        if self.rng.f32() < self.rectangles { bounds.to_rectangle() } else { bounds }
    }

    fn layers(&mut self) -> Layers {
        Layers::new(self.rng.u32(..8), self.rng.u32(..8))
    }

    fn any_id(&mut self) -> Option<u32> {
        self.rng.choice(self.objects.keys()).copied()
    }

    fn note(&mut self, id: u32, bounds: Bounds, layers: Layers) -> (u32, Bounds, Layers) {
        self.objects.insert(id, (bounds, layers));
        self.changed.insert(id);
        (id, bounds, layers)
    }

    fn new_object(&mut self) -> (u32, Bounds, Layers) {
        loop {
            let id = if self.rng.bool() { self.rng.u32(..5000) } else { self.rng.u32(1 << 22..) };
            if !self.objects.contains_key(&id) {
                let (bounds, layers) = (self.bounds(), self.layers());
                return self.note(id, bounds, layers);
            }
        }
    }

    fn edit(&mut self, tree: &mut Tree, growing: bool) {
        match (self.rng.u8(..10), self.any_id()) {
            (0, Some(id)) => {
                let (bounds, layers) = (self.objects[&id].0, self.layers());
                self.note(id, bounds, layers);
                tree.set_layers(id, layers).unwrap();
            }
            (roll, Some(id)) if roll < if growing { 3 } else { 9 } => {
                assert_eq!(tree.remove(id), Ok(self.objects.remove(&id).unwrap().0));
            }
            _ => {
                let (id, bounds, layers) = self.new_object();
                tree.insert_on(id, bounds, layers).unwrap();
            }
        }
    }

    fn move_some(&mut self, tree: &mut DynamicTree) {
        let (share, mut moves) = (self.rng.f32(), Vec::new());
        let jumps = self.rng.choice([2, 50]).unwrap();
        for (id, (old, layers)) in self.objects.clone() {
            if self.rng.f32() < share {
                let step = self.vector(4);
                let nearby = Bounds { min: old.min + step, max: old.max + step };
                let bounds = if self.rng.u8(..jumps) == 0 { self.bounds() } else { nearby };
                self.note(id, bounds, layers);
                moves.push((id, bounds));
            }
        }
        if tree.prefers_refit(moves.len()) && self.rng.bool() {
            let moved = BTreeMap::from_iter(moves);
            tree.refit(|stretches| {
                for stretch in stretches {
                    stretch.gather(|id| id, |id| moved.contains_key(&id), |id| self.objects[&id].0);
                }
            });
        } else if self.rng.bool() {
            tree.set_many(moves).unwrap();
        } else {
            moves.into_iter().for_each(|(id, bounds)| _ = tree.set_bounds(id, bounds).unwrap());
        }
    }

    /// One round of edits, and then one of the kinds of rebuild or none.
    fn churn(&mut self, tree: &mut Tree, edits: usize, growing: bool) {
        (0..edits).for_each(|_| self.edit(tree, growing));
        match self.rng.u8(..10) {
            0 => assert_eq!(tree.full_rebuild().objects, self.objects.len()),
            1 => _ = tree.partial_rebuild(),
            2 => tree.extend((0..edits).map(|_| self.new_object())).unwrap(),
            3 | 4 => {}
            _ => _ = tree.maintain(Upkeep::default().with_budget(1.0)),
        }
    }

    fn pairs_with(&self, other: &Self, only_changed: bool) -> Vec<(u32, u32)> {
        let (mut pairs, others) = (Vec::new(), Vec::from_iter(&other.objects));
        for (&a, first) in &self.objects {
            for &(&b, second) in &others {
                if first.1.meets(second.1)
                    && first.0.touches(&second.0)
                    && (!only_changed || self.changed.contains(&a) || other.changed.contains(&b))
                {
                    pairs.push((a, b));
                }
            }
        }
        pairs
    }

    fn check(&mut self, tree: &Tree) {
        tree.validate().unwrap();
        for (pairs, only_changed) in [(tree.pairs(), false), (tree.pairs().changed(), true)] {
            let mut expected = self.pairs_with(self, only_changed);
            expected.retain(|(a, b)| a < b);
            assert_eq!(sorted(pairs), expected);
        }
        for _ in 0..6 {
            self.check_queries(tree);
        }
        self.check_many_queries(tree);
    }

    /// Every third query breaks off at its first answer.
    fn check_many_queries(&mut self, tree: &Tree) {
        let count = self.rng.usize(..80);
        let queries = Vec::from_iter((0..count).map(|_| (self.bounds(), self.layers())));
        let mut found = vec![Vec::new(); count];
        tree.query_many(&queries, |index, id| {
            found[index].push(id);
            if index % 3 == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        for (index, ((bounds, layers), mut found)) in queries.into_iter().zip(found).enumerate() {
            let met =
                self.objects.iter().filter(|(_, it)| it.0.touches(&bounds) && it.1.meets(layers));
            let expected = Vec::from_iter(met.map(|(&id, _)| id));
            found.sort_unstable();
            if index % 3 == 0 {
                assert_eq!(found.len(), expected.len().min(1));
                assert!(found.iter().all(|id| expected.contains(id)));
            } else {
                assert_eq!(found, expected);
            }
        }
    }

    fn check_queries(&mut self, tree: &Tree) {
        let (from, point, mask) = (self.bounds(), self.vector(self.side), self.rng.u32(1..8));
        let (direction, limit) = (self.vector(2), self.rng.u8(..100) as f32);
        let dot = Bounds::from_corners(point, point);
        let matching = |test: &dyn Fn(&Bounds, u32) -> bool| -> Vec<u32> {
            let found = self
                .objects
                .iter()
                .filter(|(_, (bounds, layers))| test(bounds, layers.memberships));
            found.map(|(&id, _)| id).collect()
        };
        let in_order = |mut ids: Vec<u32>| {
            ids.sort_unstable();
            ids
        };
        assert_eq!(in_order(tree.query(from).collect()), matching(&|b, _| b.touches(&from)));
        assert_eq!(in_order(tree.query_point(point).collect()), matching(&|b, _| b.touches(&dot)));
        assert_eq!(
            in_order(tree.query(from).on_layers(mask).collect()),
            matching(&|b, layers| b.touches(&from) && layers & mask != 0)
        );

        let casts: [(Cast, &dyn Fn(&Bounds) -> Option<f32>); 3] = [
            (Cast::bounds(from, direction), &|b| first_touch(&from, direction, b)),
            (Cast::ray(point, direction), &|b| first_touch(&dot, direction, b)),
            (Cast::around(point), &|b| Some(point.distance(point.clamp(b.min, b.max)))),
        ];
        for (cast, exact) in casts {
            let cast = cast.within(limit).on_layers(mask);
            let expected =
                matching(&|b, layers| layers & mask != 0 && exact(b).is_some_and(|d| d <= limit));
            let exact = |id: u32| exact(&self.objects[&id].0);
            let mut found = Vec::new();
            tree.cast(&cast, |id, distance| {
                assert!((0.0..1e-3).contains(&(exact(id).unwrap() - distance)));
                found.push(id);
                Next::Continue
            });
            assert_eq!(in_order(found), expected);
            let nearest = expected.iter().filter_map(|&id| exact(id)).reduce(f32::min);
            assert_eq!(tree.nearest(&cast, |id, _| exact(id)).map(|hit| hit.1), nearest);
        }
    }
}

/// The first touch is at the start, or when two faces line up. Try each such time.
fn first_touch(from: &Bounds, direction: Vec3, target: &Bounds) -> Option<f32> {
    let faces = [target.min - from.max, target.max - from.min];
    let times = faces.into_iter().flat_map(|gap| (gap / direction).to_array()).chain([0.0]);
    let touches_at = |t: f32| {
        Bounds { min: from.min + direction * t, max: from.max + direction * t }.touches(target)
    };
    times.filter(|&t| (0.0..1e9).contains(&t) && touches_at(t)).reduce(f32::min)
}

fn run(seed: u64, side: i32, edits: usize, rounds: usize) {
    let padding = [
        Padding::default(),
        Padding::Absolute(0.0),
        Padding::Absolute(f32::NAN),
        Padding::Absolute(30.0),
    ];
    let (mut moving, mut fixed) =
        (DynamicTree::with_padding(padding[seed as usize % 4]), StaticTree::new());
    let (mut movers, mut level) = (Model::new(seed, side), Model::new(!seed, side));
    for round in 0..rounds {
        let growing = round < rounds * 2 / 3;
        movers.move_some(&mut moving);
        movers.churn(&mut moving, edits, growing);
        level.churn(&mut fixed, edits, growing);
        movers.check(&moving);
        level.check(&fixed);
        let across = moving.pairs_with(&fixed);
        for (pairs, only_changed) in [(across, false), (across.changed(), true)] {
            let mut found = Vec::new();
            pairs.for_each(|a, b| found.push((a, b)));
            found.sort_unstable();
            assert_eq!(found, movers.pairs_with(&level, only_changed));
        }
        for (tree, model) in [(&mut *moving, &mut movers), (&mut *fixed, &mut level)] {
            tree.clear_changes();
            model.changed.clear();
        }
    }
}

#[test]
fn small_trees_agree_with_brute_force() {
    for seed in 0..40 {
        run(seed, 30, 1 + seed as usize, 30);
    }
}

#[test]
fn trees_of_several_pieces_agree_with_brute_force() {
    for seed in 0..2 {
        run(seed, 200, 300, 21);
    }
}
