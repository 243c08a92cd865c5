//! Training and prediction on made-up feature maps.

use ndarray::Array2;

use super::*;

use crate::learn::Prediction;
use crate::math::noise;
use crate::project::testing::{items, with_label};
use crate::project::{Change, ItemId, LabelId, LabelTree, Ledger, Source};
use crate::vision::FeatureMap;

const SIDE: usize = 7;
const CHANNELS: usize = 24;
const LEAVES: [&str; 4] = ["vehicle > car > sedan", "car > suv", "vehicle > bus", "horse"];

/// Labelled images in which each label on the path leaves a mark near one corner.
#[derive(Default)]
struct World {
    ledger: Ledger,
    examples: Vec<Example>,
}

impl World {
    fn with(paths: &[&str], each: u32) -> Self {
        let mut world = Self::default();
        paths.iter().for_each(|path| world.add(path, path, each));
        world
    }

    /// Adds images of the label at `path`, for which the person says `answer`.
    fn add(&mut self, path: &str, answer: &str, count: u32) {
        let first = self.examples.len() as u32;
        let assign = |numbers| {
            move |label| Change::Assign { items: items(numbers), label, source: Source::Seen }
        };
        with_label(&mut self.ledger, path, assign(0..0));
        with_label(&mut self.ledger, answer, assign(first..first + count));
        for item in (first..first + count).map(ItemId) {
            let windows = self.image(path, item.0);
            let label = self.id(answer);
            self.examples.push(Example {
                item,
                label,
                source: Source::Seen,
                original: item,
                windows,
            });
        }
    }

    fn tree(&self) -> &LabelTree {
        self.ledger.labels()
    }

    fn id(&self, path: &str) -> LabelId {
        self.tree().find(path.rsplit(" > ").next().unwrap()).unwrap()
    }

    fn image(&self, path: &str, seed: u32) -> Windows {
        let mut cells: Array2<f32> = noise(SIDE * SIDE, CHANNELS, seed.into()).abs();
        for label in self.tree().lineage(self.id(path)) {
            let mark = noise(1, CHANNELS, u64::MAX - u64::from(label.0)).abs().powi(4) * 20.0;
            let [x, y] = marked_cell(label);
            cells.row_mut(y * SIDE + x).scaled_add(1.0, &mark.row(0));
        }
        let whole = cells.sum_axis(ndarray::Axis(0)).to_vec();
        let map = FeatureMap::new(SIDE, cells.into_iter().collect());
        Windows::new(&whole, &map, &map)
    }

    fn set(&self, recipe: Recipe) -> TrainingSet {
        TrainingSet::new(self.examples.clone(), self.tree(), recipe).unwrap()
    }

    fn train(&self, recipe: Recipe) -> Ensemble {
        let set = self.set(recipe);
        Ensemble::new((0..MEMBERS).map(|index| Member::train(&set, index, |_| ())).collect())
    }

    fn predict(&self, ensemble: &Ensemble, image: &Windows) -> (&str, f32) {
        let scores = ensemble.predict(image);
        assert!((scores.iter().map(|score| score.1).sum::<f32>() - 1.0).abs() < 1e-4);
        let Prediction { label, confidence } = back_off(&scores, self.tree()).unwrap();
        (self.tree().name(label), confidence)
    }

    /// What a new image of the label is taken for.
    fn name(&self, ensemble: &Ensemble, path: &str) -> &str {
        self.predict(ensemble, &self.image(path, u32::MAX)).0
    }
}

/// The column and row of the label's mark, which lies in 4 of the 25 windows.
fn marked_cell(label: LabelId) -> [usize; 2] {
    [1, 2].map(|bit| if label.0 & bit == 0 { 1 } else { SIDE - 2 })
}

#[test]
fn both_recipes_name_new_images() {
    let world = World::with(&LEAVES, 12);
    for recipe in [Recipe::PAPER, Recipe::COPPICE] {
        let ensemble = world.train(recipe);
        assert_eq!(
            LEAVES.map(|path| world.name(&ensemble, path)),
            ["sedan", "suv", "bus", "horse"]
        );
    }
}

#[test]
fn each_level_is_explained_by_the_window_with_its_mark() {
    let world = World::with(&LEAVES, 12);
    let image = world.image("sedan", u32::MAX);
    let levels = world.train(Recipe::COPPICE).explain(&image, world.id("sedan"), world.tree());
    let names: Vec<_> = levels.iter().map(|level| world.tree().name(level.0)).collect();
    assert_eq!(names, ["vehicle", "car", "sedan"]);
    let (label, Window { left, top, width, height }) = levels[2];
    let [x, y] = marked_cell(label).map(|cell| (cell as f32 + 0.5) / SIDE as f32);
    assert!((left..left + width).contains(&x) && (top..top + height).contains(&y));
}

#[test]
fn coarse_labels_train_the_upper_levels() {
    let mut world = World::with(&["horse"], 10);
    world.add("car > sedan", "car", 10);
    world.add("car > suv", "car", 10);
    assert_eq!(world.name(&world.train(Recipe::COPPICE), "suv"), "car");

    world.add("sedan", "sedan", 3);
    assert_eq!(world.name(&world.train(Recipe::COPPICE), "suv"), "car", "one kind tells nothing");

    world.add("suv", "suv", 3);
    assert_eq!(world.name(&world.train(Recipe::COPPICE), "suv"), "suv");
}

#[test]
fn a_coarse_label_keeps_room_for_its_kinds_without_examples() {
    let mut world = World::with(&["horse", "car > sedan", "car > suv"], 4);
    world.add("car > hatchback", "car", 20);
    world.add("car > coupe", "car", 20);
    let ensemble = world.train(Recipe::COPPICE);
    assert_eq!(["hatchback", "coupe"].map(|path| world.name(&ensemble, path)), ["car"; 2]);
}

#[test]
fn only_children_and_single_images_are_learned() {
    for paths in [&["a > b > c"][..], &["a > b > c", "d"], &["a > b", "a > c", "d"]] {
        let world = World::with(paths, 1);
        let ensemble = world.train(Recipe::COPPICE);
        for path in paths {
            assert!(path.ends_with(world.name(&ensemble, path)), "{path} among {paths:?}");
        }
    }
    assert!(TrainingSet::new(Vec::new(), &LabelTree::default(), Recipe::COPPICE).is_none());
}

#[test]
fn a_flat_list_of_many_labels_is_a_tree_of_depth_one() {
    let names: Vec<String> = (0..121).map(|number| format!("kind {number}")).collect();
    let world = World::with(&Vec::from_iter(names.iter().map(String::as_str)), 2);
    let set = world.set(Recipe::COPPICE);
    let ensemble = Ensemble::new(vec![Member::train(&set, 0, |_| ())]);
    let right = names.iter().filter(|name| world.name(&ensemble, name) == *name).count();
    assert!(right > 110, "{right}");
}

#[test]
fn members_from_separate_workers_make_the_same_ensemble() {
    let mut world = World::with(&LEAVES, 4);
    let expected = world.train(Recipe::COPPICE);
    world.examples.reverse();
    let from_worker = |index| {
        let mut shares = Vec::new();
        let member = Member::train(&world.set(Recipe::COPPICE), index, |done| shares.push(done));
        assert!(shares.is_sorted() && shares.last() == Some(&1.0));
        postcard::from_bytes(&postcard::to_stdvec(&member).unwrap()).unwrap()
    };
    let ensemble = Ensemble::new((0..MEMBERS).rev().map(from_worker).collect());
    assert!(crate::storage::Encoded::new(&ensemble).open().unwrap() == expected);
}

#[test]
fn an_ensemble_outlives_merges_and_deletions() {
    let mut world = World::with(&LEAVES, 6);
    let ensemble = world.train(Recipe::COPPICE);
    let [sedan, suv, bus, horse] = LEAVES.map(|path| world.image(path, u32::MAX));
    let into = world.id("suv");
    with_label(&mut world.ledger, "sedan", |from| Change::MergeLabels { from, into });
    with_label(&mut world.ledger, "bus", |id| Change::DeleteLabel { id });
    with_label(&mut world.ledger, "horse", |id| Change::DeleteLabel { id });
    let names = [&sedan, &suv, &bus].map(|image| world.predict(&ensemble, image).0);
    assert_eq!(names, ["suv", "suv", "vehicle"]);
    assert!(world.predict(&ensemble, &horse).1 < 0.2);
    assert_eq!(ensemble.explain(&sedan, into, world.tree()).len(), 3);
}

#[test]
fn labels_that_the_images_do_not_bear_out_are_not_trusted() {
    let mut world = World::default();
    world.add("cat", "heads", 60);
    world.add("cat", "tails", 60);
    let ensemble = world.train(Recipe::COPPICE);
    let right = (ensemble.held_out().iter().zip(&world.examples))
        .filter(|(held_out, example)| held_out.1 == example.label)
        .count();
    assert!((40..80).contains(&right), "{right}");
    let confidence = |seed| world.predict(&ensemble, &world.image("cat", seed)).1;
    assert!((1000..1020).map(confidence).sum::<f32>() / 20.0 < 0.65);
}

#[test]
fn both_classifiers_are_assessed_on_the_same_items() {
    let mut world = World::with(&["car > sedan", "car > suv", "horse"], 5);
    world.add("suv", "car", 2);
    let [car, sedan, suv, horse] = ["car", "sedan", "suv", "horse"].map(|name| world.id(name));
    let always_sedan = (0..17).map(|item| (ItemId(item), sedan));
    let ensemble = world.train(Recipe::COPPICE);
    with_label(&mut world.ledger, "horse", |_| Change::Remove { items: items([14]) });

    let (labeling, held_out) = (world.ledger.labeling(), ensemble.held_out().iter().copied());
    assert_eq!(
        crate::learn::classifiers::lead(
            &held_out.clone().collect(),
            &always_sedan.clone().collect(),
            labeling
        ),
        9.0 / 16.0
    );
    assert_eq!(Assessment::of(held_out, labeling).overall(), HitCount { right: 16, total: 16 });
    let quick = Assessment::of(always_sedan, labeling);
    let accuracies: Vec<_> =
        quick.labels().map(|(label, tally)| (label, tally.accuracy())).collect();
    assert_eq!(
        accuracies,
        [(car, Some(1.0)), (sedan, Some(1.0)), (suv, Some(0.0)), (horse, Some(0.0))]
    );
    assert_eq!(quick.cell(horse, sedan), [10, 11, 12, 13].map(ItemId));
    assert_eq!(quick.cells().count(), 4);
}
