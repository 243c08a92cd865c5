//! Chooses the size of regions, on a live preview, and says what cutting will cost.

use leptos::prelude::*;

use super::Frame;
use super::features::FeatureChoice;
use crate::present::text::{count, number};
use crate::project::{ItemId, MAX_ITEMS};
use crate::ui::opening::Opener;
use crate::ui::session::{Loss, Session};
use crate::ui::shell::Navigation;
use crate::ui::widgets::{Overlaid, Slider};
use crate::vision::{DEFAULT_REGIONS, FeatureKind};

const SIZES: std::ops::RangeInclusive<u32> = 6..=400;

#[component]
pub fn Cut() -> impl IntoView {
    let (session, navigation, opener) =
        (Session::current(), Navigation::current(), expect_context::<Opener>());
    let images = session.whole().catalog.read_untracked().len().max(1);
    let room = (MAX_ITEMS / images) as u32;
    let per_image = RwSignal::new(
        session
            .layer
            .map_or(DEFAULT_REGIONS.min(room), |layer| layer.regions_per_image)
            .max(*SIZES.start()),
    );
    let kinds: Vec<FeatureKind> = [FeatureKind::Dinov2, FeatureKind::MobileNet]
        .into_iter()
        .filter(|&kind| session.offers(kind))
        .collect();
    let kind =
        RwSignal::new(session.layer.map(|_| session.feature_kind()).or(kinds.first().copied()));
    let example = RwSignal::new(0);
    let trial = LocalResource::new(move || {
        let (image, per_image) = (ItemId::from_index(example.get()), per_image.get());
        async move { Some((image, session.trial_outlines(image, per_image).await.ok()?)) }
    });
    let preview = move || {
        let (image, outlines) = trial.get()??;
        Some(view! {
            <Overlaid image width=outlines.width height=outlines.height>
                <path class="borders" d=outlines.paths.concat() />
            </Overlaid>
        })
    };
    let is_too_many = move || room < per_image.get();
    let total = move || match is_too_many() {
        true => format!("Too many: a project holds at most {} regions.", number(MAX_ITEMS)),
        false => format!(
            "Up to {} an image, {} in all.",
            per_image.get(),
            number(per_image.get() as usize * images)
        ),
    };
    let choice = move |option| {
        view! {
            <FeatureChoice
                kind=option
                checked=Signal::derive(move || kind.get() == Some(option))
                on_choose=move || kind.set(Some(option))
            />
        }
    };
    let start = move |_| {
        if let Some(kind) = kind.get_untracked() {
            session.cut(per_image.get_untracked(), kind, move |regions| opener.show(regions));
            navigation.close();
        }
    };
    let loss = LocalResource::new(move || {
        let per_image = per_image.get();
        async move {
            match session.layer {
                Some(_) => (per_image, session.trial_loss(per_image).await.ok()),
                None => (per_image, None),
            }
        }
    });
    let remark = move || match loss.get().filter(|loss| loss.0 == per_image.get()) {
        _ if kind.get().is_none() => {
            "Regions need a network, and this copy of Coppice has none.".to_owned()
        }
        _ if session.layer.is_none() => {
            "The labels of whole images stay, and you can go back to them.".to_owned()
        }
        Some((_, Some(Loss { labelled, lost: lost @ 1.., is_estimate }))) => format!(
            "{}{} of your {} will lose their label, since they cover too little of a new region. Undo brings them back.",
            if is_estimate { "About " } else { "" },
            number(lost),
            count(labelled, "labelled region"),
        ),
        Some(_) => "Labels carry over to the regions that they overlap, and you can undo the cut."
            .to_owned(),
        None => "Working out which labels carry over…".to_owned(),
    };
    view! {
        <Frame title="Cut the images into regions" class="wide">
            <div class="trial">{preview}</div>
            <div class="row">
                <Slider name="Number of regions" range=SIZES value=per_image />
                <span class="small" class:error=is_too_many>
                    {total}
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
                {kinds.into_iter().map(choice).collect_view()}
            </div>
            <div class="row spread">
                <p class="remark" aria-live="polite">{remark}</p>
                <button
                    class="primary"
                    autofocus
                    disabled=move || is_too_many() || kind.get().is_none()
                    on:click=start
                >
                    {format!("Cut {}", count(images, "image"))}
                </button>
            </div>
        </Frame>
    }
}
