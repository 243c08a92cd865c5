//! Which labels an export holds, how many they are and how far they can be trusted.

use leptos::prelude::*;

use crate::formats::ExportOptions;
use crate::host::exports::clerk;
use crate::present::export::{ContentRow, area};
use crate::present::review::Standing;
use crate::present::text::{number, percent};
use crate::project::Source;
use crate::ui::session::SessionHandle;
use crate::worker::masks::MeasureMasks;

#[component]
pub fn Contents(
    contents: Memo<[ContentRow; 6]>,
    selection: RwSignal<ExportOptions>,
) -> impl IntoView {
    let row = move |(index, standing): (usize, Standing)| {
        let row = move || contents.read()[index].clone();
        let toggle = move |event| match standing {
            Standing::Predicted => selection.write().predictions = event_target_checked(&event),
            _ => selection.write().inherited = event_target_checked(&event),
        };
        let likely_right = move || Some(format!("about {} right", percent(row().share_right?)));
        view! {
            <label hidden=move || row().size == 0 && standing != Standing::Labelled(Source::Seen)>
                <input
                    type="checkbox"
                    disabled=move || !row().is_optional
                    prop:checked=move || row().is_included
                    on:change=toggle
                />
                <b>{standing.name()}</b>
                <span class="small">{row().meaning}</span>
                <span class="small">{likely_right}</span>
                <b>{move || number(row().size)}</b>
            </label>
        }
    };
    view! {
        <div class="contents">{Standing::PRESENT.into_iter().enumerate().map(row).collect_view()}</div>

    }
}

/// How much of the pictures the masks will fill.
#[component]
pub fn Area(selection: RwSignal<ExportOptions>) -> impl IntoView {
    let session = SessionHandle::current();
    let shares = LocalResource::new(move || {
        let job = MeasureMasks(selection.get());
        session.predictions.track();
        async move { clerk(session.host()).await?.call(job).await }
    });
    let text = move || match shares.get() {
        None => "Measuring the masks…".to_owned(),
        Some(Err(fault)) => fault.to_string(),
        Some(Ok(shares)) => area(shares),
    };
    view! { <p aria-live="polite">{text}</p> }
}
