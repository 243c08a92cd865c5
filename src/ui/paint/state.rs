//! The state of the Paint view: which picture is on screen, how large, and with which tool.

use leptos::prelude::*;

use crate::interact::{Command, CutImage, Painter, Showing, ShownPredictions};
use crate::present::review::images_by_path;
use crate::project::ImageId;
use crate::ui::session::SessionHandle;

const ZOOM_STEP: f64 = 1.5;
const MOST_ZOOM_STEPS: i32 = 5;

#[derive(Clone, Copy)]
pub struct PaintState {
    session: SessionHandle,
    chosen: RwSignal<Option<ImageId>>,
    /// The images that have been cut, by path, so that frames follow each other.
    pub images: Memo<Vec<ImageId>>,
    pub place: Memo<usize>,
    pub picture: Memo<Option<CutImage>>,
    /// The image whose regions have been drawn.
    pub drawn: RwSignal<Option<ImageId>>,
    pub showing: Memo<Option<Showing>>,
    pub painter: RwSignal<Painter>,
    /// The brush's width, in four-hundredths of the image's.
    pub brush: RwSignal<u32>,
    pub opacity: RwSignal<u32>,
    /// How many times larger the picture is than the easel.
    pub zoom: RwSignal<f64>,
}

impl PaintState {
    pub fn new(session: SessionHandle, chosen: RwSignal<Option<ImageId>>) -> Self {
        let item_count = Memo::new(move |_| session.read().catalog().items(session.id).len());
        let images = Memo::new(move |_| {
            item_count.get();
            session.with_items(|items| {
                images_by_path(items, session.host().session().log().labeling())
            })
        });
        let place = Memo::new(move |_| {
            images.read().iter().position(|&image| Some(image) == chosen.get()).unwrap_or(0)
        });
        let picture = Memo::new(move |_| {
            let image = *images.read().get(place.get())?;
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
        let (drawn, zoom) = (RwSignal::new(None), RwSignal::new(1.0));
        let showing = Memo::new(move |_| {
            let guesses = guesses.read();
            (drawn.get()? == guesses.image?).then(|| Showing {
                version: 2 * guesses.version + u64::from(zoom.get() > 1.0),
                ..Showing::default()
            })
        });
        Self {
            session,
            chosen,
            images,
            place,
            picture,
            drawn,
            showing,
            painter: RwSignal::default(),
            brush: RwSignal::new(8),
            opacity: RwSignal::new(55),
            zoom,
        }
    }

    pub fn image(self) -> Option<ImageId> {
        self.picture.read().as_ref().map(|picture| picture.image)
    }

    /// In units of the image's width.
    pub fn radius(self) -> f32 {
        self.brush.get() as f32 / 800.0
    }

    pub fn show(self, image: ImageId) {
        self.chosen.set(Some(image));
        self.zoom.set(1.0);
        self.painter.update(Painter::leave_picture);
    }

    pub fn turn(self, by: isize) {
        let place = self.place.get_untracked().saturating_add_signed(by);
        let image = self.images.read_untracked().get(place).copied();
        image.into_iter().for_each(|image| self.show(image));
    }

    pub fn zoom_by(self, steps: i32) {
        self.zoom.update(|zoom| {
            *zoom = ZOOM_STEP
                .powi((zoom.log(ZOOM_STEP).round() as i32 + steps).clamp(0, MOST_ZOOM_STEPS))
        });
    }

    pub fn obey(self, command: Command) -> bool {
        match command {
            Command::Move { columns, .. } if columns != 0 => self.turn(columns),
            // Only a picture that is wholly on screen can be confirmed.
            Command::Main if self.zoom.get_untracked() > 1.0 => self.zoom.set(1.0),
            Command::Closer => self.zoom_by(1),
            Command::Farther => self.zoom_by(-1),
            command => {
                let (Some(picture), goes_on) =
                    (self.picture.get_untracked(), command == Command::Main)
                else {
                    return false;
                };
                let is_obeyed =
                    self.session.react(|now| self.painter.write().obey(command, &picture, now));
                if is_obeyed && goes_on {
                    self.turn(1);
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
