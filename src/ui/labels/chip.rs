//! A label as its colour and name.

use leptos::prelude::*;

use crate::interact::Choice;
use crate::present::colour::shade_and_hue;
use crate::project::LabelId;
use crate::ui::session::SessionHandle;

/// The three numbers of the label's colour, for the style sheet's `oklch()`.
pub fn colour(label: LabelId) -> String {
    let (shade, hue) = shade_and_hue(label);
    format!("calc(var(--label-lightness) + {shade:.2}) 0.16 {hue}")
}

/// The label that was picked or typed, as a chip if it exists already.
#[component]
pub fn Chosen(choice: Choice) -> impl IntoView {
    let labels = SessionHandle::current().labels.read_untracked();
    match choice {
        Choice::Picked(label) => view! { <Chip label /> }.into_any(),
        Choice::Typed(name) if let Some(label) = labels.find(&name) => {
            view! { <Chip label /> }.into_any()
        }
        Choice::Typed(name) => {
            view! { <span class="chip"><span class="name">{name}</span></span> }.into_any()
        }
    }
}

/// A label's colour and name.
#[component]
pub fn Chip(label: LabelId) -> impl IntoView {
    let labels = SessionHandle::current().labels;
    // Where a name wraps, it does so between its words.
    let name = move || {
        let labels = labels.read();
        let words = labels.name(label).split_inclusive('_');
        words
            .map(|word| {
                view! {
                    {word.to_owned()}
                    <wbr />
                }
            })
            .collect_view()
    };
    view! {
        <span class="chip" style=("--label", colour(label))>
            <span class="dot"></span>
            <span class="name">{name}</span>
        </span>
    }
}
