//! The buttons that start an export, its progress and how it ended.

use leptos::prelude::*;

use crate::browser::folder::{self, Access};
use crate::formats::boxes::BoxFormat;
use crate::formats::{ExportOptions, TextFormat};
use crate::host::training_set::{self, Written};
use crate::host::{exports, model};
use crate::present::export::Target;
use crate::present::text::count;
use crate::ui::backup_note::BackupNote;
use crate::ui::navigation::{Dialog, Navigation};
use crate::ui::session::SessionHandle;
use crate::ui::widgets::Icon;
use crate::worker::training_set::SetKind;

#[component]
pub(super) fn Actions(
    target: RwSignal<Target>,
    selection: RwSignal<ExportOptions>,
) -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let exporting = navigation.exporting;

    let text = move |text| exporting.run(session, exports::text(session.host(), text));
    let images = move |kind, into_folder: bool| {
        let options = selection.get_untracked();
        exporting.run(session, async move {
            let chosen = if into_folder { folder::choose(Access::Write).await } else { None };
            if into_folder && chosen.is_none() {
                return Ok(());
            }
            match training_set::write(session.host(), kind, options, chosen, exporting.progress())
                .await?
            {
                Written::All { files } => {
                    session.toasts.tell(format!("Wrote {}.", count(files, "image")))
                }
                Written::OriginalsMissing => navigation.open(Dialog::Originals),
            }
            Ok(())
        });
    };
    let download = move |_| match target.get_untracked() {
        Target::Images(convention) => images(SetKind::Images(convention), false),
        Target::Boxes(BoxFormat::MegaDetector) => {
            text(TextFormat::MegaDetector(selection.get_untracked()))
        }
        Target::Boxes(format) => images(SetKind::Boxes(format), false),
        Target::Crops => images(SetKind::Crops, false),
        Target::Counts => text(TextFormat::Counts(selection.get_untracked())),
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
        Target::Images(convention) => images(SetKind::Images(convention), true),
        Target::Boxes(format) => images(SetKind::Boxes(format), true),
        Target::Crops => images(SetKind::Crops, true),
        Target::LabelStudio => text(TextFormat::LabelStudioConfig),
        _ => text(TextFormat::FeaturePaths),
    };
    let names = Memo::new(move |_| target.get().buttons(folder::can_choose()));
    let is_running = move || exporting.is_running();
    // It has a bar of its own.
    let is_training =
        Memo::new(move |_| target.get() == Target::Model && session.read().model_share().is_some());
    view! {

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
