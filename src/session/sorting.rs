//! Runs the model over a folder of any size, beside all other work.

use super::{Effect, FilesId, Session};
use crate::fault::{Fault, Result};
use crate::present::sorting::status;
use crate::present::text::count;
use crate::storage::sorting::{self, Sorting};

/// Before this long, the pace says more about starting up than about the rest.
const SETTLING_MS: u64 = 4_000;

/// What the host tells of [`Effect::Sort`].
#[derive(Debug)]
pub enum SortingReport {
    /// What is on disk now.
    Stored(Sorting),
    /// Nothing has gone wrong either if the person stopped the model's training.
    Ended(Result<()>),
}

#[derive(Default)]
pub(super) struct SortingState {
    stored: Option<Sorting>,
    run: Option<Run>,
    fault: Option<Fault>,
}

#[derive(Default)]
struct Run {
    /// The time and the number of files when the first were stored.
    start: Option<(u64, usize)>,
    files_per_second: Option<f64>,
}

impl SortingState {
    pub fn new(stored: Option<Sorting>) -> Self {
        Self { stored, ..Self::default() }
    }
}

impl Session {
    /// The folder that was sorted last, or is being sorted.
    pub fn sorting(&self) -> Option<&Sorting> {
        self.sorting.stored.as_ref()
    }

    /// Whether a folder is being sorted now.
    pub fn is_sorting(&self) -> bool {
        self.sorting.run.is_some()
    }

    /// The files that are sorted in a second, once that is known.
    pub fn sorting_pace(&self) -> Option<f64> {
        self.sorting.run.as_ref()?.files_per_second
    }

    /// How far the sorting has come, in words.
    pub fn sorting_status(&self) -> String {
        status(self.sorting(), self.is_sorting(), self.sorting_pace())
    }

    /// Why sorting stopped short.
    pub fn sorting_fault(&self) -> Option<&Fault> {
        self.sorting.fault.as_ref()
    }

    /// A sorting can be hours of work, so another folder never takes its place unasked.
    pub(super) fn sort(&mut self, files: FilesId, name: String) {
        let refusal = match self.sorting() {
            _ if self.is_sorting() => "A folder is being sorted already.".to_owned(),
            Some(last) if last.is_finished || last.name != name => {
                format!(
                    "“{}” is still here. Discard that first, to sort another folder.",
                    last.name
                )
            }
            _ => {
                (self.sorting.run, self.sorting.fault) = (Some(Run::default()), None);
                return self.effects.push(Effect::Sort(files, name));
            }
        };
        self.sorting.fault = Some(Fault::new(refusal));
        self.effects.push(Effect::ReleaseFiles(files));
    }

    pub(super) fn stop_sorting(&mut self) {
        if self.sorting.run.take().is_some() {
            self.effects.push(Effect::StopSorting);
        }
    }

    pub(super) fn discard_sorting(&mut self) {
        self.stop_sorting();
        self.sorting = SortingState::default();
        self.effects.push(Effect::WriteUnreported(sorting::discard()));
    }

    pub(super) fn note_sorting(&mut self, report: SortingReport) {
        match report {
            SortingReport::Stored(stored) => {
                if let Some(run) = &mut self.sorting.run {
                    run.note(stored.files, self.now_ms);
                }
                if stored.is_finished {
                    self.tell(format!("Sorted {}.", count(stored.files - stored.skipped, "image")));
                }
                self.sorting.stored = Some(stored);
            }
            SortingReport::Ended(outcome) => {
                (self.sorting.run, self.sorting.fault) = (None, outcome.err())
            }
        }
    }
}

impl Run {
    fn note(&mut self, files: usize, now_ms: u64) {
        let (since_ms, files_then) = *self.start.get_or_insert((now_ms, files));
        let elapsed_ms = now_ms.saturating_sub(since_ms);
        self.files_per_second = (elapsed_ms > SETTLING_MS)
            .then(|| 1e3 * files.saturating_sub(files_then) as f64 / elapsed_ms as f64);
    }
}
