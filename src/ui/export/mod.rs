//! The Export view: says what will be written, and how much of it a person has seen.

mod actions;

mod contents;

use leptos::prelude::*;

use self::actions::Actions;

use self::contents::{Area, Contents};
use super::model::Facts;
use super::session::SessionHandle;
use super::widgets::{Radio, Select};
use crate::formats::ExportOptions;
use crate::present::export::{Target, changed_labels};
use crate::present::text::count;

const VALIDATION_PERCENTS: [u8; 4] = [0, 10, 20, 30];

#[component]
pub fn Export() -> impl IntoView {
    let session = SessionHandle::current();
    let changed =
        move || session.with_items(|items| changed_labels(items, session.ledger.read().labeling()));
    let targets = Target::offered(session.id.kind(), changed());
    let (target, selection) =
        (RwSignal::new(targets[0].0), RwSignal::new(ExportOptions::default()));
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
    let splits = VALIDATION_PERCENTS.map(|percent| {
        (
            f32::from(percent) / 100.0,
            if percent == 0 { "None".to_owned() } else { format!("{percent}% of each class") },
        )
    });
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
                <Show when=move || target.get().takes_options() || target.get() == Target::Json>
                    <Contents
                        selection
                        everything=Signal::derive(move || target.get() == Target::Json)
                    />
                </Show>
                <Show when=move || target.get() == Target::Model>
                    <Facts />
                </Show>
                <Show when=move || target.get() == Target::Changes>
                    <p>{move || format!("{} changed.", count(changed(), "label"))}</p>
                </Show>
                <Show when=move || matches!(target.get(), Target::Masks(_))>
                    <Area selection />
                </Show>
                <div class="row" hidden=move || !matches!(target.get(), Target::Images(_))>
                    <b>"Validation split"</b>
                    <Select
                        name="Validation split"
                        options=splits.to_vec()
                        value=Signal::derive(move || selection.get().validation_share)
                        on_change=move |share| selection.write().validation_share = share
                    />
                    <span class="small">"Duplicates and bursts stay on one side."</span>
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
                <Actions target selection />
            </section>
        </main>
    }
}
