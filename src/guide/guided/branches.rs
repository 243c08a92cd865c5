//! The branches of the tree that may be asked about, and what an answer to each would tell.

use ndarray::{Array2, Axis};

use crate::cluster::NodeId;
use crate::guide::Atlas;
use crate::math::{Packed, add_scaled, normalise};
use crate::project::ItemId;

const LEAST_SIZE: usize = 3;
/// No branch holds more than this part of the collection, since a larger one is seldom pure.
const LARGEST_PART: usize = 12;
/// Beyond this size a whole class can hide behind a page of tiles, so branches stay a smaller part.
const LARGE_SIZE: usize = 500;
const LARGEST_PART_IF_LARGE: usize = 48;
const MOST_BRANCHES: usize = 3000;
const MOST_PROBES: usize = 4096;
/// An answer is taken to tell about the nearest such part of the collection.
const REACHED_PART: usize = 16;

pub(super) struct Branch {
    pub node: NodeId,
    /// The mean cosine between two members.
    pub tightness: f32,
    /// The probes nearest to the branch's centre, each with its cosine.
    pub reach: Vec<(u32, f32)>,
}

pub(in crate::guide) struct Branches {
    /// Largest first.
    pub(super) all: Vec<Branch>,
    /// An even sample of the collection, which stands for it when gains are added up.
    pub(super) probes: Vec<ItemId>,
    /// For each item, the smallest branch that holds it, and for each branch the next larger.
    smallest: Vec<Option<u32>>,
    enclosing: Vec<Option<u32>>,
}

impl Branches {
    pub fn new(atlas: &Atlas) -> Self {
        let (tree, count) = (atlas.tree(), atlas.len());
        let most = (count / LARGEST_PART).min(LARGE_SIZE.max(count / LARGEST_PART_IF_LARGE));
        let sizes = LEAST_SIZE..=most.max(LARGEST_PART);
        let mut nodes: Vec<NodeId> =
            tree.nodes().rev().filter(|&node| sizes.contains(&tree.size(node))).collect();
        nodes.sort_by_key(|&node| std::cmp::Reverse(tree.size(node)));
        nodes.truncate(MOST_BRANCHES);

        let probe_count = count.min(MOST_PROBES);
        let probes: Vec<ItemId> = (0..probe_count)
            .map(|slot| ItemId(tree.leaf_order()[slot * count / probe_count]))
            .collect();
        let mut branches =
            Self { all: Vec::new(), probes, smallest: vec![None; count], enclosing: Vec::new() };
        let mut centres = Array2::zeros((nodes.len(), atlas.embedding().ncols()));
        for ((number, &node), centre) in (0..).zip(&nodes).zip(centres.rows_mut()) {
            let (centre, members) =
                (centre.into_slice().expect("standard layout"), tree.members(node));
            branches.enclosing.push(branches.smallest[members[0] as usize]);
            for &member in members {
                add_scaled(centre, 1.0, atlas.row(ItemId(member)));
                branches.smallest[member as usize] = Some(number);
            }
            let (length, size) = (normalise(centre), members.len() as f32);
            let tightness = (length * length - size) / (size * (size - 1.0));
            branches.all.push(Branch { node, tightness, reach: Vec::new() });
        }
        branches.find_reach(atlas, &centres);
        branches
    }

    /// The branch that stands for a group of `size` items around `typical`. A group need not be a
    /// branch itself, since the tree may have been replaced.
    pub(super) fn around(&self, atlas: &Atlas, typical: ItemId, size: usize) -> Option<&Branch> {
        let first = *self.smallest.get(typical.index())?;
        std::iter::successors(first, |&number| self.enclosing[number as usize])
            .map(|number| &self.all[number as usize])
            .reduce(
                |found, larger| if atlas.tree().size(found.node) >= size { found } else { larger },
            )
    }

    fn find_reach(&mut self, atlas: &Atlas, centres: &Array2<f32>) {
        const BATCH: usize = 256;
        let rows: Vec<usize> = self.probes.iter().map(|probe| probe.index()).collect();
        let probes = Packed::new(atlas.embedding().select(Axis(0), &rows).t());
        let reached = rows.len().div_ceil(REACHED_PART).max(rows.len().min(LARGEST_PART));
        for (branches, centres) in
            self.all.chunks_mut(BATCH).zip(centres.axis_chunks_iter(Axis(0), BATCH))
        {
            for (branch, cosines) in branches.iter_mut().zip(probes.product(centres).rows()) {
                let mut all: Vec<(u32, f32)> = (0..).zip(cosines.iter().copied()).collect();
                all.select_nth_unstable_by(reached - 1, |a, b| {
                    b.1.total_cmp(&a.1).then(a.0.cmp(&b.0))
                });
                branch.reach = all[..reached].to_vec();
                branch.reach.sort_unstable_by_key(|probe| probe.0);
            }
        }
    }
}
