use leptos::prelude::*;

use crate::browser::assets::Assets;
use crate::vision::Network;

/// The warning of a site that lacks its default network, wherever a project can be made or worked on.
#[component]
pub fn NoWeights() -> impl IntoView {
    let lacks_weights =
        Assets::of_this_page().is_ok_and(|assets| !assets.offers(Network::MobileNet));
    lacks_weights.then(|| {
        view! {
            <p class="banner alarm" role="alert">
                "This copy of Coppice was built without the MobileNet weights. It groups by GIST, \
                 which is much weaker. Build it again with a network connection."
            </p>
        }
    })
}
