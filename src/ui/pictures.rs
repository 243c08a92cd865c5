//! The stored previews, as elements.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;

use super::session::SessionHandle;
use crate::host::pictures::{cached_tile, tile};
use crate::project::{CollectionId, ImageId, ItemId};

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
