use leptos::prelude::*;

/// One of several choices, with a line on what it means.
#[component]
pub fn Radio(
    group: &'static str,
    title: &'static str,
    #[prop(into)] about: Signal<String>,
    checked: Signal<bool>,
    #[prop(into)] on_choose: Callback<()>,
) -> impl IntoView {
    view! {
        <label class="option">
            <input
                type="radio"
                name=group
                aria-label=title
                aria-description=about
                prop:checked=checked
                on:change=move |_| on_choose.run(())
            />
            <span>
                <b>{title}</b>
                <span>{about}</span>
            </span>
        </label>
    }
}
