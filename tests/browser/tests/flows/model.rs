//! The Model view and the ontological ensemble.

use coppice_browser::Result;

use crate::pages::Page;

fn train_on_folder_names_and_reload(page: &Page, images: usize) -> Result<()> {
    page.import_folder_names()?;
    page.go_to("Model")?;
    page.click_button("Train ontological bagging")?;
    page.wait_for_text(&format!("Trained on {images} images."))?;
    page.reload()
}

#[test]
fn the_ensemble_is_trained_kept_and_explains_itself() -> Result<()> {
    let (page, drawn) = Page::with_drawn(3, 10)?;
    page.paste_names("straight\n  bars\nround\n  rings\n  dots")?.close_with("Import")?;
    train_on_folder_names_and_reload(&page, 30)?;

    drawn.add(1, 10..12)?;
    page.wait_until_idle()?;
    page.read(drawn.folder())?;
    assert_eq!(page.labels()?.image("drawn/rings/rings-0010.jpg")["prediction"]["label"], "rings");
    page.go_to("Model")?;
    page.wait_for_text("Trained on 30 images.")?;
    page.tick("Ontological bagging")?;
    page.click_button("10 images of rings taken for rings")?;
    page.wait_for_text("10 images")?;
    page.tab.wait_until(
        "document.querySelectorAll('[role=option][aria-label*=rings]').length === 10",
    )?;
    page.press("+")?;
    page.click_button("Why this label?")?;
    page.tab.wait_until("[...document.querySelectorAll('.window')].map((box) => box.textContent).join() === 'round,rings'")?;
    page.finish()
}

#[test]
fn the_ensemble_steps_back_when_a_listed_label_gets_its_first_image() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(2, 6)?;
    page.paste_names("spare")?.close_with("Import")?;
    train_on_folder_names_and_reload(&page, 12)?;

    let review = page.review()?;
    review.label(&review.tiles()?[..1], "spare")?;
    page.go_to("Model")?;
    page.wait_for_text("It has not learned your newest labels")?;
    page.press("Control+z")?;
    page.wait_for_text("Trained on 12 images.")?;
    page.finish()
}
