//! Asks about imported labels that look wrong, gathered by what they look like instead.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Planner;
use crate::guide::{Question, Reason};
use crate::project::{ItemId, LabelId, Source};

/// A suspect is asked about from this chance that its suggestion is right. Review lists the rest.
const LEAST_CHANCE: f32 = 0.6;
/// So many with one label that look like one other get a page of their own.
const LEAST_RUN: usize = 4;

impl Planner<'_> {
    /// Each suspect is asked about once, or until a page that holds it is no longer called mixed.
    pub(super) fn ask_mistakes(&mut self) {
        let labeling = self.ledger.labeling();
        let mut runs: BTreeMap<(Option<LabelId>, LabelId), Vec<ItemId>> = BTreeMap::new();
        let is_likely = |&item: &ItemId| {
            let confidence =
                self.predictions.likeliest(item, labeling).map_or(0.0, |it| it.confidence);
            confidence * self.predictions.doubt(item) >= LEAST_CHANCE
        };
        for item in self.predictions.likely_mistakes(labeling).into_iter().filter(is_likely) {
            let is_new = self.atlas.covers(item)
                && self.histories[item.index()].is_unanswered()
                && !self.taken[item.index()];
            let is_imported = labeling.source(item) == Some(Source::Imported);
            if let Some(suggestion) =
                self.predictions.suggestion(item, labeling).filter(|_| is_new && is_imported)
            {
                runs.entry((labeling.label(item), suggestion)).or_default().push(item);
            }
        }
        let mut runs = Vec::from_iter(runs.into_values());
        runs.sort_by_key(|run| Reverse(run.len()));
        let short = runs.split_off(runs.partition_point(|run| run.len() >= LEAST_RUN));
        for mut items in runs.into_iter().chain([short.concat()]) {
            while !self.is_full() && !items.is_empty() {
                let tag = |item| Some((item, self.predictions.suggestion(item, labeling)?));
                let tiles =
                    Vec::from_iter(self.pageful(items.iter().copied()).into_iter().filter_map(tag));
                self.ask(Question::proposing(&tiles, Reason::Mistake));
                items.retain(|item| !self.taken[item.index()]);
            }
        }
    }
}
