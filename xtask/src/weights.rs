//! The networks' weights: fetched once, checked at every use.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{self, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use xshell::{Shell, cmd};

use crate::host;

/// A file on the Hugging Face Hub.
pub struct Published {
    title: &'static str,
    /// As the cache calls it.
    name: &'static str,
    file: &'static str,
    variable: &'static str,
    model: &'static str,
    revision: &'static str,
    sha256: &'static str,
}

const MOBILENET: Published = Published {
    title: "MobileNetV4",
    name: "mobilenet",
    file: "model.safetensors",
    variable: "COPPICE_MOBILENET",
    model: "timm/mobilenetv4_conv_small.e2400_r224_in1k",
    revision: "331fb803779522b685cf942e15f914fb6741c1eb",
    sha256: "7a7102ec18f62bbfb555b6fe829bbb5af749516b84174926c29ffdfdfc03aec4",
};

const DINOV2: Published = Published {
    title: "DINOv2",
    name: "dinov2",
    file: "model.safetensors",
    variable: "COPPICE_DINOV2",
    model: "facebook/dinov2-small",
    revision: "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    sha256: "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
};

const SIGLIP: Published = Published {
    title: "SigLIP",
    name: "siglip",
    file: "model.safetensors",
    variable: "COPPICE_SIGLIP",
    model: "google/siglip-base-patch16-224",
    revision: "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    sha256: "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8",
};

const SIGLIP_TOKENS: Published = Published {
    name: "siglip-tokens",
    file: "spiece.model",
    variable: "COPPICE_SIGLIP_TOKENS",
    sha256: "1e5036bed065526c3c212dfbe288752391797c4bb1a284aa18c9a0b23fcaf8ec",
    ..SIGLIP
};

pub const ALL: [Published; 4] = [MOBILENET, DINOV2, SIGLIP, SIGLIP_TOKENS];

/// What the packer makes, by its name in the page's manifest, and what it makes that of.
const PACKED: [(&str, &[Published]); 4] = [
    ("mobilenet", &[MOBILENET]),
    ("dinov2", &[DINOV2]),
    ("siglip", &[SIGLIP]),
    ("siglip-text", &[SIGLIP, SIGLIP_TOKENS]),
];

/// Fails unless every network's weights can be had.
pub fn provide_all(sh: &Shell) -> Result<()> {
    ALL.iter().try_for_each(|published| published.provide(sh).map(drop))
}

/// Packs what can be had with the checkout's own code. It is never kept, so it cannot go stale.
pub fn pack_all(sh: &Shell) -> Result<BTreeMap<&'static str, Vec<u8>>> {
    let provide = |it: &Published| Some((it.name, it.provide_if_possible(sh)?));
    let paths = BTreeMap::from_iter(ALL.iter().filter_map(provide));
    let vocabulary = sh.read_binary_file("src/vision/siglip/vocabulary.bin")?;
    let mut packed = BTreeMap::from([("vocabulary", vocabulary)]);
    for (name, sources) in PACKED {
        let files = sources.iter().map(|it| paths.get(it.name)).collect::<Option<Vec<_>>>();
        let Some(files) = files else { continue };
        let packer =
            cmd!(sh, "cargo run --package xtask --features pack --bin pack -- {name} {files...}");
        let output = Command::from(packer).stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "the weights of {name} could not be packed");
        packed.insert(name, output.stdout);
    }
    Ok(packed)
}

impl Published {
    /// Warns if the file cannot be had.
    pub fn provide_if_possible(&self, sh: &Shell) -> Option<PathBuf> {
        let warn = |error| host::shout(&format!("Going on without a network, since {error:#}"));
        self.provide(sh).map_err(warn).ok()
    }

    /// Finds or downloads the file, and names it to the programs run from now on.
    fn provide(&self, sh: &Shell) -> Result<PathBuf> {
        let Self { title, variable, model, revision, file, .. } = self;
        let url = format!("https://huggingface.co/{model}/resolve/{revision}/{file}");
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
        let ending = self.file.rsplit('.').next().unwrap_or_default();
        let path = host::cached(&format!("{}-{}.{ending}", self.name, self.revision))?;
        self.checked(path.clone()).or_else(|_| {
            host::download(sh, url, &path)?;
            self.checked(path)
        })
    }

    fn checked(&self, path: PathBuf) -> Result<PathBuf> {
        let mut hasher = Sha256::new();
        File::open(&path)
            .and_then(|mut file| io::copy(&mut file, &mut hasher))
            .with_context(|| format!("{} cannot be read", path.display()))?;
        let (hash, expected) = (format!("{:x}", hasher.finalize()), self.sha256);
        ensure!(hash == expected, "{} has the SHA-256 {hash}, not {expected}", path.display());
        Ok(path)
    }
}
