//! All that an export of boxes holds, before any format has its say.

use std::collections::{BTreeMap, HashMap};

use super::classes::Classes;
use super::frame::Frame;
use super::image_names::ImageNames;
use super::listing::Class;
use super::megadetector::USUAL_CATEGORIES;
use super::provenance::ImageRecord;
use super::{BoxFormat, BoxRecord, Provenance};
use crate::decode::{Format, Orientation};

use crate::formats::snapshot::PREDICTED;
use crate::formats::{ExportOptions, Forecast, GivenSplits, Snapshot, Split};
use crate::project::{Image, ImageId, ItemId, LabelId, Labeling, Rect, Source};

/// What the manifest calls a label that was to be refined and has not been.
const BROAD: &str = "imported, broad";

/// What an export of boxes is made from.
#[derive(Clone, Copy)]
pub struct BoxSnapshot<'a> {
    pub boxes: Snapshot<'a>,
    pub whole_images: &'a Labeling,
    pub imports: &'a [Provenance],
}

pub struct Sheet<'a> {
    /// Each has a number of its own.
    pub classes: Vec<Class>,
    /// By split.
    pub images: Vec<SheetImage<'a>>,
    pub forecast: Forecast,
}

/// The texts are there if the image came in the format that is written.
pub struct SheetImage<'a> {
    pub image: ImageId,
    pub facts: &'a Image,
    /// Its name within its split's folder.
    pub file: String,
    pub conversion: Option<Format>,
    pub split: Split,
    pub frame: Frame,
    pub document: Option<&'a str>,
    pub text: Option<&'a str>,
    pub faint: Vec<&'a str>,
    pub boxes: Vec<SheetBox<'a>>,
}

#[derive(Clone)]
pub struct SheetBox<'a> {
    pub rect: Rect,
    /// Its place among the sheet's classes.
    pub class: usize,
    pub source: &'static str,
    /// If its class is only predicted.
    pub confidence: Option<f32>,
    pub detector_confidence: Option<f32>,
    pub text: Option<&'a str>,
    pub imported_name: Option<&'a String>,
    /// Whether the coordinates in that text still hold.
    pub is_in_place: bool,
}

/// The label that a box is written with, where that came from, and its confidence if predicted.
type Written = (LabelId, &'static str, Option<f32>);

/// One import's record of an image or a box.
type Said<'a, T> = (&'a Provenance, &'a T);

impl<'a> BoxSnapshot<'a> {
    /// The images that have boxes or that a file listed, each with what the first such file said.
    pub(super) fn examined(
        &self,
        preferred: Option<BoxFormat>,
    ) -> BTreeMap<ImageId, Vec<Said<'a, ImageRecord>>> {
        let mut imports = Vec::from_iter(self.imports);
        imports.sort_by_key(|import| Some(import.format) != preferred);
        let mut examined: BTreeMap<ImageId, Vec<Said<ImageRecord>>> = BTreeMap::new();
        for (import, record) in
            imports.into_iter().flat_map(|it| it.images.iter().map(move |record| (it, record)))
        {
            let said = examined.entry(record.image).or_default();
            if said.first().is_none_or(|first| std::ptr::eq(first.0, import)) {
                said.push((import, record));
            }
        }
        let Snapshot { images: boxes, labeling, .. } = self.boxes;
        let present = boxes.ids().filter(|&item| !labeling.deleted().contains(item));
        present.for_each(|item| _ = examined.entry(boxes.get(item).image).or_default());
        examined.retain(|image, _| !self.whole_images.removed().contains(image.whole()));
        examined
    }

    pub(super) fn class(&self, item: ItemId, options: ExportOptions) -> Option<Written> {
        let (label, prediction) = self.boxes.selected(item, options);
        let came_as = self.boxes.labeling.came_as(item);
        // The detector has told "animal" from "person", and a guess does not overrule it.
        let is_category = |label| USUAL_CATEGORIES.iter().any(|it| it.1 == self.boxes.name(label));
        let prediction =
            prediction.filter(|it| !(came_as.is_some_and(is_category) && is_category(it.label)));
        let broad = came_as.map(|it| options.cut(it, self.boxes.labeling.labels()));
        (label.map(|(label, source)| (label, source.name(), None)))
            .or(prediction.map(|it| (it.label, PREDICTED, Some(it.confidence))))
            .or(broad.map(|label| (label, BROAD, None)))
    }
}

impl<'a> Sheet<'a> {
    pub fn new(format: BoxFormat, snapshot: BoxSnapshot<'a>, options: ExportOptions) -> Self {
        let Snapshot { images: boxes, labeling, .. } = snapshot.boxes;
        let mut classes = Classes::new(format, snapshot, options);
        let records: HashMap<ItemId, Said<BoxRecord>> = snapshot
            .imports
            .iter()
            .flat_map(|it| it.records.iter().map(move |record| (record.item, (it, record))))
            .collect();
        let folders = GivenSplits::new(boxes.catalog().whole_images());
        let mut names = ImageNames::new(format, boxes.catalog(), &folders);
        let (mut images, mut forecast) = (Vec::new(), Forecast::default());
        let mut examined = Vec::from_iter(snapshot.examined(Some(format)));
        examined.sort_by_key(|(image, _)| &boxes.catalog().paths(*image)[0].path);
        forecast.unlisted =
            boxes.catalog().len() - snapshot.whole_images.removed().len() - examined.len();

        for (image, said) in examined {
            let (facts, paths) = (boxes.catalog().image(image), boxes.catalog().paths(image));
            let items = boxes.present_in(image, labeling);
            // A later import may have had a lower threshold.
            let is_still_faint = |text: &&str| {
                let mut said = boxes.in_image(image).iter().filter_map(|item| records.get(item));
                said.all(|it| it.1.text != *text)
            };
            let written = Vec::from_iter(items.iter().map(|&item| snapshot.class(item, options)));
            written.iter().for_each(|class| count(class.map(|it| it.1), &mut forecast));
            // Under each name that its file had for it, or else under each of its paths.
            for place in 0..if said.is_empty() { paths.len() } else { said.len() } {
                let (said, path) = (said.get(place), &paths[place.min(paths.len() - 1)].path);
                let own = said.filter(|it| it.0.format == format);
                let frame = own.map_or_else(|| usual_frame(format, facts), |it| it.1.frame);
                let split = said.and_then(|it| it.1.split).or(folders.of(path));
                let split = split.unwrap_or(Split::Train);
                // Turning a photo upright would leave boxes on its stored pixels behind.
                let is_copied = options.keeps_bytes
                    || options.leaves_out_images
                    || frame.orientation != Orientation::UPRIGHT;
                let conversion = facts.file.and_then(|it| it.conversion).filter(|_| !is_copied);
                let listed = own.map(|it| &*it.1.name);
                let file = names.claim(split, listed, path, facts, conversion);
                let sheet_box = |(&item, class): (&ItemId, &Option<Written>)| {
                    let record = records.get(&boxes.origin(item));
                    let own = record.filter(|it| it.0.format == format);
                    SheetBox {
                        rect: boxes.rect(item).expect("it is a box"),
                        class: classes.place(class.map(|it| it.0)),
                        source: class.map_or("", |it| it.1),
                        confidence: class.and_then(|it| it.2),
                        detector_confidence: record.and_then(|it| it.1.confidence),
                        text: own.map(|it| &*it.1.text),
                        imported_name: own.map(|(import, it)| &import.classes[it.class].0.name),
                        is_in_place: own.is_some_and(|(import, it)| {
                            it.item == item && import.images[it.mention].frame == frame
                        }),
                    }
                };
                images.push(SheetImage {
                    image,
                    facts,
                    file,
                    conversion,
                    split,
                    frame,
                    document: own
                        .and_then(|(import, it)| import.documents.get(it.document))
                        .map(String::as_str),
                    text: own.map(|it| &*it.1.text),
                    faint: own
                        .iter()
                        .flat_map(|it| &it.1.faint)
                        .map(String::as_str)
                        .filter(is_still_faint)
                        .collect(),
                    boxes: items.iter().zip(&written).map(sheet_box).collect(),
                });
            }
        }
        images.sort_by_key(|image| image.split);
        Self { classes: classes.all, images, forecast }
    }

    pub fn by_split(&self) -> impl Iterator<Item = &[SheetImage<'a>]> {
        self.images.chunk_by(|a, b| a.split == b.split)
    }
}

fn count(source: Option<&str>, forecast: &mut Forecast) {
    match source {
        None => forecast.unlabelled += 1,
        Some(BROAD) => forecast.broad += 1,
        Some(PREDICTED) => forecast.predicted += 1,
        Some(source) => {
            forecast.labelled += 1;
            forecast.seen += usize::from(source == Source::Seen.name());
        }
    }
}

fn usual_frame(format: BoxFormat, image: &Image) -> Frame {
    match format {
        BoxFormat::Yolo | BoxFormat::MegaDetector => Frame::displayed([1.0; 2], false),
        BoxFormat::Coco | BoxFormat::Voc => {
            Frame::displayed(image.size().map(f64::from), format == BoxFormat::Voc)
        }
    }
}
