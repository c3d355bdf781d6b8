//! Which rule is for which layer, tile, shape or object.

use std::collections::BTreeSet;

use bevy_ecs_tiled::prelude::tiled::{Properties, PropertyValue};
use bevy_hitbox::prelude::*;

use crate::warnings::list;

/// Picks things in a Tiled map. A `&str` turns into [`Select::name`].
///
/// It picks a tile, a collision shape or an object if it fits that thing itself or anything that
/// holds it: its tile, its tileset, its layer, or a group around that.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Select(Option<(Field, String)>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Field {
    Name,
    Class,
    Property,
}

impl Select {
    /// Everything.
    pub const ALL: Self = Self(None);

    /// What has this name.
    pub fn name(name: impl Into<String>) -> Self {
        Self(Some((Field::Name, name.into())))
    }

    /// What has this class, which older versions of Tiled call its type.
    pub fn class(class: impl Into<String>) -> Self {
        Self(Some((Field::Class, class.into())))
    }

    /// What has a custom property of this name. Where the thing and what holds it both have it, the
    /// thing's own counts, and it must not be `false`.
    pub fn property(name: impl Into<String>) -> Self {
        Self(Some((Field::Property, name.into())))
    }

    /// `labels` runs from the outermost holder to the thing itself.
    fn picks(&self, labels: &[Label]) -> bool {
        let Some((field, wanted)) = &self.0 else { return true };
        match field {
            Field::Name => labels.iter().any(|label| label.name == wanted),
            Field::Class => labels.iter().any(|label| label.class == wanted),
            Field::Property => {
                let innermost = labels.iter().rev().find_map(|label| label.properties.get(wanted));
                // Old versions of Tiled store every property as text.
                innermost.is_some_and(|value| {
                    *value != PropertyValue::BoolValue(false)
                        && !matches!(value, PropertyValue::StringValue(text) if text == "false")
                })
            }
        }
    }
}

impl From<&str> for Select {
    fn from(name: &str) -> Self {
        Self::name(name)
    }
}

/// What a thing in a map can be selected by.
#[derive(Clone, Copy)]
pub(super) struct Label<'a> {
    pub(super) name: &'a str,
    pub(super) class: &'a str,
    pub(super) properties: &'a Properties,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Tiles,
    TileShapes,
    Objects,
}

#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub(super) source: Source,
    pub(super) select: Select,
    pub(super) tile: Tile,
}

/// Applies the rules to one map, and notes what they could have picked.
pub(super) struct Chooser<'a> {
    rules: &'a [Rule],
    is_used: Vec<bool>,
    known: BTreeSet<(Source, Field, String)>,
}

impl<'a> Chooser<'a> {
    pub(super) fn new(rules: &'a [Rule]) -> Self {
        Self { rules, is_used: vec![false; rules.len()], known: BTreeSet::new() }
    }

    /// The first rule for a thing, with its position among the rules.
    pub(super) fn choose(&mut self, source: Source, labels: &[Label]) -> Option<(usize, Tile)> {
        for Label { name, class, properties } in labels {
            let keys = properties.keys().map(|key| (Field::Property, key.as_str()));
            let words = [(Field::Name, *name), (Field::Class, *class)].into_iter().chain(keys);
            self.known.extend(
                words
                    .filter(|(_, word)| !word.is_empty())
                    .map(|(field, word)| (source, field, word.into())),
            );
        }
        let mut first = None;
        for (index, rule) in self
            .rules
            .iter()
            .enumerate()
            .filter(|(_, rule)| rule.source == source && rule.select.picks(labels))
        {
            self.is_used[index] = true;
            first = first.or(Some((index, rule.tile)));
        }
        first
    }

    /// A warning for each rule that picked nothing.
    pub(super) fn unused(&self) -> impl Iterator<Item = String> {
        self.rules.iter().zip(&self.is_used).filter(|&(_, is_used)| !is_used).map(|(rule, _)| {
            let things = match rule.source {
                Source::Tiles => "tiles",
                Source::TileShapes => "tiles with collision shapes",
                Source::Objects => "objects",
            };
            let Some((field, wanted)) = &rule.select.0 else { return format!("there are no {things}.") };
            let known = self.known.iter().filter(|known| (known.0, known.1) == (rule.source, *field));
            let (field, known) = (format!("{field:?}").to_lowercase(), list(known.map(|(.., word)| format!("{word:?}"))));
            format!("no {things} are found by the {field} {wanted:?}. Those that would find some are {known}.")
        })
    }
}
