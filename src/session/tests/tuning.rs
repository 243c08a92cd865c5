//! Tuning behind the person's back, and the work that it makes way for.

use super::host::{TestHost, row};
use crate::fault::Result;
use crate::present::tuning::TuningStatus;
use crate::project::{Change, CollectionId, ItemId, Source};
use crate::session::*;
use crate::storage::sorting::Sorting;
use crate::storage::tuning::{self, Tuning};
use crate::storage::{Batch, Store, series};

const IMAGES: u32 = 500;
/// The untuned features tell only three classes apart, and the tuned ones these.
const CLASSES: u32 = 6;

impl TestHost {
    /// Each call takes one step of the task.
    pub(super) async fn tune(
        &mut self,
        id: CollectionId,
        task: TuningTask,
    ) -> Result<TuningReport> {
        let store = self.disk.0.clone();
        let last = tuning::load(&store, id).await?;
        let batch = match (task, last) {
            (TuningTask::Learn(milestone, _), last) => {
                self.tunings += 1;
                self.send(Report::Tuning(TuningReport::Replacing));
                let number = last.map_or(0, |last| last.0.number + 1);
                tuning::replace(
                    id,
                    &Tuning { number, milestone, has_networks: true, verdict: None },
                    None,
                )
            }
            (_, Some((_, rows))) if rows < self.session.subject_size() => {
                let items = (rows as u32..self.session.subject_size() as u32).take(100);
                let block = items.map(|it| (ItemId(it), row(!it, it % CLASSES))).collect();
                series::tuned_features(id)[0].append(rows, block)
            }
            (TuningTask::Describe(rivals), last) => {
                let guide = &self.guides[&id];
                let appraisal = guide.appraise(
                    &tuning::reduced(&store, id).await?,
                    self.session.collection(id).ledger(),
                );
                let judged = Tuning { verdict: Some((rivals, appraisal)), ..last.unwrap().0 };
                Batch::putting(&series::tuning(id), 0, &judged)
            }
        };
        self.disk.0.write(batch).await?;
        let (tuning, rows) = tuning::load(&self.disk.0, id).await?.unwrap();
        self.send(Report::Tuning(TuningReport::Stored(tuning, rows)));
        Ok(TuningReport::Ended(Ok(())))
    }

    fn import(&mut self, items: std::ops::Range<u32>, class: fn(u32) -> u32) {
        let mut edit = self.session.log().edit();
        for item in items {
            let label = edit.label(&class(item).to_string(), None).unwrap();
            let items = [ItemId(item)].into_iter().collect();
            edit.push(Change::Assign { items, label, source: Source::Imported }).unwrap();
        }
        self.send(Intent::Import(edit.finish()));
    }

    fn tuning_in_use(&self) -> Option<u32> {
        self.session.shown().tuning()
    }

    fn is_tuning(&self) -> bool {
        self.pending.iter().any(|it| matches!(it, Effect::Tune(..)))
    }
}

fn with_labels() -> TestHost {
    let mut host = TestHost::with_images(IMAGES);
    host.import(0..320, |item| item % CLASSES);
    host
}

fn wrongly_predicted(host: &TestHost) -> usize {
    let (images, labeling) = (host.session.shown(), host.session.log().labeling());
    let name = |item| {
        Some(labeling.labels().name(images.predictions().get(ItemId(item), labeling)?.label))
    };
    (0..IMAGES)
        .filter(|&item| name(item).is_some_and(|it| it != (item % CLASSES).to_string()))
        .count()
}

#[test]
fn it_starts_by_itself_with_enough_labels_and_again_as_they_grow() {
    let mut host = TestHost::with_images(IMAGES);
    host.import(0..199, |item| item % CLASSES);
    host.settle();
    assert_eq!(host.session.tuning_status(), TuningStatus::Waiting { next: 200 });
    assert!(wrongly_predicted(&host) > 50);

    host.import(199..320, |item| item % CLASSES);
    host.run_until(|host| host.session.looking().is_none());
    assert_eq!(host.tuning_in_use(), Some(0));
    host.settle();
    assert_eq!((wrongly_predicted(&host), host.tunings), (0, 1));

    host.import(320..450, |item| item % CLASSES);
    host.run_until(|host| host.tuning_in_use() != Some(0));
    assert_eq!((host.tuning_in_use(), host.tunings), (Some(1), 2));
}

#[test]
fn features_that_do_no_better_are_not_used() {
    let mut host = TestHost::with_images(IMAGES);
    host.import(0..400, |item| item * item / 11 % 5);
    host.settle();
    assert_eq!((host.tuning_in_use(), host.tunings, host.session.looking()), (None, 1, None));
    assert!(host.session.tuning_status().text(500).starts_with("Not in use"));
}

#[test]
fn labels_that_are_replaced_take_their_tuning_with_them() {
    let mut host = with_labels();
    host.settle();
    host.send(Intent::Undo);
    host.settle();
    assert_eq!((host.tuning_in_use(), host.tunings), (None, 1));
    host.import(0..320, |item| (item + 1) % CLASSES);
    host.send(Intent::Undo);
    assert!(!host.is_tuning());
    host.import(100..420, |item| item / 2 % 3 + item % 2 * 3);
    host.settle();
    assert_eq!((host.tuning_in_use(), host.tunings), (Some(1), 2));
}

#[test]
fn a_reload_or_a_stop_at_any_step_repeats_no_training_that_was_stored() {
    for steps in 0..40 {
        let mut host = with_labels();
        (0..steps).for_each(|_| _ = (!host.pending.is_empty()).then(|| host.run(0)));
        host.send(Intent::Tune(false));
        assert!(!host.is_tuning() && host.session.looking().is_none());
        host.settle();
        let (earlier, mut host) = (host.tunings, host.restart());
        host.settle();
        assert_eq!(host.tunings, 0);
        host.send(Intent::Tune(true));
        host.settle();
        assert_eq!((host.tuning_in_use(), earlier + host.tunings), (Some(0), 1));
    }
}

#[test]
fn new_images_get_tuned_features_with_no_new_training() {
    let mut host = with_labels();
    host.settle();
    host.drop_images(IMAGES..IMAGES + 30);
    host.settle();
    assert_eq!(
        (host.tuning_in_use(), host.tunings, host.session.shown().grouped()),
        (Some(0), 1, 530)
    );
}

#[test]
fn it_makes_way_for_the_model_and_for_sorting() {
    let starts = [Intent::TrainModel, Intent::Sort(FilesId(0), "cards".into())];
    for (start, stop) in starts.into_iter().zip([Intent::StopModel, Intent::StopSorting]) {
        let mut host = with_labels();
        assert!(host.is_tuning());
        host.send(start);
        assert!(!host.is_tuning());
        host.send(stop);
        assert!(host.is_tuning());
    }
}

#[test]
fn a_drop_of_another_folder_never_ends_a_sorting() {
    let mut host = TestHost::with_images(9);
    let stored = Sorting { name: "cards".into(), files: 70, ..Sorting::default() };
    host.send(Report::Sorting(SortingReport::Stored(stored)));
    for (name, is_taken) in [("other", false), ("cards", true)] {
        host.send(Intent::Sort(FilesId(0), name.into()));
        assert_eq!(host.session.is_sorting(), is_taken);
        assert_eq!(host.session.sorting_fault().is_none(), is_taken);
    }
    assert_eq!(host.session.sorting().unwrap().files, 70);
}
