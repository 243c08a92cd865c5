//! The model in words: how good it is, on what, and what would help most.

use std::cmp::Reverse;

use super::listing::ReviewOrder;
use super::review::Filter;
use super::tally::Tally;
use super::text::{count, list, number, percent, percent_range};
use crate::learn::Predictions;
use crate::learn::ontology::Assessment;
use crate::project::Labeling;
use crate::tune::ModelCard;

/// A class needs about this many examples to be learned well.
const ENOUGH_EXAMPLES: usize = 30;
const LEAST_CONFUSED: usize = 3;
const MOST_NAMES: usize = 3;
const MOST_ADVICE: usize = 3;

/// How often it is right on new images: one figure, and how far off that may be.
pub fn accuracy(card: &ModelCard) -> (String, String) {
    let Some(accuracy) = card.accuracy else {
        return ("–".to_owned(), "There were too few images to test it on.".to_owned());
    };
    let range = percent_range(accuracy.range());
    (percent(accuracy.share.into()), format!("right on new images like its own, likely {range}"))
}

/// What it learned from, and what it was tested on.
pub fn basis(card: &ModelCard) -> String {
    let examples = count(card.checked_examples + card.unchecked_examples, "image");
    let unchecked = match card.unchecked_examples {
        0 => String::new(),
        guessed => format!(", {} of them unchecked", number(guessed)),
    };
    let tested = match card.held_out.len() + card.unchecked_tests {
        0 => String::new(),
        tested => {
            format!(" The figure is from {} that were held out of a trial run.", number(tested))
        }
    };
    format!("It learned {} from {examples}{unchecked}.{tested}", count(card.classes.len(), "label"))
}

/// One thing to do.
#[derive(Debug, Clone, PartialEq)]
pub struct Advice {
    pub text: String,
    /// What Review should list for it. With nothing, it is done in the Label view.
    pub review: Option<(ReviewOrder, Filter)>,
}

/// What would help the model most, the most useful first. `tested` is how some classifier did.
pub fn advice(
    tested: &Assessment,
    tally: &Tally,
    labeling: &Labeling,
    predictions: &Predictions,
) -> Vec<Advice> {
    let (labels, mut advice) = (labeling.labels(), Vec::new());
    let in_review = |text, order| Advice { text, review: Some((order, Filter::default())) };
    let unlabelled = tally.total() - tally.labelled();
    if 10 * unlabelled > tally.total() {
        let text = format!("Go on labeling: {} no label.", have(unlabelled));
        advice.push(Advice { text, review: None });
    }
    let mistakes = predictions.likely_mistakes(labeling).len();
    if mistakes > 0 {
        let text = format!("Check {} that may be wrong.", count(mistakes, "label"));
        advice.push(in_review(text, ReviewOrder::Mistakes));
    }
    let mut rare = Vec::from_iter(tally.by_label.iter().filter(|it| *it.1 < ENOUGH_EXAMPLES));
    rare.sort_by_key(|it| it.1);
    if let Some(&(&rarest, _)) = rare.first() {
        let mut names =
            Vec::from_iter(rare.iter().take(MOST_NAMES).map(|it| labels.name(*it.0).to_owned()));
        names.extend((rare.len() > MOST_NAMES).then(|| count(rare.len() - MOST_NAMES, "other")));
        let text = format!(
            "Find more of {}, with fewer than {ENOUGH_EXAMPLES} images so far.",
            list(&names)
        );
        let filter = Filter { label: Some(rarest), ..Filter::default() };
        advice.push(Advice { text, review: Some((ReviewOrder::Doubtful, filter)) });
    }
    let confused = tested.cells().filter(|cell| cell.0 != cell.1 && cell.2.len() >= LEAST_CONFUSED);
    if let Some((truth, taken_for, items)) = confused.min_by_key(|cell| Reverse(cell.2.len())) {
        let [truth, taken_for] = [truth, taken_for].map(|label| labels.name(label));
        let text = format!(
            "See why {truth} is taken for {taken_for}: it happened {}.",
            count(items.len(), "time")
        );
        advice.push(in_review(text, ReviewOrder::Picked(items.to_vec())));
    }
    advice.truncate(MOST_ADVICE);
    advice
}

fn have(images: usize) -> String {
    format!("{} {}", count(images, "image"), if images == 1 { "has" } else { "have" })
}
