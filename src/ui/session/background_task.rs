use std::cell::Cell;

use leptos::task::spawn_local;

/// Background work that runs once at a time, and once more if it is asked for meanwhile.
#[derive(Default)]
pub struct BackgroundTask {
    running: Cell<bool>,
    wanted: Cell<bool>,
}

impl BackgroundTask {
    pub fn is_running(&self) -> bool {
        self.running.get()
    }

    pub fn request(&'static self, work: impl AsyncFn() + 'static) {
        self.wanted.set(true);
        if !self.running.replace(true) {
            spawn_local(async move {
                while self.wanted.replace(false) {
                    work().await;
                }
                self.running.set(false);
            });
        }
    }
}
