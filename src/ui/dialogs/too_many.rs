//! What can be done with a drop that is more than a project holds.

use leptos::prelude::*;

use super::frame::Frame;
use crate::host::sorting::{self, SAMPLE_SIZE};
use crate::present::text::number;
use crate::project::MAX_ITEMS;
use crate::session::Intent;
use crate::ui::navigation::{Dialog, Navigation};
use crate::ui::session::SessionHandle;

#[component]
pub fn TooManyFiles() -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let can_sort = session.read().can_train();
    let sort = move |_| {
        session.send(Intent::DismissFault);
        sorting::sort_too_many(session.host());
        navigation.open(Dialog::Sort { awaits_picks: false });
    };
    let sample = move |_| {
        sorting::sample_too_many(session.host());
        navigation.close();
    };
    view! {
        <Frame title="More than a project holds">
            <p>
                {format!(
                    "A project holds {} images. Label a random sample, and let the model that learns from it \
                     sort all the rest.",
                    number(MAX_ITEMS),
                )}
            </p>
            <p class="small" hidden=can_sort>
                "Once you have labelled the sample, drop the folder again to sort it."
            </p>
            <div class="row end">
                <button class:primary=!can_sort on:click=sample>
                    {format!("Add a sample of {}", number(SAMPLE_SIZE))}
                </button>
                <button class:primary=can_sort disabled=!can_sort on:click=sort>"Sort the folder"</button>
            </div>
        </Frame>
    }
}
