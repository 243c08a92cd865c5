//! A static file server that behaves like a plain host: entity tags and no other special header.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

use anyhow::{Result, ensure};
use percent_encoding::percent_decode_str;

/// Serves a folder on a loopback port until it is dropped.
pub struct Server {
    address: SocketAddr,
    state: Arc<Mutex<State>>,
}

struct State {
    folder: PathBuf,
    prefix: String,
    online: bool,
    dropped: bool,
    served: Vec<(String, u64)>,
}

impl Server {
    /// Serves `folder` at `/coppice/`, so that every test also shows that a sub-path works.
    pub fn new(folder: impl AsRef<Path>) -> Result<Self> {
        Self::at(folder, "/coppice/")
    }

    /// Serves `folder` at `prefix`, which starts and ends with a slash.
    pub fn at(folder: impl AsRef<Path>, prefix: &str) -> Result<Self> {
        Self::on_port(folder, prefix, 0)
    }

    /// A profile's storage belongs to one origin, so a later visit needs the same port. Zero takes
    /// any that is free.
    pub fn on_port(folder: impl AsRef<Path>, prefix: &str, port: u16) -> Result<Self> {
        let folder = folder.as_ref().to_owned();
        ensure!(folder.is_dir(), "there is no folder {} to serve", folder.display());
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let state =
            State { folder, prefix: prefix.into(), online: true, dropped: false, served: vec![] };
        let server = Self { address: listener.local_addr()?, state: Arc::new(Mutex::new(state)) };
        let state = Arc::clone(&server.state);
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !lock(&state).dropped) {
                let state = Arc::clone(&state);
                // A browser may hang up at any time, so a failed answer is no fault.
                thread::spawn(move || answer(&stream, &state).ok());
            }
        });
        Ok(server)
    }

    pub fn port(&self) -> u16 {
        self.address.port()
    }

    /// The address of the folder, ending in a slash.
    pub fn url(&self) -> String {
        format!("http://{}{}", self.address, lock(&self.state).prefix)
    }

    /// While off, the server hangs up on every request, a service worker's too.
    pub fn set_online(&self, online: bool) {
        lock(&self.state).online = online;
    }

    /// Serves another folder at the same address, as a new deployment does.
    pub fn set_folder(&self, folder: impl AsRef<Path>) {
        lock(&self.state).folder = folder.as_ref().to_owned();
    }

    /// The path and size of each file sent so far. "Not modified" sends no file.
    pub fn served(&self) -> Vec<(String, u64)> {
        lock(&self.state).served.clone()
    }

    /// The size of all files sent so far, uncompressed.
    pub fn bytes_served(&self) -> u64 {
        self.served().iter().map(|(_, bytes)| bytes).sum()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        lock(&self.state).dropped = true;
        // Wakes the listening thread, which then ends.
        TcpStream::connect(self.address).ok();
    }
}

impl State {
    /// The name and content of the file that a request's target means.
    fn file(&self, target: &str) -> Option<(String, Vec<u8>)> {
        let path = target.split('?').next()?.strip_prefix(&self.prefix)?;
        let mut name = percent_decode_str(path).decode_utf8().ok()?.into_owned();
        if name.is_empty() || name.ends_with('/') {
            name.push_str("index.html");
        }
        if !Path::new(&name).components().all(|part| matches!(part, Component::Normal(_))) {
            return None;
        }
        let content = fs::read(self.folder.join(&name)).ok()?;
        Some((name, content))
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().expect("no thread panics while it holds the server's state")
}

fn answer(mut stream: &TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let target = head.first().and_then(|line| line.split(' ').nth(1));
    let Some(target) = target.filter(|_| lock(state).online) else { return Ok(()) };
    let mut send = |status: &str, headers: &str, body: &[u8]| {
        let length = format!("Content-Length: {}\r\nConnection: close\r\n", body.len());
        stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}{length}\r\n").as_bytes())?;
        stream.write_all(body)
    };
    let Some((name, content)) = lock(state).file(target) else {
        return send("404 Not Found", "", b"Not found");
    };
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    let tag = format!("\"{:x}\"", hasher.finish());
    if head.iter().any(|line| line.eq_ignore_ascii_case(&format!("If-None-Match: {tag}"))) {
        return send("304 Not Modified", &format!("ETag: {tag}\r\n"), b"");
    }
    let headers = format!("Content-Type: {}\r\nETag: {tag}\r\n", media_type(&name));
    lock(state).served.push((name, content.len() as u64));
    send("200 OK", &headers, &content)
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css",
        Some("js" | "mjs") => "text/javascript",
        Some("json" | "webmanifest") => "application/json",
        Some("wasm") => "application/wasm",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        _ => "application/octet-stream",
    }
}
