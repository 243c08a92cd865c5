//! One picture's boxes, and the pointer that changes them.

use leptos::ev::{self, PointerEvent};
use leptos::prelude::*;

use super::state::DrawState;
use crate::interact::BoxedImage;
use crate::present::review::Standing;
use crate::project::{ImageId, ItemId, Rect};
use crate::ui::labels::colour;
use crate::ui::pictures::{Original, Outline, Overlaid};

/// How near the pointer has to be to an edge to take hold of it, on screen.
const REACH_PX: f64 = 8.0;

#[component]
pub(super) fn Board(state: DrawState, image: ImageId) -> impl IntoView {
    let DrawState { session, editor, .. } = state;
    let [width, height] = session.with_items(|items| items.catalog().image(image).size());
    let surface = NodeRef::<leptos::svg::Rect>::new();
    // With the pixels of the picture that the reach comes to.
    let point_of = move |event: &PointerEvent| {
        let frame = surface.get_untracked()?.get_bounding_client_rect();
        let offsets =
            [f64::from(event.client_x()) - frame.left(), f64::from(event.client_y()) - frame.top()];
        let scaled = |length: f64| (length * f64::from(width) / frame.width()) as f32;
        (frame.width() > 0.0).then(|| (offsets.map(scaled), scaled(REACH_PX)))
    };
    let press = move |event: PointerEvent| {
        if let Some((point, reach)) =
            point_of(&event).filter(|_| event.button() == 0 && !event.ctrl_key())
        {
            session.with_situation(|now| {
                session.with_items(|boxes| {
                    editor.write().press(point, reach, BoxedImage { image, boxes }, now)
                })
            });
        }
    };
    let is_dragging = move || editor.read_untracked().is_dragging();
    let drag = move |event: PointerEvent| {
        if let Some((point, _)) = point_of(&event).filter(|_| is_dragging()) {
            session.with_items(|boxes| editor.write().drag_to(point, BoxedImage { image, boxes }));
        }
    };
    let release = move |_| {
        _ = is_dragging() && state.act(|editor, picture, now| Ok(editor.release(picture, now)))
    };
    let listeners = [
        window_event_listener(ev::pointermove, drag),
        window_event_listener(ev::pointerup, release),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));

    let present = Memo::new(move |_| {
        session.ledger.track();
        session.with_situation(|now| {
            session.with_items(|boxes| BoxedImage { image, boxes }.present(now))
        })
    });
    let selected = Memo::new(move |_| editor.read().selected);
    let draft = Memo::new(move |_| editor.read().draft);
    let outline = move |(item, rect): (ItemId, Rect)| {
        let look = Memo::new(move |_| {
            let ledger = session.ledger.read();
            let (standing, label) =
                Standing::of(item, ledger.labeling(), &session.predictions.read());
            let label = label.filter(|_| standing != Standing::Unknown);
            (matches!(standing, Standing::Labelled(_)), label.or(ledger.labeling().broad(item)))
        });
        let is_selected = move || selected.get() == Some(item);
        let rect = Memo::new(move |_| draft.get().filter(|_| is_selected()).unwrap_or(rect));
        let name = move || look.get().1.map(|label| session.labels.read().name(label).to_owned());
        view! {
            <g class:selected=is_selected class:unsure=move || !look.get().0 style=("--label", move || look.get().1.map_or("1 0 0".to_owned(), colour))>
                <Outline rect />
                <text x=move || rect.get().x y=move || rect.get().y dx="0.3em" dy="1.1em">{name}</text>
            </g>
        }
    };
    let new = move || {
        draft
            .get()
            .filter(|_| selected.read().is_none())
            .map(|rect| view! { <g class="selected"><Outline rect /></g> })
    };
    let text_px =
        move || format!("{}px", f64::from(width.max(height)) / 60.0 / state.leafing.zoom.get());
    view! {
        <Overlaid image width height>
            <Original image />
            <g class="board" on:pointerdown=press style=("font-size", text_px)>
                <rect class="surface" node_ref=surface width=width height=height />
                <For each=move || present.get() key=|it| it.0 children=outline />
                {new}
            </g>
        </Overlaid>
    }
}
