//! A grid of any length that draws only the rows on screen.

use leptos::ev::{self, MouseEvent};
use leptos::html::Div;
use leptos::prelude::*;

use super::listing::Listing;
use super::picking::Picking;
use crate::present::listing::ReviewOrder;
use crate::present::review::Standing;
use crate::present::text::percent;
use crate::project::ItemId;
use crate::ui::labels::Chip;
use crate::ui::navigation::Navigation;
use crate::ui::pictures::Thumbnail;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::{Empty, Icon, focus_view, measure};

const LEAST_CELL_PX: f64 = 140.0;
/// The two lines under each picture, as in the style sheet.
const CAPTION_PX: f64 = 30.0;

#[derive(Clone, Copy, PartialEq)]
struct Cells {
    columns: usize,
    width_px: f64,
    height_px: f64,
}

#[component]
pub fn Grid(listing: Listing, picking: Picking) -> impl IntoView {
    let (session, query) = (SessionHandle::current(), Navigation::current().query);
    let grid = NodeRef::<Div>::new();
    grid.on_load(|_| _ = focus_view());
    let (room, scroll_px) = (measure(grid), RwSignal::new(0.0));
    let total = Memo::new(move |_| listing.items.read().len());
    let cells = Memo::new(move |_| {
        let columns = ((room.get()[0] / LEAST_CELL_PX) as usize).max(1);
        picking.columns.set_value(columns);
        let width_px = (room.get()[0] / columns as f64).floor().max(1.0);
        Cells { columns, width_px, height_px: (width_px * 0.85).floor() + CAPTION_PX }
    });
    let visible = Memo::new(move |_| {
        let Cells { columns, height_px, .. } = cells.get();
        let [top, bottom] = [0.0, room.get()[1]].map(|edge| (scroll_px.get() + edge) / height_px);
        top as usize * columns..bottom.ceil() as usize * columns
    });
    let tiles = move || {
        let (items, visible) = (listing.items.read(), visible.get());

        visible
            .filter_map(|index| Some((index, *items.get(index)?)))
            .collect::<Vec<(usize, ItemId)>>()
    };
    Effect::new(move || {
        listing.items.track();
        session.ledger.track();
        session.predictions.track();
        picking.note_visible(visible.get());
    });
    let scroll_to = move |top_px: f64| {
        if let Some(grid) = grid.get_untracked() {
            grid.set_scroll_top(top_px as i32);
        }
    };
    Effect::new(move || {
        query.track();
        scroll_to(0.0);
    });
    Effect::new(move || {
        let Some(index) = picking.cursor.get() else { return };
        let Cells { columns, height_px, .. } = cells.get_untracked();
        let top_px = (index / columns) as f64 * height_px;
        scroll_to(
            scroll_px.get_untracked().max(top_px + height_px - room.get_untracked()[1]).min(top_px),
        );
    });
    let released =
        window_event_listener(ev::mouseup, move |_| picking.selection.write_untracked().end_drag());
    on_cleanup(move || released.remove());

    let empty = move || match &*listing.ordered.read() {
        None if query.order.read().is_by_copies() => Some(
            view! {
                <Empty busy=true title="Looking for copies">
                    <progress aria-label="Looking for copies" value=listing.compared></progress>
                </Empty>
            }
            .into_any(),
        ),
        None => Some(view! { <Empty busy=true title="Sorting" /> }.into_any()),
        Some(Err(fault)) => {
            Some(view! { <Empty icon=Icon::Warning title=fault.to_string() /> }.into_any())
        }
        Some(Ok(_))
            if total.get() == 0
                && query.order.get() == ReviewOrder::Mistakes
                && !session.collection().has_current_predictions() =>
        {
            Some(view! { <Empty busy=true title="Looking for mistakes" /> }.into_any())
        }
        Some(Ok(_)) => (total.get() == 0).then(|| {
            let title = match query.order.get() {
                ReviewOrder::Mistakes => "No label looks like a mistake",
                ReviewOrder::Duplicates => "No duplicates",
                ReviewOrder::AcrossSplits => "No picture is in two splits",
                _ => "No image matches",
            };
            view! { <Empty icon=Icon::Check title /> }.into_any()
        }),
    };
    let length = move || {
        cells.with(|cells| {
            format!("{}px", (total.get().div_ceil(cells.columns) as f64 * cells.height_px) as u32)
        })
    };
    view! {
        <div class="grid-frame">
            <div class="grid" node_ref=grid role="listbox" aria-label="Images" aria-multiselectable="true" tabindex="0" data-home
                aria-busy=move || (total.get() == 0).to_string()
                aria-activedescendant=move || picking.cursor.get().filter(|index| visible.read().contains(index)).map(|index| format!("cell-{index}"))
                style=("--length", length)
                style=("--width", move || format!("{}px", cells.get().width_px as u32))
                style=("--height", move || format!("{}px", cells.get().height_px as u32))
                on:scroll=move |event| scroll_px.set(event_target::<web_sys::Element>(&event).scroll_top().into())>
                <For each=tiles key=|tile| *tile let:((index, item))>
                    <GridTile index item listing picking columns=Signal::derive(move || cells.get().columns) total />
                </For>
            </div>
            {empty}
        </div>
    }
}

#[component]
fn GridTile(
    index: usize,
    item: ItemId,
    listing: Listing,
    picking: Picking,
    columns: Signal<usize>,
    total: Memo<usize>,
) -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let path = Memo::new(move |_| session.name_of(item));
    let copies = session.with_items(|items| items.paths(item).len());
    let state = Memo::new(move |_| {
        let (ledger, predictions) = (session.ledger.read(), session.predictions.read());
        (
            Standing::of(item, ledger.labeling(), &predictions),
            predictions.likeliest(item, ledger.labeling()),
            predictions.suggestion(item, ledger.labeling()),
        )
    });
    let remark = move || {
        let ((standing, _), likeliest, suggestion) = state.get();
        match (standing, likeliest, suggestion) {
            (Standing::Predicted, Some(it), _) => {
                format!("predicted, {}", percent(it.confidence.into()))
            }
            (Standing::Unknown, Some(it), _) => {
                format!("a guess, {}", percent(it.confidence.into()))
            }
            (Standing::Labelled(_), _, Some(other)) => {
                format!("looks like {}", session.labels.read().name(other))
            }
            _ => standing.name().to_owned(),
        }
    };
    let badge = move || {
        let text = listing.duplicates.read().badge(item, copies)?;
        Some(view! { <span class="badge">{text}</span> })
    };
    let is_selected = Memo::new(move |_| picking.selection.read().items().contains(item));
    let press = move |event: MouseEvent| {
        if event.button() == 0 {
            picking.selection.write_untracked().start_drag(index);
        }
    };
    let enter = move |_| {
        if picking.selection.read_untracked().is_dragging() {
            picking.update(|selection, listed| selection.drag_to(index, listed));
        }
    };
    let click = move |event: MouseEvent| {
        picking.update(|selection, listed| selection.click(index, event.shift_key(), listed))
    };
    let tool = move |act: fn(Picking, Navigation, usize, ItemId)| {
        move |event: MouseEvent| {
            event.stop_propagation();
            act(picking, navigation, index, item);
        }
    };
    view! {
        <div
            class="cell"
            title=path
            class:selected=is_selected
            class:cursor=move || picking.cursor.get() == Some(index)
            style=("--column", move || (index % columns.get()).to_string())
            style=("--row", move || (index / columns.get()).to_string())
            on:mousedown=press
            on:mouseenter=enter
            on:click=click
        >
            <div
                class="tile"
                id=format!("cell-{index}")
                role="option"
                aria-label=path
                aria-describedby=format!("caption-{index}")
                aria-posinset=index + 1
                aria-setsize=total
                aria-selected=move || is_selected.get().to_string()
            >
                <Thumbnail item />
                {badge}
                <span class="tools" aria-hidden="true">
                    <span
                        title="More like this"
                        on:click=tool(|_, navigation, _, item| {
                            navigation.review(ReviewOrder::Similar(item), Default::default())
                        })
                    >
                        {Icon::Similar.view()}
                    </span>
                    <span
                        title="Enlarge (+)"
                        on:click=tool(|picking, navigation, index, _| picking.enlarge(navigation, index))
                    >
                        {Icon::Enlarge.view()}
                    </span>
                </span>
            </div>
            <div class="caption" id=format!("caption-{index}") aria-hidden="true">
                {move || state.get().0.1.map(|label| view! { <Chip label /> })}
                <span class="remark">{remark}</span>
            </div>
        </div>
    }
}
