//! The Label box.

use leptos::ev::KeyboardEvent;
use leptos::html::Input;
use leptos::prelude::*;

use super::{Chip, Choice};
use crate::present::suggest::suggestions;
use crate::project::LabelId;
use crate::ui::session::Session;

/// The only sign that Safari gives of the Enter which ends a composed word.
const INPUT_METHOD_KEY: u32 = 229;

/// Enter takes the text as typed, never a suggestion that merely starts with it: "car" must be
/// possible beside "cart". Tab and the arrows take suggestions.
#[component]
pub fn LabelBox(
    input: NodeRef<Input>,
    #[prop(into)] placeholder: Signal<String>,
    /// Tells whether it used the label. If not, the text stays.
    on_choose: Callback<Choice, bool>,
    /// Enter with no text.
    on_enter: Callback<()>,
    on_leave: Callback<()>,
) -> impl IntoView {
    let session = Session::current();
    let (text, active) = (RwSignal::new(String::new()), RwSignal::new(None::<usize>));
    let has_text = Memo::new(move |_| !text.read().trim().is_empty());
    let suggested = Memo::new(move |_| suggestions(&session.labels.read(), &text.read()));
    let is_new = move || session.labels.read().find(&text.read()).is_none();
    let set_text = move |typed: String| {
        session.touch();
        text.set(typed);
        active.set(None);
    };
    let choose = move |choice| {
        if on_choose.run(choice) {
            set_text(String::new());
        }
    };
    let at = move |index: usize| suggested.read_untracked().get(index).copied();
    let keydown = move |event: KeyboardEvent| {
        let count = suggested.read_untracked().len();
        match event.key().as_str() {
            _ if event.is_composing() || event.key_code() == INPUT_METHOD_KEY => return,
            "Enter" if event.repeat() => {}
            "Enter" if !has_text.get_untracked() => on_enter.run(()),
            "Enter" => choose(
                active
                    .get_untracked()
                    .and_then(at)
                    .map_or(Choice::Typed(text.get_untracked()), Choice::Picked),
            ),
            "Tab" if count > 0 && !event.shift_key() && untrack(is_new) => {
                let label = at(active.get_untracked().unwrap_or(0)).expect("there are suggestions");
                set_text(session.labels.read_untracked().name(label).to_owned());
            }
            // The list opens upwards, with its best match nearest the box.
            "ArrowUp" if count > 0 => {
                active.update(|index| *index = Some(index.map_or(0, |index| (index + 1) % count)))
            }
            "ArrowDown" if count > 0 => {
                active.update(|index| *index = index.map_or(Some(0), |index| index.checked_sub(1)))
            }
            "Escape" => {
                set_text(String::new());
                on_leave.run(());
            }
            _ => return,
        }
        event.prevent_default();
    };
    let option = move |(index, label): (usize, LabelId)| {
        view! {
            <li
                role="option"
                id=format!("suggestion-{index}")
                aria-selected=move || (active.get() == Some(index)).to_string()
                on:mousedown=|event| event.prevent_default()
                on:click=move |_| choose(Choice::Picked(label))
            >
                <Chip label />
                {move || {
                    (index == active.get().unwrap_or(0) && is_new())
                        .then(|| view! { <kbd aria-hidden="true">"Tab"</kbd> })
                }}
            </li>
        }
    };
    let is_open = move || !suggested.read().is_empty();
    view! {
        <div class="label-box">
            <input
                node_ref=input
                type="text"
                role="combobox"
                aria-label="Label"
                aria-autocomplete="list"
                aria-controls="suggestions"
                aria-expanded=move || is_open().to_string()
                aria-activedescendant=move || {
                    active.get().map(|index| format!("suggestion-{index}"))
                }
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                placeholder=placeholder
                prop:value=text
                on:input=move |event| set_text(event_target_value(&event))
                on:keydown=keydown
            />
            <span class="hint" hidden=move || !has_text.get() aria-hidden="true">
                {move || (is_new() && active.get().is_none()).then_some("new label")}
                <kbd>"↵"</kbd>
            </span>
            <ul id="suggestions" role="listbox" aria-label="Suggestions" hidden=move || !is_open()>
                {move || suggested.get().into_iter().enumerate().map(option).collect_view()}
            </ul>
        </div>
    }
}
