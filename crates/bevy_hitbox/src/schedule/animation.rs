//! Puts the step after Bevy's animation, so that hitboxes on bones have this frame's pose.
//!
//! A plain `after` would be a cycle, and so a panic, in a game that animates from the step's results. So the
//! order is added as the schedule is built, and only if the game has not asked for the other.

use std::iter;

use bevy::{
    app::AnimationSystems,
    ecs::schedule::{
        FlattenedDependencies, InternedSystemSet, NodeId, ScheduleBuildError, ScheduleBuildPass,
        ScheduleGraph, SystemKey, SystemSetKey,
        graph::{DiGraph, GraphNodeId},
    },
    platform::hash::FixedHasher,
    prelude::*,
};
use indexmap::IndexSet;

use super::CollisionSystems;

#[derive(Debug)]
pub(crate) struct AfterAnimation;

impl ScheduleBuildPass for AfterAnimation {
    type EdgeOptions = ();

    fn add_dependency(&mut self, _: NodeId, _: NodeId, _: Option<&()>) {}

    fn collapse_set(
        &mut self,
        _: SystemSetKey,
        _: &IndexSet<SystemKey, FixedHasher>,
        _: &DiGraph<NodeId>,
    ) -> impl Iterator<Item = (NodeId, NodeId)> {
        iter::empty()
    }

    fn build(
        &mut self,
        _: &mut World,
        graph: &mut ScheduleGraph,
        mut order: FlattenedDependencies<'_>,
    ) -> Result<(), ScheduleBuildError> {
        let reading = systems_in(CollisionSystems::ReadTransforms.intern(), graph);
        let later = reachable(order.graph(), reading.iter().copied());
        for animation in systems_in(AnimationSystems.intern(), graph) {
            if !later.contains(&animation) {
                reading.iter().for_each(|&system| order.add_edge(animation, system));
            }
        }
        Ok(())
    }
}

fn systems_in(set: InternedSystemSet, graph: &ScheduleGraph) -> Vec<SystemKey> {
    let set = graph.system_sets.get_key(set).map(NodeId::Set);
    reachable(graph.hierarchy().graph(), set).iter().filter_map(NodeId::as_system).collect()
}

fn reachable<N: GraphNodeId>(
    graph: &DiGraph<N>,
    from: impl IntoIterator<Item = N>,
) -> IndexSet<N, FixedHasher> {
    let (mut found, mut next) = (IndexSet::from_iter(from), 0);
    while let Some(&node) = found.get_index(next) {
        found.extend(graph.neighbors(node));
        next += 1;
    }
    found
}
