//! A project's name, its features and its strategy. No change here touches a label.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use super::features::FeatureChoice;
use super::{Dialog, Frame};
use crate::browser::store::FeatureSet;
use crate::guide::{Order, Strategy};
use crate::ui::session::Session;
use crate::ui::shell::Navigation;
use crate::ui::widgets::{Radio, Select};
use crate::vision::FeatureKind;

const ORDERS: [(Order, &str); 3] = [
    (Order::Delta, "Greatest structural change"),
    (Order::Size, "Most unlabelled members"),
    (Order::PathLength, "Longest path to a labelled group"),
];

#[component]
pub fn Settings() -> impl IntoView {
    let (session, navigation) = (Session::current(), Navigation::current());
    let rename = move |event| {
        let name = event_target_value(&event).trim().to_owned();
        if !name.is_empty() {
            session.change_summary(|summary| summary.name = name);
        }
    };
    let old_name = session.summary.read_untracked().name.clone();
    let cancel_renaming = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            session.change_summary(|summary| summary.name = old_name.clone());
        }
    };
    let is_in_use = move |set| {
        Signal::derive(move || {
            session.summary.track();
            session.feature_set() == set
        })
    };
    let suits = move |&kind: &FeatureKind| {
        session.offers(kind) && (session.layer.is_none() || kind != FeatureKind::Gist)
    };
    let computed = [FeatureKind::MobileNet, FeatureKind::Dinov2, FeatureKind::Gist].into_iter().filter(suits).map(move |kind| {
        let set = session.computed_features(kind);
        view! { <FeatureChoice kind checked=is_in_use(set) on_choose=move || session.set_features(set) /> }
    });
    let imported = move || {
        view! {
            <Radio
                group="features"
                title="Imported features"
                about="From your own model."
                checked=is_in_use(FeatureSet::Imported)
                on_choose=move || session.set_features(FeatureSet::Imported)
            />
        }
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
                <input
                    id="project-name"
                    type="text"
                    prop:value=session.summary.read_untracked().name.clone()
                    on:input=rename
                    on:keydown=cancel_renaming
                />
            </div>
            <section>
                <h3 id="features-title">"What makes images look alike"</h3>
                <div class="options" role="radiogroup" aria-labelledby="features-title">
                    {computed.collect_view()}
                    {move || has_imported.get().unwrap_or(false).then(imported)}
                </div>
                <p class="small">
                    "Switching goes through the stored previews once, and keeps every label."
                </p>
                <div class="row" hidden=session.layer.is_none()>
                    <button on:click=move |_| {
                        navigation.open(Dialog::Cut)
                    }>"Change the size of regions…"</button>
                </div>
            </section>
            <section>
                <h3 id="strategy-title">"What to ask next"</h3>
                <div class="options" role="radiogroup" aria-labelledby="strategy-title">
                    <Radio
                        group="strategy"
                        title="Guided"
                        about="Large groups first, then rare things, then whatever is in doubt."
                        checked=Signal::derive(move || hcgl.get().is_none())
                        on_choose=move || session.set_strategy(Strategy::Guided)
                    />
                    <Radio
                        group="strategy"
                        title="HCGL"
                        about="Hierarchical cluster guided labeling, as published. It takes more answers."
                        checked=Signal::derive(move || hcgl.get().is_some())
                        on_choose=move || use_hcgl(Order::Delta, 1)
                    />
                </div>
                <div class="fields" hidden=move || hcgl.get().is_none()>
                    <span>"Order"</span>
                    <Select
                        name="Order"
                        options=ORDERS.map(|(order, name)| (order, name.to_owned())).to_vec()
                        value=order
                        on_change=move |order| use_hcgl(order, least_size.get_untracked())
                    />
                    <label for="least-size">"Least group size"</label>
                    <input
                        id="least-size"
                        type="number"
                        min="1"
                        prop:value=least_size
                        on:change=set_least_size
                    />
                </div>
            </section>
        </Frame>
    }
}
