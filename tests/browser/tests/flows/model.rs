//! The Model view and the ontological ensemble.

use coppice_browser::Result;

use crate::pages::Page;

#[test]
fn the_ensemble_is_trained_kept_and_explains_itself() -> Result<()> {
    let (page, drawn) = Page::with_drawn(3, 10)?;
    page.paste_names("straight\n  bars\nround\n  rings\n  dots")?.close_with("Import")?;
    page.import_folder_names()?;
    page.go_to("Model")?;
    page.wait_for_text("Tested on")?;
    page.click_button("Train ontological bagging")?;
    page.click_button("Stop")?;
    page.click_button("Train ontological bagging")?;
    page.wait_for_text("Trained on 30 images.")?;
    page.reload()?;

    drawn.add(1, 10..14)?;
    page.wait_until_idle()?;
    page.read(drawn.folder())?;
    page.import_folder_names()?;
    page.go_to("Model")?;
    page.wait_for_text("Trained on 30 images.")?;
    // Its own matrix counts new images too, by what it predicted, unless they are copies of examples.
    page.tab.select("label:nth-child(2) [name=classifier]:enabled")?.click()?;
    page.tab.select("label:nth-child(2) [name=classifier]:checked")?;
    let cell = page.tab.select("[aria-label$='of rings taken for rings']")?;
    let rings: usize = cell.text()?.parse()?;
    assert!(rings > 10, "the ensemble has predicted no new image");
    cell.click()?;
    let tiles = "document.querySelectorAll('[role=option][aria-label*=rings]')";
    page.tab.wait_until(&format!("{tiles}.length === {rings}"))?;
    page.press("+")?;
    page.click_button("Why this label?")?;
    page.tab.wait_until("[...document.querySelectorAll('.window')].map((box) => box.textContent).join() === 'round,rings'")?;
    page.finish()
}
