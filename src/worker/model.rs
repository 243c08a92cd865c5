//! The model to export: into the store, and out of it as an archive.

use serde::{Deserialize, Serialize};

use super::archive_writer::ArchiveWriter;
use super::tuning::Trained;
use crate::browser::database::{Database, OpenMode};
use crate::browser::link::{Job, Parcel, SharedBlob};
use crate::fault::Result;
use crate::formats::model;
use crate::storage::library::ProjectId;
use crate::storage::{Store, project, series};
use crate::tune::{ModelCard, ModelPlan};

/// [`ModelPlan::finish`], with what came of each course in turn.
#[derive(Serialize, Deserialize)]
pub struct StoreModel {
    pub project: ProjectId,
    pub plan: Parcel<ModelPlan>,
    pub trained: Vec<Trained>,
}

impl Job for StoreModel {
    const NAME: &str = "store model";
    type Role = ();
    type Output = Parcel<ModelCard>;

    async fn run(self, (): &mut ()) -> Result<Self::Output> {
        let store = Database::of_project(self.project, OpenMode::AsItIs).await?;
        let scores = Vec::from_iter(self.trained.iter().flat_map(|it| it.scores.open()));
        let (model, card) = self.plan.open().finish(self.trained[0].network.open(), &scores);
        store.write(project::replace_model(&model, &card)).await?;
        Ok(Parcel::new(&card))
    }
}

/// Gives the ZIP file.
#[derive(Serialize, Deserialize)]
pub struct ExportModel(pub ProjectId);

impl Job for ExportModel {
    const NAME: &str = "export model";
    type Role = ();
    type Output = SharedBlob;

    async fn run(self, (): &mut ()) -> Result<SharedBlob> {
        let store = Database::of_project(self.0, OpenMode::AsItIs).await?;
        let model = series::model().require(&store, 0).await?;
        let card = series::model_card().require(&store, 0).await?;
        let mut archive = ArchiveWriter::new();
        for file in model::files(&model, &card) {
            archive.add(&file.path, &file.bytes, None)?;
        }
        archive.finish()
    }
}
