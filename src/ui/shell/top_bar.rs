//! The bar at the top: the views, the state of saving, and what can be done in any view.

use leptos::prelude::*;

use crate::formats::TextFormat;
use crate::host::exports;
use crate::interact::{Command, View};
use crate::project::ItemKind;
use crate::session::Intent;
use crate::ui::controls::Controls;
use crate::ui::navigation::Dialog;
use crate::ui::navigation::Navigation;
use crate::ui::opening::leave_project;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::{Icon, IconButton};

const TABS: [(View, &str); 6] = [
    (View::Label, "Label"),
    (View::Paint, "Paint"),
    (View::Explore, "Explore"),
    (View::Review, "Review"),
    (View::Model, "Model"),
    (View::Export, "Export"),
];

#[component]
pub fn TopBar(name: Memo<String>) -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let tab = move |(view, name): (View, &'static str)| {
        let current = move || (navigation.view.get() == view).then_some("page");
        let go = move |event: leptos::ev::MouseEvent| {
            event.prevent_default();
            navigation.view.set(view);
        };
        let name = if view == View::Paint { session.kind.picture_tab } else { Some(name) };
        view! {
            <a
                href="#"
                hidden=name.is_none()
                aria-current=current
                on:click=go
            >
                {name}
            </a>
        }
    };
    let controls = Controls::current();
    let has_boxes = Memo::new(move |_| {
        session.read().collections().iter().any(|it| it.id().kind() == ItemKind::Box)
    });
    let switch = move |kind: ItemKind| {
        view! {
            <button
                class="switch"
                hidden=move || kind == ItemKind::Box && !has_boxes.get()
                aria-pressed=(kind == session.id.kind()).to_string()
                disabled=move || session.read().catalog().is_empty()
                on:click=move |_| _ = session.send(Intent::Switch(kind))
            >
                {kind.traits().switch_name}
            </button>
        }
    };
    let failed = move || session.read().storage_fault().is_some();
    let status = move || match () {
        () if failed() => "Cannot save",
        () if session.read().has_unsaved_answers() => "Saving…",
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
            <h1>{name}</h1>
            <nav aria-label="Views">{TABS.map(tab).collect_view()}</nav>
            <span class="segmented" role="group" aria-label="What the tiles are">{ItemKind::ALL.map(switch).collect_view()}</span>
            <span role="status" class="saved" class:failed=failed>
                {status}
            </span>
            <IconButton
                icon=Icon::Undo
                name="Undo"
                repeats=true
                prop:disabled=move || session.ledger.read().next_to_undo().is_none()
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
                session.start(exports::text(session.host(), TextFormat::Json))
            }>{Icon::Download.view()} "Export JSON"</button>
        </div>
    }
}
