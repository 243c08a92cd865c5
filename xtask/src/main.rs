//! The project's commands. Each sets up what it needs, on a machine with only Rust.
//!
//! Progress goes to standard error, so that `eval` and `bench` have standard output to themselves.

mod browsers;
mod host;
mod lint;
mod readers;
mod site;
mod tools;
mod weights;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::readers::Readers;
use crate::tools::{Tools, WASM_TARGET};

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  serve [TRUNK OPTIONS]   Build the app and serve it at http://127.0.0.1:8080/
  build [TRUNK OPTIONS]   Write the site to dist/
  test                    Run every check: lints, native tests, browser tests and readers
  lint                    Check formatting, and lint the Rust and the scripts
  setup                   Get the tools and the weights, and nothing more
  eval ARGUMENTS          Measure labelling on a folder whose labels are known
  bench [ARGUMENTS]       Run the benchmarks";

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run() -> Result<()> {
    let mut arguments = env::args_os().skip(1);
    let command = arguments.next().unwrap_or("help".into());
    let rest: Vec<OsString> = arguments.collect();
    let sh = &Shell::new()?;
    sh.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("no checkout")?);
    match (command.to_string_lossy().as_ref(), rest.as_slice()) {
        ("serve", options) => Tools::set_up(sh)?.trunk(sh, "serve", options),
        ("build", options) => Tools::set_up(sh)?.trunk(sh, "build", options),
        ("test", []) => test(sh),
        ("lint", []) => lint::run(sh),
        ("setup", []) => set_up(sh),
        ("eval", arguments) => measure(sh, "coppice-eval", arguments),
        ("bench", arguments) => bench(sh, arguments),
        // Trunk runs this after each build; see Trunk.toml.
        ("finish-site", []) => site::finish(sh, Path::new(&sh.var("TRUNK_STAGING_DIR")?)),
        ("help" | "--help" | "-h", _) => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("there is no such command.\n\n{USAGE}"),
    }
}

fn set_up(sh: &Shell) -> Result<()> {
    Tools::set_up(sh)?;
    tools::add_linters(sh)?;
    weights::provide_all(sh)
}

fn test(sh: &Shell) -> Result<()> {
    // What may be out of reach comes first, so that its failure does not wait for a long build.
    weights::provide_all(sh)?;
    browsers::CHROME.provide(sh)?;
    let has_firefox = host::required_in_ci("the Firefox tests", browsers::FIREFOX.provide(sh))?;
    let has_adapter = host::required_in_ci("the GPU kernels' tests", host::provide_gpu_driver(sh))?;
    let readers = Readers::set_up(sh)?;
    lint::run(sh)?;
    let skip = has_adapter.is_none().then_some("--skip=gpu::engine");
    cmd!(sh, "cargo test --workspace --exclude coppice-browser -- --include-ignored {skip...}")
        .run()?;
    build_for_browsers(sh)?;
    let skip = if has_firefox.is_some() { None } else { Some("--skip=firefox") };
    cmd!(sh, "cargo test --package coppice-browser --no-fail-fast -- --include-ignored {skip...}")
        .run()?;
    readers.map(|readers| readers.check(sh)).transpose()?;
    eprintln!("Every check that ran has passed.");
    Ok(())
}

fn bench(sh: &Shell, arguments: &[OsString]) -> Result<()> {
    browsers::CHROME.provide(sh)?;
    if let Some(firefox) = browsers::FIREFOX.find(sh) {
        sh.set_var(browsers::FIREFOX.variable, firefox);
    }
    build_for_browsers(sh)?;
    measure(sh, "coppice-bench", arguments)
}

/// Runs an optimised program where the user stands, so that relative paths mean what they expect.
fn measure(sh: &Shell, package: &str, arguments: &[OsString]) -> Result<()> {
    for published in weights::ALL {
        published.provide_if_possible(sh);
    }
    sh.change_dir(env::current_dir()?);
    Ok(cmd!(sh, "cargo run --release --package {package} -- {arguments...}").run()?)
}

/// Builds the site, and the probe that runs the numeric kernels in a browser.
fn build_for_browsers(sh: &Shell) -> Result<()> {
    let tools = Tools::set_up(sh)?;
    tools.trunk(sh, "build", &[])?;
    let metadata = cmd!(sh, "cargo metadata --no-deps --format-version 1").read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let target = PathBuf::from(metadata["target_directory"].as_str().context("no target folder")?);
    let module = target.join(WASM_TARGET).join("worker/coppice_probe.wasm");
    let (probe, bindgen) = (target.join("probe"), &tools.wasm_bindgen);
    for (variant, features) in [("plain", ""), ("relaxed", "relaxed-simd")] {
        cmd!(sh, "cargo build --package coppice-probe --profile worker --target {WASM_TARGET}")
            .args(["--features", features])
            .run()?;
        let folder = probe.join(variant);
        fs::create_dir_all(&folder)?;
        cmd!(sh, "{bindgen} --target no-modules --out-name probe --out-dir {folder} {module}")
            .run()?;
    }
    sh.set_var("COPPICE_PROBE", probe);
    Ok(())
}
