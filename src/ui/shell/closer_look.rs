//! The closer look's progress, and what has halted it.

use leptos::prelude::*;

use crate::present::closer_look::Looking;
use crate::session::Intent;
use crate::storage::library::CloserLook;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::ProgressBar;

#[component]
pub fn CloserLookBar() -> impl IntoView {
    let session = SessionHandle::current();
    let looking = Memo::new(move |_| session.read().looking());
    let progress = Signal::derive(move || {
        let looking = looking.get().unwrap_or(Looking::Finishing);
        (looking.percent(), looking.text())
    });
    let is_tuning = Memo::new(move |_| matches!(looking.get(), Some(Looking::Tuning(_))));
    let halt = move |_| {
        session.send(match is_tuning.get_untracked() {
            true => Intent::Tune(false),
            false => Intent::LookCloser(CloserLook::Paused),
        });
    };
    view! {
        <Show when=move || looking.read().is_some()>
            <ProgressBar name="Looking closer" progress>
                <button class="quiet" on:click=halt>
                    {move || if is_tuning.get() { "Stop" } else { "Pause" }}
                </button>
            </ProgressBar>
        </Show>
    }
}

#[component]
pub fn CloserLookFault() -> impl IntoView {
    let session = SessionHandle::current();
    let fault = Memo::new(move |_| session.read().closer_fault().cloned());
    let choice = move |name, wanted| {
        view! { <button on:click=move |_| _ = session.send(Intent::LookCloser(wanted))>{name}</button> }
    };
    move || {
        fault.get().map(|fault| {
            view! {
                <p class="banner alarm" role="alert">
                    {format!("{fault} What has been done so far is kept.")}
                    {choice("Resume", CloserLook::On)}
                    {choice("Stop looking closer", CloserLook::Paused)}
                </p>
            }
        })
    }
}
