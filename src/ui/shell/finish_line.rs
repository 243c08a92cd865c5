//! How much is right now and how far there is to go. A click measures it.

use leptos::prelude::*;

use crate::interact::{Page, View};
use crate::present::finish_line::{FinishLine, Milestone};
use crate::session::{Guidance, Intent};
use crate::ui::navigation::Dialog;
use crate::ui::navigation::Navigation;
use crate::ui::session::SessionHandle;

#[component]
pub fn FinishLineButton() -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let line = Memo::new(move |_| {
        let (collection, page) = (session.collection(), session.page.read());
        FinishLine::new(
            collection.predictions().outlook.filter(|_| collection.predicts_all()),
            collection.current_spot_report(),
            page.as_ref().map(Page::question),
            *session.guidance.read() == Guidance::Finished,
        )
    });
    let is_at =
        move |milestone| line.read().as_ref().is_some_and(|line| line.milestone == milestone);
    let click = move |_| {
        if untrack(|| is_at(Milestone::Checked)) {
            return navigation.open(Dialog::SpotReport);
        }
        session.send(Intent::StartSpotCheck);
        navigation.view.set(View::Label);
    };
    let title = move || match is_at(Milestone::Checked) {
        true => "Measured by a spot check. Click for its report",
        false => {
            "An estimate that counts a prediction where there is no label. Click to measure it by a spot check"
        }
    };
    view! {
        <button
            class="quiet finish-line"
            class:due=move || is_at(Milestone::TimeToCheck)
            hidden=move || line.read().is_none()
            title=title
            on:click=click
        >
            {move || line.get().map(|line| view! { <b>{line.right}</b> {format!(" · {}", line.advice)} })}
        </button>
    }
}
