//! The jobs that a worker runs. A worker's part follows from the jobs that it is sent: a reader
//! describes files, an analyst builds the atlas, a guide plans questions, a clerk writes exports.

pub mod analysis;
mod archive_writer;
pub mod backup;
pub mod clerk;
pub mod codec;
pub mod features;
pub mod guidance;
pub mod masks;
pub mod model;
pub mod own_features;
pub mod project_copy;
pub mod reading;
pub mod regions;
mod search;
pub mod training_set;

use gloo::events::EventListener;
use js_sys::Array;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{EventTarget, MessageEvent};

use crate::browser::link::{Job, answer};

/// Answers messages that name one of these jobs. A binary holds only the code of its own list.
macro_rules! serve {
    ($($job:ty),* $(,)?) => {{
        let scope: EventTarget = js_sys::global().unchecked_into();
        let listener = EventListener::new(&scope, "message", |event| {
            let request: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
            let (name, payload) = (request.get(0).as_string().unwrap_or_default(), request.get(1));
            match name.as_str() {
                $(<$job>::NAME => spawn_local(answer::<$job>(payload)),)*
                unknown => panic!("this worker has no job called {unknown}"),
            }
        });
        listener.forget();
    }};
}

/// The `main` of a general worker.
pub fn serve() {
    serve!(
        reading::Prepare,
        reading::ReadFiles,
        reading::DescribePreviews,
        reading::DescribeRegions,
        regions::CutPreviews,
        regions::CountLostLabels,
        regions::TraceOutlines,
        regions::DrawTile,
        masks::PutInForce,
        masks::ExportMasks,
        masks::MeasureMasks,
        model::CollectWindows,
        model::TrainMembers,
        model::Assemble,
        model::Classify,
        model::Explain,
        reading::HashFiles,
        reading::ListArchive,
        analysis::Analyse,
        search::Wake,
        search::SearchShare,
        guidance::OpenGuide,
        guidance::Learn,
        guidance::PlanAhead,
        guidance::FindOriginals,
        guidance::DealFolds,
        guidance::HoldOut,
        guidance::AskAbout,
        guidance::FindSimilar,
        guidance::RateUnusualness,
        guidance::FindNearDuplicates,
        guidance::FetchTree,
        project_copy::LoadProject,
        clerk::ExportText,
        clerk::PreviewImport,
        clerk::ApplyImport,
        own_features::ExportFeatures,
        own_features::ImportFeatures,
        training_set::LayOut,
        training_set::WriteStored,
        training_set::WriteOriginals,
        training_set::WriteConverted,
        training_set::FinishTrainingSet,
        backup::BackUp,
        backup::Restore,
    );
}

/// The `main` of the worker that holds the extra codecs.
pub fn serve_codecs() {
    serve!(codec::Convert);
}
