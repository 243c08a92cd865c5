//! The kernels against the processor, on whatever adapter there is. CI has a software one.

use futures::executor::block_on;
use half::f16;
use ndarray::Array2;

use super::kernels::Tile;
use super::mobilenet::MobileNet;
use super::pass::{Pacing, Pass};
use super::transformer::Transformer;
use super::*;
use crate::gpu::{Task, Trial};
use crate::math::{FilterWindow, noise};
use crate::vision::testing::{published, relative_error};
use crate::vision::transformer::{
    self, Block, LinearWeights, Matrix, Norm, Patching, Precision, Sink, Slot, Step,
};
use crate::vision::{
    Body, Extractor, IMAGENET_STATISTICS, LayerBlock, LayerWeights, MobileNetWeights, Network,
    Picture, Wanted, WeightsError, pack_dinov2, pack_mobilenet, pack_siglip,
};

fn open() -> Gpu {
    block_on(Gpu::open(Adapters::SoftwareToo)).unwrap()
}

/// The adapter as it is, and as one that has neither half floats nor subgroups.
fn with_and_without_abilities() -> [Gpu; 2] {
    let [able, mut plain] = [open(), open()];
    plain.abilities = Abilities { halves: false, subgroup_size: None };
    [able, plain]
}

fn values(count: usize, scale: f32, seed: u64) -> Vec<f32> {
    noise(1, count, seed).iter().map(|value| value * scale).collect()
}

fn pictures(side: usize, count: usize) -> Vec<Picture> {
    let rgb = |seed| values(3 * side * side, 127.0, seed).into_iter().map(|it| (it + 128.0) as u8);
    (0..count)
        .map(|seed| Picture::new(side as u32, side as u32, rgb(seed as u64).collect()))
        .collect()
}

fn pixels(pictures: &[Picture]) -> Vec<u8> {
    Vec::from_iter(pictures.iter().map(Picture::rgb)).concat()
}

/// Runs a full batch, and then a smaller one over what that left behind.
#[track_caller]
fn assert_agrees(
    gpu: &Gpu,
    mut pass: Pass,
    pictures: &[Picture],
    expected: &[Vec<f32>],
    most: f32,
) {
    for first in [0, pictures.len() - 1] {
        let pacing = Pacing { submissions: 5, in_flight: 2 };
        let found =
            block_on(gpu.checked(pass.run(gpu, &pixels(&pictures[first..]), pacing))).unwrap();
        assert_eq!(found.len(), expected[first..].concat().len());
        for (found, expected) in found.chunks(pass.values_per_picture).zip(&expected[first..]) {
            let error = relative_error(found, expected);
            assert!(error < most, "relative error {error} with {:?}", gpu.abilities);
        }
    }
}

/// A network of any shape, with seeded weights.
struct Toy {
    patching: Patching,
    width: usize,
    precision: Precision,
    last: Block,
}

impl Toy {
    fn describe(&self, sink: Sink) -> Result<(), WeightsError> {
        let Self { patching, width, precision, last } = *self;
        let (zeros, mut seed) = (&mut std::io::repeat(0), 0);
        let sink: Sink = &mut |mut step| {
            seed += 2;
            match &mut step {
                Step::Cut { positions, .. } => *positions = values(positions.len(), 1.0, seed),
                Step::Normalise { norm, .. } => {
                    *norm =
                        Norm { gain: values(width, 2.0, seed), bias: values(width, 0.5, seed + 1) }
                }
                Step::Linear { layer, .. } => fill(layer, seed),
                Step::Attend | Step::KeepFirst(_) => {}
            }
            sink(step);
        };
        patching.describe(zeros, width, precision, sink)?;
        Block::Full.describe(zeros, width, precision, sink)?;
        last.describe(zeros, width, precision, sink)?;
        if last == Block::Last {
            let norm = Norm::read(zeros, width)?;
            sink(Step::Normalise { norm, from: Slot::Tokens, to: Slot::Output });
        }
        Ok(())
    }

    fn on_processor(&self, pictures: &[Picture], wanted: Wanted) -> Vec<Vec<f32>> {
        let network = transformer::Transformer::new(self.width, |sink| self.describe(sink));
        let (mut network, side) = (network.unwrap(), self.patching.side());
        let run = |picture: &Picture| {
            let mut input = vec![0.0; 3 * side * side];
            picture.write_network_input(side, self.patching.statistics, &mut input);
            network.run(Slot::Input, &input, wanted)
        };
        pictures.iter().map(run).collect()
    }
}

fn fill(layer: &mut LinearWeights, seed: u64) {
    let (outputs, scale) = (layer.bias.len(), 1.5 / (layer.inputs as f32).sqrt());
    let weights = values(outputs * layer.inputs, 1.0, seed).into_iter();
    layer.bias = values(outputs, 0.3, seed + 1);
    match &mut layer.matrix {
        Matrix::Halves(halves) => *halves = weights.map(|it| f16::from_f32(it * scale)).collect(),
        Matrix::Bytes(bytes) => {
            bytes.steps = weights.map(|it| (it * 127.0).round() as i8).collect();
            bytes.units = layer.bias.iter().map(|bias| (1.0 + bias) * scale / 127.0).collect();
        }
    }
}

#[test]
#[ignore = "needs a WebGPU adapter, which may be a software one"]
fn transformers_of_awkward_shapes_agree_with_the_processor() {
    use {Block::*, Precision::*, Wanted::*};
    let gpus = with_and_without_abilities();
    // Tokens on both sides of a run, a slab and a workgroup, and widths that fill no whole tile.
    for (grid, patch_side, class_tokens, width, precision, last, wanted, count) in [
        (1, 2, 0, 64, Byte, Pooling, Whole, 1),
        (2, 7, 1, 192, Half, Last, Whole, 27),
        (6, 3, 1, 64, Half, Last, AllTokens, 4),
        (12, 2, 1, 128, Byte, Pooling, Whole, 2),
    ] {
        let patching = Patching { grid, patch_side, class_tokens, statistics: IMAGENET_STATISTICS };
        let (toy, pictures) =
            (Toy { patching, width, precision, last }, pictures(patching.side(), count));
        let expected = toy.on_processor(&pictures, wanted);
        for gpu in &gpus {
            let network = Transformer::new(gpu, width, |sink| toy.describe(sink)).unwrap();
            let most = if gpu.abilities.halves { 0.01 } else { 0.001 };
            for tile in Tile::ALL {
                let pass = network.pass(gpu, wanted, count, tile);
                assert_agrees(gpu, pass, &pictures, &expected, most);
            }
        }
    }
}

#[test]
#[ignore = "needs a WebGPU adapter, which may be a software one"]
fn convolutions_of_awkward_shapes_agree_with_the_processor() {
    let layer = |size: usize, stride, inputs: usize, outputs: usize, relu| {
        let (depth, seed) = (size * size * inputs, (size + inputs + outputs) as u64);
        let filters = noise(depth, outputs, seed) * 2.0 / (depth as f32).sqrt();
        let window = FilterWindow { size, stride };
        LayerWeights { window, relu, filters, bias: values(outputs, 0.3, seed + 1) }
    };
    let block = |layers, residual| LayerBlock { layers, residual };
    let body = vec![
        block(vec![layer(3, 2, 3, 32, true)], false),
        block(
            vec![layer(5, 1, 1, 32, false), layer(1, 1, 32, 96, true), layer(1, 1, 96, 32, false)],
            true,
        ),
        block(vec![layer(3, 2, 1, 32, true), layer(3, 1, 32, 44, false)], false),
    ];
    let head = LayerWeights {
        filters: Array2::eye(44),
        bias: vec![0.0; 44],
        ..layer(1, 1, 44, 44, false)
    };
    let (gpu, mut processor) = (open(), Body::new(&body));
    let network = MobileNet::new(&gpu, &MobileNetWeights { body, head });
    for (side, count) in [(2, 1), (10, 3), (26, 7)] {
        let pictures = pictures(side, count);
        let expected = Vec::from_iter(pictures.iter().map(|it| processor.pooled(it, side)));
        assert_agrees(&gpu, network.pass(&gpu, side, count), &pictures, &expected, 1e-4);
    }
}

fn start(gpu: Gpu, mut packed: &[u8], trial: &Trial) -> Result<GpuExtractor, GpuError> {
    block_on(GpuExtractor::new(gpu, &mut packed, trial))
}

fn mobilenet() -> (Vec<u8>, Trial) {
    let packed = pack_mobilenet(&published("COPPICE_MOBILENET")).unwrap();
    let task = Task { network: Network::MobileNet, is_for_regions: false };
    let trial = Trial::new(task, &mut Extractor::new(task.network, &mut &packed[..]).unwrap());
    (packed, trial)
}

#[test]
#[ignore = "needs a WebGPU adapter, and the published weights that `cargo xtask test` names"]
fn the_real_networks_pass_their_trials() {
    let dinov2 = pack_dinov2(&published("COPPICE_DINOV2")).unwrap();
    for (network, is_for_regions, packed) in [
        (Network::MobileNet, false, &mobilenet().0),
        (Network::Dinov2, false, &dinov2),
        (Network::Dinov2, true, &dinov2),
        (Network::Siglip, false, &pack_siglip(&published("COPPICE_SIGLIP")).unwrap()),
    ] {
        let task = Task { network, is_for_regions };
        let mut processor = Extractor::new(network, &mut &packed[..]).unwrap();
        assert_eq!(
            start(open(), packed, &Trial::new(task, &mut processor)).err(),
            None,
            "{task:?}"
        );
    }
}

#[test]
#[ignore = "needs a WebGPU adapter, and the published weights that `cargo xtask test` names"]
fn a_device_that_is_wrong_or_lost_gives_no_features() {
    let (packed, trial) = mobilenet();
    for row in 0..2 {
        let mut other = trial.clone();
        other.rows[row].reverse();
        assert_eq!(start(open(), &packed, &other).err(), Some(GpuError::Wrong));
    }

    let gpu = open();
    let device = gpu.device.clone();
    let mut extractor = start(gpu, &packed, &trial).unwrap();
    device.destroy();
    assert!(block_on(extractor.describe(&pixels(&pictures(224, 1)), &[])).is_err());
}

#[test]
#[ignore = "needs a WebGPU adapter, which may be a software one"]
fn work_that_the_device_rejects_is_an_error() {
    let gpu = open();
    let too_large =
        block_on(gpu.checked(async { Ok(gpu.buffer(1 << 40, wgpu::BufferUsages::STORAGE)) }));
    assert!(matches!(too_large, Err(GpuError::Refused(_) | GpuError::Memory)));
    let refusal = block_on(Gpu::open(Adapters::Hardware)).err();
    assert_eq!(refusal, gpu.is_software.then_some(GpuError::Software));
}
