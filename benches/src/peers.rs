//! The peers, installed from their registries into the user's cache.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

const ONNX_RUNTIME: &str = "onnxruntime-web@1.31.1";
const RUNTIME_FILES: [&str; 6] = [
    "ort.wasm.min.mjs",
    "ort-wasm-simd-threaded.mjs",
    "ort-wasm-simd-threaded.wasm",
    "ort.webgpu.min.mjs",
    "ort-wasm-simd-threaded.asyncify.mjs",
    "ort-wasm-simd-threaded.asyncify.wasm",
];

/// A path that `cargo xtask` hands over.
pub fn setting(name: &str) -> Result<PathBuf> {
    env::var_os(name).map(PathBuf::from).with_context(|| format!("{name} is not set"))
}

/// A file or folder of this package.
pub fn own(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn cached(name: &str) -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("this user has no cache folder")?.join("coppice/peers").join(name))
}

/// Puts onnxruntime-web into `folder`.
pub fn add_onnx_runtime(folder: &Path) -> Result<()> {
    let (sh, prefix) = (Shell::new()?, cached(ONNX_RUNTIME)?);
    let files =
        RUNTIME_FILES.map(|file| prefix.join("node_modules/onnxruntime-web/dist").join(file));
    if !files.iter().all(|file| file.exists()) {
        let npm = which::which("npm").context("onnxruntime-web is installed with npm")?;
        cmd!(sh, "{npm} install --ignore-scripts --prefix {prefix} {ONNX_RUNTIME}").read()?;
    }
    Ok(files.iter().try_for_each(|file| sh.copy_file(file, folder))?)
}

/// Writes `NETWORK.onnx` into `folder`, from the same weights that the site is built from.
pub fn add_model(folder: &Path, network: &str, weights: &Path) -> Result<()> {
    let model = folder.join(format!("{network}.onnx"));
    Python::set_up()?.run("export_onnx.py", [network.as_ref(), weights, &model]).map(drop)
}

/// An interpreter that has the packages of `peers/requirements.txt`.
pub struct Python(PathBuf);

impl Python {
    pub fn set_up() -> Result<Self> {
        let (sh, home, wanted) = (Shell::new()?, cached("python")?, own("peers/requirements.txt"));
        let python = home.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
        if sh.read_file(home.join("requirements.txt")).ok() != Some(sh.read_file(&wanted)?) {
            cmd!(sh, "python3 -m venv {home}").read()?;
            cmd!(sh, "{python} -m pip install --quiet --requirement {wanted}").read()?;
            sh.copy_file(wanted, home)?;
        }
        Ok(Self(python))
    }

    /// What one of the scripts in `peers/` prints.
    pub fn run(
        &self,
        script: &str,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<String> {
        Ok(Shell::new()?.cmd(&self.0).arg(own("peers").join(script)).args(arguments).read()?)
    }
}
