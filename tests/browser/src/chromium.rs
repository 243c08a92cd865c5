//! Chromium, over the DevTools protocol.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::{Value, json};

use crate::browser::Graphics;
use crate::connection::{Connection, members, text};
use crate::keys::Chord;
use crate::processes::is_root;
use crate::protocol::{Point, Protocol};
use crate::wait::{PATIENCE, wait_for};

/// The file in the profile where the browser writes its port.
pub const PORT_FILE: &str = "DevToolsActivePort";

const SHIFT_BIT: u32 = 8;
const MODIFIER_BITS: [(&str, u32); 4] =
    [("Alt", 1), ("Control", 2), ("Meta", 4), ("Shift", SHIFT_BIT)];

const FLAGS: [&str; 14] = [
    "--headless",
    "--remote-debugging-port=0",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    "--disable-breakpad",
    "--disable-dev-shm-usage",
    "--disable-features=Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,\
     NetworkTimeServiceQuerying",
    "--no-first-run",
    "--no-default-browser-check",
    "--password-store=basic",
    "--use-mock-keychain",
];

/// On Linux, WebGPU and NVIDIA's half floats are not on by default, as they are elsewhere.
const LINUX_GPU_FLAGS: [&str; 5] = [
    "--ignore-gpu-blocklist",
    "--use-angle=vulkan",
    "--enable-features=Vulkan",
    "--disable-vulkan-surface",
    "--enable-dawn-features=vulkan_enable_f16_on_nvidia",
];

pub fn configure(command: &mut Command, profile: &Path, graphics: Graphics) {
    match graphics {
        Graphics::None => command.arg("--disable-gpu"),
        Graphics::Software => command.args([
            "--disable-gpu",
            "--enable-unsafe-webgpu",
            "--use-webgpu-adapter=swiftshader",
        ]),
        Graphics::Hardware if cfg!(target_os = "linux") => {
            command.arg("--enable-gpu").args(LINUX_GPU_FLAGS)
        }
        Graphics::Hardware => command.arg("--enable-gpu"),
    };
    command.args(FLAGS).arg(format!("--user-data-dir={}", profile.display()));
    // Chromium refuses to start its sandbox as root.
    command.args(is_root().then_some("--no-sandbox")).arg("about:blank");
}

/// Connects, or gives `None` if the browser is not listening yet.
pub fn connect(profile: &Path, downloads: &Path) -> Result<Option<Connection>> {
    let written = fs::read_to_string(profile.join(PORT_FILE)).unwrap_or_default();
    let Some((port, path)) = written.split_once('\n') else { return Ok(None) };
    let connection = Connection::open(port.parse()?, path.trim())?;
    let params = json!({ "behavior": "allow", "downloadPath": downloads });
    connection
        .call(json!({ "method": "Browser.setDownloadBehavior", "params": params }), PATIENCE)?;
    Ok(Some(connection))
}

pub struct ChromiumTab {
    connection: Connection,
    session: String,
    patience: Duration,
}

impl ChromiumTab {
    pub fn open(connection: Connection) -> Result<Self> {
        let call = |method: &str, params: Value| {
            connection.call(json!({ "method": method, "params": params }), PATIENCE)
        };
        // A tab behind another gets no animation frames, so each has its own window.
        let target =
            call("Target.createTarget", json!({ "url": "about:blank", "newWindow": true }))?;
        let params = json!({ "targetId": target["targetId"], "flatten": true });
        let session = text(&call("Target.attachToTarget", params)?["sessionId"])?;
        let tab = Self { connection, session, patience: PATIENCE };
        for method in ["Page.enable", "Runtime.enable", "Log.enable"] {
            tab.send(method, json!({}))?;
        }
        tab.send("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }))?;
        Ok(tab)
    }

    fn take_events(&self, method: &str) -> Vec<Value> {
        let wanted =
            |event: &Value| event["sessionId"] == self.session && event["method"] == method;
        self.connection.take_events(wanted)
    }

    /// Sends a command that loads a document, and waits for the load event.
    fn load(&self, method: &str, params: Value) -> Result<()> {
        let loaded = || {
            // Events are read only while a command is out.
            self.connection.call(json!({ "method": "Browser.getVersion" }), self.patience)?;
            Ok(self.take_events("Page.loadEventFired").pop())
        };
        loaded()?;
        if let Some(error) = self.send(method, params)?.get("errorText") {
            bail!("the page did not load: {error}");
        }
        wait_for("the page to load", self.patience, loaded).map(drop)
    }

    /// Runs script by `method`, and turns an exception into an error.
    fn run(&self, method: &str, mut params: Value) -> Result<Value> {
        params["awaitPromise"] = true.into();
        let mut outcome = self.send(method, params)?;
        match outcome.get("exceptionDetails") {
            Some(details) => bail!("the script threw {}", describe(&details["exception"])),
            None => Ok(outcome["result"].take()),
        }
    }

    fn evaluate(&self, expression: &str) -> Result<Value> {
        self.run("Runtime.evaluate", json!({ "expression": expression }))
    }
}

impl Protocol for ChromiumTab {
    fn set_patience(&mut self, patience: Duration) {
        self.patience = patience;
    }

    fn send(&self, method: &str, params: Value) -> Result<Value> {
        let command = json!({ "sessionId": self.session, "method": method, "params": params });
        self.connection.call(command, self.patience.max(PATIENCE))
    }

    fn goto(&self, url: &str) -> Result<()> {
        self.load("Page.navigate", json!({ "url": url }))
    }

    fn reload(&self) -> Result<()> {
        self.load("Page.reload", json!({}))
    }

    fn close(&self) -> Result<()> {
        let target = self.send("Target.getTargetInfo", json!({}))?;
        let params = json!({ "targetId": target["targetInfo"]["targetId"] });
        let command = json!({ "method": "Target.closeTarget", "params": params });
        self.connection.call(command, PATIENCE).map(drop)
    }

    fn call(&self, function: &str, node: Option<&str>) -> Result<String> {
        let result = match node {
            None => self.evaluate(&format!("({function})()"))?,
            Some(node) => {
                let params = json!({
                    "functionDeclaration": function,
                    "objectId": node,
                    "arguments": [{ "objectId": node }],
                });
                self.run("Runtime.callFunctionOn", params)?
            }
        };
        text(&result["value"])
    }

    fn on_new_document(&self, script: &str) -> Result<()> {
        self.send("Page.addScriptToEvaluateOnNewDocument", json!({ "source": script })).map(drop)
    }

    fn nodes_by_role(&self, role: &str, name: Option<&str>) -> Result<Vec<String>> {
        let mut query = json!({ "objectId": self.evaluate("document")?["objectId"], "role": role });
        if let Some(name) = name {
            query["accessibleName"] = name.into();
        }
        let found = self.send("Accessibility.queryAXTree", query)?;
        let resolve = |node: &Value| {
            let params = json!({ "backendNodeId": node["backendDOMNodeId"] });
            // A node that the page has dropped since the query no longer resolves.
            text(&self.send("DOM.resolveNode", params).ok()?["object"]["objectId"]).ok()
        };
        let exposed = members(&found["nodes"]).filter(|node| node["ignored"] != true);
        Ok(exposed.filter_map(resolve).collect())
    }

    fn node_by_selector(&self, selector: &str) -> Result<Option<String>> {
        let found = self.evaluate(&format!("document.querySelector({})", json!(selector)))?;
        found.get("objectId").map(text).transpose()
    }

    fn stroke(&self, path: &[Point], shift: bool) -> Result<()> {
        let mouse = |kind: &str, (x, y): Point, button: &str| {
            let event = json!({
                "type": kind, "x": x, "y": y, "button": button, "clickCount": 1,
                "modifiers": if shift { SHIFT_BIT } else { 0 },
            });
            self.send("Input.dispatchMouseEvent", event).map(drop)
        };
        mouse("mouseMoved", path[0], "none")?;
        mouse("mousePressed", path[0], "left")?;
        path[1..].iter().try_for_each(|&point| mouse("mouseMoved", point, "left"))?;
        mouse("mouseReleased", path[path.len() - 1], "left")
    }

    fn press(&self, chord: &Chord) -> Result<()> {
        let held = MODIFIER_BITS.iter().filter(|(name, _)| chord.holds(name));
        let modifiers: u32 = held.map(|(_, bit)| bit).sum();
        let key = &chord.key;
        let typed = match key.name.as_str() {
            _ if modifiers & !SHIFT_BIT != 0 => "",
            "Enter" => "\r",
            name if name.chars().count() == 1 => name,
            _ => "",
        };
        for (kind, text) in [("keyDown", typed), ("keyUp", "")] {
            let event = json!({
                "type": kind, "key": key.name, "code": key.code, "text": text,
                "windowsVirtualKeyCode": key.windows_code, "modifiers": modifiers,
            });
            self.send("Input.dispatchKeyEvent", event)?;
        }
        Ok(())
    }

    fn set_files(&self, node: &str, paths: &[String]) -> Result<()> {
        self.send("DOM.setFileInputFiles", json!({ "objectId": node, "files": paths })).map(drop)
    }

    fn screenshot(&self) -> Result<Value> {
        self.send("Page.captureScreenshot", json!({}))
    }

    fn set_viewport(&self, width: u32, height: u32) -> Result<()> {
        let metrics =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.send("Emulation.setDeviceMetricsOverride", metrics).map(drop)
    }

    fn take_errors(&self) -> Vec<String> {
        let events = self.connection.take_events(|event| event["sessionId"] == self.session);
        events.iter().filter_map(error_in).collect()
    }
}

fn error_in(event: &Value) -> Option<String> {
    let params = &event["params"];
    match event["method"].as_str()? {
        "Runtime.exceptionThrown" => Some(describe(&params["exceptionDetails"]["exception"])),
        "Runtime.consoleAPICalled" if params["type"] == "error" => {
            Some(members(&params["args"]).map(describe).collect::<Vec<_>>().join(" "))
        }
        // Policy violations, failed requests and the workers' consoles arrive here.
        "Log.entryAdded" if params["entry"]["level"] == "error" => {
            let field = |name: &str| params["entry"][name].as_str().unwrap_or_default();
            Some(format!("{} {}", field("text"), field("url")))
        }
        _ => None,
    }
}

fn describe(object: &Value) -> String {
    let words = object["description"].as_str().or(object["value"].as_str());
    words.map_or_else(|| object.to_string(), str::to_owned)
}
