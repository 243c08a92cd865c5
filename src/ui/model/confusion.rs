//! The confusion matrix. Only cells that hold something are drawn, and each opens its images.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use leptos::prelude::*;

use crate::learn::ontology::{Assessment, HitCount};
use crate::present::listing::ReviewOrder;
use crate::present::text::{count, number, percent};
use crate::project::{ItemId, LabelId};
use crate::ui::labels::Chip;
use crate::ui::navigation::Navigation;
use crate::ui::session::SessionHandle;

/// The grid's first lines hold headings: a name and an accuracy across, a name down.
const FIRST_COLUMN: usize = 3;
const FIRST_ROW: usize = 2;
const CONFUSIONS_LISTED: usize = 8;

#[component]
pub fn Confusion(assessment: Memo<Assessment>) -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let matrix = move || {
        let (assessment, labels) = (assessment.read(), session.labels.read());
        let used: BTreeSet<LabelId> =
            assessment.cells().flat_map(|(truth, predicted, _)| [truth, predicted]).collect();
        let order = labels
            .outline()
            .into_iter()
            .map(|(label, _)| label)
            .filter(|label| used.contains(label));
        let places: BTreeMap<LabelId, usize> = order.zip(0..).collect();
        let tallies: BTreeMap<LabelId, HitCount> = assessment.labels().collect();
        let heading = |(&label, &place): (&LabelId, &usize)| {
            let (row, column) =
                ((FIRST_ROW + place).to_string(), (FIRST_COLUMN + place).to_string());
            // A label's only image has nothing to be tested against.
            let accuracy = tallies
                .get(&label)
                .filter(|tally| tally.total > 1)
                .and_then(|tally| tally.accuracy())
                .map(|share| percent(share.into()));
            view! {
                <span class="across" style:grid-column=column>
                    <Chip label />
                </span>
                <span class="down" style:grid-row=row.clone()>
                    <Chip label />
                </span>
                <b class="accuracy" style:grid-row=row>
                    {accuracy}
                </b>
            }
        };
        let cell = |(truth, predicted, items): (LabelId, LabelId, &[ItemId])| {
            let share = items.len() as f64 / tallies.get(&truth)?.total as f64;
            let name = format!(
                "{} of {} taken for {}",
                count(items.len(), session.kind.noun),
                labels.name(truth),
                labels.name(predicted)
            );
            let (size, items) = (items.len(), items.to_vec());
            let open = move |_| review(navigation, &items);
            Some(view! {
                <button
                    class:wrong=truth != predicted
                    aria-label=name.clone()
                    title=name
                    on:click=open
                    style:grid-area=format!(
                        "{} / {}",
                        FIRST_ROW + places.get(&truth)?,
                        FIRST_COLUMN + places.get(&predicted)?,
                    )
                    style=("--share", percent(0.12 + 0.34 * share.sqrt()))
                >
                    {number(size)}
                </button>
            })
        };
        view! {
            <span class="corner small">"Your label ↓ and the prediction →"</span>
            {places.iter().map(heading).collect_view()}
            {assessment.cells().filter_map(cell).collect_view()}
        }
    };
    view! {
        <div class="matrix" role="group" aria-label="Confusion matrix">
            {matrix}
        </div>
    }
}

/// The fullest cells off the diagonal, which a large matrix would hide.
#[component]
pub fn MostConfused(assessment: Memo<Assessment>) -> impl IntoView {
    let navigation = Navigation::current();
    move || {
        let assessment = assessment.read();
        let mut cells = Vec::from_iter(assessment.cells().filter(|cell| cell.0 != cell.1));
        cells.sort_by_key(|cell| Reverse(cell.2.len()));
        cells.truncate(CONFUSIONS_LISTED);
        let row = |&(truth, predicted, items): &(LabelId, LabelId, &[ItemId])| {
            let (size, items) = (items.len(), items.to_vec());
            view! {
                <button class="quiet" on:click=move |_| review(navigation, &items)>
                    <b>{number(size)}</b>
                    <Chip label=truth />
                    "→"
                    <Chip label=predicted />
                </button>
            }
        };
        view! {
            <section class="confused" hidden=cells.is_empty()>
                <h2>"Most confused"</h2>
                {cells.iter().map(row).collect_view()}
            </section>
        }
    }
}

fn review(navigation: Navigation, items: &[ItemId]) {
    navigation.review(ReviewOrder::Picked(items.to_vec()), Default::default());
}
