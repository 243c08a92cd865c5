//! The Export view: says what will be written, and how much of it a person has seen.

mod actions;
mod backup_note;
mod contents;

use leptos::prelude::*;

use self::actions::Actions;
pub use self::actions::Exporting;
pub use self::backup_note::BackupNote;
use self::contents::{Area, Contents};
use super::session::Session;
use super::widgets::{Radio, Select};
use crate::formats::masks::MaskFormat;
use crate::formats::{Convention, ExportOptions};
use crate::present::text::count;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Target {
    Images(Convention),
    Masks(MaskFormat),
    Json,
    Csv,
    Changes,
    LabelStudio,
    Features,
    Backup,
}

const TARGETS: [(Target, &str, &str); 10] = [
    (Target::Masks(MaskFormat::Png), "Masks", "A palette PNG for each image"),
    (Target::Masks(MaskFormat::Coco), "COCO", "Run lengths in one annotations.json"),
    (
        Target::Images(Convention::ClassFolders),
        "Class folders",
        "For torchvision, Keras and Ultralytics",
    ),
    (
        Target::Images(Convention::HuggingFace),
        "Hugging Face imagefolder",
        "Images with a metadata.jsonl",
    ),
    (Target::Csv, "CSV", "One row for each file"),
    (Target::Changes, "Changed labels", "Each imported label that you changed"),
    (Target::Json, "Coppice JSON", "Every label, for scripts or a colleague"),
    (Target::LabelStudio, "Label Studio", "Tasks to go on with there"),
    (Target::Features, "Features", "A NumPy matrix with its paths"),
    (Target::Backup, "Backup", "The whole project, for another browser"),
];

const VALIDATION_PERCENTS: [u8; 4] = [0, 10, 20, 30];

impl Target {
    fn explanation(self) -> &'static str {
        match self {
            Self::Images(Convention::ClassFolders) => {
                "Your original files in train/CLASS/, with a manifest of where each label came from."
            }
            Self::Images(Convention::HuggingFace) => {
                "Your original files in train/, labelled in metadata.jsonl, with a manifest of where each label came from."
            }
            Self::Masks(MaskFormat::Png) => {
                "Upright and at full size. A pixel's value is its label's number, or 255 for none. A labelmap.txt names the numbers."
            }
            Self::Masks(MaskFormat::Coco) => {
                "Upright and at full size, with one annotation for each label in each image."
            }
            Self::Csv => {
                "Every file's path, hash, label and source. A label that you leave out is an empty cell."
            }
            Self::Changes => {
                "A CSV with a row for each file whose imported label you changed or took off: the old label, and the new."
            }
            Self::Json => {
                "Every image, labelled or not, with the source of its label or else its prediction. Coppice imports it again."
            }
            Self::LabelStudio => {
                "A task for every file. Paste the configuration into the project's labeling interface."
            }
            Self::Features => {
                "One row of float32 for each image, in the order of the list of paths."
            }
            Self::Backup => {
                "Labels, undo history, previews and features in one file. Drop it on the start screen to restore it."
            }
        }
    }

    fn suits(self, session: Session) -> bool {
        if self == Self::Changes {
            return session.layer.is_none() && changed_labels(session) > 0;
        }
        matches!(self, Self::Json | Self::Backup)
            || matches!(self, Self::Masks(_)) == session.layer.is_some()
    }

    fn takes_a_selection(self) -> bool {
        matches!(self, Self::Images(_) | Self::Masks(_) | Self::Csv | Self::LabelStudio)
    }
}

fn changed_labels(session: Session) -> usize {
    let (ledger, catalog) = (session.ledger.read(), session.catalog.read());
    let present = catalog.items().filter(|&item| !ledger.labeling().removed().contains(item));
    present.filter_map(|item| ledger.labeling().replaced_import(item)).count()
}

#[component]
pub fn Export() -> impl IntoView {
    let session = Session::current();
    let targets: Vec<_> =
        TARGETS.into_iter().filter(|(target, ..)| untrack(|| target.suits(session))).collect();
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
    let title = move || {
        TARGETS.iter().find(|(choice, ..)| *choice == target.get()).map(|(_, title, _)| *title)
    };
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
                <Show when=move || target.get().takes_a_selection() || target.get() == Target::Json>
                    <Contents
                        selection
                        everything=Signal::derive(move || target.get() == Target::Json)
                    />
                </Show>
                <Show when=move || target.get() == Target::Changes>
                    <p>{move || format!("{} changed.", count(changed_labels(session), "label"))}</p>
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
                    hidden=move || !target.get().takes_a_selection() || depths.read().len() == 1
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
