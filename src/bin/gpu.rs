//! The worker that owns the GPU. It is downloaded only where there is one, for work that is worth it.

fn main() {
    #[cfg(target_arch = "wasm32")]
    coppice::worker::serve_gpu();
}
