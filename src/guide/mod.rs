//! What to ask next: the guided strategy, HCGL and the spot check.

mod atlas;
mod guided;
mod hcgl;
mod history;
mod likeness;
mod proposal;
mod question;

mod spot_check;
mod strategy;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod vague;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use atlas::Atlas;
pub use hcgl::hcgl_questions;
pub(crate) use question::most_common;
pub use question::{MAX_TILES, Question, Reason, Tile};

pub use spot_check::{LabelReport, NextStep, SpotCheck, SpotReport};
pub use strategy::{Order, Strategy};

use crate::learn::{Beliefs, Predictions, held_out};
use crate::project::{ItemId, ItemSet, LabelId, Ledger};

/// Enough that a fast person does not run out while the next plan is made.
const PLANNED_QUESTIONS: usize = 4;

/// What the guide makes of a log.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// What to ask after the question on screen. None means that nothing else is left.
    pub questions: Vec<Question>,
    pub predictions: Predictions,
}

/// Plans questions. A plan depends on the atlas and the log alone.
pub struct Guide {
    atlas: Atlas,
    branches: guided::Branches,
    unusualness: Vec<f32>,
}

impl Guide {
    /// Prepares to ask about the atlas's items.
    pub fn new(atlas: Atlas) -> Self {
        Self {
            branches: guided::Branches::new(&atlas),
            unusualness: likeness::unusualness(&atlas),
            atlas,
        }
    }

    /// The atlas that it works on.
    pub fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    /// Fits the quick classifier to the log, and gives its opinion of every item.
    pub fn beliefs(&self, ledger: &Ledger) -> Beliefs {
        Beliefs::new(self.atlas.embedding(), self.atlas.neighbours(), ledger)
    }

    /// For each item, the first of the copies of its picture, or itself.
    pub fn first_copies(&self) -> Vec<ItemId> {
        likeness::first_copies(&self.atlas)
    }

    /// The items in folds for [`Self::held_out`], with the copies of a picture in one fold.
    pub fn folds(&self, items: &ItemSet) -> Vec<ItemSet> {
        held_out::folds(items, &self.first_copies())
    }

    /// What is predicted for a fold's items once all that was said of them is forgotten.
    pub fn held_out(&self, fold: &ItemSet, ledger: &Ledger) -> Vec<(ItemId, LabelId)> {
        held_out::predict(fold, self.atlas.embedding(), self.atlas.neighbours(), ledger)
    }

    /// [`Self::held_out`] for every fold of the items.
    pub fn cross_validate(&self, items: &ItemSet, ledger: &Ledger) -> BTreeMap<ItemId, LabelId> {
        self.folds(items).iter().flat_map(|fold| self.held_out(fold, ledger)).collect()
    }

    /// HCGL's groups do not cover every item, so the guided strategy finishes what it leaves.
    pub fn plan(&self, strategy: Strategy, ledger: &Ledger, on_screen: Option<&Question>) -> Plan {
        let beliefs = self.beliefs(ledger);
        let vague = vague::vague_items(self.atlas.len(), ledger, &beliefs.predictions);
        let predictions = beliefs.narrowed(&vague);
        let mut questions = match strategy {
            Strategy::Guided => Vec::new(),
            Strategy::Hcgl { order, least_size } => {
                hcgl_questions(&self.atlas, order, least_size, ledger, on_screen)
            }
        };
        if questions.is_empty() {
            questions =
                guided::questions(self, ledger, &predictions, &beliefs.slips, &vague, on_screen);
        }
        for question in &mut questions {
            let chance = |item| {
                let mut prediction = predictions.likeliest(item, ledger.labeling())?;
                if !vague.contains(item) {
                    prediction.confidence = beliefs.trust.confidence(item, prediction.confidence);
                }
                Some(prediction)
            };
            question.proposal = proposal::for_page(
                question,
                chance,
                &self.atlas,
                ledger.labeling(),
                &beliefs.trust,
            );
            question.planned_at = Some(ledger.entries().len());
        }
        Plan { questions, predictions: beliefs.into_shown(ledger) }
    }

    /// A question about any group, such as a branch of the tree. It has no tiles if all the
    /// members are removed.
    pub fn question_about(&self, members: &ItemSet, ledger: &Ledger) -> Question {
        let labeling = ledger.labeling();
        let present = members.iter().filter(|&item| !labeling.removed().contains(item));
        let mut question = self.atlas.question(present, Reason::Chosen);
        let held = most_common(question.shown().filter_map(|item| labeling.label(item)));
        question.proposal =
            held.filter(|held| 2 * held.1 > question.tiles.len()).map(|held| held.0);
        question
    }

    /// The few hundred other items that look most like this one, nearest first.
    pub fn similar_to(&self, item: ItemId) -> Vec<ItemId> {
        likeness::similar_to(&self.atlas, item)
    }

    /// For each item, how far it is from the rest. Only the order has a meaning.
    pub fn unusualness(&self) -> Vec<f32> {
        self.unusualness.clone()
    }

    /// Groups of copies of one picture: saved again, resized, or the next frame.
    pub fn near_duplicates(&self) -> Vec<Vec<ItemId>> {
        likeness::near_duplicates(&self.atlas)
    }
}
