//! The buttons that start an export, its progress and how it ended.

use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{BackupNote, Target};
use crate::browser::Result;
use crate::browser::folder::{self, Access};
use crate::formats::{Convention, ExportOptions};
use crate::present::text::count;
use crate::ui::dialogs::Dialog;
use crate::ui::session::{Session, TrainingExport, Written};
use crate::ui::shell::Navigation;
use crate::ui::widgets::Icon;
use crate::worker::clerk::ExportText;

/// The export under way. It goes on if the person leaves the view.
#[derive(Clone, Copy)]
pub struct Exporting {
    running: RwSignal<Option<AbortHandle>>,
    share: RwSignal<f32>,
    lacks_originals: RwSignal<bool>,
}

impl Exporting {
    pub fn new() -> Self {
        Self {
            running: RwSignal::new(None),
            share: RwSignal::new(0.0),
            lacks_originals: RwSignal::new(false),
        }
    }

    fn run(self, session: Session, export: impl Future<Output = Result<()>> + 'static) {
        let (export, handle) = abortable(export);
        self.share.set(0.0);
        self.running.set(Some(handle));
        spawn_local(async move {
            session.notices.check(export.await.unwrap_or(Ok(())));
            self.running.set(None);
        });
    }

    fn cancel(self) {
        if let Some(export) = self.running.get_untracked() {
            export.abort();
        }
    }

    fn progress(self) -> impl FnMut(f32) {
        move |share| self.share.set(share)
    }
}

#[component]
pub(super) fn Actions(
    target: RwSignal<Target>,
    selection: RwSignal<ExportOptions>,
) -> impl IntoView {
    let (session, navigation) = (Session::current(), Navigation::current());
    let exporting = navigation.exporting;
    let previews_will_do = RwSignal::new(false);
    let text = move |text| exporting.run(session, session.export_text(text));
    let images = move |convention, into_folder: bool| {
        let mut set = TrainingExport {
            convention,
            selection: selection.get_untracked(),
            folder: None,
            previews_will_do: previews_will_do.get_untracked(),
        };
        exporting.run(session, async move {
            if into_folder {
                let Some(chosen) = folder::choose(Access::Write).await else { return Ok(()) };
                set.folder = Some(chosen);
            }
            let written = session.export_training_set(set, exporting.progress()).await?;
            exporting.lacks_originals.set(matches!(written, Written::OriginalsMissing));
            report(session, navigation, convention, written);
            Ok(())
        });
    };
    let download = move |_| match target.get_untracked() {
        Target::Images(convention) => images(convention, false),
        Target::Masks(format) => exporting.run(
            session,
            session.export_masks(format, selection.get_untracked(), exporting.progress()),
        ),
        Target::Changes => text(ExportText::ChangedLabels),
        Target::Json => text(ExportText::Json),
        Target::Csv => text(ExportText::Csv(selection.get_untracked())),
        Target::LabelStudio => text(ExportText::LabelStudio(selection.get_untracked())),
        Target::Features => exporting.run(session, session.export_features(exporting.progress())),
        Target::Backup => exporting.run(session, session.back_up(exporting.progress())),
    };
    let second = move |_| match target.get_untracked() {
        Target::Images(convention) => images(convention, true),
        Target::LabelStudio => text(ExportText::LabelStudioConfig),
        _ => text(ExportText::FeaturePaths),
    };
    let names = Memo::new(move |_| match target.get() {
        Target::Images(_) => ("Download ZIP", folder::can_choose().then_some("Write to a folder…")),
        Target::Masks(_) => ("Download ZIP", None),
        Target::Json => ("Download JSON", None),
        Target::Csv | Target::Changes => ("Download CSV", None),
        Target::LabelStudio => ("Download tasks", Some("Download configuration")),
        Target::Features => ("Download .npy", Some("Download paths")),
        Target::Backup => ("Download backup", None),
    });
    let is_running = move || exporting.running.read().is_some();
    view! {
        <label
            class="row"
            hidden=move || {
                !(exporting.lacks_originals.get() && matches!(target.get(), Target::Images(_)))
            }
        >
            <input
                type="checkbox"
                on:change=move |event| previews_will_do.set(event_target_checked(&event))
            />
            "Use the smaller stored preview where an original is gone"
        </label>
        <div class="row">
            <button class="primary large" disabled=is_running on:click=download>
                {Icon::Download.view()}
                {move || names.get().0}
            </button>
            {move || {
                names
                    .get()
                    .1
                    .map(|name| {
                        view! {
                            <button class="large" disabled=is_running on:click=second>
                                {name}
                            </button>
                        }
                    })
            }}
            <Show when=is_running>
                <progress
                    aria-label="Exporting"
                    max="100"
                    value=move || (exporting.share.get() * 100.0) as u32
                ></progress>
                <button class="quiet" on:click=move |_| exporting.cancel()>
                    "Cancel"
                </button>
            </Show>
        </div>
        <Show when=move || target.get() == Target::Backup>
            <BackupNote />
        </Show>
    }
}

fn report(session: Session, navigation: Navigation, convention: Convention, written: Written) {
    let Written::All { files, too_small_to_split } = written else {
        return navigation.open(Dialog::Originals);
    };
    let done = format!("Wrote {}.", count(files, "image"));
    let labels = session.labels.read_untracked();
    let names: Vec<&str> =
        too_small_to_split.iter().take(8).map(|&label| labels.name(label)).collect();
    let fate = match convention {
        Convention::ClassFolders => "left out, since every class must be in both splits",
        Convention::HuggingFace => "kept whole in train",
    };
    match too_small_to_split.len() {
        0 => session.notices.tell(done),
        small => session.notices.warn(format!(
            "{done} {} too small to split and {fate}: {}.",
            count(small, "label"),
            names.join(", ")
        )),
    }
}
