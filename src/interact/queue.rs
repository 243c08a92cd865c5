//! The questions that wait for the person, so that an answer never waits for a plan.

use std::collections::VecDeque;

use super::Page;
use crate::guide::{Question, SpotCheck};
use crate::project::{Action, Answer, Change, ItemSet, Ledger};

/// The page on screen, and those that are planned to follow.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Queue {
    pages: VecDeque<Page>,
    pages_made: u64,
    /// The last spot check. It outlives its pages, since undo may bring one back.
    spot_check: Option<SpotCheck>,
    is_checking: bool,
}

impl Queue {
    /// The page on screen.
    pub fn page(&self) -> Option<&Page> {
        self.pages.front()
    }

    /// The page on screen, to act on.
    pub fn page_mut(&mut self) -> Option<&mut Page> {
        self.pages.front_mut()
    }

    /// The question on screen.
    pub fn current(&self) -> Option<&Question> {
        self.page().map(Page::question)
    }

    /// The questions after the one on screen.
    pub fn upcoming(&self) -> impl Iterator<Item = &Question> {
        self.pages.iter().skip(1).map(Page::question)
    }

    /// The questions that a strategy chose, which [`Self::refill`] takes back.
    pub fn planned(&self) -> Vec<Question> {
        self.pages
            .iter()
            .map(Page::question)
            .filter(|it| it.planned_at.is_some())
            .cloned()
            .collect()
    }

    /// Takes in the log's last entry. An answered page goes, one whose answer was taken back
    /// returns, and so that no question outlives its reason, all are checked again.
    pub fn follow(&mut self, ledger: &Ledger) {
        let is_undo = ledger.entries().last().is_some_and(|entry| entry.action == Action::Undo);
        let step = if is_undo { ledger.next_to_redo() } else { ledger.steps().next_back() };
        let Some(step) = step else { return };
        let on_screen = self.page().map(Page::serial);
        let is_claimed = |page: &Page| Some(page.serial()) == on_screen || page.is_pinned();
        self.pages.retain(|page| is_claimed(page) || !is_stale(page.question(), ledger));
        if !is_undo {
            self.pages
                .retain(|page| !step.answers().any(|answer| answers(answer, page.question())));
            self.pages.iter_mut().for_each(|page| page.adopt_labels(step));
        }
        self.pages.retain(|page| page.holds(ledger.labeling()));
        if let Some(answer) = step.answers().next().filter(|_| is_undo) {
            self.ask_again(answer, ledger);
        }
    }

    /// Replaces the planned questions, but not the one on screen or those that the person asked
    /// for or has worked on. The plan may be several answers old.
    pub fn refill(&mut self, questions: Vec<Question>, ledger: &Ledger) {
        let on_screen = self.page().map(Page::serial);
        self.pages.retain(|page| Some(page.serial()) == on_screen || page.is_pinned());
        let mut taken = ItemSet::new();
        self.pages.iter().for_each(|page| taken.add_all(&page.question().members()));
        for question in
            questions.into_iter().filter(|it| !is_stale(it, ledger) && !repeats(it, &taken))
        {
            let page = self.new_page(question, ledger);
            self.pages.extend(page.holds(ledger.labeling()).then_some(page));
        }
    }

    /// Puts a question on screen, ahead of all others.
    pub fn interject(&mut self, question: Question, ledger: &Ledger) {
        let page = self.new_page(question, ledger);
        self.pages.push_front(page);
    }

    /// Drops the pages that a plan made, unless the person has worked on them.
    pub fn drop_planned(&mut self) {
        self.pages.retain(Page::is_pinned);
    }

    /// Drops every page.
    pub fn clear(&mut self) {
        self.stop_spot_check();
        self.pages.clear();
    }

    /// Puts the check's pages first, in place of any earlier check's.
    pub fn start_spot_check(&mut self, check: SpotCheck, ledger: &Ledger) {
        self.stop_spot_check();
        check.questions().into_iter().rev().for_each(|question| self.interject(question, ledger));
        (self.spot_check, self.is_checking) = (Some(check), true);
    }

    /// Drops the spot check's pages.
    pub fn stop_spot_check(&mut self) {
        self.pages.retain(|page| !page.is_spot_check());
        (self.spot_check, self.is_checking) = (None, false);
    }

    /// How many pages of the spot check are yet to be answered.
    pub fn spot_check_pages(&self) -> usize {
        self.pages.iter().filter(|page| page.is_spot_check()).count()
    }

    /// The spot check, once each time that its last page goes.
    pub fn take_finished_spot_check(&mut self) -> Option<SpotCheck> {
        let has_finished = self.is_checking && self.spot_check_pages() == 0;
        self.is_checking &= !has_finished;
        self.spot_check.as_ref().filter(|_| has_finished).cloned()
    }

    fn ask_again(&mut self, answer: &Answer, ledger: &Ledger) {
        let mut checked = self.spot_check.iter().flat_map(SpotCheck::questions);
        let mut checked =
            checked.find(|it| answer.is_about(it.shown(), ledger.labeling().removed()));
        checked.iter_mut().for_each(|it| it.tiles.retain(|tile| answer.shown.contains(&tile.item)));
        self.is_checking |= checked.is_some();
        let mut page =
            self.new_page(checked.unwrap_or_else(|| Question::from_answer(answer)), ledger);
        page.restore(answer, ledger.labeling());
        self.pages.push_front(page);
    }

    fn new_page(&mut self, question: Question, ledger: &Ledger) -> Page {
        self.pages_made += 1;
        Page::new(question, self.pages_made, ledger.labeling())
    }
}

fn answers(answer: &Answer, question: &Question) -> bool {
    question.shown().eq(answer.shown.iter().copied())
}

/// Whether the person has dealt with the question's items, or gone back, since it was planned.
fn is_stale(question: &Question, ledger: &Ledger) -> bool {
    let Some(planned_at) = question.planned_at else { return false };
    let mut touched = ItemSet::new();
    for entry in ledger.entries().iter().skip(planned_at) {
        let Action::Do(step) = &entry.action else { return true };
        for change in &step.changes {
            match change {
                Change::Answer(answer) => touched.add_all(&answer.members()),
                Change::Assign { items, .. }
                | Change::Unlabel { items }
                | Change::Clear { items }
                | Change::Remove { items } => touched.add_all(items),
                _ => {}
            }
        }
    }
    repeats(question, &touched)
}

fn repeats(question: &Question, items: &ItemSet) -> bool {
    question.shown().any(|item| items.contains(item))
}
