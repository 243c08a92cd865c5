//! Labels and features in and out, each through a clerk that ends with the job.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{OnScreen, Session, Work};
use crate::browser::incoming::Found;
use crate::browser::link::{Bytes, Job, Link, Parcel, SharedBlob};
use crate::browser::store::{FeatureSet, Series};
use crate::browser::{Fault, Result, tab};
use crate::formats::masks::MaskFormat;
use crate::formats::{ExportOptions, FileKind};
use crate::worker::clerk::{ExportText, PreviewImport};
use crate::worker::masks::ExportMasks;
use crate::worker::own_features::{ExportFeatures, ImportFeatures};
use crate::worker::project_copy::LoadProject;

impl Session {
    /// A worker with a copy of the project as it is now.
    pub async fn clerk(self) -> Result<Link> {
        let mut clerk = Link::start(&self.services().assets.worker().await?)?;
        let (whole, regions) = (self.whole(), self.services().regions.get());
        let predictions = |session: Self| Parcel::new(&*session.predictions.read_untracked());
        let load = LoadProject {
            project: self.services().store.id(),
            arrivals: self.services().arrivals.borrow().iter().cloned().map(Bytes).collect(),
            entries: Parcel::new(&whole.ledger.read_untracked().entries().to_vec()),
            predictions: predictions(whole),
            region_predictions: regions
                .map_or_else(|| Parcel::new(&Default::default()), predictions),
        };
        clerk.call(load).await?;
        Ok(clerk)
    }

    pub fn export_json(self) {
        spawn_local(async move {
            self.notices.check(self.export_text(ExportText::Json).await);
        });
    }

    pub async fn export_text(self, text: ExportText) -> Result<()> {
        let ending = match text {
            ExportText::Json | ExportText::JsonWithoutRegions => return self.export_all().await,
            ExportText::Csv(_) => ".labels.csv",
            ExportText::ChangedLabels => ".changes.csv",
            ExportText::LabelStudio(_) => ".label-studio.json",
            ExportText::LabelStudioConfig => ".label-studio.xml",
            ExportText::FeaturePaths => ".paths.txt",
        };
        self.await_predictions().await;
        self.download(text, ending, |_| {}).await.map(drop)
    }

    /// The JSON, which holds whole images and regions, whichever of them is on screen.
    async fn export_all(self) -> Result<()> {
        for session in [Some(self.whole()), self.services().regions.get()].into_iter().flatten() {
            session.await_predictions().await;
            if session.grouped.get_untracked() == 0 {
                session.resume_guide().await;
            }
        }
        let download = |text| self.download(text, ".labels.json", |_| {});
        match download(ExportText::Json).await {
            Ok(entries) if !self.has_regions() => self.downloaded.set(Some(entries)),
            Err(fault) if self.has_regions() => {
                download(ExportText::JsonWithoutRegions).await?;
                self.notices.warn(format!("The file has the whole images only. {fault}"));
            }
            outcome => drop(outcome?),
        }
        Ok(())
    }

    pub async fn export_features(self, progress: impl FnMut(f32)) -> Result<()> {
        let job = ExportFeatures(self.whole().feature_set());
        self.download(job, ".features.npy", progress).await.map(drop)
    }

    pub async fn export_masks(
        self,
        format: MaskFormat,
        selection: ExportOptions,
        progress: impl FnMut(f32),
    ) -> Result<()> {
        let ending = match format {
            MaskFormat::Png => "-masks.zip",
            MaskFormat::Coco => "-coco.zip",
        };
        self.await_predictions().await;
        self.download(ExportMasks(format, selection), ending, progress).await.map(drop)
    }

    /// Takes a `.npy` file and its list of paths.
    pub fn import_features(self, files: Vec<Found>) {
        self.queue_work(Work::Grouping { share: 0.0 }, async move {
            let (matrices, lists): (Vec<Found>, Vec<Found>) =
                files.into_iter().partition(|file| FileKind::of(&file.path) == FileKind::Features);
            let ([matrix], [list]) = (matrices.as_slice(), lists.as_slice()) else {
                return Err(Fault::new(
                    "Give one .npy file together with one text file that lists its rows' paths.",
                ));
            };
            let job = ImportFeatures {
                matrix: matrix.location.open().await?,
                paths_name: list.path.clone(),
                paths: list.location.open().await?,
            };
            self.clerk().await?.call(job).await?;
            self.change_summary(|summary| summary.uses_imported_features = true);
            self.group_all(OnScreen::Replace).await?;
            self.notices.tell("The groups now come from your features.");
            Ok(())
        });
    }

    pub async fn has_imported_features(self) -> bool {
        let covered = self.services().store.coverage(Series::Features(FeatureSet::Imported)).await;
        self.layer.is_none() && covered.is_ok_and(|covered| covered >= self.item_count().max(1))
    }

    pub async fn folders_look_like_classes(self) -> bool {
        async { self.clerk().await?.call(PreviewImport::Folders).await }.await.is_ok()
    }

    /// Tells how many entries of the log the file reflects.
    pub(super) async fn download(
        self,
        job: impl Job<Output = SharedBlob>,
        ending: &str,
        progress: impl FnMut(f32),
    ) -> Result<usize> {
        let entries = self.ledger.read_untracked().entries().len();
        let file = self.clerk().await?.call_with_progress(job, progress).await?;
        tab::download(&self.file_name(ending), &file.0)?;
        Ok(entries)
    }

    /// The project's name, cut down to what every file system takes.
    pub(super) fn file_name(self, ending: &str) -> String {
        let summary = self.summary.read_untracked();
        let safe = |letter: char| if letter.is_alphanumeric() { letter } else { '-' };
        let stem: String = summary.name.chars().take(60).map(safe).collect();
        format!(
            "{}{ending}",
            Some(stem.trim_matches('-')).filter(|stem| !stem.is_empty()).unwrap_or("coppice")
        )
    }
}
