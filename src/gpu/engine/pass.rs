//! A network as a list of dispatches, and how they are fed to the device.

use std::collections::VecDeque;

use wgpu::{BindGroup, Buffer, BufferUsages, ComputePipeline};

use super::device::{Gpu, GpuError};
use super::kernels::{Grid, Kernel};

/// How a pass is fed to the device.
#[derive(Debug, Clone, Copy)]
pub struct Pacing {
    /// The work is split evenly into about so many.
    pub submissions: usize,
    /// How many of them may be on the device at once.
    pub in_flight: usize,
}

struct Dispatch {
    pipeline: ComputePipeline,
    bindings: BindGroup,
    grid: Grid,
}

/// A [`Pass`] under construction.
pub struct Recording<'a> {
    pub gpu: &'a Gpu,
    /// The most pictures that go through at once.
    capacity: usize,
    /// Their bytes, one picture after another.
    pub pixels: Buffer,
    picture_bytes: usize,
    dispatches: Vec<Dispatch>,
    memory: Memory,
}

/// Buffers that are freed at once when this is dropped. A browser would wait for its collector.
#[derive(Default)]
struct Memory(Vec<Buffer>);

impl Memory {
    fn add(&mut self, gpu: &Gpu, bytes: usize) -> Buffer {
        let buffer = gpu.buffer(bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        self.0.push(buffer.clone());
        buffer
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.0.iter().for_each(Buffer::destroy);
    }
}

impl<'a> Recording<'a> {
    /// For square pictures with an even side.
    pub fn new(gpu: &'a Gpu, side: usize, capacity: usize) -> Self {
        let (picture_bytes, mut memory) = (3 * side * side, Memory::default());
        let pixels = memory.add(gpu, capacity * picture_bytes);
        Self { gpu, capacity, pixels, picture_bytes, dispatches: Vec::new(), memory }
    }

    /// Working memory, with so many bytes for each picture.
    pub fn storage(&mut self, bytes: usize) -> Buffer {
        self.memory.add(self.gpu, self.capacity * bytes)
    }

    /// The buffers come in the order of the kernel's bindings.
    pub fn dispatch(&mut self, kernel: &impl Kernel, buffers: &[&Buffer]) {
        let pipeline = self.gpu.pipeline(kernel.to_string());
        let entries = (0..).zip(buffers).map(|(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.as_entire_binding(),
        });
        let bindings = self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &Vec::from_iter(entries),
        });
        self.dispatches.push(Dispatch { pipeline, bindings, grid: kernel.grid() });
    }

    /// The `output` ends up with so many floats for each picture.
    pub fn finish(self, output: Buffer, values_per_picture: usize) -> Pass {
        let Self { gpu, capacity, pixels, picture_bytes, dispatches, memory: _memory } = self;
        let values = dispatches.len() + capacity * values_per_picture;
        let (readable, stamp) =
            (gpu.buffer(4 * values, BufferUsages::MAP_READ), gpu.buffer(4, BufferUsages::COPY_SRC));
        Pass {
            capacity,
            values_per_picture,
            picture_bytes,
            pixels,
            dispatches,
            output,
            readable,
            stamp,
            runs: 0,
            _memory,
        }
    }
}

/// One network with its working memory on the device.
pub struct Pass {
    pub capacity: usize,
    pub values_per_picture: usize,
    picture_bytes: usize,
    pixels: Buffer,
    dispatches: Vec<Dispatch>,
    output: Buffer,
    /// A stamp from each submission, and then the output.
    readable: Buffer,
    stamp: Buffer,
    runs: u16,
    _memory: Memory,
}

impl Pass {
    /// The values of each picture in turn.
    ///
    /// Some drivers abort a submission and report nothing. So each ends by copying this run's number,
    /// and one that is missing fails the run.
    pub async fn run(
        &mut self,
        gpu: &Gpu,
        pixels: &[u8],
        pacing: Pacing,
    ) -> Result<Vec<f32>, GpuError> {
        let pictures = pixels.len() / self.picture_bytes;
        assert!((1..=self.capacity).contains(&pictures), "the pass has room for the pictures");
        gpu.queue.write_buffer(&self.pixels, 0, pixels);
        self.runs = self.runs % 1_000 + 1;
        let stamp = f32::from(self.runs);
        gpu.queue.write_buffer(&self.stamp, 0, &stamp.to_le_bytes());

        let (first, values) = (self.dispatches.len(), pictures * self.values_per_picture);
        let parts = self.dispatches.chunks(first.div_ceil(pacing.submissions));
        let (count, mut in_flight) = (parts.len(), VecDeque::new());
        for (place, part) in parts.enumerate() {
            if in_flight.len() == pacing.in_flight {
                gpu.wait_for(in_flight.pop_front().expect("it is full")).await?;
            }
            let mut commands = gpu.device.create_command_encoder(&Default::default());
            let mut pass = commands.begin_compute_pass(&Default::default());
            for Dispatch { pipeline, bindings, grid } in part {
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, bindings, &[]);
                let [x, y] = grid.workgroups(pictures);
                pass.dispatch_workgroups(x, y, 1);
            }
            drop(pass);
            if place + 1 == count {
                commands.copy_buffer_to_buffer(
                    &self.output,
                    0,
                    &self.readable,
                    4 * first as u64,
                    4 * values as u64,
                );
            }
            commands.copy_buffer_to_buffer(&self.stamp, 0, &self.readable, 4 * place as u64, 4);
            in_flight.push_back(gpu.submit(commands));
        }
        let mut read = gpu.read(&self.readable, first + values).await?;
        let is_whole = read[..count].iter().all(|&found| found == stamp);
        is_whole.then(|| read.split_off(first)).ok_or(GpuError::Lost)
    }
}
