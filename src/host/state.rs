//! An open project: its session, and what the browser holds for it.

use std::cell::{Cell, Ref, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use futures::channel::oneshot;
use futures::future::{AbortHandle, abortable};
use futures::lock::Mutex;
use tokio::sync::Notify;
use wasm_bindgen_futures::spawn_local;

use super::copies::KnownCopies;
use super::effects;
use super::files::HeldFiles;
use super::guides::Workspace;
use super::originals::Originals;
use super::pictures::PictureCache;
use crate::browser::assets::Assets;
use crate::browser::database::{Database, OpenMode};
use crate::browser::folder::Folder;
use crate::browser::incoming::{Found, Incoming};
use crate::browser::link::Link;
use crate::browser::pool::Pool;
use crate::browser::tab;
use crate::fault::Result;
use crate::project::{Arrival, CollectionId};
use crate::session::{Event, FilesId, Notice, Prompt, Report, Session};
use crate::storage::library::{Library, ProjectId, Summary};
use crate::storage::{Encoded, project};
use crate::vision::SiglipText;

/// What the views hear from the host.
pub enum Output {
    /// The session has handled an event.
    Changed,
    Notice(Notice),
    WithdrawOffer,
    Prompt(Prompt),
    /// What a drop held besides images.
    Enclosed {
        tables: Vec<Found>,
        boxes: Vec<Found>,
        backups: Vec<Found>,
        /// Whether it held nothing else.
        is_all: bool,
    },
}

/// A page holds one project for as long as it lives: leaving it reloads the page, which ends its
/// workers and frees its lock. So the host is never dropped, and every task can borrow it.
pub struct Host {
    session: RefCell<Session>,
    changed: Notify,
    pub(super) output: Box<dyn Fn(Output)>,
    pub(super) id: ProjectId,
    pub(super) assets: &'static Assets,
    pub(super) library: Library<Database>,
    pub(super) store: Database,
    /// The catalog in its stored form, for clerks.
    pub(super) arrivals: RefCell<Vec<Encoded<Arrival>>>,
    pub(super) files: RefCell<HashMap<FilesId, HeldFiles>>,
    pub(super) files_offered: Cell<u32>,
    /// Dropping it stops the stage that is under way.
    pub(super) stage: RefCell<Option<oneshot::Sender<()>>>,
    pub(super) grouping: TaskSlot,
    pub(super) training: TaskSlot,
    pub(super) closer_look: TaskSlot,
    pub(super) tuning: TaskSlot,
    pub(super) model: TaskSlot,
    pub(super) sorting: TaskSlot,
    /// The files of the sorting, if they were handed over in this visit.
    pub(super) sorted: RefCell<Option<Incoming>>,
    /// The last drop, if it was more than a project holds.
    pub(super) too_many: RefCell<Option<Incoming>>,
    pub(super) text_tower: Mutex<Option<Link<SiglipText>>>,
    pub(super) workspaces: RefCell<BTreeMap<CollectionId, Rc<Workspace>>>,
    pub(super) pictures: RefCell<PictureCache>,
    /// The workers that draw regions' tiles and outlines.
    pub(super) renderers: Rc<Pool>,
    pub(super) originals: Originals,
    pub(super) copies: Mutex<KnownCopies>,
    pub(super) log_folder: RefCell<Option<Folder>>,
}

impl Host {
    /// Migrates and loads a stored project. The caller holds its lock.
    pub(super) async fn open(
        library: Library<Database>,
        summary: Summary,
        output: Box<dyn Fn(Output)>,
    ) -> Result<&'static Self> {
        let store = Database::of_project(summary.id, OpenMode::Upgrade).await?;
        let (project, arrivals) = project::load(&store).await?;
        let assets: &Assets = Box::leak(Box::new(Assets::of_this_page()?));
        Ok(Box::leak(Box::new(Self {
            id: summary.id,
            session: RefCell::new(Session::new(summary, project)),
            changed: Notify::new(),
            output,
            assets,
            library,
            store,
            arrivals: RefCell::new(arrivals),
            files: RefCell::default(),
            files_offered: Cell::default(),
            stage: RefCell::default(),
            grouping: TaskSlot::default(),
            training: TaskSlot::default(),
            closer_look: TaskSlot::default(),
            tuning: TaskSlot::default(),
            model: TaskSlot::default(),
            sorting: TaskSlot::default(),
            sorted: RefCell::default(),
            too_many: RefCell::default(),
            text_tower: Mutex::default(),
            workspaces: RefCell::default(),
            pictures: RefCell::default(),
            renderers: Pool::new(move || assets.start_worker()),
            originals: Originals::default(),
            copies: Mutex::default(),
            log_folder: RefCell::default(),
        })))
    }

    /// The session as it is now. No event may be sent while this is held.
    pub fn session(&self) -> Ref<'_, Session> {
        self.session.borrow()
    }

    /// The workers and weights of this build.
    pub fn assets(&self) -> &Assets {
        self.assets
    }

    /// Has the session handle an event, and starts what comes of it. False for a gesture that meant
    /// nothing.
    pub fn send(&'static self, event: impl Into<Event>) -> bool {
        self.handle(event.into())
    }

    /// Waits until the session passes a test, which is made again after each event.
    pub(super) async fn until(&self, test: impl Fn(&Session) -> bool) {
        while !test(&self.session()) {
            self.changed.notified().await;
        }
    }

    /// Reports what a task comes to, once it has ended.
    pub(super) fn spawn(&'static self, task: impl Future<Output = Report> + 'static) {
        spawn_local(async move { _ = self.send(task.await) });
    }

    pub(super) async fn start_worker(&self) -> Result<Link> {
        self.assets.start_worker().await
    }

    fn handle(&'static self, event: Event) -> bool {
        let handled = self.session.borrow_mut().handle(event, tab::now_ms());
        handled.effects.into_iter().for_each(|effect| effects::carry_out(self, effect));
        (self.output)(Output::Changed);
        self.changed.notify_waiters();
        handled.is_obeyed
    }
}

/// Room for one task that can be called off.
#[derive(Default)]
pub(super) struct TaskSlot(RefCell<Option<AbortHandle>>);

impl TaskSlot {
    /// Like [`Host::spawn`], in place of any earlier task.
    pub fn spawn(&self, host: &'static Host, task: impl Future<Output = Report> + 'static) {
        let (task, handle) = abortable(task);
        self.stop();
        self.0.replace(Some(handle));
        spawn_local(async move { _ = task.await.map(|report| host.send(report)) });
    }

    pub fn stop(&self) {
        self.0.take().inspect(AbortHandle::abort);
    }
}
