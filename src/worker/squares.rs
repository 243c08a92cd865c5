//! Describing in two steps, so that either device can take the second: readers make each picture a
//! square, and then they or the GPU's worker run the network on it.

use futures::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};

use super::reading::{FILES_IN_FLIGHT, Reader, decode_preview};
use crate::browser::blob::BlobReader;
use crate::browser::link::{Job, Parcel, Setup, SharedBlob};
use crate::fault::{Fault, Result};
use crate::gpu::{self, Adapters, Gpu, GpuExtractor, SIDE, Task, Trial};
use crate::storage::features::FeatureRow;
use crate::storage::{Encoded, Preview};
use crate::vision::{Picture, Segmentation};

const SQUARE_BYTES: usize = 3 * SIDE * SIDE;

/// A picture as a network takes it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Square {
    pixels: Parcel<[u8]>,
    /// If its items are regions.
    pub mask: Option<Encoded<Segmentation>>,
}

impl Square {
    pub(super) fn new(picture: &Picture) -> Self {
        Self { pixels: Parcel::from_bytes(gpu::square(picture).rgb().into()), mask: None }
    }
}

/// Gives the square of each preview.
#[derive(Serialize, Deserialize)]
pub struct SquarePreviews(pub Vec<Preview>);

impl Job for SquarePreviews {
    const NAME: &str = "square previews";
    type Role = Reader;
    type Output = Vec<Square>;

    async fn run(self, _: &mut Reader) -> Result<Self::Output> {
        let pictures = stream::iter(&self.0).map(decode_preview).buffered(FILES_IN_FLIGHT);
        pictures.map_ok(|picture| Square::new(&picture)).try_collect().await
    }
}

/// The features of the items of some squares in turn, on the processor.
#[derive(Serialize, Deserialize)]
pub struct DescribeSquares(pub Vec<Square>);

impl Job for DescribeSquares {
    const NAME: &str = "describe squares";
    type Role = Reader;
    type Output = Parcel<Vec<FeatureRow>>;

    async fn run(self, reader: &mut Reader) -> Result<Self::Output> {
        let mut rows = Vec::new();
        for Square { pixels, mask } in self.0 {
            let picture = Picture::new(SIDE as u32, SIDE as u32, pixels.bytes().to_vec());
            rows.extend(reader.describe(&picture, mask.as_ref())?);
        }
        Ok(Parcel::new(&rows))
    }
}

/// Gives what the GPU has to match.
#[derive(Serialize, Deserialize)]
pub struct RunTrial(pub Task);

impl Job for RunTrial {
    const NAME: &str = "run trial";
    type Role = Reader;
    type Output = Parcel<Trial>;

    async fn run(self, reader: &mut Reader) -> Result<Self::Output> {
        Ok(Parcel::new(&Trial::new(self.0, &mut reader.extractor())))
    }
}

/// Gives a worker the GPU, if that passes the trial, and tells its seconds for a picture.
#[derive(Serialize, Deserialize)]
pub struct OpenGpu {
    pub weights: SharedBlob,
    pub trial: Parcel<Trial>,
}

impl Setup for OpenGpu {
    const NAME: &str = "open gpu";
    type From = ();
    type To = GpuExtractor;
    type Output = f64;

    async fn run(self, (): ()) -> Result<(GpuExtractor, f64)> {
        let gpu = Gpu::open(Adapters::Hardware).await.map_err(Fault::new)?;
        let mut weights = BlobReader::buffered(&self.weights.0)?;
        let extractor = GpuExtractor::new(gpu, &mut weights, &self.trial.open()).await;
        let extractor = extractor.map_err(Fault::new)?;
        let seconds = extractor.seconds_per_picture();
        Ok((extractor, seconds))
    }
}

/// What [`DescribeSquares`] gives for each of several batches, which go through the GPU together.
#[derive(Serialize, Deserialize)]
pub struct DescribeOnGpu(pub Vec<Vec<Square>>);

impl Job for DescribeOnGpu {
    const NAME: &str = "describe on gpu";
    type Role = GpuExtractor;
    type Output = Vec<Parcel<Vec<FeatureRow>>>;

    async fn run(self, extractor: &mut GpuExtractor) -> Result<Self::Output> {
        let squares = Vec::from_iter(self.0.iter().flatten());
        let mut pixels = vec![0; squares.len() * SQUARE_BYTES];
        for (place, square) in pixels.chunks_exact_mut(SQUARE_BYTES).zip(&squares) {
            square.pixels.bytes().copy_to(place);
        }
        let masks = squares.iter().flat_map(|square| &square.mask).map(Encoded::open);
        let masks = masks.collect::<Result<Vec<_>, _>>()?;
        let mut described =
            extractor.describe(&pixels, &masks).await.map_err(Fault::new)?.into_iter();
        let rows_of = |batch: &Vec<Square>| {
            let rows = described.by_ref().take(batch.len()).flatten();
            Parcel::new(&rows.map(|features| FeatureRow::new(&features)).collect())
        };
        Ok(self.0.iter().map(rows_of).collect())
    }
}
