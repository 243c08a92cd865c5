//! The selected images of the Review view, and what can be done to them.

use std::ops::Range;

use leptos::prelude::*;

use crate::present::review::shown_labels;
use crate::present::text::count;
use crate::project::{Change, Edit, ItemId, ItemSet, LabelError, LabelId, Source};
use crate::ui::dialogs::Dialog;
use crate::ui::labels::Choice;
use crate::ui::session::Session;
use crate::ui::shell::Navigation;

#[derive(Clone, Copy)]
pub struct Selection {
    session: Session,
    listed: Memo<Vec<ItemId>>,
    pub items: RwSignal<ItemSet>,
    pub cursor: RwSignal<Option<usize>>,
    pub columns: StoredValue<usize>,
    visible: StoredValue<Range<usize>>,
    /// Only what has been on screen can count as seen.
    drawn: StoredValue<ItemSet>,
    /// Where a drag began, and what was selected then.
    drag: StoredValue<Option<(usize, ItemSet)>>,
}

impl Selection {
    pub fn new(session: Session, listed: Memo<Vec<ItemId>>) -> Self {
        Self {
            session,
            listed,
            items: RwSignal::default(),
            cursor: RwSignal::default(),
            columns: StoredValue::new(1),
            visible: StoredValue::default(),
            drawn: StoredValue::default(),
            drag: StoredValue::default(),
        }
    }

    pub fn note_visible(self, indices: Range<usize>) {
        self.drawn.write_value().extend(self.at(indices.clone()));
        self.visible.set_value(indices);
    }

    pub fn reset(self) {
        self.clear();
        self.cursor.set(None);
    }

    pub fn clear(self) {
        self.items.set(ItemSet::new());
    }

    pub fn click(self, index: usize, extend: bool) {
        match self.cursor.get_untracked().filter(|_| extend) {
            Some(from) => self.items.write().extend(self.at(from.min(index)..from.max(index) + 1)),
            None => self.items.update(|items| {
                for item in self.at(index..index + 1) {
                    let _ = items.insert(item) || items.remove(item);
                }
            }),
        }
        self.cursor.set(Some(index));
    }

    pub fn start_drag(self, index: usize) {
        self.drag.set_value(Some((index, self.items.get_untracked())));
    }

    /// Adds the rectangle of tiles between the drag's start and this one.
    pub fn drag_to(self, index: usize) {
        let Some((start, mut items)) = self.drag.get_value() else { return };
        let columns = self.columns.get_value();
        let span = |a: usize, b: usize| a.min(b)..a.max(b) + 1;
        let across = span(start % columns, index % columns);
        for row in span(start / columns, index / columns) {
            items.extend(self.at(row * columns + across.start..row * columns + across.end));
        }
        self.items.set(items);
        self.cursor.set(Some(index));
    }

    pub fn end_drag(self) {
        self.drag.try_set_value(None);
    }

    pub fn select_visible(self) {
        self.items.write().extend(self.at(self.visible.get_value()));
    }

    pub fn move_cursor(self, columns: isize, rows: isize, extend: bool) {
        let step = columns + rows * self.columns.get_value() as isize;
        let first_visible = Some(self.visible.get_value().start);
        let moved = self
            .cursor
            .get_untracked()
            .map_or(first_visible, |index| index.checked_add_signed(step));
        match moved.filter(|&index| index < self.listed.read_untracked().len()) {
            Some(index) if extend => self.click(index, true),
            Some(index) => self.cursor.set(Some(index)),
            None => {}
        }
    }

    pub fn enlarge(self, navigation: Navigation, index: usize) {
        navigation.open(Dialog::Enlarge { items: self.listed.get_untracked(), index });
    }

    pub fn label(self, choice: &Choice) -> bool {
        let (session, items) = (self.session, self.items.get_untracked());
        let mut given = None;
        let applied = self.apply("Labelled", |edit, items| {
            let label = *given.insert(choice.resolve(edit)?);
            self.assign(edit, items, label)
        });
        let ledger = session.ledger.read_untracked();
        let has_it = |item| {
            let held = ledger.labeling().label(item).zip(given);
            held.is_some_and(|(held, given)| ledger.labels().is_within(held, given))
        };
        let kept: ItemSet = items.iter().filter(|&item| applied && !has_it(item)).collect();
        if !kept.is_empty() {
            session.notices.warn(format!(
                "{} never came on screen, so what was said of them before stands. \
                 They are still selected: take their label off, or scroll through them.",
                count(kept.len(), session.noun())
            ));
            self.items.set(kept);
        }
        applied
    }

    /// Each image keeps the label or prediction that it shows, now as seen.
    pub fn confirm(self) {
        let (ledger, predictions) = (self.session.ledger, self.session.predictions);
        let shown = shown_labels(
            self.items.read_untracked().iter(),
            ledger.read_untracked().labeling(),
            &predictions.read_untracked(),
        );
        if shown.is_empty() && !self.items.read_untracked().is_empty() {
            return self
                .session
                .notices
                .tell("These have no label to confirm. Type a name for them.");
        }
        self.items.set(shown.values().flat_map(ItemSet::iter).collect());
        self.apply("Confirmed", |edit, _| {
            shown.into_iter().try_for_each(|(label, items)| self.assign(edit, items, label))
        });
    }

    pub fn unlabel(self) {
        self.apply("Took the label off", |edit, items| {
            edit.push_all(self.session.taking_off(items))
        });
    }

    pub fn set_removed(self, removed: bool) {
        match removed {
            true => self.apply("Removed", |edit, items| edit.push(Change::Remove { items })),
            false => self.apply("Brought back", |edit, items| edit.push(Change::Restore { items })),
        };
    }

    /// A range can take in tiles that were never on screen. Their label was taken without looking.
    fn assign(self, edit: &mut Edit, mut items: ItemSet, label: LabelId) -> Result<(), LabelError> {
        let mut unseen = items.clone();
        unseen.remove_all(&self.drawn.read_value());
        items.remove_all(&unseen);
        ([(items, Source::Seen), (unseen, Source::Accepted)]
            .into_iter()
            .filter(|(items, _)| !items.is_empty()))
        .try_for_each(|(items, source)| edit.push(Change::Assign { items, label, source }))
    }

    fn apply(
        self,
        done: &str,
        change: impl FnOnce(&mut Edit, ItemSet) -> Result<(), LabelError>,
    ) -> bool {
        let (items, notices) = (self.items.get_untracked(), self.session.notices);
        let size = items.len();
        if size == 0 {
            notices.tell("Select some images first.");
            return false;
        }
        let applied = notices.check(self.session.edit(|edit| change(edit, items))).is_some();
        if applied {
            notices.tell(format!("{done} {}.", count(size, self.session.noun())));
            self.clear();
        }
        applied
    }

    fn at(self, indices: Range<usize>) -> Vec<ItemId> {
        let listed = self.listed.read_untracked();
        listed[indices.start.min(listed.len())..indices.end.min(listed.len())].to_vec()
    }
}
