//! The sets of items that show one picture.

use std::pin::pin;

use futures::TryStreamExt;

use super::guides;
use super::state::Host;
use crate::browser::link::Parcel;
use crate::browser::pool::{Pool, in_batches};
use crate::fault::Result;
use crate::guide::join_copies;
use crate::project::{CollectionId, ItemId};
use crate::storage::{Batch, Store, series};
use crate::worker::copies::{FindCopies, TakeFingerprints};
use crate::worker::guidance::FindNearDuplicates;

const IMAGES_PER_BATCH: usize = 256;

/// The copies among the first so many images.
#[derive(Default)]
pub(super) struct KnownCopies {
    images: usize,
    sets: Vec<Vec<ItemId>>,
}

/// Those whose features are nearly equal, joined with the images whose pixels are.
pub async fn find(
    host: &'static Host,
    id: CollectionId,
    progress: impl Fn(f32),
) -> Result<Vec<Vec<ItemId>>> {
    let near = guides::consult(host, id, FindNearDuplicates).await.map(|sets| sets.open());
    match id != CollectionId::Images {
        true => near,
        // Pixels need no groups.
        false => {
            Ok(join_copies(&[near.unwrap_or_default(), by_pixels(host, progress).await?].concat()))
        }
    }
}

async fn by_pixels(host: &'static Host, progress: impl Fn(f32)) -> Result<Vec<Vec<ItemId>>> {
    let mut known = host.copies.lock().await;
    let images = host.session().catalog().len();
    if known.images == images {
        return Ok(known.sets.clone());
    }
    let workers = Pool::new(|| host.start_worker());
    let mut prints = series::fingerprints().all(&host.store).await?.concat();
    let mut blocks = pin!(in_batches(prints.len()..images, IMAGES_PER_BATCH, |batch| {
        let workers = workers.clone();
        async move {
            let previews = series::previews().require_all(&host.store, batch).await?;
            workers.call(TakeFingerprints(previews)).await
        }
    }));
    let mut is_storing = true;
    while let Some(block) = blocks.try_next().await?.map(|block| block.open()) {
        let batch =
            Batch::putting(&series::fingerprints(), (prints.len() + block.len()) as u32, &block);
        // A full disk must not stop an export, and the stored blocks must have no gap.
        is_storing = is_storing && host.store.write(batch).await.is_ok();
        prints.extend(block);
        progress(prints.len() as f32 / images as f32);
    }
    let job = {
        let session = host.session();
        let described = session.catalog().ids().map(|id| session.catalog().image(id).clone());
        FindCopies(Parcel::new(&described.zip(prints).collect()))
    };
    *known = KnownCopies { images, sets: workers.call(job).await?.open() };
    Ok(known.sets.clone())
}
