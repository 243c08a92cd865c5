use wasm_bindgen::JsCast;
use web_sys::{FocusOptions, HtmlElement};

use crate::browser::tab;

/// Moves the keyboard's focus to the first such element, and tells whether there is one.
pub fn focus_first(selector: &str) -> bool {
    let element = tab::document().query_selector(selector).ok().flatten();
    // Scrolling to it would lay the page out before the next group is drawn, and again after.
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    element.is_some_and(|it| it.unchecked_ref::<HtmlElement>().focus_with_options(&options).is_ok())
}

/// Moves it to the pictures of the view, where Enter does what the main button says.
pub fn focus_view() -> bool {
    focus_first("[data-home]")
}
