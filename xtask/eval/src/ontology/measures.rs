//! How well a classifier ranks and names the test images.

use ndarray::aview1;
use serde::Serialize;

use crate::classes::Classes;
use crate::figure::{Figure, share};
use crate::labeling::best;

/// What a classifier made of one test image.
pub struct Outcome {
    /// One for each class.
    pub chances: Vec<f32>,
    pub truth: usize,
}

#[derive(Debug, Default, Serialize)]
pub struct Measures {
    /// Mean average precision.
    pub map: Figure,
    /// Its standard deviation over the trials.
    map_spread: f64,
    /// The mean number of edges from the likeliest class to the true one.
    pub tree_distance: Figure,
    pub accuracy: Figure,
    /// The mean chance of the likeliest class, which should be near the accuracy.
    pub confidence: Figure,
}

impl Measures {
    /// Adds one trial.
    pub fn record(&mut self, outcomes: &[Outcome], classes: &Classes) {
        let precisions = (0..classes.labels.len()).filter_map(|c| average_precision(outcomes, c));
        self.map.push(mean(precisions).expect("there are test images"));
        self.map_spread = self.map.spread();

        let (mut edges, mut right, mut confidence) = (0, 0, 0.0);
        for Outcome { chances, truth } in outcomes {
            let guess = best(aview1(chances));
            edges += classes.distance(guess, *truth);
            right += usize::from(guess == *truth);
            confidence += f64::from(chances[guess]);
        }
        self.tree_distance.push(share(edges, outcomes.len()));
        self.accuracy.push(share(right, outcomes.len()));
        self.confidence.push(confidence / outcomes.len() as f64);
    }
}

/// The mean precision at each image of the class, when all are ranked by its chance.
fn average_precision(outcomes: &[Outcome], class: usize) -> Option<f64> {
    let mut ranked = Vec::from_iter(outcomes);
    ranked.sort_by(|a, b| b.chances[class].total_cmp(&a.chances[class]));
    let hits = ranked.iter().zip(1..).filter(|(outcome, _)| outcome.truth == class);
    mean(hits.zip(1..).map(|((_, rank), found)| share(found, rank)))
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn precision_is_averaged_over_the_images_of_the_class() {
        let outcomes = [(0.2, 0), (0.9, 0), (0.6, 1), (0.7, 1)]
            .map(|(chance, truth)| Outcome { chances: vec![chance, 1.0 - chance, 0.0], truth });
        assert_eq!(average_precision(&outcomes, 0), Some((1.0 + 2.0 / 4.0) / 2.0));
        assert_eq!(average_precision(&outcomes, 1), Some((1.0 / 2.0 + 2.0 / 3.0) / 2.0));
        assert_eq!(average_precision(&outcomes, 2), None);
    }
}
