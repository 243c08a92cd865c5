//! Saying that tiles are no objects at all, which removes them.

use super::{Page, TileState};
use crate::interact::{Reaction, Situation};
use crate::project::{Change, ItemSet};

impl Page {
    /// Removes the tiles that a name would go to. Any others stay on the page as they are, and the
    /// unseen members are asked about again.
    pub fn refuse(&mut self, situation: Situation) -> Reaction {
        let is_selected = |&item: &_| self.state(item, situation.labeling()) == TileState::Selected;
        let items: ItemSet = match self.targets() {
            targets if !targets.is_empty() || self.names_clicked_tiles() => targets.clone(),
            _ => self.question.shown().filter(is_selected).collect(),
        };
        if items.is_empty() {
            return Reaction::saying("Mark the tiles that show no object first.");
        }
        // A page that has lost all its tiles is dropped, since they are removed.
        if items.len() < self.question.tiles.len() {
            self.take_off(&items);
        }
        let said = Reaction::saying(format!("Removed {}.", situation.count(items.len())));
        Reaction { step: Some(Change::Remove { items }.into()), ..said }
    }

    fn take_off(&mut self, items: &ItemSet) {
        let mut shown = self.question.shown().collect::<Vec<_>>().into_iter();
        self.premises.retain(|_| shown.next().is_some_and(|item| !items.contains(item)));
        self.question.tiles.retain(|tile| !items.contains(tile.item));
        // A group that held something else passes nothing on.
        self.question.unseen = ItemSet::new();
        self.left_out.remove_all(items);
        self.marked.remove_all(items);
        self.own_labels.retain(|&item, _| !items.contains(item));
        self.cursor = self.cursor.map(|place| place.min(self.question.tiles.len() - 1));
        self.touch();
    }
}
