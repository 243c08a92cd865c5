//! What it costs the careful annotator to get a folder right, and what the names alone achieve.

use std::fmt;

use coppice::project::Ledger;
use coppice::simulate::{Manner, Simulation, judge_predictions};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;
use serde::Serialize;

use crate::figure::{Figure, share};
use crate::trial::{Collection, Images};

/// The share right at which a collection counts as finished.
pub const FINISHED: f64 = 0.99;
/// In an uneven folder, the largest class over the smallest.
const SIZE_RATIO: f64 = 30.0;
const NAMES_WITHOUT_IMAGES: usize = 2;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    interactions_to_99: Figure,
    tiles_to_99: Figure,
    #[serde(flatten)]
    names: NameReport,
}

/// Its figures are empty without `--names`.
#[derive(Debug, Default, Serialize)]
pub struct NameReport {
    /// Of the name that lies closest to each image.
    right_by_plain_names: Figure,
    right_before_any_answer: Figure,
    confidence_before_any_answer: Figure,
    /// The share of trials in which that is no lower than the plain names'.
    no_worse_than_plain_names: Figure,
    /// The share of trials that end with a label for the class that is not on the list.
    unnamed_class_found: Figure,
}

pub fn evaluate(images: &Images, trials: u64, is_uneven: bool) -> Report {
    let mut report = Report::default();
    for seed in 0..trials {
        let images = if is_uneven { uneven(images, seed) } else { images.clone() };
        let images = images.split(0.8, seed).0;
        let reduced = images.clone().reduced();
        let collection = Collection::new(reduced.clone(), seed);
        let mut session = collection.guided_and_tuned(Manner::Careful, &reduced);
        report.names.note_start(&images, &session);
        while session.share_right() < FINISHED && session.step() {}
        report.names.note_end(&images, session.ledger());
        report.interactions_to_99.push(session.interactions() as f64);
        report.tiles_to_99.push(session.tiles_shown() as f64);
    }
    report
}

/// A seeded part of the images, in which the classes' sizes fall 30 to 1, two names have no image,
/// and one class is not on the list.
pub fn uneven(images: &Images, seed: u64) -> Images {
    let mut random = Pcg32::seed_from_u64(seed);
    let mut classes = Vec::from_iter(0..images.truth.iter().max().map_or(0, |last| last + 1));
    classes.shuffle(&mut random);
    let present = &classes[NAMES_WITHOUT_IMAGES.min(classes.len().saturating_sub(2))..];
    let members = |class| (0..images.len()).filter(move |&image| images.truth[image] == class);
    let mut by_size = present.to_vec();
    // The largest class leads, so that few images go to waste.
    let largest = (0..by_size.len()).max_by_key(|&rank| members(by_size[rank]).count());
    by_size.swap(0, largest.unwrap_or(0));
    let most = members(by_size[0]).count() as f64;
    let kept = by_size.iter().enumerate().flat_map(|(rank, &class)| {
        let fall = SIZE_RATIO.powf(rank as f64 / (by_size.len() - 1) as f64);
        members(class).take((most / fall).round().max(1.0) as usize)
    });
    let mut kept = Vec::from_iter(kept);
    kept.sort_unstable();
    let mut uneven = images.select(&kept);
    // One from the middle: large enough to matter, and small enough to miss.
    uneven.names.listed.retain(|&class| class != by_size[by_size.len() / 3]);
    uneven
}

impl NameReport {
    pub fn note_start(&mut self, images: &Images, session: &Simulation) {
        let Some(rows) = images.closer_rows.as_ref().filter(|_| !images.names.listed.is_empty())
        else {
            return;
        };
        let is_right = |&image: &usize| {
            images.names.closest(&rows.row(image).to_vec()) == Some(images.truth[image])
        };
        let plain = share((0..images.len()).filter(is_right).count(), images.len());
        let judged =
            judge_predictions(session.predictions(), session.ledger().labeling(), &images.truth);
        let confidence: f64 = judged.iter().map(|&(confidence, _)| f64::from(confidence)).sum();
        self.right_by_plain_names.push(plain);
        self.right_before_any_answer.push(session.share_right());
        self.confidence_before_any_answer.push(confidence / images.len() as f64);
        self.no_worse_than_plain_names.push(f64::from(session.share_right() >= plain));
    }

    pub fn note_end(&mut self, images: &Images, ledger: &Ledger) {
        let listed = &images.names.listed;
        let unnamed =
            images.truth.iter().find(|class| !listed.is_empty() && !listed.contains(class));
        if let Some(class) = unnamed {
            let is_found = ledger.labels().find(&class.to_string()).is_some();
            self.unnamed_class_found.push(f64::from(is_found));
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { interactions_to_99: cost, tiles_to_99: tiles, names } = self;
        write!(out, "To 99% right: {cost:.0} interactions, {tiles:.0} tiles{names}")
    }
}

impl fmt::Display for NameReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = [
            ("Right by the plain names", &self.right_by_plain_names),
            ("Right before any answer", &self.right_before_any_answer),
            ("Mean confidence then", &self.confidence_before_any_answer),
            ("Trials no worse than the plain names", &self.no_worse_than_plain_names),
            ("Trials that find the unnamed class", &self.unnamed_class_found),
        ];
        let mut measured = lines.into_iter().filter(|line| line.1.mean().is_some());
        measured.try_for_each(|(what, figure)| write!(out, "\n{what}, %: {}", figure.percent()))
    }
}
