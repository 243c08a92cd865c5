//! How far each group's direction of greatest variance turns from its parent's.

use std::rc::Rc;

use ndarray::ArrayView2;

use super::Dendrogram;
use crate::math::{dot, leading_direction, noise, row_slices};

/// Δ = 1 − |v_c · v_p| for every node, by [`NodeId::index`](super::NodeId::index).
///
/// It is 0 for the root, and for single or identical points, which have no direction.
pub fn structural_change(points: ArrayView2<f32>, tree: &Dendrogram) -> Vec<f32> {
    assert_eq!(points.nrows(), tree.leaf_order().len(), "the tree must be over these points");
    let points = points.as_standard_layout();
    let rows = row_slices(points.view());
    let rows: Vec<_> = tree.leaf_order().iter().map(|&point| rows[point as usize]).collect();
    let start = noise(1, points.ncols(), 0).into_raw_vec_and_offset().0;

    let mut changes = vec![0.0; tree.nodes().len()];
    let mut pending = vec![(tree.root(), None::<Rc<[f32]>>)];
    while let Some((node, parent_direction)) = pending.pop() {
        let Some(children) = tree.children(node) else { continue };
        let Some(direction) = leading_direction(&rows[tree.span(node)], &start) else { continue };
        if let Some(parent_direction) = parent_direction {
            changes[node.index()] = (1.0 - dot(&direction, &parent_direction).abs()).max(0.0);
        }
        let direction = Rc::from(direction);
        pending.extend(children.map(|child| (child, Some(Rc::clone(&direction)))));
    }
    changes
}

#[cfg(test)]
mod tests {
    use futures::executor::block_on;
    use nalgebra::{DMatrix, DVector};
    use ndarray::{Array2, Axis};

    use super::*;
    use crate::cluster::ward;
    use crate::math::LocalSearcher;

    fn dense_direction(points: &Array2<f32>, members: &[u32]) -> Option<DVector<f64>> {
        let value = |row: usize, column| f64::from(points[[members[row] as usize, column]]);
        let rows = DMatrix::from_fn(members.len(), points.ncols(), value);
        let mean = rows.row_mean();
        let centred = rows.map_with_location(|_, column, value| value - mean[column]);
        // The Gram matrix has the same eigenvalues as the covariance, and is small for most groups.
        let eigen = (&centred * centred.transpose()).symmetric_eigen();
        let (leading, variance) = eigen.eigenvalues.argmax();
        (variance > 1e-20).then(|| centred.tr_mul(&eigen.eigenvectors.column(leading)).normalize())
    }

    #[test]
    fn agrees_with_a_dense_solver() {
        let repeated: Vec<usize> = (0..60).map(|row| row * row % 17).collect();
        for points in [
            noise(1, 4, 1),
            noise(30, 1, 2),
            noise(80, 3, 3),
            noise(130, 128, 4),
            noise(60, 512, 5) * 0.01 + 0.05,
            noise(40, 20, 6) * 1e-3 + 1.0,
            noise(17, 9, 7).select(Axis(0), &repeated),
            Array2::from_elem((9, 5), 0.1),
        ] {
            let (tree, _) = block_on(ward(points.view(), &LocalSearcher, |_| {}));
            let changes = structural_change(points.view(), &tree);
            let directions: Vec<_> =
                tree.nodes().map(|node| dense_direction(&points, tree.members(node))).collect();
            for node in tree.nodes() {
                let found = changes[node.index()];
                match (&directions[node.index()], tree.parent(node)) {
                    (Some(own), Some(parent)) => {
                        let cosine = own.dot(directions[parent.index()].as_ref().unwrap());
                        let expected = 1.0 - cosine.abs() as f32;
                        assert!((found - expected).abs() < 1e-3, "{found} for {expected}");
                    }
                    _ => assert_eq!(found, 0.0),
                }
            }
        }
    }
}
