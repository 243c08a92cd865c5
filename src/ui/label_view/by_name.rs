//! The way from a list of classes to predictions: a box for the names, and the button that starts SigLIP.

use leptos::prelude::*;

use crate::host::closer_look::closer_look_cost;
use crate::host::imports::LabelSource;
use crate::session::Intent;
use crate::storage::library::CloserLook;
use crate::ui::navigation::{Dialog, Navigation};
use crate::ui::session::SessionHandle;

/// Stands in the label list while that is empty.
#[component]
pub fn ClassNames() -> impl IntoView {
    let navigation = Navigation::current();
    let names = RwSignal::new(String::new());
    let add = move |_| navigation.open(Dialog::Import(LabelSource::Names(names.get_untracked())));
    view! {
        <div class="class-names">
            <label class="small" for="class-names">
                "Know your classes? Type or paste them, one a line. Or just name the first group."
            </label>
            <textarea
                id="class-names"
                placeholder="fox\nbadger\ndeer"
                spellcheck="false"
                on:input=move |event| names.set(event_target_value(&event))
            ></textarea>
            <button disabled=move || names.read().trim().is_empty() on:click=add>
                "Add classes"
            </button>
        </div>
    }
}

#[component]
pub fn CloserLookOffer() -> impl IntoView {
    let session = SessionHandle::current();
    let cost = Memo::new(move |_| closer_look_cost(session.host(), &session.read()));
    let has_names = Memo::new(move |_| !session.labels.read().is_empty());
    view! {
        <Show when=move || cost.read().is_some()>
            <div class="closer-offer">
                <button
                    class:primary=has_names
                    aria-describedby="closer-cost"
                    on:click=move |_| _ = session.send(Intent::LookCloser(CloserLook::On))
                >
                    {move || if has_names.get() { "Label by name" } else { "Look closer" }}
                </button>
                <p id="closer-cost" class="small">
                    {move || match has_names.get() {
                        true => "Predicts each image from the labels' names. ",
                        false => "Makes better groups, and suggests names. ",
                    }}
                    {cost}
                </p>
            </div>
        </Show>
    }
}
