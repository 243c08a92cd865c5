//! One picture's regions and strokes, and the pointer that paints them.

use std::sync::Arc;

use leptos::ev::{self, PointerEvent};
use leptos::prelude::*;

use super::state::PaintState;
use crate::interact::Tool;
use crate::present::review::Standing;
use crate::project::{ImageId, ItemId, LabelId, Source};
use crate::ui::labels::colour;
use crate::ui::pictures::Overlaid;
use crate::ui::session::SessionHandle;

use crate::vision::Segmentation;
use crate::worker::regions::Outlines;

#[component]
pub fn Overlay(
    state: PaintState,
    image: ImageId,
    cut: Arc<(Segmentation, Outlines)>,
) -> impl IntoView {
    let (session, painter) = (SessionHandle::current(), state.painter);
    let Outlines { width, height, paths } = cut.1.clone();
    let (surface, cut) = (NodeRef::<leptos::svg::Rect>::new(), StoredValue::new(cut));
    surface.on_load(move |_| state.drawn.set(Some(image)));
    let region_at = move |point: [f32; 2]| {
        let [x, y] = point.map(|at| (at >= 0.0).then_some((at * width as f32) as u32));
        cut.read_value().0.region_at(x?, y?).map(|region| region as usize)
    };
    let point_of = move |event: &PointerEvent| {
        let frame = surface.get_untracked()?.get_bounding_client_rect();
        let offsets =
            [f64::from(event.client_x()) - frame.left(), f64::from(event.client_y()) - frame.top()];
        Some(offsets.map(|offset| (offset / frame.width()) as f32))
    };
    let press = move |event: PointerEvent| {
        if let Some(point) = point_of(&event).filter(|_| event.button() == 0 && !event.ctrl_key()) {
            painter.write().drag_to(point, region_at);
        }
    };
    let drag = move |event: PointerEvent| {
        if let Some(point) =
            point_of(&event).filter(|_| !painter.read_untracked().path().is_empty())
        {
            painter.write().drag_to(point, region_at);
        }
    };
    let hover = move |event: PointerEvent| {
        let region = point_of(&event).and_then(region_at);
        if region.is_some() && painter.read_untracked().cursor != region {
            painter.write().cursor = region;
        }
    };
    let listeners = [
        window_event_listener(ev::pointermove, drag),
        window_event_listener(ev::pointerup, move |_| state.release()),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));

    let region = move |(index, (path, item)): (usize, (String, ItemId))| {
        let stored = Memo::new(move |_| {
            let (standing, label) =
                Standing::of(item, session.ledger.read().labeling(), &session.predictions.read());
            match standing {
                Standing::Labelled(Source::Inherited) => (Some("url(#dots)"), label),
                Standing::Labelled(_) => (None, label),
                Standing::Predicted | Standing::Unknown => (Some("url(#stripes)"), label),
                Standing::Removed => (None, None),
            }
        });
        let look = Memo::new(move |_| match painter.read() {
            painter if painter.has_crossed(index) => {
                (None, painter.label.filter(|_| painter.tool == Tool::Fill))
            }
            _ => stored.get(),
        });
        let is_cursor = Memo::new(move |_| {
            painter.with(|it| it.cursor == Some(index) && it.tool.works_on_regions())
        });
        view! {
            <path
                class="region"
                d=path
                class:bare=move || look.get().1.is_none()
                class:cursor=is_cursor
                mask=move || look.get().0.filter(|_| look.get().1.is_some())
                style=("--label", move || look.get().1.map(colour).unwrap_or_default())
            />
        }
    };
    let line =
        move |points: &mut dyn Iterator<Item = [f32; 2]>, radius: f32, label: Option<LabelId>| {
            let points = Vec::from_iter(
                points.map(|point| point.map(|at| format!("{:.1}", at * width as f32)).join(" ")),
            );
            view! {
                <path
                    class="stroke"
                    d=format!("M{}h0", points.join("L"))
                    stroke-width=2.0 * radius * width as f32
                    style=("--label", label.map_or("1 0 0".to_owned(), colour))
                />
            }
        };
    let strokes = move || {
        let ledger = session.ledger.read();
        let strokes = ledger.strokes().remove(&image).unwrap_or_default().into_iter();
        strokes
            .map(|it| line(&mut it.stroke.points(), it.stroke.radius(), Some(it.label)))
            .collect_view()
    };
    let wet = move || {
        let painter = painter.read();
        let is_wet = !painter.path().is_empty() && !painter.tool.works_on_regions();
        let label = painter.label.filter(|_| painter.tool == Tool::Brush);
        is_wet.then(|| line(&mut painter.path().iter().copied(), state.radius(), label))
    };
    let items = state.picture.get_untracked().map(|picture| picture.regions).unwrap_or_default();
    let regions = paths.into_iter().zip(items).enumerate().map(region).collect_view();
    let period = width.max(height) as f32 / 110.0;
    view! {
        <Overlaid image width height>
            <pattern id="stripe" width=period height=period patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
                <rect width=period height=period fill="#777" />
                <rect width=period / 2.0 height=period fill="#fff" />
            </pattern>
            <pattern id="dot" width=1.5 * period height=1.5 * period patternUnits="userSpaceOnUse">
                <rect width=1.5 * period height=1.5 * period fill="#fff" />
                <circle cx=period cy=period r=0.4 * period fill="#000" />
            </pattern>
            <mask id="stripes">
                <rect width=width height=height fill="url(#stripe)" />
            </mask>
            <mask id="dots">
                <rect width=width height=height fill="url(#dot)" />
            </mask>
            <g on:pointerdown=press on:pointermove=hover>
                <rect node_ref=surface width=width height=height fill="none" />
                <g class="paint">{regions} {strokes} {wet}</g>
            </g>
        </Overlaid>
    }
}
