//! Migrations and backups, on what version 1 really stored: see `tests/stored/README.md`.

use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures::executor::block_on;
use serde_json::Value;

use crate::decode::archive;
use crate::project::{CollectionId, ItemKind};
use crate::storage::backup::{Backup, restore};
use crate::storage::features::FeatureSet;
use crate::storage::library::{Library, ProjectId, Summary};
use crate::storage::migration::{LayoutVersion, layout_version};
use crate::storage::project::{StoredProject, load};
use crate::storage::*;

const DATABASES: &str = include_str!("../../../tests/stored/version-1/databases.json");
const BACKUP: &[u8] = include_bytes!("../../../tests/stored/version-1/backup.coppice");

/// The project and the list of projects, in one store.
fn version_1() -> MemoryStore {
    let mut batch = Batch::default();
    for database in serde_json::from_str::<Vec<Value>>(DATABASES).unwrap() {
        for (store, records) in database["stores"].as_object().unwrap() {
            let records: Vec<((String, u32), String)> =
                serde_json::from_value(records.clone()).unwrap();
            for ((name, number), text) in records {
                let table =
                    serde_json::from_value((store[..1].to_uppercase() + &store[1..]).into())
                        .unwrap();
                batch.0.push((
                    SeriesId { table, name },
                    Write::Put(number, BASE64_STANDARD.decode(text).unwrap()),
                ));
            }
        }
    }
    let store = MemoryStore::default();
    block_on(store.write(batch)).unwrap();
    store
}

fn open(store: &MemoryStore) -> StoredProject {
    block_on(load(store)).unwrap().0
}

fn summary(store: &MemoryStore) -> Summary {
    block_on(Library(store.clone()).list()).unwrap().projects.remove(0)
}

fn restored(parts: Vec<Vec<u8>>) -> (MemoryStore, Summary) {
    let store = MemoryStore::default();
    let summary = block_on(restore(&store, ProjectId(1), parts.into_iter().map(Ok))).unwrap();
    (store, summary)
}

/// Compares all that cannot be made again, and the features in use.
fn assert_same_project(ours: &MemoryStore, theirs: &MemoryStore) {
    let [(a, a_arrivals), (b, b_arrivals)] =
        [ours, theirs].map(|store| block_on(load(store)).unwrap());
    assert_eq!(a.log.entries(), b.log.entries());
    assert!(a_arrivals.iter().map(Record::encode).eq(b_arrivals.iter().map(Record::encode)));
    assert_eq!(a.ensemble.unwrap().card, b.ensemble.unwrap().card);
    let layer = a.log.layer().unwrap();
    let regions = CollectionId::Regions(layer);
    assert_eq!(a.catalog.items(regions).to_block(), b.catalog.items(regions).to_block());
    for series in [series::previews().id, series::masks(layer).id, series::ensemble().id] {
        let [ours, theirs] =
            [ours, theirs].map(|store| block_on(store.read(&series, 0, 99)).unwrap());
        assert!(!ours.is_empty() && ours == theirs, "{series:?} differs");
    }
    for set in [FeatureSet::IMPORTED, FeatureSet::of(regions, crate::vision::Network::MobileNet)] {
        let [ours, theirs] = [ours, theirs]
            .map(|store| block_on(series::features(set).all(store)).unwrap().concat());
        assert!(!ours.is_empty() && ours == theirs, "{set:?} differs");
    }
}

#[test]
fn a_project_of_version_1_opens_with_every_part() {
    let store = version_1();
    let (project, summary) = (open(&store), summary(&store));
    assert_eq!(
        (project.catalog.len(), project.catalog.skipped().len(), project.imported_rows),
        (12, 1, 12)
    );
    assert!(project.log.next_to_redo().is_some() && project.log.labeling().removed().len() == 1);
    assert_eq!(project.log.strokes().values().flatten().count(), 1);
    let ensemble = project.ensemble.unwrap();
    assert_eq!((ensemble.card.example_count, ensemble.predictions.len()), (12, 12));
    assert!(summary.uses_imported_features && summary.shown == ItemKind::Region);

    let layer = project.log.layer().unwrap();
    for (image, mask) in
        project.catalog.ids().zip(block_on(series::masks(layer).all(&store)).unwrap())
    {
        let regions = project.catalog.items(CollectionId::Regions(layer)).in_image(image);
        assert_eq!(regions.len(), mask.open().unwrap().region_count() as usize);
    }
}

#[test]
fn a_full_disk_at_any_write_of_the_migration_loses_nothing() {
    let migrated = version_1();
    open(&migrated);
    for writes in 0.. {
        let store = version_1();
        store.limit_writes(Some(writes));
        let outcome = block_on(migrate(&store));
        store.limit_writes(None);
        open(&store);
        assert!(store == migrated);
        match outcome {
            Ok(()) => return assert!(writes > 0),
            Err(fault) => assert!(fault.to_string().contains("Nothing of it is lost")),
        }
    }
}

#[test]
fn a_later_layout_is_refused_and_left_untouched() {
    let (store, mut batch) = (version_1(), Batch::default());
    batch.put(&layout_version(), 0, &LayoutVersion(99));
    block_on(store.write(batch)).unwrap();
    let before = store.clone();
    assert_eq!(block_on(migrate(&store)), Err(StoredError::Newer.into()));
    assert!(store == before);
}

#[test]
fn a_backup_of_version_1_gives_the_project_that_stayed_in_its_browser() {
    let mut file = Cursor::new(BACKUP);
    let members = archive::list(&mut file).unwrap().members;
    let (store, summary) =
        restored(members.iter().map(|member| member.read(&mut file).unwrap()).collect());
    assert_same_project(&store, &version_1());
    assert_eq!(summary.name, "drawn");
}

#[test]
fn a_backup_holds_the_whole_project() {
    let (store, mut parts) = (version_1(), Vec::new());
    let (StoredProject { catalog, log, .. }, arrivals) = block_on(load(&store)).unwrap();
    let backup = Backup {
        summary: summary(&store),
        arrivals: &arrivals,
        catalog: &catalog,
        log: &log,
        closer_rows: Vec::new(),
        meanings: 0,
    };
    let keep = |part: &[u8], _| {
        parts.push(part.to_vec());
        Ok(())
    };
    block_on(backup.write(&store, keep)).unwrap();
    let (copy, summary) = restored(parts);
    assert_same_project(&copy, &store);
    assert_eq!(summary.networks, backup.summary.networks);
}
