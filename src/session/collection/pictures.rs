//! Has the pictures of the next questions loaded before they are needed, the most pressing first.

use super::Collection;
use crate::guide::{MAX_TILES, Question};
use crate::project::{ItemId, ItemSet};
use crate::session::CollectionTask;

/// Half a page, so that a more pressing one never waits long.
const AT_ONCE: usize = MAX_TILES / 2;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Loading {
    #[default]
    Idle,
    UnderWay,
    JustEnded,
}

#[derive(Default)]
pub(super) struct Pictures {
    loaded: ItemSet,
    loading: Loading,
}

impl Pictures {
    pub fn are_loaded(&self, question: &Question) -> bool {
        question.shown().all(|item| self.loaded.contains(item))
    }

    pub fn note_loaded(&mut self, items: Vec<ItemId>) {
        self.loaded.extend(items);
        self.loading = Loading::JustEnded;
    }
}

impl Collection {
    pub(super) fn next_pictures(&mut self) -> Option<CollectionTask> {
        if self.pictures.loading == Loading::UnderWay {
            return None;
        }
        let (awaited, mut upcoming) = (self.awaited_question(), self.queue.upcoming());
        let questions = [self.queue.current(), upcoming.next(), awaited.as_ref(), upcoming.next()];
        let (mut needed, mut items) = (ItemSet::new(), Vec::new());
        for item in questions.into_iter().flatten().flat_map(Question::shown) {
            if needed.insert(item) && !self.pictures.loaded.contains(item) && items.len() < AT_ONCE
            {
                items.push(item);
            }
        }
        drop(upcoming);
        if items.is_empty() {
            self.pictures.loading = Loading::Idle;
            return None;
        }
        let can_wait = self.pictures.loading == Loading::Idle && self.page().is_some();
        let loaded = self.pictures.loaded.iter().filter(|&item| needed.contains(item)).collect();
        self.pictures = Pictures { loaded, loading: Loading::UnderWay };
        Some(CollectionTask::LoadPictures { items, needed, can_wait })
    }
}
