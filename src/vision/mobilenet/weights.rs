//! MobileNetV4's weights as plain values, which can be run, tuned and exported.

use std::io::Read;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::architecture::{LayerBlock, LayerShape, body_and_head};
use crate::math::FilterWindow;
use crate::vision::weights::{WeightsError, expect_end, read_bytes, read_halves};

/// One convolution, with its batch norm folded in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LayerWeights {
    pub window: FilterWindow,
    pub relu: bool,
    /// A row of output channels for each tap and input channel.
    pub filters: Array2<f32>,
    pub bias: Vec<f32>,
}

impl LayerWeights {
    /// Whether each filter reads only its own channel.
    pub fn is_depthwise(&self) -> bool {
        self.filters.nrows() == self.window.size.pow(2)
    }

    /// The filters and then the biases, as little-endian `f16`.
    fn read(shape: &LayerShape, packed: &mut dyn Read) -> Result<Self, WeightsError> {
        let filters = read_halves(packed, shape.depth() * shape.outputs)?;
        Ok(Self {
            window: shape.window,
            relu: shape.relu,
            filters: Array2::from_shape_vec((shape.depth(), shape.outputs), filters)
                .expect("counted above"),
            bias: read_halves(packed, shape.outputs)?,
        })
    }
}

/// The whole network.
pub struct MobileNetWeights {
    /// Everything before the pooling.
    pub body: Vec<LayerBlock<LayerWeights>>,
    /// The one layer after it.
    pub head: LayerWeights,
}

impl MobileNetWeights {
    /// From weights as the build packs them: the low bytes of all values, and then the high ones.
    pub fn read(packed: &mut dyn Read) -> Result<Self, WeightsError> {
        let (blocks, head) = body_and_head();
        let shapes = blocks.iter().flat_map(|block| &block.layers).chain([&head]);
        let count = shapes.map(|shape| (shape.depth() + 1) * shape.outputs).sum();
        let (low, high) = (read_bytes(packed, count)?, read_bytes(packed, count)?);
        expect_end(packed)?;
        let halves = Vec::from_iter(low.into_iter().zip(high).map(<[u8; 2]>::from));
        let (packed, mut body) = (&mut halves.as_flattened(), Vec::new());
        for LayerBlock { layers, residual } in blocks {
            let layers = layers.iter().map(|shape| LayerWeights::read(shape, packed));
            body.push(LayerBlock { layers: layers.collect::<Result<_, _>>()?, residual });
        }
        Ok(Self { body, head: LayerWeights::read(&head, packed)? })
    }
}
