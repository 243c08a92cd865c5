//! What goes wrong under the page. New deployments are in `hosting.rs`.

use std::collections::{BTreeMap, BTreeSet};

use coppice_browser::{Browser, Drawn, Engine, Result};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::json;

use crate::files::{Disk, jpeg, png, sha256, unzip, zip};
use crate::pages::{Page, scripts};

const NEWER: &str = "newer version of Coppice";

/// For each image in an answer shown as saved, that answer's label and those given to it since.
#[derive(Default)]
struct Promises {
    kept: BTreeMap<String, Vec<String>>,
    unsaved: Vec<(String, String)>,
}

impl Promises {
    fn answer(&mut self, page: &Page, label: String) -> Result<()> {
        page.tab.find("combobox", "Label")?.click()?;
        // Once typing has begun, the question on screen stays.
        page.tab.type_text(&label)?;
        let tiles = page.tiles_now()?;
        if tiles.is_empty() {
            return page.press("Escape");
        }
        page.press("Enter")?;
        for path in tiles {
            self.kept.entry(path.clone()).and_modify(|labels| labels.push(label.clone()));
            self.unsaved.push((path, label.clone()));
        }
        Ok(())
    }

    fn look_at_status(&mut self, page: &Page) -> Result<()> {
        if page.is_saved()? {
            self.kept.extend(self.unsaved.drain(..).map(|(path, label)| (path, vec![label])));
        }
        Ok(())
    }

    fn check(&mut self, page: &Page) -> Result<()> {
        self.unsaved.clear();
        let labelled = page.labels()?.labelled();
        for (path, labels) in &self.kept {
            let found = labelled.get(path);
            assert!(found.is_some_and(|label| labels.contains(label)), "{path} is {found:?}");
        }
        Ok(())
    }
}

#[test]
fn fifty_kills_lose_no_answer_that_was_shown_as_saved() -> Result<()> {
    const NEW_EACH_TIME: usize = 4;
    let (mut random, mut promises) = (Pcg32::seed_from_u64(7), Promises::default());
    let disk = Disk::new()?;
    let grow = |round: usize| {
        let mut numbers = round * NEW_EACH_TIME..(round + 1) * NEW_EACH_TIME;
        numbers.try_for_each(|n| disk.write(&format!("card/{n}.jpg"), jpeg(n)).map(drop))
    };
    grow(0)?;
    let mut page = Page::with(disk.path("card"))?;
    for round in 1..=50 {
        grow(round)?;
        page.drop_folder(disk.path("card"))?;
        // Some kills come after the reading, and the others at any point of it.
        if random.random_bool(0.3) {
            page.wait_until_idle()?;
        }
        for answer in 0..random.random_range(0..3) {
            promises.answer(&page, format!("r{round}a{answer}"))?;
            for _ in 0..random.random_range(0..12) {
                promises.look_at_status(&page)?;
            }
        }
        page = page.crash()?;
        promises.check(&page)?;
    }
    assert!(promises.kept.len() >= 10, "too few answers were saved to show anything");
    page.read(disk.path("card"))?;
    assert_eq!(page.labels()?.paths().len(), 51 * NEW_EACH_TIME);
    promises.check(&page)?;
    page.finish()
}

#[test]
fn a_kill_in_the_middle_of_two_writes_loses_no_project() -> Result<()> {
    let ((page, _drawn), disk) = (Page::with_drawn(2, 20)?, Disk::new()?);
    let named = page.answer_by_majority()?;
    page.wait_saved()?;

    page.tab.eval(scripts::STALL_WRITES)?;
    page.answer_by_majority()?;
    page.drop_folder(disk.write("late.jpg", jpeg(0))?)?;
    page.tab.wait_until("stalled.includes('log') && stalled.includes('folders')")?;
    // Time for the browser to begin both, if it may.
    page.tab.eval("new Promise((resolve) => setTimeout(resolve, 500))")?;
    let page = page.crash()?;
    assert_eq!(page.labels()?.having("source", "seen"), BTreeSet::from_iter(named));
    page.finish()
}

/// Gives an answer that cannot be stored, and checks that the page owns up and still exports it.
fn answer_in_vain(page: &Page, cause: &str) -> Result<BTreeSet<String>> {
    let tiles = BTreeSet::from_iter(page.tiles()?);
    page.label("unsaved")?;
    page.wait_for_alert(cause)?;
    assert!(!page.is_saved()?);
    assert_eq!(page.labels()?.seen_as("unsaved"), tiles);
    Ok(tiles)
}

fn origin(page: &Page) -> Result<serde_json::Value> {
    page.tab.eval("location.origin")
}

#[test]
fn full_storage_is_announced_and_saving_goes_on_when_there_is_room() -> Result<()> {
    let (page, _drawn) = Page::with_drawn(2, 6)?;
    // A running Chromium remembers for a while how much room there was.
    let full = json!({ "origin": origin(&page)?, "quotaSize": 1 });
    let page = page.restart_prepared(Browser::quit, |tab| {
        tab.devtools("Storage.overrideQuotaForOrigin", full).map(drop)
    })?;
    let tiles = answer_in_vain(&page, "storage is full")?;

    page.tab.devtools("Storage.overrideQuotaForOrigin", json!({ "origin": origin(&page)? }))?;
    page.wait_saved()?;
    page.reload()?;
    assert_eq!(page.labels()?.seen_as("unsaved"), tiles);
    page.finish()
}

#[test]
fn every_write_waits_for_the_disk() -> Result<()> {
    let page = Page::prepared(Engine::Chromium, scripts::WATCH_DURABILITY)?;
    page.read(Drawn::new(2, 6)?.folder())?;
    page.answer_by_majority()?;
    page.wait_saved()?;
    let writes: BTreeSet<(String, String)> =
        serde_json::from_value(page.tab.eval("durabilities")?)?;
    assert!(
        ["log", "previews", "projects"]
            .iter()
            .all(|store| writes.iter().any(|write| write.0 == *store))
    );
    assert!(writes.iter().all(|write| write.1 == "strict"), "{writes:?}");
    page.finish()
}

#[test]
fn refused_storage_is_announced() -> Result<()> {
    let page = Page::prepared(Engine::Chromium, scripts::REFUSE_STORAGE)?;
    page.wait_for_alert("storage")?;
    assert!(!page.is_saved()?);
    page.finish()
}

#[test]
fn a_dropped_connection_is_made_again_and_lost_data_is_announced() -> Result<()> {
    let drawn = Drawn::new(2, 10)?;
    let page = Page::prepared(Engine::Chromium, scripts::WATCH_DATABASES)?;
    page.read(drawn.folder())?;
    page.tiles()?;
    page.tab.eval("databases.forEach((database) => database.close())")?;
    let named = page.answer_by_majority()?;
    page.wait_saved()?;
    page.reload()?;
    assert_eq!(page.labels()?.having("source", "seen"), BTreeSet::from_iter(named));

    page.tiles()?;
    page.lose_storage()?;
    answer_in_vain(&page, "no longer has this project's data")?;
    page.finish()
}

#[test]
fn a_second_tab_waits_and_takes_over_when_the_first_closes() -> Result<()> {
    let (first, _drawn) = Page::with_drawn(2, 6)?;
    let second = first.second_tab()?;
    second.wait_for_text("This project is open in another tab")?;
    let named = first.answer_by_majority()?;
    first.wait_saved()?;
    first.close_tab()?;
    second.wait_until_idle()?;
    assert_eq!(second.labels()?.having("source", "seen"), BTreeSet::from_iter(named));
    second.finish()
}

#[test]
fn a_file_that_crashes_its_worker_is_skipped_and_the_rest_are_read() -> Result<()> {
    let drawn = Drawn::new(2, 12)?;
    std::fs::write(drawn.folder().join("poison.jpg"), jpeg(0))?;
    let page = Page::prepared(Engine::Chromium, scripts::POISON)?;
    page.read(drawn.folder())?;
    let labels = page.labels()?;
    assert_eq!(labels.paths().len(), 24);
    assert!(labels.skipped()["drawn/poison.jpg"].contains("crashed"));
    let errors = page.tab.take_errors()?;
    assert!(errors.iter().all(|error| error.contains("unreachable")), "{errors:#?}");
    page.answer_by_majority()?;
    page.finish()
}

#[test]
fn what_a_newer_version_wrote_is_refused_and_left_untouched() -> Result<()> {
    let ((page, _drawn), disk) = (Page::with_drawn(2, 3)?, Disk::new()?);
    page.import_folder_names()?;
    let mut json = page.labels()?.0;
    json["version"] = 2.into();
    page.offer(disk.write("newer.json", json.to_string())?)?.says(NEWER)?.escape()?;

    // Each stored record starts with its format's version.
    let mut parts = unzip(&page.export("Backup")?.download("Download backup")?.bytes)?;
    parts.values_mut().for_each(|part| part[0] += 1);
    let project = page.tab.eval("location.hash.slice(1)")?;
    page.all_projects()?;
    page.tab.drop_paths(&[disk.write("newer.coppice", zip(parts)?)?])?;
    page.wait_for_alert(NEWER)?;

    let start = page.all_projects()?;
    start.expect(&["drawn"])?;
    let log_in_newer_schema = format!(
        "new Promise((resolve) => {{
            indexedDB.open({project}, 99).onsuccess = ({{ target: {{ result: database }} }}) => {{
                const request = database.transaction('log').objectStore('log').getAll();
                request.onsuccess = () => resolve(request.result.map((bytes) => [...bytes]));
                database.close();
            }};
        }})"
    );
    let log = page.tab.eval(&log_in_newer_schema)?;
    assert_ne!(log, json!([]));
    start.open("drawn")?;
    page.wait_for_alert(NEWER)?;
    assert_eq!(page.tab.eval(&log_in_newer_schema)?, log);
    page.finish()
}

#[test]
fn noise_in_canvas_reads_changes_no_identity() -> Result<()> {
    let (page, disk) = (Page::prepared(Engine::Chromium, &scripts::canvas_noise(2))?, Disk::new()?);
    disk.write("noisy/a.png", png(0))?;
    disk.write("noisy/b.png", png(0))?;
    page.read(disk.path("noisy"))?;
    page.tab.wait_until("window.wasNoisy")?;
    page.tiles()?;
    page.label("fox")?;
    page.read(disk.write("again.png", png(0))?)?;
    let labels = page.labels()?;
    assert_eq!(labels.seen_as("fox").len(), 3);
    assert_eq!(labels.having("hash", &sha256(&png(0))).len(), 3);
    page.finish()
}

#[test]
fn a_canvas_that_makes_up_its_pixels_is_refused_before_anything_is_stored() -> Result<()> {
    let page = Page::prepared(Engine::Chromium, &scripts::canvas_noise(255))?;
    page.read(Drawn::new(1, 2)?.folder())?;
    page.wait_for_alert("Allow canvas data for this site")?;
    assert_eq!(page.labels()?.images().count(), 0);
    page.finish()
}
