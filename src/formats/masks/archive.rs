//! The files of a mask export, made one image at a time.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::coco::Coco;
use super::{LabelNumberError, Painting, labelmap};
use crate::formats::ExportFile;
use crate::formats::csv::CsvWriter;
use crate::formats::file_names::FileNames;
use crate::formats::matcher::without_image_ending;
use crate::project::{Image, ImagePath, LabelTree};

const FRAME_NOTE: &str = "Masks fit each image as it is displayed: upright, after its EXIF \
orientation. Some loaders ignore that orientation. With Pillow, call ImageOps.exif_transpose on \
the image first.";
const PNG_NOTE: &str = "A pixel's value is its label's line in labelmap.txt, counted from 0 \
below the heading. 255 means no label.";
const MANIFEST_NOTE: &str = "manifest.csv ties each mask to its image, and gives the shares of \
the image that were labelled and that were predicted.";

const IMAGES_NOTE: &str =
    "Put the images here, each under the path that the annotations give it.\n";
const MASK_FOLDER: &str = "SegmentationClass";

/// How masks are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum MaskFormat {
    /// As Pascal VOC has them: `SegmentationClass/…` in the images' own folders, and `labelmap.txt`.
    Png,
    /// `annotations/instances_default.json`.
    Coco,
}

/// Either format comes with `manifest.csv` and `README.txt`.
#[derive(Debug)]
pub struct MaskArchive {
    content: ArchiveContent,
    manifest: CsvWriter,
}

#[derive(Debug)]
enum ArchiveContent {
    Png { labelmap: String, paths: MaskPaths },
    Coco(Coco),
}

impl MaskArchive {
    /// Starts an archive for these labels.
    pub fn new(format: MaskFormat, labels: &LabelTree) -> Result<Self, LabelNumberError> {
        let (key, content) = match format {
            MaskFormat::Png => (
                "mask",
                ArchiveContent::Png { labelmap: labelmap(labels)?, paths: MaskPaths::default() },
            ),
            MaskFormat::Coco => ("image_id", ArchiveContent::Coco(Coco::new(labels, FRAME_NOTE))),
        };
        let manifest =
            CsvWriter::new(&[key, "path", "hash", "width", "height", "labelled", "predicted"]);
        Ok(Self { content, manifest })
    }

    /// Adds an image at its full size under each of its paths. Returns the files that are ready.
    pub fn add(
        &mut self,
        image: &Image,
        places: &[ImagePath],
        painting: &Painting,
    ) -> Result<Vec<ExportFile>, LabelNumberError> {
        let mut files = Vec::new();
        let keys: Vec<String> = match &mut self.content {
            ArchiveContent::Png { paths, .. } => {
                let bytes = painting.to_png(image.width, image.height)?;
                let paths = places.iter().map(|place| paths.claim(&place.path));
                files.extend(paths.map(|path| ExportFile { path, bytes: bytes.clone() }));
                files.iter().map(|file| file.path.clone()).collect()
            }
            ArchiveContent::Coco(coco) => {
                coco.add(image, places, painting).iter().map(usize::to_string).collect()
            }
        };
        let shares = painting.shares();
        let [labelled, predicted] = [shares.labelled, shares.predicted].map(|s| format!("{s:.4}"));
        let [width, height] = [image.width, image.height].map(|side| side.to_string());
        let hash = hex::encode(image.hash.0);
        for (key, place) in keys.iter().zip(places) {
            self.manifest.push(&[key, &place.path, &hash, &width, &height, &labelled, &predicted]);
        }
        Ok(files)
    }

    /// The remaining files.
    pub fn finish(self) -> Vec<ExportFile> {
        let file = |path: &str, bytes| ExportFile { path: path.to_owned(), bytes };
        let (mut files, notes) = match self.content {
            ArchiveContent::Png { labelmap, paths } => {
                let list = file("ImageSets/Segmentation/default.txt", paths.list.into());
                (
                    vec![file("labelmap.txt", labelmap.into()), list],
                    &[PNG_NOTE, FRAME_NOTE, MANIFEST_NOTE][..],
                )
            }
            ArchiveContent::Coco(coco) => {
                let annotations = file("annotations/instances_default.json", coco.finish());
                // Datumaro refuses a set that lacks this folder.
                (
                    vec![annotations, file("images/README.txt", IMAGES_NOTE.into())],
                    &[FRAME_NOTE, MANIFEST_NOTE][..],
                )
            }
        };
        let readme = file("README.txt", (notes.join("\n\n") + "\n").into());
        files.extend([file("manifest.csv", self.manifest.finish()), readme]);
        files
    }
}

/// Paths for masks that mirror those of their images, as far as that is safe and distinct.
#[derive(Debug, Default)]
struct MaskPaths {
    /// By the folder that holds it in the export, and its own name among the images.
    folders: HashMap<(String, String), String>,
    folder_names: FileNames,
    stems: FileNames,
    /// A line for each mask, without its top folder and its ending.
    list: String,
}

impl MaskPaths {
    fn claim(&mut self, image_path: &str) -> String {
        // A line that starts with a hash would be a comment.
        let image_path =
            image_path.strip_prefix('#').map_or(image_path.into(), |rest| format!("_{rest}"));
        let mut names = image_path.split('/');
        let file_name = names.next_back().unwrap_or_default();
        let mut folder = String::from(MASK_FOLDER);
        for name in names {
            let known = self.folders.entry((folder, name.to_owned()));
            folder =
                known.or_insert_with_key(|(up, name)| self.folder_names.claim(up, name)).clone();
        }
        let stem = without_image_ending(file_name).unwrap_or(file_name);
        let path = self.stems.claim(&folder, stem);
        self.list += &format!("{}\n", &path[MASK_FOLDER.len() + 1..]);
        path + ".png"
    }
}
