//! Joins the mixture, the neighbours' votes and the calibration.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::confidence::confidences;
use super::evidence::{Evidence, LabelledItem};
use super::mixture::Mixture;
use super::names::Names;
use super::scores::{SURE_ENOUGH, Scores, back_off};
use super::shortlist::Shortlist;
use super::votes::with_votes;
use super::{Prediction, Predictions, Space, Trust, prompts};
use crate::project::{ItemId, ItemSet, LabelTree, Ledger, Source};

/// The share of single answers taken to be slips before the pictures are looked at.
const SLIP_RATE: f32 = 0.04;
/// The same for the members of a group that was named by most of its tiles.
const GROUP_ERROR_RATE: f32 = 0.3;
/// A smaller group that looks misnamed is as likely just a few odd pictures.
const LEAST_SLIP_SIZE: usize = 4;
/// Names with less credit than this are dropped once there are labels.
const LEAST_NAME_CREDIT: f32 = 0.3;
/// From this credit on, over all the items, names lead the way.
const LEADING_NAME_CREDIT: f32 = 0.5;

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
    /// The items that no name fits, if the names predict well enough to lead the way.
    pub unexplained: Option<ItemSet>,
}

impl Beliefs {
    /// Nothing is believed before the first label, or the first name that has a meaning.
    pub fn new(space: &Space, ledger: &Ledger) -> Self {
        Self::without(&ItemSet::new(), space, ledger)
    }

    /// The beliefs of a classifier that has been told nothing about the `hidden` items.
    pub fn without(hidden: &ItemSet, space: &Space, ledger: &Ledger) -> Self {
        let (points, neighbours, labeling) = (space.points, space.neighbours, ledger.labeling());
        let (evidence, names) = evidence_with_names(hidden, space, ledger);
        if evidence.labels.is_empty() {
            return Self::default();
        }
        let (names, name_credit) = names.unzip();
        let name_credit = name_credit.unwrap_or(0.0);
        let mixture = Mixture::fit(space, &evidence, names.as_ref(), name_credit);
        let mut chances = mixture.shortlists();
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
        if let Some(names) = &names {
            beliefs.trust.allow_for_names(names, name_credit, &evidence, &beliefs.predictions);
        }
        beliefs.unexplained = names
            .filter(|it| name_credit * it.coverage >= LEADING_NAME_CREDIT)
            .map(|names| names.unexplained());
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

/// The labels as evidence, and the names with their credit. Names that seem to mean nothing are
/// all there is before the first label, and after it would only be noise.
fn evidence_with_names(
    hidden: &ItemSet,
    space: &Space,
    ledger: &Ledger,
) -> (Evidence, Option<(Names, f32)>) {
    let axis = |(label, prompt)| Some((label, space.axes.get(&prompt)?));
    let classes = prompts(ledger.labels()).filter(|it| !ledger.labeling().is_broad(it.0));
    let axes = BTreeMap::from_iter(classes.filter_map(axis));
    let count = space.points.nrows();
    let evidence = Evidence::new(count, ledger, hidden, axes.keys().copied());
    let axes = Vec::from_iter(evidence.labels.iter().map(|label| axes.get(label).copied()));
    let Some(names) = Names::new(space, &axes) else { return (evidence, None) };
    let credit = names.credit(space, &evidence);
    if credit < LEAST_NAME_CREDIT && evidence.examples.iter().any(Option::is_some) {
        return (Evidence::new(count, ledger, hidden, std::iter::empty()), None);
    }
    (evidence, Some((names, credit.max(0.1))))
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
