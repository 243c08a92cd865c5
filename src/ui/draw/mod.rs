//! The Draw view: one picture's boxes, to draw, move, resize, name and remove.

mod board;
mod state;

use leptos::prelude::*;

use self::board::Board;
use self::state::DrawState;
use super::controls::Controls;
use super::labels::{Chosen, LabelInput, LabelPanel, MainButton};
use super::leafing::{Leafing, Pager, Strip, Zoomed};
use super::session::SessionHandle;
use super::widgets::{Empty, afresh};
use crate::interact::{BoxEditor, Choice, Command, Showing, View};
use crate::present::review::images_by_path;

#[component]
pub fn Draw() -> impl IntoView {
    let (session, controls) = (SessionHandle::current(), Controls::current());
    let image_count = Memo::new(move |_| session.read().catalog().len());
    let leafing = Leafing::new(Memo::new(move |_| {
        image_count.get();
        let project = session.host().session();
        images_by_path(project.catalog().whole_images(), project.log().labeling())
    }));
    let state = DrawState { session, leafing, editor: RwSignal::default() };
    let image = Memo::new(move |_| leafing.image());
    Effect::watch(
        move || image.get(),
        move |_, _, _| state.editor.set(BoxEditor::default()),
        false,
    );
    controls.attach(View::Paint, Signal::stored(Some(Showing::default())), move |command| {
        state.obey(command)
    });

    let has_draft =
        Memo::new(move |_| state.editor.with(|it| it.draft.is_some() && !it.is_dragging()));
    let has_box = Memo::new(move |_| has_draft.get() || state.editor.read().selected.is_some());
    let says = move || match controls.typed.get() {
        Some(choice) => view! { "Name the box" <Chosen choice /> }.into_any(),
        None if has_draft.get() => "Put the box here".into_any(),
        None => "Go on".into_any(),
    };
    let advice = move || match (has_box.get(), state.editor.read().resizes) {
        (false, _) => "Drag to draw a box, or click one to change it.",
        (true, false) => "Drag the box or its edges. Shift and arrows move it.",
        (true, true) => "Drag the box or its edges. Shift and arrows resize it.",
    };
    let path = move || {
        image.get().map(|image| session.with_items(|it| it.catalog().paths(image)[0].path.clone()))
    };
    let board = move |image| match image {
        Some(image) => view! { <Board state image /> }.into_any(),
        None => view! { <Empty title="There is no image" /> }.into_any(),
    };
    view! {
        <div class="workspace">
            <LabelPanel on_pick=Callback::new(move |label| controls.press(Command::Name(Choice::Picked(label)))) current=Signal::stored(None)>
                <p class="small">"A label or its key names the selected box. Boxes with only a prediction are dashed."</p>
            </LabelPanel>
            <main class="stage">
                <div class="toolbar">
                    <b class="path">{path}</b>
                    <span class="loaded small" aria-live="polite">{advice}</span>
                </div>
                <Zoomed leafing name="The picture. Up and down choose a box, and Space makes a new one.">
                    {afresh(move || image.get(), board)}
                </Zoomed>
                <Strip leafing />
                <div class="action-bar compact">
                    <MainButton is_idle=Signal::stored(false)>{says}</MainButton>
                    <LabelInput placeholder="Name the selected box" />
                    <button disabled=move || !has_box.get() on:click=move |_| controls.press(Command::Delete)>
                        {session.kind.refusal_name}
                        <kbd aria-hidden="true">"Del"</kbd>
                    </button>
                    <Pager leafing />
                </div>
            </main>
        </div>
    }
}
