//! Where in the project the person is. Any view can send them elsewhere.

use leptos::prelude::*;

use super::exporting::Exporting;
use crate::browser::incoming::Found;
use crate::interact::View;
use crate::present::listing::ReviewOrder;
use crate::present::review::Filter;
use crate::project::{ImageId, ItemId, ItemKind, LabelId};

/// It outlives each view, so that a view is found as it was left.
#[derive(Clone, Copy)]
pub struct Navigation {
    pub view: RwSignal<View>,
    pub dialog: RwSignal<Option<Dialog>, LocalStorage>,
    pub query: Query,
    pub exporting: Exporting,
    /// The picture that the Paint view shows.
    pub painted: RwSignal<Option<ImageId>>,
}

#[derive(Clone)]
pub enum Dialog {
    Accept,
    Add,
    Cut,
    EditLabel(LabelId),
    Enlarge {
        items: Vec<ItemId>,
        index: usize,
    },
    Import(LabelSource),
    Keys,
    Originals,
    Settings,
    Skipped,
    /// A drop on it is a folder to sort, or else the sorted one to add the picks from.
    Sort {
        awaits_picks: bool,
    },
    SpotReport,
    TooManyFiles,
}

/// Where an import takes its labels from.
#[derive(Clone)]
pub enum LabelSource {
    File(Found),
    Names(String),
    Folders,
}

/// What the Review view is asked to list.
#[derive(Clone, Copy)]
pub struct Query {
    pub order: RwSignal<ReviewOrder>,
    pub filter: RwSignal<Filter>,
}

impl Query {
    pub fn track(self) {
        self.order.track();
        self.filter.track();
    }
}

impl Navigation {
    pub fn new() -> Self {
        Self {
            view: RwSignal::new(View::Label),
            dialog: RwSignal::new_local(None),
            query: Query {
                order: RwSignal::new(ReviewOrder::Doubtful),
                filter: RwSignal::default(),
            },
            exporting: Exporting::new(),
            painted: RwSignal::new(None),
        }
    }

    pub fn current() -> Self {
        expect_context()
    }

    pub fn open(self, dialog: Dialog) {
        self.dialog.set(Some(dialog));
    }

    /// Opens the dialog that makes items of this kind.
    pub fn make_items(self, kind: ItemKind) {
        self.open(match kind {
            ItemKind::Image => Dialog::Add,
            ItemKind::Region => Dialog::Cut,
        });
    }

    pub fn close(self) {
        self.dialog.set(None);
    }

    pub fn review(self, order: ReviewOrder, filter: Filter) {
        self.query.order.set(order);
        self.query.filter.set(filter);
        self.close();
        self.view.set(View::Review);
    }
}
