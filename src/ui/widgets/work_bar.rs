use leptos::prelude::*;

use crate::present::work::Work;

#[component]
pub fn WorkBar(work: Signal<Work>, #[prop(optional)] children: Option<Children>) -> impl IntoView {
    let percent = Memo::new(move |_| work.get().percent());
    let text = Memo::new(move |_| work.get().text());
    view! {
        <div class="work">
            <div
                role="progressbar"
                aria-label="Reading images"
                aria-valuenow=percent
                aria-valuetext=text
            >
                <span style:width=move || format!("{}%", percent.get())></span>
            </div>
            <span class="work-text">{text}</span>
            {children.map(|children| children())}
        </div>
    }
}
