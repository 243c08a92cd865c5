//! A clerk's work on files of boxes.

use futures::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};

use super::clerk::Clerk;
use super::label_files::read_text_file;
use crate::browser::incoming::Content;
use crate::browser::link::{Job, Parcel, Setup};
use crate::fault::Result;
use crate::formats::boxes::{
    BoxChoices, BoxFormat, BoxImport, BoxPreview, BoxSnapshot, Provenance, recognise,
};
use crate::formats::{ImportError, MAX_LABEL_FILE_BYTES, Snapshot};
use crate::project::{CollectionId, Ledger, Step};
use crate::storage::{Store, box_imports};

/// Most are a few lines long, so the wait for each is all that counts.
const FILES_IN_FLIGHT: usize = 64;

/// The boxes of a clerk's project.
pub(super) struct LabelledBoxes<'a> {
    clerk: &'a Clerk,
    ledger: Ledger,
}

impl<'a> LabelledBoxes<'a> {
    pub fn of(clerk: &'a Clerk) -> Option<Self> {
        clerk.log.placements().next()?;
        Some(Self { clerk, ledger: CollectionId::Boxes.view_all(&clerk.log) })
    }

    /// With what their files said.
    pub async fn with_imports(clerk: &'a Clerk) -> Result<(Self, Vec<Provenance>)> {
        let boxes = Self::of(clerk).ok_or(ImportError::NoBoxes)?;
        Ok((boxes, box_imports::load(&clerk.store().await?, &clerk.log).await?))
    }

    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot {
            images: self.clerk.catalog.items(CollectionId::Boxes),
            labeling: self.ledger.labeling(),
            predictions: self.clerk.predictions(CollectionId::Boxes),
        }
    }

    pub fn with<'b>(&'b self, imports: &'b [Provenance]) -> BoxSnapshot<'b> {
        BoxSnapshot { boxes: self.snapshot(), whole_images: self.clerk.log.labeling(), imports }
    }
}

/// Gives the format of each of these files that holds boxes.
#[derive(Serialize, Deserialize)]
pub struct RecogniseBoxes(pub Vec<(String, Content)>);

impl Job for RecogniseBoxes {
    const NAME: &str = "recognise boxes";
    type Role = ();
    type Output = Vec<BoxFormat>;

    async fn run(self, (): &mut ()) -> Result<Self::Output> {
        let mut found = Vec::new();
        for (path, content) in self.0 {
            let format = read_text_file(&content).await.ok().and_then(|it| recognise(&path, &it));
            found.extend(format);
        }
        Ok(found)
    }
}

/// A clerk that holds files of boxes, and waits for the person's word on them.
pub struct BoxImporter {
    clerk: Clerk,
    import: BoxImport,
}

/// Makes a clerk an importer of boxes.
#[derive(Serialize, Deserialize)]
pub struct OpenBoxes(pub Vec<(String, Content)>);

impl Setup for OpenBoxes {
    const NAME: &str = "open boxes";
    type From = Clerk;
    type To = BoxImporter;
    type Output = ();

    async fn run(self, clerk: Clerk) -> Result<(BoxImporter, ())> {
        let read =
            async |(path, content)| read_text_file(&content).await.map(|bytes| (path, bytes));
        let mut reading = stream::iter(self.0).map(read).buffered(FILES_IN_FLIGHT);
        let (mut files, mut bytes) = (Vec::new(), 0);
        while let Some(file) = reading.try_next().await? {
            bytes += file.1.len();
            if bytes > MAX_LABEL_FILE_BYTES {
                return Err(ImportError::TooLarge.into());
            }
            files.push(file);
        }
        let import = BoxImport::read(&files, &clerk.catalog)?;
        Ok((BoxImporter { clerk, import }, ()))
    }
}

/// [`BoxImport::preview`].
#[derive(Serialize, Deserialize)]
pub struct PreviewBoxes(pub Parcel<BoxChoices>);

impl Job for PreviewBoxes {
    const NAME: &str = "preview boxes";
    type Role = BoxImporter;
    type Output = Parcel<BoxPreview>;

    async fn run(self, BoxImporter { clerk, import }: &mut BoxImporter) -> Result<Self::Output> {
        Ok(Parcel::new(&import.preview(&self.0.open(), &clerk.catalog, &clerk.log)?))
    }
}

/// Stores what the files said, and gives the step that takes their boxes in.
#[derive(Serialize, Deserialize)]
pub struct ApplyBoxes(pub Parcel<BoxChoices>);

impl Job for ApplyBoxes {
    const NAME: &str = "apply boxes";
    type Role = BoxImporter;
    type Output = Parcel<Step>;

    async fn run(self, BoxImporter { clerk, import }: &mut BoxImporter) -> Result<Self::Output> {
        let (step, provenance) = import.step(&self.0.open(), &clerk.catalog, &clerk.log)?;
        if let Some(number) = step.placement().and_then(|it| it.import) {
            clerk.store().await?.write(box_imports::put(number, provenance)).await?;
        }
        Ok(Parcel::new(&step))
    }
}
