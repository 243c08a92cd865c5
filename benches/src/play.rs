//! The quick annotator at work on the real page, with a reload off the network before the export.

use std::time::Duration;

use anyhow::{Context, Result};
use coppice_browser::{Server, site_folder};
use serde_json::Value;

use crate::Bench;
use crate::page::{self, Page};
use crate::pictures::{self, class_of};
use crate::report::{Figure, Unit};

/// A quick person's look at a group.
const PAUSE: Duration = Duration::from_secs(1);

pub fn run(bench: &Bench) -> Result<()> {
    let (server, browser) = (Server::new(site_folder())?, page::launch()?);
    let (page, answers) = (Page::open(&browser, &server.url())?, bench.options.answers);
    page.read(&pictures::images(bench)?, None)?;
    (0..answers).try_for_each(|_| page.answer(PAUSE))?;
    page.app.wait_saved()?;
    server.set_online(false);
    page.app.reload()?;

    let export = page.app.export_json()?;
    let images = export["images"].as_array().context("the export lists no images")?;
    let share_right = |label_of: fn(&Value) -> Option<&str>| {
        let right = images.iter().filter(|it| label_of(it) == it["path"].as_str().map(class_of));
        right.count() as f64 / images.len() as f64
    };
    let labels = share_right(|image| image["label"].as_str());
    let either =
        share_right(|image| image["label"].as_str().or(image["prediction"]["label"].as_str()));
    for (kind, share) in [("label", labels), ("label or prediction", either)] {
        let work = format!("Right {kind} after {answers} answers");
        bench.report.add(Figure::new(work, Unit::Share, share));
    }
    Ok(())
}
