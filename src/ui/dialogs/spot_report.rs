//! The result of the last spot check, and what to do next.

use leptos::prelude::*;

use super::frame::Frame;
use crate::guide::{LabelReport, NextStep};
use crate::interact::View;
use crate::present::listing::ReviewOrder;
use crate::present::review::Filter;
use crate::present::spot_report::ReportHead;
use crate::present::text::{count, number, percent_range};
use crate::project::LabelId;
use crate::session::{Guidance, Intent};
use crate::ui::labels::Chip;
use crate::ui::navigation::Navigation;
use crate::ui::session::SessionHandle;

#[component]
pub fn Report() -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let report = session.collection().spot_report()?.clone();
    let review = move |label: LabelId| {
        navigation.review(ReviewOrder::Doubtful, Filter { label: Some(label), ..Filter::default() })
    };
    let go_to = move |view| {
        navigation.close();
        navigation.view.set(view);
    };
    let row = move |&LabelReport { label, size, checked, wrong, most_strays }| {
        let label = session.labels.read_untracked().current(label)?;
        Some(view! {
            <tr>
                <th scope="row">
                    <button class="quiet" title="Review it" on:click=move |_| review(label)>
                        <Chip label />
                    </button>
                </th>
                <td>{number(size)}</td>
                <td>{format!("{wrong} of {checked}")}</td>
                <td>{number(most_strays)}</td>
            </tr>
        })
    };
    let is_current = session.collection().current_spot_report().is_some();
    let ReportHead { figure, advice, button, next_step } =
        ReportHead::new(&report, is_current, *session.guidance.read() != Guidance::Finished);
    let go_on = move |_| match next_step {
        None => {
            session.send(Intent::StartSpotCheck);
            go_to(View::Label);
        }
        Some(NextStep::Export) => go_to(View::Export),
        Some(NextStep::Label) => go_to(View::Label),
        Some(NextStep::Review(label)) => review(label),
    };
    let rows = report.labels.iter().map(row).collect_view();
    Some(view! {
        <Frame title="How good is it now?">
            <p class="figure">{figure}</p>
            <p>
                {format!(
                    "{} after your corrections, with 95% confidence, from {} drawn at random. \
                     Predictions count where there is no label.",
                    percent_range(report.interval),
                    count(report.checked, session.kind.noun),
                )}
            </p>
            <div class="row spread">
                <b>{advice}</b>
                <button class="primary" on:click=go_on>{button}</button>
            </div>
            <table>
                <thead>
                    <tr>
                        <th>"Label"</th>
                        <th>"Had it"</th>
                        <th>"Found wrong"</th>
                        <th>"May still hide"</th>
                    </tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
        </Frame>
    })
}
