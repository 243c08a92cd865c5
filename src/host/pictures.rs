//! Pictures for the views: each item's tile as a URL, and the outlines of regions.
//!
//! The URLs are data URLs, since a blob and its URL each block the page on the browser's own process.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures::future::try_join_all;
use js_sys::Promise;
use lru::LruCache;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlImageElement;

use super::state::Host;
use crate::fault::Result;
use crate::present::cut::{Loss, LossTrial};
use crate::project::{CollectionId, ImageId, Item, ItemId, Part};
use crate::storage::{Encoded, Preview, StoredError, series};
use crate::vision::Segmentation;
use crate::worker::crops::{Boxes, CropPreview};
use crate::worker::regions::{CountLostLabels, CutPreviews, DrawTile, Outlines, TraceOutlines};

/// Several screens of the densest view.
const MAX_URL_BYTES: usize = 64 << 20;

pub(super) struct PictureCache {
    urls: LruCache<(CollectionId, ItemId), Arc<str>>,
    bytes: usize,
}

impl Default for PictureCache {
    fn default() -> Self {
        Self { urls: LruCache::unbounded(), bytes: 0 }
    }
}

impl PictureCache {
    fn insert(&mut self, key: (CollectionId, ItemId), picture: &Preview) -> Arc<str> {
        let url = data_url(picture);
        self.bytes += url.len();
        self.bytes -= self.urls.put(key, url.clone()).map_or(0, |old| old.len());
        while self.bytes > MAX_URL_BYTES
            && let Some((_, old)) = self.urls.pop_lru()
        {
            self.bytes -= old.len();
        }
        url
    }
}

fn data_url(Preview(file): &Preview) -> Arc<str> {
    // Browsers go by the content, so this type serves for a PNG as well.
    let mut url = String::from("data:image/jpeg;base64,");
    BASE64_STANDARD.encode_string(file, &mut url);
    url.into()
}

/// They are all of one image.
pub(super) fn boxes_to_cut(host: &Host, items: &[ItemId]) -> Boxes {
    let session = host.session();
    let table = session.catalog().items(CollectionId::Boxes);
    Boxes {
        size: table.image(items[0]).size(),
        rects: items.iter().filter_map(|&it| table.rect(it)).collect(),
    }
}

/// The item's tile, if it was asked for lately.
pub fn cached_tile(host: &Host, id: CollectionId, item: ItemId) -> Option<Arc<str>> {
    host.pictures.borrow_mut().urls.get(&(id, item)).cloned()
}

/// The item's tile, unless storage has failed.
pub async fn tile(host: &Host, id: CollectionId, item: ItemId) -> Option<Arc<str>> {
    if let Some(url) = cached_tile(host, id, item) {
        return Some(url);
    }
    let Item { image, part } = host.session().catalog().items(id).get(item);
    let picture = match part {
        Part::Whole => preview(host, image).await.ok()?,
        Part::Box { .. } => match series::pictures(id).get(&host.store, item.0).await.ok()? {
            Some(crop) => crop,
            // Until the sharp one has been cut, so it is not kept.
            None => {
                let job =
                    CropPreview(preview(host, image).await.ok()?, boxes_to_cut(host, &[item]));
                return Some(data_url(&host.renderers.call(job).await.ok()?.pop()?));
            }
        },
        Part::Region(region) => {
            let (preview, mask) =
                futures::try_join!(preview(host, image), mask(host, id, image)).ok()?;
            host.renderers.call(DrawTile { preview, mask, region }).await.ok()?
        }
    };
    Some(host.pictures.borrow_mut().insert((id, item), &picture))
}

/// An image's regions in one collection, to hit and to draw.
pub async fn mask_and_outlines(
    host: &Host,
    id: CollectionId,
    image: ImageId,
) -> Result<(Segmentation, Outlines)> {
    let mask = mask(host, id, image).await?;
    Ok((mask.open()?, host.renderers.call(TraceOutlines(mask)).await?))
}

/// What a cut at this size would look like.
pub async fn trial_outlines(
    host: &Host,
    image: ImageId,
    regions_per_image: u32,
) -> Result<Outlines> {
    let previews = vec![preview(host, image).await?];
    let (mask, _) =
        host.renderers.call(CutPreviews { previews, regions_per_image }).await?.remove(0);
    host.renderers.call(TraceOutlines(mask)).await
}

/// What a cut at this size would do to the labels of these regions.
pub async fn trial_loss(host: &Host, id: CollectionId, regions_per_image: u32) -> Result<Loss> {
    let trial = {
        let session = host.session();
        LossTrial::new(session.catalog().items(id), session.collection(id).ledger().labeling())
    };
    let lost = try_join_all(trial.images.clone().into_iter().map(async |(image, labels)| {
        let (preview, mask) = futures::try_join!(preview(host, image), mask(host, id, image))?;
        host.renderers.call(CountLostLabels { preview, mask, labels, regions_per_image }).await
    }));
    Ok(trial.loss(lost.await?.into_iter().sum()))
}

pub(super) async fn preview(host: &Host, image: ImageId) -> Result<Preview> {
    series::previews().require(&host.store, image.0).await
}

/// Reads stored tiles in one transaction, which costs less than one for each.
pub(super) async fn fetch_tiles(host: &Host, id: CollectionId, items: &[ItemId]) {
    let is_needed =
        |&&item: &&ItemId| !id.kind().traits().is_pooled && cached_tile(host, id, item).is_none();
    let numbers = Vec::from_iter(items.iter().filter(is_needed).map(|item| item.0));
    if numbers.is_empty() {
        return;
    }
    let previews = series::pictures(id).get_each(&host.store, &numbers).await.unwrap_or_default();
    for (number, preview) in numbers.into_iter().zip(previews) {
        preview.map(|preview| host.pictures.borrow_mut().insert((id, ItemId(number)), &preview));
    }
}

pub(super) async fn load_element(
    host: &Host,
    id: CollectionId,
    item: ItemId,
) -> Option<HtmlImageElement> {
    let url = tile(host, id, item).await?;
    let element = HtmlImageElement::new().ok()?;
    let loaded = Promise::new(&mut |loaded, failed| {
        element.set_onload(Some(&loaded));
        element.set_onerror(Some(&failed));
    });
    element.set_src(&url);
    JsFuture::from(loaded).await.ok()?;
    // Not awaited here: a hidden tab puts off decoding for as long as it stays hidden.
    let decoded = JsFuture::from(element.decode());
    spawn_local(async { drop(decoded.await) });
    Some(element)
}

async fn mask(host: &Host, id: CollectionId, image: ImageId) -> Result<Encoded<Segmentation>> {
    let CollectionId::Regions(layer) = id else { return Err(StoredError::Damaged.into()) };
    series::masks(layer).require(&host.store, image.0).await
}
