//! Insertion and removal.
//!
//! An object goes down the branches that it enlarges least. A full node splits in two and hands
//! one half to its parent, as in a B-tree, so the tree gets taller only at the root and no order
//! of insertion can make it deep.

use std::array;

use glam::Vec3A;

use super::{
    ROOT, Tree,
    node::{Entry, Place, WIDTH, lanes, least},
    split::{Point, Spread},
};
use crate::{Bounds, Layers, Pose, Shape, TreeError};

/// How much a branch's own area counts against it, beside the area that an insertion would add.
/// It picks the smaller of two branches that both contain the object.
const SIZE_PENALTY: f32 = 1.0 / 64.0;

impl Tree {
    /// Adds an object that is on all layers.
    ///
    /// # Errors
    /// If the id is taken or the bounds are not valid.
    pub fn insert(&mut self, id: u32, bounds: Bounds) -> Result<(), TreeError> {
        self.insert_on(id, bounds, Layers::ALL)
    }

    /// Adds a shape at a pose, on all layers.
    ///
    /// # Errors
    /// If the id is taken or the shape's bounds are not valid.
    pub fn insert_shape(
        &mut self,
        id: u32,
        shape: &impl Shape,
        pose: Pose,
    ) -> Result<(), TreeError> {
        self.insert(id, shape.bounds_at(pose))
    }

    /// Adds an object on these layers.
    ///
    /// # Errors
    /// If the id is taken or the bounds are not valid.
    pub fn insert_on(&mut self, id: u32, bounds: Bounds, layers: Layers) -> Result<(), TreeError> {
        let entry = self.register(id, bounds, layers)?;
        self.link(&entry);
        Ok(())
    }

    /// Adds many objects. A batch that is large beside the tree is built with it in one go, which
    /// is quicker and gives a better tree than single insertions.
    ///
    /// # Errors
    /// If any id is taken or any bounds are not valid. Then none of the objects is added.
    pub fn extend(
        &mut self,
        objects: impl IntoIterator<Item = (u32, Bounds, Layers)>,
    ) -> Result<(), TreeError> {
        let (objects, before) = (objects.into_iter(), self.len());
        let mut entries: Vec<Entry> = Vec::with_capacity(objects.size_hint().0);
        self.ids.reserve(entries.capacity());
        for (id, bounds, layers) in objects {
            match self.register(id, bounds, layers) {
                Ok(entry) => entries.push(entry),
                Err(error) => {
                    for entry in entries {
                        self.ids.remove(entry.child);
                    }
                    return Err(error);
                }
            }
        }
        if entries.len() > before {
            self.rebuild_all(entries);
        } else {
            entries.iter().for_each(|entry| self.link(entry));
        }
        Ok(())
    }

    /// Removes an object and returns its bounds.
    ///
    /// # Errors
    /// If the id is unknown.
    pub fn remove(&mut self, id: u32) -> Result<Bounds, TreeError> {
        let place = self.ids.remove(id).ok_or(TreeError::UnknownId(id))?;
        Ok(self.unlink(place).bounds)
    }

    /// Takes an id for an object that is in no lane yet.
    #[inline]
    fn register(&mut self, id: u32, bounds: Bounds, layers: Layers) -> Result<Entry, TreeError> {
        check_bounds(id, &bounds)?;
        if self.ids.place(id).is_some() {
            return Err(TreeError::RepeatedId(id));
        }
        self.all_rectangles &= bounds.is_rectangle();
        self.ids.insert(id);
        Ok(Entry { bounds, layers, child: id, is_object: true, changed: true })
    }

    /// Finds a lane for a registered object.
    pub(super) fn link(&mut self, object: &Entry) {
        let mut padded = object.bounds;
        if !self.is_tight {
            padded = self.padding.around(&padded);
            self.ids.set_padded(object.child, padded);
        }
        let (mut index, flat) = (ROOT, self.all_rectangles);
        loop {
            let node = self.node_mut(index);
            node.count += 1;
            node.disturbed = true;
            if node.branches == 0 {
                break;
            }
            let (before, after) =
                (node.areas_with(None, flat), node.areas_with(Some(&padded), flat));
            let lane = least(after - before + before * SIZE_PENALTY, node.branches);
            let grown = node.bounds(lane).union(&padded);
            node.set_axes(lane, &grown, if flat { 2 } else { 3 });
            node.layers[lane] = node.layers[lane].union(object.layers);
            node.changed |= u8::from(object.changed) << lane;
            index = node.children[lane];
        }
        self.add_lane(index, object);
    }

    /// Puts an entry in a node whose ancestors already account for it.
    fn add_lane(&mut self, index: u32, entry: &Entry) {
        let node = self.node(index);
        if let Some(lane) = lanes(!node.used()).next() {
            let share = 1.0 / node.used().count_ones().max(1) as f32;
            self.node_mut(index).built_area *= 1.0 + share;
            return self.attach(Place::new(index, lane), entry);
        }
        let entries: [Entry; WIDTH + 1] =
            array::from_fn(|lane| if lane < WIDTH { node.entry(lane) } else { *entry });
        let mut points: [Point; WIDTH + 1] = array::from_fn(|i| Point::new(i, &entries[i].bounds));
        Spread::of(&points).sort(&mut points);

        let (parent, built_area) = (node.parent, node.built_area / 2.0);
        let (low, high) = points.split_at(WIDTH / 2);
        let [low, high] = [low, high].map(|half| {
            let half_index = self.new_node();
            for (lane, point) in half.iter().enumerate() {
                self.attach(Place::new(half_index, lane), &entries[point.index as usize]);
            }
            let node = self.node_mut(half_index);
            (node.built_area, node.disturbed) = (built_area, true);
            self.summarize(half_index)
        });
        let place = if let Some(place) = parent {
            self.node_mut(index).reset();
            self.free_nodes.push(index);
            place
        } else {
            self.node_mut(ROOT).reset();
            self.node_mut(ROOT).disturbed = true;
            Place::new(ROOT, 0)
        };
        self.attach(place, &low);
        self.add_lane(place.node(), &high);
    }

    /// Takes an object out of its lane, and drops the nodes that this empties.
    pub(super) fn unlink(&mut self, place: Place) -> Entry {
        let object = self.node(place.node()).entry(place.lane());
        let (mut next, mut emptied) = (Some(place), true);
        while let Some(place) = next {
            let node = self.node_mut(place.node());
            node.count -= 1;
            node.disturbed = true;
            next = node.parent;
            if emptied {
                // The box stays as large but serves fewer lanes, which counts as wear.
                node.built_area *= 1.0 - 1.0 / node.used().count_ones() as f32;
                node.vacate(place.lane());
                emptied = node.used() == 0;
                if emptied && next.is_some() {
                    self.free_nodes.push(place.node());
                }
            }
        }
        object
    }
}

#[inline]
pub(super) fn check_bounds(id: u32, bounds: &Bounds) -> Result<(), TreeError> {
    let (min, max) = (Vec3A::from(bounds.min), Vec3A::from(bounds.max));
    if (Vec3A::MIN.cmple(min) & min.cmple(max) & max.cmple(Vec3A::MAX)).all() {
        Ok(())
    } else if bounds.is_finite() {
        Err(TreeError::Inverted(id))
    } else {
        Err(TreeError::NotFinite(id))
    }
}
