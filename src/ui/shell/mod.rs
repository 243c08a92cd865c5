//! The frame around an open project: its bars, its banners and the view that is chosen.

mod banners;
mod coverage;
mod finish_line;
mod history;
mod top_bar;

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::controls::Controls;
use super::dialogs::{Dialog, Dialogs, LabelSource};
use super::explore::Explore;
use super::export::{Export, Exporting};
use super::label_view::LabelView;
use super::model::ModelView;
use super::opening::Opener;
use super::paint::Paint;
use super::review::{Query, Review, ReviewOrder};
use super::session::{Session, Work};
use super::widgets::{WorkBar, afresh, on_drop};
use crate::browser::incoming::Incoming;
use crate::browser::tab;
use crate::formats::FileKind;
use crate::interact::{Command, View};
use crate::present::review::Filter;
use crate::project::ItemId;

/// Where in the project the person is. Any view can send them elsewhere.
#[derive(Clone, Copy)]
pub struct Navigation {
    pub view: RwSignal<View>,
    pub dialog: RwSignal<Option<Dialog>, LocalStorage>,
    pub query: Query,
    pub exporting: Exporting,
    /// The picture that the image view shows.
    pub painted: RwSignal<Option<ItemId>>,
}

impl Navigation {
    pub fn current() -> Self {
        expect_context()
    }

    pub fn open(self, dialog: Dialog) {
        self.dialog.set(Some(dialog));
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

#[component]
pub fn Shell(session: Session) -> impl IntoView {
    let navigation = Navigation {
        view: RwSignal::new(View::Label),
        dialog: RwSignal::new_local(None),
        query: Query::new(),
        exporting: Exporting::new(),
        painted: RwSignal::new(None),
    };
    provide_context(session);
    provide_context(navigation);
    history::follow(navigation.view, session.layer.is_some());
    let hovering = on_drop(move |incoming| receive(session, navigation, incoming));
    let opener: Opener = expect_context();
    provide_context(Controls::new(session, move |command| {
        let has_moved = match command {
            Command::Undo => session.undo(),
            Command::Redo => session.redo(),
            _ => {
                navigation.open(Dialog::Keys);
                false
            }
        };
        if has_moved {
            session.follow_cut(move |successor| opener.show(successor));
        }
        true
    }));
    let leaving = window_event_listener(ev::beforeunload, move |event| {
        if untrack(|| session.has_unsaved_answers()) {
            event.prevent_default();
        }
    });
    on_cleanup(move || leaving.remove());
    Effect::new(move || {
        document().set_title(&format!("{} · Coppice", session.summary.read().name))
    });
    Effect::new(move || {
        if session.has_new_report.get() {
            session.has_new_report.set(false);
            navigation.open(Dialog::SpotReport);
        }
    });

    // Building the frame and the view in one task would hold up a page that is still starting.
    let has_frame = RwSignal::new(false);
    spawn_local(async move {
        tab::yield_now().await;
        has_frame.try_set(true);
    });
    let view = Memo::new(move |_| has_frame.get().then(|| navigation.view.get()));
    let work = Signal::derive(move || session.work.get().unwrap_or(Work::Grouping { share: 1.0 }));
    view! {
        <div class="shell" class:hovering=hovering>
            <header>
                <top_bar::TopBar />
                <div class="strip">
                    <coverage::Coverage />
                    <finish_line::FinishLineButton />
                    <Show when=move || session.work.read().is_some()>
                        <WorkBar work>
                            <button class="quiet" on:click=move |_| session.stop_work()>
                                "Cancel"
                            </button>
                        </WorkBar>
                    </Show>
                </div>
                <banners::Banners />
            </header>
            {afresh(
                move || view.get(),
                move |view| match view {
                    None => ().into_any(),
                    Some(View::Label) => view! { <LabelView /> }.into_any(),
                    Some(View::Paint) => view! { <Paint /> }.into_any(),
                    Some(View::Explore) => view! { <Explore /> }.into_any(),
                    Some(View::Review) => view! { <Review /> }.into_any(),
                    Some(View::Model) => view! { <ModelView /> }.into_any(),
                    Some(View::Export) => view! { <Export /> }.into_any(),
                },
            )}
            <Dialogs />
        </div>
    }
}

/// A label file is offered for import, and anything else is added as images.
pub fn receive(session: Session, navigation: Navigation, incoming: Incoming) {
    session.notices.withdraw_offer();
    let dialog = navigation.dialog.write().take();
    let files = incoming.loose_files().unwrap_or_default();
    let kinds = Vec::from_iter(files.iter().map(|file| FileKind::of(&file.path)));
    match kinds.as_slice() {
        _ if matches!(dialog, Some(Dialog::Originals)) => {
            session.whole().locate_originals(incoming)
        }
        kinds if kinds.contains(&FileKind::Features) => {
            session.whole().import_features(files.into_iter().cloned().collect());
        }
        [FileKind::Backup] => {
            session
                .notices
                .tell("A backup opens as a project of its own. Drop it on the start screen.");
        }
        [FileKind::Labels] => navigation.open(Dialog::Import(LabelSource::File(files[0].clone()))),
        [FileKind::Log] => session.whole().replay_log(files[0].clone()),
        _ => session.add(incoming),
    }
}
