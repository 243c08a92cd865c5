//! Going through the images one at a time, with zoom, as the Paint and Draw views do.

use leptos::html::Div;
use leptos::prelude::*;

use super::navigation::Navigation;
use super::pictures::Thumbnail;
use super::session::SessionHandle;
use super::widgets::{Icon, IconButton, focus_view};
use crate::present::text::number;
use crate::project::{CollectionId, ImageId};

const ZOOM_STEP: f64 = 1.5;
const MOST_ZOOM_STEPS: i32 = 6;
/// The images on each side of the current one in the strip.
const STRIP_REACH: usize = 5;

#[derive(Clone, Copy)]
pub struct Leafing {
    chosen: RwSignal<Option<ImageId>>,
    images: Memo<Vec<ImageId>>,
    place: Memo<usize>,
    /// How many times larger the picture is than the easel.
    pub zoom: RwSignal<f64>,
}

impl Leafing {
    /// It begins at the picture that was last on screen.
    pub fn new(images: Memo<Vec<ImageId>>) -> Self {
        let chosen = Navigation::current().painted;
        let place = Memo::new(move |_| {
            images.read().iter().position(|&image| Some(image) == chosen.get()).unwrap_or(0)
        });
        Self { chosen, images, place, zoom: RwSignal::new(1.0) }
    }

    pub fn image(self) -> Option<ImageId> {
        self.images.read().get(self.place.get()).copied()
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

    fn show(self, image: ImageId) {
        self.chosen.set(Some(image));
        self.zoom.set(1.0);
    }
}

/// Its children at the zoom, with the buttons for that.
#[component]
pub fn Zoomed(
    leafing: Leafing,
    name: &'static str,
    #[prop(optional, into)] is_busy: Signal<bool>,
    children: Children,
) -> impl IntoView {
    let (easel, canvas) = (NodeRef::<Div>::new(), NodeRef::<Div>::new());
    easel.on_load(|_| _ = focus_view());
    // The middle of the easel stays on the same point of the picture.
    Effect::new(move |earlier: Option<f64>| {
        let zoom = leafing.zoom.get();
        if let Some((easel, canvas)) = easel.get().zip(canvas.get()) {
            let growth = zoom / earlier.unwrap_or(1.0);
            let middle = |scroll: i32, room: i32| {
                ((f64::from(scroll) + f64::from(room) / 2.0) * growth - f64::from(room) / 2.0)
                    as i32
            };
            let (left, top) = (
                middle(easel.scroll_left(), easel.client_width()),
                middle(easel.scroll_top(), easel.client_height()),
            );
            let _ = web_sys::HtmlElement::style(&canvas).set_property("--zoom", &zoom.to_string());
            easel.set_scroll_left(left);
            easel.set_scroll_top(top);
        }
        zoom
    });
    view! {
        <div class="map-frame">
            <div class="easel" node_ref=easel tabindex="0" data-home role="application" aria-label=name aria-busy=move || is_busy.get().to_string()>
                <div class="canvas" node_ref=canvas>{children()}</div>
            </div>
            <div class="zoom">
                <IconButton icon=Icon::Plus name="Zoom in" repeats=true on:click=move |_| leafing.zoom_by(1) />
                <IconButton icon=Icon::Minus name="Zoom out" repeats=true on:click=move |_| leafing.zoom_by(-1) />
            </div>
        </div>
    }
}

#[component]
pub fn Pager(leafing: Leafing) -> impl IntoView {
    let place = move || {
        format!("{} of {}", number(leafing.place.get() + 1), number(leafing.images.read().len()))
    };
    view! {
        <IconButton icon=Icon::Left name="Previous image" repeats=true on:click=move |_| leafing.turn(-1) />
        <span class="small">{place}</span>
        <IconButton icon=Icon::Right name="Next image" repeats=true on:click=move |_| leafing.turn(1) />
    }
}

#[component]
pub fn Strip(leafing: Leafing) -> impl IntoView {
    let session = SessionHandle::current();
    let nearby = move || -> Vec<ImageId> {
        let images = leafing.images.read();
        let first = leafing
            .place
            .get()
            .saturating_sub(STRIP_REACH)
            .min(images.len().saturating_sub(2 * STRIP_REACH + 1));
        images.iter().skip(first).take(2 * STRIP_REACH + 1).copied().collect()
    };
    let frame = move |image: ImageId| {
        let path = session.with_items(|items| items.catalog().paths(image)[0].path.clone());
        view! {
            <button
                class="tile"
                aria-label=path.clone()
                title=path
                aria-current=move || (leafing.image() == Some(image)).then_some("true")
                on:click=move |_| leafing.show(image)
            >
                <Thumbnail item=image.whole() of=CollectionId::Images />
            </button>
        }
    };
    view! {
        <div class="film-strip">
            <For each=nearby key=|image| *image children=frame />
        </div>
    }
}
