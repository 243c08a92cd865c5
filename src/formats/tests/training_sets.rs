use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::*;
use crate::formats::Convention;
use crate::formats::{ExportOptions, Layout};
use crate::project::{ItemId, Outcome};

const JPEG: &[u8] = b"\xff\xd8\xff\xe0";
const FIFTH: ExportOptions =
    ExportOptions { inherited: false, predictions: false, validation_share: 0.2, levels: None };

fn paths(layout: &mut Layout) -> Vec<String> {
    (0..layout.originals().len()).map(|index| layout.place(index, JPEG).path).collect()
}

/// One image for each class number and capture time.
fn timed(images: &[(u8, Option<i64>)]) -> Project {
    let mut files = arrival(0, (0..images.len() as u32).map(|content| ("a.jpg", content)));
    for (file, &(_, captured_s)) in files.files.iter_mut().zip(images) {
        if let Outcome::Read(image) = &mut file.outcome {
            image.captured_s = captured_s;
        }
    }
    let mut project = Project { catalog: Catalog::from_iter([files]), ..Project::default() };
    for (&(class, _), item) in images.iter().zip(0..) {
        project.assign(&class.to_string(), Source::Seen, [item]);
    }
    project
}

/// How many files each class has for training and for validation.
fn counts(layout: &Layout) -> Vec<[usize; 2]> {
    let mut counts: BTreeMap<LabelId, [usize; 2]> = BTreeMap::new();
    for original in layout.originals() {
        counts.entry(original.label).or_default()[usize::from(original.is_validation)] += 1;
    }
    counts.into_values().collect()
}

#[test]
fn names_are_safe_and_distinct_on_every_system() {
    let mut project = Project::new(&[
        "1/a.jpg",
        "2/A.png",
        "3/a-2",
        "4/nul.jpg",
        "5/.b?.jpg",
        "6/c.jpg",
        "7/c.jpg",
    ]);
    project.assign("../x", Source::Seen, 0..3);
    project.assign("CON", Source::Seen, [3]);
    project.assign("a/b", Source::Seen, [4]);
    project.assign("A:b.", Source::Seen, [5]);
    project.assign(&"é".repeat(200), Source::Seen, [6]);
    let long = format!("train/{}/c.jpg", "é".repeat(40));
    let expected = [
        "train/_x/a.jpg",
        "train/_x/A-2.jpg",
        "train/_x/a-2-2.jpg",
        "train/_CON/_nul.jpg",
        "train/a_b/b_.jpg",
        "train/A_b-2/c.jpg",
        &long,
    ];
    assert_eq!(
        paths(&mut Layout::new(
            Convention::ClassFolders,
            &project.snapshot(),
            ExportOptions::default(),
            &[]
        )),
        expected
    );
}

#[test]
fn endings_follow_the_bytes_and_only_placed_files_are_listed() {
    let mut project = Project::new(&["a.jpg", "b.gif", "lost.jpg", "unchecked.jpg"]);
    project.assign("cat", Source::Seen, 0..3);
    project.assign("cat", Source::Inherited, [3]);
    let mut layout =
        Layout::new(Convention::HuggingFace, &project.snapshot(), ExportOptions::default(), &[]);
    assert_eq!(layout.originals().len(), 3);
    let placed = [layout.place(0, b"\x89PNG\r\n\x1a\n"), layout.place(1, b"GIF89a")];
    let placed = placed.map(|placement| (placement.path, placement.convert_to_jpeg));
    assert_eq!(placed, [("train/a.png".into(), false), ("train/b.jpg".into(), true)]);

    let [metadata, manifest] = &layout.finish()[..] else { panic!("two files list the images") };
    assert_eq!((&*metadata.path, &*manifest.path), ("train/metadata.jsonl", "manifest.csv"));
    let line =
        |name| format!("{{\"file_name\":\"{name}\",\"label\":\"cat\",\"source\":\"seen\"}}\n");
    assert_eq!(metadata.bytes, (line("a.png") + &line("b.jpg")).as_bytes());
    let import = project.read("manifest.csv", &manifest.bytes);
    assert_eq!(project.fresh_with(&import).labels(), ["cat", "cat", "", ""]);
}

#[test]
fn each_class_gives_its_share_and_one_burst_cannot() {
    let project =
        timed(&[&[(0, None); 50][..], &[(1, None); 2], &[(2, Some(5)), (2, Some(7))]].concat());
    let folders = Layout::new(Convention::ClassFolders, &project.snapshot(), FIFTH, &[]);
    assert_eq!(counts(&folders), [[40, 10], [1, 1]]);
    assert_eq!(folders.too_small_to_split(), [LabelId(2)]);
    assert_eq!(
        counts(&Layout::new(Convention::HuggingFace, &project.snapshot(), FIFTH, &[])),
        [[40, 10], [1, 1], [2, 0]]
    );
}

#[test]
fn a_stopped_clock_makes_no_burst() {
    let project = timed(&[(0, Some(0)); 200]);
    assert_eq!(
        counts(&Layout::new(Convention::ClassFolders, &project.snapshot(), FIFTH, &[])),
        [[160, 40]]
    );
}

proptest! {
    #[test]
    fn kin_stay_together_and_every_class_is_in_every_split(
        images in prop::collection::vec((0..4_u8, prop::option::of(0..600_i64)), 8..60),
        pairs in prop::collection::vec([0..8_u32, 0..8], 0..4),
    ) {
        let near: Vec<Vec<ItemId>> = pairs.iter().map(|pair| pair.map(ItemId).to_vec()).collect();
        let mut layout = Layout::new(Convention::ClassFolders, &timed(&images).snapshot(), FIFTH, &near);
        let is_split = counts(&layout).iter().any(|count| count[1] > 0);
        prop_assert!(!is_split || counts(&layout).iter().all(|count| count[0] > 0 && count[1] > 0));
        for a in layout.originals() {
            for b in layout.originals().iter().filter(|b| b.is_validation != a.is_validation) {
                let times = images[a.item.index()].1.zip(images[b.item.index()].1);
                prop_assert!(times.is_none_or(|(a, b)| a.abs_diff(b) > 10));
                prop_assert!(!near.contains(&vec![a.item, b.item]));
            }
        }
        let paths = paths(&mut layout);
        prop_assert_eq!(paths.iter().collect::<BTreeSet<_>>().len(), paths.len());
    }
}

#[test]
fn a_cut_of_the_tree_writes_ancestors_for_deeper_labels() {
    let mut project = Project::new(&["a.jpg", "b.jpg"]);
    project.assign("vehicle > car > sedan", Source::Seen, [0]);
    project.assign("horse", Source::Seen, [1]);
    let classes = |levels| -> Vec<String> {
        let selection = ExportOptions { levels, ..ExportOptions::default() };
        let layout = Layout::new(Convention::ClassFolders, &project.snapshot(), selection, &[]);
        let name = |label| project.snapshot().name(label).to_owned();
        layout.originals().iter().map(|original| name(original.label)).collect()
    };
    assert_eq!(classes(None), ["sedan", "horse"]);
    assert_eq!(classes(Some(2)), ["car", "horse"]);
    assert_eq!(classes(Some(1)), ["vehicle", "horse"]);
}
