//! The Paint view: labels and predictions laid over one picture, to correct by region or by brush.

mod easel;
mod overlay;
mod state;

use leptos::prelude::*;

use self::easel::Easel;
use self::state::PaintState;
use super::controls::Controls;
use super::labels::{Chip, Chosen, LabelInput, LabelPanel, MainButton};
use super::navigation::Navigation;
use super::pictures::Thumbnail;
use super::session::SessionHandle;
use super::widgets::{Icon, IconButton, Slider};
use crate::interact::{Choice, Command, Tool, View};
use crate::present::text::number;
use crate::project::{CollectionId, ImageId};

/// The images on each side of the current one in the strip.
const STRIP_REACH: usize = 5;

#[component]
pub fn Paint() -> impl IntoView {
    let session = SessionHandle::current();
    let (state, controls) =
        (PaintState::new(session, Navigation::current().painted), Controls::current());
    controls.attach(View::Paint, state.showing.into(), move |command| state.obey(command));
    let in_hand = Memo::new(move |_| state.painter.read().tool);
    let label = Memo::new(move |_| session.labels.read().current(state.painter.read().label?));
    let says = move || match controls.typed.get() {
        Some(choice) => view! { "Paint with" <Chosen choice /> }.into_any(),
        None if state.zoom.get() > 1.0 => "Show the whole picture".into_any(),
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
                <Strip state />
                <div class="action-bar compact">
                    <MainButton is_idle=Signal::derive(move || state.showing.read().is_none()) is_early>
                        {says}
                    </MainButton>
                    <LabelInput placeholder="Type a name to paint with" />
                    <IconButton
                        icon=Icon::Left
                        name="Previous image"
                        repeats=true
                        on:click=move |_| state.turn(-1)
                    />
                    <span class="small">
                        {move || {
                            format!(
                                "{} of {}",
                                number(state.place.get() + 1),
                                number(state.images.read().len()),
                            )
                        }}
                    </span>
                    <IconButton
                        icon=Icon::Right
                        name="Next image"
                        repeats=true
                        on:click=move |_| state.turn(1)
                    />
                </div>
            </main>
        </div>
    }
}

#[component]
fn Strip(state: PaintState) -> impl IntoView {
    let session = SessionHandle::current();
    let nearby = move || -> Vec<ImageId> {
        let images = state.images.read();
        let first = state
            .place
            .get()
            .saturating_sub(STRIP_REACH)
            .min(images.len().saturating_sub(2 * STRIP_REACH + 1));
        images.iter().skip(first).take(2 * STRIP_REACH + 1).copied().collect()
    };
    let frame = move |image: ImageId| {
        let path = session.with_items(|items| items.catalog().paths(image)[0].path.clone());
        view! {
            <button
                class="tile"
                aria-label=path.clone()
                title=path
                aria-current=move || (state.image() == Some(image)).then_some("true")
                on:click=move |_| state.show(image)
            >
                <Thumbnail item=image.whole() of=CollectionId::Images />
            </button>
        }
    };
    view! {
        <div class="film-strip">
            <For each=nearby key=|image| *image children=frame />
        </div>
    }
}
