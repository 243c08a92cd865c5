//! Turns predictions into labels, as one step of undo.

use std::collections::BTreeMap;

use leptos::prelude::*;

use super::Frame;
use crate::learn::Prediction;
use crate::present::text::{count, number, percent};
use crate::project::{Change, ItemId, ItemSet, LabelId, Source};
use crate::ui::session::Session;
use crate::ui::shell::Navigation;
use crate::ui::widgets::Radio;

const THRESHOLDS: [(f32, &str); 4] = [
    (0.99, "At least 99% sure"),
    (0.9, "At least 90% sure"),
    (0.7, "At least 70% sure"),
    (0.0, "All predictions"),
];

#[component]
pub fn Accept() -> impl IntoView {
    let (session, navigation) = (Session::current(), Navigation::current());
    let predicted = Memo::new(move |_| -> Vec<(ItemId, Prediction)> {
        let (ledger, predictions) = (session.ledger.read(), session.predictions.read());
        let items = session
            .catalog
            .read()
            .items()
            .filter(|&item| !ledger.labeling().removed().contains(item));
        items.filter_map(|item| Some((item, predictions.get(item, ledger.labeling())?))).collect()
    });
    let above = move |least: f32| {
        let mut predicted = predicted.get();
        predicted.retain(|(_, prediction)| prediction.confidence >= least);
        predicted
    };
    let threshold = RwSignal::new(THRESHOLDS[1].0);
    let option = move |(least, name): (f32, &'static str)| {
        let about = move || {
            let above = above(least);
            let right: f64 =
                above.iter().map(|(_, prediction)| f64::from(prediction.confidence)).sum();
            match above.len() {
                0 => "None yet".to_owned(),
                size => format!(
                    "{}, about {} right",
                    count(size, session.noun()),
                    percent((right / size as f64).min(0.999))
                ),
            }
        };
        let checked = Signal::derive(move || threshold.get() == least);
        view! {
            <Radio
                group="threshold"
                title=name
                about=Signal::derive(about)
                checked
                on_choose=move || threshold.set(least)
            />
        }
    };
    let size = Memo::new(move |_| above(threshold.get()).len());
    let accept = move |_| {
        let mut by_label: BTreeMap<LabelId, ItemSet> = BTreeMap::new();
        for (item, prediction) in untrack(|| above(threshold.get())) {
            by_label.entry(prediction.label).or_default().insert(item);
        }
        let assign = |(label, items)| Change::Assign { items, label, source: Source::Accepted };
        session.change(by_label.into_iter().map(assign));
        navigation.close();
    };
    view! {
        <Frame title="Accept predictions">
            <p>
                "They become labels that are marked as accepted, not seen, and you can undo it. "
                "The shares are the classifier's own estimate. “How good is it now?” measures them."
            </p>
            <div class="options" role="radiogroup" aria-label="Which predictions">
                {THRESHOLDS.map(option).collect_view()}
            </div>
            <div class="row end">
                <button class="primary" autofocus disabled=move || size.get() == 0 on:click=accept>
                    {move || format!("Accept {}", number(size.get()))}
                </button>
            </div>
        </Frame>
    }
}
