use super::*;

fn voc(objects: &[(&str, [u32; 4])]) -> String {
    let object = |(name, [left, top, right, bottom]): &(&str, [u32; 4])| {
        format!(
            "<object><name>{name}</name>\n<bndbox><xmin>{left}</xmin><ymin>{top}</ymin><xmax>{right}</xmax><ymax>{bottom}</ymax></bndbox></object>\n"
        )
    };
    format!("<annotation>\n{}</annotation>", objects.iter().map(object).collect::<String>())
}

fn two_boxes() -> Files {
    coco([200, 100], &[(1, [20.0, 10.0, 60.0, 40.0]), (2, [100.0, 50.0, 100.0, 50.0])])
}

#[test]
fn each_format_is_read_by_its_own_rules_however_it_was_saved() {
    let detections = r#"{"detection_categories": {"1": "fox", "2": "owl"},
        "images": [{"file": "set\\a.jpg", "detections": [
            {"category": "1", "conf": 0.9, "bbox": [0.1, 0.1, 0.3, 0.4]},
            {"category": "2", "conf": 0.8, "bbox": [0.5, 0.5, 0.5, 0.5]}]}]}"#;
    let sets = [
        two_boxes(),
        files([("md.json", detections)]),
        files([("set/a.xml", &voc(&[("fox", [21, 11, 80, 50]), ("owl", [101, 51, 200, 100])]))]),
        files([
            ("set/a.txt", "0 0.25 0.3 0.3 0.4\n1 .75 .75 .5 .5"),
            ("set/classes.txt", "fox\nowl\n"),
        ]),
        files([
            ("set/labels/a.txt", "0 0.1 0.1 0.4 0.1 0.4 0.5\n\n1\t0.75 0.75 0.5 0.5 0.93\n"),
            ("set/data.yaml", "names:\n  0: fox\n  1: owl\n"),
        ]),
    ];
    for set in sets {
        for (mark, line_end) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
            let mut set = set.clone();
            set.values_mut()
                .for_each(|text| *text = mark.to_owned() + &text.replace('\n', line_end));
            let mut project = Project::new(&["set/a.jpg", "set/b.jpg"]);
            assert_eq!(project.import(&set).new_boxes, 2, "{set:?}");
            assert_eq!(
                project.boxes(),
                ["set/a.jpg fox 20 10 60 40", "set/a.jpg owl 100 50 100 50"]
            );
        }
    }
}

#[test]
fn a_voc_set_with_a_zero_counts_from_zero() {
    let mut project = Project::new(&["a.jpg"]);
    let set = files([("a.xml", &voc(&[("fox", [0, 10, 60, 50]), ("owl", [5, 5, 9, 9])]))]);
    assert!(project.import(&set).is_zero_based_voc);
    assert_eq!(project.boxes(), ["a.jpg fox 0 10 60 40", "a.jpg owl 5 5 4 4"]);
}

#[test]
fn a_box_on_the_stored_pixels_turns_with_its_photo() {
    // Where a box near the top left of the stored pixels is shown, for each EXIF orientation.
    let shown = [
        "2 4 10 20",
        "188 4 10 20",
        "188 76 10 20",
        "2 76 10 20",
        "4 2 20 10",
        "176 2 20 10",
        "176 88 20 10",
        "4 88 20 10",
    ];
    for (exif, shown) in (1..).zip(shown) {
        let stored = if exif < 5 { [200, 100] } else { [100, 200] };
        let set = coco(stored, &[(1, [2.0, 4.0, 10.0, 20.0])]);
        // Where the sides are swapped, the file's size tells without being asked.
        let choices = BoxChoices { is_on_stored_pixels: exif < 5, ..BoxChoices::default() };
        let mut project = Project::turned(&["a.jpg"], exif);
        let preview = project.try_import(&set, &choices).unwrap();
        assert_eq!(project.boxes(), [format!("a.jpg fox? {shown}")]);
        assert_eq!(
            (preview.in_doubt == 1, preview.turned == 1),
            ((2..5).contains(&exif), exif >= 5)
        );
    }
}

#[test]
fn boxes_that_are_no_use_are_counted_and_named() {
    let mut project = Project::new(&["a.jpg"]);
    let rects = [
        [190.0, 0.0, 20.0, 9.0],
        [300.0, 0.0, 9.0, 9.0],
        [5.0, 5.0, 0.0, 9.0],
        [5.0, 5.0, -3.0, -3.0],
    ];
    let preview = project.import(&coco([200, 100], &rects.map(|it| (1, it))));
    let in_a = |count| (count, vec!["a.jpg".to_owned()]);
    assert_eq!(preview.unusable, [(Unusable::Empty, in_a(2)), (Unusable::Outside, in_a(1))].into());
    assert_eq!((preview.clipped, project.boxes()), (1, vec!["a.jpg fox? 190 0 10 9".to_owned()]));

    let why = |paths: &[&str], size| {
        Project::new(paths).import(&coco(size, &[(1, rects[0])])).unusable.into_keys().next()
    };
    assert_eq!(why(&["b.jpg"], [200, 100]), Some(Unusable::NoImage));
    assert_eq!(why(&["x/a.jpg", "y/a.jpg"], [200, 100]), Some(Unusable::SeveralImages));
    assert_eq!(why(&["a.jpg"], [200, 200]), Some(Unusable::OtherShape));
    assert_eq!(why(&["a.jpg"], [400, 200]), None);
}

#[test]
fn labels_of_one_split_never_go_to_the_image_of_another() {
    let mut project = Project::new(&["set/images/train/a.jpg", "set/images/val/b.jpg"]);
    let line = "0 0.5 0.5 0.5 0.5";
    let preview = project.import(&files([("labels/val/a.txt", line), ("labels/val/b.txt", line)]));
    assert_eq!(preview.unusable[&Unusable::NoImage].1, ["labels/val/a.txt"]);
    assert_eq!(project.boxes(), ["set/images/val/b.jpg class 0? 50 25 100 50"]);
}

#[test]
fn a_broken_file_is_named_with_its_line() {
    let fine = voc(&[("fox", [1, 1, 9, 9])]);
    let broken = [
        ("a.txt", "0 .5 .5 .1 .1\n0 .5 .5 .1", 2),
        ("a.txt", "0 .5 .5 .1 .1\n\n0 0,5 0,5 0,1 0,1", 3),
        ("a.txt", "0 50 50 10 10", 1),
        ("a.xml", &fine.replace("<ymax>9", "<ymax>nine"), 3),
        ("a.xml", &fine.replace("</name>", "</nam>"), 2),
        ("a.json", "{\"annotations\": [\n{\"image_id\": 1,\n\"bbox\": \"none\"}]}", 3),
        ("a.json", "{\"annotations\": [\n{\"image_id\": 1, \"bbox\": [1,", 2),
    ];
    for (path, text, line) in broken {
        let read =
            Project::new(&["a.jpg"]).try_import(&files([(path, text)]), &BoxChoices::default());
        let message = read.unwrap_err().to_string();
        assert!(message.contains(path) && message.contains(&format!("Line {line}:")), "{message}");
    }
}

#[test]
fn importing_again_in_any_format_makes_no_twins_and_overrules_nobody() {
    let mut project = Project::new(&["a.jpg"]);
    let same_place = [20.3, 10.6, 60.2, 40.1];
    project
        .import(&coco([200, 100], &[(1, same_place), (2, same_place), (2, [0.0, 0.0, 9.0, 9.0])]));
    let exports = FORMATS.map(|format| project.export(format));
    project.name(0, "hare");
    project.record(BOXES.wrap(Change::Remove { items: ItemSet::from_iter([ItemId(2)]) }.into()));
    for export in exports {
        let preview = project.import(&export);
        assert_eq!((preview.new_boxes, preview.known, preview.overruled), (0, 3, 1));
        assert_eq!(project.boxes(), ["a.jpg hare 20 11 60 40", "a.jpg owl 20 11 60 40"]);
    }
}

#[test]
fn an_undone_import_leaves_no_box_and_its_rows_are_used_again() {
    let mut project = Project::new(&["a.jpg"]);
    project.import(&two_boxes());
    let boxes = project.boxes();
    project.log.record(0, Action::Undo);
    assert!(project.boxes().is_empty() && project.log.collections().count() == 1);
    assert_eq!(project.import(&two_boxes()).new_boxes, 2);
    assert_eq!((project.boxes(), project.catalog.items(BOXES).len()), (boxes, 2));
}

#[test]
fn a_lower_threshold_adds_only_the_fainter_boxes() {
    let mut project = Project::new(&["a.jpg"]);
    let set = files([("a.txt", "0 .2 .2 .1 .1 .9\n0 .7 .7 .1 .1 .1")]);
    assert_eq!((project.import(&set).below_threshold, project.boxes().len()), (1, 1));
    let choices = BoxChoices { threshold: Some(0.1), ..BoxChoices::default() };
    let preview = project.try_import(&set, &choices).unwrap();
    assert_eq!((preview.new_boxes, preview.known, project.boxes().len()), (1, 1, 2));
}

#[test]
fn a_file_whose_image_is_missing_does_not_take_its_namesake() {
    let mut project = Project::new(&["north/images/a.jpg"]);
    project.import(&files([
        ("north/labels/a.txt", "0 .5 .5 .5 .5"),
        ("south/labels/a.txt", "0 .2 .2 .2 .2"),
    ]));
    assert_eq!(project.boxes(), ["north/images/a.jpg class 0? 50 25 100 50"]);

    let file = |rect| coco([200, 100], &[(1, rect)]).pop_first().unwrap().1;
    let mut project = Project::new(&["train/a.jpg"]);
    project.import(&files([("train.json", &file([9.0; 4])), ("val.json", &file([30.0; 4]))]));
    assert_eq!(project.boxes(), ["train/a.jpg fox? 9 9 9 9"]);
}

#[test]
fn each_folder_has_its_own_list_of_classes() {
    let mut project = Project::new(&["set/north/a.jpg", "set/south/b.jpg"]);
    project.import(&files([
        ("set/north/a.txt", "0 .5 .5 .5 .5"),
        ("set/north/classes.txt", "fox\nowl"),
        // As a tracker writes it.
        ("set/south/b.txt", "0 .5 .5 .5 .5 .9 2"),
        ("set/south/classes.txt", "owl\nfox"),
    ]));
    assert_eq!(
        project.boxes(),
        ["set/north/a.jpg fox 50 25 100 50", "set/south/b.jpg owl 50 25 100 50"]
    );
}
