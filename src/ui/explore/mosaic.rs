//! The map itself. It draws only the blocks on screen, one picture for each.

use std::time::Duration;

use leptos::ev::{self, MouseEvent, PointerEvent, WheelEvent};
use leptos::html::Div;
use leptos::prelude::*;

use super::branch::ChosenBranch;
use crate::interact::{Command, Showing, View};
use crate::present::camera::Camera;
use crate::present::map::Cell;
use crate::present::review::Standing;
use crate::project::LabelId;
use crate::ui::controls::Controls;
use crate::ui::labels::colour;
use crate::ui::navigation::Dialog;
use crate::ui::navigation::Navigation;
use crate::ui::pictures::Thumbnail;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::{Icon, IconButton, focus_view, measure};

const ZOOM_STEP: f64 = 1.6;
/// A whole screen of new blocks at once would freeze the page.
const BLOCKS_PER_TASK: usize = 96;
/// A press that travels less than this is a click.
const CLICK_SLACK_PX: f64 = 5.0;

#[component]
pub fn Mosaic(branch: ChosenBranch, highlighted: RwSignal<Option<LabelId>>) -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let frame = NodeRef::<Div>::new();
    let room = measure(frame);
    frame.on_load(|_| _ = focus_view());
    let camera = RwSignal::new(Camera::new(branch.map.read_value().size()));
    Effect::new(move || camera.write().set_window(room.get()));
    let side = Memo::new(move |_| camera.read().block_side());
    let blocks = Memo::new(move |_| -> Vec<(Cell, usize, usize)> {
        let (map, side) = (branch.map.read_value(), side.get());
        camera
            .read()
            .blocks()
            .filter_map(|cell| Some((cell, side, map.place_of_block(cell, side)?)))
            .collect()
    });

    let drawn = RwSignal::new(0);
    Effect::new(move |last_side| {
        if last_side != Some(side.get()) {
            drawn.set(BLOCKS_PER_TASK);
        }
        if drawn.get() < blocks.read().len() {
            let more = move || _ = drawn.try_update(|drawn| *drawn += BLOCKS_PER_TASK);
            set_timeout(more, Duration::ZERO);
        }
        side.get()
    });
    let drawn_blocks = move || Vec::from_iter(blocks.get().into_iter().take(drawn.get()));

    let cursor = RwSignal::new(None::<Cell>);
    let point_at = move |cell: Cell| {
        let side = side.get_untracked();
        let cell = cell.map(|at| at - at % side);
        let place = branch.map.read_value().place_of_block(cell, side);
        if let Some(place) = place {
            cursor.set(Some(cell));
            branch.choose(place, 4 * side * side);
        }
    };
    let zoom = move |factor| {
        let pivot = cursor.get_untracked().map(|cell| camera.read_untracked().centre_px(cell));
        camera.write().zoom(factor, pivot.unwrap_or(room.get_untracked().map(|side| side / 2.0)));
    };
    Controls::current().attach(
        View::Explore,
        Signal::stored(Some(Showing::default())),
        move |command| {
            match command {
                Command::Closer => zoom(ZOOM_STEP),
                Command::Farther => zoom(1.0 / ZOOM_STEP),
                Command::Mixed => branch.deepen(-1),
                Command::Skip => branch.deepen(1),
                Command::Main => branch.open(session, navigation),
                Command::Escape => branch.clear(),
                Command::Move { columns, rows, .. } => {
                    let step = |at: usize, blocks: isize| {
                        at.saturating_add_signed(blocks * side.get_untracked() as isize)
                    };
                    let middle = camera
                        .read_untracked()
                        .cell_at(room.get_untracked().map(|side| side / 2.0));
                    point_at(
                        cursor.get_untracked().map_or(middle, |[column, row]| {
                            [step(column, columns), step(row, rows)]
                        }),
                    );
                    if let Some(cell) = cursor.get_untracked() {
                        camera.write().reveal(cell);
                    }
                }
                _ => return false,
            }
            true
        },
    );

    let position = move |event: &MouseEvent| {
        let corner = frame
            .get_untracked()
            .map(|frame| frame.get_bounding_client_rect())
            .map_or([0.0; 2], |rect| [rect.left(), rect.top()]);
        [f64::from(event.client_x()) - corner[0], f64::from(event.client_y()) - corner[1]]
    };
    // Where the pointer last was, and how far it has travelled since it went down.
    let drag = StoredValue::new(None::<([f64; 2], f64)>);
    let moved = move |event: PointerEvent| {
        let Some((last, travelled)) = drag.get_value() else { return };
        let now = position(&event);
        let by = [now[0] - last[0], now[1] - last[1]];
        drag.set_value(Some((now, travelled + by[0].hypot(by[1]))));
        camera.write().pan(by);
    };
    let released = move |event: PointerEvent| {
        if drag.write_value().take().is_some_and(|(_, travelled)| travelled < CLICK_SLACK_PX) {
            let cell = camera.read_untracked().cell_at(position(&event));
            point_at(cell);
        }
    };
    let listeners = [
        window_event_listener(ev::pointermove, moved),
        window_event_listener(ev::pointerup, released),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
    let wheel = move |event: WheelEvent| {
        event.prevent_default();
        camera
            .write()
            .zoom((-event.delta_y().clamp(-120.0, 120.0) / 300.0).exp(), position(&event));
    };
    let pixels = |value: f64| format!("{value:.2}px");
    let block_px = move || pixels(camera.read().block_px());
    view! {
        <div class="map-frame">
            <div class="map" node_ref=frame tabindex="0" data-home role="application" aria-label="Map of the images. Arrow keys choose a branch."
                class:named=move || camera.read().has_room_for_names()
                style=("--block", block_px)
                style=("--left", move || pixels(camera.read().origin_px()[0])) style=("--top", move || pixels(camera.read().origin_px()[1]))
                on:pointerdown=move |event| drag.set_value(Some((position(&event), 0.0))) on:wheel=wheel>
                <For each=drawn_blocks key=|block| *block let:((cell, side, place))>
                    <Block cell side place branch highlighted cursor />
                </For>
            </div>
            <div class="zoom">
                <IconButton icon=Icon::Plus name="Zoom in" repeats=true on:click=move |_| zoom(ZOOM_STEP) />
                <IconButton icon=Icon::Minus name="Zoom out" repeats=true on:click=move |_| zoom(1.0 / ZOOM_STEP) />
            </div>
        </div>
    }
}

#[component]
fn Block(
    cell: Cell,
    side: usize,
    place: usize,
    branch: ChosenBranch,
    highlighted: RwSignal<Option<LabelId>>,
    cursor: RwSignal<Option<Cell>>,
) -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let item = branch.map.read_value().item(place);
    let state = Memo::new(move |_| {
        let (standing, label) =
            Standing::of(item, session.ledger.read().labeling(), &session.predictions.read());
        (standing, label.filter(|_| standing != Standing::Unknown))
    });
    let name = move || state.get().1.map(|label| session.labels.read().name(label).to_owned());
    let is_dimmed = move || {
        let has = |wanted| {
            state.get().1.is_some_and(|label| session.labels.read().is_within(label, wanted))
        };
        branch.span.read().as_ref().is_some_and(|span| !span.contains(&place))
            || highlighted.get().is_some_and(|wanted| !has(wanted))
    };
    view! {
        <div
            class="block"
            data-standing=move || state.get().0.name()
            class:dimmed=is_dimmed
            class:cursor=move || cursor.get() == Some(cell)
            title=name
            style=("--column", (cell[0] / side).to_string())
            style=("--row", (cell[1] / side).to_string())
            style=("--label", move || state.get().1.map(colour).unwrap_or_default())
            on:dblclick=move |_| {
                navigation
                    .open(Dialog::Enlarge {
                        items: vec![item],
                        index: 0,
                    })
            }
        >
            <Thumbnail item />
            <span class="name">{name}</span>
        </div>
    }
}
