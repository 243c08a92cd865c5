//! What the page claims: the finish line, likely mistakes, the spot check's report and accuracy.

use std::fs;

use coppice_browser::{Drawn, Result};

use crate::files::Disk;
use crate::pages::Page;

#[test]
fn the_header_claims_nothing_at_first_and_says_when_to_stop() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(4, 30)?;
    page.answer_by_majority()?;
    page.labels()?;
    assert!(!page.shows("% right")?);
    page.answer_to_the_end()?;
    page.wait_for_text("100% right · time to check and stop")?;
    page.finish()
}

#[test]
fn misfiled_images_are_asked_about_together_and_the_export_lists_the_changes() -> Result<()> {
    let drawn = Drawn::new(3, 20)?;
    let names = [0, 1, 2, 4].map(|number| format!("dots-000{number}.jpg"));
    for name in &names {
        fs::rename(drawn.folder().join("dots").join(name), drawn.folder().join("bars").join(name))?;
    }
    let page = Page::with(drawn.folder())?;
    page.import_folder_names()?;
    page.wait_for_text("Labelled “bars”, but looking like “dots”")?;
    assert!(page.tiles()?.len() > 1);
    while page.question()?.is_some() {
        page.tiles()?;
        page.press("Enter")?;
    }

    assert_eq!(page.labels()?.having("imported_label", "bars").len(), 4);
    let changes = page.export("Changed labels")?.text("Download CSV")?;
    assert_eq!(changes.lines().next(), Some("path,hash,old_label,new_label,source"));
    assert_eq!(changes.lines().filter(|row| row.ends_with(",bars,dots,seen")).count(), 4);
    page.finish()
}

#[test]
fn likely_mistakes_follow_an_import_and_leave_once_kept_or_changed() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(2, 20)?;
    let wrong = ["drawn/bars/bars-0000.jpg", "drawn/rings/rings-0000.jpg"];
    let row = |path: &String| {
        let is_bars = (Drawn::class_of(path) == Some("bars")) != wrong.contains(&path.as_str());
        format!("{path},{}\n", if is_bars { "bars" } else { "rings" })
    };
    let table =
        format!("path,label\n{}", String::from_iter(page.labels()?.paths().iter().map(row)));
    let (disk, review) = (Disk::new()?, page.review()?);
    page.choose("Order", "Likely mistakes")?;
    page.offer(disk.write("labels.csv", table)?)?.close_with("Import")?;
    review.wait_for("both mistakes", |tiles| tiles.len() == 2)?;

    review.select(&wrong[..1])?;
    assert_eq!(page.main_button()?, ("Keep rings".into(), true));
    page.press("/")?;
    review.select(&wrong[1..])?;
    page.press("Enter")?;
    page.wait_for_text("No label looks like a mistake")?;
    assert_eq!(page.labels()?.seen_as("bars"), wrong.map(String::from).into());
    page.finish()
}

#[test]
fn a_spot_check_reports_the_state_after_its_corrections_and_stays_available() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(2, 10)?;
    page.import_folder_names()?;
    page.click_button("How good is it now?")?;
    page.wait_for_text("Spot check")?;
    let tiles = page.tiles()?;
    page.leave_out(&tiles[0])?;
    page.press("2 Control+z Control+y")?;
    page.click_starting("button", "Yes,")?;
    page.dialog("How good is it now?")?
        .says("About 100% right")?
        .says("1 of 10")?
        .close_with("Go to export")?;
    assert_eq!(page.labels()?.seen_as("rings").len(), 11);

    page.reload()?;
    page.wait_for_text("100% right · checked")?;
    page.undo()?;
    page.click_button("See the last check")?;
    page.dialog("How good is it now?")?.says("no longer the state")?;
    page.finish()
}

#[test]
fn the_model_view_is_at_chance_on_random_labels_and_keeps_up_with_the_log() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(6, 20)?;
    let paths = page.labels()?.paths();
    // Twenty lone labels, and eight that have nothing to do with the pictures.
    let row = |(index, path): (usize, &String)| {
        format!("{path},label {}\n", if index % 6 == 0 { 8 + index } else { index * 7 % 8 })
    };
    let table = format!("path,label\n{}", String::from_iter(paths.iter().enumerate().map(row)));
    let disk = Disk::new()?;
    page.offer(disk.write("labels.csv", table)?)?.close_with("Import")?;
    page.go_to("Model")?;
    page.wait_for_text("Tested on 120 images")?;
    let shown: u32 = page.tab.select(".figure")?.text()?.trim_end_matches('%').parse()?;
    assert!(shown < 22, "{shown}");
    page.undo()?;
    page.wait_for_text("Nothing to measure yet")?;
    page.finish()
}
