//! SigLIP's features as a second view of the items, beside the chosen network's.
//!
//! An item that SigLIP has not seen yet gets what its first view foretells. So a few hundred rows
//! are enough to carry the labels' names to a whole collection.

use std::collections::BTreeMap;

use ndarray::{Array1, Array2, ArrayView2, Axis, aview1, s};
use serde::{Deserialize, Serialize};

use super::Question;
use crate::learn::{PromptAxis, View};
use crate::math::{Reduction, product, ridge};
use crate::project::{ItemId, ItemSet};
use crate::vision::Vocabulary;

/// SigLIP's part of the squared length of a row of the embedding.
const CLOSER_SHARE: f32 = 0.7;
const FIRST_SHARE: f32 = 1.0 - CLOSER_SHARE;
/// The ridges of the two regressions. The first has few rows to go by, and the second is nearly exact.
const FORETELLING_PENALTY: f32 = 0.3;
const READOUT_PENALTY: f32 = 0.01;
/// A name is suggested if it is the best for this share of a page's tiles.
const CLEAR_SHARE: f32 = 0.7;

/// What an atlas knows of SigLIP's columns of its embedding.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CloserView {
    /// How many rows of features it was made of.
    pub(super) rows: usize,
    described: ItemSet,
    first_column: usize,
    /// With the mean, takes those columns back to the features.
    readout: Array2<f32>,
    mean: Array1<f32>,
    /// The items that each word of the vocabulary fits best.
    words: BTreeMap<String, ItemSet>,
}

impl CloserView {
    /// In an embedding of which the tuned features leave this share.
    pub(super) fn view(&self, untuned_share: f32) -> View {
        let columns = self.first_column..self.first_column + self.readout.nrows();
        View { columns, share: CLOSER_SHARE * untuned_share }
    }

    /// A prompt's meaning in those columns.
    pub(super) fn axis(&self, meaning: &[f32], untuned_share: f32) -> PromptAxis {
        let meaning = aview1(meaning);
        PromptAxis {
            columns: self.view(untuned_share).columns,
            slopes: (self.readout.dot(&meaning) / untuned_share.sqrt()).to_vec(),
            offset: self.mean.dot(&meaning),
        }
    }

    /// The word that clearly fits the question's tiles, if one does.
    pub(super) fn suggested_name(&self, question: &Question) -> Option<&str> {
        let tiles: ItemSet = question.shown().filter(|&it| self.described.contains(it)).collect();
        let least = (CLEAR_SHARE * tiles.len() as f32).max(question.tiles.len().min(4) as f32);
        let found = self.words.iter().find(|(_, items)| items.overlap(&tiles) as f32 >= least);
        found.map(|(word, _)| word.as_str())
    }
}

/// Widens an embedding by SigLIP's features, which need never be in memory all at once.
pub struct CloserViewBuilder {
    embedding: Array2<f32>,
    reduction: Reduction,
    view: CloserView,
}

impl CloserViewBuilder {
    /// `sample` has the features of the `sampled` items, of which there is at least one.
    pub fn new(first_view: Array2<f32>, sampled: &[ItemId], sample: ArrayView2<f32>) -> Self {
        let reduction = Reduction::fit(sample);
        let reduced = reduction.apply(sample) * CLOSER_SHARE.sqrt();
        let mean = sample.mean_axis(Axis(0)).expect("the sample has a row");
        let readout = ridge(reduced.view(), (&sample - &mean).view(), READOUT_PENALTY);

        // An early grouping may cover fewer items than SigLIP has seen.
        let covered = sampled.iter().map(|item| item.index()).enumerate();
        let (places, items): (Vec<_>, Vec<_>) =
            covered.filter(|it| it.1 < first_view.nrows()).unzip();
        let (known, wanted) =
            (first_view.select(Axis(0), &items), reduced.select(Axis(0), &places));
        let foretold = product(
            first_view.view(),
            ridge(known.view(), wanted.view(), FORETELLING_PENALTY).view(),
        );

        let first_column = first_view.ncols();
        let mut embedding = Array2::zeros((first_view.nrows(), first_column + foretold.ncols()));
        embedding.slice_mut(s![.., ..first_column]).scaled_add(FIRST_SHARE.sqrt(), &first_view);
        embedding.slice_mut(s![.., first_column..]).assign(&foretold);
        let (described, words) = Default::default();
        let view = CloserView { rows: 0, described, first_column, readout, mean, words };
        Self { embedding, reduction, view }
    }

    /// Takes the features of some items, one row each.
    pub fn add(
        &mut self,
        items: &[ItemId],
        rows: ArrayView2<f32>,
        vocabulary: Option<&Vocabulary>,
    ) {
        let Self { embedding, view, .. } = self;
        view.rows += items.len();
        let reduced = self.reduction.apply(rows) * CLOSER_SHARE.sqrt();
        for (&item, row) in items.iter().zip(reduced.rows()) {
            if item.index() < embedding.nrows() {
                embedding.slice_mut(s![item.index(), view.first_column..]).assign(&row);
                view.described.insert(item);
            }
        }
        let words = vocabulary.map(|it| it.best_names(rows)).unwrap_or_default();
        for (&item, word) in items.iter().zip(words) {
            word.inspect(|&word| _ = view.words.entry(word.to_owned()).or_default().insert(item));
        }
    }

    /// The embedding with both views side by side.
    pub fn finish(self) -> (Array2<f32>, CloserView) {
        (self.embedding, self.view)
    }
}
