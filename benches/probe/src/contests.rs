//! What the benchmarks set against peers, beyond the numeric code.

use coppice::browser::assets::Assets;
use coppice::browser::{blob, pixels, tab};
use coppice::fault::Fault;
use coppice::math::Packed;
use coppice::storage::PREVIEW_SIDE;
use coppice::vision::MobileNet;
use coppice::worker::search::SearchTeam;
use coppice::{cluster, decode};
use js_sys::{Array, Uint8Array};
use ndarray::s;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use crate::{Ward, matrix};

fn thrown(fault: Fault) -> JsError {
    JsError::new(&fault.to_string())
}

#[wasm_bindgen(js_name = workerCount)]
pub fn worker_count() -> usize {
    tab::worker_count()
}

/// The site's compiled worker, in a form that can be sent to another.
#[wasm_bindgen(js_name = siteWorker)]
pub async fn site_worker() -> Result<JsValue, JsError> {
    let program = Assets::of_this_page().map_err(thrown)?.worker().await.map_err(thrown)?;
    Ok(serde_wasm_bindgen::to_value(&program)?)
}

/// A photo's preview, its width and height, and the RGBA pixels that a network would get.
#[wasm_bindgen(js_name = readPhoto)]
pub async fn read_photo(file: Blob) -> Result<Array, JsError> {
    let bytes = blob::read(&file).await.map_err(thrown)?;
    let header = decode::inspect(&bytes.to_vec())?;
    let picture = pixels::decode(bytes, &header, PREVIEW_SIDE).await.map_err(thrown)?.picture;
    let side = MobileNet::SIDE as u32;
    let input = Uint8Array::from(picture.resized(side, side).to_rgba().as_slice());
    let preview = pixels::encode(&picture, pixels::display_type(&picture)).await.map_err(thrown)?;
    Ok(Array::of4(&preview, &picture.width().into(), &picture.height().into(), &input))
}

/// Ward's hierarchy as the page builds it: on this worker and its assistants.
#[wasm_bindgen(js_name = teamWard)]
pub async fn team_ward(
    points: Vec<f32>,
    width: usize,
    program: JsValue,
    workers: usize,
) -> Result<Ward, JsError> {
    let team = SearchTeam::new(serde_wasm_bindgen::from_value(program)?, workers);
    Ok(Ward(cluster::ward(matrix(&points, width)?, &team, |_| {}).await.0))
}

/// The heights of kodama's merges. It gets `f32`, and its distances from our matrix product.
#[wasm_bindgen(js_name = kodamaWard)]
pub fn kodama_ward(points: &[f32], width: usize) -> Result<Vec<f32>, JsError> {
    const STRIPE: usize = 256;
    let points = matrix(points, width)?;
    let count = points.nrows();
    let norms: Vec<f32> = points.rows().into_iter().map(|row| row.dot(&row)).collect();
    let mut distances = Vec::with_capacity(count * (count - 1) / 2);
    for top in (0..count).step_by(STRIPE) {
        let stripe = points.slice(s![top..count.min(top + STRIPE), ..]);
        let products = Packed::new(points.slice(s![top.., ..]).t()).product(stripe);
        for (a, row) in (top..).zip(products.rows()) {
            let later = &row.to_slice().expect("standard layout")[a + 1 - top..];
            let distance = |(product, norm): (&f32, &f32)| {
                let squared = norms[a] + norm - 2.0 * product;
                if squared > 0.0 { squared } else { 0.0 }.sqrt()
            };
            distances.extend(later.iter().zip(&norms[a + 1..]).map(distance));
        }
    }
    let linkage = kodama::linkage(&mut distances, count, kodama::Method::Ward);
    Ok(linkage.steps().iter().map(|step| step.dissimilarity).collect())
}
