use std::cell::Cell;

use futures::executor::block_on;
use ndarray::{Array1, Array2, Axis};
use proptest::prelude::*;

use super::*;
use crate::math::{LocalSearcher, Neighbours, SearchRequest, noise, seeded_cases};

/// Splits each search in three, as a pool of workers would, and counts the searches.
#[derive(Default)]
struct Pool {
    searches: Cell<usize>,
}

impl Searcher for Pool {
    async fn search(&self, request: SearchRequest, _: &mut dyn FnMut(f32)) -> Neighbours {
        self.searches.update(|searches| searches + 1);
        Neighbours::merge((0..3).map(|share| request.run_share(share, 3, |_| {})))
    }
}

fn by_candidates(points: &Array2<f32>, list_length: usize) -> Dendrogram {
    let pool = Pool::default();
    let neighbours = block_on(nearest_neighbours(points.view(), list_length, &pool, |_| {}));
    block_on(candidates::merges(points.view(), &neighbours, &pool, |_| {})).try_into().unwrap()
}

fn by_kodama_in_f64(points: &Array2<f32>) -> kodama::Dendrogram<f64> {
    let (points, count) = (points.mapv(f64::from), points.nrows());
    let distance = |a, b| {
        points.row(a).iter().zip(points.row(b)).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
    };
    let pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
    let mut distances: Vec<f64> = pairs.map(|(a, b)| distance(a, b)).collect();
    kodama::linkage(&mut distances, count, kodama::Method::Ward)
}

/// Points around a few centres, some tightly and some loosely.
fn blobs(count: usize, width: usize, seed: u64) -> Array2<f32> {
    let (centres, mut points) = (noise(7, width, !seed), noise(count, width, seed));
    for (index, mut point) in points.rows_mut().into_iter().enumerate() {
        let blob = index * index % 7;
        point *= 0.7f32.powi(blob as i32);
        point += &centres.row(blob);
    }
    points
}

fn assert_same_heights(tree: &Dendrogram, points: &Array2<f32>) {
    let expected = by_kodama_in_f64(points);
    for (node, step) in tree.nodes().skip(points.nrows()).zip(expected.steps()) {
        let (found, expected) = (f64::from(tree.height(node)), step.dissimilarity);
        assert!((found - expected).abs() <= 1e-6 + 1e-4 * expected, "{found} for {expected}");
    }
}

/// Replays the merges in `f64`. Where costs tie there are many right trees, and this accepts all.
fn assert_every_merge_is_a_cheapest(tree: &Dendrogram, points: &Array2<f32>) {
    let mut means: Vec<Array1<f64>> = points.outer_iter().map(|row| row.mapv(f64::from)).collect();
    let mut present: Vec<_> = tree.nodes().take(points.nrows()).collect();
    let size = |node| tree.size(node) as f64;
    for node in tree.nodes().skip(points.nrows()) {
        let distance = |a: crate::cluster::NodeId, b: crate::cluster::NodeId| {
            let pairs = means[a.index()].iter().zip(&means[b.index()]);
            let squared: f64 = pairs.map(|(a, b)| (a - b).powi(2)).sum();
            (2.0 * size(a) * size(b) / (size(a) + size(b)) * squared).sqrt()
        };
        let pairs = present.iter().flat_map(|&a| present.iter().map(move |&b| (a, b)));
        let least = pairs.filter(|(a, b)| a < b).map(|(a, b)| distance(a, b)).reduce(f64::min);
        let [a, b] = tree.children(node).unwrap();
        let allowed = 2e-6 + 1e-5 * distance(a, b);
        assert!(distance(a, b) <= least.unwrap() + allowed, "{} for {least:?}", distance(a, b));
        assert!((f64::from(tree.height(node)) - distance(a, b)).abs() <= allowed);

        means.push((&means[a.index()] * size(a) + &means[b.index()] * size(b)) / size(node));
        present.retain(|&other| other != a && other != b);
        present.push(node);
    }
}

proptest! {
    #![proptest_config(seeded_cases(64))]

    #[test]
    fn both_ways_agree_with_kodama(
        count in prop_oneof![1..6usize, 6..400usize],
        width in 1..40usize,
        list_length in 1..20usize,
        seed: u64,
    ) {
        let points = blobs(count, width, seed);
        assert_same_heights(&by_candidates(&points, list_length), &points);
        assert_same_heights(&matrix::merges(points.view()).try_into().unwrap(), &points);
    }

    #[test]
    fn ties_and_duplicates_merge_cheapest_first(
        count in 1..70usize,
        width in 1..6usize,
        list_length in 1..6usize,
        jitter in prop::sample::select(&[0.0, 1e-7, 1e-4][..]),
        seed: u64,
    ) {
        let points = (noise(count, width, seed) * 2.0).round() + noise(count, width, 0) * jitter;
        assert_every_merge_is_a_cheapest(&by_candidates(&points, list_length), &points);
        let by_matrix = matrix::merges(points.view()).try_into().unwrap();
        assert_every_merge_is_a_cheapest(&by_matrix, &points);
    }
}

#[test]
fn points_that_are_all_equally_far_apart_merge() {
    let points = Array2::eye(60);
    assert_every_merge_is_a_cheapest(&by_candidates(&points, 2), &points);
}

#[test]
fn thousands_of_near_duplicates_take_few_searches() {
    let copies: Vec<usize> = (0..3000).map(|point| point % 2).collect();
    for jitter in [0.0, 1e-7, 1e-5] {
        let points = noise(2, 16, 1).select(Axis(0), &copies) + noise(3000, 16, 2) * jitter;
        let pool = Pool::default();
        let (tree, _) = block_on(ward(points.view(), &pool, |_| {}));
        assert!(pool.searches.get() < 40, "{} searches", pool.searches.get());
        for half in tree.cut(2) {
            let members = tree.members(half);
            assert!(members.len() == 1500 && members.iter().all(|m| m % 2 == members[0] % 2));
        }
    }
}

#[test]
fn a_large_tree_is_the_same_on_any_number_of_workers() {
    let points = blobs(MOST_POINTS_FOR_MATRIX + 300, 12, 1);
    let mut reports = Vec::new();
    let (tree, _) = block_on(ward(points.view(), &LocalSearcher, |done| reports.push(done)));
    assert_same_heights(&tree, &points);
    assert_eq!(tree, block_on(ward(points.view(), &Pool::default(), |_| {})).0);
    assert!(reports.len() > 2 && reports.is_sorted() && reports.ends_with(&[1.0]));
}
