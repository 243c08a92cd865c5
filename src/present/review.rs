//! Which images the Review view lists, and in what order.

use std::collections::{BTreeMap, BTreeSet};

use crate::learn::Predictions;
use crate::project::{
    Change, ImageId, ItemId, ItemSet, Items, LabelId, Labeling, Source, name_key,
};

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
            (held, _) if labeling.removed().contains(item) => {
                (Self::Removed, held.map(|it| it.label))
            }
            (Some(assignment), _) => (Self::Labelled(assignment.source), Some(assignment.label)),
            (None, Some(prediction)) if prediction.is_likely() => {
                (Self::Predicted, Some(prediction.label))
            }
            (None, Some(guess)) => (Self::Unknown, Some(guess.label)),
            (None, None) => (Self::Unknown, None),
        }
    }

    /// One word, which is also its class in the style sheet.
    pub fn name(self) -> &'static str {
        match self {
            Self::Labelled(source) => source.name(),
            Self::Predicted => "predicted",
            Self::Unknown => "unknown",
            Self::Removed => "removed",
        }
    }

    /// That word explained.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Labelled(Source::Seen) => "On screen when you answered",
            Self::Labelled(Source::Imported) => "Labelled by a file or a folder's name",
            Self::Labelled(Source::Accepted) => "Taken without looking",
            Self::Labelled(Source::Inherited) => "Unseen members of a group that you named",
            Self::Predicted => {
                "No label yet, and a prediction that is more likely right than wrong"
            }
            Self::Unknown => "No label, and at best a weak guess",
            Self::Removed => "In no question or export",
        }
    }
}

/// The items that are not removed, by the label or else the prediction that each shows.
pub fn shown_labels(
    items: impl IntoIterator<Item = ItemId>,
    labeling: &Labeling,
    predictions: &Predictions,
) -> BTreeMap<LabelId, ItemSet> {
    let mut by_label: BTreeMap<LabelId, ItemSet> = BTreeMap::new();
    for item in items {
        if let (standing, Some(label)) = Standing::of(item, labeling, predictions)
            && standing != Standing::Removed
        {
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

/// The likely mistakes to list after `earlier`. Those keep their places while they still look like
/// another label, so that new predictions move no tile under the person's hand.
pub fn suspects(earlier: &[ItemId], labeling: &Labeling, predictions: &Predictions) -> Vec<ItemId> {
    let is_open = |&item: &ItemId| {
        labeling.get(item).is_some_and(|held| !held.is_confirmed)
            && predictions.suggestion(item, labeling).is_some()
    };
    let listed: ItemSet = earlier.iter().copied().collect();
    let new =
        predictions.likely_mistakes(labeling).into_iter().filter(|&item| !listed.contains(item));
    earlier.iter().copied().filter(is_open).chain(new).collect()
}

/// The predictions of at least this confidence, as the changes that accept them, with how many they
/// are and their mean confidence.
pub fn accepting(
    least: f32,
    labeling: &Labeling,
    predictions: &Predictions,
) -> (Vec<Change>, usize, f64) {
    let mut by_label: BTreeMap<LabelId, ItemSet> = BTreeMap::new();
    let (mut size, mut right) = (0, 0.0);
    for item in (0..predictions.likeliest.len()).map(ItemId::from_index) {
        let prediction = predictions.get(item, labeling).filter(|it| it.confidence >= least);
        if let Some(prediction) = prediction.filter(|_| !labeling.removed().contains(item)) {
            by_label.entry(prediction.label).or_default().insert(item);
            (size, right) = (size + 1, right + f64::from(prediction.confidence));
        }
    }
    let accept = |(label, items)| Change::Assign { items, label, source: Source::Accepted };
    (by_label.into_iter().map(accept).collect(), size, right / size.max(1) as f64)
}

/// Which items the Review view lists.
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
        items: Items<'a>,
        labeling: &'a Labeling,
        predictions: &'a Predictions,
    ) -> impl Fn(ItemId) -> bool + 'a {
        let name = name_key(&self.name);
        let folder = self.folder.as_ref().map(|folder| format!("{folder}/"));
        // The label may have been merged since it was chosen.
        let wanted = self.label.and_then(|label| labeling.labels().current(label));
        let is_anywhere = name.is_empty() && folder.is_none();
        let has_name = move |path: &str| match path.is_ascii() {
            _ if name.is_empty() => true,
            // Tidying 100,000 paths on each key press would be felt.
            true => path.to_ascii_lowercase().contains(&name),
            false => name_key(path).contains(&name),
        };
        move |item| {
            let (standing, label) = match (self.standing, wanted) {
                // Only removal matters then, which is far quicker to tell.
                (None, None) if !labeling.removed().contains(item) => (Standing::Unknown, None),
                _ => Standing::of(item, labeling, predictions),
            };
            let within = |wanted| {
                label.is_some_and(|label| labeling.labels().is_within(label, wanted))
                    || labeling.broad(item) == Some(wanted)
            };
            let in_folder =
                |path: &str| folder.as_ref().is_none_or(|folder| path.starts_with(folder));
            self.standing.map_or(standing != Standing::Removed, |wanted| standing == wanted)
                && !labeling.deleted().contains(item)
                && wanted.is_none_or(within)
                && (is_anywhere
                    || items.paths(item).iter().any(|at| in_folder(&at.path) && has_name(&at.path)))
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

/// Numbers in a path go by their value, so that `frame_2` comes before `frame_10`.
pub fn by_path(items: Items) -> Vec<ItemId> {
    let mut paths: Vec<(&str, ItemId)> = items.ids().map(|item| (items.path(item), item)).collect();
    paths.sort_unstable_by(|a, b| alphanumeric_sort::compare_str(a.0, b.0).then(a.1.cmp(&b.1)));
    paths.into_iter().map(|(_, item)| item).collect()
}

/// The images that have items, by path, so that frames follow each other.
pub fn images_by_path(items: Items, whole_images: &Labeling) -> Vec<ImageId> {
    let (mut images, catalog) = (items.images_with_items(whole_images), items.catalog());
    let path = |image: &ImageId| catalog.paths(*image)[0].path.as_str();
    images.sort_by(|a, b| alphanumeric_sort::compare_str(path(a), path(b)));
    images
}

/// With more folders than this a menu is no help, and the path box finds any of them.
const MAX_FOLDERS: usize = 500;

/// The folders that hold an image at any depth, sorted. Of very many, the deepest are left out.
pub fn folders(items: Items) -> Vec<String> {
    let mut folders = BTreeSet::new();
    for at in items.ids().flat_map(|item| items.paths(item)) {
        let mut path = at.path.as_str();
        while let Some((folder, _)) = path.rsplit_once('/').filter(|split| folders.insert(split.0))
        {
            path = folder;
        }
    }
    let mut folders = Vec::from_iter(folders);
    folders.sort_by_key(|folder| folder.matches('/').count());
    folders.truncate(MAX_FOLDERS);
    folders.sort();
    folders.into_iter().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::Prediction;
    use crate::project::Catalog;
    use crate::project::testing::{arrival, items, named, with_label};
    use crate::project::{Action, Ledger, Step};

    #[test]
    fn a_prediction_is_taken_off_like_a_label() {
        let mut ledger = Ledger::default();
        with_label(&mut ledger, "fox", |label| named(label, &[0], &[], &[]));
        let fox = Prediction { label: ledger.labels().find("fox").unwrap(), confidence: 0.9 };
        let predictions = Predictions { likeliest: vec![Some(fox); 3], ..Predictions::default() };
        let changes = taking_off(items([0, 1]), ledger.labeling(), &predictions);
        ledger.record(0, Action::Do(Step { changes }));
        let shown = shown_labels(items(0..3).iter(), ledger.labeling(), &predictions);
        assert_eq!(Vec::from_iter(shown), [(fox.label, items([2]))]);
    }

    #[test]
    fn frames_are_sorted_by_their_numbers() {
        let catalog =
            Catalog::from_iter([arrival(0, [("frame_10", 0), ("frame_2", 1), ("frame_1", 2)])]);
        assert_eq!(by_path(catalog.whole_images()), [2, 1, 0].map(ItemId));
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
            let matches = filter.matcher(catalog.whole_images(), ledger.labeling(), &predictions);
            catalog.whole_images().ids().filter(|&item| matches(item)).map(|item| item.0).collect()
        };
        let any = Filter::default;
        assert_eq!(listed(any()), [0, 1, 2]);
        assert_eq!(listed(Filter { label: ledger.labels().find("animal"), ..any() }), [0, 1]);
        assert_eq!(listed(Filter { folder: Some("t/a".into()), ..any() }), [0, 2]);
        assert_eq!(listed(Filter { name: "CAFÉ".into(), ..any() }), [2]);
        assert_eq!(listed(Filter { standing: Some(Standing::Removed), ..any() }), [3]);
        let inherited = Some(Standing::Labelled(Source::Inherited));
        assert_eq!(listed(Filter { standing: inherited, name: "fox".into(), ..any() }), [1]);
        with_label(&mut ledger, "fox", |_| Change::Remove { items: items([1]) });
        let from = ledger.labels().find("fox").unwrap();
        with_label(&mut ledger, "vixen", |into| Change::MergeLabels { from, into });
        let removed_foxes =
            Filter { label: Some(from), standing: Some(Standing::Removed), ..any() };
        let matches =
            removed_foxes.matcher(catalog.whole_images(), ledger.labeling(), &predictions);
        assert!(catalog.whole_images().ids().filter(|&item| matches(item)).eq([ItemId(1)]));
        assert_eq!(folders(catalog.whole_images()), ["t", "t/a", "t/a/deep", "t/ab"]);
    }
}
