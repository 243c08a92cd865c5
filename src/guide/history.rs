//! What the log says about asking for each item again.

use std::collections::BTreeSet;

use crate::project::{Answer, ItemId, ItemSet, LabelId, Ledger, Verdict};

/// An item that was skipped or left out this often is not asked about again.
const MOST_PASSES: u8 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum AskingStatus {
    /// Nobody has looked at its label, if it has one.
    Open,
    /// Skipped or left out, so it comes back last.
    Passed,
    /// On screen when it got its label.
    Seen,
    /// Imported, confirmed, labelled in review, cleared, removed, or passed too often.
    Settled,
}

/// Every answer passes an item, shows it, or lowers one of its limits, so questions come to an end.
#[derive(Debug, Clone, Copy)]
pub(super) struct History {
    pub standing: AskingStatus,
    /// The largest group that is worth asking about with this item in it.
    pub group_limit: usize,
    /// The size of the smallest group with this item that was called mixed.
    pub mixed_size: Option<usize>,
    /// How often it was on a page that got a name.
    pub looks: u8,
    passes: u8,
}

impl History {
    /// Whether it was never on a page that got a name or was skipped.
    pub fn is_unanswered(&self) -> bool {
        self.looks == 0 && self.passes == 0
    }

    pub fn is_given_up(&self) -> bool {
        self.passes >= MOST_PASSES
    }
}

/// The history of each item, by its number.
pub(super) fn histories(item_count: usize, ledger: &Ledger) -> Vec<History> {
    let blank = History {
        standing: AskingStatus::Open,
        group_limit: usize::MAX,
        mixed_size: None,
        looks: 0,
        passes: 0,
    };
    let mut histories = vec![blank; item_count];
    let parents = ledger.labels().parents();
    for answer in ledger.answers() {
        note(answer, ledger, &parents, &mut histories);
    }
    let labeling = ledger.labeling();
    for (index, history) in histories.iter_mut().enumerate() {
        let item = ItemId::from_index(index);
        history.standing = match labeling.get(item) {
            _ if history.is_given_up()
                || labeling.removed().contains(item)
                || labeling.blank().contains(item) =>
            {
                AskingStatus::Settled
            }
            Some(held) if held.source.is_vouched_for() => {
                let may_be_slip = held.answer.is_some() && !held.is_confirmed;
                if may_be_slip && history.passes == 0 {
                    AskingStatus::Seen
                } else {
                    AskingStatus::Settled
                }
            }
            // A coarser name leaves an inherited label as it is, however often it is given.
            Some(_) if history.looks >= MOST_PASSES => AskingStatus::Settled,
            _ if history.passes > 0 => AskingStatus::Passed,
            _ => AskingStatus::Open,
        };
    }
    histories
}

fn note(answer: &Answer, ledger: &Ledger, parents: &BTreeSet<LabelId>, histories: &mut [History]) {
    let size = answer.size();
    let is_whole =
        answer.inherited_label(ledger.labels()).is_some_and(|label| !parents.contains(&label));
    // After a failure or a coarse label, a group that is only a little smaller would fare the same.
    let group_limit = if is_whole { size.saturating_sub(1) } else { size * 2 / 3 };
    let nobody = ItemSet::new();
    let left_out =
        if let Verdict::Named { left_out, .. } = &answer.verdict { left_out } else { &nobody };
    for (place, item) in answer.shown.iter().copied().chain(answer.unseen.iter()).enumerate() {
        let Some(history) = histories.get_mut(item.index()) else { continue };
        history.group_limit = history.group_limit.min(group_limit);
        let is_passed = match answer.verdict {
            Verdict::Named { .. } => {
                history.looks = history.looks.saturating_add(u8::from(place < answer.shown.len()));
                left_out.contains(item)
            }
            Verdict::Mixed => {
                history.mixed_size = Some(history.mixed_size.map_or(size, |old| old.min(size)));
                size == 1
            }
            Verdict::Skipped => true,
        };
        history.passes = history.passes.saturating_add(u8::from(is_passed));
    }
}
