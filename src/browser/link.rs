//! Typed calls from a page or worker to a worker.

use std::cell::RefCell;
use std::marker::PhantomData;

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use gloo::events::EventListener;
use js_sys::{Array, Uint8Array, WebAssembly};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_wasm_bindgen::preserve;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, DedicatedWorkerGlobalScope, MessageEvent, Worker};

use super::{Fault, Result};
use crate::project::stored;

/// A request that a worker can carry out.
pub trait Job: Serialize + DeserializeOwned {
    const NAME: &'static str;
    type Output: Serialize + DeserializeOwned;

    /// Runs inside the worker.
    fn run(self) -> impl Future<Output = Result<Self::Output>>;
}

/// A compiled worker binary, from which any number of workers start without a download.
#[derive(Clone, Serialize, Deserialize)]
pub struct Program {
    /// A blob URL, so that workers inherit the page's content security policy.
    pub script_url: String,
    #[serde(with = "preserve")]
    pub module: WebAssembly::Module,
}

#[derive(Serialize, Deserialize)]
enum Reply<T> {
    Progress(f32),
    Done(T),
    Failed(Fault),
}

/// One worker, which takes one job at a time and ends when the link is dropped.
pub struct Link {
    worker: Worker,
    /// `None` tells that the worker crashed.
    replies: UnboundedReceiver<Option<JsValue>>,
    crashed: bool,
    /// Whether a call was dropped before its reply came.
    owes_reply: bool,
    _listeners: [EventListener; 2],
}

impl Link {
    pub fn start(program: &Program) -> Result<Self> {
        let worker = Worker::new(&program.script_url)?;
        worker.post_message(&program.module)?;
        let (sender, replies) = unbounded();
        let listen = |kind| {
            let sender = sender.clone();
            EventListener::new(&worker, kind, move |event| {
                let _ = sender.unbounded_send(event.dyn_ref().map(MessageEvent::data));
            })
        };
        let _listeners = [listen("message"), listen("error")];
        Ok(Self { worker, replies, crashed: false, owes_reply: false, _listeners })
    }

    /// The link in `slot`, started now if there is none or its worker has crashed.
    pub fn keep_alive<'a>(slot: &'a mut Option<Self>, program: &Program) -> Result<&'a mut Self> {
        let alive = slot.take().filter(|link| !link.crashed);
        Ok(slot.insert(alive.map_or_else(|| Self::start(program), Ok)?))
    }

    /// Whether the worker panicked or ran out of memory, and so needs replacing.
    pub fn has_crashed(&self) -> bool {
        self.crashed
    }

    pub async fn call<J: Job>(&mut self, job: J) -> Result<J::Output> {
        self.call_with_progress(job, |_| {}).await
    }

    pub async fn call_with_progress<J: Job>(
        &mut self,
        job: J,
        mut progress: impl FnMut(f32),
    ) -> Result<J::Output> {
        while self.owes_reply {
            self.next_reply().await?;
        }
        let request = Array::of2(&J::NAME.into(), &serde_wasm_bindgen::to_value(&job)?);
        self.worker.post_message_with_transfer(&request, &take_transfers())?;
        drop(job);
        self.owes_reply = true;
        loop {
            match serde_wasm_bindgen::from_value(self.next_reply().await?)? {
                Reply::Progress(share) => progress(share),
                Reply::Done(output) => return Ok(output),
                Reply::Failed(fault) => return Err(fault),
            }
        }
    }

    async fn next_reply(&mut self) -> Result<JsValue> {
        let reply = if self.crashed { None } else { self.replies.next().await.flatten() };
        self.crashed = reply.is_none();
        self.owes_reply =
            reply.as_ref().is_some_and(|reply| JsValue::from("Progress").js_in(reply));
        reply.ok_or_else(|| Fault::new("The work on it crashed or ran out of memory."))
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

/// Inside a worker, runs the job in `payload` and sends its result back.
pub async fn answer<J: Job>(payload: JsValue) {
    let run = async { serde_wasm_bindgen::from_value::<J>(payload)?.run().await };
    reply(&run.await.map_or_else(Reply::Failed, Reply::Done));
}

/// Inside a worker, tells the caller what share of the running job is done.
pub fn report_progress(share: f32) {
    reply(&Reply::<()>::Progress(share));
}

fn reply<T: Serialize>(reply: &Reply<T>) {
    let message = serde_wasm_bindgen::to_value(reply).expect("replies are plain data");
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    scope.post_message_with_transfer(&message, &take_transfers()).expect("replies can be cloned");
}

thread_local! {
    /// The buffers of the message that is being serialised, to be moved instead of copied.
    static TRANSFERS: RefCell<Array> = RefCell::default();
}

fn take_transfers() -> Array {
    TRANSFERS.take()
}

/// Bytes that stay on the JavaScript side, and are copied when they are sent.
#[derive(Clone, Serialize, Deserialize)]
pub struct Bytes(#[serde(with = "preserve")] pub Uint8Array);

/// A blob crosses between workers as a reference, whatever its size.
#[derive(Clone, Serialize, Deserialize)]
pub struct SharedBlob(#[serde(with = "preserve")] pub Blob);

/// A value in its stored form, which is moved when it is sent. It crosses as one buffer however
/// large it is, and can be stored or passed on without being unpacked.
pub struct Parcel<T: ?Sized> {
    bytes: Uint8Array,
    content: PhantomData<T>,
}

impl<T: ?Sized> Parcel<T> {
    pub fn from_bytes(bytes: Uint8Array) -> Self {
        Self { bytes, content: PhantomData }
    }

    pub fn bytes(&self) -> &Uint8Array {
        &self.bytes
    }
}

impl<T: Serialize + ?Sized> Parcel<T> {
    pub fn new(value: &T) -> Self {
        Self::from_bytes(Uint8Array::from(stored::encode(value).as_slice()))
    }
}

impl<T: DeserializeOwned> Parcel<T> {
    pub fn open(&self) -> Result<T> {
        Ok(stored::decode(&self.bytes.to_vec())?)
    }
}

impl<T: ?Sized> Serialize for Parcel<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        TRANSFERS.with_borrow(|transfers| transfers.push(&self.bytes.buffer()));
        preserve::serialize(&self.bytes, serializer)
    }
}

impl<'de, T: ?Sized> Deserialize<'de> for Parcel<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        preserve::deserialize(deserializer).map(Self::from_bytes)
    }
}
