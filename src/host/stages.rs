//! The long stages of work on files and images.

use std::ops::Range;
use std::pin::pin;

use futures::channel::oneshot;
use futures::future::{Either, join_all, select};
use futures::{StreamExt, TryStreamExt};
use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::describing::describe;
use super::files::{self, HeldFiles};
use super::listing::{self, Selection};
use super::readers::FileReaders;
use super::state::Host;
use super::{enclosures, exports};
use crate::browser::incoming::{Found, Incoming};
use crate::browser::pool::{Pool, in_batches, in_changing_batches};
use crate::browser::tab;
use crate::fault::{Fault, Result};
use crate::formats::FileKind;
use crate::gpu::Devices;
use crate::project::{CollectionId, DropId, Layer, MAX_ITEMS};
use crate::session::{FilesId, Progress, Report, Stage, StageOutcome};

use crate::storage::project::{self, Reading};
use crate::storage::{Encoded, Store, series};
use crate::vision::Network;
use crate::worker::masks::CarryLabelsOver;
use crate::worker::own_features::ImportFeatures;
use crate::worker::reading::HashFiles;
use crate::worker::regions::CutPreviews;

/// Batches stored in one transaction at most.
pub(super) const BATCHES_PER_WRITE: usize = 8;
const FILES_PER_HASHING: usize = 64;
const IMAGES_PER_CUT: usize = 16;

/// Ends when the stage is to stop.
type Stop = oneshot::Receiver<()>;

pub(super) fn start(host: &'static Host, stage: Stage) {
    let (running, stop) = oneshot::channel();
    host.stage.replace(Some(running));
    host.spawn(async move { Report::StageEnded(run(host, stage, stop).await) });
}

async fn run(host: &'static Host, stage: Stage, stop: Stop) -> Result<StageOutcome> {
    match stage {
        Stage::List(files) => list(host, files, stop).await,
        Stage::Read(files, network) => read(host, files::take(host, files), network, stop).await,
        Stage::Locate(files) => locate(host, files::take(host, files).listed, stop).await,
        Stage::ReadLog(files) => {
            let file = loose_files(&files::take(host, files).incoming).remove(0);
            Ok(StageOutcome::LogRead(file.location.open().await?.read().await?.to_vec()))
        }
        Stage::ImportFeatures(files) => {
            import_features(host, loose_files(&files::take(host, files).incoming)).await
        }
        // Its writes are not reported, so it can be dropped at any point.
        Stage::Describe(id, network) => match select(pin!(describe(host, id, network)), stop).await
        {
            Either::Left((outcome, _)) => outcome,
            Either::Right(_) => Ok(StageOutcome::Done),
        },
        Stage::Cut(layer) => cut(host, layer, stop).await,
        Stage::CarryOver(layer) => {
            let step = exports::clerk(host).await?.call(CarryLabelsOver(layer)).await?;
            Ok(StageOutcome::CarriedOver(step.open()))
        }
    }
}

pub(super) fn count(host: &'static Host, done: usize, total: usize, devices: Devices) {
    host.send(Report::Progress(Progress::Counted { done, total, devices }));
}

fn loose_files(incoming: &Incoming) -> Vec<Found> {
    incoming.loose_files().unwrap_or_default().into_iter().cloned().collect()
}

async fn list(host: &'static Host, id: FilesId, mut stop: Stop) -> Result<StageOutcome> {
    let HeldFiles { incoming, selection, .. } = files::take(host, id);
    let folders = incoming.folders().await;
    let (mut listed, charset) =
        listing::list(host, &incoming, &selection, &mut || stop.try_recv().is_ok()).await?;
    let is_read = matches!(selection, Selection::All) && !listing::are_too_many(&listed);
    if is_read && stop.try_recv().is_ok() && enclosures::offer(host, &mut listed).await? {
        return Ok(StageOutcome::NoImages);
    }
    host.too_many.replace((listed.len() > MAX_ITEMS).then_some(incoming));
    let outcome = StageOutcome::Listed { files: listed.len(), charset };
    host.files
        .borrow_mut()
        .insert(id, HeldFiles { listed, folders, selection, ..HeldFiles::default() });
    Ok(outcome)
}

async fn read(
    host: &'static Host,
    HeldFiles { listed: mut files, folders, selection, .. }: HeldFiles,
    network: Network,
    stop: Stop,
) -> Result<StageOutcome> {
    // In random order, the first few hundred are a fair sample of all.
    tab::yield_now().await;
    files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    tab::yield_now().await;
    files.shuffle(&mut rand_pcg::Pcg32::seed_from_u64(0));

    let drop = host.session().catalog().next_drop();
    files::remember(host, drop, &folders, &selection).await;
    let readers = FileReaders::new(host, network, files.len()).await?;
    let read = |batch: Range<usize>| readers.clone().read(files[batch].to_vec());
    let batches = in_changing_batches(0..files.len(), || readers.describer.batch_limit(), read);
    let (mut batches, mut done) =
        (pin!(batches.ready_chunks(BATCHES_PER_WRITE).take_until(stop)), 0);
    count(host, done, files.len(), Devices::Processor);
    while let Some(ready) = batches.next().await {
        let readings =
            Vec::from_iter(ready.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten());
        done += readings.len();
        store_readings(host, drop, network, readings).await?;
        count(host, done, files.len(), readers.describer.at_work());
    }
    Ok(StageOutcome::Done)
}

async fn store_readings(
    host: &'static Host,
    drop: DropId,
    network: Network,
    readings: Vec<(Found, Result<Reading>)>,
) -> Result<()> {
    let mut locations = Vec::new();
    let by_path = |(Found { path, location }, reading): (Found, Result<Reading>)| {
        locations.extend(reading.as_ref().map(|reading| (reading.hash(), location)));
        (path, reading)
    };
    let readings = readings.into_iter().map(by_path).collect();
    let (batch, arrival) = project::add_files(host.session().catalog(), drop, network, readings)?;
    host.store.write(batch).await?;
    host.arrivals.borrow_mut().push(Encoded::new(&arrival));
    host.send(Report::Arrived(arrival));
    host.originals.note(host.session().catalog(), locations);
    Ok(())
}

async fn locate(host: &'static Host, files: Vec<Found>, mut stop: Stop) -> Result<StageOutcome> {
    let (mut hasher, mut done) = (host.start_worker().await?, 0);
    for batch in files.chunks(FILES_PER_HASHING).take_while(|_| stop.try_recv().is_ok()) {
        count(host, done, files.len(), Devices::Processor);
        let opened = join_all(batch.iter().map(|file| file.location.open())).await;
        let hashes = hasher.call(HashFiles(opened.iter().flatten().cloned().collect())).await?;
        let readable = batch.iter().zip(&opened).filter(|(_, opened)| opened.is_ok());
        let found = readable
            .zip(hashes)
            .filter_map(|((file, _), hash)| Some((hash?, file.location.clone())));
        host.originals.note(host.session().catalog(), found);
        done += batch.len();
    }
    Ok(StageOutcome::Located { originals: host.originals.count() })
}

async fn import_features(host: &'static Host, files: Vec<Found>) -> Result<StageOutcome> {
    let (matrices, lists): (Vec<Found>, Vec<Found>) =
        files.into_iter().partition(|file| FileKind::of(&file.path) == FileKind::Features);
    let ([matrix], [list]) = (matrices.as_slice(), lists.as_slice()) else {
        return Err(Fault::new(
            "Give one .npy file together with one text file that lists its rows' paths.",
        ));
    };
    let job = ImportFeatures {
        matrix: matrix.location.open().await?,
        paths_name: list.path.clone(),
        paths: list.location.open().await?,
    };
    Ok(StageOutcome::FeaturesImported { rows: exports::clerk(host).await?.call(job).await? })
}

async fn cut(host: &'static Host, layer: Layer, stop: Stop) -> Result<StageOutcome> {
    let id = CollectionId::Regions(layer);
    let images =
        host.session().catalog().items(id).images_covered()..host.session().catalog().len();
    let (cutters, total, mut done) = (Pool::new(|| host.start_worker()), images.len(), 0);
    let batches = in_batches(images, IMAGES_PER_CUT, |images| {
        let cutters = cutters.clone();
        async move {
            let previews = series::previews().require_all(&host.store, images).await?;
            cutters.call(CutPreviews { previews, regions_per_image: layer.regions_per_image }).await
        }
    });
    let mut batches = pin!(batches.take_until(stop));
    count(host, done, total, Devices::Processor);
    while let Some(masks) = batches.try_next().await? {
        done += masks.len();
        let (batch, block) = project::add_regions(host.session().catalog(), layer, masks)?;
        host.store.write(batch).await?;
        host.send(Report::ItemsAdded(id, block));
        count(host, done, total, Devices::Processor);
    }
    Ok(StageOutcome::Done)
}
