use super::*;
use crate::formats::ImportError;

fn trip() -> Project {
    Project::new(&["trip/day 1/a.jpg", "trip/day 1/é.JPG", "trip/day 2/a.jpg"])
}

fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> ImportError {
    Import::from_file(name, bytes.as_ref(), trip().catalog.whole_images()).unwrap_err()
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = "path,label\ntrip/day 1/a.jpg,red fox\ntrip/day 1/é.JPG,deer\n";
    let texts = [
        clean.replace(',', ";"),
        clean.replace(',', "\t"),
        clean.replace(',', " , "),
        clean.replace('\n', "\r\n\r\n,\r\n"),
        clean.replace('\n', "\r"),
        clean.replace("path,label", "\u{feff}File Name,CLASS"),
        clean.replace("path,label", "Datei,Art"),
        clean.replace("path,label\n", ""),
        clean.replace('/', "\\"),
        clean.replace('é', "e\u{301}"),
        clean.replace("trip/", ""),
        clean.replace("trip/", "D:\\photos\\trip\\"),
        clean.replace("trip/day 1", "https://example.org/trip/day%201"),
        clean.replace("JPG", "jpg"),
        clean.replace(".JPG", "").replace(".jpg", ""),
        clean.replace("deer", " \"deer\""),
        format!("Survey, spring\n\n{clean}trip/day 2/a.jpg,NA\n"),
        format!("sep=,\n{clean}{clean}"),
        "id,species,file,note\n1,red fox,day 1/a.jpg,\"a;b\nc\"\n2,deer,é.JPG".to_owned(),
        "File;RelativePath;Species\na.jpg;day 1;red fox\né.JPG;day 1;deer".to_owned(),
    ];
    let utf_16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let project = trip();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf_16]) {
        let text = String::from_utf8_lossy(&bytes);
        let import = project.read("labels.csv", &bytes);
        assert_eq!(project.fresh_with(&import).labels(), ["red fox", "deer", ""], "{text}");
        assert_eq!(import, project.read("labels.csv", clean), "{text}");
    }
}

#[test]
fn doubtful_rows_are_reported_and_not_guessed() {
    let project = trip();
    let import = project.read("a.csv", "a.jpg,fox\nday 3/a.jpg,fox\né.JPG,fox\nday 1/é.JPG,deer");
    let preview = import.preview(&project.ledger);
    assert_eq!(preview.ambiguous_examples[0].candidates, ["trip/day 1/a.jpg", "trip/day 2/a.jpg"]);
    assert_eq!(preview.unmatched_examples, ["day 3/a.jpg"]);
    assert_eq!(preview.contradictions[0].labels, ["fox", "deer"]);
    assert_eq!(preview.newly_labelled, 0);
}

#[test]
fn the_closest_path_wins() {
    let project = Project::new(&["t/a.jpg", "t/old/a.jpg", "t/b.jpg", "t/B.jpg"]);
    let import = project.read("a.txt", "a.jpg 0\nB.jpg 1\n");
    assert_eq!(project.fresh_with(&import).labels(), ["0", "", "", "1"]);
}

#[test]
fn a_file_that_would_be_misread_names_the_cause() {
    assert_eq!(refusal("a.csv", " \n"), ImportError::Empty);
    assert_eq!(refusal("a.xlsx", "PK\x03\x04"), ImportError::Workbook);
    assert_eq!(refusal("a.csv", b"path,label\n\xe9.JPG,a"), ImportError::NotUtf8 { line: 2 });
    assert_eq!(refusal("a.txt", "a.jpg\nb.jpg"), ImportError::NoLabelColumn);
    assert_eq!(refusal("a.csv", "x,y\n1,2"), ImportError::NoPathColumn);
    let unclear = ImportError::UnclearLabelColumn("“kind”, “age”".into());
    assert_eq!(refusal("a.csv", "path,kind,age\na.jpg,fox,2"), unclear);
    let extra = ImportError::ExtraCells { line: 3, delimiter: ',' };
    assert_eq!(refusal("a.csv", "path,label\r\n\r\na.jpg,fox, red"), extra);
    assert_eq!(
        refusal("a.csv", "path,label\na.jpg,\"fox\nb.jpg,deer"),
        ImportError::OpenQuote { line: 2 }
    );
    assert_eq!(refusal("a.csv", "path,label\n\"a.jpg,fox\n"), ImportError::OpenQuote { line: 2 });
    assert_eq!(refusal("a", r#"{"format":"coppice-labels","version":2}"#), ImportError::Newer);
    assert_eq!(refusal("a.json", r#"{"images":[]}"#), ImportError::ForeignJson);
    assert!(matches!(refusal("a.json", r#"{"format":"copp"#), ImportError::DamagedJson(_)));
}

#[test]
fn class_names_come_as_a_list_or_a_tree() {
    let tree = |import: Import| trip().fresh_with(&import).tree();
    for text in
        ["red fox\n\ndeer\r\nDeer", "red fox, deer", "['red fox', 'deer']", "1. red fox\n2. deer"]
    {
        assert_eq!(tree(Import::from_names(text).unwrap()), ["red fox", "deer"], "{text}");
    }
    assert_eq!(tree(trip().read("a.csv", "Class\n\"fox, red\"\ndeer")), ["fox, red", "deer"]);
    for text in ["a\n  b\n    c\n  d\ne", "- a\n\t- b\n\t\t- c\n\t- d\n- e", "a > b > c\na > d\ne"]
    {
        assert_eq!(tree(trip().read("a.txt", text)), ["a", "a/b", "a/b/c", "a/d", "e"], "{text}");
    }
    let twice = Import::from_names("a\n  x\nb\n  x").unwrap_err();
    assert_eq!(twice.to_string(), "Line 4: “x” is already inside “a”.");
}

/// The labels that one image in each of these folders is offered.
fn offered(folders: &[&str]) -> Option<Vec<String>> {
    let project =
        Project::new(&folders.iter().map(|folder| format!("{folder}/a.jpg")).collect::<Vec<_>>());
    Import::from_folders(project.catalog.whole_images())
        .map(|import| project.fresh_with(&import).labels())
}

#[test]
fn folders_that_look_like_classes_are_offered() {
    let cases: [(&[&str], &[&str]); 9] = [
        (&["pets/cat", "pets/dog", "pets"], &["cat", "dog", ""]),
        (&["cat", "dog", "unsorted"], &["cat", "dog", ""]),
        (&["d/train/cat", "d/train/dog", "d/val/cat", "d/test"], &["cat", "dog", "cat", ""]),
        (&["d/train/1", "d/train/2"], &["1", "2"]),
        (&["digits/0", "digits/1"], &["0", "1"]),
        (&["d/bus", "d/train"], &["bus", "train"]),
        (&["d/car/sedan", "d/car/suv", "d/bus"], &["car/sedan", "car/suv", "bus"]),
        (&["d/north/fox", "d/south/fox", "d/south/deer"], &["fox", "fox", "deer"]),
        (&["d/Cam 1/fox/2024-05-01", "d/Cam 2/deer"], &["fox", "deer"]),
    ];
    for (folders, labels) in cases {
        assert_eq!(offered(folders).unwrap_or_default(), labels, "{folders:?}");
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
    ];
    for folders in cases {
        assert_eq!(offered(&folders), None, "{folders:?}");
    }
}
