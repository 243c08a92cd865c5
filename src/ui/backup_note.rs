//! How many answers exist only inside the browser, and the way to change that.

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::browser::folder;
use crate::formats::TextFormat;
use crate::host::{exports, log_folder};
use crate::present::text::count;
use crate::session::{Intent, LogCopy};
use crate::ui::session::SessionHandle;

#[component]
pub fn BackupNote() -> impl IntoView {
    let session = SessionHandle::current();
    let exposed = Memo::new(move |_| session.read().entries_without_backup());
    let warning = move || {
        (exposed.get() > 0).then(|| format!("{} with no backup. ", count(exposed.get(), "change")))
    };
    let choose = move |_| session.start(log_folder::choose(session.host()));
    let back_up = move |_| session.start(exports::backup(session.host(), |_| {}));
    let state = Memo::new(move |_| {
        let session = session.read();
        (session.has_unconfirmed_backup(), session.needs_full_backup(), session.log_copy().clone())
    });
    let note = move || {
        match state.get() {
        (true, ..) => view! {
            "The download counts as a backup once it is saved. "
            <button class="link" on:click=move |_| _ = session.send(Intent::ConfirmBackup)>
                "I have the file"
            </button>
        }
        .into_any(),
        (_, true, _) => view! {
            {warning}
            <button class="link" on:click=back_up>
                "Download a backup"
            </button>
        }
        .into_any(),
        (.., LogCopy::On(name)) => view! {
            "Answers are also saved to "
            <button class="link" title="Choose another folder" on:click=choose>
                {name}
            </button>
        }
        .into_any(),
        (.., LogCopy::Paused(name)) => view! {
            {warning}
            <button class="link" on:click=move |_| spawn_local(log_folder::recall(session.host(), true))>
                {format!("Go on saving to {name}")}
            </button>
            " or "
            <button class="link" on:click=choose>
                "elsewhere"
            </button>
        }
        .into_any(),
        (.., LogCopy::Off) if folder::can_choose() => view! {
            {warning}
            <button class="link" on:click=choose>
                "Keep a copy in a folder"
            </button>
        }
        .into_any(),
        (.., LogCopy::Off) => view! {
            {warning}
            <button class="link" on:click=move |_| session.start(exports::text(session.host(), TextFormat::Json))>
                "Download them"
            </button>
        }
        .into_any(),
    }
    };
    let is_moot = move || session.ledger.read().entries().is_empty();
    view! {
        <p class="small" hidden=is_moot>
            {note}
        </p>
    }
}
