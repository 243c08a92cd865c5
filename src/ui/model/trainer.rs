//! Starts and stops the training of the ensemble.

use leptos::prelude::*;

use crate::learn::classifiers::Classifier;
use crate::present::text::count;
use crate::session::Intent;
use crate::ui::session::SessionHandle;

#[component]
pub fn Trainer() -> impl IntoView {
    let session = SessionHandle::current();
    let training = Memo::new(move |_| session.read().training());
    let examples =
        move || Some(session.collection().trained(Classifier::Ensemble)?.card.example_count);
    let remark = move || match examples() {
        _ if session.collection().is_outdated(Classifier::Ensemble) => {
            "It has not learned your newest labels, so it is not in use.".to_owned()
        }
        Some(examples) => format!("Trained on {}.", count(examples, "image")),
        None => "It takes about as long as reading the images did, and you can go on labeling."
            .to_owned(),
    };
    let idle = move || {
        view! {
            <button

                disabled=move || !session.read().can_train()
                on:click=move |_| _ = session.send(Intent::Train)
            >
                {move || if examples().is_some() { "Train again" } else { "Train ontological bagging" }}
            </button>
            <p class="small">{remark}</p>
        }
    };
    view! {
        <Show when=move || training.get().is_some() fallback=idle>
            <p>{move || training.get().map(|training| format!("{}…", training.phase.name()))}</p>
            <div class="row">
                <progress
                    aria-label="Training"
                    max="100"
                    value=move || training.get().map(|training| (training.share * 100.0) as u32)
                ></progress>
                <button on:click=move |_| _ = session.send(Intent::StopTraining)>"Stop"</button>
            </div>
        </Show>
    }
}
