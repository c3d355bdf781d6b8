//! Which rule is for which value, tile or entity.

use bevy_ecs_ldtk::ldtk::{Definitions, IntGridValueDefinition, LayerDefinition};
use bevy_hitbox::prelude::*;

use crate::warnings::list;

/// An `IntGrid` value, as LDtk shows it. A `&str` and an `i32` turn into one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IntGridValue {
    /// The name of a value, or of a group of values.
    Name(String),
    /// The number of a value.
    Number(i32),
}

impl From<&str> for IntGridValue {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl From<i32> for IntGridValue {
    fn from(number: i32) -> Self {
        Self::Number(number)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub(super) layer: Option<String>,
    pub(super) wanted: Wanted,
    pub(super) tile: Tile,
}

#[derive(Clone, Debug)]
pub(super) enum Wanted {
    Value(IntGridValue),
    Enum(String),
    Entity(String),
}

/// What a rule can be for.
#[derive(Clone, Copy)]
pub(super) enum Thing<'a> {
    Value(&'a LayerDefinition, &'a IntGridValueDefinition),
    /// An enum value with which tiles are tagged.
    Enum(&'a str),
    /// An entity's identifier, and its tags.
    Entity(&'a str, &'a [String]),
}

/// The number of the first rule for a thing in a layer.
pub(super) fn choose(rules: &[Rule], layer: &str, thing: Thing) -> Option<usize> {
    rules.iter().position(|rule| rule.fits(layer, thing))
}

impl Rule {
    fn fits(&self, layer: &str, thing: Thing) -> bool {
        let is_wanted = match (&self.wanted, thing) {
            (Wanted::Value(IntGridValue::Number(number)), Thing::Value(_, value)) => {
                *number == value.value
            }
            (Wanted::Value(IntGridValue::Name(name)), Thing::Value(layer, value)) => {
                let group =
                    layer.int_grid_values_groups.iter().find(|it| it.uid == value.group_uid);
                [value.identifier.as_ref(), group.and_then(|it| it.identifier.as_ref())]
                    .contains(&Some(name))
            }
            (Wanted::Enum(name), Thing::Enum(value)) => name == value,
            (Wanted::Entity(name), Thing::Entity(identifier, tags)) => {
                name == identifier || tags.contains(name)
            }
            _ => false,
        };
        is_wanted && self.layer.as_ref().is_none_or(|name| name == layer)
    }

    /// If it fits nothing that a project defines, the end of a sentence about the project.
    pub(super) fn unused(&self, definitions: &Definitions) -> Option<String> {
        let (mut things, layers) = (Vec::new(), &definitions.layers);
        let (wanted, kind) = match &self.wanted {
            Wanted::Value(value) => {
                for layer in layers {
                    things.extend(
                        layer
                            .int_grid_values
                            .iter()
                            .map(|it| (&*layer.identifier, Thing::Value(layer, it))),
                    );
                }
                match value {
                    IntGridValue::Name(name) => (format!("IntGrid value {name:?}"), "values"),
                    IntGridValue::Number(number) => (format!("IntGrid value {number}"), "values"),
                }
            }
            Wanted::Enum(name) => {
                // A level can give a layer any tileset.
                for tag in definitions.tilesets.iter().flat_map(|it| &it.enum_tags) {
                    things.extend(
                        layers.iter().map(|it| (&*it.identifier, Thing::Enum(&tag.enum_value_id))),
                    );
                }
                (format!("tile enum {name:?}"), "tile enums")
            }
            Wanted::Entity(name) => {
                things.extend(
                    definitions
                        .entities
                        .iter()
                        .map(|it| ("", Thing::Entity(&it.identifier, &it.tags))),
                );
                (format!("entity or entity tag {name:?}"), "entities")
            }
        };
        if things.iter().any(|&(layer, thing)| self.fits(layer, thing)) {
            return None;
        }
        let place = self.layer.as_ref().map(|it| format!(" in a layer {it:?}")).unwrap_or_default();
        let known = list(things.iter().map(|(_, thing)| thing.describe()));
        Some(format!("has no {wanted}{place}. Its {kind} are {known}."))
    }
}

impl Thing<'_> {
    fn describe(self) -> String {
        match self {
            Self::Value(layer, value) => {
                let name =
                    value.identifier.as_ref().map(|it| format!(" {it:?}")).unwrap_or_default();
                format!("{}: {}{name}", layer.identifier, value.value)
            }
            Self::Enum(name) | Self::Entity(name, []) => format!("{name:?}"),
            Self::Entity(name, tags) => format!("{name:?} with the tags {tags:?}"),
        }
    }
}
