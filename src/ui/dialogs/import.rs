//! Shows what an import will change, and lets the person settle disagreements first.

use std::rc::Rc;

use futures::lock::Mutex;
use leptos::context::Provider;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Frame;
use crate::browser::Result;
use crate::browser::incoming::Found;
use crate::browser::link::{Link, Parcel};
use crate::browser::tab;
use crate::formats::{Disagreement, Preview};
use crate::present::text::{count, number};
use crate::project::ItemSet;
use crate::ui::labels::Chip;
use crate::ui::session::Session;
use crate::ui::shell::Navigation;
use crate::ui::widgets::{Empty, Icon, Thumbnail};
use crate::worker::clerk::{ApplyImport, PreviewImport};

const DISAGREEMENTS_PER_PAGE: usize = 50;

#[derive(Clone)]
pub enum LabelSource {
    File(Found),
    Names(String),
    Folders,
}

/// The clerk that has read the source, and what it found.
type Prepared = (Rc<Mutex<Link>>, Preview);

#[component]
pub fn ImportLabels(source: LabelSource) -> impl IntoView {
    let session = Session::current();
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

async fn prepare(session: Session, source: LabelSource) -> Result<Prepared> {
    let job = match source {
        LabelSource::File(file) => PreviewImport::File(file.path, file.location.open().await?),
        LabelSource::Names(text) => PreviewImport::Names(text),
        LabelSource::Folders => PreviewImport::Folders,
    };
    let mut clerk = session.clerk().await?;
    let preview = clerk.call(job).await?.open()?;
    Ok((Rc::new(Mutex::new(clerk)), preview))
}

#[component]
fn Changes(clerk: Rc<Mutex<Link>>, preview: Preview) -> impl IntoView {
    let (session, navigation) = (Session::current(), Navigation::current());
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
                let step = step.and_then(|step| step.open());
                session.notices.check(step.map(|step| session.import(step)));
            }
        });
    };
    let changes_anything = preview.new_labels
        + preview.moved_labels
        + preview.newly_labelled
        + preview.replaced
        + preview.agreeing
        > 0;
    let is_refused = preview.refusal.is_some();
    let lines = describe(session.whole(), &preview);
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

fn describe(session: Session, preview: &Preview) -> Vec<String> {
    let quoted = |texts: &[String], joint: &str| format!("“{}”", texts.join(&format!("”{joint}“")));
    let counted = [
        (preview.new_labels, "new label", String::new()),
        (preview.moved_labels, "label", " will move inside another".to_owned()),
        (preview.newly_labelled, "image", " will get a label".to_owned()),
        (preview.replaced, "inherited or accepted label", " will be replaced".to_owned()),
        (preview.agreeing, "image", " with the same label already".to_owned()),
        (preview.ruled_out, "image", " not changed, since you ruled that label out".to_owned()),
        (
            preview.unmatched,
            "row",
            format!(
                " matching no image here, such as {}",
                quoted(&preview.unmatched_examples, ", ")
            ),
        ),
        (preview.ambiguous, "row", " passed over for fitting several images".to_owned()),
    ];
    let mut lines: Vec<String> = counted
        .into_iter()
        .filter(|line| line.0 > 0)
        .map(|(size, noun, rest)| count(size, noun) + &rest)
        .collect();
    lines.extend(preview.ambiguous_examples.iter().map(|example| {
        format!("“{}” fits {}", example.name, quoted(&example.candidates, " and "))
    }));
    if let Some(first) = preview.contradictions.first() {
        lines.push(format!(
            "{} passed over for having two labels, such as “{}” ({})",
            count(preview.contradictions.len(), "image"),
            session.catalog.read_untracked().path(first.item),
            quoted(&first.labels, " and "),
        ));
    }
    if lines.is_empty() && preview.disagreements.is_empty() {
        lines.push("There is nothing new in it".to_owned());
    }
    lines
}

#[component]
fn Disagreements(
    disagreements: Vec<Disagreement>,
    take_theirs: RwSignal<ItemSet>,
) -> impl IntoView {
    let session = Session::current().whole();
    let (total, shown) = (disagreements.len(), RwSignal::new(DISAGREEMENTS_PER_PAGE));
    let all: ItemSet = disagreements.iter().map(|disagreement| disagreement.item).collect();
    let row = move |Disagreement { item, mine, theirs }| {
        let is_theirs = move || take_theirs.read().contains(item);
        let (group, path) =
            (format!("side-{}", item.0), session.catalog.read_untracked().path(item).to_owned());
        view! {
            <div class="disagreement" role="radiogroup" aria-label=path.clone() title=path>
                <span class="tile">
                    <Provider value=session>
                        <Thumbnail item />
                    </Provider>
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
