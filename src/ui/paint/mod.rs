//! The Paint view: labels and predictions laid over one picture, to correct by region or by brush.

mod easel;
mod overlay;
mod state;

use leptos::prelude::*;

use self::easel::Easel;
use self::state::PaintState;
use super::controls::Controls;
use super::labels::{Chip, Chosen, LabelInput, LabelPanel, MainButton};
use super::leafing::{Pager, Strip};
use super::session::SessionHandle;
use super::widgets::Slider;
use crate::interact::{Choice, Command, Tool, View};

#[component]
pub fn Paint() -> impl IntoView {
    let session = SessionHandle::current();
    let (state, controls) = (PaintState::new(session), Controls::current());
    controls.attach(View::Paint, state.showing.into(), move |command| state.obey(command));
    let in_hand = Memo::new(move |_| state.painter.read().tool);
    let label = Memo::new(move |_| session.labels.read().current(state.painter.read().label?));
    let says = move || match controls.typed.get() {
        Some(choice) => view! { "Paint with" <Chosen choice /> }.into_any(),
        None if state.leafing.zoom.get() > 1.0 => "Show the whole picture".into_any(),
        None => "Confirm and go on".into_any(),
    };
    let is_early = Signal::derive(move || !controls.is_ready_for(state.showing.get()));
    let tool = move |tool: Tool, name: &'static str| {
        view! {
            <button
                aria-pressed=move || (in_hand.get() == tool).to_string()
                on:click=move |_| state.painter.write().tool = tool
            >
                {name}
            </button>
        }
    };
    let loaded = move || match label.get() {
        Some(label) => view! {
            <span>"Painting with"</span>
            <b>
                <Chip label />
            </b>
        }
        .into_any(),
        None => {
            view! { <span>"Pick a label, then click or drag across the picture."</span> }.into_any()
        }
    };
    view! {
        <div class="workspace">
            <LabelPanel
                on_pick=Callback::new(move |label| controls.press(Command::Name(Choice::Picked(label))))
                current=label
            >
                <p class="small">
                    "Labels are solid, inherited ones dotted, and predictions striped. Every region that you correct teaches the classifier."
                </p>
            </LabelPanel>
            <main class="stage">
                <div class="toolbar">
                    <span class="segmented" role="group" aria-label="Tool">
                        {tool(Tool::Fill, "Fill regions")}
                        {tool(Tool::Clear, "Clear regions")}
                        {tool(Tool::Brush, "Brush")}
                        {tool(Tool::Eraser, "Eraser")}
                    </span>
                    <Show when=move || !in_hand.get().works_on_regions()>
                        <Slider name="Brush size" range=1..=40 value=state.brush />
                    </Show>
                    <Slider name="Opacity" range=0..=100 value=state.opacity />
                    <span class="row loaded" aria-live="polite">
                        {loaded}
                    </span>
                </div>
                <Easel state is_early />
                <Strip leafing=state.leafing />
                <div class="action-bar compact">
                    <MainButton is_idle=Signal::derive(move || state.showing.read().is_none()) is_early>
                        {says}
                    </MainButton>
                    <LabelInput placeholder="Type a name to paint with" />
                    <Pager leafing=state.leafing />
                </div>
            </main>
        </div>
    }
}
