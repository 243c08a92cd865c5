use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use crate::browser::tab;

/// Moves the keyboard's focus to the first such element, and tells whether there is one.
pub fn focus_first(selector: &str) -> bool {
    let element = tab::document().query_selector(selector).ok().flatten();
    element.is_some_and(|element| element.unchecked_ref::<HtmlElement>().focus().is_ok())
}

/// Moves it to the pictures of the view, where Enter does what the main button says.
pub fn focus_view() -> bool {
    focus_first("[data-home]")
}
