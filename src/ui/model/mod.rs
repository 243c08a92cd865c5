//! The Model view: how well each classifier does on the person's own labels.

mod confusion;

use leptos::prelude::*;

use self::confusion::{Confusion, MostConfused};
use super::session::{Guidance, Session};
use super::widgets::{Empty, Icon};
use crate::learn::held_out::Accuracy;
use crate::learn::ontology::Assessment;
use crate::present::text::{count, percent, percent_range};

use crate::vision::FeatureKind;

#[component]
pub fn ModelView() -> impl IntoView {
    let session = Session::current();
    Effect::new(move || {
        if !session.is_assessed() && session.grouped.get() > 0 {
            session.assess();
        }
    });
    let uses_ensemble = Memo::new(move |_| session.prefers_ensemble());
    let is_current = Memo::new(move |_| session.is_assessed() && session.has_current_predictions());
    let tested = move |is_ensemble: bool| {
        Memo::new(move |_| {
            let (held_out, ledger) = (session.held_out.read(), session.ledger.read());
            let held_out = held_out.as_ref().filter(|_| is_current.get())?;
            let own = if is_ensemble { held_out.ensemble.as_ref()? } else { &held_out.quick };
            let assessment =
                Assessment::of(own.iter().map(|(&item, &label)| (item, label)), ledger.labeling());
            let lead = if is_ensemble { held_out.ensemble_lead } else { 0.0 };
            let accuracy =
                Accuracy::new(&held_out.quick, &session.predictions.read(), ledger.labeling());
            let accuracy = accuracy.map(|quick| quick.shifted(lead));
            Some((accuracy.filter(|_| assessment.overall().total > 0), assessment))
        })
    };
    let (quick, ensemble) = (tested(false), tested(true));
    let picked = RwSignal::new(None::<bool>);
    let shows_ensemble =
        move || ensemble.read().is_some() && picked.get().unwrap_or(uses_ensemble.get());
    let shown = Memo::new(move |_| {
        let tested = if shows_ensemble() { ensemble } else { quick };
        tested.get().map(|(_, assessment)| assessment).unwrap_or_default()
    });

    let card = move |is_ensemble: bool, title: &'static str, about: &'static str| {
        let tested = if is_ensemble { ensemble } else { quick };
        let score = move || match tested.read().as_ref().and_then(|tested| tested.0) {
            Some(accuracy) if accuracy.is_precise() => percent(accuracy.share.into()),
            Some(accuracy) => percent_range(accuracy.range()),
            None => "–".to_owned(),
        };
        view! {
            <label class="option">
                <input
                    type="radio"
                    name="classifier"
                    disabled=move || tested.read().is_none()
                    prop:checked=move || shows_ensemble() == is_ensemble
                    on:change=move |_| picked.set(Some(is_ensemble))
                />
                <span>
                    <b>{title}</b>
                    {move || {
                        (uses_ensemble.get() == is_ensemble).then(|| view! { <em>"in use"</em> })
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
            <div class="classifiers">
                <div class="options" role="radiogroup" aria-label="Classifier">
                    {card(false, "Quick classifier", "Learns from every answer as you give it.")}
                    {session
                        .layer
                        .is_none()
                        .then(|| card(
                            true,
                            "Ontological bagging",
                            "Learns which parts of a picture tell labels apart, at each level of your tree.",
                        ))}
                </div>
                <p class="small">
                    "How often it would be right on more of the same. Each label is tested by a \
                     classifier that had neither it nor a copy of its picture. Predictions come \
                     from the better one."
                </p>
                <p class="small">
                    {move || match is_current.get() {
                        true => format!("Tested on {}.", count(tested(), session.noun())),
                        false => "Not tested yet.".to_owned(),
                    }}
                </p>
                {(session.layer.is_none() && session.offers(FeatureKind::MobileNet))
                    .then(|| view! { <Trainer /> })}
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

#[component]
fn Trainer() -> impl IntoView {
    let session = Session::current();
    let is_training = move || session.training.read().is_some();
    let can_learn =
        move || session.tally.read().by_label.len() >= 2 && session.work.read().is_none();
    let remark = move || match session.trained.read().as_ref() {
        _ if session.is_model_outdated() => {
            "It has not learned your newest labels, so it is not in use.".to_owned()
        }
        Some(trained) => format!("Trained on {}.", count(trained.card.examples as usize, "image")),
        None => "It takes about as long as reading the images did, and you can go on labeling."
            .to_owned(),
    };
    let idle = move || {
        view! {
            <button
                class="primary"
                disabled=move || !can_learn()
                on:click=move |_| session.train_model()
            >
                {move || {
                    if session.trained.read().is_some() {
                        "Train again"
                    } else {
                        "Train ontological bagging"
                    }
                }}
            </button>
            <p class="small">{remark}</p>
        }
    };
    view! {
        <Show when=is_training fallback=idle>
            <p>
                {move || {
                    session
                        .training
                        .read()
                        .as_ref()
                        .map(|training| format!("{}…", training.stage))
                }}
            </p>
            <div class="row">
                <progress
                    aria-label="Training"
                    max="100"
                    value=move || {
                        session
                            .training
                            .read()
                            .as_ref()
                            .map(|training| (training.share * 100.0) as u32)
                    }
                ></progress>
                <button on:click=move |_| session.stop_training()>"Stop"</button>
            </div>
        </Show>
    }
}
