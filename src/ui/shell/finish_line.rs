//! How much is right now and how far there is to go. A click measures it.

use leptos::prelude::*;

use super::Navigation;
use crate::interact::{Page, View};
use crate::present::finish_line::{FinishLine, Stage};
use crate::ui::dialogs::Dialog;
use crate::ui::session::{Guidance, Session};

#[component]
pub fn FinishLineButton() -> impl IntoView {
    let (session, navigation) = (Session::current(), Navigation::current());
    let line = Memo::new(move |_| {
        let (report, page) = (session.spot_report.read(), session.page.read());
        FinishLine::new(
            session.predictions.read().outlook.filter(|_| session.predicts_all()),
            report.as_ref().filter(|report| session.is_as_checked(report)),
            page.as_ref().map(Page::question),
            *session.guidance.read() == Guidance::Finished,
        )
    });
    let is_at = move |stage| line.read().as_ref().is_some_and(|line| line.stage == stage);
    let click = move |_| {
        if untrack(|| is_at(Stage::Checked)) {
            return navigation.open(Dialog::SpotReport);
        }
        if untrack(|| session.spot_check_pages()) == 0 {
            session.start_spot_check();
        }
        navigation.view.set(View::Label);
    };
    let title = move || match is_at(Stage::Checked) {
        true => "Measured by a spot check. Click for its report",
        false => {
            "An estimate that counts a prediction where there is no label. Click to measure it by a spot check"
        }
    };
    view! {
        <button
            class="quiet finish-line"
            class:due=move || is_at(Stage::TimeToCheck)
            hidden=move || line.read().is_none()
            title=title
            on:click=click
        >
            {move || line.get().map(|line| view! { <b>{line.right}</b> {format!(" · {}", line.advice)} })}
        </button>
    }
}
