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
/// Misfiled images that make up this share of their label weaken the very doubt that would find
/// them. Such a run is asked about whole, if it looks this surely like the other label.
const LARGE_RUN_SHARE: f32 = 0.1;
const LARGE_RUN_CONFIDENCE: f32 = 0.8;

impl Planner<'_> {
    /// Each suspect is asked about once, or until a page that holds it is no longer called mixed.
    pub(super) fn ask_mistakes(&mut self) {
        let (labeling, mut runs) = (self.ledger.labeling(), self.suspect_runs());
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

    /// The imported labels to ask about, by what they are and what they look like. The most doubtful
    /// of each run come first.
    fn suspect_runs(&self) -> Vec<Vec<ItemId>> {
        let (labeling, predictions) = (self.ledger.labeling(), self.predictions);
        let mut label_sizes: BTreeMap<LabelId, usize> = BTreeMap::new();
        let mut disputes: BTreeMap<(LabelId, LabelId), Vec<ItemId>> = BTreeMap::new();
        for (item, held) in labeling.labelled() {
            *label_sizes.entry(held.label).or_default() += 1;
            let is_open = held.source == Source::Imported
                && self.atlas.covers(item)
                && self.histories[item.index()].is_unanswered()
                && !self.taken[item.index()];
            if let Some(suggestion) = predictions.suggestion(item, labeling).filter(|_| is_open) {
                disputes.entry((held.label, suggestion)).or_default().push(item);
            }
        }
        let confidence =
            |item| predictions.likeliest(item, labeling).map_or(0.0, |it| it.confidence);
        let is_sure = |item| confidence(item) >= LARGE_RUN_CONFIDENCE;
        let suspects = |((label, _), mut run): ((LabelId, _), Vec<ItemId>)| {
            let sure = run.iter().filter(|&&item| is_sure(item)).count();
            let is_large =
                sure >= LEAST_RUN && sure as f32 >= LARGE_RUN_SHARE * label_sizes[&label] as f32;
            run.retain(|&item| {
                (is_large && is_sure(item))
                    || confidence(item) * predictions.doubt(item) >= LEAST_CHANCE
            });
            run.sort_by(|&a, &b| predictions.doubt(b).total_cmp(&predictions.doubt(a)));
            run
        };
        disputes.into_iter().map(suspects).collect()
    }
}
