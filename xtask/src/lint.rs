//! Formatting, lints and type checks, for every language in the checkout.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::host;
use crate::tools::{self, WASM_TARGET};

const TYPESCRIPT: &str = "typescript@5.9.3";
const OXLINT: &str = "oxlint@1.100.0";

pub fn run(sh: &Shell) -> Result<()> {
    tools::add_wasm_target(sh)?;
    tools::add_linters(sh)?;
    cmd!(sh, "cargo fmt --all --check").run()?;
    if let Some(shellcheck) = checker("shellcheck", "the shell script's lint")? {
        cmd!(sh, "{shellcheck} .ci/run").run()?;
    }
    javascript(sh)?;
    python(sh)?;
    rust(sh)
}

fn rust(sh: &Shell) -> Result<()> {
    let wasm = format!("--target {WASM_TARGET}");
    for scope in [
        "--workspace --all-targets --features xtask/pack".into(),
        // With and without features, since each leaves out some code that the other has.
        format!("{wasm} --package coppice --package coppice-probe"),
        format!("{wasm} --package coppice --features page,relaxed-simd"),
        format!("{wasm} --package coppice-probe --features relaxed-simd"),
    ] {
        let scope = scope.split(' ');
        cmd!(sh, "cargo clippy {scope...} -- -D warnings").run()?;
    }
    Ok(())
}

fn javascript(sh: &Shell) -> Result<()> {
    let Some(npx) = checker("npx", "the JavaScript checks")? else { return Ok(()) };
    let scripts = &sources(sh, &["js", "mjs"])?;
    cmd!(sh, "{npx} --yes {OXLINT} --deny-warnings --deny suspicious {scripts...}").run()?;
    // One at a time, since the globals of a page and of a worker cannot be declared together.
    for script in scripts {
        let is_worker = sh.read_file(script)?.contains(r#"<reference lib="webworker""#);
        let globals = if is_worker { "es2024" } else { "es2024,dom,dom.iterable" };
        cmd!(sh, "{npx} --yes --package {TYPESCRIPT} tsc {script} --lib {globals}")
            .args(["--allowJs", "--checkJs", "--noEmit", "--strict", "--skipLibCheck"])
            .args(["--target", "es2024", "--module", "preserve", "--moduleDetection", "force"])
            .run()?;
    }
    Ok(())
}

fn python(sh: &Shell) -> Result<()> {
    let scripts = &sources(sh, &["py"])?;
    if scripts.is_empty() {
        return Ok(());
    }
    if let Some(ruff) = checker("ruff", "the Python lint")? {
        cmd!(sh, "{ruff} format --no-cache --check {scripts...}").run()?;
        cmd!(sh, "{ruff} check --no-cache {scripts...}").run()?;
    }
    if let Some(mypy) = checker("mypy", "the Python type check")? {
        cmd!(sh, "{mypy} --strict --ignore-missing-imports --cache-dir target/mypy {scripts...}")
            .run()?;
    }
    Ok(())
}

fn checker(name: &str, check: &str) -> Result<Option<PathBuf>> {
    let program = which::which(name).ok().with_context(|| format!("{name} is not on PATH"));
    host::required_in_ci(check, program)
}

/// The checkout's own files with one of these endings.
fn sources(sh: &Shell, endings: &[&str]) -> Result<Vec<PathBuf>> {
    let mut files = host::files(&sh.current_dir(), |entry| {
        let name = entry.file_name().to_string_lossy();
        !name.starts_with('.') && !["target", "dist", "node_modules"].contains(&name.as_ref())
    })?;
    files.retain(|file| endings.iter().any(|ending| file.extension() == Some(ending.as_ref())));
    Ok(files)
}
