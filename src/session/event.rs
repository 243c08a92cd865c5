//! All that can happen to a session.

use super::{
    CloserReport, LogCopy, ModelReport, Progress, SortingReport, Timer, TrainingReport,
    TuningReport, Validation,
};
use crate::decode::Charset;
use crate::fault::Result;
use crate::formats::ExportOptions;
use crate::guide::{Extent, Plan, Question, SpotReport, Strategy};
use crate::interact::{Command, Reaction};
use crate::learn::classifiers::HeldOut;
use crate::present::export::Target;
use crate::project::{Arrival, CollectionId, ItemBlock, ItemId, ItemKind, Step};
use crate::storage::features::FeatureSource;
use crate::storage::library::CloserLook;
use crate::storage::series::PlannedQuestions;
use crate::vision::Network;

/// What [`super::Session::handle`] takes.
#[derive(Debug)]
pub enum Event {
    Intent(Intent),
    Report(Report),
}

impl From<Intent> for Event {
    fn from(intent: Intent) -> Self {
        Self::Intent(intent)
    }
}

impl From<Report> for Event {
    fn from(report: Report) -> Self {
        Self::Report(report)
    }
}

/// What the person wants. Unless it names a collection, it is about the one on screen.
#[derive(Debug)]
pub enum Intent {
    /// Begins a visit.
    Resume,
    /// Shows the items of this kind, or asks how to make them.
    Switch(ItemKind),
    Page(PageInput),
    /// What came of a gesture or an edit outside the Label view's page.
    React(Reaction),
    /// A step as the project's log holds it, such as an offer that is taken.
    Record(Step),
    /// Like `Record`, for labels from a file.
    Import(Step),
    Undo,
    Redo,
    /// Puts a question on screen, ahead of the planned ones.
    Ask(CollectionId, Question),
    StartSpotCheck,
    StopSpotCheck,
    /// While accuracies are on screen they are tested again after every change.
    WatchAccuracy(CollectionId, bool),
    Rename(String),
    SetStrategy(Strategy),
    /// Remembers the choices of the Export view.
    SetExport(Target, ExportOptions),
    SetFeatures(FeatureSource),
    /// Also tries again after a fault.
    LookCloser(CloserLook),
    Receive(FilePurpose, FilesId),
    /// Cuts every image anew, carries the labels over, and shows the regions.
    Cut {
        regions_per_image: u32,
        network: Network,
    },
    /// Groups the items again, after that failed or was stopped.
    Regroup,
    /// Stops the job that is under way. What it has stored is kept.
    StopWork,
    DismissFault,
    /// Goes on with Coppice's own features, now that the imported ones lack some images.
    DropImportedFeatures,
    /// Gives up on a drop whose reading was cut short.
    DismissCutShort,
    /// Whether to tune in the background. Also tries again after a fault.
    Tune(bool),
    /// Trains the model to export.
    TrainModel,
    StopModel,
    /// Runs the model over some files, which have this name. It goes on with a sorting of that name.
    Sort(FilesId, String),
    StopSorting,
    DiscardSorting,
    /// Trains the ensemble.
    Train,
    StopTraining,
    /// Brings a collection's predictions up to date: see [`super::Collection::is_settled`].
    PrepareExport(CollectionId),
    /// The last download has reached the person's disk.
    ConfirmBackup,
}

/// A gesture on the Label view's page. Tiles are given by their place in a sheet `columns` wide.
#[derive(Debug, Clone)]
pub enum PageInput {
    Command {
        command: Command,
        columns: usize,
    },
    Click {
        tile: usize,
        extend: bool,
    },
    Mark {
        tile: usize,
        extend: bool,
    },
    MarkBetween {
        tiles: [usize; 2],
        columns: usize,
    },
    /// The person has begun to work on the page, so no plan may replace it.
    Touch,
}

/// Stands for some files that the host holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FilesId(pub u32);

/// What some files were handed over for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FilePurpose {
    AddImages,
    /// To find the project's images among them, by content.
    LocateOriginals,
    ImportFeatures,
    /// To bring back the answers of a lost project.
    ReplayLog,
}

/// What the host has to tell of an [`super::Effect`].
#[derive(Debug)]
pub enum Report {
    LogSaved(Result<()>),
    SummarySaved(Result<()>),
    Elapsed(Timer),
    /// The person has chosen a folder for copies of the log, or the browser has recalled one.
    LogFolder(LogCopy),
    LogCopied(Result<()>),
    /// A backup, or else the JSON export, was handed to the browser when the log had so many entries.
    Downloaded {
        entries: usize,
        is_backup: bool,
    },
    /// The last drop's folders, if they can be read again.
    FoldersFound(Option<FilesId>),
    /// Of the stage or the grouping that is under way.
    Progress(Progress),
    /// Files that are on disk now.
    Arrived(Arrival),
    /// Items that are on disk now.
    ItemsAdded(CollectionId, ItemBlock),
    StageEnded(Result<StageOutcome>),
    /// A new guide is at work, on an atlas of this extent.
    Grouped(CollectionId, Result<Extent>),
    /// What the stored atlas covers, if it was taken up.
    GuideReopened(CollectionId, Option<Extent>),
    Collection(CollectionId, CollectionReport),
    Closer(CloserReport),
    Tuning(TuningReport),
    Model(ModelReport),
    Sorting(SortingReport),
    Training(TrainingReport),
}

/// What a [`super::Stage`] has found out.
#[derive(Debug)]
pub enum StageOutcome {
    Done,
    Listed {
        files: usize,
        /// How the names in an archive were read, if they were not UTF-8.
        charset: Option<Charset>,
    },
    /// There were only label files or backups, which the host has offered.
    NoImages,
    /// How many originals can be reached now.
    Located {
        originals: usize,
    },
    LogRead(Vec<u8>),
    FeaturesImported {
        rows: usize,
    },
    /// The step that puts the new layer in force.
    CarriedOver(Step),
}

/// What concerns one collection alone.
#[derive(Debug)]
pub enum CollectionReport {
    /// What the last visit left.
    Restored(Option<PlannedQuestions>, Option<SpotReport>),
    Planned(Result<Plan>),
    /// A picture that failed to load counts too, or its page would never show.
    PicturesLoaded(Vec<ItemId>),
    /// The held-out predictions, and for each item the first of the copies of its picture.
    CrossValidated(Validation, Result<(HeldOut, Vec<ItemId>)>),
}
