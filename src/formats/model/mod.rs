//! The files that a model leaves as, and the table of a folder that it has sorted.

mod card;
mod onnx;
mod schema;

use super::ExportFile;
use super::csv::CsvWriter;
use crate::tune::{Model, ModelCard, SortedFile};

/// Every file of the archive.
pub fn files(model: &Model, card: &ModelCard) -> [ExportFile; 5] {
    let labels: String = model.names.iter().flat_map(|name| [name, "\n"]).collect();
    let files = [
        ("model.onnx", onnx::write(&model.network)),
        ("labels.txt", labels.into()),
        ("predict.py", include_str!("predict.py").into()),
        ("README.md", card::write(model, card).into()),
        ("LICENSE-APACHE", include_str!("../../../LICENSE-APACHE").into()),
    ];
    files.map(|(path, bytes)| ExportFile { path: path.into(), bytes })
}

/// The first line of a sorted folder's CSV.
pub fn sorted_heading() -> Vec<u8> {
    CsvWriter::new(&["path", "prediction", "confidence", "unusualness", "skipped"]).finish()
}

/// Further lines of it, given the name of each class.
pub fn sorted_rows(files: &[SortedFile], names: &[String]) -> Vec<u8> {
    let mut sheet = CsvWriter::continuing();
    for SortedFile { path, opinion } in files {
        match opinion {
            Ok(it) => {
                let [confidence, unusualness] =
                    [it.confidence, it.unusualness].map(|it| format!("{it:.4}"));
                sheet.push(&[path, &names[it.class], &confidence, &unusualness, ""]);
            }
            Err(reason) => sheet.push(&[path, "", "", "", reason]),
        }
    }
    sheet.finish()
}
