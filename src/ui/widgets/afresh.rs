use std::sync::atomic::{AtomicU32, Ordering};

use leptos::prelude::*;

/// Shows `render` of each new value in elements of its own. Leptos would otherwise patch one screen
/// into the next where their shapes agree, and leave old listeners, focus and scrolling behind.
pub fn afresh<T: 'static>(
    value: impl Fn() -> T + Send + 'static,
    render: impl Fn(T) -> AnyView + Clone + Send + 'static,
) -> impl IntoView {
    static SERIAL: AtomicU32 = AtomicU32::new(0);
    let each =
        move || [(SERIAL.fetch_add(1, Ordering::Relaxed), StoredValue::new_local(Some(value())))];
    let children = move |(_, value): (u32, StoredValue<Option<T>, LocalStorage>)| {
        value.write_value().take().map(&render)
    };
    view! { <For each key=|(serial, _)| *serial children /> }
}
