//! The stage that gives a collection's items their features, and boxes their crops.

use std::cell::Cell;
use std::ops::Range;
use std::pin::pin;
use std::rc::Rc;

use futures::StreamExt;
use futures::future::try_join_all;

use super::describer::{Describer, Workload};
use super::stages::{BATCHES_PER_WRITE, count};
use super::state::{Host, Output};
use super::{originals, pictures};
use crate::browser::folder::Folder;
use crate::browser::pool::{Pool, in_changing_batches};
use crate::browser::tab;
use crate::fault::Result;
use crate::gpu::{Devices, Task};
use crate::present::text;
use crate::project::{CollectionId, ImageId, ItemId};
use crate::session::{Notice, StageOutcome};
use crate::storage::features::{self, FeatureRow, FeatureSet};
use crate::storage::{PREVIEW_SIDE, Preview, Store, series};
use crate::vision::Network;
use crate::worker::crops::{CropOriginal, CropPreview};

/// Each holds a whole photo several times over.
const MOST_CROPPERS: usize = 4;

/// The features of some items in turn, and the crops that were cut for them.
type Described = (Vec<FeatureRow>, Vec<(ItemId, Preview)>);

struct Pass {
    host: &'static Host,
    id: CollectionId,
    describer: Rc<Describer>,
    /// The items that lack features, with those of one image together.
    runs: Vec<(ImageId, Range<u32>)>,
    croppers: Rc<Pool>,
    folders: Vec<Folder>,
    /// How many crops are less sharp than they could be, since their originals are out of reach.
    rough: Cell<usize>,
}

/// Goes on from where the stored features end.
pub(super) async fn describe(
    host: &'static Host,
    id: CollectionId,
    network: Network,
) -> Result<StageOutcome> {
    let set = FeatureSet::of(id, network);
    let first = series::features(set).coverage(&host.store).await?;
    let (runs, total) = {
        let session = host.session();
        let items = session.catalog().items(id);
        let rest =
            Vec::from_iter(items.ids().skip(first).map(|item| (items.get(item).image, item.0)));
        let runs = rest
            .chunk_by(|a, b| a.0 == b.0)
            .map(|run| (run[0].0, run[0].1..run[0].1 + run.len() as u32));
        (Vec::from_iter(runs), rest.len())
    };
    if total == 0 {
        return Ok(StageOutcome::Done);
    }
    let task = Task { network, is_for_regions: id.kind().traits().is_pooled };
    let pictures = if task.is_for_regions { runs.len() } else { total };
    let (workers, pictures_per_run) = (tab::worker_count(), pictures / runs.len());
    let pass = Rc::new(Pass {
        host,
        id,
        describer: Describer::new(host, Workload { task, pictures, workers, known: &[] }).await?,
        runs,
        croppers: Pool::of_size(workers.min(MOST_CROPPERS), || host.assets.start_decoder()),
        folders: originals::permitted_folders(host, false).await,
        rough: Cell::new(0),
    });
    let limit = || (pass.describer.batch_limit() / pictures_per_run).max(1);
    let blocks = in_changing_batches(0..pass.runs.len(), limit, |runs| pass.clone().describe(runs));
    let (mut blocks, mut done) = (pin!(blocks.ready_chunks(BATCHES_PER_WRITE)), 0);
    count(host, done, total, Devices::Processor);
    while let Some(ready) = blocks.next().await {
        let (rows, crops): (Vec<_>, Vec<_>) = ready.into_iter().collect::<Result<_>>()?;
        let rows = rows.concat();
        let place = first + done;
        done += rows.len();
        let (mut batch, deleted) = (features::append(set, place, rows), deleted(host, id));
        for (item, crop) in crops.into_iter().flatten() {
            batch.put(
                &series::pictures(id),
                item.0,
                &if deleted(item) { Preview::blank() } else { crop },
            );
        }
        host.store.write(batch).await?;
        count(host, done, total, pass.describer.at_work());
    }
    if pass.rough.get() > 0 {
        let boxes = text::count(pass.rough.get(), "box");
        let text = format!(
            "{boxes} had to be cut from smaller previews, since the originals are out of reach."
        );
        (host.output)(Output::Notice(Notice::warning(text)));
    }
    Ok(StageOutcome::Done)
}

/// Tells whether an item's image has been deleted for good, so that nothing of it may be stored.
fn deleted(host: &'static Host, id: CollectionId) -> impl Fn(ItemId) -> bool {
    move |item| {
        let session = host.session();
        session
            .log()
            .labeling()
            .deleted()
            .contains(session.catalog().items(id).get(item).image.whole())
    }
}

impl Pass {
    async fn describe(self: Rc<Self>, runs: Range<usize>) -> Result<Described> {
        let (store, runs) = (&self.host.store, &self.runs[runs]);
        let images = runs[0].0.index()..runs[runs.len() - 1].0.index() + 1;
        let masks = match self.id {
            CollectionId::Boxes => return self.describe_boxes(runs).await,
            CollectionId::Images => Vec::new(),
            CollectionId::Regions(layer) => {
                series::masks(layer).require_all(store, images.clone()).await?
            }
        };
        let previews = series::previews().require_all(store, images).await?;
        Ok((self.describer.describe_previews(previews, masks).await?, Vec::new()))
    }

    /// Crops are stored with the first features, so other features need no original.
    async fn describe_boxes(&self, runs: &[(ImageId, Range<u32>)]) -> Result<Described> {
        let (mut crops, mut new) = (Vec::new(), Vec::new());
        for (image, items) in runs {
            let (series, numbers) = (series::pictures(self.id), Vec::from_iter(items.clone()));
            let stored: Option<Vec<_>> =
                series.get_each(&self.host.store, &numbers).await?.into_iter().collect();
            if let Some(stored) = stored {
                crops.extend(stored);
                continue;
            }
            let items = Vec::from_iter(items.clone().map(ItemId));
            let cut = self.crop(*image, &items).await?;
            crops.extend(cut.iter().cloned());
            new.extend(items.into_iter().zip(cut));
        }
        let batches = crops.chunks(self.describer.batch_limit());
        let rows = try_join_all(
            batches.map(|it| self.describer.describe_previews(it.to_vec(), Vec::new())),
        );
        Ok((rows.await?.concat(), new))
    }

    async fn crop(&self, image: ImageId, items: &[ItemId]) -> Result<Vec<Preview>> {
        let (host, boxes) = (self.host, pictures::boxes_to_cut(self.host, items));
        let is_stored_whole =
            host.session().catalog().image(image).file.is_some_and(|it| it.is_own_preview);
        if !is_stored_whole
            && let Some(original) = originals::find(host, image, &self.folders).await
            && let Ok(crops) = self.croppers.try_call(CropOriginal(original, boxes.clone())).await?
        {
            return Ok(crops);
        }
        if boxes.size.iter().any(|&side| side > PREVIEW_SIDE) {
            self.rough.update(|rough| rough + items.len());
        }
        host.renderers.call(CropPreview(pictures::preview(host, image).await?, boxes)).await
    }
}
