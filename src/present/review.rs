//! Which images the Review view lists, and in what order.

use std::collections::{BTreeMap, BTreeSet};

use crate::learn::Predictions;
use crate::project::{Catalog, Change, ItemId, ItemSet, LabelId, Labeling, Source, name_key};

/// How an image stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Labelled(Source),
    Predicted,
    Unknown,
    Removed,
}

impl Standing {
    /// How an image that has not been removed can stand, from best to worst.
    pub const PRESENT: [Self; 6] = [
        Self::Labelled(Source::Seen),
        Self::Labelled(Source::Imported),
        Self::Labelled(Source::Accepted),
        Self::Labelled(Source::Inherited),
        Self::Predicted,
        Self::Unknown,
    ];

    /// The item's standing, and its label or else its prediction.
    pub fn of(
        item: ItemId,
        labeling: &Labeling,
        predictions: &Predictions,
    ) -> (Self, Option<LabelId>) {
        match (labeling.get(item), predictions.get(item, labeling)) {
            _ if labeling.removed().contains(item) => (Self::Removed, None),
            (Some(assignment), _) => (Self::Labelled(assignment.source), Some(assignment.label)),
            (None, Some(prediction)) => (Self::Predicted, Some(prediction.label)),
            (None, None) => (Self::Unknown, None),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Labelled(source) => source.name(),
            Self::Predicted => "predicted",
            Self::Unknown => "unknown",
            Self::Removed => "removed",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Labelled(Source::Seen) => "On screen when you answered",
            Self::Labelled(Source::Imported) => "Labelled by a file or a folder's name",
            Self::Labelled(Source::Accepted) => "Taken without looking",
            Self::Labelled(Source::Inherited) => "Unseen members of a group that you named",
            Self::Predicted => "No label yet, only the classifier's guess",
            Self::Unknown => "No label and no guess",
            Self::Removed => "In no question or export",
        }
    }
}

/// The items by the label, or else the prediction, that each shows.
pub fn shown_labels(
    items: impl IntoIterator<Item = ItemId>,
    labeling: &Labeling,
    predictions: &Predictions,
) -> BTreeMap<LabelId, ItemSet> {
    let mut by_label: BTreeMap<LabelId, ItemSet> = BTreeMap::new();
    for item in items {
        if let (_, Some(label)) = Standing::of(item, labeling, predictions) {
            by_label.entry(label).or_default().insert(item);
        }
    }
    by_label
}

/// The changes that take off whatever the items show, as wrong. Only a label can be taken off, so a
/// prediction becomes one first.
pub fn taking_off(items: ItemSet, labeling: &Labeling, predictions: &Predictions) -> Vec<Change> {
    let unlabelled = items.iter().filter(|&item| labeling.get(item).is_none());
    let accept = |(label, items)| Change::Assign { items, label, source: Source::Accepted };
    let accepted = shown_labels(unlabelled, labeling, predictions).into_iter().map(accept);
    accepted.chain([Change::Unlabel { items }]).collect()
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Filter {
    /// Includes its descendants, and the images that are predicted to have it.
    pub label: Option<LabelId>,
    /// With none, everything but removed images.
    pub standing: Option<Standing>,
    /// Includes the folders inside it.
    pub folder: Option<String>,
    /// Any part of the path, in any letter case.
    pub name: String,
}

impl Filter {
    /// The test for one item, with what is common to all worked out once.
    pub fn matcher<'a>(
        &'a self,
        catalog: &'a Catalog,
        labeling: &'a Labeling,
        predictions: &'a Predictions,
    ) -> impl Fn(ItemId) -> bool + 'a {
        let name = name_key(&self.name);
        let folder = self.folder.as_ref().map(|folder| format!("{folder}/"));
        let is_anywhere = name.is_empty() && folder.is_none();
        let has_name = move |path: &str| match path.is_ascii() {
            _ if name.is_empty() => true,
            // Tidying 100,000 paths on each key press would be felt.
            true => path.to_ascii_lowercase().contains(&name),
            false => name_key(path).contains(&name),
        };
        move |item| {
            let (standing, label) = match (self.standing, self.label) {
                // Only removal matters then, which is far quicker to tell.
                (None, None) if !labeling.removed().contains(item) => (Standing::Unknown, None),
                _ => Standing::of(item, labeling, predictions),
            };
            let within =
                |wanted| label.is_some_and(|label| labeling.labels().is_within(label, wanted));
            let in_folder =
                |path: &str| folder.as_ref().is_none_or(|folder| path.starts_with(folder));
            self.standing.map_or(standing != Standing::Removed, |wanted| standing == wanted)
                && self.label.is_none_or(within)
                && (is_anywhere
                    || catalog
                        .paths(item)
                        .iter()
                        .any(|at| in_folder(&at.path) && has_name(&at.path)))
        }
    }
}

/// Every item, the highest score first, ties by number.
pub fn ranked(item_count: usize, score: impl Fn(ItemId) -> f32) -> Vec<ItemId> {
    let mut scored: Vec<(f32, ItemId)> =
        (0..item_count).map(ItemId::from_index).map(|item| (score(item), item)).collect();
    scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    scored.into_iter().map(|(_, item)| item).collect()
}

pub fn by_path(catalog: &Catalog) -> Vec<ItemId> {
    let mut paths: Vec<(&str, ItemId)> =
        catalog.items().map(|item| (catalog.path(item), item)).collect();
    paths.sort_unstable();
    paths.into_iter().map(|(_, item)| item).collect()
}

/// Images that are the same picture, side by side: each set of `near` copies, then each image whose
/// very bytes came under several paths.
pub fn duplicates(catalog: &Catalog, mut near: Vec<Vec<ItemId>>) -> Vec<Vec<ItemId>> {
    let listed: BTreeSet<ItemId> = near.iter().flatten().copied().collect();
    let exact =
        catalog.items().filter(|item| catalog.paths(*item).len() > 1 && !listed.contains(item));
    near.extend(exact.map(|item| vec![item]));
    near
}

/// Every folder that holds an image at any depth, sorted.
pub fn folders(catalog: &Catalog) -> Vec<String> {
    let mut folders = BTreeSet::new();
    for at in catalog.items().flat_map(|item| catalog.paths(item)) {
        let mut path = at.path.as_str();
        while let Some((folder, _)) = path.rsplit_once('/').filter(|split| folders.insert(split.0))
        {
            path = folder;
        }
    }
    folders.into_iter().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::Prediction;
    use crate::project::testing::{arrival, items, named, with_label};
    use crate::project::{Action, Ledger, Step};

    #[test]
    fn a_prediction_is_taken_off_like_a_label() {
        let mut ledger = Ledger::default();
        with_label(&mut ledger, "fox", |label| named(label, &[0], &[], &[]));
        let fox = Prediction { label: ledger.labels().find("fox").unwrap(), confidence: 0.9 };
        let predictions = Predictions { likeliest: vec![Some(fox); 3], doubt: vec![0.1; 3] };
        let changes = taking_off(items([0, 1]), ledger.labeling(), &predictions);
        ledger.record(0, Action::Do(Step { changes }));
        let shown = shown_labels(items(0..3).iter(), ledger.labeling(), &predictions);
        assert_eq!(Vec::from_iter(shown), [(fox.label, items([2]))]);
    }

    #[test]
    fn filters_combine() {
        let files = [
            ("t/a/Fox.jpg", 0),
            ("t/ab/fox.jpg", 1),
            ("t/a/deep/Cafe\u{301}.jpg", 2),
            ("t/a/x.jpg", 3),
        ];
        let catalog: Catalog = [arrival(0, files)].into_iter().collect();
        let mut ledger = Ledger::default();
        with_label(&mut ledger, "animal > fox", |label| named(label, &[0], &[1], &[]));
        with_label(&mut ledger, "fox", |_| Change::Remove { items: items([3]) });
        let predictions = Predictions::default();
        let listed = |filter: Filter| -> Vec<u32> {
            let matches = filter.matcher(&catalog, ledger.labeling(), &predictions);
            catalog.items().filter(|&item| matches(item)).map(|item| item.0).collect()
        };
        let any = Filter::default;
        assert_eq!(listed(any()), [0, 1, 2]);
        assert_eq!(listed(Filter { label: ledger.labels().find("animal"), ..any() }), [0, 1]);
        assert_eq!(listed(Filter { folder: Some("t/a".into()), ..any() }), [0, 2]);
        assert_eq!(listed(Filter { name: "CAFÉ".into(), ..any() }), [2]);
        assert_eq!(listed(Filter { standing: Some(Standing::Removed), ..any() }), [3]);
        let inherited = Some(Standing::Labelled(Source::Inherited));
        assert_eq!(listed(Filter { standing: inherited, name: "fox".into(), ..any() }), [1]);
        assert_eq!(folders(&catalog), ["t", "t/a", "t/a/deep", "t/ab"]);
    }
}
