//! The label that Enter would give a page. One that is offered must be likely right.

use super::{Atlas, Question, Reason, most_common};
use crate::learn::{PageSigns, Prediction, Trust};
use crate::math::{add_scaled, dot, normalise};
use crate::project::{ItemId, LabelId, Labeling};

/// A label is proposed from this chance that it is the page's commonest.
const LEAST_CHANCE: f32 = 0.7;

/// The label predicted for most tiles, if it is likely enough. A page that comes with a tag on each
/// tile, or is about the labels that its tiles have, keeps what it proposes.
pub(super) fn for_page(
    question: &Question,
    prediction: impl Fn(ItemId) -> Option<Prediction>,
    atlas: &Atlas,
    labeling: &Labeling,
    trust: &Trust,
) -> Option<LabelId> {
    let is_about_labels = matches!(question.reason, Reason::Recheck | Reason::Mistake);
    if question.proposal.is_some() && (question.is_tagged() || is_about_labels) {
        return question.proposal;
    }
    let predictions = Vec::from_iter(question.shown().filter_map(prediction));
    let (label, _) = most_common(predictions.iter().map(|prediction| prediction.label))?;
    let expected: f32 =
        predictions.iter().filter(|it| it.label == label).map(|it| it.confidence).sum();

    let members = question.members();
    let is_example =
        |&item: &ItemId| labeling.label(item) == Some(label) && !members.contains(item);
    let neighbours = question.shown().flat_map(|item| atlas.neighbours().ids(item.index()));
    let neighbours = Vec::from_iter(neighbours.map(|&id| ItemId(id)));
    let signs = PageSigns {
        expected_share: expected / question.tiles.len() as f32,
        likeness: dot(
            &direction(atlas, question.shown()),
            &direction(atlas, atlas.items().filter(is_example)),
        ),
        labelled_neighbours: neighbours.iter().copied().filter(is_example).count() as f32
            / neighbours.len().max(1) as f32,
    };
    (trust.page_chance(signs) >= LEAST_CHANCE).then_some(label)
}

/// The mean of the items' features, at length one.
fn direction(atlas: &Atlas, items: impl Iterator<Item = ItemId>) -> Vec<f32> {
    let mut sum = vec![0.0; atlas.embedding().ncols()];
    items.for_each(|item| add_scaled(&mut sum, 1.0, atlas.row(item)));
    normalise(&mut sum);
    sum
}
