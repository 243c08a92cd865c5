//! Looks for classes that have no label yet, where whole groups are not worth asking about.
//!
//! That is where names predict well, or where groups keep needing corrections: pages of predicted
//! labels then need fewer. A few typical members of a branch are enough to name its class.

use std::collections::BTreeSet;

use super::Planner;
use crate::guide::{Question, Reason};
use crate::project::{Answer, ItemId, Verdict};

pub(super) const SCOUTING_TILES: usize = 8;
/// Groups are given up once they have needed this many corrections each.
const MOST_CORRECTIONS: usize = 2;
/// Scouting ends after this many answers in a row without a new label.
const DRY_ANSWERS: usize = 4;
/// Where names lead, a branch is scouted if it has this many items, and no name fits this share.
const LEAST_SIZE: usize = 6;
const LEAST_UNEXPLAINED: f32 = 0.6;

impl Planner<'_> {
    pub(super) fn is_scouting(&self, answers: &[&Answer]) -> bool {
        let corrected: usize = answers.iter().map(|answer| corrections(answer)).sum();
        self.checks_tags()
            && (self.unexplained.is_some() || corrected > MOST_CORRECTIONS * answers.len())
    }

    /// Whether tiles may have tags of their own. A person whose names predict well is taken to check
    /// those, until they call a page mixed instead.
    pub(super) fn checks_tags(&self) -> bool {
        let has_said_mixed = || self.ledger.answers().any(|it| it.verdict == Verdict::Mixed);
        self.corrects_tiles || (self.unexplained.is_some() && !has_said_mixed())
    }

    /// While a branch is being scouted, pages would tag the rest of its class with other names.
    pub(super) fn hold_back_unexplained(&mut self, on_screen: Option<&Question>) {
        if self.questions.iter().chain(on_screen).any(|question| question.reason == Reason::Group) {
            let items = self.unexplained.into_iter().flat_map(|items| items.iter());
            items.for_each(|item| self.taken[item.index()] = true);
        }
    }

    /// Without names that lead, any branch may.
    pub(super) fn may_hold_a_new_class(&self, members: &[u32]) -> bool {
        let Some(unexplained) = self.unexplained else { return true };
        let items = || members.iter().map(|&point| ItemId(point));
        let is_asked =
            |item: ItemId| self.labeling().get(item).is_some() || self.taken[item.index()];
        let misfits = items().filter(|&item| unexplained.contains(item));
        members.len() >= LEAST_SIZE
            && misfits.count() as f32 >= LEAST_UNEXPLAINED * members.len() as f32
            && !items().any(is_asked)
    }
}

pub(super) fn has_met_most_classes(answers: &[&Answer]) -> bool {
    let (mut met, mut dry) = (BTreeSet::new(), 0);
    answers.iter().any(|answer| {
        if let Verdict::Named { label, .. } = answer.verdict {
            let before = met.len();
            met.extend(answer.own_labels.iter().map(|own| own.1).chain([label]));
            dry = if met.len() > before { 0 } else { dry + 1 };
        }
        dry >= DRY_ANSWERS
    })
}

/// The tiles that were left out or given a label of their own.
pub(super) fn corrections(answer: &Answer) -> usize {
    match &answer.verdict {
        Verdict::Named { left_out, .. } => left_out.len() + answer.own_labels.len(),
        Verdict::Mixed | Verdict::Skipped => 0,
    }
}
