//! Gathers items by the label that they probably have.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Planner;
use crate::guide::history::AskingStatus;
use crate::guide::{MAX_TILES, Question, Reason};
use crate::project::{ItemId, LabelId};

/// The doubt below which an item is sure, and that from which it is doubtful.
const SURE: f32 = 0.03;
const DOUBTFUL: f32 = 0.15;
const LEAST_SURE_GROUP: usize = 3 * MAX_TILES;
/// How far down the waiting items a page looks for ones that share a label.
const WINDOW: usize = 6 * MAX_TILES;
/// So many of one label get a page of their own.
const LEAST_RUN: usize = 24;

impl Planner<'_> {
    /// Groups of unlabelled items so surely of one label that the unseen ones may inherit it.
    pub(super) fn ask_sure_groups(&mut self) {
        let mut sure = self.waiting(AskingStatus::Open, |item| {
            self.predictions.doubt(item) < SURE && self.labeling().get(item).is_none()
        });
        sure.reverse();
        for (_, mut members) in self.by_label(&sure) {
            let mut limit = usize::MAX;
            let fitting = members.iter().enumerate().take_while(|&(place, item)| {
                limit = limit.min(self.histories[item.index()].group_limit);
                place < limit
            });
            members.truncate(fitting.count());
            if members.len() >= LEAST_SURE_GROUP && !self.is_full() {
                self.ask(self.atlas.question(members, Reason::Confirm));
            }
        }
    }

    /// The doubtful items have to be seen in any case. The surest of them go first: their pages
    /// are the calmest, and the hardest items get the best classifier.
    pub(super) fn ask_doubtful(&mut self) {
        let mut doubtful =
            self.waiting(AskingStatus::Open, |item| self.predictions.doubt(item) >= DOUBTFUL);
        if doubtful.len() >= MAX_TILES {
            doubtful.reverse();
            self.ask_pages(doubtful, Reason::Doubtful);
        }
    }

    /// Pages that ask which kind of one coarse label their tiles are, the surest first.
    pub(super) fn ask_kinds(&mut self) {
        if self.vague.is_empty() {
            return;
        }
        let vague = self.by_doubt(|item| {
            self.vague.contains(item) && !self.histories[item.index()].is_given_up()
        });
        let mut families: BTreeMap<Option<LabelId>, Vec<ItemId>> = BTreeMap::new();
        for item in vague.into_iter().rev() {
            families.entry(self.labeling().label(item)).or_default().push(item);
        }
        families.into_values().for_each(|items| self.ask_pages(items, Reason::Refine));
    }

    /// Items of this standing, apart from the vague ones, most doubtful first.
    pub(super) fn waiting(
        &self,
        standing: AskingStatus,
        wanted: impl Fn(ItemId) -> bool,
    ) -> Vec<ItemId> {
        self.by_doubt(|item| {
            self.histories[item.index()].standing == standing
                && !self.vague.contains(item)
                && wanted(item)
        })
    }

    /// The wanted items that are in no question yet, most doubtful first.
    fn by_doubt(&self, wanted: impl Fn(ItemId) -> bool) -> Vec<ItemId> {
        if self.is_full() {
            return Vec::new();
        }
        // Where doubts are equal, as before the first label, the tree keeps like with like.
        let mut items: Vec<ItemId> =
            (self.atlas.tree().leaf_order().iter().map(|&point| ItemId(point)))
                .filter(|&item| !self.taken[item.index()] && wanted(item))
                .collect();
        items.sort_by(|&a, &b| self.predictions.doubt(b).total_cmp(&self.predictions.doubt(a)));
        items
    }

    /// Fills the plan with pages from near the front of `items`.
    pub(super) fn ask_pages(&mut self, mut items: Vec<ItemId>, reason: Reason) {
        while !self.is_full() && !items.is_empty() {
            let window = &items[..items.len().min(WINDOW)];
            let runs = self.by_label(window);
            let (label, run) = &runs[0];
            let page = if run.len() >= LEAST_RUN
                || !self.checks_tags()
                || runs.iter().any(|run| run.0.is_none())
            {
                let alike = items.iter().copied().filter(|&item| self.proposal(item) == *label);
                self.atlas.question(self.pageful(alike), reason)
            } else {
                // Too few of any one label to be worth an answer, so the labels share a page.
                let page = self.pageful(runs.into_iter().flat_map(|run| run.1));
                let tiles: Vec<_> = page
                    .into_iter()
                    .filter_map(|item| Some((item, self.proposal(item)?)))
                    .collect();
                Question::proposing(&tiles, reason)
            };
            self.ask(page);
            items.retain(|item| !self.taken[item.index()]);
        }
    }

    /// As many of the items as fit on a page. One that was on a mixed page needs a smaller one.
    pub(super) fn pageful(&self, items: impl Iterator<Item = ItemId>) -> Vec<ItemId> {
        let room = |item: ItemId| {
            let history = self.histories[item.index()];
            let halved = history
                .mixed_size
                .filter(|_| !self.corrects_tiles || history.mixed_size <= Some(MAX_TILES));
            halved.map_or(MAX_TILES, |size| (size / 2).clamp(1, MAX_TILES))
        };
        let mut items = items.peekable();
        let size = items.peek().map_or(0, |&first| room(first));
        items.filter(|&item| room(item) >= size).take(size).collect()
    }

    /// The items of each proposed label, in their order, the most numerous label first.
    fn by_label(&self, items: &[ItemId]) -> Vec<(Option<LabelId>, Vec<ItemId>)> {
        let mut runs: BTreeMap<Option<LabelId>, Vec<ItemId>> = BTreeMap::new();
        items.iter().for_each(|&item| runs.entry(self.proposal(item)).or_default().push(item));
        let mut runs = Vec::from_iter(runs);
        runs.sort_by_key(|run| Reverse(run.1.len()));
        runs
    }
}
