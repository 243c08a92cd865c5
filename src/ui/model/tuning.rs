//! What tuning in the background has come to, and its switch.

use leptos::prelude::*;

use crate::present::tuning::TuningStatus;
use crate::session::Intent;
use crate::ui::session::SessionHandle;

#[component]
pub fn Tuning() -> impl IntoView {
    let session = SessionHandle::current();
    let status = Memo::new(move |_| session.read().tuning_status());
    let tune = move |is_wanted| _ = session.send(Intent::Tune(is_wanted));
    view! {
        <section class="tuning">
            <label class="row">
                <input
                    type="checkbox"
                    prop:checked=move || !matches!(*status.read(), TuningStatus::Off { .. })
                    on:change=move |event| tune(event_target_checked(&event))
                />
                <b>"Learn my kind of images"</b>
            </label>
            <p class="small">{move || status.read().text(session.tally.read().total())}</p>
            <button hidden=move || !matches!(*status.read(), TuningStatus::Failed(_)) on:click=move |_| tune(true)>
                "Try again"
            </button>
        </section>
    }
}
