//! The work that all members share.

use std::collections::BTreeMap;
use std::sync::Arc;

use ndarray::Array2;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::encoder::{EncodedExample, Encoder, matrix};
use super::hierarchy::Hierarchy;
use super::{MEMBERS, Recipe, Windows};
use crate::math::product;
use crate::project::{ItemId, LabelId, LabelTree, Source};

/// Labels that nobody looked at are often wrong, so the SVM may pass over them this much sooner.
const UNSEEN_SOFTNESS: f32 = 30.0;

/// A labelled image to train on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub item: ItemId,
    /// A leaf, or a coarse label, which trains the levels above it.
    pub label: LabelId,
    pub source: Source,
    /// The first of the copies of its picture, or itself. Copies are left out together.
    pub original: ItemId,
    pub windows: Windows,
}

/// What is the same in every member of an ensemble.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SharedSetup {
    pub encoder: Encoder,
    pub hierarchy: Hierarchy,
    pub expected_sharpness: f32,
}

/// Examples made ready for training. The same examples give the same set in any worker.
pub struct TrainingSet {
    pub(super) recipe: Recipe,
    pub(super) shared: Arc<SharedSetup>,
    pub(super) images: Vec<EncodedExample>,
    /// Of every descriptor with every other.
    pub(super) dot_products: Array2<f32>,
    /// The examples within each of the hierarchy's labels.
    pub(super) groups: Vec<Vec<usize>>,
    /// The item and label of each example that a person stands behind.
    pub(super) vouched: Vec<Option<(ItemId, LabelId)>>,
    folds: Vec<usize>,
}

impl TrainingSet {
    /// Nothing can be learned unless some example has a label that still stands.
    pub fn new(mut examples: Vec<Example>, tree: &LabelTree, recipe: Recipe) -> Option<Self> {
        examples.retain(|example| tree.current(example.label).is_some());
        if examples.is_empty() {
            return None;
        }
        examples.sort_by_key(|example| example.item);
        let labels: Vec<_> = examples.iter().filter_map(|e| tree.current(e.label)).collect();
        let (hierarchy, groups) = Hierarchy::new(&labels, tree);
        let vouched = (examples.iter().zip(&labels))
            .map(|(example, &label)| {
                example.source.is_vouched_for().then_some((example.item, label))
            })
            .collect();

        let folds = deal(&labels, &Vec::from_iter(examples.iter().map(|example| example.original)));
        let windows: Vec<&Windows> = examples.iter().map(|example| &example.windows).collect();
        let encoder = Encoder::fit(&windows, &recipe);
        let images: Vec<_> = examples.into_iter().map(|e| encoder.encode(&e.windows)).collect();
        let descriptors = matrix(images.iter().map(|image| &image.descriptor));
        let dot_products = product(descriptors.view(), descriptors.t());
        let shared =
            Arc::new(SharedSetup { encoder, hierarchy, expected_sharpness: recipe.sharpness });
        Some(Self { recipe, shared, images, dot_products, groups, vouched, folds })
    }

    pub(super) fn is_left_out(&self, example: usize, member: usize) -> bool {
        (self.folds[example] + member) % MEMBERS < self.recipe.folds_left_out
    }

    pub(super) fn softness(&self, example: usize) -> f32 {
        self.recipe.softness * if self.vouched[example].is_some() { 1.0 } else { UNSEEN_SOFTNESS }
    }
}

/// A random fold for each example, with every label spread evenly over the folds, and copies in one.
fn deal(labels: &[LabelId], originals: &[ItemId]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..labels.len()).collect();
    order.shuffle(&mut Pcg32::seed_from_u64(0));
    order.sort_by_key(|&example| labels[example]);
    let mut folds = BTreeMap::new();
    for example in order {
        let next = folds.len() % MEMBERS;
        folds.entry(originals[example]).or_insert(next);
    }
    originals.iter().map(|original| folds[original]).collect()
}
