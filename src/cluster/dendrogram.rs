//! A binary tree of groups over points `0..n`.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A group in a [`Dendrogram`]. Point `i` is node `i`; merges follow, lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(u32);

impl NodeId {
    /// The node with this number.
    pub fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    /// The node's place in [`Dendrogram::nodes`], and in any table with a value for each node.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Two groups becoming one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Merge {
    pub children: [NodeId; 2],
    pub height: f32,
}

/// Some merges do not join all their points into one tree.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("The stored hierarchy is damaged.")]
pub struct NotATree;

/// A hierarchy of at least one point. Only the merges are stored; the rest follows from them.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Vec<Merge>")]
pub struct Dendrogram {
    merges: Vec<Merge>,
    /// For every node but the root, which is the last.
    parents: Vec<NodeId>,
    spans: Vec<Range<u32>>,
    leaf_order: Vec<u32>,
}

impl Serialize for Dendrogram {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.merges.serialize(serializer)
    }
}

impl TryFrom<Vec<Merge>> for Dendrogram {
    type Error = NotATree;

    /// Merge `i` of `n - 1` makes node `n + i` from two earlier nodes. Heights must not fall.
    fn try_from(merges: Vec<Merge>) -> Result<Self, NotATree> {
        if !merges.is_sorted_by(|a, b| a.height <= b.height) {
            return Err(NotATree);
        }
        let points = merges.len() + 1;
        let mut parents = vec![None; 2 * merges.len()];
        let mut sizes = vec![1; points];
        for Merge { children, .. } in &merges {
            let node = NodeId::from_index(sizes.len());
            for &child in children {
                if child >= node || parents[child.index()].replace(node).is_some() {
                    return Err(NotATree);
                }
            }
            sizes.push(sizes[children[0].index()] + sizes[children[1].index()]);
        }

        let mut spans = vec![0..points as u32; sizes.len()];
        for (step, Merge { children: [left, right], .. }) in merges.iter().enumerate().rev() {
            let Range { start, end } = spans[points + step];
            let middle = start + sizes[left.index()];
            (spans[left.index()], spans[right.index()]) = (start..middle, middle..end);
        }
        let mut leaf_order = vec![0; points];
        for (point, span) in (0..).zip(&spans[..points]) {
            leaf_order[span.start as usize] = point;
        }
        Ok(Self { merges, parents: parents.into_iter().flatten().collect(), spans, leaf_order })
    }
}

impl Dendrogram {
    /// The node that holds every point.
    pub fn root(&self) -> NodeId {
        NodeId::from_index(self.parents.len())
    }

    /// The node that holds just `point`.
    pub fn leaf(&self, point: u32) -> NodeId {
        assert!((point as usize) < self.leaf_order.len());
        NodeId(point)
    }

    /// Every node, children before parents.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + use<> {
        (0..self.spans.len()).map(NodeId::from_index)
    }

    /// Nothing for a leaf.
    pub fn children(&self, node: NodeId) -> Option<[NodeId; 2]> {
        self.merge(node).map(|merge| merge.children)
    }

    /// Nothing for the root.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.parents.get(node.index()).copied()
    }

    /// The number of points in a group.
    pub fn size(&self, node: NodeId) -> usize {
        self.span(node).len()
    }

    /// The Ward distance between a group's children (for two points, Euclidean); 0 for a leaf.
    pub fn height(&self, node: NodeId) -> f32 {
        self.merge(node).map_or(0.0, |merge| merge.height)
    }

    /// All points, in an order that keeps every group together.
    pub fn leaf_order(&self) -> &[u32] {
        &self.leaf_order
    }

    /// Where a group lies in [`Self::leaf_order`].
    pub fn span(&self, node: NodeId) -> Range<usize> {
        let Range { start, end } = self.spans[node.index()];
        start as usize..end as usize
    }

    /// The points under the node.
    pub fn members(&self, node: NodeId) -> &[u32] {
        &self.leaf_order[self.span(node)]
    }

    /// Undoes the highest merges until there are `groups` groups or only single points. The groups
    /// come in leaf order.
    pub fn cut(&self, groups: usize) -> Vec<NodeId> {
        let kept = self.merges.len().saturating_sub(groups.saturating_sub(1));
        if kept == self.merges.len() {
            return vec![self.root()];
        }
        let undone = self.merges[kept..].iter().flat_map(|merge| merge.children);
        let mut cut: Vec<_> =
            undone.filter(|child| child.index() < self.leaf_order.len() + kept).collect();
        cut.sort_by_key(|&node| self.span(node).start);
        cut
    }

    fn merge(&self, node: NodeId) -> Option<&Merge> {
        node.index().checked_sub(self.leaf_order.len()).map(|step| &self.merges[step])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(pairs: impl IntoIterator<Item = [u32; 2]>) -> Result<Dendrogram, NotATree> {
        let merge = |(pair, step): ([u32; 2], u32)| Merge {
            children: pair.map(NodeId),
            height: step as f32,
        };
        pairs.into_iter().zip(1..).map(merge).collect::<Vec<_>>().try_into()
    }

    #[test]
    fn groups_are_runs_of_the_leaf_order() {
        let tree = tree([[0, 3], [1, 2], [5, 4]]).unwrap();
        assert_eq!(tree.leaf_order(), [1, 2, 0, 3]);
        assert_eq!((tree.members(NodeId(4)), tree.height(NodeId(4))), (&[0, 3][..], 1.0));
        assert_eq!((tree.parent(tree.leaf(2)), tree.parent(tree.root())), (Some(NodeId(5)), None));
        assert_eq!(tree.cut(1), [tree.root()]);
        assert_eq!(tree.cut(3), [1, 2, 4].map(NodeId));
        assert_eq!(tree.cut(99), [1, 2, 0, 3].map(NodeId));
    }

    #[test]
    fn one_point_is_a_tree() {
        let tree = tree([]).unwrap();
        assert_eq!((tree.members(tree.root()), tree.children(tree.root())), (&[0][..], None));
        assert_eq!(tree.cut(24), [tree.root()]);
    }

    #[test]
    fn a_very_deep_tree_survives_storage() {
        let points = 100_000;
        let chain = (2..points).map(|point| [points + point - 2, point]);
        let tree = tree([[0, 1]].into_iter().chain(chain)).unwrap();
        let bytes = postcard::to_stdvec(&tree).unwrap();
        assert_eq!(postcard::from_bytes::<Dendrogram>(&bytes).unwrap(), tree);
    }

    #[test]
    fn merges_that_make_no_tree_are_refused() {
        assert_eq!(tree([[0, 1], [0, 2]]), Err(NotATree));
        assert_eq!(tree([[0, 4], [1, 2]]), Err(NotATree));
    }
}
