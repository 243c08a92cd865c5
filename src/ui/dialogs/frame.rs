use leptos::prelude::*;

use crate::ui::navigation::Navigation;
use crate::ui::widgets::Modal;

/// A modal that closes the project's dialog.
#[component]
pub fn Frame(
    #[prop(into)] title: Signal<String>,
    #[prop(optional)] class: &'static str,
    children: Children,
) -> impl IntoView {
    let navigation = Navigation::current();
    view! {
        <Modal title class on_close=move || navigation.close()>
            {children()}
        </Modal>
    }
}
