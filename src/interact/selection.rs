//! The selected tiles of the Review view, and what can be done to them.

use std::collections::BTreeMap;
use std::ops::Range;

use super::reaction::StepEffect;
use super::{Choice, Command, Reaction, Situation};
use crate::present::duplicates::Duplicates;
use crate::present::review::{Standing, shown_labels, taking_off};
use crate::present::sheet::rectangle;
use crate::project::{Change, Edit, ItemId, ItemSet, LabelError, LabelId, Source};

/// The grid of the Review view.
#[derive(Debug, Clone)]
pub struct Listed<'a> {
    pub items: &'a [ItemId],
    pub columns: usize,
    /// The places that are on screen.
    pub visible: Range<usize>,
}

/// The items that are selected in the Review view.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Selection {
    items: ItemSet,
    cursor: Option<usize>,
    /// Only what has been on screen can count as seen: each such item, with what it last showed.
    drawn: BTreeMap<ItemId, Shown>,
    /// Where a drag began, and what was selected then.
    drag: Option<(usize, ItemSet)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Shown {
    label: Option<LabelId>,
    suggestion: Option<LabelId>,
}

impl Shown {
    fn of(item: ItemId, situation: Situation) -> Self {
        let (labeling, predictions) = (situation.labeling(), situation.predictions);
        Self {
            label: Standing::of(item, labeling, predictions).1,
            suggestion: predictions.suggestion(item, labeling),
        }
    }
}

impl Listed<'_> {
    fn at(&self, places: impl IntoIterator<Item = usize>) -> impl Iterator<Item = ItemId> {
        places.into_iter().filter_map(|place| self.items.get(place).copied())
    }
}

impl Selection {
    /// Those that are selected.
    pub fn items(&self) -> &ItemSet {
        &self.items
    }

    /// The place in the list that the keyboard is on.
    pub fn cursor(&self) -> Option<usize> {
        self.cursor
    }

    /// Selects nothing, and drops the cursor.
    pub fn clear(&mut self) {
        (self.items, self.cursor) = (ItemSet::new(), None);
    }

    /// Selects just these.
    pub fn select(&mut self, items: ItemSet) {
        self.items = items;
    }

    /// To be called whenever the visible tiles are drawn.
    pub fn note_drawn(&mut self, listed: &Listed, situation: Situation) {
        self.drawn.extend(
            listed.at(listed.visible.clone()).map(|item| (item, Shown::of(item, situation))),
        );
    }

    /// What has left the list is no longer selected.
    pub fn follow(&mut self, listed: &[ItemId]) {
        if !self.items.is_empty() {
            self.items = listed.iter().copied().filter(|&item| self.items.contains(item)).collect();
        }
        self.cursor = self.cursor.and_then(|place| Some(place.min(listed.len().checked_sub(1)?)));
    }

    /// Toggles the item at this place, or with `extend` selects the run up to it.
    pub fn click(&mut self, place: usize, extend: bool, listed: &Listed) {
        match self.cursor.replace(place).filter(|_| extend) {
            Some(from) => self.items.extend(listed.at(from.min(place)..=from.max(place))),
            None => {
                for item in listed.at([place]) {
                    if !self.items.remove(item) {
                        self.items.insert(item);
                    }
                }
            }
        }
    }

    /// Whether a drag is under way.
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Begins a drag at this place.
    pub fn start_drag(&mut self, place: usize) {
        self.drag = Some((place, self.items.clone()));
    }

    /// Adds the rectangle of tiles between the drag's start and this one.
    pub fn drag_to(&mut self, place: usize, listed: &Listed) {
        if let Some((start, before)) = &self.drag {
            self.items = before.clone();
            self.items.extend(listed.at(rectangle(*start, place, listed.columns)));
            self.cursor = Some(place);
        }
    }

    /// Ends the drag, and keeps what it selected.
    pub fn end_drag(&mut self) {
        self.drag = None;
    }

    /// The selected items by the other label that each looks like.
    pub fn suggestions(&self, situation: Situation) -> BTreeMap<LabelId, ItemSet> {
        let mut by_label: BTreeMap<LabelId, ItemSet> = BTreeMap::new();
        for item in self.items.iter() {
            if let Some(label) = situation.predictions.suggestion(item, situation.labeling()) {
                by_label.entry(label).or_default().insert(item);
            }
        }
        by_label
    }

    /// Nothing for a command that means nothing here, or that needs a selection and has none.
    pub fn obey(
        &mut self,
        command: Command,
        listed: &Listed,
        situation: Situation,
    ) -> Result<Option<Reaction>, LabelError> {
        match command {
            Command::Toggle => {
                self.click(self.cursor.unwrap_or(listed.visible.start), false, listed)
            }
            Command::SelectAll => self.items.extend(listed.at(listed.visible.clone())),
            Command::Escape => self.items = ItemSet::new(),
            Command::Move { columns, rows, extend } => {
                self.move_cursor(columns + rows * listed.columns as isize, extend, listed)
            }
            _ if self.items.is_empty() => return Ok(None),
            Command::Main => return self.confirm(situation).map(Some),
            Command::Mark => return self.take_suggestions(situation).map(Some),
            Command::Name(choice) => return self.name(&choice, situation).map(Some),
            Command::Delete => {
                let changes =
                    taking_off(self.items.clone(), situation.labeling(), situation.predictions);
                return self.apply("Took the label off", changes, situation).map(Some);
            }
            _ => return Ok(None),
        }
        Ok(Some(Reaction::default()))
    }

    /// Among `duplicates`, a copy that stays gets the label of those that go.
    pub fn remove(
        &mut self,
        duplicates: &Duplicates,
        situation: Situation,
    ) -> Result<Reaction, LabelError> {
        let mut changes = duplicates.handing_on(&self.items, situation.labeling());
        changes.push(Change::Remove { items: self.items.clone() });
        self.apply("Removed", changes, situation)
    }

    /// Takes the selected items back into the project.
    pub fn bring_back(&mut self, situation: Situation) -> Result<Reaction, LabelError> {
        self.apply("Brought back", vec![Change::Restore { items: self.items.clone() }], situation)
    }

    fn move_cursor(&mut self, step: isize, extend: bool, listed: &Listed) {
        let moved =
            self.cursor.map_or(Some(listed.visible.start), |place| place.checked_add_signed(step));
        match moved.filter(|&place| place < listed.items.len()) {
            Some(place) if extend => self.click(place, true, listed),
            Some(place) => self.cursor = Some(place),
            None => {}
        }
    }

    fn name(&mut self, choice: &Choice, situation: Situation) -> Result<Reaction, LabelError> {
        let (mut edit, items) = (situation.ledger.edit(), self.items.clone());
        let label = choice.resolve(&mut edit)?;
        let drawn: ItemSet = items.iter().filter(|item| self.drawn.contains_key(item)).collect();
        assign(&mut edit, items.clone(), label, |item| drawn.contains(item))?;
        let outcome = StepEffect::new(edit, &items, situation).having_given(label, &drawn);
        let labels = outcome.after.labels();
        let has_it =
            |item| outcome.after.label(item).is_some_and(|held| labels.is_within(held, label));
        self.items = items.iter().filter(|&item| !has_it(item)).collect();
        let done = match outcome.changed {
            0 => format!("Confirmed “{}”.", labels.name(label)),
            changed => format!("Labelled {} “{}”.", situation.count(changed), labels.name(label)),
        };
        let mut reaction = outcome.reaction(Some(done));
        if let Some(message) = reaction.message.as_mut().filter(|_| !self.items.is_empty()) {
            *message += &format!(
                " {} never came on screen, so what was said of them before stands. They are still \
                 selected: take their label off, or scroll through them.",
                situation.count(self.items.len())
            );
        }
        Ok(reaction)
    }

    /// Each item keeps the label or prediction that it shows, now as seen.
    fn confirm(&mut self, situation: Situation) -> Result<Reaction, LabelError> {
        let shown = shown_labels(self.items.iter(), situation.labeling(), situation.predictions);
        if shown.is_empty() {
            return Ok(Reaction::saying("These have no label to confirm. Type a name for them."));
        }
        self.give("Confirmed", shown, |shown| shown.label, situation)
    }

    fn take_suggestions(&mut self, situation: Situation) -> Result<Reaction, LabelError> {
        let suggested = self.suggestions(situation);
        if suggested.is_empty() {
            return Ok(Reaction::saying("None of these looks like another label."));
        }
        self.give("Changed", suggested, |shown| shown.suggestion, situation)
    }

    /// Gives each item its label, as seen if that is what its tile had `promised`.
    fn give(
        &mut self,
        done: &str,
        by_label: BTreeMap<LabelId, ItemSet>,
        promised: impl Fn(&Shown) -> Option<LabelId>,
        situation: Situation,
    ) -> Result<Reaction, LabelError> {
        let (mut edit, items) = (situation.ledger.edit(), std::mem::take(&mut self.items));
        let mut given = Vec::new();
        for (label, items) in by_label {
            given.extend(items.iter().map(|item| (item, label)));
            assign(&mut edit, items, label, |item| {
                self.drawn.get(&item).and_then(&promised) == Some(label)
            })?;
        }
        let outcome = StepEffect::new(edit, &items, situation);
        let taken =
            given.iter().filter(|&&(item, label)| outcome.after.label(item) == Some(label)).count();
        Ok(outcome.reaction(Some(format!("{done} {}.", situation.count(taken)))))
    }

    fn apply(
        &mut self,
        done: &str,
        changes: Vec<Change>,
        situation: Situation,
    ) -> Result<Reaction, LabelError> {
        let (mut edit, items) = (situation.ledger.edit(), std::mem::take(&mut self.items));
        edit.push_all(changes)?;
        let done = format!("{done} {}.", situation.count(items.len()));
        Ok(StepEffect::new(edit, &items, situation).reaction(Some(done)))
    }
}

/// A range can take in tiles that were never on screen. Their label was taken without looking.
fn assign(
    edit: &mut Edit,
    items: ItemSet,
    label: LabelId,
    was_seen: impl Fn(ItemId) -> bool,
) -> Result<(), LabelError> {
    let (seen, unseen): (ItemSet, ItemSet) = items.iter().partition(|&item| was_seen(item));
    let parts = [(seen, Source::Seen), (unseen, Source::Accepted)].into_iter();
    let given = parts.filter(|(items, _)| !items.is_empty());
    edit.push_all(given.map(|(items, source)| Change::Assign { items, label, source }))
}
