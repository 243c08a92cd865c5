//! Stored previews as URLs, and the pictures of the next questions loaded before they are needed.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use futures::future::join_all;
use js_sys::Promise;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;
use web_sys::{HtmlImageElement, Url};

use super::Session;
use crate::browser::blob;
use crate::browser::store::Series;
use crate::guide::Question;
use crate::project::{ItemId, ItemSet};

/// Several screens of the densest view.
const MAX_URLS: usize = 2_000;
const QUESTIONS_AHEAD: usize = 2;

#[derive(Default)]
pub struct Previews {
    /// Each URL with when it was last asked for.
    urls: RefCell<HashMap<ItemId, (String, u64)>>,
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
        let ahead = self.ahead.borrow();
        question.shown().all(|item| matches!(ahead.get(&item), Some(Ahead::Loaded { .. })))
    }

    fn tick(&self) -> u64 {
        self.clock.replace(self.clock.get() + 1)
    }

    fn get(&self, item: ItemId) -> Option<String> {
        let mut urls = self.urls.borrow_mut();
        let (url, used) = urls.get_mut(&item)?;
        *used = self.tick();
        Some(url.clone())
    }

    fn insert(&self, item: ItemId, url: String) {
        let mut urls = self.urls.borrow_mut();
        urls.insert(item, (url, self.tick()));
        if urls.len() > MAX_URLS {
            let (ahead, recent) = (self.ahead.borrow(), self.clock.get() - MAX_URLS as u64 / 2);
            for (_, (url, _)) in
                urls.extract_if(|item, entry| entry.1 < recent && !ahead.contains_key(item))
            {
                let _ = Url::revoke_object_url(&url);
            }
        }
    }
}

impl Session {
    pub fn cached_preview(self, item: ItemId) -> Option<String> {
        self.own().previews.get(item)
    }

    /// `None` if storage has failed.
    pub async fn preview(self, item: ItemId) -> Option<String> {
        if let Some(url) = self.cached_preview(item) {
            return Some(url);
        }
        let picture = match self.layer {
            Some(_) => self.region_tile(item).await.ok()?,
            None => {
                blob::of(&self.stored(Series::Previews, item).await.ok()?.0, "image/jpeg").ok()?
            }
        };
        self.cached_preview(item).or_else(|| {
            let url = Url::create_object_url_with_blob(&picture).ok()?;
            self.own().previews.insert(item, url.clone());
            Some(url)
        })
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
        spawn_local(async move {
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
