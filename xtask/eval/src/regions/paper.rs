//! The MSRC experiment of the HCGL paper (its section 4.2): five classes set aside, 60% of the
//! images labelled by the majority of whole groups, and a nearest-neighbour classifier.

use std::collections::BTreeMap;
use std::fmt;

use coppice::guide::{Order, hcgl_questions};
use coppice::math::Packed;
use coppice::project::Ledger;
use coppice::simulate::Manner;
use ndarray::{ArrayView2, Axis};
use rand::SeedableRng;
use rand::seq::index;
use rand_pcg::Pcg32;
use serde::Serialize;

use super::region::{Region, as_items, split_by_image};
use crate::figure::{Figure, share};
use crate::labeling::best;
use crate::trial::{Collection, Images, classes};

/// Five of MSRC's 21 classes, and the same share of any other set's.
const SET_ASIDE: (usize, usize) = (5, 21);
/// Interactions as a percentage of the training regions.
const EFFORTS: [usize; 3] = [1, 2, 5];
const ROWS_AT_ONCE: usize = 256;

/// Shares of the test regions that get their true class.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    supervised_accuracy: Figure,
    accuracy_at_percent: BTreeMap<usize, Figure>,
}

impl Report {
    pub fn add_trial(&mut self, images: &[Vec<Region>], class_count: usize, seed: u64) {
        let kept = class_count - class_count * SET_ASIDE.0 / SET_ASIDE.1;
        let kept = index::sample(&mut Pcg32::seed_from_u64(seed), class_count, kept).into_vec();
        let mut sides = split_by_image(images, 0.6, seed);
        sides.iter_mut().for_each(|side| side.retain(|region| kept.contains(&region.truth)));
        if sides.iter().any(Vec::is_empty) {
            return;
        }
        let [train, test] = as_items([&sides[0], &sides[1]]);
        let collection = Collection::of_regions(train, seed);
        let atlas = collection.guide.atlas();
        let accuracy = |labels: Vec<_>| nearest_neighbour(atlas.embedding(), &labels, &test);
        self.supervised_accuracy
            .push(accuracy(collection.truth.iter().copied().enumerate().collect()));

        let (mut annotator, mut ledger) =
            (collection.annotator(Manner::WholeGroup), Ledger::default());
        for effort in EFFORTS {
            while 100 * ledger.entries().len() < effort * atlas.len() {
                let questions = hcgl_questions(atlas, Order::Delta, 0, &ledger, None);
                let Some(question) = questions.first() else { break };
                annotator.answer(question, &mut ledger);
            }
            let figure = self.accuracy_at_percent.entry(effort).or_default();
            figure.push(accuracy(classes(&ledger).collect()));
        }
    }
}

/// Test accuracy from pairs of a training row and its class. All rows have length one.
fn nearest_neighbour(train: ArrayView2<f32>, labels: &[(usize, usize)], test: &Images) -> f64 {
    let (items, classes): (Vec<usize>, Vec<usize>) = labels.iter().copied().unzip();
    let known = Packed::new(train.select(Axis(0), &items).t());
    let blocks = test.rows.axis_chunks_iter(Axis(0), ROWS_AT_ONCE);
    let nearest = blocks.flat_map(|rows| known.product(rows).map_axis(Axis(1), best));
    let right =
        nearest.zip(&test.truth).filter(|&(nearest, truth)| classes.get(nearest) == Some(truth));
    share(right.count(), test.len())
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "The HCGL paper's protocol, regions right:")?;
        for (effort, accuracy) in &self.accuracy_at_percent {
            writeln!(out, "  at {effort}% of full effort: {}", accuracy.percent())?;
        }
        write!(out, "  every label known: {}", self.supervised_accuracy.percent())
    }
}
