//! What the file will hold, from the plan that it is written by.

use leptos::prelude::*;

use crate::fault::Result;
use crate::formats::boxes::BoxFormat;
use crate::formats::{ExportOptions, Forecast, SplitRule, TextFormat};
use crate::host::{copies, exports, training_set};
use crate::present::duplicates::Duplicates;
use crate::present::export::{ContentRow, Target};
use crate::present::forecast::{Remark, of_contents, remarks, summary};
use crate::present::listing::ReviewOrder;
use crate::project::CollectionId;
use crate::ui::navigation::{Dialog, Navigation};
use crate::ui::session::SessionHandle;
use crate::worker::training_set::SetKind;

#[component]
pub fn Plan(
    target: RwSignal<Target>,
    selection: RwSignal<ExportOptions>,
    contents: Memo<[ContentRow; 6]>,
) -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    // Originals are found or missed in a dialog, a job or an export, which needs the cores itself.
    let is_busy = Memo::new(move |_| {
        navigation.dialog.read().is_some()
            || session.work.read().is_some()
            || navigation.exporting.is_running()
    });
    let pauses =
        Memo::new(move |count: Option<&u32>| count.unwrap_or(&0) + u32::from(!is_busy.get()));
    let planned = LocalResource::new(move || {
        let chosen = (target.get(), selection.get());
        let rough = of_contents(&*contents.read());
        session.ledger.track();
        pauses.track();
        async move { (chosen, forecast(session, chosen).await.transpose().unwrap_or(Ok(rough))) }
    });
    let current = Memo::new(move |_| {
        planned
            .get()
            .filter(|(chosen, _)| *chosen == (target.get(), selection.get()))
            .map(|it| it.1)
    });
    let remark = |Remark { text, is_warning }| view! { <li class:warning=is_warning>{text}</li> };
    let said = move || match current.get() {
        None if matches!(
            (target.get(), selection.get().split),
            (Target::Images(_), SplitRule::ByImage(_) | SplitRule::ByFolder(_))
        ) =>
        {
            view! { <p class="small">"Looking for copies, which takes longest the first time…"</p> }
                .into_any()
        }
        None => view! { <p class="small">"Working out what the file will hold…"</p> }.into_any(),
        Some(Err(fault)) => view! { <p class="error">{fault.to_string()}</p> }.into_any(),
        Some(Ok(forecast)) => {
            let remarks = remarks(&forecast, target.get(), &session.labels.read());
            view! {
                <p>{summary(&forecast, target.get(), session.tally.read().total(), session.kind.noun)}</p>
                <ul class="changes">{remarks.into_iter().map(remark).collect_view()}</ul>
            }
            .into_any()
        }
    };
    let last =
        move || planned.get().filter(|_| target.get().has_originals(selection.get()))?.1.ok();
    let lacks_originals = move || last().is_some_and(|it| it.missing + it.previews > 0);
    view! {
        <div class="plan" aria-live="polite">{said}</div>
        <div class="row" hidden=move || !lacks_originals()>
            <button on:click=move |_| navigation.open(Dialog::Originals)>"Find the originals…"</button>
            <label class="row" hidden=move || target.get().is_box_set()>
                <input
                    type="checkbox"
                    prop:checked=move || selection.get().previews_will_do
                    on:change=move |event| selection.write().previews_will_do = event_target_checked(&event)
                />
                "Use the smaller stored preview where an original is gone"
            </label>
        </div>
    }
}

/// Nothing for regions, which are not written one by one.
async fn forecast(
    session: SessionHandle,
    (target, options): (Target, ExportOptions),
) -> Result<Option<Forecast>> {
    let set = async |kind| training_set::forecast(session.host(), kind, options).await.map(Some);
    let format = match target {
        Target::Images(it) => return set(SetKind::Images(it)).await,
        Target::Crops => return set(SetKind::Crops).await,
        Target::Boxes(it) => return set(SetKind::Boxes(it)).await,
        Target::Counts => return set(SetKind::Boxes(BoxFormat::MegaDetector)).await,
        _ if session.id != CollectionId::Images => return Ok(None),
        Target::Csv => TextFormat::Csv(options),
        Target::LabelStudio => TextFormat::LabelStudio(options),
        _ => TextFormat::Json,
    };
    exports::forecast(session.host(), format).await.map(Some)
}

/// Finding copies can take a while, so the plan does not wait for this.
#[component]
pub fn CrossingCopies() -> impl IntoView {
    let (session, navigation) = (SessionHandle::current(), Navigation::current());
    let warning = LocalResource::new(move || {
        session.ledger.track();
        async move {
            let copies = copies::find(session.host(), session.id, |_| {}).await.ok()?;
            let ledger = session.ledger.read_untracked();
            session
                .with_items(|items| Duplicates::new(items, ledger.labeling(), copies))
                .crossing_warning()
        }
    });
    let show = move |_| navigation.review(ReviewOrder::AcrossSplits, Default::default());
    let said = move |text| view! { <p class="warning">{text}" "<button class="link" on:click=show>"Show them"</button></p> };
    move || warning.get().flatten().map(said)
}
