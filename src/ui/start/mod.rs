//! The start screen: one large drop target, a sample and the saved projects.

mod projects;
mod sample;

use leptos::prelude::*;

use self::projects::Projects;
use super::opening::Opener;
use super::widgets::{Icon, Pick, Picker, on_drop};
use crate::browser::assets::Assets;
use crate::vision::FeatureKind;

/// Shown wherever a project can be made or worked on.
pub const NO_WEIGHTS: &str = "This copy of Coppice was built without the MobileNet weights. It groups by GIST, \
    which is much weaker. Build it again with a network connection.";

#[component]
pub fn Start() -> impl IntoView {
    let opener: Opener = expect_context();
    let receive = move |incoming| opener.receive(incoming);
    let hovering = on_drop(receive);
    let lacks_weights =
        Assets::of_this_page().is_ok_and(|assets| !assets.offers(FeatureKind::MobileNet));
    document().set_title("Coppice");
    view! {
        <main class="start">
            <header class="brand">
                <img src="icon.svg" alt="" />
                <h1>"Coppice"</h1>
                <p>"Label images a group at a time."</p>
            </header>
            {lacks_weights
                .then(|| {
                    view! {
                        <p class="banner alarm" role="alert">
                            {NO_WEIGHTS}
                        </p>
                    }
                })}
            <section class="drop" class:hovering=hovering aria-label="New project">
                {Icon::Folder.view()}
                <h2>"Drop a folder of images"</h2>
                <p>"Coppice sorts them into groups that look alike, and you name each group."</p>
                <div class="row">
                    <Picker pick=Pick::Folder on_pick=receive class="primary large">
                        "Choose folder"
                    </Picker>
                    <button class="large" on:click=move |_| opener.create(sample::draw())>
                        "Try a sample"
                    </button>
                </div>
                <p class="small">
                    "Or " <Picker pick=Pick::Files("") on_pick=receive class="link">
                        "choose files"
                    </Picker> ": images, a ZIP of them, or a Coppice backup."
                </p>
            </section>
            <p class="promise">
                {Icon::Lock.view()}
                "Nothing is uploaded. Your images and labels stay in this browser, and it works offline."
            </p>
            <Projects />
        </main>
    }
}
