//! How far predictions, and labels that were given to whole groups, can be trusted.
//!
//! Calibrating on the person's own labels cannot show two kinds of mistakes: items of a class that
//! has no label yet, and strays in a group that was named by most of its tiles. The weights here
//! are logistic regressions of the truth on signs of those, over simulated sessions: see
//! `docs/estimates.md`. They are for people to read. Planning by them would spread the questions
//! too thin.

use ndarray::{Array2, ArrayView2};

use super::calibration::{log_odds, logistic};
use super::evidence::Evidence;
use super::habits::Habits;
use super::names::Names;
use super::{Outlook, Prediction, Predictions};
use crate::math::{Neighbours, add_scaled, dot, normalise, row_slices};
use crate::project::{ItemId, Labeling, Ledger, Source};

/// Corrects the classifier's confidences before people read them.
#[derive(Debug, Clone, Default)]
pub struct Trust {
    /// For each item, what is added to the log-odds of its prediction.
    shifts: Vec<f32>,
    /// For each item whose label nobody has checked on its own, the chance that it is right.
    group_chances: Vec<Option<f32>>,
    habits: Habits,
    /// From 0 to 1: how far predictions rest on names that predict well.
    name_credit: f32,
}

/// What speaks for one label being the commonest on a page.
#[derive(Debug, Clone, Copy)]
pub struct PageSigns {
    /// The sum of its confidences over the tiles, as a share of them.
    pub expected_share: f32,
    /// The cosine between the tiles and the items elsewhere that have the label.
    pub likeness: f32,
    /// The share of the tiles' neighbours that are such items.
    pub labelled_neighbours: f32,
}

impl Trust {
    pub(super) fn new(
        points: ArrayView2<f32>,
        neighbours: &Neighbours,
        evidence: &Evidence,
        predictions: &Predictions,
        ledger: &Ledger,
    ) -> Self {
        let (habits, count) = (Habits::new(ledger), points.nrows());
        let mean = |value: &dyn Fn(usize) -> f32| (0..count).map(value).sum::<f32>() / count as f32;
        let among_neighbours = |index, has: &dyn Fn(usize) -> bool| {
            let having = neighbours.ids(index).iter().filter(|&&id| has(id as usize)).count();
            having as f32 / neighbours.k().max(1) as f32
        };
        let class_of =
            |index: usize| evidence.labels.binary_search(&predictions.likeliest[index]?.label).ok();
        let predicted = Vec::from_iter((0..count).map(class_of));
        // Where neighbours are far apart and still agree, the classes are well separated.
        let agreement =
            mean(&|index| among_neighbours(index, &|other| predicted[other] == predicted[index]));
        let spacing = mean(&|index| {
            neighbours.distances(index).iter().sum::<f32>() / neighbours.k().max(1) as f32
        });
        let unlabelled = mean(&|index| f32::from(evidence.examples[index].is_none()));

        let common = -2.41 + 3.1 * agreement + 1.31 * spacing
            - 0.74 * habits.novelty
            - 2.35 * habits.left_out_rate * unlabelled;
        let shifts =
            typicality(points, evidence, &predicted).map(|it| common + 2.46 * it).collect();

        let common = -3.24
            + 4.63 * agreement
            + 0.57 * spacing
            + 1.76 * habits.mixed_rate
            + 1.11 * f32::from(habits.corrects_tiles);
        let group_chance = |index| {
            let item = ItemId::from_index(index);
            let (example, held) = (evidence.examples[index]?, ledger.labeling().get(item)?);
            let is_by_majority = held.source == Source::Seen && example.weight < 1.0;
            if held.source != Source::Inherited && !is_by_majority {
                return None;
            }
            let is_alike = |other: usize| {
                evidence.examples[other].map(|it| it.class).or(predicted[other])
                    == Some(example.class)
            };
            let size = (held.group_size.min(2_000) as f32).ln();
            let own = 0.33 * log_odds(1.0 - predictions.doubt(item)) - 0.57 * size;
            Some(logistic(common + own + 2.52 * among_neighbours(index, &is_alike)))
        };
        let mut trust = Self {
            shifts,
            group_chances: (0..count).map(group_chance).collect(),
            habits,
            name_credit: 0.0,
        };
        let excess = trust.excess_over_imports(evidence, predictions, ledger.labeling());
        trust.shifts.iter_mut().for_each(|shift| *shift -= excess);
        trust
    }

    /// Nobody chose the imported items for being easy or hard, so other predictions are no better
    /// than those for them. This is by how much they claim to be, in log-odds.
    fn excess_over_imports(
        &self,
        evidence: &Evidence,
        predictions: &Predictions,
        labeling: &Labeling,
    ) -> f32 {
        let (mut imported, mut right, mut guesses, mut claimed) = (0.0, 0.0, 0.0, 0.0);
        for (index, example) in evidence.examples.iter().enumerate() {
            let item = ItemId::from_index(index);
            match (example, predictions.likeliest[index]) {
                (Some(example), _) if example.source == Source::Imported => {
                    imported += 1.0;
                    right += f32::from(predictions.suggestion(item, labeling).is_none());
                }
                (None, Some(guess)) => {
                    guesses += 1.0;
                    claimed += self.confidence(item, guess.confidence);
                }
                _ => {}
            }
        }
        if imported == 0.0 || guesses == 0.0 {
            return 0.0;
        }
        let weight = imported / (evidence.examples.len() as f32 - guesses);
        weight * (log_odds(claimed / guesses) - log_odds(right / imported)).max(0.0)
    }

    /// With few labels there is nothing to calibrate on, and predictions are about as right as the
    /// names were expected to be. Those that no name fits are less so.
    pub(super) fn allow_for_names(
        &mut self,
        names: &Names,
        credit: f32,
        evidence: &Evidence,
        predictions: &Predictions,
    ) {
        /// With this many labels, the names' word counts half.
        const HALF_WAY: f32 = 40.0;
        let labelled: f32 = evidence.examples.iter().flatten().map(|it| it.weight).sum();
        let say = HALF_WAY / (HALF_WAY + labelled);
        add_scaled(&mut self.shifts, -say, &names.shortfalls);
        let claim = |(index, guess): (usize, &Option<Prediction>)| {
            Some(self.confidence(ItemId::from_index(index), (*guess)?.confidence))
        };
        let claims = Vec::from_iter(predictions.likeliest.iter().enumerate().filter_map(claim));
        let claimed = claims.iter().sum::<f32>() / claims.len().max(1) as f32;
        let shift = say * (log_odds(names.expected_right) - log_odds(claimed));
        self.shifts.iter_mut().for_each(|it| *it += shift);
        self.name_credit = credit * names.coverage.sqrt();
    }

    /// The chance that a prediction for the item is right, from the classifier's own `confidence`.
    pub fn confidence(&self, item: ItemId, confidence: f32) -> f32 {
        logistic(0.6 * log_odds(confidence) + self.shifts[item.index()])
    }

    /// The chance that the label is the commonest on the page.
    pub fn page_chance(&self, signs: PageSigns) -> f32 {
        let Habits { novelty, left_out_rate, corrects_tiles, .. } = self.habits;
        let of_page = 0.66 * log_odds(signs.expected_share.clamp(0.01, 0.99))
            + 3.21 * signs.likeness
            + 3.73 * signs.labelled_neighbours;
        let by_examples = logistic(
            -1.79 + of_page - 1.06 * novelty - 10.4 * left_out_rate
                + 1.04 * f32::from(corrects_tiles),
        );
        // A label that is known by its name needs no example, and need only be the commonest.
        by_examples.max(self.name_credit * signs.expected_share.sqrt())
    }

    pub(super) fn applied_to(&self, mut predictions: Predictions, ledger: &Ledger) -> Predictions {
        for index in 0..predictions.doubt.len() {
            let item = ItemId::from_index(index);
            if ledger.labeling().source(item).is_none_or(|source| source == Source::Accepted) {
                predictions.doubt[index] =
                    1.0 - self.confidence(item, 1.0 - predictions.doubt[index]);
            }
            if let Some(prediction) = &mut predictions.likeliest[index] {
                prediction.confidence = self.confidence(item, prediction.confidence);
            }
        }
        predictions.outlook =
            Outlook::new(&predictions, &self.group_chances, self.habits, ledger.labeling());
        predictions
    }
}

/// For each item, its cosine to the examples of its `predicted` class, less their own mean cosine.
/// An item of a class with no label is far from all of them.
fn typicality<'a>(
    points: ArrayView2<'a, f32>,
    evidence: &Evidence,
    predicted: &'a [Option<usize>],
) -> impl Iterator<Item = f32> + use<'a> {
    let rows = row_slices(points);
    let mut centres = Array2::zeros((evidence.labels.len(), points.ncols()));
    let mut weights = vec![0.0; evidence.labels.len()];
    for (row, example) in rows.iter().zip(&evidence.examples) {
        let Some(example) = example else { continue };
        add_scaled(
            centres.row_mut(example.class).into_slice().expect("standard layout"),
            example.weight,
            row,
        );
        weights[example.class] += example.weight;
    }
    let tightness = |(centre, weight): (ndarray::ArrayViewMut1<f32>, f32)| {
        normalise(centre.into_slice().expect("standard layout")) / weight.max(f32::MIN_POSITIVE)
    };
    let tightness = Vec::from_iter(centres.rows_mut().into_iter().zip(weights).map(tightness));
    rows.into_iter().zip(predicted).map(move |(row, class)| {
        class.map_or(0.0, |class| {
            dot(row, centres.row(class).to_slice().expect("standard layout")) - tightness[class]
        })
    })
}
