//! The Model view: how well each classifier does on the person's own labels.

mod confusion;

use leptos::prelude::*;

use self::confusion::{Confusion, MostConfused};
use super::session::Session;
use super::widgets::{Empty, Icon};
use crate::learn::ontology::Assessment;
use crate::present::text::{count, percent};
use crate::project::Source;
use crate::vision::FeatureKind;

#[component]
pub fn ModelView() -> impl IntoView {
    let session = Session::current();
    let comparison = session.comparison;
    let uses_ensemble = Memo::new(move |_| session.prefers_ensemble());
    // The quick classifier's belief about an item already leaves out that item's own answer.
    let ordinary = Memo::new(move |_| {
        comparison.get().map(|both| both.ordinary).unwrap_or_else(|| {
            let (ledger, predictions) = (session.ledger.read(), session.predictions.read());
            let seen =
                ledger.labeling().labelled().filter(|(_, held)| held.source >= Source::Imported);
            let outcomes = seen.filter_map(|(item, held)| {
                Some((item, held.label, predictions.likeliest(item, ledger.labeling())?.label))
            });
            Assessment::new(outcomes, ledger.labels())
        })
    });
    let ensemble = Memo::new(move |_| comparison.get().map(|both| both.ensemble));
    let picked = RwSignal::new(None::<bool>);
    let shows_ensemble =
        move || ensemble.read().is_some() && picked.get().unwrap_or(uses_ensemble.get());
    let shown = Memo::new(move |_| {
        ensemble.get().filter(|_| shows_ensemble()).unwrap_or_else(|| ordinary.get())
    });

    let card = move |is_ensemble: bool, title: &'static str, about: &'static str| {
        let tally = move || {
            if is_ensemble {
                ensemble.read().as_ref().map(Assessment::overall)
            } else {
                Some(ordinary.read().overall())
            }
        };
        let score = move || {
            tally()
                .and_then(|tally| tally.accuracy())
                .map_or("–".to_owned(), |share| percent(share.into()))
        };
        view! {
            <label class="option">
                <input
                    type="radio"
                    name="classifier"
                    disabled=move || tally().is_none()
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
    view! {
        <main class="model">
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
                    {move || {
                        format!(
                            "Right on {} that you saw or imported. Each is predicted without its own answer, unless its label has no other. Predictions come from the better one.",
                            count(tested(), session.noun()),
                        )
                    }}
                </p>
                {(session.layer.is_none() && session.offers(FeatureKind::MobileNet))
                    .then(|| view! { <Trainer /> })}
                <MostConfused assessment=shown />
            </div>
            <div class="matrix-frame">
                <Show
                    when=move || tested() != 0
                    fallback=|| {
                        view! {
                            <Empty icon=Icon::Tag title="Nothing to measure yet">
                                <p>
                                    "Answer a few groups, and this shows which labels get confused."
                                </p>
                            </Empty>
                        }
                    }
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
