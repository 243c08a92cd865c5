//! The image view: labels and predictions laid over one picture, to correct by region or by brush.

mod easel;
mod painter;

use leptos::context::Provider;
use leptos::html::Input;
use leptos::prelude::*;

use self::easel::Easel;
use self::painter::{Painter, Tool};
use super::keyboard::{Command, on_command};
use super::labels::{Chip, Choice, LabelBox, LabelPanel};
use super::session::Session;
use super::shell::Navigation;
use super::widgets::{Icon, IconButton, Slider, Thumbnail, focus};
use crate::present::text::number;
use crate::project::ItemId;

/// The images on each side of the current one in the strip.
const STRIP_REACH: usize = 5;

#[component]
pub fn Paint() -> impl IntoView {
    let session = Session::current();
    let painter = Painter::new(session, Navigation::current().painted);
    let (input, easel) = (NodeRef::<Input>::new(), NodeRef::new());
    let choose = move |choice: Choice| {
        let label = session.notices.check(session.edit(|edit| choice.resolve(edit)));
        label.inspect(|&label| painter.label.set(Some(label))).inspect(|_| focus(easel)).is_some()
    };
    on_command(session.labels, move |command| {
        match command {
            Command::Label(label) => painter.label.set(Some(label)),
            Command::Move { columns: 0, rows, .. } => painter.move_cursor(rows),
            Command::Move { columns, .. } => painter.turn(columns),
            Command::Space => painter.fill_cursor(true),
            Command::Delete => painter.fill_cursor(false),
            Command::Enter => painter.confirm(),
            Command::Aim => painter.tool.update(|tool| {
                *tool = if *tool == Tool::Brush { Tool::Regions } else { Tool::Brush }
            }),
            Command::Type => {
                focus(input);
                return false;
            }
            _ => return false,
        }
        true
    });
    let tool = move |tool: Tool, name: &'static str| {
        view! {
            <button
                aria-pressed=move || (painter.tool.get() == tool).to_string()
                on:click=move |_| painter.tool.set(tool)
            >
                {name}
            </button>
        }
    };
    let loaded = move || match painter.label.get() {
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
                on_pick=Callback::new(move |label| painter.label.set(Some(label)))
                current=painter.label
            >
                <p class="small">
                    "Labels are solid and predictions striped. Every region that you correct teaches the classifier."
                </p>
            </LabelPanel>
            <main class="stage">
                <div class="toolbar">
                    <span class="segmented" role="group" aria-label="Tool">
                        {tool(Tool::Regions, "Fill regions")}
                        {tool(Tool::Brush, "Brush")}
                        {tool(Tool::Clear, "Clear regions")}
                    </span>
                    <Show when=move || painter.tool.get() == Tool::Brush>
                        <Slider name="Brush size" range=1..=40 value=painter.brush />
                    </Show>
                    <Slider name="Opacity" range=0..=100 value=painter.opacity />
                    <span class="row loaded" aria-live="polite">
                        {loaded}
                    </span>
                </div>
                <Easel painter easel />
                <Strip painter />
                <div class="action-bar">
                    <button
                        class="primary"
                        title="Every region has the label that it shows"
                        on:click=move |_| painter.confirm()
                    >
                        "Confirm and go on"
                        <kbd aria-hidden="true">"↵"</kbd>
                    </button>
                    <LabelBox
                        input
                        placeholder="Type a name to paint with"
                        on_choose=Callback::new(choose)
                        on_enter=Callback::new(move |()| focus(easel))
                        on_leave=Callback::new(move |()| focus(easel))
                    />
                    <IconButton
                        icon=Icon::Left
                        name="Previous image"
                        on:click=move |_| painter.turn(-1)
                    />
                    <span class="small">
                        {move || {
                            format!(
                                "{} of {}",
                                number(painter.place.get() + 1),
                                number(painter.images.read().len()),
                            )
                        }}
                    </span>
                    <IconButton
                        icon=Icon::Right
                        name="Next image"
                        on:click=move |_| painter.turn(1)
                    />
                </div>
            </main>
        </div>
    }
}

#[component]
fn Strip(painter: Painter) -> impl IntoView {
    let whole = Session::current().whole();
    let nearby = move || -> Vec<ItemId> {
        let images = painter.images.read();
        let first = painter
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
                aria-current=move || (painter.image.get() == Some(image)).then_some("true")
                on:click=move |_| painter.show(image)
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
