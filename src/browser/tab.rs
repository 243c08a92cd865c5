//! The tab that the page runs in.

use std::future::pending;

use futures::channel::oneshot;
use gloo::timers::callback::Timeout;
use gloo::timers::future::TimeoutFuture;
use js_sys::{Date, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Document, HtmlAnchorElement, Url, Window};

use super::bindings::{options, request_adapter, request_lock};
use crate::fault::{Fault, Result};

/// More workers than this gain little, and each holds its own copy of the network.
const MAX_WORKERS: usize = 8;

/// The page's window. Panics in a worker.
pub fn window() -> Window {
    web_sys::window().expect("only the page uses the tab")
}

/// The page's document. Panics in a worker.
pub fn document() -> Document {
    window().document().expect("a window has a document")
}

/// Milliseconds from 1970.
pub fn now_ms() -> u64 {
    Date::now() as u64
}

/// On the clock of events' time stamps, which never jumps.
pub fn uptime_ms() -> f64 {
    window().performance().map_or(0.0, |performance| performance.now())
}

/// Ends the running task, so that the browser can paint and hear the person.
pub async fn yield_now() {
    TimeoutFuture::new(0).await;
}

/// Waits until what has changed is on screen, so that other work does not take its cores. No event
/// tells of that, and a hidden tab has no frames.
pub async fn after_paint() {
    const PAINTING_MS: u32 = 50;
    if !document().hidden() {
        TimeoutFuture::new(PAINTING_MS).await;
    }
}

/// How many workers keep this machine busy, leaving a core for the person where it has many.
pub fn worker_count() -> usize {
    let cores = window().navigator().hardware_concurrency() as usize;
    (cores - usize::from(cores > 4)).clamp(1, MAX_WORKERS)
}

/// Whether WebGPU has a real device. The browser starts looking at once.
pub fn has_gpu() -> impl Future<Output = bool> {
    let asked = request_adapter().map(JsFuture::from);
    let is_software = async {
        let info = Reflect::get(&asked?.await?, &"info".into())?;
        Reflect::get(&info, &"isFallbackAdapter".into())
    };
    async { is_software.await.is_ok_and(|is_software| is_software.is_falsy()) }
}

/// Hashing, locks and offline use all need a secure context.
pub fn require_secure_context() -> Result<()> {
    let fault = || Fault::new("Coppice needs an address that starts with https://, or localhost.");
    window().is_secure_context().then_some(()).ok_or_else(fault)
}

/// Lets the page open with no network from now on, unless the browser forbids service workers.
pub async fn work_offline() {
    let workers = window().navigator().service_worker();
    if !workers.is_undefined() {
        let _ = JsFuture::from(workers.register("./sw.js")).await;
    }
}

/// Asks the browser not to evict the projects. It is free to decline.
pub async fn request_persistence() {
    if let Ok(asked) = window().navigator().storage().persist() {
        let _ = JsFuture::from(asked).await;
    }
}

/// Waits for the lock of that name, then holds it until the tab closes or reloads.
pub async fn hold_lock(name: &str) {
    let (granted, wait) = oneshot::channel();
    let hold = Closure::once_into_js(move || {
        let _ = granted.send(());
        Promise::new(&mut |_, _| {})
    });
    drop(request_lock(name, &options([]), hold.unchecked_ref()));
    if wait.await.is_err() {
        pending::<()>().await;
    }
}

/// Whether another tab holds the lock of that name.
pub async fn is_locked(name: &str) -> Result<bool> {
    let check = Closure::once_into_js(|lock: JsValue| lock.is_null());
    let asked = request_lock(name, &options([("ifAvailable", true.into())]), check.unchecked_ref());
    Ok(JsFuture::from(asked).await?.is_truthy())
}

/// Hands a file to the browser to save.
pub fn download(name: &str, content: &Blob) -> Result<()> {
    const TIME_TO_START_MS: u32 = 60_000;
    let url = Url::create_object_url_with_blob(content)?;
    let anchor: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(name);
    anchor.click();
    Timeout::new(TIME_TO_START_MS, move || drop(Url::revoke_object_url(&url))).forget();
    Ok(())
}

/// What [`remember`] stored in this browser.
pub fn recall(key: &str) -> Option<String> {
    window().local_storage().ok()??.get_item(key).ok()?
}

/// Stores a small fact about this machine, unless the browser refuses.
pub fn remember(key: &str, value: &str) {
    if let Ok(Some(storage)) = window().local_storage() {
        drop(storage.set_item(key, value));
    }
}
