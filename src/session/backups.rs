//! Copies of the answers outside the browser, which may evict its own storage.

use super::{Effect, Notice, Session, Timer};
use crate::fault::{Fault, Result};
use crate::formats::LOG_ENDING;
use crate::present::text::count;
use crate::storage::log_copy;

/// Whether the log is being copied to a folder of the person's choice, and that folder's name.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum LogCopy {
    #[default]
    Off,
    /// The browser wants a click before it lets the page write there again.
    Paused(String),
    On(String),
}

#[derive(Default)]
pub(super) struct Backups {
    folder: LogCopy,
    is_copy_stale: bool,
    /// From the pause before a copy until it has ended: how many entries it holds.
    copying: Option<usize>,
    /// How many entries the last download held. A page is not told whether one was saved.
    downloaded: Option<usize>,
}

impl Backups {
    pub fn use_folder(&mut self, folder: LogCopy) {
        (self.folder, self.is_copy_stale) = (folder, true);
    }

    pub fn note_new_entries(&mut self) {
        self.is_copy_stale = true;
    }

    pub fn advance(&mut self, effects: &mut Vec<Effect>) {
        if self.is_copy_stale && self.copying.is_none() && matches!(self.folder, LogCopy::On(_)) {
            self.copying = Some(0);
            effects.push(Effect::Wait(Timer::CopyLog));
        }
    }
}

impl Session {
    /// Where the log is copied to.
    pub fn log_copy(&self) -> &LogCopy {
        &self.backups.folder
    }

    /// How many entries of the log exist only inside the browser.
    pub fn entries_without_backup(&self) -> usize {
        self.log().entries().len().saturating_sub(self.summary.backed_up_entries as usize)
    }

    /// Whether a download holds those entries, and only awaits [`super::Intent::ConfirmBackup`].
    pub fn has_unconfirmed_backup(&self) -> bool {
        self.backups.downloaded == Some(self.log().entries().len())
            && self.entries_without_backup() > 0
    }

    /// Whether the log alone would not bring all the work back, since it names items that only
    /// their table explains.
    pub fn needs_full_backup(&self) -> bool {
        self.collections.len() > 1
    }

    pub(super) fn note_download(&mut self, entries: usize, is_backup: bool) {
        if is_backup || !self.needs_full_backup() {
            self.backups.downloaded = Some(entries);
        }
    }

    pub(super) fn confirm_backup(&mut self) {
        self.note_backup(self.backups.downloaded.unwrap_or(0));
    }

    pub(super) fn copy_log(&mut self) {
        self.backups.is_copy_stale = false;
        self.backups.copying = Some(self.log().entries().len());
        // With the project's number, so that a new project never overwrites a lost one's log.
        let name = self.summary.file_name(&format!(".{}{LOG_ENDING}", self.summary.id));
        let bytes = log_copy::export(&self.catalog, self.log());
        self.effects.push(Effect::CopyLog { name, bytes });
    }

    pub(super) fn log_copied(&mut self, outcome: Result<()>) {
        let entries = self.backups.copying.take().unwrap_or(0);
        match (outcome, self.backups.folder.clone()) {
            (Ok(()), _) if !self.needs_full_backup() => self.note_backup(entries),
            (Err(fault), LogCopy::On(name)) => {
                let text = format!("The log could not be copied to “{name}”. {fault}");
                self.effects.push(Notice::warning(text).into());
                self.backups.folder = LogCopy::Paused(name);
            }
            _ => {}
        }
    }

    /// Brings back every answer of a lost project, into a new one with the same images.
    pub(super) fn replay_log(&mut self, copy: &[u8]) -> Result<()> {
        let replay = log_copy::replay(copy, &self.catalog)?;
        if !self.log().entries().is_empty() {
            return Err(Fault::new(
                "A log goes into a project that has no answers yet. \
                 Drop its images on the start screen, then the log.",
            ));
        }
        self.append(&replay.entries);
        self.shown_mut().forget_pages();
        let notice = match replay.missing {
            0 => Notice::plain("Every answer is back."),
            missing => Notice::warning(format!(
                "The answers are back, except for {} not in this project.",
                count(missing, "image")
            )),
        };
        self.effects.push(notice.into());
        Ok(())
    }

    fn note_backup(&mut self, entries: usize) {
        let backed_up = &mut self.edit_summary().backed_up_entries;
        *backed_up = (*backed_up).max(entries as u32);
    }
}
