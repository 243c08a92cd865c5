//! Where in the project the person is. Any view can send them elsewhere.

use std::rc::Rc;

use leptos::prelude::*;

use super::exporting::Exporting;
use crate::browser::incoming::Found;
use crate::host::imports::LabelSource;
use crate::interact::View;
use crate::present::listing::ReviewOrder;
use crate::present::review::Filter;
use crate::project::{ImageId, ItemId, ItemKind, ItemSet, LabelId};

/// It outlives each view, so that a view is found as it was left.
#[derive(Clone, Copy)]
pub struct Navigation {
    pub view: RwSignal<View>,
    pub dialog: RwSignal<Option<Dialog>, LocalStorage>,
    pub query: Query,
    pub exporting: Exporting,
    /// The label files and backups that came with a drop, until the person deals with them.
    pub enclosed_tables: RwSignal<Vec<Found>, LocalStorage>,
    pub enclosed_boxes: RwSignal<Option<Rc<[Found]>>, LocalStorage>,
    pub enclosed_backups: RwSignal<Vec<Found>, LocalStorage>,
    /// The picture that the Paint or Draw view shows.
    pub painted: RwSignal<Option<ImageId>>,
}

#[derive(Clone)]
pub enum Dialog {
    Accept,
    Add,
    Cut,
    /// Asks whether to delete these removed images for good.
    Delete(ItemSet),
    EditLabel(LabelId),
    Enlarge {
        items: Vec<ItemId>,
        index: usize,
    },
    Import(LabelSource),
    ImportBoxes(Rc<[Found]>),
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
            enclosed_tables: RwSignal::new_local(Vec::new()),
            enclosed_boxes: RwSignal::new_local(None),
            enclosed_backups: RwSignal::new_local(Vec::new()),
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
            ItemKind::Image | ItemKind::Box => Dialog::Add,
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
