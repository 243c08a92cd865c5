//! The picture at its zoom, with its legend.

use std::sync::Arc;

use leptos::html::Div;
use leptos::prelude::*;

use super::overlay::Overlay;
use super::state::PaintState;
use crate::fault::Result;
use crate::host::pictures::mask_and_outlines;
use crate::present::review::{Standing, shown_labels};
use crate::project::ImageId;
use crate::ui::labels::Chip;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::{Empty, Icon, IconButton, afresh, focus_view};

#[component]
pub fn Easel(state: PaintState, is_early: Signal<bool>) -> impl IntoView {
    let session = SessionHandle::current();
    let image = Memo::new(move |_| state.image());
    let cut = LocalResource::new(move || {
        let image = image.get();
        async move {
            Some((
                image?,
                mask_and_outlines(session.host(), session.id, image?).await.map(Arc::new),
            ))
        }
    });
    // Never the last image's regions under this image's name.
    let shown = move || cut.get().flatten().filter(|(of, _)| Some(*of) == image.get());
    let content = move |shown: Option<(ImageId, Result<_>)>| match shown {
        None => view! { <Empty busy=true title="Cutting the images" /> }.into_any(),
        Some((_, Err(fault))) => {
            view! { <Empty icon=Icon::Warning title=fault.to_string() /> }.into_any()
        }
        Some((image, Ok(cut))) => view! { <Overlay state image cut /> }.into_any(),
    };
    let (easel, canvas) = (NodeRef::<Div>::new(), NodeRef::<Div>::new());
    easel.on_load(|_| _ = focus_view());
    // The middle of the easel stays on the same point of the picture.
    Effect::new(move |earlier: Option<f64>| {
        let zoom = state.zoom.get();
        if let Some((easel, canvas)) = easel.get().zip(canvas.get()) {
            let growth = zoom / earlier.unwrap_or(1.0);
            let middle = |scroll: i32, room: i32| {
                ((f64::from(scroll) + f64::from(room) / 2.0) * growth - f64::from(room) / 2.0)
                    as i32
            };
            let (left, top) = (
                middle(easel.scroll_left(), easel.client_width()),
                middle(easel.scroll_top(), easel.client_height()),
            );
            let _ = web_sys::HtmlElement::style(&canvas).set_property("--zoom", &zoom.to_string());
            easel.set_scroll_left(left);
            easel.set_scroll_top(top);
        }
        zoom
    });
    let legend = move || {
        let regions = state.picture.get().map(|picture| picture.regions).unwrap_or_default();
        let shown =
            shown_labels(regions, session.ledger.read().labeling(), &session.predictions.read());
        shown.into_keys().map(|label| view! { <Chip label /> }).collect_view()
    };
    let cursor = Memo::new(move |_| state.painter.read().cursor);
    let pointed = move || {
        let item = *state.picture.read().as_ref()?.regions.get(cursor.get()?)?;
        Some(
            match Standing::of(item, session.ledger.read().labeling(), &session.predictions.read())
            {
                (Standing::Unknown, Some(label)) => {
                    format!("{}, a guess", session.labels.read().name(label))
                }
                (standing, Some(label)) => {
                    format!("{}, {}", session.labels.read().name(label), standing.name())
                }
                (_, None) => "no label".to_owned(),
            },
        )
    };
    view! {
        <div class="map-frame">
            <div
                class="easel"
                node_ref=easel
                tabindex="0"
                data-home
                role="application"
                aria-label="The picture. Up and down choose a region, and Space paints it."
                aria-busy=move || is_early.get().to_string()
                style=("--opacity", move || format!("{}%", state.opacity.get()))
            >
                <div class="canvas" node_ref=canvas>{afresh(shown, content)}</div>
            </div>
            <div class="zoom">
                <IconButton icon=Icon::Plus name="Zoom in" repeats=true on:click=move |_| state.zoom_by(1) />
                <IconButton icon=Icon::Minus name="Zoom out" repeats=true on:click=move |_| state.zoom_by(-1) />
            </div>
        </div>
        <div class="heading legend">
            {legend}
            <span class="effect" aria-live="polite">{pointed}</span>
        </div>
    }
}
