//! What the Review view is asked to list, and the list that results.

use std::collections::BTreeMap;

use leptos::prelude::*;

use crate::browser::{Result, tab};
use crate::present::review::{Filter, by_path, duplicates, ranked};
use crate::project::ItemId;
use crate::ui::session::Session;
use crate::worker::guidance::{FindNearDuplicates, FindSimilar, RateUnusualness};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Doubtful,
    Mistakes,
    Unusual,
    Path,
    Duplicates,
    Similar(ItemId),
    /// The items that another view handed over.
    Picked,
}

/// It outlives the view, so that Review is found as it was left.
#[derive(Clone, Copy)]
pub struct Query {
    pub order: RwSignal<Order>,
    pub filter: RwSignal<Filter>,
    pub picked: RwSignal<Vec<ItemId>>,
}

#[derive(Clone, Default)]
pub struct Ordered {
    items: Vec<ItemId>,
    /// Among duplicates, each item's set, numbered from one.
    pub sets: BTreeMap<ItemId, usize>,
}

#[derive(Clone, Copy)]
pub struct Listing {
    pub ordered: LocalResource<Result<Ordered>>,
    pub items: Memo<Vec<ItemId>>,
}

impl Query {
    pub fn new() -> Self {
        Self {
            order: RwSignal::new(Order::Doubtful),
            filter: RwSignal::default(),
            picked: RwSignal::default(),
        }
    }

    pub fn track(self) {
        self.order.track();
        self.filter.track();
    }

    /// New predictions do not move tiles under the person's hand: the order is made anew only when
    /// they ask for something else.
    pub fn run(self, session: Session) -> Listing {
        let label = Memo::new(move |_| self.filter.read().label);
        let ordered = LocalResource::new(move || {
            label.track();
            session.grouped.track();
            order_items(session, self.order.get(), self.picked.get())
        });
        let items = Memo::new(move |_| {
            let (filter, ledger) = (self.filter.read(), session.ledger.read());
            let (catalog, predictions) =
                (session.catalog.read_untracked(), session.predictions.read_untracked());
            let matches = filter.matcher(&catalog, ledger.labeling(), &predictions);
            let ordered = ordered.read();
            let items = ordered.iter().flatten().flat_map(|ordered| &ordered.items);
            items.copied().filter(|&item| matches(item)).collect()
        });
        Listing { ordered, items }
    }
}

async fn order_items(session: Session, order: Order, picked: Vec<ItemId>) -> Result<Ordered> {
    tab::breathe().await;
    let count = session.catalog.read_untracked().len();
    let items = match order {
        Order::Doubtful => session
            .predictions
            .with_untracked(|predictions| ranked(count, |item| predictions.doubt(item))),
        Order::Mistakes => session
            .predictions
            .read_untracked()
            .likely_mistakes(session.ledger.read_untracked().labeling()),
        Order::Picked => picked,
        Order::Path => by_path(&session.catalog.read_untracked()),
        Order::Similar(item) => {
            let similar = session.consult(|| FindSimilar(item)).await?.open()?;
            std::iter::once(item)
                .chain(similar.into_iter().filter(|&other| other != item))
                .collect()
        }
        Order::Unusual => {
            let scores = session.consult(|| RateUnusualness).await?.open()?;
            ranked(count, |item| scores.get(item.index()).copied().unwrap_or(0.0))
        }
        Order::Duplicates => {
            let near = session.consult(|| FindNearDuplicates).await?.open()?;
            let sets = duplicates(&session.catalog.read_untracked(), near);
            let numbered = sets
                .iter()
                .zip(1..)
                .flat_map(|(set, number)| set.iter().map(move |&item| (item, number)));
            return Ok(Ordered { items: sets.concat(), sets: numbered.collect() });
        }
    };
    tab::breathe().await;
    Ok(Ordered { items, sets: BTreeMap::new() })
}
