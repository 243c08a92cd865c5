//! Asks for the folder again, which is needed only for full-size images.

use leptos::prelude::*;

use super::frame::Frame;
use crate::host::originals::{permitted_folders, remembered_names};
use crate::ui::navigation::Navigation;
use crate::ui::receive::receive;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::{Pick, Picker};

#[component]
pub fn Originals() -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let names = LocalResource::new(move || remembered_names(session.host()));
    let allow = move |_| {
        leptos::task::spawn_local(async move {
            if !permitted_folders(session.host(), true).await.is_empty() {
                navigation.close();
                session.toasts.tell("Coppice can reach the originals now. Try again.");
            }
        });
    };
    let remembered = move || {
        let names = names.get().filter(|names| !names.is_empty())?;
        Some(view! {
            <button class="primary" on:click=allow>
                {format!("Use “{}” again", names.join("”, “"))}
            </button>
        })
    };
    view! {
        <Frame title="Where are the originals?">
            <p>
                "Coppice keeps only previews. Drop the folder or ZIP here, or choose it. Images are recognised by their content, so it may have been moved or renamed."
            </p>
            <div class="row">
                {remembered}
                <Picker
                    pick=Pick::Folder
                    on_pick=move |incoming| receive(session, navigation, incoming)
                >
                    "Choose folder"
                </Picker>
                <Picker
                    pick=Pick::Files("")
                    on_pick=move |incoming| receive(session, navigation, incoming)
                >
                    "Choose files"
                </Picker>
            </div>
        </Frame>
    }
}
