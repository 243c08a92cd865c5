//! The programs that build the site, at the versions that it needs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::host;

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";
const TRUNK_VERSION: &str = "0.21.14";

/// Neither tool's own speed matters much, and this shortens their installation.
const QUICK_BUILD: [(&str, &str); 3] = [
    ("CARGO_PROFILE_RELEASE_LTO", "off"),
    ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "1"),
    ("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16"),
];

pub struct Tools {
    trunk: PathBuf,
    pub wasm_bindgen: PathBuf,
}

impl Tools {
    pub fn set_up(sh: &Shell) -> Result<Self> {
        add_wasm_target(sh)?;
        cmd!(sh, "cargo fetch").run()?;
        // The tool and the library must be of one version.
        let library = cmd!(sh, "cargo pkgid wasm-bindgen").read()?;
        let (_, version) = library.rsplit_once('@').context("wasm-bindgen has no version")?;
        Ok(Self {
            wasm_bindgen: install(sh, "wasm-bindgen-cli", "wasm-bindgen", version)?,
            trunk: install(sh, "trunk", "trunk", TRUNK_VERSION)?,
        })
    }

    /// Runs Trunk offline, so that it uses our wasm-bindgen and downloads no tool of its own.
    pub fn trunk(&self, sh: &Shell, command: &str, options: &[OsString]) -> Result<()> {
        let mut path: Vec<PathBuf> = env::split_paths(&sh.var("PATH")?).collect();
        if which::which("wasm-bindgen").ok().as_ref() != Some(&self.wasm_bindgen) {
            path.splice(..0, self.wasm_bindgen.parent().map(Path::to_owned));
        }
        let trunk = &self.trunk;
        let mut trunk = Command::from(cmd!(sh, "{trunk} {command} --offline {options...}"));
        // Trunk logs to standard output, which belongs to the results of `bench`.
        let status = trunk.env("PATH", env::join_paths(path)?).stdout(io::stderr()).status()?;
        ensure!(status.success(), "`trunk {command}` failed");
        Ok(())
    }
}

pub fn add_wasm_target(sh: &Shell) -> Result<()> {
    let library = cmd!(sh, "rustc --print target-libdir --target {WASM_TARGET}").read()?;
    if sh.path_exists(library) {
        return Ok(());
    }
    cmd!(sh, "rustup target add {WASM_TARGET}").run().context(
        "this Rust has no WebAssembly target, and rustup could not add it. Install Rust from \
         https://rustup.rs, or add your distribution's package for wasm32-unknown-unknown",
    )
}

pub fn add_linters(sh: &Shell) -> Result<()> {
    for (command, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if cmd!(sh, "cargo {command} --version").ignore_stderr().read().is_err() {
            let advice = || format!("{component} is missing, and rustup could not add it");
            cmd!(sh, "rustup component add {component}").run().with_context(advice)?;
        }
    }
    Ok(())
}

/// Finds or installs exactly this version of a program. Another version is never replaced.
fn install(sh: &Shell, package: &str, name: &str, version: &str) -> Result<PathBuf> {
    let home = || Some(env::home_dir()?.join(".cargo"));
    let cargo_root = sh.var_os("CARGO_HOME").map(PathBuf::from).or_else(home);
    let cargo_root = cargo_root.context("this user has no home folder")?;
    let own_root = host::cached(&format!("{name}-{version}"))?;
    let under = |root: &Path| root.join("bin").join(format!("{name}{}", env::consts::EXE_SUFFIX));
    let is_right = |program: &&PathBuf| {
        let printed = cmd!(sh, "{program} --version").ignore_stderr().read();
        printed.is_ok_and(|printed| printed.split_whitespace().nth(1) == Some(version))
    };

    let users: Vec<PathBuf> = which::which(name).into_iter().chain([under(&cargo_root)]).collect();
    if let Some(program) = users.iter().chain([&under(&own_root)]).find(is_right) {
        return Ok(program.clone());
    }
    // In cargo's own folder, a plain `trunk serve` finds it too.
    let root = if users.iter().any(|program| program.exists()) { own_root } else { cargo_root };
    eprintln!("Installing {name} {version}. This takes some minutes, once.");
    cmd!(sh, "cargo install --locked {package} --version {version} --bin {name} --root {root}")
        .envs(QUICK_BUILD)
        .run()?;
    Ok(under(&root))
}
