//! The orders that the Review view can list items in.

use super::duplicates::Duplicates;
use super::review::{Filter, by_path, ranked};
use crate::learn::Predictions;
use crate::project::{ItemId, Items, Labeling};

/// An order of the Review view.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ReviewOrder {
    Doubtful,
    Mistakes,
    Unusual,
    Path,
    Duplicates,
    /// The duplicates that are in more than one of the splits that the folders came in.
    AcrossSplits,
    Similar(ItemId),
    /// By how well these words fit.
    Words(String),
    /// The items that another view handed over.
    Picked(Vec<ItemId>),
}

impl ReviewOrder {
    /// Those that the menu always has.
    pub const USUAL: [Self; 5] =
        [Self::Doubtful, Self::Mistakes, Self::Unusual, Self::Path, Self::Duplicates];

    /// Whether it lists sets of copies.
    pub fn is_by_copies(&self) -> bool {
        matches!(self, Self::Duplicates | Self::AcrossSplits)
    }

    /// Its entry in the menu.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Doubtful => "Most doubtful first",
            Self::Mistakes => "Likely mistakes",
            Self::Unusual => "Most unusual first",
            Self::Path => "By path",
            Self::Duplicates => "Duplicates",
            Self::AcrossSplits => "Duplicates across splits",
            Self::Similar(_) => "More like this",
            Self::Words(_) => "Best match first",
            Self::Picked(_) => "From the matrix",
        }
    }
}

/// Items in an order that was made once, so that new predictions move no tile under the person's hand.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Ordered {
    items: Vec<ItemId>,
    /// Empty unless the order is by them.
    pub duplicates: Duplicates,
}

impl From<Vec<ItemId>> for Ordered {
    fn from(items: Vec<ItemId>) -> Self {
        Self { items, duplicates: Duplicates::default() }
    }
}

impl Ordered {
    /// The most doubtful first.
    pub fn by_doubt(items: Items, predictions: &Predictions) -> Self {
        ranked(items.len(), |item| predictions.doubt(item)).into()
    }

    /// The highest score first. Items that have none come last.
    pub fn by_score(items: Items, scores: &[f32]) -> Self {
        ranked(items.len(), |item| scores.get(item.index()).copied().unwrap_or(0.0)).into()
    }

    /// As a file manager would list them.
    pub fn by_path(items: Items) -> Self {
        by_path(items).into()
    }

    /// One item, and then the `similar` ones.
    pub fn around(item: ItemId, similar: Vec<ItemId>) -> Self {
        Vec::from_iter([item].into_iter().chain(similar.into_iter().filter(|&it| it != item)))
            .into()
    }

    /// The copies of each picture side by side, given the `near` ones.
    pub fn by_copies(items: Items, labeling: &Labeling, near: Vec<Vec<ItemId>>) -> Self {
        let duplicates = Duplicates::new(items, labeling, near);
        Self { items: duplicates.items(), duplicates }
    }

    /// Only the sets of copies that are in several splits.
    pub fn across_splits(mut self) -> Self {
        self.items.retain(|&item| self.duplicates.crosses_splits(item));
        self
    }

    /// Those that pass the filter. A duplicate whose copies have all been removed is one no longer.
    pub fn filtered(
        &self,
        filter: &Filter,
        items: Items,
        labeling: &Labeling,
        predictions: &Predictions,
    ) -> Vec<ItemId> {
        let matches = filter.matcher(items, labeling, predictions);
        let is_spent = |item| {
            self.duplicates.set_number(item).is_some() && !self.duplicates.has_copy(item, labeling)
        };
        self.items.iter().copied().filter(|&item| matches(item) && !is_spent(item)).collect()
    }
}
