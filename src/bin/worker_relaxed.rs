//! The general worker, built with the `relaxed-simd` feature for the browsers that have it.

fn main() {
    #[cfg(target_arch = "wasm32")]
    coppice::worker::serve();
}
