//! How much memory it takes to download a training set of 2 GB.

use std::fs;

use anyhow::{Result, ensure};
use coppice_browser::{Server, site_folder};

use crate::page::{self, Page};
use crate::report::{Figure, Unit};
use crate::{Bench, memory, pictures};

const BYTES: usize = 2_000_000_000;

pub fn run(bench: &Bench) -> Result<()> {
    let (folder, photos) = (bench.scratch("zip")?.join("photos"), pictures::photos(bench)?);
    let mut written = 0;
    for (number, photo) in photos.iter().cycle().enumerate() {
        // Bytes after the end of a picture make it another file.
        let bytes = [fs::read(photo)?, number.to_le_bytes().into()].concat();
        let class = folder.join(format!("camera-{}", number % photos.len()));
        fs::create_dir_all(&class)?;
        fs::write(class.join(format!("{number}.jpg")), &bytes)?;
        written += bytes.len();
        if written >= BYTES {
            break;
        }
    }

    let (server, browser) = (Server::new(site_folder())?, page::launch()?);
    let page = Page::open(&browser, &server.url())?;
    let (reading, memory) = memory::during(|| page.read(&folder, None))?;
    let count = pictures::list(&folder)?.len();
    bench.report.add(Figure::time(format!("Drop to hierarchy, {count} photos"), reading.grouped));
    bench.report.add(Figure::new("Peak memory while reading", Unit::Bytes, memory.page.peak));

    page.import_classes(&folder)?;
    let ((ms, archive), memory) = memory::during(|| page.export("Class folders"))?;
    ensure!(archive.bytes.len() >= BYTES, "the archive has {} bytes", archive.bytes.len());
    bench.report.add(Figure::time("ZIP of 2 GB", ms));
    for (part, bytes) in [("page and workers", memory.page), ("browser process", memory.browser)] {
        let work = format!("Growth in memory, {part}");
        bench.report.add(Figure::new(work, Unit::Bytes, bytes.growth));
    }
    Ok(fs::remove_dir_all(folder)?)
}
