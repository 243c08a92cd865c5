//! Stored previews as URLs, and the pictures of the next questions loaded before they are needed.
//!
//! They are data URLs, since a blob and its URL each block the page on the browser's own process.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures::future::join_all;
use js_sys::Promise;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlImageElement;

use super::Session;
use crate::browser::store::Series;
use crate::browser::tab;
use crate::guide::Question;
use crate::project::{ItemId, ItemSet};

/// Several screens of the densest view.
const MAX_URL_BYTES: usize = 64 << 20;
const QUESTIONS_AHEAD: usize = 2;

#[derive(Default)]
pub struct Previews {
    /// Each URL with when it was last asked for.
    urls: RefCell<HashMap<ItemId, (Arc<str>, u64)>>,
    url_bytes: Cell<usize>,
    clock: Cell<u64>,
    ahead: RefCell<HashMap<ItemId, Ahead>>,
}

enum Ahead {
    Loading,
    /// Holding an element keeps its picture in the browser's cache. A failure holds none.
    Loaded {
        _element: Option<HtmlImageElement>,
    },
}

impl Previews {
    pub fn are_loaded(&self, question: &Question) -> bool {
        Self::all_loaded(&self.ahead.borrow(), question)
    }

    fn all_loaded(ahead: &HashMap<ItemId, Ahead>, question: &Question) -> bool {
        question.shown().all(|item| matches!(ahead.get(&item), Some(Ahead::Loaded { .. })))
    }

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

    /// Follows the queue, as an effect.
    pub(super) fn load_pictures_ahead(self) {
        let queue = self.queue.read();
        let questions =
            || queue.current().into_iter().chain(queue.upcoming().take(QUESTIONS_AHEAD));
        let wanted: ItemSet = questions().flat_map(Question::shown).collect();
        let mut ahead = self.own().previews.ahead.borrow_mut();
        ahead.retain(|&item, _| wanted.contains(item));
        let mut pages = Vec::new();
        for question in questions() {
            let missing: Vec<ItemId> =
                question.shown().filter(|item| !ahead.contains_key(item)).collect();
            ahead.extend(missing.iter().map(|&item| (item, Ahead::Loading)));
            pages.extend(Some(missing).filter(|missing| !missing.is_empty()));
        }
        let is_awaited = queue.current().is_some_and(|now| !Previews::all_loaded(&ahead, now));
        spawn_local(async move {
            if !is_awaited {
                tab::after_paint().await;
            }
            for page in pages {
                join_all(page.into_iter().map(|item| self.load_ahead(item))).await;
                self.pictures_loaded.notify();
            }
        });
    }

    async fn load_ahead(self, item: ItemId) {
        let _element = self.load_element(item).await;
        if let Some(slot) = self.own().previews.ahead.borrow_mut().get_mut(&item) {
            *slot = Ahead::Loaded { _element };
        }
    }

    async fn load_element(self, item: ItemId) -> Option<HtmlImageElement> {
        let url = self.preview(item).await?;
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
}
