//! The open project as the views see it: signals to draw from, and one way to send an intent.

use std::cell::Ref;
use std::ops::Deref;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::toasts::Toasts;
use crate::browser::link::Job;
use crate::fault::Result;
use crate::formats::GivenSplits;
use crate::host::{Host, guides};
use crate::interact::{Page, Reaction, Situation};
use crate::learn::Predictions;
use crate::present::tally::Tally;
use crate::present::work::Work;
use crate::project::{
    Change, CollectionId, Edit, ItemId, Items, KindTraits, LabelError, LabelTree, Ledger,
};
use crate::session::{Collection, Guidance, Intent, PageInput, Session};
use crate::worker::guidance::GuideWorker;

/// The session, with one of its collections on screen.
#[derive(Clone, Copy)]
pub struct SessionHandle(&'static Signals);

/// What many views draw. Each tells its readers only when it has changed.
pub struct Signals {
    pub id: CollectionId,
    pub kind: &'static KindTraits,
    pub toasts: Toasts,
    pub ledger: Borrowed<Ledger>,
    pub predictions: Borrowed<Predictions>,
    pub labels: Memo<LabelTree>,
    pub tally: Memo<Tally>,
    pub page: Memo<Option<Page>>,
    pub guidance: Memo<Guidance>,
    pub work: Memo<Option<Work>>,
    /// See [`Collection::grouping_version`].
    pub grouping_version: Memo<usize>,
    reader: SessionReader,
}

/// A part of the collection that is too large to copy into a memo.
pub struct Borrowed<T> {
    reader: SessionReader,
    version: Memo<usize>,
    select: fn(&Collection) -> &T,
}

#[derive(Clone, Copy)]
struct SessionReader {
    host: StoredValue<&'static Host, LocalStorage>,
    /// Notified after each event that the session handles.
    changed: Trigger,
    id: CollectionId,
}

impl SessionReader {
    fn session(self) -> Ref<'static, Session> {
        self.changed.track();
        self.host.get_value().session()
    }

    fn collection(self) -> Ref<'static, Collection> {
        Ref::map(self.session(), |session| session.collection(self.id))
    }

    fn borrow<T>(
        self,
        select: fn(&Collection) -> &T,
        version: fn(&Collection) -> usize,
    ) -> Borrowed<T> {
        Borrowed { reader: self, select, version: Memo::new(move |_| version(&self.collection())) }
    }
}

impl<T: 'static> Borrowed<T> {
    pub fn track(&self) {
        self.version.get();
    }

    pub fn read(&self) -> Ref<'static, T> {
        self.track();
        self.read_untracked()
    }

    pub fn read_untracked(&self) -> Ref<'static, T> {
        let SessionReader { host, id, .. } = self.reader;
        Ref::map(host.get_value().session(), |session| (self.select)(session.collection(id)))
    }
}

impl Deref for SessionHandle {
    type Target = Signals;

    fn deref(&self) -> &Signals {
        self.0
    }
}

impl SessionHandle {
    /// For the collection that the session shows now.
    pub fn new(host: &'static Host, changed: Trigger, toasts: Toasts) -> Self {
        let id = host.session().shown().id();
        let reader = SessionReader { host: StoredValue::new_local(host), changed, id };
        Self(Box::leak(Box::new(Signals {
            id,
            kind: id.kind().traits(),
            toasts,
            ledger: reader.borrow(Collection::ledger, |it| it.ledger().entries().len()),
            predictions: reader.borrow(Collection::predictions, Collection::predictions_version),
            labels: Memo::new(move |_| reader.session().log().labels().clone()),
            tally: Memo::new(move |_| reader.collection().tally().clone()),
            page: Memo::new(move |_| reader.collection().page().cloned()),
            guidance: Memo::new(move |_| reader.session().guidance(id)),
            work: Memo::new(move |_| reader.session().work()),
            grouping_version: Memo::new(move |_| reader.collection().grouping_version()),
            reader,
        })))
    }

    pub fn current() -> Self {
        expect_context()
    }

    pub fn host(self) -> &'static Host {
        self.reader.host.get_value()
    }

    /// Whatever reads this runs again after every event, so it should be quick. No intent may be
    /// sent while it is held.
    pub fn read(self) -> Ref<'static, Session> {
        self.reader.session()
    }

    /// Like [`Self::read`].
    pub fn collection(self) -> Ref<'static, Collection> {
        self.reader.collection()
    }

    /// Not tracked, since an item's row never changes.
    pub fn with_items<T>(self, read: impl FnOnce(Items) -> T) -> T {
        read(self.host().session().catalog().items(self.id))
    }

    /// Not tracked.
    pub fn with_situation<T>(self, read: impl FnOnce(Situation) -> T) -> T {
        read(self.host().session().collection(self.id).situation())
    }

    /// What a tile is called. A box's name changes when one before it is removed.
    pub fn name_of(self, item: ItemId) -> String {
        let ledger = if self.id == CollectionId::Boxes {
            self.ledger.read()
        } else {
            self.ledger.read_untracked()
        };
        self.with_items(|items| items.name(item, ledger.labeling()))
    }

    /// False for a gesture that meant nothing.
    pub fn send(self, intent: Intent) -> bool {
        self.host().send(intent)
    }

    /// Whether the images came in folders such as `train` and `val`.
    pub fn has_given_splits(self) -> Memo<bool> {
        Memo::new(move |_| {
            self.grouping_version.track();
            !GivenSplits::new(self.host().session().catalog().whole_images()).is_empty()
        })
    }

    pub fn act_on_page(self, input: PageInput) -> bool {
        self.send(Intent::Page(input))
    }

    /// Sends whatever comes of a gesture. False if nothing did, or it was refused.
    pub fn react(
        self,
        gesture: impl FnOnce(Situation) -> Result<Option<Reaction>, LabelError>,
    ) -> bool {
        let reaction = self.toasts.check(self.with_situation(gesture)).flatten();
        reaction.is_some_and(|reaction| self.send(Intent::React(reaction)))
    }

    /// Records an edit as one step.
    pub fn edit(
        self,
        build: impl FnOnce(&mut Edit) -> Result<(), LabelError>,
    ) -> Result<(), LabelError> {
        let mut edit = self.ledger.read_untracked().edit();
        build(&mut edit)?;
        self.send(Intent::React(Reaction { step: Some(edit.finish()), ..Reaction::default() }));
        Ok(())
    }

    /// Records changes as one step, and tells the person if they are refused.
    pub fn change(self, changes: impl IntoIterator<Item = Change>) {
        self.toasts.check(self.edit(|edit| edit.push_all(changes)));
    }

    /// Runs a job on the collection's guide.
    pub async fn consult<J: Job<Role = GuideWorker>>(self, job: J) -> Result<J::Output> {
        guides::consult(self.host(), self.id, job).await
    }

    /// Starts a task that outlives the view, and tells the person if it fails.
    pub fn start(self, task: impl Future<Output = Result<()>> + 'static) {
        spawn_local(async move { _ = self.toasts.check(task.await) });
    }
}
