//! The state of the Paint view: which picture is on screen, how large, and with which tool.

use leptos::prelude::*;

use crate::interact::{Command, CutImage, Painter, Showing, ShownPredictions};
use crate::present::review::images_by_path;
use crate::project::ImageId;
use crate::ui::leafing::Leafing;
use crate::ui::session::SessionHandle;

#[derive(Clone, Copy)]
pub struct PaintState {
    session: SessionHandle,
    pub leafing: Leafing,
    pub picture: Memo<Option<CutImage>>,
    /// The image whose regions have been drawn.
    pub drawn: RwSignal<Option<ImageId>>,
    pub showing: Memo<Option<Showing>>,
    pub painter: RwSignal<Painter>,
    /// The brush's width, in four-hundredths of the image's.
    pub brush: RwSignal<u32>,
    pub opacity: RwSignal<u32>,
}

impl PaintState {
    pub fn new(session: SessionHandle) -> Self {
        let item_count = Memo::new(move |_| session.read().catalog().items(session.id).len());
        let images = Memo::new(move |_| {
            item_count.get();
            session.with_items(|items| {
                images_by_path(items, session.host().session().log().labeling())
            })
        });
        let (leafing, painter) = (Leafing::new(images), RwSignal::<Painter>::default());
        Effect::watch(
            move || leafing.image(),
            move |_, _, _| painter.update(Painter::leave_picture),
            false,
        );
        let picture = Memo::new(move |_| {
            let image = leafing.image()?;
            Some(CutImage {
                image,
                regions: session.with_items(|items| items.in_image(image).to_vec()),
            })
        });
        let guesses = Memo::new(move |earlier: Option<&ShownPredictions>| {
            session.ledger.track();
            session.predictions.track();
            let (earlier, picture) = (earlier.cloned().unwrap_or_default(), picture.read());
            session.with_situation(|now| earlier.next(picture.as_ref(), now))
        });
        let drawn = RwSignal::new(None);
        let showing = Memo::new(move |_| {
            let guesses = guesses.read();
            (drawn.get()? == guesses.image?).then(|| Showing {
                version: 2 * guesses.version + u64::from(leafing.zoom.get() > 1.0),
                ..Showing::default()
            })
        });
        Self {
            session,
            leafing,
            picture,
            drawn,
            showing,
            painter,
            brush: RwSignal::new(8),
            opacity: RwSignal::new(55),
        }
    }

    pub fn image(self) -> Option<ImageId> {
        self.picture.read().as_ref().map(|picture| picture.image)
    }

    /// In units of the image's width.
    pub fn radius(self) -> f32 {
        self.brush.get() as f32 / 800.0
    }

    pub fn obey(self, command: Command) -> bool {
        match command {
            Command::Move { columns, .. } if columns != 0 => self.leafing.turn(columns),
            // Only a picture that is wholly on screen can be confirmed.
            Command::Main if self.leafing.zoom.get_untracked() > 1.0 => self.leafing.zoom.set(1.0),
            Command::Closer => self.leafing.zoom_by(1),
            Command::Farther => self.leafing.zoom_by(-1),
            command => {
                let (Some(picture), goes_on) =
                    (self.picture.get_untracked(), command == Command::Main)
                else {
                    return false;
                };
                let is_obeyed =
                    self.session.react(|now| self.painter.write().obey(command, &picture, now));
                if is_obeyed && goes_on {
                    self.leafing.turn(1);
                }
                return is_obeyed;
            }
        }
        true
    }

    pub fn release(self) {
        if let Some(picture) = self
            .picture
            .get_untracked()
            .filter(|_| !self.painter.read_untracked().path().is_empty())
        {
            self.session.react(|now| {
                self.painter.write().release(&picture, untrack(|| self.radius()), now).map(Some)
            });
        }
    }
}
