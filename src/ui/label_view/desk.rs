//! The person's work on the question on screen. It outlives the view, so a look at Review loses none.

use leptos::prelude::*;

use crate::present::draft::{Draft, Reply};
use crate::project::{Change, Edit, ItemId, LabelError, LabelId, Source};
use crate::ui::dialogs::Dialog;
use crate::ui::labels::Choice;
use crate::ui::session::Session;
use crate::ui::shell::Navigation;

#[derive(Clone, Copy)]
pub struct Desk {
    pub session: Session,
    pub draft: RwSignal<Draft>,
    /// The tile that keys act on, once the person has pointed at one.
    pub cursor: RwSignal<Option<usize>>,
    /// Whether the next label goes to that tile alone.
    pub aiming: RwSignal<bool>,
    pub columns: StoredValue<usize>,
    pub tiles: Memo<Vec<ItemId>>,
    pub selected: Memo<usize>,
    pub proposal: Memo<Option<LabelId>>,
    /// Whether the tiles differ in their proposals, so that each shows its own.
    pub is_tagged: Memo<bool>,
}

impl Desk {
    pub fn new(session: Session) -> Self {
        let draft = RwSignal::<Draft>::default();
        let tiles = Memo::new(move |_| -> Vec<ItemId> {
            session.question.read().iter().flat_map(|question| question.shown()).collect()
        });
        let desk = Self {
            session,
            draft,
            cursor: RwSignal::new(None),
            aiming: RwSignal::new(false),
            columns: StoredValue::new(1),
            tiles,
            selected: Memo::new(move |_| {
                let (draft, ledger) = (draft.read(), session.ledger.read());
                tiles
                    .read()
                    .iter()
                    .filter(|&&item| draft.is_selected(item, ledger.labeling()))
                    .count()
            }),
            is_tagged: Memo::new(move |_| {
                let question = session.question.read();
                question.iter().flat_map(|it| &it.tiles).any(|tile| tile.proposal.is_some())
            }),
            proposal: Memo::new(move |_| {
                session.labels.read().current(session.question.read().as_ref()?.proposal?)
            }),
        };
        Effect::new(move || {
            draft.set(
                session
                    .question
                    .read()
                    .as_ref()
                    .map(|question| Draft::new(question, &session.ledger.read_untracked()))
                    .unwrap_or_default(),
            );
            desk.cursor.set(None);
            desk.aiming.set(false);
        });
        desk
    }

    pub fn is_selected(self, item: ItemId) -> bool {
        self.draft.read().is_selected(item, self.session.ledger.read().labeling())
    }

    /// With `extend`, the tiles from the cursor to this one all follow it.
    pub fn toggle(self, index: usize, extend: bool) {
        let tiles = self.tiles.get_untracked();
        let Some(&item) = tiles.get(index) else { return };
        let from = self.cursor.get_untracked().filter(|_| extend).unwrap_or(index);
        self.select(&tiles[from.min(index)..=from.max(index)], !untrack(|| self.is_selected(item)));
        self.cursor.set(Some(index));
    }

    pub fn toggle_all(self) {
        let tiles = self.tiles.get_untracked();
        self.select(&tiles, self.selected.get_untracked() < tiles.len());
    }

    pub fn move_cursor(self, columns: isize, rows: isize) {
        let step = columns + rows * self.columns.get_value() as isize;
        let moved =
            self.cursor.get_untracked().map_or(Some(0), |index| index.checked_add_signed(step));
        if let Some(index) = moved.filter(|&index| index < self.tiles.read_untracked().len()) {
            self.session.touch();
            self.cursor.set(Some(index));
        }
    }

    pub fn aim(self, index: usize) {
        self.session.touch();
        self.cursor.set(Some(index));
        self.aiming.set(index < self.tiles.read_untracked().len());
    }

    pub fn enlarge(self, navigation: Navigation, index: usize) {
        self.session.touch();
        navigation.open(Dialog::Enlarge { items: self.tiles.get_untracked(), index });
    }

    /// Gives a label to the aimed-at tile or else to the group, and tells whether it did.
    pub fn give(self, choice: &Choice) -> bool {
        let aimed = self.cursor.get_untracked().filter(|_| self.aiming.get_untracked());
        let Some(item) = aimed.and_then(|index| self.tiles.read_untracked().get(index).copied())
        else {
            return self.answer(|edit| choice.resolve(edit).map(Reply::Name));
        };
        let given = self.session.edit(|edit| {
            let label = choice.resolve(edit)?;
            edit.push(Change::Assign {
                items: [item].into_iter().collect(),
                label,
                source: Source::Seen,
            })?;
            Ok(label)
        });
        let Some(label) = self.session.notices.check(given) else { return false };
        self.draft.write().set_own_label(item, label);
        self.aiming.set(false);
        true
    }

    pub fn reply(self, reply: Reply) -> bool {
        self.answer(|_| Ok(reply))
    }

    fn answer(self, reply: impl FnOnce(&mut Edit) -> Result<Reply, LabelError>) -> bool {
        let Some(question) = self.session.question.get_untracked() else { return false };
        let answered = self.session.edit(|edit| {
            let reply = reply(edit)?;
            let ledger = self.session.ledger.read_untracked();
            edit.push(Change::Answer(self.draft.read_untracked().answer(
                &question,
                ledger.labeling(),
                reply,
            )))
        });
        self.session.notices.check(answered).is_some()
    }

    fn select(self, items: &[ItemId], selected: bool) {
        self.session.touch();
        self.aiming.set(false);
        self.draft
            .update(|draft| items.iter().for_each(|&item| draft.set_selected(item, selected)));
    }
}
