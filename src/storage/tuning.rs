//! What is kept of a collection's last tuning: its two networks, their features, and whether those won.

use futures::try_join;
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::features::{FeatureSource, matrix};
use super::{Batch, Store, series};
use crate::fault::Result;
use crate::guide::{TunedFeatures, TunedRows, TunedView};
use crate::learn::Appraisal;
use crate::math::Reduction;
use crate::project::CollectionId;
use crate::tune::{Milestone, Pair};

/// The untuned features that tuned ones are compared with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rivals {
    pub source: FeatureSource,
    /// How many of SigLIP's rows are in use.
    pub closer_rows: usize,
}

/// One tuning.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tuning {
    /// One more than the last had.
    pub number: u32,
    pub milestone: Milestone,
    /// False if the untuned features left no room to do better.
    pub has_networks: bool,
    pub verdict: Option<(Rivals, Appraisal)>,
}

impl Tuning {
    /// Nothing if it has not been compared with these.
    pub fn appraisal(&self, rivals: Rivals) -> Option<Appraisal> {
        self.verdict.filter(|verdict| verdict.0 == rivals).map(|verdict| verdict.1)
    }

    /// Its features, if they have beaten these.
    pub fn winning_features(&self, rivals: Rivals) -> Option<TunedFeatures> {
        Some(TunedFeatures { number: self.number, share: self.appraisal(rivals)?.share? })
    }
}

/// The last tuning, and how many images its networks have described.
pub async fn load(store: &impl Store, id: CollectionId) -> Result<Option<(Tuning, usize)>> {
    let (record, [first, second]) = (series::tuning(id), series::tuned_features(id));
    let (tuning, first, second) =
        try_join!(record.get(store, 0), first.coverage(store), second.coverage(store))?;
    Ok(tuning.map(|tuning| (tuning, first + second)))
}

/// The one write that replaces the last tuning, and drops its features.
pub fn replace(id: CollectionId, tuning: &Tuning, pair: Option<&Pair>) -> Batch {
    let mut batch = discard(id);
    batch.put(&series::tuning(id), 0, tuning);
    pair.inspect(|&pair| batch.put(&series::tuned_pair(id), 0, pair));
    batch
}

/// The write that drops all of the last tuning.
pub(super) fn discard(id: CollectionId) -> Batch {
    let mut batch = Batch::default();
    batch.clear(&series::tuning(id));
    batch.clear(&series::tuned_pair(id));
    series::tuned_features(id).iter().for_each(|features| batch.clear(features));
    batch
}

/// All that each network has described so far, reduced.
pub async fn reduced(store: &impl Store, id: CollectionId) -> Result<Vec<TunedRows>> {
    let mut parts = Vec::new();
    for features in series::tuned_features(id) {
        let count = features.coverage(store).await?;
        if count == 0 {
            continue;
        }
        let reduction = Reduction::fit(features.sample(store, count).await?.1.view());
        let (mut items, mut rows) = (Vec::new(), Array2::zeros((0, reduction.dimensions())));
        let add = |run, described: Vec<_>| {
            items.extend(run);
            let reduced = reduction.apply(matrix(&described)?.view());
            rows.append(ndarray::Axis(0), reduced.view()).expect("all are as wide");
            Ok(())
        };
        features.for_each_run(store, count, add).await?;
        parts.push(TunedRows { items, rows });
    }
    Ok(parts)
}

/// Widens an embedding by the tuned features, if any are wanted.
pub async fn widen(
    store: &impl Store,
    id: CollectionId,
    embedding: Array2<f32>,
    wanted: Option<TunedFeatures>,
) -> Result<(Array2<f32>, Option<TunedView>)> {
    let Some(features) = wanted else { return Ok((embedding, None)) };
    let (embedding, view) =
        TunedView::widen(embedding.view(), &reduced(store, id).await?, features);
    Ok((embedding, Some(view)))
}
