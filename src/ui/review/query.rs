//! What the Review view is asked to list, and the list that results.

use leptos::prelude::*;

use crate::browser::{Result, tab};
use crate::present::duplicates::Duplicates;
use crate::present::review::{Filter, by_path, ranked, suspects};
use crate::project::ItemId;
use crate::ui::session::Session;
use crate::worker::guidance::{FindNearDuplicates, FindSimilar, RateUnusualness};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReviewOrder {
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
    pub order: RwSignal<ReviewOrder>,
    pub filter: RwSignal<Filter>,
    pub picked: RwSignal<Vec<ItemId>>,
}

#[derive(Clone, Default)]
pub struct Ordered {
    items: Vec<ItemId>,
    duplicates: Duplicates,
}

#[derive(Clone, Copy)]
pub struct Listing {
    pub ordered: LocalResource<Result<Ordered>>,
    /// None unless the order is by them.
    pub duplicates: Memo<Duplicates>,
    pub items: Memo<Vec<ItemId>>,
}

impl Query {
    pub fn new() -> Self {
        Self {
            order: RwSignal::new(ReviewOrder::Doubtful),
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
        let suspects = Memo::new(move |earlier: Option<&Vec<ItemId>>| match self.order.get() {
            ReviewOrder::Mistakes => suspects(
                earlier.map_or(&[], Vec::as_slice),
                session.ledger.read().labeling(),
                &session.predictions.read(),
            ),
            _ => Vec::new(),
        });
        let duplicates = Memo::new(move |_| {
            ordered
                .read()
                .iter()
                .flatten()
                .map(|it| it.duplicates.clone())
                .next()
                .unwrap_or_default()
        });
        let items = Memo::new(move |_| {
            let (filter, ledger) = (self.filter.read(), session.ledger.read());
            let (catalog, predictions) =
                (session.catalog.read_untracked(), session.predictions.read_untracked());
            let matches = filter.matcher(&catalog, ledger.labeling(), &predictions);
            let (ordered, suspects, duplicates) =
                (ordered.read(), suspects.read(), duplicates.read());
            let is_spent = |item| {
                duplicates.set_number(item).is_some()
                    && !duplicates.has_copy(item, ledger.labeling())
            };
            let ordered = ordered.iter().flatten().flat_map(|ordered| &ordered.items);
            let items = ordered
                .filter(|_| self.order.get_untracked() != ReviewOrder::Mistakes)
                .chain(suspects.iter());
            items.copied().filter(|&item| matches(item) && !is_spent(item)).collect()
        });
        Listing { ordered, duplicates, items }
    }
}

async fn order_items(session: Session, order: ReviewOrder, picked: Vec<ItemId>) -> Result<Ordered> {
    tab::yield_now().await;
    let count = session.catalog.read_untracked().len();
    let items = match order {
        ReviewOrder::Doubtful => session
            .predictions
            .with_untracked(|predictions| ranked(count, |item| predictions.doubt(item))),
        // These follow the predictions as they come.
        ReviewOrder::Mistakes => Vec::new(),
        ReviewOrder::Picked => picked,
        ReviewOrder::Path => by_path(&session.catalog.read_untracked()),
        ReviewOrder::Similar(item) => {
            let similar = session.consult(|| FindSimilar(item)).await?.open()?;
            std::iter::once(item)
                .chain(similar.into_iter().filter(|&other| other != item))
                .collect()
        }
        ReviewOrder::Unusual => {
            let scores = session.consult(|| RateUnusualness).await?.open()?;
            ranked(count, |item| scores.get(item.index()).copied().unwrap_or(0.0))
        }
        ReviewOrder::Duplicates => {
            let near = session.consult(|| FindNearDuplicates).await?.open()?;
            let duplicates = Duplicates::new(
                &session.catalog.read_untracked(),
                session.ledger.read_untracked().labeling(),
                near,
            );
            return Ok(Ordered { items: duplicates.items(), duplicates });
        }
    };
    tab::yield_now().await;
    Ok(Ordered { items, duplicates: Duplicates::default() })
}
