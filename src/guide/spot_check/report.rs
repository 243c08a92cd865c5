//! From the answers of a spot check to the state of the collection after them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::SpotCheck;
use crate::learn::Predictions;
use crate::project::{Answer, ItemId, ItemSet, LabelId, Labeling, Ledger, Source, Verdict};

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.96;
/// Held-out items are judged by classifiers that learn from each other, so their mistakes go
/// together. Each adds this much variance beyond its own.
const HELD_OUT_PENALTY: f64 = 1.0;
/// The share right from which more work is not worth it.
const GOOD_ENOUGH: f32 = 0.98;

/// The state of the collection after the check's corrections. Shares run from 0 to 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SpotReport {
    /// The share of all items whose label, or else prediction, is right.
    pub share_right: f32,
    /// The 95% interval of that share.
    pub interval: [f32; 2],
    pub checked: usize,
    /// Those that may hide most strays come first.
    pub labels: Vec<LabelReport>,
    /// The length of the log and the number of items that the report is true of. None once the
    /// predictions come from other features or another classifier.
    pub basis: Option<(usize, usize)>,
}

/// What a spot check found of one label.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LabelReport {
    pub label: LabelId,
    /// How many items had the label or prediction at the draw.
    pub size: usize,
    pub checked: usize,
    pub wrong: usize,
    /// The upper end of the 95% interval for the wrong items among those not checked.
    pub most_strays: usize,
}

/// What a report advises.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NextStep {
    Export,
    /// Go on answering questions.
    Label,
    Review(LabelId),
}

impl SpotReport {
    /// Whether one figure can stand for the interval. It cannot where much went unchecked.
    pub fn is_precise(&self) -> bool {
        self.interval[1] - self.interval[0] <= 0.25
    }

    /// The advice, given whether the guide has anything left to ask.
    pub fn next_step(&self, has_questions: bool) -> NextStep {
        let worst = self.labels.first().filter(|it| it.most_strays > 0);
        match worst {
            _ if self.share_right >= GOOD_ENOUGH => NextStep::Export,
            _ if has_questions => NextStep::Label,
            Some(worst) => NextStep::Review(worst.label),
            None => NextStep::Export,
        }
    }
}

/// Counts of items that are right, where some may or may not be.
#[derive(Debug, Clone, Copy, Default)]
struct Count {
    surely: f64,
    perhaps: f64,
}

impl Count {
    fn add(&mut self, is_right: Option<bool>, weight: f64) {
        self.surely += weight * f64::from(is_right == Some(true));
        self.perhaps += weight * f64::from(is_right.is_none());
    }
}

impl SpotCheck {
    /// Nothing if no page was answered. Skipped pages count as not sampled.
    ///
    /// `predictions` are those made after the last answer, and `held_out` is what the same
    /// classifier makes of [`Self::to_hold_out`].
    pub fn report(
        &self,
        item_count: usize,
        ledger: &Ledger,
        predictions: &Predictions,
        held_out: &BTreeMap<ItemId, LabelId>,
    ) -> Option<SpotReport> {
        let (labeling, checked) = (ledger.labeling(), self.checked(ledger));
        let is_counted =
            |item| !labeling.removed().contains(item) && !labeling.blank().contains(item);
        let has_claim = |item| predictions.label_or_prediction(item, labeling).is_some();
        let (mut unmeasured, mut sampled) = (
            ItemSet::from_iter(
                (0..item_count).map(ItemId::from_index).filter(|&it| is_counted(it)),
            ),
            Count::default(),
        );
        let total = unmeasured.len() as f64;
        let (mut labels, mut known, mut rest, mut squared_weights) =
            (Vec::new(), Count::default(), 0.0, 0.0);
        for (&label, members) in &self.strata {
            let (tiles, others): (Vec<_>, Vec<_>) =
                members.iter().filter(|&it| is_counted(it)).partition(|&it| checked.contains(it));
            let others = Vec::from_iter(others.into_iter().filter(|&item| has_claim(item)));
            let weight = others.len() as f64 / tiles.len().max(1) as f64;
            for &item in &tiles {
                let claim =
                    if self.predicted.contains(item) { held_out.get(&item).copied() } else { None };
                sampled.add(is_right(item, claim.unwrap_or(label), labeling), weight);
                if labeling.source(item) == Some(Source::Seen) {
                    known.add(Some(true), 1.0);
                    unmeasured.remove(item);
                }
            }
            if !tiles.is_empty() {
                unmeasured.remove_all(&others.iter().copied().collect());
                rest += others.len() as f64;
                let held_out = tiles.iter().filter(|&&item| self.predicted.contains(item)).count();
                squared_weights +=
                    weight * weight * (tiles.len() as f64 + HELD_OUT_PENALTY * held_out as f64);
            }
            let wrong = tiles
                .iter()
                .filter(|&&item| is_right(item, label, labeling) == Some(false))
                .count();
            let [_, most] = interval(
                wrong as f64 / tiles.len().max(1) as f64,
                tiles.len() as f64,
                others.len() as f64,
            );
            let most_strays = (most * others.len() as f64).ceil() as usize;
            labels.push(LabelReport {
                label,
                size: members.len(),
                checked: tiles.len(),
                wrong,
                most_strays,
            });
        }
        // An item with no label and no prediction is certainly not right.
        unmeasured.iter().for_each(|item| known.add((!has_claim(item)).then_some(false), 1.0));

        // Kish's effective size claims no gain from the strata, and so errs on the wide side.
        let sample_size = if rest > 0.0 { rest * rest / squared_weights } else { 0.0 };
        let share = |count: f64| count / rest.max(1.0);
        let low =
            known.surely + (rest * interval(share(sampled.surely), sample_size, rest)[0]).floor();
        let high = known.surely
            + known.perhaps
            + (rest * interval(share(sampled.surely + sampled.perhaps), sample_size, rest)[1])
                .ceil();
        let likely = known.surely + sampled.surely + (known.perhaps + sampled.perhaps) / 2.0;
        labels.sort_by_key(|label| std::cmp::Reverse(label.most_strays));
        (!checked.is_empty()).then(|| SpotReport {
            share_right: (likely / total.max(1.0)) as f32,
            interval: [low, high].map(|count| (count / total.max(1.0)) as f32),
            checked: checked.len(),
            labels,
            basis: Some((ledger.entries().len(), item_count)),
        })
    }

    /// The sampled items whose page got a verdict.
    fn checked(&self, ledger: &Ledger) -> ItemSet {
        let answers = Vec::from_iter(ledger.answers());
        let is_judged = |page: &&[(ItemId, LabelId)]| {
            let is_its = |answer: &&&Answer| {
                answer.is_about(page.iter().map(|drawn| drawn.0), ledger.labeling().removed())
            };
            answers
                .iter()
                .rfind(is_its)
                .is_some_and(|answer| matches!(answer.verdict, Verdict::Named { .. }))
        };
        self.pages().filter(is_judged).flatten().map(|drawn| drawn.0).collect()
    }
}

/// Whether a checked item is a `claim`, if the person's answer tells. It does not if they only said
/// what else the item is not, or gave a broader label.
fn is_right(item: ItemId, claim: LabelId, labeling: &Labeling) -> Option<bool> {
    let labels = labeling.labels();
    let claim = labels.current(claim)?;
    match labeling.get(item).filter(|held| held.source == Source::Seen) {
        _ if labeling.rejects(item, claim) => Some(false),
        Some(held) if labels.is_within(held.label, claim) => Some(true),
        Some(held) if !labels.is_within(claim, held.label) => Some(false),
        _ => None,
    }
}

/// Where the share will lie among `others`, given that in a sample. It is Wilson's interval with
/// continuity correction, at a size that allows for the chance in both.
fn interval(share: f64, sample_size: f64, others: f64) -> [f64; 2] {
    if sample_size == 0.0 || others == 0.0 {
        return [0.0, 1.0];
    }
    let count = (sample_size.recip() + others.recip()).recip();
    [-1.0, 1.0].map(|sign: f64| {
        let share = (share + sign * 0.5 / count).clamp(0.0, 1.0);
        let spread = Z * (share * (1.0 - share) * count + Z * Z / 4.0).sqrt();
        ((share * count + Z * Z / 2.0 + sign * spread) / (count + Z * Z)).clamp(0.0, 1.0)
    })
}
