//! The box that orders the Review view by what the pictures show.

use leptos::prelude::*;

use crate::host::closer_look::closer_look_cost;
use crate::present::listing::ReviewOrder;
use crate::session::Intent;
use crate::storage::library::CloserLook;
use crate::ui::navigation::Query;
use crate::ui::session::SessionHandle;

#[component]
pub fn WordSearch(query: Query) -> impl IntoView {
    let session = SessionHandle::current();
    let words = Memo::new(move |_| match query.order.get() {
        ReviewOrder::Words(words) => Some(words),
        _ => None,
    });
    let search = move |typed: String| match typed.trim() {
        "" if words.read_untracked().is_none() => {}
        "" => query.order.set(ReviewOrder::Doubtful),
        typed => query.order.set(ReviewOrder::Words(typed.to_owned())),
    };
    let seen = Memo::new(move |_| (session.read().closer_rows(), session.read().catalog().len()));
    let cost = Memo::new(move |_| closer_look_cost(session.host(), &session.read()));
    let is_partial = move || words.read().is_some() && seen.get().0 < seen.get().1;
    view! {
        <div class="toolbar word-search">
            <input
                type="search"
                aria-label="Search by words"
                placeholder="Search by words, such as “a fox at night”"
                prop:value=move || words.get().unwrap_or_default()
                on:change=move |event| search(event_target_value(&event))
            />
            <Show when=is_partial>
                <span class="small">
                    {move || match seen.get() {
                        (0, _) => "Words need a closer look at the images. ",
                        _ => "Images that have had no closer look yet are left out. ",
                    }}
                    {cost}
                </span>
                <button
                    hidden=move || cost.read().is_none()
                    on:click=move |_| _ = session.send(Intent::LookCloser(CloserLook::On))
                >
                    "Look closer"
                </button>
            </Show>
        </div>
    }
}
