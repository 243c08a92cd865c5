//! Weak attributes (section 3.2): max-margin multiple-instance learning over image windows.
//!
//! An image is a bag of windows. One of the label holds at least one window of some attribute,
//! and any other image holds none. Which windows those are, and the attributes, are found in turns.

use std::ops::RangeInclusive;

use ndarray::ArrayView2;
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;

use super::windows::{PLACES, WINDOWS};
use crate::math::{add_scaled, dot, normalise, row_slices};

const MOST_FOR_A_CHILD: usize = 8;
/// Children of a wider node get fewer each, so that its cost stays bounded.
const MOST_FOR_A_NODE: usize = 256;
const MOST_POSITIVE_BAGS: usize = 80;
/// The windows of a positive bag that count as showing an attribute.
const POSITIVE_WINDOWS: usize = 12;
const CLUSTERING_ROUNDS: usize = 2;
const ROUNDS: usize = 2;
const EPOCHS: usize = 2;
/// The weight of the attributes' squared length against the mean hinge loss.
const REGULARISATION: f32 = 0.001;
/// The whole image and its four quarters.
const PYRAMID_CELLS: usize = 5;

/// How many attributes each of so many children may have: 3 to 8 in all but very wide nodes.
pub(super) fn counts(children: usize) -> RangeInclusive<usize> {
    let most = (MOST_FOR_A_NODE / children).clamp(1, MOST_FOR_A_CHILD);
    (3 * most).div_ceil(MOST_FOR_A_CHILD)..=most
}

/// `count` linear detectors for windows that are in `positive` bags and not in `negative` ones.
pub(super) fn learn(
    positive: &[ArrayView2<f32>],
    negative: &[ArrayView2<f32>],
    count: usize,
    random: &mut Pcg32,
) -> Vec<Vec<f32>> {
    if positive.is_empty() || negative.is_empty() {
        return Vec::new();
    }
    let bags = positive.choose_multiple(random, MOST_POSITIVE_BAGS);
    let bags: Vec<_> = bags.map(|&bag| row_slices(bag)).collect();
    // The first row is the paper's w0, which stands for every other window.
    let mut weights = cluster_centres(&bags.concat(), count, random);
    weights.insert(0, vec![0.0; positive[0].ncols()]);
    for _ in 0..ROUNDS {
        let assigned: Vec<_> = bags.iter().flat_map(|bag| assign(bag, &weights)).collect();
        fit(&mut weights, &assigned, negative, random);
    }
    weights.split_off(1)
}

/// The highest response of each attribute (a column) over the windows (rows) of each pyramid cell.
pub(super) fn pyramid(responses: ArrayView2<f32>) -> Vec<f32> {
    let count = responses.ncols();
    let mut pooled = vec![f32::MIN; PYRAMID_CELLS * count];
    for (window, responses) in row_slices(responses).into_iter().enumerate() {
        // A window on a middle line belongs to both sides.
        let halves = |place| usize::from(place > PLACES / 2)..=usize::from(place >= PLACES / 2);
        let quarters = halves(window / PLACES)
            .flat_map(|y| halves(window % PLACES).map(move |x| 1 + 2 * y + x));
        for cell in quarters.chain([0]) {
            for (highest, &response) in pooled[cell * count..].iter_mut().zip(responses) {
                *highest = highest.max(response);
            }
        }
    }
    pooled
}

/// Spherical k-means from random seeds.
fn cluster_centres(windows: &[&[f32]], count: usize, random: &mut Pcg32) -> Vec<Vec<f32>> {
    let mut centres: Vec<_> = windows.choose_multiple(random, count).map(|w| w.to_vec()).collect();
    for _ in 0..CLUSTERING_ROUNDS {
        let mut sums = centres.clone();
        for window in windows {
            add_scaled(&mut sums[strongest(&centres, window, None).0], 1.0, window);
        }
        for sum in &mut sums {
            normalise(sum);
        }
        centres = sums;
    }
    centres
}

/// The windows of a positive bag that stand out most from the background, each with its attribute.
fn assign<'a>(bag: &[&'a [f32]], weights: &[Vec<f32>]) -> Vec<(&'a [f32], usize)> {
    let rate = |&window: &&'a [f32]| {
        let (attribute, response) = strongest(weights, window, Some(0));
        (response - dot(&weights[0], window), (window, attribute))
    };
    let mut rated: Vec<_> = bag.iter().map(rate).collect();
    rated.sort_by(|a, b| b.0.total_cmp(&a.0));
    rated.into_iter().take(POSITIVE_WINDOWS).map(|(_, assigned)| assigned).collect()
}

/// The paper's multi-class SVM, by Pegasos on positive and negative windows in turn.
fn fit(
    weights: &mut [Vec<f32>],
    assigned: &[(&[f32], usize)],
    negative: &[ArrayView2<f32>],
    random: &mut Pcg32,
) {
    // The weights after any step are the sum of the updates so far over REGULARISATION * step.
    weights.iter_mut().for_each(|sum| sum.fill(0.0));
    let steps = 2 * EPOCHS * assigned.len();
    for step in 1..=steps {
        let (window, class) = if step % 2 == 1 {
            *assigned.choose(random).expect("there are positive bags")
        } else {
            let bag = negative.choose(random).expect("there are negative bags");
            let window = bag.row(random.random_range(0..WINDOWS));
            (window.to_slice().expect("standard layout"), 0)
        };
        let (rival, response) = strongest(weights, window, Some(class));
        if dot(&weights[class], window) - response < REGULARISATION * step as f32 {
            add_scaled(&mut weights[class], 1.0, window);
            add_scaled(&mut weights[rival], -1.0, window);
        }
    }
    weights.iter_mut().flatten().for_each(|sum| *sum /= REGULARISATION * steps as f32);
}

/// The row that responds most to `window`, and its response.
fn strongest(rows: &[Vec<f32>], window: &[f32], except: Option<usize>) -> (usize, f32) {
    (0..rows.len())
        .filter(|&row| Some(row) != except)
        .map(|row| (row, dot(&rows[row], window)))
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .expect("there is another row")
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;

    #[test]
    fn the_pyramid_keeps_where_an_attribute_fired() {
        let mut responses = Array2::zeros((WINDOWS, 2));
        responses[[PLACES - 1, 0]] = 1.0;
        responses[[WINDOWS - 1 - PLACES / 2, 1]] = 2.0;
        let by_cell = [[1.0, 2.0], [0.0, 0.0], [1.0, 0.0], [0.0, 2.0], [0.0, 2.0]];
        assert_eq!(pyramid(responses.view()), by_cell.as_flattened());
    }

    #[test]
    fn only_wide_nodes_get_fewer_attributes() {
        assert_eq!([2, 32, 121, 2000].map(counts), [3..=8, 3..=8, 1..=2, 1..=1]);
    }
}
