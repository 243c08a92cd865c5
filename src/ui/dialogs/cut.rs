//! Chooses the size of regions, on a live preview, and says what cutting will cost.

use leptos::prelude::*;

use super::features::FeatureChoice;
use super::frame::Frame;
use crate::host::pictures::{trial_loss, trial_outlines};
use crate::present::cut::{SIZES, first_size, total};
use crate::present::text::count;
use crate::project::{CollectionId, ImageId, ItemKind};
use crate::session::Intent;
use crate::ui::navigation::Navigation;
use crate::ui::pictures::Overlaid;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::Slider;

#[component]
pub fn Cut() -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let (images, in_force) = (session.read().catalog().len().max(1), session.read().log().layer());
    let per_image = RwSignal::new(first_size(images, in_force));
    let networks = session.host().assets().networks_for(ItemKind::Region);
    let preferred = session.read().summary().network(ItemKind::Region);
    let network =
        RwSignal::new(networks.iter().find(|&&it| it == preferred).or(networks.first()).copied());
    let example = RwSignal::new(0);
    let trial = LocalResource::new(move || {
        let (image, per_image) = (ImageId::from_index(example.get()), per_image.get());
        async move { Some((image, trial_outlines(session.host(), image, per_image).await.ok()?)) }
    });
    let preview = move || {
        let (image, outlines) = trial.get()??;
        Some(view! {
            <Overlaid image width=outlines.width height=outlines.height>
                <path class="borders" d=outlines.paths.concat() />
            </Overlaid>
        })
    };
    let total = move || total(images, per_image.get());
    let is_too_many = move || total().is_err();
    let choice = move |option| {
        view! {
            <FeatureChoice
                network=option
                checked=Signal::derive(move || network.get() == Some(option))
                on_choose=move || network.set(Some(option))
            />
        }
    };
    let start = move |_| {
        if let Some(network) = network.get_untracked() {
            session.send(Intent::Cut { regions_per_image: per_image.get_untracked(), network });
            navigation.close();
        }
    };
    let loss = LocalResource::new(move || {
        let per_image = per_image.get();
        async move {
            let Some(regions) = in_force.map(CollectionId::Regions) else {
                return (per_image, None);
            };
            (
                per_image,
                Some(trial_loss(session.host(), regions, per_image).await.unwrap_or_default()),
            )
        }
    });
    let remark = move || match loss.get().filter(|loss| loss.0 == per_image.get()) {
        _ if network.get().is_none() => {
            "Regions need a network, and this copy of Coppice has none.".to_owned()
        }
        _ if in_force.is_none() => {
            "The labels of whole images stay, and you can go back to them.".to_owned()
        }
        Some((_, Some(loss))) => loss.text(),
        _ => "Working out which labels carry over…".to_owned(),
    };
    view! {
        <Frame title="Cut the images into regions" class="wide">
            <div class="trial">{preview}</div>
            <div class="row">
                <Slider name="Number of regions" range=SIZES value=per_image />
                <span class="small" class:error=is_too_many>
                    {move || total().unwrap_or_else(|refusal| refusal)}
                </span>
                <button
                    class="link"
                    data-repeats
                    on:click=move |_| example.update(|example| *example = (*example + 1) % images)
                >
                    "Try another image"
                </button>
            </div>
            <div class="options across" role="radiogroup" aria-label="Features">
                {networks.into_iter().map(choice).collect_view()}
            </div>
            <div class="row spread">
                <p class="remark" aria-live="polite">{remark}</p>
                <button
                    class="primary"
                    autofocus
                    disabled=move || is_too_many() || network.get().is_none()
                    on:click=start
                >
                    {format!("Cut {}", count(images, "image"))}
                </button>
            </div>
        </Frame>
    }
}
