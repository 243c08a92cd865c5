//! Shows once more what seems to have been named by mistake.

use super::Planner;
use crate::guide::history::AskingStatus;
use crate::guide::{MAX_TILES, Question, Reason};
use crate::project::{ItemId, ItemSet};

/// The doubt from which a label that the person saw is worth a second look.
const SUSPECT: f32 = 0.3;
/// Fewer suspects than this wait for others.
const LEAST_SUSPECTS: usize = MAX_TILES / 2;

impl Planner<'_> {
    /// Each group whose label is at odds with all other answers.
    pub(super) fn ask_again(&mut self, slips: &[ItemSet]) {
        for members in slips {
            let is_new = |item: ItemId| {
                let history = self.histories[item.index()];
                let is_askable =
                    matches!(history.standing, AskingStatus::Open | AskingStatus::Seen);
                is_askable
                    && history.looks <= 1
                    && history.mixed_size.is_none_or(|size| size > members.len())
                    && !self.taken[item.index()]
            };
            // Small groups that were named by a bare majority often look wrong, and are not.
            let least = if self.corrects_tiles { 0 } else { MAX_TILES / 2 };
            if !self.is_full() && members.len() >= least && members.iter().all(is_new) {
                self.ask(self.atlas.question(members.iter(), Reason::Recheck));
            }
        }
    }

    /// A page of single suspects. Each is tagged with the label that it has, so only a real slip
    /// costs the person anything.
    pub(super) fn ask_suspects(&mut self) {
        if !self.corrects_tiles {
            return;
        }

        let suspects = self.waiting(AskingStatus::Seen, |item| {
            let history = self.histories[item.index()];
            let was_refused = history.mixed_size.is_some_and(|size| size <= MAX_TILES);
            history.looks <= 1 && !was_refused && self.predictions.doubt(item) >= SUSPECT
        });
        if suspects.len() >= LEAST_SUSPECTS {
            let held = |&item: &ItemId| Some((item, self.labeling().label(item)?));
            let mut tiles = Vec::from_iter(suspects.iter().take(MAX_TILES).filter_map(held));
            tiles.sort_by_key(|tile| tile.1);
            self.ask(Question::proposing(&tiles, Reason::Recheck));
        }
    }
}
