//! A question, with what the person has done to its tiles.

mod answering;
mod pointing;
mod refusing;
mod wording;

use std::collections::BTreeMap;

use super::{Choice, Showing};
use crate::guide::{Question, Reason, Tile};
use crate::project::{
    Answer, Change, ItemId, ItemSet, LabelId, LabelTree, Labeling, Source, Step, Verdict,
};

/// A question on screen, with the person's corrections so far.
#[derive(Debug, Clone, PartialEq)]
pub struct Page {
    question: Question,
    /// Tells this page from every other in its queue, even one with the same tiles.
    serial: u64,
    /// The label of each tile that the question was asked in view of.
    premises: Vec<Option<LabelId>>,
    left_out: ItemSet,
    /// The tiles that the next name goes to.
    marked: ItemSet,
    /// Each is in the log already, so that no label is ever only on screen.
    own_labels: BTreeMap<ItemId, LabelId>,
    /// The tile that keys act on, once the person has pointed at one.
    cursor: Option<usize>,
    /// Whether the person has begun to work on it.
    is_touched: bool,
    /// Whether it is back because its answer was undone.
    is_familiar: bool,
}

/// What a tile will get when its page is answered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TileState {
    /// It takes the page's answer.
    Selected,
    LeftOut,
    /// It has been given a label of its own.
    Named,
}

/// One tile, as it is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TileView {
    pub item: ItemId,
    pub state: TileState,
    pub is_marked: bool,
    /// The label that it has once the page is agreed to, where the main button does not tell.
    pub tag: Option<LabelId>,
    /// The label that was proposed for it, on a page whose tiles differ in that.
    pub run: Option<LabelId>,
    /// The label that its tag would replace, on a page of likely mistakes.
    pub replaces: Option<LabelId>,
}

/// What Enter does, and so what the main button says.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum MainAction {
    Agree(LabelId),
    AgreeToTags,
    NameGroup(Choice),
    /// Names so many tiles, and not the rest.
    NameTiles(Choice, usize),
    /// Nothing, until so many marked tiles get a name.
    AwaitTileName(usize),
    /// Nothing, until the group gets a name.
    AwaitGroupName,
    /// Nothing, since this page takes a name only for the tiles that were clicked.
    AwaitClick,
}

impl Page {
    pub(super) fn new(question: Question, serial: u64, labeling: &Labeling) -> Self {
        Self {
            premises: question.shown().map(|item| premise(&question, item, labeling)).collect(),
            question,
            serial,
            left_out: ItemSet::new(),
            marked: ItemSet::new(),
            own_labels: BTreeMap::new(),
            cursor: None,
            is_touched: false,
            is_familiar: false,
        }
    }

    /// Puts the tiles back as they were when the person gave the answer.
    pub(super) fn restore(&mut self, answer: &Answer, labeling: &Labeling) {
        if let Verdict::Named { left_out, .. } = &answer.verdict {
            self.left_out = left_out.clone();
        }
        let own_labels = answer.own_labels.iter().filter(|own| !self.left_out.contains(own.0));
        self.own_labels = own_labels.copied().collect();
        self.is_familiar = true;
        // An answer holds the tiles' tags and their own labels alike, but only the latter outlast it.
        let named: ItemSet = self
            .question
            .shown()
            .filter(|&item| self.own_label(item, labeling).is_some())
            .collect();
        self.own_labels.retain(|&item, _| named.contains(item));
        if self.question.reason == Reason::Undone {
            let tiles = self.question.tiles.iter_mut().filter(|tile| named.contains(tile.item));
            tiles.for_each(|tile| tile.proposal = None);
        }
    }

    /// What it asks about.
    pub fn question(&self) -> &Question {
        &self.question
    }

    pub(super) fn serial(&self) -> u64 {
        self.serial
    }

    /// The tile that the keyboard is on.
    pub fn cursor(&self) -> Option<usize> {
        self.cursor
    }

    /// Tells this page from others, so that a gesture counts only for the one that was seen.
    pub fn showing(&self) -> Showing {
        // A page that has lost tiles needs a new look.
        let version = self.question.tiles.len() as u64;
        Showing { question: self.serial, version, is_familiar: self.is_familiar }
    }

    /// From now on the page is never swapped for a better one.
    pub fn touch(&mut self) {
        self.is_touched = true;
    }

    /// Whether it belongs to a spot check.
    pub fn is_spot_check(&self) -> bool {
        self.question.reason == Reason::SpotCheck
    }

    /// The proposed label as it is now. There is none if any tile's has been deleted.
    pub fn proposal(&self, labels: &LabelTree) -> Option<LabelId> {
        let mut tags = self.question.tiles.iter().filter_map(|tile| tile.proposal);
        labels
            .current(self.question.proposal?)
            .filter(|_| tags.all(|tag| labels.current(tag).is_some()))
    }

    /// `typed` is what the Label box holds.
    pub fn main_action(&self, typed: Option<Choice>, labeling: &Labeling) -> MainAction {
        let targets = self.targets().len();
        match (typed, self.proposal(labeling.labels())) {
            (Some(choice), _) if targets > 0 => MainAction::NameTiles(choice, targets),
            (Some(_), _) if self.names_clicked_tiles() => MainAction::AwaitClick,
            (Some(choice), _) => MainAction::NameGroup(choice),
            (None, _) if !self.marked.is_empty() => MainAction::AwaitTileName(targets),
            (None, Some(_)) if self.question.is_tagged() => MainAction::AgreeToTags,
            (None, Some(label)) => MainAction::Agree(label),
            (None, None) => MainAction::AwaitGroupName,
        }
    }

    /// `typed` is what the Label box holds. A name for the whole group hides the proposed tags.
    pub fn tiles(&self, typed: Option<Choice>, labeling: &Labeling) -> Vec<TileView> {
        let labels = labeling.labels();
        let is_naming = matches!(self.main_action(typed, labeling), MainAction::NameGroup(_));
        let proposal = self.proposal(labels).filter(|_| !is_naming);
        let targets = self.targets();
        let view = |tile: &Tile| {
            let (item, state) = (tile.item, self.state(tile.item, labeling));
            let proposed = proposal
                .map(|all| tile.proposal.and_then(|own| labels.current(own)).unwrap_or(all));
            let held = labeling.label(item);
            let tag = match state {
                TileState::Selected => proposed.filter(|_| self.question.is_tagged()),
                TileState::Named => held,
                TileState::LeftOut => {
                    held.filter(|&held| proposed.is_some_and(|it| !labels.is_within(held, it)))
                }
            };
            let is_suspect =
                self.question.reason == Reason::Mistake && state == TileState::Selected;
            let replaces = held.filter(|_| is_suspect && tag.is_some());
            let run = proposed.filter(|_| self.question.is_tagged());
            TileView { item, state, is_marked: targets.contains(item), tag, run, replaces }
        };
        self.question.tiles.iter().map(view).collect()
    }

    /// The one label that all the tiles have, on a page of likely mistakes.
    pub fn suspect_label(&self, labels: &LabelTree) -> Option<LabelId> {
        let first = (*self.premises.first()?).filter(|_| self.question.reason == Reason::Mistake);
        labels.current(first.filter(|_| self.premises.iter().all(|&it| it == first))?)
    }

    /// How many of the unseen members would get the label that Enter gives, or else a new one.
    pub fn heirs(&self, typed: Option<&Choice>, labeling: &Labeling) -> usize {
        let labels = labeling.labels();
        let label = match typed {
            Some(Choice::Picked(label)) => Some(*label),
            Some(Choice::Typed(name)) => labels.find(name),
            None => self.proposal(labels),
        };
        let agrees = |own| label.is_some_and(|label| labels.is_within(own, label));
        let mut own_labels =
            self.question.shown().filter_map(|item| self.own_label(item, labeling));
        if !self.left_out.is_empty() || !own_labels.all(agrees) {
            return 0;
        }
        labeling.heirs(&self.question.unseen, label, self.question.size())
    }

    /// Whether the person has a claim on it, so that no plan may replace it.
    pub fn is_pinned(&self) -> bool {
        self.is_touched || self.question.planned_at.is_none()
    }

    /// A tile that is given a label by itself, here or in another view, is spared the page's answer.
    pub(super) fn adopt_labels(&mut self, step: &Step) {
        for change in &step.changes {
            let Change::Assign { items, label, source: Source::Seen } = change else { continue };
            for item in Vec::from_iter(self.question.shown().filter(|&item| items.contains(item))) {
                self.give_own_label(item, *label);
            }
        }
    }

    /// Whether there is still a reason to ask the question.
    pub(super) fn holds(&self, labeling: &Labeling) -> bool {
        let (labels, question) = (labeling.labels(), &self.question);
        let stands = |(item, asked): (ItemId, &Option<LabelId>)| {
            let is_unchanged =
                premise(question, item, labeling) == asked.and_then(|it| labels.current(it));
            !labeling.removed().contains(item)
                && (is_unchanged || self.own_labels.contains_key(&item))
        };
        let open =
            || question.tiles.iter().filter(|it| self.state(it.item, labeling) != TileState::Named);
        let has_its_reason = match question.reason {
            Reason::SpotCheck => self.proposal(labels).is_some(),
            Reason::Undone => true,
            Reason::Refine => {
                let parents = labels.parents();
                open().any(|tile| labeling.label(tile.item).is_none_or(|it| parents.contains(&it)))
            }
            Reason::Mistake => self.proposal(labels).is_some_and(|all| {
                open().any(|tile| {
                    labeling.label(tile.item) != labels.current(tile.proposal.unwrap_or(all))
                })
            }),
            _ => open().next().is_some(),
        };
        has_its_reason && question.shown().zip(&self.premises).all(stands)
    }

    fn state(&self, item: ItemId, labeling: &Labeling) -> TileState {
        match self.own_label(item, labeling) {
            _ if self.left_out.contains(item) => TileState::LeftOut,
            Some(_) => TileState::Named,
            None => TileState::Selected,
        }
    }

    /// The label that the tile was given by itself, unless that has been undone since.
    fn own_label(&self, item: ItemId, labeling: &Labeling) -> Option<LabelId> {
        let given = labeling.labels().current(*self.own_labels.get(&item)?)?;
        let held = labeling.get(item).filter(|it| labeling.labels().is_within(it.label, given))?;
        match held.source {
            Source::Seen => Some(held.label),
            // "Car" does not replace an inherited "sedan", but it is what the person said.
            _ => (held.label != given).then_some(given),
        }
    }

    fn give_own_label(&mut self, item: ItemId, label: LabelId) {
        self.left_out.remove(item);
        self.marked.remove(item);
        self.own_labels.insert(item, label);
        self.touch();
    }

    /// Whether the page is there to check each tile's own tag, so that no name is meant for them all.
    pub fn names_clicked_tiles(&self) -> bool {
        self.is_spot_check()
            || (self.question.reason == Reason::Mistake && self.question.is_tagged())
    }

    /// The tiles that a name would go to in place of the group.
    fn targets(&self) -> &ItemSet {
        if self.names_clicked_tiles() && self.marked.is_empty() {
            &self.left_out
        } else {
            &self.marked
        }
    }
}

/// The label that would make the question another one if it changed. Inherited labels come and go
/// with every answer, and matter only where the question is which kind of them a tile is.
fn premise(question: &Question, item: ItemId, labeling: &Labeling) -> Option<LabelId> {
    let held = labeling.get(item)?;
    (held.source.is_vouched_for() || question.reason == Reason::Refine).then_some(held.label)
}
