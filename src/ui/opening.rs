//! Which screen the page shows, and the ways into a project.
//!
//! The address names the project, so that each tab reloads into its own. With no name the page
//! returns to the last one.

use std::collections::HashSet;

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;

use super::navigation::{Dialog, Navigation};
use super::session::SessionHandle;
use super::toasts::Toasts;
use crate::browser::incoming::{Found, Incoming};
use crate::browser::tab;
use crate::fault::{Fault, Result};
use crate::formats::FileKind;
use crate::host::imports::LabelSource;
use crate::host::{Host, Output, offer_files, projects};
use crate::interact::Offer;
use crate::session::{FilePurpose, Intent, Notice, Prompt};
use crate::storage::library::{ProjectId, ProjectList, Summary};

const START_ADDRESS: &str = "#projects";

#[derive(Clone)]
pub enum Screen {
    Opening,
    /// Between a drop and its project.
    Receiving,
    Start,
    Locked,
    Failed(Fault),
    Project(SessionHandle, Navigation),
}

#[derive(Clone, Copy)]
pub struct Opener {
    pub screen: RwSignal<Screen>,
    toasts: Toasts,
    session_changed: Trigger,
    /// A project's signals must outlive the view that opens it.
    root: StoredValue<Owner>,
}

pub fn leave_project() {
    let _ = tab::window().location().set_hash(START_ADDRESS);
    let _ = tab::window().location().reload();
}

/// Restores a backup as a project of its own, and leaves the open one for it.
pub async fn leave_for_backup(backup: Found) -> Result<()> {
    let summary = projects::restore(backup).await?;
    Ok(tab::window().location().set_hash(&address_of(summary.id))?)
}

impl Opener {
    pub fn new(toasts: Toasts) -> Self {
        let opener = Self {
            screen: RwSignal::new(Screen::Opening),
            toasts,
            session_changed: Trigger::new(),
            root: StoredValue::new(Owner::current().expect("the app has an owner")),
        };
        window_event_listener_untyped("hashchange", |_| drop(tab::window().location().reload()));
        opener.attempt(Screen::Opening, opener.follow_address());
        opener
    }

    pub fn open(self, summary: Summary) {
        self.attempt(Screen::Opening, async move { self.enter(summary).await.map(drop) });
    }

    /// A backup comes back as a project of its own, and anything else is read into a new one.
    pub fn receive(self, incoming: Incoming) {
        match incoming.loose_files().as_deref() {
            Some([]) => {}
            Some([file]) if FileKind::of(&file.path) == FileKind::Backup => {
                let restored = projects::restore((*file).clone());
                self.attempt(Screen::Opening, async move {
                    self.enter(restored.await?).await.map(drop)
                });
            }
            Some(files) if files.iter().all(|file| FileKind::of(&file.path) != FileKind::Image) => {
                self.toasts.warn("That file has no images. Drop the images first, then drop it on their project.");
            }
            _ => self.create(async { Ok(incoming) }),
        }
    }

    pub fn create(self, incoming: impl Future<Output = Result<Incoming>> + 'static) {
        self.attempt(Screen::Receiving, async move {
            let (incoming, list) = (incoming.await?, projects::list().await?);
            let title = incoming.title().unwrap_or("Images").to_owned();
            let summary = projects::create(list.free_name(&title)).await?;
            let id = summary.id;
            offer_files(self.enter(summary).await?, FilePurpose::AddImages, incoming);
            if let Some(namesake) = list.projects.iter().find(|project| project.name == title) {
                self.offer_earlier(namesake, id);
            }
            Ok(())
        });
    }

    /// A folder that is dropped a second time is more often meant for its project than for a twin.
    fn offer_earlier(self, earlier: &Summary, twin: ProjectId) {
        let address = address_of(earlier.id);
        let text =
            format!("This is a new project, and you already have one called “{}”.", earlier.name);
        self.toasts.offer(text, "Delete this, and open that one".to_owned(), move || {
            let address = address.clone();
            spawn_local(async move {
                if self.toasts.check(projects::give_up(twin).await).is_some() {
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
        let ProjectList { projects, refusal } = match address.as_str() {
            START_ADDRESS => ProjectList::default(),
            _ => projects::list().await?,
        };
        match projects.into_iter().find(|it| address.is_empty() || address == address_of(it.id)) {
            Some(project) => _ = self.enter(project).await?,
            None => self.screen.set(refusal.map_or(Screen::Start, |it| Screen::Failed(it.into()))),
        }
        Ok(())
    }

    async fn enter(self, summary: Summary) -> Result<&'static Host> {
        let history = tab::window().history()?;
        history.replace_state_with_url(&JsValue::NULL, "", Some(&address_of(summary.id)))?;
        let when_locked = || self.screen.set(Screen::Locked);
        let host = projects::open(summary, when_locked, move |output| self.hear(output)).await?;
        self.show(host);
        Ok(host)
    }

    /// Starts the views afresh, on the collection that the session shows.
    fn show(self, host: &'static Host) {
        let project = || {
            let session = SessionHandle::new(host, self.session_changed, self.toasts);
            Screen::Project(session, Navigation::new())
        };
        self.screen.set(self.root.get_value().with(project));
    }

    fn hear(self, output: Output) {
        let Screen::Project(session, navigation) = self.screen.get_untracked() else { return };
        if session.host().session().shown().id() != session.id {
            self.show(session.host());
            return self.hear(output);
        }
        match output {
            Output::Changed => self.session_changed.notify(),
            Output::Notice(Notice { text, offer: Some(Offer { name, step }), .. }) => self
                .toasts
                .offer(text, name, move || _ = session.send(Intent::Record(step.clone()))),
            Output::Notice(Notice { text, is_warning: true, .. }) => self.toasts.warn(text),
            Output::Notice(Notice { text, .. }) => self.toasts.tell(text),
            Output::Enclosed { tables, boxes, backups, is_all } => {
                navigation.enclosed_backups.write().extend(backups);
                let has_boxes = !boxes.is_empty();
                match (has_boxes, is_all) {
                    (true, true) => navigation.open(Dialog::ImportBoxes(boxes.into())),
                    (true, false) => navigation.enclosed_boxes.update(|offered| {
                        let paths = HashSet::<&str>::from_iter(boxes.iter().map(|it| &*it.path));
                        let earlier = offered
                            .iter()
                            .flat_map(|it| it.iter())
                            .filter(|it| !paths.contains(&*it.path));
                        *offered = Some(earlier.chain(&boxes).cloned().collect());
                    }),
                    (false, _) => {}
                }
                match is_all && !has_boxes && !tables.is_empty() {
                    true => navigation.open(Dialog::Import(LabelSource::Files(tables))),
                    false => {
                        // The same folder may have been dropped before.
                        let mut offered = navigation.enclosed_tables.write();
                        offered.retain(|old| tables.iter().all(|new| new.path != old.path));
                        offered.extend(tables);
                    }
                }
            }
            Output::WithdrawOffer => self.toasts.withdraw_offer(),
            Output::Prompt(Prompt::SpotReport) => navigation.open(Dialog::SpotReport),
            Output::Prompt(Prompt::TooManyFiles) => navigation.open(Dialog::TooManyFiles),
            Output::Prompt(Prompt::MakeItems(kind)) => navigation.make_items(kind),
        }
    }
}

fn address_of(project: ProjectId) -> String {
    format!("#{project}")
}
