//! One GPU, with its errors as values.

use std::cell::RefCell;
use std::collections::HashMap;

use futures::channel::oneshot;
use web_time::Instant;
use wgpu::{Buffer, BufferUsages, ComputePipeline, ErrorFilter, Features};

use crate::vision::WeightsError;

/// Why the work is left to the processor.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum GpuError {
    #[error("There is no GPU.")]
    NoAdapter,
    #[error("The only GPU is one that the processor imitates.")]
    Software,
    #[error("The GPU has too little memory.")]
    Memory,
    #[error("The GPU refused the work: {0}")]
    Refused(String),
    #[error("The GPU stopped answering.")]
    Lost,
    #[error("The GPU's features are not the processor's.")]
    Wrong,
    #[error(transparent)]
    Weights(#[from] WeightsError),
}

/// Which adapters will do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Adapters {
    Hardware,
    /// For tests and benchmarks.
    SoftwareToo,
}

/// The optional parts of WebGPU that the kernels can use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Abilities {
    pub halves: bool,
    /// The fewest threads in a subgroup, if it has those.
    pub subgroup_size: Option<usize>,
}

/// An open device.
pub struct Gpu {
    /// Browsers often keep it secret, and then it is empty.
    pub name: String,
    pub is_software: bool,
    /// Tests and benchmarks take some away.
    pub abilities: Abilities,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    /// By their source.
    pipelines: RefCell<HashMap<String, ComputePipeline>>,
}

/// Work that the device has been given.
pub(super) struct Submission {
    index: Option<wgpu::SubmissionIndex>,
    done: oneshot::Receiver<()>,
}

impl Gpu {
    /// Opens the fastest adapter, with only the limits that every one has.
    pub async fn open(adapters: Adapters) -> Result<Self, GpuError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = instance.request_adapter(&options).await.map_err(|_| GpuError::NoAdapter)?;
        let wgpu::AdapterInfo { name, device_type, subgroup_min_size, .. } = adapter.get_info();
        let is_software = device_type == wgpu::DeviceType::Cpu;
        if is_software && adapters == Adapters::Hardware {
            return Err(GpuError::Software);
        }
        let required_features = adapter.features() & (Features::SHADER_F16 | Features::SUBGROUP);
        let wanted = wgpu::DeviceDescriptor { required_features, ..Default::default() };
        let opened = adapter.request_device(&wanted).await;
        let (device, queue) = opened.map_err(|error| GpuError::Refused(error.to_string()))?;
        let abilities = Abilities {
            halves: required_features.contains(Features::SHADER_F16),
            subgroup_size: required_features
                .contains(Features::SUBGROUP)
                .then_some(subgroup_min_size as usize),
        };
        Ok(Self { name, is_software, abilities, device, queue, pipelines: RefCell::default() })
    }

    /// Fails if the device rejects any part of the work. Unasked, it would skip that part in silence,
    /// and leave the last pictures' values to be read again.
    pub(super) async fn checked<T>(
        &self,
        work: impl Future<Output = Result<T, GpuError>>,
    ) -> Result<T, GpuError> {
        let filters = [ErrorFilter::Internal, ErrorFilter::Validation, ErrorFilter::OutOfMemory];
        let mut scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let outcome = work.await;
        scopes.reverse();
        for error in scopes.map(|scope| scope.pop()) {
            match error.await {
                Some(wgpu::Error::OutOfMemory { .. }) => return Err(GpuError::Memory),
                Some(error) => return Err(GpuError::Refused(error.to_string())),
                None => {}
            }
        }
        outcome
    }

    pub(super) fn buffer(&self, bytes: usize, usage: BufferUsages) -> Buffer {
        let (size, usage) = (bytes as u64, usage | BufferUsages::COPY_DST);
        let wanted = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        self.device.create_buffer(&wanted)
    }

    pub(super) fn upload<T: bytemuck::Pod>(&self, values: &[T]) -> Buffer {
        let buffer =
            self.buffer(size_of_val(values), BufferUsages::STORAGE | BufferUsages::UNIFORM);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(values));
        buffer
    }

    pub(super) fn pipeline(&self, source: String) -> ComputePipeline {
        let compile = |source: &String| {
            let source = wgpu::ShaderSource::Wgsl(source.into());
            let module = wgpu::ShaderModuleDescriptor { label: None, source };
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &self.device.create_shader_module(module),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        };
        self.pipelines.borrow_mut().entry(source).or_insert_with_key(compile).clone()
    }

    pub(super) fn submit(&self, commands: wgpu::CommandEncoder) -> Submission {
        let (index, (sender, done)) = (self.queue.submit([commands.finish()]), oneshot::channel());
        self.queue.on_submitted_work_done(move || _ = sender.send(()));
        Submission { index, done }
    }

    pub(super) async fn wait_for(&self, submission: Submission) -> Result<(), GpuError> {
        self.poll(submission.index)?;
        submission.done.await.map_err(|_| GpuError::Lost)
    }

    /// The seconds that it takes to hear of work that is done. In Firefox that is up to a tenth.
    pub(super) async fn latency(&self) -> Result<f64, GpuError> {
        let mut seconds = 0.0;
        // The first wait also covers whatever was under way.
        for _ in 0..2 {
            let began = Instant::now();
            self.wait_for(self.submit(self.device.create_command_encoder(&Default::default())))
                .await?;
            seconds = began.elapsed().as_secs_f64();
        }
        Ok(seconds)
    }

    /// The first values of a buffer that can be mapped, once all work is done.
    pub(super) async fn read(&self, buffer: &Buffer, values: usize) -> Result<Vec<f32>, GpuError> {
        let (range, (sender, mapped)) = (..4 * values as u64, oneshot::channel());
        buffer.map_async(wgpu::MapMode::Read, range, move |outcome| _ = sender.send(outcome));
        self.poll(None)?;
        mapped.await.ok().and_then(Result::ok).ok_or(GpuError::Lost)?;
        let view = buffer.get_mapped_range(range).map_err(|_| GpuError::Lost)?;
        let values = view.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        drop(view);
        buffer.unmap();
        Ok(values)
    }

    /// Outside a browser, callbacks run only in here. A browser runs them by itself.
    fn poll(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<(), GpuError> {
        let until = wgpu::PollType::Wait { submission_index, timeout: None };
        match self.device.poll(until) {
            Ok(_) | Err(wgpu::PollError::CantWait) => Ok(()),
            Err(_) => Err(GpuError::Lost),
        }
    }
}
