use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::ResizeObserver;

/// The element's inner width and height in pixels, kept up to date.
pub fn measure(element: NodeRef<Div>) -> Memo<[f64; 2]> {
    let size = RwSignal::new([0.0; 2]);
    let watching = StoredValue::new_local(None::<Watching>);
    element.on_load(move |element| {
        let measured = element.clone();
        let callback = Closure::<dyn Fn()>::new(move || {
            size.try_set([measured.client_width(), measured.client_height()].map(f64::from));
        });
        if let Ok(observer) = ResizeObserver::new(callback.as_ref().unchecked_ref()) {
            observer.observe(&element);
            watching.set_value(Some(Watching { observer, _callback: callback }));
        }
    });
    Memo::new(move |_| size.get())
}

struct Watching {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl Drop for Watching {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
