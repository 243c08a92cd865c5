use std::ops::RangeInclusive;

use leptos::prelude::*;

#[component]
pub fn Slider(
    name: &'static str,
    range: RangeInclusive<u32>,
    value: RwSignal<u32>,
) -> impl IntoView {
    let slide = move |event| {
        value.update(|value| *value = event_target_value(&event).parse().unwrap_or(*value))
    };
    view! {
        <label class="slider">
            {name}
            <input
                type="range"
                min=*range.start()
                max=*range.end()
                prop:value=value
                on:input=slide
            />
        </label>
    }
}
