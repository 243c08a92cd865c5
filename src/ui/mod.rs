//! The page: Leptos views that draw a [`crate::session::Session`] and send it intents.
//!
//! No two files here import each other, directly or in a circle.

mod backup_note;
mod controls;
mod dialogs;
mod draw;
mod explore;
mod export;
mod exporting;
mod label_view;
mod labels;
mod leafing;
mod model;
mod navigation;
mod opening;
mod paint;
mod pictures;
mod receive;
mod review;
mod session;
mod shell;
mod start;
mod toasts;
mod widgets;

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::DragEvent;

use self::opening::{Opener, Screen};
use self::toasts::{ToastBoard, Toasts};

use self::widgets::{Empty, Icon, WorkBar, afresh, has_files};
use crate::browser::tab;
use crate::present::work::Work;

/// Puts the page in place of its loading screen.
pub fn mount() {
    if let Some(placeholder) = tab::document().get_element_by_id("loading") {
        placeholder.remove();
    }
    mount_to_body(App);
    spawn_local(tab::work_offline());
}

#[component]
fn App() -> impl IntoView {
    let toasts = Toasts::new();
    let opener = Opener::new(toasts);
    provide_context(toasts);
    provide_context(opener);
    // A drop that no view takes must not make the browser leave the page for the file.
    for event in ["dragover", "drop"] {
        window_event_listener_untyped(event, |event| {
            if event
                .unchecked_ref::<DragEvent>()
                .data_transfer()
                .is_some_and(|transfer| has_files(&transfer))
            {
                event.prevent_default();
            }
        });
    }
    let to_projects =
        || view! { <button on:click=|_| opening::leave_project()>"All projects"</button> };
    let screen = move |screen| {
        match screen {
        Screen::Opening => view! {
            <main class="splash">
                <Empty busy=true title="Opening…" />
            </main>
        }.into_any(),
        Screen::Receiving => view! {
            <main class="splash">
                <WorkBar work=Signal::stored(Work::Listing { found: 0 }) />
            </main>
        }
        .into_any(),
        Screen::Start => view! { <start::Start /> }.into_any(),
        Screen::Locked => view! {
            <main class="splash">
                <Empty icon=Icon::Lock title="This project is open in another tab">
                    <p>
                        "Only one tab may change a project. Close the other, and this one takes over."
                    </p>
                    {to_projects}
                </Empty>
            </main>
        }
        .into_any(),
        Screen::Failed(fault) => view! {
            <main class="splash">
                <Empty icon=Icon::Warning title="Coppice cannot open this">
                    <p role="alert">{fault.to_string()}</p>
                    {to_projects}
                </Empty>
            </main>
        }
        .into_any(),
        Screen::Project(session, navigation) => view! { <shell::Shell session navigation /> }.into_any(),
    }
    };
    view! {
        {afresh(move || opener.screen.get(), screen)}
        <ToastBoard />
    }
}
