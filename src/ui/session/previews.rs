//! Stored previews as URLs.
//!
//! They are data URLs, since a blob and its URL each block the page on the browser's own process.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::Session;
use crate::browser::store::Series;
use crate::project::ItemId;

/// Several screens of the densest view.
const MAX_URL_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Previews {
    /// Each URL with when it was last asked for.
    urls: RefCell<HashMap<ItemId, (Arc<str>, u64)>>,
    url_bytes: Cell<usize>,
    clock: Cell<u64>,
}

impl Previews {
    fn tick(&self) -> u64 {
        self.clock.replace(self.clock.get() + 1)
    }

    fn get(&self, item: ItemId) -> Option<Arc<str>> {
        let mut urls = self.urls.borrow_mut();
        let (url, used) = urls.get_mut(&item)?;
        *used = self.tick();
        Some(url.clone())
    }

    /// Over the limit, the older half makes room.
    fn insert(&self, item: ItemId, picture: &[u8]) -> Arc<str> {
        // Browsers go by the content, so this type serves for a PNG as well.
        let mut url = String::from("data:image/jpeg;base64,");
        BASE64_STANDARD.encode_string(picture, &mut url);
        let (url, mut urls) = (Arc::<str>::from(url), self.urls.borrow_mut());
        urls.insert(item, (url.clone(), self.tick()));
        if self.url_bytes.replace(self.url_bytes.get() + url.len()) > MAX_URL_BYTES {
            let mut uses = Vec::from_iter(urls.values().map(|entry| entry.1));
            let recent = *uses.select_nth_unstable(urls.len() / 2).1;
            urls.retain(|_, entry| entry.1 >= recent);
            self.url_bytes.set(urls.values().map(|entry| entry.0.len()).sum());
        }
        url
    }
}

impl Session {
    pub fn cached_preview(self, item: ItemId) -> Option<Arc<str>> {
        self.own().previews.get(item)
    }

    /// `None` if storage has failed.
    pub async fn preview(self, item: ItemId) -> Option<Arc<str>> {
        if let Some(url) = self.cached_preview(item) {
            return Some(url);
        }
        let picture = match self.layer {
            Some(_) => self.region_tile(item).await,
            None => self.stored(Series::Previews, item).await,
        };
        Some(self.own().previews.insert(item, &picture.ok()?.0.to_vec()))
    }
}
