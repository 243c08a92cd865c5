//! Folders as people really have them.

use std::collections::BTreeSet;
use std::fs;

use coppice_browser::Result;

use crate::files::{Disk, jpeg, kinds, png, sha256, zip};
use crate::pages::Page;

#[test]
fn wide_and_deep_folders_and_loose_files_are_read_in_one_drop() -> Result<()> {
    let mut paths: Vec<String> = (0..105).map(|number| format!("wide/{number:03}.jpg")).collect();
    paths.extend([format!("deep/{}a.jpg", "down/".repeat(20)), "loose.jpg".to_owned()]);
    let (disk, page) = (Disk::new()?, Page::new()?);
    for (number, path) in paths.iter().enumerate() {
        disk.write(path, jpeg(number))?;
    }
    page.read_after(|| page.tab.drop_paths(&["wide", "deep", "loose.jpg"].map(|p| disk.path(p))))?;
    paths.sort();
    assert_eq!(page.labels()?.paths(), paths);
    page.finish()
}

#[test]
fn any_name_is_read_by_content_and_exported_as_it_was() -> Result<()> {
    let names = [
        "one/same.jpg",
        "two/same.jpg",
        "two/same.png",
        "v1.2 final.copy.jpg",
        "Tom's “best”.jpg",
        "café/été.jpg",
        "鹿/олень.jpg",
        "🦊.jpg",
        "50% & #1.jpg",
        "UPPER.JPG",
        "long.jpeg",
        "odd.jfif",
        "no ending",
        "wrong.gif",
        "wrong.txt",
    ];
    let quoted = cfg!(unix).then_some("\"quoted\" <b>.jpg");
    let paths: Vec<String> = names.into_iter().chain(quoted).map(|n| format!("all/{n}")).collect();
    let disk = Disk::new()?;
    for (number, path) in paths.iter().enumerate() {
        disk.write(path, jpeg(number))?;
    }
    let page = Page::with(disk.path("all"))?;
    let labels = page.labels()?;
    for (number, path) in paths.iter().enumerate() {
        assert_eq!(labels.image(path)["hash"], sha256(&jpeg(number)));
    }
    assert_eq!(BTreeSet::from_iter(page.review()?.tiles()?), BTreeSet::from_iter(paths));
    page.finish()
}

#[test]
fn clutter_is_passed_over_and_other_files_are_listed_with_a_reason() -> Result<()> {
    let disk = Disk::new()?;
    for clutter in [".DS_Store", "._a.jpg", "Thumbs.db", "__MACOSX/a.jpg"] {
        disk.write(&format!("card/{clutter}"), jpeg(1))?;
    }
    let mut scrambled = png(2);
    scrambled[41..400].fill(0x55);
    let unreadable = [
        ("card/empty.jpg", Vec::new(), "empty"),
        ("card/half.jpg", jpeg(3)[..700].to_vec(), "cut off"),
        ("card/scrambled.png", scrambled, "damaged"),
        ("card/clip.mp4", b"\0\0\0\x18ftypisom\0\0\0\0isommp42\0\0\0\x08mdat".to_vec(), "video"),
        ("card/notes.txt", b"Two deer at dawn.\n".to_vec(), "text file"),
        ("card/vast.jpg", kinds::blank_jpeg(20_000, 20_000), "limit of 250 megapixels"),
        ("card/half.zip", zip([("a.jpg", jpeg(4))])?[..500].to_vec(), "ZIP archive is damaged"),
    ];
    for (path, content, _) in &unreadable {
        disk.write(path, content)?;
    }
    disk.write("card/a.jpg", jpeg(0))?;
    let page = Page::with(disk.path("card"))?;
    let labels = page.labels()?;
    assert_eq!(labels.paths(), ["card/a.jpg"]);
    let skipped = labels.skipped();
    assert_eq!(skipped.len(), unreadable.len(), "{skipped:#?}");
    page.click_button("7 files not read")?;
    for (path, _, reason) in unreadable {
        assert!(skipped[path].contains(reason), "{path}: {}", skipped[path]);
        page.dialog("7 files not read")?.says(path)?.says(reason)?;
    }
    page.finish()
}

#[test]
fn the_same_bytes_are_labelled_once_and_exported_under_each_path() -> Result<()> {
    let disk = Disk::new()?;
    let paths = ["same/a.jpg", "same/b.jpg", "same/copy/a.jpg"];
    paths.iter().try_for_each(|path| disk.write(path, jpeg(0)).map(drop))?;
    let page = Page::with(disk.path("same"))?;
    assert_eq!(page.tiles()?.len(), 1);
    page.label("fox")?;
    assert_eq!(page.question()?, None);
    assert_eq!(page.labels()?.seen_as("fox"), paths.map(String::from).into());
    page.finish()
}

#[test]
fn a_folder_dropped_again_grown_or_renamed_loses_no_label() -> Result<()> {
    let (page, drawn) = Page::with_drawn(2, 5)?;
    page.import_folder_names()?;
    let before = page.labels()?;
    page.read(drawn.folder())?;
    page.wait_for_text("There were no new images.")?;
    assert_eq!(page.labels()?.0, before.0);

    drawn.add(1, 5..7)?;
    page.read(drawn.folder())?;
    page.wait_for_text("Added 2 images.")?;
    let grown = page.labels()?;
    assert_eq!(grown.labelled(), before.labelled());
    assert_eq!(grown.image("drawn/rings/rings-0006.jpg")["prediction"]["label"], "rings");

    let renamed = drawn.folder().with_file_name("renamed");
    fs::rename(drawn.folder(), &renamed)?;
    page.read(renamed)?;
    page.wait_for_text("There were no new images.")?;
    let labels = page.labels()?;
    for (path, label) in before.labelled() {
        assert_eq!(labels.image(&path.replace("drawn", "renamed"))["label"], label);
    }
    page.finish()
}

#[test]
fn two_cards_with_one_path_keep_both_images() -> Result<()> {
    let (page, cards) = (Page::new()?, [(Disk::new()?, "elk"), (Disk::new()?, "emu")]);
    for (number, (card, label)) in cards.iter().enumerate() {
        card.write("DCIM/IMG_1.png", png(number))?;
        page.read(card.path("DCIM"))?;
        page.tiles()?;
        page.label(label)?;
        page.question()?;
    }
    let mut expected = [(sha256(&png(0)), "elk"), (sha256(&png(1)), "emu")];
    expected.sort();
    let labels = page.labels()?;
    assert_eq!(labels.paths(), ["DCIM/IMG_1.png"; 2]);
    for (image, (hash, label)) in labels.images().zip(expected) {
        assert!(image["hash"] == hash && image["label"] == label, "{image}");
    }
    let files = page.export("Hugging Face")?.zip()?;
    assert!([png(0), png(1)].iter().all(|image| files.values().any(|file| file == image)));
    page.finish()
}

#[test]
fn a_zip_is_read_like_a_folder() -> Result<()> {
    let members = [("trip/a.png", png(0)), ("trip/day 2/b.jpg", jpeg(1))];
    let clutter = [("__MACOSX/trip/._a.png", png(2))];
    let disk = Disk::new()?;
    let page = Page::with(disk.write("photos.zip", zip(members.into_iter().chain(clutter))?)?)?;
    let labels = page.labels()?;
    assert_eq!(labels.paths(), ["trip/a.png", "trip/day 2/b.jpg"]);
    assert_eq!(labels.skipped(), [].into());
    page.review()?.label(&["trip/a.png"], "fox")?;
    assert_eq!(page.export("Class folders")?.zip()?["train/fox/a.png"], png(0));
    page.finish()
}

#[test]
fn too_many_files_are_refused_with_the_limit_named() -> Result<()> {
    let members = (0..=150_000).map(|number| (format!("{number}.jpg"), Vec::new()));
    let disk = Disk::new()?;
    let page = Page::with(disk.write("all.zip", zip(members)?)?)?;
    page.wait_for_alert("more than 150,000 files")?;
    assert_eq!(page.labels()?.skipped(), [].into());
    page.finish()
}

#[test]
fn a_folder_with_no_image_says_so() -> Result<()> {
    let disk = Disk::new()?;
    disk.write("none/.DS_Store", "")?;
    let page = Page::with(disk.path("none"))?;
    page.wait_for_text("No images here yet")?;
    assert!(!page.shows("Reading stopped")?);
    for view in ["Explore", "Review", "Export"] {
        page.go_to(view)?;
        page.tab.wait_until("!document.querySelector('.busy')")?;
        assert!(!page.shows("NaN")?);
    }
    assert!(page.labels()?.paths().is_empty());
    page.finish()
}

#[test]
fn one_image_two_and_all_black_are_labelled_to_the_end() -> Result<()> {
    let black = (1..=6).map(|side| kinds::plain_png(8 * side, 8 * side, [0; 3])).collect();
    let (disk, page) = (Disk::new()?, Page::new()?);
    let folders = [("one", vec![png(0)]), ("two", vec![png(0), png(1)]), ("black", black)];
    for (folder, images) in folders {
        for (number, image) in images.iter().enumerate() {
            disk.write(&format!("{folder}/bars-{number}.png"), image)?;
        }
        page.read(disk.path(folder))?;
        page.answer_to_the_end()?;
        assert_eq!(page.labels()?.seen_as("bars").len(), images.len());
        page.explore()?;
        let review = page.review()?;
        page.choose("Order", "Most unusual first")?;
        review.wait_for("every image", |tiles| tiles.len() == images.len())?;
        page.export("CSV")?;
        assert!(!page.shows("NaN")?);
        page.wait_saved()?;
        page.all_projects()?;
    }
    page.finish()
}
