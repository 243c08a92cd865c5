//! From stored features to the atlas.

use ndarray::{Array2, s};
use serde::{Deserialize, Serialize};

use super::features::{for_each_run, matrix};
pub use super::search::SearchTeam;
use crate::browser::Result;
use crate::browser::link::{Job, Parcel, Program, report_progress};
use crate::browser::store::{Batch, FeatureSet, ProjectId, Series, Store};
use crate::guide::Atlas;
use crate::math::Reduction;

/// The share of the whole job that reducing the features takes, roughly.
const REDUCTION_SHARE: f32 = 0.25;

/// Builds and stores the atlas of the first `count` items.
#[derive(Serialize, Deserialize)]
pub struct Analyse {
    pub project: ProjectId,
    pub features: FeatureSet,
    pub count: usize,
    /// For the assistants.
    pub program: Program,
    pub workers: usize,
}

impl Job for Analyse {
    const NAME: &str = "analyse";
    type Output = Parcel<Atlas>;

    async fn run(self) -> Result<Parcel<Atlas>> {
        let store = Store::open(self.project).await?;
        let embedding = self.embed(&store).await?;
        let team = SearchTeam::new(self.program, self.workers);
        let progress = |share| report_progress(REDUCTION_SHARE + (1.0 - REDUCTION_SHARE) * share);
        let atlas = Parcel::new(&Atlas::build(embedding, &team, progress).await);
        drop(team);

        let mut batch = Batch::default();
        batch.clear(Series::Atlas(self.features));
        batch.put(Series::Atlas(self.features), self.count as u32, atlas.bytes());
        // It is only a cache: labeling goes on without it, and the next visit builds it again.
        let _ = store.write(batch).await;
        Ok(atlas)
    }
}

impl Analyse {
    /// Reads the features twice, to fit the reduction on a sample and then to apply it.
    async fn embed(&self, store: &Store) -> Result<Array2<f32>> {
        let progress = |pass: f32, done: usize| {
            report_progress(REDUCTION_SHARE * (pass + done as f32 / self.count as f32) / 2.0);
        };
        let wanted = Reduction::sample_rows(self.count);
        let mut sample = Vec::with_capacity(wanted.len());
        for_each_run(store, self.features, self.count, async |first, rows| {
            let here = wanted[sample.len()..].iter().map_while(|&row| rows.get(row - first));
            sample.extend(here.cloned());
            progress(0.0, first);
            Ok(())
        })
        .await?;
        let reduction = Reduction::fit(matrix(sample.iter())?.view());
        drop(sample);

        let mut embedding = Array2::zeros((self.count, reduction.dimensions()));
        for_each_run(store, self.features, self.count, async |first, rows| {
            let reduced = reduction.apply(matrix(rows.iter())?.view());
            embedding.slice_mut(s![first..first + rows.len(), ..]).assign(&reduced);
            progress(1.0, first);
            Ok(())
        })
        .await?;
        Ok(embedding)
    }
}
