//! What the windowed examples share: a window, and a line of text that says their keys.

use bevy::{
    camera::{primitives::Aabb, visibility::VisibilityClass},
    diagnostic::FrameCount,
    gltf::{GltfMaterialName, GltfMeshName, GltfSceneName},
    prelude::*,
};

/// Bevy's default plugins and the help text. With `EXAMPLE_FRAMES` set, the example ends after that
/// many frames, which is how it is tested.
pub(crate) fn window(title: &'static str, help: &'static str) -> impl Fn(&mut App) {
    move |app| {
        let window = Window { title: title.into(), ..default() };
        app.add_plugins(
            DefaultPlugins
                .set(WindowPlugin { primary_window: Some(window), ..default() })
                .set(ImagePlugin::default_nearest()),
        )
        .insert_resource(ClearColor(Color::srgb(0.07, 0.08, 0.12)));
        register_scene_types(app);
        app.world_mut().spawn((
            Text::new(help),
            TextFont::from_font_size(16.0),
            Node {
                position_type: PositionType::Absolute,
                left: px(12),
                bottom: px(8),
                ..default()
            },
        ));

        if let Ok(frames) = std::env::var("EXAMPLE_FRAMES") {
            let frames: u32 = frames.parse().expect("EXAMPLE_FRAMES is a number");
            app.add_systems(
                Last,
                move |count: Res<FrameCount>, mut exit: MessageWriter<AppExit>| {
                    if count.0 >= frames {
                        exit.write(AppExit::Success);
                    }
                },
            );
        }
    }
}

/// What a glTF scene is made of. A game with Bevy's default features needs none of this: they include
/// `reflect_auto_register`.
fn register_scene_types(app: &mut App) {
    app.register_type::<Transform>()
        .register_type::<GlobalTransform>()
        .register_type::<TransformTreeChanged>()
        .register_type::<Name>()
        .register_type::<ChildOf>()
        .register_type::<Children>()
        .register_type::<Mesh3d>()
        .register_type::<MeshMaterial3d<StandardMaterial>>()
        .register_type::<VisibilityClass>()
        .register_type::<Visibility>()
        .register_type::<InheritedVisibility>()
        .register_type::<ViewVisibility>()
        .register_type::<Aabb>()
        .register_type::<GltfSceneName>()
        .register_type::<GltfMeshName>()
        .register_type::<GltfMaterialName>();
}
