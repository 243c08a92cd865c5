//! From stored features to the atlas.

use serde::{Deserialize, Serialize};

use super::search::SearchTeam;
use crate::browser::blob::BlobReader;
use crate::browser::database::{Database, OpenMode};
use crate::browser::link::{Job, Parcel, Program, SharedBlob, report_progress};
use crate::fault::Result;
use crate::guide::{Atlas, TunedFeatures};
use crate::storage::features::{self, FeatureSet};
use crate::storage::library::ProjectId;
use crate::storage::{Store, closer_features, project, tuning};
use crate::vision::Vocabulary;

/// The share of the whole job that reducing the features takes, roughly.
const REDUCTION_SHARE: f32 = 0.25;

/// Builds and stores the atlas of the first `count` items.
#[derive(Serialize, Deserialize)]
pub struct Analyse {
    pub project: ProjectId,
    pub features: FeatureSet,
    pub count: usize,
    /// How many of SigLIP's rows to use as well.
    pub closer_rows: usize,
    pub tuned: Option<TunedFeatures>,
    pub vocabulary: Option<SharedBlob>,
    /// For the assistants.
    pub program: Program,
    pub workers: usize,
}

impl Job for Analyse {
    const NAME: &str = "analyse";
    type Role = ();
    /// The atlas itself, only if it could not be stored. Labeling goes on all the same, and the
    /// next visit builds it again.
    type Output = Option<Parcel<Atlas>>;

    async fn run(self, (): &mut ()) -> Result<Self::Output> {
        let store = Database::of_project(self.project, OpenMode::AsItIs).await?;
        let progress = |share| report_progress(REDUCTION_SHARE * share);
        let embedding = features::embedding(&store, self.features, self.count, progress).await?;
        let vocabulary = self.vocabulary.map(read_vocabulary).transpose()?;
        let (embedding, closer_view) = closer_features::widen(
            &store,
            self.features.collection,
            embedding,
            self.closer_rows,
            vocabulary.as_ref(),
        )
        .await?;
        let (embedding, tuned_view) =
            tuning::widen(&store, self.features.collection, embedding, self.tuned).await?;
        let team = SearchTeam::new(self.program, self.workers);
        let progress = |share| report_progress(REDUCTION_SHARE + (1.0 - REDUCTION_SHARE) * share);
        let atlas = Atlas::build(embedding, &team, progress).await;
        let atlas = atlas.with_closer_view(closer_view).with_tuned_view(tuned_view);
        drop(team);
        let stored = store.write(project::replace_atlas(self.features, &atlas)).await;
        Ok(stored.is_err().then(|| Parcel::new(&atlas)))
    }
}

fn read_vocabulary(SharedBlob(file): SharedBlob) -> Result<Vocabulary> {
    Ok(Vocabulary::new(&mut BlobReader::buffered(&file)?)?)
}
