//! The model to export: how good it is, on what, what would help, and what to do with it.

use leptos::prelude::*;

use super::tuning::Tuning;
use crate::host::model;
use crate::interact::View;
use crate::learn::ontology::Assessment;
use crate::present::model::{Advice, accuracy, advice, basis};
use crate::session::Intent;
use crate::ui::navigation::{Dialog, Navigation};
use crate::ui::session::SessionHandle;
use crate::ui::widgets::Icon;

/// `tested` is how the classifier on screen did.
#[component]
pub fn Summary(tested: Memo<Assessment>) -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let has_classes = Memo::new(move |_| session.tally.read().by_label.len() >= 2);
    let needs_training = Memo::new(move |_| {
        !session.read().is_model_current() && session.read().model_share().is_none()
    });
    let download = move |_| navigation.exporting.run(session, model::download(session.host()));
    let advice = Memo::new(move |_| {
        let (ledger, predictions) = (session.ledger.read(), session.predictions.read());
        advice(&tested.read(), &session.tally.read(), ledger.labeling(), &predictions)
    });
    let step = move |Advice { text, review }| {
        let go = move |_| match review.clone() {
            Some((order, filter)) => navigation.review(order, filter),
            None => navigation.view.set(View::Label),
        };
        view! { <li><button class="quiet" on:click=go>{text}</button></li> }
    };
    view! {
        <div class="summary">
            <section aria-labelledby="model-title">
                <h2 id="model-title">"Your model"</h2>
                <Facts />
                <div class="row">
                    <button
                        class="primary"
                        disabled=move || !has_classes.get() || navigation.exporting.is_running()
                        on:click=download
                    >
                        {Icon::Download.view()}
                        "Download model"
                    </button>
                    <button disabled=move || !has_classes.get() on:click=move |_| navigation.open(Dialog::Sort { awaits_picks: false })>
                        "Sort a folder…"
                    </button>
                    <button
                        disabled=move || !has_classes.get() || !needs_training.get()
                        on:click=move |_| _ = session.send(Intent::TrainModel)
                    >
                        "Train model"
                    </button>
                </div>
            </section>
            <section aria-labelledby="advice-title" style:visibility=move || if advice.read().is_empty() { "hidden" } else { "" }>
                <h2 id="advice-title">"What would help most"</h2>
                <ol>{move || advice.get().into_iter().map(step).collect_view()}</ol>
            </section>
            <Tuning />
        </div>
    }
}

/// How good the model is and what it learned from, or how far its training has come.
#[component]
pub fn Facts() -> impl IntoView {
    let session = SessionHandle::current();
    let facts = Memo::new(move |_| session.read().model_card().map(|it| (accuracy(it), basis(it))));
    let remark = Memo::new(move |_| {
        let state = session.read();
        match (state.model_fault(), state.model_card()) {
            _ if state.model_share().is_some() || state.is_model_current() => None,
            (Some(fault), _) => Some(fault.to_string()),
            (_, Some(_)) => Some("The project has changed since, so a download trains it again first.".into()),
            (_, None) => Some(
                "It is not trained yet. A download trains it first, which takes a few minutes at most.".into(),
            ),
        }
    });
    let show = |((figure, meaning), basis)| {
        view! {
            <p><strong class="figure">{figure}</strong>" "{meaning}</p>
            <p class="small">{basis}</p>
        }
    };
    view! {
        <div class="model-facts">
            {move || facts.get().map(show)}
            <p class="small" hidden=move || remark.read().is_none()>{remark}</p>
            <TrainingBar />
        </div>
    }
}

/// Shows only while the model is being trained.
#[component]
pub fn TrainingBar() -> impl IntoView {
    let session = SessionHandle::current();
    let percent = Memo::new(move |_| session.read().model_share().map(|it| (it * 100.0) as u32));
    view! {
        <Show when=move || percent.read().is_some()>
            <div class="row training">
                <span class="small">"Training. You can go on labeling."</span>
                <progress aria-label="Training the model" max="100" value=percent></progress>
                <button class="quiet" on:click=move |_| _ = session.send(Intent::StopModel)>"Stop training"</button>
            </div>
        </Show>
    }
}
