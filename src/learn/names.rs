//! What the labels' names alone say of each item.
//!
//! Nothing here takes the classes to be of like size, or every name to have images, or every image
//! to have a name.

use std::collections::BTreeMap;
use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, s};

use super::calibration::logistic;
use super::discriminant::BATCH;
use super::evidence::Evidence;
use super::shortlist::softmax;
use super::{PromptAxis, Space, weighing};
use crate::math::{Packed, Reduction, add_scaled};
use crate::project::{ItemId, ItemSet};

/// Makes log-odds of a cosine, about as SigLIP was trained to.
const SHARPNESS: f32 = 100.0;
/// The part of a name's pull on the images of other names that is taken off its scores.
const BACKGROUND_SHARE: f32 = 0.6;
/// A name with less than this share of an even part of the items is short of them.
const STARVED_SHARE: f32 = 0.25;
/// An item fits its name badly if it scores this far below that name's best items.
const MISFIT_MARGIN: f32 = 2.0;
/// A starved name can have an item if it scores within this of the item's best name.
const RIVAL_MARGIN: f32 = 3.0;
/// SigLIP gives a fitting name at least this score.
const LEAST_FIT: f32 = 6.0;
/// This far below the least score that fits, an item is as likely of a class that is not on the list.
const NO_NAME_MARGIN: f32 = 1.0;
/// Nothing but answers can vouch for more than this.
const MOST_EXPECTED: f32 = 0.92;
/// How firmly, in labels, the names' credit is held to their relevance.
const FIRMNESS: f32 = 20.0;
/// Names that are right this often on the labels, which are the harder items, can have full credit.
const USEFUL_HIT_RATE: f32 = 0.6;
/// It takes this many labels to give full credit to names that seem irrelevant.
const LABELS_TO_CONVINCE: f32 = 200.0;

/// Scores of items by the names of their classes.
pub(super) struct Names {
    /// The classes that have a prompt, in the order of the slopes' columns.
    classes: Vec<usize>,
    class_count: usize,
    columns: Range<usize>,
    slopes: Packed,
    offsets: Array1<f32>,
    /// An item whose best score is below this may be of no class on the list.
    level: f32,
    /// For some items, the column that is put first whatever their scores.
    adopted: BTreeMap<usize, usize>,
    /// For each item, how far its neighbourhood's best score falls short of one that fits.
    pub shortfalls: Vec<f32>,
    /// The share of the items that fall short by little or nothing.
    pub coverage: f32,
    /// From 0 to 1: how far the names seem to be about these pictures at all.
    relevance: f32,
    /// The share of the items that the names alone are expected to get right.
    pub expected_right: f32,
}

/// The score of each item's neighbourhood under one name.
#[derive(Clone, Copy)]
struct Fit {
    column: usize,
    score: f32,
}

impl Names {
    /// `axes` has an entry for each class. Nothing if none of them has a prompt.
    pub fn new(space: &Space, axes: &[Option<&PromptAxis>]) -> Option<Self> {
        let (classes, known): (Vec<usize>, Vec<&PromptAxis>) =
            axes.iter().enumerate().filter_map(|(class, axis)| Some((class, (*axis)?))).unzip();
        let shape = (known.first()?.slopes.len(), known.len());
        let slopes = Array2::from_shape_fn(shape, |(row, it)| SHARPNESS * known[it].slopes[row]);
        let mut names = Self {
            classes,
            class_count: axes.len(),
            columns: known[0].columns.clone(),
            slopes: Packed::new(slopes.view()),
            offsets: known.iter().map(|axis| SHARPNESS * axis.offset).collect(),
            level: 0.0,
            adopted: BTreeMap::new(),
            shortfalls: Vec::new(),
            coverage: 0.0,
            relevance: 0.0,
            expected_right: 0.0,
        };
        let sample = space.points.select(Axis(0), &Reduction::sample_rows(space.points.nrows()));
        let mut scores = names.by_column(sample.view());
        let best = |scores: &Array2<f32>| {
            Vec::from_iter(scores.rows().into_iter().map(|it| best_of(it).score))
        };
        let closeness = quantile(best(&scores), 0.5);
        let pull = background(scores.view()) * BACKGROUND_SHARE;
        scores -= &pull;
        names.offsets -= &pull;
        let usual = quantile(best(&scores), 0.5);
        // A list that lacks most classes fits most items badly, so the usual score is no guide.
        let least_fit = (usual - MISFIT_MARGIN).max(LEAST_FIT - pull.mean().unwrap_or(0.0));
        names.level = least_fit - NO_NAME_MARGIN;
        scores.rows_mut().into_iter().for_each(softmax);
        let sureness = best(&scores).iter().sum::<f32>() / scores.nrows() as f32;
        // Codes and foreign words lie far from every image, and jargon close to all images alike.
        names.relevance = logistic(1.5 * (closeness - 5.5)) * logistic(12.0 * (sureness - 0.4));

        let mut fits = Vec::new();
        names.for_each_neighbourhood(space, |_, scores| fits.push(best_of(scores)));
        names.shortfalls = fits.iter().map(|fit| (least_fit - fit.score).max(0.0)).collect();
        names.adopted = names.for_starved_names(space, &fits);
        let covered = names.shortfalls.iter().filter(|&&shortfall| shortfall < MISFIT_MARGIN);
        names.coverage = covered.count() as f32 / fits.len() as f32;
        // The mixture gets more right than the names alone are sure of.
        let by_name = names.relevance * sureness.powf(0.6) * names.coverage;
        names.expected_right = by_name.clamp(1.0 / axes.len().max(8) as f32, MOST_EXPECTED);
        Some(names)
    }

    /// Log-odds for each class, at most zero. A class with no prompt does as one that is not on the list.
    pub fn scores(&self, items: &[usize], points: ArrayView2<f32>) -> Array2<f32> {
        let (by_column, mut scores) =
            (self.by_column(points), Array2::zeros((items.len(), self.class_count)));
        for ((item, own), mut row) in items.iter().zip(by_column.rows()).zip(scores.rows_mut()) {
            let top = best_of(own).score.max(self.level);
            row.fill(self.level - top);
            self.classes.iter().zip(own).for_each(|(&class, score)| row[class] = score - top);
            if let Some(&column) = self.adopted.get(item) {
                row -= 1.0;
                row[self.classes[column]] = 0.0;
            }
        }
        scores
    }

    /// The items that no name fits, nor their neighbours.
    pub fn unexplained(&self) -> ItemSet {
        let items = (0..self.shortfalls.len()).filter(|&item| self.shortfalls[item] > 0.0);
        items.map(ItemId::from_index).collect()
    }

    /// From 0 to 1: how far the names alone predict the labels, or with few labels seem likely to.
    pub fn credit(&self, space: &Space, evidence: &Evidence) -> f32 {
        let (items, targets) = weighing::targets(evidence, weighing::MOST_TARGETS);
        let scores = [self.scores(&items, space.points.select(Axis(0), &items).view())];
        let weight = weighing::fit(&scores, &targets, &[self.relevance], FIRMNESS)[0];
        let tested: f32 = targets.iter().map(|target| target.weight).sum();
        // Names can order the classes a little better than chance, and still be no help.
        let rows = scores[0].rows().into_iter().zip(&targets);
        let hits = rows.filter(|(row, target)| best_of(row.view()).column == target.class);
        let hits: f32 = hits.map(|(_, target)| target.weight).sum();
        let hit_rate = (hits + self.expected_right * FIRMNESS) / (tested + FIRMNESS);
        weight
            .min(self.relevance + tested / LABELS_TO_CONVINCE)
            .min(hit_rate / USEFUL_HIT_RATE)
            .min(1.0)
    }

    fn by_column(&self, points: ArrayView2<f32>) -> Array2<f32> {
        self.slopes.product(points.slice(s![.., self.columns.clone()])) + &self.offsets
    }

    /// Visits each item with the mean scores of its neighbours, which are steadier than its own.
    fn for_each_neighbourhood(&self, space: &Space, mut visit: impl FnMut(usize, ArrayView1<f32>)) {
        let count = space.points.nrows();
        for first in (0..count).step_by(BATCH) {
            let items = first..count.min(first + BATCH);
            let mut means = space.points.slice(s![items.clone(), ..]).to_owned();
            for (item, mean) in items.clone().zip(means.rows_mut()) {
                let mean = mean.into_slice().expect("standard layout");
                for &other in space.neighbours.ids(item) {
                    let row = space.points.row(other as usize);
                    add_scaled(mean, 1.0, row.to_slice().expect("standard layout"));
                }
            }
            means /= 1.0 + space.neighbours.k() as f32;
            items.zip(self.by_column(means.view()).rows()).for_each(|(item, row)| visit(item, row));
        }
    }

    /// A name that the network hardly knows gets almost no item, and its images go to other names,
    /// which they fit much worse than those names' own do. Where such misfits lie together and the
    /// starved name comes close, it gets them.
    fn for_starved_names(&self, space: &Space, fits: &[Fit]) -> BTreeMap<usize, usize> {
        let mut members = vec![Vec::new(); self.classes.len()];
        fits.iter().for_each(|fit| members[fit.column].push(fit.score));
        let least = (STARVED_SHARE * fits.len() as f32 / members.len() as f32) as usize;
        let starved = Vec::from_iter((0..members.len()).filter(|&it| members[it].len() < least));
        let usual = Vec::from_iter(members.into_iter().map(|scores| quantile(scores, 0.8)));

        let mut offers = vec![None; fits.len()];
        if !starved.is_empty() {
            self.for_each_neighbourhood(space, |item, scores| {
                let Fit { column, score } = fits[item];
                let rival = best_of(scores.select(Axis(0), &starved).view());
                let is_offered =
                    usual[column] - score > MISFIT_MARGIN && score - rival.score < RIVAL_MARGIN;
                offers[item] = is_offered.then_some(starved[rival.column]);
            });
        }
        let is_among_its_like = |&item: &usize| {
            let neighbours = space.neighbours.ids(item);
            let alike = neighbours.iter().filter(|&&other| offers[other as usize] == offers[item]);
            2 * alike.count() > neighbours.len()
        };
        let offered = Vec::from_iter(
            (0..fits.len())
                .filter(is_among_its_like)
                .filter_map(|item| Some((item, offers[item]?))),
        );
        let mut sizes = vec![0; self.classes.len()];
        offered.iter().for_each(|&(_, column)| sizes[column] += 1);
        offered.into_iter().filter(|&(_, column)| sizes[column] >= least).collect()
    }
}

/// Each name's mean score on the images of the other names, where each of those counts alike
/// however many images it has.
fn background(scores: ArrayView2<f32>) -> Array1<f32> {
    /// A name with this many images counts half.
    const FEW_IMAGES: f32 = 3.0;
    let mut chances = scores.to_owned();
    chances.rows_mut().into_iter().for_each(softmax);
    let shares = &chances / &(chances.sum_axis(Axis(0)) + FEW_IMAGES);
    let of_others = shares.sum_axis(Axis(1)).insert_axis(Axis(1)) - shares;
    (&of_others * &scores).sum_axis(Axis(0)) / (of_others.sum_axis(Axis(0)) + f32::EPSILON)
}

fn best_of(scores: ArrayView1<f32>) -> Fit {
    let fits = scores.iter().enumerate().map(|(column, &score)| Fit { column, score });
    fits.reduce(|best, fit| if fit.score > best.score { fit } else { best }).expect("a name")
}

/// Zero of nothing.
fn quantile(mut values: Vec<f32>, share: f32) -> f32 {
    values.sort_unstable_by(f32::total_cmp);
    values.get((share * values.len() as f32) as usize).copied().unwrap_or(0.0)
}
