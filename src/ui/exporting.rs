//! The export under way. It goes on if the person leaves the view.

use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;

use super::session::SessionHandle;
use crate::fault::Result;

#[derive(Clone, Copy)]
pub struct Exporting {
    running: RwSignal<Option<AbortHandle>>,
    pub share: RwSignal<f32>,
}

impl Exporting {
    pub fn new() -> Self {
        Self { running: RwSignal::new(None), share: RwSignal::new(0.0) }
    }

    pub fn run(self, session: SessionHandle, export: impl Future<Output = Result<()>> + 'static) {
        let (export, handle) = abortable(export);
        self.share.set(0.0);
        self.running.set(Some(handle));
        session.start(async move {
            let outcome = export.await.unwrap_or(Ok(()));
            self.running.set(None);
            outcome
        });
    }

    pub fn is_running(self) -> bool {
        self.running.read().is_some()
    }

    pub fn cancel(self) {
        self.running.get_untracked().inspect(AbortHandle::abort);
    }

    pub fn progress(self) -> impl FnMut(f32) {
        move |share| self.share.set(share)
    }
}
