//! Tasks for Label Studio, and the labeling config that they fit.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use super::snapshot::{Row, printable};
use super::{ExportOptions, Forecast, Snapshot};
use crate::decode::Format;
use crate::project::{ImageId, LabelTree};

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
    value: Value,
}

#[derive(Serialize)]
struct Value {
    choices: [String; 1],
}

/// One task a path. Those without a selected label are left open, to be finished there.
pub async fn write<E>(
    snapshot: &Snapshot<'_>,
    selection: ExportOptions,
    preview_of: impl AsyncFn(ImageId) -> Result<Vec<u8>, E>,
    mut out: impl FnMut(&[u8]) -> Result<(), E>,
) -> Result<(), E> {
    out(b"[")?;
    for (index, row) in snapshot.rows(selection).iter().enumerate() {
        let mut task = task(snapshot, row);
        if needs_preview(snapshot, row) {
            let preview = preview_of(snapshot.images.get(row.item).image).await?;
            let mime = Format::of(&preview).unwrap_or(Format::Jpeg).mime();
            task.data.image = format!("data:{mime};base64,{}", BASE64_STANDARD.encode(preview));
        }
        out(if index == 0 { b"\n" } else { b",\n" })?;
        out(&serde_json::to_vec_pretty(&task).expect("tasks are plain data"))?;
    }
    out(b"\n]\n")
}

/// What [`write()`] will write.
pub fn forecast(snapshot: &Snapshot, selection: ExportOptions) -> Forecast {
    let rows = snapshot.rows(selection);
    let previews = rows.iter().filter(|row| needs_preview(snapshot, row)).count();
    Forecast { previews, ..Forecast::of_rows(&rows) }
}

/// Label Studio shows a file only if the browser can.
fn needs_preview(snapshot: &Snapshot, row: &Row) -> bool {
    let ending = row.place.path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    let by_name = matches!(ending.as_str(), "tif" | "tiff" | "heic" | "heif" | "hif");
    snapshot.images.image(row.item).file.map_or(by_name, |file| !file.format.suits_browsers())
}

/// The XML to paste into the project's "Labeling Interface".
pub fn config(labels: &LabelTree) -> String {
    let mut xml = String::from(concat!(
        "<View>\n",
        "  <Image name=\"image\" value=\"$image\"/>\n",
        "  <Choices name=\"label\" toName=\"image\" choice=\"single\">\n",
    ));
    for (label, _) in labels.outline() {
        let name = printable(labels.name(label)).replace('&', "&amp;").replace('"', "&quot;");
        let name = name.replace('<', "&lt;").replace('>', "&gt;");
        xml += &format!("    <Choice value=\"{name}\"/>\n");
    }
    xml + "  </Choices>\n</View>\n"
}

fn task<'a>(snapshot: &Snapshot<'a>, row: &Row<'a>) -> Task<'a> {
    let opinion = |label, score: Option<f32>| {
        let value = Value { choices: [printable(snapshot.name(label))] };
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
