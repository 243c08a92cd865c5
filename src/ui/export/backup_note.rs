//! How many answers exist only inside the browser, and the way to change that.

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::browser::folder;
use crate::present::text::count;
use crate::ui::session::{LogCopy, Session};

#[component]
pub fn BackupNote() -> impl IntoView {
    let session = Session::current();
    let exposed = Memo::new(move |_| session.entries_without_backup());
    let warning = move || {
        (exposed.get() > 0).then(|| format!("{} with no backup. ", count(exposed.get(), "change")))
    };
    let choose = move |_| {
        spawn_local(async move {
            session.notices.check(session.choose_log_folder().await);
        })
    };
    let has_regions = Memo::new(move |_| session.ledger.read().layer().is_some());
    let back_up = move |_| {
        spawn_local(async move {
            session.notices.check(session.back_up(|_| {}).await);
        })
    };
    let unconfirmed = move || {
        let entries = session.ledger.read().entries().len();
        session.downloaded.get().filter(|&held| held == entries && exposed.get() > 0)
    };
    let note = move || match session.log_copy.get() {
        _ if let Some(entries) = unconfirmed() => view! {
            "The download counts as a backup once it is saved. "
            <button class="link" on:click=move |_| session.note_backup(entries)>
                "I have the file"
            </button>
        }
        .into_any(),
        _ if has_regions.get() => view! {
            {warning}
            <button class="link" on:click=back_up>
                "Download a backup"
            </button>
        }
        .into_any(),
        LogCopy::On(name) => view! {
            "Answers are also saved to "
            <button class="link" title="Choose another folder" on:click=choose>
                {name}
            </button>
        }
        .into_any(),
        LogCopy::Paused(name) => view! {
            {warning}
            <button class="link" on:click=move |_| session.find_log_copy(true)>
                {format!("Go on saving to {name}")}
            </button>
            " or "
            <button class="link" on:click=choose>
                "elsewhere"
            </button>
        }
        .into_any(),
        LogCopy::Off if folder::can_choose() => view! {
            {warning}
            <button class="link" on:click=choose>
                "Keep a copy in a folder"
            </button>
        }
        .into_any(),
        LogCopy::Off => view! {
            {warning}
            <button class="link" on:click=move |_| session.export_json()>
                "Download them"
            </button>
        }
        .into_any(),
    };
    let is_moot = move || session.ledger.read().entries().is_empty();
    view! {
        <p class="small" hidden=is_moot>
            {note}
        </p>
    }
}
