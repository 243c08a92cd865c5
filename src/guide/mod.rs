//! What to ask next: the guided strategy, HCGL and the spot check.

mod atlas;
mod closer_view;
mod copies;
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
mod tuned_view;
mod vague;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use atlas::{Atlas, Extent};
pub use closer_view::{CloserView, CloserViewBuilder};
pub use copies::{find_copies, join_copies};
pub use hcgl::hcgl_questions;
pub(crate) use question::most_common;
pub use question::{MAX_TILES, Question, Reason, Tile};

pub use spot_check::{LabelReport, NextStep, SpotCheck, SpotReport};
pub use strategy::{Order, Strategy};
pub use tuned_view::{TunedFeatures, TunedRows, TunedView};

use crate::learn::{Appraisal, Beliefs, Meaning, Predictions, PromptAxis, Space, held_out};

use crate::project::{ItemId, ItemKind, ItemSet, LabelId, Ledger};

/// Enough that a fast person does not run out while the next plan is made.
const PLANNED_QUESTIONS: usize = 4;

/// What the guide makes of a log.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// What to ask after the question on screen. None means that nothing else is left.
    pub questions: Vec<Question>,
    pub predictions: Predictions,
}

/// Plans questions. A plan depends on the atlas, the meanings and the log alone.
pub struct Guide {
    atlas: Atlas,
    branches: guided::Branches,
    unusualness: Vec<f32>,
    identical_sets: Vec<Vec<ItemId>>,
    kind: ItemKind,
    /// By prompt.
    axes: BTreeMap<String, PromptAxis>,
}

impl Guide {
    /// Prepares to ask about the atlas's items.
    pub fn new(atlas: Atlas) -> Self {
        Self {
            branches: guided::Branches::new(&atlas),
            unusualness: likeness::unusualness(&atlas),
            identical_sets: likeness::large_identical_sets(&atlas),
            kind: ItemKind::Image,
            axes: BTreeMap::new(),
            atlas,
        }
    }

    /// For items that are not whole images.
    pub fn of_kind(self, kind: ItemKind) -> Self {
        Self { kind, ..self }
    }

    /// Lets the labels that have these prompts be predicted by name, if SigLIP has seen any item.
    pub fn add_meanings(&mut self, meanings: &[Meaning]) {
        if let Some(view) = self.atlas.closer_view() {
            let axis = |it: &Meaning| view.axis(&it.features, self.atlas.untuned_share());
            self.axes.extend(meanings.iter().map(|it| (it.prompt.clone(), axis(it))));
        }
    }

    fn space(&self) -> Space<'_> {
        let (points, views) = (self.atlas.embedding(), self.atlas.views());
        let is_of_parts = self.kind.traits().is_pooled;
        Space { points, is_of_parts, neighbours: self.atlas.neighbours(), views, axes: &self.axes }
    }

    /// Whether new tuned features of some labelled items beat the untuned ones alone.
    pub fn appraise(&self, parts: &[TunedRows], ledger: &Ledger) -> Appraisal {
        let described = parts.iter().flat_map(|part| &part.items).copied().collect();
        let candidate = tuned_view::aligned(self.atlas.embedding(), parts);
        Appraisal::new(&self.untuned_space(), Some(candidate.view()), &described, ledger)
    }

    /// How the untuned features alone do on some labelled items.
    pub fn appraise_untuned(&self, items: &ItemSet, ledger: &Ledger) -> Appraisal {
        Appraisal::new(&self.untuned_space(), None, items, ledger)
    }

    fn untuned_space(&self) -> Space<'_> {
        Space { views: self.atlas.untuned_views(), ..self.space() }
    }

    /// Every item, those that SigLIP should see first coming first. Any front part of it is spread
    /// over the whole tree, and is densest where predictions are in doubt.
    pub fn closer_look_order(&self, ledger: &Ledger) -> Vec<ItemId> {
        /// Added to each doubt, since sure items teach what their class looks like.
        const LEAST_NEED: f32 = 0.25;
        let predictions = self.beliefs(ledger).predictions;
        let turn = |(place, &point): (u32, &u32)| {
            // Reversed bits visit the halves, then the quarters, and so on.
            let (item, turn) = (ItemId(point), place.reverse_bits() as f32);
            let is_removed = ledger.labeling().removed().contains(item);
            (
                if is_removed { f32::MAX } else { turn / (LEAST_NEED + predictions.doubt(item)) },
                item,
            )
        };
        let mut turns = Vec::from_iter((0..).zip(self.atlas.tree().leaf_order()).map(turn));
        turns.sort_by(|a, b| a.0.total_cmp(&b.0));
        turns.into_iter().map(|(_, item)| item).collect()
    }

    /// The atlas that it works on.
    pub fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    /// Fits the quick classifier to the log, and gives its opinion of every item.
    pub fn beliefs(&self, ledger: &Ledger) -> Beliefs {
        Beliefs::new(&self.space(), ledger)
    }

    /// The predictions that people would read, had nothing been said of the `hidden` items.
    pub fn predictions_without(&self, hidden: &ItemSet, ledger: &Ledger) -> Predictions {
        Beliefs::without(hidden, &self.space(), ledger).into_shown(ledger)
    }

    /// For each item, the first of the copies of its picture, or itself.
    pub fn first_copies(&self) -> Vec<ItemId> {
        likeness::first_copies(&self.atlas)
    }

    /// What is predicted for a fold's items once all that was said of them is forgotten.
    pub fn held_out(&self, fold: &ItemSet, ledger: &Ledger) -> Vec<(ItemId, LabelId)> {
        held_out::predict(fold, &self.space(), ledger)
    }

    /// [`Self::held_out`] for every fold of the items.
    pub fn cross_validate(&self, items: &ItemSet, ledger: &Ledger) -> BTreeMap<ItemId, LabelId> {
        held_out::folds(items, &self.first_copies())
            .iter()
            .flat_map(|fold| self.held_out(fold, ledger))
            .collect()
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
            questions = guided::questions(self, ledger, &predictions, &beliefs, &vague, on_screen);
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
            let view = self.atlas.closer_view().filter(|_| question.proposal.is_none());
            question.suggested_name =
                view.and_then(|it| it.suggested_name(question)).map(str::to_owned);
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
