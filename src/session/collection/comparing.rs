//! Tests the classifiers on labels that they were not shown, and uses the best one.

use super::Collection;
use crate::fault::Result;
use crate::learn::classifiers::{Classifier, Comparison, HeldOut, TestResult, TrainedClassifier};
use crate::learn::{Prediction, Predictions};
use crate::project::ItemId;
use crate::session::{CollectionTask, Validation};

/// While nobody is looking at them, the classifiers are compared again once the number of labels
/// has changed by this share.
const STALE_SHARE: f32 = 0.1;

/// The state of a collection that a comparison is true of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Tested {
    entries: usize,
    atlas: usize,
    labelled: usize,
}

#[derive(Default)]
pub(super) struct Comparing {
    is_watched: bool,
    running: Option<Tested>,
    /// How many comparisons have ended.
    count: usize,
    /// With no comparison if it failed, so that it is not tried again until something changes.
    last: Option<(Tested, Option<Comparison>)>,
}

impl Collection {
    /// A classifier that has been trained on request.
    pub fn trained(&self, classifier: Classifier) -> Option<&TrainedClassifier> {
        self.trained.get(&classifier)
    }

    /// Whether items have labels that the classifier had no example of.
    pub fn is_outdated(&self, classifier: Classifier) -> bool {
        let mut in_use = self.tally().by_label.keys();
        self.trained(classifier)
            .is_some_and(|it| in_use.any(|label| !it.card.labels.contains(label)))
    }

    /// The classifier whose predictions are shown.
    pub fn best_classifier(&self) -> Classifier {
        let best = |comparison: &Comparison| comparison.best(|it| !self.is_outdated(it));
        self.comparison().map_or(Classifier::Quick, best)
    }

    /// Whether [`Self::test_result`] can tell of the collection as it is now.
    pub fn is_tested(&self) -> bool {
        let is_current = self.comparing.last.as_ref().is_some_and(|last| last.0 == self.now());
        is_current && self.comparison().is_some() && self.has_current_predictions()
    }

    /// Changes whenever a [`Self::test_result`] may have.
    pub fn test_version(&self) -> Option<[usize; 2]> {
        self.is_tested().then_some([self.comparing.count, self.predictions_version()])
    }

    /// How a classifier does. It is kept current only during [`crate::session::Intent::WatchAccuracy`].
    pub fn test_result(&self, classifier: Classifier) -> Option<TestResult> {
        let comparison = self.comparison().filter(|_| self.is_tested())?;
        comparison.result(classifier, &self.predictions, self.ledger.labeling())
    }

    pub(in crate::session) fn watch(&mut self, is_watched: bool) {
        self.comparing.is_watched = is_watched;
    }

    pub(in crate::session) fn set_trained(
        &mut self,
        classifier: Classifier,
        trained: Option<TrainedClassifier>,
    ) {
        self.trained.remove(&classifier);
        self.trained.extend(trained.map(|trained| (classifier, trained)));
        self.compare_anew();
    }

    pub(in crate::session) fn add_predictions(
        &mut self,
        classifier: Classifier,
        predictions: Vec<Option<Prediction>>,
    ) {
        self.trained.entry(classifier).and_modify(|it| it.predictions.extend(predictions));
    }

    /// For when a trained classifier has changed.
    pub(in crate::session) fn compare_anew(&mut self) {
        self.comparing.last = None;
        self.replan();
    }

    pub(super) fn is_choosing_classifier(&self) -> bool {
        self.comparing.running.is_some() && !self.trained.is_empty()
    }

    /// The quick classifier's predictions, with another's in their place if it does better.
    pub(super) fn with_best_predictions(&self, mut quick: Predictions) -> Predictions {
        if let Some(best) = self.trained(self.best_classifier()) {
            quick.overlay(&best.predictions, self.ledger.labeling());
        }
        quick
    }

    pub(super) fn next_comparison(&mut self) -> Option<CollectionTask> {
        let is_needed = self.comparing.is_watched || !self.trained.is_empty();
        if !is_needed
            || self.grouped() == 0
            || self.is_planning()
            || self.comparing.running.is_some()
        {
            return None;
        }
        let now = self.now();
        let will_do = |last: Tested| {
            let change = last.labelled.abs_diff(now.labelled) as f32;
            let is_near = last.atlas == now.atlas && change <= STALE_SHARE * now.labelled as f32;
            if self.comparing.is_watched { last == now } else { is_near }
        };
        if self.comparing.last.as_ref().is_some_and(|last| will_do(last.0)) {
            return None;
        }
        self.comparing.running = Some(now);
        let labelled = self.ledger.labeling().labelled().map(|(item, _)| item).collect();
        Some(CollectionTask::CrossValidate(Validation::Accuracy, labelled))
    }

    /// A fault is not shown, since it meets the plans as well, which report it.
    pub(super) fn compared(&mut self, outcome: Result<(HeldOut, Vec<ItemId>)>) {
        let Some(tested) = self.comparing.running.take() else { return };
        let best = self.best_classifier();
        let comparison = outcome.ok().map(|(quick, first_copies)| {
            Comparison::new(quick, &self.trained, &first_copies, self.ledger.labeling())
        });
        self.comparing.last = Some((tested, comparison));
        self.comparing.count += 1;
        if self.best_classifier() != best {
            self.replan();
        }
    }

    fn comparison(&self) -> Option<&Comparison> {
        self.comparing.last.as_ref()?.1.as_ref()
    }

    fn now(&self) -> Tested {
        let (entries, labelled) = (self.ledger.entries().len(), self.tally().labelled());
        Tested { entries, atlas: self.atlas_number(), labelled }
    }
}
