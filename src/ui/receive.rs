//! What becomes of files that are dropped on an open project, or chosen in it.

use leptos::prelude::*;

use super::navigation::{Dialog, Navigation};
use super::session::SessionHandle;
use crate::browser::incoming::{Found, Incoming};
use crate::fault::Result;
use crate::formats::FileKind;
use crate::host::box_imports::take_box_files;
use crate::host::imports::LabelSource;
use crate::host::{offer_files, sorting};
use crate::session::FilePurpose;

pub const FORGOTTEN: &str = "The browser does not remember the folder. Drop it here again.";

pub fn receive(session: SessionHandle, navigation: Navigation, incoming: Incoming) {
    session.toasts.withdraw_offer();
    match navigation.dialog.get_untracked() {
        Some(Dialog::Sort { awaits_picks: true }) => {
            return add_picks(session, navigation, Some(incoming));
        }
        Some(Dialog::Sort { .. }) => return sorting::start(session.host(), incoming),
        _ => {}
    }
    let dialog = navigation.dialog.write().take();
    let files = incoming.loose_files().unwrap_or_default();
    let purpose = match FileKind::of_all(&Vec::from_iter(files.iter().map(|it| it.path.as_str()))) {
        _ if matches!(dialog, Some(Dialog::Originals)) => FilePurpose::LocateOriginals,
        FileKind::Image => FilePurpose::AddImages,
        FileKind::Features => FilePurpose::ImportFeatures,
        FileKind::Log => FilePurpose::ReplayLog,
        FileKind::Labels | FileKind::Annotations => {
            return session.start(preview(
                session,
                navigation,
                files.into_iter().cloned().collect(),
            ));
        }
        FileKind::Backup => return navigation.enclosed_backups.set(vec![files[0].clone()]),
    };
    offer_files(session.host(), purpose, incoming);
}

/// Opens the preview that suits what the files hold.
async fn preview(
    session: SessionHandle,
    navigation: Navigation,
    mut files: Vec<Found>,
) -> Result<()> {
    let mut boxes = take_box_files(session.host(), &mut files).await?;
    // If no file has boxes, the preview says so.
    boxes.extend(files.extract_if(.., |it| FileKind::of(&it.path) == FileKind::Annotations));
    if boxes.is_empty() {
        navigation.open(Dialog::Import(LabelSource::Files(files)));
    } else {
        navigation.open(Dialog::ImportBoxes(boxes.into()));
    }
    Ok(())
}

/// Adds the sorted files that would teach most. It asks for their folder if it has to.
pub fn add_picks(session: SessionHandle, navigation: Navigation, given: Option<Incoming>) {
    navigation.close();
    session.start(async move {
        if !sorting::add_picks(session.host(), given).await? {
            navigation.open(Dialog::Sort { awaits_picks: true });
            session.toasts.tell(FORGOTTEN);
        }
        Ok(())
    });
}
