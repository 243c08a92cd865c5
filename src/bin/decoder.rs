//! The worker that holds the codecs which browsers lack. It starts only when one is needed.

fn main() {
    #[cfg(target_arch = "wasm32")]
    coppice::worker::serve_codecs();
}
