//! Whether the main button names the right label on the first pages, and how often it names one.

use std::collections::BTreeMap;
use std::fmt;

use coppice::simulate::{Annotator, Manner};
use serde::Serialize;

use super::Rate;
use crate::trial::Collection;

pub const HEADINGS: &str = "Proposals that name the commonest class | Pages of a named class that get one | Tagged pages whose commonest tag does | Tags that are right";
const PAGES_A_CLASS: usize = 3;

#[derive(Debug, Default, Serialize)]
pub struct ProposalTally {
    right: Rate,
    offered: Rate,
    /// Where each tile has its own tag, the button names no label.
    tagged_right: Rate,
    tags_right: Rate,
}

impl ProposalTally {
    pub fn add(&mut self, collection: &Collection, manner: Manner) {
        let class_count = collection.truth.iter().max().map_or(0, |last| last + 1);
        let mut session = collection.guided(manner);
        for _ in 0..PAGES_A_CLASS * class_count {
            let Some(question) = session.current() else { break };
            let mut counts = BTreeMap::<usize, usize>::new();
            for item in question.shown() {
                *counts.entry(collection.truth[item.index()]).or_default() += 1;
            }
            let most = counts.values().copied().max();
            counts.retain(|_, count| Some(*count) == most);
            let labels = session.ledger().labels();
            if let Some(label) = question.proposal {
                let rate =
                    if question.is_tagged() { &mut self.tagged_right } else { &mut self.right };
                rate.count(counts.contains_key(&Annotator::class_of(label, labels)));
                for tile in question.tiles.iter().filter(|_| question.is_tagged()) {
                    let tag = Annotator::class_of(tile.proposal.unwrap_or(label), labels);
                    self.tags_right.count(tag == collection.truth[tile.item.index()]);
                }
            }
            if !question.is_tagged()
                && counts.keys().any(|class| labels.find(&class.to_string()).is_some())
            {
                self.offered.count(question.proposal.is_some());
            }
            session.step();
        }
    }
}

impl fmt::Display for ProposalTally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{} | {} | {} | {}",
            self.right, self.offered, self.tagged_right, self.tags_right
        )
    }
}
