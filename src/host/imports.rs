//! Labels in, through a clerk that lasts as long as the preview.

use futures::lock::Mutex;

use super::exports::clerk;
use super::state::Host;
use crate::browser::incoming::Found;
use crate::browser::link::{Link, Parcel};
use crate::fault::Result;
use crate::formats::{ImportChoices, ImportPreview, Understood};
use crate::project::{ItemSet, Step};
use crate::worker::label_files::{
    ApplyImport, HasClassFolders, Importer, OpenLabels, PreviewImport,
};

/// Where an import takes its labels from.
#[derive(Clone)]
pub enum LabelSource {
    /// One after the other.
    Files(Vec<Found>),
    Names(String),
    Folders,
}

/// A source that waits for the person's word.
pub struct OpenImport(Mutex<Link<Importer>>);

impl OpenImport {
    /// Labels are for images, so it waits until all of those are read.
    pub async fn new(host: &Host, source: LabelSource) -> Result<Self> {
        if !matches!(source, LabelSource::Names(_)) {
            host.until(|session| !session.is_adding_items()).await;
        }
        let job = match source {
            LabelSource::Files(files) => {
                OpenLabels::File(files[0].path.clone(), files[0].location.open().await?)
            }
            LabelSource::Names(text) => OpenLabels::Names(text),
            LabelSource::Folders => OpenLabels::Folders(host.session().summary().archive_charset),
        };
        Ok(Self(Mutex::new(clerk(host).await?.set_up(job).await?.0)))
    }

    /// How the source is read with these choices, and what that would change.
    pub async fn preview(
        &self,
        choices: &ImportChoices,
    ) -> Result<(Understood, Result<ImportPreview>)> {
        Ok(self.0.lock().await.call(PreviewImport(Parcel::new(choices))).await?.open())
    }

    /// The step that does what the last preview said.
    pub async fn step(&self, take_theirs: &ItemSet) -> Result<Step> {
        Ok(self
            .0
            .lock()
            .await
            .call(ApplyImport { take_theirs: Parcel::new(take_theirs) })
            .await?
            .open())
    }
}

/// Whether the folders' names are worth offering as labels.
pub async fn has_class_folders(host: &Host) -> Result<bool> {
    clerk(host).await?.call(HasClassFolders).await
}
