//! Turns predictions into labels, as one step of undo.

use leptos::prelude::*;

use super::frame::Frame;
use crate::present::review::accepting;
use crate::present::text::{count, number, percent};

use crate::ui::navigation::Navigation;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::Radio;

const THRESHOLDS: [(f32, &str); 4] = [
    (0.99, "At least 99% sure"),
    (0.9, "At least 90% sure"),
    (0.7, "At least 70% sure"),
    (0.0, "All predictions"),
];

#[component]
pub fn Accept() -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let above = move |least| {
        accepting(least, session.ledger.read().labeling(), &session.predictions.read())
    };
    let threshold = RwSignal::new(THRESHOLDS[1].0);
    let option = move |(least, name): (f32, &'static str)| {
        let about = move || match above(least) {
            (_, 0, _) => "None yet".to_owned(),
            (_, size, _) if session.predictions.read().outlook.is_none() => {
                format!(
                    "{}. It is too early to tell how many are right",
                    count(size, session.kind.noun)
                )
            }
            (_, size, right) => format!(
                "{}, about {} right",
                count(size, session.kind.noun),
                percent(right.min(0.999))
            ),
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
    let size = Memo::new(move |_| above(threshold.get()).1);
    let accept = move |_| {
        session.change(untrack(|| above(threshold.get())).0);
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
