use leptos::prelude::*;

use crate::project::ItemId;
use crate::ui::session::Session;

/// A whole image's preview that fills its parent, with SVG children in its own pixels on top.
#[component]
pub fn Overlaid(image: ItemId, width: u32, height: u32, children: Children) -> impl IntoView {
    let whole = Session::current().whole();
    let url = LocalResource::new(move || whole.preview(image));
    let href = move || url.get().flatten().or_else(|| whole.cached_preview(image));
    view! {
        <svg class="overlaid" viewBox=format!("0 0 {width} {height}") aria-hidden="true">
            <image width=width height=height preserveAspectRatio="none" href=href />
            {children()}
        </svg>
    }
}
