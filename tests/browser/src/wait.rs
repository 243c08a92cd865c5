//! Polling with a deadline.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

/// How long a step may take by default. It is generous, since only a failing test waits it out.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Repeats `attempt` until it gives a value, fails or runs out of time.
pub fn wait_for<T>(
    what: &str,
    patience: Duration,
    mut attempt: impl FnMut() -> Result<Option<T>>,
) -> Result<T> {
    let start = Instant::now();
    loop {
        if let Some(value) = attempt()? {
            return Ok(value);
        }
        let waited = start.elapsed();
        ensure!(waited < patience, "waited {patience:?} for {what}");
        // Backing off keeps a long wait from taking processor time from the page.
        sleep((waited / 20).clamp(Duration::from_millis(10), Duration::from_millis(200)));
    }
}
