//! All touching pairs, from one traversal of a tree against itself or another.
//!
//! Two nodes are compared into a matrix of 64 bits, a row for each lane of the first. Only then are
//! the hits followed, which keeps the unpredictable branches out of the SIMD loop.

use std::{array, ops::ControlFlow};

use super::{
    ROOT, Tree,
    node::{Node, WIDTH, lanes},
};

/// What a callback may return: `()` to go on, or a [`ControlFlow`] to be able to stop.
pub trait Flow: Sealed {}

impl<T: Sealed> Flow for T {}

pub trait Sealed {
    #[doc(hidden)]
    fn into_flow(self) -> ControlFlow<()>;
}

impl Sealed for () {
    #[inline]
    fn into_flow(self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

impl Sealed for ControlFlow<()> {
    #[inline]
    fn into_flow(self) -> ControlFlow<()> {
        self
    }
}

/// The pairs of objects whose bounds [touch](crate::Bounds::touches) and whose
/// [layers](crate::Layers) agree. Nothing is searched until [`for_each`](Self::for_each).
#[derive(Clone, Copy, Debug)]
#[must_use = "call `for_each` to find the pairs"]
pub struct Pairs<'a> {
    first: &'a Tree,
    second: Option<&'a Tree>,
    only_changed: bool,
    /// The part of the search to run, as lanes of the first tree's upper nodes.
    share: u8,
}

impl Tree {
    /// The pairs within this tree, each once.
    pub fn pairs(&self) -> Pairs<'_> {
        Pairs { first: self, second: None, only_changed: false, share: u8::MAX }
    }

    /// The pairs of an object of this tree, which comes first, and one of `other`.
    pub fn pairs_with<'a>(&'a self, other: &'a Tree) -> Pairs<'a> {
        Pairs { second: Some(other), ..self.pairs() }
    }
}

impl Pairs<'_> {
    /// Leaves out the pairs in which neither object was inserted, moved or given new layers since
    /// [`Tree::clear_changes`]. For a caller who keeps those, cost follows what changed.
    pub fn changed(self) -> Self {
        Self { only_changed: true, ..self }
    }

    /// Divides the search into parts that threads can run side by side. Each pair is in one part.
    #[doc(hidden)]
    pub fn split(self) -> [Self; 8] {
        array::from_fn(|lane| Self { share: self.share & 1 << lane, ..self })
    }

    /// Calls `found` with the ids of each pair. It allocates nothing.
    pub fn for_each<F: Flow>(self, mut found: impl FnMut(u32, u32) -> F) {
        self.run(|a, b| found(a, b).into_flow());
    }

    /// How many times the search tests a box against a node. It is for this project's tests.
    #[doc(hidden)]
    pub fn node_tests(self) -> usize {
        self.run(|_, _| ControlFlow::Continue(()))
    }

    fn run(self, found: impl FnMut(u32, u32) -> ControlFlow<()>) -> usize {
        if self.first.all_rectangles || self.second.is_some_and(|tree| tree.all_rectangles) {
            self.search::<2>(found)
        } else {
            self.search::<3>(found)
        }
    }

    fn search<const AXES: usize>(self, found: impl FnMut(u32, u32) -> ControlFlow<()>) -> usize {
        let mut search = Search::<_, AXES> {
            trees: [self.first, self.second.unwrap_or(self.first)],
            always: if self.only_changed { 0 } else { u8::MAX },
            found,
            tests: 0,
        };
        let root = self.first.node(ROOT);
        let _ = match self.second {
            Some(second) => search.between(root, root.used() & self.share, second.node(ROOT)),
            None => search.within(root, self.share, true),
        };
        search.tests
    }
}

/// `AXES` is 2 where z cannot tell any two boxes apart.
struct Search<'a, F, const AXES: usize> {
    trees: [&'a Tree; 2],
    /// The lanes that count as changed whether they are or not.
    always: u8,
    found: F,
    tests: usize,
}

impl<F: FnMut(u32, u32) -> ControlFlow<()>, const AXES: usize> Search<'_, F, AXES> {
    /// The pairs below a node's lanes in `share`, and between those and later lanes. A root may have
    /// few lanes of unequal size, so the pairs below it are shared by the lanes of its children.
    fn within(&mut self, node: &Node, share: u8, is_root: bool) -> ControlFlow<()> {
        let (own, below) = if is_root { (u8::MAX, share) } else { (share, u8::MAX) };
        let branches = own & node.branches & (node.changed | self.always);
        self.trees[0].preload(node, branches);
        for lane in lanes(branches) {
            if node.layers[lane].meets(node.layers[lane]) {
                self.within(self.trees[0].node(node.children[lane]), below, false)?;
            }
        }
        // Two boxes touch if each starts before the other ends. Half of that test, and its mirror
        // image, give the whole.
        self.tests += WIDTH / 2;
        let half = u64::from_le_bytes(array::from_fn(|lane| node.ending_after::<AXES>(lane)));
        let used = rows(share & node.used()) & columns(node.used());
        self.follow(node, node, half & transposed(half) & used & ABOVE_DIAGONAL)
    }

    /// The pairs between some lanes of `a` and all of `b`.
    fn between(&mut self, a: &Node, from_a: u8, b: &Node) -> ControlFlow<()> {
        let wanted = if b.changed | self.always == 0 { a.changed } else { u8::MAX };
        let mut hits = 0;
        for lane in lanes(from_a & wanted) {
            hits |= u64::from(self.test(a, lane, b)) << (lane * WIDTH);
        }
        self.follow(a, b, hits)
    }

    /// The lanes of `b` that touch one lane of `a`.
    #[inline(always)]
    fn test(&mut self, a: &Node, lane: usize, b: &Node) -> u8 {
        self.tests += 1;
        b.touching::<AXES>(&a.bounds(lane % WIDTH))
    }

    #[inline(always)]
    fn follow(&mut self, a: &Node, b: &Node, hits: u64) -> ControlFlow<()> {
        let hits = hits & (rows(a.changed | self.always) | columns(b.changed));
        let objects = rows(a.objects) & columns(b.objects);
        for (i, j) in cells(hits & objects) {
            if a.layers[i].meets(b.layers[j]) {
                (self.found)(a.children[i], b.children[j])?;
            }
        }
        if hits & !objects == 0 {
            ControlFlow::Continue(())
        } else {
            self.descend(a, b, hits & !objects)
        }
    }

    /// Follows the hits in which at least one side is a branch.
    fn descend(&mut self, a: &Node, b: &Node, hits: u64) -> ControlFlow<()> {
        for (i, j) in cells(hits).filter(|&(i, j)| a.layers[i].meets(b.layers[j])) {
            if a.holds_object(i) {
                self.between(a, 1 << i, self.trees[1].node(b.children[j]))?;
                continue;
            }
            let below = self.trees[0].node(a.children[i]);
            let near = self.test(b, j, below);
            if b.holds_object(j) {
                self.follow(below, b, rows(near) & columns(1 << j))?;
            } else if near != 0 {
                self.between(below, near, self.trees[1].node(b.children[j]))?;
            }
        }
        ControlFlow::Continue(())
    }
}

/// The cells whose column is after their row.
const ABOVE_DIAGONAL: u64 = 0x0080_c0e0_f0f8_fcfe;

/// The row and column of each set bit.
#[inline]
fn cells(matrix: u64) -> impl Iterator<Item = (usize, usize)> {
    lanes(matrix).map(|bit| (bit / WIDTH % WIDTH, bit % WIDTH))
}

/// Mirrors a matrix in its diagonal, by swapping blocks of 1, 2 and then 4 cells a side.
#[inline]
fn transposed(matrix: u64) -> u64 {
    let swaps = [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)];
    swaps.into_iter().fold(matrix, |matrix, (distance, blocks): (u32, u64)| {
        let differing = (matrix ^ matrix >> distance) & blocks;
        matrix ^ differing ^ differing << distance
    })
}

/// The matrix in which these rows are full.
#[inline]
fn rows(mask: u8) -> u64 {
    const ROWS: [u64; 256] = {
        let (mut table, mut mask) = ([0; 256], 1_usize);
        while mask < 256 {
            table[mask] = table[mask & (mask - 1)] | 0xff << (mask.trailing_zeros() * WIDTH as u32);
            mask += 1;
        }
        table
    };
    ROWS[usize::from(mask)]
}

/// The matrix in which these columns are full.
#[inline]
fn columns(mask: u8) -> u64 {
    u64::from_ne_bytes([mask; WIDTH])
}
