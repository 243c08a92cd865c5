use leptos::prelude::*;

use crate::interact::Command;
use crate::ui::controls::Controls;

/// The button that says what Enter does. Both send the same command.
#[component]
pub fn MainButton(
    /// Whether Enter does nothing now.
    #[prop(into)]
    is_idle: Signal<bool>,
    /// Whether the page has only just appeared. That is too short a while to show.
    #[prop(into, optional)]
    is_early: Signal<bool>,
    children: Children,
) -> impl IntoView {
    let controls = Controls::current();
    view! {
        <button
            class="primary main"
            disabled=is_idle
            aria-disabled=move || is_early.get().then_some("true")
            on:click=move |_| controls.press(Command::Main)
        >
            {children()}
            <kbd aria-hidden="true">"↵"</kbd>
        </button>
    }
}
