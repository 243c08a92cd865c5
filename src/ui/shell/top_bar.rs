use leptos::prelude::*;

use super::Navigation;
use crate::interact::{Command, View};
use crate::ui::controls::Controls;
use crate::ui::dialogs::Dialog;
use crate::ui::opening::{Opener, leave_project};
use crate::ui::session::Session;
use crate::ui::widgets::{Icon, IconButton};
use leptos::task::spawn_local;

const TABS: [(View, &str); 6] = [
    (View::Label, "Label"),
    (View::Paint, "Paint"),
    (View::Explore, "Explore"),
    (View::Review, "Review"),
    (View::Model, "Model"),
    (View::Export, "Export"),
];

#[component]
pub fn TopBar() -> impl IntoView {
    let (session, navigation) = (Session::current(), Navigation::current());
    let tab = move |(view, name): (View, &'static str)| {
        let current = move || (navigation.view.get() == view).then_some("page");
        let go = move |event: leptos::ev::MouseEvent| {
            event.prevent_default();
            navigation.view.set(view);
        };
        view! {
            <a
                href="#"
                hidden=view == View::Paint && session.layer.is_none()
                aria-current=current
                on:click=go
            >
                {name}
            </a>
        }
    };
    let (opener, controls) = (expect_context::<Opener>(), Controls::current());
    let switch = move |_| match session.layer {
        Some(_) => opener.show(session.whole()),
        None => spawn_local(async move {
            match session.notices.check(session.regions().await) {
                Some(Some(regions)) => opener.show(regions),
                Some(None) => navigation.open(Dialog::Cut),
                None => {}
            }
        }),
    };
    let failed = move || session.storage_fault.read().is_some();
    let status = move || match () {
        () if failed() => "Cannot save",
        () if session.has_unsaved_answers() => "Saving…",
        () => "Saved",
    };
    view! {
        <div class="top-bar">
            <button
                class="quiet home"
                aria-label="All projects"
                title="All projects"
                on:click=|_| leave_project()
            >
                <img src="icon.svg" alt="" />
            </button>
            <h1>{move || session.summary.read().name.clone()}</h1>
            <nav aria-label="Views">{TABS.map(tab).collect_view()}</nav>
            <button
                class="quiet switch"
                disabled=move || session.whole().catalog.read().is_empty()
                on:click=switch
            >
                {if session.layer.is_some() { "Whole images" } else { "Label regions" }}
            </button>
            <span role="status" class="saved" class:failed=failed>
                {status}
            </span>
            <IconButton
                icon=Icon::Undo
                name="Undo"
                repeats=true
                prop:disabled=move || session.whole().ledger.read().next_to_undo().is_none()
                on:click=move |_| controls.press(Command::Undo)
            />
            <IconButton
                icon=Icon::Redo
                name="Redo"
                repeats=true
                prop:disabled=move || session.ledger.read().next_to_redo().is_none()
                on:click=move |_| controls.press(Command::Redo)
            />
            <span class="divider"></span>
            <IconButton
                icon=Icon::Plus
                name="Add or import"
                on:click=move |_| navigation.open(Dialog::Add)
            />
            <IconButton
                icon=Icon::Settings
                name="Settings"
                on:click=move |_| navigation.open(Dialog::Settings)
            />
            <IconButton
                icon=Icon::Help
                name="Keys"
                on:click=move |_| navigation.open(Dialog::Keys)
            />
            <button on:click=move |_| {
                session.export_json()
            }>{Icon::Download.view()} "Export JSON"</button>
        </div>
    }
}
