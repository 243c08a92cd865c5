//! The measures of the guided strategy.

use coppice::guide::Strategy;
use coppice::learn::Predictions;
use coppice::project::{ItemId, Ledger, Source};
use coppice::simulate::{Annotator, Manner, judge_predictions};

use super::report::{Reliability, Report};
use super::scorer::Vote;
use super::{Trial, label_votes, run_until};
use crate::figure::share;
use crate::finish::FINISHED;
use crate::trial::Images;

impl Trial {
    pub(super) fn measure_quick(&self, report: &mut Report) {
        let mut session = self.collection.guided(Manner::Quick);
        for (multiple, budget) in self.budgets() {
            let ledger = run_until(&mut session, budget);
            self.record(report, "guided", multiple, &ledger, &self.export_votes(&ledger));
            self.record(report, "guided-labels-only", multiple, &ledger, &label_votes(&ledger));
        }
        self.tally_confidence(session.ledger(), &mut report.calibration_error.quick);
    }

    /// Gives the sloppy annotator as many interactions as the careful one needed to finish.
    pub(super) fn measure_careful(&self, images: &Images, reduced: &Images, report: &mut Report) {
        let (careful, budget) = self.finish_carefully(images, reduced, report);
        let sloppy = run_until(&mut self.collection.guided(Manner::Sloppy), budget);
        for (ledger, outcome) in [(&careful, &mut report.careful), (&sloppy, &mut report.sloppy)] {
            let votes = self.export_votes(ledger);
            let right = votes.iter().filter(|vote| vote.class == self.collection.truth[vote.item]);
            outcome.share_right.push(share(right.count(), self.collection.truth.len()));
            outcome.accuracy.push(self.scorer.score(&votes).accuracy);
        }
        self.measure_review(&sloppy, report);
    }

    fn finish_carefully(
        &self,
        images: &Images,
        reduced: &Images,
        report: &mut Report,
    ) -> (Ledger, usize) {
        let [.., (_, early)] = self.budgets();
        let mut session = self.collection.guided_and_tuned(Manner::Careful, reduced);
        report.names.note_start(images, &session);
        let mut is_early = true;
        while session.share_right() < FINISHED && session.step() {
            if is_early && session.interactions() >= early {
                self.tally_confidence(session.ledger(), &mut report.calibration_error.careful);
                is_early = false;
            }
        }
        report.names.note_end(images, session.ledger());
        report.strategy("guided").interactions_to_99.push(session.interactions() as f64);
        report.strategy("guided").tiles_to_99.push(session.tiles_shown() as f64);
        (session.ledger().clone(), session.interactions())
    }

    /// Where the wrong seen labels stand when all seen labels are listed by doubt.
    fn measure_review(&self, ledger: &Ledger, report: &mut Report) {
        let (labeling, predictions) = (ledger.labeling(), self.predictions(ledger));
        let mut seen: Vec<(ItemId, bool)> = (labeling.labelled())
            .filter(|(_, held)| held.source == Source::Seen)
            .map(|(item, held)| {
                (
                    item,
                    Annotator::class_of(held.label, ledger.labels())
                        != self.collection.truth[item.index()],
                )
            })
            .collect();
        seen.sort_by(|a, b| predictions.doubt(b.0).total_cmp(&predictions.doubt(a.0)));
        let wrong = |items: &[(ItemId, bool)]| items.iter().filter(|item| item.1).count();
        if wrong(&seen) > 0 {
            report.slips_in_top_tenth.push(share(wrong(&seen[..seen.len() / 10]), wrong(&seen)));
        }
    }

    fn tally_confidence(&self, ledger: &Ledger, reliability: &mut Reliability) {
        let (predictions, truth) = (self.predictions(ledger), &self.collection.truth);
        for (confidence, is_right) in judge_predictions(&predictions, ledger.labeling(), truth) {
            reliability.add(confidence, is_right);
        }
    }

    /// What an export holds: each item's label, or else its prediction, weighted by its chance.
    pub fn export_votes(&self, ledger: &Ledger) -> Vec<Vote> {
        let predictions = self.predictions(ledger);
        let vote = |index| {
            let item = ItemId::from_index(index);
            let label = predictions.label_or_prediction(item, ledger.labeling())?;
            let class = Annotator::class_of(label, ledger.labels());
            Some(Vote { item: index, class, weight: 1.0 - predictions.doubt(item) })
        };
        (0..self.collection.truth.len()).filter_map(vote).collect()
    }

    fn predictions(&self, ledger: &Ledger) -> Predictions {
        self.collection.guide.plan(Strategy::Guided, ledger, None).predictions
    }
}
