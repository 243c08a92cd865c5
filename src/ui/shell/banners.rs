//! Conditions that last until the person deals with them.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Navigation;
use crate::ui::dialogs::{Dialog, LabelSource};
use crate::ui::session::Session;
use crate::ui::start::NO_WEIGHTS;
use crate::ui::widgets::{Icon, IconButton};
use crate::vision::FeatureKind;

#[component]
pub fn Banners() -> impl IntoView {
    let session = Session::current();
    let storage = move |fault| {
        view! {
            <p class="banner alarm" role="alert">
                {format!(
                    "{fault} Your latest answers are only in this tab, so export them now. Coppice keeps trying to save.",
                )}
            </p>
        }
    };
    let intake = move |fault| {
        view! {
            <p class="banner alarm" role="alert">
                {format!("{fault}")}
                <IconButton
                    icon=Icon::Close
                    name="Dismiss"
                    on:click=move |_| session.intake_fault.set(None)
                />
            </p>
        }
    };
    let storage_fault = Memo::new(move |_| session.storage_fault.get());
    view! {
        {(!session.offers(FeatureKind::MobileNet))
            .then(|| {
                view! {
                    <p class="banner alarm" role="alert">
                        {NO_WEIGHTS}
                    </p>
                }
            })}
        {move || storage_fault.get().map(storage)}
        {move || session.intake_fault.get().map(intake)}
        <CutShort />
        <Show when=move || {
            session.work.read().is_none() && session.grouped.get() != 0 && session.is_behind()
        }>
            <p class="banner">
                "Some images are in no group yet."
                <button on:click=move |_| session.regroup()>"Group them"</button>
            </p>
        </Show>
        <FolderLabels />
    }
}

#[component]
fn CutShort() -> impl IntoView {
    let session = Session::current();
    let resume = move |_| {
        spawn_local(async move {
            if !session.resume_reading(true).await {
                session
                    .notices
                    .tell("The browser does not remember the folder. Drop it here again.");
            }
        });
    };
    let is_idle = move || session.work.read().is_none() && session.intake_fault.read().is_none();
    view! {
        <Show when=move || session.summary.read().reading && is_idle()>
            <p class="banner">
                "Reading stopped before the end. Drop the folder again, and only the missing images are read."
                <button on:click=resume>"Resume reading"</button>
                <IconButton
                    icon=Icon::Close
                    name="Dismiss"
                    on:click=move |_| session.change_summary(|summary| summary.reading = false)
                />
            </p>
        </Show>
    }
}

/// Offered until the first answer, and never assumed.
#[component]
fn FolderLabels() -> impl IntoView {
    let (session, navigation) = (Session::current(), Navigation::current());
    let is_fresh = Memo::new(move |_| {
        session.work.read().is_none()
            && session.grouped.get() > 0
            && session.ledger.read().entries().is_empty()
    });
    let offered = RwSignal::new(false);
    Effect::new(move || {
        offered.set(false);
        if is_fresh.get() {
            spawn_local(async move { offered.set(session.folders_look_like_classes().await) });
        }
    });
    view! {
        <Show when=move || offered.get() && is_fresh.get()>
            <p class="banner floating">
                "The folders look like classes."
                <button on:click=move |_| {
                    navigation.open(Dialog::Import(LabelSource::Folders))
                }>"Use folder names…"</button>
                <IconButton icon=Icon::Close name="Dismiss" on:click=move |_| offered.set(false) />
            </p>
        </Show>
    }
}
