//! Loads every export with the tool that it is meant for.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::host;

const UV: &str = "uv==0.14.1";

/// The readers and their Python, which take 7 GB and so are installed only in CI or on request.
pub struct Readers {
    python: PathBuf,
    exports: PathBuf,
}

impl Readers {
    /// Installs them, and has the browser tests leave their exports for them.
    pub fn set_up(sh: &Shell) -> Result<Option<Self>> {
        if sh.var_os("CI").is_none() && sh.var_os("COPPICE_READERS").is_none() {
            host::shout(
                "Skipping the readers' checks. Set COPPICE_READERS to a folder to run them.",
            );
            return Ok(None);
        }
        let exports = sh.var_os("COPPICE_READERS").map_or("target/readers".into(), PathBuf::from);
        let exports = sh.current_dir().join(exports);
        sh.set_var("COPPICE_READERS", &exports);

        let environment = host::cached("readers")?;
        let python = environment.join("bin/python");
        cmd!(sh, "python3 -m venv {environment}").run().context("the readers need Python")?;
        cmd!(sh, "{python} -m pip install --quiet {UV}").run()?;
        cmd!(sh, "{python} -m uv pip install --quiet --requirement tests/readers/requirements.txt")
            .run()?;
        Ok(Some(Self { python, exports }))
    }

    pub fn check(&self, sh: &Shell) -> Result<()> {
        let Self { python, exports } = self;
        cmd!(sh, "cargo run --example readers {exports}").run()?;
        // Nothing is fetched from Hugging Face or Ultralytics, or reported to them.
        Ok(cmd!(sh, "{python} -B tests/readers/check.py {exports}")
            .env("HF_HUB_OFFLINE", "1")
            .env("YOLO_OFFLINE", "true")
            .env("HF_DATASETS_DISABLE_PROGRESS_BARS", "1")
            .run()?)
    }
}
