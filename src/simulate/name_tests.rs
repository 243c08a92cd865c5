//! Labeling by name, with made-up features in place of SigLIP's.

use futures::executor::block_on;
use ndarray::{Array2, Axis};

use super::*;
use crate::guide::{Atlas, CloserViewBuilder, Guide, Strategy};
use crate::learn::{Meaning, prompts};
use crate::math::{LocalSearcher, Reduction, noise};
use crate::project::{Action, ItemId, Ledger};

const WIDTH: usize = 32;
const MOST_CLASSES: usize = 12;

/// Two networks' views of some classes. Each class lies in its own direction in each view.
struct Folder {
    guide: Guide,
    truth: Vec<usize>,
}

fn directions(seed: u64) -> Array2<f32> {
    noise(MOST_CLASSES, WIDTH, seed)
}

impl Folder {
    fn new(sizes: &[usize], [first_spread, closer_spread]: [f32; 2]) -> Self {
        let truth = Vec::from_iter((0..sizes.len()).flat_map(|class| vec![class; sizes[class]]));
        let view = |seed, spread: f32| {
            directions(seed).select(Axis(0), &truth) + spread * noise(truth.len(), WIDTH, seed + 1)
        };
        let (first, closer) = (view(1, first_spread), view(3, closer_spread));
        let items = Vec::from_iter((0..truth.len()).map(ItemId::from_index));
        let first = Reduction::fit(first.view()).apply(first.view());
        let mut builder = CloserViewBuilder::new(first, &items, closer.view());
        builder.add(&items, closer.view(), None);
        let (embedding, view) = builder.finish();
        let atlas = block_on(Atlas::build(embedding, &LocalSearcher, |_| {}));
        Self { guide: Guide::new(atlas.with_closer_view(Some(view))), truth }
    }

    /// The log of a person who has typed these classes. With `seed` 3 the names fit the images,
    /// about as closely as SigLIP's do.
    fn type_names(&mut self, classes: impl IntoIterator<Item = usize>, seed: u64) -> Ledger {
        let mut ledger = Ledger::default();
        let mut edit = ledger.edit();
        classes.into_iter().for_each(|class| _ = edit.label(&class.to_string(), None).unwrap());
        ledger.record(0, Action::Do(edit.finish()));
        let meaning = |(label, prompt)| {
            let class = Annotator::class_of(label, ledger.labels());
            Meaning { prompt, features: (directions(seed).row(class).to_owned() * 0.009).to_vec() }
        };
        self.guide.add_meanings(&Vec::from_iter(prompts(ledger.labels()).map(meaning)));
        ledger
    }

    fn session(&self, log: Ledger) -> Simulation<'_> {
        let annotator = Annotator::new(Manner::Careful, self.truth.clone(), 0);
        Simulation::resume(log, annotator, |log, open| self.guide.plan(Strategy::Guided, log, open))
    }

    fn cost_to_finish(&self, log: Ledger) -> usize {
        let mut session = self.session(log);
        while session.share_right() < 0.99 {
            assert!(session.step());
        }
        session.interactions()
    }
}

#[test]
fn good_names_label_an_uneven_folder_before_any_answer() {
    let mut folder = Folder::new(&[300, 90, 30, 10], [2.0, 1.3]);
    // The last two names have no image.
    let log = folder.type_names(0..6, 3);
    let session = folder.session(log);
    assert!(session.share_right() > 0.97, "{}", session.share_right());
    assert_eq!(session.ledger().labeling().labelled().count(), 0);
}

#[test]
fn a_class_that_is_not_on_the_list_is_found_at_once() {
    let mut folder = Folder::new(&[150, 150, 100, 40], [1.5, 1.0]);
    let log = folder.type_names(0..3, 3);
    let cost = folder.cost_to_finish(log);
    assert!(cost < 8, "{cost}");
}

#[test]
fn names_that_mean_nothing_claim_little_and_cost_little() {
    let mut folder = Folder::new(&[100; 6], [3.0, 2.5]);
    let without = folder.cost_to_finish(Ledger::default());
    let log = folder.type_names(0..6, 77);
    let predictions = folder.session(log.clone()).predictions().clone();
    let likely = predictions.likeliest.iter().flatten().filter(|it| it.is_likely()).count();
    assert!(likely < 60, "{likely}");
    let with = folder.cost_to_finish(log);
    assert!(with < without + without / 4 + 5, "{with} against {without}");
}

#[test]
fn the_network_that_predicts_the_labels_is_the_one_that_counts() {
    for spreads in [[2.0, 100.0], [100.0, 2.0]] {
        let folder = Folder::new(&[120; 5], spreads);
        let known = folder.truth.iter().enumerate().step_by(2);
        let log =
            Annotator::imported(known.map(|(item, &class)| (ItemId::from_index(item), class)));
        let right = folder.session(log).share_right();
        assert!(right > 0.93, "{spreads:?}: {right}");
    }
}

#[test]
fn the_first_images_to_look_closer_at_cover_every_class() {
    let folder = Folder::new(&[200, 100, 50, 25], [1.0, 1.0]);
    let order = folder.guide.closer_look_order(&Ledger::default());
    assert_eq!(order.iter().copied().collect::<crate::project::ItemSet>().len(), 375);
    assert!((0..4).all(|class| order[..24].iter().any(|item| folder.truth[item.index()] == class)));
}

#[test]
fn one_name_does_not_claim_the_images_of_all_other_classes() {
    let mut folder = Folder::new(&[100; 5], [1.5, 1.0]);
    let log = folder.type_names([0], 3);
    let predictions = folder.session(log).predictions().clone();
    let likely = predictions.likeliest[100..].iter().flatten().filter(|it| it.is_likely());
    assert!(likely.count() < 20);
}

#[test]
fn thousands_of_nearly_equal_images_in_one_class_can_be_learnt() {
    let folder = Folder::new(&[3000, 20], [0.001, 0.001]);
    let known = folder.truth.iter().enumerate().skip(50);
    let log = Annotator::imported(known.map(|(item, &class)| (ItemId::from_index(item), class)));
    assert_eq!(folder.session(log).share_right(), 1.0);
}
