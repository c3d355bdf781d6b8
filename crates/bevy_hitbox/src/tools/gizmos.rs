//! Outlines of hitboxes, and the parts that other tools can draw with.

mod shapes;
mod view;

use bevy::{
    gizmos::{GizmoMeshSystems, GizmoPlugin},
    platform::collections::HashSet,
    prelude::*,
};
use hitbox_core::shape::Outline;
use hitbox_tree::{Child, Tree};

use crate::{
    Bounds, CollisionState, Contact, HitboxTrees, Rewind, Solid,
    measures::Trails,
    store::{Body, Store},
};
use shapes::draw_shape;

pub use view::View;

/// No more of one body's leaves are drawn, so that a level's mesh leaves the game playable.
const MOST_LEAVES: usize = 20_000;

/// Draws the hitboxes that a camera sees, where the last step left them. [`HitboxGizmos`] has its
/// settings. In an app without Bevy's gizmos it does nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HitboxGizmosPlugin {}

impl Plugin for HitboxGizmosPlugin {
    fn build(&self, _: &mut App) {}

    fn finish(&self, app: &mut App) {
        if app.is_plugin_added::<GizmoPlugin>() {
            // In `Last`, the step and the cameras of this frame are both done.
            app.init_gizmo_group::<HitboxGizmos>().add_systems(
                Last,
                draw.before(GizmoMeshSystems).run_if(resource_exists::<HitboxTrees>),
            );
        }
    }
}

/// What [`HitboxGizmosPlugin`] draws, as a group in Bevy's [`GizmoConfigStore`].
///
/// The default colours are from the palette of Okabe and Ito, which stays distinct under the common
/// kinds of colour blindness.
#[derive(GizmoConfigGroup, Clone, Debug, Reflect)]
#[non_exhaustive]
#[type_path = "bevy_hitbox"]
pub struct HitboxGizmos {
    /// A hitbox that only reports.
    pub trigger: Color,
    /// A static solid.
    pub static_solid: Color,
    /// A kinematic solid.
    pub kinematic_solid: Color,
    /// A dynamic solid.
    pub dynamic_solid: Color,
    /// A second outline, just inside, on a hitbox that is in contact.
    pub contact: Option<Color>,
    /// An arrow along the normal of each contact.
    pub normals: Option<Color>,
    /// The paths of the last step.
    pub paths: Option<Color>,
    /// Whether a one-way has an arrow that points the way through it.
    pub one_ways: bool,
}

impl Default for HitboxGizmos {
    fn default() -> Self {
        Self {
            trigger: Color::srgb_u8(240, 228, 66),
            static_solid: Color::srgb_u8(170, 170, 170),
            kinematic_solid: Color::srgb_u8(0, 158, 115),
            dynamic_solid: Color::srgb_u8(86, 180, 233),
            contact: Some(Color::srgb_u8(213, 94, 0)),
            normals: Some(Color::WHITE),
            paths: Some(Color::srgb_u8(204, 121, 167)),
            one_ways: true,
        }
    }
}

/// Draws the edges of a box. A rectangle is drawn at z = 0.
pub fn outline<Group: GizmoConfigGroup>(gizmos: &mut Gizmos<Group>, bounds: Bounds, color: Color) {
    let Bounds { min, max } = flattened(bounds);
    let ring = |z| {
        [vec3(min.x, min.y, z), vec3(max.x, min.y, z), vec3(max.x, max.y, z), vec3(min.x, max.y, z)]
    };
    gizmos.lineloop(ring(min.z), color);
    if min.z != max.z {
        gizmos.lineloop(ring(max.z), color);
        ring(min.z).into_iter().for_each(|corner| gizmos.line(corner, corner.with_z(max.z), color));
    }
}

fn flattened(bounds: Bounds) -> Bounds {
    if bounds.is_rectangle() {
        Bounds { min: bounds.min.with_z(0.0), max: bounds.max.with_z(0.0) }
    } else {
        bounds
    }
}

/// The shortest side of a body: the scale of what is drawn on it.
fn girth(body: Body) -> f32 {
    2.0 * body.placed().half().min_element()
}

fn arrow(gizmos: &mut Gizmos<HitboxGizmos>, from: Vec3, along: Vec3, color: Color) {
    gizmos.arrow(from, from + along, color).with_tip_length(0.4 * along.length());
}

fn draw(
    mut gizmos: Gizmos<HitboxGizmos>,
    trees: Res<HitboxTrees>,
    state: Res<CollisionState>,
    mut trails: ResMut<Trails>,
    rewind: Option<Res<Rewind>>,
    cameras: Query<(&Camera, &GlobalTransform)>,
) {
    let style = gizmos.config_ext.clone();
    trails.are_wanted = gizmos.config.enabled && style.paths.is_some();
    if !gizmos.config.enabled {
        return;
    }
    let view = View::of(cameras);
    let mut bodies = seen(rewind.as_ref().map_or(&trees.store, |it| it.store()), &view);
    bodies.sort_by_key(|&body| turn_to_draw(body));
    let mut contacts = Vec::new();
    for body in bodies {
        contacts.clear();
        match &rewind {
            Some(rewind) => contacts.extend(rewind.contacts_of(body.entity())),
            None => {
                let open = state.contacts.of(body.entity()).into_iter();
                contacts.extend(open.map(|open| state.contacts.describe_for(body.entity(), open)));
            }
        }
        draw_body(&mut gizmos, body, &style, &contacts);
    }
    if let Some(color) = style.paths {
        for &[from, to] in rewind.as_ref().map_or(&trails.lines, |it| &it.paths) {
            if view.sees(Bounds::from_corners(from, to)) {
                gizmos.line(from, to, color);
            }
        }
    }
}

/// The convex bodies and the leaves that are in view.
fn seen<'a>(store: &'a Store, view: &View) -> Vec<Body<'a>> {
    let mut bodies = Vec::new();
    let mut add = |body: Body<'a>| {
        if !body.has_leaves() {
            return bodies.push(body);
        }
        let (distance, mut added) = (|bounds| view.distance(bounds), HashSet::new());
        body.search_leaves(f32::MAX, distance, |leaf| {
            if added.insert(leaf.id().leaf) {
                bodies.push(leaf);
            }
            if added.len() < MOST_LEAVES { f32::MAX } else { f32::MIN }
        });
    };
    for tree in [store.static_tree(), &**store.dynamic_tree()] as [&Tree; 2] {
        view.walk(tree, |child, _| {
            if let Child::Object(object) = child {
                add(store.body(object.id));
            }
            true
        });
    }
    let loose = store.loose().iter().map(|slot| store.body(slot));
    loose.filter(|body| view.sees(body.bounds())).for_each(add);
    bodies
}

/// Where outlines coincide, a wall's is to give way. In 2D the last line shows, and in 3D the first.
fn turn_to_draw(body: Body) -> i8 {
    let rank = match body.role().solid {
        Some(Solid::Static) => 1,
        Some(Solid::Kinematic) => 2,
        None => 3,
        Some(Solid::Dynamic) => 4,
    };
    if body.placed().is_rectangle() { rank } else { -rank }
}

/// `contacts` are those of its entity.
fn draw_body(
    gizmos: &mut Gizmos<HitboxGizmos>,
    body: Body,
    style: &HitboxGizmos,
    contacts: &[Contact],
) {
    let (role, entity) = (body.role(), body.entity());
    let color = match role.solid {
        None => style.trigger,
        Some(Solid::Static) => style.static_solid,
        Some(Solid::Kinematic) => style.kinematic_solid,
        Some(Solid::Dynamic) => style.dynamic_solid,
    };
    draw_shape(gizmos, body, 0.0, color);
    if let Some(side) = role.one_way.or(role.trigger_side).filter(|_| style.one_ways) {
        // The bounds of a line say nothing of its thickness.
        let is_line = girth(body) == 0.0
            || matches!(body.outline().as_deref(), Some(Outline::Segment(_) | Outline::Face(_)));
        let length =
            if is_line { body.placed().half().xy().length() / 4.0 } else { 2.0 * girth(body) };
        arrow(gizmos, body.placed().center(), body.direction_of(side) * length, color);
    }
    if role.is_tilted && body.first().slot == body.slot {
        arrow(gizmos, body.placed().center(), body.up().vector().as_vec3() * girth(body), color);
    }

    let near = body.bounds().grown(0.01 * girth(body) + body.placed().rounding());
    let is_own = |contact: &&Contact| {
        let is_near = near.touches(&Bounds::from_corners(contact.point, contact.point));
        contact.entity == entity
            && contact.part == body.part_at(contact.point)
            && (body.is_whole() || is_near)
    };
    let mut in_contact = false;
    for contact in contacts.iter().filter(is_own) {
        in_contact = true;
        if let Some(color) = style.normals.filter(|_| !body.is_immovable() && !role.is_in_grid) {
            arrow(gizmos, contact.point, contact.normal * 0.4 * girth(body), color);
        }
    }
    if let Some(color) = style.contact.filter(|_| in_contact) {
        draw_shape(gizmos, body, 0.1, color);
    }
}
