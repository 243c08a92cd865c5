//! The Export view: says what will be written, and how much of it a person has seen.

mod actions;

mod contents;
mod forecast;

use leptos::prelude::*;

use self::actions::Actions;

use self::contents::{Area, Contents};
use self::forecast::{CrossingCopies, Plan};
use super::model::Facts;
use super::session::SessionHandle;
use super::widgets::{Radio, Select};
use crate::formats::SplitRule;
use crate::present::export::{ContentRow, Target, changed_labels};
use crate::present::forecast::{split_promise, split_rules};
use crate::present::text::count;
use crate::session::Intent;

#[component]
pub fn Export() -> impl IntoView {
    let session = SessionHandle::current();
    let changed =
        move || session.with_items(|items| changed_labels(items, session.ledger.read().labeling()));
    let targets = Target::offered(session.id.kind(), changed());
    let (last, options) = session.host().session().summary().export.unzip();
    let last = last.filter(|last| targets.iter().any(|offered| offered.0 == *last));
    let (target, selection) =
        (RwSignal::new(last.unwrap_or(targets[0].0)), RwSignal::new(options.unwrap_or_default()));
    let remember = move |&(target, options): &_, _: Option<&_>, _| {
        _ = session.send(Intent::SetExport(target, options))
    };
    Effect::watch(move || (target.get(), selection.get()), remember, false);
    let contents = Memo::new(move |_| {
        let (ledger, predictions) = (session.ledger.read(), session.predictions.read());
        let options = (target.get() != Target::Json).then(|| selection.get());
        ContentRow::all(options, &session.tally.read(), ledger.labeling(), &predictions)
    });
    let has_contents = move || target.get().takes_options() || target.get() == Target::Json;
    let has_images = move || matches!(target.get(), Target::Images(_));
    let gap = Memo::new(move |_| session.read().export_gap(session.id));
    let choice = move |(choice, title, about): (Target, &'static str, &'static str)| {
        view! {
            <Radio
                group="target"
                title
                about
                checked=Signal::derive(move || target.get() == choice)
                on_choose=move || target.set(choice)
            />
        }
    };
    let title = move || target.get().title();
    let has_splits = session.has_given_splits();
    let depths = Memo::new(move |_| {
        let deepest =
            session.labels.read().outline().into_iter().map(|(_, depth)| depth).max().unwrap_or(0);
        let cuts =
            (1..=u8::MAX).take(deepest).map(|levels| (Some(levels), count(levels.into(), "level")));
        std::iter::once((None, "Every level".to_owned())).chain(cuts).collect::<Vec<_>>()
    });
    view! {
        <main class="export" tabindex="-1" data-home>
            <div class="options" role="radiogroup" aria-label="Format">
                {targets.into_iter().map(choice).collect_view()}
            </div>
            <section class="panel" aria-labelledby="export-title">
                <div>
                    <h2 id="export-title">{title}</h2>
                    <p class="small">{move || target.get().explanation()}</p>
                </div>
                <Show when=has_contents>
                    <Contents contents selection />
                </Show>
                <Show when=move || target.get() == Target::Model>
                    <Facts />
                </Show>
                <Show when=move || target.get() == Target::Changes>
                    <p>{move || format!("{} changed.", count(changed(), "label"))}</p>
                </Show>
                <div class="row" hidden=move || !has_images() && target.get() != Target::Crops>
                    <b>"Validation split"</b>
                    <Select
                        name="Validation split"
                        options=Signal::derive(move || split_rules(has_splits.get()))
                        value=Signal::derive(move || selection.get().split)
                        on_change=move |rule| selection.write().split = rule
                    />
                    <span class="small">{move || split_promise(selection.get().split, has_splits.get())}</span>
                </div>
                <div
                    class="row"
                    hidden=move || !target.get().takes_options() || depths.read().len() == 1
                >
                    <b>"Depth of the tree"</b>
                    <Select
                        name="Depth of the tree"
                        options=depths
                        value=Signal::derive(move || selection.get().levels)
                        on_change=move |levels| selection.write().levels = levels
                    />
                    <span class="small">"A deeper label is written as its ancestor."</span>
                </div>
                <label class="row" hidden=move || !target.get().is_box_set()>
                    <input
                        type="checkbox"
                        prop:checked=move || !selection.get().leaves_out_images
                        on:change=move |event| selection.write().leaves_out_images = !event_target_checked(&event)
                    />
                    "Include the images"
                </label>
                <label class="row" hidden=move || !target.get().has_originals(selection.get())>
                    <input
                        type="checkbox"
                        prop:checked=move || selection.get().keeps_bytes
                        on:change=move |event| selection.write().keeps_bytes = event_target_checked(&event)
                    />
                    "Copy every file as it is, even if loaders will misread it"
                </label>
                <Actions target selection />
                <p class="warning" hidden=move || gap.read().is_none()>{gap}</p>
                <Show when=has_contents>
                    <Plan target selection contents />
                </Show>
                <Show when=move || has_images() && has_splits.get() && selection.get().split != SplitRule::None>
                    <CrossingCopies />
                </Show>
                <Show when=move || matches!(target.get(), Target::Masks(_))>
                    <Area selection />
                </Show>
            </section>
        </main>
    }
}
