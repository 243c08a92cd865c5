//! One image, as large as the window and the browser's access to the original allow.

use leptos::ev;
use leptos::prelude::*;

use super::frame::Frame;
use super::why::Why;
use crate::host::originals::full_size_url;
use crate::interact::View;
use crate::learn::classifiers::Classifier;
use crate::present::listing::ReviewOrder;
use crate::present::review::Standing;
use crate::present::text::number;
use crate::project::{CollectionId, ItemId};
use crate::storage::PREVIEW_SIDE;
use crate::ui::labels::Chip;
use crate::ui::navigation::Dialog;
use crate::ui::navigation::Navigation;
use crate::ui::pictures::{Original, Outline, Overlaid, Thumbnail};
use crate::ui::session::SessionHandle;
use crate::ui::widgets::{Icon, IconButton, afresh};

#[component]
pub fn Enlarge(items: Vec<ItemId>, index: usize) -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let (total, index) = (items.len(), RwSignal::new(index));
    let item = Memo::new(move |_| items.get(index.get()).copied());
    let step = move |by: isize| {
        index.update(|index| *index = index.saturating_add_signed(by).min(total.saturating_sub(1)))
    };
    let keys = window_event_listener(ev::keydown, move |event| match event.key().as_str() {
        "ArrowLeft" => step(-1),
        "ArrowRight" => step(1),
        "-" => navigation.close(),
        _ => {}
    });
    on_cleanup(move || keys.remove());
    let title =
        Signal::derive(move || item.get().map(|item| session.name_of(item)).unwrap_or_default());
    view! {
        <Frame title class="lightbox">
            {afresh(
                move || item.get(),
                |item| item.map(|item| view! { <Picture item /> }).into_any(),
            )}
            <div class="row pager">
                <IconButton icon=Icon::Left name="Previous" repeats=true on:click=move |_| step(-1) />
                <span>{move || format!("{} of {}", number(index.get() + 1), number(total))}</span>
                <IconButton icon=Icon::Right name="Next" repeats=true on:click=move |_| step(1) />
            </div>
        </Frame>
    }
}

#[component]
fn Picture(item: ItemId) -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let project = session.read();
    let catalog = project.catalog();
    let image = catalog.items(session.id).get(item).image;
    let (width, height) = (catalog.image(image).width, catalog.image(image).height);
    let also_at: Vec<&str> = catalog.paths(image)[1..].iter().map(|at| at.path.as_str()).collect();
    let also_at = (!also_at.is_empty()).then(|| format!("Also at {}", also_at.join(", ")));
    let (standing, label) = Standing::of(
        item,
        session.ledger.read_untracked().labeling(),
        &session.predictions.read_untracked(),
    );

    let paint = move |_| {
        navigation.painted.set(Some(image));
        navigation.view.set(View::Paint);
        navigation.close();
    };
    let rect = catalog.items(session.id).rect(item);
    let is_reduced = session.id == CollectionId::Images && width.max(height) > PREVIEW_SIDE;
    let original = LocalResource::new(move || async move {
        if is_reduced { full_size_url(session.host(), image).await } else { None }
    });
    let is_missing = move || is_reduced && matches!(*original.read(), Some(None));
    let (actual_size, explained) = (RwSignal::new(false), RwSignal::new(false));
    let can_explain =
        label.is_some() && session.collection().trained(Classifier::Ensemble).is_some();
    view! {
        {move || {
            label
                .filter(|_| explained.get())
                .map(|label| {
                    view! {
                        <figure>
                            <Why image label />
                        </figure>
                    }
                })
        }}
        <figure class:actual-size=actual_size class:beside=rect.is_some() hidden=explained>
            {rect.map(|rect| view! {
                <Overlaid image width height>
                    <Original image />
                    <g class="selected"><Outline rect /></g>
                </Overlaid>
            })}
            <Thumbnail item />
            {move || {
                original
                    .get()
                    .flatten()
                    .map(|url| {
                        view! {
                            <img
                                class="original"
                                alt="Original"
                                src=url
                                on:click=move |_| actual_size.update(|actual| *actual = !*actual)
                            />
                        }
                    })
            }}
        </figure>
        <div class="row facts">
            {label.map(|label| view! { <Chip label /> })}
            <span>{format!("{} · {width} × {height}", standing.name())}</span>
            <span class="paths" title=also_at.clone()>
                {also_at.clone()}
            </span>
            <button
                hidden=!can_explain
                aria-pressed=move || explained.get().to_string()
                on:click=move |_| explained.update(|shown| *shown = !*shown)
            >
                "Why this label?"
            </button>
            <button hidden=session.kind.picture_tab.is_none() on:click=paint>
                {if rect.is_some() { "Change the boxes" } else { "Show the whole picture" }}
            </button>
            <button
                hidden=move || !is_missing()
                on:click=move |_| navigation.open(Dialog::Originals)
            >
                "Show the original…"
            </button>
            <button on:click=move |_| {
                navigation.review(ReviewOrder::Similar(item), Default::default())
            }>{Icon::Similar.view()} "More like this"</button>
        </div>
    }
}
