//! Each network in Chromium: on WebGPU, against onnxruntime-web and against our own workers.

use std::fs;

use anyhow::{Context, Result};
use coppice::vision::{Network, Picture};
use coppice_browser::{Browser, Graphics};
use serde::Deserialize;

use super::{LEAST_COSINE, NETWORKS, check, packed, short_name, squares, target, title};
use crate::lab::{Lab, Visit};
use crate::report::{Figure, medians};
use crate::{Bench, peers};

const PICTURES: usize = 64;
const PEER_BATCHES: [usize; 4] = [1, 16, 32, 64];
/// Our weights are rounded, and the peer's are not.
const LEAST_PEER_COSINE: f32 = 0.99;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Adapter {
    name: String,
    is_software: bool,
    has_halves: bool,
}

/// Tells whether the adapter was a software one.
pub fn run(bench: &Bench) -> Result<bool> {
    let lab = Lab::new(bench)?;
    peers::add_onnx_runtime(&lab.folder)?;
    let visit = |graphics| lab.visit_in(Browser::with_graphics(graphics)?);
    let find = |graphics| {
        let adapter: Option<Adapter> = visit(graphics)?.value("adapter()")?;
        anyhow::Ok(adapter.map(|adapter| (graphics, adapter)))
    };
    let (graphics, adapter) = match find(Graphics::Hardware)? {
        Some(found) => found,
        None => find(Graphics::Software)?.context("Chromium has no WebGPU")?,
    };
    eprintln!("{}, half floats: {}", adapter.name, adapter.has_halves);
    let pictures = squares(bench, if adapter.is_software { 1 } else { PICTURES })?;
    fs::write(
        lab.folder.join("pixels"),
        Vec::from_iter(pictures.iter().map(Picture::rgb)).concat(),
    )?;
    for network in NETWORKS {
        let measure = || compare(bench, &lab, &visit(graphics)?, &adapter, network);
        bench.report.attempt(network.traits().title, measure);
    }
    Ok(adapter.is_software)
}

fn compare(
    bench: &Bench,
    lab: &Lab,
    visit: &Visit,
    adapter: &Adapter,
    network: Network,
) -> Result<()> {
    let (is_software, name) = (adapter.is_software, network.traits().title);
    fs::write(lab.folder.join("weights"), packed(network)?)?;
    let (expected, processor, workers): (Vec<Vec<f32>>, f64, usize) =
        visit.value(&format!("onAllCores('{network:?}')"))?;
    let (start_up, batch): (f64, usize) =
        visit.value(&format!("ours('openGpu', '{network:?}')"))?;
    check(name, &visit.value::<Vec<_>>("ours('describeOnGpu')")?, &expected, LEAST_COSINE)?;

    let (model, peer_batch) = best_peer(lab, visit, adapter, network, &expected)?;
    let (rounds, least_ms) = if is_software { (1, 0) } else { (bench.options.rounds, 500) };
    let [ours, peer] = medians(rounds, || {
        let ours = visit.value(&format!("ours('timeGpu', {least_ms})"))?;
        Ok([ours, visit.value(&format!("peer('time', '{model}', {peer_batch}, {least_ms})"))?])
    })?;
    let figure = || Figure::time(title(network, &adapter.name, is_software, batch), ours);
    let beside_peer = figure().against(format!("onnxruntime-web, {peer_batch} of {model}"), peer);
    bench.report.add(beside_peer.target(target(network, is_software, 2.0)));
    let beside_cores = figure().against(format!("on {workers} workers"), processor);
    bench.report.add(beside_cores.target(target(network, is_software, 10.0)));
    bench.report.add(Figure::time(format!("{name}: uploading, compiling and the trial"), start_up));
    Ok(())
}

/// The fastest of the peer's models and batches that computes what we do.
fn best_peer(
    lab: &Lab,
    visit: &Visit,
    adapter: &Adapter,
    network: Network,
    expected: &[Vec<f32>],
) -> Result<(String, usize)> {
    let name = short_name(network);
    let weights = peers::setting(&format!("COPPICE_{}", name.to_uppercase()))?;
    let has_choice = network != Network::MobileNet && !adapter.is_software;
    let forms = if has_choice { &["gpu", "gpu-unfused"][..] } else { &["gpu"] };
    let precisions = if adapter.has_halves { &["", "-f16"][..] } else { &[""] };
    visit.start_worker("peer", "gpu-peer.js")?;
    let mut timed = Vec::new();
    for model in
        forms.iter().flat_map(|form| precisions.iter().map(move |it| format!("{name}-{form}{it}")))
    {
        peers::add_model(&lab.folder, &model, &weights)?;
        let found = visit.value::<Vec<_>>(&format!("peer('load', '{model}')"));
        if let Err(error) =
            found.and_then(|found| check(&model, &found, &expected[..1], LEAST_PEER_COSINE))
        {
            eprintln!("{model} is left out: {error:#}");
        } else if adapter.is_software {
            return Ok((model, 1));
        } else {
            for batch in PEER_BATCHES {
                visit.value::<f64>(&format!("peer('time', '{model}', {batch}, 0)"))?;
                let ms: f64 = visit.value(&format!("peer('time', '{model}', {batch}, 200)"))?;
                eprintln!("{model}, {batch} at once: {ms:.2} ms an image");
                timed.push((ms, model.clone(), batch));
            }
        }
    }
    let best = timed.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, model, batch)| (model, batch)).context("no model of the peer's agrees")
}
