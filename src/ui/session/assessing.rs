//! Tests the classifiers on labels that they were not shown, and uses the better one.

use std::collections::BTreeMap;

use leptos::prelude::*;

use super::Session;
use crate::browser::Result;
use crate::browser::link::Parcel;
use crate::learn::Predictions;
use crate::learn::ontology::ensemble_lead;
use crate::project::{ItemId, ItemSet, LabelId};
use crate::worker::guidance::{DealFolds, FindOriginals, HoldOut};

/// While nobody is looking at them, the classifiers are compared again once the number of labels
/// has changed by this part.
const STALE_PART: usize = 10;

/// What each classifier makes of the items that it has not learned from.
#[derive(Debug, Clone, PartialEq)]
pub struct HeldOut {
    pub quick: BTreeMap<ItemId, LabelId>,
    pub ensemble: Option<BTreeMap<ItemId, LabelId>>,
    pub ensemble_lead: f32,
    labelled: usize,
    /// The length of the log and the number of the atlas that these are true of.
    basis: (usize, usize),
}

impl Session {
    /// A tie goes to the quick classifier, which keeps up with every answer.
    pub fn prefers_ensemble(self) -> bool {
        !self.is_model_outdated()
            && self.held_out.read().as_ref().is_some_and(|it| it.ensemble_lead > 0.0)
    }

    /// Whether [`super::SessionState::held_out`] is true of the collection as it is now.
    pub fn is_assessed(self) -> bool {
        self.grouped.track();
        let basis = (self.ledger.read().entries().len(), self.own().atlases.get());
        self.held_out.read().as_ref().is_some_and(|held_out| held_out.basis == basis)
    }

    pub fn assess(self) {
        self.own().assessing.request(async move || {
            if self.grouped.get_untracked() > 0 && !untrack(|| self.is_assessed()) {
                let preferred = untrack(|| self.prefers_ensemble());
                // A fault here meets the plans as well, which report it.
                let Ok(held_out) = self.hold_out().await else { return };
                self.held_out.set(Some(held_out));
                if untrack(|| self.prefers_ensemble()) != preferred {
                    self.replan();
                }
            }
        });
    }

    /// Keeps the choice between the classifiers up to date, if there is one to make.
    pub(super) fn compare_classifiers(self) {
        let labelled = self.tally.read_untracked().labelled();
        let is_recent = |it: &HeldOut| {
            it.basis.1 == self.own().atlases.get()
                && it.labelled.abs_diff(labelled) <= labelled / STALE_PART
        };
        if self.trained.read_untracked().is_some()
            && !self.held_out.read_untracked().as_ref().is_some_and(is_recent)
        {
            self.assess();
        }
    }

    /// The quick classifier's predictions, with the ensemble's in their place if it does better.
    pub(super) fn with_better_predictions(self, mut predictions: Predictions) -> Predictions {
        let (trained, ledger) = (self.trained.read_untracked(), self.ledger.read_untracked());
        if let Some(trained) = trained.as_ref().filter(|_| untrack(|| self.prefers_ensemble())) {
            predictions.overlay(&trained.predictions, ledger.labeling());
        }
        predictions
    }

    pub(super) fn ensemble_predictions_in_use(self) -> impl Iterator<Item = (ItemId, LabelId)> {
        let trained = self.trained.read_untracked();
        let in_use = trained.iter().filter(|_| untrack(|| self.prefers_ensemble()));
        Vec::from_iter(in_use.flat_map(|trained| trained.predicted_labels())).into_iter()
    }

    pub(super) async fn cross_validate(self, items: &ItemSet) -> Result<BTreeMap<ItemId, LabelId>> {
        let mut held_out = Vec::new();
        for fold in self.consult(|| DealFolds(Parcel::new(items))).await?.open()? {
            held_out.extend(self.consult(|| HoldOut(Parcel::new(&fold))).await?.open()?);
        }
        Ok(held_out.into_iter().collect())
    }

    /// For each item, the first of the copies of its picture.
    pub(super) async fn originals(self) -> Result<Vec<ItemId>> {
        let mut originals = self.consult(|| FindOriginals).await?.open()?;
        originals.extend((originals.len()..self.item_count()).map(ItemId::from_index));
        Ok(originals)
    }

    async fn hold_out(self) -> Result<HeldOut> {
        let basis = (self.ledger.read_untracked().entries().len(), self.own().atlases.get());
        let labelled: ItemSet =
            self.ledger.read_untracked().labeling().labelled().map(|it| it.0).collect();
        let quick = self.cross_validate(&labelled).await?;
        let originals = if self.trained.read_untracked().is_some() {
            self.originals().await?
        } else {
            Vec::new()
        };
        let ensemble =
            self.trained.read_untracked().as_ref().map(|trained| trained.held_out(&originals));
        let ledger = self.ledger.read_untracked();
        let ensemble_lead =
            ensemble.as_ref().map_or(0.0, |it| ensemble_lead(it, &quick, ledger.labeling()));
        Ok(HeldOut { quick, ensemble, ensemble_lead, labelled: labelled.len(), basis })
    }
}
