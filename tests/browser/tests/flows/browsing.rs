//! Review and Explore, predictions and the spot check.

use std::collections::BTreeSet;
use std::fs;

use coppice_browser::{Drawn, Result};
use image::ImageFormat;

use crate::files::encode;
use crate::pages::Page;

#[test]
fn review_selects_by_click_shift_click_drag_and_keys() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(1, 20)?;
    let review = page.review()?;
    let tiles = review.tiles()?;
    review.select(&[&tiles[0], &tiles[0], &tiles[2]])?;
    assert_eq!(page.selected()?, tiles[2..3]);
    page.tile(&tiles[5])?.shift_click()?;
    assert_eq!(page.selected()?, tiles[2..6]);
    page.press("Escape ArrowLeft Space Shift+ArrowLeft")?;
    assert_eq!(page.selected()?, tiles[3..5]);
    page.press("Escape")?;

    let middles = tiles.iter().map(|path| page.tile(path)?.middle()).collect::<Result<Vec<_>>>()?;
    let columns = middles.iter().take_while(|middle| middle.1 == middles[0].1).count();
    page.tab.drag(middles[1], middles[columns + 2])?;
    let square = [1, 2, columns + 1, columns + 2].map(|index| tiles[index].clone());
    assert_eq!(page.selected()?, square);
    page.type_name("fox")?;
    assert_eq!(page.labels()?.seen_as("fox"), square.into());
    page.finish()
}

#[test]
fn review_filters_confirms_unlabels_and_removes() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(3, 4)?;
    page.import_folder_names()?;
    let review = page.review()?;
    let tiles = review.tiles()?;
    page.choose("Filter by folder", "drawn/dots")?;
    review.expect(&tiles[4..8])?;
    page.fill("searchbox", "Filter by file name", ".PNG")?;
    review.expect(&tiles[7..8])?;
    page.click_button("Clear filters")?;
    page.pick("rings")?;
    review.expect(&tiles[8..])?;
    page.click_button("Clear filters")?;

    review.select(&tiles[..2])?;
    page.click_button("Confirm")?;
    review.select(&tiles[2..3])?;
    page.click_button("Take label off")?;
    review.select(&tiles[3..4])?;
    page.click_button("Remove")?;
    let labels = page.labels()?;
    assert_eq!(labels.seen_as("bars"), tiles[..2].iter().cloned().collect());
    assert!(labels.image(&tiles[2])["label"].is_null());
    assert!(!labels.paths().contains(&tiles[3]));

    page.choose("Filter by source", "seen")?;
    review.expect(&tiles[..2])?;
    page.choose("Filter by source", "removed")?;
    review.expect(&tiles[3..4])?;
    review.select(&tiles[3..4])?;
    page.click_button("Bring back")?;
    assert_eq!(page.labels()?.image(&tiles[3])["label"], "bars");
    page.finish()
}

#[test]
fn review_finds_duplicates_lookalikes_and_mistakes() -> Result<()> {
    let drawn = Drawn::new(3, 10)?;
    let folder = drawn.folder();
    fs::copy(folder.join("bars/bars-0000.jpg"), folder.join("bars/bars-copy.jpg"))?;
    let same_pixels = encode(Drawn::picture(1, 3, 160, 120), ImageFormat::Bmp);
    fs::write(folder.join("rings/rings-again.bmp"), same_pixels)?;
    fs::rename(folder.join("dots/dots-0001.jpg"), folder.join("bars/dots-0001.jpg"))?;
    let page = Page::with(folder)?;
    page.import_folder_names()?;
    // An export waits for the predictions.
    page.labels()?;
    let review = page.review()?;

    page.choose("Order", "Likely mistakes")?;
    review.wait_for("the misfiled picture to lead", |tiles| {
        tiles.first().is_some_and(|path| path == "drawn/bars/dots-0001.jpg")
    })?;
    review.select(&["drawn/bars/dots-0001.jpg"])?;
    page.click_button("More like this")?;
    review.wait_for("its class to follow it", |tiles| {
        tiles.len() > 10 && tiles[..5].iter().all(|path| Drawn::class_of(path) == Some("dots"))
    })?;

    page.choose("Order", "Duplicates")?;
    page.wait_for_text("2 files")?;
    let twins = ["drawn/rings/rings-0003.png", "drawn/rings/rings-again.bmp"].map(String::from);
    assert!(twins.iter().all(|twin| review.tiles().is_ok_and(|tiles| tiles.contains(twin))));
    page.click_button("Select all but one of each")?;
    assert!(twins.iter().any(|twin| page.selected().is_ok_and(|tiles| tiles.contains(twin))));
    page.finish()
}

#[test]
fn review_draws_only_what_is_on_screen() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(2, 30)?;
    page.tab.set_viewport(900, 600)?;
    let (paths, review) = (page.labels()?.paths(), page.review()?);
    let top = review.tiles()?;
    assert!(top.len() < 30 && paths.starts_with(&top));
    review.scroll_to_end()?;
    let bottom = review.wait_for("the last tile", |tiles| tiles.last() == paths.last())?;
    assert!(bottom.len() < 30 && paths.ends_with(&bottom));
    page.finish()
}

#[test]
fn explore_zooms_and_opens_a_branch_to_label() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(3, 14)?;
    let explore = page.explore()?;
    let width = explore.picture_width()?;
    page.click_button("Zoom in")?;
    assert!(explore.picture_width()? > width);
    page.click_button("Zoom out")?;

    explore.click_a_picture()?;
    let size = explore.branch_size()?;
    page.click_button("Wider")?;
    assert!(explore.branch_size()? > size);
    page.click_button("Narrower")?;
    let tiles = explore.open_branch()?;
    assert_eq!(tiles.len(), size);
    page.label("branch")?;
    assert_eq!(page.labels()?.seen_as("branch"), BTreeSet::from_iter(tiles));
    page.explore()?;
    page.tab.select(".block[data-standing=seen][title=branch]")?;
    page.finish()
}

#[test]
fn explore_works_by_keyboard_alone() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(2, 8)?;
    page.tab.find("link", "Explore")?.eval("element.focus()")?;
    page.press("Enter")?;
    page.tab.select(".block img[src]")?;
    page.press("ArrowRight Enter")?;
    page.wait_for_text("The group you chose")?;
    page.finish()
}

#[test]
fn predictions_become_labels_only_when_accepted() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(2, 10)?;
    let review = page.review()?;
    let tiles = review.tiles()?;
    review.label(&tiles[..4], "bars")?;
    review.label(&tiles[10..14], "rings")?;
    let before = page.labels()?;
    assert_eq!(before.labelled().len(), 8);
    assert_eq!(before.image(&tiles[19])["prediction"]["label"], "rings");

    page.go_to("Label")?;
    page.click_button("Accept predictions…")?;
    let dialog = page.dialog("Accept predictions")?;
    page.tick("All predictions")?;
    dialog.close_with("Accept 12")?;
    let accepted = page.labels()?;
    assert_eq!(accepted.having("source", "accepted").len(), 12);
    assert!(accepted.labelled().iter().all(|(path, label)| Drawn::class_of(path) == Some(label)));
    page.undo()?;
    assert_eq!(page.labels()?.labelled(), before.labelled());
    page.finish()
}
