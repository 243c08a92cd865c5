use leptos::html::Input;
use leptos::prelude::*;

use crate::browser::incoming::Incoming;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pick {
    Folder,
    /// With the endings to offer, or none for any file.
    Files(&'static str),
}

/// A button that opens the system's file dialog.
#[component]
pub fn Picker(
    pick: Pick,
    on_pick: impl Fn(Incoming) + 'static,
    #[prop(optional)] class: &'static str,
    children: Children,
) -> impl IntoView {
    let input = NodeRef::<Input>::new();
    input.on_load(move |input| match pick {
        Pick::Folder => input.set_webkitdirectory(true),
        Pick::Files(endings) => input.set_accept(endings),
    });
    let open = move |_| {
        if let Some(input) = input.get_untracked() {
            input.click();
        }
    };
    let picked = move |_| {
        let Some(input) = input.get_untracked() else { return };
        let incoming = input.files().map(|files| Incoming::picked(&files)).unwrap_or_default();
        // Otherwise choosing the same folder again would go unnoticed.
        input.set_value("");
        if !incoming.is_empty() {
            on_pick(incoming);
        }
    };
    view! {
        <button type="button" class=class on:click=open>
            {children()}
        </button>
        <input type="file" multiple hidden node_ref=input on:change=picked />
    }
}
