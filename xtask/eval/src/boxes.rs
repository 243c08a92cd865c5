//! What it costs to name a set's boxes, and how many wrong names among them come to light.

use std::path::Path;
use std::{fmt, fs};

use anyhow::{Context, Result, ensure};
use coppice::formats::boxes::{BoxChoices, BoxImport, belonging, recognise};
use coppice::guide::Strategy;
use coppice::project::{
    Action, Arrival, ArrivedFile, Catalog, CollectionId, ContentHash, DropId, Image, ItemId,
    Ledger, Outcome,
};
use coppice::simulate::{Annotator, Manner};
use coppice::storage::PREVIEW_SIDE;
use image::ImageFormat;
use ndarray::{Array2, aview1};
use serde::Serialize;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::estimates::cleaning::with_mistakes;
use crate::features::{Features, decode};
use crate::figure::{Figure, share};
use crate::finish::FINISHED;
use crate::trial::{Collection, Images};

#[derive(Debug, Default, Serialize)]
pub struct Report {
    boxes: usize,
    interactions_to_99: Figure,
    /// The share of the planted mistakes that are listed as likely ones, before any answer.
    mistakes_listed: Figure,
    /// The share of that list that was planted.
    list_planted: Figure,
}

pub fn evaluate(folder: &Path, features: Features, trials: u64) -> Result<Report> {
    let (catalog, log) = import(folder)?;
    let crops = describe(folder, &catalog, &log, features)?;
    let mut report = Report { boxes: crops.len(), ..Report::default() };
    for seed in 0..trials {
        let collection = Collection::whole(&crops, seed);
        let mut session = collection.guided(Manner::Careful);
        while session.share_right() < FINISHED && session.step() {}
        report.interactions_to_99.push(session.interactions() as f64);

        let claims = with_mistakes(&collection);
        let ledger = Annotator::imported((0..).map(ItemId).zip(claims.iter().copied()));
        let plan = collection.guide.plan(Strategy::Guided, &ledger, None);
        let listed = plan.predictions.likely_mistakes(ledger.labeling());
        let is_planted = |&item: &usize| claims[item] != collection.truth[item];
        let found = listed.iter().map(|item| item.index()).filter(is_planted).count();
        report.mistakes_listed.push(share(found, (0..claims.len()).filter(is_planted).count()));
        report.list_planted.push(share(found, listed.len()));
    }
    Ok(report)
}

/// The project that dropping the folder and importing its boxes would make.
fn import(folder: &Path) -> Result<(Catalog, Ledger)> {
    let (mut images, mut others) = (Vec::new(), Vec::new());
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let entry = entry.with_context(|| format!("Cannot read {}.", folder.display()))?;
        if !entry.file_type().is_file() {
            continue;
        }
        let path = entry.path().strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
        let bytes = fs::read(entry.path())?;
        if ImageFormat::from_path(&path).is_ok_and(|kind| kind.reading_enabled()) {
            let (picture, hash) =
                (decode(entry.path())?, ContentHash(Sha256::digest(bytes).into()));
            let (width, height) = (picture.width(), picture.height());
            let image = Image { hash, width, height, captured_s: None, file: None };
            images.push(ArrivedFile { path, outcome: Outcome::Read(image) });
        } else {
            others.push((path, bytes));
        }
    }
    let found = Vec::from_iter(others.iter().filter_map(|(path, bytes)| recognise(path, bytes)));
    let files = Vec::from_iter(others.iter().filter(|it| belonging(&it.0, &found)).cloned());
    let mut catalog = Catalog::from_iter([Arrival { drop: DropId(0), files: images }]);
    let mut log = Ledger::default();
    let (step, _) =
        BoxImport::read(&files, &catalog)?.step(&BoxChoices::default(), &catalog, &log)?;
    catalog.place(step.placement().context("No box lies in any of the images.")?);
    log.record(0, Action::Do(step));
    Ok((catalog, log))
}

/// The features of each box that has a class.
fn describe(folder: &Path, catalog: &Catalog, log: &Ledger, features: Features) -> Result<Images> {
    let (boxes, said) = (catalog.items(CollectionId::Boxes), CollectionId::Boxes.view_all(log));
    let (mut extractor, mut truth) = (features.extractor()?, Vec::new());
    let mut rows = Array2::zeros((0, features.network().traits().dimensions));
    for image in catalog.ids() {
        let picture = decode(&folder.join(&catalog.paths(image)[0].path))?;
        let size = catalog.image(image).size();
        for &item in boxes.in_image(image) {
            let (Some(rect), Some(label)) = (boxes.rect(item), said.labeling().label(item)) else {
                continue;
            };
            let crop = picture.cropped(rect.crop(size, size)).fit_within(PREVIEW_SIDE);
            rows.push_row(aview1(&extractor.describe(&crop)))?;
            truth.push(label.0 as usize);
        }
    }
    ensure!(truth.iter().any(|&class| class != truth[0]), "The boxes need at least two classes.");
    Ok(Images::new(rows, truth))
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            "{} boxes are 99% right after {:.0} interactions",
            self.boxes, self.interactions_to_99
        )?;
        writeln!(
            out,
            "Planted mistakes that are listed as likely, %: {}",
            self.mistakes_listed.percent()
        )?;
        write!(out, "Listed boxes that are planted mistakes, %: {}", self.list_planted.percent())
    }
}
