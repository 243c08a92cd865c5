//! The selection, together with the grid that it is made in.

use std::ops::Range;

use leptos::prelude::*;

use crate::interact::{Listed, Reaction, Selection, Situation};
use crate::project::{ItemId, LabelError};
use crate::ui::navigation::Dialog;
use crate::ui::navigation::Navigation;
use crate::ui::session::SessionHandle;

#[derive(Clone, Copy)]
pub struct Picking {
    session: SessionHandle,
    listed: Memo<Vec<ItemId>>,
    pub selection: RwSignal<Selection>,
    pub cursor: Memo<Option<usize>>,
    pub columns: StoredValue<usize>,
    visible: StoredValue<Range<usize>>,
}

impl Picking {
    pub fn new(session: SessionHandle, listed: Memo<Vec<ItemId>>) -> Self {
        let selection = RwSignal::<Selection>::default();
        Effect::new(move || selection.write().follow(&listed.read()));
        let cursor = Memo::new(move |_| selection.read().cursor());
        Self {
            session,
            listed,
            selection,
            cursor,
            columns: StoredValue::new(1),
            visible: StoredValue::default(),
        }
    }

    pub fn update<T>(self, change: impl FnOnce(&mut Selection, &Listed) -> T) -> T {
        self.with_listed(|listed| change(&mut self.selection.write(), listed))
    }

    /// See [`SessionHandle::react`].
    pub fn react(
        self,
        gesture: impl FnOnce(&mut Selection, &Listed, Situation) -> Result<Option<Reaction>, LabelError>,
    ) -> bool {
        self.session.react(|now| self.update(|selection, listed| gesture(selection, listed, now)))
    }

    pub fn note_visible(self, places: Range<usize>) {
        self.visible.set_value(places);
        self.session.with_situation(|now| {
            self.with_listed(|listed| self.selection.write_untracked().note_drawn(listed, now))
        });
    }

    pub fn enlarge(self, navigation: Navigation, index: usize) {
        navigation.open(Dialog::Enlarge { items: self.listed.get_untracked(), index });
    }

    fn with_listed<T>(self, read: impl FnOnce(&Listed) -> T) -> T {
        let items = self.listed.read_untracked();
        read(&Listed {
            items: &items,
            columns: self.columns.get_value(),
            visible: self.visible.get_value(),
        })
    }
}
