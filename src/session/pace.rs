//! How long the rest of some work will take.

use crate::gpu::Devices;

/// Before this long, the pace says more about starting up than about the rest.
const SETTLING_MS: u64 = 5_000;

/// The pace of some work since it began, or since a GPU last joined or left it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pace {
    since_ms: u64,
    done_then: usize,
    pub devices: Devices,
    seconds_each: Option<f64>,
}

impl Pace {
    /// Takes the news that so many are done now, after the pace so far.
    pub fn after(before: Option<Self>, done: usize, devices: Devices, now_ms: u64) -> Self {
        let is_alone = |devices| devices == Devices::Processor;
        let holds = before.filter(|pace| is_alone(pace.devices) == is_alone(devices));
        let (since_ms, done_then) = holds.map_or((now_ms, done), |it| (it.since_ms, it.done_then));
        let elapsed_ms = now_ms.saturating_sub(since_ms);
        let seconds_each = (elapsed_ms > SETTLING_MS && done > done_then)
            .then(|| elapsed_ms as f64 / 1e3 / (done - done_then) as f64);
        Self { since_ms, done_then, devices, seconds_each }
    }

    pub fn seconds_for(self, remaining: usize) -> Option<f64> {
        self.seconds_each.map(|seconds| seconds * remaining as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_forgets_the_pace_of_other_devices() {
        let mut pace = None;
        let mut left = |done, devices, seconds: u64| {
            pace = Some(Pace::after(pace, done, devices, 1_000 * seconds));
            pace?.seconds_for(100)
        };
        assert_eq!(left(0, Devices::Processor, 0), None);
        assert_eq!(left(10, Devices::Processor, 10), Some(100.0));
        assert_eq!(left(20, Devices::Gpu, 11), None);
        assert_eq!(left(1_020, Devices::Both, 21), Some(1.0));
        assert_eq!(left(1_030, Devices::Processor, 22), None);
    }
}
