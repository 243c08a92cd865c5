//! Everything that is computed once for a set of features.

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use super::{CloserView, Question, Reason, TunedView};
use crate::cluster::{Dendrogram, structural_change, ward};
use crate::learn::View;
use crate::math::{Neighbours, Searcher, add_scaled, dot, squared_distance};
use crate::project::ItemId;

const NEIGHBOURS: usize = 12;

/// Covers the items from the first up to [`Self::len`]. The log may name later ones.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Atlas {
    embedding: Array2<f32>,
    neighbours: Neighbours,
    tree: Dendrogram,
    /// The structural change of each node of the tree.
    change: Vec<f32>,
    closer_view: Option<CloserView>,
    tuned_view: Option<TunedView>,
}

/// What an atlas was made of.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extent {
    /// The first so many.
    pub items: usize,
    /// How many of SigLIP's rows.
    pub closer_rows: usize,
    /// The number of the tuning whose features it has.
    pub tuning: Option<u32>,
}

impl Atlas {
    /// Goes up whenever the same features would give another atlas.
    pub const RECIPE: u32 = 2;

    /// `embedding` has at least one row, as [`crate::math::Reduction`] makes them.
    pub async fn build(
        embedding: Array2<f32>,
        searcher: &impl Searcher,
        mut progress: impl FnMut(f32),
    ) -> Self {
        let embedding = embedding.as_standard_layout().into_owned();
        let (tree, neighbours) =
            ward(embedding.view(), searcher, |done| progress(0.8 * done)).await;
        let neighbours = neighbours.shortened(NEIGHBOURS);
        let change = structural_change(embedding.view(), &tree);
        progress(1.0);
        Self { embedding, neighbours, tree, change, closer_view: None, tuned_view: None }
    }

    /// For an embedding that [`super::CloserViewBuilder`] has widened.
    pub fn with_closer_view(self, closer_view: Option<CloserView>) -> Self {
        Self { closer_view, ..self }
    }

    /// For an embedding that [`TunedView::widen`] has widened, after any other.
    pub fn with_tuned_view(self, tuned_view: Option<TunedView>) -> Self {
        Self { tuned_view, ..self }
    }

    /// What it was made of.
    pub fn extent(&self) -> Extent {
        Extent {
            items: self.len(),
            closer_rows: self.closer_view().map_or(0, |view| view.rows),
            tuning: self.tuned_view.map(|view| view.features.number),
        }
    }

    /// The chosen network's columns, then any of SigLIP's, then any tuned ones.
    pub(super) fn views(&self) -> Vec<View> {
        let tuned = self.tuned_view.map(|view| View {
            columns: view.first_column..self.embedding.ncols(),
            share: view.features.share,
        });
        self.untuned_views().into_iter().chain(tuned).collect()
    }

    pub(super) fn untuned_views(&self) -> Vec<View> {
        let closer = self.closer_view().map(|view| view.view(self.untuned_share()));
        [self.first_view()].into_iter().chain(closer).collect()
    }

    /// The part of an item's row that no label has moved.
    pub(super) fn untuned_row(&self, item: ItemId) -> &[f32] {
        &self.row(item)[..self.untuned_width()]
    }

    fn untuned_width(&self) -> usize {
        self.tuned_view.map_or(self.embedding.ncols(), |view| view.first_column)
    }

    /// The part of a row's squared length that the tuned features leave to the others.
    pub(super) fn untuned_share(&self) -> f32 {
        1.0 - self.tuned_view.map_or(0.0, |view| view.features.share)
    }

    fn first_view(&self) -> View {
        let closer = self.closer_view().map(|view| view.view(self.untuned_share()));
        let (end, taken) =
            closer.map_or((self.untuned_width(), 0.0), |view| (view.columns.start, view.share));
        View { columns: 0..end, share: self.untuned_share() - taken }
    }

    /// The part of an item's row that is the chosen network's. It is neither foretold nor moved by labels.
    pub(super) fn first_view_of(&self, item: ItemId) -> &[f32] {
        &self.row(item)[self.first_view().columns]
    }

    /// The squared distance in that part, as if it were all that there is.
    pub(super) fn first_view_distance(&self, a: ItemId, b: ItemId) -> f32 {
        squared_distance(self.first_view_of(a), self.first_view_of(b)) / self.first_view().share
    }

    pub(super) fn closer_view(&self) -> Option<&CloserView> {
        self.closer_view.as_ref()
    }

    /// How many items it covers.
    pub fn len(&self) -> usize {
        self.embedding.nrows()
    }

    /// Whether it covers no item.
    pub fn is_empty(&self) -> bool {
        self.embedding.is_empty()
    }

    /// The reduced features, one row an item.
    pub fn embedding(&self) -> ArrayView2<'_, f32> {
        self.embedding.view()
    }

    /// Point `i` of the tree is item `i`.
    pub fn tree(&self) -> &Dendrogram {
        &self.tree
    }

    pub(super) fn neighbours(&self) -> &Neighbours {
        &self.neighbours
    }

    pub(super) fn change(&self) -> &[f32] {
        &self.change
    }

    pub(super) fn items(&self) -> impl Iterator<Item = ItemId> + use<> {
        (0..self.len()).map(ItemId::from_index)
    }

    pub(super) fn covers(&self, item: ItemId) -> bool {
        item.index() < self.len()
    }

    pub(super) fn row(&self, item: ItemId) -> &[f32] {
        self.embedding.row(item.index()).to_slice().expect("standard layout")
    }

    /// A fair sample of the members, from typical ones to outliers. All strategies use this.
    pub fn question(&self, members: impl IntoIterator<Item = ItemId>, reason: Reason) -> Question {
        Question::sampling(&self.by_typicality(members), reason)
    }

    /// The members, from the one most like all of them to the one least so.
    pub(super) fn by_typicality(&self, members: impl IntoIterator<Item = ItemId>) -> Vec<ItemId> {
        let mut members: Vec<(f32, ItemId)> =
            members.into_iter().map(|item| (f32::MIN, item)).collect();
        let mut centre = vec![0.0; self.embedding.ncols()];
        for (_, item) in members.iter().filter(|(_, item)| self.covers(*item)) {
            add_scaled(&mut centre, 1.0, self.row(*item));
        }
        for (likeness, item) in members.iter_mut().filter(|(_, item)| self.covers(*item)) {
            *likeness = dot(&centre, self.row(*item));
        }
        members.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        members.into_iter().map(|member| member.1).collect()
    }
}
