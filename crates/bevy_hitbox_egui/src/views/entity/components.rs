//! A row for each of the plugin's components that an entity has, and a menu of the others.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{edit_vector, row};
use crate::{egui, names};

type Insert = Box<dyn FnOnce(&mut EntityWorldMut)>;

struct Rows<'a> {
    ui: &'a mut egui::Ui,
    entity: Entity,
    world: &'a mut World,
    /// The components that it lacks, by name.
    absent: Vec<(String, Insert)>,
}

/// `other` is the entity that `Ignores` is offered.
pub(super) fn show(ui: &mut egui::Ui, world: &mut World, entity: Entity, other: Option<Entity>) {
    let (hitbox, grid) = (world.get::<Hitbox>(entity), world.get::<TileGrid>(entity));
    let is_2d = hitbox.map(Hitbox::is_2d).or(grid.map(TileGrid::is_2d)).unwrap_or(true);
    let size = hitbox.map(Hitbox::size).or(grid.map(TileGrid::cell_size)).unwrap_or(Vec3::ONE);
    let (has_hitbox, length) = (hitbox.is_some(), size.abs().xy().min_element() / 4.0);
    let mut rows = Rows { ui, entity, world, absent: Vec::new() };

    let solids = [Solid::Static, Solid::Kinematic, Solid::Dynamic];
    rows.value(Solid::Kinematic, |ui, it, _| choose(ui, "Solid", it, &solids));
    if has_hitbox {
        rows.of_hitbox(length, &Side::ALL[..if is_2d { 4 } else { 6 }]);
    }
    rows.marker::<MovingPlatform>();
    rows.value(Conveyor::default(), |ui, it, _| edit_vector(ui, &mut it.0, is_2d, length / 100.0));
    rows.value(Ignores::default(), |ui, it, world| edit_ignores(ui, it, other, world));
    rows.marker::<HitboxOwner>();
    rows.marker::<JoinGrids>();
    rows.menu();
}

impl Rows<'_> {
    /// `length` is what a new distance starts as.
    fn of_hitbox(&mut self, length: f32, sides: &[Side]) {
        let speed = length / 50.0;
        self.marker::<Swept>();
        self.value(StepUp(length), |ui, it, _| number(ui, &mut it.0, speed));
        self.value(CornerNudge(length), |ui, it, _| number(ui, &mut it.0, speed));
        self.value(CornerForgiveness(length), |ui, it, _| number(ui, &mut it.0, speed));
        self.value(FloorSnap(length), |ui, it, _| number(ui, &mut it.0, speed));
        self.value(MaxSlope::degrees(45.0), |ui, it, _| {
            let mut degrees = it.to_degrees();
            let has_changed = number(ui, &mut degrees, 0.2);
            ui.label("degrees");
            *it = MaxSlope::degrees(degrees);
            has_changed
        });
        self.value(Ground::default(), |ui, it, world| {
            ui.add(egui::Label::new(names::ground(world, it)).wrap());
            false
        });
        self.value(PushWeight::default(), |ui, it, _| number(ui, &mut it.0, 0.02));
        self.marker::<PushSideways>();
        self.value(OneWay::default(), |ui, it, _| choose(ui, "OneWay", &mut it.0, sides));
        self.value(OneWayTrigger::default(), |ui, it, _| {
            choose(ui, "OneWayTrigger", &mut it.0, sides)
        });
        self.marker::<DropThrough>();
        self.marker::<SweptRotation>();
        self.marker::<Bounce>();
        self.value(HitsLeft(1), |ui, it, _| number(ui, &mut it.0, 0.1));
        self.marker::<KeepsPast>();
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
