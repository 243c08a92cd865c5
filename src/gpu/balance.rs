//! Shares pictures between the processor and a GPU.

use std::collections::VecDeque;

/// A GPU that would add less than this share to the processor's pace is not worth its memory.
const LEAST_GAIN: f64 = 0.1;
const TELLING_SECONDS: f64 = 0.5;
/// How many of the latest batches tell which devices are at work.
const RECENT_BATCHES: usize = 32;

/// What can run a network.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Device {
    Processor,
    Gpu,
}

/// Which of them are at work.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Devices {
    #[default]
    Processor,
    Gpu,
    Both,
}

/// Gives each batch to the device that will be done with it sooner. So a quick GPU gets all of them,
/// and a slow one a share, and neither keeps the other waiting.
#[derive(Debug)]
pub struct Balance {
    processor: Lane,
    gpu: Lane,
    recent: VecDeque<Device>,
}

#[derive(Debug)]
struct Lane {
    /// For one of its workers.
    seconds_per_picture: f64,
    workers: usize,
    /// The pictures that it has been given and has not finished.
    waiting: usize,
}

impl Balance {
    /// From the seconds that one core and the GPU take over a picture. Nothing if the GPU is too slow.
    pub fn new(core_seconds: f64, cores: usize, gpu_seconds: f64) -> Option<Self> {
        let lane = |seconds_per_picture, workers| Lane { seconds_per_picture, workers, waiting: 0 };
        (core_seconds / cores as f64 >= LEAST_GAIN * gpu_seconds).then(|| Self {
            processor: lane(core_seconds, cores),
            gpu: lane(gpu_seconds, 1),
            recent: VecDeque::new(),
        })
    }

    /// The seconds that the GPU takes over a picture.
    pub fn gpu_seconds(&self) -> f64 {
        self.gpu.seconds_per_picture
    }

    /// Chooses for a batch of so many pictures. Each call needs its [`Self::finish`].
    pub fn assign(&mut self, pictures: usize) -> Device {
        let seconds = |lane: &Lane| {
            (lane.waiting / lane.workers + pictures) as f64 * lane.seconds_per_picture
        };
        let is_gpu_sooner = seconds(&self.gpu) <= seconds(&self.processor);
        let device = if is_gpu_sooner { Device::Gpu } else { Device::Processor };
        self.lane(device).waiting += pictures;
        self.recent.push_front(device);
        self.recent.truncate(RECENT_BATCHES);
        device
    }

    /// Notes that a batch is done.
    pub fn finish(&mut self, device: Device, pictures: usize) {
        let lane = self.lane(device);
        // The batch may be older than this balance, if the GPU was lost and has come back.
        lane.waiting = lane.waiting.saturating_sub(pictures);
    }

    /// Follows a GPU whose pace changes, as on battery or beside a game. A short job tells nothing,
    /// since it is mostly the way there and back.
    pub fn note_gpu_job(&mut self, pictures: usize, seconds: f64) {
        if seconds >= TELLING_SECONDS {
            self.gpu.seconds_per_picture =
                self.gpu.seconds_per_picture.midpoint(seconds / pictures as f64);
        }
    }

    /// Those that got the latest batches.
    pub fn at_work(&self) -> Devices {
        match [Device::Gpu, Device::Processor].map(|device| self.recent.contains(&device)) {
            [false, _] => Devices::Processor,
            [true, false] => Devices::Gpu,
            [true, true] => Devices::Both,
        }
    }

    fn lane(&mut self, device: Device) -> &mut Lane {
        match device {
            Device::Processor => &mut self.processor,
            Device::Gpu => &mut self.gpu,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CORES: usize = 4;
    const PICTURES: usize = 2_000;

    /// Pictures a second, where a core does one. Like the page, it takes results strictly in order,
    /// and has only so many under way.
    fn simulate(gpu_seconds: f64) -> (f64, Devices) {
        let mut balance = Balance::new(1.0, CORES, gpu_seconds).unwrap();
        let (mut cores, mut gpu, mut now) = ([0.0_f64; CORES], 0.0_f64, 0.0_f64);
        let (mut in_order, mut unfinished) = (VecDeque::new(), Vec::new());
        for _ in 0..PICTURES {
            if in_order.len() == 4 * CORES {
                now = now.max(in_order.pop_front().unwrap());
            }
            for (device, _) in unfinished.extract_if(.., |(_, end)| *end <= now) {
                balance.finish(device, 1);
            }
            let device = balance.assign(1);
            let (free_at, seconds) = match device {
                Device::Gpu => (&mut gpu, gpu_seconds),
                Device::Processor => (cores.iter_mut().min_by(|a, b| a.total_cmp(b)).unwrap(), 1.0),
            };
            *free_at = free_at.max(now) + seconds;
            in_order.push_back(*free_at);
            unfinished.push((device, *free_at));
        }
        (PICTURES as f64 / in_order.into_iter().fold(now, f64::max), balance.at_work())
    }

    #[test]
    fn sharing_beats_either_device_and_comes_near_their_sum() {
        for gpu_seconds in [0.001, 0.02, 0.1, 0.25, 0.5, 1.0, 2.0] {
            let ((pace, _), [cores, gpu]) =
                (simulate(gpu_seconds), [CORES as f64, 1.0 / gpu_seconds]);
            assert!(pace > 0.99 * cores.max(gpu), "{pace} at {gpu_seconds}");
            assert!(pace > 0.8 * (cores + gpu), "{pace} at {gpu_seconds}");
        }
    }

    #[test]
    fn a_gpu_that_slows_down_loses_its_work() {
        let mut balance = Balance::new(1.0, CORES, 0.01).unwrap();
        balance.note_gpu_job(1, 0.2);
        assert_eq!(balance.gpu_seconds(), 0.01);
        balance.note_gpu_job(4, 20.0);
        assert_eq!(balance.assign(1), Device::Processor);
    }

    #[test]
    fn a_quick_gpu_works_alone_and_a_crawling_one_not_at_all() {
        assert_eq!([0.01, 0.5].map(|seconds| simulate(seconds).1), [Devices::Gpu, Devices::Both]);
        assert!(Balance::new(1.0, CORES, 3.0).is_none());
    }
}
