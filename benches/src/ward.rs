//! Exact Ward on two workers, against kodama, on features that the page itself computed.

use std::fs;

use anyhow::{Result, ensure};
use coppice::math::Reduction;
use ndarray::{Array2, ArrayView2, Axis};
use serde::Deserialize;

use crate::lab::Lab;
use crate::project::Project;
use crate::report::{Figure, Target, Unit, medians};
use crate::{Bench, memory};

/// The width of MobileNetV4's features.
const FEATURES: usize = 1280;

#[derive(Deserialize)]
struct Run {
    ms: f64,
    /// The sum of the merges' heights.
    heights: f64,
}

pub fn run(bench: &Bench) -> Result<()> {
    let (points, lab) = (points(bench)?, Lab::new(bench)?);
    let (count, width) = points.dim();
    let values = points.as_slice().expect("standard layout");
    fs::write(lab.folder.join("points"), bytemuck::cast_slice(values))?;

    // A browser for each turn, since wasm never gives memory back.
    let turn = |job: &str| {
        let visit = lab.visit()?;
        visit.value::<()>(&format!("ours('takePoints', {width}, await probe.siteWorker())"))?;
        let (run, memory) = memory::during(|| visit.value::<Run>(&format!("ours('{job}')")))?;
        anyhow::Ok((visit, run, memory.page.growth))
    };
    let [ms, bytes, change_ms, peer_ms, peer_bytes] = medians(bench.options.rounds, || {
        let (visit, ours, bytes) = turn("ward")?;
        let change_ms = visit.value("ours('structuralChange')")?;
        drop(visit);
        let (_, peer, peer_bytes) = turn("kodama")?;
        ensure!((ours.heights / peer.heights - 1.0).abs() < 1e-4, "the two hierarchies differ");
        Ok([ours.ms, bytes, change_ms, peer.ms, peer_bytes])
    })?;

    let time = Figure::time(format!("Ward, {count} × {width}, two workers"), ms);
    bench.report.add(time.against("kodama", peer_ms).target(Target::Ratio(4.0)));
    let memory = Figure::new("Growth in memory, all workers", Unit::Bytes, bytes);
    bench.report.add(memory.against("kodama", peer_bytes).target(Target::Ratio(8.0)));
    let change = Figure::time("Structural change of every group", change_ms);
    bench.report.add(change.against("our Ward", ms).target(Target::Ratio(1.0)));
    Ok(())
}

fn points(bench: &Bench) -> Result<Array2<f32>> {
    let project = Project::of_size(bench, bench.options.points)?;
    if !project.features().exists() {
        let (_browser, page) = project.open()?;
        if !project.is_read() {
            page.read(&project.images(), None)?;
            project.note_read()?;
        }
        fs::write(project.features(), page.export("Features")?.1.bytes)?;
    }
    let file = fs::read(project.features())?;
    // The header of a `.npy` file is one line.
    let header = file.iter().skip(10).take_while(|&&byte| byte != b'\n').count() + 11;
    let values: Vec<f32> = bytemuck::pod_collect_to_vec(&file[header..]);
    let features = ArrayView2::from_shape((values.len() / FEATURES, FEATURES), &values)?;
    let sample = features.select(Axis(0), &Reduction::sample_rows(features.nrows()));
    Ok(Reduction::fit(sample.view()).apply(features))
}
