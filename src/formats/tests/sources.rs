use super::*;
use crate::decode::Charset;
use crate::formats::{PassedOver, Role};

fn trip() -> Project {
    Project::new(&["trip/day 1/a.jpg", "trip/day 1/é.JPG", "trip/day 2/a.jpg"])
}

fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> ImportError {
    trip().try_read(name, bytes).unwrap_err()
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
        assert_eq!(import.preview(&project.ledger).unmatched, 0, "{text}");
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
    assert_eq!(refusal("a.csv", b"path,label\n\0.JPG,a"), ImportError::WrongCharset { line: 2 });
    assert_eq!(refusal("a.txt", "a.jpg\nb.jpg"), ImportError::OnlyPaths);
    assert_eq!(refusal("a.csv", "x,y\n1,2"), ImportError::NoPathColumn);
    assert_eq!(refusal("a.csv", "path,kind,age\na.jpg,fox,2"), ImportError::NoLabelColumn);
    let two_stray_quotes =
        "path,label,note\na.jpg,fox,\"big\nb.jpg,owl,\nc.jpg,owl,\"ok\"\nd.jpg,owl,";
    assert_eq!(refusal("a.csv", two_stray_quotes), ImportError::OpenQuote { line: 2 });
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

fn card() -> Project {
    Project::new(&[
        "card/east/IMG_1.jpg",
        "card/east/IMG_2.jpg",
        "card/east/IMG_3.jpg",
        "card/east/IMG_4.jpg",
    ])
}

/// A table with a row for each image of the card. `#` stands for its number and `@` for its label.
fn table(headings: &str, row: &str) -> String {
    let labels = ["red fox", "owl", "red fox", "owl"].into_iter().zip(1..);
    let rows = labels
        .map(|(label, number)| row.replace('#', &number.to_string()).replace('@', label) + "\n");
    rows.fold(format!("{headings}\n"), |text, row| text + &row)
}

#[test]
fn other_tools_tables_are_read_by_default() {
    let others: String = (100..300).map(|number| format!("\nIMG_{number},owl")).collect();
    let texts = [
        table("", "IMG_# @"),
        table("", "east/IMG_#.jpg @"),
        table("", "IMG_#.jpg,\"[@]\""),
        table("file,tags", "IMG_#.jpg,\"['@']\""),
        table("Bild,Tier,Notiz", "IMG_#,@,Nr. #"),
        table("id,thumbnail,photo,choice", "#,t#.jpg,IMG_#.jpg,@"),
        table("choice,image", "@,/data/local-files/?d=card/east/IMG%5F#.jpg"),
        table("choice,image", "@,/data/upload/3/0a1b2c3d-IMG_#.jpg"),
        table("url,label", "https://example.org/card/east/IMG_#.jpg?key=a/b,@"),
        table("annotator,path,label,source", "1,IMG_#.jpg,@,predicted"),
        table("filename,class,order,species,common_name", "IMG_#.jpg,Aves,Striges,aluco,@"),
        table("path,label,class_name", "IMG_#.jpg,#,@"),
        table("img\tobject_annotation_category\tsize\n[t]\t[t]\t[f]", "IMG_#.jpg\t@\t#"),
        table("ImageID,LabelName,Confidence", "IMG_#,@,1\nIMG_#,deer,0\nIMG_#,elk,0.00E+00"),
        table("image,choice", r#"IMG_#.jpg,"{""choices"": [""@""]}""#),
        table("file, owl, red fox", "IMG_#.jpg, @")
            .replace(" owl\n", " 1, 0\n")
            .replace("jpg, red fox", "jpg, 0, 1"),
        table(&format!("Nummer,Tier{others}"), "IMG_#,@"),
        table("path,label", "IMG_#.jpg,@") + "Total,4",
        table("Datei;Art;Notiz;Prüfer", "IMG_#.jpg;@;;"),
        table("file,animal,checked,flash", "IMG_#.jpg,@,yes,1"),
    ];
    for text in texts {
        let labelled = card().fresh_with(&card().read("a.csv", &text));
        assert_eq!(labelled.labels(), ["red fox", "owl", "red fox", "owl"], "{text}");
        assert_eq!(labelled.tree().len(), 2, "{text}");
    }
}

#[test]
fn names_that_look_like_headings_mislead_nothing() {
    let project = Project::new(&["image.jpg", "b.jpg"]);
    for text in
        ["image,label\nimage.jpg,stag\nb.jpg,boar", "image,boar,stag\nimage.jpg,0,1\nb.jpg,1,0"]
    {
        assert_eq!(project.fresh_with(&project.read("a.csv", text)).labels(), ["stag", "boar"]);
    }
}

#[test]
fn a_table_among_the_images_means_those_beside_it() {
    let project = Project::new(&["s/1.jpg", "s/more/1.jpg"]);
    assert_eq!(
        project.fresh_with(&project.read("s/more/a.csv", "1.jpg,fox")).labels(),
        ["", "fox"]
    );
}

#[test]
fn a_column_of_stations_tells_apart_files_of_one_name() {
    let project = Project::new(&["s/east/1.jpg", "s/west/1.jpg"]);
    let import = project.read("a.csv", "station,file,species\nwest,1.jpg,owl\neast,1.jpg,fox");
    assert_eq!(project.fresh_with(&import).labels(), ["fox", "owl"]);
}

#[test]
fn the_person_picks_columns_and_names_and_several_columns_make_a_path() {
    let text = "file,species,genus,note\nIMG_1,vulpes,Vulpes,a\nIMG_2,lagopus,Vulpes,b\nIMG_3,NA,Strix,c\nIMG_4,,,d";
    let (project, origin, mut choices) = (card(), file("a.csv", text), ImportChoices::default());
    let labels =
        |choices: &_| project.fresh_with(&project.steer(&origin, choices).1.unwrap()).labels();
    assert_eq!(labels(&choices), ["vulpes", "lagopus", "", ""]);

    let (understood, import) = project.steer(&origin, &choices);
    assert_eq!(understood.grid.roles, [Role::Path, Role::Label, Role::Unused, Role::Unused]);
    assert_eq!(understood.grid.rows[1], ["IMG_2", "lagopus", "Vulpes", "b"]);
    let preview = import.unwrap().preview(&project.ledger);
    let names = preview.labels.iter().map(|it| (it.name.as_str(), it.images, it.is_taken));
    assert_eq!(
        Vec::from_iter(names),
        [("vulpes", 1, true), ("lagopus", 1, true), ("NA", 1, false)]
    );
    assert_eq!(preview.passed_over[&PassedOver::NoLabel], 1);

    choices.set_role(&understood.grid, 2, Role::Label);
    assert_eq!(labels(&choices), ["Vulpes/Vulpes vulpes", "Vulpes/lagopus", "Strix", ""]);
    choices.set_name("na", true);
    choices.set_name("Lagopus", false);
    assert_eq!(labels(&choices)[1..3], ["Vulpes", "Strix/NA"]);
}

#[test]
fn older_encodings_are_read_and_can_be_chosen() {
    let cases = [
        ("windows-1252", "Mäusebussard"),
        ("Shift_JIS", "アナグマ"),
        ("windows-1251", "Барсук обыкновенный"),
    ];
    for (name, label) in cases {
        let (charset, project) = (Charset::named(name).unwrap(), card());
        let origin = file(
            "a.csv",
            charset.encode(&table("path;label", &format!("IMG_#.jpg;{label}"))).unwrap(),
        );
        let mut choices = ImportChoices::default();
        let (understood, import) = project.steer(&origin, &choices);
        assert_eq!(
            (understood.charset, project.fresh_with(&import.unwrap()).tree()),
            (Some(charset), vec![label.into()])
        );
        choices.set_charset(Charset::default());
        assert_eq!(project.steer(&origin, &choices).1, Err(ImportError::WrongCharset { line: 2 }));
    }
}

#[test]
fn only_files_that_hold_labels_are_offered() {
    let project = card();
    let is_offered = |name, text: &str| {
        file(name, text).is_promising(project.catalog.whole_images(), &project.ledger)
    };
    assert!(
        is_offered("a.csv", &table("path,label", "IMG_#.jpg,@"))
            && is_offered("classes.txt", "fox\nowl")
    );
    assert!(
        !is_offered("README.txt", "Taken in May.\nBy us.")
            && !is_offered("a.csv", "path,label\nb.jpg,fox")
    );
    assert!(!is_offered("a.json", "{}") && !is_offered("train.txt", "IMG_1.jpg\nIMG_2.jpg"));
}
