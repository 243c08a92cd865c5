//! The networks' weights: fetched once, checked at every use.

use std::fs;
use std::path::{self, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use xshell::{Shell, cmd};

use crate::host;

pub struct Network {
    title: &'static str,
    /// As the cache and the packer call it.
    name: &'static str,
    variable: &'static str,
    model: &'static str,
    revision: &'static str,
    sha256: &'static str,
}

pub const MOBILENET: Network = Network {
    title: "MobileNetV4",
    name: "mobilenet",
    variable: "COPPICE_MOBILENET",
    model: "timm/mobilenetv4_conv_small.e2400_r224_in1k",
    revision: "331fb803779522b685cf942e15f914fb6741c1eb",
    sha256: "7a7102ec18f62bbfb555b6fe829bbb5af749516b84174926c29ffdfdfc03aec4",
};

pub const DINOV2: Network = Network {
    title: "DINOv2",
    name: "dinov2",
    variable: "COPPICE_DINOV2",
    model: "facebook/dinov2-small",
    revision: "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    sha256: "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
};

pub const NETWORKS: [Network; 2] = [MOBILENET, DINOV2];

/// Fails unless every network's weights can be had.
pub fn provide_all(sh: &Shell) -> Result<()> {
    NETWORKS.iter().try_for_each(|network| network.provide(sh).map(drop))
}

impl Network {
    /// Warns if the weights cannot be had.
    pub fn provide_if_possible(&self, sh: &Shell) -> Option<PathBuf> {
        let warn = |error| host::shout(&format!("Going on without a network, since {error:#}"));
        self.provide(sh).map_err(warn).ok()
    }

    /// Packs with the checkout's own code. The result is never kept, so it cannot go stale.
    pub fn pack_if_possible(&self, sh: &Shell) -> Result<Option<Vec<u8>>> {
        let Some(weights) = self.provide_if_possible(sh) else { return Ok(None) };
        let name = self.name;
        let packer =
            cmd!(sh, "cargo run --package xtask --features pack --bin pack -- {name} {weights}");
        let output = Command::from(packer).stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "{}'s weights could not be packed", self.title);
        Ok(Some(output.stdout))
    }

    /// Finds or downloads the safetensors file, and names it to the programs run from now on.
    fn provide(&self, sh: &Shell) -> Result<PathBuf> {
        let Self { title, variable, model, revision, .. } = self;
        let url = format!("https://huggingface.co/{model}/resolve/{revision}/model.safetensors");
        let path = self.fetch(sh, &url).with_context(|| {
            format!("{title}'s weights are missing. Set {variable} to a copy of\n{url}\nCause")
        })?;
        sh.set_var(variable, &path);
        Ok(path)
    }

    fn fetch(&self, sh: &Shell, url: &str) -> Result<PathBuf> {
        if let Some(path) = sh.var_os(self.variable) {
            return self.checked(path::absolute(path)?);
        }
        let path = host::cached(&format!("{}-{}.safetensors", self.name, self.revision))?;
        self.checked(path.clone()).or_else(|_| {
            host::download(sh, url, &path)?;
            self.checked(path)
        })
    }

    fn checked(&self, path: PathBuf) -> Result<PathBuf> {
        let bytes =
            fs::read(&path).with_context(|| format!("{} cannot be read", path.display()))?;
        let (hash, expected) = (format!("{:x}", Sha256::digest(bytes)), self.sha256);
        ensure!(hash == expected, "{} has the SHA-256 {hash}, not {expected}", path.display());
        Ok(path)
    }
}
