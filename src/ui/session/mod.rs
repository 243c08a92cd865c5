//! The one owner of an open project's state. Views read its signals and call its methods.
//!
//! A page holds one project for as long as it lives: leaving it reloads the page, which ends its
//! workers and frees its lock. So no task outlives the state that it works on.

mod answering;
mod assessing;
mod background_task;
mod catching_up;
mod describing;
mod early_grouping;
mod guidance;
mod intake;
mod listing;
mod model;
mod originals;
mod pictures_ahead;
mod planning;
mod previews;
mod project;
mod readers;
mod region_pictures;
mod regions;
mod safekeeping;
mod saving;
mod spot_check;
mod training_set;
mod transfer;
mod work;

use std::cell::{Cell, RefCell};
use std::ops::Deref;

use futures::future::AbortHandle;
use futures::lock::Mutex;
use leptos::prelude::*;

pub use self::guidance::Guidance;
pub use self::planning::OnScreen;
use self::project::Project;
pub use self::region_pictures::Loss;
pub use self::safekeeping::LogCopy;
pub use self::training_set::{TrainingExport, Written};

pub use self::work::Work;
use super::notices::Notices;
use crate::browser::library::{Library, Summary};
use crate::browser::{Result, tab};
use crate::guide::SpotReport;
use crate::interact::{Page, Queue};
use crate::learn::Predictions;

use crate::present::tally::Tally;
use crate::project::{Catalog, LabelTree, Layer, Ledger};
use crate::vision::FeatureKind;

#[derive(Clone, Copy)]
pub struct Session(&'static SessionState);

impl Deref for Session {
    type Target = SessionState;

    fn deref(&self) -> &SessionState {
        self.0
    }
}

/// One kind of items at work: the whole images, or their regions.
pub struct SessionState {
    /// The layer whose regions are the items, if they are regions.
    pub layer: Option<Layer>,
    pub catalog: RwSignal<Catalog>,
    pub ledger: RwSignal<Ledger>,
    pub predictions: RwSignal<Predictions>,
    /// The length of the log that the predictions were made from.
    predicted_at: RwSignal<Option<usize>>,
    pub labels: Memo<LabelTree>,
    pub tally: Memo<Tally>,
    /// The page on screen: the queue's first, once its pictures are loaded.
    pub page: Memo<Option<Page>>,
    pub guidance: RwSignal<Guidance>,
    /// How many items the guide's atlas covers. It is set again whenever the atlas is replaced.
    pub grouped: RwSignal<usize>,
    /// The last one, however old.
    pub spot_report: RwSignal<Option<SpotReport>>,
    /// Whether a spot check's report is being worked out.
    pub is_reporting: RwSignal<bool>,
    /// Whether the person has yet to be shown that report.
    pub has_new_report: RwSignal<bool>,
    pub trained: RwSignal<Option<model::Trained>>,
    pub held_out: RwSignal<Option<assessing::HeldOut>>,
    pub training: RwSignal<Option<model::Training>>,
    whole: Option<Session>,
    project: Project,
    queue: RwSignal<Queue>,
    pictures_loaded: Trigger,
    own: StoredValue<&'static Own, LocalStorage>,
}

impl Deref for SessionState {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

/// A session's state that no view draws.
#[derive(Default)]
struct Own {
    guide: Mutex<Option<guidance::GuideLink>>,
    /// How many atlases the guide has had.
    atlases: Cell<usize>,
    resuming: Cell<bool>,
    planning: background_task::BackgroundTask,
    /// How many plans have come from the guide.
    plans: Cell<u64>,
    assessing: background_task::BackgroundTask,
    /// Ends the pass that was begun for the last choice of features.
    feature_pass: RefCell<Option<AbortHandle>>,
    previews: previews::Previews,
    pictures: pictures_ahead::PicturesAhead,
}

impl Session {
    /// Opens a stored project on its whole images. The caller holds its lock.
    pub async fn open(
        library: Library,
        summary: Summary,
        notices: Notices,
        owner: Owner,
    ) -> Result<Self> {
        let (project, catalog, ledger) = Project::load(library, summary, notices, owner).await?;
        let session = Self::new(project, None, catalog, ledger);
        session.change_summary(|summary| summary.opened_ms = tab::now_ms());
        session.find_log_copy(false);
        // A model that cannot be read is only one to train again.
        let _ = session.load_model().await;
        Ok(session)
    }

    /// The session that the surrounding view works on.
    pub fn current() -> Self {
        expect_context()
    }

    /// The session whose items are whole images, and whose ledger is the project's log.
    pub fn whole(self) -> Self {
        self.whole.unwrap_or(self)
    }

    /// What the items are called.
    pub fn noun(self) -> &'static str {
        if self.layer.is_some() { "region" } else { "image" }
    }

    pub fn offers(self, kind: FeatureKind) -> bool {
        self.services().assets.offers(kind)
    }

    fn with_layer(self, layer: Layer, regions: Catalog) -> Self {
        Self::new(self.project, Some((self, layer)), regions, Ledger::default())
    }

    fn new(
        project: Project,
        cut_from: Option<(Self, Layer)>,
        catalog: Catalog,
        ledger: Ledger,
    ) -> Self {
        project.services().owner.with(|| {
            let own: StoredValue<&'static Own, _> =
                StoredValue::new_local(Box::leak(Box::default()));
            let (catalog, ledger) = (RwSignal::new(catalog), RwSignal::new(ledger));
            let (predictions, queue) = (RwSignal::default(), RwSignal::<Queue>::default());
            let pictures_loaded = Trigger::new();
            let session = Self(Box::leak(Box::new(SessionState {
                layer: cut_from.map(|(_, layer)| layer),
                catalog,
                ledger,
                predictions,
                labels: Memo::new(move |_| ledger.read().labels().clone()),
                tally: Memo::new(move |_| {
                    Tally::new(catalog.read().len(), ledger.read().labeling(), &predictions.read())
                }),
                predicted_at: RwSignal::default(),
                page: Memo::new(move |_| {
                    pictures_loaded.track();
                    let pictures = &own.get_value().pictures;
                    queue.read().page().filter(|page| pictures.are_loaded(page.question())).cloned()
                }),
                guidance: RwSignal::default(),
                grouped: RwSignal::default(),
                spot_report: RwSignal::default(),
                trained: RwSignal::default(),
                held_out: RwSignal::default(),
                is_reporting: RwSignal::default(),
                has_new_report: RwSignal::default(),
                training: RwSignal::default(),
                whole: cut_from.map(|(whole, _)| whole),
                project,
                queue,
                pictures_loaded,
                own,
            })));
            Effect::new(move || {
                queue.track();
                session.load_pictures_ahead();
            });
            session
        })
    }

    fn own(self) -> &'static Own {
        self.own.get_value()
    }

    fn item_count(self) -> usize {
        self.catalog.read_untracked().len()
    }
}
