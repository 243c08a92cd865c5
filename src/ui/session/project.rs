//! What the sessions of one project share, and how it comes out of storage.

use std::cell::{Cell, RefCell};

use js_sys::Uint8Array;
use leptos::prelude::*;

use super::background_task::BackgroundTask;
use super::originals::Originals;
use super::work::Turns;
use super::{LogCopy, Session, Work};
use crate::browser::assets::Assets;
use crate::browser::folder::Folder;
use crate::browser::library::{Library, Summary};
use crate::browser::link::{Link, Parcel};
use crate::browser::pool::Pool;
use crate::browser::store::{Series, Store};
use crate::browser::{Fault, Result};
use crate::project::{Catalog, Entry, Ledger};
use crate::ui::notices::Notices;

/// Few enough to unpack between two frames, so that opening a large project never freezes the page.
const RECORDS_PER_READ: u32 = 400;

#[derive(Clone, Copy)]
pub struct Project {
    pub summary: RwSignal<Summary>,
    pub work: RwSignal<Option<Work>>,
    /// Why the last work stopped short.
    pub intake_fault: RwSignal<Option<Fault>>,
    pub storage_fault: RwSignal<Option<Fault>>,
    pub log_copy: RwSignal<LogCopy>,
    /// How many entries of the log the last download held. A page is not told whether one was saved.
    pub downloaded: RwSignal<Option<usize>>,
    pub notices: Notices,
    /// How many entries of the log are on disk.
    pub(super) saved: RwSignal<usize>,
    services: StoredValue<&'static Services, LocalStorage>,
}

/// The shared state that no view draws.
pub(super) struct Services {
    /// Outlives every view.
    pub owner: Owner,
    pub assets: Assets,
    pub library: Library,
    pub store: Store,
    /// The catalog in its stored form, which exports use even if storage fails.
    pub arrivals: RefCell<Vec<Uint8Array>>,
    pub regions: Cell<Option<Session>>,
    /// The workers that draw regions' tiles and outlines.
    pub region_renderers: Pool<Option<Link>>,
    pub saving: BackgroundTask,
    pub asked_to_persist: Cell<bool>,
    pub copying: BackgroundTask,
    pub log_folder: RefCell<Option<Folder>>,
    pub turns: Turns,
    pub originals: Originals,
}

impl Project {
    pub(super) async fn load(
        library: Library,
        summary: Summary,
        notices: Notices,
        owner: Owner,
    ) -> Result<(Self, Catalog, Ledger)> {
        let store = Store::open(summary.id).await?;
        let (mut arrivals, mut catalog, mut entries) =
            (Vec::new(), Catalog::default(), Vec::<Entry>::new());
        for_each_record(&store, Series::Arrivals, |record| {
            catalog.add(Parcel::from_bytes(record.clone()).open()?);
            arrivals.push(record);
            Ok(())
        })
        .await?;
        for_each_record(&store, Series::Log, |record| {
            entries.push(Parcel::from_bytes(record).open()?);
            Ok(())
        })
        .await?;

        let services: &'static Services = Box::leak(Box::new(Services {
            owner,
            assets: Assets::of_this_page()?,
            library,
            store,
            arrivals: RefCell::new(arrivals),
            regions: Cell::default(),
            region_renderers: Pool::default(),
            saving: BackgroundTask::default(),
            asked_to_persist: Cell::default(),
            copying: BackgroundTask::default(),
            log_folder: RefCell::default(),
            turns: Turns::default(),
            originals: Originals::default(),
        }));
        let project = services.owner.with(|| Self {
            summary: RwSignal::new(summary),
            work: RwSignal::default(),
            intake_fault: RwSignal::default(),
            storage_fault: RwSignal::default(),
            log_copy: RwSignal::default(),
            downloaded: RwSignal::default(),
            notices,
            saved: RwSignal::new(entries.len()),
            services: StoredValue::new_local(services),
        });
        Ok((project, catalog, entries.into_iter().collect()))
    }

    pub(super) fn services(&self) -> &'static Services {
        self.services.get_value()
    }
}

async fn for_each_record(
    store: &Store,
    series: Series,
    mut visit: impl FnMut(Uint8Array) -> Result<()>,
) -> Result<()> {
    for first in (0..).step_by(RECORDS_PER_READ as usize) {
        let records = store.list(series, first..=u32::MAX, RECORDS_PER_READ).await?;
        if records.is_empty() {
            break;
        }
        records.into_iter().try_for_each(&mut visit)?;
    }
    Ok(())
}
