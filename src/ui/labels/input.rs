//! The Label box.

use leptos::prelude::*;

use super::chip::Chip;
use crate::interact::{Choice, Command, Input};
use crate::project::LabelId;
use crate::ui::controls::Controls;
use crate::ui::session::SessionHandle;

#[component]
pub fn LabelInput(#[prop(into)] placeholder: Signal<String>) -> impl IntoView {
    let (session, controls) = (SessionHandle::current(), Controls::current());
    let label_box = Memo::new(move |_| controls.gestures.read().label_box().clone());
    let pending = Memo::new(move |_| controls.gestures.read().pending_label());
    let suggested = Memo::new(move |_| match pending.get() {
        Some(_) => Vec::new(),
        None => label_box.read().suggestions(&session.labels.read()),
    });
    let highlight = move || label_box.read().highlight();
    let is_new = move || session.labels.read().find(label_box.read().text()).is_none();
    let option = move |(index, label): (usize, LabelId)| {
        view! {
            <li
                role="option"
                id=format!("suggestion-{index}")
                aria-selected=move || (highlight() == Some(index)).to_string()
                on:mousedown=|event| event.prevent_default()
                on:click=move |_| controls.press(Command::Name(Choice::Picked(label)))
            >
                <Chip label />
                {move || {
                    (index == highlight().unwrap_or(0) && is_new())
                        .then(|| view! { <kbd aria-hidden="true">"Tab"</kbd> })
                }}
            </li>
        }
    };
    let hint = move || match pending.get() {
        Some(label) => view! { "the key of " <Chip label /> }.into_any(),
        None => (is_new() && highlight().is_none()).then_some("new label").into_any(),
    };
    let is_open = move || !suggested.read().is_empty();
    view! {
        <div class="label-box">
            <input
                id="label-box"
                type="text"
                role="combobox"
                aria-label="Label"
                aria-autocomplete="list"
                aria-controls="suggestions"
                aria-expanded=move || is_open().to_string()
                aria-activedescendant=move || highlight().map(|index| format!("suggestion-{index}"))
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                placeholder=placeholder
                prop:value=move || label_box.read().text().to_owned()
                on:input=move |event| controls.send(Input::Text(event_target_value(&event)))
            />
            <span class="hint" hidden=move || controls.typed.read().is_none() aria-hidden="true">
                {hint}
            </span>
            <ul id="suggestions" role="listbox" aria-label="Suggestions" hidden=move || !is_open()>
                {move || suggested.get().into_iter().enumerate().map(option).collect_view()}
            </ul>
        </div>
    }
}
