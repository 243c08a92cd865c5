//! A large project in the real page, from the drop to the exports.

use std::fs;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::page::Page;
use crate::project::Project;
use crate::report::{Figure, Target, Unit, percentile};
use crate::{Bench, memory};

/// How often a person answers while the images are still being read.
const WHILE_READING: Duration = Duration::from_secs(20);
/// How long a group is looked at, and how many are answered so.
const PACES: [(Duration, usize); 2] =
    [(Duration::from_millis(1500), 40), (Duration::from_millis(300), 40)];
/// From this size on, the first group is due within a twentieth of the reading.
const LARGE: usize = 30_000;
/// What the page offers first.
const REGIONS_PER_IMAGE: usize = 50;
/// The exports that need no original file.
const STORED_FORMATS: [&str; 5] = ["Coppice JSON", "CSV", "Label Studio", "Features", "Backup"];

struct Run<'a> {
    bench: &'a Bench,
    project: &'a Project,
    page: Page,
    longest_task_ms: f64,
    peak_bytes: f64,
}

pub fn run(bench: &Bench, size: usize) -> Result<()> {
    bench.report.begin(&format!("scale {size}"));
    let project = &Project::of_size(bench, size)?;
    project.forget_site();
    // A browser that was started again may not read the originals without asking.
    let has_originals = !project.is_read();
    let (browser, page) = project.open()?;
    let mut run = Run::new(bench, project, page);
    if has_originals {
        run.stage("reading", |run| run.read(size))?;
    }
    if bench.options.no_tuning {
        run.turn_tuning_off()?;
    }
    run.work()?;
    run.stage("import", Run::import)?;
    let of_originals = ["Class folders", "Hugging Face"].into_iter().filter(|_| has_originals);
    for format in STORED_FORMATS.into_iter().chain(of_originals) {
        run.stage(format, |run| run.export(format))?;
    }
    run.report_peaks();

    // Without the imported labels, there is something left to ask.
    run.page.tab().press("Control+z")?;
    run.page.click("Label")?;
    run.page.tiles()?;
    run.page.app.wait_saved()?;
    browser.quit()?;
    reopen(bench, project)
}

/// The same with as many regions, cut from a fiftieth as many images.
pub fn run_on_regions(bench: &Bench, size: usize) -> Result<()> {
    bench.report.begin(&format!("regions {size}"));
    let project = &Project::unread(bench, size / REGIONS_PER_IMAGE)?;
    let (browser, page) = project.open()?;
    project.read(&page, None)?;
    let mut run = Run::new(bench, project, page);
    run.stage("cutting", Run::cut)?;
    run.work()?;
    run.stage("Paint", |run| run.look_at("Paint", ".film-strip .tile"))?;
    for format in ["Masks", "COCO", "Coppice JSON", "Backup"] {
        run.stage(format, |run| run.export(format))?;
    }
    run.report_peaks();
    browser.quit()?;
    reopen(bench, project)
}

fn reopen(bench: &Bench, project: &Project) -> Result<()> {
    let (_browser, page) = project.open()?;
    page.tiles()?;
    let reopening = Figure::time("Reopen, to first group", page.value("watch.marks.firstGroup")?);
    bench.report.add(reopening.target(Target::AtMost(2e3)));
    let task = Figure::time("Longest task in reopening", page.value("watch.takeLongestTask()")?);
    bench.report.add(task.target(Target::AtMost(100.0)));
    Ok(())
}

impl<'a> Run<'a> {
    fn new(bench: &'a Bench, project: &'a Project, page: Page) -> Self {
        Self { bench, project, page, longest_task_ms: 0.0, peak_bytes: 0.0 }
    }

    /// What a person does with images and regions alike.
    fn work(&mut self) -> Result<()> {
        self.stage("answers", Run::answer)?;
        self.stage("undo", Run::undo)?;
        self.stage("merge", Run::merge)?;
        self.stage("Explore", |run| run.look_at("Explore", ".block"))?;
        self.stage("Review", |run| run.look_at("Review", ".cell"))
    }

    fn report_peaks(&self) {
        let memory = Figure::new("Peak memory", Unit::Bytes, self.peak_bytes);
        self.add(memory.target(Target::AtMost(1.5e9)));
        let task = Figure::time("Longest main-thread task", self.longest_task_ms);
        self.add(task.target(Target::AtMost(100.0)));
    }
    fn add(&self, figure: Figure) {
        self.bench.report.add(figure);
    }

    /// Does one part of the work, and notes its peak of memory and its longest task.
    fn stage(&mut self, name: &str, work: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        let ((), memory) = memory::during(|| {
            self.bench.report.attempt(name, || {
                work(self)?;
                let errors = self.page.tab().take_errors()?;
                ensure!(errors.is_empty(), "the page logged {errors:?}");
                Ok(())
            });
            Ok(())
        })?;
        let task_ms: f64 = self.page.value("watch.takeLongestTask()")?;
        let [page_mb, browser_mb] = [memory.page, memory.browser].map(|bytes| bytes.peak / 1e6);
        eprintln!("  {name}: page {page_mb:.0} MB, browser {browser_mb:.0} MB, task {task_ms} ms");
        self.longest_task_ms = self.longest_task_ms.max(task_ms);
        self.peak_bytes = self.peak_bytes.max(memory.page.peak);
        Ok(())
    }

    fn read(&self, size: usize) -> Result<()> {
        let reading = self.project.read(&self.page, Some(WHILE_READING))?;
        self.add(Figure::time("Drop to files listed", reading.listed));
        self.add(Figure::time("Drop to first group", reading.first_group));
        self.add(Figure::time("Drop to all read", reading.read));
        self.add(Figure::time("Drop to hierarchy", reading.grouped));
        let share = reading.first_group / reading.read;
        let share = Figure::new("First group, as a share of reading", Unit::Share, share);
        self.add(share.target((size >= LARGE).then_some(Target::AtMost(0.05))));
        if let Some(worst) = self.page.take_waits()?.into_iter().reduce(f64::max) {
            self.add(Figure::time("Key to next group in reading, worst", worst));
        }
        Ok(())
    }

    fn turn_tuning_off(&self) -> Result<()> {
        self.page.click("Model")?;
        self.page
            .tab()
            .select("main.model")?
            .eval("element.querySelector('.tuning :checked')?.click()")?;
        self.page.click("Label")?;
        self.page.tiles().map(drop)
    }

    fn cut(&self) -> Result<()> {
        self.page.click("Label regions")?;
        self.page.click("MobileNetV4")?;
        let is_done = "watch.find('.switch[aria-pressed=true]').innerText === 'Label regions' \
            && !watch.find('[aria-label^=Reading]') && watch.showsGroup()";
        let ms = self.page.time(|| self.page.click("Cut "), is_done)?;
        self.add(Figure::time("Cut to hierarchy", ms));
        Ok(())
    }

    fn answer(&self) -> Result<()> {
        for (pause, count) in PACES {
            (0..count).try_for_each(|_| self.page.answer(pause))?;
            let waits = self.page.take_waits()?;
            let work = |which| format!("Key to next group after {pause:?}, {which}");
            self.add(Figure::time(work("median"), percentile(&waits, 0.5)));
            let slow = Figure::time(work("95th percentile"), percentile(&waits, 0.95));
            self.add(slow.target(Target::AtMost(50.0)));
        }
        Ok(())
    }

    fn undo(&self) -> Result<()> {
        let changed = format!("watch.showsGroup({})", serde_json::json!(self.page.tiles()?));
        let ms = self.page.time(|| self.page.tab().press("Control+z"), &changed)?;
        self.add(Figure::time("Undo", ms));
        Ok(())
    }

    fn merge(&self) -> Result<()> {
        let tab = self.page.tab();
        tab.select(".tree .pick")?.eval("element.focus()")?;
        tab.press("F2")?;
        tab.select("[aria-label='Merge into']")?.eval("element.focus()")?;
        tab.press("ArrowDown")?;
        let ms = self.page.time(|| self.page.click("Merge"), "!watch.find('dialog[open]')")?;
        self.add(Figure::time("Merge labels", ms));
        Ok(())
    }

    fn look_at(&self, view: &str, tiles: &str) -> Result<()> {
        let ms = self.page.time(|| self.page.click(view), &format!("watch.shows('{tiles}')"))?;
        self.add(Figure::time(format!("{view}, to all pictures shown"), ms));
        Ok(())
    }

    fn import(&self) -> Result<()> {
        let [preview, apply] = self.page.import_classes(&self.project.images())?;
        self.add(Figure::time("Import a CSV of all, to its preview", preview));
        self.add(Figure::time("Import a CSV of all, applying it", apply));
        Ok(())
    }

    fn export(&self, format: &str) -> Result<()> {
        let (ms, file) = self.page.export(format)?;
        self.add(Figure::time(format!("Export {format}"), ms));
        if format == "Features" {
            fs::write(self.project.features(), file.bytes)?;
        }
        Ok(())
    }
}
