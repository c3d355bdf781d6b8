//! Components as Rust expressions, with the prelude's names. Each number reads back to the same bits.

use bevy::prelude::*;

use crate::{
    components::hitbox::Form,
    grid::{Action, Fill, Slope},
    prelude::*,
};

/// The items of a list on one line.
const ROW: usize = 4;

pub(crate) trait Source {
    fn source(&self) -> String;
}

/// Sets each line but the first in by one level.
pub(crate) fn indented(source: &str) -> String {
    source.replace('\n', "\n    ")
}

fn call(function: &str, arguments: &[&dyn Source]) -> String {
    format!("{function}({})", Vec::from_iter(arguments.iter().map(|it| it.source())).join(", "))
}

macro_rules! sources {
    ($($type:ty: |$it:pat_param| $source:expr,)+) => {$(
        impl Source for $type {
            fn source(&self) -> String {
                let $it = self;
                $source.into()
            }
        }
    )+};
}

sources! {
    Vec2: |it| call("vec2", &[&it.x, &it.y]),
    Vec3: |it| call("vec3", &[&it.x, &it.y, &it.z]),
    UVec2: |it| format!("uvec2({}, {})", it.x, it.y),
    UVec3: |it| format!("uvec3({}, {}, {})", it.x, it.y, it.z),
    Quat: |it| call("Quat::from_xyzw", &[&it.x, &it.y, &it.z, &it.w]),
    [u32; 3]: |it| format!("{it:?}"),
    Side: |it| format!("Side::{it:?}"),
    Name: |it| format!("Name::new({:?})", it.as_str()),
    Solid: |it| format!("Solid::{it:?}"),
    HitboxOwner: |_| "HitboxOwner",
    JoinGrids: |_| "JoinGrids",
    Swept: |_| "Swept",
    SweptFrom: |it| call("SweptFrom", &[&it.0]),
    SweptRotation: |_| "SweptRotation",
    Teleport: |_| "Teleport",
    Bounce: |_| "Bounce",
    HitsLeft: |it| format!("HitsLeft({})", it.0),
    Ground: |_| "Ground::default()",
    MoveHits: |_| "MoveHits::default()",
    Up: |it| format!("Up({})", call("Dir3::new_unchecked", &[&*it.0])),
    MaxSlope: |it| call("MaxSlope::degrees", &[&it.to_degrees()]),
    FloorSnap: |it| call("FloorSnap", &[&it.0]),
    StepUp: |it| call("StepUp", &[&it.0]),
    CornerNudge: |it| call("CornerNudge", &[&it.0]),
    CornerForgiveness: |it| call("CornerForgiveness", &[&it.0]),
    PushWeight: |it| call("PushWeight", &[&it.0]),
    PushSideways: |_| "PushSideways",
    OneWay: |it| call("OneWay", &[&it.0]),
    OneWayTrigger: |it| call("OneWayTrigger", &[&it.0]),
    DropThrough: |_| "DropThrough",
    MovingPlatform: |_| "MovingPlatform",
    Conveyor: |it| call("Conveyor", &[&it.0]),
}

impl Source for f32 {
    fn source(&self) -> String {
        match *self {
            f32::INFINITY => "f32::INFINITY".into(),
            f32::NEG_INFINITY => "f32::NEG_INFINITY".into(),
            number if number.is_nan() => "f32::NAN".into(),
            number => format!("{number:?}"),
        }
    }
}

impl<T: Source> Source for Vec<T> {
    fn source(&self) -> String {
        let row = |items: &[T]| Vec::from_iter(items.iter().map(T::source)).join(", ");
        if self.len() <= ROW {
            return format!("[{}]", row(self));
        }
        let rows = String::from_iter(self.chunks(ROW).map(|items| format!("\n{},", row(items))));
        format!("[{}\n]", indented(&rows))
    }
}

impl Source for Transform {
    fn source(&self) -> String {
        let Vec3 { x, y, z } = self.translation;
        let mut source = call("Transform::from_xyz", &[&x, &y, &z]);
        if self.rotation != Quat::IDENTITY {
            source += &call(".with_rotation", &[&self.rotation]);
        }
        if self.scale != Vec3::ONE {
            source += &call(".with_scale", &[&self.scale]);
        }
        source
    }
}

impl Source for CollisionLayers {
    fn source(&self) -> String {
        let mask = |mask: u32| match mask.count_ones() {
            0..=16 => format!("{mask:#b}"),
            _ => format!("!{:#b}", !mask),
        };
        let mut source =
            format!("CollisionLayers::new({}, {})", mask(self.memberships), mask(self.filters));
        if self.blocked_by != u32::MAX {
            source += &format!(".with_blocked_by({})", mask(self.blocked_by));
        }
        source
    }
}

impl Source for Hitbox {
    fn source(&self) -> String {
        let mut source = match self.form.clone() {
            Form::Rectangle(size) => call("Hitbox::rectangle", &[&size.x, &size.y]),
            Form::Cuboid(size) => call("Hitbox::cuboid", &[&size.x, &size.y, &size.z]),
            Form::Circle(radius) => call("Hitbox::circle", &[&radius]),
            Form::Sphere(radius) => call("Hitbox::sphere", &[&radius]),
            Form::Triangle(it) => call("Hitbox::triangle", &[&it[0], &it[1], &it[2]]),
            Form::Compound(parts) => call("Hitbox::compound", &[&Vec::from(parts)]),
            Form::Capsule2d(radius, length) => call("Hitbox::capsule_2d", &[&radius, &length]),
            Form::Capsule(radius, length) => call("Hitbox::capsule", &[&radius, &length]),
            Form::CapsuleBetween(it) if it.is_2d => {
                call("Hitbox::capsule_2d_between", &[&-it.half.xy(), &it.half.xy(), &it.radius])
            }
            Form::CapsuleBetween(it) => {
                call("Hitbox::capsule_between", &[&-it.half, &it.half, &it.radius])
            }
            Form::Polygon(polygon) => call("Hitbox::polygon", &[&Vec::from(polygon)]),
            Form::Polyline(polyline) => call("Hitbox::polyline", &[&Vec::from(polyline)]),
            Form::ConvexHull(hull) => call("Hitbox::convex_hull", &[&Vec::from(hull)]),
            Form::TriangleMesh(mesh) => {
                let (vertices, triangles) = mesh.into();
                call("Hitbox::triangle_mesh", &[&vertices, &triangles])
            }
        };
        if self.offset() != Vec3::ZERO {
            source += &call(".with_offset", &[&self.offset()]);
        }
        source + if self.rotates { ".rotating()" } else { "" }
    }
}

impl Source for Tile {
    fn source(&self) -> String {
        let traits = self.traits();
        let mut source = match (traits.fill, traits.action) {
            (Fill::Slope(Slope { left, right, is_ceiling }), action) => {
                let solid = if is_ceiling { "Tile::ceiling_slope" } else { "Tile::slope" };
                call(
                    if action == Action::Solid { solid } else { "Tile::one_way_slope" },
                    &[&left, &right],
                )
            }
            (_, Action::Solid) => "Tile::SOLID".into(),
            (_, Action::Trigger) => "Tile::TRIGGER".into(),
            (_, Action::Ladder) => "Tile::LADDER".into(),
            (_, Action::OneWay(side)) => call("Tile::one_way", &[&side]),
            (_, Action::OneWayTrigger(side)) => call("Tile::one_way_trigger", &[&side]),
        };
        if let Fill::Shape(shape) = traits.fill {
            source += &call(".with_shape", &[&Hitbox::from(shape)]);
        }
        if self.is_per_cell() {
            source += ".per_cell()";
        }
        if self.conveyor() != Vec3::ZERO {
            source += &call(".with_conveyor", &[&self.conveyor()]);
        }
        if self.layers() != CollisionLayers::ALL {
            source += &call(".with_layers", &[&self.layers()]);
        }
        if self.tag() != 0 {
            source += &format!(".with_tag({})", self.tag());
        }
        source
    }
}

impl Source for TileGrid {
    fn source(&self) -> String {
        let mut grid = match self.is_2d() {
            true => call("TileGrid::new", &[&self.size().xy(), &self.cell_size().xy()]),
            false => call("TileGrid::new_3d", &[&self.size(), &self.cell_size()]),
        } + ".unwrap()";
        if self.offset() != Vec3::ZERO {
            grid += &call(".with_offset", &[&self.offset()]);
        }
        let fills = String::from_iter(self.runs().iter().map(|([from, to], tile)| {
            let fill = match self.is_2d() {
                true => call("grid.fill", &[&from.xy(), &to.xy(), tile]),
                false => call("grid.fill", &[from, to, tile]),
            };
            format!("\n{fill}.unwrap();")
        }));
        if fills.is_empty() {
            return grid;
        }
        format!("{{{}\n}}", indented(&format!("\nlet mut grid = {grid};{fills}\ngrid")))
    }
}
