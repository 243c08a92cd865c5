//! The files that could not be read, gathered by reason.

use std::collections::BTreeMap;

use leptos::prelude::*;

use super::frame::Frame;
use crate::present::text::{count, number};
use crate::ui::session::SessionHandle;

const PATHS_SHOWN: usize = 200;

#[component]
pub fn Skipped() -> impl IntoView {
    let session = SessionHandle::current().read();
    let catalog = session.catalog();
    let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    catalog.skipped().for_each(|(path, reason)| by_reason.entry(reason).or_default().push(path));
    let section = |(reason, paths): (&str, Vec<&str>)| {
        let more = (paths.len() > PATHS_SHOWN).then(|| {
            format!("And {} more, which the JSON export lists.", number(paths.len() - PATHS_SHOWN))
        });
        let paths = paths
            .into_iter()
            .take(PATHS_SHOWN)
            .map(|path| view! { <li>{path.to_owned()}</li> })
            .collect_view();
        view! {
            <section>
                <h3>{reason.to_owned()}</h3>
                <ul class="paths">{paths}</ul>
                <p class="small">{more}</p>
            </section>
        }
    };
    let sections = by_reason.into_iter().map(section).collect_view();
    view! {
        <Frame title=format!(
            "{} not read",
            count(catalog.skipped().len(), "file"),
        )>{sections}</Frame>
    }
}
