//! Keeps what is typed into the panel from the game.

use std::hash::Hash;

use bevy::{
    input::{
        InputSystems,
        keyboard::{Key, KeyboardInput},
    },
    prelude::*,
};
use bevy_egui::EguiPreUpdateSet;

use crate::{CollisionPanel, egui};

pub(crate) fn plugin(app: &mut App) {
    let is_typing = |panel: Res<CollisionPanel>| panel.is_typing;
    let swallow = swallow.after(InputSystems).after(EguiPreUpdateSet::ProcessInput);
    app.add_systems(PreUpdate, swallow.run_if(is_typing));
}

/// Whether a text field in a `Ui` has the focus. The game's own fields are its own affair.
pub(crate) fn is_typing_in(ui: &egui::Ui) -> bool {
    let focused = ui.memory(egui::Memory::focused).filter(|_| ui.ctx().text_edit_focused());
    let field = focused.and_then(|id| ui.ctx().read_response(id));
    field.is_some_and(|it| it.layer_id == ui.layer_id() && ui.min_rect().intersects(it.rect))
}

/// The game still hears of the release of what it took for held. Modifiers stay, since egui reads them in each frame.
fn swallow(
    codes: Option<ResMut<ButtonInput<KeyCode>>>,
    keys: Option<ResMut<ButtonInput<Key>>>,
    messages: Option<ResMut<Messages<KeyboardInput>>>,
) {
    use KeyCode::*;

    if let Some(mut codes) = codes {
        let modifiers = [
            AltLeft,
            AltRight,
            ControlLeft,
            ControlRight,
            ShiftLeft,
            ShiftRight,
            SuperLeft,
            SuperRight,
        ];
        lift_all_but(&modifiers, &mut codes);
    }
    if let Some(mut keys) = keys {
        lift_all_but(&[Key::Alt, Key::Control, Key::Shift, Key::Super], &mut keys);
    }
    if let Some(mut messages) = messages
        && messages.iter_current_update_messages().any(|it| it.state.is_pressed())
    {
        messages.clear();
    }
}

fn lift_all_but<T: Clone + Eq + Hash + Send + Sync>(kept: &[T], input: &mut ButtonInput<T>) {
    for key in Vec::from_iter(input.get_just_pressed().filter(|key| !kept.contains(key)).cloned()) {
        input.reset(key);
    }
    for key in Vec::from_iter(input.get_pressed().filter(|key| !kept.contains(key)).cloned()) {
        input.release(key);
    }
}
