//! The layers of MobileNetV4-conv-small, under the names that timm gives their weights.

use serde::{Deserialize, Serialize};

use crate::math::FilterWindow;

/// A convolution with its batch norm.
pub struct LayerShape {
    /// The names of the convolution and of its batch norm.
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "weights are packed natively"))]
    pub names: [String; 2],
    pub window: FilterWindow,
    /// The channels that one filter reads: 1 in a depthwise layer.
    pub inputs: usize,
    pub outputs: usize,
    pub relu: bool,
}

impl LayerShape {
    fn new(names: [String; 2], size: usize, stride: usize, inputs: usize, outputs: usize) -> Self {
        Self { names, window: FilterWindow { size, stride }, inputs, outputs, relu: true }
    }

    /// The weights in one filter.
    pub fn depth(&self) -> usize {
        self.window.size.pow(2) * self.inputs
    }
}

/// Layers that run in turn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LayerBlock<L> {
    pub layers: Vec<L>,
    /// Whether the block's input is added to its output.
    pub residual: bool,
}

impl<L> LayerBlock<L> {
    /// The same block, with each layer in another form.
    pub fn map<T>(&self, convert: impl FnMut(&L) -> T) -> LayerBlock<T> {
        LayerBlock { layers: self.layers.iter().map(convert).collect(), residual: self.residual }
    }
}

enum BlockSpec {
    /// Window size, stride and output channels.
    Plain(usize, usize, usize),
    /// A universal inverted bottleneck: sizes of the depthwise windows before and after the
    /// expansion (0 for none), stride, expanded channels and output channels.
    Bottleneck(usize, usize, usize, usize, usize),
}
use BlockSpec::{Bottleneck, Plain};

const STEM_CHANNELS: usize = 32;
const STAGES: [&[BlockSpec]; 5] = [
    &[Plain(3, 2, 32), Plain(1, 1, 32)],
    &[Plain(3, 2, 96), Plain(1, 1, 64)],
    &[
        Bottleneck(5, 5, 2, 192, 96),
        Bottleneck(0, 3, 1, 192, 96),
        Bottleneck(0, 3, 1, 192, 96),
        Bottleneck(0, 3, 1, 192, 96),
        Bottleneck(0, 3, 1, 192, 96),
        Bottleneck(3, 0, 1, 384, 96),
    ],
    &[
        Bottleneck(3, 3, 2, 576, 128),
        Bottleneck(5, 5, 1, 512, 128),
        Bottleneck(0, 5, 1, 512, 128),
        Bottleneck(0, 5, 1, 384, 128),
        Bottleneck(0, 3, 1, 512, 128),
        Bottleneck(0, 3, 1, 512, 128),
    ],
    &[Plain(1, 1, 960)],
];

/// How many blocks come before the last stage, which works on the smallest maps.
pub const EARLY_BLOCKS: usize = 1 + STAGES[0].len() + STAGES[1].len() + STAGES[2].len();

/// Everything before the pooling, and the one layer after it.
pub fn body_and_head() -> (Vec<LayerBlock<LayerShape>>, LayerShape) {
    let stem = LayerShape::new(["conv_stem", "bn1"].map(String::from), 3, 2, 3, STEM_CHANNELS);
    let mut body = vec![LayerBlock { layers: vec![stem], residual: false }];
    let mut channels = STEM_CHANNELS;
    for (stage, plans) in STAGES.iter().enumerate() {
        for (index, plan) in plans.iter().enumerate() {
            let block = block(plan, &format!("blocks.{stage}.{index}"), channels);
            channels = block.layers[block.layers.len() - 1].outputs;
            body.push(block);
        }
    }
    let names = ["conv_head", "norm_head"].map(String::from);
    (body, LayerShape::new(names, 1, 1, channels, super::FEATURES))
}

fn block(plan: &BlockSpec, name: &str, inputs: usize) -> LayerBlock<LayerShape> {
    match *plan {
        Plain(size, stride, outputs) => {
            let names = [format!("{name}.conv"), format!("{name}.bn1")];
            LayerBlock {
                layers: vec![LayerShape::new(names, size, stride, inputs, outputs)],
                residual: false,
            }
        }
        Bottleneck(before, after, stride, expanded, outputs) => {
            let names = |part| [format!("{name}.{part}.conv"), format!("{name}.{part}.bn")];
            let mut layers = vec![
                LayerShape {
                    relu: false,
                    ..LayerShape::new(names("dw_start"), before, 1, 1, inputs)
                },
                LayerShape::new(names("pw_exp"), 1, 1, inputs, expanded),
                LayerShape::new(names("dw_mid"), after, stride, 1, expanded),
                LayerShape {
                    relu: false,
                    ..LayerShape::new(names("pw_proj"), 1, 1, expanded, outputs)
                },
            ];
            layers.retain(|layer| layer.window.size > 0);
            LayerBlock { layers, residual: stride == 1 && inputs == outputs }
        }
    }
}
