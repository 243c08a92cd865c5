//! The worker that holds SigLIP's text tower. It is downloaded only with that.

fn main() {
    #[cfg(target_arch = "wasm32")]
    coppice::worker::serve_words();
}
