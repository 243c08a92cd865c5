//! Training sets and tables, read back.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use coppice_browser::{Engine, Result};
use image::ImageFormat;
use image::imageops::FilterType;
use serde_json::{Value, json};

use crate::files::{Disk, Files, encode, jpeg, kinds, png, sha256, unzip};
use crate::image_kinds::{self, Case};
use crate::pages::{Page, scripts};

/// A project in which `set/fox/0.png` to `set/owl/9.png` are labelled by their folders.
fn labelled(script: &str) -> Result<(Page, Disk)> {
    let (page, disk) = (Page::prepared(Engine::Chromium, script)?, Disk::new()?);
    for number in 0..10 {
        disk.write(&format!("set/{}/{number}.png", class(number)), png(number))?;
    }
    page.read(disk.path("set"))?;
    page.import_folder_names()?;
    page.wait_saved()?;
    Ok((page, disk))
}

fn class(number: usize) -> &'static str {
    ["fox", "owl"][number % 2]
}

fn assert_holds_the_originals(files: &Files, folder: &str) {
    assert_eq!(files.len(), 11, "{:?}", files.keys());
    assert!(files.contains_key(&format!("{folder}manifest.csv")));
    for number in 0..10 {
        assert!(files[&format!("{folder}train/{}/{number}.png", class(number))] == png(number));
    }
}

#[test]
fn every_format_holds_the_labels() -> Result<()> {
    let (page, _disk) = labelled("")?;
    let export = page.export("Class folders")?;
    let files = export.zip()?;
    assert_holds_the_originals(&files, "");
    let row = format!("train/fox/0.png,set/fox/0.png,{},fox,,imported,,original", sha256(&png(0)));
    assert!(str::from_utf8(&files["manifest.csv"])?.lines().any(|line| line == row));

    page.choose("Validation split", "20% of each class")?;
    let files = export.zip()?;
    let folders = files.keys().filter_map(|path| Some(path.rsplit_once('/')?.0));
    assert_eq!(
        BTreeSet::from_iter(folders),
        ["train/fox", "train/owl", "val/fox", "val/owl"].into()
    );
    assert_eq!(files.len(), 11);

    page.choose("Validation split", "None")?;
    let files = page.export("Hugging Face")?.zip()?;
    let lines: Vec<&str> = str::from_utf8(&files["train/metadata.jsonl"])?.lines().collect();
    assert_eq!(lines.len(), 10);
    let first: Value = serde_json::from_str(lines[0])?;
    assert_eq!(first, json!({ "file_name": "0.png", "label": "fox", "source": "imported" }));
    assert!(files["train/0.png"] == png(0));

    let table = page.export("CSV")?.text("Download CSV")?;
    let rows: Vec<&str> = table.lines().collect();
    assert_eq!(rows.len(), 11);
    assert_eq!(rows[0], "path,hash,label,ancestors,source,prediction,confidence,captured,folder");
    assert_eq!(rows[1], format!("set/fox/0.png,{},fox,,imported,,,,set/fox", sha256(&png(0))));

    let export = page.export("Label Studio")?;
    let tasks: Value = serde_json::from_str(&export.text("Download tasks")?)?;
    assert_eq!(tasks[9]["data"]["image"], "/data/local-files/?d=set/owl/9.png");
    assert_eq!(tasks[9]["annotations"][0]["result"][0]["value"]["choices"], json!(["owl"]));
    assert!(export.text("Download configuration")?.contains("<Choice value=\"owl\"/>"));

    let json = page.export("Coppice JSON")?.text("Download JSON")?;
    assert_eq!(serde_json::from_str::<Value>(&json)?, page.export_json()?);
    page.finish()
}

#[test]
fn inherited_labels_and_predictions_are_written_only_on_request() -> Result<()> {
    let (page, drawn) = Page::with_drawn(1, 40)?;
    page.ask_about_everything()?;
    page.label("bars")?;
    drawn.add(1, 0..3)?;
    page.read(drawn.folder())?;
    let review = page.review()?;
    page.choose("Filter by folder", "drawn/rings")?;
    review.label(&review.tiles()?[..2], "rings")?;
    let export = page.export("Class folders")?;
    let images = || Ok::<_, anyhow::Error>(export.zip()?.len() - 1);
    assert_eq!(images()?, 38);
    page.tick("Inherited")?;
    assert_eq!(images()?, 42);
    page.tick("Predicted")?;
    page.wait_for_text("43 of 43 images will be labelled")?;
    assert_eq!(images()?, 43);
    page.finish()
}

#[test]
fn awkward_label_names_stay_text_in_the_page_a_csv_and_a_zip() -> Result<()> {
    let names = ["<b>", "=1+1", "../x", "CON", "a,b", "a/b", "a:b", "Cat", "cat "];
    let disk = Disk::new()?;
    let paths: Vec<String> = (0..names.len()).map(|number| format!("set/{number}.jpg")).collect();
    for (number, path) in paths.iter().enumerate() {
        disk.write(path, jpeg(number))?;
    }
    let page = Page::with(disk.path("set"))?;
    let review = page.review()?;
    paths.iter().zip(names).try_for_each(|(path, name)| review.label(&[path], name))?;
    assert_eq!(page.labels()?.tree(), names[..8]);
    let shown = "[...document.querySelectorAll('aside .name')].map((name) => name.innerText)";
    let shown: BTreeSet<String> = serde_json::from_value(page.tab.eval(shown)?)?;
    assert_eq!(shown, names[..8].iter().map(|&name| name.to_owned()).collect());

    let table = page.export("CSV")?.text("Download CSV")?;
    assert!(table.contains(",'=1+1,") && table.contains(",\"a,b\","), "{table}");
    let files = page.export("Class folders")?.zip()?;
    let mut folders = BTreeSet::new();
    for path in files.keys().filter(|path| *path != "manifest.csv") {
        let ["train", folder, _] = path.split('/').collect::<Vec<_>>()[..] else {
            panic!("{path}")
        };
        assert!(!folder.starts_with('.') && !folder.contains(['<', ':']) && folder != "CON");
        folders.insert(folder.to_lowercase());
    }
    assert_eq!(folders.len(), 8);
    page.finish()
}

#[test]
fn originals_come_from_the_remembered_folder_after_a_reload() -> Result<()> {
    let (page, _disk) = labelled(scripts::LENT_FOLDERS)?;
    page.reload()?;
    page.export("Class folders")?;
    page.click_button("Download ZIP")?;
    page.dialog("Where are the originals?")?.close_with("Use “set” again")?;
    assert_holds_the_originals(&page.export("Class folders")?.zip()?, "");
    page.finish()
}

#[test]
fn originals_that_the_browser_has_lost_are_asked_for() -> Result<()> {
    let (page, disk) = labelled(scripts::NO_FOLDER_HANDLES)?;
    page.reload()?;
    page.export("Class folders")?;
    page.click_button("Download ZIP")?;
    page.dialog("Where are the originals?")?;
    fs::rename(disk.path("set"), disk.path("moved"))?;
    page.read(disk.path("moved"))?;
    page.wait_for_text("Found 10 of the 10 originals.")?;
    assert_holds_the_originals(&page.export("Class folders")?.zip()?, "");
    assert_eq!(page.labels()?.paths().len(), 10);
    page.finish()
}

#[test]
fn a_training_set_is_written_into_a_folder_and_overwrites_nothing() -> Result<()> {
    let (page, _disk) = labelled(scripts::FOLDER_PICKER)?;
    page.export("Class folders")?;
    for _ in 0..2 {
        page.click_button("Write to a folder…")?;
        page.wait_for_text("Wrote 10 images.")?;
        page.click_button("Dismiss")?;
    }
    let (first, second): (Files, Files) =
        page.chosen_folder()?.into_iter().partition(|(path, _)| path.starts_with("set-classes/"));
    assert_holds_the_originals(&first, "set-classes/");
    assert_holds_the_originals(&second, "set-classes 2/");
    page.finish()
}

#[test]
fn a_preview_stands_in_only_where_the_view_and_the_manifest_say_so() -> Result<()> {
    let (page, _disk) = labelled(scripts::NO_FOLDER_HANDLES)?;
    page.reload()?;
    page.export("Class folders")?;
    page.wait_for_text("The originals of 10 files are out of reach.")?;
    page.tick("Use the smaller stored preview")?;
    let export = page.export("Hugging Face")?;
    page.wait_for_text("10 files will be a preview")?;
    assert_eq!(str::from_utf8(&export.zip()?["manifest.csv"])?.matches(",preview\n").count(), 10);
    page.finish()
}

#[test]
fn a_split_in_the_folders_is_kept_and_its_copies_are_shown() -> Result<()> {
    let disk = Disk::new()?;
    for (number, split) in ["train", "train", "valid", "valid", "test", "test"].iter().enumerate() {
        disk.write(&format!("set/{split}/{}/{number}.png", class(number)), png(number))?;
    }
    let half = image::load_from_memory(&png(0))?.resize_exact(80, 60, FilterType::Triangle);
    disk.write("set/valid/fox/half.jpg", encode(half, ImageFormat::Jpeg))?;
    let page = Page::with(disk.path("set"))?;
    page.import_folder_names()?;
    let review = page.review()?;
    page.choose("Order", "Duplicates across splits")?;
    review.expect(&["set/train/fox/0.png", "set/valid/fox/half.jpg"])?;

    let export = page.export("Class folders")?;
    page.wait_for_text("7 files: 2 in train, 3 in val and 2 in test.")?;
    page.wait_for_text("have 1 picture in more than one split")?;
    let files = export.zip()?;
    assert!(
        files.len() == 8 && files["val/owl/3.png"] == png(3) && files["test/fox/4.png"] == png(4)
    );

    page.choose("Validation split", "None")?;
    page.export("Hugging Face")?;
    page.wait_for_text("7 files, all in train.")?;
    page.reload()?;
    page.go_to("Export")?;
    page.wait_for_text("labelled in metadata.jsonl")?;
    page.wait_for_text("7 files, all in train.")?;
    page.finish()
}

/// With `COPPICE_READERS` set, it leaves the archives in that folder for `tests/readers/check.py`.
#[test]
fn every_kind_of_image_is_exported_as_it_was_shown() -> Result<()> {
    let (disk, mut cases) = (Disk::new()?, image_kinds::formats()?);
    cases.extend(image_kinds::orientations()?);
    for (number, case) in cases.iter().enumerate() {
        disk.write(&format!("set/{}/{number}", class(number)), &case.file)?;
    }
    let page = Page::with(disk.path("set"))?;
    page.import_folder_names()?;
    let classes = page.export("Class folders")?.download("Download ZIP")?.bytes;
    let mut files = unzip(&classes)?;
    let converted = String::from_utf8(files.remove("manifest.csv").unwrap_or_default())?
        .matches(",converted")
        .count();
    page.wait_for_text(&format!("{converted} files will be converted"))?;
    assert_eq!(files.len(), cases.len());
    for (path, file) in &files {
        let (stem, ending) =
            path.rsplit('/').next().and_then(|it| it.split_once('.')).expect("a file");
        let Case { name, size: size @ (width, height), quarters, .. } =
            &cases[stem.parse::<usize>()?];
        let picture = image::load_from_memory(file)?.to_rgb8();
        assert!(picture.dimensions() == *size && ["jpg", "png", "bmp"].contains(&ending), "{name}");
        let found = [(1, 1), (3, 1), (1, 3), (3, 3)]
            .map(|(x, y)| picture[(x * width / 4, y * height / 4)].0);
        assert!(kinds::resembles(found, *quarters), "{name}: {found:?}");
    }
    if let Some(folder) = std::env::var_os("COPPICE_READERS").map(PathBuf::from) {
        let imagefolder = page.export("Hugging Face")?.download("Download ZIP")?.bytes;
        let quarters = Value::from_iter(cases.iter().map(|case| json!(case.quarters)));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("kinds-classes.zip"), classes)?;
        fs::write(folder.join("kinds-imagefolder.zip"), imagefolder)?;
        fs::write(folder.join("kinds.json"), quarters.to_string())?;
    }
    page.finish()
}
