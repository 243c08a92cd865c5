//! Copies of a project outside the browser, which may evict its storage.

use coppice_browser::{Drawn, Engine, Result};

use crate::files::{Disk, jpeg};
use crate::pages::{Page, scripts};

#[test]
fn a_backup_restores_the_project_in_another_browser() -> Result<()> {
    let ((page, drawn), disk) = (Page::with_drawn(2, 10)?, Disk::new()?);
    page.answer_by_majority()?;
    let first = page.labels()?.labelled();
    page.answer_by_majority()?;
    let labels = page.labels()?;
    let backup = page.export("Backup")?.download("Download backup")?;
    page.finish()?;
    drop((page, drawn));

    let page = Page::new()?;
    page.tab.drop_paths(&[disk.write(&backup.name, backup.bytes)?])?;
    page.question()?;
    let restored = page.labels()?;
    assert_eq!((restored.paths(), restored.labelled()), (labels.paths(), labels.labelled()));
    page.undo()?;
    assert_eq!(page.labels()?.labelled(), first);
    page.tiles()?;
    page.tab.wait_until("document.querySelector('[role=option] img').naturalWidth === 160")?;
    page.finish()
}

#[test]
fn the_log_is_copied_to_a_folder_and_replayed_into_a_new_project() -> Result<()> {
    let (drawn, disk) = (Drawn::new(2, 10)?, Disk::new()?);
    let page = Page::prepared(Engine::Chromium, scripts::FOLDER_PICKER)?;
    page.read(drawn.folder())?;
    page.answer_by_majority()?;
    page.answer_by_majority()?;
    page.click_button("Keep a copy in a folder")?;
    page.wait_for_text("Answers are also saved to")?;
    let labelled = page.labels()?.labelled();

    // The copy follows a little later, and is empty while it is first written.
    let copy = || page.chosen_folder().ok()?.pop_first().filter(|(_, log)| !log.is_empty());
    let (name, log) = page.tab.wait_for("the copy", || Ok(copy()))?;
    page.all_projects()?.delete("drawn", "Delete project")?;
    page.read(drawn.folder())?;
    let log = disk.write(&name, log)?;
    page.tab.drop_paths(&[log])?;
    page.wait_for_text("Every answer is back.")?;
    page.wait_saved()?;
    page.reload()?;
    assert_eq!(page.labels()?.labelled(), labelled);
    page.finish()
}

#[test]
fn without_folders_the_page_asks_to_persist_and_counts_answers_with_no_backup() -> Result<()> {
    let script = [scripts::NO_FOLDER_HANDLES, scripts::WATCH_PERSIST].concat();
    let (page, drawn) = (Page::prepared(Engine::Chromium, &script)?, Drawn::new(2, 10)?);
    page.read(drawn.folder())?;
    page.answer_by_majority()?;
    page.answer_by_majority()?;
    page.tab.wait_until("window.askedToPersist")?;
    page.wait_for_text("2 changes with no backup")?;
    page.click_button("Download them")?;
    page.tab.take_download()?;
    page.wait_for_text("counts as a backup once it is saved")?;
    page.reload()?;
    page.wait_for_text("2 changes with no backup")?;
    page.click_button("Download them")?;
    page.click_button("I have the file")?;
    page.tab.wait_until("!/backup/.test(document.querySelector('aside').innerText)")?;
    page.finish()
}

#[test]
fn a_backup_holds_no_metadata_and_no_deleted_picture() -> Result<()> {
    let (disk, private) = (Disk::new()?, jpeg(1));
    let with_comment = [b"\xff\xd8\xff\xfe\0\x0aour home", &jpeg(0)[2..]].concat();
    for (name, file) in [("a", &with_comment), ("b", &private), ("c", &jpeg(2))] {
        disk.write(&format!("set/{name}.jpg"), file)?;
    }
    let page = Page::with(disk.path("set"))?;
    let holds = |part: &[u8]| {
        let backup = page.export("Backup")?.download("Download backup")?.bytes;
        Result::<_>::Ok(backup.windows(part.len()).any(|window| window == part))
    };
    assert!(holds(&private)? && !holds(b"our home")?);

    let review = page.review()?;
    review.select(&["set/b.jpg"])?;
    page.click_button("Remove")?;
    page.choose("Filter by source", "removed")?;
    review.select(&["set/b.jpg"])?;
    page.click_button("Delete for good…")?;
    page.dialog("Delete 1 image for good?")?.close_with("Delete")?;
    page.click_button("Clear filters")?;
    page.wait_saved()?;
    assert!(!holds(&private)?);
    page.tab.wait_until(
        "document.querySelector('[aria-label=Undo]').matches(':disabled, [aria-disabled=true]')",
    )?;

    // Whatever goes through all previews takes the wiped one in its stride.
    page.review()?;
    page.choose("Order", "Duplicates")?;
    page.click_button("Label regions")?;
    page.cut("MobileNetV4", "3 images")?;
    page.finish()
}
