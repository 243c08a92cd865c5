//! The progress of a long job, as a bar and in words.

use super::text::{count, duration, number};
use crate::gpu::Devices;

/// The part of the bar that grouping takes, after reading.
const GROUPING_SHARE: f64 = 0.08;

/// What a long job is doing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Work {
    Listing { found: usize },
    Reading { done: usize, total: usize, devices: Devices, seconds_left: Option<f64> },
    Grouping { share: f32 },
}

impl Work {
    /// How full the bar is.
    pub fn percent(self) -> u32 {
        let share = match self {
            Self::Listing { .. } => 0.0,
            Self::Reading { done, total, .. } => {
                (1.0 - GROUPING_SHARE) * done as f64 / total.max(1) as f64
            }
            Self::Grouping { share } => 1.0 - GROUPING_SHARE * (1.0 - f64::from(share)),
        };
        (share * 100.0).floor() as u32
    }

    /// What stands beside the bar.
    pub fn text(self) -> String {
        match self {
            Self::Listing { found: 0 } => "Looking for images…".to_owned(),
            Self::Listing { found } => format!("Found {}…", count(found, "file")),
            Self::Reading { done, total, devices, seconds_left } => {
                let left =
                    seconds_left.map(|seconds| format!(" · about {} left", duration(seconds)));
                let (done, total, place) = (number(done), number(total), where_it_runs(devices));
                format!("Read {done} of {total}{place}{}", left.unwrap_or_default())
            }
            Self::Grouping { .. } => "Grouping…".to_owned(),
        }
    }
}

/// What follows a count of the images that are done.
pub(super) fn where_it_runs(devices: Devices) -> &'static str {
    match devices {
        Devices::Processor => " on the processor",
        Devices::Gpu => " on the GPU",
        Devices::Both => " on GPU and processor",
    }
}
