//! SigLIP at work behind the person's back: on the images or boxes, and on the labels' names.
//!
//! It is no job of the queue, since it can take hours and nothing should wait for it. What it has
//! stored reaches the guide through a grouping in the background, whenever there is enough new.

use std::collections::{BTreeMap, BTreeSet};

use super::pace::Pace;
use super::regrouping::Regrouping;
use super::{Effect, Session};
use crate::fault::{Fault, Result};

use crate::gpu::Devices;
use crate::learn::{Meaning, prompts};
use crate::present::closer_look::{Looking, Prospect};
use crate::project::CollectionId;
use crate::storage::features::FeatureSet;
use crate::storage::library::CloserLook;
use crate::storage::{Batch, series};
use crate::vision::Network;

/// The longest that it may take if it starts unasked.
const QUICK_SECONDS: f64 = 300.0;
/// The fewest new rows that are worth a grouping before the last.
const LEAST_NEW_ROWS: usize = 48;
/// A few seconds' work, after which it is stored and can be paused.
const PROMPTS_PER_TASK: usize = 32;

/// What the host is asked to do. Each names the [`CloserReport`] that ends it.
#[derive(Debug, Clone, PartialEq)]
pub enum CloserTask {
    /// Finds out what a closer look would cost. Ends with `Weighed`.
    Weigh,
    /// Downloads what is missing, and describes every item that has no row. Ends with `Ended`.
    DescribeImages(CollectionId),
    /// Ends with `PromptsDescribed`.
    DescribePrompts(Vec<String>),
}

/// What the host tells of a [`CloserTask`].
#[derive(Debug)]
pub enum CloserReport {
    /// Nothing on a site that was built without SigLIP.
    Weighed(Option<Prospect>),
    Downloading {
        done_bytes: usize,
        total_bytes: usize,
    },
    /// So many rows are on disk now, and these devices are making more.
    Stored(usize, Devices),
    Ended(Result<()>),
    PromptsDescribed(Result<Vec<Meaning>>),
}

/// How far [`CloserTask::DescribeImages`] has come.
#[derive(Debug, Clone, Copy)]
enum Pass {
    Downloading {
        done_bytes: usize,
        total_bytes: usize,
    },
    /// The network is loading, and perhaps a drop is still being read.
    Starting,
    /// From when the first rows were stored.
    Describing(Pace),
}

#[derive(Default)]
pub(super) struct Closer {
    /// How many items of each collection it has described.
    rows: BTreeMap<CollectionId, usize>,
    meanings: Vec<Meaning>,
    has_asked_cost: bool,
    prospect: Option<Prospect>,
    pass: Option<Pass>,
    /// A restored project can have every row and none of the weights.
    may_need_download: bool,
    is_describing_prompts: bool,
    /// The length of the log when every name was last found to have a meaning.
    prompts_checked_at: Option<usize>,

    /// Whether the bar is up. One more name alone is over too quickly to deserve it.
    is_announced: bool,
    /// It halts all of this until the person tries again, or reloads.
    fault: Option<Fault>,
}

impl Closer {
    pub fn new(rows: BTreeMap<CollectionId, usize>, meanings: Vec<Meaning>) -> Self {
        Self { rows, meanings, ..Self::default() }
    }
}

impl Session {
    /// How many SigLIP has described of the items that it works on.
    pub fn closer_rows(&self) -> usize {
        self.closer_rows_in(self.subject)
    }

    /// And how many of any collection's.
    pub fn closer_rows_in(&self, id: CollectionId) -> usize {
        self.closer.rows.get(&id).copied().unwrap_or(0)
    }

    /// What it has made of each name so far. The list only grows.
    pub fn meanings(&self) -> &[Meaning] {
        &self.closer.meanings
    }

    /// What a closer look would cost, once that has been measured.
    pub fn closer_prospect(&self) -> Option<Prospect> {
        self.closer.prospect
    }

    /// Why the closer look has halted.
    pub fn closer_fault(&self) -> Option<&Fault> {
        self.closer.fault.as_ref()
    }

    /// Whether SigLIP is to see every image and name, asked or not.
    pub fn is_looking_closer(&self) -> bool {
        match self.summary.closer_look {
            CloserLook::On => true,
            CloserLook::Unasked => self.is_quick(),
            CloserLook::Paused | CloserLook::Off => false,
        }
    }

    /// Whether the person could start a closer look, or go on with one, at the items on screen.
    pub fn can_look_closer(&self) -> bool {
        self.shows_subject() && !self.is_looking_closer()
    }

    /// How far the closer look has come, until every image is seen by it, and then how far tuning has.
    pub fn looking(&self) -> Option<Looking> {
        let Closer { pass, is_announced, .. } = self.closer;
        let (rows, total) = (self.closer_rows(), self.subject_size());
        let looking = match pass {
            Some(Pass::Downloading { done_bytes, total_bytes }) => {
                Looking::Downloading { done_bytes, total_bytes }
            }
            Some(Pass::Describing(pace)) if rows < total => {
                let (devices, seconds_left) = (Some(pace.devices), pace.seconds_for(total - rows));
                Looking::Describing { done: rows, total, devices, seconds_left }
            }
            _ if rows < total => {
                Looking::Describing { done: rows, total, devices: None, seconds_left: None }
            }
            _ => Looking::Finishing,
        };
        is_announced.then_some(looking).or(self.tuning_share().map(Looking::Tuning))
    }

    pub(super) fn set_closer_look(&mut self, wanted: CloserLook) {
        self.edit_summary().closer_look = wanted;
        self.closer.fault = None;
        self.closer.may_need_download = wanted == CloserLook::On;
    }

    /// How many of SigLIP's rows a grouping of this collection is to use.
    pub(super) fn closer_rows_for(&self, id: CollectionId) -> usize {
        if self.summary.closer_look == CloserLook::Off { 0 } else { self.closer_rows_in(id) }
    }

    pub(super) fn note_closer(&mut self, report: CloserReport) {
        let (closer, now_ms) = (&mut self.closer, self.now_ms);
        match report {
            CloserReport::Weighed(prospect) => closer.prospect = prospect,
            CloserReport::Downloading { done_bytes, total_bytes } => {
                closer.pass = Some(Pass::Downloading { done_bytes, total_bytes });
            }
            CloserReport::Stored(rows, devices) => {
                closer.rows.insert(self.subject, rows);
                closer.prospect.iter_mut().for_each(|prospect| prospect.download_bytes = 0);
                closer.pass = closer.pass.map(|pass| pass.after(rows, devices, now_ms));
            }
            CloserReport::Ended(outcome) => {
                closer.pass = None;
                self.halt_closer_look(outcome.err());
            }
            CloserReport::PromptsDescribed(outcome) => {
                closer.is_describing_prompts = false;
                match outcome {
                    Ok(meanings) => self.add_meanings(meanings),
                    Err(fault) => closer.fault = Some(fault),
                }
            }
        }
    }

    /// Keeps the first fault, if there is one.
    pub(super) fn halt_closer_look(&mut self, fault: Option<Fault>) {
        self.closer.fault = self.closer.fault.take().or(fault);
    }

    /// Whether SigLIP is at work on the images, or the guide is yet to get what it has stored.
    pub(super) fn is_closer_look_under_way(&self) -> bool {
        self.closer.pass.is_some() || (self.closer.fault.is_none() && self.is_closer_grouping_due())
    }

    pub(super) fn stop_describing_closer(&mut self) {
        if self.closer.pass.take().is_some() {
            self.effects.push(Effect::StopDescribingImages);
        }
    }

    pub(super) fn advance_closer_look(&mut self) {
        if !self.is_looking_closer() {
            self.stop_describing_closer();
        }
        if !self.shows_subject() || self.closer.fault.is_some() {
            self.closer.is_announced &= self.closer.fault.is_none() && self.closer.pass.is_some();
            return;
        }
        let is_on = self.is_looking_closer();
        let is_asked = self.summary.closer_look == CloserLook::On;
        let is_idle = self.is_idle();
        if is_idle && !is_asked && !std::mem::replace(&mut self.closer.has_asked_cost, true) {
            self.effects.push(Effect::Closer(CloserTask::Weigh));
        }
        let has_work = self.closer_rows() < self.subject_size() || self.closer.may_need_download;
        if is_on && has_work && self.closer.pass.is_none() && (is_asked || is_idle) {
            self.closer.pass = Some(Pass::Downloading { done_bytes: 0, total_bytes: 0 });
            self.closer.may_need_download = false;
            self.effects.push(Effect::Closer(CloserTask::DescribeImages(self.subject)));
        }
        if is_on && !matches!(self.closer.pass, Some(Pass::Downloading { .. })) {
            self.describe_prompts_if_due();
        }
        if self.is_closer_grouping_due() {
            self.regroup_in_background(Regrouping::CloserLook);
        }
        let images = self.subject();
        let in_use = if images.is_reopening() { self.closer_rows() } else { images.closer_rows() };
        let Closer { pass, is_describing_prompts, is_announced, .. } = self.closer;
        let is_under_way = pass.is_some()
            || self.regrouping == Some(Regrouping::CloserLook)
            || is_describing_prompts
            || images.is_reopening()
            || images.awaits_first_plan()
            || (is_asked && self.work().is_some());
        let is_behind = in_use < self.subject_size() || pass.is_some();
        self.closer.is_announced = is_on && is_under_way && (is_behind || is_announced);
    }

    /// Whether it may go on unasked. A large drop can change that.
    fn is_quick(&self) -> bool {
        let default = FeatureSet::of(self.subject, Network::by_preference(false)[0]);
        let unseen = self.subject_size().saturating_sub(self.closer_rows());
        self.features(self.subject) == default
            && self
                .closer
                .prospect
                .is_some_and(|it| it.download_bytes == 0 && it.seconds(unseen) <= QUICK_SECONDS)
    }

    fn is_closer_grouping_due(&self) -> bool {
        let wanted = self.closer_rows_for(self.subject);
        let in_use = self.subject().closer_rows();
        let worthwhile = in_use.min(self.subject_size() / 4).max(LEAST_NEW_ROWS);
        wanted != in_use && (self.closer.pass.is_none() || wanted >= in_use + worthwhile)
    }

    fn describe_prompts_if_due(&mut self) {
        let entries = Some(self.log().entries().len());
        if self.closer_rows_for(self.subject) == 0
            || self.closer.is_describing_prompts
            || self.closer.prompts_checked_at == entries
        {
            return;
        }
        let mut missing = BTreeSet::from_iter(prompts(self.log().labels()).map(|it| it.1));
        self.closer.meanings.iter().for_each(|meaning| _ = missing.remove(&meaning.prompt));
        if missing.is_empty() {
            self.closer.prompts_checked_at = entries;
        } else {
            self.closer.is_describing_prompts = true;
            self.effects.push(Effect::Closer(CloserTask::DescribePrompts(
                missing.into_iter().take(PROMPTS_PER_TASK).collect(),
            )));
        }
    }

    fn add_meanings(&mut self, meanings: Vec<Meaning>) {
        let mut batch = Batch::default();
        for meaning in meanings {
            batch.put(&series::meanings(), self.closer.meanings.len() as u32, &meaning);
            self.closer.meanings.push(meaning);
        }
        self.effects.push(Effect::WriteUnreported(batch));
        self.update(self.subject, |images, _| images.reconsider());
    }
}

impl Pass {
    fn after(self, rows: usize, devices: Devices, now_ms: u64) -> Self {
        let before = match self {
            Self::Downloading { .. } => return Self::Starting,
            Self::Starting => None,
            Self::Describing(pace) => Some(pace),
        };
        Self::Describing(Pace::after(before, rows, devices, now_ms))
    }
}
