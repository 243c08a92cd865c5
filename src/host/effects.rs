//! What each of the session's effects comes to in a browser.

use gloo::timers::future::TimeoutFuture;
use wasm_bindgen_futures::spawn_local;

use super::state::{Host, Output};
use super::{closer_look, files, guides, log_folder, model, sorting, stages, training, tuning};
use crate::browser::tab;
use crate::session::{Effect, Report, Timer};
use crate::storage::Store;

/// It only starts things, so no event comes before it has returned.
pub(super) fn carry_out(host: &'static Host, effect: Effect) {
    match effect {
        Effect::SaveLog(batch) => {
            host.spawn(async { Report::LogSaved(host.store.write(batch).await) })
        }
        Effect::SaveSummary(summary) => {
            host.spawn(async move { Report::SummarySaved(host.library.save(&summary).await) })
        }
        Effect::WriteUnreported(batch) => {
            spawn_local(async { drop(host.store.write(batch).await) })
        }
        Effect::RequestPersistence => spawn_local(tab::request_persistence()),
        Effect::Wait(timer) => host.spawn(async move {
            TimeoutFuture::new(Timer::MS).await;
            Report::Elapsed(timer)
        }),
        Effect::CopyLog { name, bytes } => host
            .spawn(async move { Report::LogCopied(log_folder::write(host, &name, &bytes).await) }),
        Effect::FindFolders => host.spawn(async {
            let folders = files::last_drop(host, false).await;
            Report::FoldersFound(folders.map(|folders| files::hold(host, folders)))
        }),
        Effect::RunStage(stage) => stages::start(host, stage),
        Effect::StopStage => drop(host.stage.take()),
        Effect::ReleaseFiles(files) => drop(host.files.borrow_mut().remove(&files)),
        Effect::Group(grouping) => guides::group(host, grouping),
        Effect::StopGrouping => host.grouping.stop(),
        Effect::ReopenGuide(features) => guides::reopen(host, features),
        Effect::Collection(id, task) => guides::start_task(host, id, task),
        Effect::Close(id) => guides::close(host, id),
        Effect::Closer(task) => closer_look::start(host, task),
        Effect::StopDescribingImages => host.closer_look.stop(),
        Effect::Tune(id, task) => host.tuning.spawn(host, tuning::run(host, id, task)),
        Effect::StopTuning => host.tuning.stop(),
        Effect::TrainModel => host.model.spawn(host, model::run(host)),
        Effect::StopModel => host.model.stop(),
        Effect::Sort(files, name) => host.sorting.spawn(host, sorting::run(host, files, name)),
        Effect::StopSorting => host.sorting.stop(),
        Effect::Train(task) => host.training.spawn(host, training::run(host, task)),
        Effect::StopTraining => host.training.stop(),
        Effect::Notify(notice) => (host.output)(Output::Notice(notice)),
        Effect::WithdrawOffer => (host.output)(Output::WithdrawOffer),
        Effect::Prompt(prompt) => (host.output)(Output::Prompt(prompt)),
    }
}
