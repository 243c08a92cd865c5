//! MobileNetV4's weights: fetched once, checked at every use.

use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use xshell::{Shell, cmd};

use crate::host;

const VARIABLE: &str = "COPPICE_MOBILENET";
const MODEL: &str = "timm/mobilenetv4_conv_small.e2400_r224_in1k";
const REVISION: &str = "331fb803779522b685cf942e15f914fb6741c1eb";
const SHA256: &str = "7a7102ec18f62bbfb555b6fe829bbb5af749516b84174926c29ffdfdfc03aec4";

/// Finds or downloads the safetensors file, and names it to the programs run from now on.
pub fn provide(sh: &Shell) -> Result<PathBuf> {
    let url = format!("https://huggingface.co/{MODEL}/resolve/{REVISION}/model.safetensors");
    let path = fetch(sh, &url).with_context(|| {
        format!("MobileNetV4's weights are missing. Set {VARIABLE} to a copy of\n{url}\nCause")
    })?;
    sh.set_var(VARIABLE, &path);
    Ok(path)
}

fn fetch(sh: &Shell, url: &str) -> Result<PathBuf> {
    if let Some(path) = sh.var_os(VARIABLE) {
        return checked(path::absolute(path)?);
    }
    let path = host::cached(&format!("mobilenet-{REVISION}.safetensors"))?;
    checked(path.clone()).or_else(|_| {
        host::download(sh, url, &path)?;
        checked(path)
    })
}

fn checked(path: PathBuf) -> Result<PathBuf> {
    let bytes = fs::read(&path).with_context(|| format!("{} cannot be read", path.display()))?;
    let hash = format!("{:x}", Sha256::digest(bytes));
    ensure!(hash == SHA256, "{} has the SHA-256 {hash}, not {SHA256}", path.display());
    Ok(path)
}

/// Packs with the checkout's own code. The result is never kept, so it cannot go stale.
pub fn pack(sh: &Shell, weights: &Path) -> Result<Vec<u8>> {
    let packer = cmd!(sh, "cargo run --package xtask --features pack --bin pack -- {weights}");
    let output = Command::from(packer).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the weights could not be packed");
    Ok(output.stdout)
}
