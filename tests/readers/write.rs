//! Draws a small project with awkward names and writes every export of it, for `check.py` to load.
//!
//! Usage: `cargo run --example readers FOLDER`

mod boxes;
mod model;

use std::error::Error;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use coppice::decode::{self, inspect};
use coppice::formats::masks::{MaskArchive, MaskFormat, Painting};
use coppice::formats::{Convention, GivenSplits, SetLayout, SplitRule};
use coppice::formats::{ExportOptions, Layout, Snapshot, ZipStream, csv, json, label_studio, npy};
use coppice::learn::{Prediction, Predictions};
use coppice::project::{
    Action, Arrival, ArrivedFile, Catalog, Change, ContentHash, DropId, Image, ImageId, ItemId,
    ItemSet, LabelId, Ledger, Outcome, Source, Stroke,
};
use coppice::vision::Segmentation;
use futures::executor::block_on;
use sha2::{Digest, Sha256};
use tiff::encoder::{TiffEncoder, colortype};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const CLASSES: [&str; 9] =
    ["<b>", "=1+1", "../x", "CON", "a,b", "a/b", "a:b\u{ffff}", "test", "猫 \"é\""];
/// Each class has one image under each of these names, and the last of them is only predicted.
const NAMES: [&str; 8] = [
    "a.png",
    "A.JPG",
    "$HOME",
    "[1] 50% #2.png",
    "val_1.png",
    ".🙂 'q'.tif",
    "metadata.csv",
    "a.png",
];
const SIDE: u32 = 8;

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args().nth(1).ok_or("name a folder to write to")?);
    fs::create_dir_all(&folder)?;
    let files: Vec<Vec<u8>> = (0..CLASSES.len() * NAMES.len()).map(draw).collect::<Result<_>>()?;
    let path =
        |index: usize| format!("trip/day {}/{}", index / NAMES.len(), NAMES[index % NAMES.len()]);
    let catalog = catalog(&files, [SIDE; 2], path);
    let (ledger, predictions) = label(CLASSES.map(str::to_owned))?;
    let snapshot = Snapshot {
        images: catalog.whole_images(),
        labeling: ledger.labeling(),
        predictions: &predictions,
    };
    let selection = ExportOptions { split: SplitRule::ByImage(30), ..ExportOptions::EVERYTHING };

    fs::write(folder.join("labels.json"), json::export(&snapshot, None))?;
    fs::write(folder.join("labels.csv"), csv::export(&snapshot, selection))?;
    let mut tasks = fs::File::create(folder.join("tasks.json"))?;
    let preview = async |image: ImageId| {
        as_png([SIDE; 2], &colour(image.index()).repeat((SIDE * SIDE) as usize))
    };
    block_on(label_studio::write(&snapshot, selection, preview, |it| Ok(tasks.write_all(it)?)))?;
    fs::write(folder.join("config.xml"), label_studio::config(ledger.labels()))?;
    let write = |name: &str, convention, snapshot: &Snapshot| {
        let layout = Layout::new(
            convention,
            snapshot,
            &GivenSplits::new(snapshot.images),
            selection,
            &[],
            &ItemSet::new(),
        );
        write_zip(&folder.join(name), layout, &files)
    };
    write("classes.zip", Convention::ClassFolders, &snapshot)?;
    write("imagefolder.zip", Convention::HuggingFace, &snapshot)?;
    let dates = CLASSES.iter().zip(1..).map(|(_, day)| format!("2024-05-0{day}"));
    let (dated, _) = label(dates)?;
    write(
        "dated.zip",
        Convention::HuggingFace,
        &Snapshot { labeling: dated.labeling(), ..snapshot },
    )?;

    write_masks(&folder.join("masks.zip"), MaskFormat::Png, &snapshot)?;
    write_masks(&folder.join("coco.zip"), MaskFormat::Coco, &snapshot)?;

    boxes::write(&folder)?;
    model::write(&folder.join("model"), &ledger, files.len())?;

    let items: Vec<ItemId> = catalog.whole_images().ids().collect();
    let features: Vec<f32> = (0..files.len()).flat_map(colour).map(f32::from).collect();
    fs::write(
        folder.join("features.npy"),
        [npy::header(items.len(), 3), npy::rows(&features)].concat(),
    )?;
    Ok(fs::write(folder.join("paths.txt"), npy::paths(catalog.whole_images(), &items))?)
}

/// Red is the image's label number, so a reader's pixels tell whether it got the right label.
fn colour(index: usize) -> [u8; 3] {
    [(index / NAMES.len()) as u8, (index % NAMES.len()) as u8, 200]
}

/// A PNG or a TIFF, whatever its name says.
fn draw(index: usize) -> Result<Vec<u8>> {
    let pixels = colour(index).repeat((SIDE * SIDE) as usize);
    if !index.is_multiple_of(3) {
        return as_png([SIDE; 2], &pixels);
    }
    let mut file = Cursor::new(Vec::new());
    TiffEncoder::new(&mut file)?.write_image::<colortype::RGB8>(SIDE, SIDE, &pixels)?;
    Ok(file.into_inner())
}

fn as_png([width, height]: [u32; 2], pixels: &[u8]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(pixels)?;
    Ok(file)
}

fn catalog(
    files: &[Vec<u8>],
    [width, height]: [u32; 2],
    path: impl Fn(usize) -> String,
) -> Catalog {
    let arrived = |(index, bytes)| {
        let hash = ContentHash(Sha256::digest(bytes).into());
        ArrivedFile {
            path: path(index),
            outcome: Outcome::Read(Image { hash, width, height, captured_s: None, file: None }),
        }
    };
    Catalog::from_iter([Arrival {
        drop: DropId(0),
        files: files.iter().enumerate().map(arrived).collect(),
    }])
}

fn label(names: impl IntoIterator<Item = String>) -> Result<(Ledger, Predictions)> {
    let (mut ledger, mut predictions) = (Ledger::default(), Predictions::default());
    let mut edit = ledger.edit();
    for (class, name) in names.into_iter().enumerate() {
        let label = edit.label(&name, None)?;
        let first = class * NAMES.len();
        let items = (first..first + NAMES.len() - 1).map(ItemId::from_index).collect();
        edit.push(Change::Assign { items, label, source: Source::Seen })?;
        predictions.likeliest.extend([Some(Prediction { label, confidence: 0.9 }); NAMES.len()]);
    }
    ledger.record(0, Action::Do(edit.finish()));
    Ok((ledger, predictions))
}

fn write_zip(path: &Path, mut layout: impl SetLayout, files: &[Vec<u8>]) -> Result<()> {
    let (mut stream, mut archive) = (ZipStream::new(1_700_000_000), Vec::new());
    for (index, (item, _)) in layout.items().into_iter().enumerate() {
        let bytes = &files[item.index()];
        let placement = layout.place(index, &inspect(bytes)?);
        let bytes = match placement.conversion {
            Some(_) => &as_png([SIDE; 2], decode::decode(bytes, SIDE)?.picture.rgb())?,
            None => bytes,
        };
        archive.extend(stream.add(&placement.path, bytes));
    }
    for file in layout.finish() {
        archive.extend(stream.add(&file.path, &file.bytes));
    }
    archive.extend(stream.finish());
    Ok(fs::write(path, archive)?)
}

/// Each mask has its image's label at the top left, a prediction of label 0 on the right, nothing
/// at the bottom left, and a stroke of label 1 across all three.
fn write_masks(path: &Path, format: MaskFormat, snapshot: &Snapshot) -> Result<()> {
    let cut = Segmentation::from_pixels(4, 3, b"aabbaabbccbb");
    let stroke = Stroke::new(&[[0.1, 0.7], [0.4, 0.2], [0.8, 0.4]], 0.02);
    let (mut masks, mut files) =
        (MaskArchive::new(format, snapshot.labeling.labels())?, Vec::new());
    for item in snapshot.images.ids() {
        let own = LabelId((item.index() / NAMES.len()) as u32);
        let painting =
            Painting::new(&cut, |region| (region == 0).then_some(own), [(&stroke, LabelId(1))])
                .with_predictions(|region| (region == 1).then_some(LabelId(0)));
        // Not square, so that a swap of rows and columns shows.
        let image = Image { width: 203, height: 150, ..*snapshot.images.image(item) };
        files.extend(masks.add(&image, snapshot.images.paths(item), &painting)?);
    }
    files.extend(masks.finish());
    let mut stream = ZipStream::new(1_700_000_000);
    let mut archive: Vec<u8> =
        files.iter().flat_map(|file| stream.add(&file.path, &file.bytes)).collect();
    archive.extend(stream.finish());
    Ok(fs::write(path, archive)?)
}
