use leptos::html::Dialog;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::focus::focus_view;
use super::icon::{Icon, IconButton};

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
    let opener = StoredValue::new_local(document().active_element());
    on_cleanup(move || {
        if let Some(opener) = opener.try_get_value().flatten() {
            // Only once the dialog is gone can anything outside it have the focus.
            queue_microtask(move || {
                if !focus_view() {
                    let _ = opener.unchecked_ref::<HtmlElement>().focus();
                }
            });
        }
    });
    // The body comes first, so that the focus starts there and not on Close.
    view! {
        <dialog
            node_ref=dialog
            class=class
            aria-labelledby="dialog-title"
            on:close=move |_| on_close.try_run(()).unwrap_or_default()
        >
            <div class="dialog-body" tabindex="0">
                {children()}
            </div>
            <div class="dialog-head">
                <h2 id="dialog-title">{title}</h2>
                <IconButton icon=Icon::Close name="Close" on:click=move |_| on_close.run(()) />
            </div>

        </dialog>
    }
}
