//! The numeric code as a wasm module of its own, for benchmarks and tests.
