//! The `.hitboxes.ron` format. Each check is part of parsing, so that its error has a position.

use bevy::{
    asset::{AssetLoader, AssetPath, LoadContext, io::Reader},
    prelude::*,
};
use serde::{Deserialize, Deserializer, de::Error};

use super::sheet::HitboxSheet;
use crate::{CollisionLayers, Hitbox};

/// The latest version of the format. A file without one is version 1.
const VERSION: u32 = 2;

/// A `.meta` file names its loader by this path.
#[derive(TypePath)]
#[type_path = "bevy_hitbox::art::sheet_file"]
pub(super) struct Loader;

impl AssetLoader for Loader {
    type Asset = HitboxSheet;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<HitboxSheet> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        parse(&bytes, context.path())
    }

    fn extensions(&self) -> &[&str] {
        &["hitboxes.ron"]
    }
}

pub(super) fn parse(bytes: &[u8], path: &AssetPath) -> Result<HitboxSheet> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let file: File = ron::from_str(&text).map_err(|error| format!("{path}:{error}"))?;
    Ok(file.groups)
}

#[derive(Deserialize)]
#[serde(rename = "HitboxSheet", deny_unknown_fields)]
struct File {
    #[serde(rename = "version", default, deserialize_with = "known_version")]
    _version: (),
    #[serde(deserialize_with = "groups")]
    groups: HitboxSheet,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Group {
    #[serde(deserialize_with = "name")]
    name: String,
    #[serde(default = "all_layers")]
    memberships: u32,
    #[serde(default = "all_layers")]
    filters: u32,
    shapes: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    frames: Vec<usize>,
    shape: Shape,
    #[serde(default)]
    at: Point,
}

#[derive(Deserialize)]
enum Shape {
    Rectangle(Finite, Finite),
    Circle(Finite),
    Triangle(Point, Point, Point),
    /// These two came with version 2.
    Capsule(Finite, Finite),
    Polygon(#[serde(deserialize_with = "polygon")] Hitbox),
}

type Point = (Finite, Finite);

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f32")]
struct Finite(f32);

impl TryFrom<f32> for Finite {
    type Error = &'static str;

    fn try_from(number: f32) -> Result<Self, Self::Error> {
        number.is_finite().then_some(Self(number)).ok_or("this number is not finite")
    }
}

impl Entry {
    fn hitbox(&self) -> Hitbox {
        let hitbox = match self.shape {
            Shape::Rectangle(width, height) => Hitbox::rectangle(width.0, height.0),
            Shape::Circle(radius) => Hitbox::circle(radius.0),
            Shape::Triangle(a, b, c) => Hitbox::triangle(vector(a), vector(b), vector(c)),
            Shape::Capsule(radius, length) => Hitbox::capsule_2d(radius.0, length.0),
            Shape::Polygon(ref polygon) => polygon.clone(),
        };
        hitbox.with_offset(vector(self.at).extend(0.0))
    }
}

fn vector((x, y): Point) -> Vec2 {
    vec2(x.0, y.0)
}

fn polygon<'de, D: Deserializer<'de>>(input: D) -> Result<Hitbox, D::Error> {
    let polygon = Hitbox::polygon(Vec::deserialize(input)?.into_iter().map(vector));
    match polygon.fault() {
        Some(fault) => Err(Error::custom(format!("this file {fault}"))),
        None => Ok(polygon),
    }
}

fn all_layers() -> u32 {
    u32::MAX
}

fn known_version<'de, D: Deserializer<'de>>(input: D) -> Result<(), D::Error> {
    match u32::deserialize(input)? {
        1..=VERSION => Ok(()),
        version => Err(Error::custom(format!(
            "this is version {version}, and bevy_hitbox reads up to {VERSION}"
        ))),
    }
}

fn name<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let name = String::deserialize(input)?;
    if name.contains(char::REPLACEMENT_CHARACTER) {
        return Err(Error::custom("this name is not UTF-8: save the file as UTF-8"));
    }
    Ok(name)
}

fn groups<'de, D: Deserializer<'de>>(input: D) -> Result<HitboxSheet, D::Error> {
    Vec::<Group>::deserialize(input)?.into_iter().try_fold(
        HitboxSheet::default(),
        |sheet, group| {
            if sheet.groups.contains_key(&group.name) {
                return Err(Error::custom(format!("two groups are named {:?}", group.name)));
            }
            let hitboxes = group
                .shapes
                .iter()
                .flat_map(|entry| entry.frames.iter().map(|&index| (index, entry.hitbox())));
            Ok(sheet.with_group(
                group.name,
                CollisionLayers::new(group.memberships, group.filters),
                hitboxes,
            ))
        },
    )
}
