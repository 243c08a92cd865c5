//! The networks on a GPU: in a browser beside onnxruntime-web, through the page, or natively.

mod native;
mod networks;
mod reading;

use std::fs;
use std::io::Read;

use anyhow::{Context, Result, ensure};
use coppice::gpu::{SIDE, square};
use coppice::vision::{Network, Picture};
use coppice_browser::{Drawn, site_folder};
use flate2::read::GzDecoder;
use ndarray::aview1;
use serde::Deserialize;
use serde_json::Value;

use crate::report::Target;
use crate::{Bench, pictures};

const NETWORKS: [Network; 3] = [Network::MobileNet, Network::Dinov2, Network::Siglip];
/// Between the GPU's features and the processor's.
const LEAST_COSINE: f32 = 0.999;

pub fn run(bench: &Bench) -> Result<()> {
    if bench.options.native {
        return native::run(bench);
    }
    let is_software = networks::run(bench)?;
    // The page refuses a software adapter.
    if is_software { Ok(()) } else { reading::run(bench) }
}

/// The name of the network's published weights, and of its peer's model.
fn short_name(network: Network) -> &'static str {
    network.traits().weights.expect("it has weights")
}

/// The weights as the built site has them, which is all that another machine needs.
fn packed(network: Network) -> Result<Vec<u8>> {
    let site = site_folder();
    let page = fs::read_to_string(site.join("index.html")).context("the built site is missing")?;
    let (_, manifest) = page.split_once(r#"id="assets">"#).context("the page has no manifest")?;
    let manifest = Value::deserialize(&mut serde_json::Deserializer::from_str(manifest))?;
    let mut packed = Vec::new();
    for part in Vec::<String>::deserialize(&manifest["weights"][short_name(network)])? {
        GzDecoder::new(fs::File::open(site.join(part))?).read_to_end(&mut packed)?;
    }
    Ok(packed)
}

/// The targets are for the transformers on a real GPU.
fn target(network: Network, is_software: bool, ratio: f64) -> Option<Target> {
    (network != Network::MobileNet && !is_software).then_some(Target::Ratio(ratio))
}

/// What a figure is called. It never passes a software adapter off as a GPU.
fn title(network: Network, adapter: &str, is_software: bool, batch: usize) -> String {
    let kind = if is_software { "the software adapter " } else { "" };
    format!("{}, an image of {batch} on {kind}{adapter}", network.traits().title)
}

/// So many of the user's images, or else of drawn ones, as a network takes them.
fn squares(bench: &Bench, count: usize) -> Result<Vec<Picture>> {
    let images = match &bench.options.images {
        Some(folder) => pictures::spread(&pictures::list(folder)?, count)
            .into_iter()
            .map(|file| Ok(image::open(file)?.into_rgb8()))
            .collect::<Result<_>>()?,
        None => Vec::from_iter(
            (0..count)
                .map(|number| Drawn::picture(number % 6, number as u32, SIDE as u32, SIDE as u32)),
        ),
    };
    let picture =
        |image: &image::RgbImage| Picture::new(image.width(), image.height(), image.to_vec());
    Ok(images.iter().map(|image| square(&picture(image))).collect())
}

/// Fails unless each row of `found` points the way that `expected` does.
fn check(what: &str, found: &[Vec<f32>], expected: &[Vec<f32>], least: f32) -> Result<()> {
    ensure!(found.len() == expected.len(), "{what} gave {} rows", found.len());
    let cosine = |(a, b): (&Vec<f32>, &Vec<f32>)| {
        let (a, b) = (aview1(a), aview1(b));
        a.dot(&b) / (a.dot(&a) * b.dot(&b)).sqrt()
    };
    let cosines = Vec::from_iter(found.iter().zip(expected).map(cosine));
    let lowest = cosines.iter().copied().fold(1.0, f32::min);
    eprintln!(
        "{what}: the lowest cosine to the processor's is {lowest:.5} in {} images",
        found.len()
    );
    ensure!(
        cosines.iter().all(|&cosine| cosine >= least),
        "{what} does not compute what the processor does"
    );
    Ok(())
}
