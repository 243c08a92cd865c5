//! The workers and weights of this build, fetched when first needed.

use std::collections::HashMap;

use js_sys::{Array, JSON, Promise, Uint8Array, WebAssembly};
use serde::Deserialize;
use tokio::sync::OnceCell;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Response, Url};

use super::bindings::DecompressionStream;
use super::link::{Link, Program, SharedBlob};
use super::{blob, tab};
use crate::fault::{Fault, Result};
use crate::project::ItemKind;
use crate::vision::Network;

/// The names in the manifest of what goes with SigLIP's image tower.
pub const TEXT_TOWER: &str = "siglip-text";
/// See [`TEXT_TOWER`].
pub const VOCABULARY: &str = "vocabulary";

/// Follows wasm-bindgen's script in a worker. The first message is the compiled module, whose
/// `main` then takes over the messages. A trap inside a promise must surface as an `error` event.
const WORKER_SHIM: &str = "
onunhandledrejection = (event) => { throw event.reason; };
onmessage = (event) => { onmessage = null; wasm_bindgen.initSync({ module: event.data }); };";

/// The smallest module that holds `f32x4.relaxed_madd`.
const RELAXED_SIMD_PROBE: &[u8] = b"\0asm\x01\0\0\0\x01\x06\x01\x60\x01\x7b\x01\x7b\x03\x02\x01\0\
    \x0a\x0d\x01\x0b\0\x20\0\x20\0\x20\0\xfd\x85\x02\x0b";

/// The build writes this into the page, so that both always come from one build.
#[derive(Deserialize)]
struct Manifest {
    worker: Binary,
    worker_relaxed: Binary,
    decoder: Binary,
    words: Binary,
    gpu: Binary,
    /// Each network that the build had, in parts, since some hosts take no large file.
    weights: HashMap<String, Vec<String>>,
    /// The bytes in each of those parts.
    sizes: HashMap<String, usize>,
}

#[derive(Deserialize)]
struct Binary {
    script: String,
    wasm: String,
}

/// The workers and weights that this build's manifest lists.
pub struct Assets {
    manifest: Manifest,
    worker: OnceCell<Program>,
    decoder: OnceCell<Program>,
    gpu: OnceCell<Program>,
}

impl Assets {
    /// Reads the manifest that the build put into the page.
    pub fn of_this_page() -> Result<Self> {
        let element = tab::document().get_element_by_id("assets");
        let text = element.and_then(|element| element.text_content()).unwrap_or_default();
        let manifest = serde_wasm_bindgen::from_value(JSON::parse(&text)?)?;
        Ok(Self {
            manifest,
            worker: OnceCell::new(),
            decoder: OnceCell::new(),
            gpu: OnceCell::new(),
        })
    }

    /// Whether this build has the network's weights.
    pub fn offers(&self, network: Network) -> bool {
        network.traits().weights.is_none_or(|name| self.manifest.weights.contains_key(name))
    }

    /// Those that can describe items of this kind, with the default first.
    pub fn networks_for(&self, kind: ItemKind) -> Vec<Network> {
        let suitable = Network::by_preference(kind.traits().is_pooled);
        suitable.iter().copied().filter(|&network| self.offers(network)).collect()
    }

    /// Fetches the weights that have this name in the manifest. No name is no weights.
    pub async fn weights(&self, name: Option<&str>) -> Result<SharedBlob> {
        let missing =
            || Fault::new("This copy of Coppice was built without that network's weights.");
        let urls = name.map(|name| self.manifest.weights.get(name).ok_or_else(missing));
        // One at a time, since Firefox ends a service worker that has had no request for a minute.
        let parts = Array::new();
        for url in urls.transpose()?.into_iter().flatten() {
            parts.push(&loaded(decompress(url).await?.blob()?).await?);
        }
        Ok(SharedBlob(blob::join(&parts, "")?))
    }

    /// Every file of the closer look with its size, if this build has them. The worker's two are
    /// small beside the rest, and count as nothing.
    pub fn closer_look_files(&self) -> Option<Vec<(&str, usize)>> {
        let Manifest { weights, sizes, words, .. } = &self.manifest;
        let mut urls = vec![&words.script, &words.wasm];
        for name in [VOCABULARY, Network::Siglip.traits().weights?, TEXT_TOWER] {
            urls.extend(weights.get(name)?);
        }
        Some(urls.into_iter().map(|url| (&**url, sizes.get(url).copied().unwrap_or(0))).collect())
    }

    /// The fastest build of the worker that this browser can run.
    pub async fn worker(&self) -> Result<Program> {
        let fastest = async || match WebAssembly::validate(&Uint8Array::from(RELAXED_SIMD_PROBE))? {
            true => compile(&self.manifest.worker_relaxed).await,
            false => compile(&self.manifest.worker).await,
        };
        self.worker.get_or_try_init(fastest).await.cloned()
    }

    /// Starts a general worker.
    pub async fn start_worker(&self) -> Result<Link> {
        Link::start(&self.worker().await?)
    }

    /// Starts a worker that holds the codecs which browsers lack.
    pub async fn start_decoder(&self) -> Result<Link> {
        Link::start(self.decoder.get_or_try_init(|| compile(&self.manifest.decoder)).await?)
    }

    /// Starts a worker that can own the GPU.
    pub async fn start_gpu_worker(&self) -> Result<Link> {
        Link::start(self.gpu.get_or_try_init(|| compile(&self.manifest.gpu)).await?)
    }

    /// Starts a worker that can hold the text tower.
    pub async fn start_words_worker(&self) -> Result<Link> {
        Link::start(&compile(&self.manifest.words).await?)
    }
}

/// Whether the service worker keeps this file, so that it needs no download.
pub async fn is_kept(url: &str) -> bool {
    let Ok(caches) = tab::window().caches() else { return false };
    JsFuture::from(caches.match_with_str(url)).await.is_ok_and(|found| !found.is_undefined())
}

/// Fetches a file only to have it kept.
pub async fn download(url: &str) -> Result<()> {
    loaded(fetch(url).await?.blob()?).await.map(drop)
}

async fn compile(binary: &Binary) -> Result<Program> {
    let (script, wasm) = futures::try_join!(decompress(&binary.script), decompress(&binary.wasm))?;
    let wasm = loaded(wasm.array_buffer()?).await?;
    let script = JsFuture::from(script.text()?).await?;
    let module = JsFuture::from(WebAssembly::compile(&wasm)).await?.unchecked_into();
    let script = blob::join(&Array::of2(&script, &WORKER_SHIM.into()), "text/javascript")?;
    let script_url = Url::create_object_url_with_blob(&script)?;
    Ok(Program { script_url, module })
}

async fn fetch(url: &str) -> Result<Response> {
    let response = JsFuture::from(tab::window().fetch_with_str(url)).await.ok();
    response.map(Response::unchecked_from_js).filter(Response::ok).ok_or_else(not_loaded)
}

async fn decompress(url: &str) -> Result<Response> {
    let compressed = fetch(url).await?.body().ok_or_else(not_loaded)?;
    let plain = compressed.pipe_through(DecompressionStream::new("gzip").unchecked_ref());
    Ok(Response::new_with_opt_readable_stream(Some(&plain))?)
}

/// A response's body, which fails if it was cut short.
async fn loaded(body: Promise) -> Result<JsValue> {
    JsFuture::from(body).await.map_err(|_| not_loaded())
}

fn not_loaded() -> Fault {
    Fault::new("Part of Coppice could not be loaded. Go online and reload the page.")
}
