//! The images that have one label here and another in the import, to decide one by one.

use leptos::prelude::*;

use crate::formats::Disagreement;
use crate::present::text::{count, number};
use crate::project::{CollectionId, ItemSet};
use crate::ui::labels::Chip;
use crate::ui::pictures::Thumbnail;
use crate::ui::session::SessionHandle;

const DISAGREEMENTS_PER_PAGE: usize = 50;

#[component]
pub fn Disagreements(
    disagreements: Vec<Disagreement>,
    take_theirs: RwSignal<ItemSet>,
) -> impl IntoView {
    let session = SessionHandle::current();
    let (total, shown) = (disagreements.len(), RwSignal::new(DISAGREEMENTS_PER_PAGE));
    let all: ItemSet = disagreements.iter().map(|disagreement| disagreement.item).collect();
    let row = move |Disagreement { item, mine, theirs }| {
        let is_theirs = move || take_theirs.read().contains(item);
        let (group, path) = (
            format!("side-{}", item.0),
            session.host().session().catalog().whole_images().path(item).to_owned(),
        );
        view! {
            <div class="disagreement" role="radiogroup" aria-label=path.clone() title=path>
                <span class="tile">
                    <Thumbnail item of=CollectionId::Images />
                </span>
                <label class="option">
                    <input
                        type="radio"
                        name=group.clone()
                        prop:checked=move || !is_theirs()
                        on:change=move |_| {
                            take_theirs.write().remove(item);
                        }
                    />
                    <span>
                        <span>"Yours"</span>
                        <Chip label=mine />
                    </span>
                </label>
                <label class="option">
                    <input
                        type="radio"
                        name=group
                        prop:checked=is_theirs
                        on:change=move |_| {
                            take_theirs.write().insert(item);
                        }
                    />
                    <span>
                        <span>"Theirs"</span>
                        {theirs}
                    </span>
                </label>
            </div>
        }
    };
    view! {
        <section>
            <div class="row spread">
                <h3>{count(total, "disagreement")}</h3>
                <span class="row">
                    <button class="link" on:click=move |_| take_theirs.set(ItemSet::new())>
                        "Keep all mine"
                    </button>
                    <button class="link" on:click=move |_| take_theirs.set(all.clone())>
                        "Take all theirs"
                    </button>
                </span>
            </div>
            <div class="disagreements">
                <For
                    each=move || disagreements[..shown.get().min(total)].to_vec()
                    key=|disagreement| disagreement.item
                    children=row
                />
                <button
                    hidden=move || total <= shown.get()
                    on:click=move |_| *shown.write() += DISAGREEMENTS_PER_PAGE
                >
                    {move || {
                        format!(
                            "Show more of the other {}",
                            number(total.saturating_sub(shown.get())),
                        )
                    }}
                </button>
            </div>
        </section>
    }
}
