//! Typed calls from a page or worker to a worker.
//!
//! A worker has one role at a time, which is the state that it holds. It starts with none, `()`. A
//! [`Setup`] gives it another role, and a [`Job`] names the role that it needs, so a job cannot be
//! sent to a worker that is not ready for it.
//!
//! Messages carry no version. A page names its workers by their content's hash, so both ends always
//! come from one build.

use std::any::Any;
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

use crate::fault::{Fault, Result};

/// A request that a worker in one role can carry out.
pub trait Job: Serialize + DeserializeOwned {
    /// What the worker knows it by.
    const NAME: &'static str;
    /// The state that it works on.
    type Role: Any;
    /// What comes back.
    type Output: Serialize + DeserializeOwned;

    /// Runs inside the worker.
    fn run(self, role: &mut Self::Role) -> impl Future<Output = Result<Self::Output>>;
}

/// A request that takes a worker from one role to another.
pub trait Setup: Serialize + DeserializeOwned {
    /// What the worker knows it by.
    const NAME: &'static str;
    /// The role that it uses up.
    type From: Any;
    /// The role that it makes.
    type To: Any;
    /// What comes back.
    type Output: Serialize + DeserializeOwned;

    /// Runs inside the worker.
    fn run(self, from: Self::From) -> impl Future<Output = Result<(Self::To, Self::Output)>>;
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

/// One worker in role `R`, which takes one job at a time and ends when the link is dropped.
pub struct Link<R = ()> {
    channel: Channel,
    role: PhantomData<R>,
}

impl Link {
    /// A worker that has no role yet.
    pub fn start(program: &Program) -> Result<Self> {
        Ok(Self { channel: Channel::open(program)?, role: PhantomData })
    }
}

impl<R> Link<R> {
    /// Whether the worker panicked or ran out of memory, and so needs replacing.
    pub fn has_crashed(&self) -> bool {
        self.channel.crashed
    }

    /// Gives the worker its next role. If that fails, it ends.
    pub async fn set_up<S: Setup<From = R>>(
        mut self,
        setup: S,
    ) -> Result<(Link<S::To>, S::Output)> {
        let output = self.channel.request(S::NAME, setup, |_| {}).await?;
        Ok((Link { channel: self.channel, role: PhantomData }, output))
    }

    /// Runs a job.
    pub async fn call<J: Job<Role = R>>(&mut self, job: J) -> Result<J::Output> {
        self.call_with_progress(job, |_| {}).await
    }

    /// Runs a job that calls [`report_progress`].
    pub async fn call_with_progress<J: Job<Role = R>>(
        &mut self,
        job: J,
        progress: impl FnMut(f32),
    ) -> Result<J::Output> {
        self.channel.request(J::NAME, job, progress).await
    }
}

struct Channel {
    worker: Worker,
    /// `None` tells that the worker crashed.
    replies: UnboundedReceiver<Option<JsValue>>,
    crashed: bool,
    /// Whether a request was dropped before its reply came.
    owes_reply: bool,
    _listeners: [EventListener; 2],
}

impl Channel {
    fn open(program: &Program) -> Result<Self> {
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

    async fn request<T: DeserializeOwned>(
        &mut self,
        name: &str,
        payload: impl Serialize,
        mut progress: impl FnMut(f32),
    ) -> Result<T> {
        while self.owes_reply {
            self.next_reply().await?;
        }
        let request = Array::of2(&name.into(), &serde_wasm_bindgen::to_value(&payload)?);
        self.worker.post_message_with_transfer(&request, &TRANSFERS.take())?;
        drop(payload);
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

impl Drop for Channel {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

thread_local! {
    /// Inside a worker, its role between two requests.
    static ROLE: RefCell<Box<dyn Any>> = RefCell::new(Box::new(()));
    /// The buffers of the message that is being serialised, to be moved instead of copied.
    static TRANSFERS: RefCell<Array> = RefCell::default();
}

fn take_role<R: Any>() -> Box<R> {
    ROLE.replace(Box::new(())).downcast().expect("a link's type says what role its worker has")
}

/// Inside a worker, runs the job in `payload` and sends its result back.
pub async fn answer_job<J: Job>(payload: JsValue) {
    let mut role = take_role();
    let outcome =
        async { serde_wasm_bindgen::from_value::<J>(payload)?.run(&mut role).await }.await;
    ROLE.set(role);
    reply(&outcome.map_or_else(Reply::Failed, Reply::Done));
}

/// Inside a worker, runs the setup in `payload` and sends its result back.
pub async fn answer_setup<S: Setup>(payload: JsValue) {
    let run = async {
        let (role, output) =
            serde_wasm_bindgen::from_value::<S>(payload)?.run(*take_role()).await?;
        ROLE.set(Box::new(role));
        Ok(output)
    };
    reply(&run.await.map_or_else(Reply::Failed, Reply::Done));
}

/// Inside a worker, tells the caller what share of the running job is done.
pub fn report_progress(share: f32) {
    reply(&Reply::<()>::Progress(share));
}

fn reply<T: Serialize>(reply: &Reply<T>) {
    let message = serde_wasm_bindgen::to_value(reply).expect("replies are plain data");
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    scope.post_message_with_transfer(&message, &TRANSFERS.take()).expect("replies can be cloned");
}

/// A blob crosses between workers as a reference, whatever its size.
#[derive(Clone, Serialize, Deserialize)]
pub struct SharedBlob(#[serde(with = "preserve")] pub Blob);

/// A value that is packed into one buffer outside wasm's memory. The buffer is moved when it is
/// sent, and can be passed on without being unpacked. A `Parcel<[u8]>` is just those bytes.
pub struct Parcel<T: ?Sized> {
    bytes: Uint8Array,
    content: PhantomData<T>,
}

impl<T: ?Sized> Parcel<T> {
    /// The bytes must fill their buffer.
    pub fn from_bytes(bytes: Uint8Array) -> Self {
        Self { bytes, content: PhantomData }
    }

    /// The packed value.
    pub fn bytes(&self) -> &Uint8Array {
        &self.bytes
    }

    fn pack(value: &(impl Serialize + ?Sized)) -> Self {
        let bytes = postcard::to_stdvec(value).expect("messages are plain data");
        Self::from_bytes(bytes.as_slice().into())
    }
}

impl<T: Serialize + DeserializeOwned> Parcel<T> {
    /// Packs a value.
    pub fn new(value: &T) -> Self {
        Self::pack(value)
    }

    /// Unpacks it.
    pub fn open(&self) -> T {
        postcard::from_bytes(&self.bytes.to_vec()).expect("both ends come from one build")
    }
}

impl<T: Serialize> From<&[T]> for Parcel<Vec<T>> {
    fn from(values: &[T]) -> Self {
        Self::pack(values)
    }
}

/// A clone has a buffer of its own, so it can be sent while the original is kept.
impl<T: ?Sized> Clone for Parcel<T> {
    fn clone(&self) -> Self {
        Self::from_bytes(Uint8Array::new(&self.bytes))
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
