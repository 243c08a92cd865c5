//! Tasks for Label Studio, and the labeling config that they fit.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use super::snapshot::Row;
use super::{ExportOptions, Snapshot};
use crate::project::LabelTree;

/// Label Studio serves the files below its local document root at this address.
const LOCAL_FILES: &str = "/data/local-files/?d=";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Serialize)]
struct Task<'a> {
    data: Data<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    annotations: Option<[Opinion<'a>; 1]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    predictions: Option<[Opinion<'a>; 1]>,
}

#[derive(Serialize)]
struct Data<'a> {
    image: String,
    path: &'a str,
    hash: String,
    source: &'a str,
}

#[derive(Serialize)]
struct Opinion<'a> {
    result: [Region<'a>; 1],
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    model_version: Option<&'a str>,
}

#[derive(Serialize)]
struct Region<'a> {
    from_name: &'a str,
    to_name: &'a str,
    r#type: &'a str,
    value: Value<'a>,
}

#[derive(Serialize)]
struct Value<'a> {
    choices: [&'a str; 1],
}

/// One task a path. Those without a selected label are left open, to be finished there.
pub fn export(snapshot: &Snapshot, selection: ExportOptions) -> Vec<u8> {
    let tasks: Vec<Task> = snapshot.rows(selection).iter().map(|row| task(snapshot, row)).collect();
    serde_json::to_vec_pretty(&tasks).expect("tasks are plain data")
}

/// The XML to paste into the project's "Labeling Interface".
pub fn config(labels: &LabelTree) -> String {
    let mut xml = String::from(concat!(
        "<View>\n",
        "  <Image name=\"image\" value=\"$image\"/>\n",
        "  <Choices name=\"label\" toName=\"image\" choice=\"single\">\n",
    ));
    for (label, _) in labels.outline() {
        let name = labels.name(label).replace('&', "&amp;").replace('"', "&quot;");
        let name = name.replace('<', "&lt;").replace('>', "&gt;");
        xml += &format!("    <Choice value=\"{name}\"/>\n");
    }
    xml + "  </Choices>\n</View>\n"
}

fn task<'a>(snapshot: &Snapshot<'a>, row: &Row<'a>) -> Task<'a> {
    let opinion = |label, score: Option<f32>| {
        let value = Value { choices: [snapshot.name(label)] };
        let region = Region { from_name: "label", to_name: "image", r#type: "choices", value };
        [Opinion { result: [region], score, model_version: score.map(|_| "coppice") }]
    };
    let path = &row.place.path;
    Task {
        data: Data {
            image: format!("{LOCAL_FILES}{}", utf8_percent_encode(path, ESCAPED)),
            path,
            hash: snapshot.hash(row.item),
            source: row.class().map_or("", |(_, source)| source),
        },
        annotations: row.label.map(|(label, _)| opinion(label, None)),
        predictions: row.prediction.map(|guess| opinion(guess.label, Some(guess.confidence))),
    }
}
