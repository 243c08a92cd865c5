//! Shows some of a file's boxes on their images, and all that importing them will do.

use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::frame::Frame;
use crate::browser::incoming::Found;
use crate::browser::tab;
use crate::fault::Result;
use crate::formats::boxes::{BoxChoices, BoxPreview, PreviewedClass, Sample};
use crate::host::box_imports::{OpenBoxImport, count_rough};
use crate::present::box_import::describe;
use crate::present::text::{count, number};
use crate::project::LabelId;
use crate::session::Intent;
use crate::ui::labels::colour;
use crate::ui::navigation::Navigation;
use crate::ui::pictures::{Outline, Overlaid};
use crate::ui::session::SessionHandle;
use crate::ui::widgets::{Empty, Select};

/// What came of reading the files with some choices.
#[derive(Clone, PartialEq)]
struct Shown {
    choices: BoxChoices,
    preview: Result<BoxPreview>,
    /// See [`count_rough`].
    rough: usize,
}

#[component]
pub fn ImportBoxes(files: Rc<[Found]>) -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let source = match &*files {
        [only] => only.path.clone(),
        all => count(all.len(), "file"),
    };
    let choices = RwSignal::new(BoxChoices::default());
    let opened = LocalResource::new(move || {
        let files = files.clone();
        async move { OpenBoxImport::new(session.host(), &files).await.map(Rc::new) }
    });
    let previewed = LocalResource::new(move || {
        let (choices, opened) = (choices.get(), opened.get());
        async move {
            let read = async |opened: Result<Rc<OpenBoxImport>>| opened?.preview(&choices).await;
            let preview = read(opened?).await;
            let rough =
                count_rough(session.host(), preview.as_ref().map_or(&[], |it| &it.images)).await;
            Some(Shown { choices, preview, rough })
        }
    });
    let shown = Memo::new(move |_| previewed.get().flatten());
    // The controls stay through a refusal, such as that of too many boxes, which they may mend.
    let last = Memo::new(move |last: Option<&Option<BoxPreview>>| {
        shown.get().and_then(|it| it.preview.ok()).or(last.cloned().flatten())
    });
    let is_applying = RwSignal::new(false);
    let can_apply = move || {
        let is_ready = |it: &Shown| {
            it.choices == *choices.read()
                && it.preview.as_ref().is_ok_and(BoxPreview::changes_anything)
        };
        !is_applying.get() && shown.read().as_ref().is_some_and(is_ready)
    };
    let apply = move |_| {
        let (Some(Ok(import)), choices) = (opened.get_untracked(), choices.get_untracked()) else {
            return;
        };
        is_applying.set(true);
        spawn_local(async move {
            let step = import.step(&choices).await;
            // Closing the dialog meanwhile calls it off.
            if is_applying.try_get_untracked().is_some() {
                navigation.close();
                tab::yield_now().await;
                session.toasts.check(step.map(|step| session.send(Intent::Import(step))));
            }
        });
    };
    let is_waiting = Memo::new(move |_| session.read().is_adding_items());
    let outcome = move || match shown.get() {
        None if is_waiting.get() => {
            view! { <Empty busy=true title="Waiting until the images are read" /> }.into_any()
        }
        None => view! { <Empty busy=true title="Reading" /> }.into_any(),
        Some(Shown { preview: Err(fault), .. }) => {
            view! { <p class="error" role="alert">{fault.to_string()}</p> }.into_any()
        }
        Some(Shown { preview: Ok(preview), rough, .. }) => {
            view! { <Changes preview rough choices /> }.into_any()
        }
    };
    let title = Signal::derive(move || match last.read().as_ref() {
        Some(preview) => format!("Import {} boxes from {source}", preview.format.title()),
        None => format!("Import boxes from {source}"),
    });
    view! {
        <Frame title class="import">
            <Steering last choices />
            {outcome}
            <div class="row end">
                <p class="small">{move || if is_applying.get() { "Importing…" } else { "One undo takes it all back." }}</p>
                <button on:click=move |_| navigation.close()>"Cancel"</button>
                <button class="primary" on:click=apply disabled=move || !can_apply()>"Import"</button>
            </div>
        </Frame>
    }
}

#[component]
fn Steering(last: Memo<Option<BoxPreview>>, choices: RwSignal<BoxChoices>) -> impl IntoView {
    let threshold =
        Memo::new(move |_| choices.read().threshold.or(last.read().as_ref()?.threshold));
    let in_doubt = Memo::new(move |_| last.read().as_ref().map_or(0, |it| it.in_doubt));
    let frames = [(false, "as they are shown"), (true, "as they are stored")]
        .map(|(it, name)| (it, name.to_owned()));
    view! {
        <label class="slider" hidden=move || threshold.read().is_none()>
            <b>"Least confidence"</b>
            <input
                type="range"
                min="0"
                max="1"
                step="0.01"
                prop:value=move || threshold.get().unwrap_or_default()
                on:input=move |event| choices.write().threshold = event_target_value(&event).parse().ok()
            />
            <output>{move || format!("{:.2}", threshold.get().unwrap_or_default())}</output>
        </label>
        <div class="row" hidden=move || in_doubt.get() == 0>
            {move || format!("The boxes of {} are on the pixels", count(in_doubt.get(), "rotated photo"))}
            <Select
                name="Frame of rotated photos"
                options=frames.to_vec()
                value=Signal::derive(move || choices.read().is_on_stored_pixels)
                on_change=move |is_stored| choices.write().is_on_stored_pixels = is_stored
            />
        </div>
    }
}

#[component]
fn Changes(preview: BoxPreview, rough: usize, choices: RwSignal<BoxChoices>) -> impl IntoView {
    let session = SessionHandle::current();
    let lines = describe(&preview).into_iter().map(|line| view! { <li>{line}</li> }).collect_view();
    let colour_of = |class: usize| colour(LabelId(class as u32));
    let sample = |Sample { image, boxes }| {
        let ([width, height], path) = session.with_items(|it| {
            (it.catalog().image(image).size(), it.catalog().paths(image)[0].path.clone())
        });
        let outline = move |(rect, class)| view! { <g style=("--label", colour_of(class))><Outline rect=Signal::stored(rect) /></g> };
        view! {
            <figure role="img" aria-label=path.clone() title=path>
                <Overlaid image width height>{boxes.into_iter().map(outline).collect_view()}</Overlaid>
            </figure>
        }
    };
    let class = |(place, PreviewedClass { name, boxes, is_broad })| {
        let key = String::clone(&name);
        let choose = move |event| {
            _ = choices.write().broad.insert(key.clone(), event_target_checked(&event))
        };
        view! {
            <li>
                <span class="chip" style=("--label", colour_of(place))>
                    <span class="dot"></span>
                    <span class="name">{name.clone()}</span>
                </span>
                <span class="count">{number(boxes)}</span>
                <label class="small" title="Coppice asks about these boxes as if they had no label">
                    <input type="checkbox" aria-label=format!("Refine {name}") prop:checked=is_broad on:change=choose />
                    "refine"
                </label>
            </li>
        }
    };
    let warning = format!(
        "The originals of {} are out of reach, so small boxes will be blurred. Cancel, and drop the images again first.",
        count(rough, "image")
    );
    view! {
        <div class="samples">{preview.samples.into_iter().map(sample).collect_view()}</div>
        <div class="outcome">
            <ul class="box-classes" aria-label="Classes">{preview.classes.into_iter().enumerate().map(class).collect_view()}</ul>
            <ul class="changes">{lines}</ul>
        </div>
        <p class="warning" hidden=rough == 0>{warning}</p>
    }
}
