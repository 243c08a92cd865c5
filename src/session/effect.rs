//! All that a session asks of its host.

use super::{CloserTask, FilesId, TrainingTask, TuningTask};
use crate::guide::{Question, Strategy, TunedFeatures};
use crate::interact::Offer;
use crate::project::{CollectionId, ItemId, ItemKind, ItemSet, Layer};
use crate::storage::Batch;
use crate::storage::features::FeatureSet;
use crate::storage::library::Summary;
use crate::vision::Network;

/// Each that takes time names the [`super::Report`] that ends it.
#[derive(Debug)]
pub enum Effect {
    /// Ends with `LogSaved`.
    SaveLog(Batch),
    /// Ends with `SummarySaved`.
    SaveSummary(Summary),
    /// A write that nothing depends on, so that its failure is not reported.
    WriteUnreported(Batch),
    /// Asks the browser not to evict the project.
    RequestPersistence,
    /// Ends with `Elapsed`.
    Wait(Timer),
    /// Writes a file to the folder for copies of the log. Ends with `LogCopied`.
    CopyLog {
        name: String,
        bytes: Vec<u8>,
    },
    /// Looks for the folders of the last drop. Ends with `FoldersFound`.
    FindFolders,
    /// Only one runs at a time. Ends with `StageEnded`.
    RunStage(Stage),
    /// The stage is to end early, but not in the middle of a write that it would report.
    StopStage,
    /// The host need no longer hold these files.
    ReleaseFiles(FilesId),
    /// Builds and stores an atlas, and hands it to a new guide. Ends with `Grouped`.
    Group(Grouping),
    /// Calls off the grouping, of which nothing more is heard.
    StopGrouping,
    /// Takes up what the last visit stored, unless the collection gets a guide meanwhile. Reports
    /// `Restored`, and ends with `GuideReopened`.
    ReopenGuide(FeatureSet),
    Collection(CollectionId, CollectionTask),
    /// The collection's guide and pictures can go, and nothing more is heard of its tasks.
    Close(CollectionId),
    /// Reported as `Closer`.
    Closer(CloserTask),
    /// Calls off [`CloserTask::DescribeImages`], of which nothing more is heard.
    StopDescribingImages,
    /// Only one runs at a time. Reported as `Tuning`.
    Tune(CollectionId, TuningTask),
    /// Calls that off, and nothing more is heard of it.
    StopTuning,
    /// Trains and stores the model to export. Reported as `Model`.
    TrainModel,
    /// Calls that off, and nothing more is heard of it.
    StopModel,
    /// Goes on with the stored sorting, or else begins one of this name. Reported as `Sorting`.
    Sort(FilesId, String),
    /// Calls that off, and nothing more is heard of it.
    StopSorting,
    /// Only one runs at a time. Reported as `Training`.
    Train(TrainingTask),
    /// Calls off the training, of which nothing more is heard.
    StopTraining,
    Notify(Notice),
    /// The log has changed, so an offer that a notice made no longer holds.
    WithdrawOffer,
    Prompt(Prompt),
}

/// A pause that a session asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Timer {
    RetrySaving,
    /// Answers that come in a run share one copy.
    CopyLog,
}

impl Timer {
    /// How long each lasts.
    pub const MS: u32 = 2_000;
}

/// A long piece of work on files or images.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Finds the files in what was dropped, with archives opened out.
    List(FilesId),
    /// Stores the listed files with their features, reporting each `Arrived`.
    Read(FilesId, Network),
    /// Hashes the listed files, to know where the originals are.
    Locate(FilesId),
    ReadLog(FilesId),
    ImportFeatures(FilesId),
    /// Goes on from where the stored features end, from the stored pictures. Boxes get theirs here.
    Describe(CollectionId, Network),
    /// Cuts the images that the layer does not cover yet, reporting `ItemsAdded`.
    Cut(Layer),
    /// Works out what the regions in force pass on to this layer's.
    CarryOver(Layer),
}

/// What to make an atlas of.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grouping {
    pub features: FeatureSet,
    /// The first so many items.
    pub count: usize,
    /// How many of SigLIP's rows to use as well.
    pub closer_rows: usize,
    pub tuned: Option<TunedFeatures>,
    /// Whether other work goes on meanwhile. It then takes one core, and reports no progress.
    pub is_background: bool,
}

/// Each ends with the [`super::CollectionReport`] of like name.
#[derive(Debug)]
pub enum CollectionTask {
    Plan(PlanRequest),
    LoadPictures {
        items: Vec<ItemId>,
        /// Any other picture that was loaded ahead can go.
        needed: ItemSet,
        /// Whether to let the page on screen be painted first.
        can_wait: bool,
    },
    CrossValidate(Validation, ItemSet),
}

/// What the guide needs for a plan, besides the log.
#[derive(Debug, Clone, PartialEq)]
pub struct PlanRequest {
    pub strategy: Strategy,
    pub on_screen: Option<Question>,
}

/// What a cross-validation is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Validation {
    Accuracy,
    SpotCheck,
}

/// A short message to the person.
#[derive(Debug, Clone, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_warning: bool,
    /// Its step is for [`super::Intent::Record`].
    pub offer: Option<Offer>,
}

impl Notice {
    /// One that only tells.
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_warning: false, offer: None }
    }

    /// One that tells of something gone wrong, and stays longer.
    pub fn warning(text: impl ToString) -> Self {
        Self { is_warning: true, ..Self::plain(text.to_string()) }
    }
}

impl From<Notice> for Effect {
    fn from(notice: Notice) -> Self {
        Self::Notify(notice)
    }
}

/// A dialog to open.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prompt {
    SpotReport,
    /// The project has no items of this kind yet.
    MakeItems(ItemKind),
    /// The last drop was more than a project holds.
    TooManyFiles,
}
