//! The exports of boxes: a set with its images, MegaDetector's one file, and a table of counts.

use std::collections::{BTreeMap, BTreeSet};

use super::sheet::Sheet;
use super::{BoxFormat, BoxSnapshot, coco, megadetector, voc, yolo};
use crate::decode::Header;
use crate::formats::csv::CsvWriter;
use crate::formats::snapshot::iso_8601;
use crate::formats::{
    ExportFile, ExportOptions, Forecast, GivenSplits, Placement, SetLayout, Snapshot,
};
use crate::project::{ItemId, ItemSet};

/// Where each file of a set of boxes goes.
pub struct BoxLayout {
    images: Vec<(ItemId, Placement)>,
    annotations: Vec<ExportFile>,
    forecast: Forecast,
}

impl BoxLayout {
    /// Some of the whole images' originals may be `out_of_reach`.
    pub fn new(
        format: BoxFormat,
        snapshot: BoxSnapshot,
        options: ExportOptions,
        out_of_reach: &ItemSet,
    ) -> Self {
        let sheet = Sheet::new(format, snapshot, options);
        let (mut images, mut forecast) = (Vec::new(), sheet.forecast.clone());
        let mut annotations = match format {
            BoxFormat::Coco => coco::write(&sheet),
            BoxFormat::Yolo => yolo::write(&sheet),
            BoxFormat::Voc => voc::write(&sheet),
            BoxFormat::MegaDetector => return Self { images, annotations: Vec::new(), forecast },
        };
        annotations.push(manifest(&sheet, snapshot));
        for image in &sheet.images {
            *forecast.files.entry(image.split).or_default() += 1;
            if !options.leaves_out_images {
                forecast.converted += usize::from(image.conversion.is_some());
                forecast.missing += usize::from(out_of_reach.contains(image.image.whole()));
                let path = match format {
                    BoxFormat::Voc => format!("JPEGImages/{}", image.file),
                    _ => format!("images/{}/{}", image.split.folder(), image.file),
                };
                images
                    .push((image.image.whole(), Placement { path, conversion: image.conversion }));
            }
        }
        Self { images, annotations, forecast }
    }
}

impl SetLayout for BoxLayout {
    fn forecast(&self) -> &Forecast {
        &self.forecast
    }

    fn items(&self) -> Vec<(ItemId, bool)> {
        self.images.iter().map(|image| (image.0, false)).collect()
    }

    fn place(&mut self, index: usize, _: &Header) -> Placement {
        self.images[index].1.clone()
    }

    fn finish(&mut self) -> Vec<ExportFile> {
        std::mem::take(&mut self.annotations)
    }
}

/// Where each box's class came from, which the formats have no place for.
fn manifest(sheet: &Sheet, snapshot: BoxSnapshot) -> ExportFile {
    let headings = [
        "split",
        "file",
        "path",
        "hash",
        "box",
        "label",
        "source",
        "confidence",
        "detector_confidence",
    ];
    let (mut table, catalog) = (CsvWriter::new(&headings), snapshot.boxes.images.catalog());
    let text = |number: Option<f32>| number.map(|it| it.to_string()).unwrap_or_default();
    for image in &sheet.images {
        let (path, hash) = (&catalog.paths(image.image)[0].path, image.facts.hash.to_string());
        for (place, it) in image.boxes.iter().enumerate() {
            let (place, label) = (place.to_string(), &sheet.classes[it.class].name);
            let [confidence, detector] = [it.confidence, it.detector_confidence].map(text);
            table.push(&[
                image.split.folder(),
                &image.file,
                path,
                &hash,
                &place,
                label,
                it.source,
                &confidence,
                &detector,
            ]);
        }
    }
    ExportFile { path: "manifest.csv".to_owned(), bytes: table.finish() }
}

/// The one file of MegaDetector's format.
pub fn megadetector_json(snapshot: BoxSnapshot, options: ExportOptions) -> Vec<u8> {
    megadetector::write(&Sheet::new(BoxFormat::MegaDetector, snapshot, options))
}

/// The split of each image, as the files of boxes or else the folders give it.
pub fn given_splits(snapshot: BoxSnapshot) -> GivenSplits {
    let catalog = snapshot.boxes.images.catalog();
    let mut splits = GivenSplits::new(catalog.whole_images());
    for (image, said) in snapshot.examined(None) {
        let Some(split) = said.iter().find_map(|it| it.1.split) else { continue };
        catalog.paths(image).iter().for_each(|place| splits.set(&place.path, split));
    }
    splits
}

/// A CSV with a row for each path, and a column for each label. The cells of an image that no file
/// of boxes has listed are empty, since nobody has looked there.
pub fn counts(snapshot: BoxSnapshot, options: ExportOptions) -> Vec<u8> {
    let Snapshot { images: boxes, labeling, .. } = snapshot.boxes;
    let count = |image| {
        let mut counts = BTreeMap::<_, usize>::new();
        for item in boxes.present_in(image, labeling) {
            *counts.entry(snapshot.class(item, options).map(|it| it.0)).or_default() += 1;
        }
        (image, counts)
    };
    let counted = BTreeMap::from_iter(snapshot.examined(None).into_keys().map(count));
    let labels = BTreeSet::from_iter(counted.values().flat_map(BTreeMap::keys).copied());
    let mut headings = vec!["path", "hash", "captured"];
    headings
        .extend(labels.iter().map(|it| it.map_or("unlabelled", |it| labeling.labels().name(it))));

    let (mut table, catalog) = (CsvWriter::new(&headings), boxes.catalog());
    let present =
        catalog.ids().filter(|image| !snapshot.whole_images.removed().contains(image.whole()));
    let mut rows = Vec::from_iter(
        present.flat_map(|image| catalog.paths(image).iter().map(move |it| (&it.path, image))),
    );
    rows.sort_by_key(|&(path, image)| (path, catalog.image(image).hash));
    for (path, image) in rows {
        let (facts, counts) = (catalog.image(image), counted.get(&image));
        let mut cells = vec![
            path.clone(),
            facts.hash.to_string(),
            facts.captured_s.and_then(iso_8601).unwrap_or_default(),
        ];
        cells.extend(labels.iter().map(|label| {
            counts.map(|it| it.get(label).unwrap_or(&0).to_string()).unwrap_or_default()
        }));
        table.push(&Vec::from_iter(cells.iter().map(String::as_str)));
    }
    table.finish()
}
