//! The order and filters of the Review view.

use leptos::prelude::*;

use super::listing::Listing;
use super::picking::Picking;
use crate::present::listing::ReviewOrder;
use crate::present::review::{Filter, Standing, folders};
use crate::present::text::count;
use crate::ui::navigation::Query;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::Select;

#[component]
pub fn Toolbar(query: Query, listing: Listing, picking: Picking) -> impl IntoView {
    let (session, filter) = (SessionHandle::current(), query.filter);
    let has_splits = session.has_given_splits();
    let orders = Signal::derive(move || {
        let mut orders = Vec::from(ReviewOrder::USUAL);
        orders.extend(has_splits.get().then_some(ReviewOrder::AcrossSplits));
        orders.extend(Some(query.order.get()).filter(|order| !orders.contains(order)));
        orders.into_iter().map(|order| (order.clone(), order.name().to_owned())).collect()
    });
    let labels = Signal::derive(move || {
        let labels = session.labels.read();
        with_any(
            "Any label",
            labels.outline().into_iter().map(|(id, _)| (id, labels.name(id).to_owned())),
        )
    });
    let standings = Standing::PRESENT.into_iter().chain([Standing::Removed]);
    let standings =
        with_any("Any source", standings.map(|standing| (standing, standing.name().to_owned())));
    let folders = Signal::derive(move || {
        session.grouping_version.get();
        with_any(
            "Any folder",
            session.with_items(folders).into_iter().map(|folder| (folder.clone(), folder)),
        )
    });
    let select_copies = move |_| {
        let spares = listing
            .duplicates
            .read_untracked()
            .spares(&listing.items.read_untracked(), session.ledger.read_untracked().labeling());
        picking.selection.write().select(spares);
    };
    view! {
        <div class="toolbar">
            <Select
                name="Order"
                options=orders
                value=query.order
                on_change=move |order| query.order.set(order)
            />
            <Select
                name="Filter by class"
                options=labels
                value=Signal::derive(move || session.labels.read().current(filter.read().label?))
                on_change=move |label| filter.write().label = label
            />
            <Select
                name="Filter by source"
                options=standings
                value=Signal::derive(move || filter.read().standing)
                on_change=move |standing| filter.write().standing = standing
            />
            <Select
                name="Filter by folder"
                options=folders
                value=Signal::derive(move || filter.read().folder.clone())
                on_change=move |folder| filter.write().folder = folder
            />
            <input
                type="search"
                aria-label="Filter by file name"
                placeholder="File name"
                prop:value=move || filter.read().name.clone()
                on:input=move |event| filter.write().name = event_target_value(&event)
            />
            <button
                class="link"
                hidden=move || *filter.read() == Filter::default()
                on:click=move |_| filter.set(Filter::default())
            >
                "Clear filters"
            </button>
            <button hidden=move || !query.order.read().is_by_copies() on:click=select_copies>
                "Select all but one of each"
            </button>
            <h2>{move || count(listing.items.read().len(), session.kind.noun)}</h2>
        </div>
    }
}

fn with_any<T>(any: &str, options: impl Iterator<Item = (T, String)>) -> Vec<(Option<T>, String)> {
    std::iter::once((None, any.to_owned()))
        .chain(options.map(|(value, name)| (Some(value), name)))
        .collect()
}
