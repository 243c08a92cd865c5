//! Made-up collections for tests.

use futures::executor::block_on;

use super::{Atlas, Guide};
use crate::math::{LocalSearcher, Reduction, noise};

/// A cloud of points for each of `sizes`, and the cloud of each point. With a `spread` of 1 the
/// clouds are well apart, and with 3 they overlap.
pub fn clouds(sizes: &[usize], spread: f32) -> (Guide, Vec<usize>) {
    const WIDTH: usize = 32;
    let truth: Vec<usize> = (0..sizes.len()).flat_map(|class| vec![class; sizes[class]]).collect();
    let centres = noise(sizes.len(), WIDTH, 1).select(ndarray::Axis(0), &truth);
    let features = centres + spread * noise(truth.len(), WIDTH, 2);
    let embedding = Reduction::fit(features.view()).apply(features.view());
    (guide_over(embedding), truth)
}

pub fn guide_over(embedding: ndarray::Array2<f32>) -> Guide {
    Guide::new(block_on(Atlas::build(embedding, &LocalSearcher, |_| {})))
}
