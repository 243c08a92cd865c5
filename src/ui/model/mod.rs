//! The Model view: the model to export, and how well each classifier does on the person's own labels.

mod confusion;
mod summary;
mod trainer;
mod tuning;

use std::collections::BTreeMap;

use leptos::prelude::*;

use self::confusion::{Confusion, MostConfused};
use self::summary::Summary;
pub use self::summary::{Facts, TrainingBar};
use self::trainer::Trainer;

use super::session::SessionHandle;
use super::widgets::{Empty, Icon};
use crate::learn::classifiers::{Classifier, TestResult};
use crate::present::text::{count, percent, percent_range};
use crate::project::CollectionId;
use crate::session::{Guidance, Intent};
use crate::vision::Network;

#[component]
pub fn ModelView() -> impl IntoView {
    let session = SessionHandle::current();
    session.send(Intent::WatchAccuracy(session.id, true));
    on_cleanup(move || _ = session.send(Intent::WatchAccuracy(session.id, false)));
    let classifiers = Classifier::all_for(session.id.kind());
    let in_use = Memo::new(move |_| session.collection().best_classifier());
    let is_current = Memo::new(move |_| session.collection().is_tested());
    let version = Memo::new(move |_| session.collection().test_version());
    let results = Memo::new(move |_| -> BTreeMap<Classifier, TestResult> {
        version.get();
        let collection = untrack(|| session.collection());
        classifiers.iter().filter_map(|&it| Some((it, collection.test_result(it)?))).collect()
    });
    let picked = RwSignal::new(None::<Classifier>);
    let chosen = move || {
        let wanted = picked.get().unwrap_or(in_use.get());
        if results.read().contains_key(&wanted) { wanted } else { Classifier::Quick }
    };
    let shown = Memo::new(move |_| {
        results.read().get(&chosen()).map(|result| result.assessment.clone()).unwrap_or_default()
    });
    let can_train = classifiers.contains(&Classifier::Ensemble)
        && session.host().assets().offers(Network::FOR_ENSEMBLE);

    let card = move |&classifier: &Classifier| {
        let (title, about) = classifier.description();
        let score = move || match results.read().get(&classifier).and_then(|result| result.accuracy)
        {
            Some(accuracy) if accuracy.is_precise() => percent(accuracy.share.into()),
            Some(accuracy) => percent_range(accuracy.range()),
            None => "–".to_owned(),
        };
        view! {
            <label class="option">
                <input
                    type="radio"
                    name="classifier"
                    disabled=move || !results.read().contains_key(&classifier)
                    prop:checked=move || chosen() == classifier
                    on:change=move |_| picked.set(Some(classifier))
                />
                <span>
                    <b>{title}</b>
                    {move || {
                        (in_use.get() == classifier).then(|| view! { <em>"in use"</em> })
                    }}
                    <strong class="figure">{score}</strong>
                    <span>{about}</span>
                </span>
            </label>
        }
    };
    let tested = move || shown.read().overall().total;
    let nothing = move || match is_current.get() || session.tally.read().labelled() == 0 {
        true => view! {
            <Empty icon=Icon::Tag title="Nothing to measure yet">
                <p>"Answer a few groups, and this shows which labels get confused."</p>
            </Empty>
        }
        .into_any(),
        false if matches!(*session.guidance.read(), Guidance::Ungrouped | Guidance::Failed(_)) => {
            view! { <Empty icon=Icon::Similar title="Group the images first, in the Label view" /> }
                .into_any()
        }
        false => view! { <Empty busy=true title="Testing the classifier" /> }.into_any(),
    };
    view! {
        <main class="model" tabindex="-1" data-home>
            {can_train.then(|| view! { <Summary tested=shown /> })}
            <div class="classifiers">
                <h2>"While you label"</h2>
                <div class="options" role="radiogroup" aria-label="Classifier">
                    {classifiers.iter().map(card).collect_view()}
                </div>
                <p class="small">
                    "How often it would be right on more of the same. Each label is tested by a \
                     classifier that had neither it nor a copy of its picture. Predictions come \
                     from the better one."
                </p>
                <p class="small">
                    {move || match is_current.get() {
                        true => format!("Tested on {}.", count(tested(), session.kind.noun)),
                        false => "Not tested yet.".to_owned(),
                    }}
                </p>
                {can_train.then(|| view! { <Trainer /> })}
                {(session.id == CollectionId::Boxes).then(|| view! { <tuning::Tuning /> })}
                <MostConfused assessment=shown />
            </div>
            <div class="matrix-frame">
                <Show
                    when=move || tested() != 0
                    fallback=nothing
                >
                    <Confusion assessment=shown />
                </Show>
            </div>
        </main>
    }
}
