//! Both wasm builds of the numeric code, run in Chromium, against results from outside wasm.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use anyhow::Context;
use coppice::vision::{
    Extractor, Network, Picture, pack_dinov2, pack_mobilenet, pack_siglip, pack_siglip_text,
};
use coppice_browser::{Browser, Engine, Graphics, Result, Server, Tab};
use ndarray::{Array2, ArrayView1, aview1};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::json;
use tempfile::TempDir;

const PAGE: &str =
    r#"<!doctype html><link rel="icon" href="data:,"><script src="probe.js"></script>"#;
const MOBILENET_OUTPUT: &str = include_str!("../../../src/vision/mobilenet/pytorch-output.json");
const DINOV2_OUTPUT: &str = include_str!("../../../src/vision/dinov2/pytorch-output.json");
const SIGLIP_OUTPUTS: &str = include_str!("../../../src/vision/siglip/pytorch-output.json");

#[test]
#[ignore = "needs COPPICE_PROBE and the weights, which `cargo xtask test` sets"]
fn the_plain_build_computes_what_native_code_does() -> Result<()> {
    check_build("plain")
}

#[test]
#[ignore = "needs COPPICE_PROBE and the weights, which `cargo xtask test` sets"]
fn the_relaxed_build_computes_what_native_code_does() -> Result<()> {
    check_build("relaxed")
}

/// The native tests have the awkward shapes. This has the browser's own compiler read the kernels.
#[test]
#[ignore = "needs COPPICE_PROBE and the weights, which `cargo xtask test` sets"]
fn a_transformer_passes_its_trial_on_the_browsers_webgpu() -> Result<()> {
    let site = site_with_probe("relaxed")?;
    fs::write(site.path().join("weights"), pack_dinov2(&fs::read(setting("COPPICE_DINOV2")?)?)?)?;
    let (server, browser) = (Server::new(&site)?, Browser::with_graphics(Graphics::Software)?);
    let mut tab = browser.new_tab()?;
    tab.set_patience(Duration::from_secs(600));
    tab.goto(&server.url())?;
    let batch = tab.eval(
        "(async () => {
            await wasm_bindgen();
            const weights = await (await fetch('weights')).bytes();
            const trial = new wasm_bindgen.OnProcessor('Dinov2', weights).trial();
            return (await wasm_bindgen.OnGpu.open(weights, trial)).batch();
        })()",
    )?;
    assert_eq!(batch, 1, "a slow device gets one picture at a time");
    Ok(())
}

fn setting(name: &str) -> Result<OsString> {
    env::var_os(name).with_context(|| format!("{name} is not set"))
}

fn site_with_probe(build: &str) -> Result<TempDir> {
    let (probe, site) = (setting("COPPICE_PROBE")?, TempDir::new()?);
    for file in ["probe.js", "probe_bg.wasm"] {
        fs::copy(Path::new(&probe).join(build).join(file), site.path().join(file))?;
    }
    fs::write(site.path().join("index.html"), PAGE)?;
    Ok(site)
}

fn check_build(build: &str) -> Result<()> {
    let site = site_with_probe(build)?;
    let mobilenet = pack_mobilenet(&fs::read(setting("COPPICE_MOBILENET")?)?)?;
    fs::write(site.path().join("Network"), mobilenet)?;
    fs::write(site.path().join("Dinov2"), pack_dinov2(&fs::read(setting("COPPICE_DINOV2")?)?)?)?;
    let siglip = fs::read(setting("COPPICE_SIGLIP")?)?;
    fs::write(site.path().join("Siglip"), pack_siglip(&siglip)?)?;
    let text_tower = pack_siglip_text(&siglip, &fs::read(setting("COPPICE_SIGLIP_TOKENS")?)?)?;
    fs::write(site.path().join("SiglipText"), text_tower)?;

    let server = Server::new(&site)?;
    let browser = Browser::launch(Engine::Chromium)?;
    let tab = browser.new_tab()?;
    tab.goto(&server.url())?;
    tab.eval("wasm_bindgen().then(() => null)")?;

    products_agree_with_ndarray(&tab)?;
    if build == "plain" {
        multiply_add_is_not_fused(&tab)?;
    }
    neighbours_agree_with_sorting(&tab)?;
    pictures_agree_with_native(&tab)?;
    the_networks_agree_with_pytorch(&tab)
}

/// The value of a JavaScript expression that gives a typed array.
fn numbers(tab: &Tab, expression: &str) -> Result<Vec<f32>> {
    Ok(serde_json::from_value(tab.eval(&format!("Array.from({expression})"))?)?)
}

fn noise(rows: usize, columns: usize) -> Array2<f32> {
    let mut random = Pcg32::seed_from_u64((rows * 1000 + columns) as u64);
    Array2::from_shape_simple_fn((rows, columns), || random.random_range(-1.0..1.0))
}

/// A matrix as the two arguments that the probe takes for it.
fn arguments(matrix: &Array2<f32>) -> String {
    format!("{}, {}", json!(matrix.as_slice()), matrix.ncols())
}

#[track_caller]
fn assert_close(found: &[f32], expected: ArrayView1<f32>, tolerance: f32) {
    assert_eq!(found.len(), expected.len());
    let error = ((&aview1(found) - &expected).pow2().sum() / expected.pow2().sum()).sqrt();
    assert!(error < tolerance, "relative error {error}");
}

fn products_agree_with_ndarray(tab: &Tab) -> Result<()> {
    for (rows, depth, columns) in [(1, 1, 1), (3, 7, 5), (12, 16, 24), (49, 27, 33), (131, 130, 17)]
    {
        let (a, b) = (noise(rows, depth), noise(depth, columns));
        let call = format!("wasm_bindgen.product({}, {})", arguments(&a), arguments(&b));
        assert_close(&numbers(tab, &call)?, a.dot(&b).flatten().view(), 1e-5);
    }
    Ok(())
}

/// Safari rejects a module that has a relaxed multiply-add, which would keep this last bit.
fn multiply_add_is_not_fused(tab: &Tab) -> Result<()> {
    let call = "wasm_bindgen.product([1, 4097], 2, [-(4097 ** 2 - 1), 4097], 1)";
    assert_eq!(numbers(tab, call)?, [0.0]);
    Ok(())
}

fn neighbours_agree_with_sorting(tab: &Tab) -> Result<()> {
    // Whole numbers: exact distances, and many ties.
    let points = (noise(300, 19) * 3.0).round();
    let expected = (0..300).flat_map(|query| {
        let distance = |other| (&points.row(query) - &points.row(other)).pow2().sum() as u32;
        let mut others: Vec<usize> = (0..300).filter(|&other| other != query).collect();
        others.sort_by_cached_key(|&other| distance(other));
        others.into_iter().take(5).map(|other| other as f32)
    });
    let found = numbers(tab, &format!("wasm_bindgen.neighbours({}, 5)", arguments(&points)))?;
    assert_eq!(found, expected.collect::<Vec<_>>());
    Ok(())
}

fn pictures_agree_with_native(tab: &Tab) -> Result<()> {
    // Saturated noise makes the filter overshoot at both ends of the range.
    let rgba: Vec<u8> = noise(97, 131 * 4).iter().map(|value| (value * 900.0) as u8).collect();
    let picture = Picture::from_rgba(131, 97, &rgba);
    tab.eval(&format!("void (window.picture = new wasm_bindgen.Picture(131, 97, {rgba:?}))"))?;
    for (width, height) in [(224, 224), (100, 75), (17, 9), (131, 1)] {
        let found = numbers(tab, &format!("picture.resized({width}, {height})"))?;
        let expected = picture.resized(width, height).to_rgba().into_iter().map(f32::from);
        assert_eq!(found, expected.collect::<Vec<_>>(), "at {width} x {height}");
    }
    let gist = numbers(tab, "new wasm_bindgen.Gist().describe(picture)")?;
    assert_close(
        &gist,
        aview1(
            &Extractor::new(Network::Gist, &mut std::io::empty())
                .expect("it reads no weights")
                .describe(&picture),
        ),
        1e-3,
    );
    Ok(())
}

fn the_networks_agree_with_pytorch(tab: &Tab) -> Result<()> {
    let expected: Vec<f32> = serde_json::from_str(MOBILENET_OUTPUT)?;
    assert_close(&forward(tab, "Network")?, aview1(&expected), 0.03);

    // The class token and the first patch.
    let expected: Vec<f32> = serde_json::from_str(DINOV2_OUTPUT)?;
    assert_close(&forward(tab, "Dinov2")?[..expected.len()], aview1(&expected), 0.01);

    let expected: BTreeMap<String, Vec<f32>> = serde_json::from_str(SIGLIP_OUTPUTS)?;
    assert_close(&forward(tab, "Siglip")?, aview1(&expected["image"]), 0.065);
    let tower = "new wasm_bindgen.SiglipText(await (await fetch('SiglipText')).bytes())";
    let found = numbers(tab, &format!("{tower}.describe('A photo of a fox at night.')"))?;
    let expected = aview1(&expected["text"]);
    assert_close(&found, (&expected / expected.dot(&expected).sqrt()).view(), 0.1);
    Ok(())
}

/// `class` names the probe's class and the file of its weights.
fn forward(tab: &Tab, class: &str) -> Result<Vec<f32>> {
    let input = "Float32Array.from({ length: 224 * 224 * 3 }, (_, i) => {
        const [c, x, y] = [i % 3, Math.floor(i / 3) % 224, Math.floor(i / 3 / 224)];
        return Math.sin(0.05 * (c + 1) * x) + Math.cos(0.03 * y + c);
    })";
    let network = format!("new wasm_bindgen.{class}(await (await fetch('{class}')).bytes())");
    numbers(tab, &format!("{network}.forward({input})"))
}
