use std::io::{Cursor, Write};

use futures::executor::block_on;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::decode::archive;
use crate::formats::{ExportOptions, Forecast, ZipStream, csv, json, label_studio};
use crate::learn::Prediction;
use crate::project::testing::{any_ledger, image};
use crate::project::{ArrivedFile, Image, ItemId, Outcome};

/// A seen, an inherited, a predicted and a removed image. The first has two paths.
fn mixed() -> Project {
    let mut project = Project::new(&["t/b.jpg", "t/=c.jpg", "t/d é.jpg", "t/gone.jpg"]);
    project.catalog.add(arrival(1, [("a.jpg", 0)]));
    project.assign("car > =1+1", Source::Seen, [0, 3]);
    project.assign("a,<b>", Source::Inherited, [1]);
    project.ledger.record(0, Action::Do(Change::Remove { items: items([3]) }.into()));
    project.predictions.likeliest =
        vec![Some(Prediction { label: LabelId(0), confidence: 0.93 }); 4];
    project
}

fn hash(content: u32) -> String {
    image(content).hash.to_string()
}

#[test]
fn json_lists_every_path_in_order_and_keeps_predictions_apart() {
    let mut project = mixed();
    let mut late = arrival(2, []);
    let timed = Image { captured_s: Some(1_709_229_849), ..image(9) };
    late.files.push(ArrivedFile { path: "t/b.jpg".into(), outcome: Outcome::Read(timed) });
    let outcome = Outcome::Skipped { reason: "The file is empty.".into() };
    late.files.push(ArrivedFile { path: "t/e.jpg".into(), outcome });
    project.catalog.add(late);

    let record = |path, content, drop, rest: Value| {
        let mut record = json!({
            "path": path, "hash": hash(content), "width": 4, "height": 3, "drop": drop,
            "label": null, "source": null, "prediction": null, "captured": null,
        });
        record.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
        record
    };
    let expected = json!({
        "format": "coppice-labels",
        "version": 1,
        "labels": [
            { "id": 0, "name": "car", "parent": null },
            { "id": 1, "name": "=1+1", "parent": "car" },
            { "id": 2, "name": "a,<b>", "parent": null },
        ],
        "images": [
            record("a.jpg", 0, 1, json!({ "label": "=1+1", "source": "seen" })),
            record("t/=c.jpg", 1, 0, json!({ "label": "a,<b>", "source": "inherited" })),
            record("t/b.jpg", 0, 0, json!({ "label": "=1+1", "source": "seen" })),
            record("t/b.jpg", 9, 2, json!({ "captured": "2024-02-29T18:04:09" })),
            record("t/d é.jpg", 2, 0, json!({ "prediction": { "label": "car", "confidence": 0.93 } })),
        ],
        "skipped": [{ "path": "t/e.jpg", "reason": "The file is empty." }],
    });
    assert_eq!(
        serde_json::from_slice::<Value>(&json::export(&project.snapshot(), None)).unwrap(),
        expected
    );
}

#[test]
fn csv_holds_what_is_selected_and_no_formula() {
    let lines = |selection| {
        let text = String::from_utf8(csv::export(&mixed().snapshot(), selection)).unwrap();
        (0..3).fold(text, |text, content| text.replace(&hash(content), "#"))
    };
    let usual = "path,hash,label,ancestors,source,prediction,confidence,captured,folder\n\
        a.jpg,#,'=1+1,car,seen,,,,\nt/=c.jpg,#,,,,,,,t\nt/b.jpg,#,'=1+1,car,seen,,,,t\nt/d é.jpg,#,,,,,,,t\n";
    assert_eq!(lines(ExportOptions::default()), usual);
    let all = lines(ExportOptions::EVERYTHING);
    assert!(
        all.contains("t/=c.jpg,#,\"a,<b>\",,inherited,,,,t\n")
            && all.ends_with(",#,,,,car,0.93,,t\n")
    );
    let forecast = Forecast::of_table(&mixed().snapshot(), ExportOptions::EVERYTHING);
    assert_eq!([forecast.labelled, forecast.seen, forecast.predicted], [2, 1, 1]);
}

#[test]
fn csv_names_come_back_exactly_and_predictions_do_not() {
    let names = ["=a", "'=b", "''@c", "'d", "-1", "-e", "NA", "\"f\""];
    let mut project = Project::new(&["a", "b", "c", "d", "e", "f", "g", "h", "predicted"]);
    names.iter().zip(0..).for_each(|(name, item)| project.assign(name, Source::Seen, [item]));
    project.predictions.likeliest =
        vec![Some(Prediction { label: LabelId(0), confidence: 0.9 }); 9];
    let import = project.read("a.csv", csv::export(&project.snapshot(), ExportOptions::EVERYTHING));
    assert_eq!(project.fresh_with(&import).labels(), [&names[..], &[""]].concat());
}

fn tasks(project: &Project, selection: ExportOptions) -> Value {
    let (snapshot, mut file) = (project.snapshot(), Vec::new());
    let preview = async |_| Ok(b"GIF89a".to_vec());
    block_on(label_studio::write(&snapshot, selection, preview, |bytes| file.write_all(bytes)))
        .unwrap();
    serde_json::from_slice(&file).unwrap()
}

#[test]
fn label_studio_gets_only_pictures_and_names_that_it_can_show() {
    let mut project = Project::new(&["a.tif", "b.jpg"]);
    project.assign("x\u{ffff}", Source::Seen, [0]);
    let tasks = tasks(&project, ExportOptions::default());
    assert_eq!(tasks[0]["data"]["image"], "data:image/gif;base64,R0lGODlh");
    assert_eq!(label_studio::forecast(&project.snapshot(), ExportOptions::default()).previews, 1);
    assert_eq!(tasks[0]["annotations"][0]["result"][0]["value"]["choices"], json!(["x\u{fffd}"]));
    assert!(label_studio::config(project.ledger.labels()).contains("\"x\u{fffd}\""));
}

#[test]
fn label_studio_gets_annotations_and_predictions_apart() {
    let project = mixed();
    let selection = ExportOptions { predictions: true, ..ExportOptions::default() };
    let tasks = tasks(&project, selection);
    assert_eq!(tasks[0]["annotations"][0]["result"][0]["value"]["choices"], json!(["=1+1"]));
    assert_eq!(tasks[1].as_object().unwrap().keys().collect::<Vec<_>>(), ["data"]);
    assert_eq!(tasks[3]["data"]["image"], "/data/local-files/?d=t/d%20%C3%A9.jpg");
    assert_eq!(
        (&tasks[3]["predictions"][0]["score"], &tasks[3]["annotations"]),
        (&json!(0.93), &Value::Null)
    );
    assert!(
        label_studio::config(project.ledger.labels()).contains("<Choice value=\"a,&lt;b&gt;\"/>")
    );
}

#[test]
fn a_zip_streams_and_holds_more_than_65535_files() {
    let mut stream = ZipStream::new(1_709_229_849);
    let mut archive = stream.add("猫/a.jpg", &[7; 5_000]);
    assert!(archive.len() > 5_000);
    (0..66_000).for_each(|number| archive.extend(stream.add(&number.to_string(), b"x")));
    archive.extend(stream.finish());
    let members = archive::list(Cursor::new(&archive)).unwrap().members;
    assert_eq!((members.len(), members[0].path.as_str()), (66_001, "猫/a.jpg"));
    assert_eq!(members[0].read(Cursor::new(&archive)).unwrap(), [7; 5_000]);
}

proptest! {
    #[test]
    fn any_history_gives_the_same_labels_after_export_and_import(ledger in any_ledger(12)) {
        let paths: Vec<String> = (0..12).map(|number| format!("t/{}.jpg", number % 9)).collect();
        let project = Project { ledger, ..Project::new(&paths) };
        let sources = project.sources().into_iter().map(|source| source.min(Some(Source::Imported)));
        let sources: Vec<_> = sources.collect();

        let from_json = project.read("a.json", json::export(&project.snapshot(), None));
        let from_csv = project.read("a.csv", csv::export(&project.snapshot(), ExportOptions::EVERYTHING));
        for import in [&from_json, &from_csv] {
            let copy = project.fresh_with(import);
            prop_assert_eq!(copy.labels(), project.labels());
            prop_assert_eq!(&copy.sources(), &sources);
        }
        let numbered = |project: &Project| {
            project.ledger.labels().iter().map(|(id, _)| (id, project.path(id))).collect::<Vec<_>>()
        };
        prop_assert_eq!(numbered(&project.fresh_with(&from_json)), numbered(&project));
        prop_assert_eq!(from_json.step(&project.ledger, &ItemSet::new()).unwrap().changes, []);
    }

    #[test]
    fn damaged_files_give_an_error_or_a_step_that_loses_nothing(
        kind in 0..3_usize,
        changes in prop::collection::vec((any::<prop::sample::Index>(), "[\",;\t\n {}:>9aé\u{0}]{0,3}"), 1..6),
    ) {
        let mut project = mixed();
        let (name, mut bytes) = match kind {
            0 => ("a.json", json::export(&project.snapshot(), None)),
            1 => ("a.csv", csv::export(&project.snapshot(), ExportOptions::EVERYTHING)),
            _ => ("a.txt", b"car\n  sedan\n\t- a > b\nbus".to_vec()),
        };
        for (at, text) in changes {
            let at = at.index(bytes.len());
            bytes.splice(at..=at, text.into_bytes());
        }
        if let Ok(import) = project.try_read(name, &bytes) {
            let before = project.ledger.labeling().get(ItemId(0));
            project.apply(&import, &ItemSet::new());
            prop_assert_eq!(project.ledger.labeling().get(ItemId(0)), before);
        }
    }
}
