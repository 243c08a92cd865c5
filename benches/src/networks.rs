//! A network's forward pass on one thread, against onnxruntime-web.

use std::fs;

use anyhow::{Result, ensure};
use coppice::vision::{pack_dinov2, pack_mobilenet, pack_siglip};
use ndarray::Array1;

use crate::lab::{Lab, Visit};
use crate::report::{Figure, Target, medians};
use crate::{Bench, peers};

/// Short turns are cheap, and more of them make a steadier median.
const TURNS_PER_ROUND: u32 = 5;
/// Our weights are rounded to `f16`, and the peer's are not.
const F32_TOLERANCE: f32 = 0.03;
/// SigLIP's are rounded to about six bits.
const SIGLIP_TOLERANCE: f32 = 0.07;
/// Rounding to eight bits moves the peer's own outputs a long way.
const INT8_TOLERANCE: f32 = 0.5;

pub fn mobilenet(bench: &Bench) -> Result<()> {
    let (lab, weights) = (Lab::new(bench)?, peers::setting("COPPICE_MOBILENET")?);
    fs::write(lab.folder.join("weights"), pack_mobilenet(&fs::read(&weights)?)?)?;
    peers::add_onnx_runtime(&lab.folder)?;
    peers::add_model(&lab.folder, "mobilenet", &weights)?;
    let visit = lab.visit()?;
    let output: Vec<f32> = visit.value("ours('load', 'Network')")?;
    load_peer(&visit, "peer", "mobilenet", &output, F32_TOLERANCE)?;
    let [ours, peer] = passes(bench, &visit, ["ours", "peer"], 20)?;
    let figure = Figure::time("MobileNetV4, 224 px, one thread", ours);
    bench.report.add(figure.against("onnxruntime-web", peer).target(Target::Ratio(2.0)));
    Ok(())
}

pub fn dinov2(bench: &Bench) -> Result<()> {
    let (lab, weights) = (Lab::new(bench)?, peers::setting("COPPICE_DINOV2")?);
    fs::write(lab.folder.join("weights"), pack_dinov2(&fs::read(&weights)?)?)?;
    peers::add_onnx_runtime(&lab.folder)?;
    peers::add_model(&lab.folder, "dinov2", &weights)?;
    peers::add_model(&lab.folder, "dinov2-int8", &weights)?;
    let visit = lab.visit()?;
    let output: Vec<f32> = visit.value("ours('load', 'Dinov2')")?;
    load_peer(&visit, "full", "dinov2", &output, F32_TOLERANCE)?;
    load_peer(&visit, "int8", "dinov2-int8", &output, INT8_TOLERANCE)?;
    let [ours, full, int8] = passes(bench, &visit, ["ours", "full", "int8"], 1)?;
    let figure = || Figure::time("DINOv2-S, 224 px, one thread", ours);
    bench.report.add(figure().against("onnxruntime-web", full).target(Target::Ratio(1.5)));
    bench.report.add(figure().against("onnxruntime-web int8", int8).target(Target::Ratio(1.0)));
    Ok(())
}

pub fn siglip(bench: &Bench) -> Result<()> {
    let (lab, weights) = (Lab::new(bench)?, peers::setting("COPPICE_SIGLIP")?);
    fs::write(lab.folder.join("weights"), pack_siglip(&fs::read(&weights)?)?)?;
    peers::add_onnx_runtime(&lab.folder)?;
    peers::add_model(&lab.folder, "siglip", &weights)?;
    peers::add_model(&lab.folder, "siglip-int8", &weights)?;
    let visit = lab.visit()?;
    let output: Vec<f32> = visit.value("ours('load', 'Siglip')")?;
    load_peer(&visit, "full", "siglip", &output, SIGLIP_TOLERANCE)?;
    // The pooled output suffers more from the peer's rounding than DINOv2's tokens do.
    load_peer(&visit, "int8", "siglip-int8", &output, 2.0 * INT8_TOLERANCE)?;
    let [ours, full, int8] = passes(bench, &visit, ["ours", "full", "int8"], 1)?;
    let figure = || Figure::time("SigLIP's image tower, 224 px, one thread", ours);
    bench.report.add(figure().against("onnxruntime-web", full).target(Target::Ratio(2.0)));
    bench.report.add(figure().against("onnxruntime-web int8", int8).target(Target::Ratio(1.0)));
    Ok(())
}

/// Starts a peer on a model, and checks that it computes what we do.
fn load_peer(visit: &Visit, name: &str, model: &str, ours: &[f32], tolerance: f32) -> Result<()> {
    visit.start_peer(name)?;
    let theirs = Array1::<f32>::from_vec(visit.value(&format!("{name}('load', '{model}.onnx')"))?);
    ensure!(theirs.len() == ours.len(), "{model} gives {} values", theirs.len());
    let error = ((&theirs - &ndarray::aview1(ours)).pow2().sum() / theirs.pow2().sum()).sqrt();
    eprintln!("{model}: the outputs differ by {:.2}%", error * 100.0);
    ensure!(error < tolerance, "{model} does not compute what we do");
    Ok(())
}

/// Milliseconds a pass for each side, after a turn in which the browser optimises its code.
fn passes<const N: usize>(
    bench: &Bench,
    visit: &Visit,
    sides: [&str; N],
    passes: u32,
) -> Result<[f64; N]> {
    let turn = || {
        let mut times = [0.0; N];
        for (time, side) in times.iter_mut().zip(sides) {
            *time = visit.value(&format!("{side}('forward', {passes})"))?;
        }
        Ok(times)
    };
    turn()?;
    medians(TURNS_PER_ROUND * bench.options.rounds, turn)
}
