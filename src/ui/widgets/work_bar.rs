use leptos::prelude::*;

use crate::present::work::Work;

#[component]
pub fn WorkBar(work: Signal<Work>, #[prop(optional)] children: Option<Children>) -> impl IntoView {
    let progress = Signal::derive(move || (work.get().percent(), work.get().text()));
    view! {
        <ProgressBar name="Reading images" progress>
            {children.map(|children| children())}
        </ProgressBar>
    }
}

#[component]
pub fn ProgressBar(
    name: &'static str,
    /// How full it is in percent, and what stands beside it.
    progress: Signal<(u32, String)>,
    children: Children,
) -> impl IntoView {
    let percent = Memo::new(move |_| progress.read().0);
    let text = Memo::new(move |_| progress.get().1);
    view! {
        <div class="work">
            <div role="progressbar" aria-label=name aria-valuenow=percent aria-valuetext=text>
                <span style:width=move || format!("{}%", percent.get())></span>
            </div>
            <span class="work-text">{text}</span>
            {children()}
        </div>
    }
}
