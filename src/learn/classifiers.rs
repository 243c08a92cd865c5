//! One way to hold, test and compare all classifiers.
//!
//! The quick classifier learns from every answer, and the guide plans by it. Any other is trained
//! on request and then is plain data, a [`TrainedClassifier`]. Each is judged by what it predicts
//! for labelled items that it never learned from, and the best one's predictions are shown.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::held_out::Accuracy;
use super::ontology::Assessment;
use super::{Prediction, Predictions};
use crate::project::{ItemId, ItemKind, ItemSet, LabelId, Labeling};

/// For some labelled items, the label that a classifier gave without having learned from them.
pub type HeldOut = BTreeMap<ItemId, LabelId>;

/// The classifiers that there are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Classifier {
    Quick,
    Ensemble,
}

impl Classifier {
    /// Those that can learn from items of this kind.
    pub fn all_for(kind: ItemKind) -> &'static [Self] {
        if kind == ItemKind::Image { &[Self::Quick, Self::Ensemble] } else { &[Self::Quick] }
    }

    /// Its name, and a sentence about it.
    pub fn description(self) -> (&'static str, &'static str) {
        match self {
            Self::Quick => ("Quick classifier", "Learns from every answer as you give it."),
            Self::Ensemble => (
                "Ontological bagging",
                "Learns which parts of a picture tell labels apart, at each level of your tree.",
            ),
        }
    }
}

/// What a classifier was trained on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ClassifierCard {
    pub example_count: usize,
    /// Not known of a classifier that the first release trained.
    pub examples: Option<ItemSet>,
    /// The labels that it can predict.
    pub labels: BTreeSet<LabelId>,
    /// What it gave its own examples while they were held out.
    pub held_out: Vec<(ItemId, LabelId)>,
}

/// A classifier that was trained on request, as far as it has come with its predictions.
#[derive(Debug, Clone, PartialEq)]
pub struct TrainedClassifier {
    pub card: ClassifierCard,
    /// By item. Its own examples have none, since it would only repeat their labels.
    pub predictions: Vec<Option<Prediction>>,
}

impl TrainedClassifier {
    /// Each item that has a prediction, with its label.
    pub fn predicted_labels(&self) -> impl Iterator<Item = (ItemId, LabelId)> {
        let predictions = (0..).map(ItemId).zip(&self.predictions);
        predictions.filter_map(|(item, prediction)| Some((item, prediction.as_ref()?.label)))
    }

    /// Its examples as they were held out, and every other item that is no copy of one.
    fn held_out(&self, first_copies: &[ItemId]) -> HeldOut {
        let original = |item: ItemId| first_copies.get(item.index()).copied().unwrap_or(item);
        let learned =
            self.card.examples.as_ref().map(|it| ItemSet::from_iter(it.iter().map(original)));
        let is_new = |item| learned.as_ref().is_some_and(|it| !it.contains(original(item)));
        let later = self.predicted_labels().filter(|&(item, _)| is_new(item));
        later.chain(self.card.held_out.iter().copied()).collect()
    }
}

/// How each classifier did on the same labels.
#[derive(Debug, Clone, PartialEq)]
pub struct Comparison {
    quick: HeldOut,
    /// Each with its [`lead`] over the quick classifier.
    others: BTreeMap<Classifier, (HeldOut, f32)>,
}

/// How one classifier did.
#[derive(Debug, Clone, PartialEq)]
pub struct TestResult {
    pub accuracy: Option<Accuracy>,
    pub assessment: Assessment,
}

impl Comparison {
    /// `quick` is the quick classifier's cross-validation. `first_copies` names for each item the first
    /// of the copies of its picture.
    pub fn new(
        quick: HeldOut,
        trained: &BTreeMap<Classifier, TrainedClassifier>,
        first_copies: &[ItemId],
        labeling: &Labeling,
    ) -> Self {
        let test = |(&classifier, trained): (&Classifier, &TrainedClassifier)| {
            let held_out = trained.held_out(first_copies);
            let lead = lead(&held_out, &quick, labeling);
            (classifier, (held_out, lead))
        };
        Self { others: trained.iter().map(test).collect(), quick }
    }

    /// The best of those that are usable. A tie goes to the quick one, which keeps up with every answer.
    pub fn best(&self, is_usable: impl Fn(Classifier) -> bool) -> Classifier {
        let leads = self.others.iter().map(|(&classifier, &(_, lead))| (classifier, lead));
        let better = leads.filter(|&(classifier, lead)| lead > 0.0 && is_usable(classifier));
        better.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(Classifier::Quick, |best| best.0)
    }

    /// Nothing for a classifier that has not been trained.
    pub fn result(
        &self,
        classifier: Classifier,
        predictions: &Predictions,
        labeling: &Labeling,
    ) -> Option<TestResult> {
        let (held_out, lead) = match classifier {
            Classifier::Quick => (&self.quick, 0.0),
            _ => self.others.get(&classifier).map(|(held_out, lead)| (held_out, *lead))?,
        };
        let assessment = Assessment::of(held_out.iter().map(|(&item, &it)| (item, it)), labeling);
        let accuracy = Accuracy::new(&self.quick, predictions, labeling);
        let accuracy = accuracy.filter(|_| assessment.overall().total > 0);
        Some(TestResult { accuracy: accuracy.map(|quick| quick.shifted(lead)), assessment })
    }
}

/// By how much one classifier is more often right than another, as a share of the items that both
/// have held-out predictions for.
pub fn lead(ours: &HeldOut, theirs: &HeldOut, labeling: &Labeling) -> f32 {
    let right = |judged: &HeldOut, other: &HeldOut| {
        let shared = judged.iter().filter(|(item, _)| other.contains_key(item));
        let assessment = Assessment::of(shared.map(|(&item, &label)| (item, label)), labeling);
        assessment.overall().accuracy().unwrap_or(0.0)
    };
    right(ours, theirs) - right(theirs, ours)
}
