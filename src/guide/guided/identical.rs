//! Asks once about many items that are all the same picture, such as frames with the lens cap on.

use super::Planner;
use crate::guide::history::AskingStatus;
use crate::guide::{MAX_TILES, Question, Reason};
use crate::project::{ItemId, Source};

impl Planner<'_> {
    /// A set is one question however large it is, and what inherits from that is not shown again.
    pub(super) fn ask_identical(&mut self, sets: &[Vec<ItemId>]) {
        for set in sets {
            let held = |item: &ItemId| self.ledger.labeling().get(*item);
            let mut seen = set.iter().filter_map(held).filter(|it| it.source == Source::Seen);
            let first = seen.next().map(|it| it.label);
            if seen.any(|other| Some(other.label) != first) {
                // The person sees a difference that the network does not.
                continue;
            }
            let is_open = |item: &&ItemId| {
                let history = self.histories[item.index()];
                history.standing == AskingStatus::Open && !self.taken[item.index()]
            };
            let (heirs, mut unlabelled): (Vec<ItemId>, Vec<ItemId>) =
                set.iter().filter(is_open).partition(|item| held(item).is_some());
            let is_settled = |item: &ItemId| {
                held(item).map(|it| it.label) == first && !self.vague.contains(*item)
            };
            let settled = Vec::from_iter(heirs.into_iter().filter(is_settled));
            unlabelled.retain(|item| self.histories[item.index()].group_limit == usize::MAX);

            settled.into_iter().for_each(|item| self.taken[item.index()] = true);
            if unlabelled.len() > MAX_TILES && !self.is_full() {
                self.ask(Question::sampling(&unlabelled, Reason::Group));
            }
        }
    }
}
