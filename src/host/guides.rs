//! Keeps a guide at work for each open collection, and runs that collection's tasks.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use futures::future::{join, join_all};
use futures::lock::Mutex;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlImageElement;

use super::pictures;
use super::state::Host;
use crate::browser::assets::VOCABULARY;
use crate::browser::link::{Job, Link, Parcel};
use crate::browser::tab;
use crate::fault::Result;
use crate::guide::{Extent, Plan};
use crate::learn::classifiers::HeldOut;
use crate::learn::held_out::folds;
use crate::project::{CollectionId, ItemId, ItemSet};
use crate::session::{CollectionReport, CollectionTask, Grouping, PlanRequest, Progress, Report};
use crate::storage::features::FeatureSet;
use crate::storage::project::not_grouped;
use crate::storage::series;
use crate::worker::analysis::Analyse;
use crate::worker::guidance::{FindFirstCopies, GuideWorker, HoldOut, Learn, OpenGuide, PlanAhead};

/// What the host holds for one collection.
pub(super) struct Workspace {
    id: CollectionId,
    guide: Mutex<Option<GuideLink>>,
    /// Holding an element keeps its picture in the browser's cache.
    pictures: RefCell<HashMap<ItemId, HtmlImageElement>>,
    is_closed: Cell<bool>,
}

struct GuideLink {
    link: Link<GuideWorker>,
    entries_told: usize,
    meanings_told: usize,
}

/// Runs a job on a collection's guide, once that has heard the whole log.
pub async fn consult<J>(host: &Host, id: CollectionId, job: J) -> Result<J::Output>
where
    J: Job<Role = GuideWorker>,
{
    let workspace = host.workspaces.borrow().get(&id).cloned();
    workspace.ok_or_else(not_grouped)?.consult(host, job).await
}

pub(super) fn close(host: &Host, id: CollectionId) {
    host.workspaces.borrow_mut().remove(&id).inspect(|workspace| workspace.is_closed.set(true));
}

pub(super) fn group(host: &'static Host, grouping: Grouping) {
    let workspace = Workspace::of(host, grouping.features.collection);
    let work = async move {
        let (guide, covered) = open(host, analyse(host, grouping).await?).await?;
        *workspace.guide.lock().await = Some(guide);
        Ok(covered)
    };
    host.grouping
        .spawn(host, async move { Report::Grouped(grouping.features.collection, work.await) });
}

pub(super) fn reopen(host: &'static Host, features: FeatureSet) {
    let (id, store) = (features.collection, &host.store);
    let workspace = Workspace::of(host, id);
    spawn_local(async move {
        // All three are caches, which cost only time if they cannot be read.
        let (planned, report) = (series::planned_questions(features), series::spot_report(id));
        let (planned, report) = join(planned.get(store, 0), report.get(store, 0)).await;
        let restored =
            CollectionReport::Restored(planned.unwrap_or_default(), report.unwrap_or_default());
        workspace.report(host, Report::Collection(id, restored));
        let opened = open(host, OpenGuide::Stored(host.id, features)).await.ok();
        let mut slot = workspace.guide.lock().await;
        let (guide, covered) = opened.filter(|_| slot.is_none()).unzip();
        *slot = slot.take().or(guide);
        workspace.report(host, Report::GuideReopened(id, covered));
    });
}

pub(super) fn start_task(host: &'static Host, id: CollectionId, task: CollectionTask) {
    let workspace = Workspace::of(host, id);
    spawn_local(async move {
        let report = match task {
            CollectionTask::Plan(request) => {
                CollectionReport::Planned(workspace.plan(host, request).await)
            }
            CollectionTask::LoadPictures { items, needed, can_wait } => {
                if can_wait {
                    tab::after_paint().await;
                }
                workspace.load_pictures(host, &items, &needed).await;
                CollectionReport::PicturesLoaded(items)
            }
            CollectionTask::CrossValidate(purpose, items) => CollectionReport::CrossValidated(
                purpose,
                workspace.cross_validate(host, &items).await,
            ),
        };
        workspace.report(host, Report::Collection(id, report));
    });
}

impl Workspace {
    fn of(host: &Host, id: CollectionId) -> Rc<Self> {
        let new = || {
            let (guide, pictures, is_closed) = Default::default();
            Rc::new(Self { id, guide, pictures, is_closed })
        };
        host.workspaces.borrow_mut().entry(id).or_insert_with(new).clone()
    }

    fn report(&self, host: &'static Host, report: Report) {
        if !self.is_closed.get() {
            host.send(report);
        }
    }

    async fn consult<J: Job<Role = GuideWorker>>(&self, host: &Host, job: J) -> Result<J::Output> {
        let mut guide = self.guide.lock().await;
        if guide.as_ref().is_some_and(|guide| guide.link.has_crashed()) {
            let features = host.session().features(self.id);
            *guide = Some(open(host, OpenGuide::Stored(host.id, features)).await?.0);
        }
        let guide = guide.as_mut().filter(|_| !self.is_closed.get()).ok_or_else(not_grouped)?;
        let first = guide.entries_told;
        let (learn, told) = {
            let session = host.session();
            let (entries, meanings) =
                (session.collection(self.id).ledger().entries(), session.meanings());
            let learn = Learn {
                first,
                entries: Parcel::from(&entries[first..]),
                meanings: Parcel::from(&meanings[guide.meanings_told..]),
            };
            (learn, (entries.len(), meanings.len()))
        };
        guide.link.call(learn).await?;
        (guide.entries_told, guide.meanings_told) = told;
        guide.link.call(job).await
    }

    async fn plan(
        &self,
        host: &Host,
        PlanRequest { strategy, on_screen }: PlanRequest,
    ) -> Result<Plan> {
        if on_screen.is_some() {
            tab::after_paint().await;
        }
        let plan = self.consult(host, PlanAhead(strategy, Parcel::new(&on_screen))).await?.open();
        // Unpacking a large plan and taking it up are each long enough for one task.
        tab::yield_now().await;
        Ok(plan)
    }

    async fn cross_validate(&self, host: &Host, items: &ItemSet) -> Result<(HeldOut, Vec<ItemId>)> {
        let first_copies = self.consult(host, FindFirstCopies).await?.open();
        let mut held_out = HeldOut::new();
        for fold in folds(items, &first_copies) {
            held_out.extend(self.consult(host, HoldOut(Parcel::new(&fold))).await?.open());
        }
        Ok((held_out, first_copies))
    }

    async fn load_pictures(&self, host: &Host, items: &[ItemId], needed: &ItemSet) {
        self.pictures.borrow_mut().retain(|&item, _| needed.contains(item));
        pictures::fetch_tiles(host, self.id, items).await;
        let load =
            async |&item: &ItemId| Some((item, pictures::load_element(host, self.id, item).await?));
        let loaded = join_all(items.iter().map(load)).await;
        self.pictures.borrow_mut().extend(loaded.into_iter().flatten());
    }
}

/// The worker ends with the job, which is the only way to give its memory back.
async fn analyse(host: &'static Host, grouping: Grouping) -> Result<OpenGuide> {
    let Grouping { features, count, closer_rows, tuned, is_background } = grouping;
    let (program, project) = (host.assets.worker().await?, host.id);
    let workers = if is_background { 1 } else { tab::worker_count() };
    let progress = |share| {
        if !is_background {
            host.send(Report::Progress(Progress::Grouped(share)));
        }
    };
    let vocabulary = match closer_rows {
        0 => None,
        // Groups can do without suggested names.
        _ => host.assets.weights(Some(VOCABULARY)).await.ok(),
    };
    let mut analyst = Link::start(&program)?;
    let job =
        Analyse { project, features, count, closer_rows, tuned, vocabulary, program, workers };
    let unstored = analyst.call_with_progress(job, progress).await?;
    Ok(unstored
        .map_or(OpenGuide::Stored(project, features), |atlas| OpenGuide::Given(atlas, features)))
}

async fn open(host: &Host, atlas: OpenGuide) -> Result<(GuideLink, Extent)> {
    let (link, covered) = host.start_worker().await?.set_up(atlas).await?;
    Ok((GuideLink { link, entries_told: 0, meanings_told: 0 }, covered))
}
