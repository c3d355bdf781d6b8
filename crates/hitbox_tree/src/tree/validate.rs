//! A check of everything that the other operations rely on.

use super::{
    ROOT, Tree,
    node::{Entry, Place, lanes},
};

/// A broken invariant that [`Tree::validate`] found. It is a fault of this crate.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("node {node}: {fault}")]
pub struct InvalidTree {
    node: u32,
    fault: &'static str,
}

impl Tree {
    /// Checks the links, boxes, layers, counts and marks of every node.
    ///
    /// # Errors
    /// With the first fault that it finds.
    pub fn validate(&self) -> Result<(), InvalidTree> {
        let nodes = self.validate_node(ROOT, None)?;
        require(
            ROOT,
            nodes + self.free_nodes.len() == self.nodes.len(),
            "a node is lost or shared",
        )?;
        require(ROOT, self.node(ROOT).count as usize == self.len(), "an id has no lane")
    }

    /// Returns the number of nodes in the branch.
    fn validate_node(&self, index: u32, above: Option<&Entry>) -> Result<usize, InvalidTree> {
        let node = self.node(index);
        let check = |holds, fault| require(index, holds, fault);
        check(node.objects & node.branches == 0, "a lane is both object and branch")?;
        check(node.used() != 0 || index == ROOT, "it is empty")?;

        let (mut nodes, mut count) = (1, 0);
        for lane in lanes(node.used()) {
            let (entry, place) = (node.entry(lane), Place::new(index, lane));
            if entry.is_object {
                let leads_back = self.ids.place(entry.child) == Some(place);
                check(leads_back, "an object's id does not lead back to its lane")?;
                check(
                    self.outer_bounds(&entry).contains(&entry.bounds),
                    "an object is outside its padding",
                )?;
                count += 1;
            } else {
                let child = self.node(entry.child);
                check(child.parent == Some(place), "a child does not lead back to its lane")?;
                check(node.disturbed || !child.disturbed, "upkeep cannot reach a disturbed child")?;
                nodes += self.validate_node(entry.child, Some(&entry))?;
                count += child.count;
            }
            if let Some(above) = above {
                check(
                    above.bounds.contains(&self.outer_bounds(&entry)),
                    "a lane sticks out of its box",
                )?;
                check(
                    above.layers.union(entry.layers) == above.layers,
                    "a lane's layer is missing above",
                )?;
                check(above.changed || !entry.changed, "a changed lane is not marked above")?;
            }
        }
        check(count == node.count, "its count is wrong")?;
        Ok(nodes)
    }
}

fn require(node: u32, holds: bool, fault: &'static str) -> Result<(), InvalidTree> {
    if holds { Ok(()) } else { Err(InvalidTree { node, fault }) }
}
