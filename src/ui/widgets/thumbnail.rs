use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;

use crate::project::ItemId;
use crate::ui::session::Session;

/// An item's stored preview. Its parent names it.
#[component]
pub fn Thumbnail(item: ItemId) -> impl IntoView {
    let session = Session::current();
    let url = RwSignal::new(session.cached_preview(item));
    if url.read_untracked().is_none() {
        spawn_local_scoped_with_cancellation(async move {
            url.try_set(session.preview(item).await);
        });
    }
    view! { <img alt="" draggable="false" src=url /> }
}
