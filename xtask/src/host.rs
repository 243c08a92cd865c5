//! The machine that the commands run on: its cache, its network, its files and its terminal.

use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};
use xshell::{Shell, cmd};

/// A place in the user's cache folder, which every checkout shares.
pub fn cached(name: &str) -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("this user has no cache folder")?.join("coppice").join(name))
}

/// Downloads with curl, which brings the system's trust store and proxy settings.
/// The destination holds the whole file or none.
pub fn download(sh: &Shell, url: &str, destination: &Path) -> Result<()> {
    let partial = destination.with_added_extension(format!("{}.part", process::id()));
    cmd!(sh, "curl --fail --location --progress-bar --create-dirs --output {partial} {url}")
        .args(["--retry", "2", "--connect-timeout", "20", "--speed-time", "300"])
        .run()
        .with_context(|| format!("{url} could not be downloaded"))?;
    Ok(fs::rename(partial, destination)?)
}

/// The files under `folder` in order of name, without the entries that `enter` turns down.
pub fn files(folder: &Path, enter: impl Fn(&DirEntry) -> bool) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let mut paths: Vec<PathBuf> =
        walk.filter_entry(enter).map(|entry| Ok(entry?.into_path())).collect::<Result<_>>()?;
    paths.retain(|path| path.is_file());
    Ok(paths)
}

/// Prints a warning that stands out from a build's output.
pub fn shout(warning: &str) {
    let rule = "!".repeat(80);
    eprintln!("\n{rule}\nWARNING: {warning}\n{rule}\n");
}

/// Lets a person go on, with a warning, when a check's tool is missing. CI may skip nothing.
pub fn required_in_ci<T>(check: &str, tool: Result<T>) -> Result<Option<T>> {
    match tool {
        Ok(tool) => Ok(Some(tool)),
        Err(error) if env::var_os("CI").is_some() => {
            Err(error.context(format!("CI needs {check}")))
        }
        Err(error) => {
            shout(&format!("Skipping {check}, since {error:#}"));
            Ok(None)
        }
    }
}

/// Installs packages on Debian and its relatives.
pub fn install_packages(sh: &Shell, packages: &[&str]) -> Result<()> {
    let is_root = cmd!(sh, "id -u").read().is_ok_and(|id| id == "0");
    ensure!(is_root && which::which("apt-get").is_ok(), "it takes apt-get and root to get it");
    for arguments in [&["update"][..], &[&["install", "--yes"], packages].concat()] {
        let mut apt = Command::new("apt-get");
        apt.args(arguments).env("DEBIAN_FRONTEND", "noninteractive").stdout(io::stderr());
        ensure!(apt.status()?.success(), "`apt-get {}` failed", arguments.join(" "));
    }
    Ok(())
}

/// Makes sure that `wgpu` finds an adapter. On Linux it needs a Vulkan driver, and Mesa has one in software.
pub fn provide_gpu_driver(sh: &Shell) -> Result<()> {
    let has_driver =
        sh.read_dir("/usr/share/vulkan/icd.d").is_ok_and(|drivers| !drivers.is_empty());
    if has_driver || !cfg!(target_os = "linux") {
        return Ok(());
    }
    install_packages(sh, &["mesa-vulkan-drivers"])
        .context("there is no Vulkan driver. Install Mesa's")
}
