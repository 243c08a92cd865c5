//! The built site on a static host: its policy, its offline cache and new deployments.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use coppice_browser::{App, Browser, Engine, Result, Server, Tab, site_folder};
use serde_json::{Value, json};
use tempfile::TempDir;
use walkdir::WalkDir;

const BUILD_ID: &str = "document.querySelector('meta[name=build]').content";
const NEXT_ID: &str = "the-next-build";
const NEXT_DECODER: &str = "decoder-next.wasm";

/// A browser that has visited the site once.
struct Visit {
    app: App,
    browser: Browser,
    server: Server,
    id: String,
    assets: Value,
}

impl Visit {
    fn new(engine: Engine) -> Result<Self> {
        let (server, browser) = (Server::new(site_folder())?, Browser::launch(engine)?);
        let app = App::open(&browser, &server.url())?;
        app.wait_until_cached()?;
        let id = serde_json::from_value(app.tab.eval(BUILD_ID)?)?;
        let assets = app.tab.eval("JSON.parse(document.getElementById('assets').textContent)")?;
        Ok(Self { app, browser, server, id, assets })
    }

    fn wasm(&self, worker: &str) -> &str {
        self.assets[worker]["wasm"].as_str().expect("the page names each worker's module")
    }

    /// A copy of the site as a later build, in which the decoder has another name.
    fn next_build(&self) -> Result<TempDir> {
        let (site, next) = (site_folder(), TempDir::new()?);
        for entry in WalkDir::new(&site).min_depth(1) {
            let entry = entry?;
            let copy = next.path().join(entry.path().strip_prefix(&site)?);
            if entry.file_type().is_dir() {
                fs::create_dir(copy)?;
            } else {
                fs::copy(entry.path(), copy)?;
            }
        }
        let decoder = self.wasm("decoder");
        fs::rename(next.path().join(decoder), next.path().join(NEXT_DECODER))?;
        for file in ["index.html", "sw.js"].map(|name| next.path().join(name)) {
            let text = fs::read_to_string(&file)?;
            fs::write(file, text.replace(&self.id, NEXT_ID).replace(decoder, NEXT_DECODER))?;
        }
        Ok(next)
    }

    /// Deploys a folder, has the browser look at it, and gives the new service worker's last state.
    fn deploy(&self, folder: impl AsRef<Path>) -> Result<Value> {
        self.server.set_folder(folder);
        self.app.tab.eval(
            "navigator.serviceWorker.ready.then((registration) => new Promise((resolve) => {
                registration.onupdatefound = () => {
                    registration.installing.onstatechange = ({ target: { state } }) =>
                        ['activated', 'redundant'].includes(state) && resolve(state);
                };
                registration.update();
            }))",
        )
    }
}

fn can_fetch(tab: &Tab, url: &str) -> Result<bool> {
    Ok(tab.eval(&format!("fetch({}).then(({{ ok }}) => ok, () => false)", json!(url)))? == true)
}

fn one_visit_is_enough_to_work_offline(engine: Engine) -> Result<()> {
    let visit = Visit::new(engine)?;
    visit.server.set_online(false);
    visit.app.reload()?;
    let tab = &visit.app.tab;
    assert_eq!(tab.take_errors()?, [""; 0]);
    assert!(can_fetch(tab, visit.wasm("decoder"))?);
    assert!(can_fetch(
        tab,
        visit.assets["weights"]["mobilenet"][0].as_str().expect("the site has weights")
    )?);

    let relaxed = json!(visit.wasm("worker_relaxed"));
    let has_plain = can_fetch(tab, visit.wasm("worker"))?;
    assert_ne!(has_plain, can_fetch(tab, visit.wasm("worker_relaxed"))?, "one variant is kept");
    visit.server.set_online(true);
    let module =
        format!("(await fetch({relaxed})).body.pipeThrough(new DecompressionStream('gzip'))");
    let runs = format!("WebAssembly.validate(await new Response({module}).arrayBuffer())");
    assert_eq!(tab.eval(&runs)?, !has_plain, "it is the fastest that this browser runs");
    Ok(())
}

#[test]
fn one_visit_is_enough_to_work_offline_in_chromium() -> Result<()> {
    one_visit_is_enough_to_work_offline(Engine::Chromium)
}

#[test]
fn one_visit_is_enough_to_work_offline_in_firefox() -> Result<()> {
    one_visit_is_enough_to_work_offline(Engine::Firefox)
}

#[test]
fn a_first_visit_downloads_no_large_file_twice() -> Result<()> {
    let served = Visit::new(Engine::Chromium)?.server.served();
    let mut seen = BTreeSet::new();
    for (path, _) in served.iter().filter(|(_, bytes)| *bytes > 50_000) {
        assert!(seen.insert(path), "{path} came twice in {served:?}");
    }
    assert!(!seen.is_empty());
    Ok(())
}

fn an_open_tab_keeps_its_build(engine: Engine) -> Result<()> {
    let visit = Visit::new(engine)?;
    let (next, served_before) = (visit.next_build()?, visit.server.served().len());
    assert_eq!(visit.deploy(&next)?, "activated");
    let fetched = visit.server.served().split_off(served_before);
    let fetched: BTreeSet<&str> = fetched.iter().map(|(path, _)| path.as_str()).collect();
    assert_eq!(fetched, [NEXT_DECODER, "index.html", "sw.js"].into(), "the rest carries over");

    visit.server.set_online(false);
    let second = App::open(&visit.browser, &visit.server.url())?;
    assert_eq!(second.tab.eval(BUILD_ID)?, NEXT_ID);
    assert!(can_fetch(&second.tab, NEXT_DECODER)?);
    assert!(can_fetch(&visit.app.tab, visit.wasm("decoder"))?);

    second.tab.close()?;
    visit.app.reload()?;
    assert_eq!(visit.app.tab.eval(BUILD_ID)?, NEXT_ID);
    visit.app.tab.wait_until("(await caches.keys()).length === 1")
}

#[test]
fn an_open_tab_keeps_its_build_in_chromium() -> Result<()> {
    an_open_tab_keeps_its_build(Engine::Chromium)
}

#[test]
fn an_open_tab_keeps_its_build_in_firefox() -> Result<()> {
    an_open_tab_keeps_its_build(Engine::Firefox)
}

#[test]
fn dinov2_is_kept_once_it_was_asked_for_and_outlasts_its_build() -> Result<()> {
    let visit = Visit::new(Engine::Chromium)?;
    let parts: Vec<String> = serde_json::from_value(visit.assets["weights"]["dinov2"].clone())?;
    assert!(visit.server.served().iter().all(|(path, _)| !parts.contains(path)));
    assert!(can_fetch(&visit.app.tab, &parts[0])?);

    let next = visit.next_build()?;
    fs::write(next.path().join(&parts[1]), "not the weights")?;
    assert_eq!(visit.deploy(&next)?, "activated");
    assert!(!can_fetch(&visit.app.tab, &parts[1])?);
    visit.app.reload()?;
    let old_build = format!("(await caches.keys()).some((name) => name.endsWith('{}'))", visit.id);
    visit.app.tab.wait_until(&format!("!{old_build}"))?;

    visit.server.set_online(false);
    assert!(can_fetch(&visit.app.tab, &parts[0])?);
    assert!(!can_fetch(&visit.app.tab, &parts[1])?);
    Ok(())
}

#[test]
fn a_half_deployed_site_is_not_cached() -> Result<()> {
    for late in [NEXT_DECODER, "index.html"] {
        let visit = Visit::new(Engine::Chromium)?;
        let next = visit.next_build()?;
        fs::copy(site_folder().join("index.html"), next.path().join(late))?;
        assert_eq!(visit.deploy(&next)?, "redundant", "{late}");
        assert_eq!(visit.app.tab.eval("(await caches.keys()).length")?, 1);
        let whole = visit.next_build()?;
        assert_eq!(visit.deploy(&whole)?, "activated", "{late}");
    }
    Ok(())
}

#[test]
fn neither_the_page_nor_a_worker_reaches_another_origin() -> Result<()> {
    let (visit, other) = (Visit::new(Engine::Chromium)?, Server::new(site_folder())?);
    let attempt =
        format!("fetch('{}', {{ mode: 'no-cors' }}).then(() => true, () => false)", other.url());
    assert_eq!(visit.app.tab.eval(&attempt)?, false);
    let script = json!(format!("{attempt}.then((reached) => postMessage(reached))"));
    let in_worker = format!(
        "new Promise((resolve) => {{
            const blob = new Blob([{script}], {{ type: 'text/javascript' }});
            new Worker(URL.createObjectURL(blob)).onmessage = ({{ data }}) => resolve(data);
        }})"
    );
    assert_eq!(visit.app.tab.eval(&in_worker)?, false);
    assert_eq!(other.served(), []);
    Ok(())
}
