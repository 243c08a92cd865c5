//! The Explore view: the hierarchy as a map of thumbnails, where any branch can be labelled.

mod branch;
mod mosaic;

use std::sync::Arc;

use leptos::html::Main;
use leptos::prelude::*;

use self::branch::{BranchBar, ChosenBranch};
use self::mosaic::Mosaic;
use super::labels::LabelPanel;
use super::session::SessionHandle;
use super::widgets::{Empty, Icon, afresh};
use crate::browser::tab;
use crate::fault::Result;
use crate::present::map::Map;
use crate::project::LabelId;
use crate::worker::guidance::FetchTree;

/// Of the stage's height, what the branch's bar takes.
const BAR_PX: i32 = 60;

#[component]
pub fn Explore() -> impl IntoView {
    let session = SessionHandle::current();
    let stage = NodeRef::<Main>::new();
    let aspect = move || {
        let stage = stage.try_get_untracked()??;
        Some(f64::from(stage.client_width()) / f64::from((stage.client_height() - BAR_PX).max(1)))
    };
    let removed = Memo::new(move |_| session.ledger.read().labeling().removed().clone());
    let map = LocalResource::new(move || {
        session.grouping_version.get();
        let removed = removed.get();
        async move {
            let tree = session.consult(FetchTree).await?.open();
            tab::yield_now().await;
            let map = Arc::new(Map::new(tree, &removed, aspect().unwrap_or(1.0)));
            tab::yield_now().await;
            Result::<_>::Ok(map)
        }
    });
    let highlighted = RwSignal::new(None::<LabelId>);
    let highlight = move |label| {
        highlighted.update(|shown| *shown = Some(label).filter(|_| *shown != Some(label)))
    };
    let content = move |map: Option<Result<_>>| match map {
        None => view! { <Empty busy=true title="Drawing the map" /> }.into_any(),
        Some(Err(fault)) => {
            view! { <Empty icon=Icon::Similar title=fault.to_string() /> }.into_any()
        }
        Some(Ok(map)) => {
            let branch = ChosenBranch::new(map);
            view! {
                <Mosaic branch highlighted />
                <BranchBar branch />
            }
            .into_any()
        }
    };
    view! {
        <div class="workspace">
            <LabelPanel on_pick=Callback::new(highlight) current=highlighted>
                <p class="small">
                    "Click a label to see where it lies. A solid frame is a label, a dashed one a prediction."
                </p>
            </LabelPanel>
            <main class="stage" node_ref=stage>
                {afresh(move || map.get(), content)}
            </main>
        </div>
    }
}
