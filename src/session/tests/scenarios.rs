//! One story each, of a step that is taken before the last has finished.

use super::host::{CLASSES, TestHost};
use crate::interact::Command;
use crate::learn::Prediction;
use crate::learn::classifiers::Classifier;
use crate::project::{Change, CollectionId, ItemId, ItemKind, LabelId, Source};
use crate::session::{Effect, FilePurpose, Guidance, Intent, PageInput, Prompt, Stage};
use crate::storage::features::{FeatureSet, FeatureSource};
use crate::vision::Network;

const IMAGES: CollectionId = CollectionId::Images;

fn labelled(host: &TestHost) -> usize {
    host.session.shown().tally().labelled()
}

fn is_pending(host: &TestHost, test: fn(&Stage) -> bool) -> bool {
    host.pending.iter().any(|it| matches!(it, Effect::RunStage(stage) if test(stage)))
}

/// Gives the first images the label whose number `class` tells.
fn import(host: &mut TestHost, count: u32, class: fn(u32) -> u32) {
    let mut edit = host.session.log().edit();
    for number in 0..CLASSES {
        let label = edit.label(&number.to_string(), None).unwrap();
        let items = (0..count).filter(|&item| class(item) == number).map(ItemId).collect();
        edit.push(Change::Assign { items, label, source: Source::Imported }).unwrap();
    }
    host.send(Intent::Import(edit.finish()));
    host.settle();
}

#[test]
fn an_answer_counts_as_saved_only_once_a_write_has_succeeded() {
    let mut host = TestHost::with_images(30);
    host.disk.0.limit_writes(Some(0));
    assert!(host.name("oak"));
    host.run_until(|host| host.session.storage_fault().is_some());
    assert!(host.session.has_unsaved_answers());
    assert_eq!(labelled(&host.restart()), 0);

    host.disk.0.limit_writes(None);
    host.settle();
    assert_eq!(host.session.storage_fault(), None);
    assert!(labelled(&host) > 0 && labelled(&host.restart()) == labelled(&host));
}

#[test]
fn an_answer_given_while_labels_are_carried_over_reaches_the_new_regions() {
    let mut host = TestHost::with_images(30);
    host.cut(3);
    host.settle();
    host.cut(6);
    host.run_until(|host| is_pending(host, |stage| matches!(stage, Stage::CarryOver(_))));
    assert!(host.name("oak"));
    let before = labelled(&host);
    host.settle();
    assert_eq!(host.session.log().layer().unwrap().regions_per_image, 6);
    assert!(before > 0 && labelled(&host) == 2 * before);
}

#[test]
fn undoing_the_only_cut_goes_back_to_whole_images_and_redo_keeps_its_labels() {
    let mut host = TestHost::with_images(30);
    host.send(Intent::Switch(ItemKind::Region));
    assert_eq!(host.prompts, [Prompt::MakeItems(ItemKind::Region)]);
    host.cut(3);
    host.settle();
    host.name("oak");
    let regions = labelled(&host);
    host.send(Intent::Undo);
    host.send(Intent::Undo);
    host.settle();
    assert_eq!(host.session.shown().id(), IMAGES);

    let mut host = host.restart();
    for intent in [Intent::Redo, Intent::Redo, Intent::Switch(ItemKind::Region)] {
        host.send(intent);
    }
    assert!(regions > 0 && labelled(&host) == regions);
}

#[test]
fn what_was_read_before_a_stop_is_grouped() {
    let mut host = TestHost::with_images(10);
    host.drop_images(10..100);
    host.run_until(|host| host.session.catalog().len() > 20);
    host.send(Intent::StopWork);
    host.settle();
    let read = host.session.catalog().len();
    assert!(read < 100 && host.session.shown().grouped() == read);
    assert!(!host.restart().session.summary().reading);
}

#[test]
fn a_drop_that_a_kill_cut_short_is_remembered_and_grouped() {
    let mut host = TestHost::with_images(10);
    host.drop_images(10..100);
    host.run_until(|host| host.session.catalog().len() > 30);
    let mut host = host.restart();
    host.settle();
    assert!(host.session.summary().reading && !host.session.is_behind(IMAGES));
}

#[test]
fn a_stopped_first_grouping_can_be_taken_up_again() {
    let mut host = TestHost::open(Default::default());
    host.drop_images(0..30);
    host.run_until(|host| host.pending.iter().any(|it| matches!(it, Effect::Group(_))));
    host.send(Intent::StopWork);
    host.settle();
    assert_eq!(host.session.guidance(IMAGES), Guidance::Ungrouped);
    host.send(Intent::Regroup);
    host.settle();
    assert!(host.name("oak"));
}

#[test]
fn imported_features_are_whole_or_absent_after_a_kill_at_any_write() {
    let mut outcomes = Vec::new();
    for writes in 0..6 {
        let mut host = TestHost::with_images(150);
        host.disk.0.limit_writes(Some(writes));
        host.offer(FilePurpose::ImportFeatures, 0..0);
        host.run_until(|host| host.session.work().is_none());
        let mut host = host.restart();
        host.disk.0.limit_writes(None);
        host.settle();
        assert!([0, 150].contains(&host.session.imported_rows) && host.name("oak"));
        outcomes.push(host.session.has_imported_features(IMAGES));
    }
    assert!(outcomes.contains(&true) && outcomes.contains(&false));
}

#[test]
fn new_images_put_the_projects_own_features_back_in_use() {
    let mut host = TestHost::with_images(30);
    host.offer(FilePurpose::ImportFeatures, 0..0);
    host.settle();
    assert_eq!(host.session.features(IMAGES), FeatureSet::IMPORTED);
    host.drop_images(30..35);
    host.settle();
    assert_eq!(host.session.features(IMAGES), FeatureSet::of(IMAGES, Network::Gist));
    assert_eq!(host.session.images_without_imported_features(), 5);
    host.send(Intent::DropImportedFeatures);
    assert_eq!(host.session.images_without_imported_features(), 0);
}

#[test]
fn going_back_to_the_features_in_use_calls_off_a_change() {
    let mut host = TestHost::with_images(30);
    for network in [Network::Dinov2, Network::Gist] {
        host.send(Intent::SetFeatures(FeatureSource::Network(network)));
        assert_eq!(host.session.chosen_features(), FeatureSet::of(IMAGES, network));
    }
    host.settle();
    assert_eq!(host.session.features(IMAGES), FeatureSet::of(IMAGES, Network::Gist));
}

/// Labels that the features say nothing about, so that the quick classifier can only guess.
fn hidden_class(item: u32) -> u32 {
    item / CLASSES % CLASSES
}

fn with_knowing_ensemble() -> TestHost {
    let mut host = TestHost::with_images(90);
    import(&mut host, 60, hidden_class);
    host.ensemble_predicts =
        |item| Some(Prediction { label: LabelId(hidden_class(item.0)), confidence: 0.9 });
    host.send(Intent::Train);
    host
}

fn share_right(host: &TestHost) -> f64 {
    let shown = host.session.shown();
    let predicted =
        |item| shown.predictions().label_or_prediction(ItemId(item), shown.ledger().labeling());
    (60..90).filter(|&item| predicted(item) == Some(LabelId(hidden_class(item)))).count() as f64
        / 30.0
}

#[test]
fn a_better_ensemble_is_used_until_a_label_comes_that_it_has_not_learned() {
    let mut host = with_knowing_ensemble();
    host.settle();
    assert_eq!(
        (host.session.shown().best_classifier(), share_right(&host)),
        (Classifier::Ensemble, 1.0)
    );

    let mut edit = host.session.log().edit();
    let (label, items) = (edit.label("new", None).unwrap(), [ItemId(0)].into_iter().collect());
    edit.push(Change::Assign { items, label, source: Source::Seen }).unwrap();
    host.send(Intent::Record(edit.finish()));
    host.settle();
    assert!(
        host.session.shown().best_classifier() == Classifier::Quick && share_right(&host) < 0.7
    );

    host.send(Intent::Undo);
    host.settle();
    assert_eq!(share_right(&host), 1.0);
}

#[test]
fn a_worse_ensemble_is_not_used() {
    let mut host = TestHost::with_images(90);
    import(&mut host, 60, |item| item % CLASSES);
    host.ensemble_predicts = |_| Some(Prediction { label: LabelId(0), confidence: 1.0 });
    host.send(Intent::Train);
    host.settle();
    assert!(host.session.shown().trained(Classifier::Ensemble).is_some());
    assert_eq!(host.session.shown().best_classifier(), Classifier::Quick);
}

#[test]
fn a_stopped_training_leaves_no_ensemble() {
    let mut host = with_knowing_ensemble();
    assert!(host.session.training().is_some());
    host.send(Intent::StopTraining);
    host.settle();
    assert!(
        host.session.training().is_none()
            && host.session.shown().trained(Classifier::Ensemble).is_none()
    );
}

#[test]
fn a_spot_checks_report_holds_until_the_next_change() {
    let mut host = TestHost::with_images(90);
    import(&mut host, 30, |item| item % CLASSES);
    host.send(Intent::StartSpotCheck);
    for _ in 0..host.session.shown().spot_check_pages() {
        host.settle();
        assert!(host.send(Intent::Page(PageInput::Command { command: Command::Main, columns: 6 })));
    }
    host.settle();
    assert!(
        host.prompts == [Prompt::SpotReport]
            && host.session.shown().current_spot_report().is_some()
    );
    host.drop_images(90..91);
    host.settle();
    assert!(host.session.shown().current_spot_report().is_none());
}

#[test]
fn undoing_a_new_cut_takes_up_the_stored_atlas_of_the_old_one() {
    let mut host = TestHost::with_images(30);
    host.cut(3);
    host.settle();
    host.cut(6);
    host.run_until(|host| host.session.log().layer().unwrap().regions_per_image == 6);
    host.run_until(|host| !host.session.shown().is_reopening());
    host.send(Intent::Undo);
    host.run_until(|host| {
        assert!(!host.pending.iter().any(|it| matches!(it, Effect::Group(it) if it.count == 90)));
        host.pending.is_empty()
    });
    assert!(host.name("oak"));
}

#[test]
fn a_switch_during_a_drop_leaves_neither_collection_behind() {
    let mut host = TestHost::with_images(30);
    host.cut(3);
    host.settle();
    host.send(Intent::Switch(ItemKind::Image));
    host.drop_images(30..60);
    host.send(Intent::Switch(ItemKind::Region));
    host.settle();
    assert!(host.session.log().collections().all(|id| !host.session.is_behind(id)));
}

#[test]
fn each_collection_keeps_its_own_choice_of_features() {
    let mut host = TestHost::with_images(30);
    host.cut(3);
    host.settle();
    let dinov2 = FeatureSource::Network(Network::Dinov2);
    for kind in ItemKind::ALL {
        host.send(Intent::Switch(kind));
        host.send(Intent::SetFeatures(dinov2));
    }
    host.settle();
    assert!(host.session.log().collections().all(|id| host.session.features(id).source == dinov2));
}
