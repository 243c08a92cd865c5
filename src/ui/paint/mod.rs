//! The Paint view: labels and predictions laid over one picture, to correct by region or by brush.

mod easel;
mod overlay;
mod studio;

use leptos::context::Provider;

use leptos::prelude::*;

use self::easel::Easel;
use self::studio::Studio;
use super::controls::Controls;
use super::labels::{Chip, Chosen, LabelInput, LabelPanel, MainButton};
use super::session::Session;
use super::shell::Navigation;
use super::widgets::{Icon, IconButton, Slider, Thumbnail};
use crate::interact::{Choice, Command, Tool, View};
use crate::present::text::number;
use crate::project::ItemId;

/// The images on each side of the current one in the strip.
const STRIP_REACH: usize = 5;

#[component]
pub fn Paint() -> impl IntoView {
    let session = Session::current();
    let (studio, controls) =
        (Studio::new(session, Navigation::current().painted), Controls::current());
    controls.attach(View::Paint, studio.showing.into(), move |command| studio.obey(command));
    let in_hand = Memo::new(move |_| studio.painter.read().tool);
    let label = Memo::new(move |_| session.labels.read().current(studio.painter.read().label?));
    let says = move || match controls.typed.get() {
        Some(choice) => view! { "Paint with" <Chosen choice /> }.into_any(),
        None if studio.zoom.get() > 1.0 => "Show the whole picture".into_any(),
        None => "Confirm and go on".into_any(),
    };
    let is_early = Signal::derive(move || !controls.is_ready_for(studio.showing.get()));
    let tool = move |tool: Tool, name: &'static str| {
        view! {
            <button
                aria-pressed=move || (in_hand.get() == tool).to_string()
                on:click=move |_| studio.painter.write().tool = tool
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
                        <Slider name="Brush size" range=1..=40 value=studio.brush />
                    </Show>
                    <Slider name="Opacity" range=0..=100 value=studio.opacity />
                    <span class="row loaded" aria-live="polite">
                        {loaded}
                    </span>
                </div>
                <Easel studio is_early />
                <Strip studio />
                <div class="action-bar compact">
                    <MainButton is_idle=Signal::derive(move || studio.showing.read().is_none()) is_early>
                        {says}
                    </MainButton>
                    <LabelInput placeholder="Type a name to paint with" />
                    <IconButton
                        icon=Icon::Left
                        name="Previous image"
                        repeats=true
                        on:click=move |_| studio.turn(-1)
                    />
                    <span class="small">
                        {move || {
                            format!(
                                "{} of {}",
                                number(studio.place.get() + 1),
                                number(studio.images.read().len()),
                            )
                        }}
                    </span>
                    <IconButton
                        icon=Icon::Right
                        name="Next image"
                        repeats=true
                        on:click=move |_| studio.turn(1)
                    />
                </div>
            </main>
        </div>
    }
}

#[component]
fn Strip(studio: Studio) -> impl IntoView {
    let whole = Session::current().whole();
    let nearby = move || -> Vec<ItemId> {
        let images = studio.images.read();
        let first = studio
            .place
            .get()
            .saturating_sub(STRIP_REACH)
            .min(images.len().saturating_sub(2 * STRIP_REACH + 1));
        images.iter().skip(first).take(2 * STRIP_REACH + 1).copied().collect()
    };
    let frame = move |image: ItemId| {
        let path = whole.catalog.read_untracked().path(image).to_owned();
        view! {
            <button
                class="tile"
                aria-label=path.clone()
                title=path
                aria-current=move || (studio.image() == Some(image)).then_some("true")
                on:click=move |_| studio.show(image)
            >
                <Thumbnail item=image />
            </button>
        }
    };
    view! {
        <Provider value=whole>
            <div class="film-strip">
                <For each=nearby key=|image| *image children=frame />
            </div>
        </Provider>
    }
}
