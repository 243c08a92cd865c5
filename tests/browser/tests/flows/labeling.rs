//! The Label view, by keyboard and by mouse, and the tree of labels.

use std::collections::BTreeSet;

use coppice_browser::Result;

use crate::pages::Page;

fn set(paths: &[String]) -> BTreeSet<String> {
    paths.iter().cloned().collect()
}

#[test]
fn the_keyboard_alone_corrects_names_undoes_and_agrees() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(1, 12)?;
    let tiles = page.ask_about_everything()?;
    page.press("ArrowRight Space ArrowRight /")?;
    page.type_name("owl")?;
    assert_eq!(page.selected()?, tiles[2..]);
    page.type_name("fox")?;
    let answered = page.labels()?;
    assert_eq!(answered.seen_as("fox"), set(&tiles[2..]));
    assert_eq!(answered.seen_as("owl"), set(&tiles[1..2]));
    assert!(answered.image(&tiles[0])["label"].is_null());

    page.press("Control+z")?;
    assert_eq!(page.tiles()?, tiles);
    assert_eq!(page.labels()?.tree(), ["owl"]);
    page.press("Control+y")?;
    assert_eq!(page.labels()?.labelled(), answered.labelled());

    let next = page.tiles()?;
    page.press("1 Control+z")?;
    page.wait_for_text("Yes,")?;
    page.press("Enter")?;
    assert!(page.labels()?.seen_as("owl").is_superset(&set(&next)));
    page.finish()
}

#[test]
fn the_mouse_corrects_names_undoes_and_agrees() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(1, 12)?;
    page.paste_names("fox\nowl")?.close_with("Import")?;
    let tiles = page.ask_about_everything()?;
    page.use_tool(&tiles[0], "Give this tile")?;
    page.pick("owl")?;
    page.leave_out(&tiles[1])?;
    page.tile(&tiles[3])?.shift_click()?;
    assert_eq!(page.selected()?, tiles[4..]);
    page.pick("fox")?;
    let answered = page.labels()?;
    assert_eq!(answered.seen_as("fox"), set(&tiles[4..]));
    assert_eq!(answered.seen_as("owl"), set(&tiles[..1]));

    page.undo()?;
    assert_eq!(page.labels()?.seen_as("fox"), [].into());
    page.click_button("Redo")?;
    assert_eq!(page.labels()?.labelled(), answered.labelled());
    page.undo()?;
    assert_eq!(page.tiles()?, tiles);
    assert_eq!(page.selected()?, tiles[4..], "the page comes back as it was left");
    page.click_starting("button", "Yes,")?;
    assert_eq!(page.labels()?.labelled(), answered.labelled());
    page.finish()
}

#[test]
fn mixed_and_skip_label_nothing_and_their_images_come_back() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(2, 10)?;
    let replies: [&dyn Fn() -> Result<()>; 4] =
        [&|| page.press("."), &|| page.click_button("Skip"), &|| page.press(","), &|| page.mixed()];
    let tiles = page.tiles()?;
    for reply in replies {
        assert_eq!(page.tiles()?, tiles);
        reply()?;
        assert_ne!(page.tiles()?, tiles);
        assert_eq!(page.labels()?.labelled(), [].into());
        page.undo()?;
    }
    page.mixed()?;
    page.tiles()?;
    page.click_button("Skip")?;
    page.answer_to_the_end()?;
    assert_eq!(page.labels()?.having("source", "seen").len(), 20);
    page.finish()
}

#[test]
fn a_corrected_group_passes_nothing_on_and_is_asked_about_again() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(1, 50)?;
    let tiles = page.ask_about_everything()?;
    page.wait_for_text("36 of 50 images")?;
    page.label("bars")?;
    assert_eq!(page.labels()?.having("source", "inherited").len(), 14);

    page.undo()?;
    page.leave_out(&tiles[0])?;
    page.wait_for_text("the other 14 will be asked about again")?;
    page.label("bars")?;
    assert_eq!(set(&page.labels()?.labelled().into_keys().collect::<Vec<_>>()), set(&tiles[1..]));
    page.answer_to_the_end()?;
    assert!(page.labels()?.seen_as("bars").len() >= 49);
    page.finish()
}

#[test]
fn keys_reach_twelve_labels_on_any_layout_and_never_fire_in_a_name() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(1, 8)?;
    let names: Vec<String> = ('a'..='l').map(|letter| format!("kind {letter}")).collect();
    page.paste_names(&names.join("\n"))?.close_with("Import")?;
    let tiles = set(&page.ask_about_everything()?);
    let presses: [(&[(&str, &str)], &str); 4] = [
        (&[("9", "Digit9")], "kind i"),
        (&[("3", "Numpad3")], "kind c"),
        (&[("é", "Digit2")], "kind b"),
        (&[("à", "Digit0"), ("é", "Digit2")], "kind l"),
    ];
    for (keys, label) in presses {
        page.tiles()?;
        keys.iter().try_for_each(|(key, code)| page.press_at(key, code))?;
        assert_eq!(page.labels()?.seen_as(label), tiles);
        page.press("Control+z")?;
    }

    let name = "type 1, no. 2/3 + more?";
    page.tiles()?;
    page.tab.type_text(name)?;
    assert_eq!(page.typed()?, name);
    assert_eq!(page.labels()?.labelled(), [].into());
    page.press("Escape d Space k Tab")?;
    assert_eq!(page.typed()?, "kind k");
    page.press("Enter")?;
    assert_eq!(page.labels()?.seen_as("kind k"), tiles);
    page.finish()
}

#[test]
fn a_tile_is_enlarged_and_the_keys_are_listed() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(1, 8)?;
    let tiles = page.ask_about_everything()?;
    page.press("+")?;
    page.dialog(&tiles[0])?.says("160 × 120")?;
    page.press("ArrowRight ,")?;
    page.dialog(&tiles[1])?.escape()?;
    page.use_tool(&tiles[2], "Enlarge")?;
    page.dialog(&tiles[2])?.escape()?;
    page.press("?")?;
    page.dialog("Keys")?.says("Agree with the proposed label")?.escape()?;
    assert_eq!(page.selected()?, tiles);
    page.type_name("fox")?;
    assert_eq!(page.labels()?.seen_as("fox"), set(&tiles));
    page.finish()
}

#[test]
fn labels_are_renamed_nested_merged_and_deleted() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(3, 2)?;
    page.import_folder_names()?;
    let imported = page.labels()?.labelled();

    let dialog = page.edit_label("bars")?;
    page.fill("textbox", "Name", "Rings ")?;
    page.press("Enter")?;
    page.tab.wait_until("document.querySelector('dialog [role=alert]').innerText")?;
    page.fill("textbox", "Name", "stripes")?;
    page.choose("A kind of", "rings")?;
    dialog.close_with("Save")?;
    assert_eq!(page.labels()?.tree(), ["rings > stripes", "dots", "rings"]);

    let dialog = page.edit_label("dots")?;
    page.choose("Merge into", "stripes")?;
    dialog.close_with("Merge")?;
    assert_eq!(page.labels()?.having("label", "stripes").len(), 4);
    page.edit_label("stripes")?.close_with("Delete label")?;
    assert_eq!(page.labels()?.having("label", "rings").len(), 6);
    page.edit_label("rings")?.close_with("Delete label")?;
    assert_eq!(page.labels()?.labelled(), [].into());

    page.wait_saved()?;
    page.reload()?;
    (0..4).try_for_each(|_| page.undo())?;
    assert_eq!(page.labels()?.labelled(), imported);
    page.finish()
}

#[test]
fn hcgl_and_gist_are_chosen_in_settings_and_keep_every_label() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(3, 8)?;
    page.answer_by_majority()?;
    let before = page.labels()?.labelled();
    let settings = page.open_dialog("Settings")?;
    page.read_after(|| page.tick("GIST"))?;
    page.tick("HCGL")?;
    page.choose("Order", "Most unlabelled members")?;
    settings.escape()?;
    page.wait_for_text("The hierarchy changes direction here")?;
    assert_eq!(page.labels()?.labelled(), before);

    let tiles = page.tiles()?;
    page.label("peak")?;
    page.wait_saved()?;
    page.reload()?;
    page.open_dialog("Settings")?;
    let chosen = "[...document.querySelectorAll('label:has(:checked) b')].map((b) => b.innerText)";
    assert_eq!(page.tab.eval(chosen)?, serde_json::json!(["GIST", "HCGL"]));
    assert_eq!(page.labels()?.seen_as("peak"), set(&tiles));
    page.finish()
}

#[test]
fn a_coarse_name_is_followed_by_the_question_which_kind() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(2, 12)?;
    page.paste_names("pattern\n  bars\n  rings")?.close_with("Import")?;
    page.ask_about_everything()?;
    page.type_name("pattern")?;
    page.wait_for_text("which kind are they?")?;
    page.answer_to_the_end()?;
    let labels = page.labels()?;
    assert_eq!([labels.seen_as("bars").len(), labels.seen_as("rings").len()], [12, 12]);
    page.finish()
}

#[test]
fn no_view_is_wider_than_a_tablet() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(2, 6)?;
    page.tab.set_viewport(768, 1024)?;
    page.tiles()?;
    page.type_name("a_name_that_is_much_longer_than_the_panel_is_wide")?;
    for view in ["Label", "Explore", "Review", "Model", "Export"] {
        page.go_to(view)?;
        assert_eq!(page.tab.eval("document.documentElement.scrollWidth")?, 768, "{view}");
    }
    page.finish()
}
