//! A copy of the part of the entity hierarchy that lies above hitboxes.
//!
//! Each ancestor is a node that keeps its chain, so a change costs only what is below it. A level of
//! tiles under one entity is one node.

use std::{iter, mem};

use crate::frame::parent_chain::{DEEPEST, Link, ParentChain};
use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    prelude::*,
};

struct Node {
    link: Link,
    /// From the root down to this node.
    chain: ParentChain,
    /// The nodes and the members just below it. A node with none is dropped.
    children: EntityHashSet,
    /// Whether `link` has changed since `chain` was worked out.
    is_stale: bool,
}

/// A hitbox with a parent.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub(crate) parent: Entity,
    pub(crate) translation: Vec3,
}

#[derive(Default)]
pub(crate) struct Hierarchy {
    nodes: EntityHashMap<Node>,
    members: EntityHashMap<Member>,
    /// The stale nodes, each with its depth.
    stale: Vec<(usize, Entity)>,
    waiting: Vec<Entity>,
}

impl Hierarchy {
    pub(crate) fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn member(&self, entity: Entity) -> Option<&Member> {
        self.members.get(&entity)
    }

    pub(crate) fn member_mut(&mut self, entity: Entity) -> Option<&mut Member> {
        self.members.get_mut(&entity)
    }

    /// The link of an entity that is an ancestor of a member.
    #[inline]
    pub(crate) fn link(&self, entity: Entity) -> Option<&Link> {
        self.nodes.get(&entity).map(|node| &node.link)
    }

    /// The chain that ends with an ancestor of a member.
    pub(crate) fn chain(&self, parent: Entity) -> Option<&ParentChain> {
        self.nodes.get(&parent).map(|node| &node.chain)
    }

    /// The chain above a member.
    pub(crate) fn chain_above(&self, member: Entity) -> Option<&ParentChain> {
        self.chain(self.member(member)?.parent)
    }

    /// The ancestors of a member, from its parent up.
    pub(crate) fn ancestors(&self, member: Entity) -> impl Iterator<Item = Entity> {
        let parent = self.member(member).map(|member| member.parent);
        iter::successors(parent, |&entity| self.link(entity)?.parent).take(DEEPEST)
    }

    /// The number of ancestors of a member, or of an ancestor of one.
    pub(crate) fn depth(&self, entity: Entity) -> usize {
        let above = || self.chain_above(entity).map_or(0, |chain| chain.depth);
        self.chain(entity).map_or_else(above, |chain| chain.depth - 1)
    }

    /// The members that descend from an entity, in no set order.
    pub(crate) fn members_below(&self, top: Entity) -> impl Iterator<Item = Entity> {
        let children = |entity| self.nodes.get(&entity).into_iter().flat_map(|it| &it.children);
        let mut waiting = Vec::from_iter(children(top).copied());
        let all = iter::from_fn(move || {
            let entity = waiting.pop()?;
            // In a loop, it comes round to the top.
            waiting.extend(children(entity).filter(|_| entity != top));
            Some(entity)
        });
        all.filter(|entity| self.members.contains_key(entity))
    }

    /// Makes an entity a member, or no longer one. New ancestors are read with `read`. Returns
    /// whether its parent has changed.
    pub(crate) fn set_member(
        &mut self,
        entity: Entity,
        member: Option<Member>,
        read: impl Fn(Entity) -> Link,
    ) {
        let old = match member {
            Some(member) => self.members.insert(entity, member),
            None => self.members.remove(&entity),
        };
        let [old, new] = [old, member].map(|member| member.map(|it| it.parent));
        self.reparent(entity, old, new, read);
    }

    /// Changes the link of a node. Chains follow at the next [`propagate`](Self::propagate).
    pub(crate) fn set_link(&mut self, entity: Entity, link: Link, read: impl Fn(Entity) -> Link) {
        // Each step uses up a `Teleport`, so one that is there again is a new one.
        let is_news = |node: &&mut Node| node.link != link || link.teleports;
        let Some(node) = self.nodes.get_mut(&entity).filter(is_news) else {
            return;
        };
        let old = mem::replace(&mut node.link, link);
        node.is_stale = true;
        self.stale.push((node.chain.depth, entity));
        self.reparent(entity, old.parent, link.parent, read);
    }

    /// The same for a new transform alone.
    pub(crate) fn set_transform(&mut self, entity: Entity, transform: Transform) {
        if let Some(node) = self.nodes.get_mut(&entity).filter(|it| it.link.transform != transform)
        {
            (node.link.transform, node.is_stale) = (transform, true);
            self.stale.push((node.chain.depth, entity));
        }
    }

    fn reparent(
        &mut self,
        child: Entity,
        old: Option<Entity>,
        new: Option<Entity>,
        read: impl Fn(Entity) -> Link,
    ) {
        if old == new {
            return;
        }
        if let Some(parent) = new {
            self.attach(child, parent, read);
        }
        if let Some(parent) = old {
            self.detach(child, parent);
        }
    }

    /// Climbs to the first ancestor that is known, and then works out the new chains from there down.
    fn attach(&mut self, child: Entity, parent: Entity, read: impl Fn(Entity) -> Link) {
        let (mut child, mut next) = (child, Some(parent));
        while let Some(entity) = next.take() {
            let node = self.nodes.entry(entity).or_insert_with(|| {
                let link = read(entity);
                next = link.parent;
                self.waiting.push(entity);
                // In a loop, the first new node is worked out from this.
                Node { link, chain: ParentChain::ENDLESS, children: default(), is_stale: false }
            });
            node.children.insert(child);
            child = entity;
        }
        while let Some(entity) = self.waiting.pop() {
            self.update(entity);
        }
    }

    /// Takes a child from a parent, unless it is still below that one as a node or as a member.
    fn detach(&mut self, child: Entity, parent: Entity) {
        let (mut child, mut next) = (child, Some(parent));
        while let Some(parent) = next.take() {
            let stays = self.member(child).is_some_and(|member| member.parent == parent)
                || self.link(child).is_some_and(|link| link.parent == Some(parent));
            let Some(node) = self.nodes.get_mut(&parent).filter(|_| !stays) else { return };
            node.children.remove(&child);
            if node.children.is_empty() {
                (child, next) = (parent, node.link.parent);
                self.nodes.remove(&parent);
            }
        }
    }

    /// Works out a node's chain from its parent's.
    fn update(&mut self, entity: Entity) -> &mut Node {
        let link = self.nodes[&entity].link;
        let above = link.parent.and_then(|parent| self.chain(parent));
        let chain = above.unwrap_or(&ParentChain::EMPTY).then(entity, &link);
        let node = self.nodes.get_mut(&entity).expect("it was just read");
        (node.chain, node.is_stale) = (chain, false);
        node
    }

    /// Brings the chains below the changed links up to date, and lists the members below those.
    pub(crate) fn propagate(&mut self, members: &mut Vec<Entity>) {
        // From the top down, so that each node is worked out once.
        let mut stale = mem::take(&mut self.stale);
        stale.sort_unstable_by_key(|&(depth, _)| depth);
        for (_, top) in stale.drain(..) {
            if self.nodes.get(&top).is_some_and(|node| node.is_stale) {
                self.update(top);
                if self.propagate_below(top, members) {
                    self.nodes.entry(top).and_modify(|node| node.chain = ParentChain::ENDLESS);
                    self.propagate_below(top, members);
                }
            }
        }
        self.stale = stale;
    }

    /// Returns whether `top` is below itself.
    fn propagate_below(&mut self, top: Entity, members: &mut Vec<Entity>) -> bool {
        let (mut waiting, mut is_loop) = (mem::take(&mut self.waiting), false);
        waiting.extend(&self.nodes[&top].children);
        while let Some(entity) = waiting.pop() {
            if self.members.contains_key(&entity) {
                members.push(entity);
            }
            if entity == top {
                is_loop = true;
            } else if self.nodes.contains_key(&entity) {
                waiting.extend(&self.update(entity).children);
            }
        }
        self.waiting = waiting;
        is_loop
    }

    /// Whether each node and member is a child of its parent, and each child leads back.
    pub(super) fn is_linked(&self) -> bool {
        let parents_of = |entity| {
            [self.member(entity).map(|it| it.parent), self.link(entity).and_then(|it| it.parent)]
        };
        let is_listed = |&child: &Entity| {
            let lists =
                |parent| self.nodes.get(&parent).is_some_and(|it| it.children.contains(&child));
            parents_of(child).into_iter().flatten().all(lists)
        };
        let leads_back = |(&parent, node): (&Entity, &Node)| {
            let is_own = |&child: &Entity| parents_of(child).contains(&Some(parent));
            !node.is_stale && !node.children.is_empty() && node.children.iter().all(is_own)
        };
        self.nodes.keys().chain(self.members.keys()).all(is_listed)
            && self.nodes.iter().all(leads_back)
    }
}
