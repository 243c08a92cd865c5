//! Clumsy gestures in a real browser: none may store a label that the screen did not promise.

use coppice_browser::Result;

use crate::files::Disk;
use crate::pages::Page;

fn seen(page: &Page) -> Result<usize> {
    Ok(page.labels()?.having("source", "seen").len())
}

#[test]
fn a_double_click_is_one_answer_and_one_step() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(2, 30)?;
    page.paste_names("fox")?.close_with("Import")?;
    let tiles = page.tiles()?;
    page.double_click("aside button", "fox")?;
    assert_eq!(page.labels()?.seen_as("fox"), tiles.iter().cloned().collect());

    page.undo()?;
    page.double_click("button", "Yes,")?;
    assert_eq!(seen(&page)?, tiles.len());
    page.explore()?.click_a_picture()?;
    page.double_click("button", "Open branch")?;
    page.wait_for_text("The group you chose")?;
    page.undo()?;
    page.wait_for_text("Took back the answer “fox”")?;
    assert_eq!(seen(&page)?, 0);
    page.finish()
}

#[test]
fn a_second_enter_answers_nothing_and_a_script_that_waits_loses_nothing() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(2, 50)?;
    page.import_folder_names()?;
    page.click_button("How good is it now?")?;
    page.wait_for_text("2 pages after this")?;
    let mut answered = page.tiles()?.len();
    page.tab.eval(
        "['Enter', 'Enter'].map((key) => document.activeElement
            .dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true })))",
    )?;
    assert_eq!(seen(&page)?, answered);
    for _ in 0..2 {
        answered += page.tiles()?.len();
        page.press("Enter")?;
    }
    page.dialog("How good is it now?")?;
    assert_eq!((answered, seen(&page)?), (100, 100));
    page.finish()
}

#[test]
fn enter_does_what_the_main_button_says_unless_a_button_was_tabbed_to() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(1, 12)?;
    page.paste_names("fox\nowl")?.close_with("Import")?;
    let tiles = page.ask_about_everything()?.into_iter().collect();
    page.type_name("fox")?;
    page.undo()?;
    page.click_button("Export JSON")?;
    page.tab.take_download()?;
    page.press("Enter")?;
    assert_eq!(page.labels()?.seen_as("fox"), tiles);

    page.undo()?;
    page.tab.select("aside [title=owl]")?.eval("element.focus()")?;
    page.press("F2")?;
    let dialog = page.dialog("“owl”")?;
    page.fill("textbox", "Name", "bird > owlet")?;
    page.press("Enter")?;
    dialog.wait_until_closed()?;
    page.press("Enter")?;
    let labels = page.labels()?;
    assert_eq!((labels.seen_as("fox"), labels.tree()[1].as_str()), (tiles, "bird > owlet"));

    page.tab.find("button", "Undo")?.eval("element.focus()")?;
    page.press("Enter")?;
    assert_eq!(seen(&page)?, 0);
    page.finish()
}

#[test]
fn marked_tiles_take_a_name_together_and_enter_waits_for_it() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(1, 12)?;
    let tiles = page.ask_about_everything()?;
    assert_eq!(page.main_button()?, ("This looks new".into(), false));
    page.right_click(&tiles[0])?;
    page.right_click(&tiles[5])?;
    page.tile(&tiles[7])?.click()?;
    page.press("Enter")?;
    assert_eq!(page.main_button()?, ("Name the 3 marked tiles".into(), false));
    page.type_name("owl")?;
    page.tab.drag(page.tile(&tiles[1])?.middle()?, page.tile(&tiles[2])?.middle()?)?;
    page.type_name("bat")?;
    page.type_name("fox")?;
    let labels = page.labels()?;
    assert_eq!(labels.seen_as("owl"), [0, 5, 7].map(|index| tiles[index].clone()).into());
    assert_eq!([labels.seen_as("bat").len(), labels.seen_as("fox").len()], [2, 7]);
    page.finish()
}

#[test]
fn typed_text_stays_with_its_question_and_a_name_may_start_on_a_key() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(2, 20)?;
    page.paste_names("a\nb\nc\nd")?.close_with("Import")?;
    page.tiles()?;
    page.tab.type_text("kitchen")?;
    page.click_button("Skip")?;
    let tiles = page.tiles()?;
    page.tab.type_text("4x4")?;
    assert_eq!(page.main_button()?, ("Name them 4x4".into(), true));
    page.click_starting("button", "Name them")?;
    let labels = page.labels()?;
    assert_eq!((labels.seen_as("4x4").len(), labels.tree().len()), (tiles.len(), 5));
    page.finish()
}

#[test]
fn a_broader_label_offers_to_take_the_finer_one_off() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(1, 4)?;
    let review = page.review()?;
    let tiles = review.tiles()?;
    review.label(&tiles[..2], "car > sedan")?;
    review.label(&tiles[..2], "car")?;
    page.wait_for_text("Nothing changed. 2 images kept “sedan”")?;
    page.click_button("Take “sedan” off")?;
    assert_eq!(page.labels()?.seen_as("car").len(), 2);
    page.finish()
}

#[test]
fn back_goes_through_the_views_and_escape_cancels_a_renaming() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(1, 4)?;
    page.go_to("Review")?;
    page.go_to("Export")?;
    page.tab.eval("history.back()")?;
    page.tab.find("listbox", "Images")?;
    let settings = page.open_dialog("Settings")?;
    page.fill("textbox", "Project name", "other")?;
    settings.escape()?;
    assert_eq!(page.tab.select("h1")?.text()?, "drawn");
    page.finish()
}

#[test]
fn neither_an_empty_folder_nor_a_second_drop_leaves_a_project_behind() -> Result<()> {
    let (page, drawn) = Page::with_drawn(1, 4)?;
    let disk = Disk::new()?;
    std::fs::create_dir(disk.path("empty"))?;
    page.all_projects()?;
    page.read(disk.path("empty"))?;
    page.all_projects()?.expect(&["drawn"])?;

    page.read(drawn.folder())?;
    assert_eq!(page.tab.select("h1")?.text()?, "drawn (2)");
    page.click_button("Delete this, and open that one")?;
    let is_back =
        || page.tab.eval("document.querySelector('h1')?.innerText").is_ok_and(|it| it == "drawn");
    page.tab.wait_for("the first project", || Ok(is_back().then_some(())))?;
    page.all_projects()?.expect(&["drawn"])?;
    assert_eq!(page.tab.eval("(await indexedDB.databases()).length")?, 2);
    page.finish()
}

#[test]
fn choosing_the_features_in_use_again_stops_the_pass() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(3, 40)?;
    page.open_dialog("Settings")?;
    page.begin_reading(|| page.tick("DINOv2"))?;
    page.tick("MobileNetV4")?;
    page.wait_until_idle()?;
    let chosen = "document.querySelector('label:has(:checked) b').innerText";
    assert_eq!(page.tab.eval(chosen)?, "MobileNetV4");
    let atlases = "new Promise((done) => { indexedDB.open(location.hash.slice(1)).onsuccess = ({ target }) => {
        target.result.transaction('atlas').objectStore('atlas').getAllKeys().onsuccess = (it) => done(String(it.target.result));
    } })";
    assert!(!page.tab.eval(atlases)?.to_string().contains("dinov2"));
    page.finish()
}
