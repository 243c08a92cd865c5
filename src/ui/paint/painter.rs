//! The state of the image view, and what its gestures put in the log.

use std::collections::BTreeSet;

use leptos::prelude::*;

use crate::present::review::{by_path, shown_labels};
use crate::project::{Change, ItemId, ItemSet, LabelId, Source, Stroke};
use crate::ui::session::Session;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Regions,
    Brush,
    Clear,
}

/// What the pointer has covered since it went down.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Gesture {
    pub regions: BTreeSet<usize>,
    /// In units of the image's width.
    pub points: Vec<[f32; 2]>,
}

#[derive(Clone, Copy)]
pub struct Painter {
    session: Session,
    chosen: RwSignal<Option<ItemId>>,
    /// The images that have been cut, by path, so that frames follow each other.
    pub images: Memo<Vec<ItemId>>,
    pub place: Memo<usize>,
    pub image: Memo<Option<ItemId>>,
    pub regions: Memo<Vec<ItemId>>,
    pub label: RwSignal<Option<LabelId>>,
    pub tool: RwSignal<Tool>,
    /// The brush's width, in four-hundredths of the image's.
    pub brush: RwSignal<u32>,
    pub opacity: RwSignal<u32>,
    pub cursor: RwSignal<Option<usize>>,
    pub gesture: RwSignal<Option<Gesture>>,
}

impl Painter {
    pub fn new(session: Session, chosen: RwSignal<Option<ItemId>>) -> Self {
        let images = Memo::new(move |_| {
            let (regions, whole) = (session.catalog.read(), session.whole());
            let mut images = by_path(&whole.catalog.read_untracked());
            let ledger = whole.ledger.read_untracked();
            images.retain(|&image| {
                regions.regions_in(image).len() > 0 && !ledger.labeling().removed().contains(image)
            });
            images
        });
        let place = Memo::new(move |_| {
            images.read().iter().position(|&image| Some(image) == chosen.get()).unwrap_or(0)
        });
        let image = Memo::new(move |_| images.read().get(place.get()).copied());
        Self {
            session,
            chosen,
            images,
            place,
            image,
            regions: Memo::new(move |_| {
                image
                    .get()
                    .into_iter()
                    .flat_map(|image| session.catalog.read().regions_in(image))
                    .collect()
            }),
            label: RwSignal::new(None),
            tool: RwSignal::new(Tool::Regions),
            brush: RwSignal::new(8),
            opacity: RwSignal::new(55),
            cursor: RwSignal::new(None),
            gesture: RwSignal::new(None),
        }
    }

    pub fn radius(self) -> f32 {
        self.brush.get() as f32 / 800.0
    }

    pub fn show(self, image: ItemId) {
        self.chosen.set(Some(image));
        self.cursor.set(None);
        self.gesture.set(None);
    }

    pub fn turn(self, by: isize) {
        let place = self.place.get_untracked().saturating_add_signed(by);
        let image = self.images.read_untracked().get(place).copied();
        image.into_iter().for_each(|image| self.show(image));
    }

    pub fn move_cursor(self, by: isize) {
        let count = self.regions.read_untracked().len().max(1) as isize;
        self.cursor.update(|cursor| {
            *cursor = Some(cursor.map_or(0, |at| (at as isize + by).rem_euclid(count) as usize))
        });
    }

    pub fn fill_cursor(self, with_label: bool) {
        let gesture = Gesture {
            regions: self.cursor.get_untracked().into_iter().collect(),
            points: Vec::new(),
        };
        self.apply(if with_label { Tool::Regions } else { Tool::Clear }, &gesture);
    }

    pub fn finish_gesture(self) {
        if let Some(gesture) = self.gesture.try_update(Option::take).flatten() {
            self.apply(self.tool.get_untracked(), &gesture);
        }
    }

    /// The person has seen the whole picture, so what it shows becomes seen labels.
    pub fn confirm(self) {
        let session = self.session;
        let shown = shown_labels(
            self.regions.get_untracked(),
            session.ledger.read_untracked().labeling(),
            &session.predictions.read_untracked(),
        );
        let assign = |(label, items)| Change::Assign { items, label, source: Source::Seen };
        session.change(shown.into_iter().map(assign));
        self.turn(1);
    }

    fn apply(self, tool: Tool, gesture: &Gesture) {
        let (session, regions) = (self.session, self.regions.get_untracked());
        let items: ItemSet =
            gesture.regions.iter().filter_map(|&region| regions.get(region).copied()).collect();
        let label = self
            .label
            .get_untracked()
            .and_then(|label| session.labels.read_untracked().current(label));
        let change = match (tool, label, self.image.get_untracked()) {
            (_, _, None) => return,
            (Tool::Regions | Tool::Clear, ..) if items.is_empty() => return,
            (Tool::Clear, ..) => return session.change(session.taking_off(items)),
            (_, None, _) => return session.notices.tell("Pick a label to paint with first."),
            (Tool::Regions, Some(label), _) => {
                Change::Assign { items, label, source: Source::Seen }
            }
            (Tool::Brush, Some(label), Some(image)) => Change::Paint {
                image,
                stroke: Stroke::new(&gesture.points, untrack(|| self.radius())),
                label,
            },
        };
        session.change([change]);
    }
}
