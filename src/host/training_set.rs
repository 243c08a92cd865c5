//! The exports that hold the images themselves. The page feeds a worker the originals, as only it
//! can reach them.

use futures::future::join_all;
use futures::{StreamExt, TryStreamExt, stream};

use super::exports::{await_predictions, clerk};
use super::state::Host;
use super::{copies, originals};
use crate::browser::folder::Folder;
use crate::browser::link::{Link, Parcel};
use crate::browser::pool::Pool;
use crate::browser::tab;
use crate::fault::{Fault, Result};
use crate::formats::boxes::BoxFormat;
use crate::formats::{Convention, ExportOptions, Forecast, SplitRule};
use crate::project::CollectionId;
use crate::worker::codec::Convert;
use crate::worker::training_set::{
    Destination, FinishTrainingSet, LaidOut, LayOut, SetKind, SetWriter, Unconverted,
    WriteConverted, WriteOriginals, WriteStored,
};

const FILES_PER_CALL: usize = 128;
/// Above the longest side of any camera's photo, and within what a canvas can hold.
const CONVERTED_SIDE: u32 = 16_000;
/// Each holds a whole photo several times over.
const MOST_CONVERTERS: usize = 4;

/// How writing a training set ended.
pub enum Written {
    All { files: usize },
    OriginalsMissing,
}

/// What [`write()`] would write now.
pub async fn forecast(
    host: &'static Host,
    kind: SetKind,
    options: ExportOptions,
) -> Result<Forecast> {
    Ok(lay_out(host, kind, options, Destination::Zip).await?.1.forecast)
}

/// Writes it into a new folder inside `folder`, or else downloads it as a ZIP.
pub async fn write(
    host: &'static Host,
    kind: SetKind,
    options: ExportOptions,
    folder: Option<Folder>,
    mut progress: impl FnMut(f32),
) -> Result<Written> {
    let name = host.session().summary().file_name(match kind {
        SetKind::Images(Convention::ClassFolders) => "-classes",
        SetKind::Images(Convention::HuggingFace) => "-imagefolder",
        SetKind::Crops => "-crops",
        SetKind::Boxes(BoxFormat::Yolo) => "-yolo",
        SetKind::Boxes(BoxFormat::Voc) => "-voc",
        SetKind::Boxes(_) => "-coco",
    });
    let destination = folder.map_or(Destination::Zip, |it| Destination::Folder(it, name.clone()));
    let (mut writer, LaidOut { images, forecast }) =
        lay_out(host, kind, options, destination).await?;
    if forecast.files.is_empty() {
        return Err(Fault::new("Nothing has a label of the kinds that you chose."));
    } else if forecast.missing > 0 {
        return Ok(Written::OriginalsMissing);
    }

    let folders = originals::permitted_folders(host, false).await;
    let converters = tab::worker_count().min(MOST_CONVERTERS);
    let decoders = Pool::of_size(converters, || host.assets.start_decoder());
    let find = async |index: usize| (index, originals::find(host, images[index], &folders).await);
    let convert = async |Unconverted { path, content, format }| {
        let job = Convert { content, longest_side: CONVERTED_SIDE, format: Some(format) };
        let failed = |fault| Fault::new(format!("“{path}” could not be converted. {fault}"));
        decoders.call(job).await.map_err(failed).map(|file| WriteConverted(path, file))
    };
    let mut is_whole = true;
    for first in (0..images.len()).step_by(FILES_PER_CALL) {
        progress(first as f32 / images.len() as f32);
        let stored =
            writer.call(WriteStored(first..images.len().min(first + FILES_PER_CALL))).await?;
        let found = join_all(stored.unwritten.into_iter().map(&find)).await;
        let rest = writer.call(WriteOriginals(found)).await?;
        rest.unwritten.iter().for_each(|&index| host.originals.note_lost(images[index]));
        is_whole &= rest.unwritten.is_empty();
        let unconverted =
            stored.unconverted.into_iter().chain(rest.unconverted).filter(|_| is_whole);
        let mut converted = stream::iter(unconverted).map(&convert).buffered(converters);
        while let Some(file) = converted.try_next().await? {
            writer.call(file).await?;
        }
    }
    if !is_whole {
        return Ok(Written::OriginalsMissing);
    }
    if let (_, Some(archive)) = writer.set_up(FinishTrainingSet).await? {
        tab::download(&format!("{name}.zip"), &archive.0)?;
    }
    Ok(Written::All { files: forecast.files.values().sum() })
}

async fn lay_out(
    host: &'static Host,
    kind: SetKind,
    options: ExportOptions,
    destination: Destination,
) -> Result<(Link<SetWriter>, LaidOut)> {
    host.until(|session| !session.is_adding_items()).await;
    let id =
        if matches!(kind, SetKind::Images(_)) { CollectionId::Images } else { CollectionId::Boxes };
    if kind == SetKind::Crops {
        host.until(|session| session.work().is_none()).await;
    }
    await_predictions(host, &[id]).await;
    let copies = match options.split {
        _ if matches!(kind, SetKind::Boxes(_)) => Vec::new(),
        SplitRule::ByImage(_) | SplitRule::ByFolder(_) => copies::find(host, id, |_| {}).await?,
        // They would only be remarked on, so the export neither waits for them nor fails with them.
        _ => Vec::new(),
    };
    let folders = originals::permitted_folders(host, false).await;
    let out_of_reach = Parcel::new(&originals::out_of_reach(host, &folders));
    let job = LayOut { kind, options, copies: Parcel::new(&copies), out_of_reach, destination };
    let (writer, laid_out) = clerk(host).await?.set_up(job).await?;
    Ok((writer, laid_out.open()))
}
