//! What the Draw view holds, and where its gestures go.

use leptos::prelude::*;

use crate::interact::{BoxEditor, BoxedImage, Command, Reaction, Situation};
use crate::project::LabelError;
use crate::ui::leafing::Leafing;
use crate::ui::session::SessionHandle;

#[derive(Clone, Copy)]
pub struct DrawState {
    pub session: SessionHandle,
    pub leafing: Leafing,
    pub editor: RwSignal<BoxEditor>,
}

impl DrawState {
    /// Sends whatever comes of a gesture on the picture. False if nothing did.
    pub fn act(
        self,
        gesture: impl FnOnce(
            &mut BoxEditor,
            BoxedImage,
            Situation,
        ) -> Result<Option<Reaction>, LabelError>,
    ) -> bool {
        let (Some(image), mut editor) =
            (untrack(|| self.leafing.image()), self.editor.get_untracked())
        else {
            return false;
        };
        let is_obeyed = self.session.react(|now| {
            self.session.with_items(|boxes| gesture(&mut editor, BoxedImage { image, boxes }, now))
        });
        self.editor.set(editor);
        is_obeyed
    }

    pub fn obey(self, command: Command) -> bool {
        match command {
            Command::Move { columns, extend: false, .. } if columns != 0 => {
                self.leafing.turn(columns)
            }
            Command::Main if self.editor.read_untracked().draft.is_none() => self.leafing.turn(1),
            Command::Closer => self.leafing.zoom_by(1),
            Command::Farther => self.leafing.zoom_by(-1),
            command => return self.act(|editor, picture, now| editor.obey(command, picture, now)),
        }
        true
    }
}
