//! What becomes of files that are dropped on an open project, or chosen in it.

use leptos::prelude::*;

use super::dialogs::receive_for_sorting;
use super::navigation::{Dialog, LabelSource, Navigation};
use super::session::SessionHandle;
use crate::browser::incoming::Incoming;
use crate::formats::FileKind;
use crate::host::offer_files;
use crate::session::FilePurpose;

pub fn receive(session: SessionHandle, navigation: Navigation, incoming: Incoming) {
    session.toasts.withdraw_offer();
    if matches!(*navigation.dialog.read_untracked(), Some(Dialog::Sort { .. })) {
        return receive_for_sorting(session, navigation, incoming);
    }
    let dialog = navigation.dialog.write().take();
    let files = incoming.loose_files().unwrap_or_default();
    let purpose = match FileKind::of_all(&Vec::from_iter(files.iter().map(|it| it.path.as_str()))) {
        _ if matches!(dialog, Some(Dialog::Originals)) => FilePurpose::LocateOriginals,
        FileKind::Image => FilePurpose::AddImages,
        FileKind::Features => FilePurpose::ImportFeatures,
        FileKind::Log => FilePurpose::ReplayLog,
        FileKind::Labels => {
            return navigation.open(Dialog::Import(LabelSource::File(files[0].clone())));
        }
        FileKind::Backup => {
            let text = "A backup opens as a project of its own. Drop it on the start screen.";
            return session.toasts.tell(text);
        }
    };
    offer_files(session.host(), purpose, incoming);
}
