//! The driver's own test: on a small page, its input arrives as a person's does.

use std::fs;

use coppice_browser::{App, Browser, Drawn, Engine, Result, Server};
use serde_json::json;
use tempfile::TempDir;

const PAGE: &str = r#"<!doctype html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="connect-src 'none'">
<link rel="icon" href="data:,">
<body style="height: 100vh">
<input role="combobox" aria-label="Label"> <input type="file" multiple>
<button>Mixed</button> <button hidden>Undo</button> <p role="status">Saved</p>
<div role="listbox" aria-label="Group"><div role="option" aria-label="a b.jpg">a</div></div>
<a role="button" download="labels.json" href="data:application/json,[1]">Export JSON</a>"#;

fn site() -> Result<(TempDir, Server)> {
    let folder = TempDir::new()?;
    fs::write(folder.path().join("index.html"), PAGE)?;
    let server = Server::new(&folder)?;
    Ok((folder, server))
}

fn works_a_page(engine: Engine) -> Result<()> {
    let (folder, server) = site()?;
    let browser = Browser::launch(engine)?;
    let tab = browser.new_tab()?;
    tab.on_new_document(
        "window.seen = [];
        addEventListener('click', (e) => seen.push([e.target.textContent, e.shiftKey]));
        addEventListener('keydown', (e) => window.lastKey = [e.key, e.ctrlKey, e.isTrusted]);",
    )?;
    let app = App::open_in(tab, &server.url())?;
    let tab = &app.tab;
    assert_eq!(app.tiles()?, ["a b.jpg"]);
    assert!(app.is_saved()? && !tab.has("button", "Undo")?);

    app.mixed()?;
    app.tile("a b.jpg")?.shift_click()?;
    assert_eq!(tab.eval("seen")?, json!([["Mixed", false], ["a", true]]));
    app.label("Café > 1")?;
    tab.press("Backspace")?;
    assert_eq!(tab.find("combobox", "Label")?.eval("element.value")?, "Café > ");
    tab.press("Control+z")?;
    assert_eq!(tab.eval("lastKey")?, json!(["z", true, true]));
    let (x, y) = tab.select("p")?.middle()?;
    tab.drag((9.0, y), (x, y))?;
    assert_eq!(tab.eval("String(getSelection())")?, "Saved");

    let picker = tab.select("[type=file]")?;
    picker.set_files(&[folder.path().join("index.html")])?;
    assert_eq!(picker.eval("element.files[0].text()")?, PAGE);
    assert_eq!(app.export_json()?, json!([1]));
    tab.screenshot(folder.path().join("shot.png"))?;
    assert_eq!(image::image_dimensions(folder.path().join("shot.png"))?, (1440, 900));

    assert_eq!(tab.take_errors()?, [""; 0]);
    assert!(tab.eval("missing()").is_err());
    for (cause, words) in [
        ("console.error('logged')", "logged"),
        ("setTimeout(() => { throw new Error('thrown') })", "thrown"),
        ("fetch('./').catch(() => {})", "Content Security Policy"),
    ] {
        tab.eval(cause)?;
        tab.wait_for(words, || Ok(tab.take_errors()?.into_iter().find(|e| e.contains(words))))?;
    }
    app.reload()?;
    assert_eq!(server.bytes_served(), PAGE.len() as u64, "a reload only revalidates");
    app.tab.close()?;
    browser.quit()
}

#[test]
fn works_a_page_in_chromium() -> Result<()> {
    works_a_page(Engine::Chromium)
}

#[test]
fn works_a_page_in_firefox() -> Result<()> {
    works_a_page(Engine::Firefox)
}

#[test]
fn a_dropped_folder_is_real_and_a_profile_outlasts_a_kill() -> Result<()> {
    let (_folder, server) = site()?;
    let (profile, drawn) = (TempDir::new()?, Drawn::new(2, 1)?);
    let browser = Browser::with_profile(Engine::Chromium, &profile)?;
    let tab = App::open(&browser, &server.url())?.tab;
    tab.eval("ondragover = (event) => event.preventDefault()")?;
    tab.eval(
        "ondrop = (event) => {
            event.preventDefault();
            event.dataTransfer.items[0].webkitGetAsEntry().createReader().readEntries((entries) =>
                window.request = indexedDB.open(entries.map((entry) => entry.fullPath).sort()));
        }",
    )?;
    tab.drop_paths(&[drawn.folder()])?;
    tab.wait_until("window.request?.readyState === 'done'")?;
    assert_eq!(browser.memory_bytes().is_some(), cfg!(target_os = "linux"));
    browser.kill();

    let browser = Browser::with_profile(Engine::Chromium, &profile)?;
    let tab = App::open(&browser, &server.url())?.tab;
    assert_eq!(tab.eval("(await indexedDB.databases())[0].name")?, "/drawn/bars,/drawn/rings");
    server.set_online(false);
    assert!(tab.goto(&server.url()).is_err());
    Ok(())
}
