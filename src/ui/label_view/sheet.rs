//! The contact sheet and its tiles.

use leptos::ev::MouseEvent;
use leptos::html::Div;
use leptos::prelude::*;

use super::Desk;
use super::waiting::Waiting;

use crate::present::sheet::{fit, tile_aspect};
use crate::ui::labels::Chip;
use crate::ui::shell::Navigation;
use crate::ui::widgets::{Icon, Thumbnail, measure};

/// As in the style sheet.
const GAP_PX: f64 = 6.0;

#[component]
pub fn ContactSheet(desk: Desk, sheet: NodeRef<Div>) -> impl IntoView {
    let session = desk.session;
    let frame = NodeRef::<Div>::new();
    let room = measure(frame);
    let layout = Memo::new(move |_| {
        let (tiles, catalog) = (desk.tiles.read(), session.catalog.read_untracked());
        let sizes =
            tiles.iter().map(|&item| catalog.image(item)).map(|image| (image.width, image.height));
        let layout = fit(
            tiles.len(),
            if session.layer.is_some() { 1.0 } else { tile_aspect(sizes) },
            room.get(),
            GAP_PX,
        );
        desk.columns.set_value(layout.columns);
        layout
    });
    // A place keeps its elements from page to page, which halves the time to the next frame.
    let places = move || 0..desk.tiles.read().len();
    let is_busy = move || session.question.read().is_none();
    view! {
        <div class="sheet-frame" node_ref=frame>
            <div
                class="sheet"
                class:aiming=desk.aiming
                node_ref=sheet
                role="listbox"
                aria-label="Group"
                aria-multiselectable="true"
                tabindex="0"
                aria-busy=move || is_busy().to_string()
                aria-activedescendant=move || desk.cursor.get().map(|index| format!("tile-{index}"))
                style:grid-template-columns=move || {
                    layout
                        .with(|sheet| {
                            format!("repeat({}, {}px)", sheet.columns, sheet.tile_width_px as u32)
                        })
                }
                style:grid-auto-rows=move || format!("{}px", layout.read().tile_height_px as u32)
            >
                <For each=places key=|index| *index let:index>
                    <SheetTile desk index />
                </For>
            </div>
            <Show when=is_busy>
                <Waiting />
            </Show>
        </div>
    }
}

#[component]
fn SheetTile(desk: Desk, index: usize) -> impl IntoView {
    let (session, navigation) = (desk.session, Navigation::current());
    let tile = Memo::new(move |_| session.question.read().as_ref()?.tiles.get(index).copied());
    let item = Memo::new(move |_| Some(tile.get()?.item));
    let path = move || Some(session.catalog.read_untracked().path(item.get()?).to_owned());
    let selected = Memo::new(move |_| item.get().is_some_and(|item| desk.is_selected(item)));
    let own_label = Memo::new(move |_| {
        desk.draft.read().own_label(item.get()?, session.ledger.read().labeling())
    });
    let tag = move || {
        let proposed =
            (tile.get()?.proposal.or(desk.proposal.get().filter(|_| desk.is_tagged.get())))
                .filter(|_| selected.get())
                .and_then(|label| session.labels.read().current(label));
        own_label.get().or(proposed).map(|label| {
            view! {
                <span class="tag" id=format!("tag-{index}") aria-hidden="true">
                    <Chip label />
                </span>
            }
        })
    };
    let aim = move |event: MouseEvent| {
        event.prevent_default();
        event.stop_propagation();
        desk.aim(index);
    };
    let enlarge = move |event: MouseEvent| {
        event.stop_propagation();
        desk.enlarge(navigation, index);
    };
    view! {
        <div class="place">
            <div
                class="tile"
                id=format!("tile-{index}")
                aria-describedby=format!("tag-{index}")
                role="option"
                aria-label=path
                aria-selected=move || selected.get().to_string()
                class:cursor=move || desk.cursor.get() == Some(index)
                class:relabelled=move || own_label.get().is_some()
                on:click=move |event| desk.toggle(index, event.shift_key())
                on:contextmenu=aim
            >
                <For each=move || item.get() key=|item| *item let:item>
                    <Thumbnail item />
                </For>
                <span class="tools" aria-hidden="true">
                    <span title="Give this tile another label (/)" on:click=aim>
                        {Icon::Tag.view()}
                    </span>
                    <span title="Enlarge (+)" on:click=enlarge>
                        {Icon::Enlarge.view()}
                    </span>
                </span>
            </div>
            {tag}
        </div>
    }
}
