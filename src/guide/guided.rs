//! The guided strategy: large groups first, then pages of the most doubtful items.

use super::history::{History, Standing};
use super::{Atlas, MAX_TILES, PLANNED_QUESTIONS, Question, Reason};
use crate::learn::Predictions;
use crate::project::{ItemId, ItemSet, Ledger};

const FIRST_GROUPS: usize = 24;

pub(super) fn questions(
    atlas: &Atlas,
    ledger: &Ledger,
    predictions: &Predictions,
    on_screen: Option<&Question>,
) -> Vec<Question> {
    let history = History::new(atlas.len(), ledger);
    let mut taken = on_screen.map_or_else(ItemSet::new, Question::members);
    let (tree, labeling) = (atlas.tree(), ledger.labeling());
    let mut groups: Vec<Vec<ItemId>> = Vec::new();
    let mut nodes = tree.cut(FIRST_GROUPS.min(atlas.len().div_ceil(4)));
    while let Some(node) = nodes.pop() {
        let members: Vec<ItemId> = (tree.members(node).iter().map(|&point| ItemId(point)))
            .filter(|&item| {
                history.standing[item.index()] == Standing::Open
                    && labeling.get(item).is_none()
                    && !taken.contains(item)
            })
            .collect();
        if members
            .iter()
            .any(|item| 3 * members.len() > history.failed_size[item.index()].saturating_mul(2))
        {
            nodes.extend(tree.children(node).into_iter().flatten());
        } else if members.len() >= 8 || (labeling.labels().is_empty() && !members.is_empty()) {
            groups.push(members);
        }
    }
    groups.sort_by_key(|members| std::cmp::Reverse(members.len()));
    groups.truncate(PLANNED_QUESTIONS);
    taken.extend(groups.iter().flatten().copied());
    let mut questions: Vec<Question> =
        groups.into_iter().map(|members| atlas.question(members, Reason::Group)).collect();
    for (standing, reason) in
        [(Standing::Open, Reason::Doubtful), (Standing::Passed, Reason::Leftover)]
    {
        let mut waiting: Vec<ItemId> = atlas
            .items()
            .filter(|&item| history.standing[item.index()] == standing && !taken.contains(item))
            .collect();
        waiting.sort_by(|&a, &b| predictions.doubt(b).total_cmp(&predictions.doubt(a)));
        while let Some(&first) = waiting.first().filter(|_| questions.len() < PLANNED_QUESTIONS) {
            let label =
                |item| predictions.likeliest(item, labeling).map(|prediction| prediction.label);
            let room = (history.failed_size[first.index()] / 2).clamp(1, MAX_TILES);
            let page: Vec<ItemId> = waiting
                .iter()
                .copied()
                .filter(|&item| label(item) == label(first))
                .take(room)
                .collect();
            waiting.retain(|item| !page.contains(item));
            questions.push(atlas.question(page, reason));
        }
    }
    questions
}
