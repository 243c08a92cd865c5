//! One class mixed thinly into another: how many tiles it takes to find it.

use std::cmp::Reverse;
use std::fmt;

use anyhow::{Result, ensure};
use coppice::project::{ItemId, Source};
use coppice::simulate::Manner;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;
use serde::Serialize;

use crate::features::Features;
use crate::figure::Figure;
use crate::folder::{Example, Folder};
use crate::trial::Collection;

const RARE_SHARE: f64 = 0.005;
const FOUND_SHARE: f64 = 0.9;
/// The largest classes take turns as the common one.
const COMMON_CLASSES: usize = 4;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pairs: Vec<Pair>,
    /// Tiles shown, as a share of what paging in random order takes on average.
    tile_ratio: Figure,
}

#[derive(Debug, Serialize)]
struct Pair {
    common: String,
    rare: String,
    images: usize,
    rare_images: usize,
    tiles: usize,
    tiles_at_random: f64,
}

pub fn evaluate(folder: &Folder, features: Features, trials: u64) -> Result<Report> {
    let mut by_class: Vec<Vec<Example>> = vec![Vec::new(); folder.classes.len()];
    folder.examples.iter().for_each(|example| by_class[example.class].push(example.clone()));
    by_class.retain(|members| !members.is_empty());
    by_class.sort_by_key(|members| Reverse(members.len()));
    ensure!(by_class.len() >= 2, "The sample holds only one class.");

    let mut report = Report::default();
    for (seed, common) in (0..trials).zip(by_class.iter().take(COMMON_CLASSES).cycle()) {
        let mut random = Pcg32::seed_from_u64(seed);
        let others =
            Vec::from_iter(by_class.iter().filter(|other| other[0].class != common[0].class));
        let rare = others.choose(&mut random).expect("there are two classes");
        let wanted = (RARE_SHARE * common.len() as f64).ceil() as usize;
        let mut examples = common.clone();
        examples.extend(rare.choose_multiple(&mut random, wanted).cloned());

        let (images, rare_images) = (examples.len(), examples.len() - common.len());
        let needed = (FOUND_SHARE * rare_images as f64).ceil() as usize;
        let collection = Collection::whole(&features.of(&examples)?, seed);
        let tiles = tiles_to_find(&collection, rare[0].class, needed);
        // The mean place of the k-th of r marked items among n is k (n + 1) / (r + 1).
        let tiles_at_random = (needed * (images + 1)) as f64 / (rare_images + 1) as f64;
        report.tile_ratio.push(tiles as f64 / tiles_at_random);
        let [common, rare] = [common, rare].map(|members| folder.classes[members[0].class].clone());
        report.pairs.push(Pair { common, rare, images, rare_images, tiles, tiles_at_random });
    }
    Ok(report)
}

fn tiles_to_find(collection: &Collection, class: usize, needed: usize) -> usize {
    let rare =
        Vec::from_iter((0..collection.truth.len()).filter(|&item| collection.truth[item] == class));
    let mut session = collection.guided(Manner::Careful);
    while session.step() {
        let labeling = session.ledger().labeling();
        let found = rare
            .iter()
            .filter(|&&item| labeling.source(ItemId::from_index(item)) == Some(Source::Seen));
        if found.count() >= needed {
            break;
        }
    }
    session.tiles_shown()
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "| Common | Rare | Images | Tiles | At random |\n{}|", "| --- ".repeat(5))?;
        for Pair { common, rare, images, rare_images, tiles, tiles_at_random } in &self.pairs {
            writeln!(
                out,
                "| {common} | {rare} | {rare_images} of {images} | {tiles} | {tiles_at_random:.0} |"
            )?;
        }
        write!(out, "\nTiles as a share of those at random: {:.2}", self.tile_ratio)
    }
}
