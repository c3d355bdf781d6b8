use bevy::prelude::*;
use hitbox_tree::{Child, NodeView, Tree};
use smallvec::SmallVec;

use super::flattened;
use crate::Bounds;

/// What the active cameras can see. A tool that draws hitboxes uses it to skip the rest.
#[derive(Clone, Debug)]
pub struct View {
    /// For each camera, the planes through the four edges of its picture, facing inwards.
    cameras: SmallVec<[[Vec4; 4]; 1]>,
    eyes: SmallVec<[Vec3; 1]>,
}

impl View {
    /// The view of those cameras that are active. With none, it sees nothing.
    pub fn of<'a>(cameras: impl IntoIterator<Item = (&'a Camera, &'a GlobalTransform)>) -> Self {
        let planes = |(camera, transform): (&Camera, &GlobalTransform)| {
            let to_clip = camera.clip_from_view() * transform.to_matrix().inverse();
            let [x, y, w] = [0, 1, 3].map(|row| to_clip.row(row));
            [w + x, w - x, w + y, w - y]
        };
        let active = cameras.into_iter().filter(|(camera, _)| camera.is_active);
        let (cameras, eyes) = active.map(|it| (planes(it), it.1.translation())).unzip();
        Self { cameras, eyes }
    }

    /// Whether a box may be in the picture of any camera.
    pub fn sees(&self, bounds: Bounds) -> bool {
        let is_inside = |plane: &Vec4| {
            let innermost = Vec3::select(plane.xyz().cmpgt(Vec3::ZERO), bounds.max, bounds.min);
            plane.dot(innermost.extend(1.0)) >= 0.0
        };
        self.cameras.iter().any(|planes| planes.iter().all(is_inside))
    }

    /// How far a box is from the nearest camera. It is infinite for one that is not seen.
    pub(super) fn distance(&self, bounds: Bounds) -> f32 {
        let bounds = flattened(bounds);
        let to = |eye: &Vec3| eye.distance(eye.clamp(bounds.min, bounds.max));
        if self.sees(bounds) {
            self.eyes.iter().map(to).fold(f32::MAX, f32::min)
        } else {
            f32::INFINITY
        }
    }

    /// Calls `visit` with each node and object of a tree that is in view, and its depth, which is 0
    /// for the root. Below a node for which it returns false, nothing is visited.
    pub fn walk(&self, tree: &Tree, mut visit: impl FnMut(Child, usize) -> bool) {
        tree.root().into_iter().for_each(|root| self.walk_node(root, 0, &mut visit));
    }

    fn walk_node(
        &self,
        node: NodeView,
        depth: usize,
        visit: &mut impl FnMut(Child, usize) -> bool,
    ) {
        if !self.sees(node.bounds()) || !visit(Child::Node(node), depth) {
            return;
        }
        for child in node.children() {
            match child {
                Child::Node(below) => self.walk_node(below, depth + 1, visit),
                Child::Object(object) => {
                    _ = self.sees(flattened(object.bounds)) && visit(child, depth + 1)
                }
            }
        }
    }
}
