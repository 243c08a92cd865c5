//! Rename, describe, move, merge or delete one label. Each is one step of undo.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::frame::Frame;
use crate::present::steps::deleting;
use crate::present::text::count;
use crate::project::{Change, Edit, LabelError, LabelId};
use crate::ui::navigation::Navigation;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::Select;

#[component]
pub fn EditLabel(label: LabelId) -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let labels = session.labels.get_untracked();
    let (old_name, old_parent) = (labels.name(label).to_owned(), labels.parent(label));
    let (name, parent, into) =
        (RwSignal::new(old_name.clone()), RwSignal::new(old_parent), RwSignal::new(None));
    let description = labels.get(label).and_then(|it| it.description.as_ref());
    let description = RwSignal::new(description.map(ToString::to_string).unwrap_or_default());
    let error = RwSignal::new(None::<LabelError>);
    let apply = move |build: &dyn Fn(&mut Edit) -> Result<(), LabelError>| match session.edit(build)
    {
        Ok(()) => navigation.close(),
        Err(refusal) => error.set(Some(refusal)),
    };
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        apply(&|edit| {
            if parent.get_untracked() != old_parent {
                edit.push(Change::MoveLabel { id: label, parent: parent.get_untracked() })?;
            }
            edit.describe(label, &description.read_untracked())?;
            edit.rename(label, &name.read_untracked())
        });
    };
    let merge = move |_| {
        if let Some(into) = into.get_untracked() {
            apply(&|edit| edit.push(Change::MergeLabels { from: label, into }));
        }
    };
    let others = |none: &str| -> Vec<(Option<LabelId>, String)> {
        let others = labels.outline().into_iter().filter(|&(id, _)| id != label);
        let named =
            others.map(|(id, depth)| (Some(id), "\u{2003}".repeat(depth) + labels.name(id)));
        std::iter::once((None, none.to_owned())).chain(named).collect()
    };
    let (parents, targets) = (others("Nothing"), others("Choose a label"));
    let images = count(
        session.tally.read_untracked().by_label.get(&label).copied().unwrap_or(0),
        session.kind.noun,
    );
    let consequence = deleting(label, session.read().log());
    view! {
        <Frame title=format!("“{old_name}”, {images}")>
            <form class="fields" on:submit=save>
                <label for="label-name">"Name"</label>
                <input
                    id="label-name"
                    type="text"
                    autofocus
                    autocomplete="off"
                    prop:value=name
                    on:input=move |event| name.set(event_target_value(&event))
                />
                <label for="label-description">"Looks like"</label>
                <input
                    id="label-description"
                    type="text"
                    autocomplete="off"
                    placeholder="Optional, for “Label by name”: a brown mark on steel"
                    prop:value=description
                    on:input=move |event| description.set(event_target_value(&event))
                />
                <span>"A kind of"</span>
                <Select
                    name="A kind of"
                    options=parents
                    value=parent
                    on_change=move |choice| parent.set(choice)
                />
                <div class="row end">
                    <button class="primary">"Save"</button>
                </div>
            </form>
            <p class="error" role="alert">
                {move || error.get().map(|error| error.to_string())}
            </p>
            <section>
                <h3>"Merge into another label"</h3>
                <div class="row">
                    <Select
                        name="Merge into"
                        options=targets
                        value=into
                        on_change=move |choice| into.set(choice)
                    />
                    <button disabled=move || into.get().is_none() on:click=merge>
                        "Merge"
                    </button>
                </div>
            </section>
            <section>
                <h3>"Delete"</h3>
                <div class="row spread">
                    <p class="small">{consequence} " You can undo this."</p>
                    <button
                        class="danger"
                        on:click=move |_| apply(
                            &|edit| edit.push(Change::DeleteLabel { id: label }),
                        )
                    >
                        "Delete label"
                    </button>
                </div>
            </section>
        </Frame>
    }
}
