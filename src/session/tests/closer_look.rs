//! SigLIP at work behind the person's back.

use super::host::{CLASSES, TestHost};
use crate::present::closer_look::Prospect;
use crate::project::ItemId;
use crate::session::Intent;
use crate::storage::MemoryStore;
use crate::storage::features::FeatureSource;
use crate::storage::library::CloserLook;
use crate::vision::Network;

const IMAGES: u32 = 150;

fn empty_project() -> TestHost {
    let mut host = TestHost::open(MemoryStore::default());
    host.send(Intent::SetFeatures(FeatureSource::Network(Network::MobileNet)));
    host
}

fn with_names() -> TestHost {
    let mut host = TestHost::with_images(IMAGES);
    let mut edit = host.session.log().edit();
    (0..CLASSES).for_each(|class| _ = edit.label(&class.to_string(), None).unwrap());
    host.send(Intent::Import(edit.finish()));
    host.settle();
    host
}

fn rightly_predicted(host: &TestHost) -> u32 {
    let (images, labeling) = (host.session.shown(), host.session.log().labeling());
    let is_right = |&item: &u32| {
        let prediction = images.predictions().get(ItemId(item), labeling);
        prediction
            .is_some_and(|it| labeling.labels().name(it.label) == (item % CLASSES).to_string())
    };
    (0..IMAGES).filter(is_right).count() as u32
}

#[test]
fn names_give_predictions_before_all_is_seen_and_never_labels() {
    let mut host = with_names();
    assert_eq!(rightly_predicted(&host), 0);
    host.send(Intent::LookCloser(CloserLook::On));
    host.run_until(|host| rightly_predicted(host) > IMAGES - 5);
    assert!(host.session.closer_rows() < IMAGES as usize && host.session.looking().is_some());

    host.run_until(|host| host.session.looking().is_none());
    assert_eq!((rightly_predicted(&host), host.session.shown().closer_rows()), (IMAGES, 150));
    host.settle();
    assert!(host.session.shown().page().unwrap().question().proposal.is_some());
    assert_eq!((host.session.shown().tally().labelled(), host.session.work()), (0, None));
}

#[test]
fn a_reload_loses_no_row_and_no_meaning() {
    let mut host = with_names();
    host.send(Intent::LookCloser(CloserLook::On));
    host.run_until(|host| host.session.closer_rows() > 60);
    let (done, mut host) = (host.session.closer_rows(), host.restart());
    assert!(host.session.looking().is_some());
    host.settle();
    assert_eq!(done + host.closer_passes, IMAGES as usize);

    let mut host = host.restart();
    assert_eq!((host.session.meanings().len(), host.session.looking()), (CLASSES as usize, None));
    host.settle();
    assert_eq!((rightly_predicted(&host), host.closer_passes), (IMAGES, 0));
}

#[test]
fn a_failed_download_says_so_and_can_be_tried_again() {
    let mut host = with_names();
    host.is_online = false;
    host.send(Intent::LookCloser(CloserLook::On));
    host.settle();
    assert!(host.session.closer_fault().is_some() && host.session.looking().is_none());
    assert!(host.name("0"));

    host.is_online = true;
    host.send(Intent::LookCloser(CloserLook::On));
    host.settle();
    assert_eq!((host.session.closer_fault(), host.session.shown().closer_rows()), (None, 150));
}

#[test]
fn a_pause_keeps_what_was_seen_in_use_and_turning_it_off_does_not() {
    let mut host = with_names();
    host.send(Intent::LookCloser(CloserLook::On));
    host.run_until(|host| host.session.closer_rows() == 24);
    for (wanted, in_use) in [(CloserLook::Paused, 24), (CloserLook::Off, 0), (CloserLook::On, 150)]
    {
        host.send(Intent::LookCloser(wanted));
        host.settle();
        assert_eq!((host.session.shown().closer_rows(), host.session.looking()), (in_use, None));
        assert_eq!(rightly_predicted(&host) > 0, in_use > 0);
    }
    assert_eq!(host.closer_passes, IMAGES as usize);
}

#[test]
fn it_starts_unasked_only_where_it_is_quick_and_downloads_nothing() {
    for (download_bytes, seconds_per_image, rows) in [(0, 0.3, 30), (1, 0.3, 0), (0, 20.0, 0)] {
        let mut host = empty_project();
        host.prospect =
            Some(Prospect { download_bytes, seconds_per_image, has_untried_gpu: false });
        host.drop_images(0..30);
        host.settle();
        assert_eq!(host.session.shown().closer_rows(), rows);
    }
}

#[test]
fn a_large_drop_ends_a_look_that_nobody_asked_for() {
    let mut host = empty_project();
    host.prospect =
        Some(Prospect { download_bytes: 0, seconds_per_image: 5.0, has_untried_gpu: false });
    for images in [0..30, 30..200] {
        host.drop_images(images);
        host.settle();
        assert_eq!((host.session.closer_rows(), host.session.looking()), (30, None));
    }
    assert!(host.session.can_look_closer());
}

#[test]
fn its_groupings_do_not_make_views_start_over() {
    let mut host = with_names();
    let version = host.session.shown().grouping_version();
    host.send(Intent::LookCloser(CloserLook::On));
    host.settle();
    assert_eq!(host.session.shown().grouping_version(), version);
}
