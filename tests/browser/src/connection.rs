//! JSON commands and events over a websocket. DevTools and WebDriver BiDi share this framing.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Error, Message, WebSocket};

/// The link to one browser, shared by its tabs.
#[derive(Clone)]
pub struct Connection(Arc<Mutex<Link>>);

struct Link {
    socket: WebSocket<TcpStream>,
    last_id: u64,
    events: Vec<Value>,
}

impl Connection {
    pub fn open(port: u16, path: &str) -> Result<Self> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
        stream.set_nodelay(true)?;
        let url = format!("ws://{}{path}", stream.peer_addr()?);
        let unlimited = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
        let (socket, _) = tungstenite::client::client_with_config(url, stream, Some(unlimited))?;
        socket.get_ref().set_read_timeout(Some(Duration::from_secs(1)))?;
        Ok(Self(Arc::new(Mutex::new(Link { socket, last_id: 0, events: Vec::new() }))))
    }

    /// Sends a command and waits for its result. Events that arrive meanwhile are kept.
    pub fn call(&self, command: Value, patience: Duration) -> Result<Value> {
        let method = command["method"].clone();
        let deadline = Instant::now() + patience;
        let mut link = self.link();
        let id = link.send(command)?;
        loop {
            let mut message = link.receive(deadline).with_context(|| format!("in {method}"))?;
            if message["id"] == id {
                if let Some(error) = message.get("error") {
                    bail!("{method} failed: {}", message.get("message").unwrap_or(error));
                }
                return Ok(message["result"].take());
            }
            link.keep(message)?;
        }
    }

    /// Removes and returns the kept events that are `wanted`.
    pub fn take_events(&self, wanted: impl Fn(&Value) -> bool) -> Vec<Value> {
        self.link().events.extract_if(.., |event| wanted(event)).collect()
    }

    fn link(&self) -> MutexGuard<'_, Link> {
        self.0.lock().expect("no thread panics while it holds the socket")
    }
}

impl Link {
    fn send(&mut self, mut command: Value) -> Result<u64> {
        self.last_id += 1;
        command["id"] = self.last_id.into();
        self.socket.send(Message::text(command.to_string()))?;
        Ok(self.last_id)
    }

    fn receive(&mut self, deadline: Instant) -> Result<Value> {
        loop {
            ensure!(Instant::now() < deadline, "the browser did not answer in time");
            match self.socket.read() {
                Ok(Message::Text(text)) => return Ok(serde_json::from_str(&text)?),
                Ok(_) => {}
                Err(Error::Io(error))
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
                Err(error) => return Err(error.into()),
            }
        }
    }

    fn keep(&mut self, message: Value) -> Result<()> {
        // An open dialog would block the command that is being waited for.
        if message["method"] == "Page.javascriptDialogOpening" {
            self.send(json!({
                "sessionId": message["sessionId"],
                "method": "Page.handleJavaScriptDialog",
                "params": { "accept": true },
            }))?;
        } else if message.get("method").is_some() {
            self.events.push(message);
        }
        Ok(())
    }
}

/// A field of a result that the protocol promises to be text.
pub fn text(value: &Value) -> Result<String> {
    value.as_str().map(str::to_owned).with_context(|| format!("expected text, got {value}"))
}

/// The members of a list in a result, or none if the list was left out.
pub fn members(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
