//! Polygons and polylines. Each is checked once, and is saved as its corners.

use std::sync::Arc;

use bevy::prelude::*;
use hitbox_core::{
    bounds::around,
    shape::{
        composite::{Composite, Leaves},
        polygon::{NoPolygon, triangulate},
    },
};
use serde::{Deserialize, Serialize};

use super::Hitbox;
use crate::Bounds;

/// Completes a sentence about an entity.
pub(super) type Fault = &'static str;

/// One corner past the limit shows that it is passed, however many there are.
pub(super) fn collect(points: impl IntoIterator<Item = Vec2>) -> Vec<Vec2> {
    points.into_iter().take(Hitbox::MAX_CORNERS + 1).collect()
}

fn check(corners: &[Vec2]) -> Result<(), Fault> {
    if corners.len() > Hitbox::MAX_CORNERS {
        Err(
            "has a polygon or a polyline with more than 131,072 corners, and is left out. Split it among several entities.",
        )
    } else if !corners.iter().all(|corner| corner.is_finite()) {
        Err("has a polygon or a polyline with a corner that is not finite, and is left out.")
    } else {
        Ok(())
    }
}

/// What some corners make, or else those corners and why they make nothing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Checked(Arc<Result<Arc<Composite>, (Vec<Vec2>, Fault)>>);

impl Checked {
    fn new(
        corners: Vec<Vec2>,
        leaves: impl Fn(&[Vec2]) -> Result<Leaves, Fault>,
        empty: Fault,
    ) -> Self {
        let vertices = || corners.iter().map(|corner| corner.extend(0.0)).collect();
        let made = check(&corners)
            .and_then(|()| Composite::new(vertices(), leaves(&corners)?).ok_or(empty));
        Self(Arc::new(made.map(Arc::new).map_err(|fault| (corners, fault))))
    }

    pub(crate) fn composite(&self) -> Result<&Arc<Composite>, Fault> {
        (*self.0).as_ref().map_err(|faulty| faulty.1)
    }

    pub(super) fn corners(&self) -> Vec<Vec2> {
        match &*self.0 {
            Ok(composite) => composite.vertices.iter().map(|vertex| vertex.xy()).collect(),
            Err(faulty) => faulty.0.clone(),
        }
    }

    pub(super) fn extent(&self) -> Bounds {
        (*self.0).as_ref().map_or_else(|faulty| around(&faulty.0), |composite| composite.bounds)
    }
}

#[derive(Clone, Debug, PartialEq, Deref, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Vec2>", into = "Vec<Vec2>")]
pub(crate) struct Polygon(Checked);

impl From<Vec<Vec2>> for Polygon {
    fn from(corners: Vec<Vec2>) -> Self {
        let empty =
            "has an empty polygon, and is left out. It needs three corners that are not in a line.";
        let leaves = |corners: &[Vec2]| match triangulate(corners) {
            Ok(triangles) => Ok(Leaves::Facets(triangles)),
            Err(NoPolygon::NoArea) => Err(empty),
            Err(NoPolygon::CrossesItself) => Err(
                "has a polygon that crosses itself, and is left out. Put its corners in order, or use a polyline.",
            ),
        };
        Self(Checked::new(corners, leaves, empty))
    }
}

impl From<Polygon> for Vec<Vec2> {
    fn from(polygon: Polygon) -> Self {
        polygon.corners()
    }
}

#[derive(Clone, Debug, PartialEq, Deref, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Vec2>", into = "Vec<Vec2>")]
pub(crate) struct Polyline(Checked);

impl From<Vec<Vec2>> for Polyline {
    fn from(corners: Vec<Vec2>) -> Self {
        let empty = "has an empty polyline, and is left out. It needs two different points.";
        Self(Checked::new(corners, |_| Ok(Leaves::Edges), empty))
    }
}

impl From<Polyline> for Vec<Vec2> {
    fn from(polyline: Polyline) -> Self {
        polyline.corners()
    }
}
