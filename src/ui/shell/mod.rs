//! The frame around an open project: its bars, its banners and the view that is chosen.

mod banners;
mod closer_look;
mod coverage;
mod finish_line;
mod history;
mod offers;
mod top_bar;

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::controls::Controls;
use super::dialogs::Dialogs;
use super::draw::Draw;
use super::explore::Explore;
use super::export::Export;
use super::label_view::LabelView;
use super::model::ModelView;
use super::navigation::{Dialog, Navigation};
use super::paint::Paint;
use super::receive::receive;
use super::review::Review;
use super::session::SessionHandle;
use super::widgets::{WorkBar, afresh, on_drop};
use crate::browser::tab;
use crate::interact::{Command, View};
use crate::present::work::Work;
use crate::project::CollectionId;
use crate::session::Intent;

#[component]
pub fn Shell(session: SessionHandle, navigation: Navigation) -> impl IntoView {
    provide_context(session);
    provide_context(navigation);
    history::follow(navigation.view, session.kind.picture_tab.is_some());
    let hovering = on_drop(move |incoming| receive(session, navigation, incoming));
    provide_context(Controls::new(session, move |command| match command {
        Command::Undo => session.send(Intent::Undo),
        Command::Redo => session.send(Intent::Redo),
        _ => {
            navigation.open(Dialog::Keys);
            true
        }
    }));
    let leaving = window_event_listener(ev::beforeunload, move |event| {
        if session.host().session().has_unsaved_answers() {
            event.prevent_default();
        }
    });
    on_cleanup(move || leaving.remove());
    let name = Memo::new(move |_| session.read().summary().name.clone());
    Effect::new(move || document().set_title(&format!("{} · Coppice", name.read())));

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
                <top_bar::TopBar name />
                <div class="strip">
                    <coverage::Coverage />
                    <finish_line::FinishLineButton />
                    <Show when=move || session.work.read().is_some()>
                        <WorkBar work>
                            <button class="quiet" on:click=move |_| _ = session.send(Intent::StopWork)>
                                "Cancel"
                            </button>
                        </WorkBar>
                    </Show>
                    <closer_look::CloserLookBar />
                </div>
                <closer_look::CloserLookFault />
                <banners::Banners />
            </header>
            {afresh(
                move || view.get(),
                move |view| match view {
                    None => ().into_any(),
                    Some(View::Label) => view! { <LabelView /> }.into_any(),
                    Some(View::Paint) if session.id == CollectionId::Boxes => view! { <Draw /> }.into_any(),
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
