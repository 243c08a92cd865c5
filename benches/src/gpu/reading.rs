//! What a person waits for in the page, with the GPU and without it.

use std::time::Instant;

use anyhow::Result;
use coppice_browser::{Browser, Graphics, Server, site_folder};

use crate::page::Page;
use crate::report::{Figure, Target, Unit};
use crate::{Bench, pictures};

const ON_THE_GPU: &str = "watch.find('[role=progressbar][aria-valuetext*=GPU]')";

pub fn run(bench: &Bench) -> Result<()> {
    let (folder, count) =
        (bench.scratch("images")?, *bench.options.sizes.iter().max().unwrap_or(&0));
    pictures::multiply(bench, &folder, count)?;
    let visit = |graphics| {
        let (server, browser) = (Server::new(site_folder())?, Browser::with_graphics(graphics)?);
        let page = Page::open(&browser, &server.url())?;
        let ms = page.read(&folder, None)?.read;
        anyhow::Ok((ms, page, server, browser))
    };
    let (without, ..) = visit(Graphics::None)?;
    let (with, page, server, _browser) = visit(Graphics::Hardware)?;
    let figure = Figure::time(format!("Reading {count} images with MobileNetV4"), with);
    bench.report.add(figure.against("without the GPU", without));
    let fetched = Figure::new("First visit", Unit::Bytes, server.bytes_served() as f64);
    bench.report.add(fetched.target(Target::AtMost(8e6)));

    let tab = page.tab();
    let time = |work: &str, button: &str, bar: &str| {
        let began = Instant::now();
        page.click(button)?;
        tab.wait_until(ON_THE_GPU)?;
        let joined = Figure::time(format!("{work}: until the GPU joins"), ms_since(began));
        tab.wait_until(&format!("!watch.find('[aria-label=\"{bar}\"]')"))?;
        bench
            .report
            .add(Figure::time(format!("{work} of {count} images, grouped"), ms_since(began)));
        bench.report.add(joined);
        anyhow::Ok(())
    };
    time("The closer look", "Look closer", "Looking closer")?;
    tab.select("[aria-label=Settings]")?.click()?;
    time("DINOv2's features", "DINOv2", "Reading images")
}

fn ms_since(began: Instant) -> f64 {
    began.elapsed().as_secs_f64() * 1e3
}
