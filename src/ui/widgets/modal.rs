use leptos::html::Dialog;
use leptos::prelude::*;

use super::{Icon, IconButton};

/// A native dialog, which keeps the focus inside itself and closes on Escape.
#[component]
pub fn Modal(
    #[prop(into)] title: Signal<String>,
    #[prop(into)] on_close: Callback<()>,
    #[prop(optional)] class: &'static str,
    children: Children,
) -> impl IntoView {
    let dialog = NodeRef::<Dialog>::new();
    dialog.on_load(|dialog| drop(dialog.show_modal()));
    view! {
        <dialog node_ref=dialog class=class aria-labelledby="dialog-title" on:close=move |_| on_close.try_run(()).unwrap_or_default()>
            <div class="dialog-head">
                <h2 id="dialog-title">{title}</h2>
                <IconButton icon=Icon::Close name="Close" on:click=move |_| on_close.run(()) />
            </div>
            <div class="dialog-body">{children()}</div>
        </dialog>
    }
}
