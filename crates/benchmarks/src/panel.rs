//! What the panel costs in each view, with egui's layout and tessellation but no drawing.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use bevy_hitbox_egui::{
    CollisionPanel, CollisionPanelPlugin, PanelView, egui, show_collision_panel,
};

use crate::apps::{
    engine::{Engine, median, time},
    ours,
    scene::Scene,
};

const N: usize = 100_000;

const VIEWS: [PanelView; 7] = {
    use PanelView::*;
    [Trees, Timing, Entity, Explain, Events, Probe, Trace]
};

pub fn run() {
    let add = |app: &mut App, scene| {
        (ours::ENGINE.add)(app.add_plugins(CollisionPanelPlugin::default()), scene);
    };
    let [mut without, mut app] = [ours::ENGINE, Engine { add, ..ours::ENGINE }].map(|engine| {
        let mut app = engine.app(Scene::Swarm);
        engine.spawn(&mut app, &Scene::Swarm.things(N));
        (0..10).for_each(|_| app.update());
        app
    });
    let mut hitboxes = app.world_mut().query_filtered::<Entity, With<Hitbox>>();
    let selected = hitboxes.iter(app.world()).next();
    let mut panel = app.world_mut().resource_mut::<CollisionPanel>();
    (panel.is_open, panel.selected) = (false, selected);
    let frames = (0..200).map(|_| (time(|| without.update()), time(|| app.update())));
    let (alone, closed): (Vec<_>, Vec<_>) = frames.unzip();
    println!(
        "A frame takes {:.2} ms with the panel closed, and {:.2} ms with none",
        median(&closed),
        median(&alone)
    );

    app.world_mut().resource_mut::<CollisionPanel>().is_open = true;
    let context = egui::Context::default();
    let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(400.0, 700.0)));
    for view in VIEWS {
        app.world_mut().resource_mut::<CollisionPanel>().view = view;
        if view == PanelView::Trace {
            app.init_resource::<bevy_hitbox::CollisionRecorder>();
        }
        let frame = |_| {
            app.world_mut().run_schedule(First);
            app.world_mut().run_schedule(RunFixedMainLoop);
            app.world_mut().run_schedule(PreUpdate);
            time(|| {
                let input = egui::RawInput { screen_rect, ..default() };
                let output = context.run_ui(input, |ui| show_collision_panel(ui, app.world_mut()));
                context.tessellate(output.shapes, 1.0);
                // Events are logged here.
                app.world_mut().run_schedule(Last);
            })
        };
        println!("{view:?}: {:.3} ms", median(&Vec::from_iter((0..100).map(frame))));
    }
}
