//! What stands in the sheet's place when there is no question.

use leptos::prelude::*;

use crate::interact::View;
use crate::present::listing::ReviewOrder;
use crate::present::review::Filter;
use crate::session::{Guidance, Intent};
use crate::ui::navigation::Dialog;
use crate::ui::navigation::Navigation;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::{Empty, Icon};

#[derive(Clone, PartialEq)]
enum WaitReason {
    Reporting,
    Reading,
    NoImages { skipped: bool },
    Guidance(Guidance),
}

#[component]
pub fn Waiting() -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let why = Memo::new(move |_| match session.guidance.get() {
        _ if session.collection().is_reporting() => WaitReason::Reporting,
        Guidance::Asking if session.collection().grouped() > 0 => {
            WaitReason::Guidance(Guidance::Asking)
        }
        _ if session.work.read().is_some() => WaitReason::Reading,
        _ if session.tally.read().total() == 0 => {
            WaitReason::NoImages { skipped: session.read().catalog().skipped().len() > 0 }
        }
        guidance => WaitReason::Guidance(guidance),
    });
    let regroup = move || {
        view! {
            <button class="primary" on:click=move |_| _ = session.send(Intent::Regroup)>
                "Group the images"
            </button>
        }
    };
    move || {
        match why.get() {
        WaitReason::Reporting => view! { <Empty busy=true title="Working out the result" /> }.into_any(),
            WaitReason::Reading => view! {
            <Empty busy=true title="Looking at your images">
                <p>
                    "The first group comes after a few hundred, and the rest are read while you work."
                </p>
            </Empty>
        }
        .into_any(),
        WaitReason::NoImages { skipped } => view! {
            <Empty icon=Icon::Folder title="No images here yet">
                <p>
                    "Drop a folder of JPEG, PNG, TIFF, HEIC, WebP, AVIF, GIF or BMP files anywhere on this page."
                </p>
                <div class="row">
                    <button class="primary" on:click=move |_| navigation.open(Dialog::Add)>
                        "Add images"
                    </button>
                    <button hidden=!skipped on:click=move |_| navigation.open(Dialog::Skipped)>
                        "See why files were not read"
                    </button>
                </div>
            </Empty>
        }
        .into_any(),
        WaitReason::Guidance(Guidance::Asking) => view! { <Empty busy=true title="Finding the next group" /> }.into_any(),
        WaitReason::Guidance(Guidance::Ungrouped) => {
            view! {
                <Empty icon=Icon::Similar title="The images are not grouped yet">
                    {regroup}
                </Empty>
            }.into_any()
        }
        WaitReason::Guidance(Guidance::Failed(fault)) => view! {
            <Empty icon=Icon::Warning title="Coppice could not find the next group">
                <p role="alert">{format!("{fault} Your labels are safe.")}</p>
                {regroup}
            </Empty>
        }
        .into_any(),
        WaitReason::Guidance(Guidance::Finished) => view! { <Finished /> }.into_any(),
    }
    }
}

#[component]
fn Finished() -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());

    let remark = move || match session.tally.with(|tally| tally.total() - tally.labelled()) {
        0 => "Everything has a label. A look at the likely mistakes is worth a minute.",
        _ => "You passed over the images that still have no label. Review has them all.",
    };
    view! {
        <Empty icon=Icon::Check title="Nothing left to ask">
            <p>{remark}</p>
            <div class="row">
                <button class="primary" on:click=move |_| navigation.view.set(View::Export)>
                    "Go to export"
                </button>
                <button on:click=move |_| {
                    navigation.review(ReviewOrder::Mistakes, Filter::default())
                }>"Review likely mistakes"</button>
            </div>
        </Empty>
    }
}
