//! Labels, features and images out, each through a clerk that ends with the job.

use futures::future::join_all;

use super::state::{Host, Output};
use super::{guides, originals};
use crate::browser::folder::Folder;
use crate::browser::link::{Job, Link, Parcel, SharedBlob};
use crate::browser::pool::Pool;
use crate::browser::tab;
use crate::fault::{Fault, Result};
use crate::formats::masks::MaskFormat;
use crate::formats::{BACKUP_ENDING, Convention, ExportOptions, TextFormat};
use crate::project::{CollectionId, LabelId};
use crate::session::{Collection, Intent, Notice, Report};
use crate::worker::backup::BackUp;
use crate::worker::clerk::{Clerk, LoadProject};
use crate::worker::codec::Convert;
use crate::worker::guidance::FindNearDuplicates;
use crate::worker::label_files::ExportText;
use crate::worker::masks::ExportMasks;
use crate::worker::own_features::ExportFeatures;
use crate::worker::training_set::{
    Destination, FinishTrainingSet, LayOut, Unwritten, WriteConverted, WriteOriginals, WriteStored,
};

const FILES_PER_CALL: usize = 128;

/// Above the longest side of any camera's photo, and within what a canvas can hold.
const CONVERTED_SIDE: u32 = 16_000;

/// A worker with a copy of the project as it is now.
pub async fn clerk(host: &Host) -> Result<Link<Clerk>> {
    let worker = host.start_worker().await?;
    let load = {
        let session = host.session();
        let table = |id| (id, Parcel::new(&session.catalog().items(id).to_block()));
        let predictions = |it: &Collection| (it.id(), Parcel::new(it.predictions()));
        LoadProject {
            project: host.id,
            arrivals: Parcel::new(&host.arrivals.borrow()),
            tables: session.catalog().made_collections().map(table).collect(),
            entries: Parcel::from(session.log().entries()),
            predictions: session.collections().iter().map(predictions).collect(),
        }
    };
    Ok(worker.set_up(load).await?.0)
}

/// Downloads one text. The JSON holds every collection, whichever is on screen.
pub async fn text(host: &'static Host, format: TextFormat) -> Result<()> {
    let download = |format: TextFormat| download(host, ExportText(format), format.ending(), |_| {});
    if format != TextFormat::Json {
        await_predictions(host, &[CollectionId::Images]).await;
        return download(format).await.map(drop);
    }
    let collections = Vec::from_iter(host.session().log().collections());
    await_predictions(host, &collections).await;
    match download(format).await {
        Ok(entries) => _ = host.send(Report::Downloaded { entries, is_backup: false }),
        Err(fault) if collections.len() > 1 => {
            download(TextFormat::JsonOfWholeImages).await?;
            let text = format!("The file has the whole images only. {fault}");
            (host.output)(Output::Notice(Notice::warning(text)));
        }
        Err(fault) => return Err(fault),
    }
    Ok(())
}

/// Downloads the features that whole images are grouped by.
pub async fn features(host: &Host, progress: impl FnMut(f32)) -> Result<()> {
    let job = ExportFeatures(host.session().features(CollectionId::Images));
    download(host, job, ".features.npy", progress).await.map(drop)
}

/// Downloads the regions' labels as an archive.
pub async fn masks(
    host: &'static Host,
    format: MaskFormat,
    options: ExportOptions,
    progress: impl FnMut(f32),
) -> Result<()> {
    let ending = match format {
        MaskFormat::Png => "-masks.zip",
        MaskFormat::Coco => "-coco.zip",
    };
    let shown = host.session().shown().id();
    await_predictions(host, &[shown]).await;
    download(host, ExportMasks(format, options), ending, progress).await.map(drop)
}

/// Downloads the whole project.
pub async fn backup(host: &'static Host, progress: impl FnMut(f32)) -> Result<()> {
    let job = BackUp {
        summary: host.session().summary().clone(),
        closer_rows: host.session().closer_rows(),
        meanings: host.session().meanings().len(),
    };
    let entries = download(host, job, BACKUP_ENDING, progress).await?;
    host.send(Report::Downloaded { entries, is_backup: true });
    Ok(())
}

/// How to write a training set.
pub struct TrainingExport {
    pub convention: Convention,
    pub selection: ExportOptions,
    /// With none, it is downloaded as a ZIP.
    pub folder: Option<Folder>,
    pub previews_will_do: bool,
}

/// How writing a training set ended.
pub enum Written {
    All { files: usize, too_small_to_split: Vec<LabelId> },
    OriginalsMissing,
}

/// Writes the images themselves. The page feeds the worker their originals, as only it can reach them.
pub async fn training_set(
    host: &'static Host,
    TrainingExport { convention, selection, folder, previews_will_do }: TrainingExport,
    mut progress: impl FnMut(f32),
) -> Result<Written> {
    let name = host.session().summary().file_name(match convention {
        Convention::ClassFolders => "-classes",
        Convention::HuggingFace => "-imagefolder",
    });
    await_predictions(host, &[CollectionId::Images]).await;
    let near_duplicates = match selection.validation_share > 0.0 {
        true => guides::consult(host, CollectionId::Images, FindNearDuplicates).await?,
        false => Parcel::new(&Vec::new()),
    };
    let destination = folder.map_or(Destination::Zip, |it| Destination::Folder(it, name.clone()));
    let layout = LayOut { convention, selection, near_duplicates, destination, previews_will_do };
    let (mut writer, layout) = clerk(host).await?.set_up(layout).await?;
    let layout = layout.open();
    if layout.items.is_empty() {
        return Err(Fault::new("No image has a label of the kinds that you chose."));
    }

    let folders = originals::permitted_folders(host, false).await;
    let (decoders, total) = (Pool::new(|| host.assets.start_decoder()), layout.items.len());
    let find = async |index: usize| {
        let image = host.session().catalog().whole_images().get(layout.items[index]).image;
        (index, originals::find(host, image, &folders).await)
    };
    for first in (0..total).step_by(FILES_PER_CALL) {
        progress(first as f32 / total as f32);
        let left = writer.call(WriteStored(first..total.min(first + FILES_PER_CALL))).await?;
        let originals = join_all(left.into_iter().map(&find)).await;
        for unwritten in writer.call(WriteOriginals(originals)).await? {
            let Unwritten::NeedsJpeg { path, content } = unwritten else {
                return Ok(Written::OriginalsMissing);
            };
            let convert = Convert { content, longest_side: CONVERTED_SIDE, as_jpeg: true };
            writer.call(WriteConverted(path, decoders.call(convert).await?)).await?;
        }
    }
    if let (_, Some(archive)) = writer.set_up(FinishTrainingSet).await? {
        tab::download(&format!("{name}.zip"), &archive.0)?;
    }
    Ok(Written::All { files: total, too_small_to_split: layout.too_small_to_split })
}

pub(super) async fn await_predictions(host: &'static Host, collections: &[CollectionId]) {
    collections.iter().for_each(|&id| _ = host.send(Intent::PrepareExport(id)));
    host.until(|session| collections.iter().all(|&id| session.collection(id).is_settled())).await;
}

/// Tells how many entries of the log the file is sure to reflect.
async fn download(
    host: &Host,
    job: impl Job<Role = Clerk, Output = SharedBlob>,
    ending: &str,
    progress: impl FnMut(f32),
) -> Result<usize> {
    let entries = host.session().log().entries().len();
    let file = clerk(host).await?.call_with_progress(job, progress).await?;
    tab::download(&host.session().summary().file_name(ending), &file.0)?;
    Ok(entries)
}
