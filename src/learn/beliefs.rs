//! Joins the discriminant, the neighbours' votes and the calibration.

use std::borrow::Cow;
use std::collections::BTreeMap;

use ndarray::ArrayView2;

use super::confidence::confidences;
use super::discriminant::held_out_scores;
use super::evidence::{Evidence, LabelledItem};
use super::scores::{SURE_ENOUGH, Scores, back_off};
use super::shortlist::Shortlist;
use super::votes::with_votes;
use super::{Prediction, Predictions, Trust};
use crate::math::Neighbours;
use crate::project::{ItemId, ItemSet, LabelTree, Ledger, Source};

/// The share of single answers taken to be slips before the pictures are looked at.
const SLIP_RATE: f32 = 0.04;
/// The same for the members of a group that was named by most of its tiles.
const GROUP_ERROR_RATE: f32 = 0.3;
/// A smaller group that looks misnamed is as likely just a few odd pictures.
const LEAST_SLIP_SIZE: usize = 4;

/// What the quick classifier makes of every item, before confidences are lowered for people to read.
#[derive(Debug, Clone, Default)]
pub struct Beliefs {
    /// As specific as the labels in use allow, however unsure.
    pub predictions: Predictions,
    /// Groups whose label is at odds with all other answers, as if the wrong key had been hit.
    pub slips: Vec<ItemSet>,
    /// The likeliest kind of each item that has a coarse label, given that label.
    kinds: BTreeMap<ItemId, Prediction>,
    /// What is surer for the unlabelled items whose prediction is torn between siblings.
    ancestors: Vec<(ItemId, Prediction)>,
    pub trust: Trust,
}

impl Beliefs {
    /// Row `i` of `points` is item `i`. Before the first label nothing is believed.
    pub fn new(points: ArrayView2<f32>, neighbours: &Neighbours, ledger: &Ledger) -> Self {
        Self::without(&ItemSet::new(), points, neighbours, ledger)
    }

    /// The beliefs of a classifier that has been told nothing about the `hidden` items.
    pub fn without(
        hidden: &ItemSet,
        points: ArrayView2<f32>,
        neighbours: &Neighbours,
        ledger: &Ledger,
    ) -> Self {
        let evidence = Evidence::new(points.nrows(), ledger, hidden);
        if evidence.labels.is_empty() {
            return Self::default();
        }
        let labeling = ledger.labeling();
        let mut chances = held_out_scores(points, &evidence);
        chances.iter_mut().for_each(|scores| *scores = scores.chances());
        let chances = with_votes(&chances, neighbours, &evidence, labeling);
        let confidences = confidences(&chances, neighbours, &evidence, ledger);

        let mut beliefs = Self::default();
        let mut support = vec![0.0; chances.len()];
        for (index, (chances, confidence)) in chances.iter().zip(confidences).enumerate() {
            let item = ItemId::from_index(index);
            let (class, raw) = evidence.kinds.likeliest(chances);

            let prediction = Prediction { label: evidence.labels[class], confidence };
            beliefs.predictions.likeliest.push((raw > 0.0).then_some(prediction));
            if let Some(example) = evidence.examples[index] {
                if let Some((kind, confidence)) = evidence.kinds.given(example.class, chances) {
                    beliefs
                        .kinds
                        .insert(item, Prediction { label: evidence.labels[kind], confidence });
                }
            } else if raw > 0.0 && confidence < SURE_ENOUGH {
                let ancestor =
                    sure_ancestor(prediction, raw, chances, &evidence, labeling.labels());
                beliefs.ancestors.extend(ancestor.map(|ancestor| (item, ancestor)));
            }
            support[index] = evidence.examples[index].map_or(confidence, |example| {
                // A kind of the held label, or a label that it is a kind of, does not dispute it.
                let held = evidence.labels[example.class];
                let agrees = |class: usize| {
                    labeling.labels().is_within(evidence.labels[class], held)
                        || labeling.labels().is_within(held, evidence.labels[class])
                };
                let others = chances.total(|other| other != class && agrees(other))
                    / (1.0 - raw).max(f32::EPSILON);
                f32::from(agrees(class)) * confidence + others.min(1.0) * (1.0 - confidence)
            });
        }
        beliefs.weigh_labels(&support, &evidence);
        beliefs.trust = Trust::new(points, neighbours, &evidence, &beliefs.predictions, ledger);
        beliefs
    }

    /// Which kind of its coarse label the item probably is, if any kind of it has examples.
    pub fn kind(&self, item: ItemId) -> Option<Prediction> {
        self.kinds.get(&item).copied()
    }

    /// The predictions, in which those for the `vague` items are of their kind.
    pub fn narrowed(&self, vague: &ItemSet) -> Cow<'_, Predictions> {
        let mut predictions = Cow::Borrowed(&self.predictions);
        vague.iter().for_each(|item| predictions.to_mut().replace(item, self.kind(item)));
        predictions
    }

    /// The predictions that people read. Doubt between siblings names their parent, and confidences
    /// allow for all that the answers so far cannot show.
    pub fn into_shown(mut self, ledger: &Ledger) -> Predictions {
        for (item, ancestor) in self.ancestors {
            self.predictions.replace(item, Some(ancestor));
        }
        self.trust.applied_to(self.predictions, ledger)
    }

    /// `support` is the chance of each item's label, or else its prediction, by all other answers.
    fn weigh_labels(&mut self, support: &[f32], evidence: &Evidence) {
        let mut groups = vec![Vec::new(); evidence.group_count];
        for (index, (example, &support)) in evidence.examples.iter().zip(support).enumerate() {
            let error_rate = match *example {
                None | Some(LabelledItem { source: Source::Accepted, .. }) => 0.5,
                Some(LabelledItem { source: Source::Inherited, .. }) => GROUP_ERROR_RATE,
                Some(LabelledItem { group: Some(_), .. }) if !evidence.is_exact => GROUP_ERROR_RATE,
                Some(_) => SLIP_RATE,
            };
            self.predictions.doubt.push(chance_of_error(error_rate, support));
            if let Some(group) = example.and_then(|example| example.group) {
                groups[group].push(index);
            }
        }
        for members in groups.iter().filter(|members| members.len() >= LEAST_SLIP_SIZE) {
            let mean =
                members.iter().map(|&index| support[index]).sum::<f32>() / members.len() as f32;
            let doubt = chance_of_error(SLIP_RATE, mean);
            if doubt > 0.5 {
                self.slips.push(members.iter().map(|&index| ItemId::from_index(index)).collect());
                members.iter().for_each(|&index| {
                    self.predictions.doubt[index] = self.predictions.doubt[index].max(doubt)
                });
            }
        }
    }
}

/// The label to fall back on, if any. The other classes share what the calibrated `prediction`
/// leaves as they shared what its `raw` chance left.
fn sure_ancestor(
    prediction: Prediction,
    raw: f32,
    chances: &Shortlist,
    evidence: &Evidence,
    tree: &LabelTree,
) -> Option<Prediction> {
    let parent = tree.parent(prediction.label)?;
    let scale = (1.0 - prediction.confidence) / (1.0 - raw).max(f32::EPSILON);
    let calibrated = |(class, chance): (usize, f32)| {
        let label = evidence.labels[class];
        (label, if label == prediction.label { prediction.confidence } else { scale * chance })
    };
    let scores: Scores = chances.iter().map(calibrated).collect();
    back_off(&scores, tree).filter(|found| tree.is_within(parent, found.label))
}

/// Bayes' rule for a label from a source that errs at `error_rate`.
fn chance_of_error(error_rate: f32, support: f32) -> f32 {
    let wrong = error_rate * (1.0 - support);
    wrong / (wrong + (1.0 - error_rate) * support)
}
