//! A row for each of the plugin's components that an entity has, and a menu of the others.

use std::any::TypeId;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{edit_vector, row};
use crate::{egui, names};

type Insert = Box<dyn FnOnce(&mut EntityWorldMut)>;

struct Rows<'a> {
    ui: &'a mut egui::Ui,
    entity: Entity,
    world: &'a mut World,
    has_hitbox: bool,
    scale: Scale,
    /// The components that it lacks, by name.
    absent: Vec<(String, Insert)>,
}

/// What the editors need to know of an entity's shape.
#[derive(Clone, Copy)]
struct Scale {
    is_2d: bool,
    /// What a new distance starts as.
    length: f32,
}

impl Scale {
    fn sides(self) -> &'static [Side] {
        &Side::ALL[..if self.is_2d { 4 } else { 6 }]
    }
}

/// A component with a value. Each in the plugin's list needs one of these.
trait Editable: Component + Clone {
    fn new(scale: Scale) -> Self;

    /// Returns whether it has changed the value.
    fn edit(&mut self, ui: &mut egui::Ui, scale: Scale) -> bool;
}

macro_rules! editable {
    ($($type:ty: |$scale:pat_param| $new:expr, |$it:ident, $ui:ident| $edit:expr;)+) => {
        $(impl Editable for $type {
            #[allow(unused_variables, reason = "not every editor needs the scale for both")]
            fn new($scale: Scale) -> Self {
                $new
            }

            #[allow(unused_variables, reason = "not every editor needs the scale for both")]
            fn edit(&mut self, $ui: &mut egui::Ui, $scale: Scale) -> bool {
                let $it = self;
                $edit
            }
        })+
    };
}

editable! {
    Solid: |_| Self::Kinematic, |it, ui| choose(ui, "Solid", it, &[Self::Static, Self::Kinematic, Self::Dynamic]);
    Up: |scale| Self::default(), |it, ui| edit_up(ui, it, scale.is_2d);
    MaxSlope: |_| Self::degrees(45.0), |it, ui| edit_slope(ui, it);
    FloorSnap: |scale| Self(scale.length), |it, ui| number(ui, &mut it.0, scale.length / 50.0);
    StepUp: |scale| Self(scale.length), |it, ui| number(ui, &mut it.0, scale.length / 50.0);
    CornerNudge: |scale| Self(scale.length), |it, ui| number(ui, &mut it.0, scale.length / 50.0);
    CornerForgiveness: |scale| Self(scale.length), |it, ui| number(ui, &mut it.0, scale.length / 50.0);
    PushWeight: |_| Self::default(), |it, ui| number(ui, &mut it.0, 0.02);
    OneWay: |scale| Self::default(), |it, ui| choose(ui, "OneWay", &mut it.0, scale.sides());
    OneWayTrigger: |scale| Self::default(), |it, ui| choose(ui, "OneWayTrigger", &mut it.0, scale.sides());
    Conveyor: |scale| Self::default(), |it, ui| edit_vector(ui, &mut it.0, scale.is_2d, scale.length / 100.0);
    HitsLeft: |_| Self(1), |it, ui| number(ui, &mut it.0, 0.1);
}

fn edit_slope(ui: &mut egui::Ui, slope: &mut MaxSlope) -> bool {
    let mut degrees = slope.to_degrees();
    let has_changed = number(ui, &mut degrees, 0.2);
    ui.label("degrees");
    *slope = MaxSlope::degrees(degrees);
    has_changed
}

/// An edit that would leave it no direction is dropped.
fn edit_up(ui: &mut egui::Ui, up: &mut Up, is_2d: bool) -> bool {
    let mut vector = *up.0;
    let edited =
        edit_vector(ui, &mut vector, is_2d, 0.02).then(|| Dir3::new(vector).ok()).flatten();
    up.0 = edited.unwrap_or(up.0);
    edited.is_some()
}

/// Whether a component does anything on a grid that has no hitbox.
fn suits_a_grid<T: Component>() -> bool {
    [
        TypeId::of::<Solid>(),
        TypeId::of::<MovingPlatform>(),
        TypeId::of::<Conveyor>(),
        TypeId::of::<Up>(),
        TypeId::of::<Ignores>(),
        TypeId::of::<HitboxOwner>(),
        TypeId::of::<JoinGrids>(),
    ]
    .contains(&TypeId::of::<T>())
}

/// `other` is the entity that `Ignores` is offered.
pub(super) fn show(ui: &mut egui::Ui, world: &mut World, entity: Entity, other: Option<Entity>) {
    let (hitbox, grid) = (world.get::<Hitbox>(entity), world.get::<TileGrid>(entity));
    let is_2d = hitbox.map(Hitbox::is_2d).or(grid.map(TileGrid::is_2d)).unwrap_or(true);
    let size = hitbox.map(Hitbox::size).or(grid.map(TileGrid::cell_size)).unwrap_or(Vec3::ONE);
    let scale = Scale { is_2d, length: size.abs().xy().min_element() / 4.0 };
    let mut rows =
        Rows { ui, entity, has_hitbox: hitbox.is_some(), scale, world, absent: Vec::new() };

    rows.editable::<Solid>();
    rows.editable::<Up>();
    rows.editable::<MaxSlope>();
    rows.editable::<FloorSnap>();
    rows.editable::<StepUp>();
    rows.editable::<CornerNudge>();
    rows.editable::<CornerForgiveness>();
    rows.editable::<PushWeight>();
    rows.editable::<OneWay>();
    rows.editable::<OneWayTrigger>();
    rows.editable::<Conveyor>();
    rows.editable::<HitsLeft>();
    rows.marker::<HitboxOwner>();
    rows.marker::<JoinGrids>();
    rows.marker::<Swept>();
    rows.marker::<SweptRotation>();
    rows.marker::<Bounce>();
    rows.marker::<PushSideways>();
    rows.marker::<DropThrough>();
    rows.marker::<MovingPlatform>();
    rows.marker::<KeepsPast>();
    rows.value(Ground::default(), |ui, it, world| {
        ui.add(egui::Label::new(names::ground(world, it)).wrap());
        false
    });
    rows.value(MoveHits::default(), |ui, it, _| {
        let normals = Vec::from_iter(it.iter().map(|hit| format!("{:.2}", hit.normal)));
        ui.add(
            egui::Label::new(if normals.is_empty() { "None".into() } else { normals.join(", ") })
                .wrap(),
        );
        false
    });
    rows.value(Ignores::default(), |ui, it, world| edit_ignores(ui, it, other, world));
    rows.menu();
}

impl Rows<'_> {
    fn editable<T: Editable>(&mut self) {
        let scale = self.scale;
        self.value(T::new(scale), |ui, it, _| it.edit(ui, scale));
    }

    fn marker<T: Component + Clone + Default>(&mut self) {
        self.value(T::default(), |_, _, _| false);
    }

    /// `edit` returns whether it has changed the value.
    fn value<T: Component + Clone>(
        &mut self,
        new: T,
        edit: impl FnOnce(&mut egui::Ui, &mut T, &World) -> bool,
    ) {
        if !self.has_hitbox && !suits_a_grid::<T>() {
            return;
        }
        let name = ShortName::of::<T>().to_string();
        let Some(mut value) = self.world.get::<T>(self.entity).cloned() else {
            return self.absent.push((name, Box::new(|entity| _ = entity.insert(new))));
        };
        row(self.ui, &name, |ui| {
            let button = ui.small_button("×").on_hover_text("Remove it");
            button.widget_info(|| {
                egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Remove {name}"))
            });
            if edit(ui, &mut value, self.world) {
                self.world.entity_mut(self.entity).insert(value);
            } else if button.clicked() {
                self.world.entity_mut(self.entity).remove::<T>();
            }
        });
    }

    fn menu(self) {
        row(self.ui, "", |ui| {
            ui.menu_button("Add a component", |ui| {
                for (name, insert) in self.absent {
                    if ui.button(name).clicked() {
                        _ = self.world.get_entity_mut(self.entity).map(|mut it| insert(&mut it));
                    }
                }
            });
        });
    }
}

fn number<T: egui::emath::Numeric>(ui: &mut egui::Ui, value: &mut T, speed: f32) -> bool {
    let field = egui::DragValue::new(value).speed(speed).range(0.0..=f64::INFINITY);
    ui.add(field.clamp_existing_to_range(false)).changed()
}

fn choose<T: Copy + PartialEq + std::fmt::Debug>(
    ui: &mut egui::Ui,
    id: &str,
    value: &mut T,
    all: &[T],
) -> bool {
    let before = *value;
    egui::ComboBox::from_id_salt(id).selected_text(format!("{before:?}")).show_ui(ui, |ui| {
        all.iter().for_each(|&it| _ = ui.selectable_value(value, it, format!("{it:?}")));
    });
    *value != before
}

fn edit_ignores(
    ui: &mut egui::Ui,
    ignores: &mut Ignores,
    other: Option<Entity>,
    world: &World,
) -> bool {
    let before = ignores.clone();
    let offered = other.filter(|other| !before.entities().contains(other));
    ui.vertical(|ui| {
        let is_ticked = |entity: &Entity| {
            let mut is_ignored = before.entities().contains(entity);
            ui.checkbox(&mut is_ignored, names::entity(world, *entity));
            is_ignored
        };
        *ignores = Ignores::new(before.entities().iter().copied().chain(offered).filter(is_ticked));
        ui.weak("Right-click a hitbox to offer it.");
    });
    *ignores != before
}
