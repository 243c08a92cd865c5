//! The general worker, for every browser.

fn main() {
    #[cfg(target_arch = "wasm32")]
    coppice::worker::serve();
}
