//! Polygons and polylines. Each is checked once, and is saved as its corners.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Hitbox;
use crate::geometry::polygon::{NoPolygon, triangulate};

/// Completes a sentence about an entity.
type Fault = &'static str;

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

#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Vec2>", into = "Vec<Vec2>")]
pub(crate) struct Polygon(Arc<Filled>);

#[derive(Debug, PartialEq)]
struct Filled {
    corners: Vec<Vec2>,
    triangles: Result<Vec<[Vec2; 3]>, Fault>,
}

impl Polygon {
    pub(crate) fn corners(&self) -> &[Vec2] {
        &self.0.corners
    }

    pub(crate) fn triangles(&self) -> Result<&[[Vec2; 3]], Fault> {
        self.0.triangles.as_deref().map_err(|&fault| fault)
    }
}

impl From<Vec<Vec2>> for Polygon {
    fn from(corners: Vec<Vec2>) -> Self {
        let triangles = check(&corners).and_then(|()| {
            triangulate(&corners).map_err(|why| match why {
                NoPolygon::NoArea => "has an empty polygon, and is left out. It needs three corners that are not in a line.",
                NoPolygon::CrossesItself => "has a polygon that crosses itself, and is left out. Put its corners in order, or use a polyline.",
            })
        });
        Self(Arc::new(Filled { corners, triangles }))
    }
}

impl From<Polygon> for Vec<Vec2> {
    fn from(polygon: Polygon) -> Self {
        polygon.corners().into()
    }
}

#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Vec2>", into = "Vec<Vec2>")]
pub(crate) struct Polyline(Arc<Vec<Vec2>>);

impl Polyline {
    pub(crate) fn corners(&self) -> &[Vec2] {
        &self.0
    }

    /// Those that have a length.
    pub(crate) fn edges(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.0.array_windows().copied().filter(|[from, to]| from != to)
    }

    pub(super) fn fault(&self) -> Option<Fault> {
        let empty = "has an empty polyline, and is left out. It needs two different points.";
        check(&self.0).err().or(self.edges().next().is_none().then_some(empty))
    }
}

impl From<Vec<Vec2>> for Polyline {
    fn from(corners: Vec<Vec2>) -> Self {
        Self(Arc::new(corners))
    }
}

impl From<Polyline> for Vec<Vec2> {
    fn from(polyline: Polyline) -> Self {
        polyline.corners().into()
    }
}
