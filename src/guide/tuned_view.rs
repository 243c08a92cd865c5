//! The tuned networks' features as a last view of the items.

use ndarray::{Array2, ArrayView2, Axis, s};
use serde::{Deserialize, Serialize};

use crate::math::{Reduction, nearest_rotation, product};
use crate::project::ItemId;

/// The reduced features that one tuned network has given some items.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TunedRows {
    pub items: Vec<ItemId>,
    /// One for each.
    pub rows: Array2<f32>,
}

impl TunedRows {
    /// Reduces features that are all in memory.
    pub fn reducing(items: Vec<ItemId>, features: ArrayView2<f32>) -> Self {
        let sample = features.select(Axis(0), &Reduction::sample_rows(items.len()));
        Self { items, rows: Reduction::fit(sample.view()).apply(features) }
    }
}

/// Each network's rows in one table, with zeros for any item that has none.
///
/// Each network's features lie along axes of its own, so its rows are turned to agree with the
/// embedding's. Fitting them to each other would be closer, but on labelled images that lets the
/// network that knows the label speak for the other.
pub(super) fn aligned(embedding: ArrayView2<f32>, parts: &[TunedRows]) -> Array2<f32> {
    let width = parts.iter().map(|part| part.rows.ncols()).max().unwrap_or(1);
    let targets = embedding.slice(s![.., ..width.min(embedding.ncols())]);
    let mut table = Array2::zeros((embedding.nrows(), width));
    for TunedRows { items, rows } in parts {
        let covered = items.iter().map(|item| item.index()).enumerate();
        let (places, items): (Vec<_>, Vec<_>) = covered.filter(|it| it.1 < table.nrows()).unzip();
        let rows = rows.select(Axis(0), &places);
        let rotation = nearest_rotation(rows.view(), targets.select(Axis(0), &items).view(), width);
        for (&item, row) in items.iter().zip(product(rows.view(), rotation.view()).rows()) {
            table.row_mut(item).assign(&row);
        }
    }
    table
}

/// Which tuning's features to use, and how much they count.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct TunedFeatures {
    /// Each tuning of a project has the next number.
    pub number: u32,
    /// Their part of the squared length of a row of the embedding.
    pub share: f32,
}

/// What an atlas knows of those columns of its embedding.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct TunedView {
    pub(super) features: TunedFeatures,
    pub(super) first_column: usize,
}

impl TunedView {
    /// The embedding with the tuned features beside it.
    pub fn widen(
        embedding: ArrayView2<f32>,
        parts: &[TunedRows],
        features: TunedFeatures,
    ) -> (Array2<f32>, Self) {
        let ((rows, first_column), reduced) = (embedding.dim(), aligned(embedding, parts));
        let mut wide = Array2::zeros((rows, first_column + reduced.ncols()));
        wide.slice_mut(s![.., ..first_column])
            .scaled_add((1.0 - features.share).sqrt(), &embedding);
        wide.slice_mut(s![.., first_column..]).scaled_add(features.share.sqrt(), &reduced);
        (wide, Self { features, first_column })
    }
}
