//! The list that results from what the Review view is asked for.

use futures::future::OptionFuture;
use leptos::prelude::*;

use crate::browser::tab;
use crate::fault::Result;
use crate::host::{closer_look, copies};
use crate::present::duplicates::Duplicates;
use crate::present::listing::{Ordered, ReviewOrder};
use crate::present::review::suspects;
use crate::project::ItemId;
use crate::ui::navigation::Query;
use crate::ui::session::SessionHandle;
use crate::worker::guidance::{FindSimilar, RateUnusualness};

#[derive(Clone, Copy)]
pub struct Listing {
    /// Nothing while it is being made.
    pub ordered: Memo<Option<Result<Ordered>>>,
    /// The share of the pictures that a search for copies has been through.
    pub compared: RwSignal<f32>,
    /// Empty unless the order is by them.
    pub duplicates: Memo<Duplicates>,
    pub items: Memo<Vec<ItemId>>,
}

impl Listing {
    /// New predictions do not move tiles under the person's hand: the order is made anew only when
    /// they ask for something else.
    pub fn new(session: SessionHandle, query: Query) -> Self {
        let label = Memo::new(move |_| query.filter.read().label);
        // A search is made again once it has anything to look at, and once it has everything.
        let searchable = Memo::new(move |_| {
            let (rows, all) = (session.read().closer_rows(), session.read().catalog().len());
            matches!(*query.order.read(), ReviewOrder::Words(_)).then_some((rows > 0, rows >= all))
        });
        let sorted = LocalResource::new(move || {
            let _ = (label.get(), session.grouping_version.get(), searchable.get());
            put_in_order(session, query.order.get())
        });
        // The first search for copies is long, so no other order waits for it.
        let (is_by_copies, compared) =
            (Memo::new(move |_| query.order.read().is_by_copies()), RwSignal::new(0.0));
        let copies = LocalResource::new(move || {
            session.grouping_version.track();
            let search =
                copies::find(session.host(), session.id, move |it| _ = compared.try_set(it));
            OptionFuture::from(is_by_copies.get().then_some(search))
        });
        let ordered = Memo::new(move |_| match is_by_copies.get() {
            true => Some(copies.get()??.map(|sets| by_copies(session, &query.order.read(), sets))),
            false => sorted.get()?.transpose(),
        });
        let suspects = Memo::new(move |earlier: Option<&Option<Vec<ItemId>>>| {
            let earlier = earlier.and_then(Option::as_deref).unwrap_or_default();
            (*query.order.read() == ReviewOrder::Mistakes).then(|| {
                suspects(earlier, session.ledger.read().labeling(), &session.predictions.read())
            })
        });
        let duplicates = Memo::new(move |_| match &*ordered.read() {
            Some(Ok(ordered)) => ordered.duplicates.clone(),
            _ => Duplicates::default(),
        });
        let items = Memo::new(move |_| {
            let (filter, ledger) = (query.filter.read(), session.ledger.read());
            let (suspects, ordered) = (suspects.get().map(Ordered::from), ordered.read());
            let Some(ordered) = suspects.as_ref().or(ordered.iter().flatten().next()) else {
                return Vec::new();
            };
            let predictions = session.predictions.read_untracked();
            session.with_items(|items| {
                ordered.filtered(&filter, items, ledger.labeling(), &predictions)
            })
        });
        Self { ordered, compared, duplicates, items }
    }
}

/// Nothing for the orders by copies.
async fn put_in_order(session: SessionHandle, order: ReviewOrder) -> Result<Option<Ordered>> {
    tab::yield_now().await;
    let ordered = match order {
        ReviewOrder::Doubtful => session
            .with_items(|items| Ordered::by_doubt(items, &session.predictions.read_untracked())),
        // These follow the predictions as they come.
        ReviewOrder::Mistakes => Ordered::default(),
        ReviewOrder::Picked(items) => items.into(),
        ReviewOrder::Path => session.with_items(Ordered::by_path),
        ReviewOrder::Similar(item) => {
            Ordered::around(item, session.consult(FindSimilar(item)).await?.open())
        }
        ReviewOrder::Words(words) => {
            closer_look::search(session.host(), session.id, words).await?.into()
        }
        ReviewOrder::Unusual => {
            let scores = session.consult(RateUnusualness).await?.open();
            session.with_items(|items| Ordered::by_score(items, &scores))
        }
        ReviewOrder::Duplicates | ReviewOrder::AcrossSplits => return Ok(None),
    };
    tab::yield_now().await;
    Ok(Some(ordered))
}

fn by_copies(session: SessionHandle, order: &ReviewOrder, sets: Vec<Vec<ItemId>>) -> Ordered {
    let ledger = session.ledger.read_untracked();
    let all = session.with_items(|items| Ordered::by_copies(items, ledger.labeling(), sets));
    if *order == ReviewOrder::AcrossSplits { all.across_splits() } else { all }
}
