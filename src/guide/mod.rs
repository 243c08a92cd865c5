//! What to ask next: the guided strategy, HCGL and the spot check.

mod atlas;
mod guided;
mod hcgl;
mod history;
mod likeness;
mod question;
mod queue;
mod spot_check;
mod strategy;

use serde::{Deserialize, Serialize};

pub use atlas::Atlas;
pub use hcgl::hcgl_questions;
pub(crate) use question::most_common;
pub use question::{MAX_TILES, Question, Reason, Tile};
pub use queue::Queue;
pub use spot_check::{LabelReport, SpotCheck, SpotReport};
pub use strategy::{Order, Strategy};

use crate::learn::{Predictions, predict};
use crate::project::{ItemId, ItemSet, Ledger};

/// Enough that a fast person does not run out while the next plan is made.
const PLANNED_QUESTIONS: usize = 4;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// What to ask after the question on screen. None means that nothing else is left.
    pub questions: Vec<Question>,
    pub predictions: Predictions,
}

/// Plans questions. A plan depends on the atlas and the log alone.
pub struct Guide {
    atlas: Atlas,
}

impl Guide {
    pub fn new(atlas: Atlas) -> Self {
        Self { atlas }
    }

    pub fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    /// HCGL's groups do not cover every item, so the guided strategy finishes what it leaves.
    pub fn plan(
        &mut self,
        strategy: Strategy,
        ledger: &Ledger,
        on_screen: Option<&Question>,
    ) -> Plan {
        let predictions = predict(self.atlas.embedding(), ledger.labeling());
        let mut questions = match strategy {
            Strategy::Guided => Vec::new(),
            Strategy::Hcgl { order, least_size } => {
                hcgl_questions(&self.atlas, order, least_size, ledger, on_screen)
            }
        };
        if questions.is_empty() {
            questions = guided::questions(&self.atlas, ledger, &predictions, on_screen);
        }
        for question in &mut questions {
            let likeliest =
                question.shown().filter_map(|item| predictions.likeliest(item, ledger.labeling()));
            question.proposal =
                most_common(likeliest.map(|prediction| prediction.label)).map(|common| common.0);
            question.planned_at = Some(ledger.entries().len());
        }
        Plan { questions, predictions }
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
        likeness::unusualness(&self.atlas)
    }

    /// Groups of copies of one picture: saved again, resized, or the next frame.
    pub fn near_duplicates(&self) -> Vec<Vec<ItemId>> {
        likeness::near_duplicates(&self.atlas)
    }
}
