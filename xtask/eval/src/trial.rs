//! A seeded split of a folder, made ready as the page would.

use std::path::PathBuf;

use coppice::guide::{
    Atlas, CloserView, CloserViewBuilder, Guide, Order, Plan, Strategy, hcgl_questions,
};
use coppice::math::{LocalSearcher, Reduction};
use coppice::project::{ItemId, ItemKind, Ledger};
use coppice::simulate::{Annotator, Manner, Simulation};
use futures::executor::block_on;
use ndarray::{Array2, Axis, concatenate};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;

use crate::names::Names;
use crate::tuning::TunedGuide;

/// Images as rows of numbers, with their true classes.
#[derive(Debug, Clone)]
pub struct Images {
    pub rows: Array2<f32>,
    pub truth: Vec<usize>,
    /// SigLIP's features, if the page is to look closer as well.
    pub closer_rows: Option<Array2<f32>>,
    /// Goes with rows that have been reduced and widened by those.
    pub closer_view: Option<CloserView>,
    pub names: Names,
    /// The files, if the page is to tune a network on them.
    pub paths: Vec<PathBuf>,
}

impl Images {
    pub fn new(rows: Array2<f32>, truth: Vec<usize>) -> Self {
        let (closer_rows, closer_view, names, paths) = Default::default();
        Self { rows, truth, closer_rows, closer_view, names, paths }
    }

    pub fn len(&self) -> usize {
        self.truth.len()
    }

    pub fn select(&self, indices: &[usize]) -> Self {
        let truth = indices.iter().map(|&index| self.truth[index]).collect();
        Self {
            closer_rows: self.closer_rows.as_ref().map(|rows| rows.select(Axis(0), indices)),
            names: self.names.clone(),
            paths: indices.iter().filter_map(|&index| self.paths.get(index).cloned()).collect(),
            ..Self::new(self.rows.select(Axis(0), indices), truth)
        }
    }

    pub fn followed_by(&self, others: &Self) -> Self {
        let stack = |(a, b): (&Array2<f32>, &Array2<f32>)| concatenate![Axis(0), *a, *b];
        Self {
            closer_rows: self.closer_rows.as_ref().zip(others.closer_rows.as_ref()).map(stack),
            names: self.names.clone(),
            ..Self::new(
                stack((&self.rows, &others.rows)),
                [&self.truth[..], &others.truth].concat(),
            )
        }
    }

    /// Shuffles the images, and parts the first `share` of them from the rest.
    pub fn split(&self, share: f64, seed: u64) -> (Self, Self) {
        let mut order = Vec::from_iter(0..self.len());
        order.shuffle(&mut Pcg32::seed_from_u64(seed));
        let (first, rest) = order.split_at((share * self.len() as f64) as usize);
        (self.select(first), self.select(rest))
    }

    /// Reduces these images as the page would, and the `others` in the same way.
    pub fn reduced_with(self, others: Self) -> (Self, Self) {
        let sampled = Reduction::sample_rows(self.len());
        let reduction = Reduction::fit(self.rows.select(Axis(0), &sampled).view());
        let all = self.followed_by(&others);
        let mut rows = reduction.apply(all.rows.view());
        let mut closer_view = None;
        if let Some(all) = all.closer_rows {
            let items = Vec::from_iter(sampled.iter().copied().map(ItemId::from_index));
            let mut builder =
                CloserViewBuilder::new(rows, &items, all.select(Axis(0), &sampled).view());
            builder.add(
                &Vec::from_iter((0..all.nrows()).map(ItemId::from_index)),
                all.view(),
                None,
            );
            let (widened, view) = builder.finish();
            (rows, closer_view) = (widened, Some(view));
        }
        let (ours, theirs) = rows.view().split_at(Axis(0), self.len());
        (
            Self { rows: ours.to_owned(), closer_view, ..self },
            Self { rows: theirs.to_owned(), ..others },
        )
    }

    pub fn reduced(self) -> Self {
        let nothing = self.select(&[]);
        self.reduced_with(nothing).0
    }
}

/// The images that a simulated annotator labels.
pub struct Collection {
    pub guide: Guide,
    pub truth: Vec<usize>,
    /// The log before the first answer.
    typed: Ledger,
    pub seed: u64,
}

impl Collection {
    pub fn new(images: Images, seed: u64) -> Self {
        let atlas = block_on(Atlas::build(images.rows, &LocalSearcher, |_| {}));
        let mut guide = Guide::new(atlas.with_closer_view(images.closer_view));
        guide.add_meanings(&images.names.meanings);
        Self { guide, truth: images.truth, typed: images.names.typed(), seed }
    }

    pub fn of_regions(regions: Images, seed: u64) -> Self {
        let collection = Self::new(regions, seed);
        Self { guide: collection.guide.of_kind(ItemKind::Region), ..collection }
    }

    /// All of the images, reduced, in a seeded order of arrival.
    pub fn whole(images: &Images, seed: u64) -> Self {
        Self::new(images.split(1.0, seed).0.reduced(), seed)
    }

    pub fn annotator(&self, manner: Manner) -> Annotator {
        Annotator::new(manner, self.truth.clone(), self.seed)
    }

    pub fn guided(&self, manner: Manner) -> Simulation<'_> {
        Simulation::resume(self.typed.clone(), self.annotator(manner), |ledger, on_screen| {
            self.guide.plan(Strategy::Guided, ledger, on_screen)
        })
    }

    /// Likewise, with tuning in the background if the `images` that it was made of have files.
    pub fn guided_and_tuned<'a>(&'a self, manner: Manner, images: &'a Images) -> Simulation<'a> {
        if images.paths.is_empty() {
            return self.guided(manner);
        }
        let mut guide = TunedGuide::new(self, images);
        Simulation::resume(self.typed.clone(), self.annotator(manner), move |ledger, on_screen| {
            guide.plan(ledger, on_screen)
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
