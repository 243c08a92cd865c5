//! The guided strategy. Each kind of question takes the places in the plan that those before it
//! leave, so there are no phases to keep track of.

mod branches;
mod groups;
mod identical;
mod mistakes;
mod pages;
mod scouting;
mod slips;
mod strays;

pub(super) use branches::Branches;

use super::history::{AskingStatus, History, histories};
use super::{Atlas, Guide, PLANNED_QUESTIONS, Question, Reason};
use crate::learn::{Beliefs, Predictions, corrects_tiles};
use crate::project::{ItemId, ItemSet, LabelId, Labeling, Ledger};

pub(super) fn questions(
    guide: &Guide,
    ledger: &Ledger,
    predictions: &Predictions,
    beliefs: &Beliefs,
    vague: &ItemSet,
    on_screen: Option<&Question>,
) -> Vec<Question> {
    let atlas = &guide.atlas;
    let mut planner = Planner {
        atlas,
        ledger,
        predictions,
        vague,
        histories: histories(atlas.len(), ledger),
        corrects_tiles: corrects_tiles(ledger),
        unexplained: beliefs.unexplained.as_ref(),
        taken: vec![false; atlas.len()],
        questions: Vec::new(),
    };
    on_screen.into_iter().for_each(|question| planner.take(question));

    planner.ask_again(&beliefs.slips);
    planner.ask_mistakes();
    planner.ask_suspects();
    planner.ask_identical(&guide.identical_sets);
    planner.ask_strays(&guide.unusualness);
    planner.ask_groups(&guide.branches, on_screen);
    planner.hold_back_unexplained(on_screen);
    planner.ask_sure_groups();
    planner.ask_doubtful();
    planner.ask_kinds();
    planner.ask_pages(planner.waiting(AskingStatus::Open, |_| true), Reason::Confirm);
    planner.ask_pages(planner.waiting(AskingStatus::Passed, |_| true), Reason::Leftover);
    planner.questions
}

/// One plan in the making.
struct Planner<'a> {
    atlas: &'a Atlas,
    ledger: &'a Ledger,
    predictions: &'a Predictions,
    /// The items to ask the kind of. Their predictions and doubts are about that kind.
    vague: &'a ItemSet,
    histories: Vec<History>,
    corrects_tiles: bool,
    /// The items that no name fits, if the names predict well enough to lead the way.
    unexplained: Option<&'a ItemSet>,
    /// Whether each item is on screen or in a planned question.
    taken: Vec<bool>,
    questions: Vec<Question>,
}

impl Planner<'_> {
    fn labeling(&self) -> &Labeling {
        self.ledger.labeling()
    }

    fn proposal(&self, item: ItemId) -> Option<LabelId> {
        self.predictions.likeliest(item, self.labeling()).map(|prediction| prediction.label)
    }

    fn is_full(&self) -> bool {
        self.questions.len() >= PLANNED_QUESTIONS
    }

    fn take(&mut self, question: &Question) {
        for item in question.members().iter().filter(|&item| self.atlas.covers(item)) {
            self.taken[item.index()] = true;
        }
    }

    fn ask(&mut self, question: Question) {
        self.take(&question);
        self.questions.push(question);
    }
}
