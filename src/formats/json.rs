//! Coppice's own JSON: every image with its label, where that came from, and the label tree.

use std::borrow::Cow;
use std::fmt::Display;
use std::io;

use serde::ser::{Error, SerializeSeq};
use serde::{Deserialize, Serialize, Serializer};

use super::masks::RegionRecord;
use super::snapshot::{Row, iso_8601, rounded};
use super::{ExportOptions, ImportError, Snapshot};
use crate::learn::Prediction;
use crate::project::{ImageId, LabelTree, Rect, Source};

const FORMAT: &str = "coppice-labels";
const VERSION: u64 = 1;

/// Read first and alone, since a newer version may have changed all the rest.
#[derive(Deserialize)]
struct Stamp {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Document<'a, Images = Vec<ImageRecord<'a>>> {
    format: Cow<'a, str>,
    version: u64,
    pub labels: Vec<LabelRecord<'a>>,
    pub images: Images,
    #[serde(skip_deserializing)]
    skipped: Vec<SkippedRecord<'a>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct LabelRecord<'a> {
    pub id: u32,
    pub name: Cow<'a, str>,
    pub parent: Option<Cow<'a, str>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ImageRecord<'a> {
    pub path: Cow<'a, str>,
    #[serde(with = "hex")]
    pub hash: [u8; 32],
    #[serde(skip_deserializing)]
    width: u32,
    #[serde(skip_deserializing)]
    height: u32,
    pub label: Option<Cow<'a, str>>,
    pub source: Option<Source>,
    #[serde(skip_deserializing)]
    prediction: Option<PredictionRecord<'a>>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    imported_label: Option<&'a str>,
    #[serde(skip_deserializing)]
    drop: u32,
    #[serde(skip_deserializing)]
    captured: Option<String>,
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    regions: Vec<RegionRecord<'a>>,
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    boxes: Vec<BoxEntry<'a>>,
}

#[derive(Serialize)]
struct BoxEntry<'a> {
    bbox: [f32; 4],
    label: Option<&'a str>,
    source: Option<Source>,
    prediction: Option<PredictionRecord<'a>>,
}

#[derive(Debug, Serialize)]
pub(super) struct PredictionRecord<'a> {
    label: &'a str,
    confidence: f32,
}

impl<'a> PredictionRecord<'a> {
    pub fn new(Prediction { label, confidence }: Prediction, labels: &'a LabelTree) -> Self {
        Self { label: labels.name(label), confidence: rounded(confidence) }
    }
}

#[derive(Serialize)]
struct SkippedRecord<'a> {
    path: &'a str,
    reason: &'a str,
}

/// A list whose entries are made one at a time, as they are written.
struct Lazy<I>(I);

impl<T: Serialize, E: Display, I: Iterator<Item = Result<T, E>> + Clone> Serialize for Lazy<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for entry in self.0.clone() {
            list.serialize_element(&entry.map_err(S::Error::custom)?)?;
        }
        list.end()
    }
}

/// The JSON export of the whole images, and of their boxes if there are any.
pub fn export<'a>(snapshot: &Snapshot<'a>, boxes: Option<&Snapshot<'a>>) -> Vec<u8> {
    let rows = snapshot.rows(ExportOptions::EVERYTHING);
    let images = Vec::from_iter(rows.iter().map(|row| image_record(snapshot, boxes, row)));
    serde_json::to_vec_pretty(&document(snapshot, images)).expect("records are plain data")
}

/// Lists the regions of each image that has any. Nothing is indented, since every run length would
/// have a line of its own.
pub fn write_with_regions<'a, E: Display>(
    snapshot: &Snapshot<'a>,
    boxes: Option<&Snapshot<'a>>,
    regions_of: impl Fn(ImageId) -> Result<Vec<RegionRecord<'a>>, E>,
    out: impl io::Write,
) -> io::Result<()> {
    let rows = snapshot.rows(ExportOptions::EVERYTHING);
    let images = rows.iter().map(|row| {
        regions_of(snapshot.images.get(row.item).image)
            .map(|regions| ImageRecord { regions, ..image_record(snapshot, boxes, row) })
    });
    Ok(serde_json::to_writer(out, &document(snapshot, Lazy(images)))?)
}

fn document<'a, Images>(snapshot: &Snapshot<'a>, images: Images) -> Document<'a, Images> {
    let name = |label| Cow::Borrowed(snapshot.name(label));
    let labels = snapshot.labeling.labels().iter();
    let skipped = snapshot.images.catalog().skipped();
    Document {
        format: FORMAT.into(),
        version: VERSION,
        labels: labels
            .map(|(id, label)| LabelRecord {
                id: id.0,
                name: name(id),
                parent: label.parent.map(name),
            })
            .collect(),
        images,
        skipped: skipped.map(|(path, reason)| SkippedRecord { path, reason }).collect(),
    }
}

pub(super) fn parse(text: &str) -> Result<Document<'static>, ImportError> {
    let damaged = |error: serde_json::Error| ImportError::DamagedJson(error.to_string());
    match serde_json::from_str::<Stamp>(text) {
        Err(error) if !error.is_data() => Err(damaged(error)),
        Ok(stamp) if stamp.format == FORMAT && stamp.version > VERSION => Err(ImportError::Newer),
        Ok(stamp) if stamp.format == FORMAT => serde_json::from_str(text).map_err(damaged),
        _ => Err(ImportError::ForeignJson),
    }
}

fn box_entries<'a>(boxes: &Snapshot<'a>, image: ImageId) -> Vec<BoxEntry<'a>> {
    let entry = |item| {
        let Rect { x, y, width, height } = boxes.images.rect(item)?;
        let (label, prediction) = boxes.selected(item, ExportOptions::EVERYTHING);
        let label = label.or(boxes.labeling.broad(item).map(|it| (it, Source::Imported)));
        Some(BoxEntry {
            bbox: [x, y, width, height],
            label: label.map(|it| boxes.name(it.0)),
            source: label.map(|it| it.1),
            prediction: prediction.map(|it| PredictionRecord::new(it, boxes.labeling.labels())),
        })
    };
    boxes.images.present_in(image, boxes.labeling).into_iter().filter_map(entry).collect()
}

fn image_record<'a>(
    snapshot: &Snapshot<'a>,
    boxes: Option<&Snapshot<'a>>,
    row: &Row<'a>,
) -> ImageRecord<'a> {
    let image = snapshot.images.image(row.item);
    ImageRecord {
        path: row.place.path.as_str().into(),
        hash: image.hash.0,
        regions: Vec::new(),
        boxes: boxes
            .map(|it| box_entries(it, snapshot.images.get(row.item).image))
            .unwrap_or_default(),
        width: image.width,
        height: image.height,
        label: row.label.map(|(label, _)| snapshot.name(label).into()),
        source: row.label.map(|(_, source)| source),
        prediction: (row.prediction)
            .map(|prediction| PredictionRecord::new(prediction, snapshot.labeling.labels())),
        imported_label: snapshot
            .labeling
            .replaced_import(row.item)
            .map(|label| snapshot.name(label)),
        drop: row.place.drop.0,
        captured: image.captured_s.and_then(iso_8601),
    }
}
