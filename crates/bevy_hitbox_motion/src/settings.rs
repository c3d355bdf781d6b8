//! Replaces settings that cannot be used.

use bevy::{
    ecs::{component::Mutable, entity::EntityHashSet},
    prelude::*,
};

/// A component with numbers that a game may get wrong.
pub(crate) trait Settings: Component<Mutability = Mutable> {
    /// Passes each of them to the check.
    fn check(&mut self, check: &mut Check);
}

/// Gives each bad value its default, and keeps the name of the first.
#[derive(Default)]
pub(crate) struct Check {
    bad: Option<&'static str>,
}

impl Check {
    fn require<T>(&mut self, name: &'static str, is_valid: bool, value: &mut T, default: T) {
        if !is_valid {
            *value = default;
            self.bad.get_or_insert(name);
        }
    }

    /// A number that is not to be negative.
    pub(crate) fn amount(&mut self, name: &'static str, value: &mut f32, default: f32) {
        self.require(name, value.is_finite() && *value >= 0.0, value, default);
    }

    /// An amount whose default goes by the character's size.
    pub(crate) fn scaled(&mut self, name: &'static str, value: &mut Option<f32>) {
        self.require(name, value.is_none_or(|it| it.is_finite() && it >= 0.0), value, None);
    }

    pub(crate) fn signed(&mut self, name: &'static str, value: &mut f32, default: f32) {
        self.require(name, value.is_finite(), value, default);
    }

    pub(crate) fn vector(&mut self, name: &'static str, value: &mut Vec3, default: Vec3) {
        self.require(name, value.is_finite(), value, default);
    }
}

pub(crate) fn mend<T: Settings>(
    mut changed: Query<(Entity, &mut T), Changed<T>>,
    names: Query<NameOrEntity>,
    mut warned: Local<EntityHashSet>,
) {
    for (entity, mut settings) in &mut changed {
        let mut check = Check::default();
        settings.bypass_change_detection().check(&mut check);
        if let Some(setting) = check.bad
            && warned.insert(entity)
            && let Ok(name) = names.get(entity)
        {
            let component = ShortName::of::<T>();
            warn!(
                "{name} has a `{component}` whose {setting} is not finite, or is below its range. It is set to its default."
            );
        }
    }
}
