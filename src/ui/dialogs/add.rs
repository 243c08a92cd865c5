//! Every way to bring something into an open project. Dropping it on the page does the same.

use leptos::prelude::*;

use super::frame::Frame;
use crate::host::imports::LabelSource;
use crate::ui::navigation::{Dialog, Navigation};
use crate::ui::receive::receive;
use crate::ui::session::SessionHandle;
use crate::ui::widgets::{Pick, Picker};

#[component]
pub fn Add() -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let on_pick = move |incoming| receive(session, navigation, incoming);
    let names = RwSignal::new(String::new());
    view! {
        <Frame title="Add or import">
            <section>
                <h3>"Images"</h3>
                <p class="small">"Only new images are read, and no label is lost."</p>
                <div class="row">
                    <Picker pick=Pick::Folder on_pick>
                        "Choose folder"
                    </Picker>
                    <Picker pick=Pick::Files("") on_pick>
                        "Choose files or a ZIP"
                    </Picker>
                </div>
            </section>
            <section>
                <h3>"Labels"</h3>
                <p class="small">
                    "From a CSV or a Coppice JSON file, with a look at what will change, or from a Coppice log."
                </p>
                <div class="row">
                    <Picker pick=Pick::Files(".json,.csv,.tsv,.txt,.coppice-log") on_pick>
                        "Import a label file"
                    </Picker>
                    <button on:click=move |_| {
                        navigation.open(Dialog::Import(LabelSource::Folders))
                    }>"Use folder names"</button>
                </div>
            </section>
            <section>
                <h3>"Boxes"</h3>
                <p class="small">"From COCO, YOLO, Pascal VOC or MegaDetector, to name the objects by groups."</p>
                <div class="row">
                    <Picker pick=Pick::Files(".json,.txt,.xml,.yaml,.yml,.names") on_pick>
                        "Import files of boxes"
                    </Picker>
                </div>
            </section>
            <section>
                <h3>
                    <label for="names">"Class names"</label>
                </h3>
                <textarea
                    id="names"
                    rows="3"
                    placeholder="One name a line. Indent a name to put it inside the one above."
                    on:input=move |event| names.set(event_target_value(&event))
                ></textarea>
                <div class="row">
                    <button
                        disabled=move || names.read().trim().is_empty()
                        on:click=move |_| {
                            navigation
                                .open(Dialog::Import(LabelSource::Names(names.get_untracked())))
                        }
                    >
                        "Add these names"
                    </button>
                </div>
            </section>
            <section>
                <h3>"Features from your own model"</h3>
                <p class="small">
                    "A .npy file with one row an image, together with a text file of their paths."
                </p>
                <div class="row">
                    <Picker pick=Pick::Files(".npy,.npz,.txt,.csv") on_pick>
                        "Import features"
                    </Picker>
                </div>
            </section>
        </Frame>
    }
}
