name: Rust
description: Selects the project's Rust, and restores the tools and weights of an earlier run.
runs:
  using: composite
  steps:
    # A fixed version, so that a new release's lints cannot fail an unchanged commit.
    - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      shell: bash
    - uses: Swatinem/rust-cache@v2
      with:
        cache-directories: ~/.cache/coppice
