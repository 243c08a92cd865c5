//! Labels, features and backups out, each through a clerk that ends with the job.

use super::state::{Host, Output};

use crate::browser::link::{Job, Link, Parcel, SharedBlob};

use crate::browser::tab;
use crate::fault::Result;
use crate::formats::masks::MaskFormat;
use crate::formats::{BACKUP_ENDING, ExportOptions, Forecast, TextFormat};
use crate::project::CollectionId;
use crate::session::{Collection, Intent, Notice, Report};
use crate::worker::backup::BackUp;
use crate::worker::clerk::{Clerk, LoadProject};
use crate::worker::label_files::{ExportText, ForecastText};
use crate::worker::masks::ExportMasks;
use crate::worker::own_features::ExportFeatures;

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
        await_predictions(host, &[format.collection()]).await;
        return download(format).await.map(drop);
    }
    let collections = Vec::from_iter(host.session().log().collections());
    await_predictions(host, &collections).await;
    match download(format).await {
        Ok(entries) => _ = host.send(Report::Downloaded { entries, is_backup: false }),
        Err(fault) if host.session().log().layer().is_some() => {
            download(TextFormat::JsonWithoutRegions).await?;
            let text = format!("The file has no regions. {fault}");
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
    host.until(|session| !session.is_adding_items()).await;
    let shown = host.session().shown().id();
    await_predictions(host, &[shown]).await;
    download(host, ExportMasks(format, options), ending, progress).await.map(drop)
}

/// Downloads the whole project.
pub async fn backup(host: &'static Host, progress: impl FnMut(f32)) -> Result<()> {
    host.until(|session| !session.is_adding_items()).await;
    let job = BackUp {
        summary: host.session().summary().clone(),
        closer_rows: CollectionId::PICTURED
            .map(|id| (id, host.session().closer_rows_in(id)))
            .into(),
        meanings: host.session().meanings().len(),
    };
    let entries = download(host, job, BACKUP_ENDING, progress).await?;
    host.send(Report::Downloaded { entries, is_backup: true });
    Ok(())
}

/// What a table or a list of tasks would hold.
pub async fn forecast(host: &'static Host, format: TextFormat) -> Result<Forecast> {
    await_predictions(host, &[CollectionId::Images]).await;
    Ok(clerk(host).await?.call(ForecastText(format)).await?.open())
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
