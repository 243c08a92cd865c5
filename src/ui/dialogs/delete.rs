//! Asks before removed images are deleted for good.

use leptos::prelude::*;

use super::frame::Frame;
use crate::present::text::count;
use crate::project::{Change, ItemSet};
use crate::ui::navigation::Navigation;
use crate::ui::session::SessionHandle;

#[component]
pub fn Delete(items: ItemSet) -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let title = format!("Delete {} for good?", count(items.len(), "image"));
    let delete = move |_| {
        session.change([Change::Delete { items: items.clone() }]);
        navigation.close();
    };
    view! {
        <Frame title>
            <p>
                "The previews are wiped from this project, and are in no later backup. Your own files are not touched."
            </p>
            <p>"Neither this nor anything before it can be undone afterwards, and dropping the files again does not bring them back."</p>
            <div class="row end">
                <button on:click=move |_| navigation.close()>"Cancel"</button>
                <button class="danger" on:click=delete>"Delete"</button>
            </div>
        </Frame>
    }
}
