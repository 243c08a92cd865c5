//! The start screen: one large drop target, a sample and the saved projects.

mod projects;
mod sample;

use leptos::prelude::*;

use self::projects::Projects;
use super::opening::Opener;
use super::widgets::{Icon, NoWeights, Pick, Picker, on_drop};

#[component]
pub fn Start() -> impl IntoView {
    let opener: Opener = expect_context();
    let receive = move |incoming| opener.receive(incoming);
    let hovering = on_drop(receive);
    document().set_title("Coppice");
    view! {
        <main class="start">
            <header class="brand">
                <img src="icon.svg" alt="" />
                <h1>"Coppice"</h1>
                <p>"Label images a group at a time."</p>
            </header>
            <NoWeights />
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
