use leptos::ev::{self, DragEvent};
use leptos::prelude::*;

use crate::browser::incoming::Incoming;

pub fn has_files(transfer: &web_sys::DataTransfer) -> bool {
    transfer.types().includes(&"Files".into(), 0)
}

/// Makes the whole window a drop target while the view lives. Tells whether files hover over it.
pub fn on_drop(receive: impl Fn(Incoming) + 'static) -> ReadSignal<bool> {
    let (hovering, set_hovering) = signal(false);
    let hover = move |event: DragEvent| {
        if event.data_transfer().is_some_and(|transfer| has_files(&transfer)) {
            event.prevent_default();
            set_hovering.set(true);
        }
    };
    let listeners = [
        window_event_listener(ev::dragenter, hover),
        window_event_listener(ev::dragover, hover),
        window_event_listener(ev::dragleave, move |event| {
            set_hovering.set(event.related_target().is_some() && hovering.get_untracked())
        }),
        window_event_listener(ev::drop, move |event| {
            set_hovering.set(false);
            let incoming = event.data_transfer().map(|transfer| Incoming::dropped(&transfer));
            if let Some(incoming) = incoming.filter(|incoming| !incoming.is_empty()) {
                event.prevent_default();
                receive(incoming);
            }
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
    hovering
}
