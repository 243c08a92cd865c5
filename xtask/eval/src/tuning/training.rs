//! Trains and runs tuned networks on image files, on two threads as the page does on two cores.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::thread;

use coppice::project::ItemId;
use coppice::tune::{
    Example, Model, ModelCard, ModelPlan, Pair, PairPlan, Recipe, Sorter, Symmetry, Trainer,
    TunedNetwork,
};
use coppice::vision::{MobileNetWeights, Picture, pack_mobilenet};

use crate::features::{decode, weights};

static PACKED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let published = weights("COPPICE_MOBILENET").expect("tuning needs MobileNetV4");
    pack_mobilenet(&published).expect("the weights were checked by their hash")
});

/// The files of a collection's items.
#[derive(Clone, Copy)]
pub struct Files<'a>(pub &'a [PathBuf]);

impl Files<'_> {
    pub fn picture(self, item: ItemId) -> Picture {
        decode(&self.0[item.index()]).expect("it was decoded for its features")
    }

    pub fn train_pair(self, plan: PairPlan) -> Pair {
        let recipe = self.recipe(&plan.examples());
        let networks = on_two_threads(&plan.halves, |halves| {
            let train = |it: &Vec<_>| self.train(&recipe, plan.class_count, it, PairPlan::EFFORT);
            halves.iter().map(train).collect()
        });
        Pair { networks: networks.try_into().expect("one for each half"), learned: plan.learned }
    }

    pub fn train_model(self, plan: ModelPlan) -> (Model, ModelCard) {
        let recipe = self.recipe(&plan.courses[0].examples);
        let trained = on_two_threads(&plan.courses, |courses| {
            Vec::from_iter(courses.iter().map(|course| {
                let network =
                    self.train(&recipe, plan.class_count(), &course.examples, ModelPlan::EFFORT);
                let mut sorter = Sorter::new(network.clone());
                let scores = course.tested.iter().map(|&item| sorter.scores(&self.picture(item)));
                (network, Vec::from_iter(scores))
            }))
        });
        let (mut networks, scores): (Vec<_>, Vec<_>) = trained.into_iter().unzip();
        plan.finish(networks.swap_remove(0), &scores.concat())
    }

    fn recipe(self, examples: &[Example]) -> Recipe {
        let size = |it: &Example| image::image_dimensions(&self.0[it.item.index()]).ok();
        let mut symmetry = Symmetry::new(&untuned());
        Symmetry::sample(examples).iter().for_each(|it| symmetry.add(&self.picture(it.item), it));
        Recipe { side: Recipe::side_for(examples.iter().filter_map(size)), flips: symmetry.flips() }
    }

    fn train(
        self,
        recipe: &Recipe,
        classes: usize,
        examples: &[Example],
        effort: usize,
    ) -> TunedNetwork {
        let mut trainer =
            Trainer::new(untuned(), recipe.clone(), [classes, examples.len()], effort);
        examples.iter().for_each(|example| trainer.add(&self.picture(example.item), example));
        trainer.train(|_| {})
    }
}

fn untuned() -> MobileNetWeights {
    MobileNetWeights::read(&mut &PACKED[..]).expect("they were just packed")
}

/// What `work` makes of the two halves of the inputs, in order.
pub fn on_two_threads<I: Sync, O: Send>(
    inputs: &[I],
    work: impl Fn(&[I]) -> Vec<O> + Sync,
) -> Vec<O> {
    let (first, second) = inputs.split_at(inputs.len() / 2);
    thread::scope(|scope| {
        let second = scope.spawn(|| work(second));
        let mut outputs = work(first);
        outputs.extend(second.join().expect("the work does not panic"));
        outputs
    })
}
