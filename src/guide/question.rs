//! One page of tiles, and the group that it stands for.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::project::{Answer, ItemId, ItemSet, LabelId, Verdict};

/// The most tiles on one page.
pub const MAX_TILES: usize = 36;

/// One picture of a question.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tile {
    pub item: ItemId,
    /// The label proposed for this tile, where it differs from the page's.
    pub proposal: Option<LabelId>,
}

/// A question carries its own items, so it stays valid when the hierarchy is replaced.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    pub tiles: Vec<Tile>,
    /// The members that the tiles stand for.
    pub unseen: ItemSet,
    pub proposal: Option<LabelId>,
    /// A word of the vocabulary that fits the tiles, for a page that has no proposal.
    pub suggested_name: Option<String>,
    pub reason: Reason,
    /// How many entries the log had when a strategy chose the question. A question that the person
    /// asked for has none, and never goes stale.
    pub planned_at: Option<usize>,
}

/// Why a question is asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    Group,
    Opened,
    Unusual,
    Doubtful,
    Confirm,
    Recheck,
    Leftover,
    StructuralChange,
    Chosen,
    Undone,
    SpotCheck,
    Refine,
    Mistake,
}

impl Reason {
    /// The reason in words, for the page's heading.
    pub fn hint(self) -> &'static str {
        match self {
            Self::Group => "These look alike",
            Self::Opened => "Part of a mixed group",
            Self::Unusual => "Unlike anything labelled so far",
            Self::Doubtful => "Some of these may not belong",
            Self::Confirm => "Probably right, but not yet seen",
            Self::Recheck => "An earlier answer may have been a slip",
            Self::Leftover => "Skipped or left out earlier",
            Self::StructuralChange => "The hierarchy changes direction here",
            Self::Chosen => "The group you chose",
            Self::Undone => "The answer you took back",
            Self::SpotCheck => "Spot check: click each wrong tile, and name it",
            Self::Refine => "These have a broad label: which kind are they?",
            Self::Mistake => "These look like another label than the one that they have",
        }
    }
}

impl Question {
    /// A question about `members`, which run from the most typical to the least. The tiles are
    /// evenly spaced along that order, so each stands for as many members as any other.
    pub(super) fn sampling(members: &[ItemId], reason: Reason) -> Self {
        let count = members.len().min(MAX_TILES);
        let tiles: Vec<Tile> = (0..count)
            .map(|slot| members[(2 * slot + 1) * members.len() / (2 * count)])
            .map(|item| Tile { item, proposal: None })
            .collect();
        let mut unseen: ItemSet = members.iter().copied().collect();
        unseen.remove_all(&tiles.iter().map(|tile| tile.item).collect());
        Self { tiles, unseen, proposal: None, suggested_name: None, reason, planned_at: None }
    }

    /// A page that shows all its items, each with a proposal. The most common one is the page's.
    pub(super) fn proposing(tiles: &[(ItemId, LabelId)], reason: Reason) -> Self {
        let proposal = most_common(tiles.iter().map(|tile| tile.1)).map(|(label, _)| label);
        let tile = |&(item, label)| Tile {
            item,
            proposal: Some(label).filter(|_| Some(label) != proposal),
        };
        let tiles = tiles.iter().map(tile).collect();
        Self {
            tiles,
            unseen: ItemSet::new(),
            proposal,
            suggested_name: None,
            reason,
            planned_at: None,
        }
    }

    /// The page as the person left it when they gave the answer.
    pub fn from_answer(answer: &Answer) -> Self {
        let own_label = |item| answer.own_labels.iter().find(|own| own.0 == item).map(|own| own.1);
        Self {
            tiles: (answer.shown.iter())
                .map(|&item| Tile { item, proposal: own_label(item) })
                .collect(),
            unseen: answer.unseen.clone(),
            proposal: match answer.verdict {
                Verdict::Named { label, .. } => Some(label),
                Verdict::Mixed | Verdict::Skipped => None,
            },
            suggested_name: None,
            reason: Reason::Undone,
            planned_at: None,
        }
    }

    /// How many items the question is about, shown or not.
    pub fn size(&self) -> usize {
        self.tiles.len() + self.unseen.len()
    }

    /// Whether the tiles differ in their proposals, so that each shows its own.
    pub fn is_tagged(&self) -> bool {
        self.tiles.iter().any(|tile| tile.proposal.is_some())
    }

    /// The items of the tiles, in order.
    pub fn shown(&self) -> impl Iterator<Item = ItemId> + '_ {
        self.tiles.iter().map(|tile| tile.item)
    }

    /// The whole group, shown or not.
    pub fn members(&self) -> ItemSet {
        let mut members = self.unseen.clone();
        members.extend(self.shown());
        members
    }
}

/// The value that occurs most often, the least of several, and how often it does.
pub(crate) fn most_common<T: Ord + Copy>(
    values: impl IntoIterator<Item = T>,
) -> Option<(T, usize)> {
    let mut counts = BTreeMap::new();
    values.into_iter().for_each(|value| *counts.entry(value).or_insert(0) += 1);
    counts.into_iter().min_by_key(|&(_, count)| Reverse(count))
}
