//! Which labels an export holds, how many they are and how far they can be trusted.

use leptos::prelude::*;

use crate::formats::ExportOptions;
use crate::present::review::{Standing, accepting};
use crate::present::text::{count, number, percent};
use crate::project::Source;
use crate::ui::session::Session;
use crate::worker::masks::MeasureMasks;

const INHERITED: Standing = Standing::Labelled(Source::Inherited);

#[component]
pub fn Contents(selection: RwSignal<ExportOptions>, everything: Signal<bool>) -> impl IntoView {
    let session = Session::current();
    // An export takes the weak guesses along with the other predictions.
    let size = move |standing| {
        let tally = session.tally.read();
        match standing {
            Standing::Predicted => tally.predicted + tally.guessed,
            Standing::Unknown => tally.unknown - tally.guessed,
            _ => tally.of_standing(standing),
        }
    };
    let is_included = move |standing| match standing {
        Standing::Unknown => false,
        _ if everything.get() => true,
        INHERITED => selection.get().inherited,
        Standing::Predicted => selection.get().predictions,
        _ => true,
    };
    let likely_right = move |standing| {
        let (ledger, predictions) = (session.ledger.read(), session.predictions.read());
        let (labeling, outlook) = (ledger.labeling(), predictions.outlook?);
        let right = match standing {
            INHERITED => outlook.inherited_right.into(),
            Standing::Predicted => accepting(0.0, labeling, &predictions).2,
            _ => {
                let accepted =
                    labeling.labelled().filter(|(_, held)| held.source == Source::Accepted);
                1.0 - accepted.map(|(item, _)| f64::from(predictions.doubt(item))).sum::<f64>()
                    / size(standing) as f64
            }
        };
        (size(standing) > 0).then(|| format!("about {} right", percent(right.min(0.999))))
    };
    let row = move |standing: Standing| {
        let is_optional = matches!(standing, INHERITED | Standing::Predicted);
        let is_guess = is_optional || standing == Standing::Labelled(Source::Accepted);
        let meaning = match standing {
            Standing::Predicted => "No label, only the classifier's guess, however weak",
            Standing::Unknown => "No label and no guess",
            _ => standing.meaning(),
        };
        let toggle = move |event| match standing {
            INHERITED => selection.write().inherited = event_target_checked(&event),
            _ => selection.write().predictions = event_target_checked(&event),
        };
        view! {
            <label hidden=move || {
                size(standing) == 0 && standing != Standing::Labelled(Source::Seen)
            }>
                <input
                    type="checkbox"
                    disabled=move || !is_optional || everything.get()
                    prop:checked=move || is_included(standing)
                    on:change=toggle
                />
                <b>{standing.name()}</b>
                <span class="small">{meaning}</span>
                <span class="small">{move || is_guess.then(|| likely_right(standing))}</span>
                <b>{move || number(size(standing))}</b>
            </label>
        }
    };
    let summary = move || {
        let written: usize =
            Standing::PRESENT.into_iter().filter(|&standing| is_included(standing)).map(size).sum();
        let seen = session.tally.read().of(Source::Seen) as f64 / written.max(1) as f64;
        match written {
            0 => "No image has a label of these kinds yet.".to_owned(),
            _ => format!(
                "{} of {} will be labelled, and you have seen {} of those.",
                number(written),
                count(session.tally.read().total(), session.noun()),
                percent(seen)
            ),
        }
    };
    view! {
        <div class="contents">{Standing::PRESENT.map(row).collect_view()}</div>
        <p aria-live="polite">{summary}</p>
    }
}

/// How much of the pictures the masks will fill.
#[component]
pub fn Area(selection: RwSignal<ExportOptions>) -> impl IntoView {
    let session = Session::current();
    let shares = LocalResource::new(move || {
        let job = MeasureMasks(selection.get());
        session.predictions.track();
        async move { session.clerk().await?.call(job).await }
    });
    let text = move || match shares.get() {
        None => "Measuring the masks…".to_owned(),
        Some(Err(fault)) => fault.to_string(),
        Some(Ok([labelled, predicted])) => format!(
            "Of the pictures' area, {} will be labelled, {} predicted and {} left blank.",
            percent(labelled),
            percent(predicted),
            percent(((1.0 - labelled - predicted) * 1e4).round().max(0.0) / 1e4),
        ),
    };
    view! { <p aria-live="polite">{text}</p> }
}
