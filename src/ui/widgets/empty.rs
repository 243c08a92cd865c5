use leptos::prelude::*;

use super::icon::Icon;

/// What a view shows in place of its content: while loading, when empty or after an error.
#[component]
pub fn Empty(
    #[prop(into)] title: String,
    #[prop(optional)] icon: Option<Icon>,
    #[prop(optional)] busy: bool,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class="empty" class:busy=busy>
            {busy.then(|| view! { <span class="spinner"></span> })}
            {icon.map(Icon::view)}
            <h2>{title}</h2>
            {children.map(|children| children())}
        </div>
    }
}
