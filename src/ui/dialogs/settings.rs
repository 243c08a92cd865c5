//! A project's name, its features and its strategy. No change here touches a label.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use super::features::FeatureChoice;
use super::frame::Frame;
use crate::guide::{Order, Strategy};
use crate::host::closer_look::{closer_look_cost, rough_prospect};
use crate::session::Intent;
use crate::storage::features::FeatureSource;
use crate::storage::library::CloserLook;

use crate::ui::navigation::Navigation;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::{Radio, Select};
use crate::vision::Network;

const ORDERS: [(Order, &str); 3] = [
    (Order::Delta, "Greatest structural change"),
    (Order::Size, "Most unlabelled members"),
    (Order::PathLength, "Longest path to a labelled group"),
];

#[component]
pub fn Settings() -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let rename = move |event| _ = session.send(Intent::Rename(event_target_value(&event)));
    let old_name = session.read().summary().name.clone();
    let cancel_renaming = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            session.send(Intent::Rename(old_name.clone()));
        }
    };
    let is_chosen =
        move |source| Signal::derive(move || session.read().chosen_features().source == source);
    let choose = move |source| _ = session.send(Intent::SetFeatures(source));
    let offered = session.host().assets().networks_for(session.id.kind());
    let computed = Network::all().filter(move |network| offered.contains(network)).map(move |network| {
        let source = FeatureSource::Network(network);
        view! { <FeatureChoice network checked=is_chosen(source) on_choose=move || choose(source) /> }
    });
    let imported = move || {
        view! {
            <Radio
                group="features"
                title="Imported features"
                about="From your own model."
                checked=is_chosen(FeatureSource::Imported)
                on_choose=move || choose(FeatureSource::Imported)
            />
        }
    };
    let has_imported = Memo::new(move |_| session.read().has_imported_features(session.id));
    let offers_closer_look = !session.kind.is_pooled && rough_prospect(session.host()).is_some();
    let looks_closer = move || {
        let state = session.read();
        state.is_looking_closer()
            || (state.closer_rows() > 0 && state.summary().closer_look != CloserLook::Off)
    };
    let look_closer = move |is_wanted| {
        session.send(Intent::LookCloser(if is_wanted { CloserLook::On } else { CloserLook::Off }));
    };
    let cost = Memo::new(move |_| closer_look_cost(session.host(), &session.read()));
    let hcgl = Memo::new(move |_| match session.read().summary().strategy {
        Strategy::Guided => None,
        Strategy::Hcgl { order, least_size } => Some((order, least_size)),
    });
    let order = Signal::derive(move || hcgl.get().map_or(Order::Delta, |hcgl| hcgl.0));
    let least_size = Signal::derive(move || hcgl.get().map_or(1, |hcgl| hcgl.1));
    let set_strategy = move |strategy| _ = session.send(Intent::SetStrategy(strategy));
    let use_hcgl = move |order, least_size| set_strategy(Strategy::Hcgl { order, least_size });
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
                    prop:value=session.read().summary().name.clone()
                    on:input=rename
                    on:keydown=cancel_renaming
                />
            </div>
            <section>
                <h3 id="features-title">"What makes images look alike"</h3>
                <div class="options" role="radiogroup" aria-labelledby="features-title">
                    {computed.collect_view()}
                    {move || has_imported.get().then(imported)}
                </div>
                <p class="small">
                    "Switching goes through the stored previews once, and keeps every label."
                </p>
                <label class="row" hidden=!offers_closer_look>
                    <input
                        type="checkbox"
                        prop:checked=looks_closer
                        on:change=move |event| look_closer(event_target_checked(&event))
                    />
                    "Look closer with SigLIP as well, and use the labels' names"
                </label>
                <p class="small">{move || cost.get()}</p>
                <div class="row" hidden=session.kind.remake_name.is_none()>
                    <button on:click=move |_| {
                        navigation.make_items(session.id.kind())
                    }>{session.kind.remake_name}</button>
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
                        on_choose=move || set_strategy(Strategy::Guided)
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
