//! The picture with its overlay and legend.

use leptos::ev::{self, PointerEvent};
use leptos::html::Div;
use leptos::prelude::*;

use super::painter::{Gesture, Painter, Tool};
use crate::browser::Result;
use crate::present::review::{Standing, shown_labels};
use crate::project::{ItemId, LabelId};
use crate::ui::labels::{Chip, hue};
use crate::ui::session::Session;
use crate::ui::widgets::{Empty, Icon, Overlaid, afresh};
use crate::worker::regions::Outlines;

#[component]
pub fn Easel(painter: Painter, easel: NodeRef<Div>) -> impl IntoView {
    let session = Session::current();
    let outlines = LocalResource::new(move || {
        let image = painter.image.get();
        async move { Some((image?, session.outlines(image?).await)) }
    });
    // Never the last image's regions under this image's name.
    let shown =
        move || outlines.get().flatten().filter(|(image, _)| Some(*image) == painter.image.get());
    let content = move |shown: Option<(ItemId, Result<Outlines>)>| match shown {
        None => view! { <Empty busy=true title="Cutting the images" /> }.into_any(),
        Some((_, Err(fault))) => {
            view! { <Empty icon=Icon::Warning title=fault.to_string() /> }.into_any()
        }
        Some((image, Ok(outlines))) => view! { <Overlay painter image outlines /> }.into_any(),
    };
    let legend = move || {
        let shown = shown_labels(
            painter.regions.get(),
            session.ledger.read().labeling(),
            &session.predictions.read(),
        );
        shown.into_keys().map(|label| view! { <Chip label /> }).collect_view()
    };
    let pointed = move || {
        let item = *painter.regions.read().get(painter.cursor.get()?)?;
        let (standing, label) =
            Standing::of(item, session.ledger.read().labeling(), &session.predictions.read());
        Some(label.map_or("no label".to_owned(), |label| {
            format!("{}, {}", session.labels.read().name(label), standing.name())
        }))
    };
    view! {
        <div
            class="easel"
            node_ref=easel
            tabindex="0"
            role="application"
            aria-label="The picture. Up and down choose a region, and Space paints it."
            style=("--opacity", move || format!("{}%", painter.opacity.get()))
        >
            {afresh(shown, content)}
        </div>
        <div class="heading legend">
            {legend} <span class="effect" aria-live="polite">
                {pointed}
            </span>
        </div>
    }
}

#[component]
fn Overlay(painter: Painter, image: ItemId, outlines: Outlines) -> impl IntoView {
    let session = Session::current();
    let Outlines { width, height, paths } = outlines;
    let surface = NodeRef::<leptos::svg::Rect>::new();
    let follow = move |event: &PointerEvent| {
        let Some(frame) = surface.get_untracked().map(|surface| surface.get_bounding_client_rect())
        else {
            return;
        };
        let (x, y) = (event.client_x() as f32, event.client_y() as f32);
        let point = [(x - frame.left() as f32), (y - frame.top() as f32)]
            .map(|offset| offset / frame.width() as f32);
        let region = document()
            .element_from_point(x, y)
            .and_then(|under| under.get_attribute("data-region")?.parse().ok());
        if region.is_some() && painter.cursor.get_untracked() != region {
            painter.cursor.set(region);
        }
        painter.gesture.maybe_update(|gesture| {
            let Some(gesture) = gesture else { return false };
            gesture.points.push(point);
            gesture.regions.extend(region.filter(|_| painter.tool.get_untracked() != Tool::Brush));
            true
        });
    };
    let press = move |event: PointerEvent| {
        if event.button() == 0 {
            painter.gesture.set(Some(Gesture::default()));
            follow(&event);
        }
    };
    let listeners = [
        window_event_listener(ev::pointermove, move |event| follow(&event)),
        window_event_listener(ev::pointerup, move |_| painter.finish_gesture()),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));

    let region = move |(index, (path, item)): (usize, (String, ItemId))| {
        let state = Memo::new(move |_| {
            match painter
                .gesture
                .read()
                .as_ref()
                .is_some_and(|gesture| gesture.regions.contains(&index))
            {
                true => {
                    (false, painter.label.get().filter(|_| painter.tool.get() == Tool::Regions))
                }
                false => {
                    let (standing, label) = Standing::of(
                        item,
                        session.ledger.read().labeling(),
                        &session.predictions.read(),
                    );
                    (standing == Standing::Predicted, label)
                }
            }
        });
        view! {
            <path
                class="region"
                d=path
                data-region=index
                class:bare=move || state.get().1.is_none()
                class:cursor=move || {
                    painter.cursor.get() == Some(index) && painter.tool.get() != Tool::Brush
                }
                mask=move || state.get().0.then_some("url(#stripes)")
                style=("--hue", move || state.get().1.map(hue).unwrap_or_default())
            />
        }
    };
    let line = move |points: &mut dyn Iterator<Item = [f32; 2]>, radius: f32, label: LabelId| {
        let points: Vec<String> = points
            .map(|point| point.map(|at| format!("{:.1}", at * width as f32)).join(" "))
            .collect();
        view! {
            <path
                class="stroke"
                d=format!("M{}h0", points.join("L"))
                stroke-width=2.0 * radius * width as f32
                style=("--hue", hue(label))
            />
        }
    };
    let strokes = move || {
        let ledger = session.ledger.read();
        let strokes = ledger.strokes().remove(&image).unwrap_or_default();
        strokes
            .into_iter()
            .map(|(stroke, label)| line(&mut stroke.points(), stroke.radius(), label))
            .collect_view()
    };
    let wet = move || {
        let gesture = painter
            .gesture
            .get()
            .filter(|gesture| !gesture.points.is_empty() && painter.tool.get() == Tool::Brush)?;
        Some(line(&mut gesture.points.into_iter(), painter.radius(), painter.label.get()?))
    };
    let regions = paths
        .into_iter()
        .zip(painter.regions.get_untracked())
        .enumerate()
        .map(region)
        .collect_view();
    let stripe = width.max(height) as f32 / 110.0;
    view! {
        <Overlaid image width height>
            <pattern
                id="stripe"
                width=stripe
                height=stripe
                patternUnits="userSpaceOnUse"
                patternTransform="rotate(45)"
            >
                <rect width=stripe height=stripe fill="#777" />
                <rect width=stripe / 2.0 height=stripe fill="#fff" />
            </pattern>
            <mask id="stripes">
                <rect width=width height=height fill="url(#stripe)" />
            </mask>
            <g on:pointerdown=press>
                <rect node_ref=surface width=width height=height fill="none" />
                <g class="paint">{regions} {strokes} {wet}</g>
            </g>
        </Overlaid>
    }
}
