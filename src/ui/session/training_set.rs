//! Feeds a clerk the originals of a training set.

use futures::future::join_all;

use super::Session;
use crate::browser::folder::Folder;
use crate::browser::link::{Link, Parcel};
use crate::browser::{Fault, Result, tab};
use crate::formats::{Convention, ExportOptions};
use crate::project::LabelId;
use crate::worker::codec::Convert;
use crate::worker::guidance::FindNearDuplicates;
use crate::worker::training_set::{
    Destination, FinishTrainingSet, LayOut, Unwritten, WriteConverted, WriteOriginals, WriteStored,
};

const FILES_PER_CALL: usize = 128;

/// Above the longest side of any camera's photo, and within what a canvas can hold.
const CONVERTED_SIDE: u32 = 16_000;

pub struct TrainingExport {
    pub convention: Convention,
    pub selection: ExportOptions,
    /// With none, it is downloaded as a ZIP.
    pub folder: Option<Folder>,
    pub previews_will_do: bool,
}

pub enum Written {
    All { files: usize, too_small_to_split: Vec<LabelId> },
    OriginalsMissing,
}

impl Session {
    pub async fn export_training_set(
        self,
        set: TrainingExport,
        mut progress: impl FnMut(f32),
    ) -> Result<Written> {
        let TrainingExport { convention, selection, folder, previews_will_do } = set;
        let ending = match convention {
            Convention::ClassFolders => "-classes",
            Convention::HuggingFace => "-imagefolder",
        };
        let near_duplicates = match selection.validation_share > 0.0 {
            true => self.consult(|| FindNearDuplicates).await?,
            false => Parcel::new(&Vec::new()),
        };
        self.await_predictions().await;
        let destination = folder
            .map_or(Destination::Zip, |folder| Destination::Folder(folder, self.file_name(ending)));

        let mut clerk = self.clerk().await?;
        let layout =
            LayOut { convention, selection, near_duplicates, destination, previews_will_do };
        let layout = clerk.call(layout).await?.open()?;
        if layout.items.is_empty() {
            return Err(Fault::new("No image has a label of the kinds that you chose."));
        }

        let (folders, mut decoder) = (self.permitted_folders(false).await, None);
        let total = layout.items.len();
        for first in (0..total).step_by(FILES_PER_CALL) {
            progress(first as f32 / total as f32);
            let left = clerk.call(WriteStored(first..total.min(first + FILES_PER_CALL))).await?;
            let find =
                async |index: usize| (index, self.original(layout.items[index], &folders).await);
            let originals = join_all(left.into_iter().map(find)).await;
            for unwritten in clerk.call(WriteOriginals(originals)).await? {
                let Unwritten::NeedsJpeg { path, content } = unwritten else {
                    return Ok(Written::OriginalsMissing);
                };
                let decoder =
                    Link::keep_alive(&mut decoder, &self.services().assets.decoder().await?)?;
                let jpeg = decoder
                    .call(Convert { content, longest_side: CONVERTED_SIDE, as_jpeg: true })
                    .await?;
                clerk.call(WriteConverted(path, jpeg)).await?;
            }
        }
        if let Some(archive) = clerk.call(FinishTrainingSet).await? {
            tab::download(&self.file_name(&format!("{ending}.zip")), &archive.0)?;
        }
        Ok(Written::All { files: total, too_small_to_split: layout.too_small_to_split })
    }
}
