//! Clusters part of the way to one tree, each known by its centroid and size alone.

use std::collections::VecDeque;

use ndarray::ArrayView2;

use crate::cluster::{Merge, NodeId};
use crate::math::{SearchRequest, squared_distance, ward_cost, ward_share};

/// A cluster, present or past. Points come first, then merges in the order in which they were made.
pub type Cluster = usize;

pub struct Forest {
    width: usize,
    /// One row for each point. A merged cluster takes over the row of its first child.
    centroids: Vec<f32>,
    nodes: Vec<ForestNode>,
    merges: Vec<Merge>,
}

#[derive(Clone, Copy)]
struct ForestNode {
    row: u32,
    size: u32,
    /// A later cluster that contains this one, or itself while it is present.
    within: u32,
    height: f32,
}

impl Forest {
    /// Every point on its own, except that identical points are already joined.
    pub fn new(points: ArrayView2<f32>) -> Self {
        let leaf = |point| ForestNode { row: point, size: 1, within: point, height: 0.0 };
        let mut forest = Self {
            width: points.ncols(),
            centroids: points.iter().copied().collect(),
            nodes: (0..points.nrows() as u32).map(leaf).collect(),
            merges: Vec::with_capacity(points.nrows()),
        };
        let rows = crate::math::row_slices(points);
        let mut order: Vec<Cluster> = (0..rows.len()).collect();
        order.sort_by(|&a, &b| rows[a].partial_cmp(rows[b]).expect("features are finite"));
        for identical in order.chunk_by(|&a, &b| rows[a] == rows[b]) {
            // Taking turns keeps the subtree shallow.
            let mut queue = VecDeque::from(identical.to_vec());
            while let (Some(a), Some(b)) = (queue.pop_front(), queue.pop_front()) {
                queue.push_back(forest.merge(a, b, 0.0));
            }
        }
        forest
    }

    /// How many clusters there have been.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn is_present(&self, cluster: Cluster) -> bool {
        self.nodes[cluster].within as usize == cluster
    }

    pub fn size(&self, cluster: Cluster) -> u32 {
        self.nodes[cluster].size
    }

    /// The present cluster that contains `cluster`.
    pub fn find(&mut self, mut cluster: Cluster) -> Cluster {
        while !self.is_present(cluster) {
            let above = self.nodes[self.nodes[cluster].within as usize].within;
            self.nodes[cluster].within = above;
            cluster = above as usize;
        }
        cluster
    }

    /// The same number, to the last bit, that a search gives for this pair.
    pub fn cost(&self, a: Cluster, b: Cluster) -> f32 {
        let squared = squared_distance(self.centroid(a), self.centroid(b));
        ward_cost(squared, ward_share(self.size(a)), ward_share(self.size(b)))
    }

    pub fn merge(&mut self, a: Cluster, b: Cluster, cost: f32) -> Cluster {
        let (first, second, merged) = (self.nodes[a], self.nodes[b], self.len());
        let size = first.size + second.size;
        let pull = second.size as f32 / size as f32;
        let rows = [first, second].map(|node| node.row as usize * self.width);
        let [kept, other] = (self.centroids)
            .get_disjoint_mut(rows.map(|start| start..start + self.width))
            .expect("two different clusters");
        kept.iter_mut().zip(other).for_each(|(kept, other)| *kept += pull * (*other - *kept));

        // Rounding must not put a merge below its children.
        let height = cost.sqrt().max(first.height).max(second.height);
        let within = merged as u32;
        (self.nodes[a].within, self.nodes[b].within) = (within, within);
        self.nodes.push(ForestNode { row: first.row, size, within, height });
        self.merges.push(Merge { children: [a, b].map(NodeId::from_index), height });
        merged
    }

    /// A search among `clusters` for the `k` nearest to each of the first `queries`.
    pub fn request(&self, clusters: &[Cluster], queries: usize, k: usize) -> SearchRequest {
        let centroids: Vec<_> = clusters.iter().map(|&cluster| self.centroid(cluster)).collect();
        SearchRequest {
            points: centroids.concat(),
            ids: clusters.iter().map(|&cluster| cluster as u32).collect(),
            sizes: Some(clusters.iter().map(|&cluster| self.size(cluster)).collect()),
            queries,
            k,
        }
    }

    /// The merges as Ward's greedy rule would have ordered and numbered them.
    pub fn into_sorted_merges(self) -> Vec<Merge> {
        let points = self.len() - self.merges.len();
        let mut order: Vec<usize> = (0..self.merges.len()).collect();
        // Stable, so children stay before parents of the same height.
        order.sort_by(|&a, &b| self.merges[a].height.total_cmp(&self.merges[b].height));
        let mut renamed: Vec<_> = (0..self.len()).map(NodeId::from_index).collect();
        for (rank, &step) in order.iter().enumerate() {
            renamed[points + step] = NodeId::from_index(points + rank);
        }
        let sorted = order.iter().map(|&step| {
            let Merge { children, height } = self.merges[step];
            let [a, b] = children.map(|child| renamed[child.index()]);
            Merge { children: [a.min(b), a.max(b)], height }
        });
        sorted.collect()
    }

    fn centroid(&self, cluster: Cluster) -> &[f32] {
        &self.centroids[self.nodes[cluster].row as usize * self.width..][..self.width]
    }
}
