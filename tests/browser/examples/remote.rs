//! Keeps one Chromium open and runs commands on it, a line at a time, from a file or a FIFO.
//!
//! ```text
//! mkfifo commands
//! cargo run -p coppice-browser --example remote -- commands &
//! printf 'serve dist\ndrop photos\nread\nscreenshot first.png\n' > commands
//! ```
//!
//! Each command prints one line, which starts with `ok` or `error`. A FIFO is read until `quit`.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, bail};
use coppice_browser::{App, Browser, Engine, Server};
use serde_json::{Value, json};

const COMMANDS: &str = "serve FOLDER, goto URL, reload, drop PATH, read, tiles, label NAME, \
    key CHORD, type TEXT, click ROLE NAME, click X Y, eval JS, wait JS, wait MILLISECONDS, \
    patience SECONDS, viewport WIDTH HEIGHT, dark on|off, offline on|off, screenshot FILE, \
    download FILE, errors, memory, served, quit";

struct Remote {
    app: App,
    browser: Browser,
    server: Option<Server>,
}

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1);
    let usage = || format!("usage: remote FILE [PROFILE], with lines of: {COMMANDS}");
    let source = arguments.next().with_context(usage)?;
    let browser = match arguments.next() {
        Some(profile) => Browser::with_profile(Engine::Chromium, profile)?,
        None => Browser::launch(Engine::Chromium)?,
    };
    let mut remote = Remote { app: App { tab: browser.new_tab()? }, browser, server: None };
    remote.app.tab.set_patience(Duration::from_secs(30));
    loop {
        for line in BufReader::new(File::open(&source)?).lines() {
            match line?.trim() {
                "" => {}
                "quit" => return remote.browser.quit(),
                line => match remote.run(line) {
                    Ok(Value::Null) => println!("ok {line}"),
                    Ok(value) => println!("ok {line} -> {value}"),
                    Err(error) => println!("error {line} -> {error:#}"),
                },
            }
        }
        if fs::metadata(&source)?.is_file() {
            return remote.browser.quit();
        }
    }
}

impl Remote {
    fn run(&mut self, line: &str) -> Result<Value> {
        let (command, rest) = line.split_once(' ').unwrap_or((line, ""));
        let pair = || rest.split_once(' ').context("this command takes two arguments");
        let tab = &self.app.tab;
        match command {
            "eval" => return tab.eval(rest),
            "tiles" => return Ok(json!(self.app.tiles()?)),
            "errors" => return Ok(json!(tab.take_errors()?)),
            "memory" => return Ok(json!(self.browser.memory_bytes())),
            "served" => return Ok(json!(self.server.as_ref().map(Server::served))),
            "serve" => tab.goto(&self.server.insert(Server::new(rest)?).url())?,
            "goto" => tab.goto(rest)?,
            "reload" => tab.reload()?,
            "drop" => self.app.drop_folder(rest)?,
            "read" => self.app.wait_until_read()?,
            "label" => self.app.label(rest)?,
            "key" => tab.press(rest)?,
            "type" => tab.type_text(rest)?,
            "click" => {
                let (first, second) = pair()?;
                match (first.parse(), second.parse()) {
                    (Ok(x), Ok(y)) => tab.click_at((x, y))?,
                    _ => tab.find(first, second)?.click()?,
                }
            }
            "wait" => match rest.parse() {
                Ok(milliseconds) => thread::sleep(Duration::from_millis(milliseconds)),
                Err(_) => tab.wait_until(rest)?,
            },
            "patience" => self.app.tab.set_patience(Duration::from_secs(rest.parse()?)),
            "viewport" => tab.set_viewport(pair()?.0.parse()?, pair()?.1.parse()?)?,
            "dark" => tab.set_dark(rest != "off")?,
            "offline" => {
                if let Some(server) = &self.server {
                    server.set_online(rest == "off");
                }
                tab.set_offline(rest != "off")?;
            }
            "screenshot" => tab.screenshot(rest)?,
            "download" => fs::write(rest, tab.take_download()?.bytes)?,
            _ => bail!("the commands are: {COMMANDS}"),
        }
        Ok(Value::Null)
    }
}
