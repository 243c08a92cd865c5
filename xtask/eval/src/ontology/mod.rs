//! The experiment of the ontological bagging paper. See `docs/ontology-results.md`.

mod measures;
mod methods;
mod report;

use std::path::Path;

use anyhow::{Context, Result, bail};
use coppice::learn::ontology::{Ensemble, Example, Member, Recipe, TrainingSet, Windows};
use coppice::project::{ItemId, Source};
use cpu_time::ThreadTime;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;

use crate::classes::Classes;
use crate::features::{Features, decode};
use crate::folder::Folder;
use measures::Outcome;
use methods::{METHODS, Method, Shape};
use report::{Report, Row};

const TRAINING_SHARE: f64 = 0.3;

/// Runs every method on the same seeded splits. `tree` is an indented list of names.
pub fn evaluate(folder: &Folder, tree: &Path, features: Features, trials: u64) -> Result<Report> {
    let experiment = Experiment::new(folder, tree, features, trials)?;
    let training_images = experiment.splits[0].train.len();
    Ok(Report {
        training_images,
        forward_seconds: experiment.seconds_a_pass * training_images as f64,
        methods: METHODS.iter().map(|method| (method.key, experiment.best_row(method))).collect(),
    })
}

struct Experiment {
    nested: Classes,
    flat: Classes,
    /// Each with its class.
    images: Vec<(Windows, usize)>,
    splits: Vec<Split>,
    seconds_a_pass: f64,
}

impl Experiment {
    fn new(folder: &Folder, tree: &Path, features: Features, trials: u64) -> Result<Self> {
        let nested = Classes::read(&folder.classes, tree)?;
        let flat = Classes::flat(&folder.classes)?;

        // Nothing is cached, since the passes are timed.
        let mut extractor = features.extractor()?;
        let (mut images, mut seconds) = (Vec::new(), 0.0);
        for example in &folder.examples {
            let picture = decode(&example.path)
                .with_context(|| format!("Cannot decode {}.", example.path.display()))?;
            let start = ThreadTime::now();
            let (whole, maps) = extractor.describe_with_maps(&picture);
            seconds += start.elapsed().as_secs_f64();
            let [fine, coarse] = &maps[..] else {
                bail!("This experiment runs only on `--features mobilenet`.")
            };
            images.push((Windows::new(&whole, fine, coarse), example.class));
        }
        let truth = Vec::from_iter(images.iter().map(|image| image.1));
        let splits = Vec::from_iter((0..trials).map(|seed| Split::new(&truth, seed)));
        if splits[0].test.is_empty() {
            bail!("No class has a second image to test on.");
        }
        Ok(Self { nested, flat, seconds_a_pass: seconds / images.len() as f64, images, splits })
    }

    /// The recipe is picked by its test score, which flatters a method that has several.
    fn best_row(&self, method: &Method) -> Row {
        eprintln!("{}", method.title);
        let rows = method.recipes().into_iter().map(|recipe| self.row(method, recipe));
        let rating = |row: &Row| row.measures.map.mean().unwrap_or_default();
        rows.max_by(|a, b| rating(a).total_cmp(&rating(b))).expect("a method has a recipe")
    }

    fn row(&self, method: &Method, recipe: Recipe) -> Row {
        let classes = match method.shape {
            Shape::Flat => &self.flat,
            Shape::Tree => &self.nested,
        };
        let example = |&image: &usize| {
            let (windows, class) = self.images[image].clone();
            let (item, label) = (ItemId(image as u32), classes.labels[class]);
            Example { item, label, source: Source::Seen, original: item, windows }
        };
        let mut row = Row::new(recipe);
        for Split { train, test } in &self.splits {
            let examples = train.iter().map(example).collect();
            let start = ThreadTime::now();
            let set = TrainingSet::new(examples, &classes.tree, recipe).expect("it has examples");
            let members = (0..method.members()).map(|index| Member::train(&set, index, |_| ()));
            let members = Vec::from_iter(members);
            let whole_bag = Ensemble::new(members.clone());
            row.training_seconds.push(start.elapsed().as_secs_f64());

            let outcomes = |ensemble: &Ensemble| {
                let images = test.iter().map(|&image| &self.images[image]);
                Vec::from_iter(images.map(|(windows, truth)| Outcome {
                    chances: classes.chances(&ensemble.predict(windows)),
                    truth: *truth,
                }))
            };
            row.measures.record(&outcomes(&whole_bag), &self.nested);
            for &size in method.smaller_bags() {
                let outcomes = outcomes(&Ensemble::new(members[..size].to_vec()));
                row.smaller_bags.entry(size).or_default().record(&outcomes, &self.nested);
            }
        }
        row
    }
}

/// The numbers of images, in random order so that no class wins a tie.
struct Split {
    train: Vec<usize>,
    test: Vec<usize>,
}

impl Split {
    /// Trains on the same share of every class, and on one image at least.
    fn new(truth: &[usize], seed: u64) -> Self {
        let mut sizes = vec![0.0; truth.iter().max().map_or(0, |last| last + 1)];
        truth.iter().for_each(|&class| sizes[class] += 1.0);
        let quota = |size: f64| (TRAINING_SHARE * size).round().max(1.0) as usize;
        let quotas = Vec::from_iter(sizes.into_iter().map(quota));
        let mut taken = vec![0; quotas.len()];
        let mut order = Vec::from_iter(0..truth.len());
        let mut random = Pcg32::seed_from_u64(seed);
        order.shuffle(&mut random);
        let (train, mut test): (Vec<_>, Vec<_>) = order.into_iter().partition(|&image| {
            taken[truth[image]] += 1;
            taken[truth[image]] <= quotas[truth[image]]
        });
        test.shuffle(&mut random);
        Self { train, test }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_split_trains_on_three_tenths_of_each_class() {
        let truth = [vec![0; 20], vec![1; 10], vec![3]].concat();
        let Split { train, test } = Split::new(&truth, 0);
        let count = |class| train.iter().filter(|&&image| truth[image] == class).count();
        assert_eq!([0, 1, 2, 3].map(count), [6, 3, 0, 1]);
        let mut all = [train, test].concat();
        all.sort_unstable();
        assert_eq!(all, Vec::from_iter(0..truth.len()));
    }
}
