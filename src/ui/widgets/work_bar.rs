use leptos::prelude::*;

use crate::present::text::{count, duration, number};
use crate::ui::session::Work;

/// The part of the bar that grouping takes, after reading.
const GROUPING_SHARE: f64 = 0.08;

#[component]
pub fn WorkBar(work: Signal<Work>, #[prop(optional)] children: Option<Children>) -> impl IntoView {
    let percent = Memo::new(move |_| {
        let share = match work.get() {
            Work::Listing { .. } => 0.0,
            Work::Reading { done, total, .. } => {
                (1.0 - GROUPING_SHARE) * done as f64 / total.max(1) as f64
            }
            Work::Grouping { share } => 1.0 - GROUPING_SHARE * (1.0 - f64::from(share)),
        };
        (share * 100.0).floor() as u32
    });
    let text = Memo::new(move |_| match work.get() {
        Work::Listing { found: 0 } => "Looking for images…".to_owned(),
        Work::Listing { found } => format!("Found {}…", count(found, "file")),
        Work::Reading { done, total, seconds_left } => {
            let left = seconds_left.map(|seconds| format!(" · about {} left", duration(seconds)));
            format!("Read {} of {}{}", number(done), number(total), left.unwrap_or_default())
        }
        Work::Grouping { .. } => "Grouping…".to_owned(),
    });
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
