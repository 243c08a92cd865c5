//! SLIC in wasm, against scikit-image's native code.

use std::ffi::OsStr;

use anyhow::Result;
use coppice::vision::DEFAULT_REGIONS;

use crate::lab::Lab;
use crate::peers::Python;
use crate::report::{Figure, Target, medians};
use crate::{Bench, pictures};

const MOST_IMAGES: usize = 40;

pub fn run(bench: &Bench) -> Result<()> {
    let (lab, python) = (Lab::new(bench)?, Python::set_up()?);
    let files = pictures::list(&pictures::images(bench)?)?;
    let (files, regions) = (pictures::spread(&files, MOST_IMAGES), DEFAULT_REGIONS.to_string());
    let mut arguments = vec![OsStr::new(&regions)];
    arguments.extend(files.iter().map(|file| file.as_os_str()));
    let visit = lab.visit()?;
    visit.pick(&files)?;
    let [ours, peer] = medians(bench.options.rounds, || {
        let ours = visit.value(&format!("ours('slic', files(), {regions})"))?;
        Ok([ours, python.run("time_slic.py", &arguments)?.parse()?])
    })?;
    let figure = Figure::time(format!("SLIC, {regions} regions an image"), ours);
    bench.report.add(figure.against("scikit-image", peer).target(Target::Ratio(1.0)));
    Ok(())
}
