//! A seeded split of a folder, made ready as the page would.

use coppice::guide::{Atlas, Guide, Order, Plan, Strategy, hcgl_questions};
use coppice::math::{LocalSearcher, Reduction};
use coppice::project::Ledger;
use coppice::simulate::{Annotator, Manner, Simulation};
use futures::executor::block_on;
use ndarray::{Array2, Axis};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;

/// Images as rows of numbers, with their true classes.
#[derive(Debug, Clone)]
pub struct Images {
    pub rows: Array2<f32>,
    pub truth: Vec<usize>,
}

impl Images {
    pub fn len(&self) -> usize {
        self.truth.len()
    }

    pub fn select(&self, indices: &[usize]) -> Self {
        let truth = indices.iter().map(|&index| self.truth[index]).collect();
        Self { rows: self.rows.select(Axis(0), indices), truth }
    }

    /// Shuffles the images, and parts the first `share` of them from the rest.
    pub fn split(&self, share: f64, seed: u64) -> (Self, Self) {
        let mut order = Vec::from_iter(0..self.len());
        order.shuffle(&mut Pcg32::seed_from_u64(seed));
        let (first, rest) = order.split_at((share * self.len() as f64) as usize);
        (self.select(first), self.select(rest))
    }

    pub fn reduction(&self) -> Reduction {
        Reduction::fit(self.rows.select(Axis(0), &Reduction::sample_rows(self.len())).view())
    }

    pub fn reduced(self, reduction: &Reduction) -> Self {
        Self { rows: reduction.apply(self.rows.view()), ..self }
    }
}

/// The images that a simulated annotator labels.
pub struct Collection {
    pub guide: Guide,
    pub truth: Vec<usize>,
    pub seed: u64,
}

impl Collection {
    pub fn new(images: Images, seed: u64) -> Self {
        let atlas = block_on(Atlas::build(images.rows, &LocalSearcher, |_| {}));
        Self { guide: Guide::new(atlas), truth: images.truth, seed }
    }

    /// All of the images, reduced, in a seeded order of arrival.
    pub fn whole(images: &Images, seed: u64) -> Self {
        let (images, _) = images.split(1.0, seed);
        let reduction = images.reduction();
        Self::new(images.reduced(&reduction), seed)
    }

    pub fn annotator(&self, manner: Manner) -> Annotator {
        Annotator::new(manner, self.truth.clone(), self.seed)
    }

    pub fn guided(&self, manner: Manner) -> Simulation<'_> {
        Simulation::new(self.annotator(manner), |ledger, on_screen| {
            self.guide.plan(Strategy::Guided, ledger, on_screen)
        })
    }

    /// HCGL alone: it has no use for predictions, and ends when its groups do.
    pub fn hcgl(&self, manner: Manner, order: Order, least_size: u32) -> Simulation<'_> {
        Simulation::new(self.annotator(manner), move |ledger, on_screen| Plan {
            questions: hcgl_questions(self.guide.atlas(), order, least_size, ledger, on_screen),
            ..Plan::default()
        })
    }
}

/// The true class that each item's label stands for.
pub fn classes(ledger: &Ledger) -> impl Iterator<Item = (usize, usize)> {
    let labelled = ledger.labeling().labelled();
    labelled.map(|(item, held)| (item.index(), Annotator::class_of(held.label, ledger.labels())))
}
