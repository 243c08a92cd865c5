//! The state of the Paint view: which picture is on screen, how large, and with which tool.

use leptos::prelude::*;

use crate::interact::{Command, CutImage, Painter, Showing};
use crate::present::review::by_path;
use crate::project::{ItemId, LabelId};
use crate::ui::session::Session;

const ZOOM_STEP: f64 = 1.5;
const MOST_ZOOM_STEPS: i32 = 5;

#[derive(Clone, Copy)]
pub struct PaintState {
    session: Session,
    chosen: RwSignal<Option<ItemId>>,
    /// The images that have been cut, by path, so that frames follow each other.
    pub images: Memo<Vec<ItemId>>,
    pub place: Memo<usize>,
    pub picture: Memo<Option<CutImage>>,
    /// The image whose regions have been drawn.
    pub drawn: RwSignal<Option<ItemId>>,
    pub showing: Memo<Option<Showing>>,
    pub painter: RwSignal<Painter>,
    /// The brush's width, in four-hundredths of the image's.
    pub brush: RwSignal<u32>,
    pub opacity: RwSignal<u32>,
    /// How many times larger the picture is than the easel.
    pub zoom: RwSignal<f64>,
}

/// The predictions that a picture shows, and how often it has come to show new ones.
#[derive(Clone, Default, PartialEq)]
struct Guesses {
    image: Option<ItemId>,
    labels: Vec<Option<LabelId>>,
    version: u64,
}

impl PaintState {
    pub fn new(session: Session, chosen: RwSignal<Option<ItemId>>) -> Self {
        let images = Memo::new(move |_| {
            let (regions, whole) = (session.catalog.read(), session.whole());
            let mut images = by_path(&whole.catalog.read_untracked());
            let ledger = whole.ledger.read_untracked();
            images.retain(|&image| {
                regions.regions_in(image).len() > 0 && !ledger.labeling().removed().contains(image)
            });
            images
        });
        let place = Memo::new(move |_| {
            images.read().iter().position(|&image| Some(image) == chosen.get()).unwrap_or(0)
        });
        let picture = Memo::new(move |_| {
            let image = *images.read().get(place.get())?;
            Some(CutImage { image, regions: session.catalog.read().regions_in(image).collect() })
        });
        let guesses = Memo::new(move |earlier: Option<&Guesses>| {
            let (picture, earlier) = (picture.read(), earlier.cloned().unwrap_or_default());
            let (ledger, predictions) = (session.ledger.read(), session.predictions.read());
            let regions = picture.iter().flat_map(|picture| &picture.regions);
            let labels = Vec::from_iter(
                regions.map(|&item| Some(predictions.get(item, ledger.labeling())?.label)),
            );
            let image = picture.as_ref().map(|picture| picture.image);
            let is_new = image != earlier.image
                || labels
                    .iter()
                    .zip(&earlier.labels)
                    .any(|(now, then)| now.is_some() && now != then);
            Guesses { image, labels, version: earlier.version + u64::from(is_new) }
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

    pub fn image(self) -> Option<ItemId> {
        self.picture.read().as_ref().map(|picture| picture.image)
    }

    /// In units of the image's width.
    pub fn radius(self) -> f32 {
        self.brush.get() as f32 / 800.0
    }

    pub fn show(self, image: ItemId) {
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
