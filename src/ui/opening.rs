//! Which screen the page shows, and the ways into a project.
//!
//! The address names the project, so that each tab reloads into its own. With no name the page
//! returns to the last one.

use std::pin::pin;

use futures::future::select;
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;

use super::notices::Notices;
use super::session::Session;
use crate::browser::assets::Assets;
use crate::browser::incoming::{Found, Incoming};
use crate::browser::library::{Library, Summary};
use crate::browser::link::Link;
use crate::browser::store::{ProjectId, Store};
use crate::browser::{Fault, Result, tab};
use crate::formats::FileKind;
use crate::guide::Strategy;
use crate::vision::FeatureKind;
use crate::worker::backup::Restore;

const START_ADDRESS: &str = "#projects";

/// A page that has just been reloaded can hold its lock a moment longer.
const LOCK_PATIENCE_MS: u32 = 700;

#[derive(Clone)]
pub enum Screen {
    Opening,
    /// Between a drop and its project.
    Receiving,
    Start,
    Locked,
    Failed(Fault),
    Project(Session),
}

#[derive(Clone, Copy)]
pub struct Opener {
    pub screen: RwSignal<Screen>,
    notices: Notices,
    /// The session must outlive the view that opens it.
    root: StoredValue<Owner>,
}

pub fn leave_project() {
    let _ = tab::window().location().set_hash(START_ADDRESS);
    let _ = tab::window().location().reload();
}

impl Opener {
    pub fn new(notices: Notices) -> Self {
        let root = StoredValue::new(Owner::current().expect("the app has an owner"));
        let opener = Self { screen: RwSignal::new(Screen::Opening), notices, root };
        window_event_listener_untyped("hashchange", |_| drop(tab::window().location().reload()));
        opener.attempt(Screen::Opening, opener.follow_address());
        opener
    }

    pub fn open(self, summary: Summary) {
        self.attempt(Screen::Opening, self.resume(summary));
    }

    /// Switches between a project's whole images and its regions.
    pub fn show(self, session: Session) {
        session.change_summary(|summary| summary.shows_regions = session.layer.is_some());
        self.screen.set(Screen::Project(session));
        spawn_local(session.resume());
    }

    /// A backup comes back as a project of its own, and anything else is read into a new one.
    pub fn receive(self, incoming: Incoming) {
        match incoming.loose_files().as_deref() {
            Some([]) => {}
            Some([file]) if FileKind::of(&file.path) == FileKind::Backup => {
                self.attempt(Screen::Opening, self.restore((*file).clone()));
            }
            Some(files) if files.iter().all(|file| FileKind::of(&file.path) != FileKind::Image) => {
                self.notices.warn("That file has no images. Drop the images first, then drop it on their project.");
            }
            _ => self.create(async { Ok(incoming) }),
        }
    }

    pub fn create(self, incoming: impl Future<Output = Result<Incoming>> + 'static) {
        self.attempt(Screen::Receiving, async move {
            let incoming = incoming.await?;
            let has_weights = Assets::of_this_page()?.offers(FeatureKind::MobileNet);
            let library = Library::open().await?;
            let (title, (projects, _)) =
                (incoming.title().unwrap_or("Images").to_owned(), library.list().await?);
            let is_free = |name: &String| projects.iter().all(|project| project.name != *name);
            let mut names = [title.clone()]
                .into_iter()
                .chain((2..).map(|number| format!("{title} ({number})")));
            let summary = Summary {
                id: ProjectId::random(),
                name: names.find(is_free).unwrap_or_default(),
                opened_ms: tab::now_ms(),
                images: 0,
                labelled: 0,
                features: if has_weights { FeatureKind::MobileNet } else { FeatureKind::Gist },
                uses_imported_features: false,
                region_features: FeatureKind::Dinov2,
                shows_regions: false,
                strategy: Strategy::default(),
                reading: false,
                backed_up_entries: 0,
            };
            Store::create(summary.id).await?;
            // It is listed only once it is locked, since an empty project that is open nowhere is swept.
            let session = self.enter(summary.clone()).await?;
            library.save(&summary).await?;
            session.add(incoming);
            self.screen.set(Screen::Project(session));
            if let Some(namesake) = projects.iter().find(|project| project.name == title) {
                self.offer_earlier(namesake, summary.id);
            }
            Ok(())
        });
    }

    /// A folder that is dropped a second time is more often meant for its project than for a twin.
    fn offer_earlier(self, earlier: &Summary, twin: ProjectId) {
        let address = address_of(earlier.id);
        let text =
            format!("This is a new project, and you already have one called “{}”.", earlier.name);
        self.notices.offer(text, "Delete this, and open that one".to_owned(), move || {
            let address = address.clone();
            spawn_local(async move {
                if self
                    .notices
                    .check(async { Library::open().await?.give_up(twin).await }.await)
                    .is_some()
                {
                    let _ = tab::window().location().set_hash(&address);
                }
            });
        });
    }

    fn attempt(self, meanwhile: Screen, work: impl Future<Output = Result<()>> + 'static) {
        self.screen.set(meanwhile);
        spawn_local(async move {
            if let Err(fault) = work.await {
                self.screen.set(Screen::Failed(fault));
            }
        });
    }

    async fn follow_address(self) -> Result<()> {
        tab::require_secure_context()?;
        let address = tab::window().location().hash()?;
        let (projects, refusal) = match address.as_str() {
            START_ADDRESS => (Vec::new(), None),
            _ => Library::open().await?.list().await?,
        };
        match projects
            .into_iter()
            .find(|project| address.is_empty() || address == address_of(project.id))
        {
            Some(project) => self.resume(project).await?,
            None => self
                .screen
                .set(refusal.map_or(Screen::Start, |refusal| Screen::Failed(refusal.into()))),
        }
        Ok(())
    }

    async fn resume(self, summary: Summary) -> Result<()> {
        let whole = self.enter(summary).await?;
        let regions = whole.regions().await?;
        tab::yield_now().await;
        self.show(
            regions.filter(|_| whole.summary.read_untracked().shows_regions).unwrap_or(whole),
        );
        Ok(())
    }

    async fn restore(self, backup: Found) -> Result<()> {
        let (project, content) = (ProjectId::random(), backup.location.open().await?);
        let library = Library::open().await?;
        library.begin_restoring(project).await?;
        let mut clerk = Link::start(&Assets::of_this_page()?.worker().await?)?;
        let summary = clerk.call(Restore { content, project }).await;
        drop(clerk);
        if summary.is_err() {
            Store::delete(project).await?;
        }
        let summary = summary?;
        library.save(&summary).await?;
        self.resume(summary).await
    }

    async fn enter(self, mut summary: Summary) -> Result<Session> {
        let history = tab::window().history()?;
        history.replace_state_with_url(&JsValue::NULL, "", Some(&address_of(summary.id)))?;
        let library = Library::open().await?;
        let name = summary.id.to_string();
        let is_taken = tab::is_locked(&name).await?;
        let complain = async {
            TimeoutFuture::new(LOCK_PATIENCE_MS).await;
            if is_taken {
                self.screen.set(Screen::Locked);
            }
            std::future::pending::<()>().await;
        };
        select(pin!(tab::hold_lock(&name)), pin!(complain)).await;
        // The tab that held the lock may have changed the settings.
        summary = library
            .list()
            .await?
            .0
            .into_iter()
            .find(|fresh| fresh.id == summary.id)
            .unwrap_or(summary);

        // What is left over is swept on a later visit.
        spawn_local(async { drop(async { Library::open().await?.sweep().await }.await) });
        Session::open(library, summary, self.notices, self.root.get_value()).await
    }
}

fn address_of(project: ProjectId) -> String {
    format!("#{project}")
}
