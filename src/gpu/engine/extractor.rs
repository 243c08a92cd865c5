//! Runs a network on a GPU that has shown it can.

use std::io::Read;

use web_time::Instant;

use super::device::{Gpu, GpuError};
use super::kernels::Tile;
use super::mobilenet::MobileNet;
use super::pass::{Pacing, Pass};
use super::transformer::Transformer;
use crate::gpu::{SIDE, Task, Trial};
use crate::math::normalise;
use crate::vision::{Dinov2, FeatureMap, MobileNetWeights, Network, Picture, Segmentation, Wanted};

/// Less than a frame of the screen, which shares the device.
const SUBMISSION_SECONDS: f64 = 0.012;
/// Beyond this, more pictures at once gain little, and only take more memory.
const PASS_SECONDS: f64 = 0.1;
/// What a picture is taken to need before that is known, so that a slow device gets little at once.
const UNTIMED_SECONDS: f64 = 1.0;

/// A network with its working memory on a device.
pub struct GpuExtractor {
    gpu: Gpu,
    task: Task,
    pass: Pass,
    /// See [`Gpu::latency`].
    latency_seconds: f64,
    /// Nothing until a pass has been timed.
    seconds_per_picture: Option<f64>,
}

enum Weights {
    Transformer(Transformer),
    MobileNet(MobileNet),
}

impl GpuExtractor {
    /// Uploads the `packed` weights, finds the batch and the tile that suit the device, and fails unless
    /// every place in such a batch gives what the processor did in the `trial`.
    pub async fn new(gpu: Gpu, packed: &mut dyn Read, trial: &Trial) -> Result<Self, GpuError> {
        let task = trial.task;
        let upload = async {
            let weights = Weights::new(&gpu, task.network, packed)?;
            Ok((weights.pass(&gpu, task, 1, Tile::ALL[0]), weights))
        };
        let (pass, weights) = gpu.checked(upload).await?;
        let latency_seconds = gpu.latency().await?;
        let mut extractor = Self { gpu, task, pass, latency_seconds, seconds_per_picture: None };
        // The first run also compiles the kernels, so its time says nothing.
        extractor.try_out(trial, 1).await?;
        extractor.grow_batch(&weights, trial).await?;
        if matches!(weights, Weights::Transformer(_)) && !extractor.gpu.is_software {
            extractor.choose_tile(&weights, trial).await?;
        }
        Ok(extractor)
    }

    /// With a full batch, from sending the pixels to having the features.
    pub fn seconds_per_picture(&self) -> f64 {
        self.seconds_per_picture.unwrap_or(UNTIMED_SECONDS)
    }

    /// How many pictures go through the network at once.
    pub fn batch(&self) -> usize {
        self.pass.capacity
    }

    /// The rows of each picture, as [`crate::vision::Extractor::describe_items`] gives them. The
    /// `pixels` are those of one [`crate::gpu::square`] after another, with a mask for each if the
    /// task is for regions.
    pub async fn describe(
        &mut self,
        pixels: &[u8],
        masks: &[Segmentation],
    ) -> Result<Vec<Vec<Vec<f32>>>, GpuError> {
        let (picture_bytes, mut described) = (3 * SIDE * SIDE, Vec::new());
        for batch in pixels.chunks(self.pass.capacity * picture_bytes) {
            let pacing = self.pacing(batch.len() / picture_bytes);
            let values = self.gpu.checked(self.pass.run(&self.gpu, batch, pacing)).await?;
            for values in values.chunks(self.pass.values_per_picture) {
                // A half float that overflows spreads to all of a picture's values.
                if !values.iter().all(|value| value.is_finite()) {
                    return Err(GpuError::Wrong);
                }
                described.push(self.rows(values.to_vec(), masks.get(described.len())));
            }
        }
        Ok(described)
    }

    /// The part of a picture's time in which the device is at work.
    fn busy_seconds(&self) -> f64 {
        (self.seconds_per_picture() - self.latency_seconds / self.pass.capacity as f64).max(0.0)
    }

    fn pacing(&self, pictures: usize) -> Pacing {
        let submissions = 1 + (pictures as f64 * self.busy_seconds() / SUBMISSION_SECONDS) as usize;
        // With one running and enough waiting, the device never idles, and the screen gets its turn soon.
        let enough = 2 + (self.latency_seconds / SUBMISSION_SECONDS) as usize;
        // The first timing, of one picture, is to measure the device and not the waits.
        Pacing { submissions, in_flight: self.seconds_per_picture.map_or(submissions, |_| enough) }
    }

    fn rows(&self, mut values: Vec<f32>, mask: Option<&Segmentation>) -> Vec<Vec<f32>> {
        if self.task.network == Network::Siglip {
            normalise(&mut values);
        }
        match mask {
            None => vec![values],
            Some(mask) => FeatureMap::stacked(&[Dinov2::split(values).1]).pool(mask),
        }
    }

    async fn grow_batch(&mut self, weights: &Weights, trial: &Trial) -> Result<(), GpuError> {
        loop {
            self.seconds_per_picture = Some(self.try_out(trial, 0).await?);
            let fitting =
                (PASS_SECONDS.max(4.0 * self.latency_seconds) / self.busy_seconds()) as usize;
            // In steps, since a timing that is mostly latency says little of a far larger batch.
            let capacity = fitting
                .min(8 * self.pass.capacity)
                .min(weights.most_pictures())
                .next_power_of_two();
            let busy_seconds = self.busy_seconds();
            if capacity <= self.pass.capacity
                || self.replace_pass(weights, capacity, Tile::ALL[0]).await?.is_none()
            {
                return Ok(());
            }
            self.seconds_per_picture = Some(busy_seconds + self.latency_seconds / capacity as f64);
        }
    }

    /// Devices with few registers do better with smaller tiles, and only trying tells which those are.
    async fn choose_tile(&mut self, weights: &Weights, trial: &Trial) -> Result<(), GpuError> {
        for &tile in &Tile::ALL[1..] {
            let Some(best) = self.replace_pass(weights, self.pass.capacity, tile).await? else {
                break;
            };
            self.try_out(trial, 1).await?;
            let seconds = self.try_out(trial, 0).await?;
            if seconds >= self.seconds_per_picture() {
                self.pass = best;
                break;
            }
            self.seconds_per_picture = Some(seconds);
        }
        Ok(())
    }

    /// Gives the one before. If there is no room for both, that one stays.
    async fn replace_pass(
        &mut self,
        weights: &Weights,
        capacity: usize,
        tile: Tile,
    ) -> Result<Option<Pass>, GpuError> {
        let pass = async { Ok(weights.pass(&self.gpu, self.task, capacity, tile)) };
        match self.gpu.checked(pass).await {
            Err(GpuError::Memory) => Ok(None),
            pass => Ok(Some(std::mem::replace(&mut self.pass, pass?))),
        }
    }

    /// The seconds for each of a full batch of trial pictures from the `first` on, if its features are right.
    async fn try_out(&mut self, trial: &Trial, first: usize) -> Result<f64, GpuError> {
        let count = self.pass.capacity;
        let (pictures, masks) = self.task.trial_pictures(first..first + count);
        let pixels = Vec::from_iter(pictures.iter().map(Picture::rgb)).concat();
        let began = Instant::now();
        let rows = self.describe(&pixels, &masks).await?.concat();
        let seconds = began.elapsed().as_secs_f64() / count as f64;
        trial.is_matched_by(&rows, first..first + count).then_some(seconds).ok_or(GpuError::Wrong)
    }
}

impl Weights {
    fn new(gpu: &Gpu, network: Network, packed: &mut dyn Read) -> Result<Self, GpuError> {
        let width = network.traits().dimensions;
        Ok(match network.description() {
            Some(steps) => {
                Self::Transformer(Transformer::new(gpu, width, |sink| steps(packed, sink))?)
            }
            None => Self::MobileNet(MobileNet::new(gpu, &MobileNetWeights::read(packed)?)),
        })
    }

    fn pass(&self, gpu: &Gpu, task: Task, capacity: usize, tile: Tile) -> Pass {
        let wanted = if task.is_for_regions { Wanted::AllTokens } else { Wanted::Whole };
        match self {
            Self::Transformer(network) => network.pass(gpu, wanted, capacity, tile),
            Self::MobileNet(network) => network.pass(gpu, SIDE, capacity),
        }
    }

    /// So many take about 160 MB of working memory, or 270 MB without half floats.
    fn most_pictures(&self) -> usize {
        match self {
            Self::Transformer(_) => 64,
            Self::MobileNet(_) => 32,
        }
    }
}
