//! Exact nearest-neighbour search, in shares that need no common memory.
//!
//! The matrix product gives a lower bound on every distance. The few pairs that it cannot rule out
//! are measured directly, so results depend neither on its rounding nor on the number of shares.

use std::ops::Range;

use ndarray::{ArrayView2, s};
use serde::{Deserialize, Serialize};

use super::{Finish, Neighbours, Packed, dot, squared_distance};

/// Points packed at once. Shares take turns at these stripes of the distance matrix.
const STRIPE: usize = 256;
/// Queries multiplied with a stripe at once, few enough for the result to stay in cache.
const BLOCK: usize = 60;
/// Pairs ruled out by one branch.
const RUN: usize = 16;

/// Whatever answers searches: this thread, or a pool of workers.
pub trait Searcher {
    /// Gives the [`Neighbours::merge`] of every [`SearchRequest::run_share`], and reports the
    /// fraction done on the way.
    fn search(
        &self,
        request: SearchRequest,
        progress: &mut dyn FnMut(f32),
    ) -> impl Future<Output = Neighbours>;
}

/// Searches on the calling thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct LocalSearcher;

impl Searcher for LocalSearcher {
    async fn search(&self, request: SearchRequest, progress: &mut dyn FnMut(f32)) -> Neighbours {
        request.run_share(0, 1, progress)
    }
}

/// The `k` nearest other rows to each row of `points`.
pub async fn nearest_neighbours(
    points: ArrayView2<'_, f32>,
    k: usize,
    searcher: &impl Searcher,
    mut progress: impl FnMut(f32),
) -> Neighbours {
    let request = SearchRequest {
        points: points.iter().copied().collect(),
        ids: (0..points.nrows() as u32).collect(),
        sizes: None,
        queries: points.nrows(),
        k,
    };
    searcher.search(request, &mut progress).await
}

/// Everything that one search needs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SearchRequest {
    /// One row for each id, one after the other. All values are finite.
    pub points: Vec<f32>,
    /// What each point is called in the answer.
    pub ids: Vec<u32>,
    /// With these, points are centroids of clusters, and a distance is the cost of merging two.
    pub sizes: Option<Vec<u32>>,
    /// The queries are this many points from the start, so a pair of them is measured only once.
    pub queries: usize,
    pub k: usize,
}

impl SearchRequest {
    /// Does part `index` of `of` equal parts. Reports the fraction done at most 100 times.
    pub fn run_share(&self, index: usize, of: usize, mut progress: impl FnMut(f32)) -> Neighbours {
        let count = self.ids.len();
        assert!(index < of && self.queries <= count);
        let k = self.k.min(count.saturating_sub(1));
        if k == 0 {
            return Neighbours::vacant(self.queries, 0);
        }
        let starts = (index * STRIPE..count).step_by(of * STRIPE);
        let stripes = starts.map(|start| start..count.min(start + STRIPE));
        let work = |stripe: &Range<usize>| stripe.end.min(self.queries) as u64;
        let total = stripes.clone().map(|stripe| work(&stripe)).sum::<u64>().max(1);

        let mut scan = Scan::new(self, k);
        let mut done = 0;
        for stripe in stripes {
            let percent_before = done * 100 / total;
            done += work(&stripe);
            scan.stripe(stripe);
            if done * 100 / total > percent_before {
                progress(done as f32 / total as f32);
            }
        }
        scan.found
    }
}

/// A cluster's part in the divisor of [`ward_cost`].
pub fn ward_share(size: u32) -> f32 {
    0.5 / size as f32
}

/// Twice the growth in squared error from merging two clusters. For two single points it is their
/// squared distance.
pub fn ward_cost(squared_distance: f32, share_a: f32, share_b: f32) -> f32 {
    squared_distance / (share_a + share_b)
}

/// One share of a search, under way.
struct Scan<'a> {
    request: &'a SearchRequest,
    width: usize,
    /// Half of each squared length, less the most that rounding can take from a product with it.
    half_norms: Vec<f32>,
    shares: Vec<f32>,
    /// The distance that a point must match to enter each list. Negative where there is no list.
    limits: Vec<f32>,
    found: Neighbours,
}

impl<'a> Scan<'a> {
    fn new(request: &'a SearchRequest, k: usize) -> Self {
        let count = request.ids.len();
        let width = request.points.len() / count;
        assert!(width > 0 && request.points.len() == count * width, "one row for each id");
        let half = 0.5 * (1.0 - 2.0 * (width + 4) as f32 * f32::EPSILON);
        let half_norms = request.points.chunks_exact(width).map(|row| half * dot(row, row));
        let size = |point: usize| request.sizes.as_ref().map_or(1, |sizes| sizes[point]);
        let mut limits = vec![f32::INFINITY; request.queries];
        limits.resize(count, -1.0);
        Self {
            request,
            width,
            half_norms: half_norms.collect(),
            shares: (0..count).map(|point| ward_share(size(point))).collect(),
            limits,
            found: Neighbours::vacant(request.queries, k),
        }
    }

    fn rows(&self, points: Range<usize>) -> &'a [f32] {
        &self.request.points[points.start * self.width..points.end * self.width]
    }

    /// Meets each point of `stripe` with every query before it.
    fn stripe(&mut self, stripe: Range<usize>) {
        let all = ArrayView2::from_shape((self.limits.len(), self.width), &self.request.points);
        let packed =
            Packed::new(all.expect("one row for each id").slice(s![stripe.clone(), ..]).t());
        let mut products = vec![0.0; BLOCK * stripe.len()];
        let queries = self.request.queries.min(stripe.end);
        // Latest first: neighbours are often close in order, and finding them early rules out more.
        for top in (0..queries).step_by(BLOCK).rev() {
            let block = top..queries.min(top + BLOCK);
            let products = &mut products[..block.len() * stripe.len()];
            packed.product_into(self.rows(block.clone()), Finish::default(), products);
            for (query, products) in block.zip(products.chunks_exact(stripe.len())) {
                let first = stripe.start.max(query + 1);
                self.sift(query, first, &products[first - stripe.start..]);
            }
        }
    }

    /// Measures those points from `first` on whose `products` with `query` do not rule them out.
    fn sift(&mut self, query: usize, first: usize, products: &[f32]) {
        for (start, products) in (first..).step_by(RUN).zip(products.chunks(RUN)) {
            let mut open = match <&[f32; RUN]>::try_from(products) {
                Ok(whole_run) => self.not_ruled_out(query, start, whole_run),
                Err(_) => self.not_ruled_out(query, start, products),
            };
            while open != 0 {
                self.measure(query, start + open.trailing_zeros() as usize);
                open &= open - 1;
            }
        }
    }

    /// One bit for each point from `start` on that may enter the list of `query`, or the reverse.
    #[inline(always)]
    fn not_ruled_out(&self, query: usize, start: usize, products: &[f32]) -> u32 {
        let points = start..start + products.len();
        let half_norms = &self.half_norms[points.clone()];
        let (shares, limits) = (&self.shares[points.clone()], &self.limits[points]);
        let (half_norm, share, limit) =
            (self.half_norms[query], self.shares[query], self.limits[query]);
        let mut open = 0;
        for lane in 0..products.len() {
            let least = 2.0 * (half_norm + half_norms[lane] - products[lane]);
            let limit = if limit < limits[lane] { limits[lane] } else { limit };
            open |= u32::from(least <= limit * (share + shares[lane])) << lane;
        }
        open
    }

    fn measure(&mut self, a: usize, b: usize) {
        let squared = squared_distance(self.rows(a..a + 1), self.rows(b..b + 1));
        let distance = ward_cost(squared, self.shares[a], self.shares[b]);
        for (query, other) in [(a, b), (b, a)] {
            if distance <= self.limits[query] {
                self.limits[query] = self.found.offer(query, self.request.ids[other], distance);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::executor::block_on;
    use proptest::prelude::*;

    use super::*;
    use crate::math::{noise, seeded_cases};

    fn by_sorting(request: &SearchRequest, query: usize) -> Vec<(u32, f32)> {
        let rows: Vec<_> =
            request.points.chunks(request.points.len() / request.ids.len()).collect();
        let share = |point: usize| ward_share(request.sizes.as_ref().map_or(1, |all| all[point]));
        let cost = |point| {
            ward_cost(squared_distance(rows[query], rows[point]), share(query), share(point))
        };
        let others = (0..rows.len()).filter(|&point| point != query);
        let mut all: Vec<_> = others.map(|point| (request.ids[point], cost(point))).collect();
        all.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        all.truncate(request.k);
        all
    }

    proptest! {
        #![proptest_config(seeded_cases(40))]

        #[test]
        fn any_number_of_shares_agrees_with_sorting(
            count in prop_oneof![1..9u32, 9..700u32],
            width in 1..40usize,
            queried in prop_oneof![Just(1.0), 0.0..1.0],
            k in 0..12usize,
            shares in 1..5usize,
            weighted: bool,
            // Scattered points, a lattice full of ties, and points closer than the product can tell.
            shape in prop::sample::select(&[|x| x, f32::round, |x| 1.0 + x * 1e-5][..]),
        ) {
            let request = SearchRequest {
                points: noise(count as usize, width, 1).into_iter().map(shape).collect(),
                ids: (0..count).rev().collect(),
                sizes: weighted.then(|| (0..count).map(|point| 1 + point * point % 23).collect()),
                queries: (f64::from(count) * queried) as usize,
                k,
            };
            let found = Neighbours::merge((0..shares).map(|i| request.run_share(i, shares, |_| {})));
            prop_assert_eq!(found.len(), request.queries);
            for query in 0..request.queries {
                prop_assert_eq!(found.of(query).collect::<Vec<_>>(), by_sorting(&request, query));
            }
        }
    }

    #[test]
    fn lists_hold_squared_distances_to_other_points() {
        let points = ndarray::array![[0.0], [3.0], [1.0]];
        let found = block_on(nearest_neighbours(points.view(), 5, &LocalSearcher, |_| {}));
        assert_eq!((found.ids(0), found.distances(0)), (&[2, 1][..], &[1.0, 9.0][..]));
    }
}
