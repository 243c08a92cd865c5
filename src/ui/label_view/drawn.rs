//! The page on screen, as the parts of the Label view draw it.

use leptos::prelude::*;

use crate::interact::{MainAction, Page, Showing, TileView};
use crate::session::PageInput;
use crate::ui::controls::Controls;
use crate::ui::navigation::{Dialog, Navigation};
use crate::ui::session::SessionHandle;

#[derive(Clone, Copy)]
pub struct Drawn {
    pub showing: Memo<Option<Showing>>,
    pub tiles: Memo<Vec<TileView>>,
    pub action: Memo<Option<MainAction>>,
    /// Whether one key or click would answer it.
    pub is_ready: Memo<bool>,
    pub columns: StoredValue<usize>,
}

impl Drawn {
    pub fn new(session: SessionHandle, controls: Controls) -> Self {
        // The next page waits for a spot check's report, which would open over it.
        let showing = Memo::new(move |_| {
            let collection = session.collection();
            collection.page().map(Page::showing).filter(|_| !collection.is_reporting())
        });
        let tiles = Memo::new(move |_| {
            let (page, ledger) = (session.page.read(), session.ledger.read());
            let page = page.as_ref().filter(|_| showing.read().is_some());
            page.map(|page| page.tiles(controls.typed.get(), ledger.labeling())).unwrap_or_default()
        });
        let action = Memo::new(move |_| {
            let (page, ledger) = (session.page.read(), session.ledger.read());
            let page = page.as_ref().filter(|_| showing.read().is_some())?;
            Some(page.main_action(controls.typed.get(), ledger.labeling()))
        });
        let is_ready = Memo::new(move |_| controls.is_ready_for(showing.get()));
        Self { showing, tiles, action, is_ready, columns: StoredValue::new(1) }
    }
}

/// Opens a tile, or else the one under the cursor.
pub fn enlarge(session: SessionHandle, navigation: Navigation, index: Option<usize>) {
    session.act_on_page(PageInput::Touch);
    if let Some(page) = &*session.page.read_untracked() {
        let index = index.or(page.cursor()).unwrap_or(0);
        navigation.open(Dialog::Enlarge { items: page.question().shown().collect(), index });
    }
}
