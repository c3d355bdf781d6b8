//! Puts a trace together. A record has entries only for what a solver did, and the rest follows from the scenes.

use bevy::prelude::*;

use super::{CollisionRecorder, record::Record, scene::Moments};
use crate::{Solid, Trace, TraceAction, TraceEntry};

impl CollisionRecorder {
    /// What a step did to a hitbox or a grid. There is none if the step is not kept, or the entity was neither then.
    pub fn trace(&self, step: u64, entity: Entity) -> Option<Trace> {
        let record = self.record(step)?;
        Moments::new(self.scene_after(step)?, record).trace(record, entity)
    }
}

impl Moments {
    pub(crate) fn trace(&self, record: &Record, entity: Entity) -> Option<Trace> {
        let noted = record.entries.iter().filter(|it| it.0 == entity).map(|it| it.1);
        let mut entries = self.entries(record, entity, noted.collect())?;
        entries.retain(|entry| match entry.action {
            TraceAction::Ask | TraceAction::Carry => entry.from != entry.to,
            TraceAction::Travel | TraceAction::Slide => entry.distinct_move() != Vec3::ZERO,
            _ => true,
        });
        let end = self.after.position(entity)?;
        for crush in record.crushes.iter().filter(|crush| crush.entity == entity) {
            let entry = TraceEntry::new(TraceAction::Crush, end, end);
            entries.push(TraceEntry { other: Some(crush.by), normal: Some(crush.normal), ..entry });
        }
        let others = entries.iter().filter_map(|entry| entry.other);
        let names =
            others.filter_map(|it| Some((it, self.after.get(it)?.0.name.clone()?))).collect();
        Some(Trace { entries, end, is_2d: self.after.get(entity)?.0.is_2d()?, names })
    }

    /// All that moved an entity, given the entries that the step has `noted` for it.
    pub(crate) fn entries(
        &self,
        record: &Record,
        entity: Entity,
        mut noted: Vec<TraceEntry>,
    ) -> Option<Vec<TraceEntry>> {
        let (wanted, end) = (self.asked.position(entity)?, self.after.position(entity)?);
        let lineage = || [entity].into_iter().chain(self.after.ancestors(entity));
        let launch = lineage().find_map(|it| record.launched.iter().find(|launch| launch.0 == it));
        let launch = launch.map(|&(launched, start)| {
            let origin =
                self.asked.chain_above(launched).map_or(default(), |it| it.to_world(false));
            let at = self
                .asked
                .get(launched)
                .map_or(wanted, |it| origin.transform_point3(it.1.translation));
            let start = if launched == entity { start } else { wanted - at + start };
            if self.after.get(entity).is_some_and(|it| it.0.is_2d() == Some(true)) {
                start.with_z(0.0)
            } else {
                start
            }
        });
        let start =
            launch.filter(|it| it.is_finite()).or(self.before.position(entity)).unwrap_or(wanted);
        let has_jumped = start != wanted && record.jumped.binary_search(&entity).is_ok();

        match noted.iter().rposition(|entry| entry.action == TraceAction::Ask) {
            // The mover has met it only where it landed.
            Some(last) if has_jumped => {
                let ask = TraceEntry::new(TraceAction::Ask, start, wanted);
                noted.splice(
                    ..=last,
                    [ask, TraceEntry::new(TraceAction::Jump, start, noted[last].from)],
                );
            }
            Some(last) => _ = noted.drain(..last),
            None if start != wanted => {
                let settings = &self.after.get(entity)?.0.settings;
                let has_path = settings.solid == Some(Solid::Kinematic)
                    || settings.swept.is_some() && settings.solid != Some(Solid::Static);
                let way =
                    if has_path && !has_jumped { TraceAction::Travel } else { TraceAction::Jump };
                noted.splice(
                    ..0,
                    [TraceAction::Ask, way].map(|it| TraceEntry::new(it, start, wanted)),
                );
            }
            None => {}
        }

        let reached = noted.iter().rfind(|entry| !entry.is_wish()).or(noted.first());
        let reached =
            reached.map_or(wanted, |entry| if entry.is_wish() { entry.from } else { entry.to });
        let is_pushed =
            |entity| self.asked.get(entity).map(|it| it.1) != self.after.get(entity).map(|it| it.1);
        if reached != end {
            if let Some(ancestor) = self.after.ancestors(entity).find(|&it| is_pushed(it)) {
                let entry = TraceEntry::new(TraceAction::Follow, reached, end);
                noted.push(TraceEntry { other: Some(ancestor), ..entry });
            } else if self.after.get(entity)?.0.settings.hits_left.is_some() {
                noted.push(TraceEntry::new(TraceAction::Stop, reached, end));
            }
        }
        Some(noted)
    }
}
