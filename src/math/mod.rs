//! Matrix product, PCA, leading eigenvector and neighbours.

mod disjoint_sets;
mod eigenvector;
mod kernel;
mod neighbours;
mod product;
mod reduction;
mod ridge;
mod rotation;
mod rounded;
mod search;
mod vector;

pub use disjoint_sets::DisjointSets;
pub use eigenvector::leading_direction;
pub use kernel::FilterWindow;
pub(crate) use kernel::{Depthwise, Finish};
pub use neighbours::Neighbours;
pub use product::{Packed, product, transposed_product};
pub use reduction::Reduction;
pub use ridge::{ridge, whitening};
pub use rotation::nearest_rotation;
pub(crate) use rounded::ROUNDER;
pub use search::{LocalSearcher, SearchRequest, Searcher, nearest_neighbours};
pub(crate) use search::{ward_cost, ward_share};
pub(crate) use vector::row_slices;
pub use vector::{add_scaled, dot, normalise, squared_distance};

/// Seeded values, uniform between -1 and 1.
pub(crate) fn noise(rows: usize, columns: usize, seed: u64) -> ndarray::Array2<f32> {
    use rand::{Rng, SeedableRng};
    let mut random = rand_pcg::Pcg32::seed_from_u64(seed);
    ndarray::Array2::from_shape_simple_fn((rows, columns), || random.random_range(-1.0..1.0))
}

/// Property tests that try the same `cases` on every run.
#[cfg(all(test, not(target_arch = "wasm32")))]
pub(crate) fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
