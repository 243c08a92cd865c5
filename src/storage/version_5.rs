//! What version 5 stored and version 6 does not. These types are frozen: they are only ever read.

use serde::Deserialize;

use crate::decode::Format;
use crate::project::{Arrival, ArrivedFile, ContentHash, DropId, FileFacts, Image, Outcome};

/// It does not say how its images are oriented.
#[derive(Deserialize)]
pub(super) struct UnorientedArrival {
    drop: DropId,
    files: Vec<(String, OldOutcome)>,
}

#[derive(Deserialize)]
enum OldOutcome {
    Read {
        hash: ContentHash,
        size: [u32; 2],
        captured_s: Option<i64>,
        file: Option<(Format, Option<Format>, bool)>,
    },
    Known(ContentHash),
    Skipped(String),
}

impl From<UnorientedArrival> for Arrival {
    fn from(old: UnorientedArrival) -> Self {
        let facts = |(format, conversion, is_own_preview)| FileFacts {
            format,
            conversion,
            is_own_preview,
            orientation: None,
        };
        let file = |(path, outcome)| {
            let outcome = match outcome {
                OldOutcome::Read { hash, size: [width, height], captured_s, file } => {
                    Outcome::Read(Image { hash, width, height, captured_s, file: file.map(facts) })
                }
                OldOutcome::Known(hash) => Outcome::Known(hash),
                OldOutcome::Skipped(reason) => Outcome::Skipped { reason },
            };
            ArrivedFile { path, outcome }
        };
        Self { drop: old.drop, files: old.files.into_iter().map(file).collect() }
    }
}
