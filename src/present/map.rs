//! The hierarchy as a mosaic.
//!
//! The tree's leaves are laid in order along a Hilbert curve, generalised to any rectangle as Jakub
//! Červený showed. So every image gets a square of one size, and every branch is one patch.

use std::ops::Range;

use crate::cluster::{Dendrogram, NodeId};
use crate::project::{ItemId, ItemSet};

/// A column and a row.
pub type Cell = [usize; 2];

/// The hierarchy laid out on a grid, so that each branch is one patch.
pub struct Map {
    tree: Dendrogram,
    columns: usize,
    rows: usize,
    /// The places in the tree's leaf order whose items have not been removed.
    present: Vec<u32>,
    /// For each cell, row by row, its number along the curve.
    turns: Vec<u32>,
}

impl Map {
    /// `aspect` is the width over the height of the room that it should fill.
    pub fn new(tree: Dendrogram, removed: &ItemSet, aspect: f64) -> Self {
        let leaves = (0..).zip(tree.leaf_order());
        let present = Vec::from_iter(
            leaves.filter(|leaf| !removed.contains(ItemId(*leaf.1))).map(|leaf| leaf.0),
        );
        let count = present.len().max(1);
        let rows = ((count as f64 / aspect).sqrt().round() as usize).min(count).max(1);
        let columns = count.div_ceil(rows);
        let mut turns = vec![0; columns * rows];
        let mut next = 0;
        let whole = [
            Side { step: [1, 0], length: columns as i32 },
            Side { step: [0, 1], length: rows as i32 },
        ];
        trace([0, 0], whole, &mut |[column, row]| {
            turns[row as usize * columns + column as usize] = next;
            next += 1;
        });
        Self { tree, columns, rows, present, turns }
    }

    /// The hierarchy.
    pub fn tree(&self) -> &Dendrogram {
        &self.tree
    }

    /// Columns and rows.
    pub fn size(&self) -> Cell {
        [self.columns, self.rows]
    }

    /// The place in the tree's leaf order that stands for a square block of cells: the one nearest
    /// its middle, or its corner where the middle is bare.
    pub fn place_of_block(&self, [column, row]: Cell, side: usize) -> Option<usize> {
        if column >= self.columns || row >= self.rows {
            return None;
        }
        let middle =
            [(column + side / 2).min(self.columns - 1), (row + side / 2).min(self.rows - 1)];
        ([middle, [column, row]].into_iter())
            .find_map(|[column, row]| {
                self.present.get(self.turns[row * self.columns + column] as usize)
            })
            .map(|&place| place as usize)
    }

    /// The item at this place in the order of the leaves.
    pub fn item(&self, place: usize) -> ItemId {
        ItemId(self.tree.leaf_order()[place])
    }

    /// The branches that hold a place, from the root down to the image itself.
    pub fn branches_at(&self, place: usize) -> Vec<NodeId> {
        let below = |&node: &NodeId| {
            self.tree.children(node)?.into_iter().find(|&child| self.span(child).contains(&place))
        };
        std::iter::successors(Some(self.tree.root()), below).collect()
    }

    /// The branches from the root down to `place`, and the depth of the smallest one that holds
    /// `items` or more.
    pub fn choose_branch(&self, place: usize, items: usize) -> (Vec<NodeId>, usize) {
        /// A click on a single picture takes in this many, since a branch is what it is for.
        const LEAST_BRANCH: usize = 12;
        let path = self.branches_at(place);
        let is_enough =
            |&node: &NodeId| self.items_in(self.span(node)).len() >= items.max(LEAST_BRANCH);
        let depth = path.iter().rposition(is_enough).unwrap_or(0);
        (path, depth)
    }

    /// The places of a branch's items.
    pub fn span(&self, branch: NodeId) -> Range<usize> {
        self.tree.span(branch)
    }

    /// The items of a run of places that are on the map.
    pub fn items_in(&self, span: Range<usize>) -> impl ExactSizeIterator<Item = ItemId> {
        let [start, end] = [span.start, span.end]
            .map(|edge| self.present.partition_point(|&it| (it as usize) < edge));
        self.present[start..end].iter().map(|&place| self.item(place as usize))
    }
}

#[derive(Clone, Copy)]
struct Side {
    step: [i32; 2],
    length: i32,
}

impl Side {
    fn resized(self, length: i32) -> Self {
        Self { length, ..self }
    }

    fn reversed(self) -> Self {
        Self { step: self.step.map(|part| -part), ..self }
    }

    fn walk(self, from: [i32; 2], steps: i32) -> [i32; 2] {
        [from[0] + self.step[0] * steps, from[1] + self.step[1] * steps]
    }
}

/// Visits a rectangle's cells, from its corner `start` to the far end of the side `along`.
fn trace(start: [i32; 2], [along, across]: [Side; 2], visit: &mut impl FnMut([i32; 2])) {
    // An even first part lets its curve end beside the start of the next.
    let even_half =
        |side: Side| side.length / 2 + i32::from(side.length > 2) * (side.length / 2 % 2);
    if across.length == 1 || along.length == 1 {
        let line = if across.length == 1 { along } else { across };
        (0..line.length).for_each(|steps| visit(line.walk(start, steps)));
    } else if 2 * along.length > 3 * across.length {
        let half = even_half(along);
        trace(start, [along.resized(half), across], visit);
        trace(along.walk(start, half), [along.resized(along.length - half), across], visit);
    } else {
        let (low, near) = (even_half(across), along.length / 2);
        trace(start, [across.resized(low), along.resized(near)], visit);
        trace(across.walk(start, low), [along, across.resized(across.length - low)], visit);
        let turn = across.walk(along.walk(start, along.length - 1), low - 1);
        let back = [across.reversed().resized(low), along.reversed().resized(along.length - near)];
        trace(turn, back, visit);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn removed_images_leave_no_holes() {
        let tree = crate::guide::testing::clouds(&[10, 10], 1.0).0.atlas().tree().clone();
        let map = Map::new(tree, &(0..8).map(ItemId).collect(), 4.0 / 3.0);
        let cells = (0..4).flat_map(|column| (0..3).map(move |row| [column, row]));
        let shown: ItemSet =
            cells.map(|cell| map.item(map.place_of_block(cell, 1).unwrap())).collect();
        assert_eq!((map.size(), shown), ([4, 3], (8..20).map(ItemId).collect()));
    }

    proptest! {
        #[test]
        fn the_curve_visits_every_cell_once_and_never_jumps(columns in 1..60, rows in 1..40) {
            let mut path = Vec::new();
            let whole = [Side { step: [1, 0], length: columns }, Side { step: [0, 1], length: rows }];
            trace([0, 0], whole, &mut |cell| path.push(cell));
            let cells: BTreeSet<[i32; 2]> = (0..columns).flat_map(|x| (0..rows).map(move |y| [x, y])).collect();
            prop_assert_eq!(path.len(), cells.len());
            prop_assert_eq!(path.iter().copied().collect::<BTreeSet<_>>(), cells);
            for pair in path.windows(2) {
                prop_assert!((0..2).all(|axis| pair[0][axis].abs_diff(pair[1][axis]) <= 1));
            }
        }
    }
}
