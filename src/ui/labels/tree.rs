//! The label tree at the side of a view. Dragging one label onto another puts it inside.

use leptos::ev::{DragEvent, KeyboardEvent};
use leptos::prelude::*;

use super::chip::Chip;
use crate::present::keys::label_key;
use crate::present::text::number;
use crate::project::{Change, LabelId};
use crate::ui::navigation::Dialog;
use crate::ui::navigation::Navigation;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::{Icon, IconButton};

#[component]
pub fn LabelPanel(
    on_pick: Callback<LabelId>,
    /// The label that the view proposes or shows.
    #[prop(into)]
    current: Signal<Option<LabelId>>,
    /// In place of a note that there are no labels yet.
    #[prop(optional, into)]
    when_empty: Option<ViewFn>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let session = SessionHandle::current();
    let outline = Memo::new(move |_| session.labels.read().outline());
    let dragged = RwSignal::new(None::<LabelId>);
    let note = || {
        view! { <p class="small">"The names that you give will gather here, each with a key."</p> }
            .into_any()
    };
    view! {
        <aside class="side" aria-labelledby="labels-title">
            <h2 id="labels-title">"Labels"</h2>
            <div class="tree" on:dragover=move |event| allow_drop(&event, dragged) on:drop=move |event| drop_into(&event, session, dragged, None)>
                <Show when=move || outline.read().is_empty()>
                    {when_empty.as_ref().map_or_else(note, ViewFn::run)}
                </Show>
                <ul>
                    <For each=move || outline.get() key=|row| *row let:((label, depth))>
                        <Row label depth on_pick current dragged />
                    </For>
                </ul>
            </div>
            {children.map(|children| view! { <div class="side-foot">{children()}</div> })}
        </aside>
    }
}

#[component]
fn Row(
    label: LabelId,
    depth: usize,
    on_pick: Callback<LabelId>,
    current: Signal<Option<LabelId>>,
    dragged: RwSignal<Option<LabelId>>,
) -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let name = move || session.labels.read().name(label).to_owned();
    let count = Memo::new(move |_| {
        let tally = session.tally.read();
        [&tally.by_label, &tally.by_broad_label]
            .iter()
            .filter_map(|it| it.get(&label))
            .sum::<usize>()
    });
    let key =
        session.labels.read_untracked().get(label).and_then(|label| label_key(label.key_slot));
    let start_drag = move |event: DragEvent| {
        dragged.set(Some(label));
        // Firefox starts no drag without data.
        event.data_transfer().map(|transfer| transfer.set_data("application/x-coppice-label", ""));
    };
    let edit_on_f2 = move |event: KeyboardEvent| {
        if event.key() == "F2" {
            navigation.open(Dialog::EditLabel(label));
        }
    };
    view! {
        <li
            class:current=move || current.get() == Some(label)
            class:dragged=move || dragged.get() == Some(label)
            style=("--depth", depth.to_string())
            draggable="true"
            on:dragstart=start_drag
            on:dragend=move |_| dragged.set(None)
            on:drop=move |event| drop_into(&event, session, dragged, Some(label))
        >
            <button
                class="quiet pick"
                title=name
                aria-current=move || (current.get() == Some(label)).then_some("true")
                on:click=move |_| on_pick.run(label)
                on:keydown=edit_on_f2
            >
                <Chip label />
                <span class="count">{move || number(count.get())}</span>
                <kbd class:none=key.is_none()>{key.clone()}</kbd>
            </button>
            <IconButton
                icon=Icon::Pencil
                name=Signal::derive(move || format!("Edit {}", name()))
                on:click=move |_| navigation.open(Dialog::EditLabel(label))
            />
        </li>
    }
}

fn allow_drop(event: &DragEvent, dragged: RwSignal<Option<LabelId>>) {
    if dragged.get_untracked().is_some() {
        event.prevent_default();
    }
}

fn drop_into(
    event: &DragEvent,
    session: SessionHandle,
    dragged: RwSignal<Option<LabelId>>,
    parent: Option<LabelId>,
) {
    let Some(id) = dragged.write().take() else { return };
    event.prevent_default();
    if Some(id) != parent && session.labels.read_untracked().parent(id) != parent {
        session.change([Change::MoveLabel { id, parent }]);
    }
}
