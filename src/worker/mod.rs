//! What workers do. Each file has one role, or more jobs for one: see [`crate::browser::link`].

pub mod analysis;
mod archive_writer;
pub mod backup;
pub mod box_files;
pub mod clerk;
pub mod closer_look;
pub mod codec;
pub mod copies;
pub mod crops;
pub mod ensemble;
pub mod guidance;
pub mod label_files;
pub mod masks;
pub mod model;
pub mod own_features;
pub mod reading;
pub mod regions;
pub mod search;
pub mod sorting;
pub mod squares;
pub mod training_set;
pub mod tuning;

use gloo::events::EventListener;
use js_sys::Array;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{EventTarget, MessageEvent};

use crate::browser::link::{Job, Setup, answer_job, answer_setup};

/// Answers messages that name one of these requests. A binary holds only the code of its own lists.
macro_rules! serve {
    (setups: [$($setup:ty),* $(,)?], jobs: [$($job:ty),* $(,)?] $(,)?) => {{
        let scope: EventTarget = js_sys::global().unchecked_into();
        let listener = EventListener::new(&scope, "message", |event| {
            let request: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
            let (name, payload) = (request.get(0).as_string().unwrap_or_default(), request.get(1));
            match name.as_str() {
                $(<$setup as Setup>::NAME => spawn_local(answer_setup::<$setup>(payload)),)*
                $(<$job as Job>::NAME => spawn_local(answer_job::<$job>(payload)),)*
                unknown => panic!("this worker has no job called {unknown}"),
            }
        });
        listener.forget();
    }};
}

/// The `main` of a general worker.
pub fn serve() {
    serve!(
        setups: [
            box_files::OpenBoxes,
            clerk::LoadProject,
            ensemble::LoadEnsemble,
            guidance::OpenGuide,
            label_files::OpenLabels,
            reading::LoadNetwork,
            sorting::LoadSorter,
            training_set::LayOut,
            training_set::FinishTrainingSet,
            tuning::LoadPair,
        ],
        jobs: [
            analysis::Analyse,
            backup::BackUp,
            backup::Restore,
            box_files::RecogniseBoxes,
            box_files::PreviewBoxes,
            box_files::ApplyBoxes,
            closer_look::TimeSiglip,
            closer_look::ListDescribed,
            copies::TakeFingerprints,
            copies::FindCopies,
            crops::CropPreview,
            ensemble::CollectWindows,
            ensemble::TrainMembers,
            ensemble::Assemble,
            ensemble::Classify,
            ensemble::Explain,
            guidance::Learn,
            guidance::PlanAhead,
            guidance::FindFirstCopies,
            guidance::HoldOut,
            guidance::AskAbout,
            guidance::FindSimilar,
            guidance::RateUnusualness,
            guidance::FindNearDuplicates,
            guidance::FetchTree,
            guidance::RankForCloserLook,
            guidance::PlanPair,
            guidance::Appraise,
            guidance::PlanModel,
            label_files::ExportText,
            label_files::ForecastText,
            label_files::PreviewImport,
            label_files::ApplyImport,
            label_files::HasClassFolders,
            label_files::PickPromising,
            masks::CarryLabelsOver,
            masks::ExportMasks,
            masks::MeasureMasks,
            model::StoreModel,
            model::ExportModel,
            own_features::ExportFeatures,
            own_features::ImportFeatures,
            reading::ReadFiles,
            reading::DescribePreviews,
            reading::HashFiles,
            reading::ListArchive,
            regions::CutPreviews,
            regions::CountLostLabels,
            regions::TraceOutlines,
            regions::DrawTile,
            search::Wake,
            search::SearchShare,
            sorting::BeginSorting,
            sorting::ListSorted,
            sorting::SortFiles,
            sorting::ExportSorted,
            sorting::PickSorted,
            squares::SquarePreviews,
            squares::DescribeSquares,
            squares::RunTrial,
            training_set::WriteStored,
            training_set::WriteOriginals,
            training_set::WriteConverted,
            tuning::FindFlips,
            tuning::TrainNetwork,
            tuning::StorePair,
            tuning::ListTuned,
            tuning::DescribeTuned,
            tuning::ReduceTuned,
        ],
    );
}

/// The `main` of the worker that holds the extra codecs.
pub fn serve_codecs() {
    serve!(setups: [], jobs: [codec::Convert, crops::CropOriginal]);
}

/// The `main` of the worker that holds the text tower, whose tokenizer is too large for the others.
pub fn serve_words() {
    serve!(
        setups: [closer_look::LoadTextTower],
        jobs: [closer_look::DescribePrompt, closer_look::SearchByWords],
    );
}

/// The `main` of the worker that owns the GPU.
pub fn serve_gpu() {
    serve!(setups: [squares::OpenGpu], jobs: [squares::DescribeOnGpu]);
}
