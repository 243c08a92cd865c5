//! Loads the pictures of the next questions before they are needed, the most pressing first.

use std::cell::RefCell;
use std::collections::HashMap;

use futures::future::join_all;
use js_sys::Promise;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlImageElement;

use super::Session;
use super::background_task::BackgroundTask;
use crate::browser::tab;
use crate::guide::{MAX_TILES, Question};
use crate::project::{ItemId, ItemSet};

/// Half a page, so that a more pressing one never waits long.
const AT_ONCE: usize = MAX_TILES / 2;

#[derive(Default)]
pub struct PicturesAhead {
    /// Holding an element keeps its picture in the browser's cache. A failure holds none.
    loaded: RefCell<HashMap<ItemId, Option<HtmlImageElement>>>,
    /// A question that is about to join the queue.
    expected: RefCell<Option<Question>>,
    loading: BackgroundTask,
}

impl PicturesAhead {
    pub fn are_loaded(&self, question: &Question) -> bool {
        question.shown().all(|item| self.loaded.borrow().contains_key(&item))
    }
}

impl Session {
    /// Tells whether the pictures of a question that is not queued yet are in, and if not loads them.
    pub(super) fn expect(self, question: &Question) -> bool {
        let pictures = &self.own().pictures;
        let are_loaded = pictures.are_loaded(question);
        pictures.expected.replace((!are_loaded).then(|| question.clone()));
        self.load_pictures_ahead();
        are_loaded
    }

    pub(super) fn load_pictures_ahead(self) {
        let pictures = &self.own().pictures;
        pictures.loading.request(async move || {
            if self.queue.read_untracked().current().is_none_or(|now| pictures.are_loaded(now)) {
                tab::after_paint().await;
            }
            while let items @ [_, ..] = self.most_needed().as_slice() {
                let elements = join_all(items.iter().map(|&item| self.load_element(item))).await;
                pictures.loaded.borrow_mut().extend(items.iter().copied().zip(elements));
                self.pictures_loaded.notify();
            }
        });
    }

    /// The next few pictures to load. Those that no coming question shows are let go.
    fn most_needed(self) -> Vec<ItemId> {
        let (pictures, queue) = (&self.own().pictures, self.queue.read_untracked());
        let (mut loaded, expected) = (pictures.loaded.borrow_mut(), pictures.expected.borrow());
        let mut upcoming = queue.upcoming();
        let questions = [queue.current(), upcoming.next(), expected.as_ref(), upcoming.next()];
        let (mut needed, mut missing) = (ItemSet::new(), Vec::new());
        for item in questions.into_iter().flatten().flat_map(Question::shown) {
            if !needed.contains(item) && !loaded.contains_key(&item) && missing.len() < AT_ONCE {
                missing.push(item);
            }
            needed.insert(item);
        }
        loaded.retain(|&item, _| needed.contains(item));
        missing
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
