//! How many planted copies are found, and how often two different pictures pass for copies.

use std::fmt;
use std::io::Cursor;

use anyhow::Result;
use coppice::guide::{find_copies, join_copies};
use coppice::project::{ContentHash, Image, ItemId};
use coppice::vision::{Fingerprint, Picture};
use image::codecs::jpeg::JpegEncoder;
use image::imageops::FilterType;
use image::{DynamicImage, RgbImage};
use ndarray::aview1;
use serde::Serialize;

use crate::features::{Features, decode};
use crate::folder::Folder;
use crate::trial::{Collection, Images};

const COPIES_OF_EACH_KIND: usize = 100;
/// Each with its name, the filter that halves it if any, and the JPEG quality that it is saved at.
const KINDS: [(&str, Option<FilterType>, u8); 4] = [
    ("Half size", Some(FilterType::Lanczos3), 75),
    ("Half size, by the nearest pixel", Some(FilterType::Nearest), 90),
    ("Saved again at quality 75", None, 75),
    ("Saved again at quality 40", None, 40),
];

#[derive(Serialize)]
pub struct Report {
    /// The share of each kind of copy that is in one set with its original.
    found: Vec<(&'static str, f64)>,
    /// The share of the originals that are in one set with the nearest other original.
    neighbours_taken_for_copies: f64,
}

pub fn evaluate(folder: &Folder, features: Features) -> Result<Report> {
    let (mut images, mut extractor) = (features.of(&folder.examples)?, features.extractor()?);
    let originals = images.len();
    let mut prints = Vec::new();
    for example in &folder.examples {
        prints.push(described(&decode(&example.path)?));
    }
    let each = COPIES_OF_EACH_KIND.min(originals / KINDS.len());
    let sources =
        Vec::from_iter((0..each * KINDS.len()).map(|it| it * originals / (each * KINDS.len())));
    for (&source, (_, filter, quality)) in sources.iter().zip(KINDS.iter().cycle()) {
        let copy = copied(&decode(&folder.examples[source].path)?, *filter, *quality)?;
        images.rows.push_row(aview1(&extractor.describe(&copy)))?;
        images.truth.push(images.truth[source]);
        prints.push(described(&copy));
    }

    let guide = Collection::new(Images::new(images.rows, images.truth).reduced(), 0).guide;
    let mut first_copies = Vec::from_iter((0..prints.len()).map(ItemId::from_index));
    for set in join_copies(&[guide.near_duplicates(), find_copies(&prints)].concat()) {
        set.iter().for_each(|item| first_copies[item.index()] = set[0]);
    }
    let found = KINDS.iter().enumerate().map(|(kind, &(name, ..))| {
        let copies = (kind..sources.len()).step_by(KINDS.len());
        let found = copies.filter(|&it| first_copies[originals + it] == first_copies[sources[it]]);
        (name, found.count() as f64 / each as f64)
    });
    let taken = (0..originals).filter(|&original| {
        let similar = guide.similar_to(ItemId::from_index(original));
        let nearest = similar.iter().find(|other| other.index() < originals);
        nearest.is_some_and(|other| first_copies[other.index()] == first_copies[original])
    });
    let neighbours_taken_for_copies = taken.count() as f64 / originals as f64;
    Ok(Report { found: found.collect(), neighbours_taken_for_copies })
}

fn described(picture: &Picture) -> (Image, Fingerprint) {
    let (hash, width, height) = (ContentHash([0; 32]), picture.width(), picture.height());
    (Image { hash, width, height, captured_s: None, file: None }, Fingerprint::of(picture))
}

fn copied(picture: &Picture, halving: Option<FilterType>, quality: u8) -> Result<Picture> {
    let (width, height) = (picture.width(), picture.height());
    let whole =
        RgbImage::from_raw(width, height, picture.rgb().to_vec()).expect("three bytes a pixel");
    let mut image = DynamicImage::from(whole);
    if let Some(filter) = halving {
        image = image.resize_exact((width / 2).max(1), (height / 2).max(1), filter);
    }
    let mut file = Cursor::new(Vec::new());
    image.write_with_encoder(JpegEncoder::new_with_quality(&mut file, quality))?;
    let saved = image::load_from_memory(file.get_ref())?.into_rgb8();
    Ok(Picture::new(saved.width(), saved.height(), saved.into_raw()))
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (kind, share) in &self.found {
            writeln!(formatter, "{kind}: {:.0}% found", 100.0 * share)?;
        }
        write!(
            formatter,
            "Neighbours taken for copies: {:.2}%",
            100.0 * self.neighbours_taken_for_copies
        )
    }
}
