//! The picture at its zoom, with its legend.

use std::sync::Arc;

use leptos::prelude::*;

use super::overlay::Overlay;
use super::state::PaintState;
use crate::fault::Result;
use crate::host::pictures::mask_and_outlines;
use crate::present::review::{Standing, shown_labels};
use crate::project::ImageId;
use crate::ui::labels::Chip;
use crate::ui::leafing::Zoomed;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::{Empty, Icon, afresh};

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
        <Zoomed leafing=state.leafing name="The picture. Up and down choose a region, and Space paints it." is_busy=is_early>
            <div style=("--opacity", move || format!("{}%", state.opacity.get()))>{afresh(shown, content)}</div>
        </Zoomed>
        <div class="heading legend">
            {legend}
            <span class="effect" aria-live="polite">{pointed}</span>
        </div>
    }
}
