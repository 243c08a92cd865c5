use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::project::{ImageId, Placement, Rect};

fn parsed(files: &Files, path: &str) -> Value {
    serde_json::from_str(&files[path]).unwrap()
}

fn move_box(project: &mut Project, item: u32) {
    let (boxes, rect) = (project.catalog.items(BOXES), Rect::between([50.0, 25.0], [150.0, 75.0]));
    project.record(BOXES.wrap(Placement::one(boxes, ImageId(0), rect, Some(ItemId(item)))));
}

#[test]
fn a_coco_file_comes_out_as_it_went_in_but_for_what_was_changed() {
    let path = "annotations/instances_val.json";
    let mut file = json!({
        "info": { "year": 2026 },
        "licenses": [{ "id": 3 }],
        "images": [
            { "id": 90, "file_name": "a.jpg", "width": 200, "height": 100, "site": "north" },
            { "id": 12, "file_name": "b.jpg", "width": 200, "height": 100 },
        ],
        "categories": [{ "id": 0, "name": "fox" }, { "id": 7, "name": "fox", "supercategory": "dog" }, { "id": 3, "name": "owl" }, { "id": 9, "name": "yak" }],
        "annotations": [
            { "id": 900_100_448_263_u64, "image_id": 90, "category_id": 7, "bbox": [1.123_456_789, 2, 30, 40], "segmentation": [[1, 2, 3, 4, 5, 9]] },
            { "id": 4, "image_id": 90, "category_id": 3, "bbox": [190, 2, 30, 40], "iscrowd": 1 },
        ],
    });
    let mut project = Project::new(&["val/a.jpg", "val/b.jpg", "never looked at.jpg"]);
    project.import(&files([(path, &file.to_string())]));
    assert_eq!(parsed(&project.export(BoxFormat::Coco), path), file);

    project.name(1, "hare");
    move_box(&mut project, 0);
    file["categories"].as_array_mut().unwrap().push(json!({ "id": 10, "name": "hare" }));
    file["annotations"][1]["category_id"] = json!(10);
    file["annotations"][0] = json!({
        "id": 900_100_448_263_u64, "image_id": 90, "category_id": 7,
        "bbox": [50.0, 25.0, 100.0, 50.0], "area": 5000.0, "iscrowd": 0,
    });
    assert_eq!(parsed(&project.export(BoxFormat::Coco), path), file);
}

#[test]
fn yolo_keeps_its_numbers_polygons_and_splits() {
    let mut project = Project::new(&["images/train/a.jpg", "images/val/a.jpg", "images/val/b.jpg"]);
    let set = files([
        ("labels/train/a.txt", "2 0.5 0.5 0.123456789 0.25\n"),
        ("labels/val/a.txt", "0 0.1 0.1 0.4 0.1 0.4 0.5\n"),
        ("labels/val/b.txt", ""),
        ("data.yaml", "names: [fox, 'no', owl]\nflip_idx: [1, 0]"),
    ]);
    project.import(&set);
    let exported = project.export(BoxFormat::Yolo);
    assert!(set.iter().skip(1).all(|(path, text)| exported[path] == *text), "{exported:?}");
    let parts = ["val: images/val", "1: \"no\"", "2: owl", "flip_idx"];
    assert!(parts.iter().all(|part| exported["data.yaml"].contains(part)), "{exported:?}");
}

#[test]
fn voc_keeps_its_other_fields_and_its_lists() {
    let object = "<object><name>fox</name><difficult>1</difficult><part><name>tail</name></part>\
        <bndbox><xmin>1.5</xmin><ymin>2</ymin><xmax>30</xmax><ymax>40</ymax></bndbox></object>";
    let mut project = Project::new(&["JPEGImages/a.jpg"]);
    project.import(&files([
        (
            "Annotations/a.xml",
            &format!("<annotation verified=\"yes\"><owner>lab</owner>{object}</annotation>"),
        ),
        ("ImageSets/Main/test.txt", "a\n"),
        ("ImageSets/Main/fox_train.txt", "a\n"),
    ]));
    project.name(0, "<hare> & co");
    let exported = project.export(BoxFormat::Voc);
    let parts = [&object.replace("fox", "&lt;hare&gt; &amp; co"), "verified", "<owner>lab</owner>"];
    assert!(parts.iter().all(|part| exported["Annotations/a.xml"].contains(part)), "{exported:?}");
    assert_eq!(exported["ImageSets/Main/test.txt"], "a\n");
}

#[test]
fn megadetector_keeps_faint_boxes_and_failures_and_gains_classifications() {
    let mut file = json!({
        "info": { "detector": "v5a" },
        "detection_categories": { "1": "animal", "2": "person" },
        "images": [
            { "file": "a.jpg", "detections": [
                { "category": "1", "conf": 0.926, "bbox": [0.1, 0.1, 0.3, 0.4] },
                { "category": "2", "conf": 0.01, "bbox": [0.5, 0.5, 0.1, 0.1] },
            ] },
            { "file": "b.jpg", "failure": "Failure image access", "detections": null },
        ],
    });
    let mut project = Project::new(&["trap/a.jpg", "trap/b.jpg"]);
    project.import(&files([("md.json", &file.to_string())]));
    assert_eq!(project.boxes(), ["trap/a.jpg animal? 20 10 60 40"]);
    assert_eq!(parsed(&project.export(BoxFormat::MegaDetector), "md.json"), file);

    project.name(0, "fox");
    file["classification_categories"] = json!({ "1": "fox" });
    file["images"][0]["detections"][0]["classifications"] = json!([["1", 1.0]]);
    assert_eq!(parsed(&project.export(BoxFormat::MegaDetector), "md.json"), file);

    let choices = BoxChoices { threshold: Some(0.0), ..BoxChoices::default() };
    project.try_import(&files([("md.json", &file.to_string())]), &choices).unwrap();
    let rect = Rect::between([0.0; 2], [100.0, 50.0]);
    project.record(BOXES.wrap(Placement::one(
        project.catalog.items(BOXES),
        ImageId(0),
        rect,
        None,
    )));
    project.name(2, "fox");
    let drawn = json!({ "category": "1", "conf": 1.0, "bbox": [0.0, 0.0, 0.5, 0.5], "classifications": [["1", 1.0]] });
    file["images"][0]["detections"].as_array_mut().unwrap().push(drawn);
    assert_eq!(parsed(&project.export(BoxFormat::MegaDetector), "md.json"), file);
}

#[test]
fn images_of_one_name_keep_their_folders() {
    let mut project = Project::new(&["north/a.jpg", "south/a.jpg", "south/b.jpg"]);
    project.import(&files([
        ("north/a.txt", "0 .5 .5 .5 .5"),
        ("south/a.txt", ""),
        ("south/b.txt", ""),
    ]));
    let exported = project.export(BoxFormat::Yolo);
    let labels = Vec::from_iter(exported.keys().filter_map(|it| it.strip_prefix("labels/train/")));
    assert_eq!(labels, ["b.txt", "north/a.txt", "south/a.txt"]);
}

#[test]
fn counts_tell_an_empty_picture_from_one_that_nobody_looked_at() {
    let mut project = Project::new(&["a.jpg", "b.jpg", "c.jpg"]);
    project.import(&files([
        ("a.txt", "0 .2 .2 .1 .1\n0 .4 .4 .1 .1\n1 .6 .6 .1 .1"),
        ("b.txt", ""),
        ("classes.txt", "fox\n=owl"),
    ]));
    let table = project.with_snapshot(|it| counts(it, ExportOptions::default()));
    let table = String::from_utf8(table).unwrap();
    let cells = Vec::from_iter(table.lines().map(|line| line.splitn(4, ',').last().unwrap()));
    assert_eq!(cells, ["fox,'=owl", "2,1", "0,0", ","]);
}

proptest! {
    #![proptest_config(crate::math::seeded_cases(64))]
    #[test]
    fn boxes_survive_a_way_through_any_two_formats(
        exif in 1_u8..=8,
        formats in prop::array::uniform2(prop::sample::select(&FORMATS[..])),
        rects in prop::collection::vec((0..90, 0..40, 2..100, 2..60), 2..6),
    ) {
        let class_and_rect = |(place, (x, y, width, height)): (u32, _)| (1 + place % 2, [x, y, width, height].map(f64::from));
        let new_project = || Project::turned(&["a.jpg"], exif);
        let mut project = new_project();
        project.import(&coco([200, 100], &Vec::from_iter((0..).zip(rects).map(class_and_rect))));
        let boxes = project.boxes();
        for format in formats {
            let exported = project.export(format);
            project = new_project();
            project.import(&exported);
            prop_assert_eq!(&project.boxes(), &boxes, "{:?}", exported);
        }
    }
}
