use leptos::prelude::*;

use crate::browser::tab;
use crate::present::text::duration;
use crate::ui::session::Session;
use crate::ui::widgets::Radio;
use crate::vision::FeatureKind;

/// One kind of features to choose, with what it would cost for this project.
#[component]
pub fn FeatureChoice(
    kind: FeatureKind,
    checked: Signal<bool>,
    #[prop(into)] on_choose: Callback<()>,
) -> impl IntoView {
    // Seconds an image on one core of an ordinary machine, with decoding: see docs/speed.md.
    let (title, about, seconds) = match kind {
        FeatureKind::MobileNet => ("MobileNetV4", "Quick, and right for most whole images.", 0.015),
        FeatureKind::Dinov2 => {
            ("DINOv2", "Best for fine distinctions and regions. Downloads 40 MB once.", 0.25)
        }
        FeatureKind::Gist => {
            ("GIST", "Texture and layout, with no trained weights. Much weaker.", 0.008)
        }
    };
    let images = Session::current().whole().catalog.read_untracked().len();
    let about = format!(
        "{about} About {}.",
        duration(seconds * images as f64 / tab::worker_count() as f64)
    );
    view! { <Radio group="features" title about checked on_choose /> }
}
