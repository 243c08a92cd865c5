//! What an import understood, with a way to change each choice.

use leptos::prelude::*;

use crate::decode::Charset;
use crate::formats::{ImportChoices, PreviewedLabel, Role, Understood};
use crate::present::import::{columns_in_use, fate};
use crate::present::text::number;
use crate::ui::widgets::Select;

/// The source's first rows or folders, with a menu above each column.
#[component]
pub fn Columns(understood: Memo<Understood>, choices: RwSignal<ImportChoices>) -> impl IntoView {
    let headings = Memo::new(move |_| understood.read().grid.headings.clone());
    let role_of = move |column: usize| {
        understood.read().grid.roles.get(column).copied().unwrap_or(Role::Unused)
    };
    let heading = move |(column, heading): (usize, String)| {
        let roles = understood.read_untracked().grid.possible_roles.clone();
        let choose =
            move |role| choices.write().set_role(&understood.read_untracked().grid, column, role);
        view! {
            <th class:used=move || role_of(column) != Role::Unused>
                <span title=heading.clone()>{heading.clone()}</span>
                <Select
                    name=format!("Use of {heading}")
                    options=Vec::from_iter(roles.into_iter().map(|it| (it, it.title().to_owned())))
                    value=Signal::derive(move || role_of(column))
                    on_change=choose
                />
            </th>
        }
    };
    let row = move |cells: Vec<String>| {
        let cell = |(column, text): (usize, String)| {
            let title = text.clone();
            view! { <td class:used=role_of(column) != Role::Unused title=title>{text}</td> }
        };
        view! { <tr>{cells.into_iter().enumerate().map(cell).collect_view()}</tr> }
    };
    view! {
        <div class="row" hidden=move || understood.read().charset.is_none()>
            <b>"Encoding"</b>
            <Select
                name="Encoding"
                options=Vec::from_iter(Charset::all().map(|it| (it, it.title())))
                value=Signal::derive(move || understood.read().charset.unwrap_or_default())
                on_change=move |charset| choices.write().set_charset(charset)
            />
            <span class="small">"Choose another if the names look wrong."</span>
        </div>
        <p hidden=move || headings.read().is_empty()>{move || columns_in_use(&understood.read().grid)}</p>
        <div class="columns" hidden=move || headings.read().is_empty()>
            <table>
                <thead>
                    <tr>{move || headings.get().into_iter().enumerate().map(heading).collect_view()}</tr>
                </thead>
                <tbody>{move || understood.get().grid.rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
}

/// The labels with their counts. A name that is not ticked makes none.
#[component]
pub fn Names(labels: Vec<PreviewedLabel>, choices: RwSignal<ImportChoices>) -> impl IntoView {
    let row = move |label: PreviewedLabel| {
        let (fate, original) = (fate(&label), label.original_name);
        let is_fixed = original.is_none();
        let toggle = move |event| {
            original
                .iter()
                .for_each(|it| choices.write().set_name(it, event_target_checked(&event)))
        };
        view! {
            <label style:padding-left=format!("{}px", 18 * label.depth)>
                <input type="checkbox" hidden=is_fixed prop:checked=label.is_taken on:change=toggle />
                <b>{label.name}</b>
                <span class="small">{fate}</span>
                <span>{(label.images > 0).then(|| number(label.images))}</span>
            </label>
        }
    };
    let is_empty = labels.is_empty();
    view! {
        <div class="names" role="group" aria-label="Labels" hidden=is_empty>
            {labels.into_iter().map(row).collect_view()}
        </div>
    }
}
