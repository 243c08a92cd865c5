//! A project's name, its features and its strategy. No change here touches a label.

use leptos::prelude::*;

use super::Frame;
use crate::browser::store::FeatureSet;
use crate::guide::{Order, Strategy};
use crate::ui::session::Session;
use crate::ui::widgets::{Radio, Select};
use crate::vision::FeatureKind;

const ORDERS: [(Order, &str); 3] = [
    (Order::Delta, "Greatest structural change"),
    (Order::Size, "Most unlabelled members"),
    (Order::PathLength, "Longest path to a labelled group"),
];

#[component]
pub fn Settings() -> impl IntoView {
    let session = Session::current();
    let rename = move |event| {
        let name = event_target_value(&event).trim().to_owned();
        if !name.is_empty() {
            session.change_summary(|summary| summary.name = name);
        }
    };
    let features = move |set: FeatureSet, title, about| {
        let checked = Signal::derive(move || {
            session.summary.track();
            session.feature_set() == set
        });
        view! { <Radio group="features" title about checked on_choose=move || session.set_features(set) /> }
    };
    let has_imported = LocalResource::new(move || session.has_imported_features());
    let hcgl = Memo::new(move |_| match session.summary.read().strategy {
        Strategy::Guided => None,
        Strategy::Hcgl { order, least_size } => Some((order, least_size)),
    });
    let order = Signal::derive(move || hcgl.get().map_or(Order::Delta, |hcgl| hcgl.0));
    let least_size = Signal::derive(move || hcgl.get().map_or(1, |hcgl| hcgl.1));
    let use_hcgl =
        move |order, least_size| session.set_strategy(Strategy::Hcgl { order, least_size });
    let set_least_size = move |event| {
        use_hcgl(order.get_untracked(), event_target_value(&event).parse().unwrap_or(1).max(1))
    };
    view! {
        <Frame title="Settings">
            <div class="fields">
                <label for="project-name">"Project name"</label>
                <input id="project-name" type="text" prop:value=session.summary.read_untracked().name.clone() on:input=rename />
            </div>
            <section>
                <h3 id="features-title">"What makes images look alike"</h3>
                <div class="options" role="radiogroup" aria-labelledby="features-title">
                    {session.has_mobilenet().then(|| features(FeatureSet::Computed(FeatureKind::MobileNet), "MobileNetV4", "A small neural network. Right for nearly everything."))}
                    {features(FeatureSet::Computed(FeatureKind::Gist), "GIST", "Texture and layout, with no trained weights. Much weaker.")}
                    {move || has_imported.get().unwrap_or(false).then(|| features(FeatureSet::Imported, "Imported features", "From your own model."))}
                </div>
                <p class="small">"Switching goes through the stored previews once, and keeps every label."</p>
            </section>
            <section>
                <h3 id="strategy-title">"What to ask next"</h3>
                <div class="options" role="radiogroup" aria-labelledby="strategy-title">
                    <Radio group="strategy" title="Guided" about="Large groups first, then rare things, then whatever is in doubt."
                        checked=Signal::derive(move || hcgl.get().is_none()) on_choose=move || session.set_strategy(Strategy::Guided) />
                    <Radio group="strategy" title="HCGL" about="Hierarchical cluster guided labeling, as published. It takes more answers."
                        checked=Signal::derive(move || hcgl.get().is_some()) on_choose=move || use_hcgl(Order::Delta, 1) />
                </div>
                <div class="fields" hidden=move || hcgl.get().is_none()>
                    <span>"Order"</span>
                    <Select name="Order" options=ORDERS.map(|(order, name)| (order, name.to_owned())).to_vec() value=order
                        on_change=move |order| use_hcgl(order, least_size.get_untracked()) />
                    <label for="least-size">"Least group size"</label>
                    <input id="least-size" type="number" min="1" prop:value=least_size on:change=set_least_size />
                </div>
            </section>
        </Frame>
    }
}
