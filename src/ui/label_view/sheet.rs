//! The contact sheet and its tiles.

use leptos::ev::{self, MouseEvent};
use leptos::html::Div;
use leptos::prelude::*;

use super::drawn::{Drawn, enlarge};
use super::waiting::Waiting;
use crate::interact::TileState;
use crate::present::sheet::{RunHeading, fit, run_headings, tile_aspect};
use crate::session::PageInput;
use crate::ui::labels::{Chip, colour};
use crate::ui::navigation::Navigation;
use crate::ui::pictures::Thumbnail;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::{Icon, focus_view, measure};

/// As in the style sheet.
const GAP_PX: f64 = 6.0;
/// The same.
const HEADING_PX: f64 = 22.0;

#[component]
pub fn ContactSheet(drawn: Drawn) -> impl IntoView {
    let session = SessionHandle::current();
    let (frame, sheet) = (NodeRef::<Div>::new(), NodeRef::<Div>::new());
    sheet.on_load(|_| _ = focus_view());
    let room = measure(frame);
    let items = Memo::new(move |_| Vec::from_iter(drawn.tiles.read().iter().map(|tile| tile.item)));
    let has_runs = Memo::new(move |_| {
        session.page.read().as_ref().is_some_and(|it| it.question().is_tagged())
    });
    let heading_px = move || if has_runs.get() { HEADING_PX } else { 0.0 };
    let layout = Memo::new(move |_| {
        let items = items.read();
        let aspect = session.with_items(|all| match session.kind.is_pooled {
            true => 1.0,
            false => tile_aspect(items.iter().map(|&item| all.picture_size(item))),
        });
        let layout = fit(items.len(), aspect, room.get(), GAP_PX, heading_px());
        drawn.columns.set_value(layout.columns);
        layout
    });
    let headings = Memo::new(move |_| {
        let proposals = Vec::from_iter(drawn.tiles.read().iter().map(|tile| tile.run));
        run_headings(&proposals, layout.read().columns)
    });
    // A place keeps its elements from page to page, which halves the time to the next frame.
    let places = move || 0..items.read().len();
    let cursor = Memo::new(move |_| session.page.read().as_ref()?.cursor());
    let drag_start = StoredValue::new(None);
    let released = window_event_listener(ev::mouseup, move |_| drag_start.set_value(None));
    on_cleanup(move || released.remove());
    view! {
        <div class="sheet-frame" node_ref=frame>
            <div
                class="sheet"
                class:runs=has_runs
                node_ref=sheet
                role="listbox"
                aria-label="Group"
                aria-multiselectable="true"
                tabindex="0"
                data-home
                aria-busy=move || (!drawn.is_ready.get()).to_string()
                aria-activedescendant=move || cursor.get().map(|index| format!("tile-{index}"))
                style:grid-template-columns=move || {
                    layout.with(|it| format!("repeat({}, {}px)", it.columns, it.tile_width_px as u32))
                }
                style:grid-auto-rows=move || format!("{}px", (layout.read().tile_height_px + heading_px()) as u32)
            >
                <For each=places key=|index| *index let:index>
                    <SheetTile drawn index cursor headings drag_start />
                </For>
            </div>
            <Show when=move || drawn.action.read().is_none()>
                <Waiting />
            </Show>
        </div>
    }
}

#[component]
fn SheetTile(
    drawn: Drawn,
    index: usize,
    cursor: Memo<Option<usize>>,
    headings: Memo<Vec<Option<RunHeading>>>,
    drag_start: StoredValue<Option<usize>>,
) -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let tile = Memo::new(move |_| drawn.tiles.read().get(index).copied());
    let item = Memo::new(move |_| Some(tile.get()?.item));
    let path = move || item.get().map(|item| session.name_of(item));
    let is = move |state| tile.get().is_some_and(|tile| tile.state == state);
    let tags = Memo::new(move |_| tile.get().and_then(|tile| Some((tile.tag?, tile.replaces))));
    let heading = Memo::new(move |_| *headings.read().get(index)?);
    let heading = move || {
        heading.get().map(|RunHeading { label, span }| {
            view! {
                <span class="run" aria-hidden="true" style=("--label", colour(label)) style=("--span", span.to_string())>
                    <Chip label />
                </span>
            }
        })
    };
    // A tag that only repeats its heading is left to screen readers.
    let is_implied = move || {
        tile.get().is_some_and(|it| it.tag == it.run && it.replaces.is_none())
            && is(TileState::Selected)
    };
    let tag = move || {
        tags.get().map(|(label, replaces)| {
            let replaces =
                replaces.map(|old| view! { <s>{session.labels.read().name(old).to_owned()}</s> });
            view! {
                <span class="tag" class:implied=is_implied id=format!("tag-{index}") aria-hidden="true">
                    {replaces}
                    <Chip label />
                </span>
            }
        })
    };
    let mark = move |event: MouseEvent| {
        event.prevent_default();
        event.stop_propagation();
        session.act_on_page(PageInput::Mark { tile: index, extend: event.shift_key() });
    };
    let click = move |event: MouseEvent| {
        if event.ctrl_key() || event.meta_key() {
            return mark(event);
        }
        session.act_on_page(PageInput::Click { tile: index, extend: event.shift_key() });
    };
    let press = move |event: MouseEvent| {
        drag_start.set_value((event.button() == 0 && !event.ctrl_key()).then_some(index))
    };
    let enter = move |event: MouseEvent| {
        if let Some(start) =
            drag_start.get_value().filter(|&start| start != index && event.buttons() == 1)
        {
            let columns = drawn.columns.get_value();
            session.act_on_page(PageInput::MarkBetween { tiles: [start, index], columns });
        }
    };
    let open = move |event: MouseEvent| {
        event.stop_propagation();
        enlarge(session, navigation, Some(index));
    };
    view! {
        <div class="place">
            {heading}
            <div
                class="tile"
                id=format!("tile-{index}")
                aria-describedby=format!("tag-{index}")
                role="option"
                aria-label=path
                aria-selected=move || is(TileState::Selected).to_string()
                class:cursor=move || cursor.get() == Some(index)
                class:marked=move || tile.get().is_some_and(|tile| tile.is_marked)
                class:relabelled=move || is(TileState::Named)
                on:click=click
                on:contextmenu=mark
                on:mousedown=press
                on:mouseenter=enter
            >
                <For each=move || item.get() key=|item| *item let:item>
                    <Thumbnail item />
                </For>
                <span class="tools" aria-hidden="true">
                    <span title="Give this tile another label (/)" on:click=mark>
                        {Icon::Tag.view()}
                    </span>
                    <span title="Enlarge (+)" on:click=open>
                        {Icon::Enlarge.view()}
                    </span>
                </span>
            </div>
            {tag}
        </div>
    }
}
