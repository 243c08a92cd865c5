//! Sorts a folder of any size with the model, and offers what has come of that.

use leptos::prelude::*;

use super::frame::Frame;
use crate::browser::folder::{self, Access};
use crate::browser::incoming::Incoming;
use crate::host::sorting;

use crate::present::text::number;
use crate::session::Intent;
use crate::tune::Picks;
use crate::ui::model::TrainingBar;
use crate::ui::navigation::Navigation;
use crate::ui::receive::{FORGOTTEN, add_picks, receive};
use crate::ui::session::SessionHandle;
use crate::ui::widgets::{Icon, Pick, Picker};

#[component]
pub fn Sort() -> impl IntoView {
    let session = SessionHandle::current();
    let is_running = Memo::new(move |_| session.read().is_sorting());
    let has_begun = Memo::new(move |_| is_running.get() || session.read().sorting().is_some());
    let fault = Memo::new(move |_| session.read().sorting_fault().map(ToString::to_string));
    view! {
        <Frame title="Sort a folder" class="sort">
            <p>
                "Your model goes through any number of files, and gives a CSV with its label for each. \
                 The images are not added to the project."
            </p>
            <Show when=move || has_begun.get() fallback=|| view! { <Choose /> }>
                <Results is_running />
            </Show>
            <p class="refusal" role="alert">{fault}</p>
        </Frame>
    }
}

#[component]
fn Choose() -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let on_pick = move |incoming| receive(session, navigation, incoming);
    // A file input lists the whole folder before it answers.
    let choose = move |_| {
        session.start(async move {
            let chosen = folder::choose(Access::Read).await;
            chosen.into_iter().for_each(|folder| on_pick(Incoming::remembered(vec![folder])));
            Ok(())
        })
    };
    view! {
        <div class="target">
            {Icon::Folder.view()}
            <b>"Drop the folder here"</b>
            {match folder::can_choose() {
                true => view! { <button on:click=choose>"Choose folder"</button> }.into_any(),
                false => view! { <Picker pick=Pick::Folder on_pick>"Choose folder"</Picker> }.into_any(),
            }}
        </div>
    }
}

#[component]
fn Results(is_running: Memo<bool>) -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let text = Memo::new(move |_| session.read().sorting_status());
    let is_finished = Memo::new(move |_| session.read().sorting().is_some_and(|it| it.is_finished));
    let has_files = Memo::new(move |_| session.read().sorting().is_some_and(|it| it.files > 0));
    let is_asking = RwSignal::new(false);
    let resume = move |_| {
        session.start(async move {
            if !sorting::resume(session.host()).await {
                session.toasts.tell(FORGOTTEN);
            }
            Ok(())
        })
    };
    let download = move |_| navigation.exporting.run(session, sorting::download(session.host()));
    view! {
        <p><b>{text}</b></p>
        <TrainingBar />
        <div class="row">
            <button class="primary" hidden=move || is_running.get() || is_finished.get() on:click=resume>
                "Resume sorting"
            </button>
            <button
                class:primary=is_finished
                disabled=move || !has_files.get() || navigation.exporting.is_running()
                on:click=download
            >
                {Icon::Download.view()}
                "Download CSV"
            </button>
            <button hidden=move || !is_running.get() on:click=move |_| _ = session.send(Intent::StopSorting)>
                "Pause"
            </button>
            <button class="quiet discard" hidden=is_running on:click=move |_| is_asking.set(true)>
                "Discard…"
            </button>
        </div>
        <div class="row" hidden=move || !is_asking.get() || is_running.get()>
            <span>"The results that you have not downloaded will be gone."</span>
            <button class="danger" on:click=move |_| _ = session.send(Intent::DiscardSorting)>
                "Discard results"
            </button>
        </div>
        <section hidden=move || !is_finished.get() || !has_files.get()>
            <h3>"Teach it what it did not know"</h3>
            <p class="small">
                {format!(
                    "The most doubtful and the most unusual files, {} at most, can join the project for you to label.",
                    number(Picks::MOST),
                )}
            </p>
            <div class="row">
                <button on:click=move |_| add_picks(session, navigation, None)>"Add them to the project"</button>
            </div>
        </section>
    }
}
