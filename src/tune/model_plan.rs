//! How a model is trained and tested.
//!
//! The model learns from every example, so none is left to test it on. Twins are trained in the
//! same way without a fifth of the images each, and tested on those.

use ndarray::aview1;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::lesson::classes_of;
use super::model::likeliest;
use super::{ClassCard, Example, Lesson, Model, ModelCard, ProjectSize, Recipe, TunedNetwork};
use crate::guide::Guide;
use crate::learn::Predictions;
use crate::learn::held_out::Accuracy;
use crate::project::{ItemId, ItemSet, LabelId, Ledger, Source};

const FOLDS: usize = 5;
/// One twin is enough if it has this many images to be tested on. If not, there are three.
const ENOUGH_TESTS: usize = 900;
const MOST_TWINS: usize = 3;
const MOST_TESTS: usize = 3_000;

/// One network to train, and the images to test it on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Course {
    pub examples: Vec<Example>,
    pub tested: Vec<ItemId>,
}

/// What is known of a tested image.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Expectation {
    classes: Vec<usize>,
    /// The chance that this is wrong, if no person has checked it.
    doubt: Option<f32>,
}

/// The networks to train for one model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ModelPlan {
    /// The model's own, and then its twins'.
    pub courses: Vec<Course>,
    /// For the tested images of all courses in turn.
    expected: Vec<Expectation>,
    labels: Vec<(LabelId, String)>,
    made_of: ProjectSize,
}

impl ModelPlan {
    /// See [`super::Trainer::new`]. It keeps the model and one twin within four minutes on two cores.
    pub const EFFORT: usize = 11_000;

    /// With what the guide predicts. Nothing unless there are two classes to tell apart.
    pub fn by_guide(guide: &Guide, ledger: &Ledger) -> Option<Self> {
        Self::new(ledger, &guide.first_copies(), |hidden| guide.predictions_without(hidden, ledger))
    }

    /// `first_copies` names for each item the first of the copies of its picture, which stay together.
    /// `predict` gives the predictions that there would be without some items' labels.
    pub fn new(
        ledger: &Ledger,
        first_copies: &[ItemId],
        predict: impl Fn(&ItemSet) -> Predictions,
    ) -> Option<Self> {
        let predictions = predict(&ItemSet::new());
        let (labeling, tree) = (ledger.labeling(), ledger.labels());
        let Lesson { labels, mut examples } = Lesson::new(labeling, &predictions);
        examples.truncate(Recipe::MOST_EXAMPLES);
        let expectation = |item| {
            let label = predictions.label_or_prediction(item, labeling)?;
            let is_checked = labeling.source(item).is_some_and(Source::is_vouched_for);
            let doubt = (!is_checked).then(|| predictions.doubt(item));
            Some((item, Expectation { classes: classes_of(label, &labels, tree), doubt }))
        };

        let mut order = Vec::from_iter((0..first_copies.len()).map(ItemId::from_index));
        order.shuffle(&mut Pcg32::seed_from_u64(0));
        let mut folds = vec![0; order.len()];
        order.iter().zip((0..FOLDS).cycle()).for_each(|(item, fold)| folds[item.index()] = fold);
        let fold_of = |item: ItemId| Some(folds[first_copies.get(item.index())?.index()]);
        order.retain(|&item| !labeling.removed().contains(item));

        let mut courses = vec![Course { examples, tested: Vec::new() }];
        let mut expected = Vec::new();
        for fold in 0..MOST_TWINS {
            if courses.get(1).is_some_and(|twin| twin.tested.len() >= ENOUGH_TESTS) {
                break;
            }
            let members = order.iter().copied().filter(|&item| fold_of(item) == Some(fold));
            // The fold's labels must not reach the twin through predictions either.
            let hidden: ItemSet = members.clone().collect();
            let mut examples =
                Lesson::with_labels(labels.clone(), labeling, &predict(&hidden)).examples;
            examples.retain(|example| !hidden.contains(example.item));
            examples.truncate(Recipe::MOST_EXAMPLES);
            let (tested, of_fold): (Vec<_>, Vec<_>) =
                members.filter_map(expectation).take(MOST_TESTS).unzip();
            if !examples.is_empty() && !tested.is_empty() {
                courses.push(Course { examples, tested });
                expected.extend(of_fold);
            }
        }
        let labels = Vec::from_iter(labels.iter().map(|&it| (it, tree.name(it).to_owned())));
        let made_of = ProjectSize { entries: ledger.entries().len(), images: first_copies.len() };
        (labels.len() >= 2).then_some(Self { courses, expected, labels, made_of })
    }

    /// How many classes there are.
    pub fn class_count(&self) -> usize {
        self.labels.len()
    }

    /// Takes the first course's network, and the scores that the others' gave their tested images.
    pub fn finish(self, mut network: TunedNetwork, scores: &[Vec<f32>]) -> (Model, ModelCard) {
        let answers = Vec::from_iter(scores.iter().map(|it| likeliest(aview1(it).to_owned()).0));
        let accuracy = accuracy(&answers, &self.expected);
        let sharpness = accuracy.map_or(1.0, |it| sharpness(scores, it.share));
        network.readout.slopes *= sharpness;
        network.readout.offsets *= sharpness;

        let class = |(label, name): &(LabelId, String)| ClassCard::new(*label, name.clone());
        let mut classes = Vec::from_iter(self.labels.iter().map(class));
        let examples = &self.courses[0].examples;
        for example in examples.iter().filter(|example| example.classes.len() == 1) {
            classes[example.classes[0]].examples += 1;
        }
        let tested = self.courses.iter().flat_map(|course| &course.tested);
        let mut held_out = Vec::new();
        for ((&item, answer), expected) in tested.zip(answers).zip(&self.expected) {
            if expected.doubt.is_none() {
                held_out.push((item, self.labels[answer].0));
                if let [class] = expected.classes[..] {
                    classes[class].hits.total += 1;
                    classes[class].hits.right += usize::from(answer == class);
                }
            }
        }
        let checked_examples = examples.iter().filter(|example| example.is_checked).count();
        let card = ModelCard {
            made_of: self.made_of,
            checked_examples,
            unchecked_examples: examples.len() - checked_examples,
            unchecked_tests: self.expected.len() - held_out.len(),
            accuracy,
            classes,
            held_out,
        };
        (Model { names: self.labels.into_iter().map(|it| it.1).collect(), network }, card)
    }
}

/// The images that people check are the harder ones, so the others count too, by their chances.
fn accuracy(answers: &[usize], expected: &[Expectation]) -> Option<Accuracy> {
    let (mut right, mut unknown) = (0.0, 0.0);
    for (answer, Expectation { classes, doubt }) in answers.iter().zip(expected) {
        let doubt = doubt.unwrap_or(0.0);
        // An answer that agrees with a guess is right a little more often than the guess, and one
        // that differs may be right too. Both fade where the guess is no guide at all.
        let own_merit = 0.5 * doubt * (1.0 - doubt);
        right += own_merit + if classes.contains(answer) { 1.0 - doubt } else { 0.0 };
        unknown += 0.5 * doubt;
    }
    let count = answers.len() as f32;
    let share = right / count;
    (count > 0.0).then(|| Accuracy::on_sample(share, answers.len()).widened(unknown / count))
}

/// What the scores must be multiplied by, for their mean confidence to be their accuracy.
fn sharpness(scores: &[Vec<f32>], accuracy: f32) -> f32 {
    let count = scores.len() as f32;
    // A few tests that all went well are no reason to be certain.
    let wanted = (accuracy * count + 1.0) / (count + 2.0);
    let [mut low, mut high] = [0.02_f32, 4.0];
    for _ in 0..12 {
        let middle = (low * high).sqrt();
        let confidence = |scores: &Vec<f32>| likeliest(&aview1(scores) * middle).1;
        let is_too_sure = scores.iter().map(confidence).sum::<f32>() > wanted * count;
        *(if is_too_sure { &mut high } else { &mut low }) = middle;
    }
    low
}
