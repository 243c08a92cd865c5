//! A guide that is tuned as the page's is, while the annotator goes on.

use coppice::guide::{Atlas, Guide, Plan, Question, Strategy, TunedFeatures, TunedRows, TunedView};
use coppice::learn::Predictions;
use coppice::math::LocalSearcher;
use coppice::present::tally::Tally;
use coppice::project::{ItemId, Ledger};
use coppice::tune::{Milestone, PairPlan, PairRunner};
use futures::executor::block_on;
use ndarray::{Axis, aview1, stack};

use super::training::{Files, on_two_threads};
use crate::trial::{Collection, Images};

/// The annotator answers a page in 20 seconds. A tuning takes that long to start, as long again for
/// so many labels, and four minutes at most.
const LABELS_PER_PAGE: usize = 250;
const MOST_PAGES: usize = 12;

pub struct TunedGuide<'a> {
    collection: &'a Collection,
    /// Reduced, as the collection was made of them.
    images: &'a Images,
    tuned: Option<Guide>,
    /// What the tuning that is under way comes to, and from which answer on.
    coming: Option<(usize, Option<Guide>)>,
    last: Option<Milestone>,
}

impl<'a> TunedGuide<'a> {
    pub fn new(collection: &'a Collection, images: &'a Images) -> Self {
        Self { collection, images, tuned: None, coming: None, last: None }
    }

    pub fn plan(&mut self, ledger: &Ledger, on_screen: Option<&Question>) -> Plan {
        let (answers, count) = (ledger.answers().count(), self.images.len());
        if let Some((_, guide)) = self.coming.take_if(|coming| coming.0 <= answers) {
            self.tuned = guide;
        }
        let checked = Tally::new(count, ledger.labeling(), &Predictions::default()).checked();
        if self.coming.is_none() && checked >= Milestone::next(self.last.as_ref(), count) {
            let meanwhile = (1 + checked / LABELS_PER_PAGE).min(MOST_PAGES);
            self.coming = Some((answers + meanwhile, self.tune(ledger)));
            self.last = Some(Milestone::of(ledger.labeling()));
        }
        self.guide().plan(Strategy::Guided, ledger, on_screen)
    }

    /// The guide that has the features of a tuning on these labels, if they win.
    pub fn tune(&self, ledger: &Ledger) -> Option<Guide> {
        let plan = PairPlan::if_promising(self.guide(), ledger).ok()?;
        let learned = Vec::from_iter(plan.examples().iter().map(|example| example.item));
        let (files, first_copies) = (Files(&self.images.paths), self.guide().first_copies());
        let pair = files.train_pair(plan);
        let items = Vec::from_iter((0..self.images.len()).map(ItemId::from_index));
        let described = on_two_threads(&items, |items| {
            let mut runner = PairRunner::new(&pair);
            let describe = |&it| runner.describe(&files.picture(it), it, first_copies[it.index()]);
            items.iter().map(describe).collect()
        });
        let parts = |items: &[ItemId]| {
            [0, 1].map(|network| {
                let own = items.iter().filter(|item| described[item.index()].0 == network);
                let rows = Vec::from_iter(own.clone().map(|it| aview1(&described[it.index()].1)));
                let rows =
                    stack(Axis(0), &rows).expect("each network describes the other's examples");
                TunedRows::reducing(own.copied().collect(), rows.view())
            })
        };
        let appraisal = self.guide().appraise(&parts(&learned), ledger);

        Some(self.guide_with(&parts(&items), appraisal.share?))
    }

    fn guide(&self) -> &Guide {
        self.tuned.as_ref().unwrap_or(&self.collection.guide)
    }

    fn guide_with(&self, parts: &[TunedRows], share: f32) -> Guide {
        let features = TunedFeatures { number: 0, share };
        let (embedding, view) = TunedView::widen(self.images.rows.view(), parts, features);
        let atlas = block_on(Atlas::build(embedding, &LocalSearcher, |_| {}));
        let atlas = atlas.with_closer_view(self.images.closer_view.clone());
        let mut guide = Guide::new(atlas.with_tuned_view(Some(view)));
        guide.add_meanings(&self.images.names.meanings);
        guide
    }
}
