mod exports;
mod imports;

use std::collections::BTreeMap;

use super::*;
use crate::decode::{Format, Orientation};
use crate::formats::{ExportOptions, ImportError, SetLayout, Snapshot};
use crate::learn::Predictions;
use crate::project::testing::image;
use crate::project::{
    Action, Arrival, ArrivedFile, Catalog, Change, CollectionId, DropId, FileFacts, Image, ItemId,
    ItemSet, Ledger, Outcome, Source, Step,
};

const BOXES: CollectionId = CollectionId::Boxes;
const FORMATS: [BoxFormat; 4] =
    [BoxFormat::Coco, BoxFormat::MegaDetector, BoxFormat::Voc, BoxFormat::Yolo];

/// Texts by their paths.
type Files = BTreeMap<String, String>;

fn files<const N: usize>(files: [(&str, &str); N]) -> Files {
    files.into_iter().map(|(path, text)| (path.to_owned(), text.to_owned())).collect()
}

/// A COCO file about `a.jpg`, with the classes fox and owl.
fn coco(size: [u32; 2], annotations: &[(u32, [f64; 4])]) -> Files {
    let annotation = |(id, (class, bbox)): (u32, &(u32, [f64; 4]))| serde_json::json!({ "id": id, "image_id": 5, "category_id": class, "bbox": bbox });
    let file = serde_json::json!({
        "images": [{ "id": 5, "file_name": "a.jpg", "width": size[0], "height": size[1] }],
        "categories": [{ "id": 1, "name": "fox" }, { "id": 2, "name": "owl" }],
        "annotations": Vec::from_iter((1..).zip(annotations).map(annotation)),
    });
    files([("boxes.json", &file.to_string())])
}

#[derive(Default)]
struct Project {
    catalog: Catalog,
    log: Ledger,
    imports: BTreeMap<u32, Provenance>,
}

impl Project {
    /// Every image is shown as 200 by 100 pixels.
    fn new(paths: &[&str]) -> Self {
        Self::turned(paths, 1)
    }

    fn turned(paths: &[&str], exif: u8) -> Self {
        let file = Some(FileFacts {
            format: Format::Jpeg,
            conversion: (exif != 1).then_some(Format::Jpeg),
            is_own_preview: false,
            orientation: Orientation::from_exif(exif),
        });
        let read = |(content, path): (u32, &&str)| ArrivedFile {
            path: (*path).to_owned(),
            outcome: Outcome::Read(Image { width: 200, height: 100, file, ..image(content) }),
        };
        let files = (0..).zip(paths).map(read).collect();
        Self {
            catalog: Catalog::from_iter([Arrival { drop: DropId(0), files }]),
            ..Self::default()
        }
    }

    fn try_import(
        &mut self,
        files: &Files,
        choices: &BoxChoices,
    ) -> Result<BoxPreview, ImportError> {
        let files =
            Vec::from_iter(files.iter().map(|it| (it.0.clone(), it.1.clone().into_bytes())));
        let import = BoxImport::read(&files, &self.catalog)?;
        let preview = import.preview(choices, &self.catalog, &self.log)?;
        let (step, provenance) = import.step(choices, &self.catalog, &self.log)?;
        self.imports.extend(step.placement().and_then(|it| it.import).map(|it| (it, provenance)));
        self.record(step);
        Ok(preview)
    }

    fn import(&mut self, files: &Files) -> BoxPreview {
        self.try_import(files, &BoxChoices::default()).unwrap()
    }

    fn record(&mut self, step: Step) {
        step.placement().into_iter().for_each(|it| self.catalog.place(it));
        self.log.record(0, Action::Do(step));
    }

    fn name(&mut self, item: u32, name: &str) {
        let mut edit = self.log.edit();
        let (items, label) = (ItemSet::from_iter([ItemId(item)]), edit.label(name, None).unwrap());
        edit.push(Change::Assign { items, label, source: Source::Seen }).unwrap();
        self.record(BOXES.wrap(edit.finish()));
    }

    /// Each box as its path, label, left, top, width and height. A broad label has a question mark.
    fn boxes(&self) -> Vec<String> {
        let (boxes, ledger) = (self.catalog.items(BOXES), BOXES.view_all(&self.log));
        let (said, labels) = (ledger.labeling(), ledger.labels());
        let describe = |item| {
            let label = said.label(item).map(|it| labels.name(it).to_owned());
            let label = label.or(said.broad(item).map(|it| format!("{}?", labels.name(it))));
            let rect = boxes.rect(item).unwrap();
            let [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(f32::round);
            format!("{} {} {x} {y} {width} {height}", boxes.path(item), label.unwrap_or_default())
        };
        self.catalog.ids().flat_map(|image| boxes.present_in(image, said)).map(describe).collect()
    }

    fn with_snapshot<T>(&self, work: impl FnOnce(BoxSnapshot) -> T) -> T {
        let (ledger, predictions) = (BOXES.view_all(&self.log), Predictions::default());
        let in_force = self.log.placements().filter_map(|it| self.imports.get(&it.import?));
        let (images, labeling) = (self.catalog.items(BOXES), ledger.labeling());
        work(BoxSnapshot {
            boxes: Snapshot { images, labeling, predictions: &predictions },
            whole_images: self.log.labeling(),
            imports: &Vec::from_iter(in_force.cloned()),
        })
    }

    /// All but the images.
    fn export(&self, format: BoxFormat) -> Files {
        let (options, text) = (ExportOptions::default(), |bytes| String::from_utf8(bytes).unwrap());
        self.with_snapshot(|snapshot| match format {
            BoxFormat::MegaDetector => {
                files([("md.json", &text(megadetector_json(snapshot, options)))])
            }
            _ => {
                let written = BoxLayout::new(format, snapshot, options, &ItemSet::new()).finish();
                written.into_iter().map(|it| (it.path, text(it.bytes))).collect()
            }
        })
    }
}
