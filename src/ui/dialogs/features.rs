use leptos::prelude::*;

use crate::browser::tab;
use crate::gpu::Task;
use crate::host::{expected_seconds, known_gpu_seconds};
use crate::present::text::duration;
use crate::project::CollectionId;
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
    let images = {
        let session = SessionHandle::current();
        let pictured = if session.kind.is_pooled { CollectionId::Images } else { session.id };
        session.read().catalog().items(pictured).len()
    };
    let seconds = expected_seconds(network, seconds_per_image, tab::worker_count());
    let may_be_less = Task { network, is_for_regions: false }.suits_a_gpu()
        && known_gpu_seconds(network).is_none();
    let proviso = if may_be_less { " without a GPU" } else { "" };
    let about = format!("{about} About {}{proviso}.", duration(seconds * images as f64));
    view! { <Radio group="features" title about checked on_choose /> }
}
