//! Looks for rare things in a collection that is nearly all of one label.

use super::Planner;
use crate::guide::history::AskingStatus;
use crate::guide::{MAX_TILES, Reason, most_common};
use crate::project::{Answer, ItemId, LabelId, Verdict};

/// The share of the collection from which a label is searched for strays before all else.
const DOMINANT_SHARE: f32 = 0.9;
/// The search ends after this many pages in a row without a stray.
const DRY_PAGES: usize = 5;

impl Planner<'_> {
    /// Pages of the most unusual items and of those most like the strays found so far.
    pub(super) fn ask_strays(&mut self, unusualness: &[f32]) {
        let Some(label) = self.dominant_label() else { return };
        let has_strays = self.labeling().labelled().any(|(_, held)| held.label != label);
        let doubtful = self
            .waiting(AskingStatus::Open, |item| self.histories[item.index()].mixed_size.is_none());
        let mut unusual = doubtful.clone();
        unusual.sort_by(|a, b| unusualness[b.index()].total_cmp(&unusualness[a.index()]));
        while !self.is_full() {
            let is_free = |item: &&ItemId| !self.taken[item.index()];
            let alike = if has_strays { MAX_TILES / 2 } else { 0 };
            let mut page: Vec<ItemId> =
                doubtful.iter().filter(is_free).take(alike).copied().collect();
            let odd: Vec<&ItemId> = unusual
                .iter()
                .filter(is_free)
                .filter(|item| !page.contains(item))
                .take(MAX_TILES - page.len())
                .collect();
            page.extend(odd);
            if page.is_empty() {
                break;
            }
            self.ask(self.atlas.question(page, Reason::Unusual));
        }
    }

    /// The label of nearly everything, as long as searching it still pays.
    fn dominant_label(&self) -> Option<LabelId> {
        let labels = self.ledger.labels();
        let (label, count) =
            most_common(self.atlas.items().filter_map(|item| self.proposal(item)))?;
        let is_clean = |answer: &Answer| answer.inherited_label(labels) == Some(label);
        let names_it = |answer: &&Answer| matches!(answer.verdict, Verdict::Named { label: named, .. } if labels.current(named) == Some(label));
        let pages: Vec<&Answer> = self
            .ledger
            .answers()
            .filter(|answer| answer.unseen.is_empty() && answer.shown.len() == MAX_TILES)
            .collect();
        let has_run_dry =
            pages.windows(DRY_PAGES).any(|run| run.iter().all(|answer| is_clean(answer)));
        let named = self.ledger.answers().filter(names_it).count();
        let unnamed = self
            .ledger
            .answers()
            .filter(|answer| !matches!(answer.verdict, Verdict::Named { .. }))
            .count();
        let dominates =
            count as f32 >= DOMINANT_SHARE * self.atlas.len() as f32 && named >= 2 && unnamed == 0;
        (dominates && !has_run_dry).then_some(label)
    }
}
