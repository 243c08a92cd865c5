//! Labels and backups that came with the images. They are offered, and never assumed.

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::host::imports::{LabelSource, has_class_folders};
use crate::present::text::count;
use crate::ui::navigation::{Dialog, Navigation};
use crate::ui::opening::leave_for_backup;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::{Icon, IconButton};

#[component]
pub fn Offers() -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let Navigation { enclosed_tables: tables, enclosed_backups: backups, .. } = navigation;
    let found = move || match &tables.read()[..] {
        [only] => format!("“{}” has labels for these images.", only.path),
        several => format!("{} have labels for these images.", count(several.len(), "file")),
    };
    let import = move |_| {
        let files = std::mem::take(&mut *tables.write());
        if !files.is_empty() {
            navigation.open(Dialog::Import(LabelSource::Files(files)));
        }
    };
    let backup = move || {
        Some(format!(
            "“{}” is a backup, which opens as a project of its own.",
            backups.read().last()?.path
        ))
    };
    let restore = move |_| {
        if let Some(backup) = backups.write().pop() {
            session.toasts.tell("Opening the backup…");
            session.start(leave_for_backup(backup));
        }
    };
    let boxes = navigation.enclosed_boxes;
    let import_boxes = move |_| {
        let files = boxes.write().take();
        files.into_iter().for_each(|files| navigation.open(Dialog::ImportBoxes(files)));
    };
    view! {
        <Show when=move || boxes.read().is_some()>
            <p class="banner">
                "These images came with boxes."
                <button on:click=import_boxes>"Import boxes…"</button>
                <IconButton icon=Icon::Close name="Dismiss" on:click=move |_| boxes.set(None) />
            </p>
        </Show>
        <Show when=move || !tables.read().is_empty()>
            <p class="banner">
                {found}
                <button on:click=import>"Import labels…"</button>
                <IconButton icon=Icon::Close name="Dismiss" on:click=move |_| tables.set(Vec::new()) />
            </p>
        </Show>
        <Show when=move || !backups.read().is_empty()>
            <p class="banner">
                {backup}
                <button on:click=restore>"Open backup"</button>
                <IconButton icon=Icon::Close name="Dismiss" on:click=move |_| drop(backups.write().pop()) />
            </p>
        </Show>
        <FolderLabels />
    }
}

/// Offered until the first answer.
#[component]
fn FolderLabels() -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let is_fresh = Memo::new(move |_| {
        session.work.read().is_none()
            && session.collection().grouped() > 0
            && navigation.enclosed_boxes.read().is_none()
            && session.ledger.read().entries().is_empty()
    });
    let offered = RwSignal::new(false);
    Effect::new(move || {
        offered.set(false);
        if is_fresh.get() {
            let are_classes = has_class_folders(session.host());
            spawn_local(async move { _ = offered.try_set(are_classes.await == Ok(true)) });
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
