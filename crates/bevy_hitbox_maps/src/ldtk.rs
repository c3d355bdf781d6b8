//! Grids for the layers of each spawned LDtk level, and hitboxes for its entities.

mod grids;
mod rules;

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_ecs_ldtk::{
    assets::{LdtkExternalLevel, LdtkProjectData},
    ldtk::LayerInstance,
    prelude::*,
};
use bevy_hitbox::prelude::*;

use crate::{
    TileTag,
    failures::Format,
    tag::add_hitbox,
    warnings::{Warnings, file},
};
pub use rules::IntGridValue;
use rules::{Rule, Thing, Wanted, choose};

/// Makes hitboxes of the `IntGrid` values, the tagged tiles and the entities that you name, in every level that
/// `bevy_ecs_ldtk` spawns.
///
/// Each layer that has such values or tiles becomes a [`TileGrid`] below its level, whose cells are the loader's
/// `GridCoords`. Of the rules that fit a cell or an entity, the first counts. A layer that `SpawnExclusions` hides has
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
///         .value_in("Platforms", 1, Tile::ONE_WAY)
///         .tile_enum("Wall", Tile::SOLID)
///         .entity("Coin", Tile::TRIGGER.with_shape(Circle::new(0.5))),
/// );
/// ```
#[derive(Clone, Debug, Default)]
pub struct LdtkHitboxPlugin {
    rules: Vec<Rule>,
}

impl LdtkHitboxPlugin {
    /// Makes the cells with this value into this tile, in every layer.
    #[must_use]
    pub fn value(self, value: impl Into<IntGridValue>, tile: Tile) -> Self {
        self.with(None, Wanted::Value(value.into()), tile)
    }

    /// Makes the cells with this value into this tile, in the layer of this name.
    #[must_use]
    pub fn value_in(
        self,
        layer: impl Into<String>,
        value: impl Into<IntGridValue>,
        tile: Tile,
    ) -> Self {
        self.with(Some(layer.into()), Wanted::Value(value.into()), tile)
    }

    /// Makes the cells whose picture is tagged with this enum value into this tile, in every layer. The tile's shape
    /// flips with the picture.
    #[must_use]
    pub fn tile_enum(self, value: impl Into<String>, tile: Tile) -> Self {
        self.with(None, Wanted::Enum(value.into()), tile)
    }

    /// Does what [`tile_enum`](Self::tile_enum) does, in the layer of this name.
    #[must_use]
    pub fn tile_enum_in(
        self,
        layer: impl Into<String>,
        value: impl Into<String>,
        tile: Tile,
    ) -> Self {
        self.with(Some(layer.into()), Wanted::Enum(value.into()), tile)
    }

    /// Gives the entities with this identifier or this tag a [`Hitbox`] of their size, and a [`TileTag`]. A tile's shape is
    /// stretched to that size, but a circle takes the shorter side. A component that your own bundle gives the entity is not replaced.
    #[must_use]
    pub fn entity(self, name: impl Into<String>, tile: Tile) -> Self {
        self.with(None, Wanted::Entity(name.into()), tile)
    }

    fn with(mut self, layer: Option<String>, wanted: Wanted, tile: Tile) -> Self {
        self.rules.push(Rule { layer, wanted, tile });
        self
    }
}

#[derive(Resource)]
struct Rules(Vec<Rule>);

const FORMAT: Format = Format {
    extensions: &["ldtk", "ldtkl"],
    causes: &[
        (
            "at line 1 column 1",
            "It starts with a byte order mark, or is no LDtk file. Save it again from LDtk.",
        ),
        (
            "missing field",
            "It lacks a field that the loader needs. Save it again from LDtk 1.5 or later.",
        ),
    ],
};

impl Plugin for LdtkHitboxPlugin {
    fn build(&self, app: &mut App) {
        // In the frame of the level's entities, so that none of them falls through the floor.
        let system = add_hitboxes.after(bevy_ecs_ldtk::systems::process_ldtk_levels);
        app.register_type::<TileTag>()
            .insert_resource(Rules(self.rules.clone()))
            .add_systems(PreUpdate, system);
        FORMAT.explain_failures(app);
    }
}

fn add_hitboxes(
    mut spawned: RemovedComponents<Respawn>,
    levels: Query<(&LevelIid, &ChildOf)>,
    worlds: Query<&LdtkProjectHandle>,
    children: Query<&Children>,
    entities: Query<(Entity, &EntityIid, &Transform)>,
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
        let definitions = &project.json_data().defs;
        for unused in rules.0.iter().filter_map(|rule| rule.unused(definitions)) {
            warnings.once(format!("{} {unused}", file(handle)));
        }

        let level = match project.data() {
            LdtkProjectData::Standalone(project) => project.get_loaded_level_by_iid(iid.get()),
            LdtkProjectData::Parent(project) => {
                project.get_external_level_by_iid(&external, iid.get())
            }
        };
        let Some(level) = level else { continue };
        let below = children.iter_descendants(entity).filter_map(|it| entities.get(it).ok());
        let below = below
            .map(|(entity, iid, transform)| (iid.as_str(), (entity, transform.scale)))
            .collect();
        for layer in level.layer_instances() {
            add_to_entities(layer, &below, &rules.0, &mut commands);
            let place = format!("{}: layer {:?} of level {iid}", file(handle), layer.identifier);
            match grids::grid(layer, definitions, &rules.0) {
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

/// `spawned` has the loader's entities by their ids, each with the scale by which the loader stretches its picture.
fn add_to_entities(
    layer: &LayerInstance,
    spawned: &HashMap<&str, (Entity, Vec3)>,
    rules: &[Rule],
    commands: &mut Commands,
) {
    for instance in &layer.entity_instances {
        let rule =
            choose(rules, &layer.identifier, Thing::Entity(&instance.identifier, &instance.tags));
        let (Some(rule), Some(&(entity, scale))) = (rule, spawned.get(instance.iid.as_str()))
        else {
            continue;
        };
        let (tile, size) =
            (rules[rule].tile, ivec3(instance.width, instance.height, 1).as_vec3() / scale);
        let mut hitbox = tile.shape().unwrap_or(Hitbox::rectangle(1.0, 1.0));
        // A circle takes the largest of its entity's scales.
        let shortest = (size * scale).xy().min_element() / scale.xy().max_element();
        hitbox
            .set_size(hitbox.size() * if hitbox.is_ball() { Vec3::splat(shortest) } else { size });
        hitbox.set_offset(hitbox.offset() * size);
        add_hitbox(&mut commands.entity(entity), hitbox, tile);
    }
}
