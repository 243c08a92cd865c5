//! The whole job, from a drop to an export, and projects that last.

use std::collections::BTreeSet;
use std::fs;

use coppice_browser::{Browser, Drawn, Engine, Result};
use serde_json::{Value, json};

use crate::files::{Disk, Labels, jpeg, sha256};
use crate::pages::{Page, scripts};

fn a_folder_is_labelled_and_exported_offline(engine: Engine) -> Result<()> {
    let (drawn, page) = (Drawn::new(3, 12)?, Page::prepared(engine, "")?);
    page.read(drawn.folder())?;
    let first = page.answer_by_majority()?;
    page.wait_saved()?;
    page.wait_until_cached()?;
    page.server.set_online(false);

    let page = page.restart(Browser::quit)?;
    assert_eq!(page.labels()?.having("source", "seen"), BTreeSet::from_iter(first));
    page.tiles()?;
    page.tab.wait_until("document.querySelector('[role=option] img').naturalWidth === 160")?;
    page.answer_to_the_end()?;
    page.wait_saved()?;
    page.reload()?;

    let labelled = Labels(page.export_json()?).labelled();
    assert_eq!(labelled.len(), 36);
    for (path, label) in labelled {
        assert_eq!(Drawn::class_of(&path), Some(label.as_str()));
    }
    page.finish()
}

#[test]
fn a_folder_is_labelled_and_exported_offline_in_chromium() -> Result<()> {
    a_folder_is_labelled_and_exported_offline(Engine::Chromium)
}

#[test]
fn a_folder_is_labelled_and_exported_offline_in_firefox() -> Result<()> {
    a_folder_is_labelled_and_exported_offline(Engine::Firefox)
}

#[test]
fn the_json_has_its_documented_shape_and_order() -> Result<()> {
    let disk = Disk::new()?;
    let paths = ["trip/Z.jpg", "trip/a.jpg", "trip/a/b.jpg", "trip/é.jpg"];
    for (number, path) in paths.iter().enumerate() {
        disk.write(path, jpeg(number))?;
    }
    disk.write("trip/c.jpg", "")?;
    let page = Page::with(disk.path("trip"))?;
    let image = |number: usize, label: Value, source: Value| {
        json!({
            "path": paths[number], "hash": sha256(&jpeg(number)), "width": 48, "height": 36,
            "drop": 0, "captured": null, "label": label, "source": source, "prediction": null,
        })
    };
    let mut expected = json!({
        "format": "coppice-labels",
        "version": 1,
        "labels": [],
        "images": ([0, 1, 2, 3].map(|number| image(number, Value::Null, Value::Null))),
        "skipped": [{ "path": "trip/c.jpg", "reason": "The file is empty." }],
    });
    assert_eq!(page.export_json()?, expected);

    page.review()?.label(&paths, "car > sedan")?;
    expected["labels"] = json!([
        { "id": 0, "name": "car", "parent": null },
        { "id": 1, "name": "sedan", "parent": "car" },
    ]);
    expected["images"] = [0, 1, 2, 3].map(|n| image(n, "sedan".into(), "seen".into())).into();
    assert_eq!(page.export_json()?, expected);
    page.finish()
}

#[test]
fn the_sample_opens_as_a_project() -> Result<()> {
    let page = Page::new()?;
    page.read_after(|| page.click_button("Try a sample"))?;
    let tiles = page.tiles()?;
    page.label("leaf")?;
    let labels = page.labels()?;
    assert_eq!(labels.seen_as("leaf"), BTreeSet::from_iter(tiles));
    assert!(labels.paths().len() > 100 && labels.skipped().is_empty());
    page.finish()
}

#[test]
fn a_first_group_comes_while_reading_goes_on_and_its_answer_is_kept() -> Result<()> {
    let disk = Disk::new()?;
    for number in 0..740 {
        disk.write(&format!("many/{number}.jpg"), jpeg(number))?;
    }
    let page = Page::prepared(Engine::Chromium, &scripts::pause_reading_after(620))?;
    page.drop_folder(disk.path("many"))?;
    let tiles = page.tiles()?;
    page.label("early")?;
    assert!(page.is_reading()?);

    page.tab.eval("readOn()")?;
    page.wait_until_idle()?;
    let labels = page.labels()?;
    assert_eq!(labels.paths().len(), 740);
    assert_eq!(labels.seen_as("early"), BTreeSet::from_iter(tiles));
    page.finish()
}

/// A page that has read some of 48 pictures, and is held up there.
fn half_read() -> Result<(Page, Drawn)> {
    let drawn = Drawn::new(2, 24)?;
    let script = scripts::pause_reading_after(36) + scripts::LENT_FOLDERS;
    let page = Page::prepared(Engine::Chromium, &script)?;
    page.drop_folder(drawn.folder())?;
    page.tab.wait_until("/Read [1-9]/.test(document.body.innerText)")?;
    Ok((page, drawn))
}

#[test]
fn cancel_keeps_what_was_read_and_another_drop_reads_the_rest() -> Result<()> {
    let (page, drawn) = half_read()?;
    page.click_button("Cancel")?;
    page.wait_until_idle()?;
    let named = page.answer_by_majority()?;
    assert!((1..=36).contains(&page.labels()?.paths().len()));

    page.tab.eval("readOn()")?;
    page.read(drawn.folder())?;
    let labels = page.labels()?;
    assert_eq!(labels.paths().len(), 48);
    assert_eq!(labels.having("source", "seen"), BTreeSet::from_iter(named));
    page.finish()
}

#[test]
fn reading_resumes_after_a_reload() -> Result<()> {
    let (page, _drawn) = half_read()?;
    page.reload()?;
    page.wait_for_text("Reading stopped before the end")?;
    page.read_after(|| page.click_button("Resume reading"))?;
    assert_eq!(page.labels()?.paths().len(), 48);
    assert!(!page.shows("Reading stopped")?);
    page.tiles()?;
    page.finish()
}

#[test]
fn projects_are_kept_apart_and_one_is_deleted_after_asking() -> Result<()> {
    let disk = Disk::new()?;
    disk.write("north/a.jpg", jpeg(0))?;
    disk.write("south/b.jpg", jpeg(1))?;
    let page = Page::new()?;
    for (folder, label) in [("north", "elk"), ("south", "emu")] {
        page.read(disk.path(folder))?;
        page.tiles()?;
        page.label(label)?;
        page.wait_saved()?;
        page.all_projects()?;
        fs::remove_dir_all(disk.path(folder))?;
    }
    page.click_starting(".card", "north")?;
    page.wait_until_idle()?;
    assert_eq!(page.labels()?.labelled(), [("north/a.jpg".into(), "elk".into())].into());

    let start = page.all_projects()?;
    start.delete("north", "Keep it")?;
    start.expect(&["north", "south"])?;
    start.delete("north", "Delete project")?;
    start.expect(&["south"])?;
    let stored = "(await indexedDB.databases()).filter(({ name }) => name !== 'coppice').length";
    assert_eq!(page.tab.eval(stored)?, 1);
    start.open("south")?;
    page.wait_until_idle()?;
    assert_eq!(page.labels()?.labelled(), [("south/b.jpg".into(), "emu".into())].into());
    page.finish()
}
