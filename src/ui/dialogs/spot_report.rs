//! The result of the last spot check, and what to do next.

use leptos::prelude::*;

use super::Frame;
use crate::guide::{LabelReport, NextStep};
use crate::interact::View;
use crate::present::review::Filter;
use crate::present::text::{count, number, percent, percent_range};
use crate::project::LabelId;
use crate::ui::labels::Chip;
use crate::ui::review::ReviewOrder;
use crate::ui::session::{Guidance, Session};
use crate::ui::shell::Navigation;

#[component]
pub fn Report() -> impl IntoView {
    let (session, navigation) = (Session::current(), Navigation::current());
    let report = session.spot_report.get_untracked()?;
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
    let is_current = untrack(|| session.is_as_checked(&report));
    let next_step = report.next_step(*session.guidance.read_untracked() != Guidance::Finished);
    let (advice, action) = match next_step {
        _ if !is_current => (
            "Labels or predictions have changed since, so this is no longer the state.",
            "Check again",
        ),
        NextStep::Export => {
            ("More answers would gain little. It is time to export.", "Go to export")
        }
        NextStep::Label => ("More answers will still put some right.", "Go on labeling"),
        NextStep::Review(_) => {
            ("Nothing is left to ask, but the first label below may hide strays.", "Review it")
        }
    };
    let go_on = move |_| match next_step {
        _ if !is_current => {
            session.start_spot_check();
            go_to(View::Label);
        }
        NextStep::Export => go_to(View::Export),
        NextStep::Label => go_to(View::Label),
        NextStep::Review(label) => review(label),
    };
    let share = match report.is_precise() {
        true => format!("About {}", percent(report.share_right.into())),
        false => percent_range(report.interval),
    };
    let figure = if is_current { format!("{share} right") } else { format!("{share} was right") };
    let rows = report.labels.iter().map(row).collect_view();
    Some(view! {
        <Frame title="How good is it now?">
            <p class="figure">{figure}</p>
            <p>
                {format!(
                    "{} after your corrections, with 95% confidence, from {} drawn at random. \
                     Predictions count where there is no label.",
                    percent_range(report.interval),
                    count(report.checked, session.noun()),
                )}
            </p>
            <div class="row spread">
                <b>{advice}</b>
                <button class="primary" on:click=go_on>{action}</button>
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
