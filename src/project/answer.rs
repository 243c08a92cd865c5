//! What a person said about one group.

use serde::{Deserialize, Serialize};

use super::{ItemId, ItemSet, LabelId, LabelTree};

/// What a person said about one page.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    /// The tiles, in the order in which they stood on screen.
    pub shown: Vec<ItemId>,
    /// The members that the tiles stood for.
    pub unseen: ItemSet,
    /// Tiles that got a label of their own, whatever the verdict on the rest. One that is left out
    /// as well was seen not to have that label.
    pub own_labels: Vec<(ItemId, LabelId)>,
    pub verdict: Verdict,
}

/// The answer for the page as a whole.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// The tiles are `label`, except those that were left out or have a label of their own.
    Named {
        label: LabelId,
        left_out: ItemSet,
    },
    /// No label fits most of the tiles.
    Mixed,
    Skipped,
}

impl Answer {
    /// Whether it was given on a page of these tiles, less any that were `removed` from it.
    pub fn is_about(&self, tiles: impl Iterator<Item = ItemId>, removed: &ItemSet) -> bool {
        let stayed = tiles.filter(|&it| !removed.contains(it) || self.shown.contains(&it));
        stayed.eq(self.shown.iter().copied())
    }

    /// How many items the question stood for.
    pub fn size(&self) -> usize {
        self.shown.len() + self.unseen.len()
    }

    /// The whole group, shown or not.
    pub fn members(&self) -> ItemSet {
        let mut members = self.unseen.clone();
        members.extend(self.shown.iter().copied());
        members
    }

    /// The label that a tile was judged by, and whether it was found to have it.
    pub fn judgement(&self, item: ItemId) -> Option<(LabelId, bool)> {
        let own = self.own_labels.iter().find(|own| own.0 == item).map(|own| own.1);
        match &self.verdict {
            Verdict::Named { label, left_out } => {
                Some((own.unwrap_or(*label), !left_out.contains(item)))
            }
            Verdict::Mixed | Verdict::Skipped => own.map(|own| (own, true)),
        }
    }

    /// The label that the unseen members inherit. A corrected group passes nothing on.
    pub fn inherited_label(&self, labels: &LabelTree) -> Option<LabelId> {
        let Verdict::Named { label, left_out } = &self.verdict else { return None };
        let label = labels.current(*label)?;
        let agrees = |own| labels.current(own).is_some_and(|own| labels.is_within(own, label));
        let corrected =
            !left_out.is_empty() || self.own_labels.iter().any(|&(_, own)| !agrees(own));
        (!corrected).then_some(label)
    }
}
