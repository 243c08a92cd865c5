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
use super::chore::Chore;
use crate::browser::store::Series;
use crate::browser::tab;
use crate::guide::{MAX_TILES, Question};
use crate::project::ItemId;

/// Several screens of the densest view.
const MAX_URL_BYTES: usize = 64 << 20;
/// Half a page, so that a more pressing one never waits long.
const AT_ONCE: usize = MAX_TILES / 2;

#[derive(Default)]
pub struct Previews {
    /// Each URL with when it was last asked for.
    urls: RefCell<HashMap<ItemId, (Arc<str>, u64)>>,
    url_bytes: Cell<usize>,
    clock: Cell<u64>,
    /// Holding an element keeps its picture in the browser's cache. A failure holds none.
    loaded: RefCell<HashMap<ItemId, Option<HtmlImageElement>>>,
    /// The tiles of a question that is about to join the queue.
    expected: RefCell<Vec<ItemId>>,
    loading: Chore,
}

impl Previews {
    pub fn are_loaded(&self, question: &Question) -> bool {
        question.shown().all(|item| self.loaded.borrow().contains_key(&item))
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

    /// Loads the pictures of a question that is not queued yet, and tells whether they are in.
    pub(super) fn expect(self, question: &Question) -> bool {
        self.own().previews.expected.replace(question.shown().collect());
        self.load_pictures_ahead();
        self.own().previews.are_loaded(question)
    }

    pub(super) fn load_pictures_ahead(self) {
        let previews = &self.own().previews;
        previews.loading.request(async move || {
            if self.queue.read_untracked().current().is_none_or(|now| previews.are_loaded(now)) {
                tab::after_paint().await;
            }
            while let items @ [_, ..] = self.most_needed().as_slice() {
                let elements = join_all(items.iter().map(|&item| self.load_element(item))).await;
                previews.loaded.borrow_mut().extend(items.iter().copied().zip(elements));
                self.pictures_loaded.notify();
            }
        });
    }

    /// The next few pictures to load. Those that no coming question shows are let go.
    fn most_needed(self) -> Vec<ItemId> {
        let (previews, queue) = (&self.own().previews, self.queue.read_untracked());
        let mut questions = queue.current().into_iter().chain(queue.upcoming());
        let mut needed = Vec::from_iter(questions.by_ref().take(2).flat_map(Question::shown));
        needed.extend(previews.expected.borrow().iter());
        needed.extend(questions.take(1).flat_map(Question::shown));
        let mut loaded = previews.loaded.borrow_mut();
        loaded.retain(|item, _| needed.contains(item));
        needed.into_iter().filter(|item| !loaded.contains_key(item)).take(AT_ONCE).collect()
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
