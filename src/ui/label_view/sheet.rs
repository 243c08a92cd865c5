//! The contact sheet and its tiles.

use leptos::ev::MouseEvent;
use leptos::html::Div;
use leptos::prelude::*;

use super::Desk;
use super::waiting::Waiting;
use crate::guide::Tile;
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
    let tiles = move || {
        let tiles = session
            .question
            .with(|question| question.as_ref().map(|question| question.tiles.clone()));
        tiles.unwrap_or_default().into_iter().enumerate()
    };
    let is_busy = move || session.question.read().is_none();
    view! {
        <div class="sheet-frame" node_ref=frame>
            <div class="sheet" class:aiming=desk.aiming node_ref=sheet role="listbox" aria-label="Group" aria-multiselectable="true" tabindex="0"
                aria-busy=move || is_busy().to_string()
                aria-activedescendant=move || desk.cursor.get().map(|index| format!("tile-{index}"))
                style:grid-template-columns=move || layout.with(|sheet| format!("repeat({}, {}px)", sheet.columns, sheet.tile_width_px as u32))
                style:grid-auto-rows=move || format!("{}px", layout.read().tile_height_px as u32)>
                <For each=tiles key=|(index, tile)| (*index, tile.item, tile.proposal) let:((index, tile))>
                    <SheetTile desk index tile />
                </For>
            </div>
            <Show when=is_busy><Waiting /></Show>
        </div>
    }
}

#[component]
fn SheetTile(desk: Desk, index: usize, tile: Tile) -> impl IntoView {
    let (session, navigation, item) = (desk.session, Navigation::current(), tile.item);
    let path = session.catalog.read_untracked().path(item).to_owned();
    let selected = Memo::new(move |_| desk.is_selected(item));
    let own_label =
        Memo::new(move |_| desk.draft.read().own_label(item, session.ledger.read().labeling()));
    let tag = move || {
        let proposed = tile
            .proposal
            .filter(|_| selected.get())
            .and_then(|label| session.labels.read().current(label));
        own_label.get().or(proposed).map(|label| {
            view! {
                <span class="tag" class:proposed=proposed.is_some()>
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
        <div
            class="tile"
            id=format!("tile-{index}")
            role="option"
            aria-label=path
            aria-selected=move || selected.get().to_string()
            class:cursor=move || desk.cursor.get() == Some(index)
            class:relabelled=move || own_label.get().is_some()
            on:click=move |event| desk.toggle(index, event.shift_key())
            on:contextmenu=aim
        >
            <Thumbnail item />
            {tag}
            <span class="tools" aria-hidden="true">
                <span title="Give this tile another label (/)" on:click=aim>
                    {Icon::Tag.view()}
                </span>
                <span title="Enlarge (+)" on:click=enlarge>
                    {Icon::Enlarge.view()}
                </span>
            </span>
        </div>
    }
}
