//! The chosen branch of the map, and the bar that acts on it.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use leptos::prelude::*;

use crate::browser::link::Parcel;
use crate::cluster::NodeId;
use crate::interact::View;
use crate::present::map::Map;
use crate::present::review::shown_labels;
use crate::present::text::{count, percent};
use crate::project::{ItemSet, LabelId};
use crate::session::Intent;
use crate::ui::labels::{Chip, MainButton};
use crate::ui::navigation::Navigation;
use crate::ui::session::SessionHandle;
use crate::worker::guidance::AskAbout;

const LABELS_SHOWN: usize = 3;

#[derive(Clone, Copy)]
pub struct ChosenBranch {
    pub map: StoredValue<Arc<Map>>,
    /// The branches from the root down to the image that was clicked, and which of them is chosen.
    chosen: RwSignal<Option<(Vec<NodeId>, usize)>>,
    pub span: Memo<Option<Range<usize>>>,
    /// Whether the branch is on its way to the Label view.
    is_opening: RwSignal<bool>,
}

impl ChosenBranch {
    pub fn new(map: Arc<Map>) -> Self {
        let (map, chosen) = (StoredValue::new(map), RwSignal::new(None::<(Vec<NodeId>, usize)>));
        let span = Memo::new(move |_| {
            chosen.read().as_ref().map(|(path, depth)| map.read_value().span(path[*depth]))
        });
        Self { map, chosen, span, is_opening: RwSignal::new(false) }
    }

    /// See [`Map::choose_branch`].
    pub fn choose(self, place: usize, images: usize) {
        self.chosen.set(Some(self.map.read_value().choose_branch(place, images)));
    }

    pub fn clear(self) {
        self.chosen.set(None);
    }

    pub fn deepen(self, levels: isize) {
        if let Some((path, depth)) = self.chosen.write().as_mut() {
            *depth = depth.saturating_add_signed(levels).min(path.len() - 1);
        }
    }

    /// Puts the branch before the person as a question.
    pub fn open(self, session: SessionHandle, navigation: Navigation) {
        let Some(span) = self.span.get_untracked().filter(|_| !self.is_opening.get_untracked())
        else {
            return;
        };
        let members: ItemSet = self.map.read_value().items_in(span).collect();
        self.is_opening.set(true);
        session.start(async move {
            let question = session.consult(AskAbout(Parcel::new(&members))).await;
            self.is_opening.try_set(false);
            session.send(Intent::Ask(session.id, question?.open()));
            navigation.view.set(View::Label);
            Ok(())
        });
    }
}

#[component]
pub fn BranchBar(branch: ChosenBranch) -> impl IntoView {
    let session = SessionHandle::current();
    let about = move |span: Range<usize>| {
        let (map, ledger, predictions) =
            (branch.map.read_value(), session.ledger.read(), session.predictions.read());
        let size = map.items_in(span.clone()).len();
        let shown = shown_labels(map.items_in(span), ledger.labeling(), &predictions);
        let mut counts: Vec<(LabelId, usize)> =
            shown.into_iter().map(|(label, items)| (label, items.len())).collect();
        counts.sort_by_key(|&(_, count)| Reverse(count));
        let share = |(label, count)| {
            view! {
                <span class="share">
                    <Chip label />
                    {percent(count as f64 / size as f64)}
                </span>
            }
        };
        view! {
            <h2>{count(size, session.kind.noun)}</h2>
            {counts.into_iter().take(LABELS_SHOWN).map(share).collect_view()}
        }
    };
    let hint =
        || view! { <span class="advice">"Click a picture for its branch. Scroll to zoom."</span> };
    let is_unchosen = Signal::derive(move || branch.span.read().is_none());
    view! {
        <div class="action-bar compact">
            <div class="heading" aria-live="polite">
                {move || {
                    branch
                        .span
                        .get()
                        .map_or_else(|| hint().into_any(), |span| about(span).into_any())
                }}
            </div>
            <button data-repeats disabled=is_unchosen on:click=move |_| branch.deepen(-1)>
                "Wider"
                <kbd aria-hidden="true">","</kbd>
            </button>
            <button data-repeats disabled=is_unchosen on:click=move |_| branch.deepen(1)>
                "Narrower"
                <kbd aria-hidden="true">"."</kbd>
            </button>
            <MainButton is_idle=is_unchosen>"Open branch"</MainButton>
        </div>
    }
}
