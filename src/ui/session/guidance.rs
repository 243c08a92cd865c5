//! Keeps a guide at work: builds its atlas, and tells it of each answer.

use leptos::prelude::*;

use super::{OnScreen, Session, Work};
use crate::browser::link::{Job, Link, Parcel};
use crate::browser::{Fault, Result, tab};
use crate::worker::analysis::Analyse;
use crate::worker::guidance::{Learn, OpenGuide};

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Guidance {
    /// A question is on screen or on its way.
    #[default]
    Asking,
    /// The strategy has nothing more to ask.
    Finished,
    /// The person stopped the grouping before there was any.
    Ungrouped,
    Failed(Fault),
}

pub struct GuideLink {
    link: Link,
    entries_told: usize,
}

impl Session {
    /// Groups the images again, after that failed or was stopped.
    pub fn regroup(self) {
        let stops = self.stops();
        self.queue_work(Work::Grouping { share: 0.0 }, async move {
            if self.stops() == stops { self.bring_up_to_date().await } else { Ok(()) }
        });
    }

    /// Runs a job on the guide, once it has heard the whole log.
    pub async fn consult<J: Job>(self, job: impl FnOnce() -> J) -> Result<J::Output> {
        let mut guide = self.own().guide.lock().await;
        if guide.as_ref().is_some_and(|guide| guide.link.has_crashed()) {
            *guide = Some(self.open_guide(self.stored_atlas()).await?.0);
        }
        let guide = guide.as_mut().ok_or_else(|| Fault::new("The images are not grouped yet."))?;
        let first = guide.entries_told;
        let news = self.ledger.read_untracked().entries()[first..].to_vec();
        // Made now, so that the job and the log tell of the same moment.
        let job = job();
        guide.link.call(Learn { first, entries: Parcel::new(&news) }).await?;
        guide.entries_told += news.len();
        guide.link.call(job).await
    }

    /// Takes up the stored atlas. Without one, the items are simply not grouped yet.
    pub(super) async fn resume_guide(self) {
        self.own().resuming.set(true);
        // A cache, like the atlas: without it the first question only takes longer.
        let _ = self.resume_questions().await;
        let _ = self.adopt(self.stored_atlas(), OnScreen::Keep).await;
        self.own().resuming.set(false);
    }

    /// Groups every item on all cores, as a stage of work that the person can stop.
    pub(super) async fn group_all(self, on_screen: OnScreen) -> Result<()> {
        if self.item_count() == 0 {
            return Ok(());
        }
        let grouping = async {
            self.complete_features().await?;
            let progress = |share| self.work.set(Some(Work::Grouping { share }));
            progress(0.0);
            self.group(self.item_count(), tab::worker_count(), on_screen, progress).await
        };
        let outcome = self.unless_stopped(grouping).await.unwrap_or(Ok(()));
        if self.grouped.get_untracked() == 0 {
            self.guidance.set(Guidance::Ungrouped);
        }
        outcome
    }

    /// Groups the first `count` items, and hands them to a new guide.
    pub(super) async fn group(
        self,
        count: usize,
        workers: usize,
        on_screen: OnScreen,
        progress: impl FnMut(f32),
    ) -> Result<()> {
        let program = self.services().assets.worker().await?;
        let mut analyst = Link::start(&program)?;
        let project = self.services().store.id();
        let job = Analyse { project, features: self.feature_set(), count, program, workers };
        let atlas = analyst.call_with_progress(job, progress).await?;
        // Ending a worker is the only way to give its memory back.
        drop(analyst);
        self.outdate_spot_report().await;
        self.adopt(OpenGuide::Fresh(atlas), on_screen).await
    }

    pub(super) async fn dismiss_guide(self) {
        *self.own().guide.lock().await = None;
    }

    fn stored_atlas(self) -> OpenGuide {
        OpenGuide::Stored(self.services().store.id(), self.feature_set())
    }

    async fn open_guide(self, atlas: OpenGuide) -> Result<(GuideLink, usize)> {
        let mut link = Link::start(&self.services().assets.worker().await?)?;
        let covered = link.call(atlas).await?;
        Ok((GuideLink { link, entries_told: 0 }, covered))
    }

    async fn adopt(self, atlas: OpenGuide, on_screen: OnScreen) -> Result<()> {
        let (guide, covered) = self.open_guide(atlas).await?;
        *self.own().guide.lock().await = Some(guide);
        self.own().atlases.update(|atlases| atlases + 1);
        self.predicted_at.set(None);
        self.grouped.set(covered);
        self.plan(on_screen).await;
        // Views that sort by prediction start over, now that there are some.
        self.grouped.notify();
        Ok(())
    }
}
