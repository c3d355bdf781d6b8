//! A `TileGrid` for each IntGrid layer of each spawned level.

use bevy::prelude::*;
use bevy_ecs_ldtk::{
    assets::{LdtkExternalLevel, LdtkProjectData},
    ldtk::{IntGridValueDefinition, LayerDefinition, LayerInstance, Type},
    prelude::*,
};
use bevy_hitbox::{GridError, prelude::*};

use crate::warnings::{Warnings, file, list};

/// Makes hitboxes of the `IntGrid` values that you name, in every level that `bevy_ecs_ldtk` spawns.
///
/// Each layer that has any becomes a [`TileGrid`] below its level, whose cells are the loader's
/// `GridCoords`. Of the rules that fit a value, the first counts. A layer that `SpawnExclusions` hides has
/// its grid too.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// # use bevy_hitbox_maps::LdtkHitboxPlugin;
/// const LADDER: u16 = 1;
///
/// # App::new()
/// .add_plugins(
///     LdtkHitboxPlugin::default()
///         .value("dirt", Tile::SOLID)
///         .value("ramp", Tile::slope(0.0, 1.0))
///         .value("ladder", Tile::LADDER.with_tag(LADDER))
///         .value_in("Platforms", 1, Tile::ONE_WAY),
/// );
/// ```
#[derive(Clone, Debug, Default)]
pub struct LdtkHitboxPlugin {
    rules: Vec<Rule>,
}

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
struct Rule {
    layer: Option<String>,
    value: IntGridValue,
    tile: Tile,
}

impl Rule {
    fn fits(&self, layer: &LayerDefinition, value: &IntGridValueDefinition) -> bool {
        let group = layer.int_grid_values_groups.iter().find(|group| group.uid == value.group_uid);
        let names = [value.identifier.as_ref(), group.and_then(|group| group.identifier.as_ref())];
        self.layer.as_ref().is_none_or(|name| *name == layer.identifier)
            && match &self.value {
                IntGridValue::Name(name) => names.contains(&Some(name)),
                IntGridValue::Number(number) => *number == value.value,
            }
    }
}

impl LdtkHitboxPlugin {
    /// Makes the cells with this value into this tile, in every layer.
    #[must_use]
    pub fn value(mut self, value: impl Into<IntGridValue>, tile: Tile) -> Self {
        self.rules.push(Rule { layer: None, value: value.into(), tile });
        self
    }

    /// Makes the cells with this value into this tile, in the layer of this name.
    #[must_use]
    pub fn value_in(
        mut self,
        layer: impl Into<String>,
        value: impl Into<IntGridValue>,
        tile: Tile,
    ) -> Self {
        self.rules.push(Rule { layer: Some(layer.into()), value: value.into(), tile });
        self
    }
}

#[derive(Resource)]
struct Rules(Vec<Rule>);

impl Plugin for LdtkHitboxPlugin {
    fn build(&self, app: &mut App) {
        // In the frame of the level's entities, so that none of them falls through the floor.
        let system = add_grids.after(bevy_ecs_ldtk::systems::process_ldtk_levels);
        app.insert_resource(Rules(self.rules.clone())).add_systems(PreUpdate, system);
    }
}

fn add_grids(
    mut spawned: RemovedComponents<Respawn>,
    levels: Query<(&LevelIid, &ChildOf)>,
    worlds: Query<&LdtkProjectHandle>,
    projects: If<Res<Assets<LdtkProject>>>,
    external: If<Res<Assets<LdtkExternalLevel>>>,
    rules: Res<Rules>,
    mut warnings: Local<Warnings>,
    mut commands: Commands,
) {
    // The loader takes `Respawn` from a level when it has spawned that.
    for entity in spawned.read() {
        let Ok((iid, world)) = levels.get(entity) else { continue };
        let Ok(LdtkProjectHandle { handle }) = worlds.get(world.parent()) else { continue };
        let Some(project) = projects.get(handle) else { continue };
        let definitions = &project.json_data().defs.layers;
        warn_of_unused(&rules.0, definitions, &file(handle), &mut warnings);

        let level = match project.data() {
            LdtkProjectData::Standalone(project) => project.get_loaded_level_by_iid(iid.get()),
            LdtkProjectData::Parent(project) => {
                project.get_external_level_by_iid(&external, iid.get())
            }
        };
        let Some(level) = level else { continue };
        for layer in
            level.layer_instances().iter().filter(|it| it.layer_instance_type == Type::IntGrid)
        {
            let Some(definition) = definitions.iter().find(|it| it.uid == layer.layer_def_uid)
            else {
                continue;
            };
            let place = format!("{}: layer {:?} of level {iid}", file(handle), layer.identifier);
            match grid(layer, definition, &rules.0) {
                Ok(Some(grid)) => {
                    _ = commands.spawn((grid, Name::new(layer.identifier.clone()), ChildOf(entity)))
                }
                Ok(None) => continue,
                Err(error) => {
                    warnings.once(format!("{place} has no hitboxes: {error}."));
                    continue;
                }
            }
            let spare =
                i64::from(layer.c_hei) * i64::from(layer.grid_size) - i64::from(*level.px_hei());
            if spare > 0 {
                warnings.once(format!(
                    "{place} is drawn {spare} px higher against the entities than in LDtk, and its hitboxes with it. \
                     Make the level's height a multiple of {}.",
                    layer.grid_size
                ));
            }
        }
    }
}

/// There is none if no rule is for this layer.
fn grid(
    layer: &LayerInstance,
    definition: &LayerDefinition,
    rules: &[Rule],
) -> Result<Option<TileGrid>, GridError> {
    let tile_of = |value| {
        rules.iter().find(|rule| rule.fits(definition, value)).map(|rule| (value.value, rule.tile))
    };
    let tiles = Vec::from_iter(definition.int_grid_values.iter().filter_map(tile_of));
    if tiles.is_empty() {
        return Ok(None);
    }
    let (size, offset) = (
        ivec2(layer.c_wid, layer.c_hei),
        ivec3(layer.px_total_offset_x, -layer.px_total_offset_y, 0),
    );
    let mut grid = TileGrid::new(size.as_uvec2(), Vec2::splat(layer.grid_size as f32))?
        .with_offset(offset.as_vec3());
    let cells = (0..size.y).rev().flat_map(|y| (0..size.x).map(move |x| ivec2(x, y)));
    for (cell, value) in cells.zip(&layer.int_grid_csv) {
        grid.set(cell, tiles.iter().find(|(known, _)| known == value).map(|&(_, tile)| tile))?;
    }
    Ok(Some(grid))
}

fn warn_of_unused(rules: &[Rule], layers: &[LayerDefinition], file: &str, warnings: &mut Warnings) {
    let values = || {
        layers
            .iter()
            .flat_map(|layer| layer.int_grid_values.iter().map(move |value| (layer, value)))
    };
    for Rule { layer, value, .. } in
        rules.iter().filter(|rule| !values().any(|(layer, value)| rule.fits(layer, value)))
    {
        let value = match value {
            IntGridValue::Name(name) => format!("{name:?}"),
            IntGridValue::Number(number) => number.to_string(),
        };
        let place =
            layer.as_ref().map(|layer| format!(" in a layer {layer:?}")).unwrap_or_default();
        let known = list(values().map(|(layer, value)| {
            let name =
                value.identifier.as_ref().map(|name| format!(" {name:?}")).unwrap_or_default();
            format!("{}: {}{name}", layer.identifier, value.value)
        }));
        warnings
            .once(format!("{file} has no IntGrid value {value}{place}. Its values are {known}."));
    }
}
