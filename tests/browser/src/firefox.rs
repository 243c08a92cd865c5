//! Firefox, over WebDriver BiDi.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::connection::{Connection, members, text};
use crate::keys::{Chord, Key};
use crate::protocol::{Point, Protocol};
use crate::wait::PATIENCE;

/// The file in the profile where the browser writes its port.
pub const PORT_FILE: &str = "WebDriverBiDiServer.json";

pub fn configure(command: &mut Command, profile: &Path, downloads: &Path) -> Result<()> {
    // Remote control turns most background traffic off, but only once it has started.
    let preferences = json!({
        "app.normandy.enabled": false,
        "app.update.disabledForTesting": true,
        "browser.download.alwaysOpenPanel": false,
        "browser.download.dir": downloads,
        "browser.download.folderList": 2,
        "browser.newtabpage.enabled": false,
        "browser.region.network.url": "",
        "browser.safebrowsing.update.enabled": false,
        "browser.topsites.contile.enabled": false,
        "datareporting.healthreport.uploadEnabled": false,
        "datareporting.policy.dataSubmissionEnabled": false,
        "dom.push.connection.enabled": false,
        "extensions.getAddons.cache.enabled": false,
        "extensions.systemAddon.update.enabled": false,
        "media.gmp-manager.updateEnabled": false,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        "services.settings.server": "data:,#remote-settings-dummy/v1",
    });
    let pairs = preferences.as_object().into_iter().flatten();
    let lines = pairs.map(|(name, value)| format!("user_pref({name:?}, {value});\n"));
    fs::write(profile.join("user.js"), lines.collect::<String>())?;
    // Without this, a release build ignores `services.settings.server`.
    command.env("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1").env("MOZ_CRASHREPORTER_DISABLE", "1");
    command.args(["--headless", "--no-remote", "--remote-debugging-port=0", "--profile"]);
    command.arg(profile).arg("about:blank");
    Ok(())
}

/// Connects, or gives `None` if the browser is not listening yet.
pub fn connect(profile: &Path) -> Result<Option<Connection>> {
    let written = fs::read(profile.join(PORT_FILE)).unwrap_or_default();
    let written: Value = serde_json::from_slice(&written).unwrap_or_default();
    let Some(port) = written["ws_port"].as_u64() else { return Ok(None) };
    let connection = Connection::open(port.try_into()?, "/session")?;
    let capabilities = json!({ "alwaysMatch": { "unhandledPromptBehavior": "accept" } });
    for (method, params) in [
        ("session.new", json!({ "capabilities": capabilities })),
        ("session.subscribe", json!({ "events": ["log.entryAdded"] })),
    ] {
        connection.call(json!({ "method": method, "params": params }), PATIENCE)?;
    }
    Ok(Some(connection))
}

pub struct FirefoxTab {
    connection: Connection,
    context: String,
    patience: Duration,
}

impl FirefoxTab {
    pub fn open(connection: Connection) -> Result<Self> {
        let command = json!({ "method": "browsingContext.create", "params": { "type": "window" } });
        let context = text(&connection.call(command, PATIENCE)?["context"])?;
        let tab = Self { connection, context, patience: PATIENCE };
        // BiDi's log leaves policy violations out.
        tab.on_new_document(
            "addEventListener('securitypolicyviolation', (event) =>
                console.error(`Content Security Policy blocked ${event.blockedURI}`))",
        )?;
        Ok(tab)
    }

    fn send_here(&self, method: &str, mut params: Value) -> Result<Value> {
        params["context"] = self.context.as_str().into();
        self.send(method, params)
    }

    fn locate(&self, kind: &str, value: Value) -> Result<Vec<String>> {
        let params = json!({ "locator": { "type": kind, "value": value } });
        let found = self.send_here("browsingContext.locateNodes", params)?;
        members(&found["nodes"]).map(|node| text(&node["sharedId"])).collect()
    }

    /// Performs the actions of one input device.
    fn perform(&self, device: &str, actions: Vec<Value>) -> Result<()> {
        let source = json!({ "type": device, "id": device, "actions": actions });
        self.send_here("input.performActions", json!({ "actions": [source] })).map(drop)
    }
}

impl Protocol for FirefoxTab {
    fn set_patience(&mut self, patience: Duration) {
        self.patience = patience;
    }

    fn send(&self, method: &str, params: Value) -> Result<Value> {
        let command = json!({ "method": method, "params": params });
        self.connection.call(command, self.patience.max(PATIENCE))
    }

    fn goto(&self, url: &str) -> Result<()> {
        let params = json!({ "url": url, "wait": "complete" });
        self.send_here("browsingContext.navigate", params).map(drop)
    }

    fn reload(&self) -> Result<()> {
        self.send_here("browsingContext.reload", json!({ "wait": "complete" })).map(drop)
    }

    fn close(&self) -> Result<()> {
        self.send_here("browsingContext.close", json!({})).map(drop)
    }

    fn call(&self, function: &str, node: Option<&str>) -> Result<String> {
        let params = json!({
            "functionDeclaration": function,
            "arguments": Vec::from_iter(node.map(|node| json!({ "sharedId": node }))),
            "target": { "context": self.context },
            "awaitPromise": true,
        });
        let outcome = self.send("script.callFunction", params)?;
        let thrown = &outcome["exceptionDetails"]["text"];
        ensure!(outcome["type"] == "success", "the script threw {thrown}");
        text(&outcome["result"]["value"])
    }

    fn on_new_document(&self, script: &str) -> Result<()> {
        let function = format!("() => {{ {script}\n}}");
        let params = json!({ "functionDeclaration": function, "contexts": [self.context] });
        self.send("script.addPreloadScript", params).map(drop)
    }

    fn nodes_by_role(&self, role: &str, name: Option<&str>) -> Result<Vec<String>> {
        let mut query = json!({ "role": role });
        if let Some(name) = name {
            query["name"] = name.into();
        }
        self.locate("accessibility", query)
    }

    fn node_by_selector(&self, selector: &str) -> Result<Option<String>> {
        Ok(self.locate("css", selector.into())?.into_iter().next())
    }

    fn stroke(&self, path: &[Point], shift: bool) -> Result<()> {
        let move_to =
            |(x, y): &Point| json!({ "type": "pointerMove", "x": x.round(), "y": y.round() });
        let mut actions: Vec<Value> = path.iter().map(move_to).collect();
        actions.insert(1, json!({ "type": "pointerDown", "button": 0 }));
        actions.push(json!({ "type": "pointerUp", "button": 0 }));
        if shift {
            self.perform("key", vec![key_action("keyDown", &Chord::parse("Shift")?.key)])?;
        }
        self.perform("pointer", actions)?;
        self.send_here("input.releaseActions", json!({})).map(drop)
    }

    fn press(&self, chord: &Chord) -> Result<()> {
        let keys = || chord.held.iter().chain([&chord.key]);
        let down = keys().map(|key| key_action("keyDown", key));
        let up = keys().rev().map(|key| key_action("keyUp", key));
        self.perform("key", down.chain(up).collect())
    }

    fn set_files(&self, node: &str, paths: &[String]) -> Result<()> {
        let params = json!({ "element": { "sharedId": node }, "files": paths });
        self.send_here("input.setFiles", params).map(drop)
    }

    fn screenshot(&self) -> Result<Value> {
        self.send_here("browsingContext.captureScreenshot", json!({}))
    }

    fn set_viewport(&self, width: u32, height: u32) -> Result<()> {
        let params = json!({ "viewport": { "width": width, "height": height } });
        self.send_here("browsingContext.setViewport", params).map(drop)
    }

    fn take_errors(&self) -> Vec<String> {
        let is_mine = |event: &Value| event["params"]["source"]["context"] == self.context;
        let events = self.connection.take_events(is_mine);
        let errors = events.iter().filter(|event| event["params"]["level"] == "error");
        errors.filter_map(|event| text(&event["params"]["text"]).ok()).collect()
    }
}

fn key_action(kind: &str, key: &Key) -> Value {
    json!({ "type": kind, "value": key.webdriver })
}
