//! Ward by kodama, on the matrix of all distances.

use ndarray::ArrayView2;

use crate::cluster::{Merge, NodeId};
use crate::math::{product, row_slices, squared_distance};

/// Below this share of the points' squared lengths, the product has too few digits of a distance.
const CLOSE: f32 = 0.05;

pub fn merges(points: ArrayView2<f32>) -> Vec<Merge> {
    let rows = row_slices(points);
    let count = rows.len();
    let products = product(points, points.t());
    let norms = products.diag().to_vec();
    let mut distances = Vec::with_capacity(count * (count - 1) / 2);
    for a in 0..count {
        distances.extend((a + 1..count).map(|b| {
            let squared = norms[a] + norms[b] - 2.0 * products[[a, b]];
            let close = squared <= CLOSE * (norms[a] + norms[b]);
            if close { squared_distance(rows[a], rows[b]) } else { squared }.sqrt()
        }));
    }
    let linkage = kodama::linkage(&mut distances, count, kodama::Method::Ward);
    let merge = |step: &kodama::Step<f32>| Merge {
        children: [step.cluster1, step.cluster2].map(NodeId::from_index),
        height: step.dissimilarity,
    };
    linkage.steps().iter().map(merge).collect()
}
