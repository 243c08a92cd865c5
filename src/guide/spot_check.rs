//! "How good is it now?": a random sample of every label, and what its answers imply.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::{MAX_TILES, Question, Reason};
use crate::learn::Predictions;
use crate::project::{Answer, ItemId, LabelId, LabelTree, Ledger, Step, Verdict};

/// Shared among the labels by their size, before each is rounded up.
const SAMPLE_SIZE: usize = 5 * MAX_TILES;
/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.96;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SpotCheck {
    /// Each sampled item with the label, or else the prediction, that it had at the draw.
    sample: Vec<(ItemId, LabelId)>,
    /// How many items had each label or prediction.
    sizes: BTreeMap<LabelId, usize>,
    /// The items with neither, which are certainly not right.
    unknown: usize,
    steps_before: usize,
}

/// The state of the collection when the sample was drawn. Shares run from 0 to 1.
#[derive(Debug, Clone, PartialEq)]
pub struct SpotReport {
    /// The share of all items whose label, or else prediction, is right.
    pub share_right: f32,
    /// The 95% interval of that share.
    pub interval: (f32, f32),
    pub checked: usize,
    pub labels: Vec<LabelReport>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LabelReport {
    pub label: LabelId,
    pub size: usize,
    pub checked: usize,
    pub wrong: usize,
    /// The upper end of the 95% interval for the wrong items among those not checked.
    pub most_strays: usize,
}

impl SpotCheck {
    pub fn draw(item_count: usize, ledger: &Ledger, predictions: &Predictions) -> Self {
        let labeling = ledger.labeling();
        let mut strata: BTreeMap<LabelId, Vec<ItemId>> = BTreeMap::new();
        let mut unknown = 0;
        let items = (0..item_count).map(ItemId::from_index);
        for item in items.filter(|&item| !labeling.removed().contains(item)) {
            match predictions.label_or_prediction(item, labeling) {
                Some(label) => strata.entry(label).or_default().push(item),
                None => unknown += 1,
            }
        }
        let total: usize = strata.values().map(Vec::len).sum();
        let mut random = Pcg32::seed_from_u64(ledger.entries().len() as u64);
        let mut sample = Vec::new();
        for (&label, members) in &strata {
            let count = (SAMPLE_SIZE * members.len()).div_ceil(total);
            sample.extend(members.choose_multiple(&mut random, count).map(|&item| (item, label)));
        }
        let sizes = strata.iter().map(|(&label, members)| (label, members.len())).collect();
        Self { sample, sizes, unknown, steps_before: ledger.steps().len() }
    }

    pub fn questions(&self) -> Vec<Question> {
        self.pages().map(|page| Question::proposing(page, Reason::SpotCheck)).collect()
    }

    /// Nothing until every page is answered. Skipped pages count as not sampled.
    pub fn report(&self, ledger: &Ledger) -> Option<SpotReport> {
        let answers: Vec<&Answer> =
            ledger.steps().skip(self.steps_before).flat_map(Step::answers).collect();
        let unchecked = |(&label, &size)| {
            (label, LabelReport { label, size, checked: 0, wrong: 0, most_strays: 0 })
        };
        let mut reports: BTreeMap<LabelId, LabelReport> =
            self.sizes.iter().map(unchecked).collect();
        for page in self.pages() {
            let answer = answers.iter().rfind(|answer| answer.shown.contains(&page[0].0))?;
            for &(item, claim) in page.iter().filter(|_| answer.verdict != Verdict::Skipped) {
                let Some(is_right) = confirms(answer, item, claim, ledger.labels()) else {
                    continue;
                };
                let report = reports.get_mut(&claim)?;
                report.checked += 1;
                report.wrong += usize::from(!is_right);
            }
        }
        let mut labels: Vec<LabelReport> = reports.into_values().collect();
        for report in &mut labels {
            let wrong_share = report.wrong as f64 / report.checked.max(1) as f64;
            let (_, most) = wilson_interval(wrong_share, report.checked as f64);
            report.most_strays = (most * (report.size - report.checked) as f64).ceil() as usize;
        }
        self.summary(labels)
    }

    fn pages(&self) -> impl Iterator<Item = &[(ItemId, LabelId)]> {
        let pages = self.sample.len().div_ceil(MAX_TILES).max(1);
        self.sample.chunks(self.sample.len().div_ceil(pages).max(1))
    }

    /// Weights each label by its size. The interval is that of a plain sample of Kish's effective
    /// size, which claims no gain from the stratification and so errs on the wide side.
    fn summary(&self, labels: Vec<LabelReport>) -> Option<SpotReport> {
        let (mut sampled, mut right, mut squared_weights, mut passed_over) = (0.0, 0.0, 0.0, 0.0);
        for report in &labels {
            let (size, checked) = (report.size as f64, report.checked as f64);
            if report.checked == 0 {
                passed_over += size;
            } else {
                sampled += size;
                right += size * (1.0 - report.wrong as f64 / checked);
                squared_weights += size * size / checked;
            }
        }
        if sampled == 0.0 {
            return None;
        }
        let share = right / sampled;
        let is_census = labels.iter().all(|report| report.checked == report.size);
        let (low, high) = if is_census {
            (share, share)
        } else {
            wilson_interval(share, sampled * sampled / squared_weights)
        };
        let of_all = |count: f64| (count / (sampled + passed_over + self.unknown as f64)) as f32;
        Some(SpotReport {
            share_right: of_all(share * (sampled + passed_over)),
            interval: (of_all(low * sampled), of_all(high * sampled + passed_over)),
            checked: labels.iter().map(|report| report.checked).sum(),
            labels,
        })
    }
}

/// Whether the answer gives the item the claimed label, or a kind of it. A coarser label leaves
/// that open.
fn confirms(answer: &Answer, item: ItemId, claim: LabelId, labels: &LabelTree) -> Option<bool> {
    let given = answer.judgement(item).filter(|&(_, has_it)| has_it);
    match given.and_then(|(given, _)| labels.current(given)).zip(labels.current(claim)) {
        Some((given, claim)) if labels.is_within(given, claim) => Some(true),
        Some((given, claim)) if labels.is_within(claim, given) => None,
        _ => Some(false),
    }
}

/// Wilson's interval with continuity correction, which also holds for shares near 0 and 1.
fn wilson_interval(share: f64, count: f64) -> (f64, f64) {
    if count == 0.0 {
        return (0.0, 1.0);
    }
    let bound = |sign: f64| {
        let share = (share + sign * 0.5 / count).clamp(0.0, 1.0);
        let spread = Z * (share * (1.0 - share) * count + Z * Z / 4.0).sqrt();
        ((share * count + Z * Z / 2.0 + sign * spread) / (count + Z * Z)).clamp(0.0, 1.0)
    };
    (bound(-1.0), bound(1.0))
}
