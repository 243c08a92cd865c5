//! Short messages that come and go at the foot of the page.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use leptos::prelude::*;

use super::widgets::{Icon, IconButton};

const READING_TIME: Duration = Duration::from_secs(5);

#[derive(Clone)]
struct Toast {
    text: String,
    is_warning: bool,
    /// A button's name, and what it does.
    offer: Option<(String, Arc<dyn Fn() + Send + Sync>)>,
}

#[derive(Clone, Copy)]
pub struct Toasts {
    current: RwSignal<Option<Toast>>,
    fading: StoredValue<Option<TimeoutHandle>>,
}

impl Toasts {
    pub fn new() -> Self {
        Self { current: RwSignal::new(None), fading: StoredValue::new(None) }
    }

    pub fn tell(self, text: impl Display) {
        self.show(Toast { text: text.to_string(), is_warning: false, offer: None }, READING_TIME);
    }

    pub fn warn(self, text: impl Display) {
        self.show(
            Toast { text: text.to_string(), is_warning: true, offer: None },
            3 * READING_TIME,
        );
    }

    /// Tells something with a button beside it, which stays until the log changes.
    pub fn offer(self, text: impl Display, name: String, take: impl Fn() + Send + Sync + 'static) {
        let offer = Some((name, Arc::new(take) as Arc<_>));
        self.show(Toast { text: text.to_string(), is_warning: false, offer }, 3 * READING_TIME);
    }

    pub fn withdraw_offer(self) {
        self.current
            .maybe_update(|current| current.take_if(|toast| toast.offer.is_some()).is_some());
    }

    /// Warns of an error, and hands on a success.
    pub fn check<T>(self, outcome: Result<T, impl Display>) -> Option<T> {
        outcome.map_err(|error| self.warn(error)).ok()
    }

    fn show(self, toast: Toast, time: Duration) {
        self.current.set(Some(toast));
        let fading = set_timeout_with_handle(move || self.current.set(None), time).ok();
        if let Some(earlier) = std::mem::replace(&mut *self.fading.write_value(), fading) {
            earlier.clear();
        }
    }
}

#[component]
pub fn ToastBoard() -> impl IntoView {
    let Toasts { current, .. } = expect_context();
    let toast = move |Toast { text, is_warning, offer }| {
        let offer = offer.map(
            |(name, take)| view! { <button class="offer" on:click=move |_| take()>{name}</button> },
        );
        view! {
            <div class="notice" class:warning=is_warning>
                <span>{text}</span>
                {offer}
                <IconButton icon=Icon::Close name="Dismiss" on:click=move |_| current.set(None) />
            </div>
        }
    };
    view! {
        <aside class="notices" aria-label="Messages" aria-live="polite">
            {move || current.get().map(toast)}
        </aside>
    }
}
