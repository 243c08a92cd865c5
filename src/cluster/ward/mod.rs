//! Ward's hierarchy: always merge the two clusters whose union adds the least squared error.

mod candidates;
mod forest;
mod matrix;

use ndarray::ArrayView2;

use super::Dendrogram;
use crate::math::{Neighbours, Searcher, nearest_neighbours};

/// Up to here, holding every distance is the faster way.
const MOST_POINTS_FOR_MATRIX: usize = 1000;
/// Candidates that a search finds for each cluster.
const LIST_LENGTH: usize = 16;
/// The share of the time that the first search takes, roughly.
const FIRST_SEARCH_SHARE: f32 = 0.6;

/// The exact Ward hierarchy of the rows of `points`, of which there must be at least one, and each
/// row's nearest neighbours, which it starts from.
///
/// `progress` is told a fraction that rises to 1. Dropping the future cancels the work.
pub async fn ward(
    points: ArrayView2<'_, f32>,
    searcher: &impl Searcher,
    mut progress: impl FnMut(f32),
) -> (Dendrogram, Neighbours) {
    assert!(!points.is_empty(), "a hierarchy needs a point");
    assert!(points.iter().all(|value| value.is_finite()), "features must be finite");
    let points = points.as_standard_layout();
    let searching = |done| progress(FIRST_SEARCH_SHARE * done);
    let neighbours = nearest_neighbours(points.view(), LIST_LENGTH, searcher, searching).await;
    let merges = if points.nrows() <= MOST_POINTS_FOR_MATRIX {
        matrix::merges(points.view())
    } else {
        let merging = |done| progress(FIRST_SEARCH_SHARE + (1.0 - FIRST_SEARCH_SHARE) * done);
        candidates::merges(points.view(), &neighbours, searcher, merging).await
    };
    progress(1.0);
    (merges.try_into().expect("Ward's merges make a tree"), neighbours)
}

#[cfg(test)]
mod tests;
