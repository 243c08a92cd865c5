use leptos::prelude::*;

use crate::browser::tab;
use crate::present::text::duration;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::Radio;
use crate::vision::{Network, NetworkTraits};

/// One network to choose, with what it would cost for this project.
#[component]
pub fn FeatureChoice(
    network: Network,
    checked: Signal<bool>,
    #[prop(into)] on_choose: Callback<()>,
) -> impl IntoView {
    let NetworkTraits { title, about, seconds_per_image, .. } = *network.traits();
    let images = SessionHandle::current().read().catalog().len();
    let about = format!(
        "{about} About {}.",
        duration(seconds_per_image * images as f64 / tab::worker_count() as f64)
    );
    view! { <Radio group="features" title about checked on_choose /> }
}
