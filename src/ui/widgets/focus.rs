use leptos::html::ElementType;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// Moves the keyboard's focus to the element, if it is on the page.
pub fn focus<E: ElementType<Output: JsCast + Clone + 'static>>(element: NodeRef<E>) {
    if let Some(element) = element.try_get_untracked().flatten() {
        let _ = element.unchecked_ref::<HtmlElement>().focus();
    }
}
