//! From a drop to the finished hierarchy with everything stored, against a loop that only decodes
//! and runs the network. The loop's files are listed, and its workers ready, before its time starts.

use anyhow::Result;
use coppice_browser::{Server, site_folder};

use crate::lab::Lab;
use crate::page::{self, Page};
use crate::report::{Figure, Target, Unit, medians};
use crate::{Bench, memory, peers, pictures};

pub fn run(bench: &Bench) -> Result<()> {
    let (lab, folder) = (Lab::new(bench)?, pictures::images(bench)?);
    let files = pictures::list(&folder)?;
    peers::add_onnx_runtime(&lab.folder)?;
    peers::add_model(&lab.folder, "mobilenet", &peers::setting("COPPICE_MOBILENET")?)?;

    let [ours, peer, first_group, peak, fetched] = medians(bench.options.rounds, || {
        let (server, browser) = (Server::new(site_folder())?, page::launch()?);
        let page = Page::open(&browser, &server.url())?;
        let (reading, memory) = memory::during(|| page.read(&folder, None))?;
        drop(browser);
        let visit = lab.visit()?;
        visit.pick(&files)?;
        let (peer, fetched) = (visit.value("bareLoop()")?, server.bytes_served() as f64);
        Ok([reading.grouped, peer, reading.first_group, memory.page.peak, fetched])
    })?;

    let whole = Figure::time(format!("Drop to hierarchy, {} images", files.len()), ours);
    bench.report.add(whole.against("bare loop", peer).target(Target::Ratio(1.3)));
    bench.report.add(Figure::time("Drop to first group", first_group));
    bench.report.add(Figure::new("Peak memory", Unit::Bytes, peak).target(Target::AtMost(1e9)));
    bench.report.add(Figure::new("First visit", Unit::Bytes, fetched).target(Target::AtMost(8e6)));
    Ok(())
}
