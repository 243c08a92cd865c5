//! A stand-in for the page: the same machines, wired as the views wire them, with a clock.

use crate::guide::{Question, Reason, Tile};
use crate::interact::*;
use crate::learn::Predictions;
use crate::present::steps::describe;
use crate::project::testing::{items, with_label};
use crate::project::{Action, Change, ItemId, ItemSet, LabelId, Ledger, Source};

pub const ITEMS: u32 = 48;
pub const COLUMNS: usize = 4;
/// Review has room for this many tiles, and a picture has this many regions.
pub const VISIBLE: usize = 8;

#[derive(Default)]
pub struct FakePage {
    pub gestures: Gestures,
    pub now_ms: f64,
    pub focus: Option<Focus>,
    pub screen: Views,
}

#[derive(Default)]
pub struct Views {
    pub view: View,
    pub ledger: Ledger,
    pub predictions: Predictions,
    pub queue: Queue,
    pub selection: Selection,
    pub painter: Painter,
    /// The first tile on screen in Review, and the first region of the picture in Paint.
    pub first: usize,
    pub said: Option<String>,
    pub offer: Option<Offer>,
}

pub fn question(
    numbers: impl IntoIterator<Item = u32>,
    proposal: Option<LabelId>,
    reason: Reason,
) -> Question {
    let tiles = numbers.into_iter().map(|number| Tile { item: ItemId(number), proposal: None });
    Question {
        tiles: tiles.collect(),
        unseen: ItemSet::new(),
        proposal,
        suggested_name: None,
        reason,
        planned_at: None,
    }
}

impl Views {
    pub fn picture(&self) -> CutImage {
        CutImage {
            image: crate::project::ImageId(0),
            regions: (self.first..self.first + VISIBLE).map(ItemId::from_index).collect(),
        }
    }

    pub fn record(&mut self, action: Action) {
        self.ledger.record(0, action);
        self.queue.follow(&self.ledger);
        self.offer = None;
    }

    pub fn react(&mut self, reaction: Reaction) {
        if let Some(step) = reaction.step {
            self.record(Action::Do(step));
        }
        (self.said, self.offer) = (reaction.message, reaction.offer);
    }

    /// Runs a gesture of the mouse on the view's own state.
    pub fn with<T>(
        &mut self,
        act: impl FnOnce(Option<&mut Page>, &mut Selection, &mut Painter, &Listed, Situation) -> T,
    ) -> T {
        let all = Vec::from_iter((0..ITEMS).map(ItemId));
        let listed =
            Listed { items: &all, columns: COLUMNS, visible: self.first..self.first + VISIBLE };
        let situation =
            Situation { ledger: &self.ledger, predictions: &self.predictions, noun: "image" };
        if self.view == View::Review {
            self.selection.note_drawn(&listed, situation);
        }
        act(self.queue.page_mut(), &mut self.selection, &mut self.painter, &listed, situation)
    }
}

impl CommandTarget for Views {
    fn view(&self) -> View {
        self.view
    }

    fn showing(&self) -> Option<Showing> {
        match self.view {
            View::Label => self.queue.page().map(Page::showing),
            View::Paint => Some(Showing { version: self.first as u64 + 1, ..Showing::default() }),
            _ => Some(Showing::default()),
        }
    }

    fn obey(&mut self, command: Command) -> bool {
        let (view, picture, is_main) = (self.view, self.picture(), command == Command::Main);
        let (action, step) = match command {
            Command::Undo => (Action::Undo, self.ledger.next_to_undo()),
            Command::Redo => (Action::Redo, self.ledger.next_to_redo()),
            command => {
                let reaction =
                    self.with(|page, selection, painter, listed, situation| match (view, page) {
                        (View::Label, Some(page)) => page.obey(command, COLUMNS, situation),
                        (View::Review, _) => selection.obey(command, listed, situation),
                        (View::Paint, _) => painter.obey(command, &picture, situation),
                        _ => Ok(None),
                    });
                let Ok(Some(reaction)) = reaction else { return false };
                self.react(reaction);
                if view == View::Paint && is_main {
                    self.first = (self.first + VISIBLE) % ITEMS as usize;
                }
                return true;
            }
        };
        let Some(said) = step.map(|step| describe(step, &self.ledger)) else { return false };
        self.record(action);
        self.said = Some(said);
        true
    }
}

impl FakePage {
    /// Pages of six tiles each that propose the first of the labels, with the first page well seen.
    pub fn with_labels(paths: &[&str]) -> Self {
        let mut app = Self::default();
        paths.iter().for_each(|path| app.give(path, [], Source::Seen));
        let proposal = app.screen.ledger.labels().find(paths[0]);
        for first in [12, 6, 0] {
            app.ask(question(first..first + 6, proposal, Reason::Group));
        }
        app
    }

    pub fn ask(&mut self, question: Question) {
        self.screen.queue.interject(question, &self.screen.ledger);
        self.wait(0.0).wait(1_000.0);
    }

    pub fn give(&mut self, path: &str, numbers: impl IntoIterator<Item = u32>, source: Source) {
        self.change(path, |label| Change::Assign { items: items(numbers), label, source });
    }

    pub fn change(&mut self, path: &str, make: impl FnOnce(LabelId) -> Change) {
        with_label(&mut self.screen.ledger, path, make);
        self.screen.queue.follow(&self.screen.ledger);
    }

    pub fn id(&self, name: &str) -> LabelId {
        self.screen.ledger.labels().find(name).unwrap()
    }

    pub fn input(&mut self, input: Input) -> Response {
        let labels = self.screen.ledger.labels().clone();
        let response = self.gestures.handle(input, self.now_ms, &labels, &mut self.screen);
        self.focus = response.focus.or(self.focus);
        response
    }

    pub fn wait(&mut self, ms: f64) -> &mut Self {
        let until_ms = self.now_ms + ms;
        while let Some(wake_ms) = self.gestures.wakes_at_ms().filter(|&it| it <= until_ms) {
            self.now_ms = wake_ms.max(self.now_ms);
            self.input(Input::Tick);
        }
        self.now_ms = until_ms;
        self.input(Input::Tick);
        self
    }

    /// Presses a key. One that is let through types into the Label box, as in a browser.
    pub fn press(&mut self, press: KeyPress) -> &mut Self {
        let response = self.input(Input::Key(press.clone(), self.focus.unwrap_or(Focus::View)));
        if !response.is_consumed
            && self.focus == Some(Focus::LabelBox)
            && press.key.chars().count() == 1
        {
            self.input(Input::Text(self.gestures.label_box().text().to_owned() + &press.key));
        }
        self
    }

    /// Presses keys that are set apart by spaces, 50 ms after each other. `^z` is Ctrl+Z.
    pub fn keys(&mut self, keys: &str) -> &mut Self {
        for key in keys.split(' ') {
            let (control, key) =
                (key.starts_with('^'), key.trim_start_matches('^').replace("Space", " "));
            self.press(KeyPress { key, control, ..KeyPress::default() }).wait(50.0);
        }
        self
    }

    pub fn click(&mut self, tile: usize) -> &mut Self {
        self.input(Input::Press);
        let reaction = self
            .screen
            .with(|page, _, _, _, situation| page.map(|it| it.click(tile, false, situation)));
        reaction.into_iter().for_each(|reaction| self.screen.react(reaction));
        self
    }

    pub fn mark(&mut self, tiles: &[usize]) -> &mut Self {
        self.input(Input::Press);
        self.screen
            .queue
            .page_mut()
            .into_iter()
            .for_each(|page| tiles.iter().for_each(|&it| page.mark(it, false)));
        self
    }

    /// The first letter of each of the first items' labels, or a dot for none.
    pub fn labels(&self, count: u32) -> String {
        let labeling = self.screen.ledger.labeling();
        let initial = |item| {
            labeling.label(ItemId(item)).and_then(|it| labeling.labels().name(it).chars().next())
        };
        (0..count).map(|item| initial(item).unwrap_or('.')).collect()
    }
}
