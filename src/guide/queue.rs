//! The questions that wait for the person, so that an answer never waits for a plan.

use std::collections::VecDeque;

use super::Question;
use crate::project::{Action, Change, ItemSet, Ledger};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Queue {
    questions: VecDeque<Question>,
}

impl Queue {
    /// The question on screen.
    pub fn current(&self) -> Option<&Question> {
        self.questions.front()
    }

    pub fn upcoming(&self) -> impl Iterator<Item = &Question> {
        self.questions.iter().skip(1)
    }

    /// The questions that a strategy chose, which [`Self::refill`] takes back.
    pub fn planned(&self) -> Vec<Question> {
        self.questions.iter().filter(|question| question.planned_at.is_some()).cloned().collect()
    }

    /// Drops the current question, and every other that the log has made stale.
    pub fn advance(&mut self, ledger: &Ledger) {
        self.questions.pop_front();
        self.questions.retain(|question| !is_stale(question, ledger));
        self.follow_labels(ledger);
    }

    /// Replaces the planned questions, but not the one on screen or those that the person asked
    /// for. The plan may be several answers old.
    pub fn refill(&mut self, questions: Vec<Question>, ledger: &Ledger) {
        let current = self.questions.pop_front();
        self.questions.retain(|question| question.planned_at.is_none());
        current.into_iter().for_each(|question| self.interject(question));

        let mut taken = ItemSet::new();
        self.questions.iter().for_each(|question| taken.add_all(&question.members()));
        let is_fresh =
            |question: &Question| !is_stale(question, ledger) && !repeats(question, &taken);
        self.questions.extend(questions.into_iter().filter(is_fresh));
        self.follow_labels(ledger);
    }

    /// Puts a question on screen, ahead of all others.
    pub fn interject(&mut self, question: Question) {
        self.questions.push_front(question);
    }

    pub fn clear(&mut self) {
        self.questions.clear();
    }

    /// A proposed label may have been merged or deleted since.
    fn follow_labels(&mut self, ledger: &Ledger) {
        for question in &mut self.questions {
            let own = question.tiles.iter_mut().map(|tile| &mut tile.proposal);
            for proposal in own.chain([&mut question.proposal]) {
                *proposal = proposal.and_then(|label| ledger.labels().current(label));
            }
        }
    }
}

/// Whether the person has dealt with the question's items since it was planned.
fn is_stale(question: &Question, ledger: &Ledger) -> bool {
    let Some(planned_at) = question.planned_at else { return false };
    let mut touched = ItemSet::new();
    for entry in ledger.entries().iter().skip(planned_at) {
        let Action::Do(step) = &entry.action else { continue };
        for change in &step.changes {
            match change {
                Change::Answer(answer) => touched.add_all(&answer.members()),
                Change::Assign { items, .. }
                | Change::Unlabel { items }
                | Change::Remove { items } => {
                    touched.add_all(items);
                }
                _ => {}
            }
        }
    }
    repeats(question, &touched)
}

fn repeats(question: &Question, items: &ItemSet) -> bool {
    question.shown().any(|item| items.contains(item))
}
