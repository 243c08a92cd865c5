//! Conditions that last until the person deals with them.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::offers::Offers;
use crate::host::resume_reading;
use crate::present::text::{count, plural};

use crate::session::Intent;
use crate::ui::navigation::{Dialog, Navigation};
use crate::ui::receive::FORGOTTEN;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::{Icon, IconButton, NoWeights};

#[component]
pub fn Banners() -> impl IntoView {
    let session = SessionHandle::current();
    let storage = move |fault| {
        view! {
            <p class="banner alarm" role="alert">
                {format!(
                    "{fault} Your latest answers are only in this tab, so export them now. Coppice keeps trying to save.",
                )}
            </p>
        }
    };
    let work = move |fault| {
        view! {
            <p class="banner alarm" role="alert">
                {format!("{fault}")}
                <IconButton
                    icon=Icon::Close
                    name="Dismiss"
                    on:click=move |_| _ = session.send(Intent::DismissFault)
                />
            </p>
        }
    };
    let storage_fault = Memo::new(move |_| session.read().storage_fault().cloned());
    let work_fault = Memo::new(move |_| session.read().work_fault().cloned());
    view! {
        <NoWeights />
        {move || storage_fault.get().map(storage)}
        {move || work_fault.get().map(work)}
        <CutShort />
        <Sorting />
        <Show when=move || {
            session.work.read().is_none() && session.collection().grouped() != 0 && session.read().is_behind(session.id)
        }>
            <p class="banner">
                {format!("Some {} are in no group yet.", plural(session.kind.noun))}
                <button on:click=move |_| _ = session.send(Intent::Regroup)>"Group them"</button>
            </p>
        </Show>
        <OutgrownFeatures />
        <Offers />
    }
}

/// Shows for as long as a sorting is unfinished.
#[component]
fn Sorting() -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let text = Memo::new(move |_| {
        let state = session.read();
        let is_unfinished = state.sorting().is_some_and(|it| !it.is_finished);
        (is_unfinished || state.is_sorting()).then(|| state.sorting_status())
    });
    view! {
        <Show when=move || text.read().is_some()>
            <p class="banner">
                {text}
                <button on:click=move |_| navigation.open(Dialog::Sort { awaits_picks: false })>"Show sorting"</button>
            </p>
        </Show>
    }
}

#[component]
fn CutShort() -> impl IntoView {
    let session = SessionHandle::current();
    let resume = move |_| {
        spawn_local(async move {
            if !resume_reading(session.host()).await {
                session.toasts.tell(FORGOTTEN);
            }
        });
    };
    let is_idle = move || session.work.read().is_none() && session.read().work_fault().is_none();
    view! {
        <Show when=move || session.read().summary().reading && is_idle()>
            <p class="banner">
                "Reading stopped before the end. Drop the folder again, and only the missing images are read."
                <button on:click=resume>"Resume reading"</button>
                <IconButton
                    icon=Icon::Close
                    name="Dismiss"
                    on:click=move |_| _ = session.send(Intent::DismissCutShort)
                />
            </p>
        </Show>
    }
}

/// Shows once there are images that the imported features do not cover.
#[component]
fn OutgrownFeatures() -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let lacking = Memo::new(move |_| session.read().images_without_imported_features());
    let text = move || {
        format!(
            "Your features lack {}, so the groups come from Coppice's own for now.",
            count(lacking.get(), "new image")
        )
    };
    view! {
        <Show when=move || lacking.get() != 0>
            <p class="banner">
                {text}
                <button on:click=move |_| navigation.open(Dialog::Add)>"Import features again…"</button>
                <button on:click=move |_| _ = session.send(Intent::DropImportedFeatures)>"Keep Coppice's own"</button>
            </p>
        </Show>
    }
}
