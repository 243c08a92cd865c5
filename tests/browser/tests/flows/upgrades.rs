//! Projects that earlier releases stored. `tests/stored/README.md` tells how they were recorded.

use std::fs;
use std::path::{Path, PathBuf};

use coppice_browser::{Browser, Drawn, Result};
use serde_json::{Value, json};

use crate::files::{Disk, Files, npy, unzip};
use crate::pages::{Page, scripts};

const EACH: u32 = 4;

/// A folder with all that one build stored of a project, and what it exported of it.
struct Recording(PathBuf);

impl Recording {
    fn of_version(version: u32) -> Self {
        // Chromium refuses to drop a path with ".." in it.
        let tests = Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate is in tests");
        Self(tests.join(format!("stored/version-{version}")))
    }

    /// Makes a project with some of everything that can be stored.
    fn make(folder: PathBuf) -> Result<Self> {
        let (drawn, disk) = (Drawn::new(3, EACH)?, Disk::new()?);
        fs::write(drawn.folder().join("empty.jpg"), [])?;
        let page = Page::with(drawn.folder())?;
        page.paste_names("straight\n  bars\nround\n  rings\n  dots")?.close_with("Import")?;
        page.import_folder_names()?;
        page.go_to("Model")?;
        page.wait_for_text("Tested on")?;
        page.click_button("Train ontological bagging")?;
        page.wait_for_text("Train again")?;

        let paths = page.labels()?.paths();
        let rows = Vec::from_iter(
            (0..paths.len()).map(|row| vec![1.0, (row / EACH as usize) as f32, row as f32 / 99.0]),
        );
        let files = [disk.write("own.npy", npy(&rows))?, disk.write("own.txt", paths.join("\n"))?];
        page.read_after(|| page.tab.drop_paths(&files))?;
        page.review()?.select(&paths[1..2])?;
        page.click_button("Remove")?;

        let boxes = disk.write("boxes.json", boxes_in(&paths[0]).to_string())?;
        page.offer(boxes)?.says("2 new boxes")?.close_with("Import")?;
        page.wait_until_shown("Label boxes")?;
        page.wait_until_idle()?;
        page.go_to("Draw")?;
        page.drag_on_picture([0.6, 0.6], [0.9, 0.9])?;
        page.label("rings")?;
        page.drag_on_picture([0.75, 0.75], [0.75, 0.4])?;
        page.wait_until_idle()?;
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("boxes.json"), page.export("MegaDetector")?.text("Download JSON")?)?;
        page.go_to("Label")?;

        page.click_button("Label regions")?;
        page.set_region_count(6)?;
        page.cut("MobileNetV4", "12 images")?;
        page.label("ink")?;
        page.go_to("Paint")?;
        page.label("paper")?;
        page.drag_on_picture([0.1, 0.2], [0.6, 0.2])?;
        page.click_button("Brush")?;
        page.drag_on_picture([0.2, 0.6], [0.8, 0.6])?;
        page.label("smudge")?;
        page.drag_on_picture([0.5, 0.1], [0.5, 0.9])?;
        fs::write(
            folder.join("masks-after-redo.zip"),
            page.export("Masks")?.download("Download ZIP")?.bytes,
        )?;
        page.undo()?;
        fs::write(folder.join("masks.zip"), page.export("Masks")?.download("Download ZIP")?.bytes)?;
        fs::write(folder.join("labels.json"), page.labels()?.0.to_string())?;
        fs::write(
            folder.join("backup.coppice"),
            page.export("Backup")?.download("Download backup")?.bytes,
        )?;
        page.wait_saved()?;
        fs::write(
            folder.join("databases.json"),
            page.tab.eval(scripts::DUMP_DATABASES)?.to_string(),
        )?;
        page.finish()?;
        Ok(Self(folder))
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        Ok(fs::read(self.0.join(name))?)
    }

    /// A browser that has the recorded databases, on the start screen. Also the project's name.
    fn install(&self) -> Result<(Page, Value)> {
        let (page, databases) = (Page::new()?, String::from_utf8(self.read("databases.json")?)?);
        let project = page.tab.eval(&format!("({})({databases})", scripts::LOAD_DATABASES))?;
        Ok((page, project))
    }

    fn restore(&self) -> Result<Page> {
        let page = Page::new()?;
        page.tab.drop_paths(&[self.0.join("backup.coppice")])?;
        Ok(page)
    }

    /// Checks that the open project is the recorded one in every part, and can be worked on.
    fn check(&self, page: &Page) -> Result<()> {
        page.tiles()?;
        page.wait_until_idle()?;
        let exported: Value = serde_json::from_slice(&self.read("labels.json")?)?;
        assert_eq!(without_guesses(page.labels()?.0), without_guesses(exported));
        assert_eq!(masks(page.export("Masks")?.zip()?), masks(unzip(&self.read("masks.zip")?)?));
        page.click_button("Redo")?;
        assert_eq!(
            masks(page.export("Masks")?.zip()?),
            masks(unzip(&self.read("masks-after-redo.zip")?)?)
        );

        // Earlier releases had no boxes.
        if let Ok(boxes) = self.read("boxes.json") {
            page.switch_to("Label boxes")?;
            assert_eq!(
                page.export("MegaDetector")?.text("Download JSON")?,
                String::from_utf8(boxes)?
            );
        }

        page.switch_to("Whole images")?;
        page.wait_until_idle()?;
        assert!(page.export("Features")?.text("Download paths")?.lines().count() == 11);
        let features = page.export("Features")?.download("Download .npy")?.bytes;
        assert!(
            String::from_utf8_lossy(&features).contains("(11, 3)"),
            "these are not the imported ones"
        );
        page.go_to("Model")?;
        page.wait_for_text("Trained on 12 images.")?;
        page.review()?;
        page.tab.wait_until("document.querySelector('[role=option] img').naturalWidth === 160")?;
        page.press("+")?;
        page.click_button("Why this label?")?;
        page.tab.wait_until("document.querySelector('.window')?.textContent === 'straight'")?;
        page.press("Escape")?;
        page.finish()
    }
}

/// A detector's file, with a box that is too faint to be imported.
fn boxes_in(path: &str) -> Value {
    let detection = |(conf, left): (f64, f64)| json!({ "category": "1", "conf": conf, "bbox": [left, 0.1, 0.2, 0.2] });
    let detections = [(0.9, 0.1), (0.8, 0.3), (0.05, 0.5)].map(detection);
    json!({ "images": [{ "file": path, "detections": detections }] })
}

/// Predictions are made anew on each visit, and better by each release.
fn without_guesses(mut export: Value) -> Value {
    if let Some(fields) = export.as_object_mut() {
        fields.retain(|name, _| name != "prediction");
        fields.values_mut().for_each(|field| *field = without_guesses(field.take()));
    }
    export.as_array_mut().into_iter().flatten().for_each(|it| *it = without_guesses(it.take()));
    export
}

/// By the paths of their images, since the folder that holds them all has been renamed.
fn masks(files: Files) -> Files {
    let masks = files.into_iter().filter(|(path, _)| path.ends_with(".png"));
    let masks =
        Files::from_iter(masks.filter_map(|(path, it)| Some((path.split_once('/')?.1.into(), it))));
    assert_eq!(masks.len(), 11);
    masks
}

fn schema_version(page: &Page, project: &Value) -> Result<Value> {
    page.tab
        .eval(&format!("(await indexedDB.databases()).find((it) => it.name === {project}).version"))
}

#[test]
fn all_that_this_build_stores_comes_back_from_its_backup() -> Result<()> {
    let disk = Disk::new()?;
    let folder =
        std::env::var_os("COPPICE_RECORDING").map_or(disk.path("recording"), PathBuf::from);
    let recording = Recording::make(folder)?;
    recording.check(&recording.restore()?)
}

#[test]
fn a_backup_of_version_1_opens_whole() -> Result<()> {
    let recording = Recording::of_version(1);
    recording.check(&recording.restore()?)
}

#[test]
fn projects_of_later_versions_and_their_backups_open_whole() -> Result<()> {
    for recording in [2, 3, 4, 5, 6].map(Recording::of_version) {
        recording.check(&recording.restore()?)?;
        let (page, _) = recording.install()?;
        recording.check(&page.restart(Browser::quit)?)?;
    }
    Ok(())
}

#[test]
fn a_project_of_version_1_opens_whole_after_a_full_disk_and_a_kill_in_its_migration() -> Result<()>
{
    let recording = Recording::of_version(1);
    let (page, project) = recording.install()?;
    let origin = page.tab.eval("location.origin")?;
    let page = page.restart_prepared(Browser::quit, |tab| {
        tab.devtools("Storage.overrideQuotaForOrigin", json!({ "origin": origin, "quotaSize": 1 }))
            .map(drop)
    })?;
    page.wait_for_alert("Nothing of it is lost")?;

    page.tab.devtools("Storage.overrideQuotaForOrigin", json!({ "origin": origin }))?;
    page.tab.on_new_document(scripts::STALL_WRITES)?;
    page.tab.reload()?;
    page.tab.wait_until("window.stalled?.includes('items')")?;
    let page = page.crash()?;
    assert_eq!(schema_version(&page, &project)?, 2);
    recording.check(&page)
}

#[test]
fn a_project_is_not_migrated_under_an_earlier_builds_tab_nor_opened_by_one_afterwards() -> Result<()>
{
    let recording = Recording::of_version(1);
    let (earlier, project) = recording.install()?;
    // What every earlier build does to open a project.
    let open = format!(
        "new Promise((resolve) => navigator.locks.request({project}, () => new Promise((release) => {{
            const request = indexedDB.open({project}, 1);
            request.onsuccess = () => resolve('open');
            request.onerror = () => resolve(request.error.name);
            window.leave = release;
        }})))"
    );
    assert_eq!(earlier.tab.eval(&open)?, "open");
    let page = earlier.second_tab()?;
    page.wait_for_text("This project is open in another tab")?;
    assert_eq!(schema_version(&page, &project)?, 1);

    earlier.close_tab()?;
    recording.check(&page)?;
    page.all_projects()?;
    assert_eq!(page.tab.eval(&open)?, "VersionError");
    Ok(())
}
