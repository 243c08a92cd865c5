//! From a camera's JPEG to its preview and the network's input, against `createImageBitmap`.

use anyhow::Result;

use crate::lab::Lab;
use crate::report::{Figure, Target, Unit, medians};
use crate::{Bench, pictures};

const MOST_PHOTOS: usize = 6;
const TURNS_PER_ROUND: u32 = 5;

pub fn run(bench: &Bench) -> Result<()> {
    let lab = Lab::new(bench)?;
    let visit = lab.visit()?;
    visit.pick(&pictures::spread(&pictures::photos(bench)?, MOST_PHOTOS))?;
    visit.start_peer("peer")?;
    let [our_fidelity, peer_fidelity] = visit.value("comparePhotos(peer)")?;
    let [ours, peer] = medians(TURNS_PER_ROUND * bench.options.rounds, || {
        Ok([
            visit.value("ours('readPhotos', files())")?,
            visit.value("peer('readPhotos', photos)")?,
        ])
    })?;
    let time = Figure::time("Photo to preview and network input", ours);
    bench.report.add(time.against("createImageBitmap", peer).target(Target::Ratio(2.0)));
    let fidelity = Figure::new("Worst input's PSNR to a full decode", Unit::Decibels, our_fidelity);
    bench.report.add(fidelity.against("createImageBitmap", peer_fidelity));
    Ok(())
}
