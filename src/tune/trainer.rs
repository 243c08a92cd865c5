//! Trains one network: first it looks at each example, and then it learns from what it kept.

use ndarray::Array2;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;

use super::descent::{Learner, Maps};
use super::{Example, Recipe, TunedNetwork};
use crate::math::normalise;
use crate::vision::{Body, EARLY_BLOCKS, MobileNetWeights, Picture};

const BATCH: usize = 32;
/// The share of the steps over which the rate rises. It falls to nothing over the rest.
const WARM_UP: f32 = 0.15;
/// Enough to learn a handful of examples, and for the batch norms' statistics to settle.
const LEAST_STEPS: usize = 40;

/// What the early blocks made of a picture, at a byte a value.
struct StoredMap {
    side: usize,
    /// For each channel, what one stands for.
    units: Vec<f32>,
    steps: Vec<i8>,
}

/// The early blocks do not learn, so they see each example only once in each flip.
pub struct Trainer {
    recipe: Recipe,
    weights: MobileNetWeights,
    early_blocks: Body,
    class_count: usize,
    epochs: f32,
    flips_each: usize,
    /// Each example's classes and maps.
    examples: Vec<(Vec<usize>, Vec<StoredMap>)>,
}

impl Trainer {
    /// For so many classes and examples. `effort` limits the time: it is how many pictures of the
    /// largest side may be learned from, counting each as often as it is.
    pub fn new(
        weights: MobileNetWeights,
        recipe: Recipe,
        [class_count, example_count]: [usize; 2],
        effort: usize,
    ) -> Self {
        Self {
            early_blocks: Body::new(&weights.body[..EARLY_BLOCKS]),
            epochs: recipe.epochs(example_count, effort),
            flips_each: recipe.flips_each(example_count.max(1), effort),
            examples: Vec::with_capacity(example_count),
            recipe,
            weights,
            class_count,
        }
    }

    /// The share of its time that looking at the examples takes, roughly.
    pub fn looking_share(&self) -> f32 {
        self.flips_each as f32 / (self.flips_each as f32 + 1.5 * self.epochs)
    }

    /// Looks at one example.
    pub fn add(&mut self, picture: &Picture, example: &Example) {
        let Recipe { side, ref flips } = self.recipe;
        let square = picture.resized(side as u32, side as u32);
        // Where there is no room for every flip, the examples share them out.
        let turns = flips.iter().cycle().skip(self.examples.len() * self.flips_each % flips.len());
        let maps = turns.take(self.flips_each).map(|flip| {
            let map = self.early_blocks.map(&flip.of(&square), side);
            StoredMap::new(map.side(), map.values())
        });
        self.examples.push((example.classes.clone(), maps.collect()));
    }

    /// Learns from the examples, of which there is at least one.
    pub fn train(self, mut progress: impl FnMut(f32)) -> TunedNetwork {
        let Self { recipe, weights, class_count, epochs, examples, .. } = self;

        let steps = ((epochs * examples.len() as f32) as usize / BATCH).max(LEAST_STEPS);
        let (mut blocks, mut maps) = (weights.body, Maps::default());
        let last_stage = blocks.split_off(EARLY_BLOCKS);
        let (mut random, count) = (Pcg32::seed_from_u64(0), examples.len());
        let mut turns = (0..).flat_map(|epoch| {
            let mut order = Vec::from_iter(0..count);
            order.shuffle(&mut random);
            order.into_iter().map(move |example| (example, epoch + example))
        });
        let mut next_batch = |maps: &mut Maps| {
            maps.values.clear();
            Vec::from_iter(turns.by_ref().take(BATCH).map(|(example, turn)| {
                let (classes, stored) = &examples[example];
                stored[turn % stored.len()].append_to(maps);
                classes.as_slice()
            }))
        };

        next_batch(&mut maps);
        let mut learner = Learner::new(&last_stage, class_count, &maps);
        let mut centres = None;
        for step in 0..steps {
            let (classes, done) = (next_batch(&mut maps), (step as f32 + 0.5) / steps as f32);
            let rate = (done / WARM_UP).min((1.0 - done) / (1.0 - WARM_UP));
            let features = learner.step(&maps, &classes, rate);
            let sums =
                centres.get_or_insert_with(|| Array2::zeros((class_count, features.ncols())));
            if (steps - step - 1) * BATCH < count {
                for (row, classes) in features.rows().into_iter().zip(classes) {
                    classes.iter().for_each(|&class| sums.row_mut(class).scaled_add(1.0, &row));
                }
            }
            progress(done);
        }
        let mut centres = centres.expect("there is a step");
        for centre in centres.rows_mut() {
            normalise(centre.into_slice().expect("standard layout"));
        }
        let (last_stage, readout) = learner.finish();
        blocks.extend(last_stage);
        let flips = recipe.averaged_flips().to_vec();
        TunedNetwork { side: recipe.side, flips, blocks, readout, centres }
    }
}

impl StoredMap {
    fn new(side: usize, values: &[f32]) -> Self {
        let mut units = vec![f32::MIN_POSITIVE; values.len() / (side * side)];
        let pixels = values.chunks_exact(units.len());
        for pixel in pixels.clone() {
            for (unit, value) in units.iter_mut().zip(pixel) {
                *unit = unit.max(value.abs() / f32::from(i8::MAX));
            }
        }
        let mut steps = Vec::with_capacity(values.len());
        for pixel in pixels {
            steps
                .extend(pixel.iter().zip(&units).map(|(value, unit)| (value / unit).round() as i8));
        }
        Self { side, units, steps }
    }

    fn append_to(&self, maps: &mut Maps) {
        (maps.side, maps.channels) = (self.side, self.units.len());
        for pixel in self.steps.chunks_exact(self.units.len()) {
            let values = pixel.iter().zip(&self.units);
            maps.values.extend(values.map(|(&steps, unit)| f32::from(steps) * unit));
        }
    }
}
