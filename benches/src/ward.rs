//! Exact Ward on two workers, against kodama, on features that the page itself computed.

use std::fs;
use std::io::BufRead;

use anyhow::{Context, Result, ensure};
use coppice::math::Reduction;
use ndarray::{Array2, Axis, s};
use serde::Deserialize;

use crate::lab::Lab;
use crate::project::Project;
use crate::report::{Figure, Target, Unit, medians};
use crate::{Bench, Options, memory};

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

/// The first images of a project, which are a random sample. One that `scale` has read will do.
fn points(bench: &Bench) -> Result<Array2<f32>> {
    let Options { sizes, points, .. } = &bench.options;
    let project =
        Project::of_size(bench, sizes.iter().fold(*points, |most, &size| size.max(most)))?;
    if !project.features().exists() {
        let (_browser, page) = project.open()?;
        if !project.is_read() {
            project.read(&page, None)?;
        }
        fs::write(project.features(), page.export("Features")?.1.bytes)?;
    }
    let features =
        read_npy(&fs::read(project.features())?).context("the features are no matrix")?;
    let features = features.slice(s![..features.nrows().min(*points), ..]);
    let sample = features.select(Axis(0), &Reduction::sample_rows(features.nrows()));
    Ok(Reduction::fit(sample.view()).apply(features))
}

/// A matrix as the page exports it: ten bytes, a line that holds its shape, and then `f32` values.
fn read_npy(file: &[u8]) -> Option<Array2<f32>> {
    let mut values = file.get(10..)?;
    let mut header = String::new();
    values.read_line(&mut header).ok()?;
    let (rows, width) = header.split(['(', ')']).nth(1)?.split_once(", ")?;
    let shape = (rows.parse().ok()?, width.parse().ok()?);
    Array2::from_shape_vec(shape, bytemuck::pod_collect_to_vec(values)).ok()
}
