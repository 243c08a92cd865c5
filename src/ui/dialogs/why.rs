//! "Why this label?": the window that fired at each level of the tree, drawn on the picture.

use leptos::prelude::*;

use crate::host::training::explain;
use crate::learn::ontology::Window;
use crate::project::{ImageId, LabelId};
use crate::ui::labels::colour;
use crate::ui::pictures::Overlaid;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::{Empty, Icon};

/// The drawing's longer side, in which the style sheet measures lines and text.
const DRAWING_SIDE: f32 = 1_000.0;
/// Each level's box lies this far inside the last, in case they are the same window.
const INSET: f32 = 9.0;
const LINE_HEIGHT: f32 = 34.0;

#[component]
pub fn Why(image: ImageId, label: LabelId) -> impl IntoView {
    let session = SessionHandle::current();
    let size = session.with_items(|items| {
        let image = items.catalog().image(image);
        [image.width, image.height].map(|side| side as f32)
    });
    let [width, height] = size.map(|side| (side / size[0].max(size[1]) * DRAWING_SIDE).ceil());
    let windows = LocalResource::new(move || explain(session.host(), image, label));
    let frame = move |(level, (label, window)): (usize, (LabelId, Window))| {
        let inset = INSET * (level as f32 + 0.5);
        let (x, y) = (window.left * width + inset, window.top * height + inset);
        view! {
            <g class="window" style=("--label", colour(label))>
                <rect
                    x=x
                    y=y
                    width=(window.width * width - 2.0 * inset).max(1.0)
                    height=(window.height * height - 2.0 * inset).max(1.0)
                />
                <text x=x + INSET y=y + LINE_HEIGHT * (level as f32 * 0.75 + 1.0)>
                    {session.labels.read_untracked().name(label).to_owned()}
                </text>
            </g>
        }
    };
    move || match windows.get() {
        None => view! { <Empty busy=true title="Looking" /> }.into_any(),
        Some(Err(fault)) => {
            view! { <Empty icon=Icon::Warning title=fault.to_string() /> }.into_any()
        }
        Some(Ok(windows)) if windows.is_empty() => {
            view! { <Empty icon=Icon::Tag title="The model has not learned this label" /> }
                .into_any()
        }
        Some(Ok(windows)) => view! {
            <Overlaid image width=width as u32 height=height as u32>
                {windows.into_iter().enumerate().map(frame).collect_view()}
            </Overlaid>
        }
        .into_any(),
    }
}
