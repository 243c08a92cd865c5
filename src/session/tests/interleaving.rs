//! Seeded visits in which a person, the workers and the disk each act at any moment.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::host::TestHost;
use crate::guide::Strategy;
use crate::project::{Change, CollectionId, ItemId, ItemKind};
use crate::session::{FilePurpose, Guidance, Intent};
use crate::storage::features::FeatureSource;
use crate::storage::library::CloserLook;
use crate::vision::Network;

const SEEDS: u64 = 60;
const MOVES: usize = 400;

fn act(host: &mut TestHost, random: &mut Pcg32) {
    let images = host.session.catalog().len() as u32;
    let intent = match random.random_range(0..43) {
        0..14 => {
            host.name(["ash", "elm", "oak"][random.random_range(0..3)]);
            return;
        }
        // Some of these images are in the project already.
        14..16 => return host.drop_images(images - 3..images + random.random_range(0..12)),
        16..19 => return host.cut(random.random_range(1..4)),
        19 => return host.offer(FilePurpose::ImportFeatures, 0..0),
        20..26 => Intent::Undo,
        26..29 => Intent::Redo,
        29..32 => Intent::Switch(ItemKind::ALL[random.random_range(0..2)]),
        32 => Intent::Regroup,
        33 => Intent::StopWork,
        34 => Intent::SetFeatures(FeatureSource::Network(
            [Network::MobileNet, Network::Dinov2][random.random_range(0..2)],
        )),
        35 => Intent::StartSpotCheck,
        36 => Intent::SetStrategy(Strategy::Guided),
        37 => Intent::WatchAccuracy(host.session.shown().id(), random.random()),
        38 => Intent::PrepareExport(CollectionId::Images),
        39..42 => Intent::LookCloser(
            [CloserLook::On, CloserLook::On, CloserLook::Paused, CloserLook::Off]
                [random.random_range(0..4)],
        ),
        _ => {
            let mut edit = host.session.log().edit();
            edit.push(Change::Remove {
                items: [ItemId(random.random_range(0..images))].into_iter().collect(),
            })
            .unwrap();
            Intent::Record(edit.finish())
        }
    };
    host.send(intent);
}

/// What must hold between any two events.
fn check_consistency(host: &TestHost) {
    let session = &host.session;
    for collection in session.collections() {
        let (items, labeling) =
            (session.catalog().items(collection.id()), collection.ledger().labeling());
        assert_eq!(labeling, collection.id().view_all(session.log()).labeling());
        assert!(labeling.labelled().all(|(item, _)| item.index() < items.len()));
        assert!(collection.grouped() <= items.len());
        assert!(
            collection
                .page()
                .iter()
                .flat_map(|page| page.question().shown())
                .all(|item| item.index() < items.len())
        );
    }
}

fn check_restart(before: &TestHost, after: &TestHost) {
    let (said, kept) = (before.session.log().entries(), after.session.log().entries());
    assert!(kept.len() >= before.promised, "an answer that was shown as saved is lost");
    assert_eq!(kept, &said[..kept.len()]);
    assert_eq!(after.session.catalog().len(), before.session.catalog().len());
    for id in after
        .session
        .log()
        .collections()
        .filter(|&id| before.session.log().collections().any(|it| it == id))
    {
        let [before, after] =
            [before, after].map(|host| host.session.catalog().items(id).to_block());
        assert_eq!(before, after);
    }
}

/// With room on the disk and time to work, all is saved and there is a question or a clear end.
fn check_recovery(mut host: TestHost) {
    host.disk.0.limit_writes(None);
    host.settle();
    host.send(Intent::Regroup);
    host.send(Intent::LookCloser(host.session.summary().closer_look));
    host.settle();
    let (session, shown) = (&host.session, host.session.shown());
    assert_eq!((session.work(), session.work_fault(), session.storage_fault()), (None, None, None));
    assert!(!session.has_unsaved_answers() && !session.is_behind(shown.id()));
    assert_eq!((session.looking(), session.closer_fault()), (None, None));
    assert!(shown.has_current_predictions());
    let expected = if shown.page().is_some() { Guidance::Asking } else { Guidance::Finished };
    assert_eq!(session.guidance(shown.id()), expected);
    assert_eq!(host.restart().session.summary().shown, session.summary().shown);
}

#[test]
fn nothing_that_was_shown_as_saved_is_lost_whatever_happens_in_between() {
    let (mut answers, mut restarts_with_unsaved) = (0, 0);
    for seed in 0..SEEDS {
        println!("seed {seed}");
        let (mut host, mut random) = (TestHost::with_images(20), Pcg32::seed_from_u64(seed));
        for _ in 0..MOVES {
            match random.random_range(0..100) {
                0..20 => act(&mut host, &mut random),
                20 => host.disk.0.limit_writes(Some(random.random_range(0..3))),
                21..26 => host.disk.0.limit_writes(None),
                26..28 => {
                    restarts_with_unsaved += usize::from(host.session.has_unsaved_answers());
                    let restarted = host.restart();
                    check_restart(&host, &restarted);
                    host = restarted;
                }
                _ if host.pending.is_empty() => {}
                _ => host.run(random.random_range(0..host.pending.len())),
            }
            check_consistency(&host);
        }
        answers += host.session.log().entries().len();
        check_recovery(host);
    }
    assert!(
        answers > 10 * SEEDS as usize && restarts_with_unsaved > 20,
        "the visits were too tame"
    );
}
