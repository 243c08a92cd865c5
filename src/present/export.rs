//! What can be exported, and what an export will hold.

use serde::{Deserialize, Serialize};

use super::review::{Standing, accepting};
use super::tally::Tally;
use super::text::percent;
use crate::formats::boxes::BoxFormat;
use crate::formats::masks::MaskFormat;
use crate::formats::{Convention, ExportOptions};
use crate::learn::Predictions;
use crate::project::{ItemKind, Items, Labeling, Source};

const INHERITED: Standing = Standing::Labelled(Source::Inherited);
const ACCEPTED: Standing = Standing::Labelled(Source::Accepted);

/// A choice in the Export view. It is stored, so it only gains variants at its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    Images(Convention),
    Masks(MaskFormat),
    Json,
    Csv,
    Changes,
    LabelStudio,
    Features,
    Model,
    Backup,
    Boxes(BoxFormat),
    Crops,
    Counts,
}

/// Each with its title and a few words on it.
const TARGETS: [(Target, &str, &str); 17] = [
    (Target::Boxes(BoxFormat::Coco), "COCO", "Boxes in one JSON file for each split"),
    (Target::Boxes(BoxFormat::Yolo), "YOLO", "For Ultralytics, with a data.yaml"),
    (Target::Boxes(BoxFormat::Voc), "Pascal VOC", "An XML file for each image"),
    (
        Target::Boxes(BoxFormat::MegaDetector),
        "MegaDetector",
        "Its JSON, for Timelapse and the like",
    ),
    (Target::Crops, "Crops", "Each box as a picture, in class folders"),
    (Target::Counts, "Counts", "A CSV of how many each image has"),
    (Target::Masks(MaskFormat::Png), "Masks", "A palette PNG for each image"),
    (Target::Masks(MaskFormat::Coco), "COCO", "Run lengths in one JSON file"),
    (
        Target::Images(Convention::ClassFolders),
        "Class folders",
        "For torchvision, Keras and Ultralytics",
    ),
    (
        Target::Images(Convention::HuggingFace),
        "Hugging Face imagefolder",
        "Images with a metadata.jsonl",
    ),
    (Target::Model, "Model", "A classifier to run anywhere, as ONNX"),
    (Target::Csv, "CSV", "One row for each file"),
    (Target::Changes, "Changed labels", "Each imported label that you changed"),
    (Target::Json, "Coppice JSON", "Every label, for scripts or a colleague"),
    (Target::LabelStudio, "Label Studio", "Tasks to go on with there"),
    (Target::Features, "Features", "A NumPy matrix with its paths"),
    (Target::Backup, "Backup", "The whole project, for another browser"),
];

impl Target {
    /// Those that can write items of this kind, each with its title and a few words on it.
    pub fn offered(
        kind: ItemKind,
        changed_labels: usize,
    ) -> Vec<(Self, &'static str, &'static str)> {
        let suits = |target: Self| match (kind, target) {
            (_, Self::Json | Self::Backup) => true,
            (_, Self::Boxes(_) | Self::Crops | Self::Counts) => kind == ItemKind::Box,
            (ItemKind::Box, _) => false,
            (ItemKind::Image, Self::Changes) => changed_labels > 0,
            (ItemKind::Image, _) => !matches!(target, Self::Masks(_)),
            (ItemKind::Region, _) => matches!(target, Self::Masks(_)),
        };
        TARGETS.into_iter().filter(|row| suits(row.0)).collect()
    }

    /// Its heading.
    pub fn title(self) -> &'static str {
        TARGETS.iter().find(|row| row.0 == self).map_or("", |row| row.1)
    }

    /// What the file will hold.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Images(Convention::ClassFolders) => {
                "Your images in train/CLASS/, with a manifest of where each label came from."
            }
            Self::Images(Convention::HuggingFace) => {
                "Your images in train/, labelled in metadata.jsonl, with a manifest of where each label came from."
            }
            Self::Masks(MaskFormat::Png) => {
                "Upright and at full size. A pixel's value is its label's number, or 255 for none. A labelmap.txt names the numbers."
            }
            Self::Masks(MaskFormat::Coco) => {
                "Upright and at full size, with one annotation for each label in each image."
            }
            Self::Boxes(BoxFormat::MegaDetector) => {
                "Each detection keeps its category and confidence, and a finer label becomes its classification."
            }
            Self::Boxes(_) => {
                "Boxes that came in this format keep their coordinates, ids and other fields. A manifest says where each label came from."
            }
            Self::Crops => {
                "Each box with a little of its surroundings, at most 640 pixels long, in train/CLASS/."
            }
            Self::Counts => {
                "A row for each file and a column for each label. An image that no file of boxes has listed has empty cells."
            }
            Self::Csv => {
                "Every file's path, hash, label, source, capture time and folder. A label that you leave out is an empty cell."
            }
            Self::Changes => {
                "A CSV with a row for each file whose imported label you changed or took off: the old label, and the new."
            }
            Self::Json => {
                "Every image, labelled or not, with the source of its label or else its prediction. Coppice imports it again."
            }
            Self::LabelStudio => {
                "A task for every file. Paste the configuration into the project's labeling interface."
            }
            Self::Features => {
                "One row of float32 for each image, in the order of the list of paths."
            }
            Self::Model => {
                "A small network that has learned your labels, with a script that runs it and a card that says how good it is."
            }
            Self::Backup => {
                "Labels, undo history, previews and features in one file. Drop it on the start screen to restore it."
            }
        }
    }

    /// Whether the person chooses which labels it holds.
    pub fn takes_options(self) -> bool {
        matches!(
            self,
            Self::Images(_)
                | Self::Masks(_)
                | Self::Csv
                | Self::LabelStudio
                | Self::Boxes(_)
                | Self::Crops
                | Self::Counts
        )
    }

    /// Whether it is a set of boxes that can hold the images too.
    pub fn is_box_set(self) -> bool {
        matches!(self, Self::Boxes(format) if format != BoxFormat::MegaDetector)
    }

    /// Whether it holds original files, with these options.
    pub fn has_originals(self, options: ExportOptions) -> bool {
        matches!(self, Self::Images(_)) || (self.is_box_set() && !options.leaves_out_images)
    }

    /// The names of its main button and of any second one.
    pub fn buttons(self, can_write_folders: bool) -> (&'static str, Option<&'static str>) {
        match self {
            Self::Boxes(BoxFormat::MegaDetector) => ("Download JSON", None),
            Self::Images(_) | Self::Boxes(_) | Self::Crops => {
                ("Download ZIP", can_write_folders.then_some("Write to a folder…"))
            }
            Self::Masks(_) => ("Download ZIP", None),
            Self::Json => ("Download JSON", None),
            Self::Csv | Self::Changes | Self::Counts => ("Download CSV", None),
            Self::LabelStudio => ("Download tasks", Some("Download configuration")),
            Self::Features => ("Download .npy", Some("Download paths")),
            Self::Model => ("Download model", None),
            Self::Backup => ("Download backup", None),
        }
    }
}

/// How many items no longer have the label that was imported for them.
pub fn changed_labels(items: Items, labeling: &Labeling) -> usize {
    let present = items.ids().filter(|&item| !labeling.removed().contains(item));
    present.filter_map(|item| labeling.replaced_import(item)).count()
}

/// The items of one standing, as the Export view lists them.
#[derive(Debug, Clone, PartialEq)]
pub struct ContentRow {
    pub standing: Standing,
    pub meaning: &'static str,
    pub size: usize,
    pub is_included: bool,
    /// Whether the person can change that.
    pub is_optional: bool,
    /// The share that is likely right, for labels that nobody has looked at.
    pub share_right: Option<f64>,
}

impl ContentRow {
    /// One for each of [`Standing::PRESENT`]. With no `options` the export holds everything.
    pub fn all(
        options: Option<ExportOptions>,
        tally: &Tally,
        labeling: &Labeling,
        predictions: &Predictions,
    ) -> [Self; 6] {
        let row = |standing| {
            // An export takes the weak guesses along with the other predictions.
            let (meaning, size) = match standing {
                Standing::Predicted => (
                    "No label, only the classifier's guess, however weak",
                    tally.predicted + tally.guessed,
                ),
                Standing::Unknown => ("No label and no guess", tally.unknown - tally.guessed),
                _ => (standing.meaning(), tally.of_standing(standing)),
            };
            let choice = match standing {
                INHERITED => options.map(|options| options.inherited),
                Standing::Predicted => options.map(|options| options.predictions),
                _ => None,
            };
            let is_included = choice.unwrap_or(standing != Standing::Unknown);
            let share_right = share_right(standing, size, labeling, predictions);
            Self {
                standing,
                meaning,
                size,
                is_included,
                is_optional: choice.is_some(),
                share_right,
            }
        };
        Standing::PRESENT.map(row)
    }
}

fn share_right(
    standing: Standing,
    size: usize,
    labeling: &Labeling,
    predictions: &Predictions,
) -> Option<f64> {
    let outlook = predictions.outlook.filter(|_| size > 0)?;
    let share = match standing {
        INHERITED => outlook.inherited_right.into(),
        Standing::Predicted => accepting(0.0, labeling, predictions).2,
        ACCEPTED => {
            let accepted = labeling.labelled().filter(|(_, held)| held.source == Source::Accepted);
            1.0 - accepted.map(|(it, _)| f64::from(predictions.doubt(it))).sum::<f64>()
                / size as f64
        }
        _ => return None,
    };
    // An estimate never reads 100%.
    Some(share.min(0.999))
}

/// What a mask export will fill, given the shares of the area that are labelled and predicted.
pub fn area([labelled, predicted]: [f64; 2]) -> String {
    format!(
        "Of the pictures' area, {} will be labelled, {} predicted and {} left blank.",
        percent(labelled),
        percent(predicted),
        percent(((1.0 - labelled - predicted) * 1e4).round().max(0.0) / 1e4),
    )
}
