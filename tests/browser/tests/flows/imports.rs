//! Labels and features that come from elsewhere.

use coppice_browser::{Drawn, Result};

use crate::files::{Disk, jpeg, zip};
use crate::pages::Page;

#[test]
fn folder_names_are_offered_and_never_assumed() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(2, 3)?;
    page.click_button("Use folder names…")?;
    let dialog = page.dialog("Label by folder names")?.says("6 images will get a label")?;
    assert!(page.labels()?.tree().is_empty());
    dialog.close_with("Import")?;
    let labels = page.labels()?;
    assert_eq!(labels.having("source", "imported").len(), 6);
    assert!(labels.labelled().iter().all(|(path, label)| Drawn::class_of(path) == Some(label)));
    page.undo()?;
    assert!(page.labels()?.tree().is_empty());
    page.finish()
}

#[test]
fn a_spreadsheets_csv_and_pasted_names_are_shown_first_and_undone_in_one_step() -> Result<()> {
    let ((page, _drawn), disk) = (Page::with_drawn(2, 2)?, Disk::new()?);
    page.paste_names("animal\n  fox\nplant")?.says("3 new labels")?.close_with("Import")?;
    assert_eq!(page.labels()?.tree(), ["animal", "animal > fox", "plant"]);

    let sheet = "\u{feff}Survey\r\n\r\nPath;LABEL\r\nbars\\bars-0000.jpg;Fox \r\n\
                 drawn/rings/rings-0001.jpg;owl\r\ngone.jpg;fox\r\n";
    let sheet = disk.write("survey.csv", sheet)?;
    page.offer(&sheet)?
        .says("2 images will get a label")?
        .says("gone.jpg")?
        .close_with("Cancel")?;
    assert_eq!(page.labels()?.labelled(), [].into());
    page.offer(&sheet)?.close_with("Import")?;
    let labels = page.labels()?;
    assert_eq!(labels.image("drawn/bars/bars-0000.jpg")["label"], "fox");
    assert_eq!(labels.image("drawn/rings/rings-0001.jpg")["label"], "owl");

    page.undo()?;
    let labels = page.labels()?;
    assert!(labels.labelled().is_empty() && labels.tree().len() == 3);
    page.offer(disk.write("book.xlsx", zip([("sheet.xml", Vec::new())])?)?)?
        .says("workbook")?
        .escape()?;
    page.finish()
}

#[test]
fn another_persons_json_is_matched_by_content_and_disagreements_are_decided() -> Result<()> {
    let ((page, drawn), disk) = (Page::with_drawn(1, 4)?, Disk::new()?);
    let review = page.review()?;
    review.label(&review.tiles()?[..3], "fox")?;
    let theirs = disk.write("theirs.json", page.labels()?.0.to_string())?;
    page.wait_saved()?;
    page.all_projects()?;

    let mine = drawn.folder().with_file_name("mine");
    std::fs::rename(drawn.folder().join("bars"), &mine)?;
    page.read(mine)?;
    let review = page.review()?;
    let tiles = review.tiles()?;
    review.label(&tiles[1..], "owl")?;
    let before = page.labels()?.labelled();
    let dialog = page.offer(theirs)?.says("1 image will get a label")?.says("2 disagreements")?;
    page.click_starting(&format!("dialog [aria-label='{}'] label", tiles[1]), "Theirs")?;
    dialog.close_with("Import")?;
    let merged: Vec<String> = page.labels()?.labelled().into_values().collect();
    assert_eq!(merged, ["fox", "fox", "owl", "owl"]);
    page.undo()?;
    assert_eq!(page.labels()?.labelled(), before);
    page.finish()
}

#[test]
fn features_go_out_and_other_features_come_in() -> Result<()> {
    let ((page, _drawn), disk) = (Page::with_drawn(2, 6)?, Disk::new()?);
    let export = page.export("Features")?;
    let (mut matrix, paths) =
        (export.download("Download .npy")?.bytes, export.text("Download paths")?);
    let (header, rows) = matrix.split_at_mut(128);
    assert!(String::from_utf8_lossy(header).contains("(12, 1280)"));
    assert_eq!((rows.len(), paths.lines().count()), (12 * 1280 * 4, 12));

    // In these features, pictures are alike if their numbers are both odd or both even.
    let is_odd = |path: &str| path.as_bytes()[path.len() - 5] % 2 == 1;
    for (index, (row, path)) in rows.chunks_mut(1280 * 4).zip(paths.lines()).enumerate() {
        row.fill(0);
        for (column, value) in [(usize::from(is_odd(path)), 1.0_f32), (2 + index, 0.1)] {
            row[4 * column..][..4].copy_from_slice(&value.to_le_bytes());
        }
    }
    let files = [disk.write("own.npy", matrix)?, disk.write("own.txt", &paths)?];
    page.read_after(|| page.tab.drop_paths(&files))?;
    let review = page.review()?;
    review.select(&["drawn/bars/bars-0001.jpg"])?;
    page.click_button("More like this")?;
    review.wait_for("the odd pictures to lead", |tiles| {
        tiles.len() == 12 && tiles[..6].iter().all(|path| is_odd(path))
    })?;
    page.finish()
}

#[test]
fn the_preview_shows_what_it_understood_and_each_choice_can_be_changed() -> Result<()> {
    let ((page, _drawn), disk) = (Page::with_drawn(1, 3)?, Disk::new()?);
    let sheet =
        b"Datei;Ordnung;Art\nbars-0000;Eulen;Waldkauz\nbars-0001;Greifv\xf6gel;M\xe4usebussard\n\
                  bars-0002;Eulen;Uhu\n";
    let dialog =
        page.offer(disk.write("tiere.csv", sheet)?)?.says("Choose where the labels are")?;
    page.choose("Encoding", "Cyrillic (windows-1251)")?;
    let dialog = dialog.says("Mдusebussard")?;
    page.choose("Encoding", "Western (windows-1252)")?;
    let dialog = dialog.says("Mäusebussard")?;
    page.choose("Use of Art", "Label")?;
    page.choose("Use of Ordnung", "Label")?;
    let dialog = dialog.says("5 new labels")?;
    page.tick("Uhu")?;
    dialog.says("4 new labels")?.close_with("Import")?;
    let labels = Vec::from_iter(page.labels()?.labelled().into_values());
    assert_eq!(labels, ["Waldkauz", "Mäusebussard", "Eulen"]);

    page.offer(disk.write("same.csv", "bars-0000.jpg,Waldkauz")?)?
        .says("There is nothing new in it")?;
    page.tab.select("dialog .primary:disabled")?;
    page.finish()
}

#[test]
fn label_files_and_backups_inside_a_folder_are_offered() -> Result<()> {
    let disk = Disk::new()?;
    (0..4)
        .try_for_each(|number| disk.write(&format!("set/{number}.jpg"), jpeg(number)).map(drop))?;
    disk.write("set/README.txt", "Taken in May.")?;
    disk.write("set/a.csv", "path,label\n0.jpg,fox")?;
    let page = Page::with(disk.path("set"))?;
    page.wait_for_text("“set/a.csv” has labels for these images.")?;
    page.click_button("Import labels…")?;
    page.dialog("Import set/a.csv")?.close_with("Import")?;
    disk.write("kept/old.coppice", page.export("Backup")?.download("Download backup")?.bytes)?;

    disk.write("more/b.csv", "1.jpg,owl")?;
    disk.write("more/c.csv", "2.jpg,elk")?;
    page.offer(disk.path("more"))?.says("1 more file to come")?;
    page.click_button("Import")?;
    page.dialog("Import more/c.csv")?.close_with("Import")?;
    assert_eq!(page.labels()?.tree(), ["fox", "owl", "elk"]);

    page.wait_saved()?;
    page.tab.drop_paths(&[disk.path("kept")])?;
    page.click_button("Open backup")?;
    // A script fails while one document gives way to the next.
    let names = || page.tab.eval("document.querySelectorAll('aside .name').length").ok();
    page.tab.wait_for("the restored project", || Ok(names().filter(|count| count == 1)))?;
    page.wait_until_idle()?;
    assert_eq!(page.labels()?.tree(), ["fox"]);
    page.finish()
}

#[test]
fn an_import_waits_for_the_reading() -> Result<()> {
    let ((page, drawn), disk) = (Page::with_drawn(1, 2)?, Disk::new()?);
    drawn.add(0, 2..200)?;
    let rows: String = (0..200).map(|number| format!("bars-{number:04},bars\n")).collect();
    page.tab.drop_paths(&[drawn.folder()])?;
    page.offer(disk.write("all.csv", rows)?)?
        .says("200 images will get a label")?
        .close_with("Import")?;
    page.finish()
}
