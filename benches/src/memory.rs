//! The resident memory of the process that holds a page and all its workers.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use std::{iter, process, thread};

use anyhow::{Context, Result};
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

const INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub struct Bytes {
    pub peak: f64,
    /// From the start to the peak.
    pub growth: f64,
}

#[derive(Clone, Copy)]
pub struct Memory {
    pub page: Bytes,
    /// The browser's main process, which holds files, blobs and downloads.
    pub browser: Bytes,
}

/// Samples the memory while `work` runs. The page must be open already, in the only browser.
pub fn during<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, Memory)> {
    let (done, is_done) = channel::<()>();
    let mut sampler = Sampler::new();
    let sampling = thread::spawn(move || {
        while is_done.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            sampler.sample();
        }
        sampler.sample();
        sampler
    });
    let outcome = work();
    drop(done);
    let sampler = sampling.join().expect("sampling does not panic");
    Ok((outcome?, Memory { page: sampler.busiest(true)?, browser: sampler.busiest(false)? }))
}

struct Sampler {
    system: System,
    watched: Vec<Watched>,
}

struct Watched {
    id: Pid,
    is_renderer: bool,
    before: u64,
    peak: u64,
}

impl Sampler {
    fn new() -> Self {
        let mut system = System::new();
        let wanted = memory_only().with_cmd(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        let own = Pid::from_u32(process::id());
        let watch =
            |process: &Process| {
                let mut elders =
                    iter::successors(process.parent(), |&id| system.process(id)?.parent());
                let has =
                    |flag| process.cmd().iter().any(|word| word.to_string_lossy().contains(flag));
                let (is_renderer, before) = (has("--type=renderer"), process.memory());
                (elders.any(|id| id == own) && (is_renderer || !has("--type=")))
                    .then_some(Watched { id: process.pid(), is_renderer, before, peak: before })
            };
        let watched = system.processes().values().filter_map(watch).collect();
        Self { system, watched }
    }

    fn sample(&mut self) {
        let ids: Vec<Pid> = self.watched.iter().map(|process| process.id).collect();
        self.system.refresh_processes_specifics(ProcessesToUpdate::Some(&ids), true, memory_only());
        for Watched { id, peak, .. } in &mut self.watched {
            *peak = self.system.process(*id).map_or(0, Process::memory).max(*peak);
        }
    }

    /// Chromium keeps idle renderers beside the page's, which is the largest and grows most.
    fn busiest(&self, is_renderer: bool) -> Result<Bytes> {
        let most = |figure: fn(&Watched) -> u64| {
            let kind = self.watched.iter().filter(|process| process.is_renderer == is_renderer);
            kind.map(figure).max().context("the browser's processes were not found")
        };
        let (peak, growth) = (most(|it| it.peak)?, most(|it| it.peak - it.before)?);
        Ok(Bytes { peak: peak as f64, growth: growth as f64 })
    }
}

fn memory_only() -> ProcessRefreshKind {
    ProcessRefreshKind::nothing().without_tasks().with_memory()
}
