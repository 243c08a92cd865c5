//! Leaving tiles out, marking them, and moving between them.

use super::{Page, TileState};
use crate::interact::{Reaction, Situation};
use crate::present::sheet::rectangle;
use crate::project::{Change, ItemId, ItemSet};

impl Page {
    /// A click leaves a tile out or takes it back, and takes the name off one that was named. While
    /// tiles are being marked it marks another. With `extend`, so do those from the cursor to it.
    pub fn click(&mut self, index: usize, extend: bool, situation: Situation) -> Reaction {
        let Some(item) = self.item(index) else { return Reaction::default() };
        if !self.marked.is_empty() {
            self.mark(index, extend);
            return Reaction::default();
        }
        let labeling = situation.labeling();
        let run = self.point_at(index, extend);
        match self.state(item, labeling) {
            TileState::Named if !extend => {
                let name = labeling.label(item).map_or("", |it| labeling.labels().name(it));
                let step = Change::Unlabel { items: ItemSet::from_iter([item]) }.into();
                return Reaction {
                    step: Some(step),
                    ..Reaction::saying(format!("Took “{name}” off that tile."))
                };
            }
            TileState::LeftOut => self.left_out.remove_all(&run),
            TileState::Selected | TileState::Named => self.leave_out(&run, situation),
        }
        Reaction::default()
    }

    /// Marks a tile for the next name, or unmarks it. With `extend`, those from the cursor to it too.
    pub fn mark(&mut self, index: usize, extend: bool) {
        let Some(item) = self.item(index) else { return };
        let run = self.point_at(index, extend);
        if self.marked.contains(item) && !extend {
            self.marked.remove_all(&run);
        } else {
            self.marked.add_all(&run);
        }
    }

    /// Marks the tiles that a drag has spanned.
    pub fn mark_between(&mut self, from: usize, to: usize, columns: usize) {
        let spanned =
            Vec::from_iter(rectangle(from, to, columns).filter_map(|index| self.item(index)));
        self.marked.extend(spanned);
        self.point_at(to, false);
    }

    pub(super) fn move_cursor(&mut self, step: isize, extend: bool) {
        let moved = self.cursor.map_or(Some(0), |index| index.checked_add_signed(step));
        match moved.filter(|&index| index < self.question.tiles.len()) {
            Some(index) if extend => self.mark(index, true),
            Some(index) => drop(self.point_at(index, false)),
            None => {}
        }
    }

    /// Leaves all tiles out, or takes all back. While tiles are being marked it marks the rest.
    pub(super) fn toggle_all(&mut self, situation: Situation) {
        let all: ItemSet = self.question.shown().collect();
        self.touch();
        if !self.marked.is_empty() {
            let rest = Vec::from_iter(
                all.iter()
                    .filter(|&it| self.state(it, situation.labeling()) == TileState::Selected),
            );
            self.marked.extend(rest);
        } else if self.left_out.is_empty() {
            self.leave_out(&all, situation);
        } else {
            self.left_out = ItemSet::new();
        }
    }

    fn leave_out(&mut self, items: &ItemSet, situation: Situation) {
        let selected =
            |&item: &ItemId| self.state(item, situation.labeling()) == TileState::Selected;
        let items = Vec::from_iter(items.iter().filter(selected));
        self.left_out.extend(items);
    }

    fn item(&self, index: usize) -> Option<ItemId> {
        self.question.tiles.get(index).map(|tile| tile.item)
    }

    /// Moves the cursor, and gives the tile there, or with `extend` all from where the cursor was.
    fn point_at(&mut self, index: usize, extend: bool) -> ItemSet {
        let from = self.cursor.replace(index).filter(|_| extend).unwrap_or(index);
        self.touch();
        (from.min(index)..=from.max(index)).filter_map(|index| self.item(index)).collect()
    }
}
