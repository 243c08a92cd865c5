//! Turns MobileNetV4's layers into dispatches.
//!
//! It runs in single precision, since it magnifies rounding far more than a transformer does.

use ndarray::{Array3, s};
use wgpu::Buffer;

use super::device::Gpu;
use super::kernels::{self, Scalar};
use super::pass::{Pass, Recording};
use crate::math::FilterWindow;
use crate::vision::transformer::Patching;
use crate::vision::{IMAGENET_STATISTICS, LayerBlock, LayerWeights, MobileNetWeights};

/// The kernels take channels in fours, so the pixels get an empty one.
const PIXEL_CHANNELS: usize = 4;

/// The network, with its weights on the device.
pub struct MobileNet {
    body: Vec<LayerBlock<Layer>>,
    head: Layer,
}

struct Layer {
    window: FilterWindow,
    is_depthwise: bool,
    relu: bool,
    outputs: usize,
    filters: Buffer,
    bias: Buffer,
}

/// A square map for each picture, with channels last, in one of three buffers.
#[derive(Clone, Copy)]
struct Map {
    place: usize,
    side: usize,
    channels: usize,
}

impl MobileNet {
    pub fn new(gpu: &Gpu, weights: &MobileNetWeights) -> Self {
        let body = weights.body.iter().map(|block| block.map(|layer| Layer::new(gpu, layer)));
        Self { body: body.collect(), head: Layer::new(gpu, &weights.head) }
    }

    /// For pictures of this side.
    pub fn pass(&self, gpu: &Gpu, side: usize, capacity: usize) -> Pass {
        let mut recording = Recording::new(gpu, side, capacity);
        let bytes = 4 * self.largest_map(side);
        let buffers = [(); 3].map(|()| recording.storage(bytes));

        let statistics = IMAGENET_STATISTICS;
        let patching = Patching { grid: side, patch_side: 1, class_tokens: 0, statistics };
        let kernel = kernels::Cut { patching, depth: PIXEL_CHANNELS, output: Scalar::Single };
        recording.dispatch(&kernel, &[&recording.pixels.clone(), &buffers[0]]);
        let mut map = Map { place: 0, side, channels: PIXEL_CHANNELS };
        for LayerBlock { layers, residual } in &self.body {
            let trunk = map.place;
            for (index, layer) in layers.iter().enumerate() {
                let adds = *residual && index + 1 == layers.len();
                let free = (0..3).find(|&place| place != trunk && place != map.place);
                let place = if adds { trunk } else { free.expect("there are three") };
                map = layer.record(&mut recording, &buffers, map, place, adds);
            }
        }
        let pooled = Map { place: (map.place + 1) % 3, side: 1, ..map };
        let kernel = kernels::Mean { pixels: map.side.pow(2), channels: map.channels };
        recording.dispatch(&kernel, &[&buffers[map.place], &buffers[pooled.place]]);
        let features = self.head.record(&mut recording, &buffers, pooled, map.place, false);
        recording.finish(buffers[features.place].clone(), features.channels)
    }

    /// The most values that a picture has between two layers.
    fn largest_map(&self, side: usize) -> usize {
        let layers = self.body.iter().flat_map(|block| &block.layers);
        let sizes = layers.scan(side, |side, layer| {
            *side = layer.window.output_side(*side);
            Some(side.pow(2) * layer.outputs)
        });
        sizes.fold(self.head.outputs.max(side * side * PIXEL_CHANNELS), usize::max)
    }
}

impl Layer {
    fn new(gpu: &Gpu, weights: &LayerWeights) -> Self {
        let LayerWeights { window, relu, ref filters, ref bias } = *weights;
        let (is_depthwise, taps, outputs) =
            (weights.is_depthwise(), window.size.pow(2), bias.len());
        let inputs = filters.nrows() / taps;
        let room = if is_depthwise { 1 } else { inputs.next_multiple_of(4) };
        let mut padded = Array3::<f32>::zeros([taps, room, outputs]);
        let by_tap = filters.to_shape([taps, inputs, outputs]).expect("whole taps");
        padded.slice_mut(s![.., ..inputs, ..]).assign(&by_tap);
        let filters = gpu.upload(padded.as_slice().expect("standard layout"));
        Self { window, is_depthwise, relu, outputs, filters, bias: gpu.upload(bias) }
    }

    /// Writes its result to the buffer at `place`, or `adds` it to what is there.
    fn record(
        &self,
        recording: &mut Recording,
        buffers: &[Buffer; 3],
        input: Map,
        place: usize,
        adds: bool,
    ) -> Map {
        let Self { window, is_depthwise, relu, outputs, ref filters, ref bias } = *self;
        let side = window.output_side(input.side);
        // In the order of the kernel's `Shape`.
        let (sides, quads) = ([input.side, side], [input.channels / 4, outputs / 4]);
        let shape = [sides, quads, [window.size, window.stride], [relu.into(), adds.into()]];
        let shape = recording.gpu.upload(&shape.map(|pair| pair.map(|number| number as u32)));
        let kernel = kernels::Convolution { is_depthwise, pixels: side * side, outputs };
        recording
            .dispatch(&kernel, &[&shape, &buffers[input.place], filters, bias, &buffers[place]]);
        Map { place, side, channels: outputs }
    }
}
