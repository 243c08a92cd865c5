//! The buttons that start an export, its progress and how it ended.

use leptos::prelude::*;

use crate::browser::folder::{self, Access};
use crate::formats::{Convention, ExportOptions, TextFormat};
use crate::host::exports::{self, TrainingExport, Written};
use crate::host::model;
use crate::present::export::{Target, unsplit_labels};
use crate::present::text::count;
use crate::ui::backup_note::BackupNote;
use crate::ui::navigation::{Dialog, Navigation};
use crate::ui::session::SessionHandle;
use crate::ui::widgets::Icon;

#[component]
pub(super) fn Actions(
    target: RwSignal<Target>,
    selection: RwSignal<ExportOptions>,
) -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let exporting = navigation.exporting;
    let previews_will_do = RwSignal::new(false);
    let text = move |text| exporting.run(session, exports::text(session.host(), text));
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
            let written = exports::training_set(session.host(), set, exporting.progress()).await?;
            exporting.lacks_originals.set(matches!(written, Written::OriginalsMissing));
            report(session, navigation, convention, written);
            Ok(())
        });
    };
    let download = move |_| match target.get_untracked() {
        Target::Images(convention) => images(convention, false),
        Target::Masks(format) => exporting.run(
            session,
            exports::masks(session.host(), format, selection.get_untracked(), exporting.progress()),
        ),
        Target::Changes => text(TextFormat::ChangedLabels),
        Target::Json => text(TextFormat::Json),
        Target::Csv => text(TextFormat::Csv(selection.get_untracked())),
        Target::LabelStudio => text(TextFormat::LabelStudio(selection.get_untracked())),
        Target::Features => {
            exporting.run(session, exports::features(session.host(), exporting.progress()))
        }
        Target::Model => exporting.run(session, model::download(session.host())),
        Target::Backup => {
            exporting.run(session, exports::backup(session.host(), exporting.progress()))
        }
    };
    let second = move |_| match target.get_untracked() {
        Target::Images(convention) => images(convention, true),
        Target::LabelStudio => text(TextFormat::LabelStudioConfig),
        _ => text(TextFormat::FeaturePaths),
    };
    let names = Memo::new(move |_| target.get().buttons(folder::can_choose()));
    let is_running = move || exporting.is_running();
    // It has a bar of its own.
    let is_training =
        Memo::new(move |_| target.get() == Target::Model && session.read().model_share().is_some());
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
            <Show when=move || is_running() && !is_training.get()>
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

fn report(
    session: SessionHandle,
    navigation: Navigation,
    convention: Convention,
    written: Written,
) {
    let Written::All { files, too_small_to_split } = written else {
        return navigation.open(Dialog::Originals);
    };
    let done = format!("Wrote {}.", count(files, "image"));
    match unsplit_labels(convention, &too_small_to_split, &session.labels.read_untracked()) {
        None => session.toasts.tell(done),
        Some(unsplit) => session.toasts.warn(format!("{done} {unsplit}")),
    }
}
