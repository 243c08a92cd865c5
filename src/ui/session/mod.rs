//! The one owner of an open project's state. Views read its signals and call its methods.
//!
//! A page holds at most one session, for as long as it lives: leaving a project reloads the page,
//! which ends its workers and frees its lock. So no task outlives the state that it works on.

mod answering;
mod guidance;
mod intake;
mod listing;
mod originals;
mod previews;
mod readers;
mod safekeeping;
mod saving;
mod training_set;
mod transfer;
mod work;

use std::cell::{Cell, RefCell};
use std::ops::Deref;

use futures::lock::Mutex;
use gloo_timers::future::TimeoutFuture;
use js_sys::Uint8Array;
use leptos::prelude::*;

pub use self::guidance::{Guidance, OnScreen};
pub use self::safekeeping::LogCopy;
pub use self::training_set::{TrainingSet, Written};
pub use self::transfer::is_feature_file;
pub use self::work::Work;
use super::notices::Notices;
use crate::browser::Result;
use crate::browser::assets::Assets;
use crate::browser::folder::Folder;
use crate::browser::library::{Library, Summary};
use crate::browser::link::Parcel;
use crate::browser::store::{FeatureSet, Series, Store};
use crate::browser::{Fault, tab};
use crate::guide::{Question, Queue, SpotReport};
use crate::learn::Predictions;
use crate::present::tally::Tally;
use crate::project::{Catalog, Entry, LabelTree, Ledger};

/// Records unpacked between breaths, so that opening a large project never freezes the page.
const RECORDS_PER_READ: u32 = 500;

#[derive(Clone, Copy)]
pub struct Session(&'static State);

impl Deref for Session {
    type Target = State;

    fn deref(&self) -> &State {
        self.0
    }
}

pub struct State {
    pub summary: RwSignal<Summary>,
    pub catalog: RwSignal<Catalog>,
    pub ledger: RwSignal<Ledger>,
    pub predictions: RwSignal<Predictions>,
    pub labels: Memo<LabelTree>,
    pub tally: Memo<Tally>,
    /// The question on screen: the queue's first, once its pictures are loaded.
    pub question: Memo<Option<Question>>,
    pub guidance: RwSignal<Guidance>,
    /// How many items the guide's atlas covers. It is set again whenever the atlas is replaced.
    pub grouped: RwSignal<usize>,
    pub work: RwSignal<Option<Work>>,
    /// Why the last drop stopped short.
    pub intake_fault: RwSignal<Option<Fault>>,
    pub storage_fault: RwSignal<Option<Fault>>,
    pub log_copy: RwSignal<LogCopy>,
    pub spot_report: RwSignal<Option<SpotReport>>,
    pub notices: Notices,
    queue: RwSignal<Queue>,
    /// How many entries of the log are on disk.
    saved: RwSignal<usize>,
    pictures_loaded: Trigger,
    services: StoredValue<&'static Services, LocalStorage>,
}

/// The state that no view draws.
struct Services {
    assets: Assets,
    library: Library,
    store: Store,
    /// The catalog in its stored form, which exports use even if storage fails.
    arrivals: RefCell<Vec<Uint8Array>>,
    guide: Mutex<Option<guidance::GuideLink>>,
    resuming: Cell<bool>,
    planning: saving::Chore,
    saving: saving::Chore,
    copying: saving::Chore,
    log_folder: RefCell<Option<Folder>>,
    /// Whether the person has begun to work on a question.
    touched: Cell<bool>,
    spot_check: RefCell<Option<answering::SpotRun>>,
    turns: work::Turns,
    originals: originals::Originals,
    previews: previews::Previews,
}

/// A project as it lies in storage.
pub struct Loaded {
    summary: Summary,
    library: Library,
    store: Store,
    arrivals: Vec<Uint8Array>,
    catalog: Catalog,
    ledger: Ledger,
}

impl Loaded {
    /// The caller holds the project's lock.
    pub async fn read(library: Library, summary: Summary) -> Result<Self> {
        let store = Store::open(summary.id).await?;
        let (mut arrivals, mut catalog, mut entries) = (Vec::new(), Catalog::default(), Vec::new());
        for_each_record(&store, Series::Arrivals, |record| {
            catalog.add(Parcel::from_bytes(record.clone()).open()?);
            arrivals.push(record);
            Ok(())
        })
        .await?;
        for_each_record(&store, Series::Log, |record| {
            entries.push(Parcel::<Entry>::from_bytes(record).open()?);
            Ok(())
        })
        .await?;
        Ok(Self {
            summary,
            library,
            store,
            arrivals,
            catalog,
            ledger: entries.into_iter().collect(),
        })
    }
}

async fn for_each_record(
    store: &Store,
    series: Series,
    mut visit: impl FnMut(Uint8Array) -> Result<()>,
) -> Result<()> {
    for first in (0..).step_by(RECORDS_PER_READ as usize) {
        let records = store.list(series, first..=u32::MAX, RECORDS_PER_READ).await?;
        if records.is_empty() {
            break;
        }
        records.into_iter().try_for_each(&mut visit)?;
    }
    Ok(())
}

/// Lets the browser paint and hear the person.
async fn breathe() {
    TimeoutFuture::new(0).await;
}

impl Session {
    pub fn new(loaded: Loaded, assets: Assets, notices: Notices) -> Self {
        let services: &'static Services = Box::leak(Box::new(Services {
            assets,
            library: loaded.library,
            store: loaded.store,
            arrivals: RefCell::new(loaded.arrivals),
            guide: Mutex::default(),
            resuming: Cell::default(),
            planning: saving::Chore::default(),
            saving: saving::Chore::default(),
            copying: saving::Chore::default(),
            log_folder: RefCell::default(),
            touched: Cell::default(),
            spot_check: RefCell::default(),
            turns: work::Turns::default(),
            originals: originals::Originals::default(),
            previews: previews::Previews::default(),
        }));
        let services = StoredValue::new_local(services);
        let saved = RwSignal::new(loaded.ledger.entries().len());
        let (catalog, ledger) = (RwSignal::new(loaded.catalog), RwSignal::new(loaded.ledger));
        let (predictions, queue) = (RwSignal::default(), RwSignal::<Queue>::default());
        let pictures_loaded = Trigger::new();
        let session = Self(Box::leak(Box::new(State {
            summary: RwSignal::new(loaded.summary),
            catalog,
            ledger,
            predictions,
            labels: Memo::new(move |_| ledger.read().labels().clone()),
            tally: Memo::new(move |_| {
                Tally::new(catalog.read().len(), ledger.read().labeling(), &predictions.read())
            }),
            question: Memo::new(move |_| {
                pictures_loaded.track();
                let previews = &services.get_value().previews;
                queue.read().current().filter(|question| previews.are_loaded(question)).cloned()
            }),
            guidance: RwSignal::default(),
            grouped: RwSignal::default(),
            work: RwSignal::default(),
            intake_fault: RwSignal::default(),
            storage_fault: RwSignal::default(),
            log_copy: RwSignal::default(),
            spot_report: RwSignal::default(),
            notices,
            queue,
            saved,
            pictures_loaded,
            services,
        })));
        Effect::new(move || session.load_pictures_ahead());
        session.change_summary(|summary| summary.opened_ms = tab::now_ms());
        session.find_log_copy(false);
        session
    }

    /// The session of the open project, for any view inside it.
    pub fn current() -> Self {
        expect_context()
    }

    pub fn has_mobilenet(self) -> bool {
        self.services().assets.has_mobilenet()
    }

    fn services(self) -> &'static Services {
        self.services.get_value()
    }

    fn item_count(self) -> usize {
        self.catalog.read_untracked().len()
    }

    /// The features that groups are made from.
    pub fn feature_set(self) -> FeatureSet {
        let summary = self.summary.read_untracked();
        match summary.uses_imported_features {
            true => FeatureSet::Imported,
            false => FeatureSet::Computed(summary.features),
        }
    }
}
