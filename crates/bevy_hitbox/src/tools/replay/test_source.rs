//! Writes a replay as the source of a test.

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    prelude::*,
};

use super::Edit;
use crate::{
    Solid, Trace,
    tools::recorder::{
        components::{Change, Components},
        source::{Source, indented},
    },
};

/// A bundle's tuple can have no more members.
const LONGEST_TUPLE: usize = 15;

/// A longer bundle has a line for each component.
const LONGEST_LINE: usize = 60;

/// The test plays a step for each list of edits, and expects `body` to `end` with a translation.
pub(super) fn write(script: &[Vec<Edit>], trace: &Trace, body: Entity, end: Vec3) -> String {
    let mut writer = Writer::new(script, body);
    let mut lines = vec![
        "let mut app = App::new();".to_owned(),
        "app.add_plugins(CollisionPlugin::default());".to_owned(),
    ];
    for (index, edits) in script.iter().enumerate() {
        lines.push(String::new());
        if index + 1 == script.len() {
            lines.push("// The recorded step. In it, the body:".into());
            let call = |entity, _: Option<&Name>| {
                writer.variables.get(&entity).cloned().unwrap_or("another".into())
            };
            lines.extend(
                trace.entries.iter().map(|entry| format!("// - {}", trace.sentence(entry, call))),
            );
        }
        lines.extend(edits.iter().flat_map(|edit| writer.statements(edit)));
        lines.push("app.update();".into());
    }
    let body = &writer.variables[&body];
    lines.extend([
        String::new(),
        format!("let end = app.world().get::<Transform>({body}).unwrap().translation;"),
        format!("let recorded = {};", end.source()),
        "let bits = |position: Vec3| position.to_array().map(f32::to_bits);".into(),
        r#"assert_eq!(bits(end), bits(recorded), "it ends at {end}, and not at {recorded}");"#
            .into(),
    ]);
    let lines = lines
        .iter()
        .map(|line| if line.is_empty() { "\n".into() } else { indented(&format!("\n{line}")) });
    format!(
        "use bevy::prelude::*;\nuse bevy_hitbox::prelude::*;\n\n#[test]\nfn {body}_ends_as_recorded() {{{}\n}}\n",
        String::from_iter(lines)
    )
}

struct Writer {
    variables: EntityHashMap<String>,
    /// Those that are named after their spawn, and those that exist so far.
    used: EntityHashSet,
    spawned: EntityHashSet,
}

impl Writer {
    fn new(script: &[Vec<Edit>], body: Entity) -> Self {
        let (mut variables, mut used) =
            (EntityHashMap::<String>::default(), EntityHashSet::from_iter([body]));
        for edit in script.iter().flatten() {
            match *edit {
                Edit::Spawn(components, _) => {
                    let (stem, mut numbers) = (stem(components), 1..);
                    let is_free = |name: &String| variables.values().all(|taken| taken != name);
                    let variable =
                        numbers.find_map(|number| Some(format!("{stem}_{number}")).filter(is_free));
                    variables.insert(components.entity, variable.expect("the numbers have no end"));
                }
                Edit::Change(entity, _) | Edit::Despawn(entity) => _ = used.insert(entity),
                Edit::SetClock(_) => {}
                Edit::SetParent(entity, parent) => used.extend([entity].into_iter().chain(parent)),
                Edit::SetIgnores(entity, ignored) => {
                    used.extend(ignored.iter().copied().chain([entity]))
                }
            }
        }
        Self { variables, used, spawned: default() }
    }

    fn statements(&mut self, edit: &Edit) -> Vec<String> {
        let variable =
            |entity: Entity| self.variables.get(&entity).filter(|_| self.spawned.contains(&entity));
        let on = |entity, call: String| {
            format!("app.world_mut().entity_mut({}).{call};", self.variables[&entity])
        };
        match *edit {
            Edit::Spawn(&Components { entity, .. }, ref changes) => {
                self.spawned.insert(entity);
                let (variable, spawn) = (
                    &self.variables[&entity],
                    format!("app.world_mut().spawn({})", bundle(changes)),
                );
                match self.used.contains(&entity) {
                    true => vec![format!("let {variable} = {spawn}.id();")],
                    false => vec![format!("// {variable}"), format!("{spawn};")],
                }
            }
            Edit::SetClock(clock) => {
                let [step, fixed] =
                    clock.map(|it| format!("std::time::Duration::from_nanos({})", it.as_nanos()));
                vec![
                    format!("app.insert_resource(Time::<Fixed>::from_duration({fixed}));"),
                    format!("app.world_mut().get_resource_or_init::<Time>().advance_by({step});"),
                ]
            }
            Edit::Change(entity, ref changes) => {
                let removals = changes.iter().filter_map(|change| match change {
                    Change::Remove(setting) => Some(format!("remove::<{}>()", setting.type_name())),
                    Change::Insert(_) => None,
                });
                let insert =
                    Some(bundle(changes)).filter(|it| it != "()").map(|it| format!("insert({it})"));
                insert.into_iter().chain(removals).map(|call| on(entity, call)).collect()
            }
            Edit::SetParent(entity, parent) => match parent.and_then(variable) {
                Some(parent) => vec![on(entity, format!("insert(ChildOf({parent}))"))],
                None => vec![on(entity, "remove::<ChildOf>()".into())],
            },
            Edit::SetIgnores(entity, ignored) => {
                let ignored =
                    Vec::from_iter(ignored.iter().filter_map(|&it| variable(it).cloned()));
                vec![on(entity, format!("insert(Ignores::new([{}]))", ignored.join(", ")))]
            }
            Edit::Despawn(entity) => {
                self.spawned.remove(&entity);
                vec![format!("app.world_mut().despawn({});", self.variables[&entity])]
            }
        }
    }
}

/// The start of a variable's name: a few words of the entity's own, or else what it is.
fn stem(components: &Components) -> String {
    let words =
        components.name.iter().flat_map(|name| name.split(|it: char| !it.is_ascii_alphabetic()));
    let words =
        Vec::from_iter(words.filter(|word| !word.is_empty()).take(3).map(str::to_lowercase));
    let kind = match (components.settings.solid, &components.settings.hitbox) {
        _ if !words.is_empty() => return words.join("_"),
        (_, None) if components.grid.is_some() => "grid",
        (_, None) => "parent",
        (Some(Solid::Static), _) => "wall",
        (Some(Solid::Kinematic), _) => "platform",
        (Some(Solid::Dynamic), _) => "body",
        (None, _) => "trigger",
    };
    kind.into()
}

fn inserted(changes: &[Change]) -> Vec<String> {
    let source =
        |change: &Change| if let Change::Insert(it) = change { Some(it.source()) } else { None };
    changes.iter().filter_map(source).collect()
}

fn bundle(changes: &[Change]) -> String {
    let mut members = inserted(changes);
    if members.len() > LONGEST_TUPLE {
        members = members.chunks(LONGEST_TUPLE).map(tuple).collect();
    }
    tuple(&members)
}

fn tuple(members: &[String]) -> String {
    match members.join(", ") {
        only if members.len() == 1 => only,
        line if line.len() <= LONGEST_LINE => format!("({line})"),
        _ => format!(
            "({}\n)",
            indented(&String::from_iter(members.iter().map(|it| format!("\n{it},"))))
        ),
    }
}
