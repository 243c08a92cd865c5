use super::*;
use crate::decode::Charset;
use crate::formats::Role;
use crate::project::Outcome;

const FOLDERS: LabelOrigin = LabelOrigin::Folders(None);

/// One image in each of these folders.
fn filed(folders: &[&str]) -> Project {
    Project::new(&Vec::from_iter(folders.iter().map(|folder| format!("{folder}/a.jpg"))))
}

fn is_offered(project: &Project) -> bool {
    FOLDERS.is_promising(project.catalog.whole_images(), &project.ledger)
}

fn labels(project: &Project, choices: &ImportChoices) -> Vec<String> {
    project.fresh_with(&project.steer(&FOLDERS, choices).1.unwrap()).labels()
}

#[test]
fn folders_that_look_like_classes_are_offered() {
    let cases: [(&[&str], &[&str]); 16] = [
        (&["pets/cat", "pets/dog", "pets"], &["cat", "dog", ""]),
        (&["cat", "dog", "unsorted"], &["cat", "dog", ""]),
        (&["d/train/cat", "d/train/dog", "d/val/cat", "d/test"], &["cat", "dog", "cat", ""]),
        (&["d/seg_train/cat", "d/seg_train/dog", "d/seg_test/cat"], &["cat", "dog", "cat"]),
        (&["d/train/1", "d/train/2"], &["1", "2"]),
        (&["digits/0", "digits/1"], &["0", "1"]),
        (&["d/bus", "d/train"], &["bus", "train"]),
        (&["d/car/sedan", "d/car/suv", "d/bus"], &["car/sedan", "car/suv", "bus"]),
        (&["d/north/fox", "d/south/fox", "d/south/deer"], &["fox", "fox", "deer"]),
        (&["d/Cam 1/fox/2024-05-01", "d/Cam 2/deer"], &["fox", "deer"]),
        (&["d/raw", "d/cooked", "d/burnt"], &["raw", "cooked", "burnt"]),
        (
            &["d/2012 Tesla Model S", "d/747-400", "d/masks", "d/May"],
            &["2012 Tesla Model S", "747-400", "masks", "May"],
        ),
        (&["d/dog/other", "d/other"], &["dog/dog other", "other"]),
        (
            &["d/a/x", "d/a/y", "d/a/p", "d/b/x", "d/b/y", "d/b/q"],
            &["a/a x", "a/a y", "a/p", "b/b x", "b/b y", "b/q"],
        ),
        (&["d/cat/cat", "d/dog/dog"], &["cat", "dog"]),
        (
            &["d/apple/healthy", "d/apple/scab", "d/tomato/healthy", "d/tomato/blight"],
            &["apple/apple healthy", "apple/scab", "tomato/tomato healthy", "tomato/blight"],
        ),
    ];
    for (folders, expected) in cases {
        assert!(is_offered(&filed(folders)), "{folders:?}");
        assert_eq!(labels(&filed(folders), &ImportChoices::default()), expected);
    }
}

#[test]
fn folders_that_only_file_the_images_are_not() {
    let cases = [
        ["t/cat", "t/cat"],
        ["card/DCIM/100CANON", "card/DCIM/101_0503"],
        ["t/2024-05-01", "t/20240502 zoo"],
        ["t/2023/May", "t/2024/Jun 3"],
        ["t/cam01", "t/Site B"],
        ["t/day 1", "t/day 2"],
        ["t/01", "t/02"],
        ["t/train", "t/val"],
        ["t/images", "t/masks"],
        ["t/oak/DCIM/100RECNX", "t/creek/DCIM/100RECNX"],
    ];
    for folders in cases {
        assert!(!is_offered(&filed(&folders)), "{folders:?}");
    }
}

#[test]
fn the_sites_of_a_camera_survey_are_no_classes() {
    let timed = |paths: [&str; 4]| {
        let mut files = arrival(0, paths.into_iter().zip(0..));
        for (file, time) in files.files.iter_mut().zip(0..) {
            if let Outcome::Read(image) = &mut file.outcome {
                image.captured_s = Some(time);
            }
        }
        is_offered(&Project { catalog: Catalog::from_iter([files]), ..Project::default() })
    };
    assert!(!timed([
        "s/K7/IMG_0031.JPG",
        "s/K7/IMG_0090.JPG",
        "s/K9/IMG_0012.JPG",
        "s/K9/IMG_0055.JPG"
    ]));
    assert!(timed([
        "s/0/IMG_0031.JPG",
        "s/0/IMG_0090.JPG",
        "s/1/IMG_0012.JPG",
        "s/1/IMG_0055.JPG"
    ]));
    assert!(!timed(["s/oak/IMG_1.JPG", "s/oak/IMG_2.JPG", "s/pond/IMG_1.JPG", "s/pond/IMG_2.JPG"]));
    assert!(timed([
        "s/fox/IMG_31.JPG",
        "s/fox/IMG_90.JPG",
        "s/owl/IMG_12.JPG",
        "s/owl/IMG_55.JPG"
    ]));
}

#[test]
fn the_person_picks_levels_and_names() {
    assert_eq!(labels(&filed(&["d/1", "d/2", "d/3"]), &ImportChoices::default()), ["1", "2", "3"]);
    let (project, mut choices) = (
        filed(&["d/day 1/fox", "d/day 2/fox", "d/day 2/unsorted", "d/day 2/owl"]),
        ImportChoices::default(),
    );
    let grid = project.steer(&FOLDERS, &choices).0.grid;
    assert_eq!(labels(&project, &choices), ["fox", "fox", "", "owl"]);
    choices.set_name("unsorted", true);
    choices.set_name("owl", false);
    assert_eq!(labels(&project, &choices), ["fox", "fox", "unsorted", ""]);
    choices.set_role(&grid, 2, Role::Unused);
    assert_eq!(project.steer(&FOLDERS, &choices).1, Err(ImportError::NoLabelColumn));
    choices.set_role(&grid, 1, Role::Label);
    assert_eq!(labels(&project, &choices), ["day 1", "day 2", "day 2", "day 2"]);
}

#[test]
fn an_archives_names_can_be_read_in_another_encoding() {
    let [used, meant] = ["IBM437", "IBM852"].map(|name| Charset::named(name).unwrap());
    let garbled = format!("d/{}", used.decode(&meant.encode("żubr").unwrap()));
    let (project, mut choices) = (filed(&[&garbled, "d/lis"]), ImportChoices::default());
    choices.set_charset(meant);
    let import = project.steer(&LabelOrigin::Folders(Some(used)), &choices).1.unwrap();
    assert_eq!(project.fresh_with(&import).labels(), ["żubr", "lis"]);
}
