use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::*;
use crate::decode::{Format, Header, inspect};
use crate::formats::{
    Convention, ExportOptions, Forecast, GivenSplits, Layout, SetLayout, Split, SplitRule,
};
use crate::project::{ItemId, Outcome};
use crate::storage::Preview;

const FIFTH: ExportOptions =
    ExportOptions { split: SplitRule::ByImage(20), ..ExportOptions::EVERYTHING };

/// That of a file which is converted to JPEG.
fn gif() -> Header {
    inspect(&Preview::blank().0).unwrap()
}

fn lay_out(convention: Convention, project: &Project, options: ExportOptions) -> Layout {
    Layout::new(
        convention,
        &project.snapshot(),
        &GivenSplits::new(project.snapshot().images),
        options,
        &[],
        &ItemSet::new(),
    )
}

fn paths(layout: &mut Layout) -> Vec<String> {
    (0..layout.originals().len()).map(|index| layout.place(index, &gif()).path).collect()
}

/// The other files of a set whose images are placed, as text.
fn listings(mut layout: Layout) -> BTreeMap<String, String> {
    layout.finish().into_iter().map(|it| (it.path, String::from_utf8(it.bytes).unwrap())).collect()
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
        counts.entry(original.label).or_default()
            [usize::from(original.split == Split::Validation)] += 1;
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
        paths(&mut lay_out(Convention::ClassFolders, &project, ExportOptions::default())),
        expected
    );
}

#[test]
fn the_plan_and_the_manifest_say_what_is_converted_and_what_is_a_preview() {
    let mut project = Project::new(&["$a.gif", "lost.jpg", "unchecked.jpg"]);
    project.assign("cat", Source::Seen, 0..2);
    project.assign("cat", Source::Inherited, [2]);
    let plan = |options| {
        Layout::new(
            Convention::HuggingFace,
            &project.snapshot(),
            &GivenSplits::new(project.snapshot().images),
            options,
            &[],
            &items([1]),
        )
    };
    assert_eq!(plan(ExportOptions::default()).forecast().missing, 1);
    let mut untouched = plan(ExportOptions { keeps_bytes: true, ..ExportOptions::default() });
    assert_eq!(untouched.place(0, &gif()).path, "train/_a.gif");

    let mut layout = plan(ExportOptions { previews_will_do: true, ..ExportOptions::default() });
    let Forecast { missing, previews, labelled, .. } = *layout.forecast();
    assert_eq!([missing, previews, labelled], [0, 1, 2]);
    assert_eq!(layout.place(0, &gif()).conversion, Some(Format::Jpeg));
    assert_eq!(paths(&mut layout), ["train/_a.jpg", "train/lost.jpg"]);
    let files = listings(layout);
    let line =
        |name| format!("{{\"file_name\":\"{name}\",\"label\":\"cat\",\"source\":\"seen\"}}\n");
    assert_eq!(files["train/metadata.jsonl"], line("_a.jpg") + &line("lost.jpg"));
    assert!(files["README.md"].contains("names: [\"cat\"]"));
    let contents = files["manifest.csv"].lines().filter_map(|row| row.rsplit(',').next());
    assert_eq!(Vec::from_iter(contents), ["content", "converted", "preview"]);
    let import = project.read("manifest.csv", &files["manifest.csv"]);
    assert_eq!(project.fresh_with(&import).labels(), ["cat", "cat", ""]);
}

#[test]
fn a_split_that_came_with_the_folders_is_kept_and_holds_out_only_checked_labels() {
    let mut project =
        Project::new(&["d/train/a", "d/train/b", "d/valid/c", "d/valid/d", "d/test/e", "d/f"]);
    project.assign("cat", Source::Imported, [0, 2, 4]);
    project.assign("dog", Source::Accepted, [1, 3, 5]);
    let plan = |split| {
        lay_out(
            Convention::ClassFolders,
            &project,
            ExportOptions { split, ..ExportOptions::default() },
        )
    };
    let mut layout = plan(SplitRule::default());
    let expected = ["train/dog/f", "test/cat/e", "train/cat/a", "train/dog/b", "val/cat/c"];
    assert_eq!(paths(&mut layout), expected.map(|path| format!("{path}.jpg")));
    assert_eq!(layout.forecast().unchecked, 1);
    let files = listings(layout);
    assert_eq!(
        Vec::from_iter(files.keys()),
        ["manifest.csv", "test/dog/empty.txt", "val/dog/empty.txt"]
    );
    assert!(
        files["manifest.csv"]
            .lines()
            .any(|row| row.starts_with(",d/valid/d,") && row.contains("left out"))
    );
    assert_eq!(plan(SplitRule::ByImage(30)).forecast().files[&Split::Test], 1);
    assert_eq!(plan(SplitRule::None).forecast().files, [(Split::Train, 6)].into());
}

#[test]
fn a_split_by_folder_keeps_each_site_on_one_side() {
    let path = |number: u32| {
        format!("s/site {}/{}/{number}.jpg", number / 10, ["fox", "owl"][number as usize % 2])
    };
    let mut project = Project::new(&Vec::from_iter((0..50).map(path)));
    project.assign("fox", Source::Seen, (0..50).step_by(2));
    project.assign("owl", Source::Seen, (1..50).step_by(2));
    let layout = lay_out(
        Convention::ClassFolders,
        &project,
        ExportOptions { split: SplitRule::ByFolder(20), ..FIFTH },
    );
    assert_eq!(counts(&layout), [[20, 5], [20, 5]]);
    let held_out = layout.originals().iter().filter(|it| it.split == Split::Validation);
    assert_eq!(BTreeSet::from_iter(held_out.map(|it| it.item.0 / 10)).len(), 1);
}

#[test]
fn each_class_gives_its_share_and_one_burst_cannot() {
    let project =
        timed(&[&[(0, None); 50][..], &[(1, None); 2], &[(2, Some(5)), (2, Some(7))]].concat());
    let folders = lay_out(Convention::ClassFolders, &project, FIFTH);
    assert_eq!(counts(&folders), [[40, 10], [1, 1]]);
    assert_eq!(
        (&folders.forecast().too_small[..], folders.forecast().too_small_files),
        (&[LabelId(2)][..], 2)
    );
    assert_eq!(
        counts(&lay_out(Convention::HuggingFace, &project, FIFTH)),
        [[40, 10], [1, 1], [2, 0]]
    );
}

#[test]
fn a_stopped_clock_makes_no_burst() {
    let project = timed(&[(0, Some(0)); 200]);
    assert_eq!(counts(&lay_out(Convention::ClassFolders, &project, FIFTH)), [[160, 40]]);
}

proptest! {
    #[test]
    fn kin_stay_together_and_every_class_is_in_every_split(
        images in prop::collection::vec((0..4_u8, prop::option::of(0..600_i64)), 8..60),
        pairs in prop::collection::vec([0..8_u32, 0..8], 0..4),
        unchecked in 0..8_u32,
    ) {
        let near: Vec<Vec<ItemId>> = pairs.iter().map(|pair| pair.map(ItemId).to_vec()).collect();
        let mut project = timed(&images);
        project.ledger.record(0, Action::Do(Change::Unlabel { items: items(0..unchecked) }.into()));
        project.assign("guess", Source::Accepted, 0..unchecked);
        let mut layout = Layout::new(Convention::ClassFolders, &project.snapshot(), &GivenSplits::new(project.snapshot().images), FIFTH, &near, &ItemSet::new());
        let Forecast { labelled, unchecked: held_back, too_small_files, .. } = *layout.forecast();
        prop_assert_eq!((labelled, labelled + held_back + too_small_files), (layout.originals().len(), images.len()));
        let is_split = counts(&layout).iter().any(|count| count[1] > 0);
        prop_assert!(!is_split || counts(&layout).iter().all(|count| count[0] > 0 && count[1] > 0));
        for a in layout.originals() {
            prop_assert!(a.split == Split::Train || a.item.0 >= unchecked);
            for b in layout.originals().iter().filter(|b| b.split != a.split) {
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
        let layout = lay_out(Convention::ClassFolders, &project, selection);
        let name = |label| project.snapshot().name(label).to_owned();
        layout.originals().iter().map(|original| name(original.label)).collect()
    };
    assert_eq!(classes(None), ["sedan", "horse"]);
    assert_eq!(classes(Some(2)), ["car", "horse"]);
    assert_eq!(classes(Some(1)), ["vehicle", "horse"]);
}
