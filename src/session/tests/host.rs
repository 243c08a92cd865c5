//! A host that leaves each effect pending until a test runs it. Its images are made-up numbers.

use std::collections::BTreeMap;
use std::ops::Range;

use futures::executor::block_on;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::fault::{Fault, Result};
use crate::guide::{Atlas, Extent, Guide};
use crate::interact::{Choice, Command};
use crate::learn::classifiers::ClassifierCard;
use crate::learn::{Meaning, Prediction};
use crate::math::LocalSearcher;
use crate::present::closer_look::Prospect;
use crate::project::testing::image;
use crate::project::{CollectionId, ItemId, Layer, Part};
use crate::session::*;
use crate::storage::features::{self, FeatureRow, FeatureSet};
use crate::storage::library::{Library, ProjectId, Summary};
use crate::storage::project::{self, Reading};
use crate::storage::{Encoded, MemoryStore, Preview, Store, closer_features, series, tuning};
use crate::vision::{Network, Segmentation};

pub const CLASSES: u32 = 3;
const IMAGES_PER_WRITE: usize = 8;
const MASK_WIDTH: u32 = 12;

pub struct TestHost {
    pub session: Session,
    /// The project's tables and the list of projects, which fill up together.
    pub disk: Library<MemoryStore>,
    pub pending: Vec<Effect>,
    pub notices: Vec<String>,
    pub prompts: Vec<Prompt>,
    /// The length of the log when the page last said "Saved".
    pub promised: usize,
    /// What a trained ensemble predicts.
    pub ensemble_predicts: fn(ItemId) -> Option<Prediction>,
    /// What a closer look would cost.
    pub prospect: Option<Prospect>,
    pub is_online: bool,
    /// How many images SigLIP has been run on in this visit.
    pub closer_passes: usize,
    pub guides: BTreeMap<CollectionId, Guide>,
    /// How often a pair of networks was trained in this visit.
    pub tunings: usize,
    /// The images of each drop that are still to be read.
    unread: Vec<Range<u32>>,
    is_stopping: bool,
}

/// Near one corner for each class.
pub fn row(number: u32, class: u32) -> FeatureRow {
    let mut random = Pcg32::seed_from_u64(number.into());
    FeatureRow::new(&Vec::from_iter(
        (0..16).map(|column| f32::from(column == class) + random.random_range(-0.3..0.3)),
    ))
}

/// The prompts of the labels `0`, `1` and `2` fit those classes, and any other fits none.
fn meaning(prompt: String) -> Meaning {
    let features = (0..16).map(|class| 0.1 * f32::from(prompt.ends_with(&format!(" {class}"))));
    Meaning { features: features.collect(), prompt }
}

/// Upright strips of one width.
fn mask(layer: Layer) -> (Encoded<Segmentation>, u32) {
    let strips = Vec::from_iter((0..MASK_WIDTH).map(|x| x * layer.regions_per_image / MASK_WIDTH));
    let mask = Segmentation::from_pixels(MASK_WIDTH, 1, &strips);
    (Encoded::new(&mask), mask.region_count())
}

fn is_write(effect: &Effect) -> bool {
    use Effect::{Closer, Group, RunStage, SaveLog, SaveSummary, Tune, WriteUnreported};
    matches!(
        effect,
        SaveLog(_)
            | SaveSummary(_)
            | WriteUnreported(_)
            | RunStage(_)
            | Group(_)
            | Tune(..)
            | Closer(CloserTask::DescribeImages(_))
    )
}

impl TestHost {
    /// A visit to whatever project the disk holds, or else to a new one.
    pub fn open(disk: MemoryStore) -> Self {
        let disk = Library(disk);
        let stored = block_on(disk.get(ProjectId(0))).unwrap().map(|it| it.open().unwrap());
        let summary = stored.unwrap_or(Summary::new(ProjectId(0), "test".into(), Network::Gist));
        let (project, _) = block_on(project::load(&disk.0)).unwrap();
        let mut host = Self {
            promised: project.log.entries().len(),
            session: Session::new(summary, project),
            disk,
            pending: Vec::new(),
            notices: Vec::new(),
            prompts: Vec::new(),
            ensemble_predicts: |_| None,
            prospect: None,
            is_online: true,
            closer_passes: 0,
            guides: BTreeMap::new(),
            tunings: 0,
            unread: Vec::new(),
            is_stopping: false,
        };
        host.send(Intent::Resume);
        host
    }

    /// A new project with a question on screen.
    pub fn with_images(count: u32) -> Self {
        let mut host = Self::open(MemoryStore::default());
        host.drop_images(0..count);
        host.settle();
        host
    }

    /// Kills the page, and opens the project again.
    pub fn restart(&self) -> Self {
        Self::open(self.disk.0.clone())
    }

    pub fn drop_images(&mut self, images: Range<u32>) {
        self.offer(FilePurpose::AddImages, images);
    }

    pub fn offer(&mut self, purpose: FilePurpose, images: Range<u32>) {
        self.unread.push(images);
        self.send(Intent::Receive(purpose, FilesId(self.unread.len() as u32 - 1)));
    }

    pub fn cut(&mut self, regions_per_image: u32) {
        self.send(Intent::Cut { regions_per_image, network: Network::MobileNet });
    }

    /// Types a name for the page on screen. False if there is none.
    pub fn name(&mut self, name: &str) -> bool {
        let command = Command::Name(Choice::Typed(name.into()));
        self.send(Intent::Page(PageInput::Command { command, columns: 6 }))
    }

    pub fn send(&mut self, event: impl Into<Event>) -> bool {
        let handled = self.session.handle(event, 0);
        handled.effects.into_iter().for_each(|effect| self.accept(effect));
        if !self.session.has_unsaved_answers() {
            self.promised = self.session.log().entries().len();
        }
        handled.is_obeyed
    }

    /// Runs what is pending, oldest first, until the session passes the test.
    pub fn run_until(&mut self, test: impl Fn(&Self) -> bool) {
        for _ in 0..10_000 {
            if test(self) {
                return;
            }
            assert!(!self.pending.is_empty(), "the session is waiting for nothing");
            self.run(0);
        }
        panic!("the session never comes to rest");
    }

    pub fn settle(&mut self) {
        self.run_until(|host| host.pending.is_empty());
    }

    /// Runs one pending effect, or one batch of it. As in a database, writes keep their order.
    pub fn run(&mut self, index: usize) {
        let first_write = self.pending.iter().position(is_write);
        let effect = self
            .pending
            .remove(first_write.filter(|_| is_write(&self.pending[index])).unwrap_or(index));
        if let Some(report) = block_on(self.carry_out(effect)) {
            self.send(report);
        }
    }

    fn accept(&mut self, effect: Effect) {
        match effect {
            Effect::Notify(notice) => self.notices.push(notice.text),
            Effect::Prompt(prompt) => self.prompts.push(prompt),
            Effect::StopStage => self.is_stopping = true,
            Effect::StopGrouping => self.pending.retain(|it| !matches!(it, Effect::Group(_))),
            Effect::StopDescribingImages => self
                .pending
                .retain(|it| !matches!(it, Effect::Closer(CloserTask::DescribeImages(_)))),
            Effect::Group(_) => {
                assert!(!self.pending.iter().any(|it| matches!(it, Effect::Group(_))));
                self.pending.push(effect);
            }
            Effect::StopTuning => self.pending.retain(|it| !matches!(it, Effect::Tune(..))),
            Effect::StopModel => self.pending.retain(|it| !matches!(it, Effect::TrainModel)),
            Effect::StopSorting => self.pending.retain(|it| !matches!(it, Effect::Sort(..))),
            Effect::StopTraining => self.pending.retain(|it| !matches!(it, Effect::Train(_))),
            Effect::Close(id) => {
                self.guides.remove(&id);
                self.pending.retain(|it| match it {
                    Effect::Collection(of, _) => *of != id,
                    Effect::ReopenGuide(set) => set.collection != id,
                    _ => true,
                });
            }
            Effect::RunStage(_) => {
                assert!(!self.pending.iter().any(|it| matches!(it, Effect::RunStage(_))));
                self.is_stopping = false;
                self.pending.push(effect);
            }
            _ => self.pending.push(effect),
        }
    }

    async fn carry_out(&mut self, effect: Effect) -> Option<Report> {
        let store = &self.disk.0;
        Some(match effect {
            Effect::SaveLog(batch) => Report::LogSaved(store.write(batch).await),
            Effect::SaveSummary(summary) => Report::SummarySaved(self.disk.save(&summary).await),
            Effect::WriteUnreported(batch) => return store.write(batch).await.ok().and(None),
            Effect::Wait(timer) => Report::Elapsed(timer),
            Effect::FindFolders => Report::FoldersFound(None),
            Effect::RunStage(stage) => match self.advance(stage).await.transpose() {
                Some(outcome) => Report::StageEnded(outcome),
                None => {
                    self.pending.push(Effect::RunStage(stage));
                    return None;
                }
            },
            Effect::Group(grouping) => {
                Report::Grouped(grouping.features.collection, self.group(grouping).await)
            }
            Effect::ReopenGuide(set) => {
                let atlas = project::stored_atlas(store, set).await.ok();
                let atlas = atlas.filter(|_| !self.guides.contains_key(&set.collection));
                let covered = atlas.as_ref().map(Atlas::extent);
                self.guides.extend(atlas.map(|atlas| (set.collection, Guide::new(atlas))));
                Report::GuideReopened(set.collection, covered)
            }
            Effect::Collection(id, task) => Report::Collection(id, self.consult(id, task)),
            Effect::Closer(task) => Report::Closer(self.look_closer(task).await),
            Effect::Tune(id, task) => Report::Tuning(
                self.tune(id, task).await.unwrap_or_else(|it| TuningReport::Ended(Err(it))),
            ),
            Effect::Train(task) => Report::Training(self.train(task)),
            _ => return None,
        })
    }

    /// Nothing while the stage has more to do.
    async fn advance(&mut self, stage: Stage) -> Result<Option<StageOutcome>> {
        let (store, catalog) = (&self.disk.0, self.session.catalog());
        let next = |done: usize, total: usize| done..total.min(done + IMAGES_PER_WRITE);
        let report = match stage {
            _ if self.is_stopping => None,
            Stage::List(files) => {
                return Ok(Some(StageOutcome::Listed {
                    files: self.unread[files.0 as usize].len(),
                    charset: None,
                }));
            }
            Stage::Read(files, network) if !self.unread[files.0 as usize].is_empty() => {
                let read = |number: u32| {
                    let (preview, features) = (Preview(vec![0]), row(number, number % CLASSES));
                    (
                        number.to_string(),
                        Ok(Reading::Described { image: image(number), preview, features }),
                    )
                };
                let readings = self.unread[files.0 as usize]
                    .by_ref()
                    .take(IMAGES_PER_WRITE)
                    .map(read)
                    .collect();
                let (batch, arrival) =
                    project::add_files(catalog, catalog.next_drop(), network, readings)?;
                store.write(batch).await?;
                Some(Report::Arrived(arrival))
            }
            Stage::Cut(layer)
                if catalog.items(CollectionId::Regions(layer)).images_covered() < catalog.len() =>
            {
                let id = CollectionId::Regions(layer);
                let masks =
                    next(catalog.items(id).images_covered(), catalog.len()).map(|_| mask(layer));
                let (batch, block) = project::add_regions(catalog, layer, masks.collect())?;
                store.write(batch).await?;
                Some(Report::ItemsAdded(id, block))
            }
            Stage::Describe(id, network) => {
                let (set, items) = (FeatureSet::of(id, network), catalog.items(id));
                let first = series::features(set).coverage(store).await?;
                let describe = |item: ItemId| match items.get(item).part {
                    Part::Whole | Part::Box { .. } => row(item.0, item.0 % CLASSES),
                    Part::Region(region) => row(item.0, region % CLASSES),
                };
                store
                    .write(features::append(
                        set,
                        first,
                        items.ids().skip(first).map(describe).collect(),
                    ))
                    .await?;
                None
            }
            Stage::CarryOver(layer) => {
                let step = project::carry_over(store, catalog, self.session.log(), layer).await?;
                return Ok(Some(StageOutcome::CarriedOver(step)));
            }
            Stage::ImportFeatures(_) => {
                let rows = Vec::from_iter(catalog.ids().map(|image| row(image.0, image.0 % 2)));
                store.write(features::replace_imported(rows)).await?;
                return Ok(Some(StageOutcome::FeaturesImported { rows: catalog.len() }));
            }
            _ => None,
        };
        Ok(report.map(|report| self.send(report)).is_none().then_some(StageOutcome::Done))
    }

    /// Each call describes a few images.
    async fn look_closer(&mut self, task: CloserTask) -> CloserReport {
        let store = &self.disk.0;
        match task {
            CloserTask::Weigh => CloserReport::Weighed(self.prospect),
            CloserTask::DescribePrompts(prompts) => {
                CloserReport::PromptsDescribed(Ok(prompts.into_iter().map(meaning).collect()))
            }
            _ if !self.is_online => CloserReport::Ended(Err(Fault::new("Offline."))),
            CloserTask::DescribeImages(id) => {
                let done = series::closer_features(id).described(store).await.unwrap();
                let items = self.session.catalog().items(id).ids().filter(|&it| !done.contains(it));
                let rows = items.take(IMAGES_PER_WRITE).map(|it| (it, row(!it.0, it.0 % CLASSES)));
                let rows = Vec::from_iter(rows);
                let stored = done.len() + rows.len();
                if rows.is_empty() {
                    return CloserReport::Ended(Ok(()));
                }
                self.closer_passes += rows.len();
                if let Err(fault) =
                    store.write(series::closer_features(id).append(done.len(), rows)).await
                {
                    return CloserReport::Ended(Err(fault));
                }
                self.pending.push(Effect::Closer(task));
                CloserReport::Stored(stored, Default::default())
            }
        }
    }

    async fn group(&mut self, grouping: Grouping) -> Result<Extent> {
        let Grouping { features, count, closer_rows, tuned, .. } = grouping;
        let embedding = features::embedding(&self.disk.0, features, count, |_| {}).await?;
        let (embedding, view) =
            closer_features::widen(&self.disk.0, features.collection, embedding, closer_rows, None)
                .await?;
        let (embedding, tuned_view) =
            tuning::widen(&self.disk.0, features.collection, embedding, tuned).await?;
        let atlas = Atlas::build(embedding, &LocalSearcher, |_| {})
            .await
            .with_closer_view(view)
            .with_tuned_view(tuned_view);
        let extent = atlas.extent();
        // As in the page, labeling goes on without the stored copy.
        let _ = self.disk.0.write(project::replace_atlas(features, &atlas)).await;
        self.guides.insert(features.collection, Guide::new(atlas));
        Ok(extent)
    }

    fn consult(&mut self, id: CollectionId, task: CollectionTask) -> CollectionReport {
        self.guides.entry(id).and_modify(|guide| guide.add_meanings(self.session.meanings()));
        let guide = self.guides.get(&id).ok_or(Fault::new("There is no guide."));
        let ledger = self.session.collection(id).ledger();
        match task {
            CollectionTask::Plan(PlanRequest { strategy, on_screen }) => CollectionReport::Planned(
                guide.map(|it| it.plan(strategy, ledger, on_screen.as_ref())),
            ),
            CollectionTask::LoadPictures { items, .. } => CollectionReport::PicturesLoaded(items),
            CollectionTask::CrossValidate(purpose, items) => {
                let tested = guide.map(|it| (it.cross_validate(&items, ledger), it.first_copies()));
                CollectionReport::CrossValidated(purpose, tested)
            }
        }
    }

    fn train(&mut self, task: TrainingTask) -> TrainingReport {
        let predict = self.ensemble_predicts;
        match task {
            TrainingTask::Fit { examples, labels } => {
                let held_out =
                    examples.iter().filter_map(|&(item, _)| Some((item, predict(item)?.label)));
                TrainingReport::Trained(Ok(ClassifierCard {
                    example_count: examples.len(),
                    examples: Some(examples.iter().map(|example| example.0).collect()),
                    labels,
                    held_out: held_out.collect(),
                }))
            }
            TrainingTask::Predict { images, except } => {
                let predictions = images
                    .map(ItemId::from_index)
                    .map(|it| predict(it).filter(|_| !except.contains(it)));
                self.send(Report::Training(TrainingReport::Predicted(predictions.collect())));
                TrainingReport::Finished(Ok(()))
            }
        }
    }
}
