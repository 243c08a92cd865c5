//! Ward's hierarchy: always merge the two clusters whose union adds the least squared error.

mod candidates;
mod forest;
mod matrix;

use ndarray::ArrayView2;

use super::Dendrogram;
use crate::math::Searcher;

/// Up to here, holding every distance is the faster way.
const MOST_POINTS_FOR_MATRIX: usize = 1000;

/// The exact Ward hierarchy of the rows of `points`, of which there must be at least one.
///
/// `progress` is told a fraction that rises to 1. Dropping the future cancels the work.
pub async fn ward(
    points: ArrayView2<'_, f32>,
    searcher: &impl Searcher,
    mut progress: impl FnMut(f32),
) -> Dendrogram {
    assert!(!points.is_empty(), "a hierarchy needs a point");
    assert!(points.iter().all(|value| value.is_finite()), "features must be finite");
    let points = points.as_standard_layout();
    let merges = if points.nrows() <= MOST_POINTS_FOR_MATRIX {
        matrix::merges(points.view())
    } else {
        candidates::merges(points.view(), candidates::LIST_LENGTH, searcher, &mut progress).await
    };
    progress(1.0);
    merges.try_into().expect("Ward's merges make a tree")
}

#[cfg(test)]
mod tests;
