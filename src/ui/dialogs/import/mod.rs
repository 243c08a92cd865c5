//! Shows what an import understood and what it will change, and lets the person steer it first.

mod disagreements;
mod steering;

use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;

use self::disagreements::Disagreements;
use self::steering::{Columns, Names};
use super::frame::Frame;
use crate::browser::tab;
use crate::fault::Result;
use crate::formats::{ImportChoices, ImportPreview, Understood};
use crate::host::imports::{LabelSource, OpenImport};
use crate::present::import::{changes_anything, describe};
use crate::present::text::count;
use crate::project::ItemSet;
use crate::session::Intent;
use crate::ui::navigation::{Dialog, Navigation};
use crate::ui::session::SessionHandle;
use crate::ui::widgets::Empty;

/// What came of reading the source with some choices.
#[derive(Clone, PartialEq)]
struct Shown {
    choices: ImportChoices,
    understood: Understood,
    preview: Result<ImportPreview>,
}

#[component]
pub fn ImportLabels(source: LabelSource) -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let (title, later) = match &source {
        LabelSource::Files(files) => (format!("Import {}", files[0].path), files[1..].to_vec()),
        LabelSource::Names(_) => ("Add class names".to_owned(), Vec::new()),
        LabelSource::Folders => ("Label by folder names".to_owned(), Vec::new()),
    };
    let (later_count, later) = (later.len(), StoredValue::new_local(later));
    let go_on = move |later: Vec<_>| match later.is_empty() {
        true => navigation.close(),
        false => navigation.open(Dialog::Import(LabelSource::Files(later))),
    };
    let (choices, take_theirs) =
        (RwSignal::new(ImportChoices::default()), RwSignal::new(ItemSet::new()));
    let opened = LocalResource::new(move || {
        let source = source.clone();
        async move { OpenImport::new(session.host(), source).await.map(Rc::new) }
    });
    let previewed = LocalResource::new(move || {
        let (choices, opened) = (choices.get(), opened.get());
        async move {
            let read = async |opened: Result<Rc<OpenImport>>| opened?.preview(&choices).await;
            let (understood, preview) =
                read(opened?).await.unwrap_or_else(|it| (Understood::default(), Err(it)));
            take_theirs.try_set(ItemSet::new());
            Some(Shown { choices, understood, preview })
        }
    });
    let shown = Memo::new(move |_| previewed.get().flatten());
    let understood = Memo::new(move |_| {
        shown.read().as_ref().map(|it| it.understood.clone()).unwrap_or_default()
    });

    let is_applying = RwSignal::new(false);
    let can_apply = move || {
        let shown = shown.read();
        let current =
            shown.as_ref().filter(|it| it.choices == *choices.read() && !is_applying.get());
        current.and_then(|it| it.preview.as_ref().ok()).is_some_and(|preview| {
            preview.refusal.is_none()
                && (changes_anything(preview) || !take_theirs.read().is_empty())
        })
    };
    let apply = move |_| {
        let Some(Ok(import)) = opened.get_untracked() else { return };
        is_applying.set(true);
        let (take_theirs, later) = (take_theirs.get_untracked(), later.get_value());
        spawn_local(async move {
            let step = import.step(&take_theirs).await;
            // Closing the dialog meanwhile calls it off.
            if is_applying.try_get_untracked().is_some() {
                navigation.close();
                tab::yield_now().await;
                session.toasts.check(step.map(|step| session.send(Intent::Import(step))));
                go_on(later);
            }
        });
    };
    let is_waiting = Memo::new(move |_| session.read().is_adding_items());
    let outcome = move || match shown.get().map(|it| it.preview) {
        None if is_waiting.get() => {
            view! { <Empty busy=true title="Waiting until the images are read" /> }.into_any()
        }
        None => view! { <Empty busy=true title="Reading" /> }.into_any(),
        Some(Err(fault)) => {
            view! { <p class="error" role="alert">{fault.to_string()}</p> }.into_any()
        }
        Some(Ok(preview)) => view! { <Changes preview choices take_theirs /> }.into_any(),
    };
    view! {
        <Frame title class="import">
            <Columns understood choices />
            {outcome}
            <div class="row end">
                <p class="small">
                    {match later_count {
                        0 => "One undo takes it all back.".to_owned(),
                        more => format!("{} to come.", count(more, "more file")),
                    }}
                </p>
                <button on:click=move |_| navigation.close()>"Cancel"</button>
                <button hidden=later_count == 0 on:click=move |_| go_on(later.get_value())>"Skip this file"</button>
                <button class="primary" on:click=apply disabled=move || !can_apply()>"Import"</button>
            </div>
        </Frame>
    }
}

#[component]
fn Changes(
    preview: ImportPreview,
    choices: RwSignal<ImportChoices>,
    take_theirs: RwSignal<ItemSet>,
) -> impl IntoView {
    let session = SessionHandle::current();
    let lines = describe(&preview, session.host().session().catalog().whole_images());
    let ImportPreview { labels, refusal, disagreements, .. } = preview;
    view! {
        <div class="outcome">
            <Names labels choices />
            <ul class="changes">{lines.into_iter().map(|line| view! { <li>{line}</li> }).collect_view()}</ul>
        </div>
        {refusal.map(|refusal| view! { <p class="error" role="alert">{refusal.to_string()}</p> })}
        {(!disagreements.is_empty()).then(|| view! { <Disagreements disagreements take_theirs /> })}
    }
}
