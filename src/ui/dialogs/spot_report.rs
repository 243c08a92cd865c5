//! The result of a spot check.

use std::cmp::Reverse;

use leptos::prelude::*;

use super::Frame;
use crate::guide::{LabelReport, SpotReport};
use crate::present::review::Filter;
use crate::present::text::{count, number, percent};
use crate::ui::labels::Chip;
use crate::ui::review::Order;
use crate::ui::shell::Navigation;

#[component]
pub fn Report(report: SpotReport) -> impl IntoView {
    let navigation = Navigation::current();
    let SpotReport { share_right, interval: (low, high), checked, mut labels } = report;
    labels.sort_by_key(|label| Reverse(label.most_strays));
    let row = move |LabelReport { label, size, checked, wrong, most_strays }| {
        let review = move |_| {
            navigation.review(Order::Doubtful, Filter { label: Some(label), ..Filter::default() })
        };
        view! {
            <tr>
                <th scope="row">
                    <button class="quiet" title="Review it" on:click=review>
                        <Chip label />
                    </button>
                </th>
                <td>{number(size)}</td>
                <td>{format!("{wrong} of {checked}")}</td>
                <td>{number(most_strays)}</td>
            </tr>
        }
    };
    view! {
        <Frame title="How good is it now?">
            <p class="figure">{format!("About {} right", percent(share_right.into()))}</p>
            <p>
                {format!(
                    "Between {} and {}, with 95% confidence, from {} drawn at random. Predictions count where there is no label.",
                    percent(low.into()),
                    percent(high.into()),
                    count(checked, "image"),
                )}
            </p>
            <table>
                <thead>
                    <tr>
                        <th>"Label"</th>
                        <th>"Images"</th>
                        <th>"Found wrong"</th>
                        <th>"May still hide"</th>
                    </tr>
                </thead>
                <tbody>{labels.into_iter().map(row).collect_view()}</tbody>
            </table>
        </Frame>
    }
}
