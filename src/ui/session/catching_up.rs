//! Brings the guide up to date with the images: on opening, after a drop, and after a stop.

use leptos::prelude::*;

use super::{Guidance, OnScreen, Session};
use crate::browser::Result;
use crate::project::ItemId;

impl Session {
    /// Takes up the session where it was left, on opening the project or on switching to it.
    pub async fn resume(self) {
        let stops = self.stops();
        // A report that cannot be read is only a check to make again.
        let _ = self.load_spot_report().await;
        let is_new = self.grouped.get_untracked() == 0 && self.item_count() > 0;
        if is_new {
            self.resume_guide().await
        } else {
            self.replan()
        }
        let cut_short =
            self.summary.read_untracked().reading && self.work.read_untracked().is_none();
        let is_reading = cut_short && self.resume_reading(false).await;
        if !is_reading && self.stops() == stops && untrack(|| self.is_behind()) {
            self.regroup();
        }
        self.extend_model();
    }

    /// Whether some images have not reached the guide.
    pub fn is_behind(self) -> bool {
        let (catalog, images) = (self.catalog.read(), self.whole().catalog.read().len());
        let last_owner =
            catalog.len().checked_sub(1).map(|last| catalog.owner(ItemId::from_index(last)));
        self.grouped.get() < catalog.len()
            || last_owner.map_or(0, |image| image.index() + 1) < images
    }

    pub(super) async fn bring_up_to_date(self) -> Result<()> {
        if let Some(layer) = self.layer {
            self.take_in_new_images(layer).await?;
        }
        if self.grouped.get_untracked() == self.item_count()
            && self.guidance.with_untracked(|state| !matches!(state, Guidance::Failed(_)))
        {
            return Ok(());
        }
        self.guidance.set(Guidance::Asking);
        self.group_all(OnScreen::ReplaceAtFirst).await
    }
}
