//! Common things, and where their names lie among the image tower's features.
//!
//! `vocabulary.bin` holds what the text tower makes of `vocabulary.txt`, which takes a minute to
//! compute. A test tells when it is stale, and the packer writes it anew: see `docs/hosting.md`.

use std::io::Read;

use ndarray::{Array2, ArrayView2};

use super::FEATURES;
use crate::math::Packed;
use crate::vision::WeightsError;
use crate::vision::weights::{Quantised, expect_end};

/// The cosine from which a name fits a picture at all.
const LEAST_COSINE: f32 = 0.075;

/// The names, and their features.
pub struct Vocabulary {
    names: Vec<&'static str>,
    features: Packed,
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    include_str!("vocabulary.txt").lines().flat_map(|line| line.split(", "))
}

impl Vocabulary {
    /// From the content of `vocabulary.bin`.
    pub fn new(packed: &mut dyn Read) -> Result<Self, WeightsError> {
        let names = Vec::from_iter(names());
        let Quantised { steps, units } = Quantised::read(packed, names.len(), FEATURES)?;
        expect_end(packed)?;
        Ok(Self { names, features: Packed::bytes(&steps, units) })
    }

    /// The content of `vocabulary.bin`.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn pack(tower: &mut super::SiglipText) -> Vec<u8> {
        let values = names().flat_map(|name| tower.describe(&super::prompt(name))).collect();
        let (rows, mut packed) = (crate::vision::transformer::pack::rows(values, FEATURES), vec![]);
        Quantised::new(rows.view(), f32::INFINITY).write(&mut packed);
        packed
    }

    /// For each row of features, the name that fits it best, if any does.
    pub fn best_names(&self, features: ArrayView2<f32>) -> Vec<Option<&'static str>> {
        let best = |cosines: ndarray::ArrayView1<f32>| {
            let (cosine, name) =
                cosines.iter().zip(&self.names).max_by(|a, b| a.0.total_cmp(b.0))?;
            (*cosine >= LEAST_COSINE).then_some(*name)
        };
        self.cosines(features).rows().into_iter().map(best).collect()
    }

    pub(super) fn cosines(&self, features: ArrayView2<f32>) -> Array2<f32> {
        self.features.product(features)
    }
}
