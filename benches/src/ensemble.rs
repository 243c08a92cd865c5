//! How long the ontological ensemble takes to train and predict, beside reading the same images.

use anyhow::Result;

use crate::Bench;
use crate::project::Project;
use crate::report::{Figure, Target};

/// The most that the ensemble learns from.
const IMAGES: usize = 2_000;

pub fn run(bench: &Bench) -> Result<()> {
    let project = Project::unread(bench, IMAGES)?;
    let (_browser, page) = project.open()?;
    let reading = page.read(&project.images(), None)?.grouped;
    page.import_classes(&project.images())?;
    page.click("Model")?;
    let training = page.time(|| page.click("Train"), "watch.mark('Train again')")?;
    bench.report.add(Figure::time("Drop to hierarchy", reading));
    let work = Figure::time("Training on all of them", training);
    bench.report.add(work.target(Target::AtMost(2.0 * reading)));
    Ok(())
}
