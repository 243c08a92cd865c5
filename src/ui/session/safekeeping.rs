//! Copies outside the browser, which may evict its own storage.

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Session, Work};
use crate::browser::folder::{self, Access, Folder};
use crate::browser::incoming::Found;
use crate::browser::{Fault, Result};
use crate::formats::{BACKUP_ENDING, LOG_ENDING, log_copy};
use crate::present::text::count;
use crate::worker::backup::BackUp;

/// Answers that come in a run share one write.
const COPY_DELAY_MS: u32 = 2_000;

/// Whether the log is being copied to a folder of the person's choice, and that folder's name.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum LogCopy {
    #[default]
    Off,
    /// The browser wants a click before it lets the page write there again.
    Paused(String),
    On(String),
}

impl Session {
    pub fn entries_without_backup(self) -> usize {
        self.ledger
            .read()
            .entries()
            .len()
            .saturating_sub(self.summary.read().backed_up_entries as usize)
    }

    /// Only a full backup brings regions back, since they need their masks.
    pub fn has_regions(self) -> bool {
        self.ledger.read_untracked().layer().is_some()
    }

    pub async fn back_up(self, progress: impl FnMut(f32)) -> Result<()> {
        let mut summary = self.summary.get_untracked();
        summary.backed_up_entries = self.ledger.read_untracked().entries().len() as u32;
        self.downloaded.set(Some(self.download(BackUp(summary), BACKUP_ENDING, progress).await?));
        Ok(())
    }

    pub async fn choose_log_folder(self) -> Result<()> {
        let Some(folder) = folder::choose(Access::Write).await else { return Ok(()) };
        self.services().store.set_backup_folder(&folder).await?;
        self.use_log_folder(folder, false).await;
        Ok(())
    }

    pub fn find_log_copy(self, may_ask: bool) {
        spawn_local(async move {
            if let Ok(Some(folder)) = self.services().store.backup_folder().await {
                self.use_log_folder(folder, may_ask).await;
            }
        });
    }

    /// Brings back every answer of a lost project, into a new one with the same images.
    pub fn replay_log(self, file: Found) {
        self.queue_work(Work::Listing { found: 0 }, async move {
            let bytes = file.location.open().await?.read().await?.to_vec();
            let replay = log_copy::replay(&bytes, &self.catalog.read_untracked())?;
            if !self.ledger.read_untracked().entries().is_empty() {
                return Err(Fault::new("A log goes into a project that has no answers yet. Drop its images on the start screen, then the log."));
            }
            self.ledger.write().extend(replay.entries);
            self.save();
            self.start_afresh();
            match replay.missing {
                0 => self.notices.tell("Every answer is back."),
                missing => self.notices.warn(format!("The answers are back, except for {} not in this project.", count(missing, "image"))),
            }
            Ok(())
        });
    }

    pub fn note_backup(self, entries: usize) {
        self.change_summary(|summary| {
            summary.backed_up_entries = summary.backed_up_entries.max(entries as u32)
        });
    }

    pub(super) fn copy_log_soon(self) {
        self.services().copying.request(async move || {
            TimeoutFuture::new(COPY_DELAY_MS).await;
            let Some(folder) = self.services().log_folder.borrow().clone() else { return };
            if let Err(fault) = self.whole().copy_log(&folder).await {
                self.services().log_folder.take();
                self.log_copy.set(LogCopy::Paused(folder.name()));
                self.notices
                    .warn(format!("The log could not be copied to “{}”. {fault}", folder.name()));
            }
        });
    }

    async fn use_log_folder(self, folder: Folder, may_ask: bool) {
        if folder::permit(&folder, Access::Write, may_ask).await {
            self.log_copy.set(LogCopy::On(folder.name()));
            self.services().log_folder.replace(Some(folder));
            self.copy_log_soon();
        } else {
            self.log_copy.set(LogCopy::Paused(folder.name()));
        }
    }

    async fn copy_log(self, folder: &Folder) -> Result<()> {
        let entries = self.ledger.read_untracked().entries().len();
        let copy = log_copy::export(&self.catalog.read_untracked(), &self.ledger.read_untracked());
        // With the project's number, so that a new project never overwrites a lost one's log.
        let name = self.file_name(&format!(".{}{LOG_ENDING}", self.services().store.id()));
        folder::write(folder, &name, &copy.as_slice().into()).await?;
        if !self.has_regions() {
            self.note_backup(entries);
        }
        Ok(())
    }
}
