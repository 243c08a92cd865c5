//! Boxes in, through a clerk that lasts as long as the preview.

use futures::future::try_join_all;
use futures::lock::Mutex;

use super::exports::clerk;
use super::originals;
use super::state::Host;
use crate::browser::incoming::{Content, Found};
use crate::browser::link::{Link, Parcel};
use crate::browser::tab;
use crate::fault::Result;
use crate::formats::boxes::{BoxChoices, BoxPreview, belonging, worth_examining};
use crate::project::{ImageId, Step};
use crate::storage::PREVIEW_SIDE;
use crate::worker::box_files::{ApplyBoxes, BoxImporter, OpenBoxes, PreviewBoxes, RecogniseBoxes};

/// Few enough to open between two frames.
const FILES_PER_TASK: usize = 500;

/// Takes the files that hold boxes, and those that go with them, out of `files`.
pub async fn take_box_files(host: &Host, files: &mut Vec<Found>) -> Result<Vec<Found>> {
    let mut examined = Vec::new();
    for place in worth_examining(&Vec::from_iter(files.iter().map(|it| it.path.as_str()))) {
        let Found { path, location } = &files[place];
        examined.extend(location.open().await.map(|content| (path.clone(), content)));
    }
    if examined.is_empty() {
        return Ok(Vec::new());
    }
    let found = host.start_worker().await?.call(RecogniseBoxes(examined)).await?;

    Ok(files.extract_if(.., |file| belonging(&file.path, &found)).collect())
}

/// Files of boxes that wait for the person's word.
pub struct OpenBoxImport(Mutex<Link<BoxImporter>>);

impl OpenBoxImport {
    /// Boxes are in images, so it waits until all of those are read.
    pub async fn new(host: &Host, files: &[Found]) -> Result<Self> {
        host.until(|session| !session.is_adding_items()).await;
        let open =
            async |file: &Found| file.location.open().await.map(|it| (file.path.clone(), it));
        let mut opened: Vec<(String, Content)> = Vec::new();
        for some in files.chunks(FILES_PER_TASK) {
            opened.extend(try_join_all(some.iter().map(&open)).await?);
            tab::yield_now().await;
        }
        Ok(Self(Mutex::new(clerk(host).await?.set_up(OpenBoxes(opened)).await?.0)))
    }

    /// What it would do with these choices.
    pub async fn preview(&self, choices: &BoxChoices) -> Result<BoxPreview> {
        Ok(self.0.lock().await.call(PreviewBoxes(Parcel::new(choices))).await?.open())
    }

    /// The step that does that.
    pub async fn step(&self, choices: &BoxChoices) -> Result<Step> {
        Ok(self.0.lock().await.call(ApplyBoxes(Parcel::new(choices))).await?.open())
    }
}

/// How many of these images are larger than their previews, and have no original in reach.
pub async fn count_rough(host: &Host, images: &[ImageId]) -> usize {
    let lost = originals::out_of_reach(host, &originals::permitted_folders(host, false).await);
    let is_large = |image| {
        host.session().catalog().image(image).size().iter().any(|&side| side > PREVIEW_SIDE)
    };
    images.iter().filter(|&&image| lost.contains(image.whole()) && is_large(image)).count()
}
