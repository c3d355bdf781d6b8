//! Sorts members and their pairs into islands, which share no pair and no hitbox.

use super::{groups::Groups, member::Member};
use crate::buffers::recycle;

/// The islands of one round.
#[derive(Default)]
pub struct Partition {
    /// A union-find forest, in which a parent comes before its children. An island is named by its root.
    parents: Vec<u32>,
    /// Each member's place in its island.
    places: Vec<u32>,
    members: Groups<u32>,
    pairs: Groups<[u32; 2]>,
    /// If all are one island, the number of its pairs, which are then not copied.
    whole: Option<usize>,
    /// The islands that have more than one member.
    shared: Vec<u32>,
    unsolved: Vec<u32>,
}

impl Partition {
    /// Starts anew. The pairs are places among the members.
    pub fn build(&mut self, members: &[Member], pairs: &[[u32; 2]]) {
        self.whole = None;
        recycle(&mut self.parents);
        self.parents.extend(members.iter().zip(0..).map(|(member, index)| index - member.part));
        let parents = &mut self.parents[..];
        for &[a, b] in pairs {
            if parents[a as usize] != parents[b as usize] {
                let (a, b) = (root(parents, a), root(parents, b));
                parents[a.max(b) as usize] = a.min(b);
            }
        }
        for index in 0..parents.len() {
            parents[index] = parents[parents[index] as usize];
        }

        let Self { parents: roots, places, shared, unsolved, .. } = self;
        recycle(shared);
        recycle(unsolved);
        // A crowd is often one island of all the members, whose pairs then need no new places.
        if members.len() > 1 && roots.iter().all(|&root| root == 0) {
            shared.push(0);
            unsolved.extend(members.iter().any(|member| member.is_unsolved).then_some(0));
            self.members.set_first(members.len(), 0..members.len() as u32);
            self.pairs = Groups::default();
            self.whole = Some(pairs.len());
            return;
        }
        self.members.fill(members.len(), roots.iter().copied().zip(0..));
        places.resize(members.len(), 0);
        for island in 0..members.len() as u32 {
            let own = self.members.get(island);
            if own.len() > 1 {
                shared.push(island);
                own.iter().zip(0..).for_each(|(&index, place)| places[index as usize] = place);
            }
            if own.iter().any(|&index| members[index as usize].is_unsolved) {
                unsolved.push(island);
            }
        }
        let placed =
            |&pair: &[u32; 2]| (roots[pair[0] as usize], pair.map(|it| places[it as usize]));
        self.pairs.fill(members.len(), pairs.iter().map(placed));
    }

    /// The islands that have pairs, solved or not.
    pub fn paired(&self) -> impl Iterator<Item = u32> {
        let has_pairs = |&it: &u32| self.whole.unwrap_or_else(|| self.pairs.get(it).len()) > 0;
        self.shared.iter().copied().filter(has_pairs)
    }

    /// The islands in which any member is unsolved.
    pub fn unsolved(&self) -> &[u32] {
        &self.unsolved
    }

    /// An island's members, in the order of the whole list.
    pub fn members(&self, island: u32) -> &[u32] {
        self.members.get(island)
    }

    /// The number of members in the island of one.
    pub fn size_around(&self, member: u32) -> usize {
        self.members(self.parents[member as usize]).len()
    }

    /// An island's pairs, as places among its members. `all` begins with those that it was built from.
    pub fn pairs<'a>(&'a self, island: u32, all: &'a [[u32; 2]]) -> &'a [[u32; 2]] {
        self.whole.map_or_else(|| self.pairs.get(island), |count| &all[..count])
    }
}

#[inline(always)]
fn root(parents: &mut [u32], mut index: u32) -> u32 {
    while parents[index as usize] != index {
        let grandparent = parents[parents[index as usize] as usize];
        parents[index as usize] = grandparent;
        index = grandparent;
    }
    index
}
