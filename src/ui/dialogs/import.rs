//! Shows what an import will change, and lets the person settle disagreements first.

use std::rc::Rc;

use futures::lock::Mutex;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::frame::Frame;
use crate::browser::link::{Link, Parcel};
use crate::browser::tab;
use crate::fault::Result;
use crate::formats::{Disagreement, ImportPreview};
use crate::host::exports;
use crate::present::import::{changes_anything, describe};
use crate::present::text::{count, number};
use crate::project::{CollectionId, ItemSet};
use crate::session::Intent;
use crate::ui::labels::Chip;
use crate::ui::navigation::LabelSource;
use crate::ui::navigation::Navigation;
use crate::ui::pictures::Thumbnail;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::{Empty, Icon};
use crate::worker::label_files::{ApplyImport, Importer, ReadLabels};

const DISAGREEMENTS_PER_PAGE: usize = 50;

/// The clerk that has read the source, and what it found.
type Prepared = (Rc<Mutex<Link<Importer>>>, ImportPreview);

#[component]
pub fn ImportLabels(source: LabelSource) -> impl IntoView {
    let session = SessionHandle::current();
    let title = match &source {
        LabelSource::File(file) => format!("Import {}", file.path),
        LabelSource::Names(_) => "Add class names".to_owned(),
        LabelSource::Folders => "Label by folder names".to_owned(),
    };
    let prepared = LocalResource::new(move || prepare(session, source.clone()));
    let content = move || match prepared.get() {
        None => view! { <Empty busy=true title="Reading" /> }.into_any(),
        Some(Err(fault)) => view! {
            <Empty icon=Icon::Warning title="Nothing was imported">
                <p role="alert">{fault.to_string()}</p>
            </Empty>
        }
        .into_any(),
        Some(Ok((clerk, preview))) => view! { <Changes clerk preview /> }.into_any(),
    };
    view! { <Frame title>{content}</Frame> }
}

async fn prepare(session: SessionHandle, source: LabelSource) -> Result<Prepared> {
    let job = match source {
        LabelSource::File(file) => ReadLabels::File(file.path, file.location.open().await?),
        LabelSource::Names(text) => ReadLabels::Names(text),
        LabelSource::Folders => ReadLabels::Folders,
    };
    let (clerk, preview) = exports::clerk(session.host()).await?.set_up(job).await?;
    Ok((Rc::new(Mutex::new(clerk)), preview.open()))
}

#[component]
fn Changes(clerk: Rc<Mutex<Link<Importer>>>, preview: ImportPreview) -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let (take_theirs, applying) = (RwSignal::new(ItemSet::new()), RwSignal::new(false));
    let clerk = StoredValue::new_local(clerk);
    let apply = move |_| {
        applying.set(true);
        let (clerk, take_theirs) = (clerk.get_value(), Parcel::new(&*take_theirs.read_untracked()));
        spawn_local(async move {
            let step = clerk.lock().await.call(ApplyImport { take_theirs }).await;
            // Closing the dialog meanwhile calls it off.
            if applying.try_get_untracked().is_some() {
                navigation.close();
                tab::yield_now().await;
                session.toasts.check(step.map(|step| session.send(Intent::Import(step.open()))));
            }
        });
    };
    let changes_anything = changes_anything(&preview);
    let is_refused = preview.refusal.is_some();
    let lines = describe(&preview, session.read().catalog().whole_images());
    view! {
        <ul class="changes">
            {lines.into_iter().map(|line| view! { <li>{line}</li> }).collect_view()}
        </ul>
        {preview
            .refusal
            .map(|refusal| {
                view! {
                    <p class="error" role="alert">
                        {refusal.to_string()}
                    </p>
                }
            })}
        {(!preview.disagreements.is_empty())
            .then(|| view! { <Disagreements disagreements=preview.disagreements take_theirs /> })}
        <div class="row end">
            <p class="small">"One undo takes it all back."</p>
            <button on:click=move |_| navigation.close()>"Cancel"</button>
            <button
                class="primary"
                on:click=apply
                disabled=move || {
                    applying.get() || is_refused
                        || (!changes_anything && take_theirs.read().is_empty())
                }
            >
                "Import"
            </button>
        </div>
    }
}

#[component]
fn Disagreements(
    disagreements: Vec<Disagreement>,
    take_theirs: RwSignal<ItemSet>,
) -> impl IntoView {
    let session = SessionHandle::current();
    let (total, shown) = (disagreements.len(), RwSignal::new(DISAGREEMENTS_PER_PAGE));
    let all: ItemSet = disagreements.iter().map(|disagreement| disagreement.item).collect();
    let row = move |Disagreement { item, mine, theirs }| {
        let is_theirs = move || take_theirs.read().contains(item);
        let (group, path) = (
            format!("side-{}", item.0),
            session.host().session().catalog().whole_images().path(item).to_owned(),
        );
        view! {
            <div class="disagreement" role="radiogroup" aria-label=path.clone() title=path>
                <span class="tile">
                    <Thumbnail item of=CollectionId::Images />
                </span>
                <label class="option">
                    <input
                        type="radio"
                        name=group.clone()
                        prop:checked=move || !is_theirs()
                        on:change=move |_| {
                            take_theirs.write().remove(item);
                        }
                    />
                    <span>
                        <span>"Yours"</span>
                        <Chip label=mine />
                    </span>
                </label>
                <label class="option">
                    <input
                        type="radio"
                        name=group
                        prop:checked=is_theirs
                        on:change=move |_| {
                            take_theirs.write().insert(item);
                        }
                    />
                    <span>
                        <span>"Theirs"</span>
                        {theirs}
                    </span>
                </label>
            </div>
        }
    };
    view! {
        <section>
            <div class="row spread">
                <h3>{count(total, "disagreement")}</h3>
                <span class="row">
                    <button class="link" on:click=move |_| take_theirs.set(ItemSet::new())>
                        "Keep all mine"
                    </button>
                    <button class="link" on:click=move |_| take_theirs.set(all.clone())>
                        "Take all theirs"
                    </button>
                </span>
            </div>
            <div class="disagreements">
                <For
                    each=move || disagreements[..shown.get().min(total)].to_vec()
                    key=|disagreement| disagreement.item
                    children=row
                />
                <button
                    hidden=move || total <= shown.get()
                    on:click=move |_| *shown.write() += DISAGREEMENTS_PER_PAGE
                >
                    {move || {
                        format!(
                            "Show more of the other {}",
                            number(total.saturating_sub(shown.get())),
                        )
                    }}
                </button>
            </div>
        </section>
    }
}
