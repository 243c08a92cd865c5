//! The bar that splits the collection by how each image stands.

use leptos::prelude::*;

use crate::present::listing::ReviewOrder;
use crate::present::review::{Filter, Standing};
use crate::present::text::{count, number};
use crate::project::Source;
use crate::ui::navigation::Dialog;
use crate::ui::navigation::Navigation;
use crate::ui::session::SessionHandle;

#[component]
pub fn Coverage() -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let size = move |standing| session.tally.read().of_standing(standing);
    let segment = move |standing: Standing| {
        view! { <span class=standing.name() style:flex-grow=move || size(standing).to_string()></span> }
    };
    let legend = move |standing: Standing| {
        let is_occasional =
            matches!(standing, Standing::Labelled(Source::Imported | Source::Accepted));
        let filter = move || Filter { standing: Some(standing), ..Filter::default() };
        view! {
            <button
                class="quiet"
                title=standing.meaning()
                hidden=move || is_occasional && size(standing) == 0
                on:click=move |_| navigation.review(ReviewOrder::Doubtful, filter())
            >
                <span class=format!("swatch {}", standing.name())></span>
                <b>{move || number(size(standing))}</b>
                {standing.name()}
            </button>
        }
    };
    let skipped = Memo::new(move |_| session.read().catalog().skipped().len());
    view! {
        <div class="coverage">
            <div class="bar" aria-hidden="true">
                {Standing::PRESENT.map(segment).collect_view()}
            </div>
            {Standing::PRESENT.map(legend).collect_view()}
            <button
                class="quiet caution"
                hidden=move || skipped.get() == 0
                on:click=move |_| navigation.open(Dialog::Skipped)
            >
                {move || format!("{} not read", count(skipped.get(), "file"))}
            </button>
        </div>
    }
}
