//! The commands of the Label view, and the steps that they make.

use super::{MainAction, Page, TileState};
use crate::interact::reaction::StepEffect;
use crate::interact::{Choice, Command, Reaction, Situation};
use crate::project::{
    Answer, Change, Edit, ItemSet, LabelError, LabelId, Labeling, Source, Verdict,
};

impl Page {
    /// Nothing for a command that means nothing here. The sheet is `columns` tiles wide.
    pub fn obey(
        &mut self,
        command: Command,
        columns: usize,
        situation: Situation,
    ) -> Result<Option<Reaction>, LabelError> {
        let (cursor, labeling) = (self.cursor.unwrap_or(0), situation.labeling());
        match command {
            Command::Main => return self.agree(situation),
            Command::Name(choice) => return self.name(&choice, situation).map(Some),
            // "Mixed" says nothing about any one tile, so it cannot count in a spot check.
            Command::Mixed if !self.is_spot_check() => {
                return Ok(Some(self.pass(Verdict::Mixed, labeling)));
            }
            Command::Mixed | Command::Skip => {
                return Ok(Some(self.pass(Verdict::Skipped, labeling)));
            }
            Command::Toggle => return Ok(Some(self.click(cursor, false, situation))),
            Command::Mark => self.mark(cursor, false),
            Command::SelectAll => self.toggle_all(situation),
            Command::Escape => self.marked = ItemSet::new(),
            Command::Move { columns: across, rows, extend } => {
                self.move_cursor(across + rows * columns as isize, extend)
            }
            _ => return Ok(None),
        }
        Ok(Some(Reaction::default()))
    }

    fn agree(&self, situation: Situation) -> Result<Option<Reaction>, LabelError> {
        let labeling = situation.labeling();
        let agrees = matches!(
            self.main_action(None, labeling),
            MainAction::Agree(_) | MainAction::AgreeToTags
        );
        let Some(label) = self.proposal(labeling.labels()).filter(|_| agrees) else {
            return Ok(None);
        };
        let mut answer =
            self.answer(Verdict::Named { label, left_out: self.left_out.clone() }, labeling);
        let unnamed = self
            .question
            .tiles
            .iter()
            .filter(|it| self.state(it.item, labeling) != TileState::Named);
        let tags = unnamed
            .filter_map(|tile| Some((tile.item, labeling.labels().current(tile.proposal?)?)));
        answer.own_labels.extend(tags);
        self.conclude(situation.ledger.edit(), answer, label, situation).map(Some)
    }

    fn name(&mut self, choice: &Choice, situation: Situation) -> Result<Reaction, LabelError> {
        let (labeling, targets) = (situation.labeling(), self.targets().clone());
        if targets.is_empty() && self.names_clicked_tiles() {
            return Ok(Reaction::saying("Click the wrong tiles first, then name them."));
        }
        let mut edit = situation.ledger.edit();
        let label = choice.resolve(&mut edit)?;
        if targets.is_empty() {
            return self.name_group(edit, label, matches!(choice, Choice::Picked(_)), situation);
        }
        let is_done =
            |item| targets.contains(item) || self.state(item, labeling) == TileState::Named;
        if self.question.shown().all(is_done) {
            // The last tiles answer the page. They were named for themselves, and pass nothing on.
            let mut answer =
                self.answer(Verdict::Named { label, left_out: ItemSet::new() }, labeling);
            answer.own_labels.retain(|own| !targets.contains(own.0));
            return self.conclude(
                edit,
                Answer { unseen: ItemSet::new(), ..answer },
                label,
                situation,
            );
        }
        edit.push(Change::Assign { items: targets.clone(), label, source: Source::Seen })?;
        targets.iter().for_each(|item| self.give_own_label(item, label));
        Ok(StepEffect::new(edit, &targets, situation).having_given(label, &targets).reaction(None))
    }

    fn name_group(
        &self,
        edit: Edit,
        label: LabelId,
        is_one_gesture: bool,
        situation: Situation,
    ) -> Result<Reaction, LabelError> {
        let labeling = situation.labeling();
        let tiles = self.tiles(None, labeling);
        let selected =
            Vec::from_iter(tiles.iter().filter(|tile| tile.state == TileState::Selected));
        let overruled =
            selected.iter().filter(|tile| tile.tag.is_some_and(|tag| tag != label)).count();
        // A click on one wrong tag and then a key is likelier meant for that tile than for the rest.
        if is_one_gesture && (1..overruled).contains(&self.left_out.len()) {
            return Ok(Reaction::saying(
                "Nothing changed, since many of these have other tags. Right-click a tile to give it \
                 a label, or type the name to give it to all.",
            ));
        }
        let name = edit.labels().name(label).to_owned();
        // A suspect that was left out shows its old label, so keeping that label keeps it for all.
        let keeps_all = self.suspect_label(labeling.labels()) == Some(label);
        let left_out = if keeps_all { ItemSet::new() } else { self.left_out.clone() };
        let answer = self.answer(Verdict::Named { label, left_out }, labeling);
        let mut reaction = self.conclude(edit, answer, label, situation)?;
        if overruled > 0 {
            reaction.message.get_or_insert(format!(
                "“{name}” replaced the tags of {}.",
                situation.count(overruled)
            ));
        }
        Ok(reaction)
    }

    fn pass(&self, verdict: Verdict, labeling: &Labeling) -> Reaction {
        let message =
            self.is_spot_check().then(|| "That page does not count in the check.".to_owned());
        Reaction {
            step: Some(Change::Answer(self.answer(verdict, labeling)).into()),
            message,
            offer: None,
        }
    }

    fn answer(&self, verdict: Verdict, labeling: &Labeling) -> Answer {
        let named =
            self.question.shown().filter(|&item| self.state(item, labeling) == TileState::Named);
        Answer {
            shown: self.question.shown().collect(),
            unseen: self.question.unseen.clone(),
            own_labels: named
                .filter_map(|item| Some((item, self.own_label(item, labeling)?)))
                .collect(),
            verdict,
        }
    }

    fn conclude(
        &self,
        mut edit: Edit,
        answer: Answer,
        label: LabelId,
        situation: Situation,
    ) -> Result<Reaction, LabelError> {
        let takes_label = |&item: &_| answer.judgement(item) == Some((label, true));
        let (given, members) =
            (self.question.shown().filter(takes_label).collect(), answer.members());
        edit.push(Change::Answer(answer))?;
        Ok(StepEffect::new(edit, &members, situation).having_given(label, &given).reaction(None))
    }
}
