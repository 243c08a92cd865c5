//! The stored previews, as elements.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;

use super::session::SessionHandle;
use crate::host::originals::full_size_url;
use crate::host::pictures::{cached_tile, tile};
use crate::project::{CollectionId, ImageId, ItemId, Rect};
use crate::storage::PREVIEW_SIDE;

/// An item's tile. Its parent names it.
#[component]
pub fn Thumbnail(
    item: ItemId,
    /// If it is another collection than the one on screen.
    #[prop(optional)]
    of: Option<CollectionId>,
) -> impl IntoView {
    view! { <img alt="" draggable="false" src=url(of, item) /> }
}

/// A whole image's preview that fills its parent, with SVG children in its own pixels on top.
#[component]
pub fn Overlaid(image: ImageId, width: u32, height: u32, children: Children) -> impl IntoView {
    let href = url(Some(CollectionId::Images), image.whole());
    view! {
        <svg class="overlaid" viewBox=format!("0 0 {width} {height}") aria-hidden="true">
            <image width=width height=height preserveAspectRatio="none" href=href />
            {children()}
        </svg>
    }
}

/// Inside [`Overlaid`], covers the preview with the original, once that has been found.
#[component]
pub fn Original(image: ImageId) -> impl IntoView {
    let session = SessionHandle::current();
    let [width, height] = session.with_items(|items| items.catalog().image(image).size());
    let url = LocalResource::new(move || async move {
        if width.max(height) > PREVIEW_SIDE {
            full_size_url(session.host(), image).await
        } else {
            None
        }
    });
    move || {
        url.get().flatten().map(|href| view! { <image width=width height=height preserveAspectRatio="none" href=href /> })
    }
}

/// Inside [`Overlaid`], a box in the colour of the `--label` around it.
#[component]
pub fn Outline(#[prop(into)] rect: Signal<Rect>) -> impl IntoView {
    view! {
        <rect class="outline" x=move || rect.get().x y=move || rect.get().y width=move || rect.get().width height=move || rect.get().height />
    }
}

fn url(of: Option<CollectionId>, item: ItemId) -> RwSignal<Option<Arc<str>>> {
    let session = SessionHandle::current();
    let (host, id) = (session.host(), of.unwrap_or(session.id));
    let url = RwSignal::new(cached_tile(host, id, item));
    if url.read_untracked().is_none() {
        spawn_local_scoped_with_cancellation(async move {
            url.try_set(tile(host, id, item).await);
        });
    }
    url
}
