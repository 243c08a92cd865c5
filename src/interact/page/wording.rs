//! What stands above a page: what it is, and what an answer will do.

use super::{MainAction, Page, TileState};
use crate::interact::Choice;
use crate::present::text::{count, list, number};
use crate::project::{LabelTree, Labeling};

impl Page {
    /// How many items it shows, and how many it stands for.
    pub fn title(&self, noun: &str) -> String {
        let size = count(self.question.size(), noun);
        match self.question.unseen.is_empty() {
            true => size,
            false => format!("{} of {size}", self.question.tiles.len()),
        }
    }

    /// Why it is asked.
    pub fn hint(&self, labels: &LabelTree) -> String {
        let proposal = self.proposal(labels).filter(|_| !self.question.is_tagged());
        match self.suspect_label(labels).zip(proposal) {
            Some((held, proposal)) => {
                let [held, proposal] = [held, proposal].map(|label| labels.name(label));
                format!("Labelled “{held}”, but looking like “{proposal}”")
            }
            None => self.question.reason.hint().to_owned(),
        }
    }

    /// What a click does, and who else gets the name. A spot check's hint says it all.
    pub fn consequence(&self, typed: Option<Choice>, labeling: &Labeling) -> Option<String> {
        let heirs = self.heirs(typed.as_ref(), labeling);
        let (action, tiles) =
            (self.main_action(typed.clone(), labeling), self.tiles(typed, labeling));
        let apart = [(TileState::LeftOut, "left out"), (TileState::Named, "named")].map(
            |(state, words)| {
                let size = tiles.iter().filter(|tile| tile.state == state).count();
                (size > 0).then(|| format!("{size} {words}"))
            },
        );
        let (apart, unseen) =
            (list(&Vec::from_iter(apart.into_iter().flatten())), self.question.unseen.len());
        Some(match (apart.is_empty(), heirs) {
            _ if self.is_spot_check() => return None,
            _ if matches!(action, MainAction::AwaitTileName(_) | MainAction::NameTiles(..)) => {
                "Click to mark more, then give a name or a key. Esc cancels".to_owned()
            }
            (true, _) if self.names_clicked_tiles() => {
                "Click any that should keep their old label".to_owned()
            }
            (true, 0) if self.question.is_tagged() => "Right-click any with a wrong tag".to_owned(),
            (true, 0) => "Click any that do not belong".to_owned(),
            (true, _) => {
                format!("Click any that do not belong, or the name goes to {} more", number(heirs))
            }
            (false, _) if unseen == 0 => apart,
            (false, 0) => {
                format!("{apart}, so the other {} will be asked about again", number(unseen))
            }
            (false, _) => format!("{apart}, and the name goes to {} more", number(heirs)),
        })
    }
}
