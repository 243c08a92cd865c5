//! The closer look in words: what it would cost, and how far it has come.

use serde::{Deserialize, Serialize};

use super::text::{duration, number};
use super::work::where_it_runs;
use crate::gpu::Devices;

/// The part of the bar that the download takes.
const DOWNLOAD_SHARE: f64 = 0.05;

/// What a closer look costs on this machine.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Prospect {
    /// What the browser does not have yet.
    pub download_bytes: usize,
    /// With all workers at it.
    pub seconds_per_image: f64,
    /// Whether there is a GPU whose pace that does not count, since it is not known yet.
    pub has_untried_gpu: bool,
}

impl Prospect {
    /// For so many images.
    pub fn seconds(self, images: usize) -> f64 {
        self.seconds_per_image * images as f64
    }

    /// What stands under the button, for so many images that are yet to be seen.
    pub fn text(self, images: usize) -> String {
        let time = duration(self.seconds(images));
        let place = match self.has_untried_gpu {
            true => "on the processor, or less if the GPU can help",
            false => "on this machine",
        };
        let cost = match self.download_bytes {
            0 => format!("Takes about {time} {place}."),
            bytes => format!(
                "Downloads a {} MB network once, then takes about {time} {place}.",
                megabytes(bytes)
            ),
        };
        format!("{cost} You can label meanwhile.")
    }
}

/// What the closer look is doing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Looking {
    Downloading {
        done_bytes: usize,
        total_bytes: usize,
    },
    Describing {
        done: usize,
        total: usize,
        /// Nothing until the first images are done.
        devices: Option<Devices>,
        seconds_left: Option<f64>,
    },
    Finishing,
    /// The share of a tuning that is done.
    Tuning(f32),
}

impl Looking {
    /// How full the bar is.
    pub fn percent(self) -> u32 {
        let share = match self {
            Self::Downloading { done_bytes, total_bytes } => {
                DOWNLOAD_SHARE * done_bytes as f64 / total_bytes.max(1) as f64
            }
            Self::Describing { done, total, .. } => {
                DOWNLOAD_SHARE + (0.99 - DOWNLOAD_SHARE) * done as f64 / total.max(1) as f64
            }
            Self::Finishing => 0.99,
            Self::Tuning(share) => share.into(),
        };
        (share * 100.0) as u32
    }

    /// What stands beside the bar.
    pub fn text(self) -> String {
        match self {
            Self::Downloading { total_bytes: 0, .. } => "Looking closer…".to_owned(),
            Self::Downloading { done_bytes, total_bytes } => {
                format!("Downloaded {} of {} MB", megabytes(done_bytes), megabytes(total_bytes))
            }
            Self::Describing { done, total, devices, seconds_left } => {
                let left = seconds_left.map(|seconds| format!(" · {} left", duration(seconds)));
                let (done, total) = (number(done), number(total));
                let place = devices.map_or("", where_it_runs);
                format!("Looked closer at {done} of {total}{place}{}", left.unwrap_or_default())
            }
            Self::Finishing => "Looking closer: nearly done".to_owned(),
            Self::Tuning(_) => "Learning from your labels…".to_owned(),
        }
    }
}

fn megabytes(bytes: usize) -> usize {
    bytes.div_ceil(1_000_000)
}
